"""Breadth-first search, a batch of states at a time, and the graph that it leaves.

Threads work out the edges of the next batches, while this one numbers their targets in the order
of the queue. So the graph is the one that a plain search makes, with any number of threads.
"""

from bisect import bisect
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zadan.graphs.encoding import LABEL, Array, Keys
from zadan.graphs.results import Limits, Stop
from zadan.graphs.space import Edges, Space
from zadan.graphs.state_set import MISSING, MOST_STATES, TABLE_BYTES_A_KEY, Column, StateSet
from zadan.graphs.successors import add_tallies
from zadan.progress import Progress, silent
from zadan.resources import spare_memory, usable_memory
from zadan.rules.pieces import OVER

# How far a search may go.
#
# Memory is reckoned from the numbers of states and edges, and not measured as the search runs. So
# it stops at the same state on every run, with any number of threads.

_MIB = 2**20
_USUAL_LIMIT = 2048 * _MIB
_PROCESS = 192 * _MIB  # Python, Numba and the batches under way
_RESERVE = 64 * _MIB  # of what the system allows: for the batches, and for finding a game
_A_THREAD = 72 * _MIB  # `ulimit -v` counts its stack and its heap in full
_GRAPH_BYTES_A_STATE = 4 + 28  # where its edges end, and the analyses to come
_GRAPH_BYTES_AN_EDGE = 5
_MOST_EDGES = 2**31


