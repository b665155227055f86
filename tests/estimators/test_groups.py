"""fit(..., groups=), and what reaches the self-tuning estimators through a pipeline."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, LeaveOneGroupOut, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lssvm_teach import LSSVMClassifier, LSSVMClassifierCV, LSSVMRegression, LSSVMRegressionCV
from tests.estimators.helpers import f, fit, target_for
from tests.reference import assert_close


def patients(count, visits, seed=0):
    """Each has a level of their own, which two columns give away but do not explain."""
    rng, groups = np.random.default_rng(seed), np.arange(count).repeat(visits)
    time = rng.uniform(-2, 2, len(groups))
    y = np.sin(2 * time) + 0.7 * rng.normal(size=count)[groups] + 0.1 * rng.normal(size=len(time))
    return np.column_stack([time, rng.normal(size=(count, 2))[groups]]), y, groups


X, y, groups = patients(40, 6)
X_new, y_new, _ = patients(1000, 1, seed=1)
both = pytest.mark.parametrize("Estimator", [LSSVMRegressionCV, LSSVMClassifierCV])


@pytest.mark.parametrize("name", ["matern", "linear"])
def test_left_out_results_are_refits_without_the_group(name):
    folds = {"groups": groups, "cv": LeaveOneGroupOut()}
    model = LSSVMRegressionCV(kernel=name).fit(X, y, groups=groups)
    plain = LSSVMRegression(model.gamma_, name, sigma=model.sigma_)
    assert_close(model.loo_predictions_, cross_val_predict(plain, X, y, **folds))
    model = LSSVMClassifierCV(kernel=name).fit(X, y > 0, groups=groups)
    plain = LSSVMClassifier(model.gamma_, name, sigma=model.sigma_)
    refits = cross_val_predict(plain, X, y > 0, **folds, method="decision_function")
    assert_close(model.loo_values_, refits)


STUDIES = [patients(40, 6, seed) for seed in range(2, 7)]  # one alone is a small sample of levels


@pytest.mark.parametrize("n_prototypes", [None, 50])
def test_scores_and_intervals_hold_for_new_groups(n_prototypes):
    coverage, excess = [], []
    for X, y, groups in STUDIES:
        model = LSSVMRegressionCV(n_prototypes=n_prototypes).fit(X, y, groups=groups)
        low, high = model.predict_interval(X_new).T
        coverage.append(np.mean((low < y_new) & (y_new < high)))
        excess.append(model.loo_score_ - model.score(X_new, y_new))
    assert 0.87 < np.mean(coverage) < 0.95
    unaware = LSSVMRegressionCV().fit(X, y)
    assert np.mean(excess) < (unaware.loo_score_ - unaware.score(X_new, y_new)) / 2


def test_probabilities_hold_for_new_groups():
    def overconfidence(X, y, groups=None):
        model = LSSVMClassifierCV().fit(X, y > 0, groups=groups)
        return model.predict_proba(X_new).max(axis=1).mean() - model.score(X_new, y_new > 0)

    aware, unaware = (np.mean([overconfidence(*study[:k]) for study in STUDIES]) for k in (3, 2))
    assert aware < unaware / 2


@both
@pytest.mark.parametrize("form", [lambda g: [f"p{i}" for i in g], pd.Categorical, pd.DataFrame])
def test_groups_may_be_any_labels(Estimator, form):
    expected = f(fit(Estimator(), X, y, groups=groups), X_new)
    assert_close(f(fit(Estimator(), X, y, groups=form(groups)), X_new), expected, 1e-6)


@both
@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (groups[1:], "has shape"),
        (0 * groups, "only one group"),
        (np.where(groups, groups, np.nan), "missing"),
        ([None, *map(str, groups[1:])], "missing"),
    ],
)
def test_bad_groups(Estimator, bad, message):
    with pytest.raises(ValueError, match=f"^groups .*{message}"):
        fit(Estimator(), X, y, groups=bad)


@both
def test_groups_are_routed_to_the_folds_and_to_the_fit(Estimator):
    pipeline, target = make_pipeline(FunctionTransformer(), Estimator()), target_for(Estimator(), y)
    options = {"cv": GroupKFold(2), "return_estimator": True, "return_indices": True}
    with sklearn.config_context(enable_metadata_routing=True):
        result = cross_validate(pipeline, X, target, params={"groups": groups}, **options)
    rows = result["indices"]["train"][0]
    direct = Estimator().fit(X[rows], target[rows], groups=groups[rows])
    assert_close(f(result["estimator"][0], X_new), f(direct, X_new))


@pytest.mark.parametrize("routing", [False, True])
def test_intervals_come_through_a_pipeline(routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        pipeline = make_pipeline(FunctionTransformer(np.negative), LSSVMRegressionCV()).fit(X, y)
        predictions, bounds = pipeline.predict(X_new, coverage=0.8)
    assert_close(predictions, pipeline.predict(X_new))
    assert_close(bounds, pipeline[-1].predict_interval(-X_new, 0.8))
