"""Checks for lesson 09: from a QP to a linear system."""

import numpy as np
from scipy.spatial.distance import cdist

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, bordered, lssvm, rbf, regression_data

translate = Exercise(
    "09.1",
    "Translate scikit-learn's gamma",
    Matches(
        lambda gamma_sk: (2 * gamma_sk) ** -0.5,
        lambda: [(8.0,), (0.02,), (0.5,), (37.0,)],
        rule="With your σ, 1/(2σ²) should come back to `gamma_sk`.",
    ),
    mistakes=[
        Mistake(
            "no_root",
            "You have returned σ², the square of the width. `sigma` is a distance, like x itself.",
            lambda g: 1 / (2 * g),
        ),
        Mistake(
            "no_factor_2",
            "That is the width for exp(−‖x − z‖²/σ²), which some books use. The course's kernel "
            "divides by 2σ².",
            lambda g: g**-0.5,
        ),
        Mistake(
            "wrong_direction",
            "Your result is 1/(2 `gamma_sk`²), the formula that turns a σ into scikit-learn's "
            "`gamma`. You are given the `gamma`, so solve (9.10) for σ.",
            lambda g: 1 / (2 * g**2),
        ),
        Mistake(
            "upside_down",
            "That is 1/σ. A larger `gamma_sk` means a narrower kernel, and yours gets wider.",
            lambda g: (2 * g) ** 0.5,
        ),
    ],
    hints=[
        "Both libraries compute exp(−factor × ‖x − z‖²). That factor must be the same in both.",
        "Start from equation (9.10), get σ² alone on one side, and finish with `np.sqrt`.",
    ],
    praise="A large `gamma` in scikit-learn is a small σ here.",
)


def _system(K: Array, y: Array, gamma: float) -> tuple[Array, Array]:
    return bordered(K + np.eye(len(y)) / gamma), np.r_[0, y]


def _problems() -> list[tuple[Array, Array, float]]:
    cases = [(np.array([[1.0, 0.5], [0.5, 1.0]]), np.array([3.0, 7.0]), 4.0)]
    for n, gamma in [(5, 0.3), (12, 50.0)]:
        X, y = regression_data(n, 2, seed=n)
        cases.append((rbf(X, X), y, gamma))
    X, y = regression_data(4, 2)
    return [*cases, (X @ X.T, y - 3, 2.0)]  # K has no ones on its diagonal, and y has both signs


build = Exercise(
    "09.2",
    "Build the bordered system",
    Matches(
        _system,
        _problems,
        returns=("A", "rhs"),
        rule="The first row should say Σα = 0, and the others b + (K + I/γ)α = y.",
    ),
    mistakes=[
        Mistake(
            "gamma_for_its_inverse",
            "You add γ to the diagonal. What is added stands for the error, and α = γe. A larger "
            "γ makes errors cost more, so it should make them smaller, not larger.",
            lambda K, y, gamma: _system(K, y, 1 / gamma),
        ),
        Mistake(
            "added_everywhere",
            "Your matrix has 1/γ added to every entry of K. Row i holds the error of point i and "
            "of no other point, so only one entry in each row should change.",
            lambda K, y, gamma: (bordered(K + 1 / gamma), np.r_[0, y]),
        ),
        Mistake(
            "no_errors",
            "Your matrix has plain K, with no term in γ. Without that term no error is allowed, "
            "and the curve has to pass through every noisy point.",
            lambda K, y, gamma: _system(K, y, np.inf),
        ),
        Mistake(
            "one_in_the_corner",
            "The first row of your matrix gives b + Σα. The bias does not appear in condition "
            "(9.4): look at the top-left corner.",
            lambda K, y, gamma: (bordered(K + np.eye(len(y)) / gamma, corner=1), np.r_[0, y]),
        ),
        Mistake(
            "zero_at_the_end",
            "The zero is at the wrong end of `rhs`, so each row is paired with another row's "
            "target. Which row of the matrix says Σα = 0?",
            lambda K, y, gamma: (_system(K, y, gamma)[0], np.r_[y, 0]),
        ),
        Mistake(
            "no_border",
            "Your border is all zeros, so b appears in no equation, and nothing makes the αs sum "
            "to zero.",
            lambda K, y, gamma: (bordered(K + np.eye(len(y)) / gamma, border=0), np.r_[0, y]),
        ),
        Mistake(
            "error_in_the_corner",
            "Your matrix has 1/γ in its top-left corner too. That term is a point's error, and "
            "the first row belongs to no point.",
            lambda K, y, gamma: (bordered(K) + np.eye(len(y) + 1) / gamma, np.r_[0, y]),
        ),
        Mistake(
            "rhs_too_short",
            "Your `rhs` is just y, with no entry for the first row. If you wrote `[0] + y`: `+` "
            "joins two lists, but with an array it adds.",
            lambda K, y, gamma: (_system(K, y, gamma)[0], y),
        ),
    ],
    hints=[
        "The matrix has four blocks: a corner, a row, a column and an n × n square.",
        "Make an (n + 1) × (n + 1) array and fill it by slices. `A[1:, 1:]` is the square.",
        "`np.eye(n)` is the identity matrix. `np.concatenate` joins a list such as `[0]` to `y`.",
    ],
    praise="Solving this system is all the training that an LS-SVM needs.",
)


