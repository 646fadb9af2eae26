"""The two-player state graph, searched with NetworkX. `zadan explore` goes further."""

import pytest

from zadan.game.profile_file import describe
from zadan.graphs.breadth_first import search
from zadan.graphs.exploration import examine
from zadan.graphs.network import MOST_NODES, survey
from zadan.graphs.reductions import smallest_space
from zadan.graphs.results import Limits, Verdict
from zadan.records.notation import to_notation

# What a reading rules out on purpose.
RULED_OUT_BY = {
    ("unopposed", "smash"): "stuck",
    ("unopposed", "void"): "stuck",
    ("unopposed", "stuck"): "unopposed-hammer",
    ("unlucky-egg", "redraw"): "guess unlucky",
    ("unlucky-egg", "no-egg"): "guess unlucky",
    ("tie", "shared-win"): "overtime",
}


@pytest.fixture(scope="module")
def graph(profile):
    graph = search(smallest_space(2, profile), Limits(states=MOST_NODES))
    assert not graph.stopped_by, f"the search is not complete: {graph.stopped_by}"
    return graph


@pytest.fixture(scope="module")
def scope(graph, profile):
    pile = "exact" if graph.space.exact_pile else "forgotten"
    return f"2 players, {describe(profile)}, {pile} pile"


@pytest.fixture(scope="module")
def networkx_says(graph):
    return survey(graph)


@pytest.fixture(scope="module")
def arrays_say(graph):
    return examine(graph)


def insist_on_none(finding, fault):
    if finding.game:
        game = to_notation(finding.game.record)
        pytest.fail(
            f"{fault}. {'The shortest' if finding.game.shortest else 'A'} game:\n\n{game}",
            pytrace=False,
        )
    assert finding.verdict == Verdict.NONE, f"neither shown nor ruled out: {fault}"


def result_of(finding):
    return {Verdict.NONE: "holds", Verdict.FOUND: "refuted"}.get(finding.verdict, "unknown")


def test_no_deadlock(networkx_says, scope, verdict):
    verdict("no deadlock", "NetworkX", scope, result_of(networkx_says.deadlocks))
    insist_on_none(networkx_says.deadlocks, "deadlock: the rules give no next step")


def test_every_phase_move_and_clause_is_reachable(networkx_says, profile, scope, verdict):
    found = networkx_says.unreachable
    unreachable = [*found.phases, *found.moves, *found.clauses]
    result = f"all but {', '.join(unreachable)}" if unreachable else "all"
    verdict("phases, moves, clauses", "NetworkX", scope, f"reachable: {result}")
    if profile.deck or profile.target:
        pytest.skip("house rules may leave out any part of the game")
    on_purpose = {RULED_OUT_BY.get(choice) for choice in profile.readings.items()}
    assert set(unreachable) <= on_purpose


def test_a_win_stays_reachable(arrays_say, scope, verdict):
    verdict("a win stays reachable", "graph search", scope, result_of(arrays_say.unwinnable))
    insist_on_none(arrays_say.unwinnable, "play goes on, but nobody can win any more")


def test_the_claims_hold_on_every_step(arrays_say, scope, verdict):
    breaches = {id: each for id, each in arrays_say.claims.items() if each.verdict != Verdict.NONE}
    result = ", ".join(f"{claim} {result_of(breach)}" for claim, breach in breaches.items())
    verdict(f"{len(arrays_say.claims)} claims", "graph search", scope, result or "hold")
    for claim, breach in breaches.items():
        insist_on_none(breach, f"{claim} fails in {breach.part}")
