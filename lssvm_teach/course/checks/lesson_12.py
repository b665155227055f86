"""Checks for lesson 12: a first estimator."""

import inspect
import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import RegressorMixin

from lssvm_teach.course.checker import (
    Diagnosis,
    Exercise,
    Matches,
    Mistake,
    NotYet,
    agree,
    call,
    numbers,
)
from lssvm_teach.course.checks import estimator_probes as probes
from lssvm_teach.course.checks.estimator_probes import X_NEW, X, judge_of, shared, y
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data


class _Line:
    """A fitted model with no `score` to borrow."""

    def __init__(self, slope: float) -> None:
        self.slope = slope

    def predict(self, X: Array) -> Array:
        return self.slope * np.asarray(X)[:, -1] + 2

    def __repr__(self) -> str:
        return f"a model that predicts {self.slope:g} × (the last column) + 2"


def _r2(y: Array, predicted: Array) -> float:
    return 1 - np.mean((y - predicted) ** 2) / y.var()


score = Exercise(
    "12.1",
    "score",
    Matches(
        lambda model, X, y: _r2(y, model.predict(X)),
        lambda: [
            (_Line(1), np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 3.0, 7.0])),
            (_Line(0.8), X, y),
            (_Line(-2), *regression_data(20, 3)),
        ],
        rule="R² is 1 for perfect predictions, and 0 for always predicting the mean of y.",
    ),
    mistakes=[
        Mistake(
            "only_the_ratio",
            "Your score is 0 for a perfect model and grows as it gets worse. A search keeps the "
            "largest score, so it would pick the worst model.",
            lambda model, X, y: 1 - _r2(y, model.predict(X)),
        ),
        Mistake(
            "swapped",
            "Your score compares the errors with the spread of the predictions. Equation (12.1) "
            "uses the spread of the targets, which is the same for every model.",
            lambda model, X, y: _r2(model.predict(X), y),
        ),
        Mistake(
            "baseline_of_zero",
            "Your score compares the model with one that always predicts zero. Equation (12.1) "
            "compares it with one that predicts the mean of the targets.",
            lambda model, X, y: 1 - np.sum((y - model.predict(X)) ** 2) / np.sum(y**2),
        ),
        Mistake(
            "variance_of_errors",
            "Your score measures the variance of the errors, which ignores their mean. A model "
            "that is always 100 too high would score a perfect 1.",
            lambda model, X, y: 1 - np.var(y - model.predict(X)) / y.var(),
        ),
        Mistake(
            "lengths",
            "Your score has the square root of the ratio in (12.1). That compares the lengths of "
            "the two vectors of errors, and not their squares.",
            lambda model, X, y: 1 - np.sqrt(1 - _r2(y, model.predict(X))),
        ),
        Mistake(
            "square_of_the_sum",
            "Your score has the square of the errors' sum in place of the sum of their squares, so "
            "a positive error cancels a negative one.",
            lambda model, X, y: 1 - np.sum(y - model.predict(X)) ** 2 / (len(y) * y.var()),
        ),
        Mistake(
            "correlation",
            "That is the squared correlation, which ignores any shift or scaling of the "
            "predictions. Equation (12.1) counts every error.",
            lambda model, X, y: np.corrcoef(y, model.predict(X))[0, 1] ** 2,
        ),
        Mistake(
            "mean_of_predictions",
            "Your score measures the targets' spread around the mean of the predictions. That "
            "spread should not depend on the model: ȳ is the mean of the targets.",
            lambda model, X, y: (
                1 - np.sum((y - model.predict(X)) ** 2) / np.sum((y - model.predict(X).mean()) ** 2)
            ),
        ),
        Mistake(
            "sum_over_mean",
            "Your score has n times the ratio in (12.1), as when a sum is divided by a mean.",
            lambda model, X, y: 1 - np.sum((y - model.predict(X)) ** 2) / y.var(),
        ),
    ],
    hints=[
        "All you can ask of the model is `model.predict(X)`.",
        "Equation (12.1) has two sums of squares: of y minus the predictions, and of y minus its "
        "own mean.",
    ],
    praise="That is all that `RegressorMixin.score` does, and why it works for any regressor.",
)


