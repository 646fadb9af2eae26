"""Conditions in a claim that no game can come to, so that they say nothing.

The executor tells a watcher the path condition of each test in the claim's own files. If the proved
invariants rule that out in every case and at every table, the test gets a warning.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from zadan.claims.claim import Claim
from zadan.prover.conjuncts import conjuncts_of
from zadan.prover.induction import Induction
from zadan.prover.obligations import Solver
from zadan.prover.results import ClaimWarning
from zadan.prover.system import FROM_ZERO, REQUEST, STEPS
from zadan.symbolic.executor import Watcher
from zadan.symbolic.syntax import Source
from zadan.symbolic.terms import Value, and_, or_

_EFFORT = 5_000_000


class _Spot(NamedTuple):
    claim: str
    file: str
    line: int
    column: int
    text: str


def unreached_conditions(induction: Induction, claims: Sequence[Claim]) -> list[ClaimWarning]:
    """Those that the invariants which have been proved rule out, at every table of the scope."""
    spots: set[_Spot] = set()
    reached: set[_Spot] = set()
    for players in induction.context.scope.players:
        for name in (REQUEST, *STEPS):
            paths = _paths(induction, claims, players, name)
            spots |= paths.keys()
            rest = {spot: path for spot, path in paths.items() if spot not in reached}
            reached |= set(_possible(induction, players, name, rest))
        doubted = {spot.claim for spot in spots - reached}
        claims = [claim for claim in claims if claim.id in doubted]
    first_in_line = {spot[:3]: spot for spot in sorted(spots - reached, reverse=True)}
    return [_warning(spot) for spot in sorted(first_in_line.values())]


def _warning(spot: _Spot) -> ClaimWarning:
    message = f"`{spot.text}` is never reached in this scope, so it makes no difference"
    return ClaimWarning(spot.claim, f"{spot.file}:{spot.line}: {message}", spot.file, spot.line)


def _paths(
    induction: Induction, claims: Sequence[Claim], players: int, name: str
) -> dict[_Spot, Value]:
    """When each is reached: in any state, or else on a step of this kind."""
    system = induction.context.system(players)
    paths: dict[_Spot, Value] = {}
    for claim in claims:
        found: dict[_Spot, Value] = defaultdict(bool)
        watcher = _watcher(claim, found)
        heap = system.before(claim) if name == REQUEST else system.after(name, claim, watcher)
        for part in conjuncts_of([claim]):
            if part.is_invariant == (name == REQUEST):
                system.holds(part, heap, watcher)
        applies = heap[FROM_ZERO] if claim.from_zero else True
        paths |= {spot: and_(applies, path) for spot, path in found.items()}
    return paths


def _watcher(claim: Claim, paths: dict[_Spot, Value]) -> Watcher:
    """It keeps to the claim's own files: a rule that a claim calls has other uses."""
    functions = [claim.take_notes, *(part.function for part in conjuncts_of([claim]))]
    files = {function.__code__.co_filename for function in functions if function}
    watched: dict[int, dict[ast.AST, _Spot]] = {}

    def watch(source: Source, node: ast.AST, path: Callable[[], Value]) -> None:
        if source.file not in files:
            return
        if id(source.function) not in watched:
            watched[id(source.function)] = {
                each: _Spot(claim.id, source.file, each.lineno, each.col_offset, ast.unparse(each))
                for each in _conditions(source)
            }
            for each in watched[id(source.function)].values():
                paths.setdefault(each, False)
        if spot := watched[id(source.function)].get(node):
            paths[spot] = or_(paths[spot], path())

    return watch


def _conditions(source: Source) -> Iterator[ast.expr | ast.stmt]:
    """And the counting of notes. Not `return False`, which a true claim is meant never to reach."""
    for node in (each for statement in source.body for each in ast.walk(statement)):
        if isinstance(node, ast.If | ast.IfExp):
            yield node.test
        elif isinstance(node, ast.BoolOp):
            yield from node.values
        elif isinstance(node, ast.Return) and not isinstance(node.value, ast.Constant | None):
            yield node.value
        elif isinstance(node, ast.Compare) or (
            isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Attribute)
        ):
            yield node


def _possible(
    induction: Induction, players: int, name: str, paths: dict[_Spot, Value]
) -> Iterator[_Spot]:
    yield from (spot for spot, path in paths.items() if path is True)
    formulas = {spot: path for spot, path in paths.items() if not isinstance(path, bool)}
    if not formulas:
        return
    light, sums = induction.assumptions(players, name)
    solver = Solver(*light, *sums, effort=_EFFORT)
    yield from (spot for spot, path in formulas.items() if solver.check(path).answer != "unsat")
