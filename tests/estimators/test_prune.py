"""prune."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lssvm_teach import (
    FixedSizeLSSVMRegression,
    LSSVMClassifier,
    LSSVMRegression,
    LSSVMRegressionCV,
    prune,
)
from tests.reference import assert_close, make_data, rbf, sigmoid

X, y, X_new = make_data(300)
held_out = make_data(500, seed=1)[:2]
regressor = LSSVMRegression(gamma=10)


def test_the_kept_rows_are_refitted_to_all_rows_at_the_full_width():
    v = np.linspace(0, 2, len(y))
    small = prune(regressor, X, y, n_support=20, sample_weight=v)
    assert type(small) is LSSVMRegression and small.get_params() == regressor.get_params()
    assert small.sigma_ == LSSVMRegression().fit(X, y, v).sigma_
    assert small.dual_coef_.shape == (1, 20)
    assert not cdist(small.support_vectors_, X[v > 0]).min(axis=1).any()
    phi = Nystroem(gamma=0.5 / small.sigma_**2, n_components=20).fit(small.support_vectors_)
    ridge = Ridge(alpha=0.1).fit(phi.transform(X), y, v)
    assert_close(
        pickle.loads(pickle.dumps(small)).predict(X_new), ridge.predict(phi.transform(X_new))
    )


def test_the_row_dropped_is_the_one_that_raises_the_objective_least():
    def objective(kept):
        phi = Nystroem(gamma=0.5, n_components=len(kept)).fit(kept).transform(X[:12])
        ridge = Ridge(alpha=0.1).fit(phi, y[:12])
        return ridge.coef_ @ ridge.coef_ + 10 * ((ridge.predict(phi) - y[:12]) ** 2).sum()

    kept = X[:12]
    while len(kept) > 3:
        kept = min((np.delete(kept, j, axis=0) for j in range(len(kept))), key=objective)
    small = prune(LSSVMRegression(gamma=10, sigma=1), X[:12], y[:12], n_support=3)
    assert set(map(tuple, small.support_vectors_)) == set(map(tuple, kept))


def test_it_beats_the_smallest_alpha_rule_and_unsupervised_prototypes():
    full = LSSVMRegression(gamma=10).fit(X, y)
    kept = np.argsort(-abs(full.dual_coef_[0]))[:15]
    classic = LSSVMRegression(gamma=10, sigma=full.sigma_).fit(X[kept], y[kept])
    fixed = FixedSizeLSSVMRegression(gamma=10, n_prototypes=15).fit(X, y)
    score = prune(full, X, y, n_support=15).score(*held_out)
    assert score > max(classic.score(*held_out), fixed.score(*held_out))


@pytest.mark.parametrize("tolerance", [0.002, 0.05])
def test_tolerance_gives_the_smallest_model_that_is_good_enough(tolerance):
    scoring = "neg_mean_absolute_error"
    small = prune(regressor, X, y, tolerance=tolerance, validation=held_out, scoring=scoring)
    full = LSSVMRegression(gamma=10).fit(X, y)
    full_error, error = (
        mean_absolute_error(held_out[1], m.predict(held_out[0])) for m in (full, small)
    )
    assert error <= full_error + tolerance
    sizes, errors = small.pruning_sizes_, -small.pruning_scores_
    assert (sizes[0], sizes[-1], errors[0]) == (300, 1, full_error)
    assert len(small.support_vectors_) == sizes[errors <= full_error + tolerance].min() < 100
    assert not hasattr(small.fit(X, y), "pruning_sizes_")


def test_n_support_is_a_floor_under_tolerance():
    small = prune(regressor, X, y, n_support=40, tolerance=1, validation=held_out)
    assert len(small.support_vectors_) == 40


def test_asking_for_every_row_gives_the_full_model():
    expected = LSSVMRegression(gamma=10).fit(X, y).dual_coef_
    assert_close(prune(regressor, X, y, n_support=300).dual_coef_, expected)


def test_the_callers_estimator_is_untouched():
    for model in (make_pipeline(StandardScaler(), regressor), LSSVMRegression().fit(*held_out)):
        before = pickle.dumps(model)
        prune(model, X, y, n_support=5)
        assert pickle.dumps(model) == before


@pytest.mark.parametrize("cached", [False, True])
def test_pipelines_and_frames(cached, tmp_path):
    table, new = (pd.DataFrame(rows * 100, columns=list("abc")) for rows in (X, held_out[0]))
    memory = str(tmp_path) if cached else None
    pipeline = make_pipeline(StandardScaler(), make_pipeline(regressor), memory=memory)
    small = prune(pipeline, table, y, tolerance=0.01, validation=(new, held_out[1]))
    scale = StandardScaler().fit(table).transform
    plain = prune(regressor, scale(table), y, tolerance=0.01, validation=(scale(new), held_out[1]))
    assert_close(small.predict(new), plain.predict(scale(new)))


@pytest.mark.parametrize("settings", [{}, {"kernel": "matern"}, {"kernel": "poly", "d": 5}])
def test_weights_are_repeats_in_any_order_sparse_or_dense(settings):
    rng = np.random.default_rng(0)
    v, Y = rng.integers(0, 3, 50), np.column_stack([y, y**2])
    repeats, model = rng.permutation(np.arange(50).repeat(v)), LSSVMRegression(**settings)
    weighted = prune(model, X[:50], Y[:50], n_support=10, sample_weight=v)
    repeated = prune(model, sparse.csr_array(X[repeats]), Y[repeats], n_support=10)
    assert_close(repeated.predict(X_new), weighted.predict(X_new))


def test_a_classifier_keeps_every_class_even_a_rare_one():
    images, digits = load_digits(return_X_y=True)
    rows = np.flatnonzero((digits < 4) | (digits == 9) & (np.arange(len(digits)) < 60))
    model = LSSVMClassifier(gamma=10, class_weight="balanced")
    small = prune(model, images[rows], digits[rows].astype(str), n_support=12)
    assert small.dual_coef_.shape == (5, 12)
    assert set(small.predict(images[rows])) == set(small.classes_) == set("01239")


def test_duplicates_and_a_kernel_function():
    small = prune(LSSVMRegression(kernel=rbf), X[[0, 1, 2] * 9], y[:27], n_support=10)
    assert len(small.support_vectors_) == 3
    assert_close(
        small.predict(X), LSSVMRegression(sigma=1).fit(X[[0, 1, 2] * 9], y[:27]).predict(X)
    )


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (regressor, {}, "n_support, tolerance or both"),
        (regressor, {"n_support": 0.5}, "n_support must be"),
        (regressor, {"tolerance": -1, "validation": held_out}, "tolerance must be"),
        (regressor, {"tolerance": 0.1}, "validation must be"),
        (regressor, {"n_support": 5, "scoring": "r2"}, "validation must be"),
        (regressor, {"tolerance": 0, "validation": held_out, "scoring": lambda *_: np.nan}, "nan"),
        (LSSVMRegression(kernel="linear"), {"n_support": 5}, "cannot be pruned"),
        (LSSVMRegression(kernel=sigmoid), {"n_support": 5}, "positive semi-definite"),
        (LSSVMRegressionCV(), {"n_support": 5}, "got LSSVMRegressionCV"),
    ],
)
def test_bad_calls(model, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        prune(model, X, y, **options)
