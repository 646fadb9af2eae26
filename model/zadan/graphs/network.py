"""A small graph in words, and in NetworkX.

`each_state` and `each_edge` turn keys and labels back into names, one at a time, for NetworkX and
for files. `survey` answers the questions of `analyses` again with NetworkX's own algorithms, as a
check on the array code.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.words import CARDS, PHASES
from zadan.graphs.analyses import all_but, members
from zadan.graphs.bfs import Graph, search
from zadan.graphs.encoding import CHANGES_SCORE, step_name
from zadan.graphs.reductions import allowed, vouched_for, wanted_space
from zadan.graphs.results import Limits, PileChoice, Reduction, Stop, Unreachable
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


# NetworkX.

Network: TypeAlias = "nx.MultiDiGraph[int]"


def state_graph(
    players: int,
    profile: Profile = RECOMMENDED,
    *,
    pile: PileChoice = "auto",
    symmetry: bool = True,
) -> Network:
    """The whole graph that `explore` searches. Raises `InputError` if it is too large."""
    space = allowed(wanted_space(players, profile, pile, symmetry))
    graph, _ = vouched_for(search(space, Limits(states=MOST_NODES + 1)))
    if graph.stopped_by == Stop.MEMORY:
        raise InputError("there is not enough memory for this graph")
    return to_networkx(graph)


def to_networkx(graph: Graph) -> Network:
    check_size(graph.size)
    network: Network = nx.MultiDiGraph(**graph_attributes(graph))
    network.add_nodes_from(each_state(graph))
    network.add_edges_from(each_edge(graph))
    return network


@dataclass(frozen=True)
class Survey:
    """What NetworkX's own algorithms find in a complete graph."""

    dead_ends: set[int]
    unreachable: Unreachable
    hopeless: set[int]  # states with a step to take, but no path to a win
    looping: set[int]  # states on a cycle that changes no score


def survey(graph: Graph) -> Survey:
    network = to_networkx(graph)
    reached = {node for layer in nx.bfs_layers(network, network.graph["starts"]) for node in layer}
    nodes = [network.nodes[node] for node in reached]
    edges = [edge for *_, edge in network.out_edges(reached, data=True)]
    won = [node for node in reached if network.nodes[node]["phase"] == "over"]
    dead_ends = {node for node in reached if network.out_degree(node) == 0} - set(won)
    can_win = {node for layer in nx.bfs_layers(network.reverse(copy=False), won) for node in layer}
    scoreless = nx.DiGraph((a, b) for a, b, edge in network.edges(data=True) if not edge["scores"])
    components = nx.strongly_connected_components(scoreless)
    return Survey(
        dead_ends=dead_ends,
        unreachable=all_but(
            graph,
            phases={node["phase"] for node in nodes},
            moves={edge["step"] for edge in edges},
            clauses={name for edge in edges for name in edge["clauses"]}
            | {name for node in nodes for name in node.get("forbidding", ())},
        ),
        hopeless=reached - can_win - dead_ends,
        looping={node for component in components if len(component) > 1 for node in component},
    )
