"""Checks for lesson 22: kernel PCA and spectral clustering."""

from collections import Counter
from functools import partial

import numpy as np
from sklearn.decomposition import KernelPCA

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, rbf


def _distance(
    K: Array,
    K_new: Array,
    K_self: Array,
    alpha: Array,
    b: Array,
    with_mean: bool = True,
    with_bias: bool = True,
) -> Array:
    """By the coefficients (22.7), where the worked solution uses Pythagoras' theorem."""
    beta = with_mean / len(K) + (K_new @ alpha + with_bias * b) @ alpha.T
    return K_self - 2 * np.sum(beta * K_new, axis=1) + np.sum(beta @ K * beta, axis=1)


def _from_the_mean(K: Array, K_new: Array, K_self: Array, alpha: Array, b: Array) -> Array:
    return _distance(K, K_new, K_self, 0 * alpha, 0 * b)


def _projections() -> list[tuple[Array, ...]]:
    on_a_line = np.array([[1.0, 3.0], [3.0, 9.0]])  # the points (1, 0) and (3, 0); new: (5, 2)
    new = np.array([[5.0, 15.0]]), np.array([29.0])
    cases: list[tuple[Array, ...]] = [
        (on_a_line, *new, np.array([[-0.5], [0.5]]), np.array([-2.0]))
    ]
    rng = np.random.default_rng(0)
    for n, m, count in [(7, 4, 2), (12, 5, 3)]:
        X = rng.normal(0.5, size=(n + m, 3))
        whole = (1 + X @ X.T / 3) ** 2
        K = whole[:n, :n]
        model = KernelPCA(count, kernel="precomputed").fit(K)
        alpha = model.eigenvectors_ / np.sqrt(model.eigenvalues_)
        cases.append((K, whole[n:, :n], whole.diagonal()[n:], alpha, -K.mean(axis=0) @ alpha))
    return cases


distance = Exercise(
    "22.1",
    "How far is a point from its projection?",
    Matches(
        _distance,
        _projections,
        rule="Each result is the squared distance, in the feature space, from φ(x) to (22.7).",
    ),
    mistakes=[
        Mistake(
            "from_the_mean",
            "That equals the squared distance from φ(x) to the mean of the features. The "
            "projection is nearer: it also has the parts along the components.",
            _from_the_mean,
        ),
        Mistake(
            "from_the_origin",
            "That equals K(x, x) minus the squared scores. But K(x, x) is the squared distance "
            "from the origin, and the scores are measured from the mean of the features.",
            lambda K, K_new, K_self, alpha, b: K_self - np.sum((K_new @ alpha + b) ** 2, axis=1),
        ),
        Mistake(
            "no_mean",
            "That equals the result for β without its 1/n. That term puts the mean of the features "
            "back into the projection.",
            partial(_distance, with_mean=False),
        ),
        Mistake(
            "no_bias",
            "That equals the result for scores without their bias. The bias is what centres them.",
            partial(_distance, with_bias=False),
        ),
        Mistake(
            "one_for_itself",
            "That equals the result for K(x, x) = 1. This holds for the RBF kernel, but not for "
            "every kernel.",
            lambda K, K_new, K_self, alpha, b: _distance(K, K_new, K_self**0, alpha, b),
        ),
    ],
    hints=[
        "Multiply out the squared distance. Every dot product of features is a kernel value.",
        "One way: find β from (22.7). The three terms are K(x, x), a sum with `K_new`, and βᵀKβ.",
    ],
    praise="A point that the components cannot describe is unlike the training data.",
)


def _step(
    X: Array, beta: Array, z: Array, x: Array, sigma: float, omega: float, power: int = 2
) -> Array:
    weights = np.r_[beta * rbf(X, z[None], sigma)[:, 0], omega * sigma**power]
    return np.average(np.vstack([X, x]), axis=0, weights=weights)


def _not_divided(X: Array, beta: Array, z: Array, x: Array, sigma: float, omega: float) -> Array:
    total = beta @ rbf(X, z[None], sigma)[:, 0]
    return _step(X, beta, z, x, sigma, 0) + omega * sigma**2 * x / total


