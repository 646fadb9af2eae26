"""`round-ends`, by a ranking function.

A state's rank is four whole numbers, compared as words are in a dictionary. None is ever negative
and each step within a round lowers the rank, so a round cannot go on for ever.
"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_in_a_round
from zadan.rules.pieces import DRAWING, PROPOSING, RESPONDING, UNLUCKY
from zadan.rules.state import Rules, State


def swaps_left(game: State, rules: Rules) -> int:
    count = 0
    for seat in range(rules.players):
        if not game.swapped[seat]:
            count += 1
    return count


def stages_left(game: State) -> int:
    if game.phase == DRAWING:
        return 2
    return 1 if game.phase == PROPOSING else 0


def seats_left(game: State, rules: Rules) -> int:
    """The seats that have yet to draw, or that the turn has yet to pass."""
    if game.phase != RESPONDING:
        return game.cards_owed
    if game.turn <= game.hammer:
        return game.hammer - game.turn
    return game.hammer - game.turn + rules.players


def redraws_left(game: State) -> int:
    """One draw can meet the unlucky egg twice, if it was the pile's last card."""
    if game.pile[UNLUCKY] == 0:
        return 0
    for kind in range(UNLUCKY):
        if game.pile[kind] > 0:
            return 1
    return 2


def each_step_lowers_the_rank(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Each step within a round lowers the rank: swaps, stages, seats and redraws left."""
    if not is_in_a_round(before) or not is_in_a_round(after):
        return True
    if swaps_left(after, rules) != swaps_left(before, rules):
        return swaps_left(after, rules) < swaps_left(before, rules)
    if stages_left(after) != stages_left(before):
        return stages_left(after) < stages_left(before)
    if seats_left(after, rules) != seats_left(before, rules):
        return 0 <= seats_left(after, rules) < seats_left(before, rules)
    return redraws_left(after) < redraws_left(before)


ROUND_ENDS = Claim("round-ends", each_step=(each_step_lowers_the_rank,), counts_cards=True)
