"""The usual judge: run the answer and a reference on the same inputs, and compare."""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np

from lssvm_teach.course.checker import comparison, double_slips
from lssvm_teach.course.checker.comparison import WHOLE, Arguments, Parts
from lssvm_teach.course.checker.exercise import Diagnosis, Mistake, NotYet, OurFault, describe_error
from lssvm_teach.course.checker.values import agree, require_form, show

Outcome = Parts | Exception
Imitated = dict[Mistake, list[Outcome]]


def call(function: Any, *arguments: Any) -> Any:
    """Call a learner's function on copies of the arguments, and object if it changes an array."""
    if not callable(function):
        raise NotYet(
            "`check` needs the function itself, so that it can try several inputs. Pass its name, "
            "with no brackets after it."
        )
    copies = copy.deepcopy(arguments)
    result = function(*copies)
    for place, (before, after) in enumerate(zip(arguments, copies)):
        if isinstance(before, np.ndarray) and (
            before.shape != after.shape or before.tobytes() != after.tobytes()
        ):
            names = list(inspect.signature(function).parameters)
            raise NotYet(
                f"Your code changes its argument `{names[min(place, len(names) - 1)]}`, so whoever "
                "calls it loses their data. `+=`, `.sort()` and assignment to a slice all write "
                "into the caller's array: make a new array instead."
            )
    return result


