"""From states of a reduced graph to a shortest real game that gets there.

A path of the graph may be no game: it can draw a sixth rainbow. But no game is shorter than the
graph's shortest path, so the graph's distances are a safe guide for an A* search of the real game.
"""

from collections import defaultdict

import numpy as np

from zadan.errors import RuleError
from zadan.game.steps import play_steps
from zadan.graphs.bfs import Graph
from zadan.graphs.distances import FAR, distances
from zadan.graphs.encoding import Array, Keys
from zadan.graphs.results import RealGame, Reduction
from zadan.graphs.space import Edges, Space
from zadan.graphs.state_set import MISSING, Column, StateSet
from zadan.rules.pieces import DRAWING

_BATCH = 512
_MOST_DRAWS = 100
# When to give up: there is no end of real games, and the goal may be in none of them.
_MOST_STATES = 1_000_000
_MOST_BATCHES, _BATCHES_A_MOVE = 1000, 8


class Walk:
    """A game in the making, in the space that reduces nothing."""

    def __init__(self, space: Space, start: int, shortest: bool) -> None:
        self.shortest = shortest
        self.space = space.real().without(Reduction.SEATS, Reduction.EGGS)
        self.opening = space.openings[start]
        self.keys = [self.space.keys_of([self.opening.state()])]
        self.steps: list[tuple[int, int, int]] = []

    def field(self, name: str) -> Array:
        value: Array = self.space.field(self.keys[-1], name)[0]
        return value

    def options(self) -> Edges:
        return self.space.expand(self.keys[-1], traced=True)

    def take(self, options: Edges, edge: int) -> None:
        self.steps.append(options.traces["step"][edge].item())
        self.keys.append(options.keys[edge : edge + 1])

    def undo(self) -> None:
        del self.steps[-1], self.keys[-1]

    def finish(self) -> RealGame | None:
        """A record cannot stop among a move's draws, so any that are left are made.

        None if CPython plays the steps otherwise, as it may once the rules index out of bounds.
        """
        for _ in range(_MOST_DRAWS):
            if self.field("phase") != DRAWING or not len((options := self.options()).labels):
                break
            self.take(options, 0)
        try:
            return RealGame(self.opening, play_steps(self.opening, self.steps), self.shortest)
        except (RuleError, IndexError):
            return None


def walk_to(graph: Graph, goal: Array, breaking: int = 0) -> Walk | None:
    """A game that reaches a state marked in `goal`: a shortest, or failing that any, or None.

    With `breaking`, a mask of claims, the game ends in a step that breaks one of them. `goal` then
    says for each state how many moves that takes at the least, or `FAR`.
    """
    guide, real = distances(graph, goal), graph.space.real()
    for greedy in (False, True):
        if (path := _BestFirst(graph, real, guide, greedy).path_to(goal, breaking)) is not None:
            break
    else:
        return None

    # The path's states have been turned and renamed. Follow it with steps that have not.
    start = _rows_of(path[0], real.starts())[0]
    walk = Walk(real, start, not greedy and not graph.stopped_by)
    for key in [*path[1:], *[None] * bool(breaking)]:
        options = walk.options()
        if key is None:
            edges = np.flatnonzero(options.broken & breaking)
        else:
            edges = _rows_of(key, real.keys_from(walk.space, options.keys)[0])
        if not len(edges):  # the claim tells apart what the symmetries do not
            return None
        walk.take(options, edges[0])
    return walk


def _rows_of(key: Array, keys: Keys) -> Array:
    return np.flatnonzero((keys == key).all(axis=1))


class _BestFirst:
    """A*, on batches of one priority: the least estimate first, and then the most moves made.

    A `greedy` estimate leaves out the moves made. It gets there sooner, by a longer way.
    """

    def __init__(self, graph: Graph, real: Space, guide: Array, greedy: bool) -> None:
        self.graph, self.real, self.guide, self.greedy = graph, real, guide, greedy
        self.seen = StateSet(real.words)
        self.parents = Column(np.int32)
        self.waiting: defaultdict[tuple[int, int], list[tuple[Keys, Array]]] = defaultdict(list)

    def path_to(self, goal: Array, breaking: int) -> Keys | None:
        starts = self.real.starts()
        self._offer(starts, *np.full((2, len(starts)), [[MISSING], [0]], np.int64))
        fewest_moves, _ = min(self.waiting, default=(0, 0))
        for _ in range(_MOST_BATCHES + _BATCHES_A_MOVE * fewest_moves):
            if not self.waiting or len(self.seen) > _MOST_STATES:
                break
            first = len(self.seen)
            moves = self._take_batch()
            keys = self.seen.keys[first:]
            edges = self.real.expand(keys)
            if breaking:
                arrived = edges.sources[edges.broken & breaking != 0]
            else:
                arrived = np.flatnonzero(goal[self.graph.numbers_of(self.real, keys)])
            if len(arrived):
                return self._path(first + int(arrived[0]))
            is_move = self.real.field(keys, "phase") != DRAWING
            self._offer(edges.keys, first + edges.sources, moves + is_move[edges.sources])
        return None

    def _offer(self, keys: Keys, parents: Array, moves: Array) -> None:
        left = self.guide[self.graph.numbers_of(self.real, keys)]
        useful = (left < FAR) & (self.seen.find(keys) == MISSING)
        for made, ahead in set(zip(moves[useful].tolist(), left[useful].tolist(), strict=True)):
            rows = np.flatnonzero(useful & (moves == made) & (left == ahead))
            estimate = ahead if self.greedy else made + ahead
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                self.waiting[estimate, -made].append((keys[batch], parents[batch]))

    def _take_batch(self) -> int:
        """Adds the best waiting states to `seen`, and returns how many moves they have taken."""
        priority = min(self.waiting)
        queue, first = self.waiting[priority], len(self.seen)
        while queue and len(self.seen) - first < _BATCH:
            keys, parents = queue.pop()
            known = len(self.seen)
            numbers, rows = np.unique(self.seen.add(keys), return_index=True)
            self.parents.extend(parents[rows[numbers >= known]])
        if not queue:
            del self.waiting[priority]
        return -priority[1]

    def _path(self, number: int) -> Keys:
        numbers = [number]
        while self.parents.array[numbers[-1]] != MISSING:
            numbers.append(self.parents.array[numbers[-1]])
        return self.seen.keys[numbers[::-1]]
