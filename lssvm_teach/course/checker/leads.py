"""Narrows a slip down to a few lines, by comparing values on the way with the worked solution's.

A value that the solution does not compute is not wrong for that: the learner may have another
method. So a lead holds every line that the comparison could not clear, and not only the first.
"""

import ast
import math
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from lssvm_teach.course.checker.comparison import smallest
from lssvm_teach.course.checker.guides import nearness
from lssvm_teach.course.checker.matching import Matches, Outcome
from lssvm_teach.course.checker.milestones import Milestones, stand_in
from lssvm_teach.course.checker.origins import Origins
from lssvm_teach.course.checker.program import Program, TooLong
from lssvm_teach.course.checker.traces import Graft, Trace, Tracer, fingerprint, has_fractions
from lssvm_teach.course.checker.values import agree, fractions_in

LEAD_SECONDS = 1.5
MOST_LINES = 4  # a longer list would save the learner no work
_MOST_CASES = 6
_RUN_SECONDS = 0.2

Code = set[ast.AST]


@dataclass(frozen=True)
class Cure:
    """With the solution's value in the place of its own, these parts of the result are right."""

    variable: str
    own: Any  # in the case that is shown
    solutions: Any
    parts: list[str]


@dataclass(frozen=True)
class Lead:
    """Where a slip is: in one of the statements, or in what they take a variable to be."""

    statements: Code
    variables: dict[str, int]  # their inputs that the solution also computes, with their lines
    cure: Cure | None = None
    is_whole: bool = True  # whether these statements account for all that is wrong

    @property
    def lines(self) -> set[int]:
        code: Any = (each for statement in self.statements for each in ast.walk(statement))
        return {each.lineno for each in code if hasattr(each, "lineno")}

    @property
    def first_lines(self) -> set[int]:
        return {getattr(statement, "lineno", 0) for statement in self.statements}


def find_lead(program: Program, judge: Matches, solution: Any) -> Lead | None:
    """The narrowest lead that is found within `LEAD_SECONDS`. A whole one is preferred."""
    leads: list[Lead] = []
    with suppress(TooLong):
        for lead in _Comparison(program, judge, solution).leads():
            leads.append(lead)  # one at a time, as the time may run out
    narrow = [each for each in leads if 0 < len(each.statements) <= MOST_LINES]
    best = [each for each in narrow if each.is_whole] or narrow or leads
    return min(best, key=lambda each: len(each.statements), default=None)