def _audit(K: Array, y: Array, gamma: float, alpha: Array, b: float) -> tuple[float, float]:
    return abs(alpha.sum()), np.abs(alpha - gamma * (y - K @ alpha - b)).max()


def _claims() -> list[tuple[Array, Array, float, Array, float]]:
    tiny, *larger = _problems()
    claims = [(*tiny, np.array([-2.0, 1.0]), 4.0)]
    for K, y, gamma in larger:
        alpha, b = lssvm(K, y, gamma)
        claims += [(K, y, gamma, alpha, b), (K, y, gamma, alpha + 0.1, b), (K, y, gamma, -alpha, 1)]
    return claims


audit = Exercise(
    "09.3",
    "Audit a solution",
    Matches(
        _audit,
        _claims,
        returns=("sum_gap", "error_gap"),
        rule="Each gap is an absolute value, zero for a true solution. The errors are y minus "
        "(9.9) at the training points.",
    ),
    mistakes=[
        Mistake(
            "no_bias",
            "Your `error_gap` leaves out the bias, so even a true solution fails your test. The "
            "prediction (9.9) has two parts.",
            lambda K, y, gamma, alpha, b: _audit(K, y, gamma, alpha, 0),
        ),
        Mistake(
            "error_backwards",
            "Your `error_gap` is the largest |α + γe|, as if the errors had the opposite sign. By "
            "(9.6), an error is what you must add to the prediction to reach the target.",
            lambda K, y, gamma, alpha, b: _audit(K, y, -gamma, alpha, b),
        ),
        Mistake(
            "ridge_in_the_prediction",
            "Your `error_gap` is that of predictions made with K + I/γ. The I/γ term of the "
            "system stands for the errors, and is no part of f.",
            lambda K, y, gamma, alpha, b: _audit(K + np.eye(len(y)) / gamma, y, gamma, alpha, b),
        ),
        Mistake(
            "sum_of_sizes",
            "Your `sum_gap` is the sum of the absolute values of the αs. Condition (9.4) is that "
            "positive and negative ones cancel, so they must be added with their signs.",
            lambda K, y, gamma, alpha, b: (abs(alpha).sum(), _audit(K, y, gamma, alpha, b)[1]),
        ),
        Mistake(
            "signed_sum",
            "Your `sum_gap` can be negative. A sum below zero is as wrong as one above, and a gap "
            "is an absolute value.",
            lambda K, y, gamma, alpha, b: (alpha.sum(), _audit(K, y, gamma, alpha, b)[1]),
        ),
        Mistake(
            "signed_maximum",
            "Your `error_gap` is the largest α − γe, with its sign, so it misses large negative "
            "differences. Each difference counts by its absolute value.",
            lambda K, y, g, alpha, b: (abs(alpha.sum()), max(alpha - g * (y - K @ alpha - b))),
        ),
        Mistake(
            "bias_added",
            "Your `error_gap` is that of the errors y − Kα + b. The whole prediction is "
            "subtracted from y, bias included.",
            lambda K, y, gamma, alpha, b: _audit(K, y, gamma, alpha, -b),
        ),
        Mistake(
            "size_of_the_maximum",
            "Your `error_gap` is the absolute value of the largest difference, so it misses large "
            "negative ones. It should be the largest of the absolute values.",
            lambda K, y, g, a, b: (abs(a.sum()), abs(max(a - g * (y - K @ a - b)))),
        ),
        Mistake(
            "circular_errors",
            "Your `error_gap` is zero even for a false claim, so it tests nothing. It should "
            "compare α with γ times the errors of the predictions (9.9).",
            lambda K, y, gamma, alpha, b: (abs(alpha.sum()), 0.0),
        ),
    ],
    hints=[
        "Row i of `K` holds the kernel between point i and every training point. What is (9.9) "
        "at point i, in terms of that row?",
        "One matrix-vector product and the bias give f at all the training points. The errors "
        "follow from it, and then `np.abs` and `.max()` give the gap.",
    ],
    praise="Checking a solution takes one matrix-vector product, far less than finding it.",
)


def _predict(X: Array, y: Array, X_new: Array, gamma: float, sigma: float, bias: int = 1) -> Array:
    alpha, b = lssvm(rbf(X, X, sigma), y, gamma)
    return rbf(X_new, X, sigma) @ alpha + bias * b


