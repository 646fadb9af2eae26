"""What the graph never has: phases, moves, clauses and outcomes. And the phase diagram."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from zadan.catalog import CLAUSE_IDS
from zadan.claims.reachability import OUTCOMES, Kind, names_of
from zadan.compiled.jit import kernel
from zadan.game.table import cited_clauses
from zadan.game.words import CARDS, PHASES
from zadan.graphs import facts
from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import bits_at, cells_of
from zadan.graphs.labels import LABELS, RIGHT_GUESS, STEPS, move_name, step_name
from zadan.graphs.results import Arrow, Unreachable
from zadan.graphs.space import Space
from zadan.rules.pieces import DRAWING


def members(mask: int, names: Sequence[str] = CLAUSE_IDS) -> tuple[str, ...]:
    return tuple(name for number, name in enumerate(names) if mask >> number & 1)


def _clauses_at_work(graph: Graph) -> int:
    cited = bits_at(graph.tally["changed"]) >> cells_of("game", "cited")[0]
    return cited | int(graph.tally["refusing"])


def skipped_clauses(graph: Graph) -> tuple[str, ...]:
    """Those that the graph lacks, perhaps only because its pile never runs out."""
    if graph.space.exact_pile or graph.stopped_by:
        return ()
    hidden = sum(1 << number for number in facts.clauses_about_the_pile(graph.space.rules))
    return members(hidden & ~_clauses_at_work(graph))


def find_unreachable(graph: Graph) -> Unreachable:
    if graph.stopped_by:
        return Unreachable()
    tally = graph.tally
    return all_but(
        graph,
        phases=members(int(tally["phases"]), PHASES),
        moves=members(int(tally["choices"]), list(map(step_name, range(len(STEPS))))),
        clauses=members(_clauses_at_work(graph)),
    )


def all_but(
    graph: Graph, phases: Collection[str], moves: Collection[str], clauses: Collection[str]
) -> Unreachable:
    """What is unreachable, if this is all that a complete graph has."""
    space = graph.space
    at_set_up = cited_clauses(space.openings[0].state())
    return Unreachable(
        phases=_without("phase", phases),
        moves=_without("move", [twin for move in moves for twin in _renamings(space, move)]),
        clauses=_without("clause", [*clauses, *at_set_up, *skipped_clauses(graph)]),
        outcomes=_without("outcome", members(int(graph.tally["outcomes"]), list(OUTCOMES))),
    )


def _without(kind: Kind, reached: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names_of(kind) if name not in reached)


def _renamings(space: Space, move: str) -> Iterable[str]:
    kind, _, egg = move.partition(" ")
    family = dict(zip(CARDS, space.families, strict=True))
    return [move, *(f"{kind} {twin}" for twin in family if family[twin] == family.get(egg))]


def find_arrows(graph: Graph) -> tuple[Arrow, ...]:
    # By state, a bit for each phase in which it can be once the draws that it waits for are made.
    settles_in = np.uint8(1) << graph.phases
    seen = np.zeros((DRAWING + 1, max(LABELS) + 1), np.uint8)
    while _settle(graph.ends, graph.targets, graph.labels, graph.phases, settles_in, seen):
        pass
    arrows = {
        Arrow(PHASES[source], _arrow_name(label), name)
        for source, label in np.argwhere(seen[:DRAWING]).tolist()
        for name in members(int(seen[source, label]), PHASES)
    }
    return tuple(sorted(arrows, key=lambda x: (PHASES.index(x.source), PHASES.index(x.target), x)))


@kernel
def _settle(ends: Any, targets: Any, labels: Any, phases: Any, settles_in: Any, seen: Any) -> bool:
    """Late states first, since most edges lead to later ones. False once nothing has changed."""
    changed = False
    for state in range(len(ends) - 1, -1, -1):
        phase, settled = phases[state], settles_in[state]
        for edge in range(ends[state - 1] if state else np.uint32(0), ends[state]):
            if phase == DRAWING:
                settled |= settles_in[targets[edge]]
            else:
                seen[phase, labels[edge]] |= settles_in[targets[edge]]
        changed |= settled != settles_in[state]
        settles_in[state] = settled
    return changed


def _arrow_name(label: int) -> str:
    if move_name(label) == "guess":
        return "right guess" if label & RIGHT_GUESS else "wrong guess"
    return move_name(label)
