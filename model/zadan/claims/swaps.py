"""`one-swap-per-round`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History
from zadan.claims.turns import may_only_agree
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import NO_CARD, RESPONDING, SWAP
from zadan.rules.state import Rules, State


def another_has_swapped(rules: Rules, history: History, seat: int) -> bool:
    for other in range(rules.players):
        if other != seat and history.swaps[other] > 0:
            return True
    return False


def nobody_swaps_twice(game: State, rules: Rules, history: History) -> bool:
    """No seat swaps twice in a round. Under `swap-limit=per-table`, no two seats swap."""
    for seat in range(rules.players):
        if not 0 <= history.swaps[seat] <= 1:
            return False
        is_shared = history.swaps[seat] > 0 and another_has_swapped(rules, history, seat)
        if rules.swap_limit == reading.PER_TABLE and is_shared:
            return False
    return True


def a_new_round_restores_the_swap(game: State, rules: Rules, history: History) -> bool:
    """A seat that has not swapped in this round may, unless a reading bars it for another cause."""
    seat = game.turn
    if game.phase != RESPONDING or history.swaps[seat] > 0:
        return True
    if rules.swap_limit == reading.PER_TABLE and another_has_swapped(rules, history, seat):
        return True
    if may_only_agree(game, rules, history, seat):
        return True
    return refusal(game, rules, SWAP, seat, NO_CARD) == clause.NONE


ONE_SWAP_PER_ROUND = Claim(
    "one-swap-per-round", always=(nobody_swaps_twice, a_new_round_restores_the_swap)
)