class _Allowance:
    def __init__(self, limits: Limits, words: int, keeps_edges: bool, threads: int) -> None:
        self.most_states = min(limits.states or MOST_STATES, MOST_STATES)
        usual = min(_USUAL_LIMIT, max(usable_memory() // 2, _PROCESS + _RESERVE))
        limit = limits.mebibytes * _MIB if limits.mebibytes else usual
        self._bytes = min(limit - _PROCESS, spare_memory() - _RESERVE - threads * _A_THREAD)
        self._a_state = 8 * words + TABLE_BYTES_A_KEY + _GRAPH_BYTES_A_STATE * keeps_edges
        self._an_edge = _GRAPH_BYTES_AN_EDGE * keeps_edges

    def stop_at(self, states: int, edges: int) -> Stop | None:
        if states > self.most_states:
            return Stop.STATES
        size = states * self._a_state + edges * self._an_edge
        is_too_large = size > self._bytes or (self._an_edge and edges > _MOST_EDGES)
        return Stop.MEMORY if is_too_large else None

    def first_stop(self, states: Array, edges: Array) -> int:
        """The first of these growing sizes that is over a limit. The last one is."""
        rows = range(len(states))
        return bisect(rows, False, key=lambda x: bool(self.stop_at(int(states[x]), int(edges[x]))))


# The search.

_BATCHES_A_THREAD = 3
_MOST_THREADS = 16  # more would only wait for the one that numbers
_CHUNK = 2**16

_BREACH = np.dtype([("state", np.int32), ("in_it", np.int64), ("by_a_step", np.int64)])


@dataclass(frozen=True)
class Graph:
    """States are numbered as they were found. After a stop, the last were not `searched`."""

    space: Space
    states: StateSet
    size: int
    searched: int
    tally: Any  # a `TALLY` of the states that were searched
    dead_ends: Array  # the states that have no edge, though the game is not over
    breaches: Array  # of `_BREACH`: a state, and a bit for each claim that is broken there
    stopped_by: Stop | None
    # Empty, unless the edges were kept.
    ends: Array  # by state: where its edges end
    targets: Array  # by edge
    labels: Array  # by edge

    @property
    def keys(self) -> Keys:
        return self.states.keys[: self.size]

    @cached_property
    def phases(self) -> Array:
        return self.space.field(self.keys, "phase").astype(np.uint8)

    def marked(self, states: Array) -> Array:
        """By state: it is one of these."""
        marks = np.zeros(self.size, np.bool_)
        marks[states] = True
        return marks

    def numbers_of(self, finer: Space, keys: Keys) -> Array:
        """The states that stand for those of a space that reduces less, or `MISSING`."""
        keys, fits = self.space.keys_from(finer, keys)
        numbers = self.states.find(keys)
        return np.where(fits & (numbers < self.size), numbers, MISSING)

    def edge_chunks(self) -> Iterator[tuple[Array, Array, Array]]:
        """Sources, labels and targets, in pieces that take little memory."""
        for first in range(0, len(self.ends), _CHUNK):
            ends = self.ends[first : first + _CHUNK].astype(np.int64)
            start = int(self.ends[first - 1]) if first else 0
            states = np.arange(first, first + len(ends), dtype=np.int64)
            sources = np.repeat(states, np.diff(ends, prepend=start))
            yield sources, self.labels[start : ends[-1]], self.targets[start : ends[-1]]


class _Batch(NamedTuple):
    keys: Keys
    edges: Edges


def search(
    space: Space,
    limits: Limits,
    progress: Progress = silent,
    jobs: int = 1,
    keeps_edges: bool = True,
) -> Graph:
    states, tally = StateSet(space.words), space.tally_of_starts()
    ends, targets, labels = Column(np.uint32), Column(np.uint32), Column(LABEL)
    dead_ends, breaches = Column(np.int32), Column(_BREACH)
    states.add(space.starts())
    space.expand(states.keys)  # a first run compiles here, which takes memory
    threads = min(jobs, _MOST_THREADS) if jobs > 1 else 0
    allowance = _Allowance(limits, space.words, keeps_edges, threads)
    searched, size, stopped_by = 0, len(states), None

    with closing(_batches(space, states, threads)) as batches:
        for keys, edges in batches:
            numbers, earlier_edges = states.add(edges.keys), len(labels.array)
            if allowance.stop_at(len(states), earlier_edges + len(numbers)):
                # By state of the batch: how many are known once it has been searched.
                known = np.maximum.accumulate(np.append(size, numbers + 1))[edges.ends]
                rows = allowance.first_stop(known, earlier_edges + edges.ends)
                stopped_by = allowance.stop_at(
                    int(known[rows]), earlier_edges + int(edges.ends[rows])
                )
                size = min(int(known[rows]), allowance.most_states)
                edges = space.expand(keys[:rows])
            else:
                size = len(states)

            add_tallies(tally, edges.tally)
            if edges.tally["dead_ends"]:
                dead_ends.extend(searched + find_dead_ends(space, keys, edges))
            if edges.tally["broken"]:
                breaches.extend(_breaches(edges, searched))
            if keeps_edges:
                ends.extend(earlier_edges + edges.ends)
                targets.extend(numbers[: len(edges.labels)])
                labels.extend(edges.labels)
            searched += len(edges.ends)
            progress("states searched", searched)
            if stopped_by:
                break
    if tally["strays"].any():
        stopped_by = Stop.OUT_OF_BOUNDS
    found = (tally[0], dead_ends.array, breaches.array, stopped_by)
    return Graph(space, states, size, searched, *found, ends.array, targets.array, labels.array)


def _batches(space: Space, states: StateSet, threads: int) -> Generator[_Batch, None, None]:
    """Every state in turn, with its edges. The set may grow between two batches."""

    queued = 0

    def next_keys() -> Keys:
        nonlocal queued
        keys = states.keys[queued : queued + space.batch].copy()  # the set may move as it grows
        queued += len(keys)
        return keys

    def expanded(keys: Keys) -> _Batch:
        return _Batch(keys, space.expand(keys))

    under_way: deque[Future[_Batch]] = deque()
    pool = ThreadPoolExecutor(max(threads, 1))
    try:
        while under_way or queued < len(states):
            while (
                len(under_way) < threads * _BATCHES_A_THREAD and len(states) - queued >= space.batch
            ):
                under_way.append(pool.submit(expanded, next_keys()))
            yield under_way.popleft().result() if under_way else expanded(next_keys())
    finally:
        pool.shutdown(cancel_futures=True)


def find_dead_ends(space: Space, keys: Keys, edges: Edges) -> Array:
    """The rows of the states that have no edge, though the game is not over."""
    rows = np.flatnonzero(np.diff(edges.ends, prepend=0) == 0)
    dead: Array = rows[space.field(keys[rows], "phase") != OVER]
    return dead


def _breaches(edges: Edges, first: int) -> Array:
    rows = np.zeros(len(edges.ends), _BREACH)
    rows["state"], rows["in_it"] = first + np.arange(len(rows), dtype=np.int64), edges.failing
    breaking = np.flatnonzero(edges.broken)
    sources = np.searchsorted(edges.ends, breaking, side="right")
    np.bitwise_or.at(rows["by_a_step"], sources, edges.broken[breaking])
    return np.compress(rows["in_it"] | rows["by_a_step"] != 0, rows)
