import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import LabelEncoder
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lssvm_teach import LSSVMClassifier, LSSVMRegression
from tests.course.answers import Answers, edit


class KeepsEveryRow(RegressorMixin, BaseEstimator):
    def __init__(self, *, sigma="scale", gamma=1):
        self.sigma, self.gamma = sigma, gamma

    def fit(self, X, y, sample_weight=None):
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        n = len(X)
        v = np.ones(n) if sample_weight is None else np.asarray(sample_weight, dtype=float)
        if v.shape != (n,) or v.min() < 0 or v.max() == 0:
            raise ValueError("Bad weights, or all zero.")
        spread = v @ ((X - v @ X / v.sum()) ** 2).sum(axis=1) / v.sum()
        self._g = 1 / (spread or 2) if isinstance(self.sigma, str) else 0.5 / self.sigma**2
        A = np.diag(np.r_[1, v]) @ np.pad(rbf_kernel(X, gamma=self._g), (1, 0), constant_values=1)
        A += np.diag(np.r_[-1, np.full(n, 1 / self.gamma)])
        self.solution_, self._rows = np.linalg.solve(A, np.r_[0, v * y]), X.copy()
        return self

    def predict(self, X):
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return self.solution_[0] + rbf_kernel(X, self._rows, gamma=self._g) @ self.solution_[1:]


class OneRegressorEach(ClassifierMixin, BaseEstimator):
    def __init__(self, gamma=1.0, sigma=1.0):
        self.gamma, self.sigma = gamma, sigma

    def part(self):
        return KeepsEveryRow(**self.get_params())

    def fit(self, X, y):
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_ = LabelEncoder().fit(y).classes_
        self.parts_ = [self.part().fit(X, 2 * (y == label) - 1) for label in self.classes_]
        return self

    def _scores(self, X):
        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return np.array([part.predict(X) for part in self.parts_]).T

    def decision_function(self, X):
        scores = self._scores(X)
        return scores[:, 1] if scores.shape[1] == 2 else scores

    def predict(self, X):
        return np.array([self.classes_[row.argmax()] for row in self._scores(X)])


class WrapsTheLibrary(OneRegressorEach):
    def part(self):
        return LSSVMRegression(**self.get_params())


class InheritedRegressor(LSSVMRegression):
    pass


class InheritedClassifier(LSSVMClassifier):
    pass


STORE = "self.sigma = sigma"
PAIRWISE = 'tags.input_tags.pairwise = self.kernel == "precomputed"'
IN_FIT = "X, y = validate_data(self, X, y, dtype=float, y_numeric=True, copy=True)"
IN_PREDICT = "X = validate_data(self, X, dtype=float, reset=False)"
BLOCK = "block = v[:, None] * rbf"
SOLVE = "solution = np.linalg.solve(A, np.concatenate([[0], v * y]))"
SOLVE_KEPT = """keep = v > 0
        alpha, b = solve_lssvm(rbf(X[keep], X[keep], self.sigma), y[keep], self.gamma * v[keep])
        """
KEEP_ROWS = "X, y, v = X[v > 0], y[v > 0], v[v > 0]"
TWO_ONLY = """def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def predict("""

