"""Small edits of one expression, each of which undoes a usual slip."""

import ast
import builtins
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations
from typing import Any

from lssvm_teach.course.checker.program import Site
from lssvm_teach.course.checker.watching import Kinds, is_value


class Rank(IntEnum):
    """The order in which edits are tried. An early one is more often the true slip."""

    SWAP = 0
    RESHAPE = 1
    REMOVE = 2
    RENAME = 3
    ADJUST = 4
    EXTEND = 5


@dataclass(frozen=True)
class Edit:
    """`new` in the place of what `site` holds. `old` is the code to quote."""

    site: Site
    old: Any
    new: Any
    rank: Rank
    why: str = ""  # what NumPy or Python does with the old code
    words: str = ""  # the change, if quoting the new code would not show it

    def adds(self) -> bool:
        """Whether it keeps the old code, and puts more around it for no known reason."""
        is_kept = isinstance(self.new, ast.AST) and self.old in set(ast.walk(self.new))
        return is_kept and not self.why

    def drops(self, code: Any) -> bool:
        """Whether it takes away all of this code."""
        if not isinstance(self.new, ast.AST):
            return False
        return code in ast.walk(self.old) and code not in ast.walk(self.new)

    def may_be_a_trick(self) -> bool:
        """Whether it is the sort of edit that can make up for a slip in another line."""
        return not self.why and self.rank >= Rank.ADJUST

    def changes_the_formula(self) -> bool:
        """Whether it gives other mathematics, which a second edit could turn back."""
        return not self.why or self.why in (_PRODUCTS, _OUTER, _COLUMN, _AXIS, _ALONG, _DIAGONAL)

    def undoes_a_trap(self) -> bool:
        """Brackets do not count: they can be moved in so many ways that some work by chance."""
        return bool(self.why) and self.why != _BRACKETS


Option = tuple[Any, Rank, str]
Variables = dict[str, set[str]]  # the names in a function, with their kinds

_NUMERIC = {"integer", "float"}
_PRODUCTS = "`*` multiplies entry by entry, and `@` is the matrix product, which also adds up."
_OUTER = "`*` and `@` do not make a matrix from two vectors, even with `.T`."
_COLUMN = "A vector has one axis, and is broadcast as a row unless it is given a second."
_MAXIMUM = "`max` and `min` give one extreme. `np.maximum` and `np.minimum` work entry by entry."
_AXIS = "`axis` names the axis that disappears."
_ALONG = "`axis` says along which axis it works: 0 is down the rows, and 1 across the columns."
_INTEGERS = "An array keeps its type. One of integers, booleans or text cannot hold other numbers."
_MASKS = "`and`, `or` and `not` take single values. `&`, `|` and `~` work entry by entry."
_DIAGONAL = "A number or a vector that is added to a matrix reaches more than its diagonal."
_PAIRS = "Two arrays of indices are taken in pairs, so they give single entries and not a block."
_WHOLE_COLUMNS = "`:` beside an array of indices selects whole columns, and not one entry per row."
_BY_ROWS = "NumPy reads and fills an array row by row, unless it is given `order='F'`."
_BRACKETS = "Python does `**` first, then `*`, `/` and `@` from left to right, then `+` and `-`."

_OPERATORS: dict[type, dict[type, str]] = {
    ast.Add: {ast.Sub: "", ast.Mult: ""},
    ast.Sub: {ast.Add: ""},
    ast.Mult: {ast.MatMult: _PRODUCTS, ast.Div: "", ast.Add: ""},
    ast.MatMult: {ast.Mult: _PRODUCTS},
    ast.Div: {ast.Mult: ""},
    ast.FloorDiv: {ast.Div: "`//` rounds down to a whole number."},
    ast.BitAnd: {ast.BitOr: ""},
    ast.BitOr: {ast.BitAnd: ""},
}
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_EXTREMES = {"max": "maximum", "min": "minimum"}
_CONFUSED = [
    names.split()
    for names in (
        *("max min", "maximum minimum", "argmax argmin", "max argmax", "min argmin", "any all"),
        *("sum mean", "sum max", "sum cumsum", "mean median", "std var", "floor ceil round"),
        *("zeros ones", "empty zeros", "zeros_like ones_like", "ones eye", "log log10 log2"),
        *("dot outer", "dot multiply", "sqrt square", "sort argsort", "hstack vstack column_stack"),
        *("remove pop", "append extend", "fit_transform transform", "repeat tile", "triu tril"),
        *("predict decision_function", "diag trace", "linspace logspace", "eig eigh"),
        *("squeeze ravel", "len sum"),
    )
]
_REDUCTIONS = {"sum", "mean", "max", "min", "std", "var", "argmax", "argmin", "any", "all"}
_AXIS_COMES_NEXT = _REDUCTIONS | {"sort", "argsort", "cumsum"}  # after the array, with no keyword
_KEEP_THE_AXIS = {"sort", "argsort", "cumsum", "unique"}
_KEEP_THE_AXIS |= {"append", "concatenate", "delete", "insert"}
_REDUCTIONS |= {"norm", "median", "average", *_KEEP_THE_AXIS}
_MAKERS = {"zeros_like", "ones_like", "empty_like", "full_like", "full", "array", "asarray"}


