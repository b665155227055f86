"""Invalid input gets an error that names the argument and the cause."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import psutil
import pytest
from scipy import sparse
from sklearn import compose, impute, pipeline, preprocessing

from tests.estimators.helpers import fit
from tests.estimators.test_hard_inputs import peak_bytes
from tests.reference import make_data, rbf

X, _, X_new = make_data()
y = np.resize([0.0, 1.0], len(X))


def spoiled(array, value):
    array = np.array(array, dtype=type(value) if isinstance(value, float) else object)
    array.flat[3] = value
    return array


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": spoiled(X, np.nan)}, "X contains NaN"),
        ({"X": spoiled(X, np.inf)}, "X contains infinity"),
        ({"X": sparse.csr_array(spoiled(X, np.nan))}, "X contains NaN"),
        ({"X": pd.DataFrame(X).assign(town="Leuven").rename(columns=str)}, "X.*string.*Leuven"),
        ({"X": pl.DataFrame(X).with_columns(town=pl.lit("Leuven"))}, "X.*string.*Leuven"),
        ({"X": X[:0], "y": y[:0]}, "X.*0 sample"),
        ({"X": X[:, 0]}, "X.*2D array"),
        ({"y": spoiled(y, np.nan)}, "y contains NaN"),
        ({"y": spoiled(y, np.inf)}, "y contains infinity"),
        ({"y": spoiled(y, None)}, "Invalid y"),
        ({"y": ["a", "b", np.nan] * 20}, "Invalid y"),
        ({"y": pd.array(["a", "b", None] * 20)}, "Invalid y"),
        ({"y": y[1:]}, "y has shape.*60 rows"),
        ({"y": None}, "y is None"),
        ({"sample_weight": spoiled(y, np.nan)}, "sample_weight contains NaN"),
        ({"sample_weight": spoiled(y, np.inf)}, "sample_weight contains infinity"),
        ({"sample_weight": y - 0.5}, "sample_weight must not be negative"),
        ({"sample_weight": 0 * y}, "sample_weight is zero"),
        ({"sample_weight": X}, "sample_weight has shape"),
    ],
)
def test_bad_data(Estimator, arguments, message):
    with pytest.raises(ValueError, match=message):
        Estimator().fit(**{"X": X, "y": y, **arguments})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("gamma", [0, -1, np.nan, np.inf, None, True, "big", [1]]),
        ("sigma", [0, -1, np.nan, np.inf, None, "auto", [1, 2], [1, 0, 1], [[1, 1, 1]]]),
        ("c", [0, np.nan, "1"]),
        ("d", [2.5, 0, -1, None]),
        ("kernel", ["gauss", None, ["rbf"], np.eye(2)]),
    ],
)
def test_bad_parameters(Estimator, name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must be .*; got"):
            Estimator(**{name: value}).fit(X, y)


@pytest.mark.parametrize("value", ["scale", "auto"])
def test_scikit_learns_gamma_is_translated(Estimator, value):
    with pytest.raises(ValueError, match=r"like SVC's C.*sigma = 1 / sqrt\(2"):
        Estimator(gamma=value).fit(X, y)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda A, B: 1.0, r"kernel\(X, Z\) must return.*shape \(60, 60\)"),
        (lambda A, B: A, r"kernel\(X, Z\) must return.*shape \(60, 60\)"),
        (lambda A, B: 1j * rbf(A, B), r"kernel\(X, Z\) must return one real number"),
        (lambda A, B: np.log(A @ B.T), r"kernel\(X, Z\).*NaN"),
        (lambda A, B: rbf(A, B + 1), "kernel must be symmetric"),
    ],
)
def test_bad_kernel_functions(Estimator, function, message):
    with pytest.raises(ValueError, match=message):
        Estimator(kernel=function).fit(X, y)


def test_bad_precomputed_kernels(Estimator):
    model = Estimator(kernel="precomputed")
    with pytest.raises(ValueError, match="X must be square"):
        model.fit(X, y)
    X_big, y_big, _ = make_data(300)
    K = rbf(X_big, X_big)
    K[3, 290] += 0.01
    with pytest.raises(ValueError, match="kernel must be symmetric"):
        fit(model, K, y_big)


def test_overflow_is_an_error(Estimator):
    model = Estimator(kernel="poly", d=3)
    with pytest.raises(ValueError, match="standardise"):
        model.fit(X * 1e200, y)
    with pytest.raises(ValueError, match="X has values so large"):
        model.fit(X, y).predict(X_new * 1e200)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_reordered_columns(Estimator, frame):
    table = frame(dict(zip("abc", X.T)))
    with pytest.raises(ValueError, match="same order"):
        Estimator().fit(table, y).predict(table[["b", "a", "c"]])


@pytest.mark.parametrize(
    ("class_weight", "arguments", "message"),
    [
        (None, {"y": np.ones(60)}, "y has only one class"),
        (None, {"y": y, "sample_weight": y}, "y has only one class"),
        (None, {"y": X[:, 0]}, "y.*continuous"),
        ({0: -1}, {"y": y}, "class_weight must not be negative"),
        ({0: np.nan}, {"y": y}, "class_weight contains NaN"),
        ({"a": 2}, {"y": y}, "Invalid class_weight"),
        ("even", {"y": y}, "Invalid class_weight.*balanced"),
    ],
)
def test_bad_classes(Classifier, class_weight, arguments, message):
    with pytest.raises(ValueError, match=message):
        Classifier(class_weight=class_weight).fit(X, **arguments)


@pytest.mark.parametrize("name", ["rbf", rbf])
def test_too_many_rows_are_refused(Estimator, name, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=16 * 2**30))
    with pytest.raises(MemoryError, match=r"200,000 rows needs at least \d+\.\d GiB.*FixedSize"):
        fit(Estimator(kernel=name), *make_data(200_000)[:2])


def test_too_many_classes_are_refused_before_much_is_allocated(Classifier):
    rows = make_data(30_000)[0]

    def refused():
        with pytest.raises(ValueError, match="too many classes: 10,000 on 30,000 rows.*regressor"):
            Classifier().fit(rows, np.arange(30_000) // 3)

    assert peak_bytes(refused) < 10 * rows.nbytes


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_untidy_columns_are_named_with_a_pipeline_that_works(Estimator, frame):
    columns = {"age": spoiled(X[:, 0], np.nan), "dose": X[:, 1], "town": ["Gent", "Luik"] * 30}
    with pytest.raises(ValueError, match=r"text: \['town'\].*gaps.*\['age'\]") as refusal:
        Estimator().fit(frame(columns), y)
    *steps, last = map(str.strip, str(refusal.value).splitlines()[-3:])
    names = {Estimator.__name__: Estimator, **vars(compose), **vars(impute), **vars(pipeline)}
    exec("\n".join(steps), names := names | vars(preprocessing))
    assert eval(last, names).fit(frame(columns), y).score(frame(columns), y) > 0.9
