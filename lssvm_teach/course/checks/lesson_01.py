"""Checks for lesson 01: the widest margin."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.linalg import norm
from sklearn.svm import SVC

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, NotYet, call, numbers
from lssvm_teach.course.checker.values import show
from lssvm_teach.course.checks.formulas import Array


def _classes(n: int, p: int, seed: int, shift: float, apart: float = 0.8) -> tuple[Array, Array]:
    """Two clouds of unequal size, away from the origin so that a lost bias shows."""
    y = np.resize([1, -1, -1], n)
    return np.random.default_rng(seed).normal(size=(n, p)) + apart * y[:, None] + shift, y


def _hinge(m: Array) -> Array:
    return np.maximum(0, 1 - m)


width = Exercise(
    "01.1",
    "The width of the margin",
    Matches(
        lambda w: 2 / norm(w),
        lambda: [(np.array(w),) for w in ([3.0, 4.0], [-0.2], [0.5, -1.0, 2.0, 0.1])],
        rule="The width is the distance over which f climbs from −1 to +1.",
    ),
    mistakes=[
        Mistake(
            "half_the_width",
            "That is the distance from the boundary to one edge. The margin lies on both sides.",
            lambda w: 1 / norm(w),
        ),
        Mistake(
            "norm_squared",
            "That is 2/‖w‖². The square belongs to the objective. The slope of f, which turns a "
            "score into a distance, has none.",
            lambda w: 2 / (w @ w),
        ),
        Mistake(
            "upside_down",
            "Your width grows with w. A longer w gives f a steeper slope, so f gets from −1 to +1 "
            "in a shorter distance.",
            lambda w: norm(w) / 2,
        ),
        Mistake(
            "entry_by_entry",
            "You return a number for each weight. A margin has one width, set by the length of the "
            "whole vector.",
            lambda w: 2 / abs(w),
        ),
        Mistake(
            "sum_of_sizes",
            "That is 2 divided by the sum of the sizes of the weights. The length of a vector "
            "comes from Pythagoras: (3, 4) is 5 long, not 7.",
            lambda w: 2 / abs(w).sum(),
        ),
        Mistake(
            "objective",
            "That is the objective, which the SVM makes small in order to make the width large.",
            lambda w: w @ w / 2,
        ),
    ],
    hints=[
        "By (1.1), how far from the boundary is a point that scores +1? And one that scores −1?",
        "`np.linalg.norm` gives the length of a vector.",
    ],
    praise="The shorter the weights, the wider the margin.",
)


def _signs(labels: Array) -> Array:
    return np.where(labels == np.unique(labels)[1], 1, -1)


def _slacks(
    X: Array,
    labels: Array,
    w: Array,
    b: float,
    signs: Callable[[Array], Array] = _signs,
    loss: Callable[[Array], Array] = _hinge,
    power: int = 1,
) -> tuple[Array, Array]:
    slack = loss(signs(labels) * (X @ w + b))
    return slack, slack / norm(w) ** power


def _with_distance(
    of_margin: Callable[[Array], Array], X: Array, labels: Array, w: Array, b: float
) -> tuple[Array, Array]:
    return _slacks(X, labels, w, b)[0], _slacks(X, labels, w, b, loss=of_margin)[1]


def _labelled() -> list[tuple[Array, Array, Array, float]]:
    pets = np.array(["cat", "dog", "cat", "dog"])
    cases = [(np.array([[-1.0], [0.75], [1.0], [2.0]]), pets, np.array([2.0]), -1.0)]
    for p, names in [(2, ["no", "yes"]), (3, [0, 1]), (2, [3, 7]), (3, [2, 10])]:
        X, y = _classes(7 + p, p, seed=p, shift=0.5)
        cases.append((X, np.array(names)[(y + 1) // 2], np.linspace(0.9, -0.3, p), -0.4))
    return cases


slacks = Exercise(
    "01.2",
    "Slacks from named labels",
    Matches(
        lambda X, labels, w, b: _slacks(X, labels, w, b),
        _labelled,
        returns=("slack", "distance"),
        rule="A slack is how far y·f(x) is below 1, with y = −1 for the label that sorts first. A "
        "distance is in the units of X.",
    ),
    mistakes=[
        Mistake(
            "zero_one_labels",
            "Every point of the first class gets a slack of 1, wherever it lies. That is the slack "
            "for y = 0, as 0 times any score is 0.",
            partial(_slacks, signs=lambda labels: (_signs(labels) + 1) / 2),
        ),
        Mistake(
            "classes_swapped",
            "Your slacks are those for the opposite sign of y·f(x), so the safest points have the "
            "most slack. Which sign goes with the label that sorts first?",
            partial(_slacks, signs=lambda labels: -_signs(labels)),
        ),
        Mistake(
            "first_seen",
            "Your slacks are those in which the label of the first row stands for −1, so shuffling "
            "the rows would change them. `SVC` uses the sorted order.",
            partial(_slacks, signs=lambda labels: np.where(labels == labels[0], -1, 1)),
        ),
        Mistake(
            "negative_slack",
            "Some of your slacks are negative. A point beyond its edge costs nothing, but there is "
            "no reward for being further out.",
            partial(_slacks, loss=lambda m: 1 - m),
        ),
        Mistake(
            "no_bias",
            "Your slacks are those of a line through the origin. The score has two parts.",
            lambda X, labels, w, b: _slacks(X, labels, w, 0),
        ),
        Mistake(
            "score_as_distance",
            "Your `distance` is just the slack again. A slack is in units of the score: how fast "
            "does the score change as a point moves?",
            partial(_slacks, power=0),
        ),
        Mistake(
            "one_class",
            "Your slacks are those for y = −1 at every point. One of the two values in `labels` "
            "should become −1, and the other +1.",
            partial(_slacks, signs=lambda labels: -np.ones(len(labels))),
        ),
        Mistake(
            "only_mistakes_pay",
            "Only your misclassified points have slack, and it is measured to the boundary. But a "
            "point has to reach its edge of the margin.",
            partial(_slacks, loss=lambda m: np.maximum(0, -m)),
        ),
        Mistake(
            "geometric_margin",
            "Your `distance` is the geometric margin, which is measured from the boundary. The "
            "task asks how far a point must move to reach its own edge.",
            partial(_with_distance, lambda m: m),
        ),
        Mistake(
            "distance_to_boundary",
            "Your `distance` is measured to the boundary. The task asks for the distance to the "
            "point's own edge, which is 0 if it has no slack.",
            partial(_with_distance, abs),
        ),
        Mistake(
            "slack_points_to_boundary",
            "For the points with slack, your `distance` is measured to the boundary. They must "
            "reach their own edge, where y·f(x) is 1 and not 0.",
            partial(_with_distance, lambda m: abs(m) * (m < 1)),
        ),
        Mistake(
            "norm_squared",
            "Your `distance` is the slack divided by ‖w‖². By (1.1), how much does the score "
            "change for each unit of distance?",
            partial(_slacks, power=2),
        ),
        Mistake(
            "times_norm",
            "Your `distance` is the slack times ‖w‖. When f has a steeper slope, a shorter move "
            "removes the same slack.",
            partial(_slacks, power=-1),
        ),
    ],
    hints=[
        "First turn the labels into −1 and +1. `np.unique` returns the two values, sorted.",
        "`np.where(condition, 1, -1)` makes the signs. Then use (1.6), with `np.maximum`.",
        "Equation (1.1) turns a difference in score into a distance.",
    ],
    praise="A slack above 1 means a mistake. One between 0 and 1 means a correct point inside the "
    "margin.",
)


def _objectives(
    X: Array,
    y: Array,
    W: Array,
    biases: Array,
    C: float,
    size: Callable[[Array], Any] = lambda w: w @ w / 2,
    loss: Callable[[Array], Array] = _hinge,
) -> Array:
    return np.array([size(w) + C * loss(y * (X @ w + b)).sum() for w, b in zip(W, biases)])


def _contests() -> list[tuple[Array, Array, Array, Array, float]]:
    X, y = np.array([[0.0], [1.0], [3.0]]), np.array([-1, 1, 1])
    cases = [(X, y, np.array([[4.0], [0.5]]), np.array([-2.0, -1.0]), 10.0)]
    rng = np.random.default_rng(0)
    for n, p, lines, C in [(9, 2, 4, 0.3), (5, 5, 5, 2.0), (12, 3, 1, 1.0)]:
        W, biases = rng.normal(size=(lines, p)), rng.normal(size=lines)
        cases.append((*_classes(n, p, seed=n, shift=0.5), W, biases, C))
    return cases


objectives = Exercise(
    "01.3",
    "Judge several lines",
    Matches(
        lambda X, y, W, biases, C: _objectives(X, y, W, biases, C),
        _contests,
        rule="Each entry is (1.7) for one row of `W` and its own bias.",
    ),
    mistakes=[
        Mistake(
            "squared_slacks",
            'Your P holds the squares of the slacks. The "squared l2" penalty of an SVM is the '
            "term in w, and each unit of slack costs the same as the last.",
            partial(_objectives, loss=lambda m: _hinge(m) ** 2),
        ),
        Mistake(
            "mean_slack",
            "Your term for the slacks is n times too small, as their average would be. In (1.7), "
            "each unit of slack costs the whole of C.",
            lambda X, y, W, biases, C: _objectives(X, y, W, biases, C / len(y)),
        ),
        Mistake(
            "no_half",
            "Your term in w is twice as large as it should be. That changes its balance with the "
            "slacks, and so changes which line is best.",
            partial(_objectives, size=lambda w: w @ w),
        ),
        Mistake(
            "norm_not_squared",
            "Your term in w is ½‖w‖. Look at how the length of w enters (1.7).",
            partial(_objectives, size=lambda w: norm(w) / 2),
        ),
        Mistake(
            "norm_of_all_lines",
            "Each line's P includes the weights of all the lines. It should depend on its own row "
            "of `W` alone.",
            lambda X, y, W, biases, C: _objectives(X, y, W, biases, C, lambda _: norm(W) ** 2 / 2),
        ),
        Mistake(
            "price_on_the_weights",
            "In your P, C multiplies the term in w, as the `alpha` of ridge regression does. In an "
            "SVM a larger C means less regularisation.",
            lambda X, y, W, biases, C: C * _objectives(X, y, W, biases, 1 / C),
        ),
        Mistake(
            "negative_slack",
            "Points beyond their edge lower your P. They cost nothing, but there is no reward for "
            "being further out.",
            partial(_objectives, loss=lambda m: 1 - m),
        ),
        Mistake(
            "no_labels",
            "Your slacks do not depend on `y`, as if every point were in class +1. The hinge needs "
            "the functional margin, not the score.",
            lambda X, y, W, biases, C: _objectives(X, y**2, W, biases, C),
        ),
        Mistake(
            "bias_outside",
            "In your P, the label multiplies wᵀx but not the bias. The functional margin is the "
            "label times the whole score.",
            lambda X, y, W, biases, C: _objectives(y[:, None] * X, y**2, W, biases, C),
        ),
        Mistake(
            "price_ignored",
            "Each unit of your slack costs 1, whatever `C` is.",
            lambda X, y, W, biases, C: _objectives(X, y, W, biases, 1),
        ),
        Mistake(
            "slacks_of_all_lines",
            "Each line's P includes the slacks of all the lines. It should include only its own.",
            lambda X, y, W, biases, C: (
                (W**2).sum(axis=1) / 2 + C * _hinge(y * (W @ X.T + biases[:, None])).sum()
            ),
        ),
    ],
    hints=[
        "Write (1.7) for one line first. `for w, b in zip(W, biases)` then visits them all.",
        "Without a loop: `W @ X.T` has a row for each line, and `biases[:, None]` is a column that "
        "adds to it. Sum with `axis=1`.",
    ],
    praise="Training an SVM is the search for the line with the lowest P.",
)


def _ends(X: Array, y: Array, direction: Array) -> tuple[float, float]:
    return (X[y < 0] @ direction).max(), (X[y > 0] @ direction).min()


def _through(direction: Array, low: float, high: float) -> tuple[Array, float]:
    """The multiple of `direction`, and the bias, that score −1 at `low` and +1 at `high`."""
    return 2 * direction / (high - low), (low + high) / (low - high)


def _widest(X: Array, y: Array, direction: Array) -> tuple[Array, float]:
    return _through(direction, *_ends(X, y, direction))


def _separated() -> list[tuple[Array, Array, Array]]:
    cases = [(np.array([[0.0], [1.0], [5.0], [9.0]]), np.array([-1, -1, 1, 1]), np.array([1.0]))]
    for n, direction in [(9, [4.0, 1.0]), (14, [0.2, 0.1, 0.3])]:
        cases.append((*_classes(n, len(direction), n, shift=2, apart=3), np.array(direction)))
    X, y, last = cases[-1]
    return [*cases, (X, -y, -last), (X - 20 * last / (last @ last), y, last)]


widest_along = Exercise(
    "01.4",
    "The best line in one direction",
    Matches(
        _widest,
        _separated,
        returns=("w", "b"),
        rule="w is a positive multiple of `direction`. The highest score in class −1 should be −1, "
        "and the lowest in class +1 should be +1.",
    ),
    mistakes=[
        Mistake(
            "not_rescaled",
            "Your `w` is `direction` as it came. Its length sets where the edges f = ±1 lie, so it "
            "has to suit the gap between the classes.",
            lambda X, y, direction: (direction, -sum(_ends(X, y, direction)) / 2),
        ),
        Mistake(
            "half_the_climb",
            "Your score climbs by only 1 across the gap, so the nearest points are inside the "
            "margin. What should each of them score?",
            lambda X, y, direction: tuple(part / 2 for part in _widest(X, y, direction)),
        ),
        Mistake(
            "bias_not_rescaled",
            "Your `b` suits `direction` at the length that it came with. A line stays in place "
            "only if w and b are multiplied by the same number.",
            lambda X, y, direction: (_widest(X, y, direction)[0], -sum(_ends(X, y, direction)) / 2),
        ),
        Mistake(
            "bias_sign",
            "Your bias has the wrong sign. In the middle of the gap, it has to cancel wᵀx.",
            lambda X, y, direction: (_widest(X, y, direction)[0], -_widest(X, y, direction)[1]),
        ),
        Mistake(
            "class_means",
            "Your edges pass through the centres of the classes, so many points are inside the "
            "margin. Which points decide where an SVM's edges lie?",
            lambda X, y, d: _through(d, (X[y < 0] @ d).mean(), (X[y > 0] @ d).mean()),
        ),
        Mistake(
            "far_ends",
            "Your edges pass through the outermost points, so all the others are inside the "
            "margin. Which end of each class faces the gap?",
            lambda X, y, d: _through(d, (X[y < 0] @ d).min(), (X[y > 0] @ d).max()),
        ),
        Mistake(
            "facing_backwards",
            "Your line is in the right place but faces the wrong way: class +1 gets the negative "
            "scores.",
            lambda X, y, direction: tuple(-part for part in _widest(X, y, direction)),
        ),
        Mistake(
            "two_lengths",
            "Your `w` is the right one times the length of `direction`. That length should have no "
            "effect on the result.",
            lambda X, y, d: _through(d, *_ends(X, y, d / norm(d))),
        ),
    ],
    hints=[
        "`X @ direction` puts all the points on one axis. Which point of each class is next to the "
        "gap?",
        "Write w as an unknown number times `direction`. Those two points must score −1 and +1, "
        "which gives two equations for that number and b.",
    ],
    praise="Given the direction, one point of each class decides the rest.",
)


def _descend(
    X: Array,
    y: Array,
    C: float,
    edge: float = 1,
    shrink: float = 1,
    shrink_b: float = 0,
    rate: float = 1,
    rate_b: float = 1,
    steps: int = 1000,
) -> Array:
    """Subgradient descent, with an argument for each possible mistake. Returns w, then b."""
    signed = y[:, None] * np.column_stack([X, np.ones(len(y))])
    decay = np.append(np.full(X.shape[1], shrink), shrink_b)
    rates = np.append(np.full(X.shape[1], rate), rate_b)
    line = np.zeros(len(decay))
    for t in range(1, steps + 1):
        line -= rates / t * (decay * line - C * ((signed @ line < edge) @ signed))
    return line


@cache
def _trainings() -> list[tuple[Array, Array, float]]:
    """Problems on which the task's step size gets within a twentieth of the allowed error."""
    return [
        (*_classes(12, 2, seed=1, shift=0.7), 0.5),
        (*_classes(18, 3, seed=2, shift=-0.7), 0.2),
        (*_classes(15, 1, seed=1, shift=0.8), 2.0),
    ]