@cache
def _parsed(template: str) -> ast.expr:
    return ast.parse(template, mode="eval").body


def fill(template: str, **parts: Any) -> Any:
    """The expression `template`, with trees in the place of its one-letter names."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(each) for each in node]
        if isinstance(node, ast.Name) and node.id in parts:
            return parts[node.id]
        if not isinstance(node, ast.AST):
            return node
        return type(node)(**{field: filled(held) for field, held in ast.iter_fields(node)})

    return filled(_parsed(template))


def but(node: Any, **fields: Any) -> Any:
    """A node that is the same but for these fields."""
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def other_operators(operator: ast.AST) -> Iterator[tuple[Any, str]]:
    return ((kind(), why) for kind, why in _OPERATORS.get(type(operator), {}).items())


def _swaps(items: list[Any]) -> Iterator[list[Any]]:
    for i, j in combinations(range(min(len(items), 5)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield swapped


def _of_arithmetic(node: ast.BinOp, kinds: Kinds) -> Iterator[Option]:
    a, op, b = node.left, node.op, node.right
    for other, why in other_operators(op):
        if not (isinstance(other, ast.Mult) and getattr(b, "value", None) == 1):  # a removal
            yield but(node, op=other), Rank.SWAP, why
    if isinstance(op, ast.Div) and "integer" in kinds[a] & kinds[b]:
        yield but(node, op=ast.FloorDiv()), Rank.ADJUST, "`/` always gives a float."
    is_doubling = isinstance(op, ast.Mult) and getattr(b, "value", None) == 2
    if is_doubling or isinstance(op, ast.BitXor):
        yield but(node, op=ast.Pow()), Rank.SWAP, "In Python a power is `**`."
    if isinstance(op, ast.Pow) and "matrix" in kinds[a] and ast.unparse(b) == "-1":
        why = "`**` works entry by entry, so it does not invert a matrix."
        yield fill("_np_.linalg.inv(a)", a=a), Rank.SWAP, why
    if isinstance(op, ast.Sub | ast.Div | ast.MatMult):
        yield but(node, left=b, right=a), Rank.SWAP, ""
    if isinstance(op, ast.Mult) and "number" in kinds[a]:
        yield fill("b / a", a=a, b=b), Rank.SWAP, ""
    if isinstance(op, ast.Mult | ast.MatMult) and "vector" in kinds[a] & kinds[b]:
        yield fill("_np_.outer(a, b)", a=a, b=b), Rank.SWAP, _OUTER
    if isinstance(op, ast.Add | ast.Sub) and "matrix" in kinds[a] and "matrix" not in kinds[b]:
        named = [each for each in ast.walk(a) if isinstance(each, ast.Name)]
        like = next((each for each in named if "matrix" in kinds[each]), a)  # shorter to quote
        for square in dict.fromkeys([like, a]):
            diagonal = fill("b * _np_.eye(len(a))", a=square, b=b)
            yield but(node, right=diagonal), Rank.SWAP, _DIAGONAL
    if isinstance(op, ast.Div | ast.Mult) and "matrix" in kinds[b] and "vector" in kinds[a]:
        yield fill("_np_.linalg.solve(b, a)", a=a, b=b), Rank.ADJUST, ""
    is_half_power = isinstance(op, ast.Div) and isinstance(b, ast.Constant)
    # A tower of powers is slow.
    if isinstance(a, ast.BinOp) and (is_half_power or not isinstance(a.op, ast.Pow)):
        yield but(a, right=but(node, left=a.right)), Rank.RESHAPE, _BRACKETS
    if isinstance(b, ast.BinOp) and not isinstance(op, ast.Pow):
        yield but(b, left=but(node, right=b.left)), Rank.RESHAPE, _BRACKETS
    match b:
        case ast.BinOp(_, _, ast.BinOp(base, ast.Pow()) as power):  # `1 + x @ z ** 2`
            yield but(power, left=but(node, right=but(b, right=base))), Rank.RESHAPE, _BRACKETS
    if isinstance(a, ast.Call):
        yield from ((each, Rank.RESHAPE, "") for each in _moved_inside(node, a))
    yield a, Rank.REMOVE, ""
    yield b, Rank.REMOVE, ""


def _moved_inside(outer: ast.BinOp, call: ast.Call) -> Iterator[ast.Call]:
    """With any operator: `f(x) ** 2` as `f(x ** 2)`, and `x.f() ** 2` as `(x ** 2).f()`."""
    if call.args:
        yield but(call, args=[but(outer, left=call.args[0]), *call.args[1:]])
    if isinstance(call.func, ast.Attribute) and not call.args:
        yield but(call, func=but(call.func, value=but(outer, left=call.func.value)))


def _of_call(node: ast.Call, kinds: Kinds) -> Iterator[Option]:
    function, arguments = node.func, node.args
    field = "attr" if isinstance(function, ast.Attribute) else "id"
    name, owner = getattr(function, field, ""), getattr(function, "value", None)
    for other in dict.fromkeys(each for group in _CONFUSED if name in group for each in group):
        if other != name:
            yield but(node, func=but(function, **{field: other})), Rank.SWAP, ""
    if name in _EXTREMES and len(arguments) == 2:
        yield but(node, func=fill(f"_np_.{_EXTREMES[name]}")), Rank.SWAP, _MAXIMUM
    if getattr(owner, "id", "") == "math" or (owner is None and name in _REDUCTIONS):
        yield but(node, func=fill(f"_np_.{name}")), Rank.SWAP, ""
    of_axis = _ALONG if name in _KEEP_THE_AXIS else _AXIS
    additions = [("dtype", "float", _INTEGERS)] * (name in _MAKERS)
    if name in _REDUCTIONS:
        additions += [("axis", axis, of_axis) for axis in ("0", "1", "-1")]
        additions += [("keepdims", "True", _COLUMN)]
    ends_with_axis = owner and len(arguments) == (2 if getattr(owner, "id", "") == "np" else 1)
    match arguments:
        case [*array, ast.Constant(0 | 1 as axis)] if name in _AXIS_COMES_NEXT and ends_with_axis:
            yield but(node, args=[*array, ast.Constant(1 - axis)]), Rank.SWAP, of_axis
    if name in ("std", "var"):
        additions += [("ddof", "1", "")]
    if name in ("reshape", "ravel", "flatten"):
        additions += [("order", "'F'", _BY_ROWS)]
    if name == "sorted":
        additions += [("reverse", "True", "")]
    for keyword, value, why in additions:
        others = [each for each in node.keywords if each.arg != keyword]
        if f"{keyword}={value}" not in map(ast.unparse, node.keywords):
            yield but(node, keywords=[*others, ast.keyword(keyword, fill(value))]), Rank.SWAP, why
    for dropped in node.keywords:
        others = [each for each in node.keywords if each is not dropped]
        reasons = {"axis": of_axis, "dtype": _INTEGERS * ("integer" in kinds[node])}
        yield but(node, keywords=others), Rank.SWAP, reasons.get(dropped.arg or "", "")
    yield from ((but(node, args=swapped), Rank.RESHAPE, "") for swapped in _swaps(arguments))
    if len(arguments) == 2:
        yield but(node, args=[ast.Tuple(arguments, ast.Load())]), Rank.RESHAPE, ""
    if name == "range" and len(arguments) == 1:
        yield but(node, args=[fill("1"), *arguments]), Rank.ADJUST, ""
    if name == "range" and len(arguments) == 1 and "len" in ast.unparse(node):
        yield from ((each, Rank.REMOVE, "") for each in getattr(arguments[0], "args", []))
    if name == "reshape" and owner and "matrix" in kinds[owner]:
        why = "`reshape` keeps the entries in their order. It does not swap rows and columns."
        yield fill("a.T", a=owner), Rank.SWAP, why
    if name == "matrix_power" and len(arguments) == 2:
        why = "`matrix_power` repeats the matrix product, and `**` works entry by entry."
        yield fill("a ** b", a=arguments[0], b=arguments[1]), Rank.SWAP, why
    if arguments and "dict" in kinds[arguments[-1]]:
        keywords = [*node.keywords, ast.keyword(None, arguments[-1])]
        why = "Without `**`, the whole dict is passed as one argument."
        yield but(node, args=arguments[:-1], keywords=keywords), Rank.SWAP, why
    if name == "reversed" and arguments:
        why = "`reversed` gives the same order backwards. It does not sort."
        yield fill("sorted(a, reverse=True)", a=arguments[0]), Rank.SWAP, why
    if name == "len" and arguments and "matrix" in kinds[arguments[0]]:
        yield fill("a.shape[1]", a=arguments[0]), Rank.RESHAPE, ""
    yield from _reordered(node, kinds)


def _subject(call: ast.Call, kinds: Kinds) -> tuple[Any, Callable[[Any], ast.Call]]:
    """The `x` of `x.f()` or of `f(x)`, and a function that makes the call on something else."""
    function = call.func
    if isinstance(function, ast.Attribute) and kinds[function.value] - {"other"}:
        return function.value, lambda new: but(call, func=but(function, value=new))
    return next(iter(call.args), None), lambda new: but(call, args=[new, *call.args[1:]])


def _reordered(node: ast.Call, kinds: Kinds) -> Iterator[Option]:
    """The call left out, or made before the operation inside it."""
    subject, outer = _subject(node, kinds)
    if isinstance(subject, ast.BinOp):
        yield but(subject, left=outer(subject.left)), Rank.RESHAPE, ""
    if isinstance(subject, ast.Call):
        innermost, inner = _subject(subject, kinds)
        if innermost:
            yield inner(outer(innermost)), Rank.RESHAPE, ""
    yield from ((each, Rank.REMOVE, "") for each in [subject, *node.args[1:2]] if each)


def _of_syntax(node: Any, kinds: Kinds) -> Iterator[Option]:
    """The edits that depend on what sort of expression this is."""
    match node:
        case ast.BinOp():
            yield from _of_arithmetic(node, kinds)
        case ast.Call():
            yield from _of_call(node, kinds)
        case ast.Compare(a, [op], [b]):
            for kind in _COMPARISONS:
                if not isinstance(op, kind):
                    yield but(node, ops=[kind()]), Rank.SWAP, ""
            if isinstance(op, ast.Eq):
                why = "Rounding makes computed floats differ a little, and `==` sees that."
                yield fill("_np_.isclose(a, b)", a=a, b=b), Rank.RESHAPE, why
        case ast.Compare(a, [first, second], [b, c]):
            halves = ast.Compare(a, [first], [b]), ast.Compare(b, [second], [c])
            yield fill("a & b", a=halves[0], b=halves[1]), Rank.SWAP, _MASKS
        case ast.BoolOp(op, [a, b]):
            is_and = isinstance(op, ast.And)
            yield but(node, op=ast.Or() if is_and else ast.And()), Rank.SWAP, ""
            yield fill("a & b" if is_and else "a | b", a=a, b=b), Rank.SWAP, _MASKS
        case ast.UnaryOp(op, a):
            yield a, Rank.SWAP, ""
            if isinstance(op, ast.Not) and kinds[a] & {"vector", "matrix"}:
                yield fill("~a", a=a), Rank.SWAP, _MASKS
        case ast.IfExp(_, a, b):
            yield but(node, body=b, orelse=a), Rank.SWAP, ""
        case ast.Constant(bool(value)):
            yield ast.Constant(not value), Rank.SWAP, ""
        case ast.Constant(int(value) | float(value)):
            if isinstance(value, int):
                yield ast.Constant(float(value)), Rank.ADJUST, _INTEGERS
            others = [value + 1, value - 1, -value, *([value / 2, 1 / value] if value else [])]
            yield from ((ast.Constant(each), Rank.RESHAPE, "") for each in dict.fromkeys(others))
        case ast.Constant("euclidean" | "sqeuclidean" | "cityblock"):
            for metric in ("euclidean", "sqeuclidean", "cityblock"):
                yield ast.Constant(metric), Rank.SWAP, ""
        case ast.Name("int"):
            yield but(node, id="float"), Rank.SWAP, _INTEGERS
        case ast.Attribute(a, "size") | ast.Attribute(a, "shape"):
            yield fill("len(a)", a=a), Rank.RESHAPE, ""
        case ast.Attribute(a, "T"):
            yield a, Rank.SWAP, ""
            if "vector" in kinds[a]:
                yield fill("a[:, None]", a=a), Rank.SWAP, f"{_COLUMN} `.T` does not do that."
        case ast.Attribute() if "method" in kinds[node]:
            yield fill("a()", a=node), Rank.SWAP, "Without brackets, a method is not called."
        case ast.Tuple(items) | ast.List(items):
            yield from ((but(node, elts=each), Rank.SWAP, "") for each in _swaps(items))
        case ast.Subscript(a, index):
            yield from _of_index(node, a, index, kinds)


def _of_index(node: ast.Subscript, a: ast.expr, index: Any, kinds: Kinds) -> Iterator[Option]:
    match index:
        case ast.Tuple([i, j]) if "vector" in kinds[i] & kinds[j]:
            yield but(node, slice=fill("_np_.ix_(i, j)", i=i, j=j)), Rank.SWAP, _PAIRS
        case ast.Tuple([ast.Slice(None, None, None), j]) if {"vector", "integer"} <= kinds[j]:
            pairs = fill("(_np_.arange(len(a)), j)", a=a, j=j)
            yield but(node, slice=pairs), Rank.SWAP, _WHOLE_COLUMNS
        case ast.Slice():
            for other in ("a[1:]", "a[:-1]"):
                yield but(node, slice=fill(other).slice), Rank.RESHAPE, ""
            if index.upper and index.lower:
                yield but(node, slice=but(index, upper=None)), Rank.RESHAPE, ""
            if index.upper and not index.lower:
                yield but(node, slice=fill("a[-b:]", b=index.upper).slice), Rank.RESHAPE, ""
            yield but(node, slice=but(index, lower=index.upper, upper=index.lower)), Rank.SWAP, ""
    if "matrix" in kinds[a] and not isinstance(index, ast.Tuple):
        yield but(node, slice=fill("a[:, i]", i=index).slice), Rank.RESHAPE, ""
        yield but(node, slice=fill("_np_.ix_(i, i)", i=index)), Rank.RESHAPE, ""
    if isinstance(node.ctx, ast.Load) and kinds[a] - {"other"}:  # `np.r_` alone has no end
        yield a, Rank.REMOVE, ""


def _is_written_as_a_list(node: ast.expr) -> bool:
    """Such as `[x]` or `[x] * n`, which repeats on purpose."""
    return isinstance(node, ast.List) or isinstance(getattr(node, "left", None), ast.List)


def _wrappers(site: Site, kind: set[str]) -> Iterator[tuple[str, Rank, str]]:
    """What may be missing around a value `a` of this kind."""
    if "list" in kind and isinstance(site.parent, ast.For):
        yield "list(a)", Rank.SWAP, "A loop loses its place in a list that changes meanwhile."
    elif "list" in kind and not _is_written_as_a_list(site.get()):
        yield "_np_.asarray(a)", Rank.RESHAPE, "A list does not do arithmetic as an array does."
    if "iterator" in kind:
        yield "list(a)", Rank.SWAP, "An iterator gives its items once, and is then empty."
    if "tuple of one" in kind:
        yield "a[0]", Rank.SWAP, "This is a tuple that holds the array, and not the array itself."
    if "matrix" in kind:
        yield from ((each, Rank.RESHAPE, "") for each in ("a.T", "a.ravel()", "_np_.diag(a)"))
        yield from ((each, Rank.ADJUST, "") for each in ("a.sum(axis=-1)", "_np_.linalg.inv(a)"))
    if "vector" in kind:
        yield "a[:, None]", Rank.RESHAPE, _COLUMN
        yield from ((each, Rank.RESHAPE, "") for each in ("a[None, :]", "_np_.diag(a)"))
        yield "a[0]", Rank.RESHAPE, ""
        yield from ((each, Rank.ADJUST, "") for each in ("a[::-1]", "a[1:]", "a.max()", "a.mean()"))
        yield "_np_.sort(a)", Rank.ADJUST, ""
        if "integer" in kind and (site.field == "slice" or isinstance(site.parent, ast.Tuple)):
            yield "a.astype(bool)", Rank.RESHAPE, "As an index, 0 and 1 are positions, not a mask."
        if "fraction" not in kind:  # labels, perhaps
            yield from ((each, Rank.ADJUST, "") for each in ("2 * a - 1", "a == 1"))
    if kind & {"dict", "list"} and isinstance(site.parent, ast.Assign):
        yield "a.copy()", Rank.RESHAPE, "A second name for a dict or a list is not a copy."
    if kind & {"vector", "matrix"}:
        yield "a.copy()", Rank.RESHAPE, "A second name for an array, or a slice, is not a copy."
        if "integer" in kind:
            yield "a.astype(float)", Rank.RESHAPE, _INTEGERS
        if "mask" in kind:
            yield "~a", Rank.SWAP, ""
        yield "a.sum()", Rank.ADJUST, ""
        yield "a - a.mean(axis=0)", Rank.EXTEND, ""
    if "integer" in kind:
        yield from ((each, Rank.RESHAPE, "") for each in ("a + 1", "a - 1"))
    if {"float", "number"} <= kind and "fraction" not in kind:
        yield "int(a)", Rank.RESHAPE, ""
    if kind & _NUMERIC:
        for each in ("-a", "abs(a)", "a ** 2", "_np_.sqrt(a)", "2 * a", "a / 2", "1 / a"):
            yield each, Rank.ADJUST, ""
        yield from ((each, Rank.EXTEND, "") for each in ("_np_.maximum(a, 0)", "1 - a"))


def _as_one_truth(site: Site, kind: set[str]) -> Iterator[Option]:
    """Only where one True or False is expected: as an index, it can pass by a trick."""
    is_condition = site.field == "test" or isinstance(site.parent, ast.BoolOp | ast.UnaryOp)
    is_whole_value = isinstance(site.parent, ast.Assign | ast.Return)
    if "mask" in kind and "number" not in kind and (is_condition or is_whole_value):
        yield from ((fill(each, a=site.get()), Rank.SWAP, "") for each in ("a.any()", "a.all()"))


def _family(kind: set[str]) -> set[str]:
    return kind & {"number", "vector", "matrix", "list", "other"}


def _with_variables(site: Site, kind: set[str], names: Variables) -> Iterator[Option]:
    """Another variable in the place of this one."""
    node = site.get()
    if isinstance(node, ast.Name | ast.Attribute | ast.Constant):
        is_variable = ast.unparse(node) in names
        for name, other in names.items():
            is_alike = _family(other) & _family(kind) or not kind
            if is_alike and name != ast.unparse(node) and (is_variable or "other" not in kind):
                yield fill(name), Rank.RENAME, ""


def _with_one_more_argument(node: ast.expr, names: Variables) -> Iterator[Option]:
    """A helper that was left to use its default."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if hasattr(builtins, node.func.id):  # `dict` takes any argument
            return
        for name, kind in names.items():
            if "unused" in kind or name.startswith("self."):
                keyword = ast.keyword(name.removeprefix("self."), fill(name))
                yield but(node, keywords=[*node.keywords, keyword]), Rank.RENAME, ""


