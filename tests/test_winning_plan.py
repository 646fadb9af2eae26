"""`win-stays-reachable`: the plan wins real games, and its failure refutes nothing."""

from random import Random

import pytest

from zadan import Move, Profile
from zadan.catalog import QUESTIONS
from zadan.claims.liveness import WIN_STAYS_REACHABLE, planned_guess, score_to_match
from zadan.game.lines import record_of
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.prover.prove import prove
from zadan.prover.scope import Scope
from zadan.records.replay import replay_record
from zadan.rules.finish import target
from zadan.rules.pieces import NO_CARD, OVER, RAINBOW, RESPONDING, STUCK, UNLUCKY
from zadan.search.finder import random_opening
from zadan.search.players import Wanderer


def spiteful_dealer(state):
    """The unlucky egg for a leader that could guess, and rainbows to keep the others level."""
    could_win = state.turn != state.hammer and state.scores[state.turn] == max(state.scores)
    wishes = (UNLUCKY, RAINBOW) if could_win else (RAINBOW,)
    return next(card for card in (*wishes, *range(len(CARDS))) if state.pile[card])


def rounds_until_the_plan_wins(table, most):
    rounds = 0
    while table.state.phase != OVER and rounds <= most:
        move, seat = table.legal_moves()[0], table.state.turn
        if table.state.phase == RESPONDING:
            guess = planned_guess(table.state, table.rules)
            move = Move("agree", seat) if guess == NO_CARD else Move("guess", seat, CARDS[guess])
        rounds += move.kind == "deal"
        table.play(move, spiteful_dealer)
    return rounds


def any_table(random):
    """Some way into a game, under any rules for which the plan is said to work."""
    players, reward = random.randint(2, 10), random.choice((1, 1, 2, 5))
    readings = {id: random.choice(each.reading_ids) for id, each in QUESTIONS.items()}
    readings["unopposed"] = random.choice(("smash", "void"))
    deck = random.choice((None, {"rainbow": players, "duck": players, "unlucky": 1}))
    profile = Profile(readings, random.choice((None, 2)), deck, reward)
    table, player = Table(random_opening(players, profile, random, scores=True)), Wanderer(random)
    for _ in range(random.randrange(8 * players)):
        if move := next(filter(table.allows, player.choices(table)), None):
            table.play(move, player.deal)
    return table


def test_the_plan_wins_within_its_bound_against_a_spiteful_dealer():
    random, overtimes = Random(0), 0
    for _ in range(400):
        table = any_table(random)
        state, rules = table.state, table.rules
        is_decisive = score_to_match(state, rules) > 0
        lacking = 0 if is_decisive else sum(max(target(rules) - each, 0) for each in state.scores)
        most = 6 * (lacking + 1)
        assert rounds_until_the_plan_wins(table, most) <= most
        overtimes += state.overtime and state.phase != OVER
    assert overtimes >= 20


def outcome_under(profile):
    [outcome] = prove(Scope((2,), profile), [WIN_STAYS_REACHABLE]).claims
    return outcome


def test_it_is_proved_with_the_least_reward_and_two_eggs_a_seat():
    deck = {"rainbow": 4, "unlucky": 1}
    profile = Profile({"unlucky-egg": "no-egg"}, deck=deck, guess_reward=1)
    assert outcome_under(profile).verdict == "proved"


@pytest.mark.parametrize("profile", [Profile({"unopposed": "stuck"}), Profile(deck={"duck": 2})])
def test_a_game_that_sticks_refutes_it(profile):
    [game] = outcome_under(profile).refutations
    assert replay_record(record_of(game.opening, game.moves)).table.state.phase == STUCK


def test_where_no_plan_wins_and_play_never_sticks_it_is_unknown():
    """The one seat that may guess gets the unlucky egg each time, and rotten eggs never hatch."""
    readings = {"unlucky-egg": "no-egg", "reshuffle-cards": "face-down-too"}
    profile = Profile(readings, deck={"rotten": 2, "unlucky": 1})
    assert rounds_until_the_plan_wins(Table(Opening(2, profile)), 200) > 200
    assert outcome_under(profile).verdict == "unknown"
