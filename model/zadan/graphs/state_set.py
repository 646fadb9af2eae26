"""A set of keys that numbers them in order of arrival: a hash table of 4 bytes a place."""

from typing import Any

import numpy as np

from zadan.compiled.jit import kernel
from zadan.graphs.cells import Array, Keys
from zadan.graphs.machine import prefetch

MISSING = -1
MOST_STATES = 2**30

_FULLEST = 0.75
_CHUNK = 2**14
_LEAD = 16  # keys whose memory is fetched while an earlier one is looked up
_ODD_MULTIPLIER = 0x9E3779B97F4A7C15 - 2**64  # 2**64 divided by the golden ratio, as a signed word


class Column:
    """An array that grows at its end, in place where the system can."""

    def __init__(self, dtype: type, *row_shape: int) -> None:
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
        self._table = np.zeros(2**10, np.uint32)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Keys:
        """By number. Void after the next `add`."""
        return self._keys.array[: self._count]

    @property
    def bytes_to_grow(self) -> int:
        """What the table's next doubling will add."""
        return self._table.nbytes

    def add(self, keys: Keys) -> Array:
        """The number of each key, new or old."""
        needed = self._count + len(keys)
        if needed > len(self._keys.array):
            self._keys.resize(needed + needed // 32)
        if needed > len(self._table) * _FULLEST:
            self._rebuild(2 ** int(needed / _FULLEST).bit_length())
        numbers = np.empty(len(keys), np.int64)
        self._count = _look_up(self._table, self._keys.array, self._count, keys, numbers, True)
        return numbers

    def find(self, keys: Keys) -> Array:
        """The number of each key, or `MISSING`."""
        numbers = np.empty(len(keys), np.int64)
        _look_up(self._table, self._keys.array, self._count, keys, numbers, False)
        return numbers

    def _rebuild(self, size: int) -> None:
        del self._table  # first, so that both are never in memory
        self._table = np.zeros(size, np.uint32)
        count, self._count = self._count, 0
        for start in range(0, count, _CHUNK):
            chunk = self._keys.array[start : min(start + _CHUNK, count)]
            numbers = np.empty(len(chunk), np.int64)
            self._count = _look_up(self._table, self._keys.array, start, chunk, numbers, True)


@kernel
def _look_up(table: Any, known: Any, count: int, keys: Any, found: Any, adds: bool) -> int:
    """A place holds a key's number plus 1, and in its spare high bits more of the key's hash.

    Waiting for memory is most of the cost. So a key's place is fetched well ahead, and then the
    known key that it points to. Until its turn comes, `found` holds a key's hash.
    """
    mask, words = len(table) - 1, keys.shape[1]
    for row in range(len(keys)):
        mixed = 0
        for word in range(words):
            mixed = (mixed ^ keys[row, word]) * _ODD_MULTIPLIER
            mixed ^= mixed >> 32 & 0xFFFFFFFF
        found[row] = mixed * _ODD_MULTIPLIER

    for row in range(len(keys)):
        if row + 2 * _LEAD < len(keys):
            prefetch(table, found[row + 2 * _LEAD] >> 32 & mask)
            hashed = found[row + _LEAD]
            entry = table[hashed >> 32 & mask]
            is_likely = (entry ^ hashed) & 0xFFFFFFFF & ~mask == 0
            prefetch(known, ((entry & mask) - 1) * words * is_likely)

        place, tag = found[row] >> 32 & mask, found[row] & 0xFFFFFFFF & ~mask
        number = MISSING
        while table[place] != 0 and number == MISSING:
            if table[place] & ~mask == tag:
                number = (table[place] & mask) - 1
                for word in range(words):
                    if known[(table[place] & mask) - 1, word] != keys[row, word]:
                        number = MISSING
            place = (place + 1) & mask
        if number == MISSING and adds:
            number = count
            count += 1
            table[place] = tag | count
            for word in range(words):
                known[number, word] = keys[row, word]
        found[row] = number
    return count
