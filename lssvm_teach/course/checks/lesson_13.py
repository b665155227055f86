"""Checks for lesson 13: the grid search that lied."""

import copy
import re
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import Ridge, SGDRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from lssvm_teach.course.checker import Diagnosis, Exercise, Mistake, NotYet, agree, call
from lssvm_teach.course.checker.values import side_by_side
from lssvm_teach.course.checks import estimator_probes as probes
from lssvm_teach.course.checks.estimator_probes import X_NEW, X, judge_of, shared, y
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf


@judge_of("gamma", "sigma")
def _judge_stale(cls: Any) -> None:
    error = probes.error_from(lambda: cls().fit(X.copy(), y.copy()))
    if isinstance(error, NameError) and error.name == "gamma":
        raise Diagnosis("argument_out_of_reach", probes.trace(error))
    probes.first_fit(cls)
    probes.require_lssvm(cls)
    probes.require_live(cls, {"gamma": 30.0, "sigma": 0.4})
    probes.require_plain_constructor(cls)
    probes.require_underscores(cls())


stale = Exercise(
    "13.1",
    "Repair: stripes the other way",
    _judge_stale,
    mistakes=[
        *shared("state_in_init", "patched_set_params", "remembers", "gamma_for_its_inverse"),
        *shared("checked_in_init", "no_underscore", "parameter_ignored"),
        Mistake(
            "argument_out_of_reach",
            "`gamma` is an argument of the constructor, so that name exists only there. Where did "
            "the constructor store its value for the other methods?",
        ),
    ],
    hints=[
        "Which attribute does `set_params(gamma=30)` change, and which does `fit` read?",
        "Nothing should be computed from a parameter before `fit`.",
    ],
    praise="γ is now stored in one place, so nothing can become stale.",
)


class _Holder(BaseEstimator):
    def __init__(self, model: Any = None, widths: Any = None) -> None:
        self.model = model
        self.widths = widths


class _Wrapper(BaseEstimator):
    """Like a pipeline or a search, it cannot be created with empty brackets."""

    def __init__(self, model: Any) -> None:
        self.model = model


def _is_fitted(model: Any) -> bool:
    return any(name.endswith("_") for name in vars(model))


def _cloned(answer: Any, original: Any) -> Any:
    """Run the answer on the original itself, so that whatever the two share can be seen."""
    try:
        new = answer(original)
    except TypeError as error:
        if "unexpected keyword" in str(error) and "__" in str(error).rpartition("argument")[2]:
            raise Diagnosis("deep_parameters", probes.trace(error)) from None
        if "_Wrapper.__init__() missing" in str(error):
            raise Diagnosis("empty_brackets", probes.trace(error)) from None
        raise
    if type(new) is not type(original):
        name = type(original).__name__
        raise NotYet(f"Given a `{name}`, you should return a new `{name}`.", f"Got {new!r}.")
    if new is original or _is_fitted(new):
        raise Diagnosis("still_fitted")
    return new


def _judge_clone(answer: Any, mistakes: Sequence[Mistake]) -> None:
    if not callable(answer):
        raise NotYet("`check` needs the function itself. Pass its name, with no brackets after it.")
    ridge = Ridge(alpha=3.0, fit_intercept=False).fit(X, y)
    for model in (ridge, SGDRegressor(tol=None)):  # None is a value like any other
        given = model.get_params()
        got = _cloned(answer, model).get_params(deep=False)
        if lost := [name for name in given if got[name] != given[name]]:
            lines = [f"{name} should be {given[name]!r}, and is {got[name]!r}" for name in lost]
            raise Diagnosis("defaults", "\n  ".join([f"Given {model!r}, in your clone", *lines]))
    for holder in (_Holder(ridge), _Holder(_Holder(BaggingRegressor(ridge))), _Wrapper(ridge)):
        new = _cloned(answer, holder)
        inner = [each for each in new.get_params().values() if isinstance(each, Ridge)]
        if any(each is ridge or _is_fitted(each) for each in inner):
            raise Diagnosis("inner_not_cloned", f"Given {holder!r}.")
        if repr(new) != repr(holder):
            raise NotYet("The parameters of your clone differ.", f"Given {holder!r}, got {new!r}.")
    for widths in ([1.0, 2.0], np.array([3.0, 4.0]), {"cement": [5.0]}):
        new = _cloned(answer, _Holder(widths=widths)).widths
        if repr(new) != repr(widths):
            raise NotYet(
                "A parameter of the clone differs from the original's.",
                f"Given {widths!r}, got {new!r}.",
            )
        if new is widths or (isinstance(widths, dict) and new["cement"] is widths["cement"]):
            raise Diagnosis("shared_value", f"Given widths={widths!r}.")
    if ("sklearn.base", clone.__code__) in probes.code_run_by(answer, _Holder(ridge)):
        raise Diagnosis("borrowed")
    if not _is_fitted(ridge):
        raise NotYet("The original has lost what it learnt. Do not change it.")


