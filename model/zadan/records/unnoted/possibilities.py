"""Every state that fits a record so far."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from zadan import limits
from zadan.game.move import Move, to_step
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.records.open_readings import frozen
from zadan.records.source import UNNOTED, PastLimit
from zadan.records.unnoted.families import (
    Family,
    eggs_in_pile,
    keep_common_clauses,
    piles_of,
    settled,
    supplied,
)
from zadan.records.unnoted.lazy import OPEN, Action, Scores, open_card
from zadan.records.unnoted.outcomes import outcomes
from zadan.records.unnoted.supply import EGGS
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, DRAWING, NOBODY, UNLUCKY
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

_TOO_MANY = (
    'no verdict: the cards written as "?" leave too many possibilities ({limit}).'
    " Note some of them, or give the scores after a round"
)


class Possibilities:
    """Each method gives a new set, which may be empty. `tries` counts the work spent on them."""

    def __init__(self, families: Iterable[Family], tries: int = 0) -> None:
        self.families = list(families)
        self.tries = tries

    def __bool__(self) -> bool:
        return bool(self.families)

    def key(self) -> Hashable:
        return frozenset((frozen(state), frozenset(by.items())) for state, by in self.families)

    def for_next_line(self) -> "Possibilities":
        families = [Family(clone(state), scores) for state, scores in self.families]
        for state, _ in families:
            state.cited.clear()
        return Possibilities(families, self.tries - limits.UNNOTED_TRIES_A_LINE)

    def where_legal(self, rules: Rules, move: Move, is_legal: bool = True) -> "Possibilities":
        step = to_step(move)
        return self._after(
            lambda state, _: (refusal(state, rules, *step) == clause.NONE) == is_legal
        )

    def after_move(self, rules: Rules, move: Move, draws: Sequence[str]) -> "Possibilities":
        left = self.changed(partial(_by_named_egg, move)) if move.kind == "guess" else self
        left = left._after(_step(rules, *to_step(move)))
        for card in draws:
            left = left._drawing(True)._before_last_egg()._after_draw(rules, card)
        return left._drawing(False)

    def spelled_out(self) -> "Possibilities":
        """The same states, with no card open."""
        return self.changed(
            lambda family: (
                each for pile in piles_of(family.state) for each in settled(family, pile)
            )
        )

    def changed(self, change: Callable[[Family], Iterable[Family]]) -> "Possibilities":
        """Each family gives way to those that `change` makes of it. Equal states are joined."""
        joined: dict[Hashable, Family] = {}
        size = 0
        for family in self.families:
            for state, scores in change(family):
                self.count_try()
                if not scores:
                    continue
                size += _join(joined, state, scores)
                if size > limits.UNNOTED_POSSIBILITIES:
                    limit = f"over {limits.UNNOTED_POSSIBILITIES:,} at once"
                    raise PastLimit(_TOO_MANY.format(limit=limit))
        return Possibilities(joined.values(), self.tries)

    def count_try(self) -> None:
        self.tries += 1
        if self.tries > limits.UNNOTED_TRIES:
            raise PastLimit(_TOO_MANY.format(limit=f"over {limits.UNNOTED_TRIES:,} were tried"))

    def _drawing(self, is_so: bool) -> "Possibilities":
        families = (family for family in self.families if (family.state.phase == DRAWING) == is_so)
        return Possibilities(families, self.tries)

    def _before_last_egg(self) -> "Possibilities":
        """A reshuffle needs true counts. With one egg left, few choices still fit."""

        def settle(family: Family) -> Iterator[Family]:
            if not _must_settle(family.state):
                yield family
                return
            for last in EGGS:
                pile = [int(kind == last) for kind in range(OPEN)]
                pile[UNLUCKY] = family.state.pile[UNLUCKY]
                yield from settled(family, pile)

        return self.changed(settle) if any(_must_settle(w.state) for w in self.families) else self

    def _after_draw(self, rules: Rules, card: str) -> "Possibilities":
        def draw_open(state: State, drawn: Any) -> bool:
            take_step(state, rules, DRAW, NOBODY, drawn)
            return True

        def draw(family: Family) -> Iterator[Family]:
            kinds = [kind for kind in range(OPEN) if card in (UNNOTED, CARDS[kind])]
            kinds = [kind for kind in kinds if family.state.pile[kind]]
            if card == UNNOTED and eggs_in_pile(family.state) > 1:
                eggs = sum(1 << kind for kind in kinds if kind != UNLUCKY)
                yield from outcomes(family, draw_open, eggs, self.count_try)
                kinds = [kind for kind in kinds if kind == UNLUCKY]
            for kind in kinds:
                yield from outcomes(family, _step(rules, DRAW, NOBODY, kind), 0, self.count_try)

        return self.changed(draw)

    def _after(self, action: Action) -> "Possibilities":
        return self.changed(lambda family: outcomes(family, action, 0, self.count_try))


def _step(rules: Rules, move: int, seat: int, card: int) -> Action:
    def action(state: State, _: Any) -> bool:
        if refusal(state, rules, move, seat, card) != clause.NONE:
            return False
        take_step(state, rules, move, seat, card)
        return True

    return action


def _by_named_egg(move: Move, family: Family) -> Iterator[Family]:
    """Whether the mover wears the egg that it guesses decides what the other cards do."""
    _, seat, named = to_step(move)
    worn = family.state.eggs[seat] if seat in range(len(family.state.eggs)) else OPEN
    if worn <= OPEN:
        yield family
        return
    for kinds in (worn - OPEN & 1 << named, worn - OPEN & ~(1 << named)):
        if kinds:
            state = clone(family.state)
            state.eggs[seat] = open_card(kinds)
            yield supplied(Family(state, family.scores))


def _must_settle(state: State) -> bool:
    return state.pile[OPEN] < 0 and eggs_in_pile(state) <= 1


def _join(joined: dict[Hashable, Family], state: State, scores: dict[Scores, Any]) -> int:
    """Gives the number of possibilities that are new."""
    key = frozen(state)
    if key not in joined:
        joined[key] = Family(clone(state), scores.copy())
        return sum(map(len, scores.values()))
    keep_common_clauses(joined[key].state, state)
    have, new = joined[key].scores, 0
    for each, demands in scores.items():
        old = have.get(each, frozenset())
        have[each] = old | demands
        new += len(have[each]) - len(old)
    return new
