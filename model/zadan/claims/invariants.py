"""What an induction needs to know about a state, beyond the claims: every tool's invariants.

Nothing here is taken on trust. A tool hands a list to the prover's induction, and assumes only
those that it proves of the rules at hand. Each is small, so that one which an edit to the rules
breaks takes few others down with it. The lists are:

- `LEMMAS`, which `prove` proves together with the claims, and which hold under every profile;
- `GUESSES`, for a proof that two profiles are the same game. Several are false of most profiles;
- `SYMMETRIC` and `SUPPLY`, for the reductions of the graph search.
"""

from zadan.claims.cards import (
    CARD_COUNTS,
    a_card_that_is_owed_can_be_drawn,
    a_round_ends_with_a_bare_table,
    cards_of_kind,
    every_card_is_somewhere,
    is_owed_a_card,
    no_heap_is_overdrawn,
)
from zadan.claims.claim import Claim
from zadan.claims.history import History, has_ended, is_in_a_round, points_to_win
from zadan.claims.liveness import WINNING_PLAN, overtime_is_among_several
from zadan.claims.places import cards_at_no_seat, cards_at_seat, holds_only_cards, written_out
from zadan.claims.scoring import no_score_is_below_zero
from zadan.claims.turns import is_between, the_phase_and_turn_are_in_range
from zadan.layout import fields_of
from zadan.rules import reading
from zadan.rules.finish import is_in_the_running, sole_seat_with, target, top_score
from zadan.rules.pieces import (
    DEALING,
    DRAWING,
    KINDS,
    NO_CARD,
    NOBODY,
    PROPOSING,
    RESPONDING,
    UNLUCKY,
    is_ordinary,
)
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State

# The lemmas.

_names_real_seats = written_out(
    "names_real_seats",
    "game, rules, history",
    " and ",
    (
        f"{NOBODY} <= {name}.{field.name} < rules.players"
        for name, record in (("game", State), ("history", History))
        for field in fields_of(record)
        if field.holds == "seat" and not field.indexed_by
    ),
)


def noted_seats_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """Every field that names a seat names a real one or nobody, and some seat has the hammer."""
    return game.hammer != NOBODY and _names_real_seats(game, rules, history)


def cards_are_in_range(game: State, rules: Rules, history: History) -> bool:
    """Every place at the table holds a card of a real kind, or none."""
    for seat in range(rules.players):
        if not holds_only_cards(game, seat):
            return False
    return True


def the_proposal_is_ordinary(game: State, rules: Rules, history: History) -> bool:
    """Seats respond to the proposal of an ordinary egg. At other times there is none."""
    if game.phase == RESPONDING:
        return is_ordinary(game.proposal)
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


# Guesses at why a difference between two profiles never shows.


def there_is_no_overtime(game: State, rules: Rules, history: History) -> bool:
    """Overtime never begins."""
    return not game.overtime


def several_have_the_target(game: State, rules: Rules, history: History) -> bool:
    """While overtime goes on, at least two seats that can win have the target."""
    contenders = 0
    for seat in range(rules.players):
        if is_in_the_running(game, rules, seat) and game.scores[seat] >= target(rules):
            contenders += 1
    return has_ended(game) or not game.overtime or contenders >= 2


def the_lead_is_shared(game: State, rules: Rules, history: History) -> bool:
    """While overtime goes on, no seat leads alone."""
    if has_ended(game) or not game.overtime:
        return True
    return sole_seat_with(game, rules, top_score(game, rules)) == NOBODY


def the_holder_is_answered(game: State, rules: Rules, history: History) -> bool:
    """The holder is never out, and some other seat answers its proposal."""
    if game.phase == DEALING:
        return not any_seat(rules, game.out)
    if game.phase == RESPONDING:
        return game.turn != game.hammer and not game.out[game.hammer]
    others = False
    for seat in range(rules.players):
        others = others or (seat != game.hammer and not game.out[seat])
    return has_ended(game) or (others and not game.out[game.hammer])


