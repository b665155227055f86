"""Checks for lesson 07: support vector regression."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, minimize
from scipy.spatial.distance import cdist
from sklearn.metrics import r2_score
from sklearn.svm import SVR, NuSVR

from lssvm_teach.course import datasets
from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, NotYet, call, numbers
from lssvm_teach.course.checker.values import show
from lssvm_teach.course.checks.formulas import Array, rbf, regression_data


def _cost(y: Array, predicted: Array, epsilon: float, C: float) -> float:
    return C * np.maximum(0, abs(y - predicted) - epsilon).sum()


def _fits() -> list[tuple[Array, Array, float, float]]:
    y, other = regression_data(12, 1)[1], regression_data(12, 1, seed=1)[1]
    tiny = np.array([1.0, 2.0, 3.0]), np.array([1.25, 4.0, 2.0]), 0.5, 10.0
    return [tiny, (y, other, 0.8, 0.3), (y, other, 0.0, 2.0), (y, y + 0.1, 0.2, 5.0)]


cost = Exercise(
    "07.1",
    "The cost of a fit",
    Matches(_cost, _fits, rule="Each point costs C for each unit by which it is outside the tube."),
    mistakes=[
        Mistake(
            "one_side",
            "Your cost counts only the points above the tube. A point can be above it or below "
            "it, which is why (7.2) has two slacks.",
            lambda y, f, epsilon, C: C * np.maximum(0, y - f - epsilon).sum(),
        ),
        Mistake(
            "refund_inside",
            "Your points inside the tube have a negative cost. A slack may not be negative: every "
            "point inside costs zero, however close it is to the curve.",
            lambda y, f, epsilon, C: C * (abs(y - f) - epsilon).sum(),
        ),
        Mistake(
            "whole_error",
            "You count the whole error of a point outside, so your loss jumps at the tube's edge. "
            "Only the part that is outside the tube should count.",
            lambda y, f, epsilon, C: C * abs(y - f)[abs(y - f) > epsilon].sum(),
        ),
        Mistake(
            "largest_only",
            "Your cost comes from the largest error alone, and every point should count. In "
            "NumPy, `np.max` picks the largest entry of an array, and its second argument is an "
            "axis, not a lower limit.",
            lambda y, f, epsilon, C: C * (abs(y - f) - epsilon).max(),
        ),
        Mistake(
            "cut_after_sum",
            "In your cost, points inside the tube cancel points outside, and only the total is "
            "cut off at zero. Each point has a loss of its own.",
            lambda y, f, epsilon, C: C * max(0, (abs(y - f) - epsilon).sum()),
        ),
        Mistake(
            "epsilon_inside",
            "Your loss is the distance to the upper edge, even from inside the tube. In (7.1), "
            "what is inside the absolute value?",
            lambda y, f, epsilon, C: C * abs(y - f - epsilon).sum(),
        ),
        Mistake(
            "half_the_tube",
            "Your tube is half as wide as it should be. ε is the distance from the curve to "
            "either edge, not from one edge to the other.",
            lambda y, f, epsilon, C: _cost(y, f, epsilon / 2, C),
        ),
        Mistake(
            "mean",
            "Your cost is an average over the points. In (7.2) every point's loss counts in full, "
            "however many others there are.",
            lambda y, f, epsilon, C: _cost(y, f, epsilon, C / len(y)),
        ),
        Mistake(
            "no_price",
            "That is the total slack, in the units of y. In (7.2), each unit of it has a cost.",
            lambda y, f, epsilon, C: _cost(y, f, epsilon, 1),
        ),
    ],
    hints=[
        "A point's two slacks add up to its loss, equation (7.1).",
        "`np.maximum(0, values)` replaces each negative entry by 0. `np.max` is something else.",
    ],
    praise="Add ½‖w‖² to this, and you have all that SVR minimises.",
)


def _predict(
    support_vectors: Array, dual_coef: Array, intercept: Array, gamma_sk: float, X_new: Array
) -> Array:
    return rbf(X_new, support_vectors, (2 * gamma_sk) ** -0.5) @ dual_coef[0] + intercept[0]


def _attributes() -> list[tuple[Array, Array, Array, float, Array]]:
    ends = np.array([[0.0], [2.0]])
    cases = [
        (ends, np.array([[-1.0, 1.0]]), np.array([3.0]), 0.25, np.array([[0.0], [1.0], [3.0]]))
    ]
    for n, m, p, gamma_sk in [(15, 4, 3, 0.3), (25, 1, 2, 2.0)]:
        model = SVR(C=3, epsilon=0.3, gamma=gamma_sk).fit(*regression_data(n, p))
        X_new = regression_data(m, p, seed=1)[0]
        cases.append((model.support_vectors_, model.dual_coef_, model.intercept_, gamma_sk, X_new))
    # One support vector, so `squeeze` removes an axis too many. The bias is negative.
    X_new = np.array([[1.0, 2.0], [0.0, 1.0], [2.0, 4.0]])
    return [*cases, (X_new[:1].copy(), np.array([[-2.0]]), np.array([-1.5]), 0.4, X_new)]


predict = Exercise(
    "07.2",
    "Predict from the attributes",
    Matches(_predict, _attributes, rule="Each prediction is Σ β_i K(x_i, x) + b, equation (7.8)."),
    mistakes=[
        Mistake(
            "dropped_bias",
            "Every prediction is wrong by the same amount. The basis functions give the curve its "
            "shape, and something else gives it its height.",
            lambda S, beta, b, g, X: _predict(S, beta, 0 * b, g, X),
        ),
        Mistake(
            "signs_removed",
            "All your support vectors pull upwards. `dual_coef` holds α − α*, and a negative entry "
            "is a point that pulls the curve down.",
            lambda S, beta, b, g, X: _predict(S, abs(beta), b, g, X),
        ),
        Mistake(
            "gamma_as_width",
            "Your kernel has the width σ = `gamma_sk`. But scikit-learn's number multiplies the "
            "squared distance, so a larger one means a narrower kernel.",
            lambda S, beta, b, g, X: _predict(S, beta, b, 1 / (2 * g**2), X),
        ),
        Mistake(
            "distance_not_squared",
            "Your kernel uses the distance between two points. The RBF kernel uses its square.",
            lambda S, beta, b, g, X: np.exp(-g * cdist(X, S)) @ beta[0] + b,
        ),
        Mistake(
            "minus_lost",
            "Your kernel grows with distance. It should be 1 for two equal points, and fall "
            "towards 0 as they move apart.",
            lambda S, beta, b, g, X: np.exp(g * cdist(X, S) ** 2) @ beta[0] + b,
        ),
        Mistake(
            "squared_after_sum",
            "Your kernel has the square of the sum of the differences, so a rise in one feature "
            "cancels a fall in another. A squared distance is a sum of squares.",
            lambda S, beta, b, g, X: np.exp(-g * (X[:, None] - S).sum(axis=2) ** 2) @ beta[0] + b,
        ),
        Mistake(
            "bias_in_the_sum",
            "Your predictions contain b once for every support vector. In (7.8) it stands outside "
            "the sum.",
            lambda S, beta, b, g, X: _predict(S, beta, len(S) * b, g, X),
        ),
    ],
    hints=[
        "You need the kernel between every new row and every support vector: an (m, s) matrix.",
        "`X_new[:, None, :] - support_vectors[None, :, :]` holds the difference of every pair. "
        "Square it, and sum over the last axis.",
        "The kernel is exp(−gamma_sk × squared distance), and β is `dual_coef[0]`.",
    ],
    praise="Three arrays and one number are the whole of a fitted SVR.",
)


def _walls(residuals: Array, beta: Array, free: Array) -> tuple[float, float]:
    upper, lower = residuals[free & (beta > 0)].mean(), residuals[free & (beta < 0)].mean()
    return (upper + lower) / 2, (upper - lower) / 2


def _tube(K: Array, y: Array, C: float, beta: Array) -> tuple[float, float]:
    return _walls(y - K @ beta, beta, abs(beta) < C)


def _nu_solutions() -> list[tuple[Array, Array, float, Array]]:
    cases = [(np.eye(4), np.array([6.5, 6.0, 0.0, 2.5]), 2.0, np.array([1.5, 1.0, -2.0, -0.5]))]
    for n, C, nu in [(20, 1.0, 0.4), (30, 3.0, 0.2)]:
        X, y = regression_data(n, 2, seed=n)
        model = NuSVR(nu=nu, C=C, kernel="precomputed", tol=1e-9).fit(rbf(X, X), y)
        beta = np.zeros(n)
        beta[model.support_] = model.dual_coef_[0]
        cases.append((rbf(X, X), y, C, beta))
    # No support vector is bounded, and the bias is negative.
    y, beta = np.array([0.25, -5.25, -3.0, -4.25]), np.array([3.0, -2.0, 0.0, -1.0])
    return [*cases, (np.eye(4), y, 4.0, beta)]


find_tube = Exercise(
    "07.3",
    "Find the tube that NuSVR chose",
    Matches(
        _tube,
        _nu_solutions,
        returns=("b", "epsilon"),
        rule="With your b, the error of every free point should be ε, with the sign of its β.",
        tolerance=1e-4,
    ),
    mistakes=[
        Mistake(
            "full_width",
            "Your `epsilon` is the distance from one edge to the other. ε is measured from the "
            "curve, which runs between them.",
            lambda *case: np.multiply(_tube(*case), [1, 2]),
        ),
        Mistake(
            "walls_swapped",
            "Your `epsilon` has the wrong sign, as if the edges were swapped. A positive β pulls "
            "the curve up: on which edge is its point?",
            lambda *case: np.multiply(_tube(*case), [1, -1]),
        ),
        Mistake(
            "capped_included",
            "Your edges are averages over the bounded support vectors as well as the free ones. "
            "The bounded ones are outside the tube, and make it look wider than it is.",
            lambda K, y, C, beta: _tube(K, y, np.inf, beta),
        ),
        Mistake(
            "lower_cap_missed",
            "Your lower edge is an average that includes the points with β = −C. They are bounded "
            "too, and lie below the tube.",
            lambda K, y, C, beta: _walls(y - K @ beta, beta, beta < C),
        ),
        Mistake(
            "targets_ignored",
            "Your results come from Kβ alone, with no `y`. In the classifier of (5.4) every point "
            "had to reach the same value, ρ. Here each edge is measured from the point's own "
            "target, as in (7.9).",
            lambda K, y, C, beta: np.multiply(_tube(K, 0 * y, C, beta), [1, -1]),
        ),
        Mistake(
            "walls_pooled",
            "Your `b` is an average over the free points of both edges together. The edge with "
            "more of them pulls it away from the centre.",
            lambda K, y, C, beta: (
                (y - K @ beta)[(beta != 0) & (abs(beta) < C)].mean(),
                _tube(K, y, C, beta)[1],
            ),
        ),
    ],
    hints=[
        "Write (7.9) once for a free point with β > 0, and once for a free point with β < 0.",
        "`y - K @ beta` takes one value at all the free points of the upper edge, and another on "
        "the lower edge. Where is b, between the two?",
    ],
    praise="libsvm finds b and ε in the same way, though `NuSVR` reports only b.",
)

_GOOD_SCORE = 0.7
_FLAT = 0.1  # predictions that spread less than this share of the targets' spread are a constant


@cache
def _concrete() -> tuple[Array, Array, Array, Array]:
    X, y = (part.to_numpy() for part in datasets.concrete())
    return X[:300], y[:300], X[300:500], y[300:500]


def _judge_repair(answer: Any, mistakes: Sequence[Mistake]) -> None:
    """Change the units of one thing at a time, so that a failure points to its cause."""
    raw, y, raw_new, y_new = _concrete()
    X, X_new = ((rows - raw.mean(axis=0)) / raw.std(axis=0) for rows in (raw, raw_new))

    def run(X: Array, X_new: Array, factor: float = 1.0) -> Array:
        """Predictions in MPa, from targets that were multiplied by `factor`."""
        return numbers(call(answer, X, factor * y, X_new), (len(X_new),)) / factor

    def is_flat(predicted: Array) -> bool:
        return bool(predicted.std() < _FLAT * y.std())

    def is_good(predicted: Array) -> bool:
        return bool(r2_score(y_new, predicted) >= _GOOD_SCORE)

    def require_good(predicted: Array, setting: str) -> None:
        if not is_good(predicted):
            raise NotYet(
                f"When the checker gives {setting}, your R² on new mixes is "
                f"{r2_score(y_new, predicted):z.2f}. It should be at least {_GOOD_SCORE}.",
                f"In MPa, the first predictions are {show(predicted[:4])}\n"
                f"and the measured strengths are    {show(y_new[:4])}",
            )

    in_gpa, in_kpa = run(X, X_new, 1e-3), run(X, X_new, 1e3)
    if is_good(1e3 * in_kpa * y.std() + y.mean()):
        raise Diagnosis("left_standardised")
    if not is_good(in_kpa) and is_good(in_kpa + y.mean()):
        raise Diagnosis("mean_not_restored")
    if is_good(1e3 * (in_kpa - y.mean()) * y.std() + y.mean()):
        raise Diagnosis("spread_not_restored")
    if is_good(in_kpa - 1e3 * y.mean() * y.std() + y.mean()):
        raise Diagnosis("undone_out_of_order")
    if is_flat(in_gpa) and is_flat(in_kpa):
        if abs(in_kpa.mean() - y.mean()) < y.std():
            raise Diagnosis("target_units_ignored")
    elif is_flat(in_gpa):
        raise Diagnosis("tube_too_wide")
    elif is_flat(in_kpa):
        raise Diagnosis("price_too_low")
    require_good(in_kpa, "standardised features and strengths in kPa")
    require_good(in_gpa, "standardised features and strengths in GPa")

    units = np.array([1e3, 1, 1, 1e-3, 1, 1, 1, 24])  # cement in grams, water in m³, age in hours
    X, X_new = raw * units, raw_new * units
    predicted = run(X, X_new)
    if not is_good(predicted):
        raise Diagnosis("new_rows_not_scaled" if np.ptp(predicted) == 0 else "features_not_scaled")
    strongest = predicted.argmax()
    if abs(run(X, X_new[[strongest]])[0] - predicted[strongest]) > y.std():
        raise Diagnosis("new_rows_scaled_alone")
    # Not in every column, as `gamma="scale"` would make up for one factor in all of them.
    giants = X_new * [100, 100, 100, 100, 100, 1, 100, 100]
    among_giants = np.vstack([X_new[strongest], giants])
    if abs(run(X, among_giants)[0] - predicted[strongest]) > y.std() / 2:
        raise Diagnosis("scaled_together")


repair = Exercise(
    "07.4",
    "Repair an SVR that predicts a constant",
    _judge_repair,
    mistakes=[
        Mistake(
            "target_units_ignored",
            "Your predictions are nearly constant, for strengths in GPa and in kPa alike. They "
            "should follow the data in both. ε and C are in the units of the targets that the SVR "
            "sees.",
        ),
        Mistake(
            "tube_too_wide",
            "For strengths in GPa your predictions are nearly constant, but not for kPa. In GPa "
            "all the strengths are below 0.1, and ε is in the units of the targets that the SVR "
            "sees.",
        ),
        Mistake(
            "price_too_low",
            "For strengths in kPa your predictions are nearly constant, but not for GPa. In kPa "
            "they should vary by thousands, and no coefficient of an SVR can exceed C.",
        ),
        Mistake(
            "left_standardised",
            "The checker first gives features that are already standardised. On those, your "
            "predictions lie around 0 with a spread of about 1, and would be good in the units of "
            "y. A model answers in the units that it was trained in.",
        ),
        Mistake(
            "mean_not_restored",
            "The checker first gives features that are already standardised. On those, your "
            "predictions would be good if the mean of y were added. Standardising does two things "
            "to y, and both must be undone.",
        ),
        Mistake(
            "spread_not_restored",
            "The checker first gives features that are already standardised. On those, your "
            "predictions lie around the right value, but hardly vary. Standardising does two "
            "things to y, and both must be undone.",
        ),
        Mistake(
            "undone_out_of_order",
            "Your predictions are far too large. They would be good if they contained the mean of "
            "y, where they contain the mean times the standard deviation. To undo standardising, "
            "what was done last must be undone first.",
        ),
        Mistake(
            "features_not_scaled",
            "Your predictions are good when the checker gives standardised features, but not with "
            "cement in grams and water in cubic metres. Does every column, of the old rows and of "
            "the new, reach the kernel on the same scale?",
        ),
        Mistake(
            "new_rows_not_scaled",
            "With features in raw units, all your predictions are the same number. An SVR does "
            "that when the new rows are many kernel widths away from every support vector. Do the "
            "old rows and the new both reach the kernel standardised, and in the same way?",
        ),
        Mistake(
            "scaled_together",
            "Your prediction for a row changes when unusual rows come with it. Nothing may be "
            "learnt from the new rows: that is the leakage of lesson 06.",
        ),
        Mistake(
            "new_rows_scaled_alone",
            "Your prediction for a row changes when that row comes alone. Each new row must be "
            "treated as the training rows were, whatever rows come with it.",
        ),
    ],
    hints=[
        "The lesson found three causes of a constant prediction. Two come from the units of y, "
        "and one from the units of X.",
        "Give the model the kind of data that its author had. Take every mean and standard "
        "deviation from the training rows.",
        "If the model was trained on (y − mean) / std, what turns its answers back into y?",
    ],
    praise="Your SVR now works with data in any units.",
)


def _coefficients(
    K: Array, y: Array, epsilon: float, C_above: float, C_below: float, balanced: bool = True
) -> Array:
    n = len(y)

    def dual(stacked: Array) -> tuple[float, Array]:
        beta = stacked[:n] - stacked[n:]
        slope = K @ beta - y
        return beta @ (slope - y) / 2 + epsilon * stacked.sum(), np.r_[slope, -slope] + epsilon

    box = [(0, C_above)] * n + [(0, C_below)] * n
    balance = LinearConstraint(np.repeat([1, -1], n), 0, 0) if balanced else ()
    found = minimize(
        dual, np.zeros(2 * n), method="SLSQP", jac=True, bounds=box, constraints=balance, tol=1e-12
    )
    return found.x[:n] - found.x[n:]


def _bias(K: Array, y: Array, epsilon: float, beta: Array, high: float, low: float) -> float:
    free = (abs(beta) > 1e-4) & (-low + 1e-4 < beta) & (beta < high - 1e-4)
    return (y - K @ beta - epsilon * np.sign(beta))[free].mean()


def _lopsided(
    K: Array, y: Array, epsilon: float, C_above: float, C_below: float
) -> tuple[Array, float]:
    beta = _coefficients(K, y, epsilon, C_above, C_below)
    return beta, _bias(K, y, epsilon, beta, C_above, C_below)


def _wrong_beta(solve: Callable[..., Array]) -> Callable[..., tuple[Array, float]]:
    """Keeps the right b, so that the mistake is known by its β, whatever b came of that."""
    return lambda *problem: (solve(*problem), _lopsided(*problem)[1])


def _wrong_bias(find: Callable[..., float]) -> Callable[..., tuple[Array, float]]:
    def imitation(K: Array, y: Array, epsilon: float, high: float, low: float) -> Any:
        beta = _coefficients(K, y, epsilon, high, low)
        return beta, find(K, y, epsilon, beta, high, low)

    return imitation


def _lopsided_problems() -> list[tuple[Array, Array, float, float, float]]:
    problems = [(np.eye(3), np.array([0.0, 0.5, 6.0]), 0.25, 1.0, 2.0)]
    for n, epsilon, C_above, C_below in [(7, 0.3, 1.5, 0.4), (9, 0.2, 0.3, 0.9)]:
        X, y = regression_data(n, 2, seed=n)
        problems.append((rbf(X, X, 0.7), y, epsilon, C_above, C_below))
    return problems


lopsided = Exercise(
    "07.5",
    "Solve an asymmetric dual",
    Matches(
        _lopsided,
        _lopsided_problems,
        returns=("beta", "b"),
        rule="The βs sum to zero. A point inside the tube has β = 0, one outside is at the bound "
        "for its side, and a free one has an error of exactly ±ε. The solver leaves rounding "
        "errors, so allow for them when you decide which points are free.",
        tolerance=1e-2,
    ),
    mistakes=[
        Mistake(
            "prices_swapped",
            "Your βs solve the problem with the two costs in each other's place. Follow ξ, the "
            "slack of a point above the tube, through (7.3) and (7.6): which multiplier does its "
            "cost limit?",
            _wrong_beta(lambda K, y, eps, high, low: _coefficients(K, y, eps, low, high)),
        ),
        Mistake(
            "one_price",
            "Your βs are those of an ordinary SVR, with the cost `C_above` on both sides. Each "
            "half of (7.6) now contains its own cost.",
            _wrong_beta(lambda K, y, eps, high, low: _coefficients(K, y, eps, high, high)),
        ),
        Mistake(
            "no_balance",
            "Your βs are those of a model with no bias, and do not sum to zero. The bias is still "
            "an unknown of the primal, so (7.5) still holds.",
            _wrong_beta(partial(_coefficients, balanced=False)),
        ),
        Mistake(
            "no_tube",
            "Your βs solve the problem for ε = 0. In (7.7), ε multiplies the sum of α and α*. On "
            "their difference it would have no effect, as that adds up to zero.",
            _wrong_beta(lambda K, y, eps, high, low: _coefficients(K, y, 0, high, low)),
        ),
        Mistake(
            "bias_from_capped",
            "Your b is an average over all the support vectors, bounded ones included. Equation "
            "(7.9) holds only for those that lie exactly on an edge. A solver can leave a bounded "
            "β a rounding error away from its bound.",
            _wrong_bias(lambda K, y, eps, beta, *caps: _bias(K, y, eps, beta, np.inf, np.inf)),
        ),
        Mistake(
            "bias_with_one_cap",
            "Your b is an average that includes the bounded points on the side with the lower "
            "cost. They reach their bound sooner, and (7.9) does not hold for them.",
            _wrong_bias(lambda K, y, e, beta, *caps: _bias(K, y, e, beta, max(caps), max(caps))),
        ),
        Mistake(
            "bias_with_upper_cap",
            "Your b is an average over the support vectors with |β| below `C_above`. Those are "
            "not the free ones, as a negative β has a bound of its own.",
            _wrong_bias(lambda K, y, eps, beta, high, low: _bias(K, y, eps, beta, high, high)),
        ),
        Mistake(
            "bias_from_wrong_wall",
            "Your b puts each free point on the opposite edge. A point with a positive β lies "
            "above the curve: check the sign of ε in (7.9).",
            _wrong_bias(lambda K, y, eps, beta, *caps: _bias(K, y, -eps, beta, *caps)),
        ),
        Mistake(
            "bias_on_the_wall",
            "Your b puts the free points on the curve, on average. They lie on the edges of the "
            "tube.",
            _wrong_bias(lambda K, y, eps, beta, *caps: _bias(K, y, 0, beta, *caps)),
        ),
    ],
    hints=[
        "Put the two costs into (7.3). They appear in only one line, so only one of (7.4), (7.5) "
        "and (7.6) changes.",
        "The objective and the equality are those of (7.7). `bounds` takes a separate pair for "
        "each of the 2n unknowns.",
        "For b, use (7.9) at the free points. What range can β now cover, and so which values "
        "mean that a point is bounded?",
    ],
    praise="You have derived and solved an SVM that scikit-learn does not have.",
)

EXERCISES = [cost, predict, find_tube, repair, lopsided]