my_clone = Exercise(
    "13.2",
    "Write clone",
    _judge_clone,
    mistakes=[
        Mistake(
            "still_fitted",
            "Your result still holds what the original learnt. A clone is a new object, made from "
            "the class and the parameters alone.",
        ),
        Mistake(
            "defaults",
            "Your clone is of the right class, but its parameters are not those of the original.",
        ),
        Mistake(
            "deep_parameters",
            "A constructor was given a name such as `model__alpha`, which it does not know. By "
            "default `get_params` also lists the parameters of inner estimators, under such names.",
        ),
        Mistake(
            "inner_not_cloned",
            "An estimator inside your clone is still fitted, or is the original's own. What it "
            "learnt on one fold could reach the next. It needs the same treatment as the outer "
            "one.",
        ),
        Mistake(
            "empty_brackets",
            "A class was called without an argument that it needs. Some, such as a pipeline, have "
            "arguments with no default, so the parameters must go through the constructor.",
        ),
        Mistake(
            "borrowed",
            "scikit-learn's `clone` does some of your work. Your own function can do all of it.",
        ),
        Mistake(
            "shared_value",
            "The clone and the original share a list or an array, so changing it in one changes "
            "it in the other.",
        ),
    ],
    hints=[
        "`type(estimator)` is the class, and you can call it. `get_params(deep=False)` gives "
        "exactly the constructor's arguments.",
        "Go through the parameters. For one that has a `get_params` of its own, your function can "
        "call itself. For the rest there is `copy.deepcopy`.",
    ],
    praise="A clone gets only what `get_params` returns, which is why a constructor must only "
    "store.",
)


_PREDICT_LEFT_BEHIND = Mistake(
    "predict_left_behind",
    "`fit` runs, but `predict` stops with the error below.",
)


def _require_prediction(model: Any) -> None:
    if error := probes.error_from(probes.fit(model).predict, X_NEW.copy()):
        raise Diagnosis("predict_left_behind", f"Given {model!r}.\n{probes.trace(error)}")


@judge_of("gamma", "sigma")
def _judge_widths(cls: Any) -> None:
    probes.first_fit(cls)
    probes.require_plain_constructor(cls)
    probes.require_lssvm(cls)
    widths = [0.5, 2.0]
    if error := probes.error_from(probes.fit, cls(sigma=widths)):
        raise Diagnosis("conversion_lost", probes.trace(error))
    _require_prediction(cls(sigma=widths))
    model = probes.fit(cls(gamma=5.0, sigma=widths))
    probes.compare(
        probes.predict(model),
        probes.formula(5.0, np.array(widths)),
        {},
        f"Your predictions are right when `sigma` is a number, but not with `sigma={widths}`. "
        "Each column should be divided by its own width.",
        probes.solution_beside(model, 5.0, np.array(widths)),
    )
    probes.require_live(cls, {"sigma": widths, "gamma": 30.0})
    for sigma in (-1.0, [1.0, -2.0], [-1.0, 3.0], [-1.0, -2.0], 0.0, [1.0, 0.0]):
        given, fit = f"Given sigma={sigma}.", cls().set_params(sigma=sigma).fit
        if not (error := probes.error_from(fit, X.copy(), y.copy())):
            raise Diagnosis("zero_allowed" if np.min(sigma) == 0 else "check_lost", given)
        if not probes.refuses(fit, X.copy(), y.copy()):
            raise Diagnosis("other_error", f"{given}\n{probes.trace(error)}")
    probes.require_underscores(cls())


