# %% [markdown]
# # 14. Passing the checks
#
# It took us a whole lesson to find one broken rule. How many more are we breaking? We do not have
# to guess: scikit-learn ships the tests that it runs on its own estimators, and they will run on
# ours. In this lesson we take our class from a page of failures to none, and then put it to work.
#
# **You will be able to**
#
# - run `check_estimator`, and trace its failures to their few causes;
# - write a regressor and a classifier that validate, pickle and declare what they can do;
# - tune them, ship them as a tested package, and read the library's own `fit`.
#
# **Time:** about 90 minutes with the exercises. **Before this:**
# [lesson 13](13_grid_search_that_lied.ipynb). We also use the classifier and the weights of
# [lesson 10](10_lssvm_classification.ipynb).

# %%
import pickle
import warnings
from collections.abc import Callable
from functools import partial
from textwrap import shorten
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_regressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lssvm_teach import LSSVMClassifier, LSSVMRegression
from lssvm_teach.course import confirm, datasets, setup, show_error
from lssvm_teach.course.plots import estimators as figures

setup()
X, y = datasets.wave(40)

# %% [markdown]
# Here is the code as lesson 13 left it.


# %%
def make_kernel(name: str, c: float, d: int, sigma: float) -> Callable:
    """Return the function that gives the kernel matrix of X (down) and Z (across)."""
    if name == "linear":
        return lambda X, Z: X @ Z.T
    if name == "poly":
        return lambda X, Z: (1 + X @ Z.T / c) ** d
    if name == "rbf":
        return lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean") / (2 * sigma**2))
    raise ValueError(f"kernel must be 'linear', 'poly' or 'rbf', not {name!r}.")


def solve_lssvm(K: np.ndarray, y: np.ndarray, gamma: float) -> tuple[np.ndarray, float]:
    """Return α and b of the bordered system (9.8)."""
    H = K + np.eye(len(y)) / gamma
    eta, zeta = cho_solve(cho_factor(H), np.column_stack([np.ones(len(y)), y])).T
    b = zeta.sum() / eta.sum()
    return zeta - b * eta, b


# %%
class MyLSSVM(RegressorMixin, BaseEstimator):
    def __init__(
        self,
        gamma: float = 1.0,
        kernel: str = "rbf",
        c: float = 1.0,
        d: int = 2,
        sigma: float = 1.0,
    ) -> None:
        self.gamma = gamma
        self.kernel = kernel
        self.c = c
        self.d = d
        self.sigma = sigma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        self.kernel_function_ = make_kernel(self.kernel, self.c, self.d, self.sigma)
        self.dual_coef_, self.intercept_ = solve_lssvm(self.kernel_function_(X, X), y, self.gamma)
        self.support_vectors_ = X
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        X = np.asarray(X, dtype=float)
        return self.kernel_function_(X, self.support_vectors_) @ self.dual_coef_ + self.intercept_


# %% [markdown]
# ## How do I test a scikit-learn estimator?
#
# `check_estimator` runs dozens of small experiments on an instance of a class. Normally it stops
# with an error at the first that fails. With `on_fail=None` it carries on, and returns a record of
# each. Our class gives right answers and can be tuned. How many checks do you expect it to fail?

# %% tags=["nbval-ignore-output"]
from sklearn.utils.estimator_checks import check_estimator


def failures(estimator: BaseEstimator) -> dict[str, Exception]:
    """The name of each check that fails, and its error."""
    with warnings.catch_warnings(action="ignore"):  # the checks feed in bad data on purpose
        results = check_estimator(estimator, on_fail=None, on_skip=None)
    return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


failed = {"lesson 13": failures(MyLSSVM())}
assert len(failed["lesson 13"]) > 10
for name, error in failed["lesson 13"].items():
    print(f"{name:37}", shorten(str(error) or type(error).__name__, 56, placeholder=" …"))

