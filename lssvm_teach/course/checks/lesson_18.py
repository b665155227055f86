"""Checks for lesson 18: case studies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, NotYet, call, numbers
from lssvm_teach.course.checker.values import show
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf


def _rms(errors: Array) -> float:
    return np.sqrt(np.mean(errors**2))


def _remaining(y: Array, predicted: Array, baseline: Array) -> float:
    return _rms(y - predicted) / _rms(y - baseline)


def _forecasts() -> list[tuple[Array, Array, Array]]:
    rng = np.random.default_rng(0)
    y = 5 + 3 * rng.normal(size=15)
    good, poor = y + rng.normal(size=15), y + 1 + 2 * rng.normal(size=15)
    tiny = np.array([10.0, 20.0]), np.array([9.0, 27.0]), np.array([18.0, 12.0])
    return [tiny, (y, good, poor), (y, poor, good)]


skill = Exercise(
    "18.1",
    "Skill against a baseline",
    Matches(
        lambda y, predicted, baseline: 1 - _remaining(y, predicted, baseline),
        _forecasts,
        rule="The skill is 1 for perfect predictions, and 0 for an RMSE equal to the baseline's.",
    ),
    mistakes=[
        Mistake(
            "no_root",
            "That is the skill in mean squared error. It makes halving every error look like a "
            "gain of 0.75, and the task is about the RMSE.",
            lambda *case: 1 - _remaining(*case) ** 2,
        ),
        Mistake(
            "what_remains",
            "That is the fraction of the error that remains, so a perfect model would get 0.",
            _remaining,
        ),
        Mistake(
            "wrong_sign",
            "The sign is reversed. A model that is better than the baseline should have a "
            "positive skill.",
            lambda *case: _remaining(*case) - 1,
        ),
        Mistake(
            "fraction_of_the_model",
            "That is the gain as a fraction of the model's error, so it can exceed 1. Whose error "
            "is being removed?",
            lambda *case: 1 / _remaining(*case) - 1,
        ),
        Mistake(
            "absolute_errors",
            "That is the skill in the mean size of the errors. In (18.1) the root is taken last, "
            "after the mean of the squares, so that large errors count for more.",
            lambda y, p, b: 1 - np.abs(y - p).mean() / np.abs(y - b).mean(),
        ),
        Mistake(
            "not_a_fraction",
            "That is the gain in the units of y. Skill is a fraction, and has no units.",
            lambda y, p, b: _rms(y - b) - _rms(y - p),
        ),
        Mistake(
            "never_negative",
            "Your skill is never negative, so it cannot show that a model is worse than the "
            "baseline.",
            lambda *case: abs(1 - _remaining(*case)),
        ),
        Mistake(
            "standard_deviation",
            "That is the skill in the standard deviation of the errors. It subtracts their mean "
            "first, so a model that is always 10 too high would look perfect.",
            lambda y, p, b: 1 - np.std(y - p) / np.std(y - b),
        ),
        Mistake(
            "mean_for_baseline",
            "That is the skill against always answering the mean, which is the baseline of R². "
            "Here the caller chooses the baseline.",
            lambda y, p, b: 1 - _remaining(y, p, y.mean()),
        ),
        Mistake(
            "roles_swapped",
            "That is the skill of the baseline against the model. They have changed places.",
            lambda y, p, b: 1 - _remaining(y, b, p),
        ),
    ],
    hints=[
        "Work out two RMSEs, each against `y`.",
        "In the task's example, 6 is three quarters of 8. How do you get from there to 0.25?",
    ],
    praise="A score has a meaning only beside a baseline.",
)


def _table(series: Array, p: int, ahead: int) -> tuple[Array, Array]:
    windows = np.lib.stride_tricks.sliding_window_view(series, p + ahead)
    return windows[:, :p], windows[:, -1]


def _series() -> list[tuple[Array, int, int]]:
    rng = np.random.default_rng(0)
    longer = [(rng.normal(size=n), p, ahead) for n, p, ahead in [(12, 4, 1), (30, 3, 5), (9, 1, 4)]]
    return [(np.arange(10.0, 80.0, 10), 2, 3), *longer]


direct = Exercise(
    "18.2",
    "Forecast directly",
    Matches(
        _table,
        _series,
        returns=("X", "y"),
        rule="The first row of X starts the series, the last target ends it, and each target lies "
        "`ahead` steps after the end of its row.",
    ),
    mistakes=[
        Mistake(
            "always_one_ahead",
            "Your target is always the very next value, whatever `ahead` is.",
            lambda series, p, ahead: _table(series, p, 1),
        ),
        Mistake(
            "one_too_far",
            "Your targets are one step too late. A row that starts at position i ends at i + p − "
            "1, so position i + p is already one step ahead.",
            lambda series, p, ahead: _table(series, p, ahead + 1),
        ),
        Mistake(
            "one_too_near",
            "Your targets are one step too early. With `ahead=1` the target is the last value of "
            "its own row, and the model could simply copy it.",
            lambda series, p, ahead: _table(series, p, ahead - 1),
        ),
        Mistake(
            "last_row_lost",
            "Your rows are right, but the last is missing. The final value of the series can be a "
            "target too.",
            lambda series, p, ahead: _table(series[:-1], p, ahead),
        ),
        Mistake(
            "newest_first",
            "Each of your rows runs backwards in time. The task puts the oldest value first.",
            lambda *case: (_table(*case)[0][:, ::-1], _table(*case)[1]),
        ),
        Mistake(
            "rows_with_no_target",
            "Your `X` has too many rows. The last few runs of values have their targets beyond the "
            "end of the series.",
            lambda series, p, ahead: (_table(series, p, 1)[0], _table(series, p, ahead)[1]),
        ),
        Mistake(
            "gap_in_the_row",
            "Your rows run on to the value before their target, so they hold more than `p`. The "
            "extra ones would still be in the future when the forecast is made.",
            lambda series, p, ahead: _table(series, p + ahead - 1, 1),
        ),
    ],
    hints=[
        "Try it on paper with the series 10, 20, ..., 70, `p=2` and `ahead=3`. The first row is "
        "10, 20. Which is its target, and which is the last row that has one?",
        "Row i is `series[i : i + p]`. Write down the position of its last value, then that of "
        "its target, which must not exceed `len(series) - 1`.",
    ],
    praise="Any regressor can now forecast at any horizon.",
)


def _groupings() -> list[tuple[Array, int]]:
    rng = np.random.default_rng(0)
    lumpy = np.repeat(np.arange(12), [9, 1, 1] * 4)  # defeats dealing the groups out in turn
    return [
        (np.array([7, 7, 2, 7, 5, 2, 9]), 2),
        (np.array([30, 60, 30, 90, 60, 90]), 3),
        (lumpy, 3),
        (np.repeat(np.arange(12), [9] * 4 + [1] * 8), 3),  # and cutting the list of groups evenly
        (rng.permutation(np.repeat(rng.choice(500, 23, replace=False), rng.integers(1, 7, 23))), 5),
        (np.array([-1, -3, -1, -2, -3, -7, -7, -2]), 3),
    ]


def _judge_folds(answer: Any, mistakes: Sequence[Mistake]) -> None:
    for groups, k in _groupings():
        result = call(answer, groups, k)
        given = f"Given\n  groups = {groups.tolist()}\n  k = {k}\nthis came back\n  {show(result)}"
        if isinstance(result, list | np.ndarray) and len(result) == len(set(groups)) < len(groups):
            raise Diagnosis("one_for_each_group", given)
        folds = numbers(result, groups.shape)
        used = set(folds.tolist())
        if used == set(range(1, k + 1)):
            raise Diagnosis("counted_from_one", given)
        if not used <= set(range(k)):
            raise NotYet("Each fold should be a whole number from 0 to `k - 1`.", given)
        if split := [group for group in np.unique(groups) if np.ptp(folds[groups == group])]:
            raise Diagnosis("group_split", f"{given}\nwhich splits the group {split[0]}")
        if len(used) < k:
            raise Diagnosis("empty_fold", given)
        sizes = np.bincount(folds.astype(int))
        if np.ptp(sizes) > (allowed := np.unique(groups, return_counts=True)[1].max()):
            counts = f"with these rows in each fold\n  {show(sizes)}"
            raise Diagnosis("uneven", f"{given}\n{counts}\nwhich may differ by at most {allowed}")


group_folds = Exercise(
    "18.3",
    "Folds that keep groups whole",
    _judge_folds,
    mistakes=[
        Mistake(
            "group_split",
            "A group has rows in different folds, so a model would be tested on a group that it "
            "has seen in training.",
        ),
        Mistake(
            "empty_fold",
            "One of your folds has no rows. Each fold from 0 to k − 1 should get at least one "
            "whole group.",
        ),
        Mistake(
            "uneven",
            "Your groups are whole, but the folds' numbers of rows differ too much. Do you "
            "balance the numbers of groups, though groups differ in size?",
        ),
        Mistake(
            "one_for_each_group",
            "Your result has as many entries as there are groups. The caller needs one for each "
            "row, in order to select rows with it.",
        ),
        Mistake("counted_from_one", "Your folds run from 1 to k, and the task counts from 0."),
    ],
    hints=[
        "Place one whole group at a time. `groups == group` marks its rows.",
        "Keep a count of the rows in each fold so far. Which fold should get the next group?",
    ],
    praise="No group is on both sides of any split.",
)


def _differences(
    errors_a: Array,
    errors_b: Array,
    groups: Array,
    draws: Array,
    size: Callable[[Array], float] = _rms,
) -> Array:
    samples = [np.concatenate([np.flatnonzero(groups == g) for g in draw]) for draw in draws]
    return np.array([size(errors_a[rows]) - size(errors_b[rows]) for rows in samples])


def _each_group_once(a: Array, b: Array, groups: Array, draws: Array) -> Array:
    return np.concatenate([_differences(a, b, groups, np.unique(draw)[None]) for draw in draws])


def _groups_alike(a: Array, b: Array, groups: Array, draws: Array) -> Array:
    return np.array([_differences(a, b, groups, draw[:, None]).mean() for draw in draws])


def _resamplings() -> list[tuple[Array, Array, Array, Array]]:
    rng = np.random.default_rng(0)
    tiny = [1.0, -3.0, 2.0, 4.0], [2.0, 2.0, -5.0, 1.0], [0, 0, 1, 2], [[0, 1, 2], [0, 0, 1]]
    cases = [tuple(map(np.array, tiny))]
    for names in (np.arange(5), np.array([3, 4, 8, 11, 12, 17])):
        groups = rng.permutation(np.repeat(names, np.arange(len(names)) + 2))
        a, b = rng.normal(size=(2, len(groups)))
        cases.append((a, 1.5 * b, groups, rng.choice(names, size=(4, len(names)))))
    return [(a, b, groups, draws) for a, b, groups, draws in cases]


bootstrap = Exercise(
    "18.4",
    "Is the difference real?",
    Matches(
        lambda errors_a, errors_b, groups, draws: _differences(errors_a, errors_b, groups, draws),
        _resamplings,
        rule="Each entry is A's RMSE minus B's, over the rows of the groups in one draw, with "
        "every row counted as often as its group was drawn.",
    ),
    mistakes=[
        Mistake(
            "each_group_once",
            "A group that was drawn twice counts only once in your result. A mask or a set can say "
            "that a group is in, but not how often.",
            _each_group_once,
        ),
        Mistake(
            "draws_as_rows",
            "These are the results if the entries of `draws` are positions of rows. They name "
            "groups, and each stands for all the rows of its group.",
            lambda a, b, groups, draws: _differences(a, b, np.arange(len(a)), draws),
        ),
        Mistake(
            "groups_alike",
            "These are means of the groups' own RMSEs, in which a group of one row weighs as much "
            "as a group of ten. The task asks for one RMSE over all the rows drawn.",
            _groups_alike,
        ),
        Mistake(
            "size_of_the_difference",
            "That is the RMSE of the difference between the errors. It says how much the models "
            "disagree, and not which is better: it can never be negative.",
            lambda a, b, groups, draws: _differences(a - b, 0 * b, groups, draws),
        ),
        Mistake(
            "no_root",
            "These are differences of mean squared errors, which are not in the units of y.",
            partial(_differences, size=lambda errors: np.mean(errors**2)),
        ),
        Mistake(
            "absolute_errors",
            "These are differences between the mean sizes of the errors. The RMSE (18.1) averages "
            "their squares, and takes the root last.",
            partial(_differences, size=lambda errors: np.mean(np.abs(errors))),
        ),
        Mistake(
            "signed_errors",
            "These are differences between the plain means of the errors, in which opposite signs "
            "cancel. The given errors have not been squared yet.",
            partial(_differences, size=np.mean),
        ),
        Mistake(
            "backwards",
            "The signs are reversed. The result should be negative when A has the smaller error.",
            lambda a, b, groups, draws: _differences(b, a, groups, draws),
        ),
    ],
    hints=[
        "For one draw, first collect the positions of its rows, repeats included. Then use the "
        "same positions for both models.",
        "`np.flatnonzero(groups == group)` gives the positions of one group, and `np.concatenate` "
        "joins a list of them.",
    ],
    praise="If these differences fall on both sides of zero, report a tie.",
)


_SIZES: dict[str, Callable[[Array], float]] = {
    "groups_alike": lambda errors: np.mean(errors**2),
    "sum_of_rmses": _rms,
    "absolute_errors": lambda errors: np.sum(np.abs(errors)),
}


def _nested(
    X: Array, y: Array, groups: Array, gammas: list[float], sigma: float, slip: str = ""
) -> Array:
    """Nested validation, with the named slip if there is one."""
    K, everything = rbf(X, X, sigma), np.ones(len(y), dtype=bool)

    def predict(gamma: float, train: Array, test: Array) -> Array:
        alpha, b = lssvm(K[train][:, train], y[train], gamma)
        return K[test][:, train] @ alpha + b

    def score(gamma: float, test: Array) -> float:
        inner = [groups == group for group in np.unique(groups[~test])]
        splits = {
            "not_nested": [(~held, held) for held in [*inner, test]],
            "chosen_on_the_test": [(~test, test)],
            "chosen_on_training_error": [(~test, ~test)],
            "test_in_inner_training": [(~held, held) for held in inner],
            "last_inner_group": [(~test & ~inner[-1], inner[-1])],
        }.get(slip, [(~test & ~held, held) for held in inner])
        size = _SIZES.get(slip, lambda errors: np.sum(errors**2))
        return sum(size(y[held] - predict(gamma, train, held)) for train, held in splits)

    predictions = np.zeros(len(y))
    for group in np.unique(groups):
        test = groups == group
        scores = [score(gamma, test) for gamma in gammas]
        gamma = gammas[np.argmax(scores) if slip == "worst_gamma" else np.argmin(scores)]
        gamma = {"first_gamma": gammas[0], "last_gamma": gammas[-1]}.get(slip, gamma)
        predictions[test] = predict(gamma, everything if slip == "refit_on_all" else ~test, test)
    return predictions[np.argsort(groups, kind="stable")] if slip == "group_order" else predictions


def _studies() -> list[tuple[Array, Array, Array, list[float], float]]:
    studies = []
    for seed, names, sizes, p, sigma in [
        (0, [0, 1, 2], [4] * 3, 1, 1.0),
        (1, [2, 5, 6, 9], [6] * 4, 2, 1.5),
        (115, [1, 4, 5, 8], [2, 9, 3, 6], 1, 0.8),  # each way to total the errors chooses otherwise
        (2, [3, 6, 7], [8, 2, 4], 1, 1.2),  # and so does holding out a group once for each row
    ]:
        rng = np.random.default_rng(seed)
        groups = rng.permutation(np.repeat(names, sizes))
        X = rng.normal(size=(len(groups), p))
        y = 3 + np.sin(2 * X[:, 0]) + 0.5 * rng.normal(size=len(groups))
        studies.append((X, y, groups, [3.0, 0.3, 300.0, 30.0], sigma))
    return studies


_SLIPS = {
    "not_nested": "Your predictions are those for one `gamma`, the best in a cross-validation over "
    "all the groups. Every test group has then influenced the model that it scores. Each needs a "
    "choice made without it.",
    "chosen_on_the_test": "Each group is predicted with the `gamma` that is best on that very "
    "group. That is looking at the answers, and nobody can do it for a really new group.",
    "chosen_on_training_error": "Your predictions are always those for the largest `gamma`. It "
    "should be the one with the lowest error on held-out rows. On the rows that a model was fitted "
    "to, the largest always wins.",
    "test_in_inner_training": "Your predictions use the `gamma` that wins if the inner models are "
    "also trained on the outer test group. That group must not influence the choice, so an inner "
    "fit leaves out two groups.",
    "worst_gamma": "Your predictions use the `gamma` with the largest inner error. Unlike a score "
    "in scikit-learn, an error is better when it is lower.",
    "groups_alike": "Your predictions use the `gamma` that wins if each inner group is scored by "
    "its mean squared error. A row of a small group then counts for more. The task counts all "
    "held-out rows alike.",
    "sum_of_rmses": "Your predictions use the `gamma` that wins if each inner group is scored by "
    "its own RMSE. The task has one total of squared errors, over all the held-out rows.",
    "absolute_errors": "Your predictions use the `gamma` that wins by the sizes of the errors. The "
    "task adds up their squares.",
    "last_inner_group": "Your predictions use the `gamma` that is best on the last inner group "
    "alone. The errors of all the inner groups should be added up.",
    "first_gamma": "Your predictions are always those for the first `gamma` in the list. It should "
    "be the one with the lowest inner error.",
    "last_gamma": "Your predictions are always those for the last `gamma` in the list. It should "
    "be the one with the lowest inner error.",
    "refit_on_all": "Your predictions are those of models fitted to every row, including the rows "
    "that they predict. Such predictions look far too good.",
    "group_order": "The values are right, but they are listed group by group. Each has to go back "
    "to the position of its own row, or it will be compared with the wrong target.",
}

nested = Exercise(
    "18.5",
    "Nested validation by hand",
    Matches(
        lambda X, y, groups, gammas, sigma: _nested(X, y, groups, gammas, sigma),
        _studies,
        rule="Each group is predicted by a model that is fitted to all the other groups, with the "
        "`gamma` that cross-validates best among those others.",
    ),
    mistakes=[Mistake(name, text, partial(_nested, slip=name)) for name, text in _SLIPS.items()],
    hints=[
        "Start with a helper that takes a `gamma` and two masks, fits to the rows of one and "
        "predicts the rows of the other. Both loops can use it.",
        "There are three levels: each outer group, each `gamma`, each inner group. Masks combine "
        "with `&` (and) and `~` (not).",
        "Make an array of n zeros, and fill in each group's predictions with its mask.",
    ],
    praise="These predictions test the whole procedure, tuning included.",
)


def _group_coverage(
    y: Array, f: Array, bounds: Array, groups: Array, edges: Array, slip: str = ""
) -> tuple[float, Array]:
    """The right answer, or the one with the named slip in it."""
    (low, high), together = bounds.T, groups[:, None] == groups
    inside = (low < y) & (y < high) if slip == "bounds_left_out" else (low <= y) & (y <= high)
    if slip == "whole_group_inside":
        inside = ~(together @ ~inside)
    band = np.digitize(y if slip == "cut_by_the_target" else f, edges, slip == "edge_goes_down")

    def share(rows: Array) -> float:
        sizes = together[:, rows if slip == "weights_within_the_band" else slice(None)].sum(axis=1)
        v = sizes[rows] ** {"rows_alike": 0.0, "weights_upside_down": 1.0}.get(slip, -1.0)
        totals = {"divided_by_the_rows": len(v), "divided_by_all_the_weight": len(set(groups))}
        return v @ inside[rows] / totals.get(slip, v.sum())

    by_band = np.array([share(band == j) for j in range(len(edges) + 1)])
    overall = by_band.mean() if slip == "mean_of_the_bands" else share(band >= 0)
    return overall, by_band[:-1] if slip == "top_band_lost" else by_band


def _held_out_groups() -> list[tuple[Array, Array, Array, Array, Array]]:
    y, f = np.array([11.0, 15, 32, 19, 41]), np.array([10.0, 10, 30, 30, 40])
    cases = [(y, f, f[:, None] + [-2, 2], np.array([0, 1, 1, 1, 2]), np.array([30.0]))]
    for names, edges in [([3, 4, 8, 11, 17, 40], [25.0, 40]), ([-2, 5, 1, 90, 7], [20.0, 30, 45])]:
        rng = np.random.default_rng(len(names))
        groups = rng.permutation(np.repeat(names, 2 * np.arange(len(names)) + 2))
        f = rng.uniform(10, 60, len(groups))
        y = f + 6 * rng.normal(size=len(f))
        cases.append((y, f, f[:, None] + [-7, 9], groups, np.array(edges)))
    first_y, first_f, *rest = cases[0]
    cases.append((2 * first_f - first_y, first_f, rest[0], rest[1], rest[2]))  # on a lower bound
    return cases


_COVERAGE_SLIPS = {
    "rows_alike": "Every row counts equally in your result, so the groups with many rows decide "
    "it. Each group should count once.",
    "weights_upside_down": "A row of a large group has more weight in your result, where it should "
    "have less. The weights of a group have to add up to 1.",
    "divided_by_the_rows": "That is the covered weight divided by the number of rows, so even "
    "intervals that always hold would score below 1. What do the weights add up to?",
    "divided_by_all_the_weight": "Your `by_band` is each band's covered weight divided by the "
    "weight of all the rows, so it adds up to the overall coverage. Each band has its own total "
    "weight.",
    "whole_group_inside": "In your result, a group counts only if all its rows are inside. That "
    "asks for more than an interval promises, which is to hold one row.",
    "weights_within_the_band": "In your `by_band`, a row's weight comes from the size of its group "
    "within the band. The task keeps the weight that each row has in the whole table.",
    "mean_of_the_bands": "Your `overall` is the plain mean of the bands, but they do not hold "
    "equal weights.",
    "cut_by_the_target": "Your bands are cut by the measured target. The highest targets include "
    "the largest upward errors, so even exact intervals would seem to fail there.",
    "edge_goes_down": "A prediction that is exactly on an edge goes into your lower band. The task "
    "puts it into the upper.",
    "top_band_lost": "Your highest band is missing. There is one more band than there are edges.",
    "bounds_left_out": "In your result, a target that lies exactly on a bound is outside. The task "
    "counts it as inside.",
}

group_coverage = Exercise(
    "18.6",
    "Coverage for a new group",
    Matches(
        lambda y, f, bounds, groups, edges: _group_coverage(y, f, bounds, groups, edges),
        _held_out_groups,
        returns=("overall", "by_band"),
        rule="`overall` is the weight of the rows that are inside, divided by the weight of all "
        "the rows. Each entry of `by_band` is the same fraction, with both weights summed over "
        "that band's rows alone.",
    ),
    mistakes=[
        Mistake(name, text, partial(_group_coverage, slip=name))
        for name, text in _COVERAGE_SLIPS.items()
    ],
    hints=[
        "Make three arrays with an entry for each row: whether it is inside, its weight, and the "
        "number of its band.",
        "`np.unique` can return each row's place among the groups, and each group's size. "
        "`np.digitize` finds the bands, and `np.average` takes `weights`.",
    ],
    praise="You can now test intervals on what will be new, and see where they fail.",
)

EXERCISES = [skill, direct, group_folds, bootstrap, nested, group_coverage]
