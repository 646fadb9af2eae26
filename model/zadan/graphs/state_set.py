"""A set of keys that numbers them in order of arrival: a hash table of 4 bytes a place."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from zadan.compiled.jit import kernel
from zadan.graphs.cells import Array, Keys

MISSING = -1
MOST_STATES = 2**30

_FULLEST = 0.75
_CHUNK = 2**14
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio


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

    def add(self, keys: Keys) -> Array:
        """The number of each key, new or old."""
        needed = self._count + len(keys)
        if needed > len(self._keys.array):
            self._keys.resize(needed + needed // 32)
        if needed > len(self._table) * _FULLEST:
            self._rebuild(2 ** int(needed / _FULLEST).bit_length())
        numbers = np.empty(len(keys), np.int32)
        self._count = _look_up(self._table, self._keys.array, self._count, keys, numbers, True)
        return numbers

    def find(self, keys: Keys) -> Array:
        """The number of each key, or `MISSING`."""
        numbers = np.empty(len(keys), np.int32)
        _look_up(self._table, self._keys.array, self._count, keys, numbers, False)
        return numbers

    def _rebuild(self, size: int) -> None:
        del self._table  # first, so that both are never in memory
        self._table = np.zeros(size, np.uint32)
        count, self._count = self._count, 0
        for start in range(0, count, _CHUNK):
            chunk = self._keys.array[start : min(start + _CHUNK, count)]
            numbers = np.empty(len(chunk), np.int32)
            self._count = _look_up(self._table, self._keys.array, start, chunk, numbers, True)


@register_jitable
def _hash(keys: Any, row: int) -> Any:
    mixed = np.uint64(0)
    for word in range(keys.shape[1]):
        mixed = (mixed ^ np.uint64(keys[row, word])) * _ODD_MULTIPLIER
        mixed ^= mixed >> np.uint64(32)
    return np.int64(mixed * _ODD_MULTIPLIER >> np.uint64(1))


@kernel
def _look_up(table: Any, known: Any, count: int, keys: Any, numbers: Any, adds: bool) -> int:
    """A place holds a key's number plus 1, and in its spare high bits more of the key's hash."""
    mask = len(table) - 1
    # This pass only brings the places into the cache. Its loads overlap, as a search's cannot.
    for row in range(len(keys)):
        numbers[row] = table[_hash(keys, row) >> 32 & mask]
    for row in range(len(keys)):
        hashed = _hash(keys, row)
        place, tag = hashed >> 32 & mask, hashed & 0xFFFFFFFF & ~mask
        number = MISSING
        while table[place] != 0 and number == MISSING:
            if table[place] & ~mask == tag:
                number = (table[place] & mask) - 1
                for word in range(keys.shape[1]):
                    if known[(table[place] & mask) - 1, word] != keys[row, word]:
                        number = MISSING
            place = (place + 1) & mask
        if number == MISSING and adds:
            number = count
            count += 1
            table[place] = tag | count
            for word in range(keys.shape[1]):
                known[number, word] = keys[row, word]
        numbers[row] = number
    return count
