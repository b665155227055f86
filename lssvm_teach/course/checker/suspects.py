"""What an answer does without any error, though a learner seldom wants it."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from lssvm_teach.course.checker.flow_suspects import in_the_flow, items
from lssvm_teach.course.checker.program import Program
from lssvm_teach.course.checker.watching import Kinds

_ARRAYS = {"vector", "list"}
_SIZE = re.compile(r"len\(|shape|size")


def silent_traps(program: Program, kinds: Kinds) -> Iterator[tuple[str, int]]:
    """What NumPy or Python silently did that a learner seldom wants, and in which line."""
    node: Any
    for tree in program.trees:
        for node in ast.walk(tree):
            words = _in_storing(node, kinds) or _in_arrays(node, kinds) or _in_lists(node, kinds)
            if words:
                yield f"In line {node.lineno}, {words}", node.lineno
        yield from ((f"In line {line}, {words}", line) for words, line in in_the_flow(tree, kinds))


def _code(node: ast.AST) -> str:
    return f"`{ast.unparse(node)}`"


def _in_storing(node: ast.AST, kinds: Kinds) -> str:
    match node:
        case ast.Subscript(ast.Subscript(_, index) as chosen, _, ast.Store()) if any(
            kinds[each] & _ARRAYS for each in items(index)
        ):
            return (
                f"{_code(chosen)} is a copy, because its index is an array. What you store in it "
                "does not reach the original."
            )
        case ast.AugAssign(ast.Subscript(_, ast.Tuple([index, ast.Slice()]) | index)) if (
            "repeats" in kinds[index]
        ):
            return (
                f"{_code(index)} holds an index more than once, and the line changes that entry "
                "only once. `np.add.at` counts every repeat."
            )
        case ast.Assign([ast.Subscript(array)], value) if (
            "text" in kinds[array] and "fraction" in kinds[value]
        ):
            return (
                f"{_code(array)} has the type of the array that it was made from. If that holds "
                "text or integers, a number that you store in it is cut short."
            )
        case ast.Assign([ast.Subscript(array)], value) | ast.AugAssign(
            ast.Subscript(array), _, value
        ) if (
            "integer" in kinds[array] and "float" not in kinds[array] and "fraction" in kinds[value]
        ):
            return (
                f"{_code(array)} is an array of integers, so it drops the fractional part of what "
                "you store in it."
            )
        case ast.Assign([ast.Name() as a, ast.Name() as b], ast.Call() as value) if (
            kinds[value] & _ARRAYS
        ):
            return f"{_code(a)} and {_code(b)} become two names for one array."
        case ast.Assign(_, value) if ast.unparse(value).startswith("+"):
            return "`=+` replaces the old value. `+=` adds to it."
        case ast.Expr(ast.Compare(_, [ast.Eq()])):
            return f"{_code(node)} only compares, and stores nothing. An assignment has one `=`."
        case ast.Expr(ast.BinOp() | ast.UnaryOp()):
            return f"{_code(node)} computes a value, and stores it nowhere."
    return ""


def _in_arrays(node: ast.AST, kinds: Kinds) -> str:
    match node:
        case ast.Call(ast.Name("len"), [ast.Compare() as mask]) | ast.Compare(
            ast.Call(ast.Name("len"), [ast.Name() as mask]), _, [ast.Constant(0)]
        ) if "mask" in kinds[mask]:
            return f"`len` counts every entry of {_code(mask)}, whether it is True or False."
        case ast.Call(ast.Name("len"), [found]) if "tuple of one" in kinds[found]:
            return (
                f"{_code(found)} is a tuple with one array for each axis, so `len` counts the axes."
            )
        case ast.Compare(value, [ast.Is() | ast.IsNot()], [ast.Constant(bool())]) if (
            "NumPy's truth" in kinds[value]
        ):
            return (
                f"{_code(value)} is NumPy's own True or False. `is` takes it for another object "
                "than Python's, whatever its value. Test it directly, or with `not`."
            )
        case ast.Compare(_, _, [ast.Constant(bool())]):
            return ""  # it is meant to see only True or False
        case ast.Compare(row, [ast.In() | ast.NotIn()], [table]) if (
            "vector" in kinds[row] and "matrix" in kinds[table]
        ):
            return (
                f"`in` finds {_code(row)} in {_code(table)} as soon as one entry agrees. It does "
                "not compare whole rows."
            )
        case ast.Compare(ast.Call(ast.Attribute(_, "any" | "all" as name)), [_]):
            return f"`{name}` comes before the comparison, which then sees only True or False."
        case ast.Call(ast.Attribute(ast.Name("np"), "max" | "min" as name), [_, ast.Constant(0)]):
            return f"the 0 in `np.{name}` is an axis, and not a number to compare with."
        case ast.UnaryOp(ast.Invert(), value) if "integer" in kinds[value]:
            return (
                f"{_code(value)} holds integers, so `~` turns each k into −k − 1. It means “not” "
                "only for True and False."
            )
        case ast.BinOp(a, ast.MatMult(), b) if "mask" in kinds[a] & kinds[b]:
            return "both sides of `@` hold True and False, so the result does too. It is no count."
        case ast.BinOp(a, ast.Add(), b) if _is_a_mask(kinds[a]) and _is_a_mask(kinds[b]):
            return "both sides of `+` hold True and False, so it means “or”. It never gives 2."
        case ast.Call(ast.Attribute(owner, "argsort" | "argmax" | "argmin" as name), given) if any(
            "NaN" in kinds[each] for each in [owner, *given]
        ):
            return f"`{name}` is given NaN, and does not skip it."
        case ast.BinOp(a, ast.Mult() | ast.Sub() | ast.Add(), b):
            for side, other in [(a, b), (b, a)]:
                is_turned = getattr(side, "attr", "") == "T" and "vector" in kinds[side]
                if is_turned and "number" not in kinds[other]:
                    return (
                        f"the `.T` in {_code(side)} does nothing, because that array has only "
                        "one axis."
                    )
    return ""


def _is_a_mask(kind: set[str]) -> bool:
    return "mask" in kind and "number" not in kind


def _in_lists(node: ast.AST, kinds: Kinds) -> str:
    match node:
        case ast.BinOp(ast.List([_, _, *_]), ast.Mult()):
            return f"{_code(node)} repeats the whole list, so its entries take turns."
        case ast.BinOp(ast.List([item]), ast.Mult()) if kinds[item] & {"dict", *_ARRAYS}:
            return (
                f"{_code(node)} holds the same object many times, so a change to one entry shows "
                "in all of them."
            )
        case ast.BinOp(array, ast.Add(), ast.List([_])) if "vector" in kinds[array]:
            return (
                f"{_code(array)} is an array, so `+` adds the list's number to every entry, and "
                "does not append it."
            )
        case ast.Call(ast.Name("zip"), arguments) if any(map(_is_a_set, arguments)):
            return "`zip` pairs a set with something else, but a set is in no particular order."
    return ""


def _is_a_set(node: ast.AST) -> bool:
    return ast.unparse(node).startswith("set(")


def unused_names(program: Program) -> list[str]:
    """The arguments of a function, and the results that it computes, which it never reads."""
    if program.functions[0] is not program.answer:
        return []
    tree = program.trees[0]
    required = tree.args.args[: len(tree.args.args) - len(tree.args.defaults)]
    names, read = [each.arg for each in required], set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Load()) | ast.AugAssign(ast.Name(name)):
                read.add(name)
            # A size that is not needed does no harm, and nor does a call's extra result.
            case ast.Assign([target], value) if not _SIZE.search(ast.unparse(value)):
                if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Call)):
                    names += [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
    return [name for name in dict.fromkeys(names) if name not in read and name[0] != "_"]
