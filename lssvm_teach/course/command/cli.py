"""The `lssvm-teach` command."""

import argparse
import io
import os
import sys
import sysconfig
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from joblib import cpu_count

from lssvm_teach.course import material
from lssvm_teach.course.command import grading, progress, workspace

DEFAULT_FOLDER = Path("my-course")


def main(arguments: list[str] | None = None) -> int:
    """Run one command. Return 0 for success, 1 for unsolved exercises and 2 for a wrong call."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console can show γ
    arguments = sys.argv[1:] if arguments is None else arguments
    for_jupyter: list[str] = []
    if arguments[:1] == ["start"] and not {"-h", "--help"} & set(arguments):
        own = 2 if arguments[1:] and not arguments[1].startswith("-") else 1
        arguments, for_jupyter = arguments[:own], arguments[own:]
    options = _parser().parse_args(arguments)
    try:
        if options.command == "check":
            return _check(options.paths, options.timeout)
        if options.command == "assignments":
            return _export(options.folder)
        _copy(options.folder)
    except (ValueError, OSError) as error:
        print(f"lssvm-teach: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lssvm-teach: interrupted. Your files are safe.", file=sys.stderr)
        return 130
    if options.command == "start":
        _open_lab(options.folder, for_jupyter)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lssvm-teach", description="A course on support vector machines and the LS-SVM."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, more: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary} {more}")

    start = command(
        "start",
        "Copy the course to a working folder and open it in JupyterLab.",
        "Options after DIR, such as --port 9000, go to JupyterLab.",
    )
    copy = command(
        "copy",
        "Copy the course to a working folder, or refresh it there.",
        "A file that you have changed is never overwritten.",
    )
    for each in (start, copy):
        each.add_argument(
            "folder", nargs="?", type=Path, default=DEFAULT_FOLDER, metavar="DIR",
            help=f"the working folder (default: {DEFAULT_FOLDER})",
        )  # fmt: skip
    check = command(
        "check",
        "Run exercise notebooks and show your progress.",
        "Changes no file. Exits with 0 if all is solved, 1 if not, and 2 for a wrong call.",
    )
    check.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH",
        help=f"notebooks or folders (default: {DEFAULT_FOLDER} if it is here, else this folder)",
    )  # fmt: skip
    check.add_argument(
        "--timeout", type=int, default=30, metavar="SECONDS", help="for each cell (default: 30)"
    )
    assignments = command(
        "assignments",
        "For instructors: write the exercises as nbgrader assignments.",
        "They go to DIR/source. A file that is already there is never overwritten.",
    )
    assignments.add_argument("folder", type=Path, metavar="DIR", help="nbgrader's course folder")
    return parser


def _export(folder: Path) -> int:
    from lssvm_teach.course.command import assignments  # only this command needs jupytext

    written, kept = assignments.export(folder)
    print(f"{folder}: {len(written)} files written.")
    for name in kept:
        print(f"  Kept your {name}, which differs from the course's.")
    return 0


def _copy(folder: Path) -> None:
    outcomes = workspace.copy(folder)
    counts = Counter(outcomes.values())
    kept = counts["edited"] + counts["edited and outdated"]
    print(
        f"{folder}: {counts['added']} files added, {counts['refreshed']} refreshed, "
        f"{counts['current']} up to date, {kept} kept as you left them."
    )
    for name, outcome in outcomes.items():
        if outcome == "edited and outdated":
            print(f"  The course has another version of {name}. To get it, move yours out.")


def _open_lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and only this command needs it

    os.chdir(folder)
    # JupyterLab's terminals should find `lssvm-teach` and `pytest` with nothing to activate.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    ours = {
        "--ServerApp.root_dir": os.getcwd(),
        "--LabApp.default_url": f"/lab/tree/{material.FIRST_LESSON}",
        "--ServerApp.allow_root": "True",
    }
    given = {option.partition("=")[0] for option in options}
    given |= {"--ServerApp.allow_root"} if "--allow-root" in given else set()
    defaults = [f"{name}={value}" for name, value in ours.items() if name not in given]
    sys.argv = ["jupyter-lab", *defaults, *options]  # JupyterLab reads its options from here
    LabApp.launch_instance()


def _check(paths: list[Path], timeout: int) -> int:
    paths = paths or [DEFAULT_FOLDER if DEFAULT_FOLDER.is_dir() else Path()]
    if timeout < 1:
        raise ValueError("--timeout must be at least 1 second.")
    for path in paths:
        if not path.exists():
            raise ValueError(f"there is no file or folder {path}.")
        if not path.is_dir() and path.suffix.lower() != ".ipynb":
            raise ValueError(f"{path} is not a notebook: its name does not end in .ipynb.")
    notebooks = {found.resolve(): found for path in paths for found in grading.notebooks_in(path)}
    reports = []
    with ThreadPoolExecutor(min(cpu_count(), 8)) as pool:
        for report in pool.map(partial(grading.grade, timeout=timeout), notebooks.values()):
            reports.append(report)
            if sys.stderr.isatty():
                counter = f"Ran {len(reports)} of {len(notebooks)} notebooks"
                print(counter, end="\r" if len(reports) < len(notebooks) else "\n", file=sys.stderr)
    reports = [report for report in reports if report.verdicts or report.problems]
    if not reports:
        raise ValueError(f"found no exercises in {', '.join(map(str, paths))}.")
    print(progress.table(reports))
    return 0 if all(report.solved for report in reports) else 1
