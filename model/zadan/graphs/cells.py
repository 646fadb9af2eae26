"""A node of the graph: the state and the claims' history as one row of cells, packed into a key."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.claims.history import History
from zadan.compiled.arrays import dtype_of
from zadan.compiled.intrinsics import BLOCK
from zadan.layout import Field, fields_of
from zadan.rules.state import State

Keys = NDArray[np.int64]  # a row of words for each state
Array = NDArray[Any]

WORD_BITS = 64
_CHUNK = 2**16

PARTS = {"game": State, "history": History}
_GAME, _HISTORY = (dtype_of(each, np.int16, np.int16) for each in PARTS.values())
BLOCKS = -(-(_GAME.itemsize + _HISTORY.itemsize) // 2 // BLOCK)
CELLS = BLOCKS * BLOCK
# The blocks up to the citations, which come last in a state. Only an audit needs the rest.
PLAY_BLOCKS = -(-(_GAME.itemsize - _GAME["cited"].itemsize) // 2 // BLOCK)
# `cells` is another name for the memory of `game` and `history`.
NODE = np.dtype(
    {
        "names": [*PARTS, "cells"],
        "formats": [_GAME, _HISTORY, (np.int16, (CELLS,))],
        "offsets": [0, _GAME.itemsize, 0],
    }
)


def cells_of(part: str, name: str) -> range:
    """Where a field of `game` or `history` lies, with room for the largest table."""
    kind, offset = NODE[part].fields[name]  # type: ignore[index, misc]
    first = (NODE.fields[part][1] + offset) // 2  # type: ignore[index]
    return range(first, first + kind.itemsize // 2)


def bits_at(blocks: Array) -> int:
    """A word for each block, with a bit for each of its cells, as one number."""
    return int.from_bytes(blocks.astype("<i8").tobytes(), "little")


def fields_at(blocks: Array) -> tuple[str, ...]:
    """The fields that have a cell among those bits."""
    marked = bits_at(blocks)
    places = ((part, field.name) for part, kind in PARTS.items() for field in fields_of(kind))
    return tuple(
        name for part, name in places if any(marked >> cell & 1 for cell in cells_of(part, name))
    )


class Slot(NamedTuple):
    """Where one cell lies in a key, and the values that fit there."""

    part: str
    field: Field
    cell: int
    least: int
    most: int
    word: int
    shift: int

    @property
    def bits(self) -> int:
        return (self.most - self.least).bit_length()


def lay_out(fields: Iterable[tuple[str, Field, Sequence[tuple[int, int]]]]) -> list[Slot]:
    """Each field comes with the least and the most that each of its cells may hold."""
    slots = []
    word = shift = 0
    for part, field, ranges in fields:
        for cell, (least, most) in zip(cells_of(part, field.name), ranges, strict=False):
            bits = (most - least).bit_length()
            if shift + bits > WORD_BITS:
                word, shift = word + 1, 0
            slots.append(Slot(part, field, cell, least, most, word, shift % WORD_BITS))
            shift += bits
    return slots


def read_slots(keys: Keys, slots: Sequence[Slot]) -> Array:
    """A row for each key, and a column for each slot."""
    columns = [(slot.least, slot.word, slot.shift, (1 << slot.bits) - 1) for slot in slots]
    least, word, shift, mask = np.array(columns, np.int64).T
    values = np.empty((len(keys), len(slots)), np.int16)
    for start in range(0, len(keys), _CHUNK):
        rows = slice(start, start + _CHUNK)
        values[rows] = (keys[rows][:, word] >> shift & mask) + least
    return values
