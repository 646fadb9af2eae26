"""A family: the states that differ only in their scores, and in the kinds of their open cards.

It is one `State`, whose eggs are `Card`s and whose counts give only the number of eggs, and a
table of rows. A row is a set of scores, and the stocks with which the game can have come to them.
"""

import operator
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from zadan.layout import clone, fields_of
from zadan.records.open_readings import frozen
from zadan.records.unknown_cards.stock import (
    EGGS,
    Card,
    Cards,
    Stock,
    check_size,
    count_by_kind,
    held_back,
    known_cards,
    reshuffled,
)
from zadan.rules.pieces import KINDS, UNLUCKY
from zadan.rules.state import State

STAND_IN = EGGS[0]  # the kind under which a family's state counts all eggs

_FIELDS = fields_of(State)
CARD_FIELDS = [field.name for field in _FIELDS if field.holds == "card" and field.indexed_by]
_COUNT_FIELDS = [field.name for field in _FIELDS if field.indexed_by == "kind"]

Scores = tuple[int, ...]
Stocks = frozenset[Stock]
Rows = dict[Scores, Stocks]
Spot = tuple[str, int]  # a field of the state, and a seat


class Family(NamedTuple):
    """Neither part is ever changed. Every stock can supply the table."""

    state: State  # with no scores, and with a `Card` for each egg on the table
    rows: Rows  # each possible set of scores, and the stocks that go with it

    @staticmethod
    def of(known: State) -> "Family":
        state = clone(known)
        state.scores = []
        for name in CARD_FIELDS:
            row = getattr(state, name)
            row[:] = [Card(0, 1 << card) if card in EGGS else card for card in row]
        for name in _COUNT_FIELDS:
            counts = getattr(state, name)
            eggs = sum(counts) - counts[UNLUCKY]
            counts[:] = [{STAND_IN: eggs, UNLUCKY: counts[UNLUCKY]}.get(k, 0) for k in range(KINDS)]
        shown = known_cards([*map(operator.sub, known.used, known.used_unseen)])
        unseen = known_cards(known.used_unseen)
        deck = (*known_cards(known.pile), *shown, *unseen, *_table_of(state).values())
        return Family(state, {tuple(known.scores): frozenset([Stock.of(deck, shown, unseen)])})

    @property
    def table(self) -> dict[Spot, Card]:
        return _table_of(self.state)

    @property
    def cards(self) -> Cards:
        return tuple(self.table.values())

    @property
    def stocks(self) -> set[Stock]:
        return set().union(*set(self.rows.values()))

    def key(self) -> Hashable:
        return frozen(self.state), frozenset(self.state.cited)

    def example(self, scores: Scores | None = None) -> State:
        """One of its states."""
        scores = scores or next(iter(self.rows))
        stock = min(self.rows[scores], key=lambda each: each.used)
        stock, cards, pile = stock.example(self.cards)
        known = [card.choices[0] for card in cards]
        state = with_cards(self.state, zip(self.table, known, strict=True))
        pile[UNLUCKY] = state.pile[UNLUCKY]
        state.scores, state.pile = list(scores), pile
        state.used, state.used_unseen = count_by_kind(stock.used), count_by_kind(stock.unseen)
        return state

    def with_cards(self, cards: Iterable[tuple[Spot, Card]]) -> "Family":
        return Family(with_cards(self.state, cards), self.rows)

    def with_stocks(self, change: Callable[[Stock], Iterable[Stock]]) -> "Family":
        def changed(stocks: Stocks) -> Stocks:
            return frozenset(new for stock in stocks for new in change(stock))

        return Family(self.state, _map(self.rows, changed))

    def using(self, shown: Cards, unseen: Cards) -> "Family":
        """With these cards added to the used ones."""
        shown, unseen = tuple(sorted(shown)), tuple(sorted(unseen))
        return Family(self.state, _map(self.rows, lambda stocks: _using(stocks, shown, unseen)))

    def reshuffled(self) -> "Family":
        """With a new pile of all that is not on the table."""
        table = tuple(sorted(self.cards))
        rows = _map(self.rows, lambda stocks: reshuffled(stocks, table))
        return Family(self.state, rows).with_cards(
            zip(self.table, held_back(self.cards), strict=True)
        )

    def supplied(self) -> "Family":
        """Without the stocks that cannot supply the table, once it or they have been changed."""
        table = tuple(sorted(self.cards))
        return Family(self.state, _map(self.rows, lambda stocks: _supplying(stocks, table)))


def join(rows: Rows, more: Iterable[tuple[Scores, Stocks]]) -> None:
    for scores, stocks in more:
        had = rows.setdefault(scores, stocks)
        if had is not stocks:
            rows[scores] = _union(had, stocks)
    check_size(len(rows))


def _table_of(state: State) -> dict[Spot, Card]:
    return {
        (name, seat): card
        for name in CARD_FIELDS
        for seat, card in enumerate(getattr(state, name))
        if type(card) is Card
    }


def with_cards(state: State, cards: Iterable[tuple[Spot, object]]) -> State:
    state = clone(state)
    for (name, seat), card in cards:
        getattr(state, name)[seat] = card
    return state


# Thousands of rows share a few sets of stocks, so what is done to one set is remembered.


def _map(rows: Rows, change: Callable[[Stocks], Stocks]) -> Rows:
    changed = {stocks: change(stocks) for stocks in set(rows.values())}
    return {scores: new for scores, stocks in rows.items() if (new := changed[stocks])}


@lru_cache(4096)
def _using(stocks: Stocks, shown: Cards, unseen: Cards) -> Stocks:
    return frozenset(stock.after_using(shown, unseen) for stock in stocks)


@lru_cache(4096)
def _supplying(stocks: Stocks, table: Cards) -> Stocks:
    return frozenset(stock for stock in stocks if stock.can_supply(table))


@lru_cache(4096)
def _union(stocks: Stocks, others: Stocks) -> Stocks:
    return stocks | others
