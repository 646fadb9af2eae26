"""What the graph never has: phases, moves, clauses and outcomes. And the phase diagram."""

from collections.abc import Collection, Iterable
from types import SimpleNamespace

import numpy as np

from zadan.catalog import CLAUSE_IDS
from zadan.claims.reachability import OUTCOMES, names_of
from zadan.game.table import cited_clauses
from zadan.game.words import CARDS, PHASES
from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import Keys
from zadan.graphs.distances import BARRED, count_moves, distances
from zadan.graphs.labels import LABELS, RIGHT_GUESS, move_name, step_name
from zadan.graphs.results import Arrow, Unreachable
from zadan.graphs.space import Space
from zadan.rules.pieces import DRAWING, OVER


def skipped_clauses(space: Space) -> tuple[str, ...]:
    """A forgotten pile never runs out, though the real one does."""
    return () if space.exact_pile else ("reshuffle",)


def clause_names(mask: int) -> tuple[str, ...]:
    return tuple(name for number, name in enumerate(CLAUSE_IDS) if mask >> number & 1)


def find_unreachable(graph: Graph) -> Unreachable:
    if graph.stopped_by:
        return Unreachable()
    labels = {label for _, chunk, _ in graph.edge_chunks() for label in np.unique(chunk).tolist()}
    return all_but(
        graph.space,
        phases=[name for phase, name in enumerate(PHASES) if phase in graph.phases],
        moves=list(map(step_name, labels)),
        clauses=clause_names(graph.clauses),
        endings=graph.keys[graph.phases == OVER],
    )


def all_but(
    space: Space,
    phases: Collection[str],
    moves: Collection[str],
    clauses: Collection[str],
    endings: Keys,
) -> Unreachable:
    """What is unreachable, if this is all that a complete graph of the space has."""
    at_set_up = cited_clauses(space.openings[0].state())
    return Unreachable(
        phases=_without(PHASES, phases),
        moves=_without(
            names_of("move"), [twin for move in moves for twin in _renamings(space, move)]
        ),
        clauses=_without(CLAUSE_IDS, [*clauses, *at_set_up, *skipped_clauses(space)]),
        outcomes=_without(OUTCOMES, _outcomes(space, endings)),
    )


def _without(names: Iterable[str], reached: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name not in reached)


def _renamings(space: Space, move: str) -> list[str]:
    kind, _, egg = move.partition(" ")
    family = dict(zip(CARDS, space.families, strict=False))
    return [move, *(f"{kind} {twin}" for twin in family if family[twin] == family.get(egg))]


def _outcomes(space: Space, endings: Keys) -> list[str]:
    names = ("phase", "winners", "tied", "scores", "overtime")
    rows = np.unique(np.column_stack([space.field(endings, name) for name in names]), axis=0)
    ends = np.cumsum([1, *[space.players] * 3])
    games = [SimpleNamespace(**dict(zip(names, np.split(row, ends), strict=True))) for row in rows]
    return [
        name
        for name, is_met in OUTCOMES.items()
        if any(is_met(x, space.rules, None) for x in games)
    ]


def find_arrows(graph: Graph) -> tuple[Arrow, ...]:
    # By state, a bit for each phase in which it can be once the draws that it waits for are made.
    settles_in = np.zeros(graph.size, np.uint8)
    for phase in range(len(PHASES)):
        by_draws = distances(graph, graph.phases == phase, lambda x: BARRED * count_moves(x))
        settles_in[by_draws[:-1] == 0] |= 1 << phase

    seen = np.zeros((DRAWING + 1, max(LABELS) + 1, 1 << len(PHASES)), bool)
    for sources, labels, targets in graph.edge_chunks():
        seen[graph.phases[sources], labels, settles_in[targets]] = True
    arrows = {
        Arrow(PHASES[source], _arrow_name(label), name)
        for source, label, phases in np.argwhere(seen[:DRAWING]).tolist()
        for phase, name in enumerate(PHASES)
        if phases >> phase & 1
    }
    return tuple(sorted(arrows, key=lambda x: (PHASES.index(x.source), PHASES.index(x.target), x)))


def _arrow_name(label: int) -> str:
    if move_name(label) == "guess":
        return "right guess" if label & RIGHT_GUESS else "wrong guess"
    return move_name(label)
