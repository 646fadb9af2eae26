"""One step of the rules, taken for a whole family at once.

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
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from zadan.records.open_readings import frozen
from zadan.records.source import PastLimit
from zadan.records.unknown_cards.families import (
    CARD_FIELDS,
    STAND_IN,
    Family,
    Rows,
    Scores,
    Spot,
    join,
    with_cards,
)
from zadan.records.unknown_cards.stock import EGGS, Card
from zadan.rules import clause
from zadan.rules.finish import target, top_score
from zadan.rules.legal import refusal
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

COST_OF_A_RUN = 30  # in rows


class _Run(NamedTuple):
    """What the rules did with one set of scores and kinds. A card goes by its place in `cards`."""

    state: State  # as a family has it
    key: Hashable
    scores: Scores
    has_read_scores: bool
    told_apart: set[int]
    spots: dict[int, Spot]  # of the cards that are still on the table
    unseen: set[int]  # the cards that were used face down


class _Payout(NamedTuple):
    """Those of a card's kinds that score alike."""

    place: int
    seat: int
    card: Card
    gain: int  # beyond that of the card's first kind


class Step:
    """A draw's `card` is a `Card`, unless it is the unlucky egg. `spend` counts the work."""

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

    def is_legal(self) -> bool:
        state, card, told_apart = self._probed(next(iter(self.family.rows)), self._kinds(0))
        forbidden_by = refusal(state, self.rules, self.move, self.seat, card)
        _rely_on(not told_apart and not state.scores.read)
        return forbidden_by == clause.NONE

    def outcomes(self) -> Iterator[Family]:
        """The step must be legal."""
        rows = self.family.rows
        first = self._run(next(iter(rows)), self._kinds(0))
        if not first.told_apart and not first.has_read_scores:
            yield self._family(first, self.cards, rows)
        elif halves := self._by_named_egg():
            for half in halves:
                step = Step(half, self.rules, self.move, self.seat, self.card, self.spend)
                yield from step.outcomes() if half.rows else ()
        else:
            for group in _grouped(rows, [self.seat]):
                yield from self._scoring(group)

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
            for group in _grouped(rows, contenders):
                yield from self._scoring(group)
            return

        deciding = [each for each in payouts if each[0].seat in contenders]
        others = [each for each in payouts if each[0].seat not in contenders]
        best, worst = [each[-1] for each in others], [each[0] for each in others]
        for chosen in product(*deciding):
            # One run gives everyone else their most, and one their least. The two must agree.
            top = bottom = self._paying(highest, [*chosen, *best])
            if others or lowest != highest:
                bottom = self._paying(lowest, [*chosen, *worst])
            gains = _gains(highest, top.scores, best)
            _rely_on(gains == _gains(lowest, bottom.scores, worst))
            _rely_on(not any(_gains(trials[0].scores, top.scores, [*chosen, *best])))
            for run in (bottom, *trials):
                if all(run.scores[seat] == top.scores[seat] for seat in contenders):
                    _rely_on(run.key == top.key)
                    top.state.cited = {n: True for n in top.state.cited if n in run.state.cited}

            paid = {tuple(map(operator.add, scores, gains)): each for scores, each in rows.items()}
            for each in others:
                paid = self._spread(paid, each, top)
            yield self._family(top, self._cards_with(chosen), paid, [each.place for each in best])

    def _payouts(self, scores: Scores) -> tuple[list[_Run], list[list[_Payout]]]:
        """Tries every kind on every card. Gives those that are told apart, worst payout first."""
        turns = [self._kinds(0)]
        trials = [self._run(scores, turns[0])]
        if trials[0].told_apart:
            turns += map(self._kinds, range(1, len(EGGS)))
            trials += [self._run(scores, kinds) for kinds in turns[1:]]
        payouts = []
        for place in sorted(set().union(*(run.told_apart for run in trials))):
            _rely_on(place < len(self.spots))
            seat, card = self.spots[place][1], self.cards[place]
            by_gain: dict[int, int] = defaultdict(int)
            for kinds, run in zip(turns, trials, strict=True):
                by_gain[run.scores[seat] - trials[0].scores[seat]] |= 1 << kinds[place]
            _rely_on(sum(by_gain.values()) == card.kinds)
            classes = sorted(by_gain.items())
            payouts.append([_Payout(place, seat, Card(card.lot, k), gain) for gain, k in classes])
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
        return self._run(scores, [card.choices[-1] for card in self._cards_with(payouts)])

    def _cards_with(self, payouts: Iterable[_Payout]) -> list[Card]:
        narrowed = {payout.place: payout.card for payout in payouts}
        return [narrowed.get(place, card) for place, card in enumerate(self.cards)]

    def _spread(self, rows: Rows, payouts: list[_Payout], run: _Run) -> Rows:
        """Each row gives way to one for each payout of a card, which is then used."""
        spread: Rows = {}
        for place, seat, card, gain in payouts:
            _rely_on(place not in run.spots)
            self.spend(len(rows))
            used = ((), (card,)) if place in run.unseen else ((card,), ())
            paid = (
                ((*scores[:seat], scores[seat] + gain, *scores[seat + 1 :]), stocks)
                for scores, stocks in Family(run.state, rows).using(*used).rows.items()
            )
            join(spread, paid)
        return spread

    def _family(
        self, run: _Run, cards: Sequence[Card], rows: Rows, already_used: Iterable[int] = ()
    ) -> Family:
        """The run's state, with the stocks brought up to date."""
        before, after, is_draw = self.family.state, run.state, isinstance(self.card, Card)
        _rely_on(
            _eggs_off_table(before) + len(self.spots) == _eggs_off_table(after) + len(run.spots)
        )
        family = Family(after, rows)
        if cards != self.cards:
            family = family.with_cards((spot, cards[place]) for place, spot in run.spots.items())
        if gone := set(range(len(cards))).difference(run.spots, already_used):
            shown, unseen = gone - run.unseen, gone & run.unseen
            family = family.using(tuple(cards[i] for i in shown), tuple(cards[i] for i in unseen))
        if after.pile[STAND_IN] > before.pile[STAND_IN] - is_draw:
            _rely_on(after.used[STAND_IN] == 0)
            return family.reshuffled()
        return family.supplied() if run.told_apart or is_draw else family

    def _kinds(self, turn: int) -> list[int]:
        """A kind for each card. In as many turns as there are eggs, each card has had them all."""
        return [(choices := card.choices)[turn % len(choices)] for card in self.cards]

    def _probed(self, scores: Scores, kinds: Sequence[int]) -> tuple[Any, Any, set[int]]:
        """The state and the step's card, as the rules get them, and the set that probes fill."""
        told_apart: set[int] = set()
        probes = [_Probe(i, card, kinds[i], told_apart) for i, card in enumerate(self.cards)]
        state = with_cards(self.family.state, zip(self.spots, probes, strict=False))
        state.scores, state.used_unseen = _Watched(scores), _Watched(state.used_unseen)
        return state, probes[-1] if isinstance(self.card, Card) else self.card, told_apart

    def _run(self, scores: Scores, kinds: Sequence[int]) -> _Run:
        self.spend(COST_OF_A_RUN)
        state, card, told_apart = self._probed(scores, kinds)
        take_step(state, self.rules, self.move, self.seat, card)

        after, spots = tuple(state.scores), {}
        has_read_scores = bool(state.scores.read) or after != scores
        unseen = {each.place for each in state.used_unseen.read if type(each) is _Probe}
        state.scores, state.used_unseen = [], list(state.used_unseen)
        for name in CARD_FIELDS:
            row = getattr(state, name)
            for seat, each in enumerate(row):
                if type(each) is _Probe:
                    row[seat], spots[each.place] = each.card, (name, seat)
        return _Run(state, frozen(state), after, has_read_scores, told_apart, spots, unseen)


class _Probe:
    """Stands for a card in one run, and answers as one of its kinds."""

    __slots__ = ("card", "kind", "place", "told_apart")

    def __init__(self, place: int, card: Card, kind: int, told_apart: set[int]) -> None:
        self.place, self.card, self.kind, self.told_apart = place, card, kind, told_apart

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
                probe.told_apart.add(probe.place)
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


def _eggs_off_table(state: State) -> int:
    return state.pile[STAND_IN] + state.used[STAND_IN]
