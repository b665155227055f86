"""Checks for lesson 14: passing the checks."""

from dataclasses import fields
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, get_tags

from lssvm_teach.course.checker import Diagnosis, Exercise, Mistake, NotYet, agree, numbers
from lssvm_teach.course.checker.values import side_by_side
from lssvm_teach.course.checks import estimator_probes as probes
from lssvm_teach.course.checks.estimator_probes import X_NEW, X, judge_of, shared, y
from lssvm_teach.course.checks.formulas import Array


class _Untagged(RegressorMixin, BaseEstimator):
    """Has the tags that the parents set."""


@judge_of("kernel")
def _judge_tag(cls: Any) -> None:
    declare = cls(kernel="precomputed").__sklearn_tags__
    if (error := probes.error_from(declare)) and "no attribute 'pairwise'" in str(error):
        raise Diagnosis("never_pairwise", probes.trace(error))
    model = cls()
    for kernel in ("precomputed", "rbf", "linear", "precomputed"):
        given = f"Given kernel={kernel!r}."
        if not isinstance(tags := model.set_params(kernel=kernel).__sklearn_tags__(), Tags):
            raise Diagnosis("no_record", f"{given} Got {tags!r:.80}.")
        if tags.estimator_type != "regressor":
            raise Diagnosis("parents_skipped")
        if bool(tags.input_tags.pairwise) != (kernel == "precomputed"):
            raise Diagnosis(
                "never_pairwise" if kernel == "precomputed" else "always_pairwise", given
            )
        right = get_tags(_Untagged())
        right.input_tags.pairwise = tags.input_tags.pairwise
        for name in (field.name for field in fields(right)):
            if getattr(tags, name) != getattr(right, name):
                raise NotYet(f"`pairwise` is right, but another tag differs, in `{name}`.", given)


tag = Exercise(
    "14.1",
    "Declare a precomputed kernel",
    _judge_tag,
    mistakes=[
        Mistake(
            "no_record",
            "For the kernel below, your method does not return a `Tags` record. It must return one "
            "for every kernel.",
        ),
        Mistake(
            "parents_skipped",
            "Your tags no longer say that this is a regressor. Start from the record that all the "
            "parents, the mixin too, have filled in.",
        ),
        Mistake(
            "never_pairwise",
            "With a precomputed kernel, your method does not set `pairwise` to `True` in the part "
            "of the record that is about the input, `input_tags`.",
        ),
        Mistake(
            "always_pairwise",
            "`pairwise` is `True` for another kernel too, so cross-validation would treat a table "
            "of features as a kernel matrix. A tag may depend on the parameters.",
        ),
    ],
    hints=[
        "The lesson's classifier shows the three steps: get the record, change it, return it.",
        "The tag is `input_tags.pairwise`, and its value is a comparison with `self.kernel`.",
    ],
    praise="Cross-validation will now cut a kernel matrix along both of its axes.",
)


@judge_of("gamma", "sigma")
def _judge_validation(cls: Any) -> None:
    probes.first_fit(cls)
    probes.require_plain_constructor(cls)
    probes.require_lssvm(cls)
    probes.require_guards(cls)
    if not probes.refuses(cls().fit, X.copy(), np.r_[np.nan, y[1:]]):
        raise Diagnosis("y_unchecked")
    if not probes.refuses(cls().fit, gap := np.r_[[[0.0, np.nan]], X[1:]], y.copy()):
        raise NotYet(
            "A NaN in the training rows does not get a `ValueError` from `fit`.",
            probes.outcome_of(cls().fit, gap, y.copy()),
        )
    for name in ("gamma", "sigma"):
        for value in (-50.0, 0, "scale", "2"):
            error = probes.error_from(cls(**{name: value}).fit, X.copy(), y.copy())
            if not (isinstance(error, ValueError) and name in str(error)):
                outcome = probes.trace(error) if error else "There was no error."
                raise Diagnosis("parameter_unchecked", f"Given {name}={value!r}\n{outcome}")
        for good in (2, np.int64(2), np.float32(2)):
            if error := probes.error_from(cls(**{name: good}).fit, X.copy(), y.copy()):
                raise Diagnosis(
                    "good_value_refused", f"Given {name}={good!r}\n{probes.trace(error)}"
                )


