"""What is proved, refuted and left unknown."""

import pytest

from zadan.catalog import QUESTIONS
from zadan.claims import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.registry import CLAIM_PROSE, EVERY_CLAIM, LIMIT_PROSE
from zadan.game.profile import Profile
from zadan.game.profile_file import load_profile
from zadan.prover import system
from zadan.prover.caveat_games import refute_limits
from zadan.prover.prove import prove
from zadan.prover.scope import Scope, leave_a_profile
from zadan.records.replay import replay_record
from zadan.rules import clause, legal, reading
from zadan.rules.pieces import DEALING, DRAW, OSTRICH, QUAIL, RESPONDING, SWAP
from zadan.workers import open_executor

ALL_READINGS = Scope((2,), open_questions=tuple(QUESTIONS))


def by_id(proof):
    return {outcome.id: outcome for outcome in (*proof.claims, *proof.lemmas)}


def nobody_has_five(game, rules, history):
    return game.scores[0] != 5


def nobody_had_five(before, step, after, rules, history):
    """Follows at once from `nobody_has_five`, which is false."""
    return before.scores[0] != 5


def scores_stay_below_twenty(game, rules, history):
    return game.scores[0] < 20


def this_very_position_never_comes(game, rules, history):
    if game.phase != RESPONDING or game.scores[0] != 7 or game.scores[1] != 3:
        return True
    return game.eggs[0] != QUAIL or game.eggs[1] != OSTRICH or game.face_down[1] != QUAIL


def the_opener_never_swaps(before, step, after, rules, history):
    return step.move != SWAP or step.seat != history.first_proposer


def reads_the_egg_of_nobody(game, rules, history):
    return game.eggs[game.turn] < 99


def no_card_is_owed(game, rules, history):
    """True, but it needs the same of the other phases, which no lemma states."""
    return game.phase != RESPONDING or game.cards_owed == 0


def no_egg_is_redrawn(before, step, after, rules, history):
    redraws = step.move == DRAW and after.cards_owed == before.cards_owed
    return not redraws or rules.unlucky_egg == reading.REDRAW


OWN = (
    Claim("false", always=(nobody_has_five,)),
    Claim("leans-on-false", each_step=(nobody_had_five,)),
    Claim("deep", always=(scores_stay_below_twenty,)),
    Claim("narrow", always=(this_very_position_never_comes,)),
    Claim("one-reading", each_step=(the_opener_never_swaps,)),
    Claim("stray", always=(reads_the_egg_of_nobody,)),
    Claim("not-inductive", always=(no_card_is_owed,)),
    Claim("true", each_step=(no_egg_is_redrawn,)),
)


@pytest.fixture(scope="module")
def proof():
    return prove(ALL_READINGS, EVERY_CLAIM + OWN)


def test_the_failing_readings_are_found_and_the_rest_proved(proof):
    failing = {
        outcome.id: [each.readings for each in outcome.refutations]
        for outcome in (*proof.claims[: len(EVERY_CLAIM)], *proof.lemmas)
        if outcome.verdict != "proved"
    }
    assert failing == {
        "tie-continuation": [{"tie": "shared-win"}],
        "legal-move": [{"unopposed": "stuck"}],
        "win-stays-reachable": [{"unopposed": "stuck"}],
    }
    for outcome in map(by_id(proof).get, failing):
        assert outcome.proved_for_the_rest and not outcome.doubts
        assert len(outcome.refutations[0].moves) == 3  # deal, propose, respond
    assert not proof.ok and not proof.impossible_steps


def test_a_claim_can_fail_under_the_recommended_reading_alone(proof):
    outcome = by_id(proof)["one-reading"]
    assert outcome.proved_for_the_rest
    assert all(each.readings["proposer-ban"] == "holder" for each in outcome.refutations)
    assert outcome.verdict == "refuted"


@pytest.mark.parametrize("claim", ["false", "leans-on-false", "deep", "narrow"])
def test_a_false_claim_is_refuted_by_a_game_that_breaks_it_last(proof, claim):
    refutation = by_id(proof)[claim].refutations[0]
    assert replay_record(refutation.record).fault is None
    monitor = Monitor(refutation.opening, [each for each in OWN if each.id == claim])
    for played in refutation.moves:
        assert not monitor.breaches
        monitor.follow(played)
    assert monitor.breaches[claim].part == refutation.part


def test_failing_claims_do_not_take_a_true_one_with_them(proof):
    assert by_id(proof)["true"].verdict == "proved"