def _steps() -> list[tuple[Array, Array, Array, Array, float, float]]:
    two = np.array([[0.0], [2.0]])
    cases = [(two, np.array([0.25, 0.75]), np.array([1.0]), np.array([3.0]), 2.0, 0.5)]
    rng = np.random.default_rng(0)
    for n, p, sigma, omega in [(6, 2, 0.8, 0.3), (9, 4, 1.7, 0.05)]:
        z, x = rng.normal(size=(2, p)) / 2
        cases.append((rng.normal(size=(n, p)), rng.uniform(-0.2, 1, n), z, x, sigma, omega))
    return cases


stay_near = Exercise(
    "22.2",
    "A pre-image that stays near the input",
    Matches(
        _step,
        _steps,
        rule="The new z makes the gradient zero, if the kernel values stay those of the old z.",
    ),
    mistakes=[
        Mistake(
            "as_in_the_lesson",
            "That equals a step of (22.8), in which ω has no part. The new term has a gradient "
            "too.",
            lambda X, beta, z, x, sigma, omega: _step(X, beta, z, x, sigma, 0),
        ),
        Mistake(
            "no_width",
            "That equals the step in which x has the weight ω. The kernel's gradient has a factor "
            "1/σ². It cancelled in (22.8), but the new term does not have it.",
            partial(_step, power=0),
        ),
        Mistake(
            "lost_factor_2",
            "That equals the right step for twice this ω. Each of the two terms of the gradient "
            "has a factor 2, and the kernel's own gradient has 1/σ².",
            lambda X, beta, z, x, sigma, omega: _step(X, beta, z, x, sigma, 2 * omega),
        ),
        Mistake(
            "wrong_sign",
            "That equals the right step for −ω, which rewards moving away from x. The kernel's "
            "gradient has x_i − z, and the squared distance has minus twice the kernel.",
            lambda X, beta, z, x, sigma, omega: _step(X, beta, z, x, sigma, -omega),
        ),
        Mistake(
            "old_z_in_the_cost",
            "That equals the step with the current z in the gradient of ‖z − x‖². Only the kernel "
            "values are treated as known. Every other z is the unknown.",
            lambda X, beta, z, x, sigma, omega: _not_divided(X, beta, z, x - z, sigma, omega),
        ),
        Mistake(
            "not_divided",
            "That equals the step with the new weight in the numerator alone. The gradient of "
            "‖z − x‖² contains z as well as x.",
            _not_divided,
        ),
        Mistake(
            "kernel_at_the_input",
            "That equals the step with the kernel values of x. They must be those of the current "
            "z, or a second step would change nothing.",
            lambda X, beta, z, x, sigma, omega: _step(X, beta, x, x, sigma, omega),
        ),
    ],
    hints=[
        "The gradient of ω‖z − x‖² is 2ω(z − x). The lesson has the gradient of the kernel.",
        "Set the whole gradient to zero, multiply by σ²/2, and collect the terms in z.",
    ],
    praise="The input joins the weighted mean as one more image.",
)


def _normalised_cut(
    K: Array, groups: Array, by_size: bool = False, with_diagonal: bool = True
) -> float:
    edges = K if with_diagonal else K - np.diag(K.diagonal())
    members = np.equal.outer(np.unique(groups), groups).astype(float)
    between = members @ edges @ members.T
    volumes = between.sum(axis=1)
    return np.sum((volumes - between.diagonal()) / (members.sum(axis=1) if by_size else volumes))


def _over_edges_inside(K: Array, groups: Array) -> float:
    members = np.equal.outer(np.unique(groups), groups)
    return sum(K[inside][:, ~inside].sum() / K[inside][:, inside].sum() for inside in members)


def _divisions() -> list[tuple[Array, Array]]:
    three = np.array([[1.0, 0.75, 0.25], [0.75, 1.0, 0.5], [0.25, 0.5, 1.0]])
    X = np.random.default_rng(0).normal(size=(9, 2))
    return [
        (three, np.array([0, 0, 1])),
        (rbf(X[:7], X[:7]), np.array([1, 0, 1, 1, 0, 1, 1])),
        (rbf(X, X, 1.5), np.array([2, 0, 1, 2, 2, 0, 1, 2, 0])),
    ]


