"""What the proofs may assume of a state. Each is assumed only once it is proved by induction.

All are true of a state just if they are true of it with seats turned or eggs renamed.
"""

from zadan.claims.cards import (
    cards_of_kind,
    every_card_is_somewhere,
    is_owed_a_card,
    no_heap_is_overdrawn,
)
from zadan.claims.history import History, is_in_a_round
from zadan.claims.scoring import no_score_is_below_zero
from zadan.rules.pieces import DEALING, DRAWING, KINDS, NO_CARD, NOBODY, RESPONDING, UNLUCKY
from zadan.rules.state import Rules, State


def a_seat_has_the_turn(game: State, rules: Rules, history: History) -> bool:
    if game.phase == DRAWING and game.cards_owed < 1:
        return False
    is_owed = 0 <= game.cards_owed <= rules.players
    return is_owed and game.hammer != NOBODY and (game.turn != NOBODY or not is_in_a_round(game))


def a_response_has_a_proposal(game: State, rules: Rules, history: History) -> bool:
    return game.phase != RESPONDING or (game.opener != NOBODY and game.proposal != NO_CARD)


def the_unlucky_egg_is_not_copied(game: State, rules: Rules, history: History) -> bool:
    return cards_of_kind(game, rules, UNLUCKY) <= rules.deck[UNLUCKY]


def a_card_goes_to_a_free_place(game: State, rules: Rules, history: History) -> bool:
    for seat in range(rules.players):
        wears = game.eggs[seat] != NO_CARD
        shows = game.revealed[seat] != NO_CARD
        awaits = game.phase == DEALING or is_owed_a_card(game, rules, seat)
        if (wears and shows) or (awaits and (wears or shows)):
            return False
        if game.face_down[seat] != NO_CARD and (game.phase == DEALING or not game.swapped[seat]):
            return False
    return True


def a_draw_finds_a_pile(game: State, rules: Rules, history: History) -> bool:
    for kind in range(KINDS):
        if game.pile[kind] > 0:
            return True
    return game.phase != DRAWING


BASIC = (
    a_seat_has_the_turn,
    a_response_has_a_proposal,
    no_score_is_below_zero,
    no_heap_is_overdrawn,
    the_unlucky_egg_is_not_copied,
)
# Why the pile never runs dry. These cost far more to prove, and only a forgotten pile needs them.
SUPPLY = (a_card_goes_to_a_free_place, every_card_is_somewhere, a_draw_finds_a_pile)
