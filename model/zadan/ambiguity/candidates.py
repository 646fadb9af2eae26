"""Guesses at why a difference between two sets of rules never shows.

None is taken on trust, and several are false of most profiles. The prover keeps those that are
invariants of the rules at hand, and a proof that two games are the same assumes only those.
"""

from zadan.claims import lemmas
from zadan.claims.bookkeeping import the_phase_and_turn_are_in_range
from zadan.claims.claim import Claim, Condition
from zadan.claims.deck import cards_at_seat, no_heap_is_overdrawn
from zadan.claims.history import History, has_ended, is_in_a_round, several_seats
from zadan.claims.registry import EVERY_CLAIM
from zadan.claims.turns import is_between
from zadan.rules.finish import is_in_the_running, sole_seat_with, target, top_score
from zadan.rules.pieces import DEALING, KINDS, NO_CARD, NOBODY, RESPONDING, UNLUCKY
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def there_is_no_overtime(game: State, rules: Rules, history: History) -> bool:
    """Overtime never begins."""
    return not game.overtime


def several_seats_are_tied(game: State, rules: Rules, history: History) -> bool:
    """In overtime at least two seats are tied."""
    return not game.overtime or several_seats(rules, game.tied)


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
            if game.pile[kind] != 0 or game.used[kind] != 0:
                return False
            for seat in range(rules.players):
                if cards_at_seat(game, seat, kind) > 0:
                    return False
    return rules.deck[UNLUCKY] > 0 or game.unlucky == NOBODY


_RANGES = (
    the_phase_and_turn_are_in_range,
    lemmas.noted_seats_are_in_range,
    lemmas.cards_are_in_range,
)
_GUESSES = (
    *_RANGES,
    lemmas.the_mover_is_in,
    lemmas.only_overtime_passes_the_target,
    there_is_no_overtime,
    several_seats_are_tied,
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
    no_heap_is_overdrawn,
)
_BUILT_IN = [
    part
    for claim in (*lemmas.LEMMAS, *EVERY_CLAIM)
    for part in claim.always
    if not claim.notes and not claim.from_zero and part not in _GUESSES
]


def _as_claims(*parts: Condition) -> tuple[Claim, ...]:
    """One claim each, so that a false one takes no other with it."""
    return tuple(Claim(part.__name__, always=(part,)) for part in parts)


RANGES = _as_claims(*_RANGES)
FEW = _as_claims(*_GUESSES)
# These count the cards too, which a house deck may call for. They take far longer to prove.
MANY = _as_claims(*_GUESSES, *_BUILT_IN)
