"""What an exercise is, and how an answer to one becomes a verdict."""

import math
import re
import sysconfig
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from lssvm_teach.course.checker.blame import is_ours
from lssvm_teach.course.checker.limits import within

Status = Literal["passed", "wrong", "not started"]
Solution = Callable[[], Any]  # loads an exercise's worked solution

STOPPED = "Your code stopped with an error."
FITS = "Your results match a known mistake."

_LIBRARIES = (
    Path(__file__).parents[2],
    Path(np.__file__).parents[1],
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
)
_WITHOUT_SOURCE = ("<stdin>", "<string>")  # code typed at Python's prompt, or given to exec
_SLOW = 3  # seconds: an answer that takes longer is not run again in search of its slip


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that students really give, and what to tell them.

    A judge may name it by raising `Diagnosis(name)`. `Matches` also recognises it in an answer
    that behaves like `imitation`. With any judge, the tests hand in `imitation` as an answer, and
    expect this diagnosis.
    """

    name: str
    message: str
    imitation: Callable[..., Any] | None = None

    @property
    def told(self) -> str:
        """The message. Equal results do not prove equal code, so it first says what was seen."""
        return f"{FITS} {self.message}" if self.imitation else self.message


class NotYet(Exception):
    """Raised by a judge: the answer is wrong. `detail` is shown beneath, as it is typed."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail
        self.found_by: Any = None  # the `Matches` that raised it, if one did


class Diagnosis(NotYet):
    """Raised by a judge with the name of the exercise's `Mistake` that the answer makes."""


class Slip(NotYet):
    """Raised by a judge with a `Mistake`'s name, and a message that also says where it was made."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


class NotStarted(Exception):
    """Raised by a judge, with what to do first: the answer is still blank."""


class OurFault(Exception):
    """Raised by a judge, `from` an error in the course's own code."""


@dataclass(frozen=True)
class Verdict:
    """The outcome of one `check`. With `our_fault`, the answer could not be judged."""

    status: Status
    message: str
    detail: str = ""
    mistake: str | None = None
    our_fault: bool = False


@dataclass(frozen=True)
class Exercise:
    """One exercise. `judge(answer, mistakes)` returns if the answer is right, and raises if not.

    Unless `search_for_slip` is off, edited copies of a wrong answer are judged to find its slip.
    """

    id: str
    title: str
    judge: Callable[[Any, Sequence[Mistake]], None]
    mistakes: Sequence[Mistake]
    hints: Sequence[str]
    praise: str
    search_for_slip: bool = True

    def assess(
        self, answer: Any, seconds: float = math.inf, solution: Solution | None = None
    ) -> Verdict:
        """Judge an answer and, if it is wrong, find out as much as possible about why.

        Raises `TimeUp` if the answer itself computes for more than `seconds`.
        """
        from lssvm_teach.course.checker.explanation import explained  # which imports this module

        start = time.thread_time()
        verdict = within(seconds, lambda: self.grade(answer))
        if verdict.status != "wrong" or not self.search_for_slip or _is_from_the_course(answer):
            return verdict
        is_quick = time.thread_time() - start < _SLOW
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return explained(self, answer, verdict, solution, search=is_quick)

    def grade(self, answer: Any) -> Verdict:
        """Judge an answer. Whatever it does, the learner gets a sentence and not a crash."""
        if answer is Ellipsis:
            return Verdict("not started", "Replace the `...` with your answer.")
        if answer is None:
            return Verdict(
                "wrong",
                "`check` was given `None`. Pass the function or class itself, by its name and "
                "with no brackets after it.",
            )
        if _is_from_the_course(answer):
            return Verdict("wrong", "That comes from the course's library. Pass in your own.")
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                self.judge(answer, self.mistakes)
        except NotImplementedError as error:
            if not own_lines(error) or str(error):  # a library's refusal, not our placeholder
                return Verdict("wrong", *describe_error(error))
            return Verdict(
                "not started",
                "Write your answer, delete the line `raise NotImplementedError`, then run that "
                "cell and this one again.",
            )
        except NotStarted as blank:
            return Verdict("not started", str(blank))
        except Slip as slip:
            return Verdict("wrong", str(slip), mistake=slip.name)
        except Diagnosis as found:
            mistake = {mistake.name: mistake for mistake in self.mistakes}.get(str(found))
            if mistake is None:
                return _apology(found)
            return Verdict("wrong", mistake.told, found.detail, mistake.name)
        except NotYet as wrong:
            return Verdict("wrong", str(wrong), wrong.detail)
        except OurFault as fault:
            return _apology(fault.__cause__ or fault)
        except (Exception, SystemExit) as error:
            if is_ours(error, answer, lambda other: self.judge(other, self.mistakes)):
                return _apology(error)
            return Verdict("wrong", *describe_error(error))
        return Verdict("passed", self.praise)


def _is_from_the_course(answer: Any) -> bool:
    return str(getattr(answer, "__module__", "")).startswith("lssvm_teach.")


def _apology(error: BaseException) -> Verdict:
    place = traceback.extract_tb(error.__traceback__)[-1:]
    where = "".join(f"{Path(frame.filename).name}, line {frame.lineno}\n" for frame in place)
    return Verdict(
        "not started",
        "The checker failed. This is a fault in the course, and says nothing about your answer. "
        "Restart the kernel and try again. If it fails again, please report the lines below.",
        f"{where}{type(error).__name__}: {str(error).strip()[:600]}",
        our_fault=True,
    )


def own_lines(error: BaseException) -> list[str]:
    """The part of a traceback that lies in the learner's code, innermost last."""
    lines = [
        f"line {frame.lineno}, in {frame.name}:  {frame.line}"
        for frame in traceback.extract_tb(error.__traceback__)
        if (frame.line or frame.filename in _WITHOUT_SOURCE)
        and not any(Path(frame.filename).is_relative_to(at) for at in _LIBRARIES)
    ]
    return list(dict.fromkeys(lines))  # a runaway recursion repeats one line a thousand times


def _arrays_in_last_line(error: BaseException) -> list[str]:
    """The shape of each array that is named in the learner's failing line."""
    frames = zip(traceback.walk_tb(error.__traceback__), traceback.extract_tb(error.__traceback__))
    for (frame, _), summary in reversed(list(frames)):
        if summary.line and not any(Path(summary.filename).is_relative_to(at) for at in _LIBRARIES):
            names = dict.fromkeys(re.findall(r"(?<![.\w])\w+", summary.line))
            shapes = [
                f"{name} has shape {value.shape}" + " (integers)" * (value.dtype.kind == "i")
                for name in names
                if isinstance(value := frame.f_locals.get(name), np.ndarray)
            ]
            return [f"  where {'; '.join(shapes)}"] if shapes else []
    return []


def describe_error(error: BaseException) -> tuple[str, str]:
    """A sentence about an error that an answer caused, and the lines to show beneath it."""
    lines = own_lines(error)
    sentence = (
        STOPPED
        if lines
        else "Your answer could not be used in the way that the exercise describes. Compare its "
        "arguments, and what it returns, with the task. If they agree, the fault is ours."
    )
    lines += _arrays_in_last_line(error)
    return sentence, "\n".join([*lines, f"{type(error).__name__}: {str(error).strip()[:600]}"])
