"""A lead, as the sentences that the learner reads."""

import ast
from typing import Any

from lssvm_teach.course.checker.comparison import listed
from lssvm_teach.course.checker.leads import MOST_LINES, Cure, Lead
from lssvm_teach.course.checker.program import Program
from lssvm_teach.course.checker.steps import line_of
from lssvm_teach.course.checker.values import show

_COMPARED = "The values inside your code were compared with the worked solution's."


def lead_in_words(program: Program, lead: Lead, edited: list[ast.AST]) -> str:
    """Empty if the lead is too wide. `edited` is code after whose change a copy passed."""
    places: list[Any] = [*lead.statements, *edited]
    places.sort(key=lambda each: each.lineno)
    lines = list(dict.fromkeys(line_of(program, each) for each in places))
    if len(lines) > MOST_LINES:
        return ""
    inputs = ", ".join(f"`{name}` (line {line})" for name, line in lead.variables.items())
    more = [] if lead.is_whole else ["There may be another slip as well."]
    if len(lines) == 1:
        where = f"Look at {lines[0]}" + f", and at what it uses: {inputs}" * bool(inputs)
        return " ".join([f"{_COMPARED} {where}.", *more, _both_values(lead.cure)]).strip()
    where = f"{_COMPARED} Look at these lines. Some of them may be right."
    used = [f"Then look at what they use: {inputs}."] if inputs else []
    return "\n".join([where, *(f"• {line}" for line in lines), *used, *more])


def _both_values(cure: Cure | None) -> str:
    if cure is None or show(cure.own) == show(cure.solutions):  # both may be too long to show
        return ""
    mended = listed(cure.parts, "right").replace("Your", "your")
    return (
        f"For the input below, `{cure.variable}` is {show(cure.own)}. With the "
        f"solution's {show(cure.solutions)} in its place, {mended}"
    )
