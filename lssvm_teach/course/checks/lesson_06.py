"""Checks for lesson 06: SVMs in practice."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.datasets import make_moons
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.svm import SVC

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array


def _by_row(formula: Callable[[int, int, Array], Array]) -> Callable[[Array], Array]:
    """Weights from a formula in n, k and the size m of each row's class."""
    return lambda y: formula(len(y), len(set(y)), (y[:, None] == y).sum(axis=1))


def _per_class(y: Array) -> Array:
    return len(y) / (len(set(y)) * np.unique(y, return_counts=True)[1])


def _labels() -> list[tuple[Array]]:
    shuffled = np.random.default_rng(0).permutation
    return [
        (np.array([0, 1, 0, 0]),),
        (shuffled(np.repeat([-1, 1], [3, 9])),),
        (shuffled(np.repeat([2, 5, 9], [7, 2, 4])),),
        (shuffled(np.repeat(["ash", "elm", "fir", "oak"], [3, 8, 1, 4])),),
    ]


balanced_weights = Exercise(
    "06.1",
    "Balanced weights",
    Matches(
        _by_row(lambda n, k, m: n / (k * m)),
        _labels,
        rule="The weights of each class should add up to the same total, and all of them to n.",
    ),
    mistakes=[
        Mistake(
            "one_per_class",
            "Your result has one weight for each class. `sample_weight` needs one for each row, "
            "in the order of `y`.",
            _per_class,
        ),
        Mistake(
            "no_k",
            "Each of your classes has a total weight of n, so the average weight is k and not 1. "
            "That would multiply C by k.",
            _by_row(lambda n, k, m: n / m),
        ),
        Mistake(
            "two_classes",
            "Each of your classes has a total weight of n/2, however many there are. The total of "
            "n has to be shared between as many classes as `y` holds.",
            _by_row(lambda n, k, m: n / (2 * m)),
        ),
        Mistake(
            "no_n",
            "Each of your classes has a total weight of 1, so the weights are tiny. They multiply "
            "C, so their average should stay at 1.",
            _by_row(lambda n, k, m: 1 / m),
        ),
        Mistake(
            "missing_brackets",
            "Your weights are (n / k) × m, where m is the size of the class. So common classes "
            "get the larger weights, which makes the imbalance worse. In Python, `a / b * c` "
            "divides by `b` alone.",
            _by_row(lambda n, k, m: n / k * m),
        ),
        Mistake(
            "upside_down",
            "Your common classes get the larger weights, which makes the imbalance worse. The "
            "fraction is upside down.",
            _by_row(lambda n, k, m: k * m / n),
        ),
        Mistake(
            "sorted_by_class",
            "The weights are right, but they come class by class. The rows of `y` are in no such "
            "order.",
            lambda y: np.repeat(_per_class(y), np.unique(y, return_counts=True)[1]),
        ),
        Mistake(
            "labels_as_positions",
            "Your code behaves as if the labels were positions in an array. That needs the labels "
            "0, 1, 2, ... Here they may be −1, or 9, or text.",
            lambda y: _per_class(y)[y],
        ),
        Mistake(
            "whole_numbers",
            "Your weights have been turned into the type of the labels. An array made like `y`, "
            "as by `np.zeros_like`, can hold only what `y` holds, such as integers or text.",
            lambda y: _by_row(lambda n, k, m: n / (k * m))(y).astype(y.dtype),
        ),
    ],
    hints=[
        "Equation (6.3) needs n, the number of classes, and the size of each row's own class.",
        "`np.unique` can return the size of each class (`return_counts`) and the position of each "
        "row's class (`return_inverse`). Index one with the other.",
    ],
    praise="Every class now has the same total weight, and the average weight is still 1.",
)


def _tally(first: Array, second: Array, k: int, by_second: bool = False) -> tuple[Array, Array]:
    """Add up what each contest gives to the first and the second class of its pair."""
    pairs = np.array(list(combinations(range(k), 2)))
    if by_second:
        pairs = pairs[np.argsort(pairs[:, 1], kind="stable")]
    votes = first @ np.eye(k)[pairs[:, 0]] + second @ np.eye(k)[pairs[:, 1]]
    return votes, votes.argmax(axis=1)


def _last_of_a_tie(scores: Array, k: int) -> tuple[Array, Array]:
    votes, _ = _tally(scores > 0, scores < 0, k)
    return votes, k - 1 - votes[:, ::-1].argmax(axis=1)