def no_seat_is_passed_over(game: State, rules: Rules, history: History) -> bool:
    """Until a seat agrees to the proposal, every seat that has had its turn is out."""
    if game.phase != RESPONDING or game.last_agreer != NOBODY:
        return True
    for seat in range(rules.players):
        if is_between(game.hammer, seat, game.turn) and not game.out[seat]:
            return False
    return True


def only_a_swap_moves_the_hammer(game: State, rules: Rules, history: History) -> bool:
    """In a round the holder has swapped, or else it opened and its proposal is the only one."""
    if has_ended(game):
        return True
    if any_seat(rules, game.swapped):
        is_opened = 0 <= game.opener < rules.players
        return is_in_a_round(game) and is_opened and game.swapped[game.hammer]
    if game.phase == RESPONDING:
        return game.opener == game.hammer and game.earlier_agreer == game.last_agreer
    return game.opener == NOBODY and game.earlier_agreer == NOBODY and game.last_agreer == NOBODY


def only_the_holder_has_swapped(game: State, rules: Rules, history: History) -> bool:
    """In a round no seat but the holder has swapped."""
    for seat in range(rules.players):
        if is_in_a_round(game) and game.swapped[seat] and seat != game.hammer:
            return False
    return True


def the_opener_only_agrees(game: State, rules: Rules, history: History) -> bool:
    """The seat that opened the round neither swaps nor goes out."""
    for seat in range(rules.players):
        if is_in_a_round(game) and seat == game.opener and (game.out[seat] or game.swapped[seat]):
            return False
    return True


def an_agreement_ends_the_round(game: State, rules: Rules, history: History) -> bool:
    """No round goes on after an agreement."""
    return has_ended(game) or game.earlier_agreer == NOBODY


def no_card_lies_revealed(game: State, rules: Rules, history: History) -> bool:
    """While play goes on, no wrongly guessed card waits to be used."""
    for seat in range(rules.players):
        if not has_ended(game) and game.revealed[seat] != NO_CARD:
            return False
    return True


def missing_kinds_stay_missing(game: State, rules: Rules, history: History) -> bool:
    """A kind of card that the deck lacks is nowhere."""
    for kind in range(KINDS):
        if rules.deck[kind] == 0:
            if cards_at_no_seat(game, kind) != 0:
                return False
            for seat in range(rules.players):
                if cards_at_seat(game, seat, kind) > 0:
                    return False
    return rules.deck[UNLUCKY] > 0 or game.unlucky == NOBODY


RANGES = (the_phase_and_turn_are_in_range, noted_seats_are_in_range, cards_are_in_range)
GUESSES = (
    *RANGES,
    the_mover_is_in,
    only_overtime_passes_the_target,
    overtime_is_among_several,
    no_heap_is_overdrawn,
    there_is_no_overtime,
    several_have_the_target,
    the_lead_is_shared,
    the_holder_is_answered,
    no_seat_is_passed_over,
    only_a_swap_moves_the_hammer,
    only_the_holder_has_swapped,
    the_opener_only_agrees,
    an_agreement_ends_the_round,
    no_card_lies_revealed,
    missing_kinds_stay_missing,
)


# For the graph search.


def the_unlucky_egg_is_not_copied(game: State, rules: Rules, history: History) -> bool:
    """The unlucky egg is in one place at the most."""
    return cards_of_kind(game, rules, UNLUCKY) <= rules.deck[UNLUCKY]


# Each is true of a state just if it is true with the table turned, or with eggs renamed. The proof
# of a symmetry may assume no other.
SYMMETRIC = (
    *RANGES,
    cards_are_owed_while_drawing,
    no_score_is_below_zero,
    no_heap_is_overdrawn,
    the_unlucky_egg_is_not_copied,
)
# Why the pile never runs dry. These cost far more to prove, and only a forgotten pile needs them.
SUPPLY = (
    a_round_ends_with_a_bare_table,
    a_card_goes_to_a_free_place,
    a_revealed_egg_is_off,
    only_swappers_have_cards_face_down,
    every_card_is_somewhere,
    a_card_that_is_owed_can_be_drawn,
)
