"""Experiments on a learner's estimator class, shared by the checks of lessons 12 to 14.

Each probe returns if the class behaves, and raises `Diagnosis` or `NotYet` if it does not.
"""

import copy
import inspect
import pickle
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import CodeType
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags

from lssvm_teach.course.checker import Diagnosis, Mistake, NotYet, agree, numbers
from lssvm_teach.course.checker.comparison import listed
from lssvm_teach.course.checker.exercise import own_lines
from lssvm_teach.course.checker.relations import shared_relation
from lssvm_teach.course.checker.values import side_by_side
from lssvm_teach.course.checks.formulas import Array, lssvm, rbf, regression_data

_MESSAGES = {
    "borrowed": "Your class uses the course's own library to do its work. Solve the equations "
    "yourself: that is what this exercise teaches.",
    "no_base": "Your class lacks the parent that provides `get_params` and `set_params`. "
    "scikit-learn copies and tunes a model with those.",
    "no_mixin": "scikit-learn does not see the right kind of model, or finds no `score`. Both come "
    "from a parent class that yours does not have.",
    "mixin_order": "scikit-learn does not see what kind of model this is, although the mixin is "
    "there. Python asks the parents from left to right, and `BaseEstimator` does not ask the next "
    "one.",
    "hidden_parameters": "Your constructor takes `*args` or `**kwargs`. scikit-learn finds the "
    "parameters by reading the constructor's argument names, and cannot see inside those.",
    "no_default": "One of your parameters has no default, so the class cannot be called with no "
    "arguments. Users and scikit-learn's checks expect that to work.",
    "not_stored": "A parameter is not stored under its own name. `get_params` reads the names of "
    "the constructor's arguments, and fetches the attribute of each name.",
    "changed_in_init": "The constructor does not store the same object that it was given. `clone` "
    "refuses that, and a value from `set_params` would not get the same change.",
    "checked_in_init": "The constructor stops with an error for the value below, and it should "
    "store any value. Values from a search arrive by `set_params`, so a check or a conversion in "
    "the constructor never sees them.",
    "state_in_init": "The constructor does more than store the parameters. A search calls "
    "`set_params` afterwards, and anything that was built from the old values is then stale (out "
    "of date).",
    "fitted_in_init": "A new model already has a name that ends in an underscore, so scikit-learn "
    "decides that it is fitted. Such names should not exist before `fit`.",
    "no_underscore": "`fit` stores something under a name with no underscore at its end. Such a "
    "name says that the user chose the value, and scikit-learn's checks refuse it.",
    "parameter_ignored": "The parameter below makes no difference to what `fit` learns. Two "
    "different values of it should give two different models.",
    "ridge_everywhere": "Your curve goes through every point, as if γ were infinite. 1/γ belongs "
    "on the diagonal of K alone. If it is added to every entry, the bias cancels it.",
    "patched_set_params": "`set_params` works, but a plain assignment to the parameter does not "
    "give the same model. Any second copy of a parameter becomes stale in this way.",
    "no_self": "`fit` does not return the model, so `fit(X, y).predict(Z)` cannot work, and "
    "scikit-learn's tools rely on that.",
    "fit_changes_parameter": "`fit` overwrites a parameter. The next `fit`, or a clone, would "
    "treat the new value as the user's own choice.",
    "remembers": "A second `fit` gives a different model from a first `fit` with the same "
    "parameters and data. Something remains from the first `fit`, and each `fit` must start from "
    "nothing.",
    "arrays_only": "Your class works on arrays, but not on the same numbers in lists. Users pass "
    "lists and tables too, so each method must convert what it is given, and use the result.",
    "gamma_for_its_inverse": "Your model is the one for 1/γ in place of γ. It gets smoother as γ "
    "grows, and it should get closer to the data.",
    "dropped_bias": "Every prediction is wrong by the same amount. The part that all "
    "predictions share is the bias b, which is added once.",
    "no_fitted_check": "Predicting before `fit` should raise `NotFittedError`, which tells the "
    "user what they forgot. That test must come before any use of a fitted attribute.",
    "fit_unvalidated": "After `fit` there is no `n_features_in_`, so later input has nothing to "
    "be compared with. One function both checks the data and records its columns.",
    "predict_unvalidated": "A NaN in new data does not get a `ValueError`. Bad input can reach "
    "other methods too, and not only `fit`.",
    "predict_resets": "Predicting overwrites the model's record of its columns, when it should "
    "compare the new data with that record. `validate_data` has an argument for this.",
    "names_ignored": "A table with its columns reordered does not get a `ValueError`. In "
    "every method, the names are lost once the table has been turned into an array.",
    "kept_by_reference": "Your predictions change when the caller changes their own X after `fit`, "
    "so the model shares that array's memory. An assignment makes no copy, and by default neither "
    "does `np.asarray` or `validate_data`.",
    "closure": "The fitted model cannot be pickled. `pickle` stores a function by its name, and a "
    "`lambda`, or a function made inside another, has no name that `pickle` can find.",
    "weights_ignored": "The weights make no difference to your model. Row i should have its own "
    "cost of errors.",
    "weights_inverted": "Rows with large weights have less effect in your model. A large weight "
    "makes an error cost more, so it should add less to the diagonal.",
    "weights_rescaled": "Your model is the one for rescaled weights, so only their ratios matter. "
    "A weight is a number of copies: doubling them all is like having every row twice.",
    "zero_weight": "Positive weights work, but a weight of zero does not. It is allowed, and means "
    "that the row has no effect.",
    "zero_weight_counts": "With some weights at zero, your model is not the one that the other "
    "rows would give. Those rows must have no effect on the solve, and each α must stay with its "
    "row.",
    "whole_numbers": "Your model is wrong when the numbers come as integers. In NumPy, an array "
    "that takes its type from an integer array drops the fractional part of every number that you "
    "put in it.",
    "weights_unchecked": "The weights described below are not refused with a `ValueError`. "
    "Nothing else checks them, so your `fit` must.",
}

