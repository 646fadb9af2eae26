"""Loops in which nobody scores."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from zadan.compiled.intrinsics import prefetch
from zadan.compiled.jit import kernel
from zadan.graphs.breadth_first import Graph
from zadan.graphs.cells import Array
from zadan.graphs.distances import BARRED, FAR, count_moves, distances
from zadan.graphs.faults import shown_by
from zadan.graphs.labels import CHANGES_SCORE, step_of
from zadan.graphs.real_games import Walk, walk_to
from zadan.graphs.results import Conclusion, RealGame, Verdict
from zadan.graphs.space import Edges
from zadan.rules.pieces import DRAW, DRAWING

_MOST_STEPS = 20_000
_ON_A_CYCLE, _ON_NO_CYCLE = 2**31, 2**31 + 1


def find_scoreless_loops(graph: Graph) -> Conclusion:
    if graph.stopped_by:
        return Conclusion(Verdict.UNKNOWN)
    looping = looping_states(graph)
    if not looping.any():
        return Conclusion(Verdict.NONE)
    walk = walk_to(graph, looping & (graph.phases != DRAWING))
    game = _close_loop(graph, walk) if walk else None
    return shown_by(game, int(looping.sum()))


def looping_states(graph: Graph) -> Array:
    """By state: it lies on a cycle that changes no score.

    A real loop has a deal and a proposal in it, so an edge from a state to itself is none.
    """
    low = np.zeros(graph.size, np.uint32)
    stacks = (np.empty(graph.size, np.uint32) for _ in range(3))
    _find_components(graph.ends, graph.targets, graph.labels, low, *stacks)
    looping: Array = low == _ON_A_CYCLE
    return looping


@kernel
def _find_components(
    ends: Any, targets: Any, labels: Any, low: Any, unplaced: Any, path: Any, next_edge: Any
) -> None:
    """Tarjan's algorithm. SciPy's would need a second copy of the edges, and twice the memory.

    `low` is 0 until a state is met. It is then a height in the stack `unplaced`, and at last says
    whether the state's component has others.
    """
    for root in range(len(ends)):
        state, depth, height = np.uint32(root), 0, 0
        while low[root] < _ON_A_CYCLE:
            if low[state] == 0:
                unplaced[height], path[depth] = state, state
                height += 1
                low[state] = height
                next_edge[depth] = ends[state - 1] if state else np.uint32(0)
                for ahead in range(next_edge[depth], ends[state]):
                    prefetch(low, targets[ahead])
            edge, least = next_edge[depth], low[state]
            while edge < ends[state]:
                if not labels[edge] & CHANGES_SCORE:
                    if low[targets[edge]] == 0:
                        break
                    least = least if least < low[targets[edge]] else low[targets[edge]]
                edge = np.uint32(edge + 1)
            next_edge[depth], low[state] = edge, least
            if edge < ends[state]:
                state, depth = targets[edge], depth + 1
                continue
            if unplaced[least - 1] == state:
                for place in range(least - 1, height):
                    low[unplaced[place]] = _ON_A_CYCLE if height > least else _ON_NO_CYCLE
                height = least - 1
            depth -= 1
            state = path[max(depth, 0)]


def _close_loop(graph: Graph, walk: Walk) -> RealGame | None:
    """Play the quickest scoreless rounds, depth first, until the very same state comes back.

    That takes a pass through the whole pile, which a graph that forgets it cannot show.
    """
    entry = graph.marked(graph.numbers_of(walk.space, walk.keys[-1]))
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
                game = walk.finish()
                return game and replace(game, shortest=False, loop=moves)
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