def _predict_unsquared(X: Array, y: Array, X_new: Array, gamma: float, sigma: float) -> Array:
    K, K_new = (np.exp(-cdist(rows, X) / (2 * sigma**2)) for rows in (X, X_new))
    alpha, b = lssvm(K, y, gamma)
    return K_new @ alpha + b


def _predict_row_sums(X: Array, y: Array, X_new: Array, gamma: float, sigma: float) -> Array:
    return _predict(X.sum(1, keepdims=True), y, X_new.sum(1, keepdims=True), gamma, sigma)


def _predict_bias_last(X: Array, y: Array, X_new: Array, gamma: float, sigma: float) -> Array:
    alpha, b = lssvm(rbf(X, X, sigma), y, gamma)
    return rbf(X_new, X, sigma) @ np.r_[b, alpha[:-1]] + alpha[-1]


def _predict_transposed(X: Array, y: Array, X_new: Array, gamma: float, sigma: float) -> Array:
    alpha, b = lssvm(rbf(X, X, sigma), y, gamma)
    return rbf(X, X_new, sigma) @ alpha + b


def _tasks() -> list[tuple[Array, Array, Array, float, float]]:
    tasks = [(np.array([[0.0], [2.0]]), np.array([1.0, 5.0]), np.array([[0.5]]), 4.0, 2.0)]
    for n, m, p, gamma, sigma in [(8, 8, 2, 0.5, 0.7), (25, 6, 4, 30.0, 1.5)]:
        tasks.append((*regression_data(n, p), regression_data(m, p, seed=1)[0], gamma, sigma))
    return tasks


fit_and_predict = Exercise(
    "09.4",
    "Fit and predict",
    Matches(
        _predict,
        _tasks,
        rule="Each prediction is Σ α_i K(x_i, x) + b, with α and b from the bordered system.",
    ),
    mistakes=[
        Mistake(
            "dropped_bias",
            "Every prediction is wrong by the same amount, the bias. The system has one more "
            "unknown than the αs, and (9.9) needs it too.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, sigma, bias=0),
        ),
        Mistake(
            "gamma_for_its_inverse",
            "Your predictions are those for 1/γ in place of γ. Your fit gets smoother as γ grows, "
            "and it should get closer to the data. What does (9.8) add to the diagonal?",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, 1 / gamma, sigma),
        ),
        Mistake(
            "no_factor_2",
            "Your kernel is too narrow by a factor of √2, so its exponent is twice the lesson's.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, sigma / 2**0.5),
        ),
        Mistake(
            "missing_brackets",
            "Your kernel's exponent is multiplied by σ², where it should be divided. In Python, "
            "`a / 2 * b` means (a / 2) × b.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, 1 / sigma),
        ),
        Mistake(
            "distance_not_squared",
            "Your kernel uses the distance between two points. The RBF kernel uses its square.",
            _predict_unsquared,
        ),
        Mistake(
            "the_other_gamma",
            "Your kernel uses `gamma`, as scikit-learn's would, and `sigma` has no effect. Here γ "
            "is the cost of errors, and is no part of the kernel.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, (2 * gamma) ** -0.5),
        ),
        Mistake(
            "two_squared",
            "Your kernel is too wide by a factor of √2, so its exponent is half the lesson's. In "
            "2σ², the square applies to σ alone.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, sigma * 2**0.5),
        ),
        Mistake(
            "sigma_not_squared",
            "Your kernel divides a squared distance by 2σ. But σ is a distance too, and the units "
            "have to cancel.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X_new, gamma, sigma**0.5),
        ),
        Mistake(
            "summed_before_squaring",
            "Your kernel has the square of the sum of the differences, so a difference in one "
            "feature can cancel a difference in another. A squared distance is a sum of squares.",
            _predict_row_sums,
        ),
        Mistake(
            "bias_last",
            "Your predictions take the last entry of the solution as b, and the others as α. Look "
            "at the order of the unknowns in (9.8).",
            _predict_bias_last,
        ),
        Mistake(
            "training_points",
            "These are the predictions for the training points. The task asks for those at "
            "`X_new`, which need the kernel between the new points and the training points.",
            lambda X, y, X_new, gamma, sigma: _predict(X, y, X, gamma, sigma),
        ),
    ],
    hints=[
        "There are four steps: the kernel matrix of X with itself, the bordered system, the "
        "solve, and equation (9.9).",
        "`X[:, None, :] - Z[None, :, :]` holds the difference of every pair of rows. Square it "
        "and sum over the last axis.",
        "The first entry of the solution is b and the rest is α. To predict you need a second "
        "kernel matrix, of shape (m, n).",
    ],
    praise="You have written a complete LS-SVM.",
)

EXERCISES = [translate, build, audit, fit_and_predict]