widths = Exercise(
    "13.3",
    "Repair: the careful constructor",
    _judge_widths,
    mistakes=[
        *shared("changed_in_init", "checked_in_init", "fit_changes_parameter", "fitted_in_init"),
        *shared("no_underscore"),
        _PREDICT_LEFT_BEHIND,
        Mistake(
            "zero_allowed",
            "A width of zero is accepted. It is not positive, and the kernel divides by it.",
        ),
        Mistake(
            "other_error",
            "A bad width stops `fit`, but with the error below. It should be a `ValueError` of "
            "your own.",
        ),
        Mistake(
            "conversion_lost",
            "`fit` works when `sigma` is a number, but stops with the error below when it is a "
            "list with a width for each column. It should accept both.",
        ),
        Mistake(
            "check_lost",
            "`fit` accepts the `sigma` below, which has a negative width. The kernel squares it, "
            "so nobody would notice. Every width must be positive.",
        ),
    ],
    hints=[
        "Try `clone(WidthPerFeature(sigma=[1, 2]))`, and read the error.",
        "The constructor needs only two lines. The array that `fit` makes needs a name of its own, "
        "for `predict` to use.",
    ],
    praise="It is as careful as before, and now also with the values that a search sends.",
)


_WIDTHS_USED: set[float] = set()  # by the predictions that an answer asked for


class _Suspect(BaseEstimator):
    """An LS-SVM that freezes some of its parameters in the constructor."""

    frozen: tuple[str, ...] = ()

    def __init__(
        self, gamma: float = 1.0, sigma: float = 1.0, shift: float = 0.0, verbose: bool = False
    ) -> None:
        self.gamma, self.sigma, self.shift, self.verbose = gamma, sigma, shift, verbose
        self._stale = {name: getattr(self, name) for name in self.frozen}

    def fit(self, X: Array, y: Array) -> Self:
        self.training_ = (np.array(X), np.array(y), self.get_params() | self._stale)
        return self

    def predict(self, Z: Array) -> Array:
        X, y, used = self.training_
        _WIDTHS_USED.add(float(used["sigma"]))
        return probes.formula(used["gamma"], used["sigma"], X, y, Z) + used["shift"]


class _StaleSigma(_Suspect):
    frozen = ("sigma",)


class _StaleTwo(_Suspect):
    frozen = ("gamma", "shift")


def _judge_detector(answer: Any, mistakes: Sequence[Mistake]) -> None:
    every = {"sigma": 0.3, "shift": 2.0, "gamma": 20.0}
    cases: list[tuple[_Suspect, dict[str, Any], str]] = [
        (_StaleSigma(), {"sigma": 0.3}, "revived"),
        (_Suspect(), {"gamma": 20.0}, ""),
        (_Suspect(), {"verbose": True}, "idle_is_not_dead"),
        (_Suspect(sigma=0.5), {"gamma": 20.0}, "other_parameters_lost"),
        (_StaleSigma(sigma=0.5), {"sigma": 1.0}, "other_parameters_lost"),
        (_StaleSigma(), every, "changes_pile_up"),
        (_StaleTwo(sigma=2.0), every | {"verbose": True}, ""),
    ]
    if not callable(answer):
        call(answer)  # says what to pass instead
    for estimator, changes, likely in cases:
        given = f"Given an estimator with sigma={estimator.sigma} and the changes {changes}"
        before = copy.deepcopy(vars(estimator))
        _WIDTHS_USED.clear()
        try:
            got = answer(estimator, dict(changes), X.copy(), y.copy())
        except ValueError as error:
            if re.match(r"Invalid parameter '\w+' for", str(error)):
                raise Diagnosis("name_taken_literally", probes.trace(error)) from None
            raise
        if not isinstance(got, list | tuple | set | np.ndarray) or any(
            not isinstance(name, str) for name in got
        ):
            raise NotYet("Your function should return a list of names.", f"Got {got!r}.")
        if vars(estimator).keys() != before.keys() or vars(estimator) != before:
            raise Diagnosis("original_changed")
        dead = sorted(set(estimator.frozen) & set(changes))
        if sorted(got) != dead:
            detail = f"{given}, the dead ones are {dead}. You returned {sorted(map(str, got))}."
            if not set(got) <= set(changes):
                raise NotYet("Your list holds something that is not a name in `changes`.", detail)
            if len(set(got)) < len(got):
                raise NotYet("Your list holds a name more than once.", detail)
            if not _WIDTHS_USED:
                raise NotYet("For the input below, your code never calls `predict`.", detail)
            is_revived = {changes.get("sigma")} == _WIDTHS_USED
            if likely == "revived" and len(answer(_Suspect(), dict(changes), X.copy(), y.copy())):
                raise Diagnosis("backwards", detail)
            if likely and (likely != "revived" or is_revived):
                raise Diagnosis(likely, detail)
            name = min(set(got) ^ set(dead))
            raise NotYet(
                f"Your list lacks `{name}`, for which the two routes give different predictions."
                if name in dead
                else f"Your list holds `{name}`, for which the two routes give the same model.",
                detail,
            )