def _line(result: Any, p: int) -> Array:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise NotYet("Your function should return 2 things: `return w, b`.")
    return np.append(numbers(result[0], (p,), "`w`"), numbers(result[1], (), "`b`"))


def _primal(line: Array, X: Array, y: Array, C: float) -> float:
    return _objectives(X, y, line[None, :-1], line[-1:], C)[0]


def _best_line(X: Array, y: Array, C: float) -> Array:
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(X, y)
    return np.append(model.coef_, model.intercept_)


def _is_near(line: Array, best: Array, *problem: Any) -> bool:
    return _primal(line, *problem) <= 1.01 * _primal(best, *problem)


def _has_good_weights(line: Array, best: Array, X: Array, y: Array, C: float) -> bool:
    """Whether some b would pass. P is lowest at a b that puts a point on its edge."""
    w = line[:-1]
    return any(_is_near(np.append(w, b), best, X, y, C) for b in y - X @ w)


def _first_steps() -> str:
    X, y, C = np.array([[1.0, 2.0], [3.0, 0.0], [2.0, -1.0]]), np.array([1, -1, -1]), 0.5
    lines = {t: _descend(X, y, C, steps=t) for t in (1, 2)}
    return f"With X = {show(X)}, y = {show(y)}, C = {C} and steps of size 1/t" + "".join(
        f"\n  after step {t}: w = {show(line[:-1])}, b = {line[-1]:g}" for t, line in lines.items()
    )


