"""How far each state is from a goal, if all goes well, or whatever chance may do.

It is value iteration over the edges, which needs no reversed graph. Chance's edges are *bundled*,
and the worst of a bundle counts. That gives the attractor of a two-player game: the table against
the pile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from zadan.compiled.jit import kernel
from zadan.graphs.bfs import Graph
from zadan.graphs.encoding import LABELS, Array, step_of
from zadan.rules.pieces import DRAW

FAR = 2**30
BARRED = -1  # the cost of an edge that may not be used
_ALONE = -1  # the bundle of an edge that may be chosen by itself

ByLabel = Callable[[int], int]


def count_moves(label: int) -> int:
    """A draw is part of the move that calls for it."""
    return 0 if step_of(label)[0] == DRAW else 1


def distances(
    graph: Graph, goal: Array, cost: ByLabel = count_moves, bundle: ByLabel = lambda _: _ALONE
) -> Array:
    """The least cost from each state to one in `goal`, or `FAR`. A last entry is for `MISSING`.

    `goal` marks states, or gives each the cost that is left to pay there. A state's neighbouring
    edges of one bundle can only be chosen together, and then the worst of them counts.
    """
    distance = np.full(graph.size + 1, FAR, np.int32)
    if goal.dtype == bool:
        np.copyto(distance[:-1], 0, where=goal)
    else:
        distance[:-1] = goal
    costs, bundles = np.zeros((2, max(LABELS) + 1), np.int32)
    costs[LABELS], bundles[LABELS] = list(map(cost, LABELS)), list(map(bundle, LABELS))
    while _sweep(graph.ends, graph.targets, graph.labels, costs, bundles, distance):
        pass
    return distance


@kernel
def _sweep(ends: Any, targets: Any, labels: Any, costs: Any, bundles: Any, distance: Any) -> bool:
    """Late states first, since most edges lead to later ones. No reversed graph is needed."""
    changed = False
    for state in range(len(ends) - 1, -1, -1):
        best = worst = distance[state]
        if best == 0:
            continue
        bundle = _ALONE
        for edge in range(ends[state - 1] if state else np.uint32(0), ends[state]):
            label = labels[edge]
            if costs[label] == BARRED:
                continue
            if bundles[label] == _ALONE or bundles[label] != bundle:
                best = worst if worst < best else best
                worst, bundle = 0, bundles[label]
            through = distance[targets[edge]] + costs[label]
            worst = through if through > worst else worst
        best = worst if worst < best else best
        if best < distance[state]:
            distance[state] = best
            changed = True
    return changed
