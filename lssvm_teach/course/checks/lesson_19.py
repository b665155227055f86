"""Checks for lesson 19: why a margin generalises."""

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement, product

import numpy as np

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data


def _bias_and_variance(
    K: Array,
    K_new: Array,
    gamma: float,
    f0: Array,
    f0_new: Array,
    V: float,
    with_b: bool = True,
    bias_power: int = 2,
    weight_power: int = 2,
    new_noise: bool = False,
) -> tuple[Array, Array]:
    fits = [lssvm(K, unit, gamma) for unit in np.eye(len(K))]
    weights = np.column_stack([K_new @ alpha + with_b * b for alpha, b in fits])
    variance = V * ((weights**weight_power).sum(axis=1) + new_noise)
    return (weights @ f0 - f0_new) ** bias_power, variance


def _without_a_border(
    K: Array, K_new: Array, gamma: float, f0: Array, f0_new: Array, V: float
) -> tuple[Array, Array]:
    weights = K_new @ np.linalg.inv(K + np.eye(len(K)) / gamma)
    return (weights @ f0 - f0_new) ** 2, V * (weights**2).sum(axis=1)


def _curves() -> list[tuple[Array, Array, float, Array, Array, float]]:
    K, K_new = np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([[0.8, 0.2]])
    cases = [(K, K_new, 4.0, np.array([1.0, 5.0]), np.array([4.0]), 0.25)]
    for n, m, gamma, V in [(6, 6, 0.5, 3.0), (15, 4, 30.0, 0.4)]:
        (X, f0), (Z, f0_new) = regression_data(n, 2), regression_data(m, 2, seed=1)
        cases.append((rbf(X, X), rbf(Z, X), gamma, f0, f0_new, V))
    return cases


at_new_inputs = Exercise(
    "19.1",
    "Bias and variance at new inputs",
    Matches(
        _bias_and_variance,
        _curves,
        returns=("squared_bias", "variance"),
        rule="Each prediction is a weighted sum of the targets. Its mean is that sum of `f0`, and "
        "its variance is V times the sum of the squared weights.",
    ),
    mistakes=[
        Mistake(
            "no_b",
            "These are the results for the kernel sum alone. The prediction (9.9) also has b, "
            "which depends on the targets too.",
            partial(_bias_and_variance, with_b=False),
        ),
        Mistake(
            "no_border",
            "These are the results for the inverse of K + I/γ alone, which is a model with no b. "
            "The system (9.8) also has a border of ones, and that changes α too.",
            _without_a_border,
        ),
        Mistake(
            "bias_not_squared",
            "Your first result is the bias itself. Only its square adds to the variance in (19.3).",
            partial(_bias_and_variance, bias_power=1),
        ),
        Mistake(
            "weights_not_squared",
            "Your variance is V at every input, which is V times the plain sum of the weights. A "
            "weight multiplies a variance by its square.",
            partial(_bias_and_variance, weight_power=1),
        ),
        Mistake(
            "noise_of_a_new_target",
            "Your variance is too large by V. That is the noise of a new target, and is no part "
            "of the prediction.",
            partial(_bias_and_variance, new_noise=True),
        ),
    ],
    hints=[
        "The inverse of the bordered matrix turns [0, y] into [b, α]. Its first column is "
        "multiplied by the zero, so you can drop it.",
        "Of what is left, the first row gives b and the other rows give α. Put both into (9.9), "
        "to get an m × n matrix of weights.",
        "Follow the steps to (19.3) with that matrix in place of S, but do not sum over its rows.",
    ],
    praise="The variance needs neither the targets nor the true curve. Only the bias needs that.",
)


def _box_labellings(X: Array) -> set[frozenset[int]]:
    """The sets of points that a box can hold, found one feature at a time."""
    held = {frozenset(range(len(X))), frozenset()}
    for column in X.T:
        limits = combinations_with_replacement(np.unique(column), 2)
        bands = [np.flatnonzero((low <= column) & (column <= high)) for low, high in limits]
        held = {points.intersection(band.tolist()) for points in held for band in bands}
    return held