def _judge_descent(answer: Any, mistakes: Sequence[Mistake]) -> None:
    """Judge by the objective, as methods and step sizes may differ in where they stop."""
    problems = _trainings()
    try:
        lines = [_line(call(answer, X, y, C), X.shape[1]) for X, y, C in problems]
    except ZeroDivisionError:
        raise Diagnosis("step_zero") from None
    except NotYet as wrong:
        if "NaN or infinity" in str(wrong):
            raise Diagnosis("step_zero") from None
        raise
    trials = [(line, _best_line(*problem), *problem) for line, problem in zip(lines, problems)]
    failed = [trial for trial in trials if not _is_near(*trial)]
    if not failed:
        return
    ended, best, X, y, C = failed[0]
    detail = f"With X of shape {X.shape} and C = {C:g}" + "".join(
        f"\n  {whose}: P = {_primal(line, X, y, C):.4g}, w = {show(line[:-1])}, b = {line[-1]:.5g}"
        for whose, line in [("yours", ended), ("SVC's", best)]
    )
    for mistake in mistakes:
        if (imitation := mistake.imitation) and all(
            norm(line - imitation(*problem)) <= 0.05 * max(1.0, float(norm(line)))
            for line, problem in zip(lines, problems)
        ):
            raise Diagnosis(mistake.name, detail)
    if all(_has_good_weights(*trial) for trial in failed):
        seen = "Your `w` would pass with another `b`, but yours leaves P more than 1% too high."
    elif _primal(ended, X, y, C) > C * len(y):
        seen = "Your line has a higher P than the start, w = 0 and b = 0."
    else:
        seen = "Your P is more than 1% above the minimum."
    raise NotYet(
        f"{seen} Print w and b after your first two steps on the small problem below, and "
        "compare. If they agree, print P every 100 steps: it should fall, and then settle.",
        f"{detail}\n{_first_steps()}",
    )


