"""Checks for lesson 10: LS-SVM classification."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

import numpy as np

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, bordered, lssvm, rbf

Task = tuple[Array, Array, Array, float]
Scorer = Callable[[Array, Array, Array, float], Array]


def _task(classes: list[int], n: int, m: int, gamma: float) -> Task:
    """K, labels, K_new and γ. The classes overlap, differ in size, and first appear as listed."""
    rng = np.random.default_rng(n)
    k = len(classes)
    codes = np.r_[np.arange(k), np.arange(n - k) % (k + 1) % k]
    X = rng.normal(size=(n, 2)) + codes[:, None]
    X_new = rng.normal(size=(m, 2)) + np.linspace(-0.5, k - 0.5, m)[:, None]
    return rbf(X, X, 1.5), np.array(classes)[codes], rbf(X_new, X, 1.5), gamma


def _signed_problems() -> list[tuple[Array, Array]]:
    tiny = np.array([[1.0, 0.5, 0.2], [0.5, 1.0, 0.4], [0.2, 0.4, 1.0]]), np.array([1, -1, 1])
    K, y, _, _ = _task([-1, 1], 9, 1, 1.0)
    return [tiny, (3 * K + 1, y)]


omega = Exercise(
    "10.1",
    "Put the labels into the kernel matrix",
    Matches(
        lambda K, y: np.outer(y, y) * K,
        _signed_problems,
        rule="An entry should keep its sign if its two points share a class, and change it if not.",
    ),
    mistakes=[
        Mistake(
            "labels_cancel",
            "This is K itself, with no sign changed. Do both factors of `y` run along the same "
            "axis, where they cancel as y² = 1?",
            lambda K, y: K,
        ),
        Mistake(
            "columns_only",
            "Each entry has the label of its column, but not that of its row, so your matrix is "
            "not even symmetric. Each entry belongs to two points.",
            lambda K, y: K * y,
        ),
        Mistake(
            "rows_only",
            "Each entry has the label of its row, but not that of its column. The second label "
            "comes from w, in (10.2).",
            lambda K, y: K * y[:, None],
        ),
        Mistake(
            "inner_product",
            "Your result is K times n, which is the dot product of y with itself. In NumPy, `@` "
            "between two one-dimensional arrays gives that single number, even with `.T`. Ω needs "
            "a product for every pair of labels.",
            lambda K, y: (y @ y) * K,
        ),
        Mistake(
            "matrix_product",
            "Your result is the matrix product of yyᵀ and K, so each entry adds up many entries "
            "of K. Each entry of Ω comes from one entry of K.",
            lambda K, y: np.outer(y, y) @ K,
        ),
        Mistake(
            "one_number",
            "Your result is one number, yᵀKy, the sum of all the entries of Ω. Keep the entries "
            "apart.",
            lambda K, y: y @ K @ y,
        ),
    ],
    hints=[
        "Entry (i, j) is K[i, j] times two labels: that of row i and that of column j.",
        "`y[:, None]` is a column and `y[None, :]` is a row. What does `*` do with each of them "
        "and a matrix?",
    ],
    praise="Ω is positive within a class and negative between classes, wherever K is positive.",
)


def _fitted() -> list[tuple[Array, Array, float]]:
    cases = [(np.array([3.0, -2.0, -1.0]), np.array([1, -1, 1]), 4.0)]
    for n, gamma in [(9, 0.5), (30, 20.0)]:
        K, y, _, _ = _task([-1, 1], n, 1, gamma)
        cases.append((lssvm(K, y, gamma)[0], y, gamma))
    return cases


read = Exercise(
    "10.2",
    "Read the coefficients",
    Matches(
        lambda beta, y, gamma: (y * beta, 1 - y * beta / gamma),
        _fitted,
        returns=("alpha", "margins"),
        rule="Your results should satisfy β = yα, condition (10.4) and the constraint of (10.1).",
    ),
    mistakes=[
        Mistake(
            "absolute_value",
            "Your αs are never negative. That is true of an `SVC`, but an LS-SVM's constraints are "
            "equalities, and a point beyond the margin has a negative multiplier.",
            lambda beta, y, gamma: (abs(beta), 1 - abs(beta) / gamma),
        ),
        Mistake(
            "beta_is_alpha",
            "Your `alpha` is β itself. The two are equal in regression, but in a classifier β is "
            "α multiplied by the label.",
            lambda beta, y, gamma: (beta, 1 - beta / gamma),
        ),
        Mistake(
            "errors_for_margins",
            "Your `margins` are the errors e. An error is how far y f(x) is below its target, so "
            "there is one more step.",
            lambda beta, y, gamma: (y * beta, y * beta / gamma),
        ),
        Mistake(
            "times_gamma",
            "Your `margins` are those of the errors e = γα. In (10.4) it is the error that is "
            "multiplied by γ.",
            lambda beta, y, gamma: (y * beta, 1 - y * beta * gamma),
        ),
        Mistake(
            "error_added",
            "In your `margins`, a positive error puts y f(x) above 1. In (10.1) a positive error "
            "means that it is below 1.",
            lambda beta, y, gamma: (y * beta, 1 + y * beta / gamma),
        ),
        Mistake(
            "scores_for_margins",
            "Your `margins` are f(x). The task asks for y f(x), which is positive for a correctly "
            "classified point of either class.",
            lambda beta, y, gamma: (y * beta, y - beta / gamma),
        ),
        Mistake(
            "errors_from_beta",
            "Your `margins` equal 1 − β/γ, so a label is lost or used once too often. In (10.4) "
            "the error is α/γ, and not β/γ. In (10.1) it is 1 − y f(x), and not y − f(x).",
            lambda beta, y, gamma: (y * beta, 1 - beta / gamma),
        ),
    ],
    hints=[
        "β = yα, and y² = 1. What do you get if you multiply β by y?",
        "Condition (10.4) turns α into the errors. The constraint in (10.1) ties each error to "
        "y f(x).",
    ],
    praise="The multipliers alone say where every training point lies.",
)


def _regress(K: Array, y: Array, K_new: Array, gamma: float, bias: int = 1) -> Array:
    beta, b = lssvm(K, y, gamma)
    return K_new @ beta + bias * b


def _with_omega(
    K: Array, y: Array, K_new: Array, gamma: float, in_matrix: bool = True, in_sum: bool = True
) -> Array:
    """Equations (10.7) and (10.5), with or without the labels in each."""
    block = np.outer(y, y) * K if in_matrix else K
    A = bordered(block + np.eye(len(y)) / gamma, border=y)
    solution = np.linalg.solve(A, np.r_[0, np.ones(len(y))])
    return K_new @ (solution[1:] * (y if in_sum else 1)) + solution[0]


def _signs(labels: Array) -> Array:
    return np.where(labels == labels.max(), 1, -1)


def _classify(
    K: Array,
    labels: Array,
    K_new: Array,
    gamma: float,
    score: Scorer = _regress,
    encode: Callable[[Array], Array] = _signs,
) -> tuple[Array, Array]:
    scores = score(K, encode(labels), K_new, gamma)
    return scores, np.where(scores > 0, labels.max(), labels.min())


def _decoded_as(negative: int, positive: int) -> Callable[..., tuple[Array, Array]]:
    def classify(*task: *Task) -> tuple[Array, Array]:
        scores = _classify(*task)[0]
        return scores, np.where(scores > 0, positive, negative)

    return classify


def _unsorted(K: Array, labels: Array, K_new: Array, gamma: float) -> tuple[Array, Array]:
    scores, predicted = _classify(K, labels, K_new, gamma)
    return (-scores if labels[0] == labels.max() else scores), predicted


def _two_classes() -> list[Task]:
    K = np.array([[1.0, 0.5, 0.2], [0.5, 1.0, 0.4], [0.2, 0.4, 1.0]])
    tiny = K, np.array([0, 1, 1]), np.array([[0.9, 0.3, 0.1], [0.1, 0.6, 0.8]]), 4.0
    larger = _task([8, 3], 12, 7, 5.0), _task([1, -1], 25, 9, 0.5), _task([-4, -1], 9, 4, 2.0)
    return [tiny, *larger, _task([1, 2], 8, 3, 3.0)]


classify = Exercise(
    "10.3",
    "A classifier for any two labels",
    Matches(
        lambda K, labels, K_new, gamma: _classify(K, labels, K_new, gamma),
        _two_classes,
        returns=("scores", "predicted"),
        rule="The scores are (10.5), with the larger label as +1 and the smaller as −1. The "
        "predictions are the caller's own labels.",
    ),
    mistakes=[
        Mistake(
            "raw_labels_in_omega",
            "Your scores are those of (10.7) with the labels unchanged. The derivation needs −1 "
            "and +1: a label of 0, for example, removes its point from Ω and from the prediction.",
            partial(_classify, score=_with_omega, encode=np.asarray),
        ),
        Mistake(
            "raw_labels_as_targets",
            "Your scores are a regression on the unchanged labels, so f = 0 is not half-way "
            "between the classes. The targets must be −1 and +1.",
            partial(_classify, encode=np.asarray),
        ),
        Mistake(
            "zero_one_targets",
            "Your scores are a regression on the targets 0 and 1, so f is near 0 in the middle of "
            "the negative class, and not at the boundary. The sign of f only means something with "
            "targets of −1 and +1.",
            partial(_classify, encode=lambda labels: 1.0 * (labels == labels.max())),
        ),
        Mistake(
            "assumes_zero_and_one",
            "Your scores are those of (10.7) with y = 2 × label − 1. That gives ±1 only if the "
            "labels are 0 and 1, and here they may be any two integers.",
            partial(_classify, score=_with_omega, encode=lambda labels: 2 * labels - 1),
        ),
        Mistake(
            "kernel_for_omega",
            "Your scores are those of a system that mixes the two forms, such as plain K inside a "
            "border of labels, or Ω inside a border of ones. (10.7) has the labels in both "
            "places, and (10.8) in neither.",
            partial(_classify, score=partial(_with_omega, in_matrix=False)),
        ),
        Mistake(
            "no_labels_in_the_sum",
            "Your scores are Σ α_i K(x_i, x) + b, with the α of (10.7). That α needs the labels "
            "beside it once, as in (10.5). The β of (10.8) has them in it already.",
            partial(_classify, score=partial(_with_omega, in_sum=False)),
        ),
        Mistake(
            "dropped_bias",
            "Every score is wrong by the same amount. The bias is part of f too.",
            partial(_classify, score=partial(_regress, bias=0)),
        ),
        Mistake(
            "signs_for_labels",
            "Your scores are right, but you always predict −1 and +1. The labels may be other "
            "numbers, and the caller wants those back.",
            _decoded_as(-1, 1),
        ),
        Mistake(
            "positions_for_labels",
            "Your scores are right, but you always predict 0 and 1. The labels may be other "
            "numbers, and the caller wants those back.",
            _decoded_as(0, 1),
        ),
        Mistake(
            "targets_assume_zero_and_one",
            "Your scores are a regression on 2 × label − 1, which turns 3 and 8 into 5 and 15. "
            "The targets must be −1 and +1, whatever the two labels are.",
            partial(_classify, encode=lambda labels: 2 * labels - 1),
        ),
        Mistake(
            "smaller_is_positive",
            "Every score has the wrong sign, as if the smaller label were +1. The larger label is "
            "the positive class.",
            partial(_classify, encode=lambda labels: -_signs(labels)),
        ),
        Mistake(
            "unsorted_labels",
            "Your scores have the wrong sign when the labels are 8 and 3. Neither the order of the "
            "rows nor that of a `set` says which label is the larger.",
            _unsorted,
        ),
    ],
    hints=[
        "There are three steps: turn the labels into ±1, solve a bordered system, and turn the "
        "signs of f back into labels.",
        "`np.unique(labels)` returns the two labels in order. `np.where(condition, a, b)` does "
        "both translations.",
        "Use one form only. Either use (10.7) and predict with (10.5), or use lesson 09's system "
        "and prediction with ±1 as the targets.",
    ],
    praise="Encode, solve, decode: that is all that `LSSVMClassifier` does for two classes.",
)


def _many_classes() -> list[Task]:
    K = np.array([[1.0, 0.5, 0.2], [0.5, 1.0, 0.4], [0.2, 0.4, 1.0]])
    tiny = K, np.array([0, 1, 2]), np.array([[0.9, 0.3, 0.1], [0.1, 0.6, 0.8]]), 4.0
    # A set puts 9 before 2 and 5, so an answer that never sorts is caught.
    return [tiny, _task([5, 9, 2], 16, 12, 0.3), _task([1, 4, 3, 2], 30, 20, 20.0)]


def _in_set_order(method: Scorer) -> Scorer:
    def reordered(K: Array, labels: Array, K_new: Array, gamma: float) -> Array:
        columns = np.searchsorted(np.unique(labels), list(set(labels)))
        return method(K, labels, K_new, gamma)[:, columns]

    return reordered


def _one_vs_rest(
    K: Array,
    labels: Array,
    K_new: Array,
    gamma: float,
    rest: int = -1,
    bias: int = 1,
    classes_of: Callable[[Array], Array] = np.unique,
) -> Array:
    targets = (np.where(labels == label, 1, rest) for label in classes_of(labels))
    return np.column_stack([_regress(K, y, K_new, gamma, bias) for y in targets])


def _labels_twice(K: Array, labels: Array, K_new: Array, gamma: float) -> Array:
    columns = []
    for y in np.where(np.unique(labels)[:, None] == labels, 1, -1):
        beta, b = lssvm(K, y, gamma)
        columns.append(K_new @ (y * beta) + b)
    return np.column_stack(columns)


def _one_bias(*task: *Task) -> Array:
    without = _one_vs_rest(*task, bias=0)
    return without + (_one_vs_rest(*task) - without)[0, 0]


one_vs_rest = Exercise(
    "10.4",
    "One-vs-rest from one solve",
    Matches(
        lambda K, labels, K_new, gamma: _one_vs_rest(K, labels, K_new, gamma),
        _many_classes,
        rule="Each column is an LS-SVM regression on +1 for one class and −1 for the rest, with "
        "the smallest label first.",
    ),
    mistakes=[
        Mistake(
            "zero_one_targets",
            "Your scores are those of the targets 1 for the class and 0 for the rest. The same "
            "class would win, but a score of 0 would no longer be the boundary between a class "
            "and the rest.",
            partial(_one_vs_rest, rest=0),
        ),
        Mistake(
            "dropped_bias",
            "Each of your columns is wrong by a constant. Each class has a bias, which is part of "
            "its f.",
            partial(_one_vs_rest, bias=0),
        ),
        Mistake(
            "one_bias_for_all",
            "Every one of your columns has the first class's bias. The classes share a matrix, "
            "but each has a solution of its own, bias included.",
            _one_bias,
        ),
        Mistake(
            "order_of_appearance",
            "Your columns follow the order in which the classes first appear, so shuffling the "
            "rows would change their meaning. They should be in increasing order of label.",
            partial(_one_vs_rest, classes_of=lambda labels: np.array([*dict.fromkeys(labels)])),
        ),
        Mistake(
            "labels_from_zero",
            "Your columns are those for the labels 0, 1, 2 and so on. The labels may be any "
            "integers, and a column for one that never occurs has only −1 to fit.",
            partial(_one_vs_rest, classes_of=lambda labels: np.arange(len(set(labels)))),
        ),
        Mistake(
            "set_order",
            "Your columns hold the right numbers in the wrong order, which is that of a Python "
            "`set` of the labels. A `set` is not sorted, though with small labels it often looks "
            "so.",
            _in_set_order(_one_vs_rest),
        ),
        Mistake(
            "labels_twice",
            "Your scores have each β multiplied by its target, as α is in (10.5). But β has the "
            "labels in it already.",
            _labels_twice,
        ),
    ],
    hints=[
        "Use the regression form (10.8). Its matrix is lesson 09's, and is the same for every "
        "class.",
        "Comparing `labels[:, None]` with `np.unique(labels)` gives an n × k table of True and "
        "False. Turn it into ±1, and put a row of zeros on top.",
        "The solution has shape (n + 1, k). Its first row holds the biases.",
    ],
    praise="Many classes take almost the same time as two.",
)


def _votes(
    K: Array,
    labels: Array,
    K_new: Array,
    gamma: float,
    cast: Callable[[Array], tuple[Array, Array]] = lambda f: (f <= 0, f > 0),
    others: int | None = None,
    bias: int = 1,
    smaller: int = -1,
    block: Callable[[Array, Array], Array] = lambda K, rows: K[rows][:, rows],
) -> Array:
    """One-vs-one. `others` is the target given to the rows that should have been left out."""
    classes, codes = np.unique(labels, return_inverse=True)
    votes = np.zeros((len(K_new), len(classes)))
    for low, high in combinations(range(len(classes)), 2):
        y = np.select([codes == low, codes == high], [smaller, 1], others or 0)
        rows = np.isin(codes, [low, high]) | (others is not None)
        f = _regress(block(K, rows), y[rows], K_new[:, rows], gamma, bias)
        votes[:, [low, high]] += np.column_stack(cast(f))
    return votes


one_vs_one = Exercise(
    "10.5",
    "Unmask the middle class",
    Matches(
        lambda K, labels, K_new, gamma: _votes(K, labels, K_new, gamma),
        _many_classes,
        rule="Each pair of classes has one model, with its bias, trained on the rows of those two "
        "classes. Its vote goes to the class that the sign of f stands for.",
    ),
    mistakes=[
        Mistake(
            "others_as_zero",
            "Your votes are those of models that keep the other classes' rows, with a target of "
            "0. That does not remove them: it asks the boundary to pass through them.",
            partial(_votes, others=0),
        ),
        Mistake(
            "others_as_negative",
            "Your votes are those of models that train on all the rows, with the pair's larger "
            "label against all the others. That is one-vs-rest again. A model should see only its "
            "own two classes.",
            partial(_votes, others=-1),
        ),
        Mistake(
            "votes_for_the_loser",
            "Every vote goes to the loser. Check which class of the pair you call +1 in "
            "training, and which gets the vote when f is positive.",
            partial(_votes, cast=lambda f: (f > 0, f <= 0)),
        ),
        Mistake(
            "pairs_twice",
            "Every count is doubled. Each pair of classes has one vote, and (a, b) is the same "
            "pair as (b, a).",
            lambda *task: 2 * _votes(*task),
        ),
        Mistake(
            "only_positive_votes",
            "Your counts hold only the wins of each pair's larger label, so the smallest label "
            "never gets a vote. A win for the smaller label is a vote too.",
            partial(_votes, cast=lambda f: (0 * f, f > 0)),
        ),
        Mistake(
            "scores_for_votes",
            "Your counts are sums of the values of f. A vote counts 1, however sure the model is.",
            partial(_votes, cast=lambda f: (-f, f)),
        ),
        Mistake(
            "dropped_bias",
            "Your votes are those of f without its bias, which matters most when one class of a "
            "pair is larger than the other.",
            partial(_votes, bias=0),
        ),
        Mistake(
            "set_order",
            "Your columns hold the right numbers in the wrong order, which is that of a Python "
            "`set` of the labels. A `set` is not sorted, though with small labels it often looks "
            "so.",
            _in_set_order(_votes),
        ),
        Mistake(
            "zero_one_targets",
            "Your votes are those of the targets 0 and 1, with which f is positive nearly "
            "everywhere and the larger label takes the vote. The boundary is at f = 0 only for "
            "targets of −1 and +1.",
            partial(_votes, smaller=0),
        ),
        Mistake(
            "diagonal_for_the_block",
            "Your votes are those of models that see only the diagonal of K. A model needs the "
            "kernel between every two of its points. In NumPy, `K[rows, rows]` takes the two "
            "lists of indices in pairs, and so gives diagonal entries.",
            partial(_votes, block=lambda K, rows: K[rows, rows]),
        ),
    ],
    hints=[
        "Start with an m × k array of zeros, and loop over each pair of classes once. Inside the "
        "loop is a two-class LS-SVM.",
        "If `rows` picks out the pair's points, their kernel matrix is `K[rows][:, rows]`. Which "
        "axis of `K_new` runs over training points?",
        "`f > 0` is an array of True and False, and you can add it to a column of counts.",
    ],
    praise="No model has to separate a class from neighbours on both sides, so none is masked.",
)

EXERCISES = [omega, read, classify, one_vs_rest, one_vs_one]