# What to do about a failing scikit-learn check, by a pattern in its name.
_ADVICE = {
    "all_zero_sample_weights": "When every weight is zero, raise a `ValueError` whose message has "
    "the words 'weight' and 'zero' in it, in lower case.",
    "sample_weight_equivalence": "A whole-number weight must act exactly like that many copies of "
    "the row, in everything that `fit` computes.",
    "sample_weights": "Weights may come as a list or a pandas Series. Convert them to an array, "
    "check its shape, and never write into it.",
    "regression_target": "A classifier must refuse targets that are measurements and not labels. "
    "`check_classification_targets` does that.",
    "one_label|1sample": "With one row, or one class, either work or raise a `ValueError` that "
    "says '1 sample' or '1 class'.",
    "supervised_y|requires_y": "Pass `y` to `validate_data` along with `X`, and use both of the "
    "arrays that it returns.",
    "dtype_object": "Numbers may come in an array of Python objects. Have `validate_data` convert "
    "them: `dtype=float` does it for `X` and, in a regressor, `y_numeric=True` for `y`.",
    "sparse|complex|dtype|empty|nan_inf|fit1d|predict1d|n_features|not_an_array": "Every method "
    "that takes `X` must put it through `validate_data` first, and use the result.",
    "unfitted|is_fitted": "Every method that predicts must begin with `check_is_fitted`.",
    "overwrite|dict_unchanged": "Only `fit` may store anything, and only under names that end in "
    "an underscore.",
    "readonly": "The data may be read-only. Make new arrays, and never write into the caller's.",
    "classifiers_classes": "Labels may be words, in an array of any type. Do not convert `y` to "
    "numbers, as `y_numeric=True` does: work with the codes from `np.unique`.",
    "_train": "With its default parameters the model must fit easy data well, and return "
    "results of the usual shapes and types.",
    "invariance|idempotent": "A row's prediction must not depend on the rows that come with it, "
    "or on an earlier call.",
}

Judge = Callable[[Any, Sequence[Mistake]], None]

X, y = regression_data(12, 2)
X_NEW = regression_data(7, 2, seed=1)[0]


def shared(*names: str) -> list[Mistake]:
    """Some of the mistakes that the probes recognise, for an exercise's list."""
    return [Mistake(name, _MESSAGES[name]) for name in names]


def judge_of(*parameters: str) -> Callable[[Callable[[Any], None]], Judge]:
    """Make a judge from a function that probes a class with these parameters.

    A mistake that the exercise does not list still gets its sentence.
    """

    def decorate(probe: Callable[[Any], None]) -> Judge:
        def judge(answer: Any, mistakes: Sequence[Mistake]) -> None:
            try:
                _require_class(answer, parameters)
                probe(answer)
            except Diagnosis as found:
                if str(found) in {mistake.name for mistake in mistakes}:
                    raise
                raise NotYet(_MESSAGES[str(found)], found.detail) from None

        return judge

    return decorate


