"""Z3 proves each claim, and settles what can occur, for games of any length at every table."""

from collections import defaultdict
from functools import partial

import pytest

from zadan.catalog import QUESTIONS
from zadan.claims.monitor import Disproof
from zadan.claims.reachability import ITEMS
from zadan.cli.check_jobs import TABLES
from zadan.cli.prove import findings_lines, summary
from zadan.errors import NoVerdict
from zadan.prover.scope import Scope, ranges
from zadan.search.finder import Finder, random_opening
from zadan.search.traces import Draft


@pytest.fixture(scope="module")
def tables(proof):
    """For each item, the numbers of players that have each verdict."""
    found = defaultdict(lambda: defaultdict(list))
    for each in proof.reachability:
        found[each.kind, each.item][each.verdict].append(each.players)
    return {item: dict(found[item.kind, item.name]) for item in ITEMS}


def test_the_claim_is_proved(claim, proof, verdict):
    [outcome] = (each for each in proof.claims if each.id == claim.id)
    doubts = [each.message for each in proof.warnings if each.claim == claim.id]
    result = "; ".join(
        [
            summary(outcome) + " (from the cache)" * outcome.is_cached,
            *(f"warning: {each}" for each in doubts),
        ]
    )
    verdict(claim.id, "Z3", proof.scope.describe(), result)
    findings = "\n".join(findings_lines(outcome)).strip()
    if outcome.verdict == "refuted":
        pytest.fail(findings, pytrace=False)
    if outcome.verdict == "unknown":
        raise NoVerdict(findings)


def test_each_phase_move_clause_and_outcome_has_a_game_or_a_proof(proof, tables, verdict):
    scope = proof.scope.describe()
    others = {item: found for item, found in tables.items() if set(found) != {"reached"}}
    reached = f"{len(tables) - len(others)} of {len(tables)} reached at every table"
    verdict("reachability", "Z3", scope, reached)
    for item, found in others.items():
        result = "; ".join(f"{word} for {ranges(counts)}" for word, counts in found.items())
        verdict(f"reachability: {item.kind} {item.name}", "Z3", scope, result)
    if unknown := [f"{item.kind} {item.name}" for item in others if "unknown" in others[item]]:
        raise NoVerdict(f"neither reached nor ruled out: {', '.join(unknown)}")


def occurs_under_some_profile(item):
    scope = Scope(TABLES, open_questions=tuple(QUESTIONS))
    finder = Finder(partial(Disproof, item.claim), size=None, edits=None)

    def start():
        profile, players = scope.any_profile(finder.random), finder.random.choice(TABLES[:3])
        return Draft(random_opening(players, profile, finder.random, scores=True), ())

    return finder.sample(start, (8, 25, 80), 20_000) is not None


def test_what_the_profile_rules_out_occurs_under_another(tables):
    """Or else it is a rule that no game can use."""
    ruled_out = [item for item, found in tables.items() if "reached" not in found]
    assert [item[:2] for item in ruled_out if not occurs_under_some_profile(item)] == []
