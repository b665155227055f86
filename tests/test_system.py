"""Every route against the bordered system written out, and so against the others."""

import numpy as np
import pytest

from lssvm_teach.kernels import Polynomial
from lssvm_teach.system import solve_bordered, solve_dual, solve_primal
from tests.reference import assert_close, bordered_solution, make_data


@pytest.mark.parametrize("seed", range(6))
def test_all_routes_agree(seed):
    rng = np.random.default_rng(seed)
    X, y, _ = make_data(rng.integers(5, 700), rng.integers(1, 6), seed)
    Y, v, gamma = np.column_stack([y, y**2]), rng.uniform(0.1, 2, len(y)), 10 ** rng.uniform(-2, 2)
    K, kernel = (1 + X @ X.T / 3) ** 3, Polynomial(X, c=3, d=3)
    expected_alpha, expected_b = bordered_solution(K, Y, gamma, v)

    for solve in (solve_dual, solve_bordered):
        for matrix in (K, kernel):
            alpha, b = solve(matrix, Y, gamma, v)
            assert_close(alpha, expected_alpha)
            assert_close(b, expected_b)

    Phi = kernel.features(X)
    w, b = solve_primal(Phi, Y, gamma, v)
    assert_close(Phi @ w + b, K @ expected_alpha + expected_b)
