"""Whether the deck could have supplied cards of which only the possible kinds are known.

By Hall's marriage theorem a pile can supply such cards if and only if, for each set of kinds, it
has as many cards of those kinds as there are cards that can be of no other. The counts for all the
sets are packed into one integer, so that the whole test is one subtraction.

A reshuffle makes a pile of all that is not on the table, so the new pile depends on cards that may
still be open. The deck is therefore cut into *lots*: lot 0 is the present pile as it was when it
was made, and the other lots are what was held back from it. Each card knows its lot, and a stock
lists the cuts that the earlier rounds allow. That list is all that is kept of those rounds, so the
work does not grow with the length of the game.

The unlucky egg changes the course of a draw, so it is never left open, and is not counted here.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial, reduce
from itertools import product
from typing import NamedTuple

from zadan import limits
from zadan.records.source import PastLimit
from zadan.rules.pieces import KINDS, UNLUCKY

MOST_AT_ONCE = 200_000  # sets of scores, or ways to choose some cards
_MOST_PAIRS = 50_000_000

EGGS = tuple(kind for kind in range(KINDS) if kind != UNLUCKY)
ANY_EGG = sum(1 << kind for kind in EGGS)


class Card(NamedTuple):
    """An egg that has been drawn. One that was noted has a single kind."""

    lot: int
    kinds: int  # a set, with one bit for each kind

    @property
    def choices(self) -> tuple[int, ...]:
        return _members(self.kinds)

    @property
    def is_open(self) -> bool:
        return self.kinds.bit_count() > 1

    def of_kind(self, kind: int) -> "Card":
        return Card(self.lot, 1 << kind)


Cards = tuple[Card, ...]


def known_cards(counts: Sequence[int], lot: int = 0) -> Cards:
    return tuple(Card(lot, 1 << kind) for kind in EGGS for _ in range(counts[kind]))


def count_by_kind(known: Iterable[Card]) -> list[int]:
    kinds = [card.choices[0] for card in known]
    return [kinds.count(kind) for kind in range(KINDS)]


def too_many(limit: str) -> PastLimit:
    return PastLimit(
        f'no verdict: the cards written as "?" leave too many possibilities ({limit}).'
        " Note some of them, or give the scores after each round"
    )


def check_size(size: int) -> None:
    if size > MOST_AT_ONCE:
        raise too_many(f"over {MOST_AT_ONCE:,} at once")


class Stock(NamedTuple):
    """What is known of the cards that are not on the table. `table` is those that are."""

    cuts: frozenset[int]  # each has the packed contents of every lot
    lots: int
    shown: Cards  # the used cards that lie face up, sorted
    unseen: Cards  # and those that do not

    @staticmethod
    def of(deck: Cards, shown: Cards, unseen: Cards) -> "Stock":
        return Stock(frozenset([_packed(deck)]), 1, shown, unseen)

    @property
    def used(self) -> Cards:
        return self.shown + self.unseen

    def after_using(self, shown: Cards, unseen: Cards) -> "Stock":
        return Stock(
            self.cuts, self.lots, _sorted(self.shown + shown), _sorted(self.unseen + unseen)
        )

    def can_supply(self, table: Cards) -> bool:
        return next(self._cuts_for(table), None) is not None

    def _cuts_for(self, table: Cards) -> Iterator[int]:
        guards = _guards(self.lots)
        room = guards - _packed(self.used + table)
        return (cut for cut in self.cuts if (cut + room) & guards == guards)

    def example(self, table: Cards) -> tuple["Stock", Cards, list[int]]:
        """One choice of every kind: the stock, the table, and the pile's counts."""
        guards, cards = _guards(self.lots), [*self.used, *table]
        room = guards + min(self._cuts_for(table)) - _packed(cards)
        for index, card in enumerate(cards):
            room += _packed([card])
            known = map(card.of_kind, card.choices)
            cards[index] = next(k for k in known if (room - _packed([k])) & guards == guards)
            room -= _packed([cards[index]])
        shown, used = len(self.shown), len(self.used)
        stock = self._replace(shown=_sorted(cards[:shown]), unseen=_sorted(cards[shown:used]))
        return stock, tuple(cards[used:]), _counts(room - guards, 0)

    def each_choice(self) -> Iterator["Stock"]:
        """With each choice of the used cards, whether or not it can be supplied."""
        for shown, unseen in product(_choices(self.shown), _choices(self.unseen)):
            yield self._replace(shown=self._unpacked(shown), unseen=self._unpacked(unseen))

    def showing(self, counts: Sequence[int]) -> Iterator["Stock"]:
        """The ways in which the face-up used cards can have just these counts."""
        newest = [card for card in self.shown if card.lot == 0]
        for older in map(self._unpacked, _choices(self.shown[len(newest) :])):
            left = [all_ - some for all_, some in zip(counts, count_by_kind(older), strict=True)]
            rest = known_cards(left)
            if min(left) >= 0 and Stock.of(rest, (), ()).can_supply(tuple(newest)):
                yield self._replace(shown=_sorted(rest + older))

    def leaving(self, pile: Cards, table: Cards) -> "Stock":
        """With only the cuts that leave these cards in the pile."""
        return self._replace(cuts=frozenset(self._cuts_for(table + pile)))

    def with_pile_apart(self, pile: Cards) -> "Stock":
        """What is left of the pile becomes a lot of its own. Every card drawn moves up one lot."""
        rest = _packed(pile)
        cuts = frozenset((cut - rest) << _LOT | rest for cut in self.cuts)
        return Stock(cuts, self.lots + 1, moved_up(self.shown), moved_up(self.unseen))

    def _unpacked(self, packed: int) -> Cards:
        lots = range(self.lots)
        return tuple(card for lot in lots for card in known_cards(_counts(packed, lot), lot))