# %% [markdown]
# More than ten; the exact list depends on your version of scikit-learn. Do not take them one by
# one. Read down the names, and look for themes: one is about *pickle*, one is about being
# *unfitted*, and all the rest are about *bad data*. Three causes, and we take them in that order.
#
# ## Why can't my estimator be pickled?
#
# `pickle` turns an object into bytes, to be saved or sent to another process. It is how a trained
# model outlives your notebook. It does not store the code of a function, only the name under which
# it can be found again. Our `kernel_function_` was made inside a call to `make_kernel`. Such a
# function, with the values that it remembers, is a *closure*, and there is no name to find it by.
# Using `def` in place of `lambda` would not help.
#
# So we write the formulas in an ordinary top-level function, and let `functools.partial` do the
# remembering. `partial(f, sigma=2)` is a small object that holds `f` and `sigma=2`, and behaves
# like `f` with that argument filled in. Both of its parts can be pickled.


# %%
def kernel_matrix(
    X: np.ndarray, Z: np.ndarray, name: str, c: float, d: int, sigma: float
) -> np.ndarray:
    """The kernel between every row of X (down) and every row of Z (across)."""
    if name == "linear":
        return X @ Z.T
    if name == "poly":
        return (1 + X @ Z.T / c) ** d
    if name == "rbf":
        return np.exp(-cdist(X, Z, "sqeuclidean") / (2 * sigma**2))
    raise ValueError(f"kernel must be 'linear', 'poly' or 'rbf', not {name!r}.")


def make_kernel(name: str, c: float, d: int, sigma: float) -> Callable:
    return partial(kernel_matrix, name=name, c=c, d=d, sigma=sigma)


# %% [markdown]
# The class itself needs no change. Its next `fit` calls the new `make_kernel`.

# %%
model = MyLSSVM(gamma=10).fit(X, y)
restored = pickle.loads(pickle.dumps(model))
confirm("the restored model predicts the same", restored.predict(X), model.predict(X))

failed["no closure"] = failures(MyLSSVM())
print("cured:", failed["lesson 13"].keys() - failed["no closure"].keys())

# %% [markdown]
# ## Predicting too early
#
# What does a user see if they forget to fit?

# %%
with show_error(AttributeError):
    MyLSSVM().predict(X)

# %% [markdown]
# That reads like a bug in our class. The convention is a `NotFittedError`, which says what to do
# and which other tools can catch. `check_is_fitted` raises it unless the object has an attribute
# whose name ends in an underscore. This is why such names may appear only in `fit`: a placeholder
# `self.dual_coef_ = None` in `__init__` would make every new model look trained. We try the cure in
# a subclass.

# %%
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted


class Guarded(MyLSSVM):
    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return super().predict(X)


with show_error(NotFittedError):
    Guarded().predict(X)

failed["check_is_fitted"] = failures(Guarded())
print("cured:", failed["no closure"].keys() - failed["check_is_fitted"].keys())

# %% [markdown]
# ## Why validate the input?
#
# The remaining checks pass in missing values, complex numbers, empty tables, arrays of the wrong
# shape and *sparse* matrices (which store only their non-zero entries), and expect a clear refusal.
# That may seem fussy, so here are two accidents that could happen to anyone. In the first, we train
# on 800 concretes. The other 205 arrive in a table with the same named columns, in alphabetical
# order. Will we get an error, the right answer, or neither?

# %%
table, strength = datasets.concrete()
train, test, y_train, y_test = table[:800], table[800:], strength[:800], strength[800:]
scaled_train, scaled_test = ((part - train.mean()) / train.std() for part in (train, test))
reordered = scaled_test[sorted(table.columns)]

model = MyLSSVM(gamma=100, sigma=2).fit(scaled_train, y_train)
figures.strengths(
    y_test,
    {"Columns as in fit": model.predict(scaled_test), "Reordered": model.predict(reordered)},
)

# %% [markdown]
# Neither. `np.asarray` threw the names away, so the model read the age as cement, and answered with
# confidence. In the second accident, we fit a model and then reuse our own array for something
# else.

