"""What induction needs to know about a state, beyond the claims. Each lemma is proved with them.

They are small, so that one which a change to the rules breaks takes few others down with it.
"""

from zadan.claims.cards import CARD_COUNTS, cards_at_seat, is_owed_a_card
from zadan.claims.claim import Claim
from zadan.claims.history import History, has_ended, is_in_a_round, points_to_win
from zadan.claims.liveness import WINNING_PLAN
from zadan.rules import reading
from zadan.rules.pieces import (
    CHICKEN,
    DRAWING,
    KINDS,
    NO_CARD,
    NOBODY,
    OSTRICH,
    PROPOSING,
    RESPONDING,
    UNLUCKY,
)
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def is_seat_or_nobody(rules: Rules, seat: int) -> bool:
    return NOBODY <= seat < rules.players


def is_card_or_none(card: int) -> bool:
    return NO_CARD <= card < KINDS


def noted_seats_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """Every field that names a seat names a real one."""
    return (
        0 <= game.hammer < rules.players
        and is_seat_or_nobody(rules, game.last_agreer)
        and is_seat_or_nobody(rules, game.earlier_agreer)
        and is_seat_or_nobody(rules, game.unlucky)
    )


def cards_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """Every place at the table holds a card of a real kind, or none."""
    for seat in range(rules.players):
        if not is_card_or_none(game.eggs[seat]) or not is_card_or_none(game.face_down[seat]):
            return False
        if not is_card_or_none(game.revealed[seat]):
            return False
    return True


def the_proposal_is_ordinary(game: State, rules: Rules, history: History) -> bool:
    """Seats respond to the proposal of an ordinary egg. At other times there is none."""
    if game.phase == RESPONDING:
        return CHICKEN <= game.proposal <= OSTRICH
    return has_ended(game) or game.proposal == NO_CARD


def the_mover_is_in(game: State, rules: Rules, history: History) -> bool:
    """The seat that is to respond is not out, and it is the holder's turn to propose."""
    if game.phase == RESPONDING:
        return not game.out[game.turn]
    return game.phase != PROPOSING or game.turn == game.hammer


def a_proposal_starts_afresh(game: State, rules: Rules, history: History) -> bool:
    """Before a proposal nobody has agreed, and some seat is left to answer it."""
    if game.phase != DRAWING and game.phase != PROPOSING:
        return True
    if history.agreer != NOBODY or any_seat(rules, history.agreed):
        return False
    for seat in range(rules.players):
        if seat != game.hammer and not game.out[seat]:
            return True
    return False


def cards_are_owed_while_drawing(game: State, rules: Rules, history: History) -> bool:
    """From one card to a whole deal is owed while cards are drawn."""
    return game.phase != DRAWING or 1 <= game.cards_owed <= rules.players


def a_card_goes_to_a_free_place(game: State, rules: Rules, history: History) -> bool:
    """A seat that awaits a card has neither an egg nor a revealed card."""
    for seat in range(rules.players):
        is_taken = game.eggs[seat] != NO_CARD or game.revealed[seat] != NO_CARD
        if is_taken and is_owed_a_card(game, rules, seat):
            return False
    return True


def cards_go_to_seats_that_are_in(game: State, rules: Rules, history: History) -> bool:
    """No card is owed to a seat that is out."""
    for seat in range(rules.players):
        if game.out[seat] and is_owed_a_card(game, rules, seat):
            return False
    return True


def seats_that_are_in_wear_eggs(game: State, rules: Rules, history: History) -> bool:
    """Unless it is out or awaits a card, a seat wears an egg, or `unlucky-egg=no-egg` holds."""
    if not is_in_a_round(game) or rules.unlucky_egg == reading.NO_EGG:
        return True
    for seat in range(rules.players):
        is_excused = game.out[seat] or is_owed_a_card(game, rules, seat)
        if game.eggs[seat] == NO_CARD and not is_excused:
            return False
    return True


def a_revealed_egg_is_off(game: State, rules: Rules, history: History) -> bool:
    """No seat has both an egg and a revealed card."""
    for seat in range(rules.players):
        if game.eggs[seat] != NO_CARD and game.revealed[seat] != NO_CARD:
            return False
    return True


def only_swappers_have_cards_face_down(game: State, rules: Rules, history: History) -> bool:
    """A face-down card lies only before a seat that has swapped."""
    for seat in range(rules.players):
        if game.face_down[seat] != NO_CARD and not game.swapped[seat]:
            return False
    return True


def the_unlucky_egg_is_kept_apart(game: State, rules: Rules, history: History) -> bool:
    """The unlucky egg is never used, and is worn only under `unlucky-egg=worn`."""
    for seat in range(rules.players):
        if rules.unlucky_egg != reading.WORN and cards_at_seat(game, seat, UNLUCKY) > 0:
            return False
    return game.used[UNLUCKY] == 0


def only_overtime_passes_the_target(game: State, rules: Rules, history: History) -> bool:
    """Until overtime or the end, every score is below the target."""
    if has_ended(game) or game.overtime:
        return True
    for seat in range(rules.players):
        if game.scores[seat] >= points_to_win(rules):
            return False
    return True


LEMMAS = (
    Claim(
        "values-in-range",
        always=(
            noted_seats_are_in_range,
            cards_are_in_range,
            the_proposal_is_ordinary,
        ),
    ),
    Claim(
        "round-bookkeeping",
        always=(
            the_mover_is_in,
            a_proposal_starts_afresh,
        ),
    ),
    Claim(
        "card-places",
        always=(
            cards_are_owed_while_drawing,
            a_card_goes_to_a_free_place,
            cards_go_to_seats_that_are_in,
            seats_that_are_in_wear_eggs,
            a_revealed_egg_is_off,
            only_swappers_have_cards_face_down,
            the_unlucky_egg_is_kept_apart,
        ),
        counts_cards=True,
    ),
    Claim("finish-bookkeeping", always=(only_overtime_passes_the_target,)),
    CARD_COUNTS,
    WINNING_PLAN,
)
