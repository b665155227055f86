import numpy as np
import pytest
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVR

from lssvm_teach import LSSVMRegression
from tests.reference import assert_close, bordered_solution, make_data, rbf

X, y, X_new = make_data(150)
WIDTHS = np.array([0.5, 1, 3])


@pytest.mark.parametrize(
    ("settings", "formula"),
    [
        ({"sigma": 0.7}, lambda A, B: rbf(A, B, 0.7)),
        ({"sigma": WIDTHS}, lambda A, B: rbf(A, B, WIDTHS)),
        ({"kernel": "matern", "sigma": WIDTHS}, Matern(WIDTHS, nu=1.5)),
        ({"kernel": "lin"}, lambda A, B: A @ B.T),
        ({"kernel": "poly", "c": 2, "d": 3}, lambda A, B: (1 + A @ B.T / 2) ** 3),
        ({"kernel": "poly", "c": 9, "d": 6}, lambda A, B: (1 + A @ B.T / 9) ** 6),
        ({"kernel": "poly", "c": -2}, lambda A, B: (1 - A @ B.T / 2) ** 2),
        ({"kernel": rbf}, rbf),
    ],
)
def test_bordered_system_with_weights_and_two_targets(settings, formula):
    Y, v = np.column_stack([y, 50 + X[:, 1] ** 2]), np.linspace(0.1, 3, len(y))
    model = LSSVMRegression(gamma=7, **settings).fit(X, Y, v)
    alpha, b = bordered_solution(formula(X, X), Y, 7, v)
    assert_close(model.dual_coef_, alpha.T)
    assert_close(model.intercept_, b)
    assert_close(model.support_vectors_, X, 0)
    assert_close(model.predict(X_new), formula(X_new, X) @ alpha + b)


@pytest.mark.parametrize("p", [3, 100])
def test_linear_kernel_is_ridge(p):
    X, y, _ = make_data(150, p)
    v = np.linspace(0, 3, len(y))
    model = LSSVMRegression(gamma=4, kernel="linear").fit(X + 2, y, v)
    ridge = Ridge(alpha=0.25).fit(X + 2, y, v)
    assert_close(model.coef_, [ridge.coef_])
    assert_close(model.intercept_, [ridge.intercept_])
    assert_close(model.dual_coef_ @ model.support_vectors_, model.coef_)


def test_equals_kernel_ridge_with_kernel_and_target_centred():
    centre = KernelCenterer().fit(rbf(X, X)).transform
    ridge = KernelRidge(alpha=0.1, kernel="precomputed").fit(centre(rbf(X, X)), y - y.mean())
    expected = ridge.predict(centre(rbf(X_new, X))) + y.mean()
    assert_close(LSSVMRegression(gamma=10, sigma=1).fit(X, y).predict(X_new), expected)


def test_scale_is_svrs_default_width_on_centred_data():
    centred = (X - X.mean(axis=0)) * WIDTHS
    sigma = LSSVMRegression().fit(centred, y).sigma_
    assert_close(
        SVR(gamma=0.5 / sigma**2).fit(centred, y).predict(X), SVR().fit(centred, y).predict(X)
    )


@pytest.mark.parametrize(("shape", "t"), [((), 1), ((1,), 1), ((4,), 4)])
def test_shapes(shape, t):
    model = LSSVMRegression().fit(X, np.resize(y, (150, *shape)))
    assert model.predict(X_new).shape == (25, *shape)
    assert (model.dual_coef_.shape, model.intercept_.shape) == ((t, 150), (t,))


@pytest.mark.parametrize("name", ["rbf", "poly", "precomputed"])
def test_only_the_linear_kernel_has_coef(name):
    model = LSSVMRegression(kernel=name).fit(rbf(X, X) if name == "precomputed" else X, y)
    with pytest.raises(AttributeError, match="coef_"):
        _ = model.coef_