detector = Exercise(
    "13.4",
    "A detector of dead parameters",
    _judge_detector,
    mistakes=[
        Mistake(
            "revived",
            "Your list lacks a dead parameter, and all your models predict with its new value. The "
            "two routes differ only if one model's constructor never sees that value. (`clone` "
            "calls the constructor too.)",
        ),
        Mistake(
            "backwards",
            "You report a working parameter and leave out a dead one. If the two routes agree, the "
            "parameter works.",
        ),
        Mistake(
            "idle_is_not_dead",
            "You report a parameter that should have no effect, as σ has none on a linear kernel. "
            "The two routes give the same model, so it is not dead.",
        ),
        Mistake(
            "other_parameters_lost",
            "Your list is wrong for an estimator that is not at its defaults. Both routes must "
            "start from its own parameters.",
        ),
        Mistake(
            "changes_pile_up",
            "Your list is right with one change, but not with several. As a reminder: each change "
            "is tried alone, with the other parameters as they are in `estimator`.",
        ),
        Mistake(
            "name_taken_literally",
            "`set_params` was given a name that is not a parameter. In Python, `f(name=value)` "
            "passes an argument that is called `name`, and does not look inside a variable. `**` "
            "passes the entries of a dictionary as named arguments.",
        ),
        Mistake(
            "original_changed",
            "You change or fit the caller's estimator. `set_params` and `fit` both work in place, "
            "and return the same object.",
        ),
    ],
    hints=[
        "For each name, build two models: one as a search would, and one as a colleague would.",
        "The search's route is `clone`, then `set_params`. For the other, call `type(estimator)` "
        "with the estimator's parameters, one of them replaced.",
        "`a | b` merges two dictionaries, and takes the value from `b` if a key is in both. "
        "`np.allclose` compares the predictions.",
    ],
    praise="This would have found lesson 12's bug in a millisecond.",
)


def _scaled(scaler: Any) -> tuple[Array, Array]:
    """The training rows and the new ones, after a copy of the scaler."""
    if scaler is None:
        return X, X_NEW
    fitted = clone(scaler).fit(X)
    return fitted.transform(X), fitted.transform(X_NEW)


def _width(rows: Array) -> float:
    return np.sqrt(rows.var(axis=0).sum() / 2)


def _require_scaling(cls: Any, scaler: Any) -> None:
    """With a given width, since an automatic one would make up for a wrong range."""
    rows, new = _scaled(scaler)
    model = probes.fit(cls(gamma=5.0, sigma=0.8, scaler=clone(scaler)))
    alpha, b = lssvm(rbf(rows, rows, 0.8), y, 5.0)
    default_rows, default_new = _scaled(type(scaler)())
    probes.compare(
        probes.predict(model),
        probes.formula(5.0, 0.8, rows, y, new),
        {"scaler_settings_lost": probes.formula(5.0, 0.8, default_rows, y, default_new)},
        f"With `sigma=0.8`, your predictions are right with no scaler, but not with `{scaler!r}`. "
        "The kernel should see only scaled rows, both in `fit` and in `predict`.",
        probes.attributes_beside(model, dual_coef_=alpha, intercept_=b),
    )


