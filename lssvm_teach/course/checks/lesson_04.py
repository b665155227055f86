"""Checks for lesson 04: inside the solver."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, product
from typing import Any

import numpy as np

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
from lssvm_teach.course.checker.exercise import describe_error
from lssvm_teach.course.checker.values import show, side_by_side
from lssvm_teach.course.checks.formulas import Array, rbf


def _box(y: Any, C: float) -> tuple[Any, Any]:
    return np.minimum(0, C * y), np.maximum(0, C * y)


def _limits(beta: float, y: int, C: float) -> Array:
    """How far one coefficient can move, down and up."""
    return np.array(_box(y, C)) - beta


def _overlap(
    first: Sequence[float] | Array, second: Sequence[float] | Array
) -> tuple[float, float]:
    return max(first[0], second[0]), min(first[1], second[1])


def _range(beta_i: float, beta_j: float, y_i: int, y_j: int, C: float) -> tuple[float, float]:
    return _overlap(_limits(beta_i, y_i, C), -_limits(beta_j, y_j, C)[::-1])


def _pairs_in_boxes() -> list[tuple[float, float, int, int, float]]:
    sizes = [(1.0, 2.5, 3.0), (0.4, 0.3, 0.5), (2.0, 1.0, 10.0), (0.0, 2.0, 2.0)]
    sizes += [(0.5, 0.0, 2.0), (2.0, 0.5, 2.0)]  # so that each point starts at each of its bounds
    return [
        (y_i * alpha_i, y_j * alpha_j, y_i, y_j, C)
        for (alpha_i, alpha_j, C), y_i, y_j in product(sizes, (1, -1), (-1, 1))
    ]


clipping_box = Exercise(
    "04.1",
    "The clipping box",
    Matches(
        _range,
        _pairs_in_boxes,
        returns=("lowest", "highest"),
        rule="At each end of the range, one of β_i + t and β_j − t is at a bound, and the other "
        "is still in its own interval.",
    ),
    mistakes=[
        Mistake(
            "one_point_only",
            "Your range keeps β_i in the box, but β_j moves too, and may meet a bound first.",
            lambda b_i, b_j, y_i, y_j, C: _limits(b_i, y_i, C),
        ),
        Mistake(
            "same_direction",
            "Your range is for β_j + t. But β_j falls as t grows, so it nears its other bound.",
            lambda b_i, b_j, y_i, y_j, C: _overlap(_limits(b_i, y_i, C), _limits(b_j, y_j, C)),
        ),
        Mistake(
            "box_of_alpha",
            "Your range keeps both coefficients between 0 and C. That is the box for α. Where β "
            "may lie depends on the label.",
            lambda b_i, b_j, y_i, y_j, C: _range(b_i, b_j, 1, 1, C),
        ),
        Mistake(
            "no_wall_at_zero",
            "Your range lets a coefficient run all the way from −C to C. If β crossed zero, its α "
            "would be negative.",
            lambda b_i, b_j, y_i, y_j, C: _overlap((-C - b_i, C - b_i), (b_j - C, b_j + C)),
        ),
        Mistake(
            "further_wall",
            "Each end of your range is the further of two limits. There, one coefficient has "
            "already left the box. The step must suit both.",
            lambda b_i, b_j, y_i, y_j, C: (
                min(_limits(b_i, y_i, C)[0], -_limits(b_j, y_j, C)[1]),
                max(_limits(b_i, y_i, C)[1], -_limits(b_j, y_j, C)[0]),
            ),
        ),
        Mistake(
            "forward_only",
            "Your lowest t is always 0. A negative t lowers β_i and raises β_j, which is allowed "
            "until one of them meets its other bound.",
            lambda *pair: (0, _range(*pair)[1]),
        ),
        Mistake(
            "symmetric",
            "Your `lowest` is minus the highest allowed t. But a step backwards moves each "
            "coefficient towards its other bound, which may be nearer or further away.",
            lambda *pair: (-_range(*pair)[1], _range(*pair)[1]),
        ),
        Mistake(
            "distance_for_step",
            "Your `lowest` is the right distance, but a step backwards is a negative t.",
            lambda *pair: np.abs(_range(*pair)),
        ),
        Mistake(
            "further_lower_end",
            "Your `lowest` is the lower of two limits. There, one coefficient has already left "
            "the box. A t must be above both.",
            lambda b_i, b_j, y_i, y_j, C: (
                min(_limits(b_i, y_i, C)[0], -_limits(b_j, y_j, C)[1]),
                _range(b_i, b_j, y_i, y_j, C)[1],
            ),
        ),
        Mistake(
            "one_label",
            "Your range keeps both coefficients in the interval of point i. Each has its own "
            "label, and so its own bounds.",
            lambda b_i, b_j, y_i, y_j, C: _range(b_i, b_j, y_i, y_i, C),
        ),
    ],
    hints=[
        "First find the two ends, ℓ and u, of each coefficient's interval, from its label.",
        "Solve ℓ_i ≤ β_i + t ≤ u_i for t, and then ℓ_j ≤ β_j − t ≤ u_j. Note the minus sign.",
        "You now have two intervals for t, and want their overlap. Its upper end is in (4.5).",
    ],
    praise="Any step in this range keeps every constraint of the dual.",
)

State = tuple[Array, Array, Array, float]


def _state(seed: int) -> State:
    """K, y, α and C part of the way through training, with points at both bounds and between."""
    rng = np.random.default_rng(seed)
    X, C = rng.normal(size=(10, 2)), 0.5 + seed % 3
    K = rbf(X, X) if seed % 2 else (1 + X @ X.T / 2) ** 2
    alpha = np.tile([0, 0, C, *rng.uniform(0, C, 2)], 2)  # alike in each class, so that yᵀα = 0
    order = rng.permutation(10)
    return K, np.repeat([1, -1], 5)[order], alpha[order], C


def _eta(K: Array, i: int, j: Any) -> Any:
    return K[i, i] + K[j, j] - 2 * K[i, j]


def _step(
    K: Array, y: Array, alpha: Array, C: float, i: int, j: int, slip: str | None = None
) -> Array:
    """One step, right or with the named slip."""
    beta = y * alpha
    r = y - K @ (alpha if slip == "unsigned" else beta)
    eta = {"unit_diagonal": 2 - 2 * K[i, j], "no_2": _eta(K, i, j) + K[i, j]}
    t = (r[i] - r[j]) / max(eta.get(slip or "", _eta(K, i, j)), 1e-12)
    t = {"uphill": -t, "never_back": max(t, 0)}.get(slip or "", t)
    lowest, highest = _range(beta[i], beta[j], y[i], y[j], C)
    if slip != "unclipped":
        t = np.clip(t, -np.inf if slip == "forward_only" else lowest, highest)
    beta[[i, j]] += t, -t
    return y * beta


def _steps() -> list[tuple[Array, Array, Array, float, int, int]]:
    tiny = (np.array([[1.0, 0.5], [0.5, 2.0]]), np.array([1, -1]), np.zeros(2), 3.0, 0, 1)
    pairs = [(0, 1), (1, 0), (2, 7), (8, 3), (4, 9), (6, 5)]
    return [tiny, *((*_state(seed), i, j) for seed in range(4) for i, j in pairs)]


def _twins() -> list[tuple[Array, Array, Array, float, int, int]]:
    twins = (np.ones((2, 2)), np.array([1, -1]), np.array([0.5, 0.5]), 3.0)
    return [(*twins, 0, 1), (*twins, 1, 0)]


def _judge_step(answer: Any, mistakes: Sequence[Mistake]) -> None:
    # Twins come second: how a wrong answer treats η = 0 would hide its main fault.
    rule = "Only α_i and α_j change, to the lowest J that keeps yᵀα = 0 and 0 ≤ α ≤ C."
    Matches(_step, _steps, rule)(answer, mistakes)
    for case in _twins():
        K, y, alpha, C, i, j = case
        given = f"K = {show(K)}, y = {show(y)}, alpha = {show(alpha)}, C = {C:g}, i = {i}, j = {j}"
        try:
            result = call(answer, *case)
        except ZeroDivisionError as error:
            raise Diagnosis("twins", f"{describe_error(error)[1]}\nfor {given}") from None
        if not agree(result, _step(*case)):
            raise Diagnosis("twins", side_by_side(result, _step(*case), given))


one_step = Exercise(
    "04.2",
    "One step",
    _judge_step,
    mistakes=[
        Mistake(
            "returns_beta",
            "You return β. The task asks for α, which is never negative.",
            lambda K, y, *rest: y * _step(K, y, *rest),
        ),
        Mistake(
            "unsigned",
            "Your step is the one for the residuals y − Kα. In the model, each point's kernel is "
            "weighted by its label as well as its multiplier.",
            partial(_step, slip="unsigned"),
        ),
        Mistake(
            "unclipped",
            "You go to the bottom of the parabola even when it lies outside the box.",
            partial(_step, slip="unclipped"),
        ),
        Mistake(
            "clipped_separately",
            "Your result is the full step, with each multiplier then moved back into the box on "
            "its own. The two can then move by different amounts, so that yᵀα is no longer zero.",
            lambda K, y, alpha, C, i, j: _step(K, y, alpha, C, i, j, "unclipped").clip(0, C),
        ),
        Mistake(
            "forward_only",
            "Your step is right when r_i > r_j. The other way round t is negative, and it crosses "
            "bounds that (4.5) does not look at.",
            partial(_step, slip="forward_only"),
        ),
        Mistake(
            "unit_diagonal",
            "Your step is the one for η = 2 − 2K_ij. K_ii and K_jj are 1 for the RBF kernel, but "
            "not for every kernel.",
            partial(_step, slip="unit_diagonal"),
        ),
        Mistake(
            "no_2",
            "Your step is the one for η = K_ii + K_jj − K_ij, which would not be zero for twins. "
            "Count the off-diagonal entries in ΔᵀKΔ.",
            partial(_step, slip="no_2"),
        ),
        Mistake(
            "twins",
            "Your step passes the other tests, but not the one with twins, where η = 0. There J is "
            "a straight line in t. It has no lowest point, but it still has a best allowed point.",
        ),
        Mistake(
            "uphill",
            "You step the wrong way, so J rises. The residual is y − Kβ, and the point with the "
            "larger one should gain.",
            partial(_step, slip="uphill"),
        ),
        Mistake(
            "never_back",
            "You do not move when r_i < r_j. Then J decreases the other way, with β_i going "
            "down and β_j up.",
            partial(_step, slip="never_back"),
        ),
        Mistake(
            "step_added_to_alpha",
            "Your α_i changes by t, and your α_j by −t. But t is a step in β, and for a negative "
            "point α goes the other way.",
            lambda K, y, alpha, *rest: alpha + y * (_step(K, y, alpha, *rest) - alpha),
        ),
    ],
    hints=[
        "Turn α into β, find the residuals (4.2), take the step, and turn β back into α.",
        "The ideal step is (4.4), whatever its sign. Either limit it on both sides, or swap i "
        "and j when it is negative.",
        "Shorten t before you apply it. For twins, keep η from going below a tiny positive number.",
    ],
    praise="Repeating this step is all that SMO does.",
)


def _extremes(r: Array, can_rise: Array, can_fall: Array) -> tuple[int, int]:
    return int(np.where(can_rise, r, -np.inf).argmax()), int(np.where(can_fall, r, np.inf).argmin())


def _demands(K: Array, y: Array, alpha: Array, C: float) -> tuple[Array, Array, Array]:
    lower, upper = _box(y, C)
    return y - K @ (y * alpha), y * alpha < upper, y * alpha > lower


def _pair(*state: Any) -> tuple[int, int]:
    return _extremes(*_demands(*state))


def _pair_in_subsets(*state: Any) -> tuple[int, int]:
    r, can_rise, can_fall = _demands(*state)
    return int(r[can_rise].argmax()), int(r[can_fall].argmin())


def _pair_masked_by_zeros(*state: Any) -> tuple[int, int]:
    r, can_rise, can_fall = _demands(*state)
    return int((r * can_rise).argmax()), int((r * can_fall).argmin())


def _states() -> list[State]:
    x = np.array([1.0, 2.0, 4.0])
    tiny = (np.outer(x, x), np.array([1, -1, 1]), np.array([1.0, 1.0, 0.0]), 1.0)
    # In state 20, a negative point with α = 0 has the largest residual, and cannot rise.
    states = [tiny, *map(_state, [*range(16), 20])]
    # With the labels reversed, what blocked a point from falling blocks it from rising.
    return [*states, *((K, -y, alpha, C) for K, y, alpha, C in states)]


violating_pair = Exercise(
    "04.3",
    "The most violating pair",
    Matches(
        lambda K, y, alpha, C: _pair(K, y, alpha, C),
        _states,
        returns=("i", "j"),
        rule="With r = y − Kβ, point i has the largest r among those whose β can rise, and j the "
        "smallest among those whose β can fall.",
    ),
    mistakes=[
        Mistake(
            "walls_ignored",
            "Your pair has the extreme residuals among all the points. One of them may be at the "
            "bound in its way. Then the step has length zero, and the solver picks it every time.",
            lambda K, y, alpha, C: _extremes(y - K @ (y * alpha), y != 0, y != 0),
        ),
        Mistake(
            "alpha_for_beta",
            "Your i is the best point whose α can rise, and your j the best whose α can fall. The "
            "step moves β, and for a negative point the two go in opposite directions.",
            lambda K, y, alpha, C: _extremes(y - K @ (y * alpha), alpha < C, alpha > 0),
        ),
        Mistake(
            "place_in_subset",
            "Your numbers are the places of the right points among those that can rise, or fall. "
            "The task asks for their numbers among all the points.",
            _pair_in_subsets,
        ),
        Mistake(
            "unsigned",
            "Your pair is the one for the residuals y − Kα. Equation (4.2) needs the coefficients "
            "with their signs.",
            lambda K, y, alpha, C: _extremes(y - K @ alpha, *_demands(K, y, alpha, C)[1:]),
        ),
        Mistake(
            "gradient_for_residual",
            "Your i has the smallest residual among the points that can rise, and your j the "
            "largest among those that can fall. With r = y − Kβ, that pair is the least violating "
            "one.",
            lambda K, y, alpha, C: _extremes(K @ (y * alpha) - y, *_demands(K, y, alpha, C)[1:]),
        ),
        Mistake(
            "masked_by_zeros",
            "Your pair is the one that results if an excluded point has a residual of zero. But "
            "zero can still be the largest or the smallest.",
            _pair_masked_by_zeros,
        ),
        Mistake(
            "box_of_alpha",
            "Your pair is the one that results if every β lies between 0 and C. Those are the "
            "bounds of a positive point only.",
            lambda K, y, alpha, C: _extremes(y - K @ (y * alpha), y * alpha < C, y * alpha > 0),
        ),
        Mistake(
            "same_infinity",
            "Your j is the first point that cannot fall. To be left out of a search for the "
            "smallest value, a point needs a value above all the others.",
            lambda *state: (_pair(*state)[0], _demands(*state)[2].argmin()),
        ),
    ],
    hints=[
        "You need three vectors: the residuals, which points can rise, and which can fall.",
        "The lesson's table of six cases gives each point's directions, from α and its label.",
        "`np.where(mask, r, -np.inf)` excludes points from an `argmax` and keeps their numbers.",
    ],
    praise="The same two points give the next step, the stopping rule and the limits on b.",
)

_TOL, _ROUNDING, _MAX_STEPS, _MAX_ROWS = 1e-5, 1e-9, 3000, 200_000
_INFEASIBLE = ("returns_beta", "outside_the_box", "sum_not_zero")
_NONE_FREE = "4 points, none of them free"  # these come last, and end with a gap well below zero


def _problems() -> list[tuple[str, Array, Array, float]]:
    rng = np.random.default_rng(1)
    X = rng.normal(size=(14, 2))
    y = np.where(X[:, 0] + rng.normal(size=14) > 0.2, 1, -1)
    twinned, x = np.vstack([X[:7], X[:1]]), np.array([1.0, 2.0, 3.0, 5.0])
    return [
        ("14 points, RBF kernel", rbf(X, X), y, 2.0),
        ("14 points, polynomial kernel", (1 + X @ X.T / 2) ** 2, -y, 0.4),
        ("8 points with a pair of twins", rbf(twinned, twinned), np.r_[y[:7], -y[0]], 5.0),
        (_NONE_FREE, np.outer(x, x), np.array([-1, -1, 1, 1]), 0.05),
        (_NONE_FREE, np.outer(x + 9, x + 9), np.array([1, 1, -1, -1]), 0.05),
    ]


def _row_by_row(K: Array) -> Callable[[int], Array]:
    calls = count()

    def row(i: int) -> Array:
        if next(calls) > _MAX_ROWS:
            raise NotYet(
                f"Your solver was still running after asking for {_MAX_ROWS:,} rows. Make it stop "
                "after `max_steps` steps, and check again to see how far it gets."
            )
        return K[i].copy()

    return row


def _judge_solver(answer: Any, _mistakes: Sequence[Mistake]) -> None:
    """Hold the result to the KKT conditions, so that any route and any valid b will pass."""
    for name, K, y, C in _problems():
        try:
            result = call(answer, _row_by_row(K), y, C, _TOL, _MAX_STEPS)
        except TypeError as error:
            if "Cannot cast ufunc" in str(error) and "to dtype('int" in str(error):
                raise Diagnosis("integers", describe_error(error)[1]) from None
            raise
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise NotYet("Your function should return 2 things: `return alpha, b`.")
        alpha = numbers(result[0], y.shape, "`alpha`")
        detail = f"On {name}, with C = {C:g} and\n  y = {show(y)}\nthis came back\n"
        detail += f"  alpha = {show(alpha)}\n  b = {show(result[1])}"
        if fault := _fault(K, y, C, alpha, result[1]):
            if np.asarray(result[0]).dtype.kind == "i":
                fault = "integers"
            elif fault == "outside_the_box" and name == _NONE_FREE:
                fault = "past_the_optimum"
            elif fault not in _INFEASIBLE:
                floor, ceiling = _bias_limits(K, y, C, alpha)
                detail += (
                    f"\nFor this alpha\n  largest lower limit on b = {floor:.6g}"
                    f"\n  smallest upper limit on b = {ceiling:.6g}"
                    f"\n  gap = {floor - ceiling:z.2g}, with tol = {_TOL:g}"
                )
            raise Diagnosis(fault, detail)


def _can_move(y: Array, C: float, alpha: Array) -> tuple[Array, Array]:
    """Which β can rise, and which can fall, by more than a rounding error."""
    (lower, upper), beta = _box(y, C), y * alpha
    return beta < upper - _ROUNDING * C, beta > lower + _ROUNDING * C


def _bias_limits(K: Array, y: Array, C: float, alpha: Array) -> tuple[float, float]:
    r, (can_rise, can_fall) = y - K @ (y * alpha), _can_move(y, C, alpha)
    return r[can_rise].max(), r[can_fall].min()


def _fault(K: Array, y: Array, C: float, alpha: Array, bias: Any) -> str | None:
    """The name of the first thing that is wrong with a solver's result."""
    rounding, slack = _ROUNDING * C, 2 * _TOL
    if not alpha.any():
        return "never_moved"
    if alpha.min() < -rounding and (y * alpha).min() >= -rounding:
        return "returns_beta"
    if alpha.min() < -rounding or alpha.max() > C + rounding:
        return "outside_the_box"
    if abs(y @ alpha) > len(y) * rounding:
        return "sum_not_zero"
    r, (can_rise, can_fall) = y - K @ (y * alpha), _can_move(y, C, alpha)
    floor, ceiling = _bias_limits(K, y, C, alpha)
    if floor - ceiling > slack:
        return "stopped_early" if floor - ceiling < 2e-3 else "not_optimal"
    is_unset = agree(bias, np.nan) or (agree(bias, 0) and not floor - slack <= 0 <= ceiling + slack)
    if is_unset and not (can_rise & can_fall).any():
        return "no_free_point"
    b = float(numbers(bias, (), "`b`"))
    if floor - slack <= b <= ceiling + slack:
        return None
    if floor - slack <= -b <= ceiling + slack:
        return "bias_negated"
    return "bias_from_all_support" if agree(b, r[alpha > rounding].mean(), 1e-4) else "wrong_bias"


