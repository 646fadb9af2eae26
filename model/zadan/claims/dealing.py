"""`deal-order`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step
from zadan.rules import reading
from zadan.rules.pieces import DEAL, DRAW, DRAWING, PROPOSING, STUCK, SWAP, UNLUCKY
from zadan.rules.state import Rules, State


def is_right_of(rules: Rules, seat: int, neighbour: int) -> bool:
    return seat == (0 if neighbour == rules.players - 1 else neighbour + 1)


def must_draw_again(step: Step, rules: Rules) -> bool:
    return step.card == UNLUCKY and rules.unlucky_egg == reading.REDRAW


def needs_a_card(before: State, step: Step, rules: Rules) -> bool:
    """Whether some seat waits for a card after this step."""
    if step.move == DRAW:
        return before.cards_owed > 1 or must_draw_again(step, rules)
    return step.move == DEAL or step.move == SWAP


def the_right_seat_draws_first(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A deal owes each seat a card, from where `deal-order` says. A swap owes the swapper one."""
    if after.phase == STUCK or (step.move != DEAL and step.move != SWAP):
        return True
    if after.phase != DRAWING:
        return False
    if step.move == SWAP:
        return after.turn == step.seat and after.cards_owed == 1
    if rules.deal_order == reading.AFTER_HAMMER:
        starts_right = is_right_of(rules, after.turn, before.hammer)
    else:
        starts_right = after.turn == (
            before.hammer if rules.deal_order == reading.FROM_HAMMER else 0
        )
    return starts_right and after.cards_owed == rules.players


def cards_go_round_to_the_right(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """The next card is a redraw, or for the seat on the right. Then the holder proposes."""
    if step.move != DRAW:
        return True
    if not needs_a_card(before, step, rules):
        return after.phase == PROPOSING and after.turn == before.hammer
    if after.phase != DRAWING:
        return after.phase == STUCK
    if must_draw_again(step, rules):
        return after.turn == before.turn and after.cards_owed == before.cards_owed
    return is_right_of(rules, after.turn, before.turn) and after.cards_owed == before.cards_owed - 1


DEAL_ORDER = Claim(
    "deal-order", each_step=(the_right_seat_draws_first, cards_go_round_to_the_right)
)
