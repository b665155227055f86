"""Checks for lesson 05: NuSVC and LinearSVC."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.datasets import make_moons
from sklearn.svm import SVC, LinearSVC, NuSVC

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
from lssvm_teach.course.checker.values import show
from lssvm_teach.course.checks.formulas import Array


def _of_counts(formula: Callable[[Array], float]) -> Callable[[Array], float]:
    return lambda y: formula(np.unique(y, return_counts=True)[1])


def _limit(a: Array, b: Array) -> Array:
    return 2 * np.minimum(a, b) / (a + b)


def _labels() -> list[tuple[Array]]:
    shuffled = np.random.default_rng(0).permutation
    return [
        (np.array([0, 0, 0, 0, 1]),),
        (shuffled(np.repeat([-1, 1], [7, 13])),),
        (np.array([3, 8, 8, 3]),),
        (shuffled(np.repeat([0, 1, 2], [2, 5, 11])),),
        (shuffled(np.repeat(["ash", "elm", "fir", "oak"], [9, 30, 14, 4])),),
        (shuffled(np.repeat([2, 4, 6], [5, 17, 6])),),  # the two rarest are nearly balanced
    ]


largest_nu = Exercise(
    "05.1",
    "The largest feasible ν",
    Matches(
        _of_counts(lambda counts: float(_limit(counts.min(), counts.max()))),
        _labels,
        rule="The limit (5.7) has to hold for every pair of classes.",
    ),
    mistakes=[
        Mistake(
            "no_factor_2",
            "Your limit is half of what it could be. The smaller class does not have to use the "
            "whole budget νn: the two classes share it equally.",
            _of_counts(lambda counts: counts.min() / (counts.min() + counts.max())),
        ),
        Mistake(
            "all_rows",
            "That is right for two classes. With more, it is twice the smallest class's share of "
            "all the rows, but each of `NuSVC`'s models sees only two classes.",
            _of_counts(lambda counts: 2 * counts.min() / counts.sum()),
        ),
        Mistake(
            "two_rarest",
            "That is the limit of the two rarest classes. A pair has a low limit when it is "
            "imbalanced, not when it is small.",
            _of_counts(lambda counts: float(_limit(*np.sort(counts)[:2]))),
        ),
        Mistake(
            "easiest_pair",
            "You return the limit of the most balanced pair. Every pair's model has to be "
            "feasible, so a ν that suits this one is too large for the others.",
            _of_counts(lambda counts: _limit(np.sort(counts)[1:], np.sort(counts)[:-1]).max()),
        ),
        Mistake(
            "first_two",
            "That is the limit of the two classes that sort first. `NuSVC` trains a model for "
            "every pair, and any of them can be infeasible.",
            _of_counts(lambda counts: float(_limit(*counts[:2]))),
        ),
        Mistake(
            "labels_assumed",
            "Your limit is right for the labels −1 and +1, and 0 on the other tests. The classes "
            "may have any names, and there may be more than two.",
            lambda y: 2 * min(np.sum(y == 1), np.sum(y == -1)) / len(y),
        ),
    ],
    hints=[
        "`np.unique(y, return_counts=True)` gives the labels and the size of each class.",
        "Work out (5.7) for each pair of counts. Which of those limits must ν stay below?",
    ],
    praise="The smallest class and the largest class together set the limit.",
)


def _bounds(
    model: NuSVC, X: Array, y: Array, bar: float = 0.999, signs: Array | None = None
) -> tuple[float, float]:
    signs = np.where(y == y.max(), 1, -1) if signs is None else signs
    return np.mean(signs * model.decision_function(X) < bar), len(model.support_) / len(y)


@cache
def _fitted() -> list[tuple[NuSVC, Array, Array]]:
    cases = []
    small_slack = (38, 0.6, [1, 2])  # one slack is between 0.001 and 0.01
    for n, nu, labels in [(10, 0.7, [0, 1]), (60, 0.45, [-1, 1]), (90, 0.35, [8, 3]), small_slack]:
        X, which = make_moons(n, noise=0.3, random_state=1)
        y = np.array(labels)[which]
        cases.append((NuSVC(nu=nu, gamma=1, tol=1e-5).fit(X, y), X, y))
    X, y = make_moons((36, 21), noise=0.3, random_state=1)
    return [*cases, (NuSVC(nu=0.5, gamma=1, tol=1e-5).fit(X, y), X, y)]


bounds = Exercise(
    "05.2",
    "Verify the bounds",
    Matches(
        _bounds,
        _fitted,
        returns=("margin_errors", "support_vectors"),
        rule="Both results are fractions of the training points, with ν between them. The model "
        "itself lists its support vectors.",
    ),
    mistakes=[
        Mistake(
            "misclassified",
            "Your `margin_errors` is the fraction of misclassified points. A point on the correct "
            "side of the boundary is a margin error too, if it lies inside the margin.",
            lambda model, X, y: _bounds(model, X, y, bar=0),
        ),
        Mistake(
            "raw_labels",
            "Your `margin_errors` is what the labels themselves give as y in y f(x). A label such "
            "as 0 or 8 is a name, and y must be the sign of the point's class.",
            lambda model, X, y: _bounds(model, X, y, signs=y),
        ),
        Mistake(
            "labels_0_and_1",
            "Your `margin_errors` is what 2 × label − 1 gives as y in y f(x). That is a sign only "
            "for the labels 0 and 1, and they may be any two integers.",
            lambda model, X, y: _bounds(model, X, y, signs=2 * y - 1),
        ),
        Mistake(
            "labels_ignored",
            "Your `margin_errors` counts only the points between the two edges. A point beyond the "
            "other class's edge has slack too, and the size of its score will not show that.",
            lambda model, X, y: _bounds(model, X, y, signs=np.sign(model.decision_function(X))),
        ),
        Mistake(
            "classes_swapped",
            "Your `margin_errors` is the one for the opposite sign of y f(x), so the best points "
            "count as the worst. Which of `classes_` does a positive score stand for?",
            lambda model, X, y: _bounds(model, X, y, signs=np.where(y == y.max(), -1, 1)),
        ),
        Mistake(
            "no_allowance",
            "Your `margin_errors` includes some points that lie on an edge and give 0.99999, "
            "because the solver is not exact. So the task counts only a slack of more than 0.001.",
            lambda model, X, y: _bounds(model, X, y, bar=1),
        ),
        Mistake(
            "allowance_backwards",
            "Your `margin_errors` equals the fraction of support vectors. Those on an edge have no "
            "slack, and the task counts only a slack of more than 0.001.",
            lambda model, X, y: _bounds(model, X, y, bar=1.001),
        ),
        Mistake(
            "classes_counted",
            "Your `support_vectors` is 2/n for every model, and 2 is the number of classes. It "
            "should count the training points whose multiplier is not zero.",
            lambda model, X, y: (_bounds(model, X, y)[0], 2 / len(y)),
        ),
        Mistake(
            "counts",
            "Those are numbers of points. ν lies between 0 and 1, and is compared with fractions.",
            lambda model, X, y: np.multiply(_bounds(model, X, y), len(y)),
        ),
    ],
    hints=[
        "First turn `y` into −1 and +1, by comparing it with `model.classes_[1]`.",
        "`NuSVC` has divided by ρ, so its edges are at ±1. The mean of an array of True and "
        "False is a fraction, and `model.support_` has one entry for each support vector.",
    ],
    praise="ν always lies between those two numbers.",
)


@cache
def _coefficients() -> list[tuple[Array, float, int]]:
    cases = [(np.array([[-3.0, 1.0, 2.0]]), 0.3, 5)]
    for n, noise, nu in [(60, 0.3, 0.5), (80, 0.05, 0.02)]:  # the last has no α at the bound
        X, y = make_moons(n, noise=noise, random_state=0)
        cases.append((NuSVC(nu=nu, gamma=1, tol=1e-8).fit(X, y).dual_coef_, nu, n))
    return cases


matching_C = Exercise(
    "05.3",
    "The C that matches a ν",
    Matches(
        lambda dual_coef, nu, n: np.abs(dual_coef).sum() / (nu * n),
        _coefficients,
        rule="`dual_coef` holds yα/ρ, and with your 1/ρ those αs should meet the constraints of "
        "(5.3).",
    ),
    mistakes=[
        Mistake(
            "largest_entry",
            "That is the lesson's shortcut. It assumes that the largest α is 1, and here it may be "
            "less. What else does (5.3) tell you about the αs?",
            lambda dual_coef, nu, n: np.abs(dual_coef).max(),
        ),
        Mistake(
            "rho_itself",
            "You have returned ρ. A large ρ goes with a small C.",
            lambda dual_coef, nu, n: nu * n / np.abs(dual_coef).sum(),
        ),
        Mistake(
            "signed_sum",
            "Your result is always zero. Note that the entries of `dual_coef` carry the signs of "
            "the labels, so yᵀα = 0 makes them add up to zero.",
            lambda dual_coef, nu, n: dual_coef.sum() / (nu * n),
        ),
        Mistake(
            "support_vectors_only",
            "Your C has the number of support vectors in the place of n. The budget in (5.3) is "
            "set by all the training points, including those with α = 0, which `dual_coef` leaves "
            "out.",
            lambda dual_coef, nu, n: np.abs(dual_coef).mean() / nu,
        ),
        Mistake(
            "one_class",
            "Your C is half of what it should be. The budget νn is the sum of the αs of both "
            "classes, and each class has half of it.",
            lambda dual_coef, nu, n: dual_coef[dual_coef > 0].sum() / (nu * n),
        ),
        Mistake(
            "no_n",
            "Your C is n times too large. ν is a fraction, and the αs add up to a number of "
            "points.",
            lambda dual_coef, nu, n: np.abs(dual_coef).sum() / nu,
        ),
    ],
    hints=[
        "Each entry of `dual_coef` is y_i α_i / ρ. What is its absolute value?",
        "You know no single α_i, but the last constraint of (5.3) gives their sum. So what do the "
        "absolute values of the entries add up to?",
    ],
    praise="The budget tells us ρ, even if no support vector is bounded.",
)


def _line(model: Any, X: Array, y: Array) -> tuple[Array, float]:
    model.fit(X, y)
    return model.coef_[0], np.ravel(model.intercept_)[0]


def _svc(X: Array, y: Array, C: float) -> tuple[Array, float]:
    return _line(SVC(kernel="linear", C=C, tol=1e-6), X, y)


def _uneven(n: int, p: int, seed: int) -> tuple[Array, Array]:
    """Centred data whose best line passes well away from the origin."""
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(n) % 5 == 0, 1, -1)
    X = (rng.normal(size=(n, p)) + y[:, None]) * np.linspace(0.6, 2, p)
    return X - X.mean(axis=0), y


def _lines_from(answer: Any, X: Array, y: Array, C: float) -> tuple[Array, float]:
    result = call(answer, X, y, C)
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise NotYet("Your function should return two things: `return w, b`.")
    return numbers(result[0], (X.shape[1],), "`w`"), float(numbers(result[1], (), "`b`"))


def _wrong_lines(X: Array, y: Array, C: float) -> list[tuple[str, Array]]:
    """The weights that each known mistake gives on centred data."""

    def linear(**options: Any) -> Array:
        return _line(LinearSVC(max_iter=100_000, random_state=0, **options), X, y)[0]

    spread = X.std(axis=0)
    standardised = _svc(X / spread, y, C)[0]
    return [
        *(("squared_hinge", linear(C=C, intercept_scaling=s)) for s in (1, 2, 3, 100)),
        *(("bias_has_a_price", linear(C=C, loss="hinge", intercept_scaling=s)) for s in (1, 2)),
        ("no_intercept", linear(C=C, loss="hinge", fit_intercept=False)),
        ("class_weights", _line(SVC(kernel="linear", C=C, class_weight="balanced"), X, y)[0]),
        ("default_C", _svc(X, y, 1.0)[0]),
        ("standardised", standardised),
        ("standardised", standardised / spread),
    ]


def _judge_line(answer: Any, mistakes: Sequence[Mistake]) -> None:
    if "SVC" in getattr(getattr(answer, "__code__", None), "co_names", ()):
        raise Diagnosis("calls_svc")
    # Centred data comes first, so that the model's settings are judged apart from the centring.
    for n, p, seed, C, shift in [(40, 2, 1, 0.2, 0), (60, 3, 1, 0.5, 0), (40, 2, 1, 0.2, 300)]:
        X, y = _uneven(n, p, seed)
        centre = shift * np.linspace(1, 0.5, p)
        w, b = _lines_from(answer, X + centre, y, C)
        right_w, centred_b = _svc(X, y, C)
        right_b = centred_b - right_w @ centre
        if agree(w, right_w, 0.01) and agree(b, right_b, 0.01):
            continue
        detail = (
            f"On {n} rows centred at {show(centre)}, with C = {C}\n"
            f"  yours: w = {show(w)}, b = {b:.4g}\n"
            f"  SVC's: w = {show(right_w)}, b = {right_b:.4g}"
        )
        if not shift:
            close = [line for line in _wrong_lines(X, y, C) if agree(w, line[1], 0.01)]
            if agree(w, right_w, 0.01) and abs(b) > 1.5 * abs(right_b):
                raise Diagnosis("intercept_rescaled", detail)
            if close and not agree(w, right_w, 0.01):
                raise Diagnosis(min(close, key=lambda line: abs(w - line[1]).max())[0], detail)
        elif not agree(w, right_w, 0.01):
            raise Diagnosis("not_centred", detail)
        elif agree(b, centred_b, 0.02):
            raise Diagnosis("not_moved_back", detail)
        elif agree(b, centred_b + right_w @ centre, 0.02):
            raise Diagnosis("moved_the_wrong_way", detail)
        if agree(w, right_w, 0.01):
            raise NotYet(
                "Your `w` is right on this problem, but your `b` is more than 1% from `SVC`'s. "
                "`X @ w + b` should be the decision function on `X` as it was given. If the "
                "difference is small, a penalty on b or a solver that stops early can cause it.",
                detail,
            )
        raise NotYet(
            "Your `w` is more than 1% from `SVC`'s. If you have undone both differences between "
            "(5.8) and (1.7), the solver may be stopping early. The larger `intercept_scaling` is, "
            "the more iterations it needs, and 20 is enough on centred data.",
            detail,
        )


line_of_svc = Exercise(
    "05.4",
    "Make LinearSVC agree with SVC",
    _judge_line,
    mistakes=[
        Mistake(
            "calls_svc",
            "Your function calls `SVC`, which is what you have too many rows for. Compare with it "
            "outside the function, if you wish.",
        ),
        Mistake(
            "squared_hinge",
            "Your `w` matches the one for squared slacks, which `LinearSVC` uses by default. `SVC` "
            "uses their plain sum.",
        ),
        Mistake(
            "bias_has_a_price",
            "Your `w` matches the one for a penalty that pulls b towards zero. With imbalanced "
            "classes the best line does not pass through the origin, even on centred data. So the "
            "penalty on b has to be made smaller.",
        ),
        Mistake(
            "no_intercept",
            "Your `w` matches that of the best line through the centre of the data. `SVC`'s line "
            "need not pass there: b should have no penalty, but it should not be fixed at zero.",
        ),
        Mistake(
            "intercept_rescaled",
            "Your `w` is right on this problem, but your `b` is too far from zero. Note that "
            "`intercept_` is already b: `LinearSVC` has multiplied it by `intercept_scaling` for "
            "you.",
        ),
        Mistake(
            "class_weights",
            "Your `w` matches the one for balanced class weights. The `SVC` that you are matching "
            "has none, even if the classes are imbalanced.",
        ),
        Mistake(
            "default_C",
            "Your `w` matches the one for C = 1, and not for the `C` that you were given.",
        ),
        Mistake(
            "standardised",
            "Your `w` matches the one for features that are divided by their spread. That is often "
            "wise, but it changes what ‖w‖ measures, and so gives another line than `SVC` finds on "
            "`X`.",
        ),
        Mistake(
            "not_centred",
            "Your line is right on centred data, but your `w` is not on data far from the origin. "
            "There b has to be huge, so even a small penalty on b changes the line, and the solver "
            "converges slowly.",
        ),
        Mistake(
            "not_moved_back",
            "Your `w` is right, but your `b` belongs to the centred data. It has to work on `X` as "
            "it was given.",
        ),
        Mistake(
            "moved_the_wrong_way",
            "Your `w` is right, but your `b` differs from that of the centred data in the wrong "
            "direction. Multiply out wᵀ(x − centre) + b, and check the sign.",
        ),
    ],
    hints=[
        "Compare (5.8) with (1.7). One option removes the first difference. The second cannot be "
        "removed, only made small.",
        "Subtract the mean of `X` before fitting. An `intercept_scaling` of 10 or 20 is then "
        "enough, with a much larger `max_iter`.",
        "Your fitted model computes wᵀ(x − centre) + its intercept. Rearrange that into the form "
        "wᵀx + b.",
    ],
    praise="That is `SVC`'s line, with no kernel matrix.",
)

EXERCISES = [largest_nu, bounds, matching_C, line_of_svc]