def _one_vote_at_most(scores: Array, k: int) -> tuple[Array, Array]:
    votes = np.minimum(_tally(scores > 0, scores < 0, k)[0], 1)
    return votes, votes.argmax(axis=1)


def _winning_count(scores: Array, k: int) -> tuple[Array, Array]:
    votes, _ = _tally(scores > 0, scores < 0, k)
    return votes, votes.max(axis=1)


def _contests() -> list[tuple[Array, int]]:
    rng = np.random.default_rng(0)
    tiny = np.array([[-0.5, 2.0, 1.5], [1.0, -0.2, 3.0]])
    return [(tiny, 3), (rng.normal(size=(3, 6)), 4), (rng.normal(size=(30, 15)), 6)]


count_votes = Exercise(
    "06.2",
    "Count the votes",
    Matches(
        lambda scores, k: _tally(scores > 0, scores < 0, k),
        _contests,
        returns=("votes", "winners"),
        rule="The columns are the pairs (0, 1), (0, 2), ..., (1, 2), ..., and each gives one vote "
        "to one class of its pair.",
    ),
    mistakes=[
        Mistake(
            "sign_backwards",
            "Every vote goes to the loser. With two classes a positive score means the second "
            "class, but the columns of a one-vs-one table do not follow that rule.",
            lambda scores, k: _tally(scores < 0, scores > 0, k),
        ),
        Mistake(
            "first_class_only",
            "Your `votes` count the positive scores alone, so the last class never gets one. A "
            "negative score is a win too, for the other class of the pair.",
            lambda scores, k: _tally(scores > 0, 0 * scores, k),
        ),
        Mistake(
            "scores_added",
            "Your `votes` are sums of the scores themselves. In a vote, a small win counts as "
            "much as a large one.",
            lambda scores, k: _tally(scores, -scores, k),
        ),
        Mistake(
            "loser_penalised",
            "Your `votes` are each class's wins minus its losses. They should count the wins "
            "alone, so they are never negative.",
            lambda scores, k: _tally(np.sign(scores), -np.sign(scores), k),
        ),
        Mistake(
            "pairs_out_of_order",
            "Your `votes` are those of the order (0, 1), (0, 2), (1, 2), (0, 3), ... In `scores`, "
            "all the pairs of class 0 come first.",
            lambda scores, k: _tally(scores > 0, scores < 0, k, by_second=True),
        ),
        Mistake(
            "one_vote_at_most",
            "No class ever gets more than one vote, however many pairs it wins. In NumPy, this "
            "can come from `=` in place of `+=`, from an array of True and False, or from one "
            "`+=` that names the same entry several times.",
            _one_vote_at_most,
        ),
        Mistake(
            "winning_count",
            "Your votes are right, but `winners` holds how many votes the winner got, and not "
            "which class it was.",
            _winning_count,
        ),
        Mistake(
            "last_of_a_tie",
            "Your votes are right, but a tie goes to the highest class number. `SVC` gives it to "
            "the lowest.",
            _last_of_a_tie,
        ),
    ],
    hints=[
        "`itertools.combinations(range(k), 2)` gives the pairs in the order of the columns.",
        "For each column, `column > 0` marks the rows where one class of the pair wins. Adding "
        "True to a number adds 1.",
        "`argmax(axis=1)` returns the first of several equal entries.",
    ],
    praise="That is how `SVC.predict` decides between many classes.",
)


def _standardised(X: Array, by: Array) -> Array:
    return (X - by.mean(axis=0)) / by.std(axis=0)


def _held_out(X: Array, y: Array, keep: int, *faults: str) -> Array:
    scores = np.zeros(len(y))
    for train, test in StratifiedKFold(3).split(X, y):
        Z = _standardised(X, X if "scaling_leaks" in faults else X[train])
        if "not_scaled" in faults:
            Z = X.copy()
        seen, labels = (Z, y) if "selection_leaks" in faults else (Z[train], y[train])
        seen = X[train] if "selected_unscaled" in faults else seen
        gap = np.abs(seen[labels == 1].mean(axis=0) - seen[labels == 0].mean(axis=0))
        if "test_not_scaled" in faults:
            Z[test] = X[test]
        if "test_scaled_alone" in faults:
            Z[test] = _standardised(X[test], X[test])
        Z = Z[:, np.argsort(gap)[-keep:]]
        model = SVC(gamma="scale" if "default_gamma" in faults else 0.2).fit(Z[train], y[train])
        scores[test] = (model.predict if "labels" in faults else model.decision_function)(Z[test])
    return scores


