"""How the search stores states and edges.

A *node* is a state and the claims' history, as one row of 16-bit cells that the compiled rules work
on in place. Its layout is read from the annotations of `State` and `History`. A *key* is a node
packed into a few 64-bit words, with just enough bits for the range of each cell. A value outside
its range is noticed, and makes the search incomplete. An edge has a *label*: its step, and some
flags.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.claims.history import History
from zadan.compiled.arrays import dtype_of
from zadan.compiled.intrinsics import BLOCK, gather_bits, gathering, outside
from zadan.compiled.jit import jitable, trailing_zeros
from zadan.game.words import CARDS, MOVES, PHASES
from zadan.layout import Field, fields_of
from zadan.prover import system
from zadan.rules.pieces import (
    KINDS,
    NO_CARD,
    NOBODY,
)
from zadan.rules.state import Rules, State

# Labels.

# Every step that might be tried. The rules say which are legal, and for which seat.
STEPS = (
    *((move, NO_CARD) for move in range(len(system.STEPS)) if move not in system.WITH_CARD),
    *((move, card) for move in system.WITH_CARD for card in range(KINDS)),
)

STEP_BITS = (1 << len(STEPS).bit_length()) - 1  # the step's place in `STEPS`
RIGHT_GUESS = STEP_BITS + 1
CHANGES_SCORE = 2 * RIGHT_GUESS
OUT_OF_BOUNDS = 4 * RIGHT_GUESS  # no key can hold the result, so the edge points at its source

LABEL = np.min_scalar_type(OUT_OF_BOUNDS)
LABELS = [label for label in range(2 * OUT_OF_BOUNDS) if label & STEP_BITS < len(STEPS)]


def step_of(label: int) -> tuple[int, int]:
    """The move and the card."""
    return STEPS[label & STEP_BITS]


def move_name(label: int) -> str:
    return system.STEPS[step_of(label)[0]]


def step_name(label: int) -> str:
    """`agree`, `guess duck`, `draw rotten`."""
    card = step_of(label)[1]
    return move_name(label) + ("" if card == NO_CARD else f" {CARDS[card]}")


# Nodes and keys.

Keys = NDArray[np.int64]  # a row of words for each state
Array = NDArray[Any]

_WORD_BITS = 64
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


def range_of(field: Field, index: int, rules: Rules) -> tuple[int, int]:
    """The least and the most that a cell is given room for. Scores need more."""
    if field.type is bool:
        return 0, 1
    if field.holds is None:
        return 0, rules.deck[index] if field.indexed_by == "kind" else rules.players
    named = {"seat": (NOBODY, rules.players - 1), "card": (NO_CARD, KINDS - 1)}
    named |= {"phase": (0, len(PHASES)), "move": (0, len(MOVES))}  # the one more is a draw
    return named[field.holds]


def lay_out(fields: Iterable[tuple[str, Field, Sequence[tuple[int, int]]]]) -> list[Slot]:
    """Each field comes with the least and the most that each of its cells may hold."""
    slots = []
    word = shift = 0
    for part, field, ranges in fields:
        for cell, (least, most) in zip(cells_of(part, field.name), ranges, strict=False):
            bits = (most - least).bit_length()
            if shift + bits > _WORD_BITS:
                word, shift = word + 1, 0
            slots.append(Slot(part, field, cell, least, most, word, shift % _WORD_BITS))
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


# Between nodes and keys, in compiled code.

_MOST_WORDS = 16
_BY_CELL, _BY_BIT = (CELLS,), (_MOST_WORDS * _WORD_BITS,)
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
        bits = slot.word * _WORD_BITS + slot.shift + np.arange(slot.bits, dtype=np.int64)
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
        bit = word * np.uint64(_WORD_BITS) + np.uint64(trailing_zeros(changed))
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