validation = Exercise(
    "14.2",
    "Validate the input",
    _judge_validation,
    mistakes=[
        *shared(
            "fit_unvalidated",
            "no_fitted_check",
            "predict_unvalidated",
            "predict_resets",
            "names_ignored",
            "kept_by_reference",
            "arrays_only",
            "checked_in_init",
        ),
        Mistake(
            "good_value_refused",
            "`fit` accepts Python's floats, but stops for the positive number below. A grid may "
            "hold other types: an `int` is not a `float`, and NumPy's `int64` and `float32` are "
            "neither.",
        ),
        Mistake(
            "y_unchecked",
            "A NaN among the targets does not get a `ValueError`. It would turn every prediction "
            "into NaN. `X` is not the only input to `fit`.",
        ),
        Mistake(
            "parameter_unchecked",
            "The bad parameter below does not get a `ValueError` that names it. `validate_data` "
            "looks at the data only.",
        ),
    ],
    hints=[
        "`validate_data` goes in both methods, with different arguments, and returns the arrays "
        "that you should use. `predict` needs one more call before it.",
        "For the parameters, loop over their names and use `getattr`. "
        "`isinstance(value, str)` must come before the comparison.",
    ],
    praise="Each of these mistakes now stops with a message, where it gave wrong numbers.",
)


@judge_of("gamma", "sigma")
def _judge_weights(cls: Any) -> None:
    probes.first_fit(cls)
    probes.require_lssvm(cls)
    v, model = np.arange(len(y)) % 3.0, cls()
    if not probes.error_from(probes.fit, model, sample_weight=v):
        for name in ("dual_coef_", "support_vectors_"):
            if len(getattr(model, name)) < len(y):
                raise Diagnosis("rows_dropped", f"They are missing from {name}.")
    probes.require_weights(cls)
    if not agree(numbers(model.dual_coef_, y.shape, "`dual_coef_`")[v == 0], np.zeros(4)):
        raise NotYet("The α of a row of weight zero should be zero, in that row's own place.")


weights = Exercise(
    "14.3",
    "Weights without dropping rows",
    _judge_weights,
    mistakes=[
        *shared(
            "weights_ignored",
            "weights_inverted",
            "weights_rescaled",
            "zero_weight",
            "zero_weight_counts",
            "whole_numbers",
            "weights_unchecked",
        ),
        Mistake(
            "rows_dropped",
            "Your model has lost the rows of weight zero. The user can no longer tell which α "
            "belongs to which of their rows.",
        ),
    ],
    hints=[
        "The rows that you solve for need not be all the rows that you store.",
        "Solve for the rows of positive weight, as the lesson did. A mask can choose places to "
        "write to, as well as places to read from.",
        "There is also a way with no mask. Row i of the system says b + (Kα)_i + α_i/(γ v_i) = "
        "y_i. What does it say after you multiply both sides by v_i? And then if v_i is zero?",
    ],
    praise="Every α stays with its row, and a row of weight zero has no effect.",
)


def _scale(X: Array) -> float:
    return np.sqrt(X.var(axis=0).sum() / 2)


def _require_default_width(cls: Any) -> None:
    # With two columns, half the sum of the variances would also be their mean.
    table, Z = (np.c_[each * [1, 3] + [0, 10], each.prod(axis=1)] for each in (X, X_NEW))
    width = _scale(table)
    model = probes.fit(cls(gamma=5.0), table)
    probes.compare(
        probes.predict(model, Z),
        probes.formula(5.0, width, table, y, Z),
        {
            "pooled_variance": [
                probes.formula(5.0, factor * table.std(), table, y, Z) for factor in (1, 1.5**0.5)
            ],
            "no_factor_two": probes.formula(5.0, width * np.sqrt(2), table, y, Z),
        },
        "Your predictions are right when `sigma` is a number, but not with `sigma='scale'`. "
        "There, 2σ² should be the sum of the columns' variances.",
        probes.attributes_beside(model, sigma_=width),
    )
    counts = np.arange(len(y)) % 4
    rows, targets = X.repeat(counts, axis=0), y.repeat(counts)
    unweighted = _scale(X), _scale(X[counts > 0])
    model = probes.fit(cls(gamma=5.0), sample_weight=counts.astype(float))
    probes.compare(
        probes.predict(model),
        probes.formula(5.0, _scale(rows), rows, targets),
        {"unweighted_width": [probes.formula(5.0, width, rows, targets) for width in unweighted]},
        "With `sigma='scale'`, your predictions are right without weights, but not with them. The "
        "width should be the one that repeated rows would give.",
        probes.attributes_beside(model, sigma_=_scale(rows)),
    )
    model, same = cls(), np.ones((4, 2))
    if error := probes.error_from(model.fit, same, y[:4].copy()):
        raise Diagnosis("zero_width", probes.trace(error))
    if not agree(model.predict(same), np.full(4, y[:4].mean())):
        raise Diagnosis("zero_width")