solver = Exercise(
    "04.4",
    "A solver that matches libsvm",
    _judge_solver,
    mistakes=[
        Mistake(
            "never_moved",
            "Every α is still zero. At the start the gap is 2, so the solver should take a step.",
        ),
        Mistake(
            "returns_beta",
            "Your `alpha` has the signs of the labels, as β does. The task asks for α, which is "
            "never negative.",
        ),
        Mistake(
            "outside_the_box",
            "Some α lies outside 0 ≤ α ≤ C. Every step must keep both of its multipliers inside.",
        ),
        Mistake(
            "sum_not_zero",
            "Your α is in the box, but yᵀα is not zero, as it must be after every step.",
        ),
        Mistake(
            "not_optimal",
            "Your α meets the constraints, but a pair of points could still lower J. With the "
            "residuals r = y − Kβ of your result, the gap is above `tol`.",
        ),
        Mistake(
            "stopped_early",
            "You are near the optimum, but the gap is still above `tol`. The checker asks for a "
            "closer answer than `SVC` gives by default.",
        ),
        Mistake(
            "no_free_point",
            "Your α is right on this problem, but your b is not. No point is free here, so only "
            "the lower and upper limits (4.8) say where b may lie.",
        ),
        Mistake(
            "bias_negated",
            "Your α is right on this problem. Your b is outside the limits (4.8), but −b is inside "
            "them. The model adds b to the kernel sum: see (4.2).",
        ),
        Mistake(
            "bias_from_all_support",
            "Your α is right on this problem, but your b is the average residual of all the "
            "support vectors. One with α = C need not have f(x) = y, so it only limits b from one "
            "side.",
        ),
        Mistake(
            "wrong_bias",
            "Your α is right on this problem, but your b is not between the largest lower limit "
            "and the smallest upper limit (4.8).",
        ),
        Mistake(
            "integers",
            "One of your arrays holds integers, so it cannot take a fraction of a step. `y` holds "
            "integers, and in NumPy an array made from it often does too.",
        ),
        Mistake(
            "past_the_optimum",
            "Your α is right on the earlier problems, but leaves the box on one that has no free "
            "point. At its optimum the gap is far below zero, which also counts as at most `tol`.",
        ),
    ],
    hints=[
        "Keep two vectors of floats, β and r. What is r when β is zero? You need no row for that.",
        "In each step: the pair (4.7), the test (4.8), two rows, the length (4.5), then update "
        "both β and r (4.6). The entries that make η are in those two rows.",
        "After the loop, b comes from the free points, or from the last pair if there are none. "
        "Then turn β into α.",
    ],
    praise="That is the method inside `SVC`. A step needs only two rows, so the method can work "
    "without the whole kernel matrix.",
)


