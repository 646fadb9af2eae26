"""Between nodes and keys, in compiled code."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zadan.compiled.intrinsics import BLOCK, gather_bits, gathering, outside
from zadan.compiled.jit import jitable, trailing_zeros
from zadan.graphs.cells import BLOCKS, CELLS, WORD_BITS, Slot, cells_of

_MOST_WORDS = 16
_BY_CELL, _BY_BIT = (CELLS,), (_MOST_WORDS * WORD_BITS,)
_ANY = np.iinfo(np.int16)
PACKING = np.dtype(
    [
        ("least", np.int16, _BY_CELL),
        ("most", np.int16, _BY_CELL),
        ("shift", np.int64, _BY_CELL),
        ("turns", np.int64, _BY_CELL),
        ("masks", np.int64, (_MOST_WORDS, CELLS)),  # by word: the bits that a cell has there
        ("blocks_in", np.int64, (_MOST_WORDS,)),  # by word: a bit for each block with cells in it
        ("cell_at", np.uint16, _BY_BIT),
        ("mask_at", np.int64, _BY_BIT),  # all the bits of the same cell
        ("key", np.int64, (_MOST_WORDS,)),  # of the node that was last unpacked
        ("strays", np.int64, (BLOCKS,)),  # a bit for each cell that has been out of its range
        ("words", np.int64),
    ]
)


def plan_packing(packing: Any, slots: Sequence[Slot], node: Any) -> None:
    """Fill a `PACKING`, and make `node` the one whose key is 0. Cells of no seat must stay 0."""
    packing["least"], packing["most"] = _ANY.min, _ANY.max
    for slot in slots:
        rest = slice(slot.cell, cells_of(slot.part, slot.field.name).stop)
        for column in ("least", "most", "shift"):
            packing[column][rest] = 0
            packing[column][slot.cell] = getattr(slot, column)
        mask = np.int64((1 << slot.bits) - 1) << slot.shift
        entry, turn = gathering(slot.cell, slot.shift)
        packing["turns"][entry], packing["masks"][slot.word, entry] = turn, mask
        packing["blocks_in"][slot.word] |= bool(mask) << slot.cell // BLOCK
        bits = slot.word * WORD_BITS + slot.shift + np.arange(slot.bits, dtype=np.int64)
        packing["cell_at"][bits], packing["mask_at"][bits] = slot.cell, mask
        node["cells"][slot.cell] = slot.least
    packing["words"] = slots[-1].word + 1


@jitable
def unpack(packing: Any, word: Any, packed: int, node: Any) -> None:
    """One word of a key, into the node that was last unpacked.

    Neighbours in the queue differ in few cells, and only those are set. Unsigned indices are
    quicker.
    """
    changed, packing.key[word] = packed ^ packing.key[word], packed
    while changed:
        bit = word * np.uint64(WORD_BITS) + np.uint64(trailing_zeros(changed))
        cell, mask = packing.cell_at[bit], packing.mask_at[bit]
        value = np.uint64(packed & mask) >> np.uint64(packing.shift[cell])
        node.cells[cell] = np.int64(value) + packing.least[cell]
        changed &= ~mask


@jitable
def fits(packing: Any, node: Any, blocks: int) -> bool:
    """Whether each cell is in its range."""
    strays = 0
    for block in range(blocks):
        cells = outside(node.cells, packing.least, packing.most, block * BLOCK)
        packing.strays[block] |= cells
        strays |= cells
    return strays == 0


@jitable
def pack(packing: Any, word: Any, node: Any, blocks: int) -> int:
    """One word of the key of a node that fits."""
    packed, masks = 0, packing.masks[word]
    for block in range(blocks):
        if packing.blocks_in[word] >> block & 1:
            packed |= gather_bits(node.cells, packing.least, packing.turns, masks, block * BLOCK)
    return packed