def _require_class(answer: Any, parameters: Sequence[str]) -> None:
    if not inspect.isclass(answer):
        raise NotYet("`check` needs the class itself. Pass its name, with no brackets after it.")
    if any(parent.__module__.startswith("lssvm_teach.") for parent in answer.__mro__):
        raise Diagnosis("borrowed")
    found = inspect.signature(answer).parameters
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in found.values()):
        raise Diagnosis("hidden_parameters")
    if not found:
        answer()  # an untouched stub stops here
    if missing := [name for name in parameters if name not in found]:
        advice = ""
        if answer.__init__ is object.__init__:
            advice = " Your class has no `__init__`, spelt with two underscores on each side."
        elif missing[0] in inspect.signature(answer.__init__).parameters:
            advice = " Python gives the first argument to the model itself, so that one is `self`."
        raise NotYet(
            f"The constructor should take the parameter `{missing[0]}`.{advice}",
            f"Yours takes {', '.join(found) or 'none'}.",
        )


def error_from(action: Callable[..., Any], *arguments: Any, **options: Any) -> Exception | None:
    """The error that a call raises, if any. A stub's placeholder is let through."""
    try:
        action(*arguments, **options)
    except NotImplementedError:
        raise
    except Exception as error:
        return error
    return None


def refuses(action: Callable[..., Any], *arguments: Any, **options: Any) -> bool:
    """Whether a call raises `ValueError`, other than by a solver's failing."""
    error = error_from(action, *arguments, **options)
    return isinstance(error, ValueError) and not isinstance(error, np.linalg.LinAlgError)


def trace(error: BaseException, lines: int = 3) -> str:
    """The learner's last line before an error, and the start of its message."""
    text = "\n".join(str(error).strip().splitlines()[:lines])[:400]
    return "\n".join([*own_lines(error)[-1:], f"{type(error).__name__}: {text}"])


def outcome_of(action: Callable[..., Any], *arguments: Any, **options: Any) -> str:
    """What came of a call that should have been refused."""
    error = error_from(action, *arguments, **options)
    return trace(error) if error else "There was no error."


def attributes_beside(model: Any, **right: Any) -> str:
    """Which of these fitted attributes are right, and the values of the others, if it has them."""
    found = {name: getattr(model, name) for name in right if hasattr(model, name)}
    good = [name for name in found if agree(found[name], right[name])]
    wrong = [side_by_side(found[name], right[name], name) for name in found if name not in good]
    return "\n".join([listed(good, "right"), *wrong]).strip()


def solution_beside(model: Any, gamma: Any, sigma: Any) -> str:
    """The α and b of a model of the usual data, beside the right ones."""
    alpha, b = lssvm(rbf(X / sigma, X / sigma), y, gamma)
    return attributes_beside(model, dual_coef_=alpha, intercept_=b)


def fit(model: Any, X: Array = X, y: Array = y, **options: Any) -> Any:
    """Fit a model on copies of the data. It must return itself, and leave them unchanged."""
    given = {"X": X, "y": y, **options}
    copies = copy.deepcopy(given)
    if model.fit(copies["X"], copies["y"], **{name: copies[name] for name in options}) is not model:
        raise Diagnosis("no_self")
    for name in given:
        _require_unchanged("fit", name, given[name], copies[name])
    return model


def _require_unchanged(method: str, name: str, before: Any, after: Any) -> None:
    if not np.array_equal(before, after):
        raise NotYet(f"`{method}` writes into the caller's `{name}`. Make a new array instead.")


def predict(model: Any, X: Array = X_NEW) -> Array:
    """A regressor's predictions, if they are one number for each row."""
    given = X.copy()
    result = model.predict(given)
    _require_unchanged("predict", "X", X, given)
    return numbers(result, (len(X),), "The result of `predict`")


def code_run_by(action: Callable[..., Any], *arguments: Any) -> set[tuple[str, CodeType]]:
    """Make a call, and return the module and the code of each function that it runs."""
    visited: set[tuple[str, CodeType]] = set()
    watch = sys.getprofile() is None  # leave a running profiler alone
    if watch:
        sys.setprofile(lambda at, *_: visited.add((str(at.f_globals.get("__name__")), at.f_code)))
    try:
        action(*arguments)
    finally:
        if watch:
            sys.setprofile(None)
    return visited


def _in_library(module: str) -> bool:
    return module.startswith("lssvm_teach.") and not module.startswith("lssvm_teach.course")


