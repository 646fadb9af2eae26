"""From a concrete node to the key of its class, and back. Compiled, and driven by a `PLAN`.

Nothing here knows how the game is played. The pile is forgotten by leaving it out of the key.
"""

from typing import Any

import numpy as np

from zadan import limits
from zadan.compiled.jit import jitable
from zadan.graphs.cells import CELLS, ROW
from zadan.graphs.machine import weighted_sum
from zadan.rules.finish import target
from zadan.rules.pieces import MOST_SEATS, NOBODY, RAINBOW
from zadan.rules.state import Rules, State

# One step changes the difference between two scores by at most this much.
LARGEST_SWING = 2
# So no step closes a gap this wide, and all wider gaps are stored as this one.
WIDE_GAP = LARGEST_SWING + 1

_MOST_WORDS = 16
_LIST = (np.int64, (CELLS,))
PLAN = np.dtype(
    [
        # The slots of the key, word by word.
        ("words", np.int64),
        ("word_ends", *_LIST),
        ("cell", *_LIST),
        ("least", *_LIST),
        ("shift", *_LIST),
        ("bits", *_LIST),
        # The same again, for packing: a word is its base plus a weighted sum of the cells.
        ("bases", *_LIST),
        ("weights", np.int64, (_MOST_WORDS, ROW)),
        # Lists of cells, each with its length: the arrays by seat, and what names a seat or a card.
        ("seat_arrays", *_LIST),
        ("seat_array_count", np.int64),
        ("seat_cells", *_LIST),
        ("seat_cell_count", np.int64),
        ("card_cells", *_LIST),
        ("card_cell_count", np.int64),
        # The reductions.
        ("turns_table", np.int64),
        ("renames_eggs", np.int64),
        ("family", np.int64, (RAINBOW,)),  # ordinary eggs of one family are interchangeable
        ("wide_gap", np.int64),
        ("audits", np.int64),  # keeps the history, checks the claims and notes the clauses
        ("spare", np.int64, (MOST_SEATS,)),
    ]
)


@jitable
def abstract(node: Any, rules: Rules, plan: Any) -> None:
    """Turn the node into the one that stands for its class."""
    if node.game.overtime:
        space_scores(node.game, rules, plan.wide_gap, 0)
    if plan.turns_table and node.game.hammer != 0:
        turn_table(node, rules, plan)
    if plan.renames_eggs:
        rename_eggs(node, plan)


@jitable
def fits_key(node: Any, plan: Any) -> bool:
    excess = 0
    for slot in range(plan.word_ends[plan.words - 1]):
        excess |= node.cells[np.uint64(plan.cell[slot])] - plan.least[slot] >> plan.bits[slot]
    return excess == 0


@jitable
def pack(node: Any, plan: Any, keys: Any, row: int) -> None:
    for word in range(plan.words):
        if plan.audits:
            keys[row, word] = plan.bases[word] + weighted_sum(node.cells, plan.weights[word])
        else:
            keys[row, word] = plan.bases[word] + weighted_sum(node.play_cells, plan.weights[word])


@jitable
def unpack(keys: Any, row: int, plan: Any, node: Any) -> None:
    """Cells that the key leaves out stay as they are. Unsigned indices are quicker."""
    first = 0
    for word in range(plan.words):
        packed = keys[row, word]
        for slot in range(np.uint64(first), np.uint64(plan.word_ends[word])):
            value = packed >> plan.shift[slot] & (1 << plan.bits[slot]) - 1
            node.cells[np.uint64(plan.cell[slot])] = value + plan.least[slot]
        first = plan.word_ends[word]


@jitable
def space_scores(game: State, rules: Rules, wide_gap: int, variant: int) -> int:
    """Set the width of each wide gap between scores above the target, and count the variants.

    A wide gap stands for every width from `wide_gap` up. Widths past `wide_gap + LARGEST_SWING`
    are still wide after any step, so those up to there show all that can happen. Variant 0, with
    every gap at its narrowest, is the one that is stored.
    """
    variants = 1
    level = target(rules)
    while True:
        gap = 0
        for seat in range(rules.players):
            if game.scores[seat] > level and (gap == 0 or game.scores[seat] - level < gap):
                gap = game.scores[seat] - level
        if gap == 0:
            return variants
        width = gap
        if gap >= wide_gap:
            width = wide_gap + variant // variants % (LARGEST_SWING + 1)
            variants *= LARGEST_SWING + 1
        for seat in range(rules.players):
            if game.scores[seat] > level:
                game.scores[seat] += width - gap
        level += width


@jitable
def turn_table(node: Any, rules: Rules, plan: Any) -> None:
    """Number the seats from the hammer's holder."""
    cells, holder, players = node.cells, node.game.hammer, rules.players
    for index in range(plan.seat_array_count):
        start = plan.seat_arrays[index]
        for seat in range(players):
            plan.spare[seat - holder + (players if seat < holder else 0)] = cells[start + seat]
        for seat in range(players):
            cells[start + seat] = plan.spare[seat]
    for index in range(plan.seat_cell_count):
        seat = cells[plan.seat_cells[index]]
        if seat != NOBODY:
            cells[plan.seat_cells[index]] = seat - holder + (players if seat < holder else 0)


@jitable
def rename_eggs(node: Any, plan: Any) -> None:
    """Sort each family of ordinary eggs: by where they first appear, and else by their counts."""
    cells, game, rank = node.cells, node.game, plan.spare
    for egg in range(RAINBOW):
        rank[egg] = CELLS + game.pile[egg] * (limits.DECK_SIZE + 1) + game.used[egg]
    for index in range(plan.card_cell_count):
        egg = cells[plan.card_cells[index]]
        if 0 <= egg < RAINBOW:
            rank[egg] = min(rank[egg], index)

    for one in range(RAINBOW):
        for other in range(one + 1, RAINBOW):
            if plan.family[one] == plan.family[other] and rank[one] > rank[other]:
                rank[one], rank[other] = rank[other], rank[one]
                game.pile[one], game.pile[other] = game.pile[other], game.pile[one]
                game.used[one], game.used[other] = game.used[other], game.used[one]
                for index in range(plan.card_cell_count):
                    egg = cells[plan.card_cells[index]]
                    if egg in (one, other):
                        cells[plan.card_cells[index]] = one + other - egg
