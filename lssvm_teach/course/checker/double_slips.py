"""Answers that make a known mistake and one more. Each finding holds exactly."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from lssvm_teach.course.checker import comparison
from lssvm_teach.course.checker.comparison import Arguments, Parts
from lssvm_teach.course.checker.exercise import Mistake
from lssvm_teach.course.checker.imitations import together
from lssvm_teach.course.checker.values import agree, as_floats

TWO_KNOWN = "It fits two known mistakes together. Each is described as it would be alone."
SECOND = "The second:"
NEAR_KNOWN = "It may hold a known mistake and one more slip."
_SECONDS = 1.0  # for trying pairs of mistakes
_PRAISE = re.compile(r"\b(is|are) right\b|\b(has|have|find|hold) the right")
_LETTERS = {"α": "alpha", "β": "beta", "θ": "theta"}


def praises(mistake: Mistake, part: str = "") -> bool:
    """Whether its message calls this part (or any) right, which a second slip can make untrue."""
    if not (found := _PRAISE.search(mistake.message)):
        return False
    subject = mistake.message[: found.start()].translate(str.maketrans(_LETTERS))
    return part.strip("`") in subject


def is_constant(got: list[Parts], part: str) -> bool:
    """Whether a part's entries are equal in every case. Too many slips lead there to name one."""
    arrays = [as_floats(each.get(part)) for each in got]
    return all(each is not None and each.size > 1 and np.ptp(each) < 1e-9 for each in arrays[1:])


def is_yes_or_no(got: list[Parts]) -> bool:
    """Whether every result is True or False. Some pair of mistakes then fits by chance."""
    return all(isinstance(value, bool | np.bool_) for each in got for value in each.values())


def two_known(mistakes: Iterable[Mistake], behaves_like: Callable[[Any], bool]) -> Iterator[str]:
    """If several pairs fit, only the mistakes that are in all of them are told."""
    end, fitting = time.thread_time() + _SECONDS, []
    for pair in combinations(mistakes, 2):
        if time.thread_time() > end:
            break
        if any(map(behaves_like, together(pair[0].imitation, pair[1].imitation))):
            fitting.append(pair)
    certain = [each for each in next(iter(fitting), ()) if all(each in pair for pair in fitting)]
    if messages := [mistake.message for mistake in certain if not praises(mistake)]:
        order = ("The first:", SECOND) if len(messages) == 2 else ("One of them:",)
        told = (f"{label} {message}" for label, message in zip(order, messages))
        yield "\n".join([TWO_KNOWN, *told])


def known_and_related(
    imitated: dict[Mistake, list[Any]], got: list[Parts], part: str, cases: Sequence[Arguments]
) -> Iterator[str]:
    """A known mistake whose results differ from the answer's by a simple relation."""
    for mistake, outcomes in imitated.items():
        if praises(mistake) or any(isinstance(each, Exception) for each in outcomes):
            continue
        related = comparison.relations(got, outcomes, cases, strict=True)
        others = (
            (a[name], b.get(name)) for a, b in zip(got, outcomes) for name in a.keys() - related
        )
        if part in related and all(agree(*pair) for pair in others):  # one part can fit by chance
            words = related[part].replace("the right", "that mistake's")
            yield (
                f"{NEAR_KNOWN}\nThe known mistake: “{mistake.message}”\n"
                f"What is left: {part.replace('Your', 'your')} {words}."
            )
