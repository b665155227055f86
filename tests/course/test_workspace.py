"""`lssvm-teach copy`, and grading the folder that it makes with nbval."""

import os
import shutil
import subprocess
import sys

import pytest

from lssvm_teach.course import material
from lssvm_teach.course.command import workspace
from lssvm_teach.course.command.cli import main
from lssvm_teach.course.material import files
from tests.course.conftest import LESSON

EXERCISE, SOLUTION = f"exercises/{LESSON}", f"solutions/{LESSON}"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A one-lesson course that a test may update."""
    root = tmp_path / "course"
    for folder in material.FOLDERS:
        (root / folder).mkdir(parents=True)
        shutil.copy(material.root() / folder / LESSON, root / folder)
    monkeypatch.setattr(material, "root", lambda: root)
    return root


@pytest.fixture
def mine(solved, blank, course, tmp_path):
    folder = tmp_path / "my course é"
    assert set(workspace.copy(folder).values()) == {"added"}
    return folder


def release_update(course):
    for path in course.rglob("*.ipynb"):
        path.write_bytes(path.read_bytes() + b"\n")


def test_a_second_copy_changes_nothing(mine):
    assert set(workspace.copy(mine).values()) == {"current"}


def test_an_update_refreshes_untouched_files_and_keeps_edited_ones(course, mine, capsys):
    (mine / EXERCISE).write_text("my work")
    assert workspace.copy(mine)[EXERCISE] == "edited"
    release_update(course)
    for _ in range(2):
        assert main(["copy", str(mine)]) == 0
        assert f"another version of {EXERCISE}" in capsys.readouterr().out
    assert (mine / EXERCISE).read_text() == "my work"
    assert (mine / SOLUTION).read_bytes() == (course / SOLUTION).read_bytes()


def test_work_copied_from_a_clone_survives_the_clone_being_reset(solved, blank, course, mine):
    solved.replace("n = len", "n=len").save(course / EXERCISE)
    workspace.copy(mine)
    blank.save(course / EXERCISE)
    workspace.copy(mine)
    assert b"n=len" in (mine / EXERCISE).read_bytes()


@pytest.mark.parametrize("manifest", ["", "[]", '{"files": 3}', "<<<<<<< HEAD"])
def test_edits_survive_a_damaged_manifest(course, mine, manifest):
    (mine / EXERCISE).write_text("my work")
    (mine / workspace.MANIFEST).write_text(manifest)
    workspace.copy(mine)
    assert (mine / EXERCISE).read_text() == "my work"


def test_a_deleted_notebook_comes_back_but_a_renamed_one_gets_no_blank_twin(mine):
    (mine / SOLUTION).unlink()
    (mine / EXERCISE).rename(mine / "exercises" / "nine.ipynb")
    workspace.copy(mine)
    assert (mine / SOLUTION).exists()
    assert [path.name for path in (mine / "exercises").iterdir()] == ["nine.ipynb"]


@pytest.mark.parametrize("survivors", range(3))
def test_an_interrupted_copy_loses_nothing_and_can_be_finished(
    course, mine, survivors, monkeypatch
):
    (mine / EXERCISE).write_text("my work")
    release_update(course)
    writes, write_bytes = iter(range(survivors)), files.Path.write_bytes

    def fail_half_way(path, content):
        if next(writes, None) is None:
            write_bytes(path, content[:10])
            raise KeyboardInterrupt
        write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(files.Path, "write_bytes", fail_half_way)
        assert main(["copy", str(mine)]) == 130
    workspace.copy(mine)
    assert (mine / EXERCISE).read_text() == "my work"
    assert (mine / SOLUTION).read_bytes() == (course / SOLUTION).read_bytes()
    assert not list(mine.rglob("*.part"))


def test_copy_refuses_a_file_and_the_course_itself(course, capsys):
    assert main(["copy", str(course / EXERCISE)]) == 2
    assert "is a file" in capsys.readouterr().err
    assert main(["copy", str(course)]) == 2
    assert "the course itself" in capsys.readouterr().err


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
    assert "4 failed" in result.stdout
    assert "09.3 is not started" in result.stdout


def test_nbval_is_red_for_a_wrong_answer_and_a_deleted_check(solved, mine):
    solved.replace("A[0, 0] = 0", "").replace('check("09.4", fit_and_predict)', "")
    solved.save(mine / EXERCISE)
    result = nbval(mine)
    assert result.returncode == 1
    assert "2 failed" in result.stdout
    assert "09.2 is wrong. Your first row says" in result.stdout
    assert "09.4: Its check never ran" in result.stdout


def test_nbval_is_green_when_all_is_solved(solved, mine):
    solved.add_before("def audit", "import lssvm_teach\nassert '.zip' in lssvm_teach.__file__")
    solved.save(mine / EXERCISE)
    result = nbval(mine)
    assert result.returncode == 0, result.stdout
