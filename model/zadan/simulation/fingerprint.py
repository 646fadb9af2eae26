"""One number for the whole course of a game, to tell whether two games ever part ways."""

import numpy as np

from zadan.compiled.jit import jitable
from zadan.rules.pieces import DEALING, KINDS, PROPOSING, RESPONDING
from zadan.rules.state import Rules, State
from zadan.simulation.chance import Key, branch


@jitable
def add_move(fingerprint: Key, move: int, card: int, game: State, rules: Rules) -> Key:
    """Take in a move, and what a record would compare of the state after it."""
    public = fold(fold(fold(np.uint64(0), move), card), game.phase)
    for seat in range(rules.players):
        public = fold(public, 2 * game.scores[seat] + game.winners[seat])
    in_round = game.phase == PROPOSING or game.phase == RESPONDING
    if in_round or game.phase == DEALING:
        public = fold(public, game.hammer)
    if in_round:
        public = fold(fold(public, game.turn), game.unlucky)
        for seat in range(rules.players):
            public = fold(public, game.eggs[seat])
        for kind in range(KINDS):
            public = fold(public, game.pile[kind])
    return branch(fingerprint ^ public, 0)


@jitable
def fold(so_far: Key, value: int) -> Key:
    """A step of the FNV hash. Values start at -1, which is NOBODY and NO_CARD."""
    return (so_far ^ np.uint64(value + 1)) * np.uint64(0x100000001B3)
