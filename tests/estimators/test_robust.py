"""RobustLSSVMRegression."""

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.model_selection import cross_val_predict

from lssvm_teach import LSSVMRegression, RobustLSSVMRegression
from tests.estimators import test_base, test_hard_inputs, test_properties, test_validation
from tests.estimators.test_properties import problem, rng, settings  # noqa: F401
from tests.reference import assert_close, make_data, rbf, sigmoid

X, y, X_new = make_data()


@pytest.fixture
def Estimator():
    return RobustLSSVMRegression


@pytest.fixture
def Regressor():
    return RobustLSSVMRegression


# The shared tests that do not compare with plain least squares, run with the fixtures above.
test_scikit_learns_checks = test_base.test_scikit_learns_checks
test_feature_names = test_base.test_feature_names
test_pickle_and_clone = test_base.test_pickle_and_clone
test_a_failed_first_fit = test_base.test_a_failed_first_fit_leaves_no_trace
test_bad_data = test_validation.test_bad_data
test_bad_parameters = test_validation.test_bad_parameters
test_bad_kernel_functions = test_validation.test_bad_kernel_functions
test_too_many_rows_are_refused = test_validation.test_too_many_rows_are_refused
test_far_off_data = test_hard_inputs.test_far_off_data
test_extreme_units_of_x = test_hard_inputs.test_extreme_units_of_x
test_rows_without_weight = test_hard_inputs.test_rows_without_weight_may_hold_anything
test_containers = test_hard_inputs.test_containers
test_a_constant_column = test_hard_inputs.test_a_constant_column_changes_nothing
test_constant_y_and_one_row = test_hard_inputs.test_constant_y_and_one_row
test_no_parameter_is_ignored = test_hard_inputs.test_no_parameter_is_ignored
test_callers_arrays = test_hard_inputs.test_model_and_callers_arrays_are_independent
test_row_order = test_properties.test_row_order
test_shift_of_y = test_properties.test_shift_of_y
test_scaling_of_y = test_properties.test_scaling_of_y
test_weights_are_repeats = test_properties.test_weights_are_repeats

OUTLIERS = {
    "none": lambda draw, n: np.zeros(n),
    "one-sided": lambda draw, n: draw.uniform(4, 8, n),
    "two-sided": lambda draw, n: draw.uniform(5, 50, n) * draw.choice([-1, 1], n),
    "absurd": lambda draw, n: np.full(n, 1e12),
}


def error_ratio(kind, weighting, rows, truth, noise, **options):
    """Return the robust fit's error against the truth over that of a plain fit to clean data."""
    generator = np.random.default_rng(0)
    clean = truth[:300] + noise * generator.normal(size=300)
    dirty = clean + np.append(truth.std() * OUTLIERS[kind](generator, 30), np.zeros(270))
    ours = RobustLSSVMRegression(weighting=weighting, **options).fit(rows[:300], dirty)
    plain = LSSVMRegression(**options).fit(rows[:300], clean)
    errors = [np.linalg.norm(m.predict(rows[300:]) - truth[300:]) for m in (ours, plain)]
    return errors[0] / errors[1]


@pytest.mark.parametrize("kind", OUTLIERS)
@pytest.mark.parametrize("weighting", ["hampel", "huber"])
@pytest.mark.parametrize("gamma", [1, 100, 1e6])
def test_a_tenth_of_the_targets_grossly_wrong(kind, weighting, gamma):
    rows, truth = make_friedman1(1000, 5, random_state=0)
    assert error_ratio(kind, weighting, rows, truth, 1, gamma=gamma) < 1.5


@pytest.mark.parametrize("kind", OUTLIERS)
def test_exact_targets_with_a_flat_stretch(kind):
    x = np.random.default_rng(1).uniform(-10, 10, (1000, 1))
    assert error_ratio(kind, "hampel", x, np.maximum(x[:, 0] - 3, 0), 0, gamma=1e3, sigma=2) < 1.5


@pytest.mark.parametrize("name", ["rbf", "linear", "poly", "matern", sigmoid])
def test_it_is_the_plain_model_with_the_exposed_weights(name):
    v, Y = np.linspace(0, 2, 60), np.column_stack([y, X[:, 1] + y])
    Y[20, 0] = Y[40, 1] = 100
    model = RobustLSSVMRegression(0.1, name).fit(X, Y, v)
    plain = LSSVMRegression(0.1, name, sigma=model.sigma_ or 1).fit(X, Y, v * model.weights_)
    assert_close(model.predict(X_new), plain.predict(X_new))
    assert np.flatnonzero(model.weights_ == 0).tolist() == [0, 20, 40]
    assert model.weights_.max() == 1


def test_copies_of_an_outlier_do_not_vouch_for_it():
    rows, target = np.vstack([X, X[[0, 0]]]), np.r_[30, y[1:], 30, 30]
    for name, given in [("rbf", rows), ("precomputed", rbf(rows, rows))]:
        model = RobustLSSVMRegression(100, name, sigma=1).fit(given, target)
        assert np.flatnonzero(model.weights_ == 0).tolist() == [0, 60, 61]


def test_a_line_through_many_rows():
    rows, noise, _ = make_data(50_000)
    target = rows[:, 1] + noise - np.sin(2 * rows[:, 0]) + 20 * (np.arange(50_000) % 10 == 0)
    model = RobustLSSVMRegression(kernel="linear").fit(rows, target)
    assert_close(np.append(model.coef_, model.intercept_), np.array([0, 1, 0, 0]), 0.005)


def test_bad_weighting():
    with pytest.raises(ValueError, match="^weighting must be one of"):
        RobustLSSVMRegression(weighting="tukey").fit(X, y)


def test_cross_validation_cuts_a_precomputed_kernel_both_ways():
    model, K = RobustLSSVMRegression(kernel="precomputed"), rbf(X, X)
    by_hand = model.fit(K[30:, 30:], y[30:]).predict(K[:30, 30:])
    assert_close(cross_val_predict(model, K, y, cv=2)[:30], by_hand)


@pytest.mark.parametrize("gamma", [1, 100])
@pytest.mark.parametrize("where", ["category", "half-space", "both tails"])
def test_a_consistent_group_is_kept_while_true_outliers_go(where, gamma):
    rows, noise, _ = make_data(400, 8)
    member = {
        "category": np.arange(400) < 10,
        "half-space": rows[:, 1] + rows[:, 2] > 1.6,
        "both tails": abs(rows[:, 1]) > 1.6,
    }[where]
    rows[:, -1] = member if where == "category" else rows[:, -1]
    target = 25 * member + 0.3 * noise
    wrong = np.flatnonzero(~member)[:12]
    target[wrong] = -500
    weights = RobustLSSVMRegression(gamma).fit(rows, target).weights_
    assert not weights[wrong].any() and np.mean(weights[member] > 0) > 0.8  # a few lie at the edge
