"""Every state that fits a record so far: how a line narrows them, and what they agree on."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, product
from operator import ne
from typing import Any

from zadan.errors import Misdeal
from zadan.game.move import Move, to_step
from zadan.game.table import advance
from zadan.game.views import snapshot
from zadan.game.words import CARDS, PHASES
from zadan.layout import clone, fields_of
from zadan.records.compare import FIELDS, differences, expected_state, read_field
from zadan.records.source import UNNOTED
from zadan.records.unknown_cards.families import STAND_IN, Family, join
from zadan.records.unknown_cards.step import COST_OF_A_RUN, Step
from zadan.records.unknown_cards.stock import (
    ANY_EGG,
    EGGS,
    Card,
    Stock,
    check_size,
    known_cards,
    moved_up,
    too_many,
)
from zadan.rules.pieces import DRAW, DRAWING, HIDDEN, NOBODY, UNLUCKY
from zadan.rules.state import Rules, State
from zadan.rules.view import used_shown

# Work is counted, and not timed, so that a verdict never depends on the machine.
MOST_WORK = 5_000_000  # sets of scores handled in one game, and
WORK_A_MOVE = 3_000  # so many more for each of its moves


class Possibilities:
    """A set of states, which may be empty. Each method gives a new set, or raises `PastLimit`."""

    def __init__(self, families: Iterable[Family], work: int = 0) -> None:
        self._families, self._work = list(families), work

    @staticmethod
    def of(state: State) -> "Possibilities":
        return Possibilities([Family.of(state)])

    def __bool__(self) -> bool:
        return bool(self._families)

    def __or__(self, other: "Possibilities") -> "Possibilities":
        both = Possibilities(self._families + other._families, max(self._work, other._work))
        return both._changed(lambda family: [family])

    def key(self) -> Hashable:
        return frozenset((each.key(), frozenset(each.rows.items())) for each in self._families)

    def after_move(self, rules: Rules, move: Move, draws: Sequence[str]) -> "Possibilities":
        left = Possibilities(map(_citing_nothing, self._families), self._work - WORK_A_MOVE)
        left = left._after_step(rules, *to_step(move))
        for name in draws:
            left = left._after_step(rules, DRAW, NOBODY, *_cards_called(name))
        return left.where(lambda state: state.phase != DRAWING)

    def where(self, test: Callable[[State], bool]) -> "Possibilities":
        """`test` may read anything but the scores, the cards and their counts."""
        return Possibilities((each for each in self._families if test(each.state)), self._work)

    def where_legal(self, rules: Rules, move: Move, is_legal: bool = True) -> "Possibilities":
        steps = (Step(each, rules, *to_step(move), self._spend) for each in self._families)
        return Possibilities(
            (each.family for each in steps if each.is_legal() == is_legal), self._work
        )

    def where_wears(self, seat: int, egg: str) -> "Possibilities":
        def wearing(family: Family) -> Iterator[Family]:
            family = _wearing(family, {seat: egg})
            if family.rows and (seat, CARDS.index(egg)) in enumerate(family.example().eggs):
                yield family

        return self._changed(wearing)

    def where_misdealt(self, rules: Rules, move: Move, draws: Sequence[str]) -> "Possibilities":
        """Here a choice must make the pile lack a card, so each is tried. The game ends there."""
        legal = self.where_legal(rules, move)

        def misdealt(family: Family) -> Iterator[Family]:
            for state in legal._states_of(family):
                if impossible_draws(state, rules, move, draws) is not None:
                    yield Family.of(state)

        return legal._changed(misdealt)

    def where_field_is(self, rules: Rules, name: str, written: Any) -> "Possibilities":
        """Those of which one field of a line's `state` is true, or is not compared."""

        def narrow(family: Family) -> Iterator[Family]:
            if PHASES[family.state.phase] not in FIELDS[name].phases:
                yield family
                return
            value = read_field(name, written)
            if name in _NARROWERS:
                family = _NARROWERS[name](family, rules, value)
            if family.rows:
                actual = expected_state(family.example(), rules, [name])
                yield from () if differences({name: value}, actual) else [family]

        return self._changed(narrow)

    def example(self, near: Sequence[int] = ()) -> State:
        """One of the states. With `near`, one whose scores differ from it in the fewest seats."""
        rows = ((family, scores) for family in self._families for scores in family.rows)
        family, scores = (
            min(rows, key=lambda row: sum(map(ne, row[1], near))) if near else next(rows)
        )
        return family.example(scores)

    def only_state(self) -> State | None:
        """The state, once no card is open any more."""
        family, *others = self._families
        if others or len(family.rows) > 1:
            return None
        stock, *other_stocks = family.stocks
        is_open = other_stocks or any(card.is_open for card in family.cards + stock.used)
        return None if is_open else family.example()

    def common(self) -> State:
        """For telling the game: `HIDDEN` for each value that is not plainly the same in all.

        A flag is set, and a clause cited, if it surely is. Of the counts, only the totals hold.
        """
        states = [family.state for family in self._families]
        common = clone(states[0])
        for field in fields_of(State):
            if field.is_log or field.indexed_by == "kind":
                continue
            rows = [getattr(state, field.name) for state in states]
            if field.name == "scores":
                rows = [scores for family in self._families for scores in family.rows]
            columns = zip(*rows, strict=True) if field.indexed_by else [rows]
            cells = [_sure(column, False if field.type is bool else HIDDEN) for column in columns]
            setattr(common, field.name, cells if field.indexed_by else cells[0])
        common.cited = {n: True for n in common.cited if all(n in each.cited for each in states)}
        return common

    def agreed_fields(self, rules: Rules) -> dict[str, Any]:
        """The snapshot, without the fields on which the choices disagree."""
        example = self.example()
        agreed: dict[str, Any] = dict(snapshot(example, rules))
        for family in self._families:
            theirs: dict[str, Any] = dict(snapshot(family.example(), rules))
            varied = _varied_fields(family)
            agreed = {n: v for n, v in agreed.items() if theirs[n] == v and n not in varied}
        return agreed

    def _after_step(
        self, rules: Rules, move: int, seat: int, *cards: int | Card
    ) -> "Possibilities":
        def outcomes(family: Family) -> Iterator[Family]:
            for card in cards:
                step = Step(family, rules, move, seat, card, self._spend)
                yield from step.outcomes() if step.is_legal() else ()

        return self._changed(outcomes)

    def _changed(self, change: Callable[[Family], Iterable[Family]]) -> "Possibilities":
        """Each family gives way to those that `change` makes of it. Equal states are joined."""
        joined: dict[Hashable, Family] = {}
        size = 0
        for family in self._families:
            for new in filter(lambda each: each.rows, change(family)):
                rows = joined.setdefault(new.key(), Family(new.state, {})).rows
                size -= len(rows)
                if rows:
                    join(rows, new.rows.items())
                else:
                    rows.update(new.rows)
                size += len(rows)
                check_size(size)
        self._spend(size)
        return Possibilities(joined.values(), self._work)

    def _states_of(self, family: Family) -> Iterator[State]:
        table = family.table
        for kinds in product(*(card.choices for card in table.values())):
            known = family.with_cards(
                zip(table, map(Card.of_kind, table.values(), kinds), strict=True)
            )
            for scores, stocks in family.rows.items():
                for stock in chain.from_iterable(map(Stock.each_choice, stocks)):
                    self._spend(COST_OF_A_RUN)
                    if stock.can_supply(known.cards):
                        yield Family(known.state, {scores: frozenset([stock])}).example()

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise too_many(f"over {MOST_WORK:,} were tried")


