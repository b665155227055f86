"""Finds a slip by experiment: it tries small edits on a copy of the answer, until one passes.

What it reports has been seen to happen. It only adds words to a verdict, and never changes one.
"""

import ast
import io
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from lssvm_teach.course.checker.edits import Rank
from lssvm_teach.course.checker.exercise import Exercise, Solution
from lssvm_teach.course.checker.guides import PASSES, Score, failing_part, guide_for
from lssvm_teach.course.checker.lead_words import lead_in_words
from lssvm_teach.course.checker.leads import LEAD_SECONDS, Lead, find_lead
from lssvm_teach.course.checker.limits import within
from lssvm_teach.course.checker.matching import Matches
from lssvm_teach.course.checker.program import NoSource, Program, TooLong
from lssvm_teach.course.checker.steps import Step, all_steps, applied, in_words, line_of
from lssvm_teach.course.checker.suspects import silent_traps, unused_names
from lssvm_teach.course.checker.watching import Kinds, watch

SECONDS = 2.0  # of this thread's computing, so that a busy machine gives the same reply
_GRACE = 1.5  # for the last copy, as a judge takes longest over an answer that passes
MOST_SECONDS = SECONDS + _GRACE + LEAD_SECONDS
_LOOP_SECONDS = 0.2
_MOST_NUMBERS = 6  # of lines, in one sentence
_FAILED = Score(-10)
_RAN = -0.5  # below this nearness, a copy stopped with an error
PASSES_AFTER = "A copy of your code passes after"
_MAKES_UP = "A change can also make up for a slip in another line."
# Given NaN, these print from LAPACK, where Python cannot silence them.
_NOISY = {"lstsq", "polyfit", "pinv", "svd", "cond", "matrix_rank"}

Tried = list[tuple[Step, Score]]


@dataclass
class Findings:
    """What the experiments showed."""

    repair: str = ""  # the edit with which a copy passes
    traps: list[str] = field(default_factory=list)  # what NumPy or Python silently did
    places: str = ""  # the lines to look at, if there is no such edit to tell
    clues: list[str] = field(default_factory=list)  # what else was seen, if no copy passed
    is_one_slip: bool = False  # whether a single edit was enough


def investigate(answer: Any, exercise: Exercise, solution: Solution | None, mend: bool) -> Findings:
    """Watch a copy of a wrong answer and edit it: silently, for at most `MOST_SECONDS`.

    Without `mend`, the only edits tried are those that undo a trap.
    """
    return _silently(answer, lambda program: _Search(program, exercise, solution).run(mend))


def observe(answer: Any, exercise: Exercise) -> Findings:
    """Only watch a copy. Unlike an edited one, it needs no more than the answer did."""

    def look(program: Program) -> Findings:
        kinds = _Search(program, exercise, None).watch()
        return Findings(traps=list(dict(silent_traps(program, kinds))))

    return _silently(answer, look)


def _silently(answer: Any, work: Callable[[Program], Findings]) -> Findings:
    try:
        program = Program(answer)
        no_nan = np.errstate(all="raise" if program.names & _NOISY else "ignore", under="ignore")
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), no_nan:
            # A copy can also be stuck inside a library, where it does not look at the clock.
            return within(MOST_SECONDS, lambda: work(program), stop=TooLong)
    except (NoSource, TooLong):
        return Findings()


