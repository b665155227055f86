"""Checks for lesson 16: uncertainty and outliers."""

import math
from functools import partial

import numpy as np

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data


def _coverage(intervals: Array, y: Array) -> float:
    return np.mean(np.clip(y, *intervals.T) == y)


def _readings() -> list[tuple[Array, Array]]:
    cases = [(np.array([[0.0, 2], [1, 3], [4, 6], [2, 5], [0, 1]]), np.array([1.0, 3, 3, 2, 7]))]
    for m in (13, 40):
        centres, y = np.random.default_rng(m).normal(size=(2, m))
        cases.append((centres[:, None] + [-1.5, 1.2], y))
    return cases


coverage = Exercise(
    "16.1",
    "Measure the coverage",
    Matches(
        _coverage,
        _readings,
        rule="A measurement is inside if it is neither below its lower bound nor above its upper "
        "one.",
    ),
    mistakes=[
        Mistake(
            "bounds_left_out",
            "That is the fraction strictly between the bounds. A measurement that lies exactly on "
            "a bound counts as inside.",
            lambda intervals, y: np.mean((intervals[:, 0] < y) & (y < intervals[:, 1])),
        ),
        Mistake(
            "upper_bound_only",
            "That is the fraction that are not above their upper bound. A measurement can also be "
            "too low.",
            lambda intervals, y: np.mean(y <= intervals[:, 1]),
        ),
        Mistake(
            "either_bound",
            "Your result is always 1, but some of these measurements are outside. To be inside, "
            "one has to meet both its lower bound and its upper one.",
            lambda intervals, y: 1.0,
        ),
        Mistake(
            "the_misses",
            "That is the fraction of measurements outside their intervals. The coverage counts "
            "those inside.",
            lambda intervals, y: 1 - _coverage(intervals, y),
        ),
    ],
    hints=[
        "`intervals[:, 0]` holds all the lower bounds. Comparing it with `y` gives an array of "
        "booleans.",
        "Put each comparison in brackets, and join them with `&`. What is the mean of booleans?",
    ],
    praise="Measure the coverage like this before you trust any interval.",
)


def _around(f: Array, sd: Array | float, factor: float) -> Array:
    return np.column_stack([f - factor * sd, f + factor * sd])


def _intervals(f: Array, sd: Array, surprises: Array, coverage: float, slip: str = "") -> Array:
    """The right answer, or the one with the named slip in it."""
    n = len(surprises)
    place = coverage * (n if slip == "n" else n + 1)
    other_ranks = {"floor": math.floor(place), "round": round(place), "next": int(place) + 1}
    j = other_ranks.get(slip, math.ceil(place))
    ordered = surprises if slip == "unsorted" else np.sort(surprises)
    if j > n or (j == n and slip in ("early", "index and early")):
        return _around(f, sd, ordered[-1] if slip == "largest" else np.inf)
    if slip == "quantile":
        return _around(f, sd, np.quantile(surprises, coverage))
    return _around(f, sd, ordered[j if slip.startswith("index") else j - 1])


def _surprises() -> list[tuple[Array, Array, Array, float]]:
    cases = [(np.array([10.0]), np.array([2.0]), np.array([3.0, 0.5, 2.0, 1.0]), 0.5)]
    # The products with n + 1 are either exact in binary or far from a whole number.
    for n, level in [
        (7, 0.75),
        (30, 0.9),
        (10, 0.52),
        (10, 0.9),
        (15, 0.99),
        (5, 0.9),
        (99, 0.625),
        (20, 0.82),  # `np.quantile` with method="higher" takes another rank
        (7, 0.875),  # the highest coverage that seven residuals allow
    ]:
        rng = np.random.default_rng(n)
        cases.append((rng.normal(size=3), rng.uniform(1, 2, 3), abs(rng.normal(size=n)), level))
    return cases


