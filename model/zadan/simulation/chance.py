"""Random numbers that are named, not drawn in turn.

Each has a key that says what it is for: this game, this round, this seat's card. So a game is the
same on whichever worker it runs, and two games that part ways still share their later luck.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

from zadan.compiled.jit import jitable, wide
from zadan.rules.pieces import KINDS, NO_CARD
from zadan.rules.pile import pile_size, reshuffle
from zadan.rules.state import Rules, State

# Random numbers that are named, not drawn in turn.

Key = np.uint64


def root_key(*names: object) -> Key:
    return Key(int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:8]))


@jitable
def branch(key: Key, index: int) -> Key:
    """Output number `index` of the SplitMix64 generator that is seeded with `key`."""
    mixed = key + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@jitable
def below(key: Key, count: int) -> int:
    """One of 0 to `count` - 1. Each has its share to within 2**-50. `count` is below 2**14."""
    return wide((key >> np.uint64(14)) * np.uint64(count) >> np.uint64(50))


@jitable
def fraction(key: Key) -> float:
    """At least 0, and less than 1."""
    return wide(key >> np.uint64(11)) * 2.0**-53


# Which card comes off the pile.

# A seat draws at the deal and at its swap, and each time may first meet the unlucky egg twice.
TRIES = 3
DRAWS_A_SEAT = 2 * TRIES


@jitable
def name_draw(game: State, misses: int) -> int:
    """A number for the draw at hand that is its own in the round, whatever the order of play."""
    return game.turn * DRAWS_A_SEAT + (TRIES if game.swapped[game.turn] else 0) + misses


@jitable
def fair_card(game: State, key: Key) -> int:
    """Every card of the pile is as likely as any other."""
    place = below(key, pile_size(game))
    card = 0
    for kind in range(KINDS):
        # No early exit: a branch that cannot be predicted costs more than the whole loop.
        place -= game.pile[kind]
        card += place >= 0
    return card


@jitable
def scripted_card(game: State, rules: Rules, script: NDArray[np.int8], draw: int, key: Key) -> int:
    """The card that the round's script has for this draw. A blank is filled with a fair card.

    A script from another game may ask for a card that has been used. Then the used cards are
    shuffled back early. If they do not have it either, it is on the table, and the draw is fair.
    """
    card = wide(script[draw])
    if card != NO_CARD and game.pile[card] == 0:
        reshuffle(game, rules)
    if card == NO_CARD or game.pile[card] == 0:
        card = fair_card(game, key)
        script[draw] = card
    return card
