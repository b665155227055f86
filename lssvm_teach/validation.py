"""Checks on parameters and data. Every error names the argument at fault and what it accepts."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import wraps
from itertools import count
from numbers import Real
from typing import Any, TypeVar, cast

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, validate_data

from lssvm_teach._numerics.blocks import SMALL_BYTES, Rows, free_memory
from lssvm_teach._numerics.callbacks import fit_with_callbacks
from lssvm_teach._numerics.rows import Table

Method = TypeVar("Method", bound=Callable[..., Any])

KERNEL_NAMES = ("rbf", "linear", "lin", "poly", "matern", "precomputed")
NUMBER_TYPES = ("f8", "f4", "f2", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1")
MOST_CLASSES = 2000  # more are nearly always a measurement or an id, given by mistake
ARRAYS_PER_CLASS = 6  # a fit holds about this many arrays of the size of the targets


def all_or_nothing(fit: Method) -> Method:
    """Wrap `fit` so that if it fails or is interrupted, the estimator is left as it was."""

    @wraps(fit)
    def guarded_fit(estimator: Any, *args: Any, **kwargs: Any) -> Any:
        before = dict(vars(estimator))
        try:
            if fit.__name__ == "fit":  # unlike partial_fit, it forgets the last model
                estimator.__dict__ = {k: v for k, v in before.items() if not k.endswith("_")}
            with np.errstate(all="ignore"):  # the solvers refuse whatever overflows
                if estimator._has_callbacks:
                    return fit_with_callbacks(fit, estimator, *args, **kwargs)
                return fit(estimator, *args, **kwargs)
        except BaseException:
            estimator.__dict__ = before
            raise

    return cast(Method, guarded_fit)


def check_data(estimator: Any, X: Any, y: Any, sample_weight: Any) -> Table:
    """Return the estimator's own copy of X, its targets as t columns, and the rows' weights.

    A classifier's targets are +1 and -1: a column for each class, or just one for two classes.
    It also records the columns of X, and the shape of y or the classes, on the estimator.
    """
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    first = not hasattr(estimator, "dual_coef_")  # later batches come through partial_fit
    X = check_rows(estimator, X, reset=first)
    v = check_weights(sample_weight, "sample_weight", X.shape[0], all_zero=not first)
    if isinstance(estimator, ClassifierMixin):
        return Table(X, *_signs_and_weights(estimator, _check_labels(y, len(v)), v, first))
    y = check_numbers(y, "y", len(v), dimensions=(1, 2))
    Y = y.reshape(len(y), -1)
    if first:
        estimator._target_shape = y.shape[1:]
    elif Y.shape[1] != len(estimator.intercept_):
        raise ValueError(f"y has {Y.shape[1]} targets, not {len(estimator.intercept_)} as before.")
    return Table(X, Y, v)


def _signs_and_weights(estimator: Any, labels: np.ndarray, v: np.ndarray, first: bool) -> Any:
    """Also set `classes_`, unless `partial_fit` has."""
    known, rule = getattr(estimator, "classes_", None), estimator.class_weight
    if known is not None and (unknown := set(labels.tolist()) - set(known.tolist())):
        raise ValueError(f"y has labels {unknown} outside classes {known.tolist()}.")
    if rule is not None:
        # Rows without weight are as good as absent, so "balanced" must not count their class.
        rows, v = (v > 0) | (not isinstance(rule, str)), v.copy()
        named = np.unique(labels[rows]) if known is None else known
        with blaming("class_weight"):
            each = compute_class_weight(rule, classes=named, y=labels[rows], sample_weight=v[rows])
        v[rows] *= each[named.searchsorted(labels[rows])]
        check_weights(v, "class_weight", len(v), all_zero=not first)

    estimator.classes_ = classes = np.unique(labels[v > 0]) if known is None else known
    if len(classes) < 2:
        raise ValueError("y has only one class with any weight, and two are needed.")
    n_bytes = 8 * ARRAYS_PER_CLASS * len(labels) * (len(classes) - 1)
    if len(classes) > MOST_CLASSES or n_bytes > SMALL_BYTES and n_bytes > free_memory():
        raise ValueError(
            f"y has too many classes: {len(classes):,} on {len(labels):,} rows, which would need "
            f"{n_bytes / 2**30:,.1f} GiB. The limit is {MOST_CLASSES:,}, or what fits in memory. "
            "If y is a measurement, use a regressor; otherwise merge the rare classes."
        )
    positive = classes[1:] if len(classes) == 2 else classes
    return np.where(labels[:, None] == positive, 1.0, -1.0), v


def _check_labels(y: Any, n: int) -> np.ndarray:
    with blaming("y"):
        labels = np.asarray(y)
        if labels.dtype.kind == "U" and labels is not y:
            assert_all_finite(np.asarray(y, dtype=object))  # a NaN in a list has become "nan"
        labels = labels if labels.ndim == 1 else column_or_1d(labels, warn=True)
        if labels.dtype.kind not in "biuU":  # these cannot be missing, mixed or continuous
            try:
                assert_all_finite(labels, input_name="y")
                check_classification_targets(labels)
            except TypeError as error:
                raise ValueError(f"labels are missing or of mixed types ({error}).") from None
    if len(labels) != n:
        raise ValueError(f"y has shape {labels.shape}, inconsistent with X's {n} rows.")
    return labels


def check_rows(estimator: Any, X: Any, *, reset: bool) -> Rows:
    """Return X as float64 or a tidy CSR matrix, and record (`reset`) or check its columns."""
    # A fixed-size model converts a block at a time, so that X may be larger than memory.
    by_blocks = getattr(estimator, "_reads_blocks", False) and not sparse.issparse(X)
    options = {"accept_sparse": "csr", "dtype": NUMBER_TYPES if by_blocks else np.float64}
    with blaming("X", advice=lambda: _cure_for_columns(estimator, X)):
        X = validate_data(estimator, X, reset=reset, skip_check_array=_is_plain(X, (2,)), **options)
    if sparse.issparse(X):
        X = sparse.csr_array(X, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
    elif reset and not by_blocks and str(estimator.kernel) != "precomputed":
        X = X.copy()  # the model keeps these rows, and the caller may change theirs
    return X


def _cure_for_columns(estimator: Any, X: Any) -> str:
    """Name the columns that hold text or gaps, and show a pipeline that deals with them."""
    cells = np.asarray(X, dtype=object if isinstance(X, list) else None)
    text: list[Any] = []
    gaps: list[Any] = []
    for name, column in zip(getattr(X, "columns", count()), cells.T if cells.ndim == 2 else []):
        try:
            np.asarray_chkfinite(column, dtype=complex)
        except (TypeError, ValueError):
            (text if any(isinstance(cell, str) for cell in column) else gaps).append(name)
    if not (text or gaps):
        return ""
    return (
        f"\nColumns with text: {text}. Columns with gaps, dates or infinities: {gaps}.\n"
        "Turn dates into numbers and infinities into NaN, and fit this pipeline:\n"
        f"    words = (OneHotEncoder(handle_unknown='ignore', sparse_output=False), {text})\n"
        "    numbers = SimpleImputer(strategy='median', add_indicator=True)\n"
        "    make_pipeline(make_column_transformer(words, remainder=numbers), "
        f"{type(estimator).__name__}())"
    )


def _is_plain(values: Any, dimensions: tuple[int, ...]) -> bool:
    """Would scikit-learn's check_array pass this unchanged? Asking takes longer than a predict."""
    is_csr = dimensions == (2,) and sparse.issparse(values) and values.format == "csr"
    return (
        (is_csr or type(values) is np.ndarray)
        and values.dtype == np.float64
        and values.ndim in dimensions
        and values.size > 0
        and bool(np.isfinite(values.data if is_csr else values).all())
    )


