"""A small graph in NetworkX: for users, for export, and as a check on the array code."""

from dataclasses import dataclass
from typing import TypeAlias

import networkx as nx

from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile
from zadan.graphs.breadth_first import Graph, search
from zadan.graphs.contents import MOST_NODES, check_size, each_edge, each_state, graph_attributes
from zadan.graphs.coverage import all_but
from zadan.graphs.reductions import allowed, vouched_for, wanted_space
from zadan.graphs.results import Limits, PileChoice, Stop, Unreachable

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
