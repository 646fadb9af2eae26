"""Loops in which nobody scores."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import Array
from zadan.graphs.distances import BARRED, FAR, count_moves, distances
from zadan.graphs.labels import CHANGES_SCORE, step_of
from zadan.graphs.real_games import Walk, walk_to
from zadan.graphs.results import Conclusion, RealGame, Verdict
from zadan.graphs.space import Edges
from zadan.graphs.state_set import Column
from zadan.rules.pieces import DRAW, DRAWING

_MOST_STEPS = 20_000


def find_scoreless_loops(graph: Graph) -> Conclusion:
    if graph.stopped_by:
        return Conclusion(Verdict.UNKNOWN)
    looping = looping_states(graph)
    if not looping.any():
        return Conclusion(Verdict.NONE)
    walk = walk_to(graph, looping & (graph.phases != DRAWING))
    game = _close_loop(graph, walk) if walk else None
    return Conclusion(Verdict.FOUND if game else Verdict.UNKNOWN, int(looping.sum()), game)


def looping_states(graph: Graph) -> Array:
    """By state: it lies on a cycle that changes no score.

    A real loop has a deal and a proposal in it, so an edge from a state to itself is none.
    """
    from scipy.sparse import csgraph, csr_array  # slow to load, and not always needed

    counts, columns = np.zeros(graph.size + 1, np.int32), Column(np.int32)
    for sources, labels, targets in graph.edge_chunks():
        # SciPy's search for components needs each pair of states once only.
        pairs = np.sort((sources << 32 | targets)[labels & CHANGES_SCORE == 0])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        np.add.at(counts, (pairs >> 32) + 1, np.int32(1))
        columns.extend(pairs.astype(np.int32))
    weights = np.broadcast_to(1.0, len(columns.array))
    matrix = csr_array((weights, columns.array, counts.cumsum(dtype=np.int32)), (graph.size,) * 2)
    _, components = csgraph.connected_components(matrix, connection="strong")
    looping: Array = (np.bincount(components) > 1)[components]
    return looping


def _close_loop(graph: Graph, walk: Walk) -> RealGame | None:
    """Play the quickest scoreless rounds, depth first, until the very same state comes back.

    That takes a pass through the whole pile, which a graph that forgets it cannot show.
    """
    entry = np.arange(graph.size) == graph.numbers_of(walk.space, walk.keys[-1])[0]
    way_back = distances(graph, entry, lambda x: BARRED if x & CHANGES_SCORE else count_moves(x))
    stem, dead = len(walk.steps), set()
    on_path = {walk.keys[-1].tobytes(): stem}  # states between moves, with the steps to each
    untried = [_scoreless_options(graph, walk, way_back)]
    for _ in range(_MOST_STEPS):
        option = next((x for x in untried[-1] if x[0].keys[x[1]].tobytes() not in dead), None)
        if option is None:
            if len(walk.steps) == stem:
                return None
            dead.add(walk.keys[-1].tobytes())
            untried.pop()
            walk.undo()
            continue
        walk.take(*option)
        if walk.field("phase") != DRAWING:
            start = on_path.setdefault(walk.keys[-1].tobytes(), len(walk.steps))
            if start < len(walk.steps):
                moves = sum(move != DRAW for move, _, _ in walk.steps[start:])
                return replace(walk.finish(), shortest=False, loop=moves)
        untried.append(_scoreless_options(graph, walk, way_back))
    return None


def _scoreless_options(graph: Graph, walk: Walk, way_back: Array) -> Iterator[tuple[Edges, int]]:
    """Best first. A forgotten pile is drawn evenly, lest it end in a run of rainbows."""
    options, pile = walk.options(), walk.field("pile")
    distance = way_back[graph.numbers_of(walk.space, options.keys)]
    ranked = []
    for edge, label in enumerate(options.labels.tolist()):
        move, card = step_of(label)
        is_blind_draw = move == DRAW and not graph.space.exact_pile
        share_left = pile[card] / graph.space.rules.deck[card] if is_blind_draw else 0
        if distance[edge] < FAR and not label & CHANGES_SCORE:
            ranked.append((-share_left, distance[edge], edge))
    return iter([(options, edge) for *_, edge in sorted(ranked)])