class _Comparison:
    def __init__(self, program: Program, judge: Matches, solution: Any) -> None:
        self.end = program.deadline = time.thread_time() + LEAD_SECONDS
        program.loop_seconds = math.inf
        self.program, self.judge, self.origins = program, judge, Origins(program)
        cases = judge.cases()
        self.expected: list[Any] = [judge.outcome(judge.reference, case) for case in cases]
        self.tracer = Tracer(program, judge, cases)
        outcomes = self.outcomes = self.tracer.run(range(len(cases)), record=False)[1]
        failed = [case for case in outcomes if self._wrong_parts({case: outcomes[case]})]
        self.wrong_parts = self._wrong_parts(outcomes)
        # A whole number, such as an index, can become right by chance.
        self.telling_parts = {
            name
            for right in self.expected
            for name in self.wrong_parts & right.keys()
            if len(fractions_in(right[name]))
        } or self.wrong_parts
        self.shown = smallest(judge.arguments(cases), failed)
        # The very first case is often so simple that a slip has no effect on it.
        self.cases = list(dict.fromkeys([*failed[1:4], self.shown, *outcomes]))[:_MOST_CASES]
        worked = Program(solution)
        worked.deadline = math.inf
        self.milestones = Milestones(Tracer(worked, judge, cases).run(self.cases)[0])
        self.trace = self.tracer.run(self.cases)[0]
        self.reached = {n for each in self.trace.values() for n in self.milestones.reached_by(each)}
        self.right = self._with_inputs(self.trace, self._reaching(self.trace, ()))

    def leads(self) -> Iterator[Lead]:
        """The lines behind the earliest cure, then any fewer that two slips could be in."""
        results = self.origins.results()
        right = self.right - results  # a wrong result can equal a value on the solution's way
        doubted = self.origins.behind(self.program.trees[0], right)
        cures = (each for each in self._grafts(doubted - right) if self._cured_by(each[1]))
        for last, cure in islice(cures, 1):
            behind, after = self.origins.behind(last, right), self._not_cleared_by(cure)
            lead = self._lead(behind | after, right)
            if lead.statements:
                yield (
                    replace(lead, cure=self._of_a_variable(last))
                    if len(lead.statements) == 1
                    else lead
                )
            if len(lead.statements) > 2:
                yield from self._of_two_slips(last, behind, after)

    def _of_two_slips(self, last: ast.AST, behind: Code, after: Code) -> Iterator[Lead]:
        """One slip spoils all that follows. Another value there can clear the lines to the next."""
        for first, graft in self._grafts(behind - self.right - {last}):
            if gained := self._gained_by(first, graft):
                right = (self.right | gained) - {last}
                before = self.origins.behind(first, self.right)
                yield self._lead(before | self.origins.behind(last, right) | after, right - before)
                if self._comes_nearer_by(graft):
                    yield replace(self._lead(before, self.right), is_whole=False)

    def _comes_nearer_by(self, graft: Graft) -> bool:
        """Mending a slip helps in most cases. A value from another method mostly does harm."""
        grafted = self._run(self.cases, graft, record=False)[1]
        gains = [
            nearness(grafted[case], self.expected[case])
            - nearness(self.outcomes[case], self.expected[case])
            for case in self.cases
        ]
        better, worse = np.sum(np.greater(gains, 1e-9)), np.sum(np.less(gains, -1e-9))
        return bool(better > max(1, 2 * worse))

    def _not_cleared_by(self, cure: Graft) -> Code:
        """Later lines that change, and still reach no milestone. The cure may make up for them."""
        trace = self._run(self.cases, cure, record=True)[0]
        right = self._with_inputs(trace, self._reaching(trace, ()))
        return {
            line
            for line in self.origins.statements
            if isinstance(line, ast.Assign) and line.value in trace.keys() & self.trace.keys()
            if line.value not in right
            and fingerprint(trace[line.value]) != fingerprint(self.trace[line.value])
        }

    def _lead(self, code: Code, right: Code) -> Lead:
        doubted = (
            each for each in code - right if isinstance(each, ast.stmt) or each in self.trace
        )
        statements = {self.origins.statement(each) for each in doubted}
        statements = {each for each in statements if not self.origins.is_bookkeeping(each)}
        variables = {
            name.id: writer.lineno
            for name in code & self.right
            if isinstance(name, ast.Name) and self.origins.statement(name) in statements
            for writer in list(self.origins.writers(name))[:1]
            if writer not in statements and not isinstance(writer, ast.For)
            if not self.origins.is_bookkeeping(writer)
        }
        by_line = sorted(variables.items(), key=lambda each: (each[1], each[0]))
        return Lead(statements, dict(by_line))

    def _reaching(self, trace: Trace, but_not: Collection[int]) -> Code:
        reached = {node: self.milestones.reached_by(history) for node, history in trace.items()}
        return {node for node in trace if reached[node] and reached[node].isdisjoint(but_not)}

    def _with_inputs(self, trace: Trace, right: Code) -> Code:
        """A value is right too if a right one is computed from all of it."""
        used = {
            fingerprint(trace[name])
            for node in right
            for name in _whole_inputs(node)
            if name in trace and has_fractions(trace[node]) and has_fractions(trace[name])
        }
        return right | {node for node in trace if fingerprint(trace[node]) in used}

    def _gained_by(self, node: ast.AST, graft: Graft) -> Code:
        """What becomes right, if the graft leads on to a milestone that was not reached before."""
        one_case = [case for case in self.cases if case in self.trace[node]][:1]
        for cases in (one_case, self.cases):
            trace = self._run(cases, graft, record=True)[0]
            own = self.milestones.reached_by(trace[node]) if node in trace else set()
            new = self._reaching(trace, self.reached | own) - self.right
            if not any(has_fractions(trace[each]) for each in new):
                return set()
        return self._with_inputs(trace, self._reaching(trace, self.reached))

    def _cured_by(self, graft: Graft) -> list[str]:
        """The wrong parts of the result that become right, if no other becomes wrong."""
        wrong: set[str] = set()
        for case in self.cases:
            wrong |= self._wrong_parts(self._run([case], graft, record=False)[1])
            if not wrong < self.wrong_parts or self.telling_parts <= wrong:
                return []
        return sorted(self.wrong_parts - wrong)

    def _grafts(self, nodes: Code) -> Iterator[tuple[ast.AST, Graft]]:
        """Each milestone in the place of each quantity, the earliest first."""
        tried = set()
        for node, history in self.trace.items():
            if node not in nodes or not self._is_a_quantity(node):
                continue
            if isinstance(node, ast.Name) and fingerprint(history) in tried:
                continue  # it was tried where the variable was set
            tried.add(fingerprint(history))
            places = [each for each in self.trace if each is node or self._are_one(each, node)]
            for milestone in self.milestones.unlike(history):
                graft = {each: stand_in(self.trace[each], milestone) for each in places}
                if all(graft.values()):
                    yield node, graft

    def _is_a_quantity(self, node: ast.AST) -> bool:
        """Not a constant, nor what steers the code: another path can go around a slip."""
        if node in self.origins.results():
            return True
        statement = self.origins.statement(node)
        if isinstance(statement, ast.Assign) and (
            self.origins.is_bookkeeping(statement) or _makes_room(node)
        ):
            return False  # right values in an empty array would hide the lines that fill it
        is_computed = any(isinstance(each, ast.Name) for each in ast.walk(node))
        is_choice = isinstance(next(iter(self.trace[node].values())).values[0], bool | np.bool_)
        return is_computed and not is_choice and not self.origins.steers_a_loop(node)

    def _are_one(self, one: ast.AST, other: ast.AST) -> bool:
        """Whether both read one variable while it has the same values."""
        if isinstance(one, ast.Name) and isinstance(other, ast.Name) and one.id == other.id:
            return fingerprint(self.trace[one]) == fingerprint(self.trace[other])
        return False

    def _run(
        self, cases: Sequence[int], graft: Graft, record: bool
    ) -> tuple[Trace, dict[int, Outcome]]:
        self.program.loop_seconds = _RUN_SECONDS
        try:
            return self.tracer.run(cases, graft, record)
        except TooLong:
            if time.thread_time() > self.end:
                raise
            return {}, dict.fromkeys(cases, TimeoutError())

    def _wrong_parts(self, outcomes: dict[int, Outcome]) -> set[str]:
        return {
            name
            for case, outcome in outcomes.items()
            for name in self.expected[case]
            if not self.judge.alike(outcome, self.expected[case], [name])
        }

    def _of_a_variable(self, node: ast.AST) -> Cure | None:
        """The cure for the variable that this line sets. One for a part of it may be a trick."""
        match self.origins.statement(node):
            case ast.Assign([ast.Name(name)], value) if self.shown in self.trace.get(value, {}):
                wrong_here = self._wrong_parts({self.shown: self.outcomes[self.shown]})
                for _, graft in self._grafts({value}):
                    pairs = zip(self.trace[value][self.shown].values, graft[value][self.shown])
                    changed = [pair for pair in pairs if not agree(*pair)]
                    if changed and (parts := wrong_here.intersection(self._cured_by(graft))):
                        return Cure(name, *changed[0], sorted(parts))
        return None


def _makes_room(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("np.zeros", "np.empty")


def _whole_inputs(node: ast.AST) -> Iterator[ast.AST]:
    """The variables whose every entry counts: not those that are indexed, or only measured."""
    match node:
        case ast.Name():
            yield node
        case ast.BinOp(left, _, right):
            yield from [*_whole_inputs(left), *_whole_inputs(right)]
        case ast.Call(ast.Attribute(_, "solve" | "inv" | "dot"), arguments):
            yield from (name for each in arguments for name in _whole_inputs(each))