by_rank = Exercise(
    "16.2",
    "From residuals to intervals",
    Matches(
        lambda f, sd, surprises, coverage: _intervals(f, sd, surprises, coverage),
        _surprises,
        rule="Each interval is `f` plus or minus `sd` times the j-th smallest of `surprises`. It "
        "is infinite only if there is no j-th smallest.",
    ),
    mistakes=[
        Mistake(
            "n_for_n_plus_1",
            "Your intervals are those for j = ⌈coverage × n⌉, so some are too narrow. The new "
            "measurement takes a place in the sorted list too, so there are more places than old "
            "residuals.",
            partial(_intervals, slip="n"),
        ),
        Mistake(
            "rounded_down",
            "Your intervals are those for j rounded down, so the coverage is less than was asked "
            "for.",
            partial(_intervals, slip="floor"),
        ),
        Mistake(
            "off_by_one",
            "Your intervals come from the residual after the j-th smallest. The formula counts "
            "from 1, and Python from 0.",
            partial(_intervals, slip="index"),
        ),
        Mistake(
            "counted_from_zero",
            "Your intervals come from the residual after the j-th smallest, and are infinite when "
            "j equals n. The formula counts from 1, and Python from 0.",
            partial(_intervals, slip="index and early"),
        ),
        Mistake(
            "gives_up_early",
            "Your intervals are infinite when j equals n. There is still a j-th smallest residual "
            "then: the largest.",
            partial(_intervals, slip="early"),
        ),
        Mistake(
            "rounded_to_nearest",
            "Your intervals are those for j rounded to the nearest whole number. Whenever that is "
            "downwards, the coverage is less than was asked for.",
            partial(_intervals, slip="round"),
        ),
        Mistake(
            "whole_number_rounded_up",
            "Your intervals come from one place too far when coverage × (n + 1) is already a whole "
            "number. Rounding up leaves such a number as it is.",
            partial(_intervals, slip="next"),
        ),
        Mistake(
            "unsorted",
            "Your intervals come from the j-th entry of `surprises`. Those are in the order of the "
            "rows, and not in order of size.",
            partial(_intervals, slip="unsorted"),
        ),
        Mistake(
            "interpolated",
            "Your factor is a quantile that interpolates among the old residuals, and does not "
            "allow for the new one. Equation (16.5) picks one of them by its rank.",
            partial(_intervals, slip="quantile"),
        ),
        Mistake(
            "plain_quantile",
            "That is the plain quantile of the old residuals, which covers too little when they "
            "are few. Equation (16.5) picks one by its rank, and allows for the new measurement.",
            lambda f, sd, surprises, coverage: _around(f, sd, np.quantile(surprises, coverage)),
        ),
        Mistake(
            "largest_will_do",
            "With too few residuals, your intervals come from the largest. A new one is larger "
            "still one time in n + 1, which is more often than the coverage allows.",
            partial(_intervals, slip="largest"),
        ),
        Mistake(
            "no_sd",
            "All your intervals have one width. A standardised residual is a number of standard "
            "deviations, and each prediction has its own.",
            lambda f, sd, surprises, coverage: _intervals(f, sd**0, surprises, coverage),
        ),
    ],
    hints=[
        "First find j from (16.5). Then there are two cases, according to whether there are at "
        "least j residuals.",
        "`np.inf` is a factor like any other. `np.column_stack` puts two arrays side by side.",
    ],
    praise="With the residuals of a calibration set, this is split conformal prediction, and its "
    "marginal coverage is guaranteed. With leave-one-out residuals it is the jackknife, which has "
    "no guarantee.",
)


def _sd(
    K: Array, y: Array, v: Array, gamma: float, K_new: Array, K_self: Array, slip: str = ""
) -> Array:
    """The right answer, or the one with the named slip in it."""
    H = K + (1 / (gamma * v) if slip == "no diag" else np.diag(1 / (gamma * v)))
    eta, zeta = np.linalg.solve(H, np.column_stack([np.ones(len(y)), y])).T
    alpha = zeta if slip == "zeta" else zeta - eta * zeta.sum() / eta.sum()
    s_squared = 1 if slip == "no s" else y @ alpha / (len(y) if slip == "n" else len(y) - 1)
    from_b = 0 if slip == "no b" else (1 - K_new @ eta) ** 2 / eta.sum()
    explained = K_new @ np.linalg.solve(H, K_new.T)
    tau2 = K_self - (explained if slip == "every pair" else np.diag(explained)) + from_b
    if slip == "M":
        tau2 += (K_new @ eta) ** 2 / eta.sum()
    if slip == "no root":
        return s_squared * np.sqrt(tau2 + 1 / gamma)
    if slip == "bare noise":
        return np.sqrt(s_squared * tau2 + 1 / gamma)
    if slip == "added":
        return np.sqrt(s_squared * tau2) + np.sqrt(s_squared / gamma)
    return np.sqrt(s_squared * (tau2 if slip == "no noise" else tau2 + 1 / gamma))


