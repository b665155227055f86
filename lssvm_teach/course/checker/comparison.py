"""Words and values that set a wrong result beside the right one."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lssvm_teach.course.checker.relations import shared_relation
from lssvm_teach.course.checker.values import agree, as_floats, show, side_by_side

Parts = dict[str, Any]
Arguments = Mapping[str, Any]

WHOLE = "Your result"


def named(function: Callable[..., Any], case: Sequence[Any]) -> Arguments:
    """The values of a case, each under the name of its argument."""
    parameters = inspect.signature(function).parameters.values()
    names = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    names += [f"argument {i + 1}" for i in range(len(names), len(case))]
    return dict(zip(names, case))


def smallest(cases: Sequence[Arguments], among: Sequence[int]) -> int:
    return min(among, key=lambda i: _size_of(cases[i]))


def _size_of(arguments: Arguments) -> int:
    arrays = [as_floats(value) for value in arguments.values()]
    return sum(1 if array is None else array.size for array in arrays)


def given(arguments: Arguments) -> str:
    return "\n".join(["Given", *(f"  {name} = {show(each)}" for name, each in arguments.items())])


def listed(names: Sequence[str], state: str) -> str:
    return f"{' and '.join(names)} {'is' if len(names) == 1 else 'are'} {state}." if names else ""


def table(got: Parts, right: Parts, tolerance: float) -> str:
    """Each part of a result that is wrong, with the right value beneath it."""
    return "\n".join(
        side_by_side(got[name], right[name], "" if name == WHOLE else name.strip("`"), tolerance)
        for name in right
        if name in got and not agree(got[name], right[name], tolerance)
    )


def _quantities(arguments: Arguments) -> dict[str, float]:
    """The numbers by which a result may have been scaled or shifted."""
    found: dict[str, float] = {}
    for name, value in arguments.items():
        if (array := as_floats(value)) is None:
            continue
        if array.size == 1:
            found[f"`{name}`"] = array.item()
        if array.ndim:
            found[f"`len({name})`"] = len(array)
        if array.ndim == 2:
            found[f"the number of columns of `{name}`"] = array.shape[1]
    return found


def relations(
    got: Sequence[Parts], right: Sequence[Parts], cases: Sequence[Arguments], strict: bool = False
) -> dict[str, str]:
    """For each part that has one, the relation to the right value that holds on all the cases."""
    quantities = [_quantities(arguments) for arguments in cases]
    found = {
        name: shared_relation(
            [each.get(name) for each in got],
            [each.get(name) for each in right],
            quantities,
            strict=strict,
        )
        for name in right[0]
    }
    return {name: words for name, words in found.items() if words}


def swapped(got: Sequence[Parts], right: Sequence[Parts], wrong: Sequence[str]) -> Iterator[str]:
    for a, b in combinations(wrong, 2):
        pairs = [(one.get(a), other.get(b)) for one, other in zip([*got, *right], [*right, *got])]
        if all(agree(*pair, 1e-5) for pair in pairs):
            yield f"{a} and {b} are right, but each is in the place of the other."


def _features(arguments: Arguments) -> Iterator[tuple[str, bool]]:
    for name, value in arguments.items():
        if (array := as_floats(value)) is None:
            continue
        yield f"`{name}` holds integers", array.ndim > 0 and np.asarray(value).dtype.kind == "i"
        yield f"`{name}` has more than one column", array.ndim == 2 and array.shape[1] > 1
        yield f"`{name}` is not square", array.ndim == 2 and array.shape[0] != array.shape[1]
        yield f"`{name}` is not 1", array.ndim == 0 and bool(array != 1)


def when_it_fails(cases: Sequence[Arguments], failed: Sequence[int]) -> str:
    """How many cases are right, and what sets the others apart, if only one thing does."""
    if 3 * len(failed) > 2 * len(cases):
        return ""  # a few may be right by chance
    features = [dict(_features(arguments)) for arguments in cases]
    telling = [
        words
        for words in features[0]
        if [i for i, each in enumerate(features) if each.get(words)] == list(failed)
    ]
    count = f"It is right on {len(cases) - len(failed)} of the {len(cases)} tests."
    if len(telling) == 1 and 2 <= len(failed) <= len(cases) - 2:
        return f"{count} It fails on those where {telling[0]}."
    return count
