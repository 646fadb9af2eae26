"""Running the rules on a state in which some cards are open: their kind is not yet decided.

Such a state has one more slot in each count by kind, `OPEN`, which the rules' loops never reach.
So `pile[OPEN]` is minus the number of open cards drawn, and the other counts still include them.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from zadan.layout import clone, fields_of
from zadan.records.unnoted.supply import Demand, Kinds, demand_of, members
from zadan.rules.pieces import KINDS
from zadan.rules.state import State

OPEN = KINDS
CARD_FIELDS = [f.name for f in fields_of(State) if f.holds == "card" and f.indexed_by]
COUNT_FIELDS = [f.name for f in fields_of(State) if f.indexed_by == "kind"]

Scores = tuple[int, ...]
Spot = tuple[str, int]  # a field and a seat


def open_card(kinds: Kinds) -> int:
    """How a state holds a card that is of one of these kinds."""
    return OPEN + kinds


def open_cards(state: State) -> dict[Spot, Kinds]:
    """Those that are on the table."""
    return {
        (field, seat): card - OPEN
        for field in CARD_FIELDS
        for seat, card in enumerate(getattr(state, field))
        if card > OPEN
    }


def table_demand(state: State) -> Demand:
    return sum(map(demand_of, open_cards(state).values()))


@cache
def _where(compare: Callable[[int, int], bool], kinds: Kinds, other: int) -> Kinds:
    return sum(1 << kind for kind in members(kinds) if compare(kind, other))


def _comparison(compare: Callable[[int, int], bool]) -> Any:
    return lambda card, other: card.decide(compare, other)


class _OpenCard:
    """Answers yes where it can. If it could also answer no, it leaves that for another run."""

    def __init__(self, kinds: list[Kinds], index: int, later: list[list[Kinds]]) -> None:
        self.kinds, self.index, self.later = kinds, index, later

    def decide(self, compare: Callable[[int, int], bool], other: int) -> bool:
        possible = self.kinds[self.index]
        yes = _where(compare, possible, other)
        if yes and yes != possible:
            self.kinds[self.index] = possible - yes
            self.later.append(self.kinds.copy())
            self.kinds[self.index] = yes
        return yes != 0

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __index__(self) -> int:
        return OPEN


class _WatchedScores(list[int]):
    touched: set[int]

    def __getitem__(self, seat: Any) -> Any:
        self.touched.add(seat)
        return list.__getitem__(self, seat)

    def __setitem__(self, seat: Any, score: Any) -> None:
        self.touched.add(seat)
        list.__setitem__(self, seat, score)


class Branch(NamedTuple):
    after: State
    used_up: tuple[Kinds, ...]  # for each open card, its kinds if it has left the table, or else 0


# Changes the state, and says whether that fits the record. The second argument is the card drawn.
Action = Callable[[State, Any], bool]


def branches(
    state: State, scores: Scores, action: Action, drawn: Kinds, touched: set[int]
) -> Iterator[Branch | None]:
    """One for each way through the action, or None where it does not fit.

    `drawn` is the kinds of a new open card, or 0. `touched` gains the seats whose scores mattered.
    """
    spots = open_cards(state)
    later = [[*spots.values(), drawn]]
    while later:
        kinds = later.pop()
        cards = [_OpenCard(kinds, index, later) for index in range(len(kinds))]
        after = clone(state)
        after.scores = watched = _WatchedScores(scores)
        watched.touched = touched
        for (field, seat), card in zip(spots, cards, strict=False):
            getattr(after, field)[seat] = card
        fits = action(after, cards[-1])
        after.scores = watched.copy()
        yield _branch(after, kinds) if fits else None


def _branch(after: State, kinds: list[Kinds]) -> Branch:
    if any(kinds):
        for field in CARD_FIELDS:
            row = getattr(after, field)
            for seat, card in enumerate(row):
                if type(card) is _OpenCard:
                    row[seat], kinds[card.index] = open_card(kinds[card.index]), 0
    return Branch(after, tuple(kinds))


def joint_demands(ways: list[tuple[Kinds, ...]]) -> set[Demand]:
    """Two ways that differ in one card only are one way, in which that card has more kinds."""
    for index in range(len(ways[0]) if len(ways) > 1 else 0):
        joined: dict[tuple[Kinds, ...], Kinds] = {}
        for way in ways:
            others = way[:index] + way[index + 1 :]
            joined[others] = joined.get(others, 0) | way[index]
        ways = [(*others[:index], kinds, *others[index:]) for others, kinds in joined.items()]
    return {sum(demand_of(kinds) for kinds in way if kinds) for way in ways}