@judge_of("gamma", "kernel", "sigma", "fit_intercept")
def _judge_constructor(cls: Any) -> None:
    defaults = {"gamma": 10.0, "kernel": "rbf", "sigma": 0.5, "fit_intercept": True}
    probes.require_defaults(cls, **defaults)
    others = {"gamma": 7.0, "kernel": "poly", "sigma": 2.0, "fit_intercept": False}
    if not probes.error_from(cls, **others):
        for name, stored in vars(cls(**others)).items():
            if name in defaults and repr(stored) == repr(defaults[name]):
                raise Diagnosis("default_stored", f"Given {name}={others[name]!r}.")
    probes.require_plain_constructor(cls)
    probes.require_kind(cls, RegressorMixin, "regressor")
    if len(names := inspect.signature(cls).parameters) > 4:
        raise Diagnosis("extra_parameters", f"Yours takes {', '.join(names)}.")


constructor = Exercise(
    "12.2",
    "The constructor",
    _judge_constructor,
    mistakes=[
        *shared(
            "no_base",
            "no_mixin",
            "mixin_order",
            "hidden_parameters",
            "no_default",
            "not_stored",
            "changed_in_init",
            "state_in_init",
            "fitted_in_init",
        ),
        Mistake(
            "default_stored",
            "The constructor stores the default in place of the value below. A default belongs in "
            "the list of arguments only.",
        ),
        Mistake(
            "extra_parameters",
            "Your constructor takes more than the four parameters in the table. A search "
            "would accept the others too, though they do nothing.",
        ),
    ],
    hints=[
        "Parents go in brackets after the name of the class. You need two, and the order matters.",
        "Each parameter appears three times: as an argument with its default, and on both sides "
        "of an assignment to `self`.",
    ],
    praise="Your class can already be printed, copied and given new parameters.",
)


def _maker(**changed: Callable[..., Array]) -> Callable[..., Any]:
    """A `make_kernel`, with some of its formulas changed."""
    formulas: dict[str, Callable[..., Array]] = {
        "poly": lambda X, Z, c, d, sigma: (1 + X @ Z.T / c) ** d,
        "rbf": lambda X, Z, c, d, sigma: rbf(X, Z, sigma),
        "laplacian": lambda X, Z, c, d, sigma: np.exp(-cdist(X, Z, "cityblock") / sigma),
    } | changed
    return lambda name, *numbers: lambda X, Z: formulas[name](X, Z, *numbers)


def _kernel_matrices(make: Any, X: Array, Z: Array, c: float, d: int, sigma: float) -> Any:
    kernels = {name: call(make, name, c, d, sigma) for name in ("poly", "rbf", "laplacian")}
    for name, kernel in kernels.items():
        if not callable(kernel):
            raise NotYet(f"For the name '{name}' you should return a function of `X` and `Z`.")
    return {name: call(kernel, X, Z) for name, kernel in kernels.items()}


def _judge_kernels(answer: Any, mistakes: Sequence[Mistake]) -> None:
    Matches(
        _maker(),
        lambda: [
            (np.array([[1.0, 2.0]]), np.array([[0.0, 0.0], [3.0, 1.0]]), 2.0, 3, 2.0),
            (X, X_NEW, 5.0, 2, 0.7),
        ],
        rule="Entry (i, j) is the kernel's formula for row i of X and row j of Z.",
        through=_kernel_matrices,
    )(answer, mistakes)
    for name in ("RBF", "gaussian", "linear", "rb"):
        error = probes.error_from(answer, name, 1.0, 2, 1.0)
        if not isinstance(error, ValueError):
            raise Diagnosis("unknown_name", probes.trace(error) if error else f"Given {name!r}.")