def moved_up(cards: Cards) -> Cards:
    return tuple(Card(card.lot + 1, card.kinds) for card in cards)


def held_back(table: Cards) -> Cards:
    """The table after a reshuffle: its lots are numbered afresh, from 1."""
    lots = sorted({card.lot for card in table})
    return tuple(Card(lots.index(card.lot) + 1, card.kinds) for card in table)


@lru_cache(16)
def reshuffled(stocks: frozenset[Stock], table: Cards) -> frozenset[Stock]:
    """The one stock that these become, if any of them can supply the table."""
    lots, cuts = sorted({card.lot for card in table}), set()
    untried = _choices(table)
    for stock in stocks:
        guards = _guards(stock.lots)
        room = guards - _packed(stock.used)
        rooms = [cut + room for cut in stock._cuts_for(table)]
        deck = sum(_lot(min(stock.cuts), lot) for lot in range(stock.lots))
        supplied = set(_fitting(untried, rooms, guards)) if rooms else set()
        untried -= supplied
        for choice in supplied:
            held = [_lot(choice, lot) for lot in lots]
            parts = [deck - sum(held), *held]
            cuts.add(sum(part << _LOT * lot for lot, part in enumerate(parts)))
    return frozenset([Stock(frozenset(cuts), len(lots) + 1, (), ())] if cuts else [])


def _fitting(choices: Iterable[int], rooms: list[int], guards: int) -> Iterator[int]:
    """Those that fit in some room. Both can run to thousands, so few pairs are tried.

    Most that fit in none do not even fit in the largest count of each set. And one roomy cut
    serves many choices, so the room that fits moves to the front.
    """
    largest, tried = reduce(partial(_larger_counts, guards), rooms, guards), 0
    for cards in choices:
        if (largest - cards) & guards != guards:
            continue
        fits = (index for index, room in enumerate(rooms) if (room - cards) & guards == guards)
        if (index := next(fits, None)) is not None:
            rooms.insert(0, rooms.pop(index))
            yield cards
        tried += len(rooms) if index is None else index
        if tried > _MOST_PAIRS:
            raise too_many(f"over {_MOST_PAIRS:,} were tried at one reshuffle")


def _choices(cards: Cards) -> set[int]:
    """All that these cards can be, packed. Their order is lost, which is what keeps them few."""
    found = {0}
    for card in cards:
        kinds = [_packed([card.of_kind(kind)]) for kind in card.choices]
        found = {others + kind for others in found for kind in kinds}
        check_size(len(found))
    return found


def _sorted(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards))


# Packing: for each lot and each set of kinds, the number of cards that can be of no other kind.
# Above each count is a guard bit, which a subtraction borrows if that count falls below 0.

_COUNT = limits.DECK_SIZE.bit_length() + 2
_SETS = [kinds for kinds in range(1, ANY_EGG + 1) if kinds & ANY_EGG == kinds]
_PLACE = {kinds: _COUNT * index for index, kinds in enumerate(_SETS)}
_LOT = _COUNT * len(_SETS)
_ONE_CARD = {
    kinds: sum(1 << place for wider, place in _PLACE.items() if kinds & wider == kinds)
    for kinds in _SETS
}


def _packed(cards: Iterable[Card]) -> int:
    return sum([_ONE_CARD[kinds] << _LOT * lot for lot, kinds in cards])


@cache
def _guards(lots: int) -> int:
    return sum(1 << place for place in range(_COUNT - 1, _LOT * lots, _COUNT))


def _larger_counts(guards: int, one: int, other: int) -> int:
    """Of two whose guard bits are all set."""
    is_larger = (one - (other - guards)) & guards
    counts_of_one = is_larger - (is_larger >> _COUNT - 1)
    return one & counts_of_one | other & ~counts_of_one


def _lot(packed: int, lot: int) -> int:
    return (packed >> _LOT * lot) % (1 << _LOT)


def _counts(packed: int, lot: int) -> list[int]:
    part, counts = _lot(packed, lot), [0] * KINDS
    for kind in EGGS:
        counts[kind] = (part >> _PLACE[1 << kind]) % (1 << _COUNT)
    return counts


@cache
def _members(kinds: int) -> tuple[int, ...]:
    return tuple(kind for kind in EGGS if kinds >> kind & 1)
