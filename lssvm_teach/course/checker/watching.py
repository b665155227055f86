"""One run of a copy of the answer, to see what kind of value each expression has."""

import ast
import inspect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lssvm_teach.course.checker.program import Program, Site, at, is_tick, replaced

Kinds = dict[ast.AST, set[str]]

# Nothing in these fields is a value that the answer computes.
_SKIPPED_FIELDS = {"annotation", "returns", "decorator_list", "defaults", "kw_defaults", "pattern"}
_CONTENTS = {"b": "mask", "i": "integer", "u": "integer", "U": "text"}


def sites_in(node: ast.AST) -> Iterator[Site]:
    """Every place that holds an expression, inner ones first."""
    for field, held in ast.iter_fields(node):
        children: Any = enumerate(held) if isinstance(held, list) else [(None, held)]
        for index, child in children:
            if not isinstance(child, ast.AST) or field in _SKIPPED_FIELDS:
                continue
            if is_tick(child) or isinstance(child, ast.Raise | ast.JoinedStr):
                continue
            yield from sites_in(child)
            if isinstance(child, ast.expr):
                yield Site(node, field, index)


def is_value(site: Site) -> bool:
    node = site.get()
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_syntax = isinstance(node, ast.Slice | ast.Starred | ast.Tuple)
    return is_read and not is_syntax and site.field != "func"


def _kinds_of(value: Any) -> set[str]:
    if isinstance(value, list):
        return {"list"}
    if isinstance(value, tuple) and len(value) == 1 and isinstance(value[0], np.ndarray):
        return {"other", "tuple of one"}
    if isinstance(value, dict | Iterator):
        return {"other", "dict" if isinstance(value, dict) else "iterator"}
    if not isinstance(value, int | float | np.ndarray | np.number | np.bool_):
        return {"other", "method"} if inspect.isroutine(value) else {"other"}
    array = np.asarray(value)
    content = _CONTENTS.get(array.dtype.kind, "float")
    kinds = {("number", "vector", "matrix")[min(array.ndim, 2)], content}
    if isinstance(value, np.bool_):
        kinds.add("NumPy's truth")
    if array.dtype.kind == "f" and np.any(array != np.trunc(array)):
        kinds.add("fraction")
    if array.dtype.kind == "f" and np.isnan(array).any():
        kinds.add("NaN")
    if {"vector", "integer"} <= kinds and len(np.unique(array)) < len(array):
        kinds.add("repeats")
    return kinds


@contextmanager
def watched(program: Program, see: Callable[[ast.AST, Any], Any]) -> Iterator[None]:
    """In a copy built in this block, each value goes through `see(expression, value)`."""
    sites = [site for tree in program.trees for site in sites_in(tree) if is_value(site)]
    nodes = [site.get() for site in sites]

    def seen(number: int) -> ast.expr:
        call = ast.Call(ast.Name("_see_", ast.Load()), [ast.Constant(number), nodes[number]], [])
        return at(nodes[number], call)

    program.hooks["_see_"] = lambda number, value: see(nodes[number], value)
    with replaced([(site, seen(number)) for number, site in enumerate(sites)]):
        yield


def watch(program: Program, run: Callable[[], object]) -> Kinds:
    """The kinds of value that each expression had during `run`. One that never ran has none."""
    kinds: Kinds = defaultdict(set)
    visits: Counter[ast.AST] = Counter()

    def see(node: ast.AST, value: Any) -> Any:
        visits[node] += 1
        if visits[node] <= 10:  # a long loop shows nothing new
            kinds[node] |= _kinds_of(value)
        return value

    with watched(program, see):
        run()
    return kinds
