import numpy as np
import pytest

from lssvm_teach._numerics.cholesky import InverseCholesky, StripCholesky
from tests.reference import assert_close, make_data, rbf


@pytest.mark.parametrize("n", [1, 128, 129, 385, 1025])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 1e-4)])
def test_solves_like_numpy(n, dtype, tolerance):
    X = make_data(n)[0]
    K, s = rbf(X, X), np.linspace(1, 0, n)[:, None]
    expected = np.linalg.solve(s * K * s.T + 2 * np.eye(n), X)
    assert_close(StripCholesky(K, s, 2, dtype).solve(X), expected, tolerance)


def test_an_indefinite_last_strip_is_noticed():
    with pytest.raises(np.linalg.LinAlgError):
        StripCholesky(np.diag([1.0] * 299 + [-2.0]), np.ones((300, 1)), 1, np.float64)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("sigma", [0.02, 0.2])
def test_a_narrow_kernel_leaves_no_subnormal_numbers(dtype, sigma):
    X = make_data(400)[0]
    for _, strip in StripCholesky(rbf(X, X, sigma), np.ones((400, 1)), 0.01, dtype).strips:
        assert not ((strip != 0) & (abs(strip) < np.finfo(dtype).tiny)).any()


@pytest.mark.parametrize("n", [1, 128, 420])
def test_inverse_over_several_strips(n):
    rows = make_data(n)[0]
    K, s = rbf(rows, rows), np.linspace(0.5, 3, n)[:, None]
    A, members = s * K * s.T + np.eye(n), np.arange(0, n, 37)
    factor, expected = StripCholesky(K, s, 1), np.linalg.inv(A)
    assert_close(2 * np.log(factor.pivots()).sum(), np.linalg.slogdet(A)[1])
    inverse = InverseCholesky(factor)
    assert_close(inverse.matrix(), expected)
    assert_close(inverse.diagonal(), expected.diagonal())
    assert_close(inverse.block(members), expected[np.ix_(members, members)])
    assert_close(inverse.quadratic_forms(K[:5]), (K[:5] @ expected @ K[:5].T).diagonal())