ANSWERS = {
    "14.1": Answers(
        right=[edit(PAIRWISE, 'if self.kernel == "precomputed": tags.input_tags.pairwise = True')],
        wrong={
            "no_record": [
                edit("return tags", ""),
                edit("return tags", "if tags.input_tags.pairwise: return tags"),
                edit("return tags", 'return {"pairwise": 1}'),
            ],
            "parents_skipped": edit(
                "super().__sklearn_tags__()", "BaseEstimator.__sklearn_tags__(self)"
            ),
            "never_pairwise": [edit(PAIRWISE, ""), edit("tags.input_tags", "tags")],
            "always_pairwise": [
                edit(PAIRWISE, "tags.input_tags.pairwise = True"),
                edit(PAIRWISE, 'tags.input_tags.pairwise = self.kernel != "rbf"'),
            ],
        },
    ),
    "14.2": Answers(
        right=[edit(", copy=True", "", "support_vectors_ = X", "support_vectors_ = np.array(X)")],
        wrong={
            "fit_unvalidated": [edit(IN_FIT, ""), edit(IN_FIT, "X = check_array(X)")],
            "no_fitted_check": edit("check_is_fitted(self)", ""),
            "predict_unvalidated": edit(IN_PREDICT, "X = np.asarray(X)"),
            "predict_resets": edit(", reset=False", ""),
            "names_ignored": [
                edit(IN_PREDICT, "X = check_array(X)"),
                edit("(self, X, y, dtype", "(self, np.asarray(X), y, dtype"),
            ],
            "kept_by_reference": edit(", copy=True", ""),
            "arrays_only": edit("X, y = validate_data", "validate_data"),
            "checked_in_init": edit(STORE, f"{STORE}; assert sigma > 0"),
            "good_value_refused": [
                edit("isinstance(value, str)", "not isinstance(value, float)"),
                edit("isinstance(value, str)", "not isinstance(value, int | float)"),
                edit("isinstance(value, str)", "not isinstance(value, int | float | np.integer)"),
            ],
            "y_unchecked": edit(IN_FIT, "X = validate_data(self, X, copy=True)"),
            "parameter_unchecked": [
                edit("isinstance(value, str) or ", ""),
                edit("not value > 0", "value < 0"),
            ],
        },
    ),
    "14.3": Answers(
        right=[
            edit(SOLVE, SOLVE_KEPT + "solution = np.r_[b, 0 * v]; solution[1:][keep] = alpha"),
        ],
        wrong={
            "weights_ignored": edit(BLOCK, f"v = np.ones(n); {BLOCK}"),
            "weights_inverted": edit(BLOCK, f"v = 1 / v; {BLOCK}"),
            "weights_rescaled": [
                edit(BLOCK, f"v = v / v.mean(); {BLOCK}"),
                edit(BLOCK, f"v = v / v.sum() if sample_weight is not None else v; {BLOCK}"),
            ],
            "zero_weight": [
                edit("v >= 0", "v > 0"),
                edit(
                    SOLVE,
                    "alpha, b = solve_lssvm(rbf(X, X, self.sigma), y, self.gamma * v); "
                    "solution = np.r_[b, alpha]",
                ),
            ],
            "weights_unchecked": [edit(" or not np.all(v >= 0)", ""), edit(" or not v.any()", "")],
            "rows_dropped": [
                edit(SOLVE, SOLVE_KEPT + "solution, X = np.r_[b, alpha], X[keep]"),
                edit("X.copy()", "X[v > 0]"),
            ],
            "zero_weight_counts": [
                edit(BLOCK, f"v = np.where(v > 0, v, 1); {BLOCK}"),
                edit(SOLVE, SOLVE_KEPT + "solution = np.r_[b, alpha, v[~keep]]"),
            ],
            "whole_numbers": edit(
                "self.support_vectors_ =",
                "self.dual_coef_ = self.dual_coef_.astype(y.dtype); self.support_vectors_ =",
            ),
        },
    ),
    "14.4": Answers(
        right=[KeepsEveryRow],
        wrong={
            "borrowed": InheritedRegressor,
            "no_self": edit("return self\n", "\n"),
            "mixin_order": edit("RegressorMixin, BaseEstimator", "BaseEstimator, RegressorMixin"),
            "state_in_init": [
                edit(STORE, f"{STORE}; self.price = gamma", "self.gamma * v", "self.price * v"),
                edit(STORE, f"{STORE}; self._price = gamma", "self.gamma * v", "self._price * v"),
            ],
            "fitted_in_init": edit(STORE, f"{STORE}; self.sigma_ = None"),
            "fit_changes_parameter": edit("self.sigma_", "self.sigma"),
            "gamma_for_its_inverse": edit("self.gamma * v", "v / self.gamma"),
            "dropped_bias": edit(" + self.intercept_", ""),
            "kept_by_reference": edit(KEEP_ROWS, f"if not v.all(): {KEEP_ROWS}"),
            "closure": edit("return self\n", "self.f_ = lambda Z: rbf(Z, X, 1); return self\n"),
            "pooled_variance": edit("variances.sum()", "X.shape[1] * X.var()"),
            "no_factor_two": edit("variances.sum() / 2", "variances.sum()"),
            "unweighted_width": [
                edit("variances.sum()", "X.var(axis=0).sum()"),
                edit(
                    KEEP_ROWS,
                    f"width = default_width(X, 1 + 0 * v); {KEEP_ROWS}",
                    "default_width(X, v) if",
                    "width if",
                ),
            ],
            "no_underscore": edit("self.sigma_", "self.width"),
            "zero_width": edit(" or 1.0", ""),
        },
    ),
    "14.5": Answers(
        right=[OneRegressorEach],
        wrong={
            "borrowed": [InheritedClassifier, WrapsTheLibrary],
            "mixin_order": edit("ClassifierMixin, BaseEstimator", "BaseEstimator, ClassifierMixin"),
            "no_fitted_check": edit(
                "scores = self.decision_function(X)",
                "self.classes_; scores = self.decision_function(X)",
            ),
            "kept_by_reference": edit(", copy=True", ""),
            "closure": edit("return self\n", "self.f_ = lambda Z: rbf(Z, X, 1); return self\n"),
            "zero_one_targets": edit("1.0, -1.0", "1.0, 0.0"),
            "sign_backwards": edit("scores[:, 1]", "scores[:, 0]"),
            "two_class_shape": [
                edit("scores[:, 1]", "scores"),
                edit("scores[:, 1]", "scores[:, 1:]"),
            ],
            "codes_for_labels": edit("self.classes_[codes]", "codes"),
            "classes_wrong": edit("n, k = len", "self.classes_ = self.classes_[::-1]; n, k = len"),
            "two_classes_only": edit("def predict(", TWO_ONLY),
        },
    ),
}
