"""The closed forms against brute force, and the choice of what to leave out."""

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.stats import multivariate_normal

from lssvm_teach._numerics.rows import Table
from lssvm_teach.fixed_size import ExactMap, NystromMap
from lssvm_teach.kernels import RBF, Polynomial
from lssvm_teach.selection import DualPosterior, Holdout, PrimalPosterior, merge_copies, near_copies
from tests.reference import assert_close, bordered_solution, make_data, rbf

X, y, X_new = make_data(30)
Y = np.column_stack([y, 50 * X[:, 1] ** 2])
rng = np.random.default_rng(0)
v = rng.uniform(0.2, 3, 30)
HOLDOUTS = {
    "single": Holdout(np.ones(30)),
    "repeated": Holdout(rng.integers(1, 4, 30).astype(float)),
    "grouped": Holdout(np.ones(30), np.r_[40, 41, rng.integers(0, 4, 28) ** 2]),
}
with_holdouts = pytest.mark.parametrize("holdout", HOLDOUTS.values(), ids=HOLDOUTS)


def exact(rows=slice(None), weights=v, holdout=HOLDOUTS["single"]):
    table = Table(X, Y, weights).take(rows)
    return DualPosterior(RBF(table.X, 1.0), table, 7.0, holdout.take(rows))


@with_holdouts
def test_left_out_results_are_those_of_refits(holdout):
    K, fit = rbf(X, X), exact(holdout=holdout)
    groups = np.arange(30) if holdout.groups is None else holdout.groups
    for i in range(len(y)):
        rest = v - (groups == groups[i]) * v / holdout.counts
        kept = rest > 0
        alpha, b = bordered_solution(K[kept][:, kept], Y[kept], 7.0, rest[kept])
        assert_close(fit.residuals[i], Y[i] - K[i, kept] @ alpha - b)
        assert_close(fit.left_out_variances[[i]], exact(kept, rest).variances(X[[i]]))


@with_holdouts
def test_evidence_is_the_density_of_the_differences_between_targets(holdout):
    fit, counts = exact(holdout=holdout), holdout.counts
    rows = np.repeat(np.arange(len(y)), counts.astype(int))
    H = rbf(X[rows], X[rows]) + np.diag(counts[rows] / (7 * v[rows]))
    N = null_space(np.ones((1, len(rows))))

    def log_densities(amplitudes):
        pairs = zip(amplitudes, Y[rows].T)
        logs = [multivariate_normal(cov=a**2 * N.T @ H @ N).logpdf(N.T @ y) for a, y in pairs]
        return np.array(logs) - np.log(len(rows)) / 2  # from integrating over b

    assert_close(fit.log_evidence(), log_densities(fit.amplitude))
    for off in (0.99, 1.01):
        assert (log_densities(fit.amplitude * off) < fit.log_evidence()).all()


def test_variances_are_a_gaussian_processs_with_a_vague_bias():
    H, k = rbf(X, X) + 1e6 + np.diag(1 / (7 * v)), rbf(X_new, X) + 1e6
    expected = 1 + 1e6 - (k * np.linalg.solve(H, k.T).T).sum(axis=1)
    assert_close(exact().variances(X_new), expected, 1e-6)


@with_holdouts
@pytest.mark.parametrize(
    ("kernel", "Map"), [(Polynomial(X, 3, 2), ExactMap), (RBF(X, 1), NystromMap)]
)
def test_a_feature_map_that_spans_the_kernel_gives_the_same_results(kernel, Map, holdout):
    problem = Table(X, Y, v), 7.0, holdout
    dual, primal = DualPosterior(kernel, *problem), PrimalPosterior(Map(kernel), *problem)
    assert_close(primal.residuals, dual.residuals)
    assert_close(primal.left_out_variances, dual.left_out_variances)
    assert_close(primal.variances(X_new), dual.variances(X_new))
    assert_close(primal.log_evidence(), dual.log_evidence())


def test_merging_needs_equal_x_equal_y_and_the_same_group():
    rows = Table(np.vstack([X, X[:3]]), np.append(y, [y[0], 9, y[2]])[:, None], np.ones(33))
    table, places, holdout = merge_copies(rows, rows.v, groups=np.arange(33) // 32)
    assert_close(table.X[places], rows.X, 0)
    assert table.v[places[:3]].tolist() == [2, 1, 1] and (holdout.counts == 1).all()


@pytest.mark.parametrize(("levels", "are_separate"), [(2, True), (10**6, False)])
def test_equal_rows_are_separate_observations_only_where_chance_makes_them(levels, are_separate):
    A = np.random.default_rng(0).integers(levels, size=(300, 4)).repeat(2, axis=0)
    rows = Table(1.0 * A[:, 1:], A[:, :1] % 2.0, np.ones(600))
    counts = merge_copies(rows, rows.v)[2].counts
    assert counts.min() > 10 if are_separate else counts.max() == 1


@pytest.mark.parametrize(("p", "jitter"), [(2, 1e-3), (5, 0), (5, 0.03), (40, 0.1)])
def test_near_copies_are_found(p, jitter):
    rng = np.random.default_rng(0)
    origin = np.arange(60).repeat(rng.integers(1, 6, 60))
    found = near_copies(
        rng.normal(size=(60, p))[origin] + jitter * rng.normal(size=(len(origin), p))
    )
    together = found[:, None] == found
    assert together[origin[:, None] == origin].all() and len(set(found)) > 55


@pytest.mark.parametrize("p", [1, 2, 3, 20])
def test_chance_neighbours_are_seldom_taken_for_copies(p):
    tables = [np.random.default_rng(seed).normal(size=(200, p)) for seed in range(20)]
    assert np.mean([len(set(near_copies(rows))) for rows in tables]) > 199
