"""Checks for lesson 20: function spaces and the representer theorem."""

from functools import partial

import numpy as np
from scipy.optimize import root

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, rbf


def _largest_gap(
    X: Array,
    beta: Array,
    Z: Array,
    beta_z: Array,
    x: Array,
    cross: float = -2,
    power: float = 0.5,
    diagonal_power: float = 0.5,
) -> tuple[float, float]:
    def product(A: Array, left: Array, B: Array, right: Array) -> float:
        return left @ (1 + A @ B.T) ** 2 @ right

    squared = product(X, beta, X, beta) + product(Z, beta_z, Z, beta_z)
    distance = (squared + cross * product(X, beta, Z, beta_z)) ** power
    return distance, distance * ((1 + x @ x) ** 2) ** diagonal_power


def _gap_of_these_two(
    X: Array, beta: Array, Z: Array, beta_z: Array, x: Array
) -> tuple[float, float]:
    difference = beta @ (1 + X @ x) ** 2 - beta_z @ (1 + Z @ x) ** 2
    return _largest_gap(X, beta, Z, beta_z, x)[0], abs(difference)


def _difference_of_norms(
    X: Array, beta: Array, Z: Array, beta_z: Array, x: Array
) -> tuple[float, float]:
    of_g, of_h = _largest_gap(X, beta, Z, 0 * beta_z, x), _largest_gap(X, 0 * beta, Z, beta_z, x)
    return abs(of_g[0] - of_h[0]), abs(of_g[1] - of_h[1])


def _pairs_of_sums() -> list[tuple[Array, ...]]:
    one, two = np.array([1.0]), np.array([2.0])
    cases: list[tuple[Array, ...]] = [(np.array([[1.0]]), two, np.array([[2.0]]), one, two)]
    rng = np.random.default_rng(0)
    for n, m, p in [(3, 5, 2), (6, 2, 3)]:
        shapes = [(n, p), (n,), (m, p), (m,), (p,)]
        cases.append(tuple(rng.normal(size=shape) for shape in shapes))
    return cases


distance = Exercise(
    "20.1",
    "The distance between two functions",
    Matches(
        _largest_gap,
        _pairs_of_sums,
        returns=("distance", "gap"),
        rule="`distance` is the norm of g − h, and `gap` is the bound (20.5) for that function.",
    ),
    mistakes=[
        Mistake(
            "no_cross_term",
            "Your distance equals √(‖g‖² + ‖h‖²). That is right only for orthogonal functions: it "
            "would put g at a positive distance from itself.",
            partial(_largest_gap, cross=0),
        ),
        Mistake(
            "cross_term_once",
            "Your squared distance equals ‖g‖² − ⟨g, h⟩ + ‖h‖². When you multiply out "
            "⟨g − h, g − h⟩, how many of the four terms hold both functions?",
            partial(_largest_gap, cross=-1),
        ),
        Mistake(
            "norm_of_the_sum",
            "Your distance equals the norm of g + h. A distance must be zero when h is g.",
            partial(_largest_gap, cross=2),
        ),
        Mistake(
            "squared",
            "Your distance equals the inner product of g − h with itself, which is the square of "
            "the norm.",
            partial(_largest_gap, power=1),
        ),
        Mistake(
            "unit_diagonal",
            "Your `gap` equals the distance. That is right when K(x, x) = 1, as for the RBF "
            "kernel, but this kernel's basis functions have other norms.",
            partial(_largest_gap, diagonal_power=0),
        ),
        Mistake(
            "diagonal_without_root",
            "Your `gap` equals the distance times K(x, x). That is the squared norm of K_x, and "
            "Cauchy–Schwarz multiplies two norms.",
            partial(_largest_gap, diagonal_power=1),
        ),
        Mistake(
            "difference_of_norms",
            "Your distance equals the difference between ‖g‖ and ‖h‖. Two different functions can "
            "have the same norm, as g and −g do.",
            _difference_of_norms,
        ),
        Mistake(
            "these_two_functions",
            "Your `gap` equals |g(x) − h(x)| for these two models. Another pair at the same "
            "distance can differ by more. Which inequality says how much?",
            _gap_of_these_two,
        ),
    ],
    hints=[
        "g − h is itself a sum of basis functions. What are its centres and its coefficients?",
        "`(1 + A @ B.T) ** 2` is the kernel between the rows of A and those of B. For the gap, "
        "apply (20.5) to g − h.",
    ],
    praise="One distance gives a bound at every input, and the kernel says how large it is.",
)


def _range(
    K: Array,
    values: Array,
    k_x: Array,
    k_xx: float,
    radius: float,
    spent: float = 1,
    known: float = 1,
    power: float = 0.5,
) -> tuple[float, float]:
    beta, projection = np.linalg.solve(K, np.column_stack([values, k_x])).T
    room = (radius**2 - spent * beta @ values) * (k_xx - known * projection @ k_x)
    return beta @ k_x - room**power, beta @ k_x + room**power


def _range_from_subtracted_norms(
    K: Array, values: Array, k_x: Array, k_xx: float, radius: float
) -> tuple[float, float]:
    rest = radius - np.sqrt(values @ np.linalg.solve(K, values))
    return _range(K, values, k_x, k_xx, rest, spent=0)