@dataclass(frozen=True)
class Matches:
    """A judge that passes any answer which behaves like `reference` on every case.

    Parameters
    ----------
    reference : A right answer. It returns a number, text, an array, a dict or a tuple of those.
    cases : Returns tuples of arguments. The first is small enough to work by hand.
    rule : The property of a right result, told to the learner when no known mistake fits.
    returns : The names of the results, when a tuple comes back.
    through : `through(answer, *case)` replaces the plain call, for a class, or for a result
        that is not unique. Whatever it returns is compared.
    tolerance : Relative to the largest entry of each result.
    """

    reference: Callable[..., Any]
    cases: Callable[[], Sequence[tuple[Any, ...]]]
    rule: str
    returns: tuple[str, ...] = ()
    through: Callable[..., Any] | None = None
    tolerance: float = 1e-6

    @property
    def reminder(self) -> str:
        """The rule, worded so that it does not claim that the answer breaks every part of it."""
        return f"As a reminder: {self.rule}" if self.rule else ""

    def __call__(self, answer: Any, mistakes: Sequence[Mistake] = ()) -> None:
        with _our_work():
            cases = self.cases()
            expected = [self._parts(self.reference, case) for case in cases]
        got = [self.outcome(answer, case) for case in cases]
        failed = [i for i in range(len(cases)) if not self.alike(got[i], expected[i], expected[i])]
        if not failed:
            return
        if isinstance(first := got[failed[0]], NotImplementedError | Diagnosis):
            raise first
        failed = [i for i in failed if not isinstance(got[i], Diagnosis)]  # its name is no message
        with _our_work():
            arguments = self.arguments(cases)
            imitated = {
                mistake: [self.outcome(mistake.imitation, case) for case in cases]
                for mistake in mistakes
                if mistake.imitation
            }
            shown = comparison.smallest(arguments, failed)
            fault, detail = self._failure(got[shown], expected[shown], arguments[shown])
            if known := self._recognise(imitated, got, expected):
                if more := self._beyond(imitated[known], got, expected):
                    detail = f"{comparison.listed(more, 'not right either')}\n{detail}"
                wrong: NotYet = Diagnosis(known.name, detail)
            else:
                seen = list(self._observations(imitated, got, expected, arguments, shown, fault))
                is_named = any(each.startswith(double_slips.TWO_KNOWN) for each in seen)
                count = comparison.when_it_fails(arguments, failed)
                sentences = [fault, *seen, *([] if fault or is_named else [count, self.reminder])]
                wrong = NotYet(" ".join(filter(None, sentences)), detail)
        wrong.found_by = self
        raise wrong

    def arguments(self, cases: Sequence[tuple[Any, ...]]) -> list[Arguments]:
        """The values of each case, by name."""
        runner = partial(self.through, None) if self.through else self.reference
        return [comparison.named(runner, case) for case in cases]

    def _parts(self, function: Any, case: tuple[Any, ...]) -> Parts:
        """Run one case, and name each part of the result."""
        result = call(partial(self.through, function) if self.through else function, *case)
        if result is None:
            raise NotYet("Your function returns `None`. Is a `return` missing?")
        if isinstance(result, Mapping):
            return {f"`{key}`": value for key, value in result.items()}
        if not self.returns:
            return {WHOLE: result}
        listed = isinstance(result, tuple | list) or np.ndim(result) >= 1
        if not listed or len(result) != len(self.returns):
            raise NotYet(
                f"Your function should return {len(self.returns)} things: "
                f"`return {', '.join(self.returns)}`. This came back.",
                show(result),
            )
        return {f"`{name}`": value for name, value in zip(self.returns, result)}

    def outcome(self, function: Any, case: tuple[Any, ...]) -> Outcome:
        """The parts of the result on one case, or the error."""
        try:
            return self._parts(function, case)
        except Exception as error:
            return error

    def alike(self, got: Outcome, model: Outcome, names: Any) -> bool:
        """Whether two outcomes agree in the named parts, or are the same kind of error."""
        if isinstance(got, Exception) or isinstance(model, Exception):
            return type(got) is type(model)
        return got.keys() == model.keys() and all(
            name in got and agree(got[name], model[name], self.tolerance) for name in names
        )

    def _fit(self, imitated: list[Outcome], got: list[Outcome], expected: list[Parts]) -> int:
        """How many parts of a result a mistake spoils, if the answer spoils them the same way.

        Other parts are left out, so that the first of two mistakes is still recognised.
        """
        spoilt = {
            name
            for outcome, right in zip(imitated, expected)
            if not isinstance(outcome, Exception)
            for name in outcome
            if not self.alike(outcome, right, [name])
        }
        if not all(self.alike(a, b, spoilt) for a, b in zip(got, imitated)):
            return 0
        # With no wrong value to go by, only the very same error is evidence.
        return len(spoilt) or any(
            isinstance(a, Exception) and str(a) == str(b) for a, b in zip(got, imitated)
        )

    def _recognise(
        self, imitated: Imitated, got: list[Outcome], expected: list[Parts]
    ) -> Mistake | None:
        """The known mistake that the answer behaves like."""
        fits = {mistake: self._fit(model, got, expected) for mistake, model in imitated.items()}
        if self._swaps(got, expected):  # one part may then look like a mistake that is not there
            fits = {each: fits[each] for each in fits if self._swaps(imitated[each], expected)}
        for mistake in fits:
            # "Your B is right, but..." must not be told to someone whose B is wrong as well.
            beyond = self._beyond(imitated[mistake], got, expected) if fits[mistake] else []
            if any(double_slips.praises(mistake, part) for part in beyond):
                fits[mistake] = 0
        return max(fits, key=fits.__getitem__) if any(fits.values()) else None

    def _wrong_parts(self, got: list[Outcome], expected: list[Parts]) -> list[str]:
        ran = [pair for pair in zip(got, expected) if not isinstance(pair[0], Exception)]
        names = dict.fromkeys(name for right in expected for name in right)
        return [
            name
            for name in names
            if any(name in right and not self.alike(one, right, [name]) for one, right in ran)
        ]

    def _beyond(self, model: list[Outcome], got: list[Outcome], expected: list[Parts]) -> list[str]:
        """The parts that the answer has wrong, and an imitation has right."""
        spoilt = self._wrong_parts(model, expected)
        return [name for name in self._wrong_parts(got, expected) if name not in spoilt]

    def _swaps(self, got: list[Any], expected: list[Parts]) -> list[str]:
        if any(isinstance(each, Exception) for each in got):
            return []
        return list(comparison.swapped(got, expected, self._wrong_parts(got, expected)))

    def _failure(self, got: Outcome, right: Parts, arguments: Arguments) -> tuple[str, str]:
        """What is wrong with the form of one outcome, if anything, and the lines to show."""
        given = comparison.given(arguments)
        if isinstance(got, NotYet):
            return str(got), f"{got.detail}\n{given}".strip()
        if isinstance(got, Exception):
            sentence, trace = describe_error(got)
            return sentence, f"{trace}\n{given}"
        if got.keys() != right.keys():
            wanted = f"be a dict with the keys {', '.join(right)}"
            return f"{WHOLE} should {'not be a dict' if WHOLE in right else wanted}.", given
        detail = f"{given}\n{comparison.table(got, right, self.tolerance)}"
        try:
            for name in right:
                require_form(got[name], right[name], name)
        except NotYet as wrong:
            return str(wrong), detail
        return "", detail

    def _observations(
        self,
        imitated: Imitated,
        got: list[Any],
        expected: list[Parts],
        cases: Any,
        shown: int,
        fault: str,
    ) -> Iterator[str]:
        """Which parts are wrong, and how they are related to the right ones on every case."""
        wrong = self._wrong_parts(got, expected)
        is_complete = not any(isinstance(each, Exception) for each in got)
        if swaps := self._swaps(got, expected):
            yield from swaps
            return
        related = comparison.relations(got, expected, cases) if is_complete else {}
        here = wrong if fault else self._wrong_parts([got[shown]], [expected[shown]])
        yield from (f"{name} {related[name]}." for name in here if name in related)
        if not fault:
            yield comparison.listed([name for name in here if name not in related], "not right")
            elsewhere = [name for name in wrong if name not in here]
            yield comparison.listed(elsewhere, "right for the input below, but not for every input")
        if not fault and is_complete:
            yield comparison.listed([name for name in expected[0] if name not in wrong], "right")
        if not is_complete or double_slips.is_yes_or_no(got):
            return
        if any(double_slips.is_constant(got, name) for name in wrong):
            return

        def behaves_like(imitation: Any) -> bool:
            models = (self.outcome(imitation, tuple(case.values())) for case in cases)
            return all(self.alike(one, model, one) for one, model in zip(got, models))

        doubles = double_slips.two_known(imitated, behaves_like)
        if wrong and not related:
            doubles = chain(doubles, double_slips.known_and_related(imitated, got, wrong[0], cases))
        yield from islice(doubles, 1)


@contextmanager
def _our_work() -> Iterator[None]:
    """No code of the learner's runs in here, so any error is ours."""
    try:
        yield
    except Exception as error:
        raise OurFault from error
