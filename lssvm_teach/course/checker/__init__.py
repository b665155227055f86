"""The machinery behind `check` and `hint`. It knows no exercise: those are in `course.checks`."""

from lssvm_teach.course.checker.exercise import Diagnosis, Exercise, Mistake, NotYet
from lssvm_teach.course.checker.matching import Matches, call
from lssvm_teach.course.checker.values import agree, numbers

__all__ = ["Diagnosis", "Exercise", "Matches", "Mistake", "NotYet", "agree", "call", "numbers"]
