"""How far a search may go.

Memory is reckoned from the numbers of states and edges, and not measured as the search runs. So it
stops at the same state on every run, with any number of threads.
"""

from bisect import bisect

from zadan.graphs.cells import Array
from zadan.graphs.results import Limits, Stop
from zadan.graphs.state_set import MOST_STATES, TABLE_BYTES_A_KEY
from zadan.resources import spare_memory, usable_memory

_MIB = 2**20
_USUAL_LIMIT = 2048 * _MIB
_PROCESS = 192 * _MIB  # Python, Numba and the batches under way
_RESERVE = 64 * _MIB  # of what the system allows: for the batches, and for finding a game
_A_THREAD = 72 * _MIB  # `ulimit -v` counts its stack and its heap in full
_GRAPH_BYTES_A_STATE = 4 + 28  # where its edges end, and the analyses to come
_GRAPH_BYTES_AN_EDGE = 5
_MOST_EDGES = 2**31


class Allowance:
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
