"""The fixed-size estimators with more rows than prototypes."""

import pickle

import joblib
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel

from lssvm_teach import (
    FixedSizeLSSVMClassifier,
    FixedSizeLSSVMRegression,
    LSSVMClassifier,
    LSSVMRegression,
)
from lssvm_teach.fixed_size import ROWS_PER_JOB
from tests.estimators import test_hard_inputs as hard
from tests.numerics.test_callbacks import Recorder
from tests.reference import assert_close, make_data, rbf, sigmoid

X, y, X_new = make_data(3000, 4)
X_many, y_many, _ = make_data(2 * ROWS_PER_JOB + 100, 4)


def Small(**settings):
    return FixedSizeLSSVMRegression(**{"n_prototypes": 25, **settings})


@pytest.mark.parametrize("rule", ["kmeans", "random"])
@pytest.mark.parametrize("gamma", [1, 1e4, 1e10])
@pytest.mark.parametrize("m", [10, 300])
def test_equals_nystroem_and_ridge_on_its_prototypes(rule, gamma, m):
    v = np.linspace(0, 2, len(y))
    model = Small(gamma=gamma, sigma=2, n_prototypes=m, prototypes=rule).fit(X, y, v)
    assert model.support_vectors_.shape == (m, 4)
    phi = Nystroem(gamma=1 / 8, n_components=m).fit(model.support_vectors_).transform
    ridge = Ridge(alpha=1 / gamma, solver="svd").fit(phi(X), y, v)
    assert_close(model.predict(X_new), ridge.predict(phi(X_new)), 1e-6)
    by_hand = rbf(X_new, model.support_vectors_, 2) @ model.dual_coef_[0] + model.intercept_
    assert_close(model.predict(X_new), by_hand)


@pytest.mark.parametrize("gamma", [1, 1e8])
def test_every_row_a_prototype_is_the_exact_model(gamma):
    model = Small(gamma=gamma, n_prototypes=200).fit(X[:200], y[:200])
    assert_close(model.predict(X), LSSVMRegression(gamma).fit(X[:200], y[:200]).predict(X), 1e-6)


@pytest.mark.parametrize("gap", [1e-15, 1e-12, 1e-9])
@pytest.mark.parametrize("rule", ["kmeans", "random"])
def test_prototypes_that_nearly_coincide(gap, rule):
    rows = np.tile(X[:10], (30, 1)) + gap * X[:300]
    model = Small(gamma=100, n_prototypes=200, prototypes=rule).fit(rows, y[:300])
    exact = LSSVMRegression(gamma=100).fit(rows, y[:300])
    assert_close(model.predict(rows), exact.predict(rows), 1e-6)
    assert len(model.support_vectors_) < 200


@pytest.mark.parametrize("gamma", [1, 1e4])
def test_prototypes_that_span_the_kernel_give_the_exact_model(gamma):
    rows = np.sin(3 * X[:, :1])
    exact = LSSVMRegression(gamma).fit(rows, y)
    assert_close(
        FixedSizeLSSVMRegression(gamma).fit(rows, y).predict(rows), exact.predict(rows), 1e-6
    )


@pytest.mark.parametrize("name", ["linear", "poly"])
def test_a_short_feature_map_is_fitted_exactly(name):
    rows = (X + 5) * [1e-3, 1, 100, 1e4]
    model = Small(kernel=name).fit(rows, y)
    assert_close(model.predict(rows), LSSVMRegression(kernel=name).fit(rows, y).predict(rows))
    assert model.support_vectors_.shape == (0, 4)


def test_long_feature_maps_use_prototypes():
    model = Small(kernel="linear", n_prototypes=3).fit(X, y)
    assert_close(model.predict(X_new), X_new @ model.coef_[0] + model.intercept_)
    model = Small(kernel="poly", d=3).fit(X, y)
    K = polynomial_kernel(X_new, model.support_vectors_, degree=3, gamma=1)
    assert_close(model.predict(X_new), K @ model.dual_coef_[0] + model.intercept_)


def test_prototypes_are_real_rows_so_any_kernel_function_can_take_them():
    model = Small(kernel=laplacian_kernel).fit(X, y)
    assert not cdist(model.support_vectors_, X).min(axis=1).any()


@pytest.mark.parametrize("n", [20, 3000])
@pytest.mark.parametrize("settings", [{"kernel": sigmoid}, {"kernel": "poly", "c": -1}])
def test_an_indefinite_kernel_is_refused(n, settings):
    with pytest.raises(ValueError, match="positive semi-definite"):
        Small(**settings).fit(X[:n], y[:n])