def _leaky(*faults: str) -> Callable[[Array, Array, int], Array]:
    return lambda X, y, keep: _held_out(X, y, keep, *faults)


def _wide_tables() -> list[tuple[Array, Array, int]]:
    rng = np.random.default_rng(0)
    # With alternating labels, stratified folds are the same as plain ones.
    uneven = np.repeat([0, 1, 0, 1], [7, 2, 4, 6])
    return [
        (rng.normal(2, 1, (len(y), p)) * rng.uniform(0.5, 3, p), y, keep)
        for y, p, keep in [(np.arange(12) % 2, 8, 2), (np.arange(30) % 2, 40, 5), (uneven, 10, 3)]
    ]


fix_the_leaks = Exercise(
    "06.3",
    "Fix the leaks",
    Matches(
        _leaky(),
        _wide_tables,
        rule="Each step should be your colleague's, with the same three folds, but should learn "
        "from the fold's training rows alone.",
        tolerance=5e-3,  # libsvm stops within 1e-3 of the solution
    ),
    mistakes=[
        Mistake(
            "both_leak",
            "These are still your colleague's scores. Both the scaling and the choice of features "
            "in them depend on the test rows.",
            _leaky("scaling_leaks", "selection_leaks"),
        ),
        Mistake(
            "selection_leaks",
            "Your scores are those of features that were chosen with the help of the test rows' "
            "labels. That is the leakage that raises the score most.",
            _leaky("selection_leaks"),
        ),
        Mistake(
            "scaling_leaks",
            "Some leakage remains: your scores are those of features that were scaled with the "
            "help of the test rows. A standard deviation is learnt from data too.",
            _leaky("scaling_leaks"),
        ),
        Mistake(
            "test_scaled_alone",
            "Your scores are those of test rows that were standardised by their own mean and "
            "spread. The SVM learnt its boundary in the training rows' units, so it needs new "
            "rows in those units.",
            _leaky("test_scaled_alone"),
        ),
        Mistake(
            "not_scaled",
            "Your scores are those of features in their raw units. The standardising is needed: "
            "it is only the rows that it learns from that were wrong.",
            _leaky("not_scaled"),
        ),
        Mistake(
            "selected_unscaled",
            "Your scores are those of features that were chosen in their raw units, which favours "
            "those with a large spread. Your colleague standardises first.",
            _leaky("selected_unscaled"),
        ),
        Mistake(
            "default_gamma",
            "Your scores are those of an SVM with the default `gamma`. Your colleague's has a "
            "`gamma` of its own.",
            _leaky("default_gamma"),
        ),
        Mistake(
            "labels_returned",
            "Your result holds predicted labels. Your colleague's function returns the scores "
            "that they come from.",
            _leaky("labels"),
        ),
        Mistake(
            "test_not_scaled",
            "The SVM is trained on standardised rows and tested on raw ones. The test rows must "
            "not help to choose the scaling, but they still have to go through it.",
            _leaky("test_not_scaled"),
        ),
    ],
    hints=[
        "Two steps before the loop learn from all the rows. Both belong inside it.",
        "Compute the means, the spreads and the gaps from the rows in `train`. Then apply the "
        "results to the rows in both `train` and `test`.",
    ],
    praise="Each score now comes from a model that knew nothing of that row.",
)


def _sigmoid(scores: Array, y: Array, fault: str) -> Callable[[Array], Array]:
    plus, minus = np.sum(y == 1), np.sum(y == -1)
    if fault == "counts_swapped":
        plus, minus = minus, plus
    hard, offset = fault == "hard_targets", fault != "no_offset"
    t = (y == 1) if hard else np.where(y == 1, (plus + 1) / (plus + 2), 1 / (minus + 2))
    design = np.column_stack([scores, np.full(len(y), float(offset))])

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        z = design @ parameters
        return np.sum(np.logaddexp(0, z) - (1 - t) * z), (t - expit(-z)) @ design

    A, B = minimize(loss_and_gradient, np.zeros(2), jac=True).x
    return lambda new_scores: expit(-(A * new_scores + B))