def _require_automatic_width(model: Any, scaler: Any) -> None:
    rows, new = _scaled(scaler)
    got, right = probes.predict(model), probes.formula(5.0, _width(rows), rows, y, new)
    if scaler is not None and agree(got, probes.formula(5.0, _width(X), rows, y, new)):
        raise NotYet(
            "With `sigma='scale'` and a scaler, your predictions are those for the width of the "
            "unscaled X. The kernel sees the scaled rows, so the width must come from those.",
            f"Given scaler={scaler!r}.\n{side_by_side(_width(X), _width(rows), 'the width')}",
        )
    probes.compare(
        got,
        right,
        {},
        f"With `scaler={scaler!r}`, your predictions are right when `sigma` is a number, but not "
        "with `sigma='scale'`. There, 2σ² should be the sum of the columns' variances, after any "
        "scaling.",
        probes.attributes_beside(model, sigma_=_width(rows)),
    )


@judge_of("gamma", "sigma", "scaler")
def _judge_forgetful(cls: Any) -> None:
    _require_prediction(cls())
    probes.first_fit(cls)
    probes.require_plain_constructor(cls)
    probes.require_parameters_kept(cls())
    probes.require_parameters_kept(cls(scaler=StandardScaler()))
    error = probes.error_from(lambda: probes.predict(probes.fit(cls(sigma=0.8))))
    if isinstance(error, AttributeError):
        raise Diagnosis("only_for_scale", f"Given sigma=0.8.\n{probes.trace(error)}")
    _require_prediction(cls(scaler=StandardScaler()))
    probes.require_lssvm(cls)
    for scaler in (None, StandardScaler(with_mean=False), MinMaxScaler((0, 3))):
        model = probes.fit(cls(gamma=5.0, scaler=scaler))
        if scaler is not None and _is_fitted(scaler):
            raise Diagnosis("fits_the_parameter")
        got = probes.predict(model)
        if not agree(probes.predict(model, X_NEW[:3]), got[:3]):
            raise Diagnosis("scaler_refitted", f"Given sigma='scale' and scaler={scaler!r}.")
        if scaler is not None:
            _require_scaling(cls, scaler)
        _require_automatic_width(model, scaler)
    probes.require_live(cls, {"gamma": 30.0, "sigma": 0.4, "scaler": MinMaxScaler()})
    model = probes.fit(cls(gamma=5.0, sigma=0.8, scaler=MinMaxScaler((0, 3))))
    model.set_params(scaler=None)
    if not agree(probes.predict(probes.fit(model)), probes.formula(5.0, 0.8)):
        raise Diagnosis("remembers", "Fitted with a scaler, given scaler=None, and fitted again.")
    used = probes.fit(cls(gamma=5.0, scaler=StandardScaler()), 3 * X[:9], y[:9])
    if not agree(probes.predict(probes.fit(used)), probes.predict(probes.fit(clone(used)))):
        raise Diagnosis("remembers", "Fitted with a scaler, and fitted again to other data.")
    probes.require_underscores(cls(scaler=StandardScaler()))


forgetful = Exercise(
    "13.5",
    "Repair: the fit that remembers",
    _judge_forgetful,
    mistakes=[
        *shared("fit_changes_parameter", "remembers", "changed_in_init"),
        _PREDICT_LEFT_BEHIND,
        Mistake(
            "only_for_scale",
            "Your class runs with `sigma='scale'`, but with a number an attribute is missing. The "
            "model needs a width in both cases.",
        ),
        Mistake(
            "scaler_settings_lost",
            "Your predictions are those for a scaler of the same class with its default "
            "parameters. The user's scaler has other parameters, and they matter.",
        ),
        Mistake(
            "fits_the_parameter",
            "`fit` trains the same scaler that the user passed in. That changes a parameter too, "
            "and any other model that was given the same scaler changes with it.",
        ),
        Mistake(
            "scaler_refitted",
            "A row's prediction depends on the rows that come with it. The scaling and the width "
            "must come from the training data, and not from the new rows.",
        ),
    ],
    hints=[
        "There are two faults. Print `model.sigma` and `vars(model.scaler)` before and after "
        "`fit`.",
        "Each parameter needs a fitted attribute of its own, made again by every `fit`, and "
        "`predict` should use only those.",
        "`clone` works on a scaler too.",
    ],
    praise="scikit-learn does the same: `GridSearchCV` fits `best_estimator_`, never `estimator`.",
)

EXERCISES = [stale, my_clone, widths, detector, forgetful]
