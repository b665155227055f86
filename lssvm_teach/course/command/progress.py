"""The progress table that `lssvm-teach check` prints."""

import os
import re
import textwrap
from collections.abc import Sequence

from lssvm_teach.course.command.grading import Report


def table(reports: Sequence[Report]) -> str:
    """A row for each notebook, then what went wrong, then the total."""
    shared = os.path.commonpath([report.path.absolute().parent for report in reports])
    names = [_plain(os.path.relpath(report.path, shared)) for report in reports]
    width = max(len(name) for name in [*names, "Notebook"])
    lines = [f"{'Notebook':{width}}  Solved  Wrong  Not started"]
    notes = []
    for name, report in zip(names, reports):
        score = f"{report.count('passed')}/{len(report.verdicts)}" if report.verdicts else "?"
        remark = "  has errors" if report.problems else "  done" if report.solved else ""
        wrong, waiting = report.count("wrong") or "", report.count("not started") or ""
        lines.append(f"{name:{width}}  {score:>6}  {wrong:>5}  {waiting:>11}{remark}".rstrip())
        faults = [
            f"{exercise_id}: {verdict.message}\n{verdict.detail}"
            for exercise_id, verdict in report.verdicts.items()
            if verdict.status == "wrong"
        ] + report.problems
        if faults:
            notes += ["", name, *map(_indented, faults)]
    solved = sum(report.count("passed") for report in reports)
    total = f"{solved} of {sum(len(report.verdicts) for report in reports)} exercises solved."
    if damaged := sum(bool(report.problems) for report in reports):
        total += f" Notebooks with errors: {damaged}."
    return "\n".join([*lines, *notes, "", total])


def _indented(text: str) -> str:
    first, *details = map(_plain, text.rstrip().split("\n"))
    wrapped = textwrap.fill(first, 100, initial_indent="  ", subsequent_indent="    ")
    return "\n      ".join([wrapped, *details])


def _plain(text: str) -> str:
    """A learner's file name or error message must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)
