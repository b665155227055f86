"""Checks for lesson 03: kernels."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement, pairwise, permutations
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from lssvm_teach.course.checker import Diagnosis, Exercise, Matches, Mistake, NotYet, call, numbers
from lssvm_teach.course.checks.formulas import Array


def _tables() -> list[tuple[Array]]:
    rng = np.random.default_rng(0)
    small = np.array([[0.0, 4.0], [2.0, 6.0], [1.0, 5.0]])
    return [(small,), (rng.normal([0, 5, -2], [1, 3, 0.5], (8, 3)),), (rng.random((4, 7)),)]


default_gamma = Exercise(
    "03.1",
    "The default gamma",
    Matches(
        lambda X: 1 / (X.shape[1] * X.var()),
        _tables,
        rule="It should depend only on the `X` that is passed in: on its number of features, and "
        "on the spread of all its entries together.",
    ),
    mistakes=[
        Mistake(
            "by_column",
            "Your gamma comes from the variance of each column on its own. That would be better, "
            'as it ignores a shift, but `"scale"` treats all the entries as one list.',
            lambda X: 1 / X.var(axis=0).sum(),
        ),
        Mistake(
            "one_for_each_column",
            "You return a gamma for each feature. `SVC` has just one, which they all share.",
            lambda X: 1 / (X.shape[1] * X.var(axis=0)),
        ),
        Mistake(
            "standard_deviation",
            "Your gamma has the standard deviation in its denominator. Gamma multiplies a squared "
            "distance, so it has to cancel squared units.",
            lambda X: 1 / (X.shape[1] * X.std()),
        ),
        Mistake(
            "rows_for_features",
            "Your gamma has the number of rows in its denominator. A squared distance is a sum "
            "over the features, and does not grow when there are more points.",
            lambda X: 1 / (len(X) * X.var()),
        ),
        Mistake(
            "missing_brackets",
            "Your gamma grows with the spread of the data, but data that is spread out needs a "
            "wider kernel. Python reads `1 / a * b` as (1 / a) × b.",
            lambda X: X.var() / X.shape[1],
        ),
        Mistake(
            "auto",
            'That is `gamma="auto"`, which ignores how spread out the data is.',
            lambda X: 1 / X.shape[1],
        ),
        Mistake(
            "two_features",
            "Your gamma is the one for two features, however many columns `X` has.",
            lambda X: 1 / (2 * X.var()),
        ),
        Mistake(
            "features_not_counted",
            "Your gamma depends on the spread, but not on the number of features. Each one adds a "
            "term to a squared distance.",
            lambda X: 1 / X.var(),
        ),
        Mistake(
            "upside_down",
            "Your number grows with the spread of the data, as a width would. But a large gamma "
            "means a narrow kernel.",
            lambda X: X.shape[1] * X.var(),
        ),
        Mistake(
            "sample_variance",
            "Nearly. Your variance divides by one less than the number of entries, and "
            "scikit-learn's divides by the number itself.",
            lambda X: 1 / (X.shape[1] * X.var(ddof=1)),
        ),
    ],
    hints=[
        "Two things go into it: how many features there are, and how spread out the entries are.",
        "`X.shape[1]` counts the features. With no `axis`, `X.var()` uses all the entries "
        "together.",
    ],
    praise="A grid from a hundredth of this to a hundred times it is a good place to search.",
)


def _rbf(X: Array, Z: Array, gamma_sk: float) -> Array:
    return np.exp(-gamma_sk * cdist(X, Z, "sqeuclidean"))


def _expanded(X: Array, Z: Array, gamma_sk: float, cross: float = -2, power: int = 2) -> Array:
    lengths = np.linalg.norm(X, axis=1)[:, None] ** power + np.linalg.norm(Z, axis=1) ** power
    return np.exp(-gamma_sk * (lengths + cross * X @ Z.T))


def _point_sets() -> list[tuple[Array, Array, float]]:
    rng = np.random.default_rng(0)
    return [
        (np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]]), 0.25),
        (rng.normal(size=(4, 3)), rng.normal(size=(4, 3)), 0.1),
        (rng.normal(size=(6, 1)), rng.normal(size=(2, 1)), 2.0),
    ]


vectorised_rbf = Exercise(
    "03.2",
    "A vectorised RBF kernel",
    Matches(
        _rbf,
        _point_sets,
        rule="Entry [i, j] is exp(−gamma_sk × the squared distance from X[i] to Z[j]): 1 for "
        "equal points, and less for any others.",
    ),
    mistakes=[
        Mistake(
            "no_factor_2",
            "Two equal points do not get a kernel of 1. When you multiply out (x − z)ᵀ(x − z), "
            "count how often xᵀz appears.",
            partial(_expanded, cross=-1),
        ),
        Mistake(
            "lengths_not_squared",
            "Your exponent holds the lengths of x and z. But xᵀx is the square of a length.",
            partial(_expanded, power=1),
        ),
        Mistake(
            "cross_term_added",
            "Your exponent holds ‖x + z‖². Points that lie in the same direction should come out "
            "closer together, not further apart.",
            partial(_expanded, cross=2),
        ),
        Mistake(
            "distance_not_squared",
            "Your exponent holds the distance. The RBF kernel uses its square.",
            lambda X, Z, g: np.exp(-g * cdist(X, Z)),
        ),
        Mistake(
            "no_minus",
            "Your kernel grows as two points move apart. The RBF kernel should fall towards 0.",
            lambda X, Z, g: _rbf(X, Z, -g),
        ),
        Mistake(
            "fixed_gamma",
            "Your kernel is the one for a gamma of 0.5, whatever `gamma_sk` is.",
            lambda X, Z, g: _rbf(X, Z, 0.5),
        ),
        Mistake(
            "summed_over_all_rows",
            "Each of your exponents holds the squared lengths of all the rows. It should hold only "
            "those of its own x and z.",
            lambda X, Z, g: np.exp(-g * ((X**2).sum() + (Z**2).sum() - 2 * X @ Z.T)),
        ),
        Mistake(
            "matrices_for_lengths",
            "Your exponent holds dot products between different rows of `X`, as `X @ X.T` does. "
            "The term xᵀx needs each row only with itself.",
            lambda X, Z, g: np.exp(-g * (X @ X.T + Z @ Z.T - 2 * X @ Z.T)),
        ),
        Mistake(
            "squared_twice",
            "Your exponent holds the fourth power of the distance. (x − z)ᵀ(x − z) is the square "
            "already.",
            lambda X, Z, g: np.exp(-g * cdist(X, Z) ** 4),
        ),
    ],
    hints=[
        "(x − z)ᵀ(x − z) has three different terms. One needs only x, one only z, and one both.",
        "`X @ Z.T` holds xᵀz for every pair, and `(X**2).sum(axis=1)` holds xᵀx for every row.",
        "Adding an array of shape (m, 1) to one of shape (1, n) gives shape (m, n). "
        "`v[:, None]` turns a vector into a column.",
    ],
    praise="With one matrix product, this is how fast libraries compute the kernel.",
)


def _dot_products(features: Any, X: Array, Z: Array) -> dict[str, Array]:
    """What two separate calls give as a kernel, whatever columns the learner chose."""
    mapped = []
    for rows in (X, Z):
        result = call(features, rows)
        try:
            width = len(result[0])
        except (TypeError, LookupError):
            width = 0
        if not width or len(result) != len(rows):
            raise NotYet("Your function should return a matrix, with a row for each row of `X`.")
        mapped.append(numbers(result, (len(rows), width)))
    if mapped[0].shape[1] != mapped[1].shape[1]:
        raise NotYet(
            "Your number of columns changes with the number of rows. Each row of the result "
            "should be made from one row of `X`, and from nothing else."
        )
    return {"features(X) @ features(Z).T": mapped[0] @ mapped[1].T}


def _features(
    X: Array,
    constant: float = 1,
    linear: float = 2**0.5,
    cross: float = 2**0.5,
    pairs: Callable[..., Any] = combinations,
) -> Array:
    products = [cross * a * b for a, b in pairs(X.T, 2)]
    return np.column_stack([np.full(len(X), constant), linear * X, X**2, *products])


def _inputs() -> list[tuple[Array, Array]]:
    rng = np.random.default_rng(0)
    larger = [(rng.normal(size=(4, p)), rng.normal(size=(6, p))) for p in (1, 3, 5)]
    return [(np.array([[1.0, 2.0]]), np.array([[3.0, 1.0]])), *larger]


quadratic_map = Exercise(
    "03.3",
    "The quadratic feature map",
    Matches(
        _features,
        _inputs,
        through=_dot_products,
        rule="It should equal `(1 + X @ Z.T) ** 2`, for any number of features.",
    ),
    mistakes=[
        Mistake(
            "no_factors",
            "Your dot products have the right terms, all with weight 1. Multiply out (1 + xᵀz)²: "
            "some of its terms appear twice.",
            lambda X: _features(X, linear=1, cross=1),
        ),
        Mistake(
            "two_for_its_root",
            "Some terms come out twice as large as they should be. A factor in φ is used twice in "
            "the dot product, once from x and once from z.",
            lambda X: _features(X, linear=2, cross=2),
        ),
        Mistake(
            "no_products",
            "No term of your dot products mixes two different features, so your map could not "
            "solve XOR. The square of a sum is more than the sum of the squares.",
            lambda X: _features(X, cross=0),
        ),
        Mistake(
            "products_twice",
            "Each product of two different features counts twice as much as it should. One column "
            "with the factor √2 is enough for both orders of the pair.",
            lambda X: _features(X, pairs=permutations),
        ),
        Mistake(
            "no_constant",
            "Every dot product is too small by exactly 1. What should φ give when x is all zeros?",
            lambda X: _features(X, constant=0),
        ),
        Mistake(
            "degree_two_only",
            "That is the map of (xᵀz)². The 1 inside the bracket adds terms of lower degree.",
            lambda X: _features(X, constant=0, linear=0),
        ),
        Mistake(
            "products_unweighted",
            "The products of two different features count for only half of what they should. How "
            "often does each appear in (xᵀz)²?",
            lambda X: _features(X, cross=1),
        ),
        Mistake(
            "squares_twice",
            "The square of each feature counts three times in your dot products. In (xᵀz)², a "
            "feature meets itself only once.",
            lambda X: _features(X, pairs=combinations_with_replacement),
        ),
        Mistake(
            "neighbours_only",
            "Your dot products mix each feature only with its neighbours. In (xᵀz)², the first "
            "also meets the third.",
            lambda X: _features(X, pairs=lambda columns, _: pairwise(columns)),
        ),
    ],
    hints=[
        "(1 + xᵀz)² = 1 + 2xᵀz + (xᵀz)². Find columns for each of the three parts.",
        "Write out (xᵀz)² for three features. Which terms appear once, and which twice?",
        "`itertools.combinations(range(p), 2)` lists each pair of different features once, and "
        "`np.column_stack` joins columns.",
    ],
    praise="Your columns grow like p², and the kernel gets their dot product in p multiplications.",
)


def _symmetric(K: Array) -> bool:
    return bool(abs(K - K.T).max() <= 1e-8 * abs(K).max())


def _semi_definite(K: Array, allowance: float = 1e-8) -> bool:
    return bool(np.linalg.eigvalsh(K)[0] >= -allowance * abs(K).max())


def _matrices() -> list[tuple[Array]]:
    X = np.random.default_rng(0).normal(size=(6, 2))
    # Stand-ins for rounding errors, large enough to have the same sign on every computer.
    rounded = X @ X.T - 1e-11 * np.eye(6)
    lopsided = _rbf(X, X, 1) + 1e-12 * np.eye(6, k=1)
    indefinite = np.array([[1.0, 2.0], [2.0, 1.0]])
    matrices = [
        indefinite,
        np.array([[2.0, -1.0], [-1.0, 2.0]]),
        np.array([[2.0, 1.0], [0.0, 2.0]]),
        np.array([[1.0, 0.9, 0.0], [0.9, 1.0, 0.9], [0.0, 0.9, 1.0]]),
        np.kron(np.eye(2), indefinite),  # two negative eigenvalues, so a positive determinant
        np.diag([0.0, -1.0]),  # no leading principal minor is negative
        np.pad(indefinite, (1, 0)),  # nor here, and nor is any entry
        _rbf(X, X, 0.5),
        X @ X.T - 1e-5 * np.eye(6),
        rounded,
        lopsided,
        1e9 * rounded,
        1e-12 * indefinite,
    ]
    return [(K,) for K in matrices]


def _judge_gram_test(answer: Any, mistakes: Sequence[Mistake]) -> None:
    rule = "Could this K be a table of dot products, to within the tolerance? See (3.6)."
    Matches(lambda K: _symmetric(K) and _semi_definite(K), _matrices, rule)(answer, mistakes)
    # These come last, or they would hide the main fault of every answer that uses `np.allclose`.
    if call(answer, 1e-12 * np.array([[2.0, 1.0], [0.0, 2.0]])):
        raise Diagnosis("tiny_and_lopsided")
    if call(answer, np.array([[2.0, 1.000001], [1.0, 2.0]])):
        raise NotYet(
            "Nearly. You pass [[2, 1.000001], [1, 2]], which differs from its transpose by 50 "
            "times the task's tolerance. Note that `np.allclose` and `np.isclose` allow a relative "
            "error of 1e-5 as well as `atol`, unless `rtol` is set."
        )


gram_test = Exercise(
    "03.4",
    "Test a Gram matrix",
    _judge_gram_test,
    mistakes=[
        Mistake(
            "entries_for_eigenvalues",
            "On these tests, you pass a symmetric matrix exactly when it has no negative entry. A "
            "dot product may well be negative, and a matrix of positive entries may still make "
            "βᵀKβ negative.",
            lambda K: _symmetric(K) and K.min() >= 0,
        ),
        Mistake(
            "symmetry_only",
            "You pass every symmetric matrix in these tests. Some of them would give a vector a "
            "negative squared length: see (3.6).",
            _symmetric,
        ),
        Mistake(
            "no_symmetry",
            "You pass a matrix in which K[i, j] is not K[j, i], and no dot product depends on "
            "the order. Eigenvalues will not tell you about that.",
            _semi_definite,
        ),
        Mistake(
            "no_allowance",
            "You reject a true kernel matrix whose lowest eigenvalue is zero except for rounding. "
            "That is the usual case when there are more points than features.",
            lambda K: _symmetric(K) and _semi_definite(K, 0),
        ),
        Mistake(
            "exact_symmetry",
            "You reject a matrix that differs from its transpose by a rounding error. That fault "
            "needs a tolerance too.",
            lambda K: np.array_equal(K, K.T) and _semi_definite(K),
        ),
        Mistake(
            "fixed_allowance",
            "Your answer changes when K is multiplied by a huge or a tiny positive number. It "
            "should not: whatever you compare with the tolerance must grow with K just as the "
            "tolerance does.",
            lambda K: _symmetric(K) and np.linalg.eigvalsh(K)[0] >= -1e-8,
        ),
        Mistake(
            "determinant",
            "On these tests, your answers follow the determinant. That is the product of the "
            "eigenvalues, so it can hide a negative one behind a zero or a second negative one.",
            lambda K: _symmetric(K) and np.linalg.det(K) >= -1e-8 * abs(K).max(),
        ),
        Mistake(
            "tiny_and_lopsided",
            "Nearly. You pass 1e-12 × [[2, 1], [0, 2]], which is far from symmetric for its size. "
            "The tolerance for symmetry must shrink with K. The default `atol` of `np.allclose`, "
            "for example, does not.",
        ),
    ],
    hints=[
        "A matrix of dot products has two properties. Test each of them.",
        "Work out the tolerance first, from `np.abs(K).max()`. Then look at `K - K.T` and at "
        "`np.linalg.eigvalsh(K)`.",
    ],
    praise="Run this on any kernel that you invent, before you trust an `SVC` with it.",
)

Kernel = Callable[[Any, Any], float]


def _table(kernel: Kernel, rows: list, columns: list) -> Array:
    return np.array([[kernel(row, column) for column in columns] for row in rows])


def _fit(kernel: Kernel, train: list, y: Array, C: float, name: str = "precomputed") -> SVC:
    return SVC(kernel=name, C=C).fit(_table(kernel, train, train), y)


def _scores(
    kernel: Kernel, train: list, y: Array, new: list, C: float, name: str = "precomputed"
) -> Array:
    return _fit(kernel, train, y, C, name).decision_function(_table(kernel, new, train))


def _shared_pairs(word: str, other: str) -> int:
    return len(set(pairwise(f" {word} ")) & set(pairwise(f" {other} ")))


def _support_columns_only(kernel: Kernel, train: list, y: Array, new: list, C: float) -> Array:
    model = _fit(kernel, train, y, C)
    return model.decision_function(_table(kernel, new, train)[:, model.support_])


def shared_letters(word: str, other: str) -> int:
    return len(set(word) & set(other))


def shorter_length(word: str, other: str) -> int:
    return min(len(word), len(other))


def share_of_letters(word: str, other: str) -> float:
    return shared_letters(word, other) / (len(word) * len(other))


def _vocabularies() -> list[tuple[Kernel, list[str], Array, list[str], float]]:
    few, many = ["the", "then", "casa", "cosa"], ["a", "to", "sea", "word", "seven", "letters"]
    labels = np.array([-1, -1, 1, 1])
    return [
        (shared_letters, few, labels, ["hen", "case"], 10.0),
        (shared_letters, few, labels, ["hat", "nose", "oath", "cane"], 0.2),
        (shorter_length, many, np.repeat([-1, 1], 3), ["it", "four", "longer"], 5.0),
        (share_of_letters, few, labels, ["hen", "case"], 10.0),
    ]


words = Exercise(
    "03.5",
    "Classify words",
    Matches(
        _scores,
        _vocabularies,
        rule="Each score is (3.4): the kernel between a new item and the training items, "
        "weighted by β, plus b.",
        tolerance=5e-3,  # SVC stops within 1e-3 of the optimum, and another solver may go closer
    ),
    mistakes=[
        Mistake(
            "new_against_new",
            "Your scores come from the kernel between the new items themselves. The model knows "
            "only its training items, and (3.4) is a sum over those.",
            lambda k, train, y, new, C: _fit(k, train, y, C).decision_function(_table(k, new, new)),
        ),
        Mistake(
            "transposed",
            "Your second matrix is transposed. `SVC` gives one score for each row that it is "
            "given.",
            lambda k, train, y, new, C: _fit(k, train, y, C).decision_function(
                _table(k, train, new)
            ),
        ),
        Mistake(
            "support_columns_only",
            "`SVC` gets only as many columns as it has support vectors. It picks those out by "
            "their places in the training list, so it needs a column for every training item.",
            _support_columns_only,
        ),
        Mistake(
            "matrix_as_features",
            "Your scores are those of an RBF kernel that takes the rows of the kernel matrix as "
            "features. `SVC` does that unless it is told that they are kernel values already.",
            lambda k, train, y, new, C: _scores(k, train, y, new, C, "rbf"),
        ),
        Mistake(
            "kernel_passed_to_svc",
            "The items themselves are being read as numbers. `SVC` tries that with whatever it is "
            "given, so it needs a matrix of kernel values in their place.",
            lambda k, train, y, new, C: SVC(kernel=k, C=C).fit(train, y).decision_function(new),
        ),
        Mistake(
            "labels_for_scores",
            "You return the predicted labels, which are only the signs of the scores.",
            lambda k, train, y, new, C: _fit(k, train, y, C).predict(_table(k, new, train)),
        ),
        Mistake(
            "default_C",
            "Your scores are those for C = 1, whichever `C` you are given. A kernel matrix says "
            "nothing about the cost of slack.",
            lambda k, train, y, new, C: _scores(k, train, y, new, 1),
        ),
        Mistake(
            "kernel_ignored",
            "Your scores are those for `shared_pairs`, whichever `kernel` you are given. The "
            "checker passes in other kernels.",
            lambda k, *rest: _scores(_shared_pairs, *rest),
        ),
        Mistake(
            "whole_lists",
            "`SVC` gets one number where it wants a matrix. One call of `kernel` compares two "
            "single items, and gives one entry of that matrix.",
            lambda k, train, y, new, C: SVC(kernel="precomputed").fit(k(train, train), y),
        ),
    ],
    hints=[
        'You need `SVC(kernel="precomputed")` and two matrices, one to fit and one to score.',
        "The two have shapes (n, n) and (m, n). In both, column j belongs to `train[j]`.",
        "`[[kernel(a, b) for b in columns] for a in rows]` makes such a matrix from two lists.",
    ],
    praise="You have trained an SVM on things that are not vectors.",
)

EXERCISES = [default_gamma, vectorised_rbf, quadratic_map, gram_test, words]