def impossible_draws(
    state: State, rules: Rules, move: Move, draws: Sequence[str]
) -> Sequence[str] | None:
    """A choice of the unknown draws that makes this legal move a misdeal."""
    choices = product(*(CARDS[::-1] if card == UNNOTED else [card] for card in draws))
    for tried, cards in enumerate(choices):
        check_size(tried)
        try:
            advance(clone(state), rules, move, cards)
        except Misdeal:
            return cards
    return None


def _cards_called(name: str) -> list[int | Card]:
    if name == UNNOTED:
        return [Card(0, ANY_EGG), UNLUCKY]
    kind = CARDS.index(name)
    return [kind if kind == UNLUCKY else Card(0, 1 << kind)]


def _citing_nothing(family: Family) -> Family:
    state = clone(family.state)
    state.cited = {}
    return Family(state, family.rows)


def _sure(values: Iterable[Any], unsure: int) -> Any:
    plain = {
        (unsure if each.is_open else each.choices[0]) if isinstance(each, Card) else each
        for each in set(values)
    }
    return plain.pop() if len(plain) == 1 else unsure


def _varied_fields(family: Family) -> set[str]:
    """The fields of a snapshot that are not the same throughout a family."""
    example, stocks, cards = family.example(), family.stocks, family.cards
    other_eggs = (
        family.with_cards([((name, seat), card.of_kind(kind))]).cards
        for (name, seat), card in family.table.items()
        for kind in card.choices
        if name == "eggs" and kind != example.eggs[seat]
    )
    # The piles are all of one size, so another pile has more of some kind.
    other_piles = (cards + (Card(0, 1 << kind),) * (example.pile[kind] + 1) for kind in EGGS)
    is_varied = {
        "scores": len(family.rows) > 1,
        "eggs": any(stock.can_supply(each) for each in other_eggs for stock in stocks),
        "pile": any(stock.can_supply(each) for each in other_piles for stock in stocks),
    }
    return {name for name, is_so in is_varied.items() if is_so}


