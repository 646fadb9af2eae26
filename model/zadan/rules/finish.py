"""游戏结束: who has won, if anyone."""

from zadan.rules import clause, reading
from zadan.rules.pieces import NOBODY, OVER
from zadan.rules.state import Rules, State, cite


def target(rules: Rules) -> int:
    if rules.house_target > 0:
        return rules.house_target
    return 8 if rules.players >= 9 else 10


def judge_finish(game: State, rules: Rules) -> None:
    """At a round's end, one seat at the finish wins, and several are tied."""
    if game.overtime:
        judge_overtime(game, rules)
        return

    cite(game, clause.TARGET)
    top = top_score(game, rules)
    if top < target(rules):
        return

    finish = target(rules) if rules.uneven_finish == reading.IS_A_TIE else top
    winner = sole_seat_with(game, rules, finish)
    if winner != NOBODY:
        cite(game, clause.WIN)
        crown(game, winner)
    else:
        settle_tie(game, rules, finish)


def settle_tie(game: State, rules: Rules, finish: int) -> None:
    """The seats at the finish share the win, or overtime begins and lasts to the end."""
    cite(game, clause.TIE)
    for seat in range(rules.players):
        if game.scores[seat] >= finish:
            if rules.tie == reading.SHARED_WIN:
                crown(game, seat)
            else:
                game.tied[seat] = True
                game.overtime = True


def judge_overtime(game: State, rules: Rules) -> None:
    """In overtime, a sole leader wins."""
    cite(game, clause.OVERTIME)
    top = top_score(game, rules)
    if rules.overtime_target == reading.NEEDS_TARGET and top < target(rules):
        return
    leader = sole_seat_with(game, rules, top)
    if leader != NOBODY:
        crown(game, leader)


def crown(game: State, seat: int) -> None:
    game.winners[seat] = True
    game.phase = OVER
    game.turn = NOBODY


def is_in_the_running(game: State, rules: Rules, seat: int) -> bool:
    """Whether this seat's score counts towards the finish."""
    if game.overtime and rules.overtime_winner == reading.TIED_ONLY:
        return game.tied[seat]
    return True


def top_score(game: State, rules: Rules) -> int:
    top = 0
    for seat in range(rules.players):
        if is_in_the_running(game, rules, seat):
            top = max(top, game.scores[seat])
    return top


def sole_seat_with(game: State, rules: Rules, points: int) -> int:
    """The one seat in the running that has at least so many points; NOBODY if several have."""
    found = NOBODY
    for seat in range(rules.players):
        if is_in_the_running(game, rules, seat) and game.scores[seat] >= points:
            if found != NOBODY:
                return NOBODY
            found = seat
    return found