@judge_of("gamma", "sigma")
def _judge_regressor(cls: Any) -> None:
    probes.first_fit(cls)
    probes.require_defaults(cls, gamma=1.0, sigma="scale")
    probes.require_kind(cls, RegressorMixin, "regressor")
    probes.require_plain_constructor(cls)
    probes.require_lssvm(cls)
    probes.require_live(cls, {"gamma": 30.0, "sigma": 0.4})
    probes.require_underscores(cls())
    probes.require_guards(cls)
    probes.require_weights(cls)
    _require_default_width(cls)
    probes.require_checks(cls)


regressor = Exercise(
    "14.4",
    "Your own regressor",
    _judge_regressor,
    mistakes=[
        *shared(
            "borrowed",
            "no_self",
            "mixin_order",
            "state_in_init",
            "fitted_in_init",
            "fit_changes_parameter",
            "gamma_for_its_inverse",
            "dropped_bias",
            "kept_by_reference",
            "closure",
            "no_underscore",
        ),
        Mistake(
            "pooled_variance",
            "Your default width is the one for the variance of all the entries of X together, so "
            "it changes when a column is shifted. Each column has its own variance, around its own "
            "mean.",
        ),
        Mistake(
            "no_factor_two",
            "Your default width is √2 times too large. The sum of the variances is 2σ², not σ².",
        ),
        Mistake(
            "unweighted_width",
            "Your default width does not use the sizes of the weights. Three copies of a row "
            "would move the variances, so a weight of 3 must move them too.",
        ),
        Mistake(
            "zero_width",
            "When all the rows are the same, your model fails, or does not predict the mean of y. "
            "The variances are then zero, and the task says which σ to use.",
        ),
    ],
    hints=[
        "Make it work with a numeric `sigma` first, then add the weights, then the default width. "
        "The checker names one fault at a time.",
        "`np.average(X, axis=0, weights=v)` is the weighted mean of each column. A variance is "
        "the same average of the squared deviations from that mean.",
        "Store the width that you used as `sigma_`, and have `predict` read that.",
    ],
    praise="It passes every check, and predicts as `lssvm_teach.LSSVMRegression` does.",
)


def _scores(labels: Array, gamma: float, sigma: float, low: float = -1.0) -> Array:
    targets = [np.where(labels == label, 1.0, low) for label in np.unique(labels)]
    scores = np.column_stack([probes.formula(gamma, sigma, X, each) for each in targets])
    return scores[:, 1] if len(targets) == 2 else scores


def _require_scores(cls: Any, labels: Array) -> Any:
    """Return the fitted model, if its classes and scores are right."""
    classes, gamma, sigma = np.unique(labels), 20.0, 0.8
    given = f"Given the labels {classes.tolist()}."
    model = probes.fit(cls(gamma=gamma, sigma=sigma), X, labels)
    if not agree(getattr(model, "classes_", None), classes):
        found = probes.attributes_beside(model, classes_=classes) or "There is no classes_."
        raise Diagnosis("classes_wrong", f"{given}\n{found}")
    got, right = model.decision_function(X_NEW.copy()), _scores(labels, gamma, sigma)
    if len(classes) == 2 and np.shape(got) in [(len(X_NEW), 1), (len(X_NEW), 2)]:
        raise Diagnosis("two_class_shape", f"It has shape {np.shape(got)}.")
    probes.compare(
        numbers(got, right.shape, f"For {len(classes)} classes, `decision_function`'s result"),
        right,
        {
            "zero_one_targets": _scores(labels, gamma, sigma, low=0.0),
            "sign_backwards": -right,
            "gamma_for_its_inverse": _scores(labels, 1 / gamma, sigma),
        },
        f"For the labels {classes.tolist()}, `decision_function` is not right. Each score should "
        "be the LS-SVM regression on +1 for its class and −1 for the rest, with a bias of its own.",
    )
    return model


