"""A false claim. Try: zadan prove --players 2-4 --claims examples/claims/false_claim.py"""

from zadan.claims import Claim, History, Rules, State
from zadan.rules.finish import target


def a_winner_has_the_target(game: State, rules: Rules, history: History) -> bool:
    """Nobody wins with fewer points than the target."""
    for seat in range(rules.players):
        if game.winners[seat] and game.scores[seat] < target(rules):
            return False
    return True


CLAIM = Claim("winner-has-target", always=(a_winner_has_the_target,))
