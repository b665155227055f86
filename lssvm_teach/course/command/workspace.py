"""The learner's working folder: filled once, refreshed later, and never overwritten."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Literal

from lssvm_teach.course import material
from lssvm_teach.course.material.files import digest, write_whole

# Maps each file to the digest of what `copy` last wrote there. Anything else is the learner's.
MANIFEST = ".lssvm-teach.json"

Outcome = Literal["added", "refreshed", "current", "edited", "edited and outdated"]

_PACKAGE = Path(__file__).parents[2]


def copy(folder: Path) -> dict[str, Outcome]:
    """Bring a working folder up to date, and say what happened to each file."""
    if folder.resolve() == material.root().resolve():
        raise ValueError(f"{folder} holds the course itself. Name another folder to work in.")
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder to work in.")
    written = _read_manifest(folder)
    renamed = _renamed_exercises(folder)
    outcomes: dict[str, Outcome] = {}
    for name, content in _course_files():
        path = folder / name
        if path.is_file() and not path.is_symlink():
            found = digest(path.read_bytes())
        elif path.exists() or path.is_symlink() or name.startswith(renamed):
            found = "something of the learner's"
        else:
            found = None
        if found not in (None, written.get(name), digest(content)):
            outdated = written.get(name) != digest(content)
            outcomes[name] = "edited and outdated" if outdated else "edited"
            continue
        if found == digest(content):
            outcomes[name] = "current"
        else:
            write_whole(path, content)
            outcomes[name] = "refreshed" if found else "added"
        # Work done in a clone's own notebooks is copied, but no update may replace it later.
        if written.get(name) != digest(content):
            is_work = path.suffix == ".ipynb" and material.was_edited(path)
            written[name] = "" if is_work else digest(content)
    write_whole(folder / MANIFEST, json.dumps({"format": 1, "files": written}, indent=1).encode())
    return outcomes


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # then every file that differs from the course's counts as edited


def _renamed_exercises(folder: Path) -> tuple[str, ...]:
    """How the names of exercise notebooks begin that are here under another name.

    A blank twin beside the renamed one would count as unsolved work.
    """
    starts = []
    for path in (folder / "exercises").glob("*.ipynb"):
        if not (material.root() / "exercises" / path.name).exists():
            try:
                about = material.read(path).metadata[material.METADATA_KEY]
                starts.append(f"{about['folder']}/{about['lesson']}_")
            except (ValueError, KeyError):
                continue
    return tuple(start for start in starts if start.startswith("exercises/"))


def _course_files() -> Iterator[tuple[str, bytes]]:
    for folder in material.FOLDERS:
        for path in sorted((material.root() / folder).glob("*.ipynb")):
            yield f"{folder}/{path.name}", path.read_bytes()
    templates = Path(__file__).parent / "templates"
    yield "pytest.ini", (templates / "pytest.ini").read_bytes()
    yield ".gitignore", b".ipynb_checkpoints/\n__pycache__/\n"
    yield ".github/workflows/grade.yml", (templates / "grade.yml").read_bytes()
    yield ".github/grader/.python-version", "{}.{}\n".format(*sys.version_info).encode()
    yield ".github/grader/requirements.txt", _installed_requirements()
    yield ".github/grader/lssvm_teach.zip", _zipped_package()


def _installed_requirements() -> bytes:
    needed = [line for line in metadata.requires("lssvm-teach") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return "".join(f"{name}=={metadata.version(name)}\n" for name in names).encode()


def _zipped_package() -> bytes:
    """The package, for the learner's CI: no index holds it, and their clone may be private."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for path in sorted(_PACKAGE.rglob("*")):
            if path.suffix in (".py", ".csv", ".md"):
                # A bare ZipInfo has a fixed date, so the same package gives the same bytes.
                entry = zipfile.ZipInfo(path.relative_to(_PACKAGE.parent).as_posix())
                zipped.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()