normalised_cut = Exercise(
    "22.3",
    "The normalised cut",
    Matches(
        _normalised_cut,
        _divisions,
        rule="Each group adds its cut, divided by the sum of the degrees of its points.",
    ),
    mistakes=[
        Mistake(
            "by_size",
            "That equals each cut divided by the number of points in its group, which is called "
            "the ratio cut. The normalised cut counts each point by its degree.",
            partial(_normalised_cut, by_size=True),
        ),
        Mistake(
            "no_diagonal",
            "That equals the result for degrees without K_ii, as in scikit-learn. The lesson's "
            "degree is the sum of a whole row.",
            partial(_normalised_cut, with_diagonal=False),
        ),
        Mistake(
            "volume_without_the_cut",
            "That equals each cut divided by the weight of the edges inside its group. A degree "
            "counts every edge of a point, also those that leave the group.",
            _over_edges_inside,
        ),
        Mistake(
            "edges_inside",
            "That equals the sum of the shares that stay inside the groups. A cut is the weight "
            "of the edges that leave.",
            lambda K, groups: len(set(groups)) - _normalised_cut(K, groups),
        ),
    ],
    hints=[
        "`inside = groups == g` marks the points of group g, and `~inside` marks the others.",
        "The rows `K[inside]` hold every edge of the group. Which of their columns leave it?",
    ],
    praise="Each group's term is the ratio (22.12), for an α of zeros and ones.",
)


def _assign(
    scores: Array,
    new_scores: Array,
    from_new: bool = False,
    ties_to_last: bool = False,
    extra_words: int = 1,
    by_signs: bool = False,
) -> Array:
    patterns = Counter(map(tuple, np.sign(new_scores if from_new else scores)))
    words = [word for word, _ in patterns.most_common(scores.shape[1] + extra_words)]
    matches = np.sign(new_scores) @ np.transpose(sorted(words) if by_signs else words)
    if ties_to_last:
        return len(words) - 1 - matches[:, ::-1].argmax(axis=1)
    return matches.argmax(axis=1)


def _by_size_of_scores(scores: Array, new_scores: Array) -> Array:
    patterns = Counter(map(tuple, np.sign(scores))).most_common(scores.shape[1] + 1)
    return np.argmax(new_scores @ np.array([word for word, _ in patterns]).T, axis=1)


def _scores() -> list[tuple[Array, Array]]:
    cases = [(np.array([[-0.5], [0.2], [0.9]]), np.array([[-0.1], [-0.3], [0.4]]))]
    rng = np.random.default_rng(0)
    for columns in (2, 3):
        patterns = 1 - 2 * np.array(list(np.ndindex((2,) * columns)))
        repeats = 1 + rng.permutation(len(patterns))  # all different, so that the order is certain
        signs = rng.permutation(np.repeat(patterns, repeats, axis=0))
        new_signs = np.repeat(patterns, 1 + rng.permutation(len(patterns)), axis=0)
        scores, new_scores = (s * rng.uniform(0.1, 2, s.shape) for s in (signs, new_signs))
        cases.append((scores, new_scores))
    return cases


code_words = Exercise(
    "22.4",
    "More than two clusters",
    Matches(
        _assign,
        _scores,
        rule="Cluster 0 has the most frequent pattern of signs in training. A new point joins the "
        "code word that differs from it in the fewest signs, and a tie goes to the lower number.",
    ),
    mistakes=[
        Mistake(
            "words_from_new_points",
            "That equals the result for code words counted among the new points. Then the cluster "
            "of one point would depend on which others came with it.",
            partial(_assign, from_new=True),
        ),
        Mistake(
            "ties_to_the_smaller",
            "That equals the result when a tie goes to the higher number. The lower number is the "
            "larger cluster, which is the better guess.",
            partial(_assign, ties_to_last=True),
        ),
        Mistake(
            "one_word_too_few",
            "That equals the result for as many code words as components. One component already "
            "separates two clusters.",
            partial(_assign, extra_words=0),
        ),
        Mistake(
            "numbered_by_signs",
            "That equals the result for code words numbered in the order of their signs, as "
            "`np.unique` sorts them. Number 0 must be the most frequent.",
            partial(_assign, by_signs=True),
        ),
        Mistake(
            "scores_for_signs",
            "That equals the code word nearest to the scores themselves. Here only their signs "
            "count, as the components can have different scales.",
            _by_size_of_scores,
        ),
    ],
    hints=[
        "`np.unique(signs, axis=0, return_counts=True)` gives each pattern of signs and its count.",
        "With N columns, keep the N + 1 most frequent patterns. Count the signs in which each new "
        "point differs from each, and use `argmin`, which takes the first of equal values.",
    ],
    praise="The code words and (22.6) are a whole clustering model, with a `predict`.",
)

EXERCISES = [distance, stay_near, normalised_cut, code_words]