def _new_inputs() -> list[tuple[Array, Array, Array, float, Array, Array]]:
    K, K_new = np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([[0.5, 0.25]])
    cases = [(K, np.array([3.0, 7.0]), np.array([2.0, 0.5]), 4.0, K_new, np.ones(1))]
    for n, m, gamma in [(6, 6, 0.5), (14, 4, 20.0)]:
        (X, y), Z = regression_data(n, 2, seed=n), regression_data(m, 2)[0]
        v = np.resize([1, 3, 0.5, 2], n)
        cases.append((rbf(X, X), y, v, gamma, rbf(Z, X), np.ones(m)))
        poly = (1 + X @ X.T) ** 2, (1 + Z @ X.T) ** 2, (1 + (Z**2).sum(axis=1)) ** 2
        cases.append((poly[0], y, v, gamma, poly[1], poly[2]))
    return cases


error_bars = Exercise(
    "16.3",
    "Error bars for any kernel, with weights",
    Matches(
        lambda K, y, v, gamma, K_new, K_self: _sd(K, y, v, gamma, K_new, K_self),
        _new_inputs,
        rule="Equations (16.2) and (16.3) still hold, with the weighted H. Each row of `K_new` is "
        "the vector k of one new input.",
    ),
    mistakes=[
        Mistake(
            "no_noise",
            "That is the error bar of the true curve. A new measurement has noise of its own too.",
            partial(_sd, slip="no noise"),
        ),
        Mistake(
            "deviations_added",
            "That is the curve's standard deviation plus that of the noise. Independent errors "
            "partly cancel, so it is their variances that add.",
            partial(_sd, slip="added"),
        ),
        Mistake(
            "no_amplitude",
            "Your error bars would not change if y were measured in other units. The posterior "
            "variance is τ²(x) times s².",
            partial(_sd, slip="no s"),
        ),
        Mistake(
            "amplitude_squared",
            "Doubling y would make your error bars four times as wide. Equation (15.9) gives s², "
            "and not s.",
            partial(_sd, slip="no root"),
        ),
        Mistake(
            "noise_without_amplitude",
            "In your error bars, the new measurement's noise has the variance 1/γ. Like the "
            "posterior variance, it has to be multiplied by s².",
            partial(_sd, slip="bare noise"),
        ),
        Mistake(
            "M_for_H_inverse",
            "These are the error bars with M in the second term of τ²(x), where (16.2) has H⁻¹. "
            "The third term already allows for the bias.",
            partial(_sd, slip="M"),
        ),
        Mistake(
            "added_to_every_row",
            "These are the error bars for an H with the vector of 1/(γ v_i) added to every row, as "
            "NumPy adds a vector to a matrix. Each measurement's noise is its own, so it belongs "
            "only on the diagonal.",
            partial(_sd, slip="no diag"),
        ),
        Mistake(
            "lesson_code",
            "These are the error bars for equal weights and K(x, x) = 1, as in the lesson. Here "
            "`v` and `K_self` can hold other values.",
            lambda K, y, v, gamma, K_new, K_self: _sd(K, y, v**0, gamma, K_new, K_self**0),
        ),
        Mistake(
            "bias_taken_as_known",
            "Your error bars are too narrow, as they leave out the error in b. Equation (16.2) has "
            "three terms.",
            partial(_sd, slip="no b"),
        ),
        Mistake(
            "zeta_for_alpha",
            "These are the error bars with yᵀH⁻¹y in s², so they would change if you added a "
            "constant to y. H⁻¹y is not yet the α of a model with a bias.",
            partial(_sd, slip="zeta"),
        ),
        Mistake(
            "n_for_n_minus_1",
            "These are the error bars for an s² that is divided by n. Look again at (15.9): one "
            "row is needed to estimate b.",
            partial(_sd, slip="n"),
        ),
        Mistake(
            "every_pair",
            "You have a matrix, with an entry for each pair of new inputs. In kᵀH⁻¹k, both ks "
            "belong to the same input.",
            partial(_sd, slip="every pair"),
        ),
        Mistake(
            "a_variance",
            "You return the variance, which is in the units of y². The task asks for the standard "
            "deviation.",
            lambda *arguments: _sd(*arguments) ** 2,
        ),
        Mistake(
            "ones_on_the_diagonal",
            "These are the error bars for K(x, x) = 1. That holds for the RBF kernel, but not for "
            "every kernel.",
            lambda K, y, v, gamma, K_new, K_self: _sd(K, y, v, gamma, K_new, K_self**0),
        ),
        Mistake(
            "unweighted",
            "These are the error bars for weights that are all 1. A row of large weight has less "
            "noise, which narrows the error bars near it.",
            lambda K, y, v, *rest: _sd(K, y, v**0, *rest),
        ),
        Mistake(
            "weights_upside_down",
            "These are the error bars with v_i/γ on the diagonal of H, so a row of large weight "
            "has more noise. It should have less. In Python, `1 / a * b` means `(1 / a) * b`.",
            lambda K, y, v, *rest: _sd(K, y, 1 / v, *rest),
        ),
    ],
    hints=[
        "The weights change H, as in (10.10), and with it η and α. The formulas stay as they are.",
        "You need kᵀH⁻¹k for each row k of `K_new`. Those are the diagonal of a product of three "
        "matrices.",
        "Find s from (15.9), and τ² from (16.2) with `K_self` as its first term. Then use (16.3).",
    ],
    praise="You can now put error bars on any LS-SVM.",
)