descend = Exercise(
    "01.5",
    "Train an SVM by subgradient descent",
    _judge_descent,
    mistakes=[
        Mistake(
            "step_zero",
            "Your code divides by zero, or returns NaN or infinity. Note that step t has the size "
            "1/t, and t counts from 1.",
        ),
        Mistake(
            "uphill",
            "Your line is close to where steps along the gradient would end. A gradient points in "
            "the direction in which P rises.",
            partial(_descend, rate=-1, rate_b=-1),
        ),
        Mistake(
            "never_starts",
            "Your line ends at w = 0, or very near it. At the start every point has slack, so the "
            "steps should move it from there.",
            partial(_descend, edge=0),
        ),
        Mistake(
            "only_mistakes_pay",
            "Your line is close to the one that results if only misclassified points pull. A point "
            "can be on the correct side and still have slack.",
            partial(_descend, edge=1e-12),
        ),
        Mistake(
            "no_shrinking",
            "Your line is close to where the slopes of the slacks alone would lead. The term "
            "½‖w‖², which asks for a wide margin, has a gradient too.",
            partial(_descend, shrink=0),
        ),
        Mistake(
            "bias_never_moves",
            "Your bias ends at zero, or near it, and your line is close to the best one through "
            "the origin. Equation (1.8) has a slope for b as well.",
            partial(_descend, rate_b=0),
        ),
        Mistake(
            "bias_shrunk",
            "Your line is close to the best one for an objective that also has ½b². The width of "
            "the margin does not depend on b, so P puts no cost on it.",
            partial(_descend, shrink_b=1),
        ),
        Mistake(
            "mean_pull",
            "Your line is close to the one for C/n, which an average over all the points would "
            "give. The objective adds the slacks up.",
            lambda X, y, C: _descend(X, y, C / len(y)),
        ),
        Mistake(
            "price_ignored",
            "Your line is close to the one for C = 1, whatever `C` is. It sets how hard each point "
            "pulls.",
            lambda X, y, C: _descend(X, y, 1),
        ),
        Mistake(
            "bias_uphill",
            "Your line is close to the one that results if w moves against its slope, but b moves "
            "along its own. The slope for b in (1.8) has a minus sign, and stepping against it "
            "adds a second one.",
            partial(_descend, rate_b=-1),
        ),
        Mistake(
            "everyone_pays",
            "Your line is close to the one that results if every point pulls at every step. Only "
            "the points with slack pull, and that set changes as the line moves.",
            partial(_descend, edge=np.inf),
        ),
    ],
    hints=[
        "Each step has three parts: find the points with a functional margin below 1, work out "
        "both slopes of (1.8) from them, and update w and b.",
        "With a boolean array `has_slack`, `y[has_slack] @ X[has_slack]` is the sum of y_i x_i "
        "over those points. It has to be found again after every move.",
        "`range(1, 1001)` counts the steps. Subtract each slope, divided by t, from its unknown.",
    ],
    praise="You have trained an SVM with nothing but its objective.",
)

EXERCISES = [width, slacks, objectives, widest_along, descend]
