"""The array code against NetworkX, and what users get from NetworkX."""

import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.graphs import state_graph
from zadan.graphs.analyses import looping_states
from zadan.graphs.distances import FAR, distances
from zadan.graphs.network import survey, to_networkx
from zadan.graphs.results import Arrow
from zadan.graphs.state_set import MISSING, StateSet
from zadan.report.graph_files import dot_lines, graphml_lines
from zadan.report.phase_diagram import phase_mermaid, phase_svg
from zadan.rules.pieces import OVER

SMALL = Profile(target=1, deck={"duck": 2, "rainbow": 1})
REDUCED = "seats eggs guesses scores"
GAMES = [(2, 3, None), (2, 2, {"duck": 2, "rainbow": 1}), (3, 2, {"rotten": 2, "unlucky": 1})]


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize(("players", "target", "deck"), GAMES)
def test_the_arrays_and_networkx_agree(players, target, deck, number, mix, graph_of, examine):
    graph = graph_of(players, mix(number, target=target, deck=deck), REDUCED + " pile" * (not deck))
    theirs, ours = survey(graph), examine(graph)
    assert len(theirs.dead_ends) == ours.deadlocks.count
    assert theirs.unreachable == ours.unreachable
    assert len(theirs.hopeless) == ours.unwinnable.count
    assert theirs.looping == set(np.flatnonzero(looping_states(graph)).tolist())


def test_distances_are_those_of_dijkstra(graph_of):
    graph = graph_of(2, Profile({"unopposed": "stuck"}, target=4), f"{REDUCED} pile")
    won = graph.phases == OVER
    theirs = nx.multi_source_dijkstra_path_length(
        to_networkx(graph).reverse(copy=False),
        np.flatnonzero(won).tolist(),
        weight=lambda _a, _b, edges: int(not edges[0]["step"].startswith("draw")),
    )
    ours = distances(graph, won)[:-1].tolist()
    assert ours == [theirs.get(node, FAR) for node in range(graph.size)]


@pytest.mark.parametrize("words", [1, 3])
def test_the_state_set_numbers_keys_as_a_dict_does(words):
    random = np.random.default_rng(words)
    pool = random.integers(-(2**63), 2**63, (20_000, words)) >> random.integers(0, 64, (20_000, 1))
    states, numbers = StateSet(words), {}
    for size in (0, 1, 5, 3000, 40, 20_000):
        keys = pool[random.integers(0, len(pool), size)]
        assert states.find(keys).tolist() == [numbers.get(bytes(key), MISSING) for key in keys]
        added = [numbers.setdefault(bytes(key), len(numbers)) for key in keys]
        assert states.add(keys).tolist() == added
    assert list(map(bytes, states.keys)) == list(numbers)


@pytest.fixture(scope="module")
def network():
    return state_graph(2, SMALL, symmetry=False)


def test_the_graph_tells_states_and_steps_in_words(network):
    start = network.nodes[0]
    assert (start["phase"], start["scores"], start["eggs"]) == ("deal", (0, 0), (None, None))
    assert (start["hammer"], start["turn"], start["out"]) == (0, None, ())
    assert start["pile"] == (0, 2, 0, 0, 1, 0, 0)
    ((_, dealing, deal),) = network.out_edges(0, data=True)
    assert deal == {"step": "deal", "clauses": ("deal",), "scores": False}
    draws = {step: node for _, node, step in network.out_edges(dealing, data="step")}
    assert draws.keys() == {"draw duck", "draw rainbow"}
    assert network.nodes[draws["draw duck"]]["eggs"] == ("duck", None)


def test_a_graph_too_large_for_networkx_is_refused():
    with pytest.raises(InputError, match="too large for NetworkX"):
        state_graph(3)


def test_the_files_hold_the_whole_graph(network, graph_of):
    graph = graph_of(2, SMALL, "guesses scores")
    edges = sorted(network.edges(data="step"))
    read = nx.parse_graphml("".join(graphml_lines(graph)), node_type=int)
    assert sorted(read.edges(data="step")) == edges
    assert dict(read.nodes(data="phase")) == dict(network.nodes(data="phase"))
    arrows = re.findall(
        r'^  (\d+) -> (\d+) \[label="(.*?)"', "".join(dot_lines(graph)), re.MULTILINE
    )
    assert sorted((int(a), int(b), step) for a, b, step in arrows) == edges


@pytest.mark.parametrize(
    ("language", "label", "never"), [("en", "swap", "never reached"), ("zh", "换蛋", "不会出现")]
)
def test_the_diagram_draws_just_the_arrows_that_it_is_given(language, label, never):
    arrows = [Arrow("deal", "deal", "propose"), Arrow("propose", "propose", "respond")]

    def words(arrows, **options):
        picture = ElementTree.fromstring(phase_svg(arrows, language, **options))
        return [text.strip() for text in picture.itertext()]

    assert label not in words(arrows) and words(arrows).count(never) == 2  # over and stuck
    assert never not in words(arrows, complete=False)
    arrows.append(Arrow("respond", "swap", "propose"))
    assert label in words(arrows)
    assert f"respond --> propose: {label}" in phase_mermaid(arrows, language)