def _table(q: Array, y: Array, bins: int, slip: str = "") -> tuple[Array, Array]:
    """The right answer, or the one with the named slip in it."""
    borders = np.arange(1, bins + 1 if slip in ("own bin", "dropped") else bins) / bins
    if slip == "own range":
        borders = q.min() + np.ptp(q) * borders
    place = np.digitize(q, borders, right=slip == "lower")
    used = np.arange(bins) if slip == "empty" else np.unique(place)
    if slip == "dropped":
        used = used[used < bins]
    members = place == used[:, None]
    promised, observed = (members @ values / members.sum(axis=1) for values in (q, (y + 1) / 2))
    return (used + 0.5) / bins if slip == "middle" else promised, observed


def _forecasts() -> list[tuple[Array, Array, int]]:
    rng = np.random.default_rng(0)
    q = rng.uniform(size=60) ** 2
    return [
        (np.array([0.9, 0.1, 0.6, 0.2, 0.8]), np.array([1, -1, -1, -1, 1]), 2),
        (np.array([0.5, 0.0, 1.0, 0.8, 0.1, 0.6, 0.75]), np.array([1, -1, 1, -1, 1, -1, 1]), 4),
        (q, np.where(rng.uniform(size=60) < q, 1, -1), 5),
        (np.array([0.33, 0.68, 0.41, 0.47, 0.55, 0.62]), np.array([-1, 1, 1, -1, 1, -1]), 4),
        (np.array([0.1, 0.7, 0.9]), np.array([-1, 1, -1]), 2),
    ]