class _Search:
    def __init__(self, program: Program, exercise: Exercise, solution: Solution | None) -> None:
        judge, mistakes, self.solution = exercise.judge, exercise.mistakes, solution
        self.end = time.thread_time() + SECONDS
        program.deadline = self.end + _GRACE
        self.matches = judge if isinstance(judge, Matches) else failing_part(judge, program)
        self.program, self.guide = program, guide_for(judge, self.matches, mistakes, program)

    def run(self, mend: bool) -> Findings:
        start = self._score()
        if start.nearness == PASSES:
            return Findings()  # the copy does not behave like the original, so it shows nothing
        kinds = self.watch()
        trap_lines = dict(silent_traps(self.program, kinds))
        traps = list(trap_lines)
        if start == _FAILED:  # it is too slow for experiments, but its first lines were seen
            return Findings(traps=traps)
        steps = [step for step in all_steps(self.program, kinds) if mend or step[0].undoes_a_trap()]
        tried: Tried = []
        cures = self._cures(steps, SECONDS / 2, tried)
        if cures and cures[0][0].undoes_a_trap():
            return Findings(self._either(cures), is_one_slip=True)
        lead = self._lead() if mend else None
        if cures and lead and not lead.is_whole:  # one edit mends it, so no slip is left over
            lead = None
        if cures and not cures[0][0].may_be_a_trick() and _agree(cures, lead):
            # An edit with no reason may only go around a trap, so then both are told.
            repair = f"{self._either(cures)} {_or_else(cures, lead)}".strip()
            return Findings(repair, traps, is_one_slip=True)
        unused = " or ".join(f"`{each}`" for each in unused_names(self.program))
        clues = [f"Your code never uses {unused}."] if unused and not cures else []
        if traps or not mend:
            is_elsewhere = lead and lead.lines.isdisjoint(trap_lines.values())  # a harmless trap?
            places = self._places(lead, [], changes=0) if is_elsewhere else ""
            return Findings(traps=traps, places=places, clues=clues)
        is_narrow = lead and lead.is_whole and len(lead.statements) == 1 and start.nearness >= 0
        passing = cures[:1] or ([] if is_narrow else self._pair(start, tried))
        if len(passing) == 2 and (explained := self._traps_in(passing, start)):
            return Findings(repair=f"{PASSES_AFTER} two small changes. {explained}")
        edited = [step[0].old for step in cures or passing]
        places = self._places(lead, edited, changes=len(passing))
        return Findings(places=places or self._part_mended(start, tried), clues=clues)

    def _lead(self) -> Lead | None:
        """It has its own time, which is not taken from the search for edits."""
        if not (self.matches and self.solution):
            return None
        began = time.thread_time()
        lead = find_lead(self.program, self.matches, self.solution())
        self.end += time.thread_time() - began
        self.program.deadline = self.end + _GRACE
        return lead

    def _places(self, lead: Lead | None, edited: list[ast.AST], changes: int) -> str:
        """Where to look. Edits alone can mislead, as one may make up for a slip somewhere else."""
        if lead and (words := lead_in_words(self.program, lead, edited[:1])):
            return words
        if not edited:
            return ""
        lines = list(dict.fromkeys(line_of(self.program, each) for each in edited))
        if changes == 1:
            seen = f"{PASSES_AFTER} a small change in {', or in '.join(lines[:3])}."
        else:
            seen = f"{PASSES_AFTER} two small changes, in {', and in '.join(lines)}."
        return f"{seen} {_MAKES_UP}"

    def _part_mended(self, start: Score, tried: Tried) -> str:
        """The likeliest edit that makes one more part of the result right on every case."""
        for step, score in sorted(tried, key=lambda each: each[0][0].rank):
            if score.right_parts > start.right_parts and not step[0].may_be_a_trick():
                parts = " and ".join(sorted(score.right_parts - start.right_parts))
                line = line_of(self.program, step[0].old)
                seen = f"A copy of your code gets {parts} right after a small change in {line}."
                return f"{seen} {_MAKES_UP}"
        return ""

    def _pair(self, start: Score, tried: Tried) -> list[Step]:
        """Two steps that pass together, if there are any."""
        tried.sort(key=lambda each: -round(each[1].nearness, 6))
        better = [each for each in tried if each[1].nearness > start.nearness + 1e-9]
        for number, (first, score) in enumerate(self._starts(better, tried)):
            second = self._second(first, Rank.EXTEND if number == 0 else Rank.ADJUST)
            if second and (
                _is_borne_out(score, start) or not (first[0].adds() and second[0].adds())
            ):
                return [first, second]
        return []

    def _cures(self, steps: Sequence[Step], seconds: float, tried: Tried) -> list[Step]:
        """The likeliest step that passes, and any as likely in another line. Adds to `tried`."""
        cures: dict[int, Step] = {}
        last_rank = Rank.EXTEND
        for step, score in self._trials(steps, seconds):
            if step[0].rank > last_rank:
                break
            if score.nearness != PASSES:
                tried.append((step, score))
            elif step[0].undoes_a_trap() and not cures:
                return [step]
            elif len(step) == 1 or not cures:  # a repeated edit has no single place to offer
                cures.setdefault(step[0].old.lineno, step)
                last_rank = min(last_rank, max(step[0].rank, Rank.RESHAPE))
        return list(cures.values())

    def watch(self) -> Kinds:
        return watch(self.program, self._score)

    def _score(self) -> Score:
        self.program.loop_seconds = _LOOP_SECONDS
        try:
            with self.program.build() as candidate:
                return self.guide(candidate)
        except (Exception, SystemExit, TooLong):
            return _FAILED

    def _trials(self, steps: Sequence[Step], seconds: float) -> Iterator[tuple[Step, Score]]:
        end = min(self.end, time.thread_time() + seconds)
        for step in steps:
            if time.thread_time() > end:
                return
            with applied(step):
                score = self._score()
            yield step, score

    def _starts(self, better: Tried, tried: Tried) -> Iterator[tuple[Step, Score]]:
        """The first steps that are worth a second: one for each result, the nearest first.

        An unlikely edit often comes near by chance, so the likely ones take every other turn.
        """
        likely = [each for each in tried if each[0][0].rank == Rank.SWAP]
        known = [each for each in better if each[1].mistake]
        seen = set()
        for step, score in chain(known, chain.from_iterable(zip(likely, better)), likely, tried):
            if time.thread_time() > self.end:
                return
            if (result := (round(score.nearness, 9), score.mistake)) not in seen:
                seen.add(result)
                yield step, score

    def _second(self, first: Step, last_rank: Rank) -> Step | None:
        with applied(first):
            every = all_steps(self.program, self.watch(), last_rank)
            steps = [step for step in every if not step[0].drops(first[0].new)]
            trials = self._trials(steps, SECONDS / 6)
            return next((step for step, score in trials if score.nearness == PASSES), None)

    def _either(self, cures: list[Step]) -> str:
        if len(cures) == 1:
            return f"{PASSES_AFTER} a small change. {in_words(self.program, cures[0])}"
        places = ", or in ".join(line_of(self.program, step[0].old) for step in cures[:3])
        return f"{PASSES_AFTER} one small change, either in {places}."

    def _traps_in(self, steps: list[Step], start: Score) -> str:
        """The steps that undo a trap, in words, and the line of any other. Empty if none does."""
        traps = [step for step in steps if step[0].undoes_a_trap()]
        if not traps or (len(traps) == 1 and not self._helps_alone(traps[0], start)):
            return ""
        first, second = steps
        told = in_words(self.program, first)
        with applied(first):
            if not second[0].undoes_a_trap():
                every = all_steps(self.program, self.watch())
                return f"{told} {_second_change([second, *self._cures(every, SECONDS / 4, [])])}"
            then = in_words(self.program, second, explain=second[0].why != first[0].why)
        return f"{told} {then}" if len(traps) == 2 else f"{then} {_second_change([first])}"

    def _helps_alone(self, trap: Step, start: Score) -> bool:
        """Two changes to a formula can cancel, so one is told only if it is seen to do good."""
        with applied(trap):
            score = self._score()
        if not trap[0].changes_the_formula():
            return score.nearness >= min(start.nearness, _RAN)  # it must not bring a new error
        return _is_borne_out(score, start) or start.nearness < min(0, score.nearness)


