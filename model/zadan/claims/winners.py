"""`winner-leads`"""

from zadan.claims.claim import Claim
from zadan.claims.history import History, Step, is_at_the_finish, points_to_win
from zadan.claims.standings import leads_alone
from zadan.rules import reading
from zadan.rules.pieces import NOBODY, OVER, STUCK
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State


def deserves_to_win(game: State, rules: Rules, history: History, seat: int) -> bool:
    if history.overtime:
        return leads_alone(game, rules, history, seat, NOBODY, 0)
    return is_at_the_finish(game, rules, seat)


def the_winners_are_the_leaders(game: State, rules: Rules, history: History) -> bool:
    """A game that is over has a winner, and its winners are exactly its leaders.

    Under `tie=shared-win` with `uneven-finish=is-a-tie`, every seat with the target is a leader.
    Under `overtime-winner=tied-only`, overtime's leader is the best of the tied seats.
    """
    if game.phase != OVER:
        return not any_seat(rules, game.winners)
    for seat in range(rules.players):
        if game.winners[seat] != deserves_to_win(game, rules, history, seat):
            return False
    return any_seat(rules, game.winners)


def reaching_the_target_wins(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """Before overtime, a game ends just when a round leaves a seat on the target with no tie.

    Under `tie=shared-win`, a tie ends it too.
    """
    if history.overtime:
        return True
    if not history.round_over or after.phase == STUCK:
        return after.phase != OVER
    is_reached = False
    for seat in range(rules.players):
        is_reached = is_reached or after.scores[seat] >= points_to_win(rules)
    plays_on = rules.tie == reading.PLAY_ON and any_seat(rules, history.tied)
    return (after.phase == OVER) == (is_reached and not plays_on)


WINNER_LEADS = Claim(
    "winner-leads", always=(the_winners_are_the_leaders,), each_step=(reaching_the_target_wins,)
)