@pytest.mark.parametrize("rule", ["kmeans", "random"])
@pytest.mark.parametrize("decimals", [0, 9])
def test_row_order_weights_and_sparsity_do_not_change_the_prototypes(kernel, rule, decimals):
    rng = np.random.default_rng(0)
    rows, v = (3 * X_many[:9000]).clip(0).round(decimals), rng.integers(0, 4, 9000)
    repeats = rng.permutation(np.arange(9000).repeat(v))
    settings = {"kernel": kernel, "prototypes": rule, "d": 3}
    weighted = Small(**settings).fit(rows, y_many[:9000], v)
    repeated = Small(**settings).fit(sparse.csr_array(rows[repeats]), y_many[repeats])
    assert_close(repeated.predict(rows), weighted.predict(rows), 1e-7)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1, 1e8), (1e-200, 0), (1e200, 0)])
def test_scale_counts_every_row(container, unit, shift):
    v = np.linspace(0, 1, len(y_many))
    variances = np.cov(X_many.T, aweights=v, ddof=0).diagonal()
    model = Small().fit(container(X_many * unit + shift), y_many, v)
    assert_close(model.sigma_, unit * np.sqrt(variances.sum() / 2))


def test_hard_inputs_with_fewer_prototypes_than_rows(kernel):
    hard.test_tiny_gamma_predicts_the_mean(Small, kernel)
    hard.test_rows_without_weight_may_hold_anything(Small, kernel)
    hard.test_constant_y_and_one_row(Small, kernel, -3e9, 60)
    hard.test_sparse_rows_are_never_made_dense(Small, kernel)
    hard.test_linear_kernel_on_large_dependent_columns(Small)
    for container in hard.CONTAINERS.values():
        hard.test_containers(Small, kernel, container)


@pytest.mark.parametrize(("factor", "shift"), [(1, 1e6), (1e-200, 0), (1e200, 0)])
def test_units_of_y(factor, shift):
    moved = Small().fit(X, factor * y + shift).predict(X_new)
    assert_close((moved - shift) / factor, Small().fit(X, y).predict(X_new))


def test_what_float64_cannot_hold_is_refused():
    with pytest.raises(ValueError, match="ill-conditioned"):
        Small(kernel="poly", d=6).fit(X[:, :1] + 1e5, y)
    with pytest.raises(ValueError, match="ill-conditioned"):
        Small(sigma=1).fit(X, y, np.r_[np.ones(len(y) - 2), 1e30, 1e30])
    with pytest.raises(ValueError, match="standardise"):
        Small(kernel="poly", d=3).fit(X * 1e200, y)


@pytest.mark.parametrize("rule", ["kmeans", "random"])
def test_a_rare_class_gets_prototypes_when_classes_are_balanced(rule):
    rare = np.arange(len(X_many)) < 20
    model = FixedSizeLSSVMClassifier(class_weight="balanced", n_prototypes=20, prototypes=rule)
    model.fit(X_many + 50 * rare[:, None], rare)
    assert 4 <= (model.support_vectors_[:, 0] > 25).sum() <= 16


def test_the_seed_and_the_rule_change_the_prototypes():
    changes = [{}, {}, {"random_state": 1}, {"random_state": None}, {"prototypes": "random"}]
    assert len({Small(**change).fit(X, y).support_vectors_.sum() for change in changes}) == 4


