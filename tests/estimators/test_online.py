"""The online estimators against a refit on the rows they hold."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics.pairwise import laplacian_kernel

from lssvm_teach import (
    LSSVMClassifier,
    LSSVMRegression,
    OnlineLSSVMClassifier,
    OnlineLSSVMRegression,
)
from tests.estimators import test_validation
from tests.reference import assert_close, bordered_solution, make_data, rbf, sigmoid

X, y, X_new = make_data(3300)


def stream(model, X, y, start, stop):
    for i in range(start, stop):
        model.partial_fit(X[i : i + 1], y[i : i + 1])
    return model


@pytest.mark.parametrize("gamma", [1, 1e6])
def test_thousands_of_updates_do_not_drift(gamma):
    drifting = X + np.linspace(0, 20, len(X))[:, None]
    model = OnlineLSSVMRegression(gamma, window=200).partial_fit(drifting[:50], y[:50])
    stream(model, drifting, y, 50, len(y))
    assert model.sigma_ == LSSVMRegression().fit(drifting[:50], y[:50]).sigma_
    held, sigma = drifting[-200:], model.sigma_
    alpha, b = bordered_solution(rbf(held, held, sigma), y[-200:], gamma)
    assert_close(model.support_vectors_, held, 0)
    assert_close(model.dual_coef_[0], alpha, 1e-6)
    assert_close(model.predict(X_new + 20), rbf(X_new + 20, held, sigma) @ alpha + b, 1e-6)


@pytest.mark.parametrize("window", [None, 1, 80])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "matern", laplacian_kernel])
def test_every_step_equals_a_refit(window, container, name):
    rng = np.random.default_rng(0)
    X, y, X_new = make_data(300, 40)
    Y, v = np.column_stack([y, y**2 + 1e4]), np.r_[1, rng.integers(0, 4, 299)]
    settings = {"gamma": 10, "kernel": name, "sigma": 5, "c": 40}
    model, seen = OnlineLSSVMRegression(**settings, window=window), 0
    for size in [1, 2, 130, *rng.integers(1, 5, 12)]:
        rows, seen = slice(seen, seen + size), seen + size
        model.partial_fit(container(X[rows]), Y[rows], v[rows])
        held = np.flatnonzero(v[:seen])[-(window or seen) :]
        exact = LSSVMRegression(**settings).fit(X[held], Y[held], v[held])
        assert_close(model.predict(X_new), exact.predict(X_new), 1e-11)


def test_an_update_evaluates_the_kernel_for_one_row_only():
    entries = []

    def counting(A, B):
        entries.append(len(A) * len(B))
        return rbf(A, B)

    model = OnlineLSSVMRegression(kernel=counting, window=300).fit(X[:300], y[:300])
    entries.clear()
    stream(model, X, y, 300, 320)
    assert sum(entries) <= 20 * 320


@pytest.mark.parametrize("settings", [{"kernel": sigmoid, "gamma": 10}, {"gamma": 1e9, "sigma": 1}])
def test_what_cannot_be_updated_still_equals_a_refit(settings):
    model = stream(OnlineLSSVMRegression(**settings, window=40), X, y, 0, 60)
    assert_close(
        model.predict(X_new), LSSVMRegression(**settings).fit(X[20:60], y[20:60]).predict(X_new)
    )


def test_the_window_may_change_between_batches():
    model = OnlineLSSVMRegression(sigma=1, window=100).fit(X[:150], y[:150])
    for window, stop, first in [(97, 151, 54), (20, 152, 132), (None, 153, 132)]:
        stream(model.set_params(window=window), X, y, stop - 1, stop)
        exact = LSSVMRegression(sigma=1).fit(X[first:stop], y[first:stop])
        assert_close(model.predict(X_new), exact.predict(X_new))


@pytest.mark.parametrize("window", [0, -1, 2.5, "all", True])
def test_bad_windows(window):
    with pytest.raises(ValueError, match="window must be a whole number"):
        OnlineLSSVMRegression(window=window).fit(X[:20], y[:20])


@pytest.mark.parametrize("rows", [X[:1], X[:9], X[[0] * 20], sparse.csr_array(X[[0] * 20])])
def test_scale_needs_a_first_batch_with_some_spread(rows):
    model, target = OnlineLSSVMRegression(), y[: rows.shape[0]]
    with pytest.raises(ValueError, match="Give sigma as a number"):
        model.partial_fit(rows, target)
    assert vars(model) == model.get_params()
    with pytest.raises(ValueError, match="Give sigma as a number"):
        model.fit(rows, target).partial_fit(X[:50], y[:50])


def test_pickling_in_mid_stream():
    model = stream(OnlineLSSVMRegression(window=100).fit(X[:100], y[:100]), X, y, 100, 104)
    restored = pickle.loads(pickle.dumps(model))
    assert_close(
        stream(restored, X, y, 104, 108).dual_coef_, stream(model, X, y, 104, 108).dual_coef_
    )


def test_a_class_can_leave_the_window_and_return():
    labels = np.repeat(["a", "b", "c", "a"], [20, 20, 25, 10])
    model = OnlineLSSVMClassifier(sigma=1, window=40).partial_fit(X[:1], ["a"], ["a", "b", "c"])
    assert "a" not in stream(model, X, labels, 1, 65).predict(X_new)
    exact = LSSVMClassifier(sigma=1).fit(X[35:75], labels[35:])
    scores = stream(model, X, labels, 65, 75).decision_function(X_new)
    assert_close(scores, exact.decision_function(X_new))


def test_too_many_rows_are_refused_unless_there_is_a_window(monkeypatch):
    test_validation.test_too_many_rows_are_refused(OnlineLSSVMRegression, "rbf", monkeypatch)
    model = OnlineLSSVMRegression(window=50).fit(*make_data(200_000)[:2])
    assert model.support_vectors_.shape == (50, 3)


@pytest.mark.parametrize("place", [0, 57, 99, 103])
@pytest.mark.parametrize("name", ["rbf", "linear"])
@pytest.mark.parametrize("spoil", ["x", "y"])
def test_a_fill_value_that_has_left_the_window_leaves_no_trace(place, name, spoil):
    rows, target, new = make_data(210, 40)
    (rows if spoil == "x" else target)[place] = 1e6 if spoil == "x" else 1e20
    model = OnlineLSSVMRegression(10, name, sigma=6, window=100).fit(rows[:100], target[:100])
    held = slice(place + 1, place + 101)
    stream(model, rows, target, 100, held.stop)
    refit = LSSVMRegression(10, name, sigma=6).fit(rows[held], target[held])
    assert_close(model.predict(new), refit.predict(new))
