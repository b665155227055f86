import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from lssvm_teach import LSSVMRegression
from lssvm_teach._numerics import solvers
from lssvm_teach._numerics.blocks import symmetric_product
from tests.reference import assert_close, bordered_solution, make_data, rbf


@pytest.fixture
def precisions(monkeypatch):
    """The dtype of each factorisation, in order."""
    used, factorise = [], solvers.StripCholesky
    monkeypatch.setattr(solvers, "StripCholesky", lambda *a: used.append(a[-1]) or factorise(*a))
    return used


@pytest.mark.parametrize(
    ("gamma", "sigma", "dtype"),
    [(1, 2, np.float32), (100, 0.1, np.float32), (1000, 3, np.float32), (1e4, 1, np.float64)],
)
def test_either_precision_gives_the_float64_answer(precisions, gamma, sigma, dtype):
    X, y, X_new = make_data(2700)
    Y = np.column_stack([y, X[:, 0], 1e-100 * y, 1e100 * y, 0 * y])
    v = np.linspace(0.01, 2, len(y))
    predictions = LSSVMRegression(gamma=gamma, sigma=sigma).fit(X, Y, v).predict(X_new)
    assert precisions == [dtype]
    alpha, b = bordered_solution(rbf(X, X, sigma), Y, gamma, v)
    for actual, expected in zip(predictions.T, (rbf(X_new, X, sigma) @ alpha + b).T):
        assert_close(actual, expected)


@pytest.mark.parametrize("gap", [1e-8, 3.0e-8], ids=["not definite", "refinement stalls"])
def test_float64_takes_over_when_float32_fails(precisions, gap):
    """Float32 rounds the first gap to zero, and the second to twice its size."""
    K = np.zeros((2400, 2400))
    K[0, 1] = K[1, 0] = gap - 1
    B = np.ones((2400, 1))
    Z = solvers.solve_ridged(K, B, 1, B)
    assert precisions == [np.float32, np.float64]
    assert_close(Z[:3, 0], [1 / gap, 1 / gap, 1], 1e-7)


def test_symmetric_product():
    X = make_data(1300)[0]
    assert_close(symmetric_product(rbf(X, X), X), rbf(X, X) @ X, 1e-13)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_indefinite_solver_in_any_units(unit):
    rng = np.random.default_rng(0)
    n = 700
    A, s, B = rng.normal(size=(n, n)), rng.uniform(size=(n, 1)), rng.normal(size=(n + 1, 2))
    B[0] = 0
    expected = np.linalg.solve(np.block([[0, s.T], [s, s * (A + A.T) * s.T + np.eye(n)]]), B)
    Z = solvers.solve_indefinite(unit * (A + A.T), s, unit, B)
    assert_close(np.vstack([Z[:1], unit * Z[1:]]), expected)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_least_squares_over_several_blocks(container):
    A, y, _ = make_data(6000, 100)
    v = np.linspace(0, 2, len(y))
    W = solvers.solve_least_squares(container(A), np.ones(100), v[:, None] ** 0.5, 3, y[:, None])
    assert_close(W[:, 0], Ridge(3, fit_intercept=False).fit(A - 1, y, v).coef_)
