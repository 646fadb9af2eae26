"""Claims that sound true and are not: the known limits of the game."""

from zadan.claims.claim import Claim
from zadan.claims.history import History
from zadan.rules.state import Rules, State

POINTS_IN_THE_BOX = 52 * 1 + 10 * 5

# No single state or step breaks this one. A game that comes back to an earlier state does.
EVERY_GAME_ENDS = "every-game-ends"


def the_box_has_enough_tokens(game: State, rules: Rules, history: History) -> bool:
    """The scores add up to no more than the tokens in the box."""
    total = 0
    for seat in range(rules.players):
        total += game.scores[seat]
    return total <= POINTS_IN_THE_BOX


TOKENS_SUFFICE = Claim("tokens-suffice", always=(the_box_has_enough_tokens,))
