"""A family of states, and what one step of the rules makes of it.

The rules run as they are, on a state whose cards are probes. A probe plays the part of one of its
card's kinds, and notes when it is asked something that its other kinds would answer otherwise. Most
steps ask nothing of the sort and read no score, and then one run serves the whole family.

A smash asks every card, and the 6^8 ways to fill a table of eight are too many to run. Three facts
about the rules save that.

1. Of the pile and the used cards, a step depends only on how many eggs they hold, and on whether
   the card that it draws is there. So the rules are shown counts in which all eggs are of one kind.
2. Once it is known whether the mover wears the egg that it names, a card's kind matters only
   through its wearer's score. So six runs try every kind on every seat, and sort each card's kinds
   into those that score alike.
3. Only the mover's score matters, and those of the *contenders*: the seats that reach the target,
   or in overtime the lead. So the step is run once for each way in which the contenders can score.

`checks/test_unknown_cards.py` checks these against the rules. Each step also compares its runs with
what the facts predict, and gives no verdict if they disagree.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from zadan.layout import clone, fields_of
from zadan.records.source import PastLimit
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
from zadan.rules import clause
from zadan.rules.finish import target, top_score
from zadan.rules.legal import refusal
from zadan.rules.pieces import KINDS, UNLUCKY
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

STAND_IN = EGGS[0]  # the kind under which a family's state counts all eggs

_FIELDS = [field for field in fields_of(State) if not field.is_log]
_CARD_FIELDS = [field.name for field in _FIELDS if field.holds == "card" and field.indexed_by]
_COUNT_FIELDS = [field.name for field in _FIELDS if field.indexed_by == "kind"]
_values = operator.attrgetter(*(field.name for field in _FIELDS if not field.indexed_by))
_arrays = operator.attrgetter(*(field.name for field in _FIELDS if field.indexed_by))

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
        for name in _CARD_FIELDS:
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
        return _key(self.state), frozenset(self.state.cited)

    def example(self, scores: Scores | None = None) -> State:
        """One of its states."""
        scores = scores or next(iter(self.rows))
        stock = min(self.rows[scores], key=lambda each: each.used)
        stock, cards, pile = stock.example(self.cards)
        known = [card.choices[0] for card in cards]
        state = _with_cards(self.state, zip(self.table, known, strict=True))
        pile[UNLUCKY] = state.pile[UNLUCKY]
        state.scores, state.pile = list(scores), pile
        state.used, state.used_unseen = count_by_kind(stock.used), count_by_kind(stock.unseen)
        return state

    def with_cards(self, cards: Iterable[tuple[Spot, Card]]) -> "Family":
        return Family(_with_cards(self.state, cards), self.rows)

    def with_stocks(self, change: Callable[[Stock], Iterable[Stock]]) -> "Family":
        def changed(stocks: Stocks) -> Stocks:
            return frozenset(new for stock in stocks for new in change(stock))

        return Family(self.state, _map(self.rows, changed))

    def supplied(self) -> "Family":
        """Without the stocks that cannot supply the table, once it or they have been changed."""
        table = tuple(sorted(self.cards))
        return Family(self.state, _map(self.rows, lambda stocks: _supplying(stocks, table)))

    def allows(self, rules: Rules, move: int, seat: int, card: int) -> bool:
        step = Step(self, rules, move, seat, card, lambda _: None)
        return step.run(next(iter(self.rows)), step.kinds(0)) is not None


def join(rows: Rows, more: Iterable[tuple[Scores, Stocks]]) -> None:
    for scores, stocks in more:
        had = rows.setdefault(scores, stocks)
        if had is not stocks:
            rows[scores] = _union(had, stocks)
    check_size(len(rows))


# One run of the rules.


class _Probe:
    """Stands for a card in one run, and answers as one of its kinds."""

    __slots__ = ("card", "index", "kind", "told_apart")

    def __init__(self, index: int, card: Card, kind: int, told_apart: set[int]) -> None:
        self.index, self.card, self.kind, self.told_apart = index, card, kind, told_apart

    def __index__(self) -> int:
        return STAND_IN

    @staticmethod
    def _asking(compare: Callable[[int, int], bool]) -> Any:
        @cache
        def differ(card: Card, other: int) -> bool:
            return len({compare(kind, other) for kind in card.choices}) > 1

        def ask(probe: "_Probe", other: int) -> bool:
            _rely_on(type(other) is int)
            if differ(probe.card, other):
                probe.told_apart.add(probe.index)
            return compare(probe.kind, other)

        return ask

    __eq__, __lt__, __le__ = _asking(operator.eq), _asking(operator.lt), _asking(operator.le)
    __ne__, __gt__, __ge__ = _asking(operator.ne), _asking(operator.gt), _asking(operator.ge)


class _Watched(list[int]):
    """An array that notes where it is read."""

    def __init__(self, values: Iterable[int]) -> None:
        super().__init__(values)
        self.read: list[Any] = []

    def __getitem__(self, index: Any) -> Any:
        self.read.append(index)
        return super().__getitem__(index)


class _Run(NamedTuple):
    """What a step did. A card is known by its index in `Step.cards`."""

    state: State  # as a family has it
    key: Hashable
    scores: Scores
    has_read_scores: bool
    told_apart: set[int]
    spots: dict[int, Spot]  # of the cards that are still on the table
    unseen: set[int]  # the cards that were used face down


class _Payout(NamedTuple):
    """For one card: kinds that score alike, and what they gain."""

    place: int
    seat: int
    card: Card
    gain: int


class Step:
    """One step, for one family. A draw's `card` is a `Card`, unless it is the unlucky egg."""

    def __init__(
        self,
        family: Family,
        rules: Rules,
        move: int,
        seat: int,
        card: int | Card,
        spend: Callable[[int], None],
    ) -> None:
        self.family, self.rules, self.spend = family, rules, spend
        self.move, self.seat, self.card = move, seat, card
        table = family.table
        self.spots = list(table)
        self.cards = [*table.values(), *([card] if isinstance(card, Card) else [])]

    def kinds(self, turn: int) -> list[int]:
        """A kind for each card. In as many turns as there are eggs, each card has had them all."""
        return [(choices := card.choices)[turn % len(choices)] for card in self.cards]

    def run(self, scores: Scores, kinds: Sequence[int]) -> _Run | None:
        """None if the step is illegal."""
        self.spend(_COST_OF_A_RUN)
        told_apart: set[int] = set()
        probes = [_Probe(i, card, kinds[i], told_apart) for i, card in enumerate(self.cards)]
        card: Any = probes[-1] if isinstance(self.card, Card) else self.card
        state = _with_cards(self.family.state, zip(self.spots, probes, strict=False))
        state.scores = watched = _Watched(scores)
        state.used_unseen = unseen = _Watched(state.used_unseen)

        is_legal = refusal(state, self.rules, self.move, self.seat, card) == clause.NONE
        _rely_on(not told_apart and not watched.read)
        if not is_legal:
            return None
        take_step(state, self.rules, self.move, self.seat, card)

        state.scores, state.used_unseen, spots = [], list(unseen), {}
        for name in _CARD_FIELDS:
            row = getattr(state, name)
            for seat, each in enumerate(row):
                if type(each) is _Probe:
                    row[seat], spots[each.index] = each.card, (name, seat)
        face_down = {each.index for each in unseen.read if type(each) is _Probe}
        after = tuple(watched)
        has_read = bool(watched.read) or after != scores
        return _Run(state, _key(state), after, has_read, told_apart, spots, face_down)

    def outcomes(self) -> Iterator[Family]:
        rows = self.family.rows
        first = self.run(next(iter(rows)), self.kinds(0))
        if first is None:
            return
        if not first.told_apart and not first.has_read_scores:
            yield self._family(first, self.cards, rows)
        elif halves := self._by_named_egg():
            for half in halves:
                step = Step(half, self.rules, self.move, self.seat, self.card, self.spend)
                yield from step.outcomes() if half.rows else ()
        else:
            for alike in _grouped(rows, [self.seat]):
                yield from self._scoring(alike)

    def _by_named_egg(self) -> list[Family]:
        """The mover wears the egg that it names, or another. Nothing, if that is known."""
        spot = "eggs", self.seat
        worn = self.family.table.get(spot)
        if not (worn and worn.is_open and self.card in worn.choices):
            return []
        assert isinstance(self.card, int)
        named = worn.of_kind(self.card)
        halves = named, Card(worn.lot, worn.kinds - named.kinds)
        return [self.family.with_cards([(spot, half)]).supplied() for half in halves]

    def _scoring(self, rows: Rows) -> Iterator[Family]:
        """A step that reads scores or eggs. In all of `rows` the mover has the same score."""
        columns = list(zip(*rows, strict=True))
        highest, lowest = tuple(map(max, columns)), tuple(map(min, columns))
        trials, payouts = self._payouts(highest)
        contenders = self._contenders(lowest, trials)
        if any(highest[seat] != lowest[seat] for seat in contenders):
            for alike in _grouped(rows, contenders):
                yield from self._scoring(alike)
            return

        deciding = [each for each in payouts if each[0].seat in contenders]
        others = [each for each in payouts if each[0].seat not in contenders]
        for chosen in product(*deciding):
            best = [*chosen, *(each[-1] for each in others)]
            top = self._paying(highest, best)
            _rely_on(not any(_gains(trials[0].scores, top.scores, best)))
            gains = _gains(highest, top.scores, best[len(chosen) :])
            alike = [
                run for run in trials if all(run.scores[s] == top.scores[s] for s in contenders)
            ]
            if others or lowest != highest:
                worst = [each[0] for each in others]
                alike.append(bottom := self._paying(lowest, [*chosen, *worst]))
                _rely_on(gains == _gains(lowest, bottom.scores, worst))
            _rely_on(all(run.key == top.key for run in alike))
            cited = (n for n in top.state.cited if all(n in run.state.cited for run in alike))
            top.state.cited = dict.fromkeys(cited, True)

            paid = {tuple(map(operator.add, scores, gains)): each for scores, each in rows.items()}
            for each in others:
                paid = self._spread(paid, each, top)
            yield self._family(top, self._cards_with(chosen), paid, [e[0].place for e in others])

    def _payouts(self, scores: Scores) -> tuple[list[_Run], list[list[_Payout]]]:
        """Tries every kind on every card. Gives those that are told apart, worst payout first."""
        turns = [self.kinds(0)]
        trials = [self._legal_run(scores, turns[0])]
        if trials[0].told_apart:
            turns += map(self.kinds, range(1, len(EGGS)))
            trials += [self._legal_run(scores, kinds) for kinds in turns[1:]]
        payouts = []
        for index in sorted(set().union(*(run.told_apart for run in trials))):
            _rely_on(index < len(self.spots))
            seat, card = self.spots[index][1], self.cards[index]
            by_gain: dict[int, int] = defaultdict(int)
            for kinds, run in zip(turns, trials, strict=True):
                by_gain[run.scores[seat] - trials[0].scores[seat]] |= 1 << kinds[index]
            _rely_on(sum(by_gain.values()) == card.kinds)
            classes = sorted(by_gain.items())
            payouts.append([_Payout(index, seat, Card(card.lot, k), gain) for gain, k in classes])
        unpaid = set(range(len(scores))) - {each[0].seat for each in payouts}
        _rely_on(all(len({run.scores[seat] for run in trials}) == 1 for seat in unpaid))
        return trials, payouts

    def _contenders(self, lowest: Scores, trials: list[_Run]) -> list[int]:
        after = list(zip(*(run.scores for run in trials), strict=True))
        needed = target(self.rules)
        if self.family.state.overtime:
            least = [min(before, *scores) for before, scores in zip(lowest, after, strict=True)]
            needed = top_score(replace(self.family.state, scores=least), self.rules)
        return [seat for seat, scores in enumerate(after) if max(scores) >= needed]

    def _paying(self, scores: Scores, payouts: Iterable[_Payout]) -> _Run:
        return self._legal_run(scores, [card.choices[-1] for card in self._cards_with(payouts)])

    def _cards_with(self, payouts: Iterable[_Payout]) -> list[Card]:
        narrowed = {payout.place: payout.card for payout in payouts}
        return [narrowed.get(index, card) for index, card in enumerate(self.cards)]

    def _legal_run(self, scores: Scores, kinds: Sequence[int]) -> _Run:
        run = self.run(scores, kinds)
        assert run is not None, "legality reads neither kinds nor scores"
        return run

    def _spread(self, rows: Rows, payouts: list[_Payout], run: _Run) -> Rows:
        """Each row gives way to one for each payout of a card, which is then used."""
        spread: Rows = {}
        for index, seat, card, gain in payouts:
            _rely_on(index not in run.spots)
            self.spend(len(rows))
            used = ((), (card,)) if index in run.unseen else ((card,), ())
            paid = (
                ((*scores[:seat], scores[seat] + gain, *scores[seat + 1 :]), _using(stocks, *used))
                for scores, stocks in rows.items()
            )
            join(spread, paid)
        return spread

    def _family(
        self, run: _Run, cards: Sequence[Card], rows: Rows, already_used: Iterable[int] = ()
    ) -> Family:
        """The run's state, with the stocks brought up to date."""
        before, after = self.family.state, run.state
        gone = set(range(len(cards))).difference(run.spots, already_used)
        if gone:
            shown = tuple(sorted(cards[index] for index in gone - run.unseen))
            unseen = tuple(sorted(cards[index] for index in gone & run.unseen))
            rows = _map(rows, lambda stocks: _using(stocks, shown, unseen))
        spots, table = list(run.spots.values()), tuple(cards[index] for index in run.spots)

        _rely_on(_eggs_off_table(before) + len(self.spots) == _eggs_off_table(after) + len(spots))
        if after.pile[STAND_IN] > before.pile[STAND_IN] - isinstance(self.card, Card):
            _rely_on(after.used[STAND_IN] == 0)
            rows = _map(rows, lambda stocks: reshuffled(stocks, tuple(sorted(table))))
            return Family(_with_cards(after, zip(spots, held_back(table), strict=True)), rows)
        if run.told_apart or isinstance(self.card, Card):
            self.spend(len(rows))
            return Family(after, rows).with_cards(zip(spots, table, strict=True)).supplied()
        return Family(after, rows)


