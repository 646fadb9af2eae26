"""Breadth-first search, a batch of states at a time, and the graph that it leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import psutil

from zadan.graphs.cells import Array, Keys
from zadan.graphs.labels import OUT_OF_BOUNDS
from zadan.graphs.results import Limits, Stop
from zadan.graphs.space import Edges, Space
from zadan.graphs.state_set import MISSING, MOST_STATES, Column, StateSet
from zadan.progress import Progress, silent
from zadan.rules.pieces import OVER

_BATCH = 4096  # states, whose edges then stay in the processor's cache
_CHUNK = 2**17
_USUAL_MEBIBYTES = 2048
# What the analyses will need, on top of the graph.
_SPARE_BYTES_A_STATE = 48
_SPARE_BYTES_AN_EDGE = 8


@dataclass(frozen=True)
class Graph:
    """States are numbered as they were found. After a stop, `ends` lacks the last of them."""

    space: Space
    states: StateSet
    size: int
    ends: Array  # by state: where its edges end
    targets: Array  # by edge
    labels: Array  # by edge
    clauses: int  # a bit for each that a step applies, or that forbids one
    breaches: Array  # a row for each edge that breaks claims: its source, and a bit for each claim
    stopped_by: Stop | None

    @property
    def keys(self) -> Keys:
        return self.states.keys[: self.size]

    @cached_property
    def phases(self) -> Array:
        return self.space.field(self.keys, "phase").astype(np.uint8)

    @cached_property
    def dead_ends(self) -> Array:
        dead = np.zeros(self.size, bool)
        dead[find_dead_ends(self.space, self.keys, self.ends)] = True
        return dead

    def numbers_of(self, finer: Space, keys: Keys) -> Array:
        """The states that stand for those of a space that reduces less, or `MISSING`."""
        numbers = self.states.find(self.space.keys_from(finer, keys))
        return np.where(numbers < self.size, numbers, MISSING)

    def edge_chunks(self) -> Iterator[tuple[Array, Array, Array]]:
        """Sources, labels and targets, in pieces that take little memory."""
        for first in range(0, len(self.ends), _CHUNK):
            ends = self.ends[first : first + _CHUNK]
            start = self.ends[first - 1] if first else 0
            sources = np.repeat(np.arange(first, first + len(ends)), np.diff(ends, prepend=start))
            yield sources, self.labels[start : ends[-1]], self.targets[start : ends[-1]]


def find_dead_ends(space: Space, keys: Keys, ends: Array) -> Array:
    """The rows of the states that have no edge, though the game is not over."""
    rows = np.flatnonzero(ends == np.concatenate([[0], ends])[:-1])
    dead: Array = rows[space.field(keys[rows], "phase") != OVER]
    return dead


def breadth_first(space: Space, states: StateSet) -> Iterator[tuple[Edges, Array]]:
    """Fills the empty set. Yields the edges of each batch, and the numbers of their targets."""
    states.add(space.starts())
    done = 0
    while done < len(states):
        edges = space.expand(states.keys[done : done + _BATCH])
        done += len(edges.ends)
        yield edges, states.add(edges.keys)


def search(space: Space, limits: Limits, progress: Progress = silent) -> Graph:
    states, watch = StateSet(space.words), Watch(limits)
    ends, targets, labels = Column(np.int64), Column(np.int32), Column(np.uint8)
    breaches = Column(np.int64, 2)
    clauses, stopped_by = 0, None
    progress("states searched", 0)  # a first run compiles now, and should not seem dead
    for edges, numbers in breadth_first(space, states):
        if len(states) > watch.most_states:
            edges = _before_overflow(edges, numbers >= watch.most_states)
        if space.audits:
            clauses |= int(np.bitwise_or.reduce(np.concatenate([edges.cited, edges.refusing])))
            if edges.broken.any():
                rows = np.column_stack([edges.sources + len(ends.array), edges.broken])
                breaches.extend(rows[edges.broken != 0])
        ends.extend(edges.ends + len(targets.array))
        targets.extend(numbers[: len(edges.labels)])
        labels.extend(edges.labels)
        progress("states searched", len(ends.array))

        spare = len(states) * _SPARE_BYTES_A_STATE + len(labels.array) * _SPARE_BYTES_AN_EDGE
        stopped_by = watch.reason_to_stop(len(states), len(ends.array), spare)
        if (edges.labels & OUT_OF_BOUNDS).any():
            stopped_by = Stop.OUT_OF_BOUNDS
        if stopped_by:
            break
    size = min(len(states), watch.most_states)
    arrays = (ends.array, targets.array, labels.array)
    return Graph(space, states, size, *arrays, clauses, breaches.array, stopped_by)


class Watch:
    """Holds a search to its limits."""

    def __init__(self, limits: Limits) -> None:
        self.most_states = min(limits.states or MOST_STATES, MOST_STATES)
        usual = min(_USUAL_MEBIBYTES, psutil.virtual_memory().total // 2 // 2**20)
        self._most_bytes = (limits.mebibytes or usual) * 2**20
        self._process = psutil.Process()

    def reason_to_stop(self, found: int, searched: int, spare_bytes: int) -> Stop | None:
        if found > self.most_states:
            return Stop.STATES
        if searched < found and self._process.memory_info().rss + spare_bytes > self._most_bytes:
            return Stop.MEMORY
        return None


def _before_overflow(edges: Edges, overflows: Array) -> Edges:
    """The edges of the batch's first states, up to one that leads past the limit."""
    states = edges.sources[overflows.argmax()] if overflows.any() else 0
    return edges.of_first(states)