def _point_sets() -> list[tuple[Array]]:
    rng = np.random.default_rng(0)
    line = np.array([[0.0], [1.0], [2.0]])
    with_ties = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1], [2, 1]])
    drawn = [rng.normal(size=shape) for shape in [(4, 2), (7, 2), (6, 3)]]
    return [(X,) for X in [line, with_ties, *drawn]]


boxes = Exercise(
    "19.2",
    "Shatter with boxes",
    Matches(
        lambda X: len(_box_labellings(X)),
        _point_sets,
        rule="A labelling counts if some box holds all its +1 points and none of its −1 points. A "
        "point on the border is in the box.",
    ),
    mistakes=[
        Mistake(
            "one_too_few",
            "Your count is always one too low. The labelling with no +1 counts, and so does the "
            "one with no −1.",
            lambda X: len(_box_labellings(X)) - 1,
        ),
        Mistake(
            "every_labelling",
            "That is 2ⁿ, the number of all labellings. On a line, no box holds two points without "
            "the point between them.",
            lambda X: 2 ** len(X),
        ),
        Mistake(
            "a_share",
            "That is the share of the labellings that a box can produce. Return their number.",
            lambda X: len(_box_labellings(X)) / 2 ** len(X),
        ),
    ],
    hints=[
        "`product([False, True], repeat=n)` goes through the labellings. For each, only one box "
        "is worth trying. Which?",
        "The smallest box around the +1 points runs from their minimum to their maximum in each "
        "feature. Does it hold a −1 point?",
    ],
    praise="A set is shattered when your count is 2ⁿ. Try four points, and then five.",
)


def _agreements(values: Array) -> Array:
    """A row for each vector of signs, and a column for each function."""
    every_theta = product([1, -1], repeat=values.shape[1])
    return np.array([(values * theta).mean(axis=1) for theta in every_theta])


def _classes() -> list[tuple[Array]]:
    rng = np.random.default_rng(0)
    drawn = [rng.normal(size=shape) for shape in [(3, 5), (7, 4), (4, 9)]]
    return [(values,) for values in [np.array([[1.0, 1.0], [1.0, -1.0]]), *drawn]]


finite_class = Exercise(
    "19.3",
    "The Rademacher complexity of a finite class",
    Matches(
        lambda values: _agreements(values).max(axis=1).mean(),
        _classes,
        rule="For each θ, take the largest of the functions' means of θ_i f(x_i). Then average "
        "over all θ.",
    ),
    mistakes=[
        Mistake(
            "mean_first",
            "Your result is always zero. For one fixed function, the mean over the signs is zero. "
            "But in (19.7) the function is chosen anew for each θ, and the mean comes last.",
            lambda values: 0.0,
        ),
        Mistake(
            "absolute_value",
            "That is the result with an absolute value inside the maximum, as some papers define "
            "it. It adds −f to the class for every f, and (19.7) does not.",
            lambda values: abs(_agreements(values)).max(axis=1).mean(),
        ),
        Mistake(
            "best_signs",
            "That is the agreement for the most favourable signs. The class may choose its "
            "function, but the signs are random.",
            lambda values: _agreements(values).max(),
        ),
        Mistake(
            "not_divided",
            "That is n times the complexity. (19.7) takes a mean over the points, not a sum.",
            lambda values: _agreements(values).max(axis=1).mean() * values.shape[1],
        ),
    ],
    hints=[
        "`np.array(list(product([-1, 1], repeat=n)))` has a row for each vector of signs.",
        "One matrix product gives the sum for every θ and every function. Take the maximum over "
        "the functions first, and the mean over θ last.",
    ],
    praise="Capacity comes from choice: a class of one function has a complexity of zero.",
)


def _round_up(length: float, radii: Array) -> float:
    return min(radius for radius in radii if radius >= length)


