from importlib.resources import files

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score

from lssvm_teach import LSSVMClassifier
from lssvm_teach._numerics import solvers
from tests.reference import assert_close, make_data, rbf

X, target, X_new = make_data(120)
labels = np.digitize(target, [-0.7, 0, 0.3])


def test_bordered_system_with_omega():
    y = np.sign(target)
    H = np.outer(y, y) * rbf(X, X) + np.eye(len(y)) / 5
    b, *alpha = np.linalg.solve(np.block([[0, y], [y[:, None], H]]), np.r_[0, np.ones(len(y))])
    model = LSSVMClassifier(gamma=5, sigma=1).fit(X, y)
    assert_close(model.dual_coef_, [y * alpha])
    assert_close(model.intercept_, [b])
    assert_close(model.predict(X_new), np.sign(rbf(X_new, X) @ (y * alpha) + b), 0)


def test_published_auc_on_ripleys_data():
    """Figure 3.3 of the LS-SVMlab 1.8 user's guide."""
    with (files("lssvm_teach") / "course/data/ripley_train.csv").open() as file:
        table = np.loadtxt(file, delimiter=",", skiprows=1)
    X, y = table[:, :2], table[:, 2]
    X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    model = LSSVMClassifier(gamma=11.7704, sigma=np.sqrt(1.2557 / 2)).fit(X, y)
    assert round(roc_auc_score(y, model.decision_function(X)), 5) == 0.96403


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3, 2: 0.5}])
def test_linear_kernel_is_ridge_classifier(class_weight):
    model = LSSVMClassifier(gamma=4, kernel="linear", class_weight=class_weight).fit(X, labels)
    ridge = RidgeClassifier(alpha=0.25, class_weight=class_weight).fit(X, labels)
    assert_close(model.coef_, ridge.coef_)
    assert_close(model.decision_function(X_new), ridge.decision_function(X_new))
    assert_close(model.predict(X_new), ridge.predict(X_new), 0)


def test_each_class_is_fitted_against_the_rest():
    alone = [LSSVMClassifier().fit(X, labels == k).decision_function(X_new) for k in range(4)]
    assert_close(LSSVMClassifier().fit(X, labels).decision_function(X_new), np.transpose(alone))


def test_ten_weighted_classes_take_one_factorisation(monkeypatch):
    calls, factorise = [], solvers.StripCholesky
    monkeypatch.setattr(solvers, "StripCholesky", lambda *a: calls.append(a) or factorise(*a))
    model = LSSVMClassifier(class_weight={3: 5}).fit(make_data(200)[0], np.arange(200) % 10)
    assert (model.dual_coef_.shape, len(calls)) == ((10, 200), 1)


@pytest.mark.parametrize(
    ("class_weight", "v"),
    [(None, labels != 1), ("balanced", labels != 1), ({1: 0}, None), ({1: 2}, labels != 1)],
)
def test_a_class_without_weight_is_as_good_as_absent(class_weight, v):
    model = LSSVMClassifier(class_weight=class_weight).fit(X, labels, v)
    dropped = LSSVMClassifier(class_weight=class_weight if class_weight == "balanced" else None)
    dropped.fit(X[labels != 1], labels[labels != 1])
    assert model.classes_.tolist() == [0, 2, 3]
    assert_close(model.decision_function(X_new), dropped.decision_function(X_new))
