"""From a concrete node to the representative of its class, in compiled code.

The table is turned so that seat 0 has the hammer, eggs that are alike are renamed into a canonical
order, and wide gaps between scores in overtime are narrowed. A `PLAN` says which of these to do,
and which cells hold seats or cards. Nothing here knows how the game is played: `relations` says
what each reduction assumes of the rules, and `facts` proves it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zadan import limits
from zadan.claims.history import forget_round, has_ended
from zadan.compiled.jit import jitable
from zadan.graphs.encoding import CELLS, Slot, cells_of
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, KINDS, MOST_SEATS, NOBODY
from zadan.rules.state import Rules, State

_LIST = np.dtype([("length", np.int64), ("cells", np.uint16, (CELLS,))], align=True)
PLAN = np.dtype(
    [
        # The first cell of each array by seat or by kind, and the cells that hold a seat or a card.
        ("by_seat", _LIST),
        ("by_kind", _LIST),
        ("seat", _LIST),
        ("card", _LIST),
        ("turns_table", np.int64),
        ("renames_eggs", np.int64),
        ("family", np.int64, (KINDS,)),  # the kinds of one family are interchangeable
        ("wide_gap", np.int64),  # or 0, for exact scores
        ("swing", np.int64),
        ("spare", np.int64, (max(MOST_SEATS, KINDS),)),
    ]
)


def plan_lists(plan: Any, slots: Sequence[Slot]) -> None:
    for name in ("seat", "kind"):
        arrays = (slot for slot in slots if slot.field.indexed_by == name)
        _fill(plan[f"by_{name}"], {cells_of(slot.part, slot.field.name)[0] for slot in arrays})
    for name in ("seat", "card"):
        _fill(plan[name], {slot.cell for slot in slots if slot.field.holds == name})


def _fill(listed: Any, cells: set[int]) -> None:
    listed["length"], listed["cells"][: len(cells)] = len(cells), sorted(cells)


@jitable
def abstract(node: Any, rules: Rules, plan: Any) -> None:
    if node.game.overtime:
        space_scores(node.game, rules, plan, 0)
    if plan.turns_table and 0 < node.game.hammer < rules.players:
        _turn_table(node, rules, plan)
    if plan.renames_eggs:
        _rename_eggs(node, plan)


def is_between_rounds(game: State) -> bool:
    return game.phase == DEALING or has_ended(game)


jitable(is_between_rounds)  # not as a decorator, which the symbolic executor refuses


@jitable
def forget_last_round(node: Any, rules: Rules) -> None:
    """The next deal would wipe that part of the history anyway."""
    if is_between_rounds(node.game):
        forget_round(node.history, rules)


@jitable
def space_scores(game: State, rules: Rules, plan: Any, variant: int) -> int:
    """Set the width of each wide gap between scores above the target, and count the variants.

    A wide gap stands for every width from `wide_gap` up. Widths past `wide_gap + swing` are still
    wide after any step, so those up to there show all that can happen. Variant 0, with every gap
    at its narrowest, is the one that is stored.
    """
    variants = 1
    level = target(rules)
    while plan.wide_gap:
        gap = 0
        for seat in range(rules.players):
            if game.scores[seat] > level and (gap == 0 or game.scores[seat] - level < gap):
                gap = game.scores[seat] - level
        if gap == 0:
            break
        width = gap
        if gap >= plan.wide_gap:
            width = plan.wide_gap + variant // variants % (plan.swing + 1)
            variants *= plan.swing + 1
        for seat in range(rules.players):
            if game.scores[seat] > level:
                game.scores[seat] += width - gap
        level += width
    return variants


@jitable
def _turn_table(node: Any, rules: Rules, plan: Any) -> None:
    """Number the seats from the hammer's holder."""
    cells, holder, players = node.cells, node.game.hammer, rules.players
    for index in range(plan.by_seat.length):
        start = plan.by_seat.cells[index]
        for seat in range(players):
            plan.spare[seat - holder + (players if seat < holder else 0)] = cells[start + seat]
        for seat in range(players):
            cells[start + seat] = plan.spare[seat]
    for index in range(plan.seat.length):
        seat = cells[plan.seat.cells[index]]
        if NOBODY < seat < players:
            cells[plan.seat.cells[index]] = seat - holder + (players if seat < holder else 0)


@jitable
def _rename_eggs(node: Any, plan: Any) -> None:
    """Sort each family: by where its kinds first appear, and else by their counts."""
    cells, rank = node.cells, plan.spare
    for kind in range(KINDS):
        counts = 0
        for index in range(plan.by_kind.length):
            counts = counts * (limits.DECK_SIZE + 1) + cells[plan.by_kind.cells[index] + kind]
        rank[kind] = CELLS + counts
    for index in range(plan.card.length):
        card = cells[plan.card.cells[index]]
        if 0 <= card < KINDS:
            rank[card] = min(rank[card], index)

    for one in range(KINDS):
        for other in range(one + 1, KINDS):
            if plan.family[one] == plan.family[other] and rank[one] > rank[other]:
                rank[one], rank[other] = rank[other], rank[one]
                _exchange(cells, plan, one, other)


@jitable
def _exchange(cells: Any, plan: Any, one: int, other: int) -> None:
    for index in range(plan.by_kind.length):
        start = plan.by_kind.cells[index]
        cells[start + one], cells[start + other] = cells[start + other], cells[start + one]
    for index in range(plan.card.length):
        card = cells[plan.card.cells[index]]
        if card == one or card == other:  # noqa: SIM109 (a tuple is slow in Numba)
            cells[plan.card.cells[index]] = one + other - card