# The fields that differ within a family. Each is narrowed until it no longer does, towards the
# value that is claimed, and then any one state shows whether the claim is true of all.


def _with_scores(family: Family, rules: Rules, scores: list[int]) -> Family:
    stocks = family.rows.get(tuple(scores))
    return Family(family.state, {tuple(scores): stocks} if stocks else {})


def _with_eggs(family: Family, rules: Rules, eggs: list[str | None]) -> Family:
    return _wearing(family, dict(enumerate(eggs)))


def _wearing(family: Family, eggs: dict[int, str | None]) -> Family:
    claimed = {("eggs", seat): CARDS.index(egg) for seat, egg in eggs.items() if egg in CARDS}
    return family.with_cards(
        (spot, card.of_kind(claimed[spot]))
        for spot, card in family.table.items()
        if claimed.get(spot) in card.choices
    ).supplied()


def _with_eggs_seen(family: Family, rules: Rules, seen: list[list[str | None]]) -> Family:
    for eggs in seen:
        family = _with_eggs(family, rules, eggs)
    return family


def _with_pile(family: Family, rules: Rules, claimed: dict[str, int]) -> Family:
    if (counts := _counts(claimed, family.state.pile[STAND_IN])) is None:
        return family
    pile, table = known_cards(counts), family.cards
    family = family.with_stocks(lambda stock: [stock.leaving(pile, table)]).supplied()
    drawn = [*table, *(card for stock in family.stocks for card in stock.used)]
    if any(card.is_open and card.lot == 0 for card in drawn):
        family = family.with_cards(zip(family.table, moved_up(table), strict=True))
        family = family.with_stocks(lambda stock: [stock.with_pile_apart(pile)])
    return family


def _with_used_shown(family: Family, rules: Rules, claimed: dict[str, int]) -> Family:
    size = used_shown(family.state, rules, STAND_IN)
    if size == 0 or (counts := _counts(claimed, size)) is None:
        return family
    return family.with_stocks(partial(Stock.showing, counts=counts)).supplied()


def _counts(claimed: dict[str, int], eggs: int) -> list[int] | None:
    """By kind, if they come to so many eggs."""
    counts = [claimed.get(card, 0) for card in CARDS]
    return counts if min(counts) >= 0 and sum(counts) - counts[UNLUCKY] == eggs else None


_NARROWERS: dict[str, Callable[[Family, Rules, Any], Family]] = {
    "scores": _with_scores,
    "eggs": _with_eggs,
    "seen": _with_eggs_seen,
    "pile": _with_pile,
    "used_shown": _with_used_shown,
}
