"""The visited set: it numbers keys in their order of arrival.

The keys lie in one growing array, which is also the search's queue. An open-addressed hash table of
4 bytes a place points into it, and is probed a cache line at a time.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from zadan.compiled.arrays import aligned_zeros
from zadan.compiled.intrinsics import LINE, matches, prefetch
from zadan.compiled.jit import kernel, trailing_zeros
from zadan.graphs.encoding import Array, Keys

MISSING = -1
MOST_STATES = 2**30

_FULLEST = 0.8
TABLE_BYTES_A_KEY = 10  # just after it has doubled
_LARGE = 2**24  # entries. Until then the table grows fourfold, which saves rebuilding it.
_CHUNK = 2**14
_LEAD = 16  # keys whose memory is fetched while an earlier one is looked up
_ODD_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64  # 2**64 divided by the golden ratio, as a signed word


class Column:
    """An array that grows at its end, in place where the system can."""

    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self.array: Array = np.empty((0, *row_shape), dtype)

    def resize(self, length: int) -> None:
        """Any view of `array` is void afterwards."""
        self.array.resize((length, *self.array.shape[1:]), refcheck=False)

    def extend(self, rows: Array) -> None:
        length = len(self.array)
        self.resize(length + len(rows))
        self.array[length:] = rows


class StateSet:
    def __init__(self, words: int) -> None:
        self._keys = Column(np.int64, words)
        self._table = aligned_zeros(2**10, np.uint32)
        self._count = 0
        self._look_up = _look_up_for(min(words, 2))

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Keys:
        """By number. Void after the next `add`."""
        return self._keys.array[: self._count]

    def add(self, keys: Keys) -> Array:
        """The number of each key, new or old."""
        needed = self._count + len(keys)
        if needed > len(self._keys.array):
            self._keys.resize(needed + needed // 32)
        size = len(self._table)
        while needed > size * _FULLEST:
            size *= 4 if size < _LARGE else 2
        if size > len(self._table):
            self._rebuild(size)
        return self._add(keys)

    def find(self, keys: Keys) -> Array:
        """The number of each key, or `MISSING`."""
        numbers = np.empty(len(keys), np.int64)
        self._look_up(self._table, self._keys.array, self._count, keys, numbers, False)
        return numbers

    def _add(self, keys: Keys) -> Array:
        numbers = np.empty(len(keys), np.int64)
        self._count = self._look_up(self._table, self._keys.array, self._count, keys, numbers, True)
        return numbers

    def _rebuild(self, size: int) -> None:
        del self._table  # first, so that both are never in memory
        self._table = aligned_zeros(size, np.uint32)
        known, self._count = self.keys, 0
        for start in range(0, len(known), _CHUNK):
            self._add(known[start : start + _CHUNK])


@cache
def _look_up_for(fewest_words: int) -> Callable[..., int]:
    """Keys of one word have code of their own, without the loops."""

    @kernel
    def look_up(table: Any, known: Any, count: int, keys: Any, found: Any, adds: bool) -> int:
        """An entry holds a key's number plus 1, and in its spare high bits more of the key's hash.

        A key lies in the first line of the table, from its own, that had room. Waiting for memory
        is most of the cost. So that line is fetched well ahead, and then the known key that it
        points to. Until its turn comes, `found` holds a key's hash.
        """
        words = np.uint64(1 if fewest_words == 1 else keys.shape[1])
        mask, lines = len(table) - 1, len(table) - LINE
        for row in range(len(keys)):
            mixed = 0
            for word in range(words):
                mixed = (mixed ^ keys[row, word]) * _ODD_MULTIPLIER
                mixed ^= mixed >> 32 & 0xFFFFFFFF
            found[row] = mixed * _ODD_MULTIPLIER

        for row in range(len(keys)):
            if row + 2 * _LEAD < len(keys):
                prefetch(table, found[row + 2 * _LEAD] >> 32 & lines)
                hashed = found[row + _LEAD]
                line = hashed >> 32 & lines
                likely = matches(table, ~mask, hashed, line)
                entry = table[np.uint64(line + trailing_zeros(likely) % LINE)] & mask
                prefetch(known, (entry - 1) * np.int64(words) * (likely != 0))

            hashed, number = found[row], MISSING
            line = hashed >> 32 & lines
            while True:
                free = matches(table, -1, 0, line)
                likely = matches(table, ~mask, hashed, line) & ~free
                while likely and number == MISSING:
                    number = (table[np.uint64(line + trailing_zeros(likely))] & mask) - 1
                    likely &= likely - 1
                    differs = 0
                    for word in range(words):
                        differs |= known[np.uint64(number), word] ^ keys[row, word]
                    number = MISSING if differs else number
                if number != MISSING or free:
                    break
                line = line + LINE & lines
            if number == MISSING and adds:
                number = count
                count += 1
                table[np.uint64(line + trailing_zeros(free))] = hashed & ~mask | count
                for word in range(words):
                    known[np.uint64(number), word] = keys[row, word]
            found[row] = number
        return count

    return look_up
