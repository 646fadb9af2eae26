"""The mutants: every small change to the rules' source, and some faulty extensions of it.

The mutator is our own. mutmut wraps each function in a dispatcher, which neither the symbolic
executor nor Numba can read, and Cosmic Ray deletes no statement, though a forgotten step is the
likeliest fault in a rule.
"""

import ast
import copy
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zadan.rules.house import Setting

PROJECT = Path(__file__).resolve().parents[2]
PACKAGE = Path("model", "zadan")
# A mutant of `citation` plays every game as before, and only names other clauses.
KINDS = ("play", "citation", "extension")

_OTHER_COMPARISONS: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Eq, ast.Lt),
}
_OTHER_NAMES = {"NOBODY": "0", "NO_CARD": "0", "max": "min"}


@dataclass(frozen=True)
class Mutant:
    name: str  # has no line number, so that it outlives edits elsewhere in the file
    sources: Mapping[Path, str]  # of the files that it changes
    kind: str = "play"
    owner: str = ""  # the function that is changed, if it is one


def every_mutant() -> list[Mutant]:
    faulty = [
        edited(f"{each['name']}: {fault}", [*each["edits"], edit], "extension")
        for each in extensions()
        for fault, edit in each["faults"].items()
    ]
    return [*_small_changes(), *faulty]


def extensions() -> list[dict[str, Any]]:
    text = Path(__file__).with_name("extensions.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text)["extension"])


def edited(name: str, edits: Iterable[Sequence[str]], kind: str = "play") -> Mutant:
    """Each edit is a file of the package, a text that it has once, and what replaces that."""
    sources: dict[Path, str] = {}
    for file, old, new in edits:
        source = sources.get(PACKAGE / file) or (PROJECT / PACKAGE / file).read_text("utf-8")
        if source.count(old) != 1:
            raise ValueError(f"{file} has changed, so write this mutant anew: {name}")
        sources[PACKAGE / file] = source.replace(old, new)
    return Mutant(name, sources, kind)


def _small_changes() -> Iterator[Mutant]:
    for path in sorted((PROJECT / PACKAGE / "rules").glob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        seen: Counter[str] = Counter()
        functions = {top.name for top in tree.body if isinstance(top, ast.FunctionDef)}
        citing = {part for node in ast.walk(tree) if _only_cites(node) for part in ast.walk(node)}
        for owner, node in _mutable_nodes(tree):
            for changed in _changes(node):
                name = f"{path.stem}.{owner}: {ast.unparse(node)} → {ast.unparse(changed)}"
                seen[name] += 1
                name += f" (#{seen[name]})" if seen[name] > 1 else ""
                # Seeding the memo makes `deepcopy` put the change where the node was.
                source = ast.unparse(copy.deepcopy(tree, {id(node): changed}))
                kind = "citation" if node in citing else "play"
                sources = {path.relative_to(PROJECT): source}
                yield Mutant(name, sources, kind, owner * (owner in functions))


def _only_cites(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("cite"))) | ast.FunctionDef("cite"):
            return True
        case ast.If(_, body, []):
            return all(map(_only_cites, body))
    return False


def _mutable_nodes(tree: ast.Module) -> Iterator[tuple[str, ast.AST]]:
    """Function bodies, the deck, and the box's value of each house rule. The rest only names."""
    for top in tree.body:
        if isinstance(top, ast.FunctionDef):
            body = top.body[1:] if ast.get_docstring(top) else top.body
            yield from ((top.name, node) for statement in body for node in _in_order(statement))
        elif isinstance(top, ast.Assign) and isinstance(top.value, ast.Tuple):
            yield from ((ast.unparse(top.targets[0]), node) for node in top.value.elts)
        elif isinstance(top, ast.ClassDef):
            yield from _unset_values(top)


def _unset_values(table: ast.ClassDef) -> Iterator[tuple[str, ast.AST]]:
    for line in table.body:
        for node in ast.walk(line):
            match line, node:
                case ast.AnnAssign(ast.Name(rule)), ast.Call(ast.Name("Setting"), arguments):
                    yield rule, arguments[Setting._fields.index("unset")]


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child)


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(left, operators, rights):
            for index, operator in enumerate(operators):
                for other in _OTHER_COMPARISONS[type(operator)]:
                    changed = [*operators[:index], other(), *operators[index + 1 :]]
                    yield ast.Compare(left, changed, rights)
        case ast.BoolOp(operator, values):
            yield ast.BoolOp(ast.Or() if isinstance(operator, ast.And) else ast.And(), values)
            for index in range(len(values)):
                rest = values[:index] + values[index + 1 :]
                yield ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.BinOp(left, operator, right):
            yield ast.BinOp(left, _opposite(operator), right)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name) if name in _OTHER_NAMES:
            yield ast.parse(_OTHER_NAMES[name], mode="eval").body
        case ast.AugAssign(target, operator, value):
            yield ast.AugAssign(target, _opposite(operator), value)
            yield ast.Assign([target], value, lineno=0)
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript()]) | ast.Expr() | ast.Return(None):
            yield ast.Pass()


def _opposite(operator: ast.operator) -> ast.operator:
    return ast.Sub() if isinstance(operator, ast.Add) else ast.Add()