_COST_OF_A_RUN = 30  # in rows


def _gains(before: Scores, after: Scores, payouts: Iterable[_Payout]) -> list[int]:
    """By seat, apart from these payouts."""
    gains = list(map(operator.sub, after, before))
    for payout in payouts:
        gains[payout.seat] -= payout.gain
    return gains


def _grouped(rows: Rows, seats: Sequence[int]) -> Iterable[Rows]:
    """By the scores of these seats."""
    groups: dict[Scores, Rows] = defaultdict(dict)
    for scores, stocks in rows.items():
        groups[tuple([scores[seat] for seat in seats])][scores] = stocks
    return groups.values()


def _rely_on(fact: bool) -> None:
    if not fact:
        raise PastLimit(
            'no verdict: these rules use the cards in a way that cannot be followed through a "?".'
            " Note every card"
        )


def _key(state: State) -> Hashable:
    return _values(state), *map(tuple, _arrays(state))


def _eggs_off_table(state: State) -> int:
    return state.pile[STAND_IN] + state.used[STAND_IN]


def _table_of(state: State) -> dict[Spot, Card]:
    return {
        (name, seat): card
        for name in _CARD_FIELDS
        for seat, card in enumerate(getattr(state, name))
        if type(card) is Card
    }


def _with_cards(state: State, cards: Iterable[tuple[Spot, object]]) -> State:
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
