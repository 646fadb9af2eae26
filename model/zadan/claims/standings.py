"""Who leads: what the claims about ties, scores and winners share."""

from zadan.claims.history import History, points_to_win
from zadan.rules import reading
from zadan.rules.pieces import NOBODY
from zadan.rules.state import Rules, State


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