def _require_labels(model: Any) -> None:
    classes, scores = np.asarray(model.classes_), np.asarray(model.decision_function(X_NEW.copy()))
    codes = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
    predicted = model.predict(X_NEW.copy())
    if not agree(predicted, classes[codes]):
        table = side_by_side(predicted, classes[codes], "predict")
        given = f"Given the labels {classes.tolist()}.\n{table}"
        if agree(predicted, codes) or agree(predicted, 2 * codes - 1):
            raise Diagnosis("codes_for_labels", given)
        raise NotYet(
            "Your scores are right, but not your labels. `predict` should give the class with the "
            "highest score or, for two classes, `classes_[1]` where the score is positive.",
            given,
        )


@judge_of("gamma", "sigma")
def _judge_classifier(cls: Any) -> None:
    two, three = (y > np.median(y)).astype(int), np.argsort(y) % 3
    probes.first_fit(cls, two)
    if not hasattr(cls, "decision_function"):
        raise NotYet("Your class has no method `decision_function`.")
    probes.require_defaults(cls, gamma=1.0, sigma=1.0)
    probes.require_kind(cls, ClassifierMixin, "classifier")
    probes.require_plain_constructor(cls)
    if not get_tags(cls()).classifier_tags.multi_class:
        raise Diagnosis("two_classes_only")
    binary = [two, np.array([7, 3])[two], np.array(["rock", "mine"])[two]]
    several = [np.array(["pear", "fig", "plum"])[three], 10 * (np.argsort(y) % 4)]
    # All the scores come first, so that `predict` is not blamed for a fault in them.
    for model in [_require_scores(cls, labels) for labels in binary + several]:
        _require_labels(model)
    probes.require_live(cls, {"gamma": 30.0, "sigma": 0.4}, three)
    probes.require_underscores(cls(), three)
    probes.require_guards(cls, three, ["decision_function", "predict"])
    probes.require_checks(cls)


classifier = Exercise(
    "14.5",
    "Your own classifier",
    _judge_classifier,
    mistakes=[
        *shared("borrowed", "mixin_order", "no_fitted_check", "kept_by_reference", "closure"),
        Mistake(
            "zero_one_targets",
            "Your scores are those of a regression on 0 and 1. The classes then meet where the "
            "score is one half, and scikit-learn expects them to meet where it changes sign.",
        ),
        Mistake(
            "sign_backwards",
            "Your scores have the wrong sign. A higher score should favour its class, which for "
            "two classes is `classes_[1]`. Tools such as `roc_auc_score` would put the rows in the "
            "opposite order.",
        ),
        Mistake(
            "two_class_shape",
            "With two classes, `decision_function` should return a one-dimensional array. The "
            "second column would only be the first with its sign changed.",
        ),
        Mistake(
            "codes_for_labels",
            "`predict` returns numbers that stand for the classes. Users expect the labels that "
            "they gave to `fit`.",
        ),
        Mistake(
            "classes_wrong",
            "`classes_` should be an array of the distinct labels, sorted. It is how other tools "
            "learn which class each score belongs to.",
        ),
        Mistake(
            "two_classes_only",
            "Your tags say that the class handles only two classes, so scikit-learn's checks "
            "would never try it on more.",
        ),
    ],
    hints=[
        "`np.unique(y, return_inverse=True)` gives `classes_` and a code for each row. Compare "
        "the codes with `np.arange(k)` to get a column of targets for each class.",
        "Every column shares one matrix, and `np.linalg.solve` takes many right-hand sides at "
        "once. Then α has shape (n, k), and b has shape (k,).",
        "Treat two classes like any other number until the end of `decision_function`, and keep "
        "one column there. `predict` can tell the cases apart by `ndim`.",
    ],
    praise="It passes every check. You derived this method, and now you have made it into an "
    "estimator.",
)

EXERCISES = [tag, validation, weights, regressor, classifier]
