"""`tie-continuation`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_wrong_guess
from zadan.claims.standings import has_a_sole_leader, has_a_winning_lead
from zadan.rules import reading
from zadan.rules.pieces import NOBODY, OVER, STUCK
from zadan.rules.state import Rules, State


def a_shared_top_score_never_ends_the_game(game: State, rules: Rules, history: History) -> bool:
    """The game is never over while several seats share the top score.

    Under `overtime-winner=tied-only`, that is the top score among the tied seats.
    """
    return game.phase != OVER or has_a_sole_leader(game, rules, history)


def overtime_ends_exactly_when_one_seat_leads(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Overtime ends if one seat leads when it is judged, and at no other time.

    `lead-check` says when it is judged, and `overtime-target` whether any lead will do.
    """
    if not history.overtime:
        return True
    is_judged = history.round_over and after.phase != STUCK
    if rules.lead_check == reading.AFTER_PENALTY and is_wrong_guess(before, step):
        is_judged = True
    return (after.phase == OVER) == (
        is_judged and has_a_winning_lead(after, rules, history, NOBODY, 0)
    )


TIE_CONTINUATION = Claim(
    "tie-continuation",
    always=(a_shared_top_score_never_ends_the_game,),
    each_step=(overtime_ends_exactly_when_one_seat_leads,),
)
