"""`scoring` and `out-seats`"""

from zadan.claims.claim import Claim
from zadan.claims.history import (
    History,
    Step,
    is_in_a_round,
    is_right_guess,
    is_wrong_guess,
    points_to_win,
)
from zadan.claims.standings import has_a_winning_lead
from zadan.rules import reading
from zadan.rules.pieces import CHICKEN, DEAL, DRAW, NO_CARD, NOBODY, OSTRICH, RAINBOW
from zadan.rules.state import Rules, State


def no_score_is_below_zero(game: State, rules: Rules, history: History) -> bool:
    """No score is below 0."""
    for seat in range(rules.players):
        if game.scores[seat] < 0:
            return False
    return True


def penalty(before: State, rules: Rules, seat: int) -> int:
    """What a wrong guess costs this seat: it cannot hand back more than it has."""
    return min(rules.guess_penalty, before.scores[seat])


def ends_at_the_penalty(before: State, step: Step, rules: Rules, history: History) -> bool:
    """Under `lead-check=after-penalty`, a wrong guess can end overtime before any smash."""
    is_judged = history.overtime and rules.lead_check == reading.AFTER_PENALTY
    if not is_judged or not is_wrong_guess(before, step):
        return False
    return has_a_winning_lead(before, rules, history, step.seat, penalty(before, rules, step.seat))


def eggs_are_paid(before: State, step: Step, rules: Rules, history: History) -> bool:
    """Whether this step ends a round in a way that pays the seats that did not guess."""
    if is_right_guess(before, step):
        rewarded = before.scores[step.seat] + rules.guess_reward
        wins = not history.overtime and rewarded >= points_to_win(rules)
        return not (wins and rules.guess_finish == reading.GUESSER_FIRST)
    if not history.round_over or ends_at_the_penalty(before, step, rules, history):
        return False
    return history.agreer != NOBODY or rules.unopposed == reading.SMASH


def points_due(before: State, step: Step, rules: Rules, seat: int, paid: bool) -> int:
    egg = before.eggs[seat]
    if seat == step.seat and is_right_guess(before, step):
        return rules.guess_reward
    if seat == step.seat and is_wrong_guess(before, step):
        return -penalty(before, rules, seat)
    if paid and egg == RAINBOW:
        return 1
    if paid and CHICKEN <= egg <= OSTRICH and not is_right_guess(before, step):
        return 1 if (egg == before.proposal) == (rules.payout == reading.SMASHED) else 0
    return 0


def scores_change_only_as_a_clause_says(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A right guess gains the reward, a wrong one costs the penalty, a hatched egg gains 1."""
    paid = eggs_are_paid(before, step, rules, history)
    for seat in range(rules.players):
        if after.scores[seat] != before.scores[seat] + points_due(before, step, rules, seat, paid):
            return False
    return True


def a_wrong_guesser_is_out(game: State, rules: Rules, history: History) -> bool:
    """In a round, a seat is out, and wears no egg, from its wrong guess on and at no other time."""
    if not is_in_a_round(game):
        return True
    for seat in range(rules.players):
        if game.out[seat] != history.missed[seat]:
            return False
        if history.missed[seat] and game.eggs[seat] != NO_CARD:
            return False
    return True


def an_out_seat_never_moves(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A seat that is out neither moves nor draws."""
    return step.move == DEAL or not before.out[before.turn if step.move == DRAW else step.seat]


def an_out_seat_never_gains(
    before: State, step: Step, after: State, rules: Rules, history: History
) -> bool:
    """A seat that has guessed wrong gains nothing in that round."""
    for seat in range(rules.players):
        if history.missed[seat] and after.scores[seat] > before.scores[seat]:
            return False
    return True


SCORING = Claim(
    "scoring", always=(no_score_is_below_zero,), each_step=(scores_change_only_as_a_clause_says,)
)
OUT_SEATS = Claim(
    "out-seats",
    always=(a_wrong_guesser_is_out,),
    each_step=(an_out_seat_never_moves, an_out_seat_never_gains),
)
