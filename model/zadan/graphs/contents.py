"""The states and the edges of a graph in words, one at a time, for NetworkX and for files."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from zadan.errors import InputError
from zadan.game.words import CARDS, PHASES
from zadan.graphs.breadth_first import Graph
from zadan.graphs.coverage import members
from zadan.graphs.labels import CHANGES_SCORE, step_name
from zadan.graphs.results import Reduction
from zadan.layout import Field

Attributes = dict[str, Any]

MOST_NODES = 200_000  # NetworkX needs about 5 kB for a state with its edges, and a file 2 kB
_CHUNK = 1024

_clauses, _step_name = cache(members), cache(step_name)


def check_size(size: int) -> None:
    if size > MOST_NODES:
        raise InputError(
            f"a graph of over {MOST_NODES:,} states is too large for NetworkX or a file. Use fewer"
            " players, a lower target or a smaller deck, or export a part with zadan explore"
            " --max-states"
        )


def graph_attributes(graph: Graph) -> Attributes:
    starts = np.unique(graph.states.find(graph.space.starts()))
    return {
        "complete": graph.stopped_by is None,
        "exact_pile": graph.space.exact_pile,
        "starts": tuple(starts[starts < graph.size].tolist()),
    }


def kept_fields(graph: Graph) -> list[Field]:
    return list(dict.fromkeys(slot.field for slot in graph.space.slots if slot.part == "game"))


def each_state(graph: Graph) -> Iterator[tuple[int, Attributes]]:
    fields = kept_fields(graph)
    for first in range(0, graph.size, _CHUNK):
        keys = graph.keys[first : first + _CHUNK]
        refusing = graph.space.expand(keys).refusing.tolist()
        columns = [graph.space.field(keys, field.name).tolist() for field in fields]
        for number, row in enumerate(zip(*columns, strict=True), first):
            state = {x.name: _readable(x, value) for x, value in zip(fields, row, strict=True)}
            state["searched"] = number < graph.searched
            if number < graph.searched:
                state["forbidding"] = _clauses(refusing[number - first])
            yield number, state


def each_edge(graph: Graph) -> Iterator[tuple[int, int, Attributes]]:
    """With an edge for every wrong guess, though the search keeps one."""
    space = graph.space.without(Reduction.GUESSES)
    for first in range(0, graph.searched, _CHUNK):
        edges = space.expand(graph.keys[first : min(first + _CHUNK, graph.searched)], traced=True)
        cited = edges.traces["after"]["game"]["cited"].astype(np.int64)
        masks = cited @ (np.int64(1) << np.arange(cited.shape[1], dtype=np.int64))
        arrays = (first + edges.sources, graph.states.find(edges.keys), edges.labels, masks)
        for source, target, label, mask in zip(*(each.tolist() for each in arrays), strict=True):
            edge = {"step": _step_name(label), "clauses": _clauses(mask)}
            yield source, target, edge | {"scores": bool(label & CHANGES_SCORE)}


def _readable(field: Field, value: Any) -> Any:
    if isinstance(value, list):
        if field.type is bool:
            return tuple(seat for seat, marked in enumerate(value) if marked)
        return tuple(_readable(field, each) for each in value)
    if field.holds == "phase":
        return (*PHASES, "draw")[value]
    if field.holds and value < 0:
        return None
    return CARDS[value] if field.holds == "card" else field.type(value)
