"""Things that the processor can do, and for which Numba has no words.

These plain loops say what each does. With a release of Numba that it was tried on, `vector_code`
takes their place.
"""

import sys
from typing import Any

import numpy as np

from zadan.compiled.guard import USES_INTERNALS
from zadan.compiled.jit import jitable

BLOCK = 64  # cells of 16 bits: as many as a word has bits
LINE = 16  # entries of 32 bits: as many as a line of the cache holds


def prefetch(array: Any, index: int) -> None:
    """Start to bring an element into the cache, by its flat index, without waiting for it."""


def copy_block(source: Any, target: Any, start: int) -> None:
    for cell in range(start, start + BLOCK):
        target[cell] = source[cell]


def outside(cells: Any, least: Any, most: Any, start: int) -> int:
    """A bit for each cell of the block that is out of its range."""
    bits = 0
    for place in range(BLOCK):
        cell = start + place
        bits |= (not least[cell] <= cells[cell] <= most[cell]) << place
    return bits


def gather_bits(cells: Any, least: Any, turns: Any, masks: Any, start: int) -> int:
    """One word, with what each cell of the block has above its least, shifted and masked.

    Vector code takes four cells as one word, and rotates it. `gathering` says how.
    """
    word = 0
    for place in range(BLOCK):
        cell, entry = start + place, start + place % 4 * 16 + place // 4
        shift = (turns[entry] + place % 4 * 16) % 64
        word |= np.int64(cells[cell]) - least[cell] << shift & masks[entry]
    return word


def gathering(cell: int, shift: int) -> tuple[int, int]:
    """A cell's entry in the tables of `gather_bits`, and the turn that gives it this shift."""
    place = cell % BLOCK
    return cell - place + place % 4 * 16 + place // 4, (shift - place % 4 * 16) % 64


def matches(entries: Any, mask: int, value: int, start: int) -> int:
    """A bit for each entry of a line of `uint32` that has this value under the mask."""
    bits = 0
    for place in range(LINE):
        bits |= ((entries[start + place] ^ value) & mask & 0xFFFFFFFF == 0) << place
    return bits


for _plain in (prefetch, copy_block, outside, gather_bits, matches):
    if USES_INTERNALS and sys.byteorder == "little":
        from zadan.compiled import vector_code

        vector_code.stand_in_for(_plain)
    else:
        jitable(_plain)