@contextmanager
def blaming(argument: str, advice: Callable[[], str] = str) -> Iterator[None]:
    """Put the argument's name on scikit-learn's and NumPy's errors, which often leave it out."""
    try:
        yield
    except (TypeError, ValueError) as error:
        cause = re.sub(r"\n\w+ does not accept missing.*", "", str(error))  # we give the cure
        kind = ValueError if isinstance(error, ValueError) else TypeError
        raise kind(f"Invalid {argument}: {cause}{advice()}") from None


def check_numbers(values: Any, name: str, n: int, dimensions: tuple[int, ...]) -> np.ndarray:
    """Return finite float64 values, one (or one row) for each of the n rows of X."""
    if not _is_plain(values, dimensions):
        with blaming(name):
            values = check_array(values, dtype=np.float64, ensure_2d=False, input_name=name)
    if values.ndim not in dimensions or len(values) != n:
        raise ValueError(f"{name} has shape {values.shape}, inconsistent with X's {n} rows.")
    return values


def check_weights(weights: Any, name: str, n: int, *, all_zero: bool = False) -> np.ndarray:
    """Return n weights. None means ones, and a single number is given to every row."""
    if weights is None:
        return np.ones(n)
    v = check_numbers(np.full(n, weights) if np.isscalar(weights) else weights, name, n, (1,))
    if v.min() < 0:
        raise ValueError(f"{name} must not be negative, but it contains {v.min():g}.")
    if not (all_zero or v.any()):
        raise ValueError(f"{name} is zero for every row: at least one weight must be positive.")
    return v


def check_groups(groups: Any, v: np.ndarray) -> np.ndarray:
    """Return a number for the group of each row."""
    labels = np.asarray(groups, dtype=object)
    labels = labels[:, 0] if labels.shape[1:] == (1,) else labels
    if labels.shape != v.shape:
        raise ValueError(f"groups has shape {labels.shape}, inconsistent with X's {len(v)} rows.")
    try:
        assert_all_finite(labels)
        numbers = np.unique(labels, return_inverse=True)[1]
    except (TypeError, ValueError):
        raise ValueError("groups has labels that are missing or of mixed types.") from None
    if np.ptp(numbers[v > 0]) == 0:
        raise ValueError("groups has only one group with any weight, so none can be left out.")
    return numbers