def test_a_claim_that_is_not_inductive_is_strengthened_under_every_reading(proof):
    outcome = by_id(proof)["not-inductive"]
    assert outcome.verdict == "proved" and outcome.invariants[2]


def test_a_claim_that_reads_out_of_bounds_is_not_proved(proof):
    outcome = by_id(proof)["stray"]
    line = reads_the_egg_of_nobody.__code__.co_firstlineno + 1
    assert outcome.verdict == "unknown"
    assert outcome.doubts[0].reason.endswith(f"{__file__}:{line}")


def test_results_are_the_same_with_any_number_of_jobs():
    scope = Scope((2,), load_profile("as-printed"))
    with open_executor(2) as executor:
        assert prove(scope, executor=executor) == prove(scope)


def test_a_house_deck_that_runs_dry_refutes_only_the_claims_about_that():
    proof = prove(Scope((2,), Profile(target=2, deck={"duck": 1})))
    unproved = {each.id: each.verdict for each in by_id(proof).values() if each.verdict != "proved"}
    assert unproved == dict.fromkeys(
        ("card-to-draw", "legal-move", "win-stays-reachable"), "refuted"
    )
    assert by_id(proof)["card-to-draw"].refutations[0].record[0]["house"]["deck"] == {"duck": 1}
    assert (2, "swap") in proof.impossible_steps


def test_a_house_target_is_the_one_that_is_proved():
    def opens_below_three(before, step, after, rules, history):
        return before.overtime or before.scores[0] < 3

    claim = Claim("below-three", each_step=(opens_below_three,))
    assert prove(Scope((2,), Profile(target=3)), [claim]).ok
    assert not prove(Scope((2,), Profile(target=4)), [claim]).ok


def test_nothing_is_proved_if_a_kind_of_step_is_impossible(monkeypatch):
    def refuses_swaps(game, rules, move, seat, card):
        return clause.SWAP_ONCE if move == SWAP else legal.refusal(game, rules, move, seat, card)

    monkeypatch.setattr(system, "refusal", refuses_swaps)
    proof = prove(Scope((2,)))
    assert {outcome.verdict for outcome in proof.claims} == {"unknown"}
    assert proof.impossible_steps == ((2, "swap"),)


def test_readings_that_cover_a_question_leave_no_profile():
    ties = [{"tie": "play-on"}, {"tie": "shared-win", "payout": "smashed"}]
    assert leave_a_profile(ties)
    assert not leave_a_profile([*ties, {"payout": "survivors"}])


@pytest.mark.parametrize(
    ("players", "profile"), [(2, "recommended"), (10, "recommended"), (3, "as-printed")]
)
def test_a_loop_comes_back_to_the_very_same_state(players, profile):
    loop, _ = refute_limits(Scope((players,), load_profile(profile)))
    assert replay_record(loop.record).fault is None
    start, end = loop.moves[loop.loop_from].before, loop.moves[-1].after
    start.cited = end.cited = {}
    assert start == end and end.phase == DEALING


@pytest.mark.parametrize("players", [2, 8])
def test_overtime_can_need_more_tokens_than_the_box_has(players):
    _, tokens = refute_limits(Scope((players,)))
    assert replay_record(tokens.record).fault is None
    assert sum(tokens.moves[-1].after.scores) > 52 + 10 * 5


def test_a_limit_with_no_game_is_unknown():
    _, tokens = refute_limits(Scope((2,), Profile({"tie": "shared-win"})))
    assert (tokens.verdict, tokens.record) == ("unknown", None)


def test_every_claim_and_limit_is_put_in_plain_words():
    assert list(CLAIM_PROSE) == [claim.id for claim in EVERY_CLAIM]
    assert list(LIMIT_PROSE) == [limit.id for limit in refute_limits(Scope((2,)))]


def test_a_game_is_not_blamed_on_a_reading_that_it_does_not_need():
    def fails_for_two_causes(game, rules, history):
        """False under one reading, and true but not inductive under another."""
        if rules.payout == reading.SMASHED and not no_card_is_owed(game, rules, history):
            return False
        return rules.tie != reading.SHARED_WIN or game.scores[0] == 0

    claim = Claim("two-causes", always=(fails_for_two_causes,))
    scope = Scope((2,), open_questions=("payout", "tie"))
    outcome = by_id(prove(scope, [claim]))["two-causes"]
    assert [each.readings for each in outcome.refutations] == [{"tie": "shared-win"}]
    assert [each.readings for each in outcome.doubts] == [{"payout": "smashed"}]
