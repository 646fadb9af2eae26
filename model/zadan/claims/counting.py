"""Why the pile cannot run dry, in two stages that a solver is slow to find by itself."""

from zadan.claims.claim import Claim
from zadan.claims.deck import cards_at_seat
from zadan.claims.history import History, Step
from zadan.claims.turns import is_between
from zadan.rules.pieces import DEAL, DRAW, DRAWING, SWAP, UNLUCKY
from zadan.rules.state import Rules, State


def is_owed_a_card(game: State, rules: Rules, seat: int) -> bool:
    """A deal is owed to each seat from the turn on; a swap only to the seat that has the turn."""
    if game.phase != DRAWING:
        return False
    end = game.turn + game.cards_owed
    if end >= rules.players:
        end -= rules.players
    return seat == game.turn or is_between(game.turn, seat, end)


def room_at(game: State, rules: Rules, seat: int) -> int:
    """A seat holds one card, and one more after a swap, less any that it awaits."""
    return (2 if game.swapped[seat] else 1) - (1 if is_owed_a_card(game, rules, seat) else 0)


def no_seat_holds_too_many(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """When cards are called for, no seat holds more eggs than it has room for."""
    if step.move not in (DEAL, SWAP, DRAW):
        return True
    for seat in range(rules.players):
        held = 0
        for kind in range(UNLUCKY):
            held += cards_at_seat(before, seat, kind)
        if held > room_at(before, rules, seat):
            return False
    return True


def the_heaps_hold_the_rest(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """When cards are called for, the pile and the used cards hold all the other eggs."""
    if step.move not in (DEAL, SWAP, DRAW):
        return True
    elsewhere = 0
    for kind in range(UNLUCKY):
        elsewhere += rules.deck[kind] - before.pile[kind] - before.used[kind]
    for seat in range(rules.players):
        elsewhere -= room_at(before, rules, seat)
    return elsewhere <= 0


CARD_COUNTS = Claim(
    "card-counts", each_step=(no_seat_holds_too_many, the_heaps_hold_the_rest), counts_cards=True
)