def _bound(
    K: Array,
    y: Array,
    beta: Array,
    b: float,
    radii: Array,
    delta: float,
    radius: Callable[[float, Array], float] = _round_up,
    b_in_norm: bool = True,
    constant_feature: bool = True,
    union: bool = True,
    largest_loss: float = 1,
    kernel_in_norm: bool = True,
) -> float:
    n = len(y)
    losses = np.minimum(largest_loss, np.maximum(0, 1 - y * (K @ beta + b)))
    squared_norm = np.sum(np.outer(beta, beta) * K) if kernel_in_norm else beta @ beta
    B = radius(np.sqrt(squared_norm + b_in_norm * b**2), radii)
    complexity = B * np.sqrt(np.mean(np.diag(K) + constant_feature) / n)
    each_delta = delta / len(radii) if union else delta
    return losses.mean() + 2 * complexity + 3 * np.sqrt(np.log(2 / each_delta) / 2 / n)


def _models() -> list[tuple[Array, Array, Array, float, Array, float]]:
    K, y = np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([1, -1])
    cases = [(K, y, np.array([0.5, -1.0]), 1.5, np.array([1.0, 2.0, 4.0]), 0.1)]
    rng = np.random.default_rng(0)
    for n, b, J, delta in [(9, -2.0, 40, 0.05), (30, 0.7, 150, 0.01)]:
        X, y = rng.normal(size=(n, 2)), rng.choice([-1, 1], size=n)
        K = rbf(X, X) + X @ X.T
        cases.append((K, y, 0.4 * rng.normal(size=n), b, np.geomspace(0.1, 50, J), delta))
    K, y = np.diag([4.0, 1.0, 9.0]), np.array([1, -1, -1])  # the norm is exactly a listed radius
    cases.append((K, y, np.array([1.0, -2.0, 0.0]), -1.0, np.array([2.0, 3.0, 5.0]), 0.2))
    return cases


any_kernel = Exercise(
    "19.4",
    "A margin bound for any kernel",
    Matches(
        _bound,
        _models,
        rule="Add the three terms of (19.9). B is the smallest radius that is at least "
        "√(‖w‖² + b²), and J is the number of radii.",
    ),
    mistakes=[
        Mistake(
            "norm_from_the_data",
            "That is the result with B equal to the model's own norm. The norm depends on the "
            "data, and the theorem covers only the values of B that were listed in advance.",
            partial(_bound, radius=lambda length, radii: length),
        ),
        Mistake(
            "b_not_in_the_norm",
            "That is the result with B chosen from ‖w‖ alone. A class with a free b has no finite "
            "complexity, so b counts in the norm.",
            partial(_bound, b_in_norm=False),
        ),
        Mistake(
            "norm_of_beta",
            "That is the result with ‖β‖ in place of ‖w‖. β weights the points, and w weights the "
            "features. Equation (3.6) connects them.",
            partial(_bound, kernel_in_norm=False),
        ),
        Mistake(
            "labels_twice",
            "That is the result with y_i β_i as the coefficients of f. In a classifier, β_i is "
            "y_i α_i, so it already holds the label.",
            lambda K, y, beta, *others: _bound(K, y, y * beta, *others),
        ),
        Mistake(
            "no_constant_feature",
            "That is the result with tr K alone under the root. The constant feature that "
            "carries b adds 1 to each K_ii.",
            partial(_bound, constant_feature=False),
        ),
        Mistake(
            "no_union_bound",
            "That is the result for J = 1. We choose B after training, so every listed value "
            "needs its own share of δ.",
            partial(_bound, union=False),
        ),
        Mistake(
            "slack_for_ramp",
            "That is the result with the slacks in the fit term. It is a true bound, but looser "
            "than (19.9): the ramp loss stops at 1.",
            partial(_bound, largest_loss=np.inf),
        ),
    ],
    hints=[
        "You need the scores, ‖w‖² and tr K. Each can be written with `K`, `beta` and `b` alone.",
        "Equation (3.6) gives ‖w‖². Add b², take the root, and round up to a value in `radii`.",
    ],
    praise="This bound works even when the features are infinitely many.",
)

EXERCISES = [at_new_inputs, boxes, finite_class, any_kernel]
