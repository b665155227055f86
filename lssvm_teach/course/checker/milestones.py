"""The quantities that a worked solution computes on its way, to set beside a learner's."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from lssvm_teach.course.checker.traces import (
    MOST_VISITS,
    Fingerprint,
    History,
    Trace,
    Visits,
    fingerprint,
)
from lssvm_teach.course.checker.values import agree


class Milestones:
    """The quantities that right answers compute on their way."""

    def __init__(self, trace: Trace) -> None:
        distinct = {
            (fingerprint(each), tuple(len(visits.values) for visits in each.values())): each
            for each in trace.values()
        }
        self.histories = [each for each in distinct.values() if _is_comparable(each)]
        self.holders: dict[tuple[int, Fingerprint], set[int]] = defaultdict(set)
        for number, history in enumerate(self.histories):
            for case, visits in history.items():
                for mark in visits.fingerprints:
                    self.holders[case, mark].add(number)

    def reached_by(self, history: History) -> set[int]:
        """The milestones that have these values, in every case that the history has."""
        if not _is_comparable(history) or _is_stuck(history):
            return set()
        in_each_case = [
            {number for mark in visits.fingerprints for number in self.holders[case, mark]}
            for case, visits in history.items()
        ]
        return set.intersection(*in_each_case)

    def unlike(self, history: History) -> Iterator[History]:
        """The milestones that have other values. Not a constant: 0 would only switch code off."""
        reached = self.reached_by(history)
        for number, each in enumerate(self.histories if _is_comparable(history) else ()):
            if number not in reached and len({visits.fingerprint for visits in each.values()}) > 1:
                yield each


def _is_stuck(history: History) -> bool:
    """Whether a number is always 0, or always 1. Too many slips lead there for it to count."""
    values = [each for visits in history.values() for each in visits.values]
    return all(_axes(each) == 0 for each in values) and set(values) in ({0}, {1})


def _is_comparable(history: History) -> bool:
    is_complete = all(len(visits.values) <= MOST_VISITS for visits in history.values())
    return is_complete and any(len(visits.entries) for visits in history.values())


def stand_in(mine: History, other: History) -> dict[int, list[Any]]:
    """The other's values for my visits: cut into the shapes of mine, or else one for one."""
    if not mine.keys() <= other.keys():
        return {}
    pairs = [(mine[case], other[case]) for case in mine]
    if all(a.is_numeric and b.is_numeric and len(a.entries) == len(b.entries) for a, b in pairs):
        if all(_is_only_arranged_later(a, b) for a, b in pairs):
            return {}
        return {case: _cut(other[case], mine[case].values) for case in mine}
    if not all(_axes(a.values[0]) == _axes(b.values[0]) for a, b in pairs):
        return {}
    if all(len(a.values) == len(b.values) for a, b in pairs):
        return {case: visits.values for case, visits in other.items()}
    return {}


def _is_only_arranged_later(mine: Visits, other: Visits) -> bool:
    """The same entries in other pieces. Their order is not wrong until they are put together."""
    is_cut_otherwise = np.shape(mine.values[0]) != np.shape(other.values[0])
    return is_cut_otherwise and agree(np.sort(mine.entries), np.sort(other.entries))


def _axes(value: Any) -> int | type:
    if isinstance(value, list):
        return 1
    return getattr(value, "ndim", 0 if isinstance(value, int | float) else type(value))


def _cut(visits: Visits, like: list[Any]) -> list[Any]:
    entries = np.concatenate([np.ravel(each) for each in visits.values])
    pieces = np.split(entries, np.cumsum([np.size(each) for each in like])[:-1])
    return [piece.reshape(np.shape(each))[()] for piece, each in zip(pieces, like)]