def _partner(
    K: Array, r: Array, can_fall: Array, i: int, power: int = 2, uphill: bool = False
) -> int:
    others = np.flatnonzero(can_fall & ((r != r[i]) if uphill else (r < r[i])))
    return int(others[((r[i] - r[others]) ** power / _eta(K, i, others)).argmax()])


def _falls(K: Array, r: Array, can_fall: Array, i: int) -> Array:
    """How far J would fall with each partner, and NaN for a point that is no candidate."""
    return np.where(can_fall & (r < r[i]), (r[i] - r) ** 2 / _eta(K, i, np.arange(len(r))), np.nan)


def _choices() -> list[tuple[Array, Array, Array, int]]:
    x = np.array([0.0, 1.0, 3.0])
    K, can_fall = np.outer(x, x), np.array([False, True, True])
    choices = [(K, np.array(r), can_fall, 0) for r in ([2.0, 0.0, -1.0], [2.0, 4.0, -1.0])]
    for seed in range(20):
        K, y, alpha, C = _state(seed)
        r, _, can_fall = _demands(K, y, alpha, C)
        i, j = _pair(K, y, alpha, C)
        if r[j] < r[i]:
            choices.append((K, r, can_fall, i))
    return choices


better_partner = Exercise(
    "04.5",
    "A better partner",
    Matches(
        _partner,
        _choices,
        rule="Among the points that can fall and have r_j < r_i, the best j is the one for which "
        "(4.3), at t = t*, is lowest.",
    ),
    mistakes=[
        Mistake(
            "steepest",
            "That is the lesson's partner, with the steepest start. J's decrease also depends "
            "on how soon the parabola starts to rise.",
            lambda K, r, can_fall, i: np.where(can_fall, r, np.inf).argmin(),
        ),
        Mistake(
            "longest_step",
            "Your j is the one with the longest step t*. A long step down a gentle slope may gain "
            "little. Put t* into (4.3) to see what it gains.",
            partial(_partner, power=1),
        ),
        Mistake(
            "uphill",
            "You sometimes choose a point with r_j > r_i. Its t* is negative, so β_j would have "
            "to rise. A square hides that sign.",
            partial(_partner, uphill=True),
        ),
        Mistake(
            "walls_ignored",
            "You sometimes choose a point that cannot fall. It is at its lower bound, so the step "
            "would be clipped to zero.",
            lambda K, r, can_fall, i: _partner(K, r, np.ones_like(can_fall), i),
        ),
        Mistake(
            "place_in_subset",
            "Your number is the place of the right point among the candidates. The task asks for "
            "its number among all the points.",
            lambda K, r, can_fall, i: (can_fall & (r < r[i]))[: _partner(K, r, can_fall, i)].sum(),
        ),
        Mistake(
            "smallest_fall",
            "Your j is the candidate with which J decreases least. The best one has the largest "
            "decrease, which is the most negative change in J.",
            lambda *choice: np.nanargmin(_falls(*choice)),
        ),
        Mistake(
            "unit_diagonal",
            "Your j is the best one for η = 2 − 2K_ij. K_ii and K_jj are 1 for the RBF kernel, but "
            "not for every kernel.",
            lambda K, *rest: _partner(K + np.diag(1 - K.diagonal()), *rest),
        ),
        Mistake(
            "own_diagonal_twice",
            "Your j is the best one for η = 2K_ii − 2K_ij. Each candidate has its own diagonal "
            "entry.",
            lambda K, r, can_fall, i: _partner(K + np.diag(K[i, i] - K.diagonal()), r, can_fall, i),
        ),
        Mistake(
            "times_eta",
            "Your j has the largest (r_i − r_j)² times η. But a large η means a narrow parabola, "
            "which gains less. In Python, `a / 2 * eta` divides by 2 alone.",
            lambda K, r, can_fall, i: np.nanargmax(
                _falls(K, r, can_fall, i) * _eta(K, i, np.arange(len(r))) ** 2
            ),
        ),
        Mistake(
            "itself",
            "You return i itself, which is not a candidate. Its η is zero, and 0/0 is NaN. In "
            "NumPy, `argmax` and `argmin` pick a NaN, even one that was multiplied by zero.",
            lambda K, r, can_fall, i: i,
        ),
    ],
    hints=[
        "Replace t in (4.3) by the right-hand side of (4.4). The two terms then combine into one.",
        "Each candidate has its own η, from `K[i, i]`, its own diagonal entry and row i of K.",
        "`np.flatnonzero(mask)` gives the numbers of the candidates. Index that array with the "
        "`argmax` of their falls.",
    ],
    praise="That is the rule by which libsvm picks its pairs.",
)

EXERCISES = [clipping_box, one_step, violating_pair, solver, better_partner]