reliability = Exercise(
    "16.4",
    "The numbers behind a reliability plot",
    Matches(
        lambda q, y, bins: _table(q, y, bins),
        _forecasts,
        returns=("promised", "observed"),
        rule="Bin j holds the probabilities from j / bins up to, but excluding, (j + 1) / bins. "
        "The last bin also holds 1. Both results are means over the rows of a bin.",
    ),
    mistakes=[
        Mistake(
            "mean_label",
            "Your `observed` is the mean of the labels. That would be a fraction if they were 0 "
            "and 1, but they are −1 and +1.",
            lambda q, y, bins: _table(q, 2 * y - 1, bins),
        ),
        Mistake(
            "other_class",
            "Your `observed` is the fraction with the label −1. The probabilities are those of "
            "the class +1.",
            lambda q, y, bins: _table(q, -y, bins),
        ),
        Mistake(
            "accuracy",
            "Your `observed` is how often the more probable class is the right one. The task asks "
            "how often the label is +1, also where q is small.",
            lambda q, y, bins: _table(q, np.where(q < 0.5, -y, y), bins),
        ),
        Mistake(
            "range_of_the_data",
            "Your bins run from the smallest probability to the largest, as `np.histogram`'s do "
            "by default. The task divides the whole range from 0 to 1.",
            partial(_table, slip="own range"),
        ),
        Mistake(
            "middle_of_the_bin",
            "Your `promised` is the middle of each bin. The probabilities may all be at one end of "
            "it, so use their own mean.",
            partial(_table, slip="middle"),
        ),
        Mistake(
            "empty_bins",
            "You keep the empty bins, whose means are NaN. There is nothing to plot for them, so "
            "leave them out.",
            partial(_table, slip="empty"),
        ),
        Mistake(
            "border_goes_down",
            "A probability on the border of two bins goes into your lower one. The task puts it "
            "into the upper.",
            partial(_table, slip="lower"),
        ),
        Mistake(
            "one_has_its_own_bin",
            "A probability of exactly 1 gets an extra bin, beyond the last. The task puts it in "
            "the last.",
            partial(_table, slip="own bin"),
        ),
        Mistake(
            "one_is_dropped",
            "A probability of exactly 1 falls into none of your bins. The last bin has to include "
            "its upper end.",
            partial(_table, slip="dropped"),
        ),
    ],
    hints=[
        "First give each row the number of its bin. What does rounding `q * bins` down do, and "
        "for which q does it go wrong?",
        "`np.unique` of those numbers lists the bins that are not empty, in order. Take two means "
        "over the rows of each.",
    ],
    praise="Plot one against the other, and good probabilities lie on the diagonal.",
)


def _tukey(K: Array, y: Array, gamma: float, rounds: int, slip: str = "") -> Array:
    """The right answer, or the one with the named slip in it."""
    v, scales = np.ones(len(y)), []
    for _ in range(rounds):
        kept = v > 0
        if slip == "zero" and not kept.all():
            return np.full(len(y), np.nan)
        costs = gamma / v[kept] if slip == "upside down" else gamma * v[kept]
        if slip == "all or nothing":
            costs = np.full(kept.sum(), gamma)
        alpha, b = lssvm(K[kept][:, kept], y[kept], costs)
        if slip == "ridge":
            alpha, b = np.linalg.solve(K[kept][:, kept] + np.diag(1 / costs), y[kept]), 0
        errors = y - K[:, kept] @ alpha - (0 if slip == "no bias" else b)
        other_scales = {
            "std": errors.std(),
            "times": np.median(abs(errors)) * 0.6745,
            "median": np.median(abs(errors)),
            "kept": np.median(abs(errors[kept])) / 0.6745,
            "centred": np.median(abs(errors - np.median(errors))) / 0.6745,
        }
        scales.append(other_scales.get(slip, np.median(abs(errors)) / 0.6745))
        bracket = 1 - (errors / (4.685 * scales[0 if slip == "once" else -1])) ** 2
        new = (bracket if slip == "no cut" else bracket.clip(0)) ** (1 if slip == "root" else 2)
        if slip == "signed":
            new = np.where(errors < 0, bracket**2, new)
        if slip == "for ever":
            new = new * kept
        v = v * new if slip == "product" else new
    return v


def _spoilt() -> list[tuple[Array, Array, float, int]]:
    cases = [(np.eye(4), np.array([1.0, 2.0, 4.0, 9.0]), 2.0, 1)]
    for n, gamma, rounds in [(16, 0.5, 2), (25, 3.0, 4)]:
        X, y = regression_data(n, 1, seed=n)
        y[[2, 9]] += [12, -7]
        cases.append((rbf(X, X), y, gamma, rounds))
    X, y = regression_data(8, 1, seed=8)  # no row enters the second round with the weight zero
    cases.append((rbf(X, X), y, 2.0, 2))
    # This outlier drags the first fit so far that its neighbours are dropped, and later return.
    X = np.linspace(-6, 6, 41)[:, None]
    y = np.sin(X[:, 0]) + np.random.default_rng(0).normal(size=41) / 5
    y[20] += 15
    return [*cases, (rbf(X, X), y, 3.0, 3)]


