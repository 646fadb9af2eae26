"""What each egg stands to gain. A policy learns it by trying the rules, so it suits any profile."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zadan import limits
from zadan.layout import blank
from zadan.rules.pieces import AGREE, CHICKEN, DUCK, GUESS, KINDS, NO_CARD, OSTRICH, PROPOSE
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State

PROPOSALS = OSTRICH + 1
STAKES = np.dtype(
    [
        ("at_smash", np.float64, (PROPOSALS, KINDS)),  # by proposal, then by the egg worn
        ("at_rivals_guess", np.float64, (KINDS,)),  # by the egg worn, when another guesses right
        ("right_guess", np.float64),
        ("wrong_guess", np.float64),
    ]
)
Stakes = Any  # one element of STAKES

_HOLDER, _RESPONDER = 0, 1


def learn_stakes(rules: Rules) -> NDArray[np.void]:
    duel = replace(rules, players=2, house_target=limits.TARGET)
    stakes = np.zeros(1, STAKES)
    for egg in range(KINDS):
        for proposal in range(PROPOSALS):
            stakes["at_smash"][0, proposal, egg] = _gains(duel, egg, proposal, AGREE)[_HOLDER]
        stakes["at_rivals_guess"][0, egg] = _gains(duel, egg, DUCK, GUESS, CHICKEN)[_HOLDER]
    stakes["right_guess"] = _gains(duel, DUCK, DUCK, GUESS, CHICKEN)[_RESPONDER]
    stakes["wrong_guess"] = _gains(duel, DUCK, DUCK, GUESS, DUCK)[_RESPONDER]
    return stakes


def _gains(
    duel: Rules, holders_egg: int, proposal: int, move: int, card: int = NO_CARD
) -> list[int]:
    """Each seat's gain from one response, by a seat that wears a chicken egg."""
    opening_score = 5
    game = blank(State, duel.players)
    set_up(game, duel, _HOLDER)
    game.scores = [opening_score] * duel.players
    game.eggs = [holders_egg, CHICKEN]
    take_step(game, duel, PROPOSE, _HOLDER, proposal)
    take_step(game, duel, move, _RESPONDER, card)
    return [score - opening_score for score in game.scores]