kernel_by_name = Exercise(
    "12.3",
    "A kernel by name",
    _judge_kernels,
    mistakes=[
        Mistake(
            "unknown_name",
            "Your three kernels are right, but some other name does not raise `ValueError` at "
            "once. The user would get a kernel that they did not ask for, or a confusing error "
            "later.",
        ),
        Mistake(
            "straight_line_distance",
            "Your Laplacian kernel uses the straight-line distance. It should add up the sizes of "
            "the differences, one feature at a time.",
            _maker(laplacian=lambda X, Z, c, d, sigma: np.exp(-cdist(X, Z) / sigma)),
        ),
        Mistake(
            "rbf_denominator",
            "Your Laplacian kernel divides by 2σ², like the RBF kernel. Its distance is not "
            "squared, so that would leave the exponent with units.",
            _maker(laplacian=lambda X, Z, c, d, s: np.exp(-cdist(X, Z, "cityblock") / (2 * s**2))),
        ),
        Mistake(
            "c_as_offset",
            "Your polynomial kernel adds c to the dot product, as scikit-learn does with `coef0`. "
            "Our c is a scale.",
            _maker(poly=lambda X, Z, c, d, sigma: (c + X @ Z.T) ** d),
        ),
        Mistake(
            "differences_cancel",
            "In your Laplacian kernel, a positive difference in one feature cancels a negative one "
            "in another. Each needs its absolute value before they are added up.",
            _maker(laplacian=lambda X, Z, c, d, s: np.exp(-abs(X.sum(1)[:, None] - Z.sum(1)) / s)),
        ),
        Mistake(
            "rows_paired",
            "Your Laplacian kernel does not give a matrix with an entry for every row of X with "
            "every row of Z. In NumPy, subtracting two matrices pairs each row with just one "
            "other.",
            _maker(laplacian=lambda X, Z, c, d, sigma: np.exp(-abs(X - Z).sum(axis=1) / sigma)),
        ),
        Mistake(
            "default_width",
            "Your RBF kernel has width 1, whatever `sigma` is. That is also the default of the "
            "helper `rbf`.",
            _maker(rbf=lambda X, Z, c, d, sigma: rbf(X, Z, 1.0)),
        ),
        Mistake(
            "no_brackets",
            "Your RBF kernel has width 1/σ, so it gets narrower as σ grows. In Python, `a / 2 * b` "
            "means `(a / 2) * b`.",
            _maker(rbf=lambda X, Z, c, d, sigma: rbf(X, Z, 1 / sigma)),
        ),
        Mistake(
            "no_factor_2",
            "Your RBF kernel is too narrow by a factor of √2: its exponent is twice what it should "
            "be.",
            _maker(rbf=lambda X, Z, c, d, sigma: rbf(X, Z, sigma / 2**0.5)),
        ),
    ],
    hints=[
        "`make_kernel` never sees any data. It returns a function, and that function takes X "
        "and Z.",
        '`cdist(X, Z, "cityblock")` adds up the absolute differences for every pair of rows.',
    ],
    praise="A new kernel takes two lines, and nothing else in the class has to change.",
)


@judge_of("gamma", "sigma", "fit_intercept")
def _judge_fit(cls: Any) -> None:
    model = probes.fit(cls())
    for name, shape in [("support_vectors_", X.shape), ("dual_coef_", y.shape), ("intercept_", ())]:
        if not hasattr(model, name):
            raise Diagnosis("not_kept", f"There is no attribute {name}.")
        numbers(getattr(model, name), shape, f"`{name}`")
    probes.first_fit(cls)
    K, K_new = rbf(X, X, 0.8), rbf(X_NEW, X, 0.8)
    alpha, b = lssvm(K, y, 5.0)
    zeta = np.linalg.solve(K + np.eye(len(y)) / 5, y)
    without_bias = K_new @ zeta
    if agree(probes.predict(probes.fit(cls(gamma=5.0, sigma=0.8))), without_bias):
        raise Diagnosis("bias_missing")
    if agree(getattr(probes.fit(cls(gamma=5.0, sigma=0.8)), "intercept_", None), y.mean()):
        raise Diagnosis("mean_for_the_bias")
    probes.require_lssvm(cls)
    model = probes.fit(cls(gamma=5.0, sigma=0.8, fit_intercept=False))
    if getattr(model, "intercept_", None) is None:
        raise NotYet("With `fit_intercept=False`, `predict` still needs a number in `intercept_`.")
    probes.compare(
        probes.predict(model),
        without_bias,
        {"flag_ignored": K_new @ alpha + b, "bias_zeroed_afterwards": K_new @ alpha},
        "With a bias your model is right. Without one, b is 0 and α solves (K + I/γ) α = y.",
        probes.attributes_beside(model, dual_coef_=zeta, intercept_=0.0, support_vectors_=X),
    )
    probes.require_lists(cls)
    probes.require_integer_targets(cls(gamma=5.0, sigma=0.8), 5.0, 0.8)


fit = Exercise(
    "12.4",
    "fit",
    _judge_fit,
    mistakes=[
        *shared("no_self", "gamma_for_its_inverse", "arrays_only", "borrowed"),
        *shared("parameter_ignored", "ridge_everywhere"),
        Mistake(
            "mean_for_the_bias",
            "Your b is the plain mean of the targets. It should be the b of (11.4), in which "
            "the rows do not count equally.",
        ),
        Mistake(
            "bias_missing",
            "With `fit_intercept=True`, your predictions are those of the model that has no bias.",
        ),
        Mistake(
            "not_kept",
            "After `fit`, an attribute that `predict` needs is missing. It must be on `self`, "
            "under exactly the name in the task.",
        ),
        Mistake(
            "flag_ignored",
            "`fit_intercept=False` makes no difference: your model still has a bias.",
        ),
        Mistake(
            "bias_zeroed_afterwards",
            "With `fit_intercept=False` your b is zero, but your αs are those of the model with a "
            "bias. A model that never had one needs other αs, which no longer sum to zero.",
        ),
    ],
    hints=[
        "Convert, build H = K + I/γ, solve, store, return. The parameters are on `self`.",
        "Both cases can start from the solution of H ζ = y. With a bias you also need that of "
        "H η = 1, as in the lesson's `solve_lssvm`.",
    ],
    praise="Without its bias, the LS-SVM is scikit-learn's `KernelRidge`.",
)


