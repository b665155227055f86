"""LSSVMRegressionCV and LSSVMClassifierCV."""

import itertools
import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.datasets import load_iris, make_blobs, make_regression
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import check_estimator

from lssvm_teach import LSSVMClassifier, LSSVMClassifierCV, LSSVMRegression, LSSVMRegressionCV
from tests.estimators import test_base, test_hard_inputs, test_validation
from tests.estimators.helpers import f, fit, fit_f, target_for
from tests.numerics.test_callbacks import Recorder
from tests.reference import assert_close, make_data

X, y, X_new = make_data()
both_criteria = pytest.mark.parametrize("criterion", ["evidence", "loo"])
named_kernels = pytest.mark.parametrize("name", ["matern", "rbf", "linear"])


@pytest.fixture(params=[LSSVMRegressionCV, LSSVMClassifierCV])
def Estimator(request):
    return request.param


@pytest.fixture
def Classifier():
    return LSSVMClassifierCV


@pytest.fixture
def kernel():
    return "auto"


# The shared tests that do not fix gamma or sigma, run with the fixtures above.
test_bad_data = test_validation.test_bad_data
test_bad_classes = test_validation.test_bad_classes
test_too_many_classes = test_validation.test_too_many_classes_are_refused_before_much_is_allocated
test_untidy_columns = test_validation.test_untidy_columns_are_named_with_a_pipeline_that_works
test_reordered_columns = test_validation.test_reordered_columns
test_feature_names = test_base.test_feature_names
test_weights_are_routed = test_base.test_weights_are_routed_through_a_pipeline
test_extreme_units_of_x = test_hard_inputs.test_extreme_units_of_x
test_rows_without_weight = test_hard_inputs.test_rows_without_weight_may_hold_anything
test_labels_come_back_as_given = test_hard_inputs.test_labels_come_back_as_given


def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


def chosen(model):
    return {"gamma": model.gamma_, "sigma": model.sigma_, "kernel": model.kernel_}


