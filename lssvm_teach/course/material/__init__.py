"""Where the course's notebooks are, and what each says about itself.

The command, the pytest plugin and the build share this package.
"""

import json
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from lssvm_teach.course import checks
from lssvm_teach.course.material.files import digest

FOLDERS = ("notebooks", "exercises", "solutions")
FIRST_LESSON = "notebooks/00_start_here.ipynb"
METADATA_KEY = "lssvm_teach"
CHECK_CALL = r"""\bcheck\(\s*["'](\d\d\.\d+)"""


def root() -> Path:
    """The folder that holds `FOLDERS`: inside an installed package, or the top of a clone."""
    packaged = Path(__file__).parents[1] / "shipped"
    return packaged if packaged.is_dir() else Path(__file__).parents[3]


def read(path: Path) -> NotebookNode:
    """Read a notebook, or raise a `ValueError` that says why it is not one."""
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        broken = "its JSON is broken: " if isinstance(error, ValueError) else ""
        raise ValueError(f"cannot be read as a notebook: {broken}{error}") from error
    try:
        notebook = nbformat.reads(json.dumps(content), as_version=4)
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise TypeError("a cell has no text")
    except Exception as error:  # nbformat has no one error for a damaged file
        raise ValueError(
            "cannot be read as a notebook: its version or its cells are missing or malformed"
        ) from error
    return notebook


def exercises_due(notebook: NotebookNode, name: str) -> list[str]:
    """The ids that a notebook must pass: all of its lesson's, whichever checks it still holds."""
    about = notebook.metadata.get(METADATA_KEY, {})
    if about.get("folder") == "notebooks":
        return []
    # Some editors drop metadata, and any learner may rename a file or merge two.
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    lessons = {exercise_id[:2] for exercise_id in re.findall(CHECK_CALL, code)}
    lessons |= {about["lesson"]} if "lesson" in about else set()
    lessons = lessons or set(re.findall(r"^(\d\d)_", name))
    return [exercise.id for lesson in sorted(lessons) for exercise in checks.of_lesson(lesson)]


def was_edited(path: Path) -> bool:
    """Whether a file holds anything that the build did not write, outputs aside."""
    try:
        notebook = read(path)
    except ValueError:
        return path.exists()
    return cells_digest(notebook) != notebook.metadata.get(METADATA_KEY, {}).get("cells")


def cells_digest(notebook: NotebookNode) -> str:
    """A fingerprint of what is written in a notebook, whatever its outputs."""
    return digest(repr([(c.cell_type, c.source, tags_of(c)) for c in notebook.cells]).encode())


def tags_of(cell: NotebookNode) -> list[str]:
    """A cell's tags."""
    return cell.get("metadata", {}).get("tags", [])