@judge_of("kernel", "gamma", "batch_size")
def _judge_predict(cls: Any) -> None:
    sizes: list[int] = []
    blocks: list[weakref.ref[Array]] = []
    held: list[int] = []  # at each call, the entries of earlier blocks that are still in memory
    rows = regression_data(17, 2, seed=1)[0]  # more than were trained on

    def kernel(A: Array, B: Array) -> Array:
        held.append(sum(block.size for each in blocks if (block := each()) is not None))
        K = rbf(A, B, 0.8)
        sizes.append(K.size)
        blocks.append(weakref.ref(K))
        return K

    # Whole batches come first, so that a later failure is about the rows that are left over.
    for batch_size, m in [(3, 6), (100, 7), (3, 7), (1, 2), (4, 1), (2, 17)]:
        model = probes.fit(cls(kernel=kernel, gamma=5.0, batch_size=batch_size))
        Z, right = rows[:m], probes.formula(5.0, 0.8, Z=rows[:m])
        for record in (sizes, blocks, held):
            record.clear()
        try:
            got = model.predict(Z.copy())
        except ValueError as error:
            if "at least one array" in str(error) and m < batch_size:
                raise Diagnosis("last_batch_lost", probes.trace(error)) from None
            raise
        given = f"Given {m} rows, with batch_size={batch_size}."
        whole = m - m % batch_size
        if whole < m and (agree(got, right[:whole]) or agree(got, right * (np.arange(m) < whole))):
            raise Diagnosis("last_batch_lost", given)
        if m % batch_size == 0 and batch_size > 1 and agree(got, right.reshape(-1, batch_size)):
            raise Diagnosis("not_joined", given)
        got = numbers(got, (m,), f"For {m} rows and `batch_size={batch_size}`, the result")
        if not sizes:
            raise NotYet(
                "`predict` does not call `self.kernel` here. The αs belong to the kernel that the "
                "model was given, which may be any function.",
                given,
            )
        wrong = np.flatnonzero(~np.isclose(got, right)).tolist()
        probes.compare(
            got,
            right,
            {},
            f"With {m} rows and `batch_size={batch_size}`, "
            + (
                f"your predictions are wrong at the indices {wrong}, and right at the others."
                if len(wrong) < m
                else "every prediction is wrong. Each should be Σ α_i K(x_i, x) + b."
            ),
        )
        if max(sizes, default=0) > batch_size * len(X):
            raise Diagnosis("one_big_matrix", f"{given} One matrix has {max(sizes)} entries.")
        if max(held, default=0) > 2 * batch_size * len(X):
            raise Diagnosis("blocks_kept", given)


predict = Exercise(
    "12.5",
    "predict",
    _judge_predict,
    mistakes=[
        *shared("dropped_bias"),
        Mistake(
            "one_big_matrix",
            "The predictions are right, but one call of the kernel makes a larger matrix than "
            "`batch_size` new rows need. It is the kernel matrix that fills the memory.",
        ),
        Mistake(
            "blocks_kept",
            "Your blocks of the kernel matrix are small enough, but the earlier ones stay in "
            "memory, and together they fill it. Finish with each block before you make the next.",
        ),
        Mistake(
            "last_batch_lost",
            "Your predictions are right when the rows fill whole batches. Here, the rows after "
            "the last full batch get no prediction. The number of rows need not be a multiple of "
            "`batch_size`, and may even be smaller.",
        ),
        Mistake(
            "not_joined",
            "Your numbers are right, but each batch is a separate list or row. The caller expects "
            "a single one-dimensional array, however you divided the work.",
        ),
    ],
    hints=[
        "`range(0, len(X), self.batch_size)` gives the first row of each batch.",
        "A slice that runs past the end of an array just stops there, so the last batch needs no "
        "special care. `np.concatenate` joins the results.",
    ],
    praise="The kernel matrix now takes the same memory for a million rows as for one batch.",
)

EXERCISES = [score, constructor, kernel_by_name, fit, predict]
