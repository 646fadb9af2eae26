"""A small graph in NetworkX: for users, for export, and as a check on the array code."""

from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.words import CARDS, PHASES
from zadan.graphs.breadth_first import Graph, search
from zadan.graphs.coverage import all_but, clause_names
from zadan.graphs.faults import confirm
from zadan.graphs.labels import CHANGES_SCORE, step_name
from zadan.graphs.reductions import choose_space
from zadan.graphs.results import Conclusion, Limits, Pile, Unreachable
from zadan.layout import Field

Network: TypeAlias = "nx.MultiDiGraph[int]"

MOST_NODES = 200_000  # NetworkX needs about 5 kB for a state with its edges


def state_graph(
    players: int, profile: Profile = RECOMMENDED, *, pile: Pile = "auto", symmetry: bool = True
) -> Network:
    """The whole graph that `explore` searches. Raises `InputError` if it is too large."""
    space = choose_space(players, profile, pile, symmetry)
    graph = search(space, Limits(states=MOST_NODES + 1))
    if graph.stopped_by:
        raise _too_large()
    return to_networkx(graph)


def to_networkx(graph: Graph) -> Network:
    if graph.size > MOST_NODES:
        raise _too_large()
    space, searched = graph.space, len(graph.ends)
    network: Network = nx.MultiDiGraph(
        complete=graph.stopped_by is None,
        exact_pile=space.exact_pile,
        starts=tuple(range(min(len(space.openings), graph.size))),
    )
    fields = {slot.field.name: slot.field for slot in space.slots if slot.part == "game"}
    columns = [space.field(graph.keys, name).tolist() for name in fields]
    for number, row in enumerate(zip(*columns, strict=True)):
        state = dict(zip(fields, map(_readable, fields.values(), row), strict=True))
        network.add_node(number, **state, searched=number < searched)

    edges = space.expand(graph.keys[:searched])
    steps, clauses = cache(step_name), cache(clause_names)
    nx.set_node_attributes(network, dict(enumerate(map(clauses, edges.refusing))), "forbidding")
    arrays = (edges.sources, graph.targets, edges.labels, edges.cited)
    for source, target, label, cited in zip(*(each.tolist() for each in arrays), strict=True):
        scores = bool(label & CHANGES_SCORE)
        network.add_edge(source, target, step=steps(label), clauses=clauses(cited), scores=scores)
    return network


def _too_large() -> InputError:
    return InputError(
        f"a graph of over {MOST_NODES:,} states is too large for NetworkX. Use fewer players, a"
        " lower target or a smaller deck, or export a part with zadan explore --max-states"
    )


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


@dataclass(frozen=True)
class Survey:
    """What NetworkX's own algorithms find in a complete graph."""

    deadlocks: Conclusion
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
        deadlocks=confirm(graph, np.isin(np.arange(graph.size), list(dead_ends))),
        unreachable=all_but(
            graph.space,
            phases={node["phase"] for node in nodes},
            moves={edge["step"] for edge in edges},
            clauses={name for edge in edges for name in edge["clauses"]}
            | {name for node in nodes for name in node.get("forbidding", ())},
            endings=graph.keys[won],
        ),
        hopeless=reached - can_win - dead_ends,
        looping={node for component in components if len(component) > 1 for node in component},
    )
