"""Which statements of an answer a value can come from. It may name one too many."""

import ast
import re
from collections.abc import Container, Iterator

from lssvm_teach.course.checker.program import Program, is_tick

_LOOP = ast.For | ast.While
_SIZE = r"(len\(\w+\)|\w+\.shape(\[\d\])?|\w+\.size)"
_NAMES = r"\(?\w+(, \w+)*\)?"
_SHAPE = rf"\(?({_SIZE}|\w+)(, ({_SIZE}|\w+))*\)?"
# Statements that compute nothing: they read a size, make room, or pass on what they are given.
_BOOKKEEPING = re.compile(
    rf"{_NAMES} = ({_SIZE}|\[\]|\{{\}}|set\(\)|np\.(zeros|empty)\({_SHAPE}\))"
    rf"|for .* in (range\(({_SIZE}|\w+)\)|(enumerate|zip)?{_NAMES}):"
    rf"|return (np\.array)?{_NAMES}|\w+\.append\(\w+\)"
)


class Origins:
    """Follows variables backwards through the code."""

    def __init__(self, program: Program) -> None:
        self.trees = program.trees
        nodes = [node for tree in self.trees for node in ast.walk(tree)]
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self.statements.sort(key=lambda each: -each.lineno)

    def is_bookkeeping(self, statement: ast.AST) -> bool:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(0)):  # where a sum starts
                sums = (each for each in self.statements if isinstance(each, ast.AugAssign))
                return any(name in _written_by(each) for each in sums)
        first_line = ast.unparse(statement).partition("\n")[0]
        return isinstance(statement, ast.FunctionDef) or bool(_BOOKKEEPING.fullmatch(first_line))

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def statement(self, node: ast.AST) -> ast.AST:
        holders = (each for each in [node, *self.around(node)] if isinstance(each, ast.stmt))
        return next(holders, self.trees[0])

    def function(self, node: ast.AST) -> ast.AST | None:
        return next((each for each in self.around(node) if isinstance(each, ast.FunctionDef)), None)

    def results(self) -> set[ast.AST]:
        """The expressions that the answer returns."""
        returns = (each for each in self.statements if isinstance(each, ast.Return))
        values = [each.value for each in returns if self.function(each) is self.trees[0]]
        return {part for each in values if each for part in getattr(each, "elts", [each])}

    def steers_a_loop(self, node: ast.AST) -> bool:
        """Whether it is what a `for` runs over, or the variable that takes each item."""
        if isinstance(node, ast.Name) and any(isinstance(w, ast.For) for w in self.writers(node)):
            return True
        return isinstance(self.parents[node], ast.For)

    def behind(self, start: ast.AST, right: Container[ast.AST]) -> set[ast.AST]:
        """The code that `start` depends on, as far back as values that are right."""
        found, waiting = set(), [start, *self._conditions(self.statement(start))]
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                if node is start or node not in right:
                    waiting += self._inputs(node)
        return found

    def _inputs(self, node: ast.AST) -> Iterator[ast.AST]:
        match node:
            case ast.Name(_, ast.Load()):
                yield from self.writers(node)
                for each in self.around(node):
                    loops = getattr(each, "generators", [])
                    yield from (loop for loop in loops if node.id in _variables(loop.target))
            case ast.FunctionDef():
                returns = (each for each in self.statements if isinstance(each, ast.Return))
                yield from (each for each in returns if self.function(each) is node)
            case ast.For(_, items):
                yield items
            case ast.AugAssign(ast.Name(name), _, value):
                yield from [value, *self._writers(name, node), *self._conditions(node)]
            case ast.If(test) | ast.While(test):
                yield test
            case ast.stmt():
                yield from [*ast.iter_child_nodes(node), *self._conditions(node)]
            case ast.expr() | ast.keyword() | ast.comprehension():
                yield from ast.iter_child_nodes(node)

    def _conditions(self, statement: ast.AST) -> Iterator[ast.AST]:
        """What decides whether a statement runs, and how often."""
        for each in self.around(statement):
            if isinstance(each, ast.If | ast.While):
                yield each.test
            elif isinstance(each, ast.For):
                yield each.iter
        around = list(self.around(statement))
        for jump in self.statements:
            if self._left_by(jump) in around:
                yield from (each.test for each in self.around(jump) if isinstance(each, ast.If))

    def _left_by(self, statement: ast.AST) -> ast.AST | None:
        """The function that a `return` leaves, or the loop whose round a jump ends."""
        if isinstance(statement, ast.Break | ast.Continue):
            return next(each for each in self.around(statement) if isinstance(each, _LOOP))
        return self.function(statement) if isinstance(statement, ast.Return) else None

    def writers(self, name: ast.Name) -> Iterator[ast.stmt]:
        """The statements that can have set or changed a variable, where it is read."""
        return self._writers(name.id, name)

    def _writers(self, name: str, reader: ast.AST) -> Iterator[ast.stmt]:
        around = list(self.around(reader))
        loops = [each for each in around if isinstance(each, _LOOP)]
        for writer in (each for each in self.statements if name in _written_by(each)):
            scope = self.function(writer)
            if scope is not None and scope not in around:
                continue
            is_before = writer.lineno < getattr(self.statement(reader), "lineno", 0)
            is_repeated = any(loop in self.around(writer) for loop in loops)
            if is_before or is_repeated or scope is not self.function(reader):
                yield writer
            block = self.parents.get(writer)
            is_certain = block in around and not getattr(block, "orelse", None)
            if is_before and is_certain and name in _replaced_by(writer) and not is_repeated:
                return


def _replaced_by(statement: ast.AST) -> list[str]:
    targets = getattr(statement, "targets", [])
    stored = [each for target in targets for each in getattr(target, "elts", [target])]
    return [each.id for each in stored if isinstance(each, ast.Name)]


def _variables(target: ast.AST) -> Iterator[str]:
    """The variables that a target such as `A[0]` or `a, b` writes into."""
    match target:
        case ast.Name(name) if name != "np":
            yield name
        case ast.Subscript(inner) | ast.Attribute(inner) | ast.Starred(inner):
            yield from _variables(inner)
        case ast.Tuple(items) | ast.List(items):
            yield from (name for item in items for name in _variables(item))


def _written_by(statement: ast.AST) -> list[str]:
    match statement:
        case ast.Assign(targets) | ast.Delete(targets):
            return [name for target in targets for name in _variables(target)]
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            return list(_variables(target))
        case ast.FunctionDef(name):
            return [name]
        case ast.Expr(ast.Call(ast.Attribute(owner), arguments)):
            first = [name for each in arguments[:1] for name in _variables(each)]
            return list(_variables(owner)) or first  # `x.sort()`, or `np.fill_diagonal(x, 0)`
        case ast.Expr(value) if not is_tick(statement):  # it may have been meant to change them
            return [each.id for each in ast.walk(value) if isinstance(each, ast.Name)]
    return []
