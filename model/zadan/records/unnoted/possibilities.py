"""Every state that fits a record so far."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from operator import add, itemgetter, sub
from typing import Any

from zadan import limits
from zadan.game.move import Move, to_step
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.records.open_readings import frozen
from zadan.records.source import UNNOTED, PastLimit
from zadan.records.unnoted.lazy import OPEN, Action, Scores, branches, joint_demands
from zadan.records.unnoted.supply import EGGS, Kinds
from zadan.records.unnoted.worlds import (
    NO_DEMAND,
    World,
    eggs_in_pile,
    piles_of,
    settled,
    supplied,
)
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

    def __init__(self, worlds: Iterable[World], tries: int = 0) -> None:
        self.worlds = list(worlds)
        self.tries = tries

    def __bool__(self) -> bool:
        return bool(self.worlds)

    def key(self) -> Hashable:
        return frozenset((frozen(state), frozenset(by.items())) for state, by in self.worlds)

    def for_next_line(self) -> "Possibilities":
        worlds = [World(clone(state), scores) for state, scores in self.worlds]
        for state, _ in worlds:
            state.cited.clear()
        return Possibilities(worlds, self.tries - limits.UNNOTED_TRIES_A_LINE)

    def where_legal(self, rules: Rules, move: Move, is_legal: bool = True) -> "Possibilities":
        step = to_step(move)
        return self._after(
            lambda state, _: (refusal(state, rules, *step) == clause.NONE) == is_legal
        )

    def after_move(self, rules: Rules, move: Move, draws: Sequence[str]) -> "Possibilities":
        left = self._after(_step(rules, *to_step(move)))
        for card in draws:
            left = left._drawing(True)._before_last_egg()._after_draw(rules, card)
        return left._drawing(False)

    def spelled_out(self) -> "Possibilities":
        """The same states, with no card open."""
        return self.changed(
            lambda world: (each for pile in piles_of(world.state) for each in settled(world, pile))
        )

    def changed(self, change: Callable[[World], Iterable[World]]) -> "Possibilities":
        """Each world gives way to those that `change` makes of it. Equal states are joined."""
        joined: dict[Hashable, World] = {}
        size = 0
        for world in self.worlds:
            for state, scores in change(world):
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
        worlds = (world for world in self.worlds if (world.state.phase == DRAWING) == is_so)
        return Possibilities(worlds, self.tries)

    def _before_last_egg(self) -> "Possibilities":
        """A reshuffle needs true counts. With one egg left, few choices still fit."""

        def settle(world: World) -> Iterator[World]:
            if not _must_settle(world.state):
                yield world
                return
            for last in EGGS:
                pile = [int(kind == last) for kind in range(OPEN)]
                pile[UNLUCKY] = world.state.pile[UNLUCKY]
                yield from settled(world, pile)

        return self.changed(settle) if any(_must_settle(w.state) for w in self.worlds) else self

    def _after_draw(self, rules: Rules, card: str) -> "Possibilities":
        def draw_open(state: State, drawn: Any) -> bool:
            take_step(state, rules, DRAW, NOBODY, drawn)
            return True

        def draw(world: World) -> Iterator[World]:
            kinds = [kind for kind in range(OPEN) if card in (UNNOTED, CARDS[kind])]
            kinds = [kind for kind in kinds if world.state.pile[kind]]
            if card == UNNOTED and eggs_in_pile(world.state) > 1:
                eggs = sum(1 << kind for kind in kinds if kind != UNLUCKY)
                yield from self._outcomes(world, draw_open, eggs)
                kinds = [kind for kind in kinds if kind == UNLUCKY]
            for kind in kinds:
                yield from self._outcomes(world, _step(rules, DRAW, NOBODY, kind))

        return self.changed(draw)

    def _after(self, action: Action) -> "Possibilities":
        return self.changed(lambda world: self._outcomes(world, action))

    def _outcomes(self, world: World, action: Action, drawn: Kinds = 0) -> Iterator[World]:
        """The action runs once for all the scores that are alike in the seats that it touches."""
        waiting = [(world.scores, set[int]())]
        while waiting:
            group, alike = waiting.pop()
            first, touched = next(iter(group)), alike.copy()
            outcomes = self._run(world.state, first, action, drawn, touched)
            if touched != alike and len(parts := _grouped(group, touched)) > 1:
                group = parts[0]
                waiting += [(part, touched) for part in parts[1:]]
            for after, gains, used_up in outcomes:
                moved = group
                if any(gains):
                    moved = {tuple(map(add, each, gains)): by for each, by in group.items()}
                is_news = (
                    len(outcomes) > 1 or used_up != NO_DEMAND or after.pile != world.state.pile
                )
                outcome = World(after, moved)
                yield supplied(outcome, used_up) if is_news or drawn else outcome

    def _run(
        self, state: State, scores: Scores, action: Action, drawn: Kinds, touched: set[int]
    ) -> list[tuple[State, Scores, frozenset[int]]]:
        """Each state that the action leads to, with its points and the open cards that it used."""
        found: dict[Hashable, tuple[State, list[tuple[Kinds, ...]]]] = {}
        for branch in branches(state, scores, action, drawn, touched):
            self.count_try()
            if branch:
                after, ways = found.setdefault(frozen(branch.after), (branch.after, []))
                _keep_common_clauses(after, branch.after)
                ways.append(branch.used_up)
        outcomes = []
        for after, ways in found.values():
            gains, after.scores = tuple(map(sub, after.scores, scores)), []
            outcomes.append((after, gains, frozenset(joint_demands(ways))))
        return outcomes


def _step(rules: Rules, move: int, seat: int, card: int) -> Action:
    def action(state: State, _: Any) -> bool:
        if refusal(state, rules, move, seat, card) != clause.NONE:
            return False
        take_step(state, rules, move, seat, card)
        return True

    return action


def _must_settle(state: State) -> bool:
    return state.pile[OPEN] < 0 and eggs_in_pile(state) <= 1


def _grouped(by_scores: dict[Scores, Any], seats: set[int]) -> list[dict[Scores, Any]]:
    """The first of the scores stays in the first group."""
    groups: dict[Hashable, dict[Scores, Any]] = {}
    part = itemgetter(*seats)
    for scores, value in by_scores.items():
        groups.setdefault(part(scores), {})[scores] = value
    return list(groups.values())


def _join(joined: dict[Hashable, World], state: State, scores: dict[Scores, Any]) -> int:
    """Gives the number of possibilities that are new."""
    key = frozen(state)
    if key not in joined:
        joined[key] = World(clone(state), scores.copy())
        return sum(map(len, scores.values()))
    _keep_common_clauses(joined[key].state, state)
    have, new = joined[key].scores, 0
    for each, demands in scores.items():
        old = have.get(each, frozenset())
        have[each] = old | demands
        new += len(have[each]) - len(old)
    return new


def _keep_common_clauses(state: State, other: State) -> None:
    if state.cited != other.cited:
        state.cited = {number: True for number in state.cited if number in other.cited}
