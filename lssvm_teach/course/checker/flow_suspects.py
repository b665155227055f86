"""What an answer's loops and variables do without any error, though a learner seldom wants it."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lssvm_teach.course.checker.program import Definition
from lssvm_teach.course.checker.watching import Kinds

_START = re.compile(r"0(\.0)?|-1(\.0)?|.*inf.*")


def in_the_flow(function: Definition, kinds: Kinds) -> Iterator[tuple[str, int]]:
    """Each thing that was found in one function, with its line."""
    node: Any
    for node in ast.walk(function):
        match node:
            case ast.For():
                yield from _in_a_loop(node, function)
            case ast.If(ast.Compare(_, _, [ast.Name(name)]), [ast.Assign(), *_]):
                if _is_a_fixed_start(function, name):
                    yield f"`{name}` never changes from its first value.", node.lineno
            case ast.Assign([ast.Name(new)], ast.Name(old)):
                is_array = kinds[node.value] & {"vector", "matrix"}
                if is_array and _is_changed_and_read(function, node, {new, old}):
                    words = f"`{new}` is not a copy of `{old}`. A change to an entry shows in both."
                    yield words, node.lineno
    arguments = function.args.args[::-1]
    for argument, default in zip(arguments, function.args.defaults[::-1]):
        if isinstance(default, ast.List | ast.Dict):
            words = f"the default of `{argument.arg}` is made only once, so all calls share it."
            yield words, default.lineno


def _in_a_loop(loop: ast.For, function: Definition) -> Iterator[tuple[str, int]]:
    inside = [node for line in loop.body for node in ast.walk(line)]
    jumps = {type(node) for node in inside} & {ast.Break, ast.Continue}
    if isinstance(loop.body[-1], ast.Return) and ast.Continue not in jumps:
        words = "the loop has a `return` inside it, which ends the function in the first round."
        yield words, loop.lineno
    later = [each for each in _names(function) if each.lineno > (loop.end_lineno or 0)]
    for variable in _names(loop.target):
        uses = _named(variable.id, inside)
        after = _named(variable.id, later)
        is_read_after = bool(after) and not any(map(_is_stored, after))
        if is_read_after and not uses and not jumps:
            words = f"`{variable.id}` has only its last value, as the line is outside the loop."
            yield words, after[0].lineno
        stores = [each for each in uses if _is_stored(each)]
        if stores and not is_read_after and _is_never_read(stores[0], uses, loop):
            words = f"`{variable.id}` gets a new value, but that is not stored anywhere else."
            yield words, stores[0].lineno


def _is_never_read(store: ast.Name, uses: list[ast.Name], loop: ast.For) -> bool:
    """Whether a plain assignment to a loop's variable is followed only by other assignments."""
    assignments = [each for each in ast.walk(loop) if isinstance(each, ast.Assign)]
    own = [each for each in assignments if any(use in each.targets for use in uses)]
    in_own = {node for each in own for node in ast.walk(each)}
    if sum(isinstance(each, ast.For | ast.While) for each in ast.walk(loop)) > 1:
        return False  # an inner loop can come back to an earlier line
    return all(each in in_own for each in uses if each.lineno >= store.lineno)


def _is_changed_and_read(function: Definition, alias: ast.Assign, pair: set[str]) -> bool:
    """Whether entries are next written through one of two names, and the other is read later."""
    later = [each for each in _names(function) if each.id in pair and each.lineno > alias.lineno]
    in_place = [each for each in map(_written_in_place, ast.walk(function)) if each in later]
    if not in_place:
        return False
    first = min(in_place, key=lambda each: each.lineno)
    if any(_is_stored(each) and each.lineno < first.lineno for each in later):
        return False  # one of the names has been given another array by then
    after = [each for each in later if each.id != first.id and each.lineno >= first.lineno]
    return not all(map(_is_stored, after))


def _written_in_place(node: ast.AST) -> Any:
    """The `a` of `a[i] = b` or of `a += b`."""
    match node:
        case ast.Subscript(array, _, ast.Store()) | ast.AugAssign(array):
            return array


def _is_a_fixed_start(function: Definition, name: str) -> bool:
    """Whether a variable is set only once, to what a search for the best would start from."""
    stores = [each for each in _named(name, ast.walk(function)) if _is_stored(each)]
    values = [
        value
        for line in ast.walk(function)
        if isinstance(line, ast.Assign)
        for target, value in zip(items(line.targets[0]), items(line.value))
        if target in stores
    ]
    return len(stores) == len(values) == 1 and bool(_START.fullmatch(ast.unparse(values[0])))


def _names(code: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(code) if isinstance(node, ast.Name)]


def _named(name: str, nodes: Iterable[ast.AST]) -> list[ast.Name]:
    found = (node for node in nodes if isinstance(node, ast.Name) and node.id == name)
    return sorted(found, key=lambda node: node.lineno)


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


def items(node: ast.expr) -> list[ast.expr]:
    """The parts of a tuple, or else the expression alone."""
    return node.elts if isinstance(node, ast.Tuple) else [node]
