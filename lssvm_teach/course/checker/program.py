"""A learner's answer as syntax trees, from which edited copies are built."""

import ast
import copy
import inspect
import itertools
import linecache
import math
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import CellType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

Definition = ast.FunctionDef | ast.Lambda

# Code with these names may act outside itself, so it is not run hundreds of times.
_OUTSIDE = {"open", "input", "breakpoint", "exec", "eval", "display", "plt", "os", "sleep"}
_OUTSIDE |= {"Path", "shutil", "subprocess", "save", "savez", "savetxt", "to_csv", "dump", "write"}
_OUTSIDE |= {"exit", "quit"}
_MODULE = "edited_answer"
_LEAST_ROOM = 2000  # entries of an array in a copy's loop; more if its arguments are long


class NoSource(Exception):
    """The answer is not code that can be read and safely copied."""


class TooLong(BaseException):
    """Stops an edited copy. It is not `TimeUp`, which must reach `check`."""


@dataclass(frozen=True)
class Site:
    """A place in a tree that holds an expression, or a list of statements."""

    parent: ast.AST
    field: str
    index: int | None = None

    def get(self) -> Any:
        held = getattr(self.parent, self.field)
        return held if self.index is None else held[self.index]

    def put(self, new: Any) -> None:
        if self.index is None:
            setattr(self.parent, self.field, new)
        else:
            getattr(self.parent, self.field)[self.index] = new


@contextmanager
def replaced(changes: Sequence[tuple[Site, Any]]) -> Iterator[None]:
    """Change our trees for a moment, which is far quicker than copying them."""
    before = [(site, site.get()) for site, _ in changes]
    try:
        for site, new in changes:
            site.put(new)
        yield
    finally:
        for site, old in before:
            site.put(old)


def at(place: Any, new: Any) -> Any:
    """Give new nodes the position of the code that they replace."""
    return ast.fix_missing_locations(ast.copy_location(new, place))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def functions_of(answer: Any) -> list[FunctionType]:
    """The function or the class's methods, then the helpers of the same notebook that they use."""
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    found = [each for each in members if isinstance(each, FunctionType)]
    found = [each for each in found if each.__module__ == answer.__module__]
    for function in found:  # the list grows as helpers are found
        for name in _names_in(function):
            helper = function.__globals__.get(name)
            is_own = isinstance(helper, FunctionType) and helper.__globals__ is found[0].__globals__
            if is_own and isinstance(helper, FunctionType) and helper not in found:
                found.append(helper)
    return found


def _names_in(function: FunctionType) -> list[str]:
    return [name for code in codes_in(function.__code__) for name in code.co_names]


def _definition(function: FunctionType) -> Definition:
    """The tree of a function, read from the cell or file that holds it."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename))
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        raise NoSource from None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, Definition)
        and node.lineno == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(found) != 1:
        raise NoSource
    return found[0]


def _add_ticks(tree: Definition) -> None:
    """Have each loop and function look at the clock, as an edit can make it endless."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            in_loop = ast.Constant(not isinstance(node, ast.FunctionDef))
            tick = ast.Call(ast.Name("_tick_", ast.Load()), [in_loop], [])
            node.body.insert(0, at(node, ast.Expr(tick)))


def is_tick(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("_tick_"))):
            return True
    return False


def _compiled(tree: Definition, like: CodeType) -> CodeType:
    """Compile inside a function that has the names which the original took from around it."""
    outer: Any = ast.parse(f"def _outer_({', '.join(like.co_freevars)}): pass")
    if isinstance(tree, ast.Lambda):
        outer.body[0].body = [ast.copy_location(ast.Expr(tree), tree)]
    else:
        is_global = tree.name not in like.co_freevars
        outer.body[0].body = [at(tree, ast.Global([tree.name]))] * is_global + [tree]
    module = compile(outer, like.co_filename, "exec", dont_inherit=True)
    return next(code for code in codes_in(module) if code.co_name == like.co_name)


class _SmallNumPy:
    """NumPy for a copy. It refuses to make a matrix from a long vector."""

    def __getattr__(self, name: str) -> Any:
        function = getattr(np, name)
        if name not in ("diag", "outer"):
            return function

        def guarded(first: Any, *others: Any, **options: Any) -> Any:
            if np.size(first) > _LEAST_ROOM and (name == "outer" or np.ndim(first) == 1):
                raise TooLong
            return function(first, *others, **options)

        return guarded


