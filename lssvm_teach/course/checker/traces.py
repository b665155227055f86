"""The values that each expression of an answer takes, and runs in which some are replaced."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lssvm_teach.course.checker.matching import Matches, Outcome
from lssvm_teach.course.checker.program import Program
from lssvm_teach.course.checker.values import fractions_in
from lssvm_teach.course.checker.watching import watched

MOST_VISITS = 400  # of one expression in one case
_NUMBERS = (int, float, np.number, np.bool_, np.ndarray)
_COPIED = (np.ndarray, list, tuple, dict, set)

Fingerprint = tuple[int, str]


@dataclass
class Visits:
    """The values of one expression in one case, in order."""

    values: list[Any]

    @cached_property
    def entries(self) -> np.ndarray:
        """All the numbers in a row, so that a loop can be compared with an array."""
        return _entries(self.values)

    @cached_property
    def is_numeric(self) -> bool:
        return all(map(_is_numeric, self.values))

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """Where pieces of unequal length end is a part of it."""
        sizes = [len(_entries(each)) for each in self.values]
        return _fingerprint(np.r_[self.entries, sizes] if len(set(sizes)) > 1 else self.entries)

    @cached_property
    def fingerprints(self) -> set[Fingerprint]:
        """Also without repeats, as a loop may read one value many times."""
        if len(self.values) == 1:
            return {self.fingerprint}
        distinct = {row.tobytes(): row for row in map(_entries, self.values)}
        return {self.fingerprint, _fingerprint(np.concatenate([*distinct.values()]))}


History = dict[int, Visits]  # of one expression, by the number of the case
Trace = dict[ast.AST, History]
Graft = Mapping[ast.AST, Mapping[int, Sequence[Any]]]  # values to use, by expression and case


def _is_numeric(value: Any) -> bool:
    return isinstance(value, _NUMBERS) and np.asarray(value).dtype.kind in "biuf"


def _entries(value: Any) -> np.ndarray:
    if _is_numeric(value):
        return np.ravel(value).astype(float)
    if isinstance(value, str):
        return np.array([*value.encode()], dtype=float)
    if isinstance(value, dict):
        return _entries(sorted(value.items(), key=repr))
    if isinstance(value, np.ndarray):
        return _entries(value.tolist())
    if isinstance(value, list | tuple | set | range):
        return np.concatenate([np.empty(0), *map(_entries, value)])
    return np.empty(0)


def _fingerprint(entries: np.ndarray) -> Fingerprint:
    """Equal for numbers that differ only by rounding. The weights make their order count."""
    weights = np.cos(np.arange(len(entries)) + 0.5) + np.e
    total = np.nan_to_num(entries, nan=1e3 / 7, posinf=1e3 / 3, neginf=-1e3 / 3) @ weights
    return len(entries), f"{round(total, 8):z.6g}"


def fingerprint(history: History) -> tuple[tuple[int, Fingerprint], ...]:
    return tuple((case, visits.fingerprint) for case, visits in history.items())


def has_fractions(history: History) -> bool:
    """Unlike whole numbers, these are not equal to others by chance."""
    return any(len(fractions_in(visits.entries)) for visits in history.values())


class Tracer:
    """Runs a copy of an answer on a judge's cases. It is compiled once, so a run is quick."""

    def __init__(self, program: Program, judge: Matches, cases: Sequence[Any]) -> None:
        self.judge, self.cases = judge, cases
        self.grafted: dict[ast.AST, Iterator[Any]] = {}
        self.seen: dict[ast.AST, list[Any]] = {}
        self.records = True
        with watched(program, self._see), program.build() as self.copy:
            pass

    def _see(self, node: ast.AST, value: Any) -> Any:
        if node in self.grafted:
            value = _kept(next(self.grafted[node], value))
        if self.records and len(self.seen[node]) <= MOST_VISITS:
            self.seen[node].append(_kept(value))
        return value

    def run(
        self, cases: Sequence[int], graft: Graft | None = None, record: bool = True
    ) -> tuple[Trace, dict[int, Outcome]]:
        """The trace has the expressions in the order in which they first got a value."""
        trace: Trace = {}
        outcomes = {}
        for case in cases:
            self.grafted = {node: iter(each.get(case, ())) for node, each in (graft or {}).items()}
            self.seen, self.records = defaultdict(list), record
            outcomes[case] = self.judge.outcome(self.copy, self.cases[case])
            for node, values in self.seen.items():
                trace.setdefault(node, {})[case] = Visits(values)
        return trace, outcomes


def _kept(value: Any) -> Any:
    """A copy, if the code could change the value later."""
    return copy.deepcopy(value) if isinstance(value, _COPIED) else value
