"""`card-to-draw`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step
from zadan.rules import clause, reading
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, DRAWING, GUESS, KINDS, NOBODY, STUCK
from zadan.rules.state import Rules, State


def a_card_that_is_owed_can_be_drawn(game: State, rules: Rules, history: History) -> bool:
    """While a seat waits for a card, the pile has one, and any card in it may be the next."""
    if game.phase != DRAWING:
        return True
    found = False
    for kind in range(KINDS):
        if (refusal(game, rules, DRAW, NOBODY, kind) == clause.NONE) != (game.pile[kind] > 0):
            return False
        found = found or game.pile[kind] > 0
    return found


def the_deck_never_runs_dry(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """No game sticks for want of a card: only an unopposed proposal can stop it."""
    if after.phase != STUCK:
        return True
    is_unopposed = step.move == GUESS and history.round_over and history.agreer == NOBODY
    return is_unopposed and rules.unopposed == reading.STUCK


CARD_TO_DRAW = Claim(
    "card-to-draw",
    always=(a_card_that_is_owed_can_be_drawn,),
    each_step=(the_deck_never_runs_dry,),
    counts_cards=True,
)