@pytest.mark.parametrize(
    "options", [{}, {"kernel": "linear"}, {"n_prototypes": 50}, {"robust": True}]
)
def test_scikit_learns_checks(Estimator, options):
    options = {name: value for name, value in options.items() if hasattr(Estimator, name)}
    results = check_estimator(Estimator(**options), on_skip=None)
    not_passed = {result["check_name"] for result in results if result["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}


@both_criteria
@named_kernels
def test_a_named_kernel_is_the_plain_model_and_its_refits(criterion, name):
    rows, Y = np.vstack([X, X[:4]]), np.column_stack([y, 100 * X[:, 1] + 10 * y])
    Y, v = np.vstack([Y, Y[:4]]), np.roll(np.linspace(0, 3, 64), 10)
    model = LSSVMRegressionCV(criterion=criterion, kernel=name).fit(rows, Y, v)
    plain = LSSVMRegression(**chosen(model))
    assert_close(model.predict(X_new), plain.fit(rows, Y, v).predict(X_new))
    assert_close(model.dual_coef_, plain.dual_coef_, 1e-6)
    refits = [plain.fit(rows, Y, v * (rows != x).any(axis=1)).predict([x])[0] for x in rows]
    assert_close(model.loo_predictions_, np.array(refits))
    assert_close(model.loo_score_, r2_score(Y, refits, sample_weight=v))


@both_criteria
@pytest.mark.parametrize("k", [2, 3])
@named_kernels
def test_leave_one_out_scores_are_refits(criterion, k, name):
    labels, v, by_class = X[:, :k].argmax(axis=1), np.linspace(0.5, 3, 60), {0: 2.5}
    model = LSSVMClassifierCV(criterion=criterion, kernel=name, class_weight=by_class).fit(
        X, labels, v
    )
    plain = LSSVMClassifier(**chosen(model), class_weight=by_class)
    refits = [f(plain.fit(X, labels, v * (np.arange(60) != i)), X[[i]])[0] for i in range(60)]
    assert_close(model.loo_values_, np.array(refits))
    right = model.loo_predictions_ == labels
    assert_close(model.loo_score_, np.average(right, weights=v * np.where(labels, 1, 2.5)))


@both_criteria
@pytest.mark.parametrize("widths", ["per_feature", "shared"])
@pytest.mark.parametrize("subset_size", [None, 40])
def test_units_and_order_change_nothing(Estimator, criterion, widths, subset_size):
    units, shifts = np.array([1e-6, -3, 1e9]), np.array([0, 1e4, -1e10])
    order = np.random.default_rng(0).permutation(60)
    options = {"criterion": criterion, "widths": widths, "subset_size": subset_size}
    model = fit(Estimator(**options), X, y)
    other = fit(Estimator(**options), (X * units + shifts)[order], y[order])
    assert_close(f(other, X_new * units + shifts), f(model, X_new), 1e-5)
    assert_close(other.sigma_ / abs(units), model.sigma_, 1e-6)
    assert_close(other.relevance_, model.relevance_, 1e-6)


@both_criteria
@pytest.mark.parametrize(("unit", "shift"), [(1e-200, 0), (1e200, 0), (7, 1e6)])
def test_units_of_y(criterion, unit, shift):
    model, other = (LSSVMRegressionCV(criterion=criterion).fit(X, t) for t in (y, unit * y + shift))
    assert_close(other.gamma_, model.gamma_, 1e-6)
    assert_close(
        (other.predict_interval(X_new) - shift) / unit, model.predict_interval(X_new), 1e-6
    )
    assert_close(other.log_evidence_ + 59 * np.log(unit), model.log_evidence_, 1e-6)


def test_weights_are_repeats_and_their_unit_is_free(Estimator):
    v = np.random.default_rng(0).integers(0, 4, 60)
    weighted = fit(Estimator(), X, y, sample_weight=v)
    for other in (
        fit(Estimator(), X.repeat(v, axis=0), y.repeat(v)),
        fit(Estimator(), X, y, sample_weight=v / 1000),
    ):
        assert_close(f(other, X_new), f(weighted, X_new), 1e-6)
        if Estimator is LSSVMRegressionCV:
            assert_close(other.predict_interval(X_new), weighted.predict_interval(X_new), 1e-6)


@both_criteria
@pytest.mark.parametrize("copies", [np.arange(5), np.arange(100), np.zeros(500, int)])
def test_copies_do_not_drive_it_to_interpolation(criterion, copies):
    X, y, _ = make_data(100)
    X_test, y_test, _ = make_data(1000, seed=1)
    rows = np.append(np.arange(100), copies)
    model = LSSVMRegressionCV(criterion=criterion).fit(X[rows], y[rows])
    assert model.gamma_ < 1e3 and rmse(model.predict(X_test), y_test) < 0.3


def test_vanishing_weights_act_as_zero(Estimator):
    v = np.resize([1, 0, 0], 60)
    actual = fit_f(Estimator(), X, y, X_new, sample_weight=v + 1e-14)
    assert_close(actual, fit_f(Estimator(), X[::3], y[::3], X_new), 1e-5)


def test_one_wild_value_does_not_cost_a_column(Estimator):
    (rows, target, _), (X_test, y_test, _) = make_data(200), make_data(500, seed=1)
    rows[0, 0] = 999_999
    model = fit(Estimator(), rows, target)
    assert model.score(X_test, target_for(model, y_test)) > 0.85


def test_rows_repeated_in_x_only_reveal_the_noise():
    rows = X.repeat(4, axis=0)
    noise = 0.3 * np.random.default_rng(0).normal(size=240)
    _, std = LSSVMRegressionCV().fit(rows, np.sin(rows[:, 0]) + noise).predict(X, return_std=True)
    assert 0.27 < np.median(std) < 0.35


@both_criteria
def test_coarse_tables_give_the_frequencies(criterion):
    rng = np.random.default_rng(0)
    rows, cells = rng.integers(0, 2, (2000, 2)), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    chances = np.array([0.1, 0.8, 0.65, 0.3])
    labels = rng.random(2000) < chances[rows @ [2, 1]]
    model = LSSVMClassifierCV(criterion=criterion).fit(rows, labels)
    assert abs(model.predict_proba(cells)[:, 1] - chances).max() < 0.06
    means = LSSVMRegressionCV(criterion=criterion).fit(rows, labels).predict(cells)
    assert abs(means - chances).max() < 0.06


@pytest.mark.parametrize("rule", [np.bitwise_xor, np.bitwise_and, np.add, lambda a, b: 2 * a + b])
@pytest.mark.parametrize("copies", [1, 50])
def test_truth_tables_are_learnt(rule, copies):
    rows = np.array(list(itertools.product([0, 1], repeat=2)) * copies)
    assert LSSVMClassifierCV().fit(rows, rule(*rows.T)).score(rows, rule(*rows.T)) == 1


@both_criteria
def test_relevance_finds_the_feature_that_matters(Estimator, criterion):
    model = fit(Estimator(criterion=criterion), *make_data(200, 12)[:2])
    assert model.relevance_[0] > 3 * model.relevance_[1:].max()
    assert_close(model.relevance_.sum(), 1.0)


def test_a_shared_width_is_one_number_of_standard_deviations(Estimator):
    rows = X * [1, 10, 100]
    widths = fit(Estimator(widths="shared"), rows, y).sigma_ / rows.std(axis=0)
    assert_close(widths, np.full(3, widths[0]))


def test_each_criterion_wins_on_its_own_measure():
    a, b = (LSSVMRegressionCV(criterion=c, pull=0).fit(X, y) for c in ("evidence", "loo"))
    assert a.log_evidence_ > b.log_evidence_ and b.loo_score_ > a.loo_score_


def test_the_pull_guards_many_features_and_few_rows():
    rows, target = make_regression(1060, 40, n_informative=40, noise=150, random_state=0)
    pulled, free = (LSSVMRegressionCV(pull=p).fit(rows[:60], target[:60]) for p in (None, 0))
    assert pulled.score(rows[60:], target[60:]) > free.score(rows[60:], target[60:]) + 0.1


def test_the_kernel_follows_the_smoothness_of_the_target():
    x = np.linspace(-3, 3, 100)[:, None]
    smooth, kinked = (LSSVMRegressionCV().fit(x, g(x[:, 0])) for g in (np.sin, np.abs))
    assert (smooth.kernel_, kinked.kernel_) == ("rbf", "matern")
    assert rmse(smooth.predict(x[:-1] + 0.03), np.sin(x[:-1, 0] + 0.03)) < 1e-4
    assert_close(
        fit_f(LSSVMRegression(**chosen(smooth)), x, np.sin(x[:, 0]), x), f(smooth, x), 1e-5
    )


def test_a_fast_wiggle_is_not_taken_for_noise():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (200, 1))
    model = LSSVMRegressionCV().fit(x, np.sin(40 * x[:, 0]) + 0.2 * rng.normal(size=200))
    assert model.loo_score_ > 0.8


def test_many_rows_are_tuned_on_a_subset_and_all_fitted(capsys):
    X, y, X_new = make_data(1500)
    model = LSSVMRegressionCV(kernel="rbf", subset_size=600, verbose=True).fit(X, y)
    assert {line.split()[2] for line in capsys.readouterr().out.splitlines()} == {"250", "600"}
    assert_close(model.predict(X_new), fit_f(LSSVMRegression(**chosen(model)), X, y, X_new))
    assert rmse(model.loo_predictions_, y) < 0.21


def test_progress_reaches_callbacks_before_the_fit_ends(Estimator):
    recorder = Recorder()
    fit(Estimator().set_callbacks(recorder), X, y)
    assert recorder.events == [("solve", False)] * recorder.announced + [("fit", True), "teardown"]


@pytest.mark.parametrize("noise", ["normal", "laplace", "exponential"])
def test_intervals_cover(noise):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(8):
        rows = rng.normal(size=(1400, 4))
        target = np.sin(2 * rows[:, 0]) + 0.3 * getattr(rng, noise)(size=1400)
        low, high = LSSVMRegressionCV().fit(rows[:400], target[:400]).predict_interval(rows[400:]).T
        covered.append((low < target[400:]) & (target[400:] < high))
    assert 0.88 < np.mean(covered) < 0.93


def test_error_bars_have_the_shape_of_y_and_grow_away_from_the_data():
    model = LSSVMRegressionCV().fit(X, np.column_stack([y, 10 * y, np.full(60, 3)]))
    _, std = pickle.loads(pickle.dumps(model)).predict([[0, 0, 0], [9, 0, 0]], return_std=True)
    assert_close(std, std[:, :1] * [1, 10, 0])
    assert std[1, 0] > 2 * std[0, 0]
    assert model.predict_interval(X_new).shape == (25, 3, 2)


@pytest.mark.parametrize("coverage", [0, 1, 90, np.nan, "high", 0.999])
def test_bad_coverage(coverage):
    with pytest.raises(ValueError, match="^coverage"):
        LSSVMRegressionCV().fit(X, y).predict_interval(X_new, coverage)


@pytest.mark.parametrize("k", [2, 3, 10])
def test_the_three_outputs_agree_and_stay_finite_on_separable_classes(k):
    rows, labels = make_blobs(20 * k, centers=k, cluster_std=0.05, random_state=0)
    labels[0] = k if k > 2 else labels[0]  # a class with one member
    model, new = LSSVMClassifierCV().fit(rows, labels), 5 * make_data(300, 2)[0]
    P, scores = model.predict_proba(new), model.decision_function(new)
    assert (model.predict(new) == P.argmax(axis=1)).all()
    assert_close(P, expit(np.c_[-scores, scores]) if k == 2 else softmax(scores, axis=1))
    assert P.min() > 0 and model.score(rows[1:], labels[1:]) == 1


def test_a_class_between_two_others_is_not_masked():
    rows = make_data(2200, 6)[0]
    labels = np.digitize(rows.sum(axis=1), [-0.6, 0.6])
    model = LSSVMClassifierCV().fit(rows[:200], labels[:200])
    middle = rows[200:][labels[200:] == 1]
    assert np.mean(model.predict(middle) == 1) > 0.7


def test_probabilities_follow_the_truth_and_the_class_weights():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(500, 2))
    labels = rng.random(500) < expit(2 * rows[:, 0] - 1)
    for weight in (1, 5):
        P = LSSVMClassifierCV(class_weight={True: weight}).fit(rows, labels).predict_proba(rows)
        assert rmse(P[:, 1], expit(2 * rows[:, 0] - 1 + np.log(weight))) < 0.06