def first_fit(cls: Any, y: Array = y) -> None:
    """Use the class in the plainest way, and notice if the library's estimator does the work."""
    require_defaults(cls)
    for method in ("fit", "predict"):
        if not hasattr(cls, method):
            raise NotYet(f"Your class has no method `{method}`. Is it indented inside the class?")
    model = cls()
    visited = code_run_by(fit, model, X, y)
    if any(_in_library(module) for module, _ in visited):
        raise Diagnosis("borrowed")
    model.predict(X.copy())


def require_defaults(cls: Any, **defaults: Any) -> None:
    """Every parameter has a default, and those named have these."""
    for name, parameter in inspect.signature(cls).parameters.items():
        if parameter.default is parameter.empty:
            raise Diagnosis("no_default", f"{name} has none.")
        if name in defaults and parameter.default != defaults[name]:
            raise NotYet(f"The default of `{name}` should be `{defaults[name]!r}`.")


def require_kind(cls: Any, mixin: type, kind: str) -> None:
    """scikit-learn recognises the class as a "regressor" or a "classifier"."""
    if not issubclass(cls, BaseEstimator):
        raise Diagnosis("no_base")
    if (seen := get_tags(cls()).estimator_type) != kind or not hasattr(cls, "score"):
        detail = f"Your tags have estimator_type={seen!r}."
        if not issubclass(cls, mixin):
            raise Diagnosis("no_mixin", detail)
        if cls.__mro__.index(BaseEstimator) < cls.__mro__.index(mixin):
            raise Diagnosis("mixin_order", detail)
        raise NotYet(f"The mixin tags your model as a {kind}, but that tag is then lost.", detail)


def require_plain_constructor(cls: Any) -> None:
    """The constructor stores whatever it is given, sensible or not, and nothing else."""
    names, new = list(inspect.signature(cls).parameters), vars(cls())
    for name in names:
        if name not in new:
            raise Diagnosis("not_stored", f"There is no attribute {name}.")
    for name in new:
        if name not in names and not name.startswith("_"):
            mistake = "fitted_in_init" if name.endswith("_") else "state_in_init"
            raise Diagnosis(mistake, f"A new model has the attribute {name}.")
    for value in (7, [2.0, 3.0], -1, "text", None):
        for name in names:
            given = f"Given {name}={value!r}"
            if error := error_from(cls, **{name: value}):
                raise Diagnosis("checked_in_init", f"{given}\n{trace(error)}")
            if (stored := getattr(cls(**{name: value}), name)) is not value:
                raise Diagnosis("changed_in_init", f"{given}, it stored {stored!r}.")


def require_live(cls: Any, changes: Mapping[str, Any], y: Array = y) -> None:
    """A parameter has one effect however it arrives, and `fit` keeps nothing from last time."""

    def outcome(model: Any) -> Any:
        return getattr(fit(model, X, y), "decision_function", model.predict)(X_NEW.copy())

    require_parameters_kept(cls(), y)
    for name, value in changes.items():
        require_parameters_kept(cls(**{name: copy.deepcopy(value)}), y)
        expected = outcome(cls(**{name: copy.deepcopy(value)}))
        differs = "gives another model than the same value in the constructor."
        assigned = cls()
        setattr(assigned, name, copy.deepcopy(value))
        assignment_works = agree(outcome(assigned), expected)
        if not agree(outcome(cls().set_params(**{name: copy.deepcopy(value)})), expected):
            detail = f"set_params({name}={value!r}) {differs}"
            if assignment_works:
                raise NotYet("Assigning to a parameter works, but `set_params` does not.", detail)
            raise Diagnosis("state_in_init", detail)
        if not assignment_works:
            raise Diagnosis("patched_set_params", f"model.{name} = {value!r} {differs}")
        used = fit(cls(), 3 * X[:9], y[:9]).set_params(**{name: copy.deepcopy(value)})
        if not agree(outcome(used), expected):
            raise Diagnosis("remembers", f"Fitted, given {name}={value!r}, and fitted again.")


def require_underscores(model: Any, y: Array = y) -> None:
    """What `fit` adds to a model is named as fitted, or as private."""
    before = set(vars(model))
    for name in vars(fit(model, X, y)):
        if name not in before and not (name.startswith("_") or name.endswith("_")):
            raise Diagnosis("no_underscore", f"fit adds the attribute {name}.")


def require_parameters_kept(model: Any, y: Array = y) -> None:
    """After `fit`, each parameter is the object that it was before."""
    before = model.get_params(deep=False)
    for name, value in fit(model, X, y).get_params(deep=False).items():
        if value is not before[name]:
            raise Diagnosis("fit_changes_parameter", f"{name} was {before[name]!r} before fit.")


