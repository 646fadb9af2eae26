"""`tie-continuation`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_wrong_guess
from zadan.rules import reading
from zadan.rules.finish import target
from zadan.rules.pieces import OVER, STUCK
from zadan.rules.state import Rules, State


def counts(rules: Rules, history: History, seat: int) -> bool:
    """Under `overtime-winner=tied-only`, only tied seats' scores count in overtime."""
    return not history.overtime or rules.overtime_winner == reading.ANYONE or history.tied[seat]


def best_score(game: State, rules: Rules, history: History) -> int:
    best = 0
    for seat in range(rules.players):
        if counts(rules, history, seat):
            best = max(best, game.scores[seat])
    return best


def leaders(game: State, rules: Rules, history: History) -> int:
    best = best_score(game, rules, history)
    count = 0
    for seat in range(rules.players):
        if counts(rules, history, seat) and game.scores[seat] == best:
            count += 1
    return count


def a_shared_top_score_never_ends_the_game(game: State, rules: Rules, history: History) -> bool:
    """The game is never over while several seats share a top score at or above the target."""
    if game.phase != OVER or best_score(game, rules, history) < target(rules):
        return True
    return leaders(game, rules, history) == 1


def overtime_ends_exactly_when_one_seat_leads(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Overtime ends if one seat leads when it is judged, and at no other time.

    `lead-check` says when it is judged, and `overtime-target` whether any lead will do.
    """
    if not history.overtime:
        return True
    judged = history.round_over and after.phase != STUCK
    if rules.lead_check == reading.AFTER_PENALTY and is_wrong_guess(before, step):
        judged = True
    leads = leaders(after, rules, history) == 1
    if rules.overtime_target == reading.NEEDS_TARGET:
        leads = leads and best_score(after, rules, history) >= target(rules)
    return (after.phase == OVER) == (judged and leads)


TIE_CONTINUATION = Claim(
    "tie-continuation",
    always=(a_shared_top_score_never_ends_the_game,),
    each_step=(overtime_ends_exactly_when_one_seat_leads,),
)