def _calibrate(model: SVC, X: Array, y: Array, X_new: Array, fault: str = "") -> Array:
    scores = np.zeros(len(y))
    if fault == "model_ignored":
        model = SVC()
    scorer = SVC() if fault == "default_in_the_folds" else model
    if fault == "training_scores":
        scores = scorer.fit(X, y).decision_function(X)
    else:
        folds = KFold(5) if fault == "plain_folds" else StratifiedKFold(5)
        for train, held in folds.split(X, y):
            score = scorer.predict if fault == "labels_for_scores" else scorer.decision_function
            scorer.fit(X[train], y[train])
            scores[held] = score(X[held])
    if fault != "last_fold":
        model.fit(X, y)
    q = _sigmoid(scores, y, fault)(model.decision_function(X_new))
    return 1 - q if fault == "other_class" else q


def _to_calibrate() -> list[tuple[SVC, Array, Array, Array]]:
    cases = []
    for sizes, model, m in [((13, 7), SVC(C=3, gamma=1), 3), ((20, 40), SVC(C=10, gamma=2), 15)]:
        X, y = make_moons(sizes, noise=0.3, random_state=0)
        cases.append((model, X, 2 * y - 1, make_moons(m, noise=0.3, random_state=1)[0]))
    # Another kernel, three features, rows in the order of their labels, and one new row.
    y = np.repeat([1, -1], [14, 11])
    X = np.random.default_rng(0).normal(size=(25, 3)) + 0.5 * y[:, None]
    return [*cases, (SVC(kernel="linear", C=0.5), X, y, np.array([[2.0, 1.5, -1.0]]))]


calibrate = Exercise(
    "06.4",
    "Calibrate",
    Matches(
        lambda model, X, y, X_new: _calibrate(model, X, y, X_new),
        _to_calibrate,
        rule="A and B should minimise (6.5), minus sign included, with the targets (6.6) and "
        "scores from five unshuffled folds. Then (6.4) is applied to the scores of `model` fitted "
        "on all the rows.",
        tolerance=3e-3,  # room for any optimiser's default stopping rule
    ),
    mistakes=[
        Mistake(name, message, partial(_calibrate, fault=name))
        for name, message in {
            "training_scores": "Your sigmoid fits the scores of rows that the SVM was trained on. "
            "The SVM has adapted to those rows, so their scores are not like those of new rows.",
            "labels_for_scores": "Your sigmoid fits predicted labels, and it needs the scores "
            "themselves. In scikit-learn, `predict` gives labels, and so does `cross_val_predict` "
            "by default.",
            "hard_targets": "Your sigmoid fits the targets 0 and 1, so it is too steep. On few "
            "rows, Platt's targets (6.6) make a visible difference.",
            "other_class": "That is the probability of the class −1: it falls as the score rises. "
            "In (6.4) and (6.5), q is the probability of the class +1.",
            "no_offset": "Your sigmoid always gives one half at a score of zero. It needs its "
            "second parameter, to move sideways.",
            "counts_swapped": "Your sigmoid fits targets that have n₊ and n₋ in each other's "
            "place. In (6.6), each class's target depends on its own size.",
            "model_ignored": "These are the probabilities for an `SVC()` with its default values, "
            "and not for the `model` that you were given.",
            "default_in_the_folds": "Your sigmoid fits the held-out scores of a default `SVC()`, "
            "but is applied to the scores of `model`. A sigmoid only suits the kind of model that "
            "it was fitted for.",
            "plain_folds": "Your folds are five consecutive blocks of rows. For a classifier, "
            "`cv=5` gives every fold the same fraction of each class.",
            "last_fold": "Your new scores are those of the last fold's SVM, which saw only four "
            "fifths of the rows. They should come from an SVM that has seen them all.",
        }.items()
    ],
    hints=[
        '`cross_val_predict` with `method="decision_function"` does the first step.',
        "Write (6.5) as a function of one array that holds A and B, and give it to `minimize`, "
        "starting from zeros.",
        "`cross_val_predict` works on copies, so `model` is still unfitted afterwards. Fit it, and "
        "put its scores for `X_new` through (6.4).",
    ],
    praise="You have rebuilt `CalibratedClassifierCV`.",
)

EXERCISES = [balanced_weights, count_votes, fix_the_leaks, calibrate]
