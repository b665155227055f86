"""Checks for lesson 15: tuning without refitting."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lssvm_teach.course.checker import Exercise, Matches, Mistake
from lssvm_teach.course.checks.formulas import Array, bordered, rbf, regression_data


def _matrix_M(K: Array, gamma: float | Array) -> Array:
    """M of (15.1), which is also the lower-right block of the bordered matrix's inverse."""
    return np.linalg.inv(bordered(K + np.eye(len(K)) / gamma))[1:, 1:]


def _H_inverse(K: Array, gamma: float | Array) -> Array:
    return np.linalg.inv(K + np.eye(len(K)) / gamma)


def _problems() -> list[tuple[Array, Array, float]]:
    tiny = np.array([[1.0, 0.5, 0.0], [0.5, 1.0, 0.25], [0.0, 0.25, 1.0]])
    cases = [(tiny, np.array([3.0, 7.0, 4.0]), 4.0)]
    for n, gamma in [(7, 0.5), (12, 30.0)]:
        X, y = regression_data(n, 2, seed=n)
        cases.append((rbf(X, X), y, gamma))
    return cases


def _fits() -> list[tuple[Array, Array, Array]]:
    return [(y, _matrix_M(K, gamma) @ y, _matrix_M(K, gamma)) for K, y, gamma in _problems()]


predictions = Exercise(
    "15.1",
    "Predict each row without itself",
    Matches(
        lambda y, alpha, M: y - alpha / np.diag(M),
        _fits,
        rule="Each target, minus its prediction, should be the residual of (15.2).",
    ),
    mistakes=[
        Mistake(
            "residuals",
            "Those are the residuals, the amounts by which the predictions miss. The task asks "
            "for the predictions themselves.",
            lambda y, alpha, M: alpha / np.diag(M),
        ),
        Mistake(
            "wrong_side",
            "Your predictions miss by the right amounts, but on the wrong side of the targets. A "
            "positive residual means that the prediction was too low.",
            lambda y, alpha, M: y + alpha / np.diag(M),
        ),
        Mistake(
            "multiplied",
            "Your predictions miss by α_i times M_ii. A small M_ii belongs to an isolated point, "
            "which should be missed by more when it is left out, not by less.",
            lambda y, alpha, M: y - alpha * np.diag(M),
        ),
        Mistake(
            "whole_matrix",
            "Your result is a matrix, with a division by every entry of M. Each row needs just one "
            "entry of M.",
            lambda y, alpha, M: y - alpha / M,
        ),
        Mistake(
            "targets_for_multipliers",
            "Your predictions miss by y_i / M_ii. Look again at the top of the fraction in (15.2).",
            lambda y, alpha, M: y - y / np.diag(M),
        ),
        Mistake(
            "M_applied_twice",
            "Your predictions have Mα in place of α. `alpha` is My already, so that applies M "
            "twice.",
            lambda y, alpha, M: y - M @ alpha / np.diag(M),
        ),
        Mistake(
            "missing_brackets",
            "Your result is (y_i − α_i) / M_ii. In (15.2) only the multiplier is divided, and not "
            "the target.",
            lambda y, alpha, M: (y - alpha) / np.diag(M),
        ),
    ],
    hints=[
        "Equation (15.2) gives the residual. How did the lesson define a residual?",
        "`np.diag(M)` holds all the M_ii, and `/` divides two arrays entry by entry.",
    ],
    praise="That is the work of n fits, from one.",
)


def _residuals(
    K: Array, y: Array, gamma: float | Array, matrix: Callable[..., Array] = _matrix_M
) -> Array:
    M = matrix(K, gamma)
    return M @ y / np.diag(M)


def _broadcast_M(K: Array, prices: Array) -> Array:
    """(15.1) as the lesson computes it, since this H is not symmetric and other routes differ."""
    H_inverse = np.linalg.inv(K + 1 / prices)
    eta = H_inverse.sum(axis=1)
    return H_inverse - np.outer(eta, eta) / eta.sum()


