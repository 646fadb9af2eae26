"""A true claim. Try: zadan prove --players 2-4 --claims examples/claims/true_claim.py"""

from zadan.claims import Claim, History, Rules, State


def tokens_suffice_before_overtime(game: State, rules: Rules, history: History) -> bool:
    """Until overtime begins, the scores add up to no more than the box's 102 points."""
    total = 0
    for seat in range(rules.players):
        total += game.scores[seat]
    return history.overtime or total <= 102


# Not inductive by itself: it leans on the lemma that scores are below the target until then.
CLAIM = Claim("tokens-before-overtime", always=(tokens_suffice_before_overtime,))