def test_iris():
    assert LSSVMClassifierCV().fit(*load_iris(return_X_y=True)).loo_score_ > 0.95


@pytest.mark.parametrize("name", test_hard_inputs.CONTAINERS)
def test_containers(Estimator, name):
    container = test_hard_inputs.CONTAINERS[name]
    A, A_new = (np.round(40 * rows).clip(0, 200) for rows in (X, X_new))
    expected = fit_f(Estimator(subset_size=50), A, y, A_new)
    assert_close(
        fit_f(Estimator(subset_size=50), container(A), y, container(A_new)), expected, 1e-6
    )


def test_sparse_rows_are_never_made_dense(Estimator):
    S = sparse.random_array((200, 200_000), density=2e-5, rng=np.random.default_rng(0))
    used = test_hard_inputs.peak_bytes(lambda: fit_f(Estimator(), S, make_data(200)[1], S))
    assert used < 8 * 200 * 200_000 / 10


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_a_constant_column_is_ignored_even_if_it_later_varies(Estimator, container):
    model = fit(Estimator(), container(np.c_[X, np.full(60, 1e12)]), y)
    assert_close(f(model, np.c_[X_new, np.arange(25)]), fit_f(Estimator(), X, y, X_new), 1e-6)
    assert model.relevance_[-1] == 0


@both_criteria
@pytest.mark.parametrize(("rows", "target"), [(X, 0 * y + 0.1), (X[:1], y[:1]), (0 * X, y)])
def test_nothing_to_learn_predicts_the_mean(rows, target, criterion):
    values, std = LSSVMRegressionCV(criterion=criterion).fit(rows, target).predict(X_new, True)
    assert_close(values, np.full(25, target.mean()))
    assert np.isfinite(std).all()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("criterion", ["aic", None]),
        ("kernel", ["poly", "precomputed", len]),
        ("n_prototypes", [0, 2.5, 10**6]),
        ("widths", ["one", True]),
        ("pull", [-1, np.nan, "weak"]),
        ("subset_size", [0, 0.5, 10**6]),
    ],
)
def test_bad_parameters_leave_the_model_as_it_was(Estimator, name, values):
    model = fit(Estimator(), X, y)
    before = f(model, X_new)
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must be .*; got"):
            fit(model.set_params(**{name: value}), X[:, :2], -y)
    assert_close(f(model, X_new), before, 0)


def test_too_many_rows_are_refused(Estimator, monkeypatch):
    test_validation.test_too_many_rows_are_refused(Estimator, "rbf", monkeypatch)
