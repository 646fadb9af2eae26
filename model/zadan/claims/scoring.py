"""Claims about points: how scores change, what a wrong guess costs, who is tied and who wins."""

from zadan.claims.claim import Claim
from zadan.claims.history import (
    History,
    Step,
    is_at_the_finish,
    is_in_a_round,
    is_right_guess,
    is_wrong_guess,
    points_to_win,
)
from zadan.rules import reading
from zadan.rules.pieces import CHICKEN, DEAL, DRAW, NO_CARD, NOBODY, OSTRICH, OVER, RAINBOW, STUCK
from zadan.rules.seats import any_seat
from zadan.rules.state import Rules, State

# Who leads: what the claims about ties, scores and winners share.


def counts(rules: Rules, history: History, seat: int) -> bool:
    """Under `overtime-winner=tied-only`, only tied seats' scores count in overtime."""
    return not history.overtime or rules.overtime_winner == reading.ANYONE or history.tied[seat]


def leads_alone(
    game: State, rules: Rules, history: History, seat: int, fined: int, fine: int
) -> bool:
    """Once seat `fined`, if any, has paid `fine` points."""
    score = game.scores[seat] - (fine if seat == fined else 0)
    for other in range(rules.players):
        rival = game.scores[other] - (fine if other == fined else 0)
        if other != seat and counts(rules, history, other) and rival >= score:
            return False
    return counts(rules, history, seat)


def has_a_winning_lead(game: State, rules: Rules, history: History, fined: int, fine: int) -> bool:
    """Whether one seat leads; under `overtime-target=needs-target`, with the target too."""
    for seat in range(rules.players):
        has_target = game.scores[seat] - (fine if seat == fined else 0) >= points_to_win(rules)
        is_enough = has_target or rules.overtime_target == reading.ANY_LEAD
        if is_enough and leads_alone(game, rules, history, seat, fined, fine):
            return True
    return False


def has_a_sole_leader(game: State, rules: Rules, history: History) -> bool:
    for seat in range(rules.players):
        if leads_alone(game, rules, history, seat, NOBODY, 0):
            return True
    return False


# `tie-continuation`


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


# `winner-leads`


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


# `scoring` and `out-seats`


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
