"""How a wrong result is related to the right one: negated, scaled, transposed and so on.

One pair of numbers can be related by chance, so a relation must hold on every pair that is given.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from lssvm_teach.course.checker.values import agree, as_floats

Array = np.ndarray
Pairs = Sequence[tuple[Array, Array]]  # the learner's value, and the right one
Quantities = Sequence[Mapping[str, float]]  # for each pair, named numbers such as `gamma`

_TOLERANCE = 1e-5
_ENOUGH = 3  # different numbers, before a factor or a shift that is fitted to them is believed

# What was done to the right value, and the words for it. The first that fits is told.
_CHANGES: list[tuple[Callable[[Array], Array], str]] = [
    (np.negative, "has the right size but the wrong sign"),
    (np.transpose, "is the transpose of the right value: its rows and columns are swapped"),
    (np.flip, "has the right entries in reverse order"),
    (lambda right: 2 * right, "is twice the right value"),
    (lambda right: right / 2, "is half of the right value"),
    (lambda right: 1 / right, "is the reciprocal of the right value (1 divided by it)"),
    (np.square, "is the square of the right value"),
    (np.sqrt, "is the square root of the right value"),
]
# These fit too easily to be believed of one or two numbers.
_LOOSE_CHANGES: list[tuple[Callable[[Array], Array], str]] = [
    (np.abs, "is the absolute value of the right value: the negative signs are lost"),
    (lambda right: np.maximum(right, 0), "is 0 where it should be negative"),
    (lambda right: np.minimum(right, 0), "is 0 where it should be positive"),
    (np.trunc, "is the right value without its fractional part, as an integer array stores it"),
    (np.floor, "is the right value rounded down to a whole number, as `//` does"),
    (np.round, "is the right value rounded to a whole number"),
    (
        lambda right: np.sign(right) if right.min() < 0 else right,
        "has only the sign of the right value",
    ),
    (lambda right: 1 - right, "is 1 minus the right value"),
    (np.exp, "is the exponential of the right value"),
    (np.log, "is the logarithm of the right value"),
    (np.sum, "is the sum of the right entries"),
    (np.mean, "is the mean of the right entries"),
    (np.max, "is the largest of the right entries"),
    (np.min, "is the smallest of the right entries"),
    (np.diagonal, "is only the diagonal of the right matrix"),
    (lambda right: right.sum(axis=0), "is the right value summed along axis 0"),
    (lambda right: right.sum(axis=1), "is the right value summed along axis 1"),
    (lambda right: right[1:], "is the right value without its first entry"),
    (lambda right: right[:-1], "is the right value without its last entry"),
]


def relation(value: Any, expected: Any) -> str | None:
    """A sentence on how a wrong value is related to the right one, which it does not quote."""
    words = shared_relation([value], [expected])
    return f"Your value {words}." if words else None


def shared_relation(
    values: Sequence[Any],
    expected: Sequence[Any],
    quantities: Quantities = (),
    *,
    strict: bool = False,
) -> str | None:
    """Words that hold for every pair, to follow a subject: "is twice the right value".

    With `strict`, only those that fix every entry and lose no information.
    """
    pairs = []
    for value, right in zip(values, expected):
        got, wanted = as_floats(value), as_floats(right)
        if got is None or wanted is None or not got.size or not np.isfinite(got).all():
            return None
        pairs.append((got, wanted))
    if all(agree(got, right, _TOLERANCE) for got, right in pairs):
        return None
    with np.errstate(all="ignore"):
        words = next(_strict_relations(pairs, quantities), None)
        if words or strict:
            return words
        return next(chain(_loose_relations(pairs), _partial_relations(pairs)), None)


def _holds(pairs: Pairs, change: Callable[[Array], Array]) -> bool:
    try:
        return all(agree(got, change(right), _TOLERANCE) for got, right in pairs)
    except (ValueError, IndexError):  # the change does not apply to this shape
        return False


def _variety(arrays: Sequence[Array]) -> int:
    return len(np.unique(np.concatenate([array.ravel() for array in arrays]).round(9)))


def _factor(got: Array, right: Array) -> float:
    return float(np.vdot(got, right) / (np.vdot(right, right) or 1))


def _are_comparable(pairs: Pairs) -> bool:
    """Whether the shapes are equal, and there are enough numbers to fit something to."""
    is_varied = all(_variety(side) >= _ENOUGH for side in zip(*pairs))
    return is_varied and all(got.shape == right.shape for got, right in pairs)


def _strict_relations(pairs: Pairs, quantities: Quantities) -> Iterator[str]:
    if all(agree(got.ravel(), right.ravel(), _TOLERANCE) for got, right in pairs):
        yield "has the right numbers in the wrong shape"
    yield from (words for change, words in _CHANGES if _holds(pairs, change))
    if _are_comparable(pairs):
        yield from _factors(pairs, quantities)
        yield from _shifts(pairs, quantities)


def _loose_relations(pairs: Pairs) -> Iterator[str]:
    if _variety([right for _, right in pairs]) < _ENOUGH or not any(got.any() for got, _ in pairs):
        return
    yield from (words for change, words in _LOOSE_CHANGES if _holds(pairs, change))
    if not _are_comparable(pairs) or all(_variety([right]) < _ENOUGH for _, right in pairs):
        return
    if all(
        got.any() and agree(got, _factor(got, right) * right, _TOLERANCE) for got, right in pairs
    ):
        yield "is the right value times one factor, which changes with the input"
    if all(agree(got - np.mean(got - right), right, _TOLERANCE) for got, right in pairs):
        yield "is wrong by the same amount in every entry"
    has_fractions = any((right % 1).any() for _, right in pairs)  # counts can agree by chance
    if has_fractions and all(
        agree(np.sort(got, None), np.sort(right, None)) for got, right in pairs
    ):
        yield "has the right entries in another order"


def _named(quantities: Quantities) -> Iterator[tuple[str, list[float]]]:
    """Each quantity that every pair has, and that is not the same for all of them."""
    for name in quantities[0] if quantities else ():
        series = [each.get(name, np.nan) for each in quantities]
        if np.isfinite(series).all() and len(set(series)) > 1:
            yield name, series


def _factors(pairs: Pairs, quantities: Quantities) -> Iterator[str]:
    def fits(factors: Any) -> bool:
        scaled = zip(pairs, np.broadcast_to(factors, len(pairs)))
        return all(agree(got, factor * right, _TOLERANCE) for (got, right), factor in scaled)

    common = max((_factor(*pair) for pair in pairs), key=abs)
    if fits(common):
        yield f"is {common:.4g} times the right value"
    for name, series in _named(quantities):
        for power, words in [(1, name), (2, f"the square of {name}"), (0.5, f"the root of {name}")]:
            if fits(np.power(series, power)):
                yield f"is the right value multiplied by {words}"
            if fits(1 / np.power(series, power)):
                yield f"is the right value divided by {words}"


def _shifts(pairs: Pairs, quantities: Quantities) -> Iterator[str]:
    def fits(shifts: Any) -> bool:
        moved = zip(pairs, np.broadcast_to(shifts, len(pairs)))
        return all(agree(got - shift, right, _TOLERANCE) for (got, right), shift in moved)

    common = np.mean(pairs[0][0] - pairs[0][1])
    if len(pairs) > 1 and fits(common):
        yield f"is always too {'large' if common > 0 else 'small'} by {abs(common):.4g}"
    for name, series in _named(quantities):
        if fits(series):
            yield f"is the right value plus {name}"
        if fits(np.negative(series)):
            yield f"is the right value minus {name}"


def _partial_relations(pairs: Pairs) -> Iterator[str]:
    """Where the wrong entries are, if that is the same place every time."""
    if not any(got.any() for got, _ in pairs):
        yield "is zero" if pairs[0][0].ndim == 0 else "is zero in every entry"
    if any(got.shape != right.shape for got, right in pairs):
        return
    if max(got.size for got, _ in pairs) < _ENOUGH:
        return
    wrong = [~np.isclose(got, right, rtol=_TOLERANCE, atol=1e-9) for got, right in pairs]
    if all(agree(np.abs(got), np.abs(right), _TOLERANCE) for got, right in pairs):
        yield "has entries of the right size, but some have the wrong sign"
    if all(mask.ndim == 2 and len(mask) == mask.shape[1] for mask in wrong):
        if not any((mask & ~np.eye(len(mask), dtype=bool)).any() for mask in wrong):
            yield "is right everywhere except on the diagonal"
        if not any(np.tril(mask).any() for mask in wrong):
            yield "is wrong only above the diagonal"
        if not any(np.triu(mask).any() for mask in wrong):
            yield "is wrong only below the diagonal"
        if not any(mask[1:, 1:].any() for mask in wrong):
            yield "is wrong only in its first row or column"
        if not any(mask.diagonal().any() for mask in wrong):
            yield "is right on the diagonal, but not elsewhere"
    if all(mask.ndim == 1 for mask in wrong):
        if not any(mask[1:].any() for mask in wrong):
            yield "is wrong only in its first entry"
        if not any(mask[:-1].any() for mask in wrong):
            yield "is wrong only in its last entry"
    spoilt = np.concatenate([got[mask] for (got, _), mask in zip(pairs, wrong)])
    if len(spoilt) >= _ENOUGH and not spoilt.any():
        yield "is right except for some entries that are 0 and should not be"
