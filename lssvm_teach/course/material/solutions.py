"""The worked solution of an exercise, as a function that the checker can run."""

import __future__

import ast
import linecache
import re
from typing import Any

from lssvm_teach.course import material

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef)


def worked_solution(exercise_id: str) -> Any:
    """The function that the solution notebook hands to `check`, or None.

    Only imports and definitions are run, so nothing is computed, printed or changed.
    """
    handed_in = re.compile(rf'^check\("{re.escape(exercise_id)}", (\w+)\)', re.M)
    code = ""
    for path in (material.root() / "solutions").glob(f"{exercise_id[:2]}_*.ipynb"):
        for cell in material.skim(path)["cells"]:
            source = "".join(cell["source"])
            if found := handed_in.search(source):
                return _definitions(code, f"solution {exercise_id}").get(found[1])
            if cell["cell_type"] == "code":
                code += f"{source}\n"
    return None


def _definitions(code: str, name: str) -> dict[str, Any]:
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    tree = ast.parse(code)
    tree.body = [each for each in tree.body if isinstance(each, _DEFINITIONS)]
    space = {"__name__": "solution"}
    exec(compile(tree, name, "exec", __future__.annotations.compiler_flag), space)
    return space
