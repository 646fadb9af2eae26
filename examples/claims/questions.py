"""A designer's questions. Try: zadan prove --players 5 --claims examples/claims/questions.py"""

from dataclasses import dataclass

from zadan.claims import Claim, History, Rules, State, Step
from zadan.rules.pieces import DEAL, GUESS, OVER


@dataclass
class Notes:
    rounds: int
    guessed: bool


def take_notes(before: State, step: Step, after: State, rules: Rules, notes: Notes) -> None:
    if step.move == DEAL:
        notes.rounds += 1
    if step.move == GUESS:
        notes.guessed = True


def no_win_in_four_rounds(game: State, rules: Rules, history: History, notes: Notes) -> bool:
    """A game lasts five rounds or more."""
    return game.phase != OVER or notes.rounds > 4


def won_without_a_guess(game: State, rules: Rules, history: History, notes: Notes) -> bool:
    """The game is won, and nobody has ever guessed."""
    return game.phase == OVER and not notes.guessed


FIVE_ROUNDS = Claim(
    "five-rounds",
    always=(no_win_in_four_rounds,),
    notes=Notes,
    take_notes=take_notes,
    from_zero=True,
)
NO_GUESSING = Claim(
    "no-guessing",
    sometimes=(won_without_a_guess,),
    notes=Notes,
    take_notes=take_notes,
    from_zero=True,
)
