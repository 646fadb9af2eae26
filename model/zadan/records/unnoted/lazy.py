"""Running the rules on many states at once, and forking only where a rule tells them apart.

An open card is one whose kind is not yet decided. An open score has a value for each row of a
table of scores. Asked a question, either says yes where it can, and leaves the rest to another run.

Each count by kind has one more slot, `OPEN`, which the rules' loops never reach. So `pile[OPEN]`
is minus the number of open cards drawn, and the other counts still include those cards.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, repeat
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


class _Run:
    """What is still possible in one run of the rules, and what it has left for later runs."""

    def __init__(self, kinds: list[Kinds], rows: Sequence[int], later: list["_Run"]) -> None:
        self.kinds, self.rows, self.later = kinds, rows, later

    def leave(self, rows: Sequence[int]) -> None:
        self.later.append(_Run(self.kinds.copy(), rows, self.later))


def _method(name: str, operation: Callable[[int, int], Any]) -> Any:
    return lambda value, other: getattr(value, name)(operation, other)


class _Open:
    __eq__, __ne__ = _method("ask", operator.eq), _method("ask", operator.ne)
    __lt__, __le__ = _method("ask", operator.lt), _method("ask", operator.le)
    __gt__, __ge__ = _method("ask", operator.gt), _method("ask", operator.ge)


class _OpenCard(_Open):
    def __init__(self, run: _Run, index: int) -> None:
        self.run, self.index = run, index

    def ask(self, compare: Callable[[int, int], bool], other: int) -> bool:
        kinds = self.run.kinds
        yes = _kinds_where(compare, kinds[self.index], other)
        if yes and yes != kinds[self.index]:
            kinds[self.index] -= yes
            self.run.leave(self.run.rows)
            kinds[self.index] = yes
        return yes != 0

    def __index__(self) -> int:
        return OPEN


@cache
def _kinds_where(compare: Callable[[int, int], bool], kinds: Kinds, other: int) -> Kinds:
    return sum(1 << kind for kind in members(kinds) if compare(kind, other))


class _OpenScore(_Open):
    def __init__(self, run: _Run, by_row: Sequence[int] | Mapping[int, int]) -> None:
        self.run, self.by_row = run, by_row

    def ask(self, compare: Callable[[int, int], bool], other: "int | _OpenScore") -> bool:
        rows = self.run.rows
        answers = list(map(compare, _column(self, rows), _column(other, rows)))
        if any(answers) and not all(answers):
            self.run.leave(list(compress(rows, map(operator.not_, answers))))
            self.run.rows = list(compress(rows, answers))
        return any(answers)

    def combine(self, operation: Callable[[int, int], int], other: "int | _OpenScore") -> Any:
        rows = self.run.rows
        values = map(operation, _column(self, rows), _column(other, rows))
        return _OpenScore(self.run, dict(zip(rows, values, strict=True)))

    __add__ = __radd__ = _method("combine", operator.add)
    __mul__ = __rmul__ = _method("combine", operator.mul)
    __sub__, __rsub__ = _method("combine", operator.sub), _method("combine", lambda a, b: b - a)


def _column(score: int | _OpenScore, rows: Sequence[int]) -> Iterable[int]:
    if isinstance(score, _OpenScore):
        return map(score.by_row.__getitem__, rows)
    return repeat(score, len(rows))


class Branch(NamedTuple):
    """One way through a step."""

    after: State  # with no scores. An open card on its table is `open_card(kinds[index])`.
    kinds: tuple[Kinds, ...]  # of each open card
    spots: dict[int, Spot]  # by index, where the open cards are that have not been used up
    scores: dict[Scores, Scores] | None  # before and after, if they change or only some come here


# Changes the state, and says whether that fits the record. The second argument is the card drawn.
Action = Callable[[State, Any], bool]


class OpenStep:
    """An action on a state with open cards, under each of these sets of scores."""

    def __init__(self, state: State, scores: Sequence[Scores], action: Action) -> None:
        self.state, self.scores, self.action = state, scores, action
        self.spots = list(open_cards(state))
        self.columns = list(zip(*scores, strict=True))
        self.are_open = [each.count(each[0]) < len(each) for each in self.columns]

    def branches(self, kinds: Sequence[Kinds]) -> Iterator[Branch | None]:
        """`kinds` has those of each of `spots`, and then of the card drawn. None does not fit."""
        later: list[_Run] = []
        later.append(_Run(list(kinds), range(len(self.scores)), later))
        while later:
            run, after = later.pop(), clone(self.state)
            cards = [_OpenCard(run, index) for index in range(len(kinds))]
            for (field, seat), card in zip(self.spots, cards, strict=False):
                getattr(after, field)[seat] = card
            before: list[Any] = [
                _OpenScore(run, column) if is_open else column[0]
                for column, is_open in zip(self.columns, self.are_open, strict=True)
            ]
            after.scores = before.copy()
            yield self._branch(run, after, before) if self.action(after, cards[-1]) else None

    def _branch(self, run: _Run, after: State, before: list[Any]) -> Branch:
        scores = None
        if len(run.rows) < len(self.scores) or any(map(operator.is_not, before, after.scores)):
            new = zip(*(_column(score, run.rows) for score in after.scores), strict=True)
            scores = dict(zip(map(self.scores.__getitem__, run.rows), new, strict=True))
        after.scores, spots = [], {}
        for field in CARD_FIELDS:
            row = getattr(after, field)
            for seat, card in enumerate(row):
                if type(card) is _OpenCard:
                    row[seat], spots[card.index] = open_card(run.kinds[card.index]), (field, seat)
        return Branch(after, tuple(run.kinds), spots, scores)
