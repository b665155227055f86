"""How near an edited copy of an answer is to passing, which tells the search where to go on."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lssvm_teach.course.checker.comparison import Parts
from lssvm_teach.course.checker.exercise import Mistake, NotYet
from lssvm_teach.course.checker.matching import Matches, Outcome
from lssvm_teach.course.checker.program import Program
from lssvm_teach.course.checker.values import as_floats

PASSES = math.inf
KNOWN = 10  # added for a known mistake, and more than any likeness of values
_REFUSED = -0.001  # it ran to its end, but its result could not be compared


class Score(NamedTuple):
    nearness: float
    mistake: Mistake | None = None  # the known mistake that the copy behaves exactly like
    right_parts: frozenset[str] = frozenset()  # the parts of its result that are right on all cases


Guide = Callable[[Any], Score]


def guide_for(
    judge: Any, inner: Matches | None, mistakes: Sequence[Mistake], program: Program
) -> Guide:
    """The best guide that this judge allows. `inner` is its failing part."""
    if isinstance(judge, Matches):
        return _ByValues(judge, mistakes, program)

    def by_progress(candidate: Any) -> Score:
        """A judge stops at the first fault, so the more calls it made, the further it came."""
        try:
            judge(candidate, ())
        except NotYet:
            return Score(program.calls)
        except Exception:
            return Score(program.calls - 0.5)
        return Score(PASSES)

    if inner is None:
        return by_progress
    by_values = _ByValues(inner, mistakes, program)

    def by_both(candidate: Any) -> Score:
        score = by_values(candidate)
        if score.nearness == PASSES and by_progress(candidate).nearness != PASSES:
            return Score(2 * KNOWN)
        return score

    return by_both


def failing_part(judge: Any, program: Program) -> Matches | None:
    """The `Matches` that the answer fails, if the judge is built around one."""
    with suppress(Exception), program.build() as unedited:
        try:
            judge(unedited, ())
        except NotYet as wrong:
            return wrong.found_by
    return None


class _ByValues:
    """Runs one failing case, and the others only if the result on that one is promising."""

    def __init__(self, judge: Matches, mistakes: Sequence[Mistake], program: Program) -> None:
        self.judge, self.cases = judge, judge.cases()
        self.mistakes = [mistake for mistake in mistakes if mistake.imitation]
        self.model = cache(lambda function, i: judge.outcome(function, self.cases[i]))
        with program.build() as unedited:
            got = [judge.outcome(unedited, case) for case in self.cases]
        right = [self.model(judge.reference, i) for i in range(len(got))]
        failed = [i for i in range(len(got)) if not self._same(got[i], right[i])]
        # The very first case is often so simple that a slip has no effect on it.
        self.probe = failed[min(1, len(failed) - 1)] if failed else 0

    def _same(self, got: Outcome, model: Outcome) -> bool:
        return not isinstance(model, Exception) and self.judge.alike(got, model, model)

    def __call__(self, candidate: Any) -> Score:
        outcome = cache(lambda i: self.judge.outcome(candidate, self.cases[i]))
        got, right = outcome(self.probe), self.model(self.judge.reference, self.probe)
        if isinstance(got, Exception) or isinstance(right, Exception):
            return Score(_progress(got))

        def behaves_like(function: Any) -> bool:
            order = [self.probe, *range(len(self.cases))]
            return all(self._same(outcome(i), self.model(function, i)) for i in order)

        if behaves_like(self.judge.reference):
            return Score(PASSES)

        def is_right(name: str) -> bool:
            order = [self.probe, *range(len(self.cases))]
            pairs = ((outcome(i), self.model(self.judge.reference, i)) for i in order)
            return all(self.judge.alike(one, model, [name]) for one, model in pairs)

        parts = frozenset(filter(is_right, right))
        for mistake in self.mistakes:
            if behaves_like(mistake.imitation):
                return Score(KNOWN + nearness(got, right), mistake, parts)
        return Score(nearness(got, right), None, parts)


def _progress(error: Any) -> float:
    """Below zero, and higher for an error that comes later in the learner's code."""
    if isinstance(error, NotYet):
        return _REFUSED
    step = getattr(error, "__traceback__", None)
    while step and "_tick_" not in step.tb_frame.f_globals:
        step = step.tb_next
    if step is None:
        return -2
    positions = list(step.tb_frame.f_code.co_positions())
    _, line, _, column = positions[step.tb_lasti // 2]
    return -1 - 1 / (1 + (line or 0) + (column or 0) / 200)


def nearness(got: Outcome, right: Parts) -> float:
    """How like the right result an outcome is, from 0 to 5."""
    if isinstance(got, Exception):
        return 0
    return float(np.mean([_likeness(got.get(name), right[name]) for name in right]))


def _likeness(value: Any, expected: Any) -> float:
    """From 0 to 5: for the shape, for equal entries, for a small error and for the same pattern."""
    got, right = as_floats(value), as_floats(expected)
    if got is None or right is None or got.size != right.size or not np.isfinite(got).all():
        return 0
    shape = 1 if got.shape == right.shape else 0.5
    got, right = got.ravel(), right.ravel()
    equal = np.mean(np.abs(got - right) <= 1e-9 + 1e-6 * np.abs(right))
    error = np.linalg.norm(got - right) / (np.linalg.norm(right) + 1e-12)
    is_in_line = got.size > 2 and abs(np.corrcoef(got, right)[0, 1]) > 1 - 1e-9
    return float(np.nan_to_num(shape + equal + 1 / (1 + error) + 2 * (is_in_line or equal == 1)))