@pytest.mark.parametrize(
    "bad",
    [
        *({"n_prototypes": m} for m in (0, 2.5, None, True, 10_001)),
        *({"prototypes": "entropy"}, {"random_state": "a"}, {"n_jobs": 0}, {"n_jobs": "all"}),
    ],
)
def test_bad_parameters(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        Small(**bad).fit(X[:10], y[:10])


def test_partial_fit_solves_the_problem_of_all_rows_on_the_first_prototypes():
    model = Small(sigma=2).partial_fit(X[:500], y[:500])
    Z = model.support_vectors_.copy()
    model = pickle.loads(pickle.dumps(model.partial_fit(X[500:501], y[500:501])))
    model.set_params(gamma=50).partial_fit(sparse.csr_array(X[501:]), y[501:])
    phi = Nystroem(gamma=1 / 8, n_components=25).fit(Z).transform
    assert_close(model.predict(X_new), Ridge(alpha=0.02).fit(phi(X), y).predict(phi(X_new)))


def test_small_first_batches_do_not_fix_the_prototypes():
    model = Small()
    for rows in (slice(1), slice(1, 20), slice(20, None)):
        model.partial_fit(X[rows], y[rows])
    assert_close(model.predict(X_new), Small().fit(X, y).predict(X_new))


@pytest.mark.parametrize("change", [{"n_prototypes": 30}, {"random_state": 1}])
def test_the_prototypes_cannot_change_between_batches(change):
    with pytest.raises(ValueError, match="has changed"):
        Small().fit(X, y).set_params(**change).partial_fit(X, y)


def test_classes_share_the_prototypes_and_can_be_balanced():
    labels = np.digitize(X[:, 0], [0, 2])
    model = FixedSizeLSSVMClassifier(n_prototypes=100, class_weight="balanced").fit(X, labels)
    exact = LSSVMClassifier(class_weight="balanced").fit(X, labels)
    assert model.dual_coef_.shape == (3, 100)
    assert (model.predict(X) == exact.predict(X)).mean() > 0.99


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_a_memory_mapped_file_is_never_copied(tmp_path, dtype):
    rows, target, _ = make_data(200_000, 100)
    np.save(tmp_path / "X.npy", (10 * rows).astype(dtype))
    mapped, model = np.load(tmp_path / "X.npy", mmap_mode="r"), Small()
    v = np.arange(len(rows)) % 3
    assert hard.peak_bytes(lambda: model.fit(mapped, target, v).predict(mapped)) < 2 * rows.size
    in_memory = np.array(mapped, dtype=float)
    assert_close(
        model.predict(mapped[:99]), Small().fit(in_memory, target, v).predict(in_memory[:99])
    )


def test_n_jobs_does_not_change_a_digit():
    expected = Small().fit(X_many, y_many).dual_coef_
    assert_close(Small(n_jobs=2).fit(X_many, y_many).dual_coef_, expected, 0)


def test_a_dask_cluster_gives_the_same_model():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        model = Small().fit(X_many, y_many)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2 and sum(tasks.values()) > 0
    assert_close(model.dual_coef_, Small().fit(X_many, y_many).dual_coef_, 0)


def test_progress_is_reported_before_the_model_is_solved():
    recorder = Recorder()
    Small().set_callbacks(recorder).fit(X_many, y_many)
    assert recorder.events == [("solve", False)] * 20 + [("fit", True), "teardown"]


@pytest.mark.parametrize("size", [1, 300])
def test_a_stream_that_leaves_its_prototypes_is_refused_with_the_cure(size):
    rows = np.column_stack([np.linspace(0, 30, 3000), X[:, 0]])
    target, model = np.sin(rows[:, 0]), Small(gamma=10, n_prototypes=100)
    model.partial_fit(rows[:300], target[:300])
    with pytest.raises(ValueError, match="beyond the prototypes.*Call fit on a random sample"):
        for seen in range(300, 3000, size):
            before = model.predict(rows[:5])
            model.partial_fit(rows[seen : seen + size], target[seen : seen + size])
    assert_close(model.predict(rows[:5]), before, 0)
    assert model.score(rows[:seen], target[:seen]) > 0.9

    model.set_params(sigma=2).fit(rows[::10], target[::10])  # the cure
    for part in np.array_split(np.arange(3000), 10):
        model.partial_fit(rows[part], target[part])
    assert model.score(rows, target) > 0.95


@pytest.mark.parametrize(("m", "p", "sigma"), [(5, 3, "scale"), (100, 30, 2), (100, 3, 0.2)])
@pytest.mark.parametrize("rule", ["kmeans", "random"])
def test_a_steady_stream_is_never_refused(m, p, sigma, rule):
    rows = np.random.default_rng(0).standard_t(3, size=(3000, p))
    model = Small(n_prototypes=m, sigma=sigma, prototypes=rule)
    for part in np.array_split(np.arange(3000), 25):
        model.partial_fit(rows[part], y[part])
    assert model.support_vectors_.shape == (m, p)


def test_a_backend_that_gives_no_generator():
    with joblib.parallel_config(backend="multiprocessing", n_jobs=2):
        model, few = Small().fit(X_many, y_many), Small().fit(X, y)
    assert_close(model.dual_coef_, Small().fit(X_many, y_many).dual_coef_, 0)
    assert_close(few.dual_coef_, Small().fit(X, y).dual_coef_, 0)
