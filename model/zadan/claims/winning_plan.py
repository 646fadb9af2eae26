"""A plan by which the whole table forces a win, and the states in which it is sure to work.

The plan is to guess right. Until a score that counts has the target, any seat in the running does
so, and the scores rise. From then on a leader does, and so leads alone. If the reward is only 1, a
leader that wears a rainbow would keep level, so the other leaders guess wrong and leave it the win.

The plan is only evidence, so it may read the rules' own flags and call their functions.
"""

from zadan.claims.turns import is_between
from zadan.rules import reading
from zadan.rules.finish import is_in_the_running, target, top_score
from zadan.rules.legal import is_banned_proposer
from zadan.rules.pieces import CHICKEN, DUCK, NO_CARD, RAINBOW
from zadan.rules.state import Rules, State


def score_to_match(game: State, rules: Rules) -> int:
    """The top score once it has reached the target, and 0 until then."""
    top = top_score(game, rules)
    return top if top >= target(rules) else 0


def is_a_contender(game: State, rules: Rules, seat: int, top: int) -> bool:
    """Whether a right guess by this seat would bring a win nearer."""
    return is_in_the_running(game, rules, seat) and game.scores[seat] >= top


def is_yet_to_guess(game: State, rules: Rules, seat: int) -> bool:
    is_to_come = seat == game.turn or is_between(game.turn, seat, game.hammer)
    may_guess = game.eggs[seat] != NO_CARD and not is_banned_proposer(game, rules, seat)
    return is_to_come and seat != game.hammer and may_guess


def is_sure_to_work(game: State, rules: Rules, top: int) -> bool:
    """Once the cards are drawn: whether the plan makes this round raise a score, or win."""
    has_a_champion = False
    for seat in range(rules.players):
        if is_a_contender(game, rules, seat, top):
            if is_yet_to_guess(game, rules, seat):
                has_a_champion = True
            elif top > 0 and seat == game.hammer:
                has_a_champion = has_a_champion or game.eggs[seat] == RAINBOW
            elif top > 0 and may_keep_level(game, rules, seat):
                return False
    return has_a_champion


def may_keep_level(game: State, rules: Rules, leader: int) -> bool:
    """Its egg may hatch with the holder's. If it is out, the holder may be left unpaid."""
    return game.eggs[leader] != NO_CARD or (game.out[leader] and rules.unopposed == reading.VOID)


def planned_guess(game: State, rules: Rules) -> int:
    """What the seat in turn is to guess. NO_CARD if it is to agree."""
    seat = game.turn
    top = score_to_match(game, rules)
    is_its_part = is_a_contender(game, rules, seat, top) and is_yet_to_guess(game, rules, seat)
    if not is_its_part or not is_sure_to_work(game, rules, top):
        return NO_CARD
    if top > 0 and rules.guess_reward == 1:
        for other in range(rules.players):
            has_rainbow = game.eggs[other] == RAINBOW
            if other != seat and has_rainbow and is_a_contender(game, rules, other, top):
                return DUCK if game.eggs[seat] == CHICKEN else CHICKEN
    return game.eggs[seat]
