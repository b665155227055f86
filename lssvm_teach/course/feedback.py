"""`check` and `hint`: what a learner calls, and what they see."""

import html
import math
import re
from collections import Counter
from functools import partial
from typing import Any

from lssvm_teach.course import checks
from lssvm_teach.course.checker import ledger, limits
from lssvm_teach.course.checker.exercise import Verdict, own_lines
from lssvm_teach.course.folder import record
from lssvm_teach.course.material.solutions import worked_solution

_HEADINGS = {
    "passed": ("✓", "Correct", "#009E73"),
    "wrong": ("✗", "Not yet", "#D55E00"),
    "not started": ("○", "Not started", "#888888"),
    "our fault": ("!", "Not checked", "#888888"),
}
_hints_asked: Counter[str] = Counter()


def check(exercise_id: str, answer: Any, *, strict: bool = False, timeout: float = 10) -> None:
    """Try an answer on several inputs, and say whether it is right, or what went wrong.

    An answer is stopped after `timeout` seconds of computing. With `strict=True` one that does not
    pass also raises `AssertionError`, which is how nbgrader tells that a mark is lost.
    """
    exercise = checks.find(exercise_id)
    with limits.capped_output():
        try:
            if ledger.is_graded():  # a grader has its own time limit, and no use for the slip
                verdict = exercise.grade(answer)
            else:
                solution = partial(worked_solution, exercise_id)
                verdict = exercise.assess(answer, math.inf if strict else timeout, solution)
        except limits.TimeUp as stop:
            verdict = _stopped(exercise_id, timeout, stop)
    ledger.record(exercise_id, verdict)
    if not ledger.is_graded() and not verdict.our_fault:
        record.note(exercise_id, verdict.status)
    mark, heading, colour = _HEADINGS["our fault" if verdict.our_fault else verdict.status]
    _say(f"{mark} {exercise_id} {heading}.", verdict.message, colour, verdict.detail)
    if strict and verdict.status != "passed":
        raise AssertionError(f"{exercise_id} is {verdict.status}.")


def hint(exercise_id: str) -> None:
    """Show the next hint for an exercise, beneath those already given."""
    hints = checks.find(exercise_id).hints
    _hints_asked[exercise_id] += 1
    for number, text in enumerate(hints[: _hints_asked[exercise_id]], start=1):
        _say(f"Hint {number} of {len(hints)}.", text, "#0072B2")


def _stopped(exercise_id: str, timeout: float, stop: BaseException) -> Verdict:
    return Verdict(
        "wrong",
        f"Your answer was still running after {timeout:g} seconds, so it was stopped. Look for a "
        "loop whose condition never becomes false. If your code is only slow, give it more time: "
        f'`check("{exercise_id}", ..., timeout={6 * timeout:g})`.',
        "\n".join(own_lines(stop)),
    )


def _say(heading: str, message: str, colour: str, detail: str = "") -> None:
    from IPython import get_ipython  # the command line has no need of IPython
    from IPython.display import display

    plain = f"{heading} {message}\n{detail}".rstrip()
    if get_ipython() is None:
        print(plain)
        return
    body = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message))
    body = body.replace("\n", "<br>")
    if detail:
        body += f'<pre style="margin: 0.6em 0 0; white-space: pre-wrap">{html.escape(detail)}</pre>'
    box = (
        f'<div style="border-left: 4px solid {colour}; padding: 0.5em 0.8em">'
        f"<strong>{heading}</strong> {body}</div>"
    )
    display({"text/plain": plain, "text/html": box}, raw=True)
