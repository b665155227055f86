import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from lssvm_teach._numerics.blocks import tiled_product
from lssvm_teach.kernels import RBF, Matern, Polynomial
from tests.reference import assert_close, make_data, rbf

rng = np.random.default_rng(0)
cloud = rng.normal(size=(150, 3))
AWKWARD_ROWS = {
    "duplicates": np.vstack([cloud, cloud, cloud + 1e-9]),
    "far off": cloud + 1e8,
    "two distant clusters": np.vstack([cloud, cloud + 1e9]),
    "one outlier": np.vstack([cloud, [[1e15, 0, 0]]]),
    "a long time axis": np.arange(400.0)[:, None] ** 2 / 100,
    "many columns": np.vstack([rng.normal(size=(40, 300)) / 20 + shift for shift in (0, 1e6)]),
}


def matern(X, Z, sigma):
    r = np.sqrt(3) * cdist(X, Z) / sigma
    return (1 + r) * np.exp(-r)


@pytest.mark.parametrize("X", AWKWARD_ROWS.values(), ids=AWKWARD_ROWS)
@pytest.mark.parametrize("sigma", [1e-6, 0.07, 1.3])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("Kernel", "formula"), [(RBF, rbf), (Matern, matern)])
def test_distances_lose_no_digits(Kernel, formula, container, sigma, X):
    kernel = Kernel(container(X), sigma)
    assert_close(kernel[:, :], formula(X, X, sigma), 1e-12)
    X_new = X[::3] + sigma / 7
    assert_close(kernel(container(X_new)), formula(X_new, X, sigma), 1e-12)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("n", "n_new"), [(1300, 1), (1300, 1301), (20, 40_000)])
def test_product_over_tiles_and_threads(n, n_new, threads):
    Z, X = make_data(n)[0], make_data(n_new, seed=1)[0]
    with threadpool_limits(threads):
        assert_close(tiled_product(RBF(Z, 1.0), X, Z), rbf(X, Z) @ Z, 1e-12)


@pytest.mark.parametrize("d", [1, 2, 5])
def test_polynomial_features_give_the_kernel(d):
    kernel = Polynomial(cloud, c=2.5, d=d)
    Phi = kernel.features(cloud)
    assert Phi.shape[1] == kernel.n_features
    assert_close(Phi @ Phi.T, (1 + cloud @ cloud.T / 2.5) ** d, 1e-13)
