"""The two-player state graph, as `zadan explore` searches it, and again with NetworkX."""

import pytest

from zadan.cli.explore import scope_of_search
from zadan.errors import NoVerdict
from zadan.game.profile_file import describe
from zadan.records.notation import to_notation
from zadan.verdict import Verdict


@pytest.fixture(scope="module")
def result(searched):
    return searched[0]


@pytest.fixture(scope="module")
def scope(result, profile):
    return f"2 players, {describe(profile)}, {'exact' if result.exact_pile else 'forgotten'} pile"


def insist_on_none(result, finding, fault):
    if finding.game:
        game = to_notation(finding.game.record)
        shortest = "The shortest" if finding.game.shortest else "A"
        pytest.fail(f"{fault}. {shortest} game:\n\n{game}", pytrace=False)
    if finding.verdict != Verdict.PROVED:
        raise NoVerdict(f"it is unknown whether {fault}. {scope_of_search(result)}")


def word_for(finding):
    return {Verdict.PROVED: "holds", Verdict.REFUTED: "refuted"}.get(finding.verdict, "unknown")


def test_no_deadlock(result, scope, verdict):
    verdict("no deadlock", "graph search", scope, word_for(result.deadlocks))
    insist_on_none(result, result.deadlocks, "there is a deadlock: the rules give no next step")


def test_a_win_stays_reachable(result, scope, verdict):
    verdict("a win stays reachable", "graph search", scope, word_for(result.unwinnable))
    insist_on_none(result, result.unwinnable, "play can go on when nobody can win any more")


def test_the_claims_hold_on_every_step(result, scope, verdict):
    breaches = {id: each for id, each in result.claims.items() if each.verdict != Verdict.PROVED}
    words = ", ".join(f"{claim} {word_for(breach)}" for claim, breach in breaches.items())
    verdict(f"{len(result.claims)} claims", "graph search", scope, words or "hold")
    for claim, breach in sorted(breaches.items(), key=lambda pair: pair[1].game is None):
        insist_on_none(result, breach, f"{claim} fails" + f" in {breach.part}" * bool(breach.part))


def test_networkx_finds_the_same(searched, scope, verdict):
    result, dead_ends, theirs = searched
    if not result.complete:
        raise NoVerdict(scope_of_search(result))
    if theirs is None:
        pytest.skip("under these house rules the graph is too large for NetworkX")
    never = [*theirs.unreachable.phases, *theirs.unreachable.moves, *theirs.unreachable.clauses]
    reachable = f"all but {', '.join(never)}" if never else "all"
    verdict("no deadlock", "NetworkX", scope, "holds" if not theirs.dead_ends else "fails")
    verdict("phases, moves, clauses", "NetworkX", scope, f"reachable: {reachable}")
    assert theirs.dead_ends == dead_ends
    assert theirs.unreachable == result.unreachable
    assert len(theirs.hopeless) == result.unwinnable.count
    assert len(theirs.looping) == result.scoreless_loops.count