tukey = Exercise(
    "16.5",
    "Reweighting with Tukey's rule",
    Matches(
        lambda K, y, gamma, rounds: _tukey(K, y, gamma, rounds),
        _spoilt,
        rule="Each round is one weighted fit without the rows of weight zero, then new errors for "
        "all the rows, a new scale and new weights.",
        tolerance=1e-4,  # 1 / 0.6745 is as often written 1.4826, which differs in the sixth digit
    ),
    mistakes=[
        Mistake(
            "standard_deviation",
            "These are the weights with the standard deviation of the errors as the scale. The "
            "outliers increase that, and then look ordinary beside it.",
            partial(_tukey, slip="std"),
        ),
        Mistake(
            "bare_median",
            "These are the weights with the median size of the errors as the scale. That is only "
            "about two thirds of a standard deviation. Compare it with (16.8).",
            partial(_tukey, slip="median"),
        ),
        Mistake(
            "scale_multiplied",
            "These are the weights with 0.6745 times the median as the scale. The median size of "
            "normal errors is smaller than their standard deviation, so it must be made larger.",
            partial(_tukey, slip="times"),
        ),
        Mistake(
            "centred_scale",
            "Your scale measures the errors from their own median. That is a common variant, "
            "but the task asks for (16.8), which measures them from zero.",
            partial(_tukey, slip="centred"),
        ),
        Mistake(
            "scale_of_the_kept_rows",
            "Your scale leaves out the rows of weight zero. It then shrinks as rows are dropped, "
            "and drops still more. The task takes it from all the rows.",
            partial(_tukey, slip="kept"),
        ),
        Mistake(
            "scale_found_once",
            "These are the weights if the first round's scale is kept. In that round the outliers "
            "had damaged the fit. The scale should shrink as the fit recovers.",
            partial(_tukey, slip="once"),
        ),
        Mistake(
            "no_cut_off",
            "Beyond t = 1 your weights rise again, as (1 − t²)² does. The worst outliers can then "
            "get the largest weights.",
            partial(_tukey, slip="no cut"),
        ),
        Mistake(
            "signed_errors",
            "Your weights are cut off for positive errors only. A target far below the curve is as "
            "much an outlier as one far above it.",
            partial(_tukey, slip="signed"),
        ),
        Mistake(
            "bracket_not_squared",
            "Your weights follow 1 − t², which is the square root of Tukey's rule. His formula has "
            "two squares in it.",
            partial(_tukey, slip="root"),
        ),
        Mistake(
            "dropped_for_ever",
            "Once a row has the weight zero, it never gets weight again. A good row beside an "
            "outlier is often dropped at first, and has to be judged again in each round.",
            partial(_tukey, slip="for ever"),
        ),
        Mistake(
            "all_or_nothing",
            "These weights come from fits that drop the rows of weight zero, but treat all the "
            "others alike. Their weights have to reach the diagonal of H.",
            partial(_tukey, slip="all or nothing"),
        ),
        Mistake(
            "fitted_without_bias",
            "These weights come from fits with no bias, in which Hα = y. The task asks for the "
            "whole LS-SVM.",
            partial(_tukey, slip="ridge"),
        ),
        Mistake(
            "extra_round",
            "These are the weights after one round too many. With `rounds=1` there is a single "
            "fit, in which every weight is 1.",
            lambda K, y, gamma, rounds: _tukey(K, y, gamma, rounds + 1),
        ),
        Mistake(
            "weights_accumulate",
            "Each of your weights is the product of those from all the rounds. A good row that "
            "lost weight to a bad first fit can then never recover it.",
            partial(_tukey, slip="product"),
        ),
        Mistake(
            "weights_upside_down",
            "These weights come from fits with v_i/γ on the diagonal of H, which follow the rows "
            "of small weight most closely. A small weight should allow a larger error.",
            partial(_tukey, slip="upside down"),
        ),
        Mistake(
            "no_bias",
            "These weights come from errors that leave out the bias. The prediction f(x_i) "
            "includes b.",
            partial(_tukey, slip="no bias"),
        ),
        Mistake(
            "division_by_zero",
            "Your result is NaN whenever a row enters a round with the weight zero. 1/(γ v_i) is "
            "then infinite, so that row has to stay out of the solve, and its error has to come "
            "from the prediction.",
            partial(_tukey, slip="zero"),
        ),
        Mistake(
            "never_refitted",
            "Your weights are those of the first round, however many you are asked for. Each fit "
            "has to use the weights from the round before.",
            lambda K, y, gamma, rounds: _tukey(K, y, gamma, 1),
        ),
    ],
    hints=[
        "Get one round working first. The weighted fit is (11.3) and (11.4), with 1/(γ v_i) on "
        "the diagonal of H.",
        "With `kept = v > 0`, fit on `K[np.ix_(kept, kept)]`, and predict all the rows with "
        "`K[:, kept]`.",
        "Cut 1 − t² off at zero before you square it.",
    ],
    praise="You have written a robust LS-SVM.",
)