def _second_change(steps: list[Step]) -> str:
    lines = _one_of({edit.old.lineno for step in steps for edit in step})
    return f"The second change can be made in {lines}, but may only make up for a slip elsewhere."


def _one_of(lines: set[int]) -> str:
    *first, last = map(str, sorted(lines))
    return f"line {', '.join(first)} or {last}" if first else f"line {last}"


def _is_borne_out(score: Score, start: Score) -> bool:
    return bool(score.mistake or score.right_parts > start.right_parts)


def _agree(cures: list[Step], lead: Lead | None) -> bool:
    """Whether the comparison of values leaves room for a slip where a cure is."""
    if lead is None:
        return True
    return any(step[0].old.lineno in {*lead.lines, *lead.variables.values()} for step in cures)


def _or_else(cures: list[Step], lead: Lead | None) -> str:
    """Where else the slip can be, as an edit with no reason may only make up for it."""
    edited = {edit.old.lineno for step in cures for edit in step}
    others = lead.first_lines - edited if lead else set()
    if cures[0][0].why or (lead and not others):
        return ""
    place = _one_of(others) if 0 < len(others) <= _MOST_NUMBERS else "another line"
    these = "that line is" if len(edited) == 1 else "those lines are"
    return f"If {these} right, the change only makes up for a slip in {place}."
