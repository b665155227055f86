"""Checks for lesson 11: solving it well."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, call
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data

Solve = Callable[[Array], Array]


def _limits() -> list[tuple[Array, float]]:
    X, _ = regression_data(9, 3)
    tiny = np.array([[2.0, 1.0], [1.0, 3.0]])
    return [(tiny, 11.0), (rbf(X, X), 50.0), ((1 + X @ X.T) ** 2, 1e8)]


largest_gamma = Exercise(
    "11.1",
    "How far can γ go?",
    Matches(
        lambda K, limit: (limit - 1) / np.trace(K),
        _limits,
        rule="With your γ, the right-hand side of (11.2) should equal `limit`.",
    ),
    mistakes=[
        Mistake(
            "n_for_the_trace",
            "Your γ makes 1 + γn equal to `limit`. That is the bound for a kernel with ones on "
            "its diagonal, such as the RBF. A linear or polynomial kernel can have anything there.",
            lambda K, limit: (limit - 1) / len(K),
        ),
        Mistake(
            "lost_the_one",
            "With your γ the bound is `limit` + 1. Even as γ goes to zero, a condition number "
            "cannot fall below 1.",
            lambda K, limit: limit / np.trace(K),
        ),
        Mistake(
            "sum_of_all_entries",
            "Your γ is divided by the sum of every entry of K. The eigenvalues add up to the "
            "trace, which takes only some of the entries.",
            lambda K, limit: (limit - 1) / K.sum(),
        ),
        Mistake(
            "upside_down",
            "That is 1/γ, the amount added to the diagonal. A higher limit should allow a larger "
            "γ, and yours gets smaller.",
            lambda K, limit: np.trace(K) / (limit - 1),
        ),
        Mistake(
            "largest_eigenvalue",
            "Your γ comes from the largest eigenvalue of K. That γ is safe too, but eigenvalues "
            "take time to find. The task asks for (11.2), which needs none.",
            lambda K, limit: (limit - 1) / np.linalg.eigvalsh(K).max(),
        ),
        Mistake(
            "missing_brackets",
            "Your γ is `limit` − 1/trace(K), which is nearly `limit` itself. Python divides "
            "before it subtracts.",
            lambda K, limit: limit - 1 / np.trace(K),
        ),
    ],
    hints=[
        "The bound grows with γ, so the largest γ is the one that makes it equal to `limit`.",
        "Solve that equation for γ. `np.trace` sums a matrix's diagonal.",
    ],
    praise="The diagonal of K is enough to tell you how far a search can safely go.",
)


def _solver_for(H: Array) -> Solve:
    def solve_H(B: Array) -> Array:
        return np.linalg.solve(H, B)

    return solve_H


def _factorised() -> list[tuple[Solve, Array]]:
    H = np.array([[2.0, 1.0, 0.0], [1.0, 2.0, 0.0], [0.0, 0.0, 2.0]])
    cases = [(_solver_for(H), np.array([[1.0, 0.0], [2.0, 3.0], [6.0, 9.0]]))]
    for n, t, gamma in [(4, 4, 0.5), (10, 1, 3.0), (20, 3, 50.0)]:
        X, y = regression_data(n, t, seed=n)
        cases.append((_solver_for(rbf(X, X) + np.eye(n) / gamma), y[:, None] + X**2))
    return cases


def _eliminate(
    bias: Callable[[Array, Array, Array], Array] = lambda eta, zeta, Y: zeta.sum(0) / eta.sum(),
    alpha: Callable[[Array, Array, Array], Array] = lambda eta, zeta, b: zeta - b * eta,
) -> Callable[[Solve, Array], tuple[Array, Array]]:
    """The two-solve method, with either formula of (11.4) open to replacement."""

    def eliminate(solve_H: Solve, Y: Array) -> tuple[Array, Array]:
        eta, zeta = solve_H(np.ones((len(Y), 1))), solve_H(Y)
        b = bias(eta, zeta, Y)
        return alpha(eta, zeta, b), b

    return eliminate


eliminate_bias = Exercise(
    "11.2",
    "The two-solve method, for many targets",
    Matches(
        _eliminate(),
        _factorised,
        returns=("alpha", "b"),
        rule="For each column, the αs should sum to zero, and b + Hα should give the targets.",
    ),
    mistakes=[
        Mistake(
            "mean_for_the_bias",
            "Your b is the plain mean of the targets. But b must make the αs sum to zero, and in "
            "general the mean does not.",
            _eliminate(bias=lambda eta, zeta, Y: Y.mean(axis=0)),
        ),
        Mistake(
            "one_bias_for_all",
            "Your b is one number, the sum of the biases of all the targets. Each column is a "
            "separate regression, with a bias of its own.",
            _eliminate(bias=lambda eta, zeta, Y: zeta.sum() / eta.sum()),
        ),
        Mistake(
            "upside_down",
            "Your ratio for b is upside down. Doubling the targets should double the bias, and "
            "yours halves.",
            _eliminate(bias=lambda eta, zeta, Y: eta.sum() / zeta.sum(axis=0)),
        ),
        Mistake(
            "no_correction",
            "Your `alpha` is ζ, the solution of a model with no bias. With a bias, the αs have to "
            "fit only the targets minus b.",
            _eliminate(alpha=lambda eta, zeta, b: zeta),
        ),
        Mistake(
            "bias_without_eta",
            "Your `alpha` is ζ − b. But b is subtracted from the targets, before the solve. What "
            "is H⁻¹ times a vector whose entries all equal b?",
            _eliminate(alpha=lambda eta, zeta, b: zeta - b),
        ),
        Mistake(
            "correction_added",
            "Your correction has the wrong sign, and doubles the sum of the αs where it should "
            "cancel it. To get (11.4), we moved the bias to the other side of the equation.",
            _eliminate(alpha=lambda eta, zeta, b: zeta + b * eta),
        ),
        Mistake(
            "mean_not_restored",
            "Your αs are right, but each bias lacks the mean of its targets. If a mean is "
            "subtracted before the solve, it must be added afterwards.",
            lambda solve_H, Y: _eliminate()(solve_H, Y - Y.mean(axis=0)),
        ),
        Mistake(
            "eta_counted_for_each_target",
            "Your biases are t times too small. If you solve for t columns of ones, you have t "
            "copies of η, and the denominator needs the sum of only one.",
            _eliminate(bias=lambda eta, zeta, Y: zeta.sum(axis=0) / eta.sum() / Y.shape[1]),
        ),
    ],
    hints=[
        "Call `solve_H` on a vector of ones for η, and on `Y` for ζ. Then apply (11.4) to each "
        "column of ζ.",
        "`zeta.sum(axis=0)` has one entry for each target. The correction to ζ is an n × t table, "
        "which `np.outer` can make.",
    ],
    praise="One factorisation is enough for any number of targets.",
)


def _kernels() -> list[tuple[Array, Array]]:
    cases = [(np.array([[1.0, 3.0], [3.0, 9.0]]), np.array([[4.0, 12.0], [0.0, 0.0], [1.0, 3.0]]))]
    for n, m in [(6, 6), (15, 1), (9, 20)]:
        X, Z = regression_data(n, 2)[0], regression_data(m, 2, seed=1)[0] + 0.5
        cases.append((rbf(X, X), rbf(Z, X)))
    return cases


def _by_row(K_new: Array) -> Array:
    return K_new - K_new.mean(axis=1, keepdims=True)


centre = Exercise(
    "11.3",
    "Centre a kernel",
    Matches(
        lambda K, K_new: _by_row(K_new - K.mean(axis=0)),
        _kernels,
        rule="Multiplying out the brackets gives four terms, and every mean in them is over the "
        "training points. Each row of the result sums to zero.",
    ),
    mistakes=[
        Mistake(
            "mean_of_the_new_points",
            "Your result has averages over the new points, so the row for one of them depends on "
            "which others come with it. The mean that we subtract belongs to the training points.",
            lambda K, K_new: _by_row(K_new - K_new.mean(axis=0)),
        ),
        Mistake(
            "overall_mean_of_the_new",
            "The constant term in your result is the mean of `K_new`. That term stands for the "
            "training mean's dot product with itself, in which no new point takes part.",
            lambda K, K_new: _by_row(K_new) - K.mean(axis=0) + K_new.mean(),
        ),
        Mistake(
            "no_fourth_term",
            "Every entry is too low by the same amount. Two brackets of two terms each multiply "
            "out to four terms, and your result lacks one of them.",
            lambda K, K_new: _by_row(K_new) - K.mean(axis=0),
        ),
        Mistake(
            "fourth_term_subtracted",
            "The constant term in your result, the mean of `K`, has the wrong sign. It is the "
            "product of two things that are both subtracted.",
            lambda K, K_new: _by_row(K_new) - K.mean(axis=0) - K.mean(),
        ),
        Mistake(
            "only_the_new_point",
            "Your result is `K_new` minus the column means of `K`, as for a table of features. "
            "That subtracts the mean from φ(z) alone. It must be subtracted from φ(x_i) too.",
            lambda K, K_new: K_new - K.mean(axis=0),
        ),
        Mistake(
            "only_the_training_point",
            "Your result is `K_new` minus its row means, which subtracts the mean from φ(x_i) "
            "alone. It must be subtracted from φ(z) too, and for that you need `K`.",
            lambda K, K_new: _by_row(K_new),
        ),
        Mistake(
            "training_kernel",
            "That is the lesson's ΠKΠ, the centred kernel of the training points. The task asks "
            "for the new points, with a row for each.",
            lambda K, K_new: _by_row(K - K.mean(axis=0)),
        ),
    ],
    hints=[
        "Multiply out the two brackets on paper. You get four dot products, and the first is an "
        "entry of `K_new`.",
        "The dot product of φ(z) with the mean of φ is the mean of K(z, x_j) over j: the mean "
        "of one row of `K_new`. The other two terms are means taken from `K`.",
        "`mean(axis=1, keepdims=True)` gives a column, which broadcasts along each row.",
    ],
    praise="You have moved the origin of a space that you never had to write down.",
)


def _weighted(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
    rows, alpha = v > 0, np.zeros(len(y))
    alpha[rows], b = lssvm(K[rows][:, rows], y[rows], gamma * v[rows])
    return alpha, b


def _weighted_problems(zeros: bool) -> list[tuple[Array, Array, float, Array]]:
    K = np.array([[1.0, 0.5, 0.2], [0.5, 1.0, 0.4], [0.2, 0.4, 1.0]])
    cases = [(K, np.array([3, 7, 4]), 2.0, np.array([1.0, 0.0 if zeros else 0.25, 4.0]))]
    for n, gamma in [(8, 0.3), (20, 30.0)]:
        X, y = regression_data(n, 2, seed=n)
        v = np.random.default_rng(n).uniform(0.2, 5, size=n)
        cases.append((rbf(X, X), y, gamma, np.where(zeros & (np.arange(n) % 3 == 0), 0, v)))
    x = np.array([1.0, -2.0, 3.0, 0.5])  # for a linear kernel, with other numbers on its diagonal
    v = np.array([2.0, 0.5, 3.0, 0.0 if zeros else 1.5])
    return [*cases, (np.outer(x, x), np.array([1.0, -4.0, 2.0, -3.0]), 0.05, v)]


def _scaled(
    left: bool = True, right: bool = True, both_axes: bool = True, ones: bool = True
) -> Callable[..., tuple[Array, float]]:
    """The method of (11.8), with any of its scalings open to being forgotten."""

    def fit(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
        s = np.sqrt(v)
        factor = cho_factor((np.outer(s, s) if both_axes else v) * K + np.eye(len(y)) / gamma)
        sides = s ** (right and ones), s**right * y
        eta, zeta = (s**left * cho_solve(factor, side) for side in sides)
        b = zeta.sum() / eta.sum()
        return zeta - b * eta, b

    return fit


def _zeroed_afterwards(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
    alpha, b = _weighted(K, y, gamma, np.where(v > 0, v, 1))
    return alpha * (v > 0), b


def _rows_left_out(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
    alpha, b = _weighted(K, y, gamma, v)
    return alpha[v > 0], b


def _judge_weighted(answer: Any, mistakes: Sequence[Mistake]) -> None:
    """Positive weights come first, so that trouble with a zero cannot hide another mistake."""

    def matches(zeros: bool) -> Matches:
        rule = "The αs should sum to zero, and each should equal γ × its weight × its error."
        return Matches(_weighted, lambda: _weighted_problems(zeros), rule, returns=("alpha", "b"))

    matches(zeros=False)(answer, mistakes)
    try:
        finite = all(np.isfinite(part).all() for part in call(answer, *_weighted_problems(True)[0]))
    except (ValueError, ZeroDivisionError) as error:
        finite = not any(sign in str(error) for sign in ("NaN", "by zero"))
    if not finite:
        raise Diagnosis("divides_by_zero")
    matches(zeros=True)(answer, mistakes)


fit_weighted = Exercise(
    "11.4",
    "Weights, including zero",
    _judge_weighted,
    mistakes=[
        Mistake(
            "weights_ignored",
            "The weights make no difference to your result. Each point should have its own cost of "
            "errors, as in (10.10).",
            lambda K, y, gamma, v: lssvm(K, y, gamma),
        ),
        Mistake(
            "weights_inverted",
            "In your fit, a point with more weight has less effect. Adding to the diagonal allows "
            "a larger error, so more weight should add less.",
            lambda K, y, gamma, v: lssvm(K, y, gamma / v),
        ),
        Mistake(
            "weights_squared",
            "A weight of 2 counts four times in your fit. If K is scaled on both sides, as in "
            "(11.8), each side should bring only its share of the weight.",
            lambda K, y, gamma, v: _weighted(K, y, gamma, v**2),
        ),
        Mistake(
            "weights_normalised",
            "Your fit is that of weights that were rescaled to sum to 1, which has the effect of "
            "changing γ. A weight of 1 should mean an ordinary point.",
            lambda K, y, gamma, v: _weighted(K, y, gamma, v / v.sum()),
        ),
        Mistake(
            "not_scaled_back",
            "Your results are those of (11.8) without the S on its far left. The solutions of the "
            "scaled system have to be scaled too.",
            _scaled(left=False),
        ),
        Mistake(
            "divides_by_zero",
            "Your code passes the tests with positive weights, but a weight of zero leads to "
            "infinity, NaN or a division by zero. Such a point should have no effect.",
        ),
        Mistake(
            "rows_left_out",
            "Your `alpha` has entries only for the rows of positive weight, so it is shorter than "
            "the list of training points. The caller needs an entry for every row.",
            _rows_left_out,
        ),
        Mistake(
            "right_side_not_scaled",
            "Your results are those of (11.8) without the S on its far right, which scales the "
            "ones and the targets.",
            _scaled(right=False),
        ),
        Mistake(
            "ones_not_scaled",
            "Your results are those of (11.8) with the targets scaled by S, but not the ones. "
            "Both systems of (11.3) have the same H, so (11.8) treats their right-hand sides "
            "alike.",
            _scaled(ones=False),
        ),
        Mistake(
            "only_the_matrix_scaled",
            "Your results are those of SKS + I/γ in the place of H. Equation (11.8) has two more "
            "factors, one on each side of the inverse.",
            _scaled(left=False, right=False),
        ),
        Mistake(
            "columns_scaled_twice",
            "Your results are those of K with its columns scaled twice and its rows not at all, "
            "which is not symmetric. In NumPy, a one-dimensional array multiplies the columns, on "
            "whichever side of K it stands.",
            _scaled(both_axes=False),
        ),
        Mistake(
            "entry_by_entry",
            "Your results are those of a K that has lost everything outside its diagonal. In "
            "NumPy, `*` with a diagonal matrix does that, as it multiplies entry by entry. SKS in "
            "(11.8) is a product of matrices.",
            lambda K, y, gamma, v: _weighted(np.diag(np.diag(K)), y, gamma, v),
        ),
        Mistake(
            "zeroed_afterwards",
            "Your results are those of a fit in which the points of zero weight count as ordinary "
            "points, with their αs set to zero afterwards. By then they have moved b and the "
            "other αs.",
            _zeroed_afterwards,
        ),
    ],
    hints=[
        "By (10.10), entry i of the diagonal gains 1/(γ v_i) in place of 1/γ. Make that work for "
        "positive weights first.",
        "There are two ways to deal with a zero. Solve without those points and put zeros back "
        "into α, or use (11.8), which never divides by a weight.",
        "For (11.8), let `s = np.sqrt(v)`. Multiplying a vector by S is `s * vector`, and SKS is "
        "`np.outer(s, s) * K`.",
    ],
    praise="This is the solver that your estimator will need in lesson 14.",
)

EXERCISES = [largest_gamma, eliminate_bias, centre, fit_weighted]
