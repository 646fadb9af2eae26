"""A node of the graph: the state and the claims' history as one row of cells, packed into a key."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zadan.claims.history import History
from zadan.compiled.arrays import dtype_of
from zadan.layout import Field, fields_of
from zadan.rules import reading
from zadan.rules.pieces import DRAWING, NO_CARD, NOBODY, OSTRICH, UNLUCKY
from zadan.rules.state import Rules, State

Keys = NDArray[np.int64]  # a row of words for each state
Array = NDArray[Any]

WORD_BITS = 64
_CHUNK = 2**16

# The cards that matter only because they will be drawn some day.
PILE_FIELDS = {"pile", "used", "face_down", "revealed", "unlucky"}


_GAME, _HISTORY = (dtype_of(each, np.int16, np.int16) for each in (State, History))
CELLS = (_GAME.itemsize + _HISTORY.itemsize) // 2
# The cells up to the citations, which come last in a state. Only an audit needs the rest.
PLAY_CELLS = (_GAME.itemsize - _GAME["cited"].itemsize) // 2
_BLOCK = 16  # cells: vector code works on whole blocks
_PLAY_ROW, ROW = (-(-count // _BLOCK) * _BLOCK for count in (PLAY_CELLS, CELLS))
# `cells` and `play_cells` are other names for the memory of `game` and `history`.
NODE = np.dtype(
    {
        "names": ["game", "history", "cells", "play_cells"],
        "formats": [_GAME, _HISTORY, (np.int16, (ROW,)), (np.int16, (_PLAY_ROW,))],
        "offsets": [0, _GAME.itemsize, 0, 0],
    }
)


def place_of(part: str, name: str) -> int:
    """The first cell of a field of `game` or `history`."""
    return int(NODE.fields[part][1] + NODE[part].fields[name][1]) // 2  # type: ignore[index]


class Slot(NamedTuple):
    """Where one cell lies in a key."""

    part: str
    field: Field
    cell: int
    least: int
    word: int
    shift: int
    bits: int


def lay_out(rules: Rules, *, exact_pile: bool, history: bool, most_points: int) -> list[Slot]:
    slots = []
    word = shift = 0
    for part, field in _kept_fields(rules, exact_pile, history):
        for index in range(field.length(rules.players)):
            least, most = _bounds(field, index, rules, most_points)
            bits = (most - least).bit_length()
            if shift + bits > WORD_BITS:
                word, shift = word + 1, 0
            cell = place_of(part, field.name) + index
            slots.append(Slot(part, field, cell, least, word, shift % WORD_BITS, bits))
            shift += bits
    return slots


def read_slots(keys: Keys, slots: Sequence[Slot]) -> Array:
    """A row for each key, and a column for each slot."""
    least, word, shift, bits = np.array([slot[3:] for slot in slots]).T
    values = np.empty((len(keys), len(slots)), np.int16)
    for start in range(0, len(keys), _CHUNK):
        rows = slice(start, start + _CHUNK)
        values[rows] = (keys[rows][:, word] >> shift & (1 << bits) - 1) + least
    return values


def _kept_fields(rules: Rules, exact_pile: bool, history: bool) -> Iterator[tuple[str, Field]]:
    for field in fields_of(State):
        if field.indexed_by != "clause" and (exact_pile or field.name not in PILE_FIELDS):
            yield "game", field
    if history:
        yield from (("history", field) for field in fields_of(History))


def _bounds(field: Field, index: int, rules: Rules, most_points: int) -> tuple[int, int]:
    """An audit does not trust these: it stops the search at a value that does not fit."""
    if field.type is bool:
        return 0, 1
    if field.indexed_by == "kind":
        return 0, rules.deck[index]
    special = {
        "phase": (0, DRAWING),
        "scores": (0, most_points),
        "hammer": (0, rules.players - 1),
        "proposal": (NO_CARD, OSTRICH),
        "cards_owed": (0, rules.players),
        "swaps": (0, 2),
    }
    if field.name in special:
        return special[field.name]
    if field.name == "revealed" and rules.reshuffle_cards != reading.EARLIER_ROUNDS:
        return NO_CARD, NO_CARD
    if field.holds == "card":
        return NO_CARD, UNLUCKY
    if field.holds == "seat":
        return NOBODY, rules.players - 1
    raise LookupError(f"say in {__name__} which values the field {field.name} can take")