# %%
mine = X.copy()
model = MyLSSVM(gamma=10, sigma=0.7).fit(mine, y)
untouched = pickle.loads(pickle.dumps(model))  # a snapshot, for the figure
mine += 1.5
figures.fits(X, y, {"After fit": untouched.predict, "After mine += 1.5": model.predict})

# %% [markdown]
# We never touched the model, and it moved. `np.asarray` does not copy what is already an array of
# floats, so `support_vectors_` *is* the caller's array. A model that keeps its training data must
# keep a copy.
#
# One function, `validate_data`, deals with all of this.
#
# - In `fit`, it converts `X` and `y` to arrays, and refuses what it cannot convert, what is not
#   finite and what has the wrong shape. It records the number of columns as `n_features_in_` and,
#   if they have names, those as `feature_names_in_`. With `copy=True` it returns a copy of `X`, and
#   `y_numeric=True` makes numbers of a regressor's targets.
# - In `predict`, with `reset=False`, it *compares* the columns with that record, where it would
#   otherwise overwrite it.

# %%
from sklearn.utils.validation import validate_data


class MyLSSVM(RegressorMixin, BaseEstimator):
    def __init__(
        self,
        gamma: float = 1.0,
        kernel: str = "rbf",
        c: float = 1.0,
        d: int = 2,
        sigma: float = 1.0,
    ) -> None:
        self.gamma = gamma
        self.kernel = kernel
        self.c = c
        self.d = d
        self.sigma = sigma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True, copy=True)  # new
        self.kernel_function_ = make_kernel(self.kernel, self.c, self.d, self.sigma)
        self.dual_coef_, self.intercept_ = solve_lssvm(self.kernel_function_(X, X), y, self.gamma)
        self.support_vectors_ = X
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)  # new
        X = validate_data(self, X, dtype=float, reset=False)  # new
        return self.kernel_function_(X, self.support_vectors_) @ self.dual_coef_ + self.intercept_


# %%
with show_error(ValueError):
    MyLSSVM().fit(scaled_train, y_train).predict(reordered)
assert not np.shares_memory(MyLSSVM().fit(X, y).support_vectors_, X)

failed["validate_data"] = failures(MyLSSVM())
assert not failed["validate_data"]
figures.scorecard(failed)

# %% [markdown]
# Each column is one version of our code, and the last has no failure. Two calls to one function
# cleared most of the page.
#
# But notice which rows are *not* there. No check complained of the reordered columns, or of the
# shared array. Nor does any know what an LS-SVM should predict. The checks test that a class keeps
# the agreement. That it computes the right thing is for your own tests to show.
#
# ## How do I add sample weights?
#
# Many tools pass `fit` a `sample_weight`, one number $v_i \ge 0$ for each row. Weights go to `fit`
# and not to the constructor, since they belong to the data. Their meaning is fixed: a weight of 3
# must act like three copies of the row, and a weight of 0 like none.
#
# Three copies of a row put $\frac{\gamma}{2} e_i^2$ into the objective three times. So, as in
# (10.10), row $i$ has its own price of errors, $\gamma v_i$, and entry $i$ of the diagonal gains
# $1/(\gamma v_i)$ in place of $1/\gamma$. Our `solve_lssvm` can already do that: give it an array
# of prices, and `np.eye(n) / gamma` divides each 1 by its own. A zero would make it divide by zero,
# so we drop those rows first. Weights are input too, and `validate_data` does not look at them.

# %%
from sklearn.utils import check_array


def checked_weights(sample_weight: ArrayLike | None, n: int) -> np.ndarray:
    """One finite, non-negative weight for each of n rows."""
    if sample_weight is None:
        return np.ones(n)
    v = check_array(sample_weight, dtype=float, ensure_2d=False, ensure_non_negative=True)
    if v.shape != (n,):
        raise ValueError(f"sample_weight must have shape ({n},), not {v.shape}.")
    if not v.any():
        raise ValueError("At least one sample weight must be above zero.")
    return v


# %% [markdown]
# Here is the finished class. It also checks its parameters, in `fit`, as lesson 13 taught us.


