import copy

import numpy as np
from sklearn.base import BaseEstimator, clone

from tests.course.answers import Answers, edit


def clone_by_loop(estimator):
    params = {}
    for name, value in estimator.get_params().items():
        if "__" not in name:
            is_estimator = isinstance(value, BaseEstimator)
            params[name] = clone_by_loop(value) if is_estimator else copy.deepcopy(value)
    return estimator.__class__(**params)


def dead_by_constructor(estimator, changes, X, y):
    def predictions(name):
        yield copy.deepcopy(estimator).set_params(**{name: changes[name]}).fit(X, y).predict(X)
        params = estimator.get_params() | {name: changes[name]}
        yield type(estimator)(**params).fit(X, y).predict(X)

    return {name for name in changes if not np.allclose(*predictions(name))}


STORE = "self.sigma = sigma"
RIDGE = "ridge = 1 / self.gamma"
STALE = (STORE, f"{STORE}; self.ridge = 1 / gamma", RIDGE, "ridge = self.ridge")
PATCH = """def set_params(self, **params):
        super().set_params(**params)
        self.ridge = 1 / self.gamma
        return self

    def fit("""
PROPERTY = """@property
    def ridge(self):
        return 1 / self.gamma

    def fit("""
CONVERT = "np.array(self.sigma, dtype=float)"
SEARCHED = "clone(estimator).set_params(**{name: value})"

ANSWERS = {
    "13.1": Answers(
        right=[
            edit(RIDGE, "ridge = self.ridge", "def fit(", PROPERTY),
            edit(RIDGE, "ridge = self.ridge_ = 1 / self.gamma"),
        ],
        wrong={
            "state_in_init": [edit(*STALE), edit(*STALE[:2])],
            "patched_set_params": edit(*STALE, "def fit(", PATCH),
            "remembers": edit(RIDGE, 'ridge = vars(self).setdefault("ridge_", 1 / self.gamma)'),
            "no_underscore": edit(RIDGE, "ridge = self.ridge = 1 / self.gamma"),
            "argument_out_of_reach": edit(RIDGE, "ridge = 1 / gamma"),
            "parameter_ignored": edit(RIDGE, "ridge = 0.1"),
            "gamma_for_its_inverse": edit(RIDGE, "ridge = self.gamma"),
            "checked_in_init": edit(STORE, f"{STORE}; assert gamma > 0"),
        },
    ),
    "13.2": Answers(
        right=[clone_by_loop],
        wrong={
            "still_fitted": [lambda e: copy.deepcopy(e), lambda e: e],
            "empty_brackets": edit("(estimator)(**params)", "(estimator)().set_params(**params)"),
            "borrowed": [clone, lambda e: clone(e), edit("my_clone(value)", "clone(value)")],
            "defaults": [lambda e: type(e)(), edit("(**params)", "(params)")],
            "deep_parameters": edit("deep=False", ""),
            "inner_not_cloned": [
                lambda e: type(e)(**e.get_params(deep=False)),
                lambda e: type(e)(**copy.deepcopy(e.get_params(deep=False))),
            ],
            "shared_value": [edit("copy.deepcopy(value)", "value"), edit("deepcopy", "copy")],
        },
    ),
    "13.3": Answers(
        right=[edit("self.sigma_", "self._widths", CONVERT, "np.atleast_1d(self.sigma)")],
        wrong={
            "changed_in_init": edit(STORE, "self.sigma = np.array(sigma, dtype=float)"),
            "checked_in_init": edit(STORE, f"{STORE}; assert np.min(sigma) > 0"),
            "fit_changes_parameter": edit("self.sigma_", "self.sigma"),
            "fitted_in_init": edit(STORE, f"{STORE}; self.sigma_ = None"),
            "no_underscore": edit("self.sigma_", "self.widths"),
            "predict_left_behind": edit("vectors_, self.sigma_", "vectors_, self.sigma"),
            "zero_allowed": [
                edit("<= 0", "< 0"),
                edit("np.any(self.sigma_ <= 0)", "np.any(self.sigma_ < 0) or self.sigma == 0"),
            ],
            "other_error": edit("{self.sigma!r}", "{sigma!r}"),
            "conversion_lost": edit(CONVERT, "self.sigma"),
            "check_lost": [
                edit("np.any(self.sigma_ <= 0)", "False"),
                edit("np.any", "np.all"),
                edit("np.any(self.sigma_ <= 0)", "np.prod(self.sigma_) <= 0"),
            ],
        },
    ),
    "13.4": Answers(
        right=[dead_by_constructor],
        wrong={
            "revived": edit(SEARCHED, f"clone({SEARCHED})"),
            "idle_is_not_dead": edit("clone(searched)", "clone(estimator)", "if not", "if"),
            "other_parameters_lost": [
                edit("clone(searched)", "type(estimator)(**{name: value})"),
                edit("clone(estimator)", "type(estimator)()"),
            ],
            "name_taken_literally": edit("**{name: value}", "name=value"),
            "backwards": edit("if not", "if"),
            "changes_pile_up": edit(
                "dead = []",
                "dead, model = [], clone(estimator)",
                "clone(estimator).set",
                "model.set",
            ),
            "original_changed": [
                edit("clone(estimator).set", "estimator.set"),
                lambda estimator, changes, X, y: dead_by_constructor(
                    clone(estimator.fit(X, y)), changes, X, y
                ),
            ],
        },
    ),
    "13.5": Answers(
        right=[edit("clone(self.scaler)", "copy.deepcopy(self.scaler)", "sigma_", "width_")],
        wrong={
            "fit_changes_parameter": [
                edit("self.sigma_", "self.sigma"),
                edit("self.scaler_", "self.scaler"),
            ],
            "remembers": [
                edit("self.sigma_ = np", 'self.sigma_ = getattr(self, "sigma_", 0) or np'),
                edit("scaler_ = None if", 'scaler_ = getattr(self, "scaler_", None) if'),
                edit(
                    "else clone(self.scaler)",
                    'else getattr(self, "scaler_", None) or clone(self.scaler)',
                ),
            ],
            "predict_left_behind": [
                edit("vectors_, self.sigma_", "vectors_, self.sigma"),
                edit("scaler_.transform(X)\n        return", "scaler.transform(X)\n        return"),
            ],
            "only_for_scale": edit(
                "self.sigma_ = np",
                'if self.sigma == "scale": self.sigma_ = np',
            ),
            "scaler_settings_lost": edit("clone(self.scaler)", "type(self.scaler)()"),
            "changed_in_init": edit("self.scaler = scaler", "self.scaler = copy.deepcopy(scaler)"),
            "fits_the_parameter": edit("clone(self.scaler)", "self.scaler"),
            "scaler_refitted": edit("scaler_.transform", "scaler_.fit_transform"),
        },
    ),
}
