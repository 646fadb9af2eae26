"""`one-swap-per-round`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import NO_CARD, RESPONDING, SWAP
from zadan.rules.state import Rules, State


def swaps_at_table(rules: Rules, history: History) -> int:
    count = 0
    for seat in range(rules.players):
        count += history.swaps[seat]
    return count


def nobody_swaps_twice(game: State, rules: Rules, history: History) -> bool:
    """No seat swaps twice in a round. Under `swap-limit=per-table`, no two seats swap."""
    for seat in range(rules.players):
        if history.swaps[seat] > 1:
            return False
    return rules.swap_limit == reading.PER_PLAYER or swaps_at_table(rules, history) <= 1


def a_new_round_restores_the_swap(game: State, rules: Rules, history: History) -> bool:
    """A seat that has not swapped in this round may, unless a reading bars it for another cause."""
    seat = game.turn
    if game.phase != RESPONDING or history.swaps[seat] > 0:
        return True
    if rules.swap_limit == reading.PER_TABLE and swaps_at_table(rules, history) > 0:
        return True
    if rules.proposer_ban != reading.HOLDER and seat == history.first_proposer:
        return True
    if rules.unlucky_egg == reading.NO_EGG and game.eggs[seat] == NO_CARD:
        return True
    return refusal(game, rules, SWAP, seat, NO_CARD) == clause.NONE


ONE_SWAP_PER_ROUND = Claim(
    "one-swap-per-round", always=(nobody_swaps_twice, a_new_round_restores_the_swap)
)