def formula(gamma: Any, sigma: Any, X: Array = X, y: Array = y, Z: Array = X_NEW) -> Array:
    """The right predictions with the RBF kernel. `gamma` may be by row, and `sigma` by column."""
    alpha, b = lssvm(rbf(X / sigma, X / sigma), y, gamma)
    return rbf(Z / sigma, X / sigma) @ alpha + b


def compare(
    got: Any, right: Array, lookalikes: Mapping[str, Any], fault: str, clue: str = ""
) -> None:
    """Accept the right values, or name the mistake that gives these, alone or among a list."""
    if agree(got, right):
        return
    detail = f"{clue}\n{side_by_side(got, right, 'the new rows')}".strip()
    for name, values in lookalikes.items():
        if any(agree(got, each) for each in (values if isinstance(values, list) else [values])):
            raise Diagnosis(name, detail)
    is_vector = np.shape(got) == right.shape and right.ndim == 1 and len(right) > 2
    if is_vector and np.ptp(got - right) < 1e-6:
        raise Diagnosis("dropped_bias", detail)
    words = shared_relation([got], [right])
    raise NotYet(f"{fault} Your result {words}." if words else fault, detail)


def require_lssvm(cls: Any) -> None:
    """The class is the LS-SVM regressor with the RBF kernel."""

    def learnt(gamma: float = 20.0, sigma: float = 0.8) -> Any:
        model = fit(cls(gamma=gamma, sigma=sigma))
        if not hasattr(model, "dual_coef_"):
            return predict(model)
        return np.append(model.dual_coef_, getattr(model, "intercept_", 0))

    if agree(predict(fit(cls(gamma=20.0, sigma=0.8))), formula(np.inf, 0.8)):
        raise Diagnosis("ridge_everywhere")
    for name in ("gamma", "sigma"):
        if agree(learnt(), learnt(**{name: 2.0})):
            raise Diagnosis("parameter_ignored", f"The parameter is {name}.")
    for gamma, sigma in [(20.0, 0.8), (0.5, 2.0)]:
        model = fit(cls(gamma=gamma, sigma=sigma))
        compare(
            predict(model),
            formula(gamma, sigma),
            {"gamma_for_its_inverse": formula(1 / gamma, sigma)},
            f"With `gamma={gamma}` and `sigma={sigma}`, your predictions are not those of (9.8) "
            "and (9.9). As a reminder: the kernel has that σ, the diagonal gains 1/γ, and b and α "
            "follow (11.4).",
            solution_beside(model, gamma, sigma),
        )


def require_lists(cls: Any, y: Array = y) -> None:
    """Nested lists do as well as arrays."""
    expected = fit(cls(), X, y).predict(X_NEW.copy())
    model = cls()
    error = error_from(model.fit, X.tolist(), y.tolist())
    if error := error or error_from(model.predict, X_NEW.tolist()):
        raise Diagnosis("arrays_only", trace(error))
    if not agree(model.predict(X_NEW.tolist()), expected):
        raise Diagnosis("arrays_only")


def require_integer_targets(model: Any, gamma: Any, sigma: float, **options: Any) -> None:
    """A model that is right for real targets is right for whole ones."""
    whole = np.round(3 * y).astype(int)
    if not agree(predict(fit(model, X, whole, **options)), formula(gamma, sigma, X, whole)):
        raise Diagnosis("whole_numbers", "Given integer targets.")


def require_guards(cls: Any, y: Array = y, methods: Iterable[str] = ("predict",)) -> None:
    """Bad data is refused, the training data is the model's own, and the model pickles."""
    import pandas as pd  # slow to import, and few checks need it

    if not hasattr(fit(cls(), X, y), "n_features_in_"):
        raise Diagnosis("fit_unvalidated")
    require_lists(cls, y)
    table = pd.DataFrame(X, columns=["cement", "water"])
    for method in methods:
        where = f"In {method}."
        if not isinstance(error_from(getattr(cls(), method), X), NotFittedError):
            raise Diagnosis("no_fitted_check", f"{where}\n{outcome_of(getattr(cls(), method), X)}")
        model = fit(cls(), X, y)
        if not refuses(use := getattr(model, method), gap := np.array([[0.0, np.nan]])):
            raise Diagnosis("predict_unvalidated", f"{where}\n{outcome_of(use, gap)}")
        error_from(use, np.ones((3, 5)))
        if model.n_features_in_ != X.shape[1]:
            raise Diagnosis("predict_resets", where)
        use, reordered = getattr(cls().fit(table, y), method), table[["water", "cement"]]
        if not refuses(use, reordered):
            raise Diagnosis("names_ignored", f"{where}\n{outcome_of(use, reordered)}")

    callers = X.copy()
    model = cls().fit(callers, y)
    respond = getattr(model, "decision_function", model.predict)
    before = respond(X_NEW.copy())
    callers += 1.5
    if not agree(respond(X_NEW.copy()), before):
        raise Diagnosis("kept_by_reference")
    if error := error_from(pickle.dumps, model):
        if re.search("<lambda>|<locals>", str(error)):
            raise Diagnosis("closure", trace(error))
        raise NotYet(
            "The fitted model cannot be pickled. If you have redefined a class or a function, run "
            "the cells that use it again, in order.",
            trace(error),
        )