def _short_product(*choices: Any, repeat: int = 1) -> Iterator[Any]:
    yield from itertools.islice(every := itertools.product(*choices, repeat=repeat), 100_000)
    if next(every, None):
        raise TooLong


def _private(value: Any) -> Any:
    """A stand-in for something that the answer refers to, so that a copy cannot change it."""
    if value is np:
        return _SmallNumPy()
    if value is itertools.product:
        return _short_product
    if callable(value) and hasattr(value, "_dense_fit"):  # libsvm, which no tick can stop
        return partial(value, max_iter=50_000)
    return value if isinstance(value, ModuleType | np.ufunc) else copy.deepcopy(value)


def _is_outside_the_copy(caller: FrameType) -> bool:
    """Whether a call comes from the judge, and not from another of the copy's functions."""
    return not any("_tick_" in frame.f_globals for frame, _ in traceback.walk_stack(caller))


class Program:
    """The trees of an answer. `build` makes a new function or class from them as they now are."""

    def __init__(self, answer: Any) -> None:
        self.answer, self.functions = answer, functions_of(answer)
        self.names = {name for function in self.functions for name in _names_in(function)}
        if not self.functions or self.names & _OUTSIDE:
            raise NoSource
        self.trees = [_definition(function) for function in self.functions]
        for tree in self.trees:
            _add_ticks(tree)
        self.hooks: dict[str, Callable[..., Any]] = {"_tick_": self._tick}
        self.calls, self.room = 0, _LEAST_ROOM
        self.deadline = self.called_at = 0.0
        self.loop_seconds = math.inf  # for each call by the judge, whose own work does not count

    def _tick(self, in_loop: bool) -> None:
        self.calls += not in_loop
        now = time.thread_time()
        if not in_loop and _is_outside_the_copy(sys._getframe(2)):
            self.called_at = now
        if now > self.deadline or (in_loop and now > self.called_at + self.loop_seconds):
            raise TooLong
        # An edit can make an array grow in every round, and fill the memory before time is up.
        names = sys._getframe(1).f_locals
        arrays = [each for each in names.values() if isinstance(each, np.ndarray) and each.ndim]
        if not in_loop:
            self.room = max([self.room, *((max(each.shape) + 2) ** 2 for each in arrays)])
        elif any(each.size > self.room for each in arrays):
            raise TooLong

    @contextmanager
    def build(self) -> Iterator[Any]:
        """A copy that has its own global names, in a module where `pickle` can find it."""
        module, originals = ModuleType(_MODULE), self.functions[0].__globals__
        space, own_class = vars(module), CellType()
        space.update({name: _private(originals[name]) for name in self.names & originals.keys()})
        space.update(self.hooks, _np_=_SmallNumPy(), print=lambda *_, **__: None)
        copies: dict[int, Any] = {
            id(function): self._copy(function, tree, space, own_class)
            for function, tree in zip(self.functions, self.trees)
        }
        if inspect.isclass(self.answer):
            copies[id(self.answer)] = own_class.cell_contents = self._class(copies)
            space[self.answer.__name__] = own_class.cell_contents
        for name in self.names & originals.keys():
            space[name] = copies.get(id(originals[name]), space[name])
        self.calls, self.room, self.called_at = 0, _LEAST_ROOM, time.thread_time()
        sys.modules[_MODULE] = module
        try:
            yield copies[id(self.answer)]
        finally:
            sys.modules.pop(_MODULE, None)

    def _copy(self, old: FunctionType, tree: Definition, space: Any, own_class: CellType) -> Any:
        code = _compiled(tree, old.__code__)
        cells = dict(zip(old.__code__.co_freevars, old.__closure__ or ()))
        closure = tuple(
            own_class if name == "__class__" else CellType(_private(cells[name].cell_contents))
            for name in code.co_freevars
        )
        new = FunctionType(code, space, old.__name__, copy.deepcopy(old.__defaults__), closure)
        new.__kwdefaults__, new.__qualname__ = copy.deepcopy(old.__kwdefaults__), old.__qualname__
        return new

    def _class(self, copies: dict[int, Any]) -> type:
        members = {
            name: copy.deepcopy(member) if isinstance(member, list | dict | np.ndarray) else member
            for name, member in vars(self.answer).items()
            if name not in ("__dict__", "__weakref__", "_abc_impl")
        }
        members = {name: copies.get(id(member), member) for name, member in members.items()}
        members["__module__"] = _MODULE
        return type(self.answer)(self.answer.__name__, self.answer.__bases__, members)
