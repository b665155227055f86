"""Checks for lesson 02: the dual."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.svm import SVC

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, agree, numbers
from lssvm_teach.course.checks.formulas import Array


def _classes(n: int, p: int, seed: int) -> tuple[Array, Array]:
    """Two overlapping clouds of unequal size, away from the origin so that the bias matters."""
    y = np.resize([1, -1, -1, 1, -1], n)
    return np.random.default_rng(seed).normal(size=(n, p)) + 0.6 * y[:, None] + 1, y


def _q(X: Array, y: Array) -> Array:
    return np.outer(y, y) * (X @ X.T)


def _solve(
    matrix: Array,
    y: Array,
    low: float | None = 0,
    high: float | None = None,
    balanced: bool = True,
) -> Array:
    """Minimise ½αᵀ(matrix)α − 1ᵀα between the bounds, with yᵀα = 0 if `balanced`."""
    return minimize(
        lambda alpha: alpha @ matrix @ alpha / 2 - alpha.sum(),
        np.zeros(len(y)),
        jac=lambda alpha: matrix @ alpha - 1,
        method="SLSQP",
        bounds=[(low, high)] * len(y),
        constraints=[{"type": "eq", "fun": lambda a: y @ a, "jac": lambda a: y}] * balanced,
        tol=1e-14,
    ).x


def _tables() -> list[tuple[Array, Array]]:
    larger = [_classes(n, 3, seed=n) for n in (4, 9)]
    return [(np.array([[1.0, 2.0], [2.0, 4.0]]), np.array([-1, 1]))] + [
        (X @ X.T, y) for X, y in larger
    ]


q_matrix = Exercise(
    "02.1",
    "Q from the dot products",
    Matches(
        lambda dots, y: np.outer(y, y) * dots,
        _tables,
        rule="An entry keeps its sign if the two labels agree, and changes it if they differ.",
    ),
    mistakes=[
        Mistake(
            "no_labels",
            "That is `dots` unchanged, but Q needs the labels. In NumPy, two flat copies of `y` "
            "run along the same axis, so their signs cancel.",
            lambda dots, y: dots,
        ),
        Mistake(
            "column_label_only",
            "Each entry has the label of its column but not that of its row, so your Q is not "
            "symmetric. An entry belongs to a pair of points.",
            lambda dots, y: dots * y,
        ),
        Mistake(
            "row_label_only",
            "Each entry has the label of its row but not that of its column, so your Q is not "
            "symmetric. An entry belongs to a pair of points.",
            lambda dots, y: y[:, None] * dots,
        ),
        Mistake(
            "inner_for_outer",
            "That is `dots` times n, with no signs. In NumPy, the matrix product of two flat "
            "arrays is a single number, not a table of all the pairs.",
            lambda dots, y: len(y) * dots,
        ),
        Mistake(
            "matrix_product",
            "That is the matrix product of the table of signs and `dots`, which adds up over all "
            "the points. An entry of Q involves two points and no sum.",
            lambda dots, y: np.outer(y, y) @ dots,
        ),
        Mistake(
            "dots_as_inputs",
            "Your Q holds dot products of the rows of `dots`. But its entries are dot products "
            "already, and only the signs are missing.",
            lambda dots, y: _q(dots, y),
        ),
    ],
    hints=[
        "Equation (2.10) defines an entry. First make an n × n table of the signs that it needs.",
        "`np.outer(a, b)` is the table of every `a[i] * b[j]`, and `*` works entry by entry.",
    ],
    praise="This matrix, y and C are all that the dual knows about your data.",
)


def _cases(support: Array, dual_coef: Array, n: int, C: float, within: float = 1e-6) -> Array:
    cases = np.zeros(n, dtype=int)
    cases[support] = 1 + (abs(dual_coef[0]) >= C - within)
    return cases


def _fitted() -> list[tuple[Array, Array, int, float]]:
    fitted = [
        (np.array([3, 4, 0, 2]), np.array([[-2.0, -0.5, 0.5, 2.0]]), 6, 2.0),
        (np.array([1, 3, 0, 4]), np.array([[-0.3 + 2e-7, -0.29998, 0.3, 0.29998]]), 5, 0.3),
        (np.array([5, 1, 2, 6]), np.array([[-1.5, -0.5, 0.25, 1.75]]), 7, 4.0),  # none is bounded
    ]
    for n, C in [(15, 0.5), (20, 4.0)]:
        model = SVC(kernel="linear", C=C).fit(*_classes(n, 2, seed=n))
        fitted.append((model.support_, model.dual_coef_, n, C))
    return fitted


kkt_cases = Exercise(
    "02.2",
    "Sort the points by their multipliers",
    Matches(
        lambda support, dual_coef, n, C: _cases(support, dual_coef, n, C),
        _fitted,
        rule="Row `support[j]` has the multiplier that entry j of `dual_coef[0]` stands for, and "
        "every other row has 0.",
    ),
    mistakes=[
        Mistake(
            "negative_never_capped",
            "No point of class −1 ever counts as bounded. `dual_coef_` is not α: what does its "
            "sign stand for?",
            lambda support, coef, n, C: _cases(support, np.maximum(coef, 0), n, C),
        ),
        Mistake(
            "negative_as_zero",
            "The support vectors of class −1 come out as 0. Their entries in `dual_coef_` are "
            "negative, but their multipliers are not.",
            lambda support, coef, n, C: _cases(support[coef[0] > 0], coef[:, coef[0] > 0], n, C),
        ),
        Mistake(
            "support_vectors_only",
            "You return a case for each support vector. The other training points have one too, "
            "though `SVC` stores nothing for them.",
            lambda support, coef, n, C: _cases(support, coef, n, C)[support],
        ),
        Mistake(
            "assumed_sorted",
            "The right rows are support vectors, but their cases are in the wrong order. "
            "`support_` goes class by class and is not sorted, and `dual_coef_` follows its order.",
            lambda support, coef, n, C: _cases(np.sort(support), coef, n, C),
        ),
        Mistake(
            "exact_comparison",
            "A multiplier that misses C by less than 1e-6 comes out as free. Computed numbers "
            "carry rounding errors, so the task counts it as bounded.",
            partial(_cases, within=0),
        ),
        Mistake(
            "rows_ignored",
            "Your support vectors fill the first rows of the result. `support` says which "
            "training row each of them belongs to.",
            lambda support, coef, n, C: _cases(np.arange(len(support)), coef, n, C),
        ),
        Mistake(
            "never_capped",
            "None of your points is ever bounded, though some of these multipliers have reached C.",
            partial(_cases, within=-1e-6),
        ),
    ],
    hints=[
        '"Why are my alphas negative?" in the lesson says how to get α from `dual_coef_`.',
        "Start with n zeros. `cases[support] = values` puts each value in its own training row.",
    ],
    praise="The multipliers alone tell you on which side of its edge each point lies.",
)


def _limits(X: Array, y: Array, alpha: Array, C: float) -> tuple[Array, Array]:
    """All the lower limits on b, and all the upper ones."""
    on_edge = y - X @ ((alpha * y) @ X)
    # A free point limits b from both sides, so it needs no case of its own.
    may_rise, may_fall = alpha < C - 1e-6, alpha > 1e-6
    return on_edge[np.where(y > 0, may_rise, may_fall)], on_edge[
        np.where(y > 0, may_fall, may_rise)
    ]


def _line(
    X: Array,
    y: Array,
    alpha: Array,
    C: float,
    bias: Callable[[Array, Array], float] = lambda lower, upper: (lower.max() + upper.min()) / 2,
) -> tuple[Array, float]:
    return (alpha * y) @ X, bias(*_limits(X, y, alpha, C))


def _with_bias(
    bias: Callable[[Array, Array, Array], float], X: Array, y: Array, alpha: Array, C: float
) -> tuple[Array, float]:
    """The right w, with the bias `bias(y − Xw, y, is a support vector)`."""
    w = (alpha * y) @ X
    return w, bias(y - X @ w, y, alpha > 1e-6)


@cache
def _solved() -> list[tuple[Array, Array, Array, float]]:
    X, y = np.array([[0.0], [1.0], [3.0], [7.0]]), np.array([-1, -1, 1, 1])
    solved = [(X, y, np.array([0, 0.5, 0.5, 0]), 2.0)]
    X = np.array([[-3.0], [1.0], [3.0], [8.0]])
    solved.append((X, y, np.array([0, 0.125, 0.125, 0]), 0.125))
    # Both free points are in one class, so the limits from the other points do not fix b.
    corners = np.array([[0.0, 1.0], [0.0, -1.0], [1.0, 0.0], [9.0, 1.0]])
    solved.append((corners, y, np.array([0.25, 0.25, 0.5 - 1e-10, 1e-10]), 0.5))
    for n, p, seed, C in [(12, 2, 0, 1.5), (16, 3, 1, 0.4), (10, 2, 2, 0.02), (13, 3, 5, 0.01)]:
        X, y = _classes(n, p, seed)
        solved.append((X, y, _solve(_q(X, y), y, high=C).clip(1e-10, C - 1e-10), C))
    return solved


def _solved_with(free: bool) -> list[tuple[Array, Array, Array, float]]:
    return [
        (X, y, alpha, C)
        for X, y, alpha, C in _solved()
        if ((alpha > 1e-6) & (alpha < C - 1e-6)).any() == free
    ]


_SOME_FREE = [
    Mistake(
        "no_labels",
        "Your w is Σαx, in which both classes pull the same way. `alpha` is never negative: unlike "
        "`dual_coef_`, it does not include the labels.",
        lambda X, y, alpha, C: (alpha @ X, _line(X, y, alpha, C)[1]),
    ),
    Mistake(
        "all_support_vectors",
        "Your b is the average of (2.14) over all the support vectors. It holds only for a point "
        "exactly on its edge, and a bounded point need not be there.",
        partial(_with_bias, lambda on_edge, y, support: on_edge[support].mean()),
    ),
    Mistake(
        "all_points",
        "Your b is the average of (2.14) over every point with α > 0, but it holds only on an "
        "edge. A multiplier within 1e-6 of 0 or of C is not free.",
        lambda X, y, alpha, C: _with_bias(
            lambda on_edge, *_: on_edge[alpha > 0].mean(), X, y, alpha, C
        ),
    ),
    Mistake(
        "bias_sign",
        "Your bias has the wrong sign. Put it back into f at a free support vector: the score "
        "should come out as that point's label.",
        lambda X, y, alpha, C: (_line(X, y, alpha, C)[0], -_line(X, y, alpha, C)[1]),
    ),
]
_NONE_FREE = [
    Mistake(
        "none_free",
        "When no support vector is free, your b is NaN, as the mean of no numbers would be. There "
        "b has to come from the limits in the task's second paragraph. If you have code for that "
        "case, check that it runs.",
        partial(_with_bias, lambda *_: np.nan),
    ),
    Mistake(
        "capped_mean",
        "When no support vector is free, your b is the average of (2.14) over the bounded ones. "
        "Each gives only a limit on b, as do the points with α = 0, and only the strictest limits "
        "matter.",
        partial(_with_bias, lambda on_edge, y, support: on_edge[support].mean()),
    ),
    Mistake(
        "loosest_limits",
        "When no support vector is free, your b is halfway between the weakest limits on the two "
        "sides. But b has to meet every limit at once.",
        partial(_line, bias=lambda lower, upper: (lower.min() + upper.max()) / 2),
    ),
    Mistake(
        "half_the_length",
        "When no support vector is free, you return half the length of the interval, and not "
        "its middle.",
        partial(_line, bias=lambda lower, upper: (upper.min() - lower.max()) / 2),
    ),
    Mistake(
        "label_ignored",
        "When no support vector is free, your b is what results if α = 0 always gives a lower "
        "limit, and α = C an upper one. The label matters too: multiplying an inequality by y = −1 "
        "reverses it.",
        partial(
            _with_bias,
            lambda on_edge, y, support: (on_edge[~support].max() + on_edge[support].min()) / 2,
        ),
    ),
    Mistake(
        "capped_only",
        "When no support vector is free, your b is the middle of the limits from the bounded "
        "points alone. A point with α = 0 has a condition on its functional margin too.",
        lambda X, y, alpha, C: _line(X[alpha > 1e-6], y[alpha > 1e-6], alpha[alpha > 1e-6], C),
    ),
]


def _judge_line(answer: Any, mistakes: Sequence[Mistake]) -> None:
    """The usual case first, so that a mistake in each of the two is still recognised."""
    matches = partial(Matches, _line, returns=("w", "b"), tolerance=1e-4)
    rule = "w is (2.7). With your b, every free support vector should score its own label."
    matches(partial(_solved_with, free=True), rule)(answer, _SOME_FREE)
    rule = (
        "No support vector is free here. Your b should be the middle of those that give m ≥ 1 "
        "wherever α = 0, and m ≤ 1 wherever α = C."
    )
    matches(partial(_solved_with, free=False), rule)(answer, _NONE_FREE)


line_from_alpha = Exercise(
    "02.3",
    "The line from the multipliers",
    _judge_line,
    mistakes=[*_SOME_FREE, *_NONE_FREE],
    hints=[
        "Start with (2.7) and (2.14). `y - X @ w` holds, for each point, the b that would put it "
        "exactly on its edge.",
        "Raising b raises the functional margin of a point with y = +1, and lowers that of a point "
        "with y = −1. So what does m ≥ 1 demand of b, in each class? And m ≤ 1?",
        "Of the four combinations of label and zero or bounded, two limit b from below and two "
        "from above. You need the largest lower limit and the smallest upper one.",
    ],
    praise="That is how `SVC` gets `coef_` and `intercept_`, even when no support vector is free.",
)


def _primal(X: Array, y: Array, C: float, w: Array, b: float) -> float:
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum()


def _dual(X: Array, y: Array, alpha: Array) -> float:
    return alpha.sum() - alpha @ _q(X, y) @ alpha / 2


def _attempts() -> list[tuple[Array, Array, float, Array, float, Array]]:
    X, y = np.array([[1.0], [3.0]]), np.array([-1, 1])
    attempts = [(X, y, 2.0, np.array([0.75]), -1.0, np.array([0.25, 0.25]))]
    for X, y, alpha, C in _solved()[3:5]:
        w, b = _line(X, y, alpha, C)
        attempts += [(X, y, C, w, b, alpha), (X, y, C, w + 0.3, b - 1, 0.6 * alpha)]
    attempts.append((X, y, C, w, b, 0 * alpha))
    return attempts


bracket = Exercise(
    "02.4",
    "The duality gap",
    Matches(
        lambda X, y, C, w, b, alpha: (_dual(X, y, alpha), _primal(X, y, C, w, b)),
        _attempts,
        returns=("lower", "upper"),
        rule="One bound comes from the line alone and the other from `alpha` alone. They are equal "
        "when both are the best.",
    ),
    mistakes=[
        Mistake(
            "minimised_form",
            "Your `lower` is the objective of (2.12). We changed its sign to suit the optimiser, "
            "so it is not the height of the Lagrangian's bottom.",
            lambda X, y, C, w, b, alpha: (-_dual(X, y, alpha), _primal(X, y, C, w, b)),
        ),
        Mistake(
            "given_w_in_the_dual",
            "Your `lower` is Σα − ½wᵀw for the given w. But wᵀw equals αᵀQα only for the w that "
            "(2.7) makes from this α, and the given one may be any other.",
            lambda X, y, C, w, b, alpha: (alpha.sum() - w @ w / 2, _primal(X, y, C, w, b)),
        ),
        Mistake(
            "dots_for_q",
            "Your `lower` is what the plain dot products give in place of Q. In Q, an entry "
            "changes sign if its two labels differ.",
            lambda X, y, C, w, b, alpha: (_dual(X, y**2, alpha), _primal(X, y, C, w, b)),
        ),
        Mistake(
            "no_slack",
            "Your `upper` leaves out the slacks, so it can fall below the minimum. Every point "
            "that does not reach its edge adds to P.",
            lambda X, y, C, w, b, alpha: (_dual(X, y, alpha), w @ w / 2),
        ),
        Mistake(
            "swapped",
            "Your two bounds are swapped. The P of any one line is at the minimum or above it.",
            lambda X, y, C, w, b, alpha: (_primal(X, y, C, w, b), _dual(X, y, alpha)),
        ),
        Mistake(
            "no_half",
            "Your `lower` is Σα − αᵀQα. Look again at what was left in step 3.",
            lambda X, y, C, w, b, alpha: (
                2 * _dual(X, y, alpha) - alpha.sum(),
                _primal(X, y, C, w, b),
            ),
        ),
        Mistake(
            "line_from_alpha",
            "Your `upper` is P for the w that (2.7) makes from `alpha`. The task asks about the "
            "line that you were given.",
            lambda X, y, C, w, b, alpha: (_dual(X, y, alpha), _primal(X, y, C, (alpha * y) @ X, b)),
        ),
        Mistake(
            "price_ignored",
            "In your `upper`, each unit of slack costs 1, whatever `C` is.",
            lambda X, y, C, w, b, alpha: (_dual(X, y, alpha), _primal(X, y, 1, w, b)),
        ),
    ],
    hints=[
        "Look at (2.3). Which function is never below the minimum, and which is never above it?",
        "You need (1.7) and (2.11). One uses w, b and C, and the other `alpha` and Q.",
    ],
    praise="You can now say how good any solution is, without knowing the best one.",
)


def _squared(
    X: Array,
    y: Array,
    C: float,
    diagonal: Callable[[float], float] = lambda C: 1 / (2 * C),
    low: float | None = 0,
    bounded: bool = False,
    balanced: bool = True,
) -> Array:
    matrix = _q(X, y) + diagonal(C) * np.eye(len(y))
    return _solve(matrix, y, low, C if bounded else None, balanced)


def _problems() -> list[tuple[Array, Array, float]]:
    tiny = (np.array([[1.0], [2.0], [6.0]]), np.array([-1, 1, 1]), 0.25)
    X, y = _classes(14, 3, seed=1)
    return [tiny, (*_classes(10, 2, seed=0), 2.0), (X, y, 0.3), (X, -y, 0.3)]


def _settled(answer: Any, X: Array, y: Array, C: float) -> Array:
    """Catch the objectives that can have no minimum, where solvers stop at no fixed place."""
    alpha = numbers(answer(X, y, C), y.shape)
    if abs(alpha).max() < 1e-6:
        raise Diagnosis("upside_down")
    if abs(alpha).max() > 1e4:
        raise Diagnosis("runs_away")
    if agree(alpha, [2, 2, 0], 1e-2):  # the hard margin of the smallest problem
        raise Diagnosis("hard_margin")
    return alpha


squared_slack_dual = Exercise(
    "02.5",
    "Derive a dual of your own",
    Matches(
        lambda X, y, C: _squared(X, y, C),
        _problems,
        rule="At the solution yᵀα = 0, no α is negative, and the derivative of your Lagrangian "
        "with respect to each slack is zero. If you pass `jac`, it must match your new objective.",
        through=_settled,
        tolerance=1e-2,
    ),
    mistakes=[
        Mistake(
            "lessons_dual",
            "That solves (2.12), the dual for plain slacks. With squares, the slacks' part of the "
            "Lagrangian is no longer a straight line, so steps 2 and 3 change.",
            partial(_squared, diagonal=lambda C: 0, bounded=True),
        ),
        Mistake(
            "cap_kept",
            "Your multipliers solve the new dual with the extra bound α ≤ C. In the lesson that "
            "bound came from μ ≥ 0, and this problem has no μ.",
            partial(_squared, bounded=True),
        ),
        Mistake(
            "term_too_large",
            "Your multipliers are those for a new term that is twice as large as it should be. "
            "Exercise 02.6 checks that term. Inside ½αᵀ(…)α, it is halved along with Q.",
            partial(_squared, diagonal=lambda C: 1 / C),
        ),
        Mistake(
            "term_too_small",
            "Your multipliers are those for a new term that is half what it should be. If you have "
            "moved it inside ½αᵀ(…)α, it is now halved along with Q.",
            partial(_squared, diagonal=lambda C: 1 / (4 * C)),
        ),
        Mistake(
            "missing_brackets",
            "Your multipliers are those for a new term that grows with C. But costly slack should "
            "bring you closer to the hard margin, which has no such term. Python reads `a / 2 * C` "
            "as (a / 2) × C.",
            partial(_squared, diagonal=lambda C: C / 2),
        ),
        Mistake(
            "no_lower_bound",
            "Some of your multipliers are negative. The constraints are still inequalities, and a "
            "wall acts in one direction only.",
            partial(_squared, low=None),
        ),
        Mistake(
            "no_balance",
            "The multipliers of your two classes have different totals. The model still has a "
            "bias, and the slope of its part of the Lagrangian must still be zero.",
            partial(_squared, balanced=False),
        ),
        Mistake(
            "upside_down",
            "Your multipliers are all 0, where D is 0. The dual looks for the highest D, and some "
            "allowed α gives a higher one.",
        ),
        Mistake(
            "runs_away",
            "Some of your multipliers are more than 10,000 in size, as happens when an objective "
            "has no minimum. The right dual has a highest D, at much smaller multipliers.",
        ),
        Mistake(
            "hard_margin",
            "On a problem with three points, your multipliers are those of the hard margin, which "
            "has no C. With squares, the slacks' part of the Lagrangian is not zero at its bottom, "
            "so it leaves a term in D.",
        ),
        Mistake(
            "added_everywhere",
            "Your multipliers are those for Q with a number added to every entry. The new term has "
            "each α times itself, and no product of two different ones.",
            lambda X, y, C: _solve(_q(X, y) + 1 / (2 * C), y),
        ),
        Mistake(
            "dots_for_q",
            "Your multipliers are those for the plain dot products in place of Q. In Q, an entry "
            "changes sign if its two labels differ.",
            lambda X, y, C: _solve(X @ X.T + np.eye(len(y)) / (2 * C), y),
        ),
        Mistake(
            "signed",
            "You return y·α, as `dual_coef_` would. The task asks for the multipliers themselves.",
            lambda X, y, C: y * _squared(X, y, C),
        ),
    ],
    hints=[
        "Sort your Lagrangian by unknown, as in (2.6). Only the slacks' part is new.",
        "For one point that part is Cξ² − αξ, a bowl like the lesson's first example. Where is its "
        "bottom, and how high? Does it put any limit on α?",
        "D gains a multiple of Σα², which you can add to the diagonal of Q. In SciPy's `bounds`, "
        "`None` means no limit on that side.",
    ],
    praise="You have derived a dual yourself. The same four steps work for every other SVM.",
)

EXERCISES = [q_matrix, kkt_cases, line_from_alpha, bracket, squared_slack_dual]
