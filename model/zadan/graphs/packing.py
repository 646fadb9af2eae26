"""Between nodes and keys, in compiled code.

A step changes few cells, and neighbours in the queue differ in few. So both directions start from
the last node and touch only what differs, which is also all that needs a check of its range.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zadan.compiled.intrinsics import BLOCK, differences
from zadan.compiled.jit import jitable, trailing_zeros
from zadan.graphs.cells import BLOCKS, CELLS, WORD_BITS, Slot, cells_of

_MOST_WORDS = -(-CELLS * 16 // WORD_BITS)
_BY_CELL = (np.int64, (CELLS,))
PACKING = np.dtype(
    [
        ("words", np.int64),
        ("watched", np.int64, (BLOCKS,)),  # a bit for each cell of a field that the key keeps
        ("least", *_BY_CELL),
        ("most", *_BY_CELL),
        ("word", np.uint64, (CELLS,)),
        ("shift", *_BY_CELL),
        ("weight", *_BY_CELL),
        # By bit of the key: its cell, and all the bits of that cell.
        ("cell_at", np.uint16, (_MOST_WORDS * WORD_BITS,)),
        ("mask_at", np.int64, (_MOST_WORDS * WORD_BITS,)),
        ("key", np.int64, (_MOST_WORDS,)),  # of the node that was last unpacked
        ("change", np.int64, (_MOST_WORDS,)),  # from that, to the key of the node last packed
        ("strays", np.int64, (BLOCKS,)),  # a bit for each cell that has been out of its range
    ]
)


def plan_packing(packing: Any, slots: Sequence[Slot], node: Any) -> None:
    """Fill a `PACKING`, and make `node` the one whose key is 0. The cells of no seat stay 0."""
    watched = np.zeros(CELLS, np.uint8)
    for slot in slots:
        watched[cells_of(slot.part, slot.field.name)] = 1
        for column in ("least", "most", "word", "shift"):
            packing[column][slot.cell] = getattr(slot, column)
        packing["weight"][slot.cell] = np.int64(1) << slot.shift
        bits = slot.word * WORD_BITS + slot.shift + np.arange(slot.bits, dtype=np.int64)
        packing["cell_at"][bits] = slot.cell
        packing["mask_at"][bits] = np.int64((1 << slot.bits) - 1) << slot.shift
        node["cells"][slot.cell] = slot.least
    packing["watched"] = np.packbits(watched, bitorder="little").view("<i8")
    packing["words"] = slots[-1].word + 1


@jitable
def unpack(packing: Any, word: int, packed: int, node: Any) -> None:
    """One word of a key, into the node that was last unpacked. Unsigned indices are quicker."""
    changed, packing.key[np.uint64(word)] = packed ^ packing.key[np.uint64(word)], packed
    while changed:
        bit = np.uint64(word * WORD_BITS + trailing_zeros(changed))
        cell, mask = packing.cell_at[bit], packing.mask_at[bit]
        value = np.uint64(packed & mask) >> np.uint64(packing.shift[cell] & WORD_BITS - 1)
        node.cells[cell] = np.int64(value) + packing.least[cell]
        changed &= ~mask


@jitable
def pack(packing: Any, unpacked: Any, node: Any, blocks: int) -> bool:
    """Add to `change` what turns the one's key into the other's. False if a cell strays."""
    fits = True
    for block in range(blocks):
        changed = differences(unpacked.cells, node.cells, block * BLOCK) & packing.watched[block]
        while changed:
            cell = np.uint64(block * BLOCK + trailing_zeros(changed))
            value = np.int64(node.cells[cell])
            if packing.least[cell] <= value <= packing.most[cell]:
                packing.change[packing.word[cell]] += (
                    value - unpacked.cells[cell]
                ) * packing.weight[cell]
            else:
                packing.strays[block] |= changed & -changed
                fits = False
            changed &= changed - 1
    return fits
