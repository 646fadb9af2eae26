"""A game that is logged twice counts once. A deck that comes twice does not."""

from itertools import chain, zip_longest
from random import Random

import pytest

from zadan import Move
from zadan.fairness import MOST_LOGGINGS, ShuffleAudit
from zadan.game.opening import Opening
from zadan.game.table import Table, fair_dealer

OPENING = Opening(6)


def game(deck, proposal="duck", moves=49):
    """Seven rounds in which all agree. The cards depend on `deck` alone."""
    table, dealer, played = Table(OPENING), fair_dealer(Random(deck)), []
    while len(played) < moves:
        legal = table.legal_moves()
        move = Move("propose", legal[0].seat, proposal) if legal[0].egg else legal[0]
        played.append(table.play(move, dealer))
    return played


def audit_of(games, interleaved=False, opening=OPENING, may_overlap=True):
    audit = ShuffleAudit(may_overlap=may_overlap)
    lines = [
        [(watch, played) for played in moves]
        for number, moves in enumerate(games)
        for watch in [audit.watch(opening, f"game {number}")]
    ]
    if interleaved:  # and each is the first to move in turn
        turns = enumerate(zip_longest(*lines))
        lines = [filter(None, turn[:: -1 if number % 2 else 1]) for number, turn in turns]
    for watch, played in chain(*lines):
        watch.see(played)
    return audit.verdict()


def draws_of(*games):
    return sum(len(played.draws) for played in chain(*games))


both_orders = pytest.mark.parametrize("interleaved", [False, True])


@both_orders
@pytest.mark.parametrize("times", [2, MOST_LOGGINGS])
def test_a_log_that_is_given_again_counts_once(times, interleaved):
    games = [game(deck) for deck in range(4)]
    verdict = audit_of(games * times, interleaved)
    assert not verdict.biased
    assert (verdict.games, verdict.repeated) == (4, 4 * (times - 1))
    assert verdict.draws == draws_of(*games)


@both_orders
@pytest.mark.parametrize("lengths", [(30, 49), (49, 30), (9, 49, 30)])
def test_a_game_that_one_log_cuts_short_counts_as_far_as_it_goes(lengths, interleaved):
    verdict = audit_of([game(0, moves=length) for length in lengths], interleaved)
    assert not verdict.biased
    assert (verdict.games, verdict.repeated) == (1, len(lengths) - 1)
    assert verdict.draws == draws_of(game(0))


def test_the_copy_is_named():
    verdict = audit_of([game(0), game(1), game(0)])
    assert verdict.to_json()["copies"] == [{"game": "game 2", "same_as": "game 0"}]
    assert verdict.lines()[-1].strip() == "game 2 repeats game 0"


@both_orders
@pytest.mark.parametrize("same_moves", [1, 43])
def test_the_same_cards_under_other_moves_are_a_repeat(same_moves, interleaved):
    first = game(0)
    second = first[:same_moves] + game(0, "quail")[same_moves:]
    verdict = audit_of([first, second], interleaved)
    assert verdict.biased and verdict.biases[0].id == "repeat"
    assert (verdict.games, verdict.repeated, verdict.copies) == (2, 0, ())
    assert verdict.draws == 2 * draws_of(first)


@both_orders
@pytest.mark.parametrize("decks", [1, 3])
def test_fixed_decks_played_by_a_fixed_bot_are_no_overlap(decks, interleaved):
    verdict = audit_of([game(deck) for deck in range(decks)] * 8, interleaved)
    assert verdict.biased and verdict.biases[0].id == "repeat"


def test_games_that_an_engine_has_just_played_are_never_copies():
    assert audit_of([game(0), game(0)], may_overlap=False).biased


def test_short_games_that_are_alike_by_chance_do_not_convict():
    """Leaving out the common hands would make the rare ones look favoured."""
    opening, dealer = Opening(4), fair_dealer(Random(0))
    games = [[Table(opening).play(Move("deal"), dealer)] for _ in range(1_500)]
    verdict = audit_of(games, opening=opening)
    assert verdict.repeated > 500 and verdict.p > 0.01
