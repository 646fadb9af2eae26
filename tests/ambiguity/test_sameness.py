"""Each proof has a control: take its cause away, and a game tells the two apart."""

from dataclasses import replace
from itertools import permutations

import pytest

from zadan.ambiguity.decisions import Decision, Pair
from zadan.ambiguity.questions import Change, causes_of_sameness, changes_to
from zadan.ambiguity.witnesses import WitnessSearch
from zadan.catalog import QUESTIONS
from zadan.claims.invariants import there_is_no_overtime
from zadan.game.profile import RECOMMENDED, Profile
from zadan.prover.equivalence import prove_same
from zadan.prover.scope import Scope

PLAYERS = 5
MOOT = [(each.id, Change(m.question, m.reading)) for each in QUESTIONS.values() for m in each.moot]


def is_proved(a, b, players=PLAYERS, thorough=False):
    return prove_same(Scope((players,), a), [b], thorough)[0].is_proved


def assert_they_differ(a, b, players=PLAYERS):
    assert WitnessSearch(a, b, [players]).at_random(50_000)


@pytest.mark.parametrize(("question", "cause"), MOOT, ids=str)
def test_what_the_catalog_calls_moot_is_so_in_every_profile(question, cause):
    others = tuple(each for each in QUESTIONS if each not in (question, cause.question))
    scope = Scope((PLAYERS,), cause.to(RECOMMENDED), others)
    changes = [Change(question, reading) for reading in QUESTIONS[question].reading_ids[1:]]
    assert all(each.is_proved for each in prove_same(scope, [c.to(scope.profile) for c in changes]))
    for change in changes:
        assert_they_differ(RECOMMENDED, change.to(RECOMMENDED))


@pytest.mark.parametrize(
    ("question", "one", "other", "cause"),
    [
        # With one swap for the table, the second proposer keeps the hammer to the round's end.
        ("proposer-ban", "opener", "every-proposer", {"swap-limit": "per-table"}),
        # After a swap the opener must agree, and with no swap there was no earlier proposal.
        ("unopposed-hammer", "stays", "earlier-agreer", {"proposer-ban": "opener"}),
    ],
)
def test_two_of_three_readings_can_be_the_same(question, one, other, cause):
    bystander = {"payout": "smashed"}
    pair = Pair(*(Profile({question: each} | cause | bystander) for each in (one, other)))
    assert is_proved(*pair)
    assert causes_of_sameness(question, Decision(pair, (PLAYERS,))) == cause
    assert_they_differ(Profile({question: one}), Profile({question: other}))


@pytest.mark.parametrize(
    ("change", "house"),
    [
        # Nobody can pass the target, so all who reach it are level.
        (("uneven-finish", "is-a-tie"), {"guess_reward": 1}),
        # There is no unlucky egg to draw.
        (("unlucky-egg", "no-egg"), {"deck": {"duck": 10, "quail": 10}}),
        # A wrong guess changes no score, so it makes no leader.
        (("lead-check", "after-penalty"), {"guess_penalty": 0}),
    ],
)
def test_a_house_rule_can_make_a_question_moot(change, house):
    assert is_proved(Profile(**house), Change(*change).to(Profile(**house)))
    assert_they_differ(RECOMMENDED, Change(*change).to(RECOMMENDED))


def test_no_other_game_is_proved_the_same():
    others = [each.to(RECOMMENDED) for each in changes_to(RECOMMENDED)]
    others += [Profile(deck={"duck": 51}), Profile(target=11), Profile(guess_penalty=2)]
    assert not any(each.is_proved for each in prove_same(Scope((3,)), others))


@pytest.mark.parametrize("pair", list(permutations(QUESTIONS["used-cards"].reading_ids, 2)))
def test_profiles_that_show_a_seat_different_things_are_not_the_same(pair):
    assert not is_proved(*(Profile({"used-cards": reading}) for reading in pair), players=2)


def test_a_target_of_ten_is_the_box_s_game_only_up_to_eight_players(decided):
    assert decided(Profile(target=10), RECOMMENDED, (8,)).same
    assert decided(Profile(target=10), RECOMMENDED, (5, 8, 9)).witness.record[0]["players"] == 9


def test_a_finished_game_may_differ_where_nobody_looks():
    """With no rainbow to pay, `guesser-first` only skips clearing the table."""
    profile = Profile(deck={"duck": 5, "quail": 5})
    other = profile.with_readings({"guess-finish": "guesser-first"})
    assert is_proved(profile, other, 2)
    with_rainbows = [replace(each, deck={"duck": 5, "rainbow": 5}) for each in (profile, other)]
    assert_they_differ(*with_rainbows, 2)


def test_a_thorough_proof_counts_the_cards():
    """One card cannot go round two players, so nobody ever guesses."""
    pair = Profile(deck={"duck": 1}), Profile(deck={"duck": 1}, guess_reward=3)
    assert not is_proved(*pair, 2)
    assert is_proved(*pair, 2, thorough=True)


def test_a_proof_assumes_only_what_is_true_of_the_profile():
    def invariants(profile):
        return prove_same(Scope((2,), profile), [profile])[0].invariants

    assert there_is_no_overtime.__doc__ in invariants(Profile({"tie": "shared-win"}))
    assert there_is_no_overtime.__doc__ not in invariants(RECOMMENDED)