def check_parameters(estimator: Any, X: Rows) -> tuple[float, dict[str, Any]]:
    """Return gamma, and the kernel's settings: `kernel`, `c`, `d` and `sigma`."""
    gamma, kernel, sigma = estimator.gamma, estimator.kernel, estimator.sigma
    if isinstance(gamma, str) and gamma in ("scale", "auto"):
        raise ValueError(
            f"gamma={gamma!r} belongs to scikit-learn's SVC, where gamma sets the kernel's width. "
            "Here gamma is a positive number that weighs the errors, like SVC's C, and sigma is "
            "the width: use sigma='scale', or sigma = 1 / sqrt(2 * SVC's gamma)."
        )
    gamma = check_number("gamma", gamma, "a positive, finite number", lambda x: x > 0)
    c = check_number("c", estimator.c, "a finite number other than zero", lambda x: x != 0)
    d = check_number("d", estimator.d, "a whole number, 1 or more", lambda x: x == int(x) > 0)
    if not (callable(kernel) or isinstance(kernel, str) and kernel in KERNEL_NAMES):
        raise ValueError(
            f"kernel must be one of {KERNEL_NAMES} or a function of two matrices; got {kernel!r}."
        )
    if kernel == "precomputed" and X.shape[0] != X.shape[1]:
        raise ValueError(f"X must be square with kernel='precomputed'; got shape {X.shape}.")
    if not (isinstance(sigma, str) and sigma == "scale"):
        wanted = f"'scale', a positive finite number, or one for each of the {X.shape[1]} features"
        widths = np.asarray(sigma, dtype=object)
        for width in widths if widths.shape == X.shape[1:] else [widths[()]]:
            check_number("sigma", width, wanted, lambda x: x > 0)
        sigma = widths.astype(float) if widths.ndim else float(sigma)
    return gamma, {"kernel": kernel, "c": c, "d": int(d), "sigma": sigma}


def check_number(name: str, value: Any, wanted: str, accepts: Callable[[float], bool]) -> float:
    """Return the value as a float, if it is a finite number that `accepts` passes."""
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not (is_number and accepts(value)):
        raise ValueError(f"{name} must be {wanted}; got {value!r}.")
    return float(value)


def check_count(name: str, value: Any, least: int = 1, most: float = math.inf) -> int:
    """Return a whole number from `least` to `most`."""
    limits = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
    wanted = f"a whole number, {limits}"
    return int(check_number(name, value, wanted, lambda x: least <= x == int(x) <= most))


def check_option(name: str, value: Any, options: Collection[Any]) -> Any:
    """Return the value if it is one of the options."""
    if not (np.isscalar(value) and value in options):
        raise ValueError(f"{name} must be one of {tuple(options)}; got {value!r}.")
    return value


def check_stream(estimator: Any, adjustable: tuple[str, ...]) -> None:
    """Refuse what a model that learns in batches cannot do: above all, change its kernel."""
    if str(estimator.kernel) == "precomputed":
        raise ValueError(
            f"kernel='precomputed' does not suit {type(estimator).__name__}, which must evaluate "
            "the kernel on rows of its own choice. Pass the kernel as a function."
        )
    now = {k: v for k, v in estimator.get_params(deep=False).items() if k not in adjustable}
    if not hasattr(estimator, "dual_coef_"):
        mutable = dict | list | np.ndarray
        estimator._fixed = {k: deepcopy(v) if isinstance(v, mutable) else v for k, v in now.items()}
    for name, old in estimator._fixed.items():
        if not (now[name] is old or np.array_equal(now[name], np.asarray(old))):
            raise ValueError(
                f"{name} has changed from {old!r} to {now[name]!r}, but between batches only "
                f"{' and '.join(adjustable)} may change. Call fit to start again."
            )


def check_stream_classes(estimator: Any, classes: Any) -> None:
    """Set `classes_` at the first `partial_fit`, and hold later calls to them."""
    if isinstance(estimator.class_weight, str):
        raise ValueError(
            f"partial_fit cannot take class_weight={estimator.class_weight!r}: it does not know "
            "the batches to come. Pass a dict, as from scikit-learn's compute_class_weight."
        )
    if not hasattr(estimator, "classes_"):
        estimator.classes_ = np.unique([] if classes is None else classes)
        if len(estimator.classes_) < 2:
            raise ValueError("classes must list two or more labels in the first partial_fit.")
    elif classes is not None and not np.array_equal(np.unique(classes), estimator.classes_):
        raise ValueError(f"classes must stay {estimator.classes_.tolist()}; got {classes!r}.")
