"""Who leads: what the claims about ties, scores and winners share."""

from zadan.claims.history import History, Step, is_wrong_guess, points_to_win
from zadan.rules import reading
from zadan.rules.pieces import NOBODY
from zadan.rules.state import Rules, State


def counts(rules: Rules, history: History, seat: int) -> bool:
    """Under `overtime-winner=tied-only`, only tied seats' scores count in overtime."""
    return not history.overtime or rules.overtime_winner == reading.ANYONE or history.tied[seat]


def points(game: State, seat: int, fined: int) -> int:
    """The seat's score, once seat `fined` has paid for a wrong guess."""
    if fined != NOBODY and game.scores[fined] > 0:
        return game.scores[seat] - (1 if seat == fined else 0)
    return game.scores[seat]


def leads_alone(game: State, rules: Rules, history: History, seat: int, fined: int) -> bool:
    score = points(game, seat, fined)
    for other in range(rules.players):
        if other != seat and counts(rules, history, other) and points(game, other, fined) >= score:
            return False
    return counts(rules, history, seat)


def has_a_winning_lead(game: State, rules: Rules, history: History, fined: int) -> bool:
    """Whether one seat leads; under `overtime-target=needs-target`, with the target too."""
    for seat in range(rules.players):
        has_target = points(game, seat, fined) >= points_to_win(rules)
        is_enough = has_target or rules.overtime_target == reading.ANY_LEAD
        if is_enough and leads_alone(game, rules, history, seat, fined):
            return True
    return False


def ends_at_the_penalty(before: State, step: Step, rules: Rules, history: History) -> bool:
    """Under `lead-check=after-penalty`, a wrong guess can end overtime before any smash."""
    if not history.overtime or rules.lead_check != reading.AFTER_PENALTY:
        return False
    return is_wrong_guess(before, step) and has_a_winning_lead(before, rules, history, step.seat)


def has_a_sole_leader(game: State, rules: Rules, history: History) -> bool:
    for seat in range(rules.players):
        if leads_alone(game, rules, history, seat, NOBODY):
            return True
    return False
