"""Counter-based random numbers.

No generator is stepped. Each number is a hash of a path that says what it is for: this seed, this
game, this round, this seat's second card. So a game is the same on whichever worker it runs, and
two games that part ways under different rules still share their later luck (common random
numbers), which narrows the interval of a difference.
"""

import hashlib

import numpy as np

from zadan.compiled.jit import jitable, wide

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
