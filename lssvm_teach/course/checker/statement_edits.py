"""Small edits of whole statements."""

import ast
from collections.abc import Iterator
from typing import Any

from lssvm_teach.course.checker.edits import (
    Edit,
    Rank,
    but,
    fill,
    other_operators,
)
from lssvm_teach.course.checker.program import Definition, Site, is_tick
from lssvm_teach.course.checker.watching import Kinds

_IN_PLACE = "An operator such as `+=` writes into the array, which every name for it then sees."
_INSIDE = "The indentation puts a line inside the loop, or the `if`, above it."
_ONCE = "A line before a loop runs once, so its value carries over from round to round."
_DROPPED = "This call returns a new value, and the line does not keep it."


def variables(tree: Definition, kinds: Kinds) -> dict[str, set[str]]:
    """The arguments, local names and attributes of `self`, with the kinds of their values."""
    nodes = list(ast.walk(tree))
    names: dict[str, set[str]] = {each.arg: set() for each in nodes if isinstance(each, ast.arg)}
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()):
                names.setdefault(name, set())
            case ast.Attribute(ast.Name("self"), name):
                names.setdefault(f"self.{name}", set()).update(kinds[node])
    for node in nodes:
        match node:
            case ast.Name(name) if name in names:
                names[name] |= kinds[node]
            case ast.Assign([ast.Name(name)], value):
                names[name] |= kinds[value]
    read = {each.id for each in nodes if isinstance(each, ast.Name) and kinds[each]}
    for name in names.keys() - read - {"_"}:
        if not name.startswith("self."):
            names[name] = (names[name] or {"number", "vector", "float"}) | {"unused"}
    return names


def _loaded(target: Any) -> Any:
    return but(target, ctx=ast.Load())


def _rewrites(line: ast.stmt) -> Iterator[tuple[ast.stmt, str]]:
    match line:
        case ast.AugAssign(target, op, value):
            yield ast.Assign([target], ast.BinOp(_loaded(target), op, value)), _IN_PLACE
            yield ast.Assign([target], value), ""
            yield from ((but(line, op=other), why) for other, why in other_operators(op))
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for op in (ast.Add(), ast.Sub()):
                yield ast.Assign([target], ast.BinOp(_loaded(target), op, value)), ""
        case ast.Expr(ast.Call(function, arguments) as value):
            for name in [*arguments[:2], getattr(function, "value", None)]:
                if isinstance(name, ast.Name):
                    yield ast.Assign([but(name, ctx=ast.Store())], value), _DROPPED
        case ast.Break():
            yield ast.Continue(), ""
        case ast.Continue():
            yield ast.Break(), ""
        case ast.If(test):
            yield but(line, test=fill("not a", a=test)), ""


def _needs_the_loop(line: ast.stmt, loop: ast.stmt) -> bool:
    """Whether it reads what each round sets anew. Outside the loop it could pass only by chance."""
    if not isinstance(loop, ast.For):
        return False
    anew = _names(loop.target)
    for each in loop.body[:-1]:
        match each:
            case ast.Assign([ast.Name(name)], value) if name not in _names(value):
                anew.add(name)
    return bool(anew & _names(line))


def _names(code: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(code) if isinstance(each, ast.Name)}


def block_edits(site: Site) -> Iterator[Edit]:
    """The edits of a list of statements: one is rewritten, removed, moved or indented."""
    block = site.get()
    for i, line in enumerate(block):
        if is_tick(line):
            continue
        before, after = block[:i], block[i + 1 :]
        for new, why in _rewrites(line):
            new = ast.fix_missing_locations(ast.copy_location(new, line))
            words = f"write `{ast.unparse(new).splitlines()[0]}`"
            yield Edit(site, line, [*before, new, *after], Rank.RESHAPE, why, words)
        if isinstance(line, ast.Assign | ast.AugAssign) and len(block) > 1:
            yield Edit(site, line, before + after, Rank.REMOVE)
            if after and isinstance(loop := after[0], ast.For) and isinstance(line, ast.Assign):
                tick, *body = loop.body
                inside = [*before, but(loop, body=[tick, line, *body]), *after[1:]]
                yield Edit(site, line, inside, Rank.SWAP, _ONCE, "move it into the loop")
            if after:
                swapped = [*before, after[0], line, *after[1:]]
                yield Edit(site, line, swapped, Rank.RENAME)
        if isinstance(line, ast.For | ast.While | ast.If) and not line.orelse:
            *kept, last = line.body
            if kept and not is_tick(last) and not _needs_the_loop(last, line):
                moved = [*before, but(line, body=kept), last, *after]
                yield Edit(site, last, moved, Rank.SWAP, _INSIDE, "indent it one level less")
            if after:
                moved = [*before, but(line, body=[*line.body, after[0]]), *after[1:]]
                yield Edit(site, after[0], moved, Rank.RESHAPE)