def _growing(f_old: Array, y_old: Array, f_new: Array, coverage: float, slip: str = "") -> Array:
    """The right answer, or the one with the named slip in it."""
    r, n = f_old - y_old if slip == "sides_swapped" else y_old - f_old, len(f_old)
    across, up = np.log(f_old), np.log(r**2 if slip == "power_of_the_variance" else abs(r))
    if slip == "line_backwards":
        across, up = up, across
    slope, intercept = np.polyfit(across, up, 1)
    power = {
        "one_width": 0,
        "power_of_one": 1,
        "intercept_for_slope": intercept,
        "no_intercept": across @ up / (across @ across),
        "log_of_a_negative": np.nan,
    }.get(slip, slope)
    divisor = {"never_divided": 1, "divided_by_the_target": y_old**power}.get(slip, f_old**power)
    t = np.sort(r / divisor)
    levels = {"whole_chance_on_each_side": coverage, "j_from_the_lower_tail": (1 - coverage) / 2}
    level = levels.get(slip, (1 + coverage) / 2)
    j = math.ceil(level * (n if slip == "n_for_n_plus_1" else n + 1))
    ends = {
        "symmetric": np.sort(abs(t))[math.ceil(coverage * (n + 1)) - 1] * np.array([-1, 1]),
        "interpolated": np.quantile(t, [1 - level, level]),
        "lower_off_by_one": t[[1 - j, j - 1]],
        "lower_one_too_low": t[[n - j - 1, j - 1]],
        "lower_subtracted": t[[-j, j - 1]] * [-1, 1],
    }.get(slip, t[[-j, j - 1]])
    new_power = {"never_multiplied": 0, "new_power_left_off": 1}.get(slip, power)
    bounds = f_new[:, None] + ends * f_new[:, None] ** new_power
    return bounds if slip == "negative_bound" else bounds.clip(0)


def _prices() -> list[tuple[Array, Array, Array, float]]:
    f, y = np.array([4.0, 4, 16, 16]), np.array([3.0, 8, 14, 24])  # the power is 1/2
    cases = [(f, y, np.array([9.0, 0.04]), 0.5)]
    # The products with n and n + 1 are either exact in binary or far from a whole number.
    for n, power, level in [
        (23, 0.7, 0.8),
        (50, 0.4, 0.9),
        (36, 1.3, 0.62),
        (211, 0.6, 0.3),
        (15, 0.8, 0.5),
    ]:
        rng = np.random.default_rng(n)
        f = rng.uniform(5, 100, n)
        y = f + 0.5 * (f / 5) ** power * (rng.gamma(2, size=n) - 2)
        cases.append((f, y, np.array([0.01, 20, 70, 300]), level))
    return cases


