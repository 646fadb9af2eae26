"""`hammer-ownership`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, has_ended, is_right_guess
from zadan.rules import reading
from zadan.rules.pieces import NOBODY, PROPOSE, SWAP
from zadan.rules.state import Rules, State


def one_seat_that_is_in_holds_it(game: State, rules: Rules, history: History) -> bool:
    """Exactly one seat holds the hammer, and never one that is out."""
    if not 0 <= game.hammer < rules.players or game.out[game.hammer]:
        return False
    return history.round_over or not history.missed[game.hammer]


def only_the_holder_proposes(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Only the seat that holds the hammer proposes."""
    return step.move != PROPOSE or step.seat == before.hammer


def rightful_holder(before: State, step: Step, rules: Rules, history: History) -> int:
    if step.move == SWAP or is_right_guess(before, step):
        return step.seat
    if not history.round_over:
        return before.hammer
    if history.agreer != NOBODY:
        return history.agreer
    if rules.unopposed_hammer == reading.PASSES_RIGHT:
        return 0 if before.hammer == rules.players - 1 else before.hammer + 1
    if rules.unopposed_hammer == reading.EARLIER_AGREER and history.round_agreer != NOBODY:
        return history.round_agreer
    return before.hammer


def it_moves_only_as_the_rules_say(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """It goes to the swapper, the last agreer or the right guesser, or as `unopposed-hammer` says.

    A game that ends or sticks before the smash leaves it where it is.
    """
    if has_ended(after) and after.hammer == before.hammer:
        return True
    return after.hammer == rightful_holder(before, step, rules, history)


HAMMER_OWNERSHIP = Claim(
    "hammer-ownership",
    always=(one_seat_that_is_in_holds_it,),
    each_step=(only_the_holder_proposes, it_moves_only_as_the_rules_say),
)
