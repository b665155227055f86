"""Adds to a wrong verdict what can be found out about any answer, whatever its judge."""

import re
from dataclasses import replace
from typing import Any

from lssvm_teach.course.checker.double_slips import NEAR_KNOWN, SECOND, TWO_KNOWN
from lssvm_teach.course.checker.exercise import STOPPED, Exercise, Mistake, Solution, Verdict
from lssvm_teach.course.checker.isolation import in_a_copy
from lssvm_teach.course.checker.repair import MOST_SECONDS, Findings, investigate, observe
from lssvm_teach.course.checker.traps import meaning_of


def explained(
    exercise: Exercise, answer: Any, verdict: Verdict, solution: Solution | None, *, search: bool
) -> Verdict:
    """The verdict with the meaning of its error and the place of the slip, if they are found."""
    known = next((each for each in exercise.mistakes if each.name == verdict.mistake), None)
    meaning = meaning_of(verdict.detail)
    # If it behaves just like a known mistake, the cure is left to the learner.
    mend = not (known and known.imitation and not meaning)
    found = _findings(exercise, answer, solution, mend) if search else Findings()
    message = verdict.message
    if found.repair:  # a change that passes is better evidence than a likeness of results
        message = message.partition(" As a reminder: ")[0].partition(f" {NEAR_KNOWN}")[0]
    if found.is_one_slip:
        message = message.partition(f" {TWO_KNOWN}")[0]
    elif SECOND in message:  # both slips are named, and a list of lines would add right ones
        found.places = ""
    if known and known.imitation and meaning and (found.repair or found.places):
        message = STOPPED  # only an error message suggested that mistake
    elif known and (found.repair or found.traps):
        message = _without_guesses(known)
    paragraphs = [message, meaning, *found.traps, found.repair, found.places, *found.clues]
    return replace(verdict, message="\n".join(filter(None, paragraphs)))


def _findings(exercise: Exercise, answer: Any, solution: Solution | None, mend: bool) -> Findings:
    try:
        found = in_a_copy(lambda: investigate(answer, exercise, solution, mend), MOST_SECONDS + 1)
        # If an edit filled the memory, what was seen before it is lost with that process.
        return found or in_a_copy(lambda: observe(answer, exercise), 1) or Findings()
    except (Exception, SystemExit):  # the verdict is true without the experiments
        return Findings()


def _without_guesses(known: Mistake) -> str:
    """A message asks its guesses at the cause as questions. The cause has now been seen."""
    sentences = re.split(r"(?<=[.?]) ", known.told)
    return " ".join(each for each in sentences if not each.endswith("?"))