_GROWING_SLIPS = {
    "one_width": "Your intervals are those for the power 0, which gives every prediction the same "
    "κ. They cover too much where the noise is small, and too little where it is large.",
    "power_of_one": "Your intervals are those for the power 1, where κ is the prediction itself. "
    "The task lets the residuals choose the power.",
    "intercept_for_slope": "Your power is the intercept of the line, and it should be the slope. "
    "Libraries differ in which comes first: `np.polyfit` starts with the slope.",
    "no_intercept": "Your power is the slope of a line through the origin, so it would change with "
    "the units of y. The line needs an intercept, even though only its slope is used.",
    "line_backwards": "Your power is the slope of the line that predicts log f from log |r|. It is "
    "the size of the residual that has to be predicted.",
    "power_of_the_variance": "Your power is twice the right one: it is that of the squared "
    "residuals. κ is in the units of the residuals themselves.",
    "log_of_a_negative": "Your bounds are all NaN. In NumPy, the logarithm of a negative number is "
    "NaN, and so is a fractional power of one. Residuals can be negative.",
    "never_divided": "Your limits are residuals that are not divided by their own κ, times κ at "
    "the new prediction. The size of the noise is then counted twice.",
    "never_multiplied": "Your bounds are the predictions plus the divided residuals as they are. "
    "Those are in units of κ, which differs from one new prediction to the next.",
    "new_power_left_off": "In your bounds, the κ of a new row is its prediction, with no power. κ "
    "has the same formula for old and new rows.",
    "divided_by_the_target": "Your bounds come from residuals divided by a power of their targets. "
    "A new row's target is unknown, so old and new rows are alike only if κ comes from the "
    "prediction.",
    "symmetric": "Your limits reach equally far to each side, as they come from the sizes of the "
    "divided residuals. With skewed noise, most of the misses are then on one side. The task keeps "
    "the signs.",
    "sides_swapped": "Your intervals are long on the side where they should be short, as for the "
    "residuals f − y. A residual is the target minus the prediction.",
    "whole_chance_on_each_side": "Each of your bounds fails with the whole chance 1 − coverage, "
    "so a 90% interval would cover 80%. The two sides have to share it.",
    "j_from_the_lower_tail": "Your lower bounds lie above your upper bounds. They are those for a "
    "small j, from the chance that a bound fails. In (16.5), j comes from the chance that it "
    "holds, and so is near n.",
    "n_for_n_plus_1": "Your j is sometimes one too small. As in (16.5), the new measurement takes "
    "a place in the sorted list too.",
    "interpolated": "Your limits are quantiles that interpolate among the old residuals, and do "
    "not allow for the new one. The task picks two of them by their ranks.",
    "lower_off_by_one": "Your upper bounds are right, but the lower ones come from one place too "
    "high in the sorted list. Try j = 1: which index holds the largest of n numbers?",
    "lower_one_too_low": "Your upper bounds are right, but the lower ones come from one place too "
    "low in the sorted list. Try j = 1: which index holds the largest of n numbers?",
    "lower_subtracted": "Your lower bounds lie above the predictions, by as much as they should "
    "lie below. The lower limit is already a negative number.",
    "negative_bound": "One of your lower bounds is negative, which this target never is. Raising "
    "it to zero loses no coverage.",
}

growing = Exercise(
    "16.6",
    "Noise that grows with the prediction",
    Matches(
        lambda f_old, y_old, f_new, coverage: _growing(f_old, y_old, f_new, coverage),
        _prices,
        rule="Each bound is the prediction, plus its κ times one of the old divided residuals: the "
        "j-th largest for the lower bound, and the j-th smallest for the upper. It is at least 0.",
    ),
    mistakes=[
        Mistake(name, text, partial(_growing, slip=name)) for name, text in _GROWING_SLIPS.items()
    ],
    hints=[
        "`np.polyfit(across, up, 1)` returns the slope and the intercept of a straight line.",
        "For a 90% interval, the upper bound alone must hold 95% of the time. Put that level into "
        "(16.5).",
        "In a sorted array, the j-th smallest has the index `j - 1`, and the j-th largest `-j`. "
        "Undo the division at `f_new`, and add `f_new`.",
    ],
    praise="These jackknife intervals follow the noise, and miss about equally often on each side.",
)

EXERCISES = [coverage, by_rank, error_bars, reliability, tukey, growing]
