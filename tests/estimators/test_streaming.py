"""What the fixed-size and online estimators share: the common tests, and partial_fit."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import is_classifier
from sklearn.utils.estimator_checks import check_estimator

from lssvm_teach import (
    FixedSizeLSSVMClassifier,
    FixedSizeLSSVMRegression,
    LSSVMClassifier,
    LSSVMRegression,
    OnlineLSSVMClassifier,
    OnlineLSSVMRegression,
)
from tests.estimators import test_base, test_conditioning, test_hard_inputs, test_properties
from tests.estimators import test_validation as validation
from tests.estimators.helpers import f, fit, fit_f, target_for
from tests.estimators.test_properties import problem, rng, settings  # noqa: F401
from tests.reference import assert_close, make_data, rbf

X, y, X_new = make_data()
labels = np.array(["low", "mid", "top"])[np.digitize(y, [-0.5, 0.5])]
REGRESSORS = [FixedSizeLSSVMRegression, OnlineLSSVMRegression]
CLASSIFIERS = [FixedSizeLSSVMClassifier, OnlineLSSVMClassifier]


@pytest.fixture(params=[FixedSizeLSSVMRegression, OnlineLSSVMClassifier])
def Estimator(request):
    return request.param


@pytest.fixture(params=REGRESSORS)
def Regressor(request):
    return request.param


@pytest.fixture(params=CLASSIFIERS)
def Classifier(request):
    return request.param


# These need a precomputed or indefinite kernel, one alpha for each row, or a limit on the rows.
NOT_SHARED = ["scikit_learns_checks", "precomputed", "indefinite", "bordered_system", "optimality"]
NOT_SHARED += ["too_many_rows", "duplicate_rows", "no_parameter_is_ignored", "callers_arrays"]
globals().update(
    (name, test)
    for module in (test_base, test_conditioning, test_hard_inputs, test_properties, validation)
    for name, test in vars(module).items()
    if name.startswith("test_") and not any(part in name for part in NOT_SHARED)
)


def learn(model, X, y, **options):
    classes = {"classes": [-1, 1]} if is_classifier(model) else {}
    return model.partial_fit(X, target_for(model, y), **classes, **options)


@pytest.mark.parametrize("Model", REGRESSORS + CLASSIFIERS)
@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "matern"])
def test_scikit_learns_checks(Model, name):
    test_base.test_scikit_learns_checks(Model, name)


@pytest.mark.parametrize(
    "model", [FixedSizeLSSVMRegression(n_prototypes=100), FixedSizeLSSVMClassifier(n_prototypes=8)]
)
def test_scikit_learns_checks_with_fewer_prototypes_than_rows(model):
    results = check_estimator(model, on_skip=None)
    assert {r["check_name"] for r in results if r["status"] != "passed"} <= {
        "check_array_api_input"
    }


@pytest.mark.parametrize(
    ("name", "change"),
    [("rbf", {"gamma": 5}), ("rbf", {"sigma": [1, 2, 3]}), ("poly", {"c": 4}), ("poly", {"d": 3})],
)
def test_no_parameter_is_ignored(Estimator, name, change):
    test_hard_inputs.test_no_parameter_is_ignored(Estimator, name, change)


@pytest.mark.parametrize("name", ["rbf", "linear", "poly", rbf])
def test_model_and_callers_arrays_are_independent(Estimator, name):
    test_hard_inputs.test_model_and_callers_arrays_are_independent(Estimator, name)


def test_duplicate_rows_with_a_huge_gamma(Regressor):
    rows, target = np.vstack([X[:20], X[:5]]), np.r_[y[:20], y[:5] + 3]
    expected = fit_f(LSSVMRegression(gamma=1e16, sigma=1), rows, target, X_new)
    assert_close(fit_f(Regressor(gamma=1e16, sigma=1), rows, target, X_new), expected)


def test_a_precomputed_kernel_is_refused(Estimator):
    with pytest.raises(ValueError, match="precomputed.*as a function"):
        fit(Estimator(kernel="precomputed"), rbf(X, X), y)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_batches_equal_one_fit(Regressor, kernel, container):
    Y, v = np.column_stack([y, y**2]), np.arange(len(y)) % 3 + 0.5
    model = Regressor(gamma=10, kernel=kernel, sigma=2)
    for rows in np.split(np.arange(len(y)), [1, 40, 41, 43]):
        model.partial_fit(container(X[rows]), Y[rows], v[rows])
    exact = LSSVMRegression(gamma=10, kernel=kernel, sigma=2).fit(X, Y, v)
    assert_close(model.predict(container(X_new)), exact.predict(X_new))


def test_partial_fit_continues_fit_and_fit_starts_again(Estimator):
    model = learn(fit(Estimator(sigma=1), X[:57], y[:57]), sparse.csr_array(X[57:]), y[57:])
    assert_close(f(model, X_new), fit_f(Estimator(sigma=1), X, y, X_new))
    assert_close(fit_f(model, X[:9], y[:9], X_new), fit_f(Estimator(sigma=1), X[:9], y[:9], X_new))


@pytest.mark.parametrize("class_weight", [None, {"top": 3}, {"low": 2, "mid": 1, "top": 0.5}])
def test_batches_of_one_class(Classifier, class_weight):
    model = Classifier(sigma=1, class_weight=class_weight)
    for label in ("mid", "top", "low"):
        model.partial_fit(X[labels == label], labels[labels == label], ["top", "mid", "low"])
        assert set(model.predict(X_new)) <= set(labels)
    exact = LSSVMClassifier(sigma=1, class_weight=class_weight).fit(X, labels)
    assert_close(f(model, X_new), f(exact, X_new))


def test_bad_classes_in_partial_fit(Classifier):
    for classes in (None, ["low"]):
        with pytest.raises(ValueError, match="classes must list two or more"):
            Classifier().partial_fit(X, labels, classes)
    with pytest.raises(ValueError, match="y has labels {'top'} outside classes"):
        Classifier().partial_fit(X, labels, ["low", "mid"])
    with pytest.raises(ValueError, match="classes must stay"):
        Classifier().fit(X, labels).partial_fit(X, labels, ["low", "mid", "top", "new"])
    with pytest.raises(ValueError, match="balanced.*compute_class_weight"):
        Classifier(class_weight="balanced").fit(X, labels).partial_fit(X, labels)


def test_a_later_batch_without_weight_changes_nothing(Estimator):
    model = learn(Estimator(), X, y)
    before = f(model, X_new)
    assert_close(f(learn(model, X[:2] + 1e30, y[:2], sample_weight=[0, 0]), X_new), before)
    with pytest.raises(ValueError, match="sample_weight is zero"):
        learn(Estimator(), X, y, sample_weight=0 * y)


def test_a_batch_of_a_class_without_weight_changes_nothing(Classifier):
    model = Classifier(class_weight={"top": 0}).partial_fit(X, labels, np.unique(labels))
    before = f(model, X_new)
    assert_close(f(model.partial_fit(X_new[:1], ["top"]), X_new), before)


def test_gamma_may_change_between_batches(Estimator):
    model = learn(learn(Estimator(sigma=1), X[:58], y[:58]).set_params(gamma=30), X[58:], y[58:])
    assert_close(f(model, X_new), fit_f(Estimator(gamma=30, sigma=1), X, y, X_new))


@pytest.mark.parametrize("change", [{"sigma": [1, 2, 3]}, {"kernel": "matern"}, {"d": 3}])
def test_the_kernel_may_not(Estimator, change):
    model = learn(Estimator(), X, y).set_params(**change)
    with pytest.raises(ValueError, match=f"{next(iter(change))} has changed.*Call fit"):
        learn(model, X, y)


@pytest.mark.parametrize(
    "model",
    [FixedSizeLSSVMRegression(n_prototypes=20), OnlineLSSVMRegression(window=60)],
    ids=["fixed-size", "online"],
)
@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ((X[:2] * np.nan, y[:2]), "X contains NaN"),
        ((X[:2, :2], y[:2]), "2 features"),
        ((X[:2], X[:2]), "y has 3 targets, not 1"),
        ((X[[0, 0]] + [[0], [1e-9]], [0, 1], [1e30, 1e30]), "ill-conditioned"),
    ],
)
def test_a_rejected_batch_leaves_no_trace(model, batch, message):
    before = pickle.dumps(model.fit(X, y))
    with pytest.raises(ValueError, match=message):
        model.partial_fit(*batch)
    assert pickle.dumps(model) == before
