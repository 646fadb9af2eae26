from dataclasses import dataclass

from zadan.claims import Claim
from zadan.rules.pieces import DEAL, OVER


@dataclass
class Rounds:
    dealt: int


def count(before, step, after, rules, notes):
    if step.move == DEAL:
        notes.dealt += 1


def won_in_the_fifth_round(game, rules, history, notes):
    return game.phase == OVER and notes.dealt == 5


QUICK = Claim(
    "quick-win", sometimes=(won_in_the_fifth_round,), notes=Rounds, take_notes=count, from_zero=True
)