def _known_values() -> list[tuple[Array, Array, Array, float, float]]:
    cases = [(np.array([[2.0]]), np.array([4.0]), np.array([1.0]), 5.0, 4.0)]
    rng = np.random.default_rng(1)
    for n, scale in [(3, 0.6), (6, 2.5)]:
        points = rng.normal(size=(n + 1, 3))
        whole, beta = scale * rbf(points, points, 1.5), rng.normal(size=n)
        K = whole[:n, :n]
        cases.append((K, K @ beta, whole[n, :n], scale, 1.4 * np.sqrt(beta @ K @ beta)))
    return cases


between = Exercise(
    "20.2",
    "What can happen between the points?",
    Matches(
        _range,
        _known_values,
        returns=("lowest", "highest"),
        rule="The known values fix the projection of g. The orthogonal part may use what is left "
        "of the squared norm, and only the orthogonal part of K_x has an inner product with it.",
    ),
    mistakes=[
        Mistake(
            "whole_norm",
            "Your range is what an orthogonal part of norm `radius` would give. By (20.13), the "
            "projection has already used some of the squared norm.",
            partial(_range, spent=0),
        ),
        Mistake(
            "whole_basis_function",
            "Your range is what (20.5) gives for the orthogonal part. It is true, but too wide: "
            "at a training point it should shrink to one value. Can you split K_x too?",
            partial(_range, known=0),
        ),
        Mistake(
            "squared_half_width",
            "Half the width of your range equals the product of two squared norms. "
            "Cauchy–Schwarz multiplies the norms themselves.",
            partial(_range, power=1),
        ),
        Mistake(
            "subtracted_norms",
            "Your range is what an orthogonal part of norm `radius` minus the projection's "
            "norm would give. In (20.13) the squared norms add up, and not the norms.",
            _range_from_subtracted_norms,
        ),
    ],
    hints=[
        "(20.12) gives the projection of g from `values`. Its value at x is the middle of the "
        "range. By (20.13), how large can the norm of the rest of g be?",
        "K_x is a function too, and its values at the training points are `k_x`. So (20.12) gives "
        "its projection, and (20.13) the norm of its orthogonal part.",
        "The rest of g has, at x, the value ⟨g⊥, K_x⟩. The projection of K_x adds nothing to "
        "that. Apply Cauchy–Schwarz to the two orthogonal parts.",
    ],
    praise="That is an error bar from geometry alone, with no probability in it.",
)


def _expected_counts(
    K: Array, counts: Array, C: float, bias: bool = True, predict_with_bias: bool = True
) -> Array:
    def gaps(unknowns: Array) -> Array:
        beta, b = unknowns[:-1], unknowns[-1]
        return np.r_[beta - C * (counts - np.exp(K @ beta + b)), beta.sum() if bias else b]

    found = root(gaps, np.zeros(len(counts) + 1), method="lm").x
    return np.exp(K @ found[:-1] + (found[-1] if predict_with_bias else 0))


def _counts() -> list[tuple[Array, Array, float]]:
    cases = [(np.eye(2), np.array([1.0, 5.0]), 2.0)]
    rng = np.random.default_rng(2)
    for n, C in [(6, 0.3), (12, 1.5)]:
        X = rng.normal(size=(n, 2))
        cases.append((rbf(X, X), rng.poisson(np.exp(1 + np.sin(2 * X[:, 0]))).astype(float), C))
    return cases


poisson = Exercise(
    "20.3",
    "A fifth loss, for counts",
    Matches(
        _expected_counts,
        _counts,
        rule="Each result is exp(f_i), where β and b minimise (20.14) with the loss exp(f) − yf.",
        tolerance=1e-3,
    ),
    mistakes=[
        Mistake(
            "scores",
            "Your results equal the scores f_i. Those are the logarithms of the expected counts.",
            lambda K, counts, C: np.log(_expected_counts(K, counts, C)),
        ),
        Mistake(
            "no_bias",
            "Your results equal those of a model with b = 0. Its expected counts do not add up to "
            "the observed total, as the condition from a free b would make them.",
            partial(_expected_counts, bias=False),
        ),
        Mistake(
            "bias_left_out",
            "Your results equal exp(g(x_i)), with the right coefficients. The expected count is "
            "exp(f_i), and f has one more term than g.",
            partial(_expected_counts, predict_with_bias=False),
        ),
        Mistake(
            "cost_on_the_norm",
            "Your results equal those for the cost 1/C. In (20.14), C multiplies the loss, so a "
            "larger C should bring the fit closer to the counts.",
            lambda K, counts, C: _expected_counts(K, counts, 1 / C),
        ),
        Mistake(
            "no_half",
            "Your results equal those for the cost C/2. In (20.14), the squared norm has ½ in "
            "front of it, and the loss has C alone.",
            lambda K, counts, C: _expected_counts(K, counts, C / 2),
        ),
    ],
    hints=[
        "Differentiate exp(f) − yf in f, and put the result into (20.15).",
        "There are n + 1 unknowns and n + 1 equations. Write a function that returns how far each "
        "equation is from holding, and give it to `root`, with zeros as the start.",
    ],
    praise="One derivative has given you a new kernel method.",
)

EXERCISES = [distance, between, poisson]
