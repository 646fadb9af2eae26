"""What each egg stands to gain. A policy learns it by trying the rules, so it suits any profile."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zadan import limits
from zadan.game.profile import Profile, to_rules
from zadan.layout import blank
from zadan.rules.pieces import (
    AGREE,
    CHICKEN,
    DUCK,
    FEWEST_SEATS,
    GUESS,
    KINDS,
    NO_CARD,
    OSTRICH,
    PROPOSE,
)
from zadan.rules.round import take_step
from zadan.rules.setup import set_up
from zadan.rules.state import Rules, State

PROPOSALS = OSTRICH + 1
STAKES = np.dtype(
    [
        ("at_smash", np.float64, (PROPOSALS, KINDS)),  # by proposal, then by the egg worn
        ("liking", np.float64, (PROPOSALS, KINDS)),  # the holder's, for a rival that wears the egg
        ("best_at_smash", np.float64),
        ("at_rivals_guess", np.float64, (KINDS,)),  # by the egg worn, when another guesses right
        ("right_guess", np.float64),
        ("wrong_guess", np.float64),
    ]
)
Stakes = Any  # one element of STAKES

# A proposal is so many times as likely for each point that it denies a rival. Much more spite would
# tell the rivals their eggs, and most rounds would end in a right guess.
SPITE = 1.6

_HOLDER, _RESPONDER = 0, 1
_OPENING_SCORE = limits.TARGET // 2  # too far from 0 and from the target for either to matter


@lru_cache(maxsize=64)
def learn_stakes(profile: Profile) -> NDArray[np.void]:
    duel = to_rules(replace(profile, target=limits.TARGET), FEWEST_SEATS)
    stakes = np.zeros(1, STAKES)
    for egg in range(KINDS):
        for proposal in range(PROPOSALS):
            stakes["at_smash"][0, proposal, egg] = _gains(duel, egg, proposal, AGREE)[_HOLDER]
        stakes["at_rivals_guess"][0, egg] = _gains(duel, egg, DUCK, GUESS, CHICKEN)[_HOLDER]
    stakes["best_at_smash"] = best = stakes["at_smash"].max()
    stakes["liking"] = SPITE ** (best - stakes["at_smash"])
    stakes["right_guess"] = _gains(duel, DUCK, DUCK, GUESS, CHICKEN)[_RESPONDER]
    stakes["wrong_guess"] = _gains(duel, DUCK, DUCK, GUESS, DUCK)[_RESPONDER]
    return stakes


def _gains(
    duel: Rules, holders_egg: int, proposal: int, move: int, card: int = NO_CARD
) -> list[int]:
    """Each seat's gain from one response, by a seat that wears a chicken egg."""
    game = blank(State, duel.players)
    set_up(game, duel, _HOLDER)
    game.scores = [_OPENING_SCORE] * duel.players
    game.eggs = [holders_egg, CHICKEN]
    take_step(game, duel, PROPOSE, _HOLDER, proposal)
    take_step(game, duel, move, _RESPONDER, card)
    return [score - _OPENING_SCORE for score in game.scores]
