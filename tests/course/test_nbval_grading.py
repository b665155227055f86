"""Grading a working folder with nbval."""

import os
import subprocess
import sys

from lssvm_teach.course.material.sources import PROGRESS
from tests.course.conftest import EXERCISE


def nbval(folder):
    """Grade as the learner's workflow does, with the package that `copy` put in the folder."""
    grader = str(folder / ".github" / "grader" / "lssvm_teach.zip")
    return subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval-lax", "exercises"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": grader, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def test_nbval_is_red_while_exercises_are_not_started(mine):
    result = nbval(mine)
    assert result.returncode == 1
    assert "6 failed" in result.stdout
    assert "09.3 is not started" in result.stdout


def test_nbval_is_red_for_a_wrong_answer_and_a_deleted_check(solved, mine):
    solved.replace("A[0, 0] = 0", "").replace('check("09.4", fit_and_predict)', "")
    solved.save(mine / EXERCISE)
    result = nbval(mine)
    assert result.returncode == 1
    assert "2 failed" in result.stdout
    assert "09.2 is wrong." in result.stdout and "gives b + Σα" in result.stdout
    assert "09.4: Its check never ran" in result.stdout


def test_nbval_is_green_when_all_is_solved(solved, mine):
    solved.add_before("def audit", "import lssvm_teach\nassert '.zip' in lssvm_teach.__file__")
    solved.add_before("def audit", PROGRESS).save(mine / EXERCISE)
    result = nbval(mine)
    assert result.returncode == 0, result.stdout
