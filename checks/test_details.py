"""What a record cannot claim: which clause is named, and the fields that are not compared."""

import pytest

from zadan import Game, IllegalMove, Misdeal, Move, Profile
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DRAW,
    DUCK,
    KINDS,
    NO_CARD,
    NOBODY,
    UNLUCKY,
)
from zadan.rules.round import take_step

WORN = Profile({"unlucky-egg": "worn"})
FACE_DOWN_TOO = {"reshuffle-cards": "face-down-too"}
PROPOSED = "deal duck duck duck; 0 propose quail"


def game_after(moves, profile="recommended", **opening):
    game = Game(opening.pop("players", 3), profile, **opening)
    for move in moves.split(";"):
        game.play(move)
    return game


@pytest.mark.parametrize(
    ("move", "named"),
    [
        (Move("agree", 0), "guess-out"),
        (Move("agree", 4), "guess-out"),
        (Move("swap", 3), "proposer-ban"),
        (Move("guess", 3, "duck"), "proposer-ban"),
        (Move("agree", 3), "turn-order"),
        (Move("swap", 2), "turn-order"),
        (Move("agree", -1), "turn-order"),
        (Move("agree", 5), "turn-order"),
    ],
    ids=str,
)
def test_a_move_out_of_turn_is_refused_by_the_clause_that_fits_best(move, named):
    # Seat 3 holds the hammer, seats 4 and 0 are out, and it is seat 1's turn.
    moves = "deal duck duck duck duck duck; 3 propose duck; 4 guess quail; 0 guess quail"
    with pytest.raises(IllegalMove) as raised:
        game_after(moves, players=5, first=3).play(move)
    assert raised.value.clause == named


def test_only_a_card_of_the_pile_can_be_drawn():
    table = Table(Opening(2, Profile(deck={"duck": 4, "unlucky": 1})))
    take_step(table.state, table.rules, DEAL, NOBODY, NO_CARD)
    steps = [(move, card) for move in (DRAW, AGREE) for card in range(-1, KINDS + 1)]
    legal = [
        (move, card)
        for move, card in steps
        if refusal(table.state, table.rules, move, NOBODY, card) == clause.NONE
    ]
    assert legal == [(DRAW, DUCK), (DRAW, UNLUCKY)]
    with pytest.raises(Misdeal):
        game_after("deal duck quail", table.opening.profile, players=2)


@pytest.mark.parametrize(
    ("moves", "profile", "phase"),
    [
        (f"{PROPOSED}; 1 agree; 2 agree", "recommended", "deal"),
        (f"{PROPOSED}; 1 guess duck", Profile({"guess-finish": "guesser-first"}, target=2), "over"),
        (f"{PROPOSED}; 1 guess quail; 2 guess quail", "as-printed", "stuck"),
        ("deal duck duck", Profile(deck={"duck": 2}), "stuck"),
        ("deal duck", Profile(FACE_DOWN_TOO, deck={"duck": 1, "unlucky": 1}), "stuck"),
    ],
)
def test_outside_a_round_it_is_nobodys_turn(moves, profile, phase):
    state = game_after(moves, profile).state()
    assert (state["phase"], state["turn"], state["legal"]) == (phase, None, [])


def test_a_swap_withdraws_the_proposal():
    assert game_after(f"{PROPOSED}; 1 swap duck").state()["proposal"] is None


def test_between_rounds_the_table_is_bare():
    moves = f"{PROPOSED}; 1 swap quail; 1 propose duck; 2 guess quail; 0 agree"
    view = game_after(moves, Profile({"reshuffle-cards": "earlier-rounds"})).view(0)
    assert view["proposal"] is None
    assert view["eggs"] == view["face_down"] == view["revealed"] == [None, None, None]
    assert view["used"] == {"duck": 3, "quail": 1}


def test_a_seat_does_not_see_the_egg_that_it_swapped_away():
    game = game_after("deal duck chicken duck; 0 propose duck; 1 swap quail")
    assert [game.view(seat)["face_down"][1] for seat in range(3)] == [
        "chicken",
        "hidden",
        "chicken",
    ]
    assert game.view(0)["face_down"] == [None, "chicken", None]
