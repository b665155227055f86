"""A step undoes one slip: it is one edit, or the same edit wherever the slip was repeated."""

import ast
import linecache
from collections import defaultdict
from contextlib import AbstractContextManager
from typing import Any

from lssvm_teach.course.checker.edits import Edit, Rank, expression_edits
from lssvm_teach.course.checker.program import Definition, Program, Site, at, replaced
from lssvm_teach.course.checker.statement_edits import block_edits, variables
from lssvm_teach.course.checker.watching import Kinds, sites_in

Step = tuple[Edit, ...]


def all_steps(program: Program, kinds: Kinds, last_rank: Rank = Rank.EXTEND) -> list[Step]:
    """Every step up to a rank, the likeliest first."""
    edits: list[Edit] = []
    each_trees = [variables(tree, kinds) for tree in program.trees]
    attributes = {name: kind for names in each_trees for name, kind in names.items() if "." in name}
    for tree, own in zip(program.trees, each_trees):
        names = attributes | own if "self" in own else own
        for site in sites_in(tree):
            edits += expression_edits(site, kinds, names, last_rank)
        for node in ast.walk(tree):
            for field in ("body", "orelse"):
                if isinstance(getattr(node, field, None), list):
                    edits += block_edits(Site(node, field))
    alike = defaultdict(list)
    for edit in edits:
        alike[_likeness(edit)].append(edit)
    repeated = [tuple(each) for key, each in alike.items() if key and 1 < len(each) <= 4]
    repeated = [step for step in repeated if len({edit.site for edit in step}) == len(step)]
    # Within a rank, an edit that undoes one of NumPy's traps is the likelier one.
    steps = [*((edit,) for edit in edits), *repeated]
    return sorted(steps, key=lambda step: (step[0].rank, not step[0].undoes_a_trap()))


def _likeness(edit: Edit) -> Any:
    """What two edits share if they undo the same slip."""
    match edit.old, edit.new:
        # To change a variable wherever it is read is to change the input, and not the code.
        case _ if edit.rank == Rank.EXTEND or edit.adds():
            return None
        case ast.Name() | ast.Constant() | ast.Attribute(ast.Name()), ast.expr():
            return ast.unparse(edit.old), ast.unparse(edit.new)
        case ast.Compare(_, [old]), ast.Compare(_, [new]):
            kinds = {type(old), type(new)}
            return "strict" if kinds in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}) else None
        case ast.Call(), ast.Call(keywords=[*_, last]) if last not in edit.old.keywords:
            return ast.unparse(last)
    return (edit.why, type(edit.new)) if edit.why and edit.rank == Rank.SWAP else None


def applied(step: Step) -> AbstractContextManager[None]:
    """The trees have these edits for the length of a `with` block."""
    return replaced(
        [
            (edit.site, edit.new if isinstance(edit.new, list) else at(edit.old, edit.new))
            for edit in step
        ]
    )


def in_words(program: Program, step: Step, explain: bool = True) -> str:
    """Where each edit is. The new code is quoted only if there is a reason for it.

    An edit with no reason may pass by a trick. Its place is usually right all the same.
    """
    sentences = [_sentence(program, edit) for edit in step]
    return " ".join([*dict.fromkeys(sentences), step[0].why * explain]).strip()


def line_of(program: Program, code: ast.AST) -> str:
    """The number and the text of the statement that holds this code."""
    tree, _ = _tree_and_line(program, code)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    holder: Any = [tree, *(node for node in statements if code in ast.walk(node))][-1]
    is_one_line = holder.lineno == holder.end_lineno or hasattr(holder, "body")
    file = program.functions[program.trees.index(tree)].__code__.co_filename
    text = linecache.getline(file, holder.lineno).strip() if is_one_line else _code(holder)
    return f"{_tree_and_line(program, holder)[1]}: `{text}`"


def _tree_and_line(program: Program, code: Any) -> tuple[Definition, str]:
    tree = next(tree for tree in program.trees if code in set(ast.walk(tree)))
    function = f" (`{getattr(tree, 'name', 'lambda')}`)" if len(program.trees) > 1 else ""
    return tree, f"line {code.lineno}{function}"


def _sentence(program: Program, edit: Edit) -> str:
    tree, place = _tree_and_line(program, edit.old)
    around = _surroundings(tree, edit.old)
    if not edit.why:
        return f"In {place}, look at `{_code(around)}`."
    if edit.words:
        return f"In {place}, at `{_code(edit.old)}`, {edit.words}."
    old = _code(around)
    with applied((edit,)):
        new = _code(edit.new if around is edit.old else around)
    return f"In {place}, `{old}` becomes `{new}`."


def _surroundings(tree: ast.AST, node: ast.AST) -> ast.AST:
    """Enough code around a short expression for the learner to find it."""
    parents = {child: each for each in ast.walk(tree) for child in ast.iter_child_nodes(each)}
    quotable = ast.expr | ast.keyword | ast.Assign | ast.AugAssign | ast.Return | ast.comprehension
    while isinstance(parent := parents.get(node), quotable) and not isinstance(parent, ast.Lambda):
        is_short = len(_code(node)) < 8 and len(_code(parent)) < 70
        is_fragment = isinstance(node, ast.Name | ast.Constant | ast.Tuple | ast.Slice)
        if not (is_short or is_fragment or getattr(parent, "func", None) is node):
            break
        node = parent
    return node


def _code(node: ast.AST) -> str:
    return ast.unparse(node).splitlines()[0].strip().replace("_np_", "np")