# %%
class MyLSSVM(RegressorMixin, BaseEstimator):
    """Least-squares support vector regression.

    Parameters
    ----------
    gamma : float, default=1.0
        The price of errors, like `SVR`'s `C`. It is not the width of the kernel.
    kernel : {"linear", "poly", "rbf"}, default="rbf"
        The kernel, by name.
    c : float, default=1.0
        Scale of the polynomial kernel, (1 + x·z / c)^d.
    d : int, default=2
        Degree of the polynomial kernel.
    sigma : float, default=1.0
        Width of the RBF kernel, exp(−‖x − z‖² / 2σ²), in the units of X.

    Attributes
    ----------
    support_vectors_ : ndarray of shape (n_samples, n_features)
        The training inputs of positive weight.
    dual_coef_ : ndarray of shape (n_samples,)
        The multipliers α.
    intercept_ : float
        The bias b.
    """

    def __init__(
        self,
        gamma: float = 1.0,
        kernel: str = "rbf",
        c: float = 1.0,
        d: int = 2,
        sigma: float = 1.0,
    ) -> None:
        self.gamma = gamma
        self.kernel = kernel
        self.c = c
        self.d = d
        self.sigma = sigma

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Solve the bordered system. Rows of weight zero are left out."""
        for name in ("gamma", "c", "d", "sigma"):
            value = getattr(self, name)
            if isinstance(value, str) or not value > 0:
                raise ValueError(f"{name} must be a positive number, not {value!r}.")
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        v = checked_weights(sample_weight, len(y))
        X, y, v = X[v > 0], y[v > 0], v[v > 0]  # indexing by a mask also makes our copy

        self.kernel_function_ = make_kernel(self.kernel, self.c, self.d, self.sigma)
        K = self.kernel_function_(X, X)
        self.dual_coef_, self.intercept_ = solve_lssvm(K, y, self.gamma * v)
        self.support_vectors_ = X
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return f(x) for each row of X."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return self.kernel_function_(X, self.support_vectors_) @ self.dual_coef_ + self.intercept_


# %% [markdown]
# `check_estimator` notices the new argument, and adds checks for it. We run them, and test the
# meaning of the weights ourselves, on the points around the wave's peak.

# %%
assert not failures(MyLSSVM())
print("no check fails")

weights = [np.where(abs(X[:, 0]) < 0.7, weight, 1) for weight in (0, 1, 10)]
curves = {}
for weight, v in zip((0, 1, 10), weights):
    weighted = MyLSSVM().fit(X, y, sample_weight=v)
    repeated = MyLSSVM().fit(X.repeat(v, axis=0), y.repeat(v))
    confirm(f"weight {weight} acts as that many copies", weighted.predict(X), repeated.predict(X))
    curves[f"Weight {weight} at the peak"] = weighted.predict
figures.fits(X, y, curves, sizes=weights)

# %% [markdown]
# With weight 0 the model does not know that there is a peak. With weight 1 and the default $\gamma$
# it falls short, and with weight 10 those points pull it most of the way up.
#
# ## Why does the mixin go before BaseEstimator?
#
# How did `check_estimator` know to run the checks for a regressor? It read our *tags*, the record
# in which an estimator declares what it is and what it accepts. They come from a method,
# `__sklearn_tags__`. `BaseEstimator`'s version returns a record of defaults. `RegressorMixin`'s
# asks the *next class in line* for its record, and writes "regressor" on it. Python searches the
# parents from left to right. What happens if we swap them?


# %%
class MixinFirst(RegressorMixin, BaseEstimator):
    pass


class MixinLast(BaseEstimator, RegressorMixin):
    pass


print("a regressor?", is_regressor(MixinFirst()), is_regressor(MixinLast()))

# %% [markdown]
# In the second class `BaseEstimator` answers first, asks nobody, and the mixin is never heard. Such
# a model still fits and scores, so the mistake is common in older tutorials. But
# `StackingRegressor` refuses it, and a classifier with this fault silently loses the folds that
# keep its classes in proportion.
#
# To change a tag, do as the mixin does: fetch the record from `super()`, alter it and return it.
# Tools act on what they read. For example, `tags.input_tags.pairwise = True` says that `X` is
# itself a kernel matrix, so cross-validation must select its columns as well as its rows. Our
# classifier needs a tag too.
#
# ## The classifier
#
# Lesson 10 showed that an LS-SVM classifier is a regression on targets of $-1$ and $+1$, so our
# regressor can do the work. What is new is the labels. Users bring 0 and 1, or `"rock"` and
# `"mine"`, and expect the same back. The agreement is:
#
# - `classes_` holds the distinct labels, sorted;
# - `decision_function` returns $f(x)$, which is positive for `classes_[1]`;
# - `predict` returns labels from `classes_`.
#
# This class handles two classes only, and says so in a tag. The checks then give it only two, and
# make sure that it refuses more. They read the error's message too: it must say "Only binary
# classification is supported" or, when there is just one, "1 class". In the exercises you will
# write a classifier with no such limit.

# %%
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets


class MyLSSVMClassifier(ClassifierMixin, BaseEstimator):
    """A two-class LS-SVM with the RBF kernel. `gamma` and `sigma` are as in `MyLSSVM`."""

    def __init__(self, gamma: float = 1.0, sigma: float = 1.0) -> None:
        self.gamma = gamma
        self.sigma = sigma

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)  # refuses measurements, such as 0.37
        self.classes_, codes = np.unique(y, return_inverse=True)  # y is classes_[codes]
        k = len(self.classes_)
        if k != 2:
            raise ValueError(f"Only binary classification is supported. y has {k} class(es).")
        self.regressor_ = MyLSSVM(gamma=self.gamma, sigma=self.sigma).fit(X, 2 * codes - 1)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.regressor_.predict(validate_data(self, X, reset=False))

    def predict(self, X: ArrayLike) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


# %%
assert not failures(MyLSSVMClassifier())
print("no check fails")

points, codes = datasets.ripley()
labels = np.array(["lower", "upper"])[codes]
classifier = MyLSSVMClassifier(sigma=0.5).fit(points, labels)
expected = LSSVMClassifier(sigma=0.5).fit(points, labels).decision_function(points)
confirm("f(x) is the library's", classifier.decision_function(points), expected, tolerance=1e-8)
print(classifier.predict([[0, 0], [0, 1]]))
figures.classes(classifier.decision_function, points, labels)

# %% [markdown]
# Words went in and words came out, with the boundary where $f(x) = 0$. The inner regressor is made
# in `fit`. Made in `__init__`, it would have been lesson 13 all over again.
#
# ## Putting it to work
#
# Now we can do what we set out to do in lesson 12: tune both parameters on the concrete data. The
# scaler goes inside the search, so that each fold is scaled by its own training rows. The 205
# held-out concretes take no part until the end.

# %%
gammas, sigmas = [1, 10, 100, 1000, 10000], [1, 2, 4, 8, 16]
pipeline = make_pipeline(StandardScaler(), MyLSSVM())
search = GridSearchCV(pipeline, {"mylssvm__gamma": gammas, "mylssvm__sigma": sigmas}, cv=3)
search.fit(train, y_train)
print(search.best_params_)

scores = search.cv_results_["mean_test_score"].reshape(5, 5)
figures.tuned_on_concrete(scores, (gammas, sigmas), y_test, search.predict(test))

# %% [markdown]
# No stripes. The good scores run along a diagonal ridge, as wider bells need a larger $\gamma$, and
# the winner lies inside the grid and not at its edge. The held-out concretes bear out the search's
# score, though two of them are badly missed.
#
# Is our class the real thing? We hand its best parameters to the library.

# %%
best = search.best_estimator_[-1]
library = make_pipeline(StandardScaler(), LSSVMRegression(**best.get_params())).fit(train, y_train)
confirm("the predictions are the library's", search.predict(test), library.predict(test), 1e-8)
confirm("and so is α", best.dual_coef_, library[-1].dual_coef_[0], tolerance=1e-8)

# %% [markdown]
# It is, to rounding. The library adds more kernels, several targets at once and a default width
# taken from the data. We shall read its source at the end of this lesson.
#
# The rest of scikit-learn is open to us as well. *Stacking* learns how to blend our regressor with
# a different kind of model. Calibration turns our classifier's $f(x)$ into probabilities. And a
# one-vs-one wrapper, which trains a copy for each pair of classes, takes that classifier to three.

# %%
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.ensemble import StackingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsOneClassifier

stack = StackingRegressor([("lssvm", search.best_estimator_), ("line", LinearRegression())], cv=3)
stacked = stack.fit(train, y_train).score(test, y_test)
assert abs(stacked - search.score(test, y_test)) < 0.01
print(f"stacked: test R² = {stacked:.2f}")

calibrated = CalibratedClassifierCV(classifier, ensemble=False).fit(points, labels)
print(f"calibrated: P(upper) at (0, 0.5) = {calibrated.predict_proba([[0, 0.5]])[0, 1]:.2f}")

accuracy = cross_val_score(OneVsOneClassifier(MyLSSVMClassifier()), *load_iris(return_X_y=True))
print(f"one-vs-one: accuracy on the three irises = {accuracy.mean():.2f}")

# %% [markdown]
# None of these tools needed a line from us. The blend scores no better than the LS-SVM alone, as a
# straight line has little to add. And $(0, 0.5)$ lies near the boundary, so its odds are about
# even.
#
# ## Why is α not called coef_?
#
# Because names are part of the agreement too. In scikit-learn, `coef_` means $w$: one weight for
# each *feature*. Feature selectors such as `RFE` look for that name, and drop the columns whose
# weights are smallest. Our $\alpha$ has one entry for each training *row*, and a selector would
# take its entries for verdicts on columns. So it is `dual_coef_`, as in `SVR`. Only the linear
# kernel has a weight for each feature, $w = \sum_i \alpha_i x_i$ by (9.3), and only then does the
# library offer `coef_`.

# %%
ours = MyLSSVM(kernel="linear").fit(scaled_train, y_train)
w = ours.dual_coef_ @ ours.support_vectors_
print("α has shape", ours.dual_coef_.shape, "and w has shape", w.shape)
theirs = LSSVMRegression(kernel="linear").fit(scaled_train, y_train)
confirm("w is the library's coef_", w, theirs.coef_.ravel(), tolerance=1e-8)

# %% [markdown]
# ## How do I package my estimator?
#
# A class in a notebook cannot be imported, and so its pickles cannot be loaded anywhere else. Three
# files in a new folder make it a package. Put the finished class, its four helper functions and
# their imports in `my_lssvm.py`. Describe it in `pyproject.toml`:
#
# ```toml
# [build-system]
# requires = ["hatchling"]
# build-backend = "hatchling.build"
#
# [project]
# name = "my-lssvm"
# version = "0.1.0"
# dependencies = ["numpy", "scipy", "scikit-learn>=1.9"]
#
# [tool.hatch.build]
# include = ["my_lssvm.py"]
# ```
#
# And write `test_my_lssvm.py`, with one test for the agreement and one for the mathematics. The
# second uses an independent route to the same answer: by lesson 11, a linear LS-SVM is ridge
# regression.
#
# ```python
# import numpy as np
# from sklearn.datasets import make_regression
# from sklearn.linear_model import Ridge
# from sklearn.utils.estimator_checks import parametrize_with_checks
#
# from my_lssvm import MyLSSVM
#
#
# @parametrize_with_checks([MyLSSVM(), MyLSSVM(kernel="linear")])
# def test_the_agreement(estimator, check):
#     check(estimator)
#
#
# def test_the_linear_kernel_is_ridge():
#     X, y = make_regression(50, 3, bias=10, noise=1, random_state=0)
#     ours = MyLSSVM(gamma=4, kernel="linear").fit(X, y)
#     np.testing.assert_allclose(ours.predict(X), Ridge(alpha=1 / 4).fit(X, y).predict(X))
# ```
#
# In that folder, `pip install -e .` installs it, and `pytest` runs each check as a test of its own.
#
# The agreement itself changes, slowly. `validate_data` and `__sklearn_tags__` became public in
# scikit-learn 1.6, and replaced the private `_validate_data` and `_more_tags` that you will still
# find in tutorials. Three habits keep a class working. Import nothing whose name starts with an
# underscore. Run your tests on each new release with `pytest -W error::FutureWarning`, since
# scikit-learn normally warns for two releases before it removes anything public. And when a new
# check fails, read the current
# [developer guide](https://scikit-learn.org/stable/developers/develop.html) before you silence it.
#
# ## Reading the library's fit
#
# Our `fit` does four things: it validates, makes the kernel, solves and stores. Here it is once
# more, followed by the real source of `LSSVMRegression.fit`. Find the four steps in each.

# %%
import inspect

print(inspect.getsource(MyLSSVM.fit))
print(inspect.getsource(LSSVMRegression.fit))

# %% [markdown]
# The library gives each step a function, so that its other estimators can use the same ones.
#
# - **`check_data`** is our `validate_data` and `checked_weights`. In its result, `rows` is a copy
#   of `X`, `Y` is `y` with one column for each target, and `v` holds the weights.
# - **`check_parameters`** is our `for` loop. It returns $\gamma$, and `settings`, a dictionary of
#   `kernel`, `c`, `d` and `sigma`.
# - **`make_kernel`** is our `make_kernel`, and `**settings` passes the dictionary's entries as
#   named arguments. It needs `v` only for `sigma="scale"`, the width taken from the data.
# - **`solve`** is our `K = ...` and `solve_lssvm`. It returns `model`, which is the function $f$,
#   and $\alpha$.
# - **`store`** is our assignments to `self`. It sets `dual_coef_`, `intercept_` and
#   `support_vectors_`, and keeps `model` for `predict`.
#
# There are three differences.
#
# - **The line with `@`** is a *decorator*: it wraps `fit` in another function. This one restores
#   the old attributes if `fit` fails or is interrupted. Ours could be left with a new kernel and an
#   old $\alpha$.
# - **The kernel remembers the training rows.** So `kernel(X)` is our
#   `kernel_function_(X, support_vectors_)`. The solver is given the kernel and not the matrix $K$,
#   and computes a block of entries when it needs them, which saves memory.
# - **Rows of weight zero stay in**, and get $\alpha_i = 0$. By (11.8), the library never divides by
#   a weight.
#
# Now follow the call to `solve`.

# %%
from lssvm_teach import kernels, system

print(inspect.getsource(system.solve))

# %% [markdown]
# - **The `if`** asks whether rounding can do any harm. The RBF kernel has $K(x, x) = 1$, so (11.2)
#   bounds the condition number by about $\gamma n$. A weight is a number of copies, so `v.sum()`
#   takes the place of $n$. Below `SAFE_CONDITION`, which is $10^5$, we lose at most about 5 of our
#   16 digits.
# - **`solve_dual`** is our `solve_lssvm`: one Cholesky factorisation, and then (11.4). You read it
#   in lesson 11.
# - **`Model`** holds the kernel, $\alpha$ and $b$. Calling it computes
#   $f(x) = \sum_i \alpha_i K(x_i, x) + b$, as the last line of our `predict` does.
# - **`Routes`** has no match in our class. It serves the other kernels, and a very large $\gamma$.
#   It is given three solvers, which find the same $f$ apart from rounding: `solve_dual`,
#   `solve_bordered` for the system (9.8) as it stands, and `solve_primal` for $w$, by (11.5).
#   `most_accurate` tries those that suit the kernel until one is accurate enough, and raises an
#   error if none is. The last line makes a `Model` from the parts of that answer.
#
# We can take the two middle steps by hand, and compare them with our class.

# %%
v = np.where(abs(X[:, 0]) < 0.7, 0.0, 2.0)  # no weight at the peak
ours = MyLSSVM(gamma=10, sigma=0.7).fit(X, y, sample_weight=v)

kernel = kernels.RBF(X, sigma=0.7)
model, alpha = system.solve(kernel, y[:, None], gamma=10, v=v)
assert 10 * v.sum() < system.SAFE_CONDITION == 1e5  # so the `if` was taken
confirm("kernel(X) is our K", kernel(X), ours.kernel_function_(X, X))
confirm("α is ours where the weight is positive", alpha[v > 0, 0], ours.dual_coef_)
confirm("and zero elsewhere", alpha[v == 0], 0)
confirm("model(X) is our predict(X)", model(X)[:, 0], ours.predict(X))

# %% [markdown]
# You can now read the whole method, which is in three files of `lssvm_teach`. Take them in this
# order:
#
# 1. `kernels.py` has a small class for each kernel, with its formula;
# 2. `system.py` has `Model`, `solve` and the three solvers;
# 3. `estimators.py` has `LSSVMRegression`, `LSSVMClassifier` and `store`.
#
# In a notebook, `system??` shows a whole file. You can skip what these files import from
# `validation.py`, which checks input, and from `_numerics`, which deals with speed, memory and
# rounding.
#
# ## Recap
#
# - `check_estimator` tests the agreement. Its many failures usually have few causes.
# - Store no closure. Begin `fit` with `validate_data`, and `predict` with `check_is_fitted` and
#   `validate_data(..., reset=False)`. Copy any data that you keep.
# - A sample weight is a number of copies, and row $i$ gets the price $\gamma v_i$.
# - Mixins go first, and tags tell the tools what a class can do.
# - A classifier keeps its labels in `classes_`, and answers with them.
# - Passing the checks does not prove the mathematics. Test that by another route.
# - The library's `fit` has the same four steps as ours: validate, make the kernel, solve and store.
#
# ## Test yourself
#
# **1.** To be tidy, you add `self.intercept_ = 0.0` to the finished class's `__init__`. What does
# `MyLSSVM().predict(X)` do now? (a) It raises `NotFittedError`, as before. (b) It predicts zeros.
# (c) It fails with a confusing error.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (c). `check_is_fitted` sees a name that ends in an underscore and lets the call through, which
# rules out (a). Then `predict` asks for `kernel_function_`, which only `fit` makes, and stops with
# an `AttributeError` before it can predict anything, which rules out (b).
#
# </details>
#
# **2.** You multiply every sample weight by 10. What changes? (a) Nothing, as only their ratios
# matter. (b) The same as if you had multiplied $\gamma$ by 10. (c) The predictions are ten times as
# large.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). The weights appear only in the products $\gamma v_i$. Ten copies of every row are ten times
# the evidence against the same $\tfrac12 \lVert w \rVert^2$. Option (a) holds for a model with no
# penalty, such as `LinearRegression`. As for (c), weights change what errors cost, and leave the
# targets as they are.
#
# </details>
#
# **3.** Your regressor passes every check. Which bug could it still have? (a) `fit` returns `None`.
# (b) It adds $\gamma$ to the diagonal in place of $1/\gamma$. (c) It makes its kernel in `__init__`
# and stores it as `self.kernel_function`.
#
# <details style="margin-bottom: 2em"><summary>Answer</summary>
#
# (b). The checks know nothing of our equations, and at the default $\gamma = 1$ the two are even
# the same. Option (a) is caught by `check_estimators_fit_returns_self`. Option (c) is caught by
# `check_no_attributes_set_in_init`, which would have saved us the whole of lesson 13.
#
# </details>
#
# **Now do the [exercises](../exercises/14_passing_the_checks.ipynb)**, which end with a regressor
# and a classifier of your own. Then [lesson 15](15_tuning_without_refitting.ipynb) uses the algebra
# of the LS-SVM to tune it without refitting for every fold.
