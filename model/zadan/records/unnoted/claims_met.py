"""The possible states of which a line's claims are true."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import product
from typing import Any

from zadan.errors import Misdeal
from zadan.game.move import Move
from zadan.game.table import Table, advance
from zadan.game.words import CARDS, PHASES
from zadan.layout import clone
from zadan.records.compare import FIELDS, differences, expected_state, read_field
from zadan.records.source import UNNOTED
from zadan.records.unnoted.families import Family, plain_state, settled, supplied
from zadan.records.unnoted.lazy import OPEN, open_card
from zadan.records.unnoted.possibilities import Possibilities
from zadan.records.unnoted.supply import members
from zadan.rules.state import Rules


def where_field_is(possible: Possibilities, rules: Rules, name: str, written: Any) -> Possibilities:
    def narrow(family: Family) -> Iterator[Family]:
        if PHASES[family.state.phase] not in FIELDS[name].phases:
            yield family
            return
        value = read_field(name, written)
        if name == "scores":
            scores = tuple(value)
            yield Family(
                family.state, {scores: family.scores[scores]} if scores in family.scores else {}
            )
        elif name == "pile":
            yield from settled(family, [value.get(card, 0) for card in CARDS])
        else:
            state = plain_state(family.state, next(iter(family.scores)))
            if name in ("eggs", "seen"):
                family = _wearing(family, [value] if name == "eggs" else value)
                state.eggs = plain_state(family.state, ()).eggs
            if not differences({name: value}, expected_state(state, rules, [name])):
                yield family

    return possible.changed(narrow)


def _wearing(family: Family, rows: list[list[str | None]]) -> Family:
    """Each open egg is of the kind that these rows give it, if it can be."""
    state = clone(family.state)
    for row in rows:
        for seat, (egg, card) in enumerate(zip(state.eggs, row, strict=False)):
            if egg > OPEN and card in CARDS and CARDS.index(card) in members(egg - OPEN):
                state.eggs[seat] = open_card(1 << CARDS.index(card))
    return supplied(Family(state, family.scores))


def where_misdealt(
    possible: Possibilities, table: Table, move: Move, draws: Sequence[str]
) -> Possibilities:
    """Here a choice must make the pile lack a card, so each is tried. A misdeal ends its game."""
    known = possible.spelled_out()

    def keep(family: Family) -> Iterator[Family]:
        trial = copy(table)
        trial.state = plain_state(family.state, next(iter(family.scores)))
        if trial.allows(move) and impossible_draws(trial, move, draws, known) is not None:
            yield family

    return known.changed(keep)


def impossible_draws(
    table: Table, move: Move, draws: Sequence[str], work: Possibilities
) -> Sequence[str] | None:
    """A choice of the unnoted draws that makes this legal move a misdeal."""
    for cards in product(*(CARDS[::-1] if card == UNNOTED else [card] for card in draws)):
        work.count_try()
        try:
            advance(clone(table.state), table.rules, move, cards)
        except Misdeal:
            return cards
    return None