def _extended(site: Site, kind: set[str], names: Variables) -> Iterator[Option]:
    """A term or a factor that was left out."""
    is_whole_value = isinstance(site.parent, ast.stmt | ast.Tuple)
    for name, other in names.items():
        if kind & _NUMERIC and other & _NUMERIC:
            for sign in "*/+-" if is_whole_value else "*/" * ("matrix" not in other):
                is_likely = is_whole_value and "unused" in other
                new = fill(f"a {sign} b", a=site.get(), b=fill(name))
                yield new, Rank.RENAME if is_likely else Rank.EXTEND, ""
            if is_whole_value:
                yield fill("b - a", a=site.get(), b=fill(name)), Rank.EXTEND, ""


def expression_edits(site: Site, kinds: Kinds, names: Variables, last: Rank) -> Iterator[Edit]:
    """The edits of one expression, up to a rank."""
    node = site.get()
    is_docstring = isinstance(site.parent, ast.Expr) and isinstance(node, ast.Constant)
    if site.field == "func" or is_docstring:
        return
    options = list(_of_syntax(node, kinds))
    if isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, ast.Pow | ast.Mult):
        # Removing the operation is easier to read than `** 1`.
        options = [each for each in options if getattr(each[0], "value", None) != 1]
    if is_value(site):
        options += _with_variables(site, kinds[node], names)
        options += _with_one_more_argument(node, names)
        options += _as_one_truth(site, kinds[node])
    if is_value(site) and not isinstance(node, ast.Constant):
        options += [
            (fill(text, a=node), rank, why) for text, rank, why in _wrappers(site, kinds[node])
        ]
        unused = {name: kind for name, kind in names.items() if "unused" in kind}
        options += _extended(site, kinds[node], names if last == Rank.EXTEND else unused)
    yield from (Edit(site, node, new, rank, why) for new, rank, why in options if rank <= last)