def _dot_product_M(K: Array, prices: Array) -> Array:
    H_inverse = _H_inverse(K, prices)
    eta = H_inverse.sum(axis=1)
    return H_inverse - eta @ eta / eta.sum()


def _weighted(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
    r = _residuals(K, y, gamma * v)
    return r, np.sqrt(np.average(r**2, weights=v))


def _found_by(residuals: Callable[..., Array]) -> Callable[..., tuple[Array, float]]:
    """Wrong residuals beside the right error, so that they are recognised however summed up."""
    return lambda K, y, gamma, v: (residuals(K, y, gamma, v), _weighted(K, y, gamma, v)[1])


def _summed_up_by(error: Callable[[Array, Array], float]) -> Callable[..., tuple[Array, float]]:
    """The right residuals, with another formula for their error."""

    def imitation(K: Array, y: Array, gamma: float, v: Array) -> tuple[Array, float]:
        r = _weighted(K, y, gamma, v)[0]
        return r, error(r, v)

    return imitation


weighted = Exercise(
    "15.2",
    "Leave-one-out with weights",
    Matches(
        _weighted,
        lambda: [(K, y, g, np.resize([2, 0.5, 1, 4, 3], len(y))) for K, y, g in _problems()],
        returns=("residuals", "error"),
        rule="Each residual should be what a weighted fit to the other rows misses that row by, "
        "and `error` counts each squared residual v_i times.",
    ),
    mistakes=[
        Mistake(
            "unweighted_fit",
            "These are the residuals of an unweighted fit. The weights change the curve itself, "
            "and not only the average at the end.",
            _found_by(lambda K, y, g, v: _residuals(K, y, g)),
        ),
        Mistake(
            "weights_upside_down",
            "Your residuals are those for the weights 1/v_i, so rows with large weights count for "
            "less. The more that H adds to a row's diagonal entry, the larger that row's error can "
            "be. So a large weight must add less.",
            _found_by(lambda K, y, g, v: _residuals(K, y, g / v)),
        ),
        Mistake(
            "dot_for_outer",
            "Your residuals have the number ηᵀη in place of the matrix ηηᵀ in (15.1). In NumPy, "
            "`@` between one-dimensional arrays is the dot product, even with `.T`.",
            _found_by(lambda K, y, g, v: _residuals(K, y, g * v, _dot_product_M)),
        ),
        Mistake(
            "no_bias",
            "Your residuals are those for H⁻¹ in place of M. That is leave-one-out for a model "
            "with no bias, such as `KernelRidge`.",
            _found_by(lambda K, y, g, v: _residuals(K, y, g * v, _H_inverse)),
        ),
        Mistake(
            "diagonal_of_H_inverse",
            "Your residuals are α divided by the diagonal of H⁻¹, and not that of M. The bias also "
            "shifts when a row is left out, and the second term of (15.1) accounts for that.",
            _found_by(lambda K, y, g, v: _matrix_M(K, g * v) @ y / np.diag(_H_inverse(K, g * v))),
        ),
        Mistake(
            "training_errors",
            "These are the training errors. Each row has helped to fit the curve that predicts it.",
            _found_by(lambda K, y, g, v: _matrix_M(K, g * v) @ y / (g * v)),
        ),
        Mistake(
            "added_to_every_row",
            "Your residuals are those for an H in which every row of K gains the whole vector of "
            "1/(γv_i). That is how NumPy adds a vector to a matrix. Only the diagonal should gain "
            "anything.",
            _found_by(lambda K, y, g, v: _residuals(K, y, g * v, _broadcast_M)),
        ),
        Mistake(
            "prices_on_the_diagonal",
            "Your residuals are those for an H whose diagonal gains the costs γv_i themselves. A "
            "higher cost should allow a row less error, not more.",
            _found_by(lambda K, y, g, v: _residuals(K, y, 1 / (g * v))),
        ),
        Mistake(
            "weighted_residuals",
            "Each of your residuals is v_i times what it should be. A residual is a plain "
            "difference, in the units of y, whatever its row's weight is.",
            _found_by(lambda K, y, g, v: v * _residuals(K, y, g * v)),
        ),
        Mistake(
            "predictions",
            "Those are the leave-one-out predictions. This task asks what they miss the targets "
            "by.",
            _found_by(lambda K, y, g, v: y - _residuals(K, y, g * v)),
        ),
        Mistake(
            "squared_weights",
            "The residuals are right, but `error` squares the weights along with them. A row of "
            "weight 3 then counts nine times.",
            _summed_up_by(lambda r, v: np.sqrt(np.sum((v * r) ** 2) / v.sum())),
        ),
        Mistake(
            "unweighted_error",
            "The residuals are right, but `error` treats all rows alike. A row of weight 3 should "
            "count as three rows there too.",
            _summed_up_by(lambda r, v: np.sqrt(np.mean(r**2))),
        ),
        Mistake(
            "divided_by_n",
            "The residuals are right, but `error` has the number of rows in place of the sum of "
            "the weights. These weights do not add up to that.",
            _summed_up_by(lambda r, v: np.sqrt(np.mean(v * r**2))),
        ),
    ],
    hints=[
        "The proof of (15.2) never used the value on the diagonal of H. So only H changes.",
        "By (10.10), entry i of the diagonal gains 1/(γ v_i). Build M from that H by (15.1).",
    ],
    praise="The same formula works for any weights.",
)


def _counts(
    eigenvalues: Array,
    q: Array,
    y: Array,
    gammas: Array,
    residuals: Callable[[Array, Array, float], Array] | None = None,
    is_wrong: Callable[[Array, Array], Array] = lambda y, r: y * r > 1,
) -> Array:
    K, residuals = q * eigenvalues @ q.T, residuals or _residuals
    return np.array([is_wrong(y, residuals(K, y, gamma)).sum() for gamma in gammas])


def _labelled() -> list[tuple[Array, Array, Array, Array]]:
    cases = []
    for n, sigma, gammas in [
        (4, 1, [0.1, 10]),
        (18, 0.6, [0.03, 0.4, 5]),
        (25, 1.2, [2, 0.2, 900]),
        # Counts are often equal by chance. Many scores near zero tell similar formulas apart.
        (7, 0.3, [0.02, 0.3, 1, 3, 20, 400]),
        (60, 0.5, [0.01, 0.1, 1, 10, 100, 1000]),
    ]:
        rng = np.random.default_rng(n)
        y = np.where(np.arange(n) % 3 == 0, -1.0, 1.0)
        X = rng.normal(size=(n, 2)) + 0.5 * y[:, None]
        eigenvalues, q = np.linalg.eigh(rbf(X, X, sigma))
        cases.append((eigenvalues, q, y, np.array(gammas)))
    return cases


path = Exercise(
    "15.3",
    "A classifier's whole path",
    Matches(
        lambda eigenvalues, q, y, gammas: _counts(eigenvalues, q, y, gammas),
        _labelled,
        rule="Each count should be what you would get by refitting without each row in turn.",
    ),
    mistakes=[
        Mistake(
            "training_mistakes",
            "Your counts are those of the mistakes on the training rows, each of which influenced "
            "its own score. The leave-one-out residual is larger than the training error.",
            partial(_counts, residuals=lambda K, y, g: _matrix_M(K, g) @ y / g),
        ),
        Mistake(
            "no_bias",
            "Your counts are those of a model with no bias. With a bias, both the coefficients and "
            "the diagonal of M have a term that is made from η.",
            partial(_counts, residuals=partial(_residuals, matrix=_H_inverse)),
        ),
        Mistake(
            "diagonal_of_H_inverse",
            "Your counts are those for the diagonal of H⁻¹ in place of M_ii. That is only the "
            "first term of (15.4).",
            partial(
                _counts, residuals=lambda K, y, g: _matrix_M(K, g) @ y / np.diag(_H_inverse(K, g))
            ),
        ),
        Mistake(
            "gamma_for_its_inverse",
            "Your counts are those for 1/γ in place of γ. H adds 1/γ to each eigenvalue of K.",
            lambda eigenvalues, q, y, gammas: _counts(eigenvalues, q, y, 1 / gammas),
        ),
        Mistake(
            "sign_of_the_residual",
            "Your counts are those of the rows whose label and residual have opposite signs. The "
            "residual is not the score. It is the label minus the score.",
            partial(_counts, is_wrong=lambda y, r: y * r < 0),
        ),
        Mistake(
            "counts_the_right_ones",
            "Your counts are those of the rows that are classified correctly. A row is wrong when "
            "its label times its score is negative.",
            partial(_counts, is_wrong=lambda y, r: y * r < 1),
        ),
        Mistake(
            "size_of_the_residual",
            "Your counts are those of the residuals larger than 1 in size. A score of 2.5 misses "
            "the label +1 by more than that, and still has the label's sign.",
            partial(_counts, is_wrong=lambda y, r: abs(r) > 1),
        ),
        Mistake(
            "every_row",
            "Every count is the number of rows. A row is wrong only if its score and its label "
            "have opposite signs: the two need not be equal.",
            partial(_counts, is_wrong=lambda y, r: y - r != y),
        ),
        Mistake(
            "booleans_against_labels",
            "Your counts take every row of the negative class as wrong, whatever its score. In "
            "Python, False equals 0, and so never equals the label −1.",
            partial(_counts, is_wrong=lambda y, r: (y - r > 0) != y),
        ),
        Mistake(
            "negative_scores",
            "Your counts are those of the negative scores. For a row whose label is −1, a negative "
            "score is no mistake.",
            partial(_counts, is_wrong=lambda y, r: y - r < 0),
        ),
        Mistake(
            "no_row",
            "Your counts are those for the label plus the residual, in place of the score. The "
            "score is the label minus the residual.",
            partial(_counts, is_wrong=lambda y, r: y * r < -1),
        ),
        Mistake(
            "rms",
            "That is the RMS of the residuals, as in the lesson. Here we want a count of the rows "
            "that are misclassified.",
            lambda eigenvalues, q, y, gammas: np.sqrt(
                _counts(eigenvalues, q, y, gammas, is_wrong=lambda y, r: r**2) / len(y)
            ),
        ),
        Mistake(
            "rows_for_columns",
            "Your results are those for the transpose of `q`, as if its rows were the "
            "eigenvectors. They are its columns.",
            lambda eigenvalues, q, y, gammas: _counts(eigenvalues, q.T, y, gammas),
        ),
    ],
    hints=[
        "By (10.8), the classifier is regression on the labels. Find the residuals as for "
        "regression, with (15.3) and (15.4).",
        "`q.T @ y` holds every q_jᵀy, and `q @ c` sums the eigenvectors with the coefficients c.",
        "The score is the label minus the residual. A row is wrong if label times score is "
        "negative.",
    ],
    praise="One eigendecomposition has done the work of a whole grid search over γ.",
)


def _evidence(K: Array, Y: Array, gamma: float, slip: str = "") -> tuple[Array, Array]:
    """The right answer, or the one with the named slip in it."""
    H, H_inverse = K + np.eye(len(K)) / gamma, _H_inverse(K, gamma)
    free = len(K) if slip == "n" else len(K) - 1
    M = H_inverse if slip == "no bias" else _matrix_M(K, gamma)
    s_squared = np.diag(Y.T @ M @ Y) / free
    if slip == "pooled":
        s_squared = np.full(Y.shape[1], s_squared.sum())
    log_det = np.log(np.linalg.det(H)) if slip == "det" else np.linalg.slogdet(H).logabsdet
    if slip == "sign":
        log_det = 1.0
    if slip == "half det":
        log_det /= 2
    from_b = 0 if slip == "no eta" else np.log(H_inverse.sum())
    one = 0 if slip == "no one" else 1
    log_evidence = -(free * (one + np.log(2 * np.pi * s_squared)) + log_det + from_b) / 2
    return log_evidence, np.sqrt(s_squared / gamma)


def _altered(change: Callable[..., tuple[Array, Array]]) -> Callable[..., tuple[Array, Array]]:
    return lambda K, Y, gamma: change(*_evidence(K, Y, gamma), gamma)


def _many_targets() -> list[tuple[Array, Array, float]]:
    cases = [(K, np.column_stack([y, 10 * y[::-1]]), gamma) for K, y, gamma in _problems()]
    X, y = regression_data(100, 1)
    return [*cases, (rbf(X, X), np.column_stack([y, y**2, 5 - X[:, 0] * y]), 1e5)]


evidence = Exercise(
    "15.4",
    "The evidence, and the noise that it implies",
    Matches(
        lambda K, Y, gamma: _evidence(K, Y, gamma),
        _many_targets,
        returns=("log_evidence", "noise"),
        rule="Each column of Y has its own s² from (15.9). Its log marginal likelihood has every "
        "term of (15.10), and its errors have the variance that step 2 of the generative model "
        "gives them.",
    ),
    mistakes=[
        Mistake(
            "determinant_underflows",
            "Your `log_evidence` is infinite for a hundred rows, though not for a few. det H is "
            "then too small for a float, and rounds to zero. Its logarithm is an ordinary number.",
            partial(_evidence, slip="det"),
        ),
        Mistake(
            "n_for_n_minus_1",
            "Your results have n in place of n − 1. Integrating over b cancelled one of the n "
            "factors of 2πs².",
            partial(_evidence, slip="n"),
        ),
        Mistake(
            "no_eta_term",
            "Your `log_evidence` lacks the term log 1ᵀη of (15.10), which the integral over b "
            "left.",
            partial(_evidence, slip="no eta"),
        ),
        Mistake(
            "no_exponent",
            "Your `log_evidence` is too high by (n − 1)/2. At the best amplitude the term yᵀα/s² "
            "becomes a constant, but it does not vanish.",
            partial(_evidence, slip="no one"),
        ),
        Mistake(
            "determinant_of_the_factor",
            "Your `log_evidence` has only half of the term log det H. If you used a Cholesky "
            "factor, remember that H is the product of two of them.",
            partial(_evidence, slip="half det"),
        ),
        Mistake(
            "sign_for_logarithm",
            "Your `log_evidence` has 1 in place of log det H. If you used `slogdet`, its first "
            "result is only the determinant's sign.",
            partial(_evidence, slip="sign"),
        ),
        Mistake(
            "zeta_for_alpha",
            "Your amplitude comes from yᵀH⁻¹y, so it would grow if you added a constant to y. The "
            "bias should absorb such a shift.",
            partial(_evidence, slip="no bias"),
        ),
        Mistake(
            "one_amplitude",
            "Your targets share one s², which is the sum of their own. They are in different "
            "units, so each needs its own amplitude.",
            partial(_evidence, slip="pooled"),
        ),
        Mistake(
            "negated",
            "That is minus the log marginal likelihood, which an optimiser would minimise. Here a "
            "better model should get a higher number.",
            _altered(lambda log_evidence, noise, gamma: (-log_evidence, noise)),
        ),
        Mistake(
            "noise_is_a_variance",
            "Your `noise` is a variance, in the units of y². The task asks for a standard "
            "deviation.",
            _altered(lambda log_evidence, noise, gamma: (log_evidence, noise**2)),
        ),
        Mistake(
            "noise_is_the_amplitude",
            "Your `noise` is s, the standard deviation of a weight. In the generative model, the "
            "errors' variance also depends on γ.",
            _altered(lambda log_evidence, noise, gamma: (log_evidence, noise * gamma**0.5)),
        ),
        Mistake(
            "gamma_outside_the_root",
            "Your `noise` is s/γ. The generative model divides the variance by γ, and not the "
            "standard deviation.",
            _altered(lambda log_evidence, noise, gamma: (log_evidence, noise / gamma**0.5)),
        ),
    ],
    hints=[
        "Which parts of (15.10) depend on the targets? Only those need a value for each column.",
        "With a column of α for each target, `(Y * alpha).sum(axis=0)` gives every yᵀα at once.",
        "`np.linalg.slogdet` gives log det H safely. For the noise, reread step 2 of the "
        "generative model.",
    ],
    praise="The marginal likelihood estimates the noise without ever being told the true curve.",
)


def _by_group(
    M: Array, y: Array, groups: Array, within: Callable[[Array, Array], Array] = np.linalg.solve
) -> Array:
    # With every entry between two groups set to zero, one solve does all the groups.
    return within(M * (groups[:, None] == groups), M @ y)


def _numbered_from_zero(M: Array, y: Array, groups: Array) -> Array:
    return _by_group(M, y, groups) * np.isin(groups, range(len(set(groups))))


def _grouped() -> list[tuple[Array, Array, Array]]:
    groups = [[0, 0, 1], [2, 0, 1, 0, 2, 2, 1], [7, 3, 3, 40, 7, 7, -1, 3, 7, 40, 3, 7]]
    # The quarters keep the residuals away from whole numbers, which `astype(int)` cuts either way.
    cases = [
        (M, y + np.arange(len(y)) / 4, np.array(numbers))
        for (y, _, M), numbers in zip(_fits(), groups)
    ]
    M, y, last = cases[-1]
    return [*cases, (M, y.round().astype(int), last)]


groups_out = Exercise(
    "15.5",
    "Leave a whole group out",
    Matches(
        lambda M, y, groups: _by_group(M, y, groups),
        _grouped,
        rule="If you subtract a group's residuals from its targets, and leave the other targets "
        "alone, M should give that group multipliers of zero.",
    ),
    mistakes=[
        Mistake(
            "one_at_a_time",
            "These are the leave-one-out residuals, for which the rest of the group stays in. When "
            "several targets move, each changes the others' multipliers too. (If you wrote "
            "`M[rows, rows]`: that picks a diagonal, and not a block.)",
            lambda M, y, groups: M @ y / np.diag(M),
        ),
        Mistake(
            "multiplied",
            "Your result is each group's block of M times its multipliers. In (15.12) the block "
            "multiplies the unknown residuals, so it has to be undone.",
            partial(_by_group, within=np.matmul),
        ),
        Mistake(
            "row_sums",
            "Your result is each multiplier divided by a sum of entries of M. That would be right "
            "only if all the rows of a group had the same residual.",
            partial(_by_group, within=lambda blocks, alpha: alpha / blocks.sum(axis=1)),
        ),
        Mistake(
            "targets_for_multipliers",
            "Your result solves (15.12) with the group's targets on the right-hand side. What the "
            "move has to cancel is the group's multipliers, from the fit to all the rows.",
            lambda M, y, groups: _by_group(M, y, groups, lambda B, _: np.linalg.solve(B, y)),
        ),
        Mistake(
            "predictions",
            "Those are the predictions. The task asks what they miss the targets by.",
            lambda M, y, groups: y - _by_group(M, y, groups),
        ),
        Mistake(
            "multipliers_from_the_block",
            "Your result is the targets themselves, as if every prediction were zero. In (15.12), "
            "each of a group's multipliers depends on all n targets.",
            lambda M, y, groups: y,
        ),
        Mistake(
            "negative_numbers",
            "Your residuals are zero for a group whose number is negative. Groups may have any "
            "numbers.",
            lambda M, y, groups: _by_group(M, y, groups) * (groups >= 0),
        ),
        Mistake(
            "sorted_by_group",
            "Your residuals are right, but come out group by group. Each belongs in the place of "
            "its own row.",
            lambda M, y, groups: _by_group(M, y, groups)[np.argsort(groups, kind="stable")],
        ),
        Mistake(
            "numbered_from_zero",
            "Your residuals are zero for each group whose number is not among 0, 1, …, k − 1, "
            "where k is the number of groups. Groups may have any numbers.",
            _numbered_from_zero,
        ),
    ],
    hints=[
        "Find α = My once, from all the rows. Then (15.12) is one small linear system for each "
        "group.",
        "`np.unique(groups)` lists the groups, and `np.flatnonzero(groups == group)` gives the "
        "rows of one. Write its residuals into those places of the result.",
        "`M[np.ix_(rows, rows)]` is the block of M with the given rows and the same columns.",
    ],
    praise="That is cross-validation, with any folds, from a single fit.",
)


def _mean_squares(r: Array, groups: Array) -> Array:
    return np.array([np.mean(r[groups == group] ** 2) for group in np.unique(groups)])


def _group_path(
    eigenvalues: Array,
    q: Array,
    y: Array,
    groups: Array,
    gammas: Array,
    residuals: Callable[..., Array] = lambda K, y, groups, g: _by_group(_matrix_M(K, g), y, groups),
    error: Callable[[Array, Array], float] = lambda r, groups: (
        _mean_squares(r, groups).mean() ** 0.5
    ),
    choose: Callable[[Array, Array], float] = lambda errors, gammas: gammas[errors.argmin()],
) -> tuple[Array, float]:
    K = q * eigenvalues @ q.T
    errors = np.array([error(residuals(K, y, groups, gamma), groups) for gamma in gammas])
    return errors, choose(errors, gammas)


def _with_blocks(blocks: Callable[[Array, Array, Array], Array]) -> Callable[..., object]:
    """The right α, divided by `blocks(H_inverse, eta, same_group)` in place of the blocks of M."""

    def residuals(K: Array, y: Array, groups: Array, gamma: float) -> Array:
        H_inverse, same = _H_inverse(K, gamma), groups[:, None] == groups
        wrong = blocks(H_inverse, H_inverse.sum(axis=1), same)
        return np.linalg.solve(wrong * same, _matrix_M(K, gamma) @ y)

    return partial(_group_path, residuals=residuals)


def _squares_for_outer(H_inverse: Array) -> Array:
    eta = H_inverse.sum(axis=1)
    return H_inverse - eta**2 / eta.sum()


_SQUARES_FOR_OUTER = (
    "have η_l² in place of η_i η_l in entry (i, l). The two agree on the diagonal, as in (15.4), "
    "but not elsewhere. In NumPy, a vector that is subtracted from a matrix is taken from every "
    "row."
)


def _grouped_paths() -> list[tuple[Array, ...]]:
    grids = [[0.5, 4.0], [30, 1, 3], [0.05, 900.0, 2.0, 40.0]]
    return [
        (*np.linalg.eigh(K), y, groups, np.array(gammas))
        for (K, y, _), (_, _, groups), gammas in zip(_problems(), _grouped(), grids)
    ]


group_path = Exercise(
    "15.6",
    "Choose γ for new groups",
    Matches(
        lambda eigenvalues, q, y, groups, gammas: _group_path(eigenvalues, q, y, groups, gammas),
        _grouped_paths,
        returns=("errors", "best"),
        rule="Each error should be what you would get by refitting without each group in turn, "
        "with every group counting equally, and `best` is the γ with the lowest error.",
    ),
    mistakes=[
        Mistake(
            "one_at_a_time",
            "Your errors come from leave-one-out residuals, so the rest of a group still helps to "
            "predict each of its rows. The entries of M_GG off its diagonal matter too.",
            partial(_group_path, residuals=lambda K, y, groups, g: _residuals(K, y, g)),
        ),
        Mistake(
            "no_bias",
            "Your errors are those of a model with no bias. With a bias, both α and the blocks of "
            "M have a term that is made from η.",
            partial(
                _group_path,
                residuals=lambda K, y, groups, g: _by_group(_H_inverse(K, g), y, groups),
            ),
        ),
        Mistake(
            "block_of_H_inverse",
            "Your errors are those for the blocks of H⁻¹ in place of M_GG. The bias also shifts "
            "when a group is left out, and the second term of (15.1) accounts for that.",
            _with_blocks(lambda H_inverse, eta, same: H_inverse),
        ),
        Mistake(
            "eta_summed_in_the_group",
            "Your errors are those for blocks in which ηηᵀ is divided by the sum of η over the "
            "group alone. M_GG is cut from the whole M, in which 1ᵀη runs over all the rows.",
            _with_blocks(
                lambda H_inverse, eta, same: H_inverse - np.outer(eta, eta / (same @ eta))
            ),
        ),
        Mistake(
            "dot_for_outer",
            "Your errors are those for blocks with the number ηᵀη in place of the matrix ηηᵀ. In "
            "NumPy, `@` between one-dimensional arrays is the dot product.",
            _with_blocks(lambda H_inverse, eta, same: H_inverse - same @ eta**2 / eta.sum()),
        ),
        Mistake(
            "squares_for_outer",
            f"Your errors are those for an M whose terms in η {_SQUARES_FOR_OUTER}",
            partial(
                _group_path,
                residuals=lambda K, y, groups, g: _by_group(
                    _squares_for_outer(_H_inverse(K, g)), y, groups
                ),
            ),
        ),
        Mistake(
            "squares_in_the_blocks",
            f"Your errors are those for blocks M_GG that {_SQUARES_FOR_OUTER}",
            _with_blocks(lambda H_inverse, eta, same: _squares_for_outer(H_inverse)),
        ),
        Mistake(
            "rows_for_columns",
            "Your results are those for the transpose of `q`, as if its rows were the "
            "eigenvectors. They are its columns.",
            lambda eigenvalues, q, *rest: _group_path(eigenvalues, q.T, *rest),
        ),
        Mistake(
            "gammas_sorted",
            "Your errors are right, but they run from the smallest γ to the largest. The caller "
            "pairs them with `gammas`, so they have to come in that order.",
            lambda eigenvalues, q, y, groups, gammas: _group_path(
                eigenvalues, q, y, groups, np.sort(gammas)
            ),
        ),
        Mistake(
            "gamma_for_its_inverse",
            "Your errors are those for 1/γ in place of γ. H adds 1/γ to each eigenvalue of K.",
            partial(
                _group_path,
                residuals=lambda K, y, groups, g: _by_group(_matrix_M(K, 1 / g), y, groups),
            ),
        ),
        Mistake(
            "rows_count_equally",
            "That is the RMS over all the rows, in which a large group counts for more than a "
            "small one. Here every group should count equally.",
            partial(_group_path, error=lambda r, groups: np.sqrt(np.mean(r**2))),
        ),
        Mistake(
            "sum_within_groups",
            "Your errors have the sum of the squares within each group, so a large group counts "
            "for more than a small one. The task asks for their mean.",
            partial(_group_path, error=lambda r, groups: np.sqrt(r @ r / len(set(groups)))),
        ),
        Mistake(
            "root_too_early",
            "Each of your errors is the mean of the groups' RMS errors. The square root comes "
            "last, after the mean over the groups.",
            partial(_group_path, error=lambda r, groups: np.sqrt(_mean_squares(r, groups)).mean()),
        ),
        Mistake(
            "position_for_gamma",
            "Your `errors` are right, but `best` is the position of the lowest. The task asks for "
            "the γ at that position.",
            partial(_group_path, choose=lambda errors, gammas: int(errors.argmin())),
        ),
        Mistake(
            "error_for_gamma",
            "Your `errors` are right, but `best` is the lowest of them. The task asks for the γ "
            "that gives it.",
            partial(_group_path, choose=lambda errors, gammas: errors.min()),
        ),
        Mistake(
            "highest_error",
            "Your `errors` are right, but `best` is the γ with the highest. Unlike a score, an "
            "error is better when it is lower.",
            partial(_group_path, choose=lambda errors, gammas: gammas[errors.argmax()]),
        ),
    ],
    hints=[
        "For each γ, find η and α by (15.3). Then (15.12) needs the block M_GG of each group.",
        "Entry (i, l) of H⁻¹ is the sum over j of q_ij q_lj / (λ_j + 1/γ). By (15.1), M_il is that "
        "minus η_i η_l / 1ᵀη.",
        "If G is a mask of the group's rows, `(q[G] / lifted) @ q[G].T` is its block of H⁻¹, where "
        "`lifted` holds the λ_j + 1/γ.",
    ],
    praise="One eigendecomposition has replaced a refit for every group and every γ.",
)

EXERCISES = [predictions, weighted, path, evidence, groups_out, group_path]
