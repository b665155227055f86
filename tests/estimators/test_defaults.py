"""The self-tuning defaults on the kinds of table that can mislead them."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import balanced_accuracy_score, r2_score, roc_auc_score
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from lssvm_teach import LSSVMClassifierCV, LSSVMRegressionCV
from tests.reference import assert_close, make_data


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def covered(model, X, y):
    low, high = model.predict_interval(X).T
    return (low <= y) & (y <= high)


CODINGS = {
    "one-hot": np.eye,
    "a number": lambda k: np.arange(k)[:, None],
    "its attributes": lambda k: make_data(k, 4)[0],
}


@pytest.mark.parametrize("coding", CODINGS)
@pytest.mark.parametrize(("levels", "n"), [(4, 40), (25, 400)])
def test_a_target_that_is_looked_up_from_a_category(rng, coding, levels, n):
    level, values = rng.integers(levels, size=n), rng.normal(size=levels)
    X = CODINGS[coding](levels)[level]
    for model, y in [(LSSVMClassifierCV(), level % 3), (LSSVMRegressionCV(), values[level])]:
        assert model.fit(X, y).score(X, y) > 0.99 and model.loo_score_ > 0.99


def test_a_table_of_frequencies_equals_its_rows(rng):
    X = rng.integers(2, size=(600, 3))
    rows = np.column_stack([X, rng.random(600) < expit(2 * X[:, 0] * X[:, 1] - 1)])
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    short = LSSVMClassifierCV().fit(distinct[:, :3], distinct[:, 3], counts)
    assert_close(
        short.predict_proba(X), LSSVMClassifierCV().fit(X, rows[:, 3]).predict_proba(X), 1e-6
    )


@pytest.mark.parametrize("as_sample_weight", [False, True])
def test_class_weights_are_not_counts(rng, as_sample_weight):
    excess = []
    for _ in range(5):  # with some 30 rare rows, luck alone moves one score by 0.05
        X = rng.integers(3, size=(8600, 5))
        y = rng.random(8600) < expit(0.8 * X[:, 0] - 4)
        v = compute_sample_weight("balanced", y[:600]) if as_sample_weight else None
        model = LSSVMClassifierCV(class_weight=None if as_sample_weight else "balanced")
        model.fit(X[:600], y[:600], v)
        excess.append(model.loo_score_ - balanced_accuracy_score(y[600:], model.predict(X[600:])))
    assert np.mean(excess) < 0.07


@pytest.mark.parametrize(("copies", "in_x", "in_y"), [(2, 1e-7, 0), (3, 0, 0.05), (5, 0.02, 0.02)])
@pytest.mark.parametrize("kernel", ["auto", "matern"])
def test_near_copies_do_not_predict_each_other(rng, copies, in_x, in_y, kernel):
    X = rng.normal(size=(1100, 4))
    y = X[:, 0] ** 2 / 2 + X[:, 1] + 0.6 * rng.normal(size=1100)
    rows = X[:100].repeat(copies, axis=0) + in_x * rng.normal(size=(100 * copies, 4))
    target = y[:100].repeat(copies) + in_y * rng.normal(size=100 * copies)
    once = LSSVMRegressionCV(kernel=kernel).fit(X[:100], y[:100])
    model = LSSVMRegressionCV(kernel=kernel).fit(rows, target)
    assert abs(model.score(X[100:], y[100:]) - once.score(X[100:], y[100:])) < 0.03
    assert abs(model.loo_score_ - once.loo_score_) < 0.03
    assert covered(model, X[100:], y[100:]).mean() > 0.85


@pytest.mark.parametrize("seed", range(5))
def test_a_calibration_never_reverses_its_model(seed):
    X, noise = make_data(24, seed=seed)[0], np.arange(24) % 2
    model = LSSVMClassifierCV(kernel="linear").fit(X, noise)
    assert np.corrcoef(X @ model.coef_[0], model.decision_function(X))[0, 1] > 0.999


def test_a_rare_class_is_ranked_as_well_as_by_logistic_regression(rng):
    gaps = []
    for _ in range(6):
        X = rng.normal(size=(5400, 4))
        y = rng.random(5400) < expit(2.2 * X[:, 0] + X[:, 1] - 5.5)
        models = (m.fit(X[:400], y[:400]) for m in (LogisticRegression(), LSSVMClassifierCV()))
        theirs, ours = (roc_auc_score(y[400:], m.decision_function(X[400:])) for m in models)
        gaps.append(theirs - ours)
    assert np.mean(gaps) < 0.015 and max(gaps) < 0.06


def test_few_spectra_are_fitted_as_well_as_by_ridge(rng):
    ratios, ridge = [], make_pipeline(StandardScaler(), RidgeCV(np.logspace(-9, 3, 25)))
    for _ in range(10):
        peaks = np.exp(-((np.linspace(0, 1, 80) - rng.uniform(size=(6, 1))) ** 2) / 0.1)
        amounts = rng.uniform(size=(330, 6)) * [30, 10, 1, 1, 1, 1]
        X, y = amounts @ peaks + 0.002 * rng.normal(size=(330, 80)), amounts[:, 2]
        models = (model.fit(X[:30], y[:30]) for model in (LSSVMRegressionCV(), ridge))
        ratios.append(np.divide(*(rmse(y[30:], model.predict(X[30:])) for model in models)))
    assert np.median(ratios) < 1.05 and np.exp(np.log(ratios).mean()) < 1.25


def test_a_thousand_rare_words_do_not_each_get_a_free_width(rng):
    X = sparse.random_array((900, 1000), density=0.005, format="csr", rng=rng)
    y = rng.normal(size=900)
    model = LSSVMRegressionCV().fit(X[:300], y[:300])
    assert model.loo_score_ < 0.15 and model.score(X[300:], y[300:]) > -0.25


@pytest.mark.parametrize("kernel", ["auto", "matern"])
@pytest.mark.parametrize("p", [1, 4])
def test_a_cycle_on_a_trend_is_not_taken_for_noise(rng, kernel, p):
    X = rng.uniform(size=(600, p))
    y = (
        20 * X[:, 0] ** 2
        + np.sin(150 * X[:, 0])
        + X[:, 1:].sum(axis=1)
        + 0.1 * rng.normal(size=600)
    )
    assert (
        rmse(y[400:], LSSVMRegressionCV(kernel=kernel).fit(X[:400], y[:400]).predict(X[400:]))
        < 0.25
    )


def test_a_skewed_target_is_put_on_a_log_scale_and_its_mean_is_predicted(rng):
    X = rng.normal(size=(3400, 3))
    log_mean = 1 + 0.6 * X[:, 0] + 0.4 * X[:, 1]
    y, mean = np.exp(log_mean + 0.5 * rng.normal(size=3400)), np.exp(log_mean + 0.125)[400:]
    auto, named = (LSSVMRegressionCV(kernel=k).fit(X[:400], y[:400]) for k in ("auto", "matern"))
    assert rmse(mean, auto.predict(X[400:])) < 0.7 * rmse(mean, named.predict(X[400:]))
    assert abs(auto.predict(X[400:]).mean() / mean.mean() - 1) < 0.06
    assert auto.log_evidence_ > named.log_evidence_ + 50
    assert 0 < auto.predict([[30, 30, 0]])[0] < 100 * y[:400].max()  # exp would give 1e13

    f, bounds = auto.predict(X[400:], coverage=0.9)
    inside = covered(auto, X[400:], y[400:])
    assert min(inside[rows].mean() for rows in np.array_split(f.argsort(), 5)) > 0.85
    assert bounds.min() >= 0 and np.median((bounds[:, 1] - f) / (f - bounds[:, 0])) > 1.3


def test_a_noisy_category_neither_bends_the_fit_nor_loses_its_coverage(rng):
    X = np.column_stack([rng.uniform(size=(3500, 3)), noisy := rng.random(3500) < 0.15])
    y = np.sin(3 * X[:, 0]) + np.where(noisy, 0.6, 0.1) * rng.normal(size=3500)
    model = LSSVMRegressionCV().fit(X[:500], y[:500])
    assert rmse(np.sin(3 * X[500:, 0]), model.predict(X[500:])) < 0.07
    inside = covered(model, X[500:], y[500:])
    assert inside[noisy[500:]].mean() > 0.8 and inside[~noisy[500:]].mean() < 0.95


def test_error_bars_on_a_few_rows_and_for_f_alone(rng):
    shares = []
    for n in [14, 20, 150] * 8:
        X = rng.uniform(size=(n + 200, 3))
        f = np.cos(3 * X[:, 0]) + X[:, 1]
        y = f + 0.2 * rng.normal(size=len(X))
        model = LSSVMRegressionCV().fit(X[:n], y[:n])
        mean, std = model.predict(X[n:], return_std=True)
        _, std_of_f, bounds = model.predict(X[n:], return_std=True, coverage=0.9, noise=False)
        assert (std_of_f < std).all()
        shares.append(
            [abs(y[n:] - mean) < 1.645 * std, (bounds[:, 0] < f[n:]) & (f[n:] < bounds[:, 1])]
        )
    assert (np.mean(shares, axis=(0, 2)) > 0.85).all() and np.median(std_of_f / std) < 0.5


@pytest.mark.parametrize("code", [-9999, 1e9])
def test_a_code_in_a_column_does_not_cost_the_column(code):
    X, y, _ = make_data(900)
    X[:15, 0] = code
    assert LSSVMRegressionCV().fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.88


def test_a_column_that_is_constant_but_for_rounding_is_ignored(rng):
    X, y, X_new = make_data(100)
    total = rng.dirichlet(np.ones(7), size=100).sum(axis=1)
    assert np.ptp(total) > 0
    model = LSSVMRegressionCV().fit(np.c_[X, total], y)
    expected = LSSVMRegressionCV().fit(X, y).predict(X_new)
    assert_close(model.predict(np.c_[X_new, np.full(25, 1 + 1e-7)]), expected, 1e-6)


@pytest.mark.parametrize("wrong", [lambda y: 10 * y + 5, lambda y: -999, lambda y: 1e20])
@pytest.mark.parametrize("n_prototypes", [None, 60])
def test_robust_tunes_and_resists_in_one_call(wrong, n_prototypes):
    X, y, _ = make_data(900)
    y += 2
    spoilt = np.where(np.arange(300) < 30, wrong(y[:300]), y[:300])
    model = LSSVMRegressionCV(robust=True, n_prototypes=n_prototypes).fit(X[:300], spoilt)
    assert not model.weights_[:30].any() and model.weights_[30:].mean() > 0.99
    assert model.score(X[300:], y[300:]) > 0.9 and covered(model, X[300:], y[300:]).mean() > 0.85


def test_prototypes_fit_every_row_with_intervals_and_probabilities():
    X, y, _ = make_data(7000)
    model = LSSVMRegressionCV(n_prototypes=80, subset_size=200).fit(X[:5000], y[:5000])
    assert len(model.support_vectors_) <= 80 and model.loo_predictions_.shape == (5000,)
    assert r2_score(np.sin(2 * X[5000:, 0]), model.predict(X[5000:])) > 0.998
    assert 0.88 < covered(model, X[5000:], y[5000:]).mean() < 0.92
    model = LSSVMClassifierCV(n_prototypes=80, subset_size=200).fit(X[:5000], y[:5000] > 0)
    P = model.predict_proba(X[5000:])
    assert abs(P.max(axis=1).mean() - model.score(X[5000:], y[5000:] > 0)) < 0.02


def test_the_linear_kernel_is_ridge_on_any_number_of_rows():
    X, y, X_new = make_data(60_000)
    model = LSSVMRegressionCV(kernel="linear", subset_size=200).fit(X, y)
    ridge = RidgeCV([1 / model.gamma_], store_cv_results=True).fit(X, y)
    assert_close(model.predict(X_new), ridge.predict(X_new))
    assert_close((y - model.loo_predictions_) ** 2, ridge.cv_results_[:, 0])