def require_weights(cls: Any) -> None:
    """Row i has the cost γ v_i, a weight may be zero, and bad weights are refused."""
    if "sample_weight" not in inspect.signature(cls.fit).parameters:
        raise NotYet("`fit` should take a third argument, `sample_weight=None`.")
    gamma, sigma, v = 3.0, 0.8, np.linspace(0.5, 6, len(y))
    model = cls(gamma=gamma, sigma=sigma)
    compare(
        predict(fit(model, sample_weight=v)),
        formula(gamma * v, sigma),
        {
            "weights_ignored": formula(gamma, sigma),
            "weights_inverted": formula(gamma / v, sigma),
            "weights_rescaled": [
                formula(gamma * v / s, sigma) for s in (v.mean(), v.sum(), v.max())
            ],
        },
        "Without weights your model is right, but not with them. Row i should act as if its cost "
        "of errors were γ times its weight, with the weights used just as they are given.",
        solution_beside(model, gamma * v, sigma),
    )
    counts = np.arange(len(y)) % 3
    repeated = formula(gamma, sigma, X.repeat(counts, axis=0), y.repeat(counts))
    if error := error_from(model.fit, X.copy(), y.copy(), sample_weight=counts.astype(float)):
        raise Diagnosis("zero_weight", trace(error))
    if not agree(got := model.predict(X_NEW.copy()), repeated):
        raise Diagnosis("zero_weight_counts" if np.isfinite(got).all() else "zero_weight")
    for mistake, form, same in [
        ("arrays_only", "a list", counts.astype(float).tolist()),
        ("whole_numbers", "integers", counts),
        ("whole_numbers", "a list of integers", counts.tolist()),
    ]:
        if error := error_from(model.fit, X.copy(), y.copy(), sample_weight=same):
            raise Diagnosis(mistake, f"Given the weights as {form}.\n{trace(error)}")
        if not agree(model.predict(X_NEW.copy()), repeated):
            raise Diagnosis(mistake, f"Given the weights as {form}.")
    require_integer_targets(model, gamma * v, sigma, sample_weight=v)
    bad = {
        "one negative weight": np.r_[-0.01, v[1:]],
        "only one weight": v[:1],
        "one weight too few": v[1:],
        "one weight too many": np.r_[v, 1.0],
        "one weight too many, which is zero": np.r_[v, 0.0],
        "zeros": 0 * v,
    }
    for description, weights in bad.items():
        if not refuses(model.fit, X.copy(), y.copy(), sample_weight=weights):
            error = error_from(model.fit, X.copy(), y.copy(), sample_weight=weights)
            outcome = f"It raised {type(error).__name__}." if error else "There was no error."
            raise Diagnosis("weights_unchecked", f"Given {description}. {outcome}")


def require_checks(cls: Any) -> None:
    """scikit-learn's own checks pass. If not, say what to do about the first that fails."""
    from sklearn.utils.estimator_checks import check_estimator  # slow to import

    results = check_estimator(cls(), on_fail=None, on_skip=None)
    if not any(result["check_name"].endswith("_train") for result in results):
        raise NotYet("Your tags switch scikit-learn's checks off. Leave them at their defaults.")
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    for name, error in failed.items():
        advice = next(
            (text for pattern, text in _ADVICE.items() if re.search(pattern, name)),
            "Its own message is below, and `check_estimator` will show you all of it.",
        )
        others = f"\nAlso failing: {', '.join(list(failed)[1:])}" * (len(failed) > 1)
        raise NotYet(f"scikit-learn's `{name}` fails. {advice}", trace(error) + others)
