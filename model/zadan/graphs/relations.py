"""What each reduction of the search assumes, as a simulation relation.

A reduction lets one state stand for others. That is sound if each state and its *twin* go on alike:
the same steps are legal in both, and they lead to twins again. A `Relation` says what the twin of a
symbolic state is, and what "alike" means. `facts` proves that the rules and the claims respect it.

Each method takes heaps of the prover's `TransitionSystem`. `ours` and `theirs` are the heaps after
a step, as the state takes it and as its twin does.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, ClassVar

from zadan.claims.history import forget_round, is_wrong_guess
from zadan.graphs.abstraction import is_between_rounds
from zadan.prover.system import (
    BEFORE,
    GAME,
    HISTORY,
    REFUSAL,
    RULES,
    STEP,
    TransitionSystem,
    is_legal,
    writable,
)
from zadan.rules.pieces import DRAW, GUESS, KINDS, NOBODY, UNLUCKY
from zadan.rules.setup import set_up
from zadan.rules.state import Rules
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import Heap, Place, cells_of
from zadan.symbolic.terms import (
    Term,
    Value,
    add,
    all_equal,
    all_of,
    and_,
    any_of,
    at_most,
    equal,
    implies,
    ite,
    or_,
    variable,
    within,
)


@dataclass(frozen=True)
class Relation:
    """As it stands, this says that a state is like itself."""

    stays_a_twin: ClassVar[bool] = True  # after a step, with no abstraction in between
    counts_cards: ClassVar[bool] = False  # its proof needs to know why the pile never runs dry

    @property
    def renames_cards(self) -> bool:
        return False

    def twin(self, heap: Heap) -> Heap:
        """The twin of a state, and of the step that is to be taken in it."""
        return heap

    def given(self, heap: Heap) -> Value:
        """When a state has a twin."""
        return True

    def covers(self, ours: Heap, theirs: Heap) -> Value:
        """Which steps must go alike."""
        return True

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        return equal(ours[REFUSAL], theirs[REFUSAL])

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        """What the twin must have come to."""
        return ours

    def notes_alike(self, place: Place, ours: Value, theirs: Value) -> Value:
        return equal(ours, theirs)

    def side_condition(self, system: TransitionSystem) -> Value:
        """What else the search takes to be true, in every state."""
        return True


def outcome_of(heap: Heap) -> list[Value]:
    """The cells in which two states must agree."""
    return [*cells_of(heap, GAME), *cells_of(heap, HISTORY)]


# Symmetries.


@dataclass(frozen=True)
class Renaming(Relation):
    holds: str  # what is renamed: "seat" or "card"
    indexed_by: str
    names: tuple[int, ...]  # the new name of each

    @property
    def renames_cards(self) -> bool:
        return self.holds == "card"

    def twin(self, heap: Heap) -> Heap:
        places = (place for struct in (GAME, HISTORY, STEP) for place in struct.places())
        return heap | {at.key: self._renamed(at, heap[at.key]) for at in places if at.key in heap}

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        return self.twin(ours)

    def side_condition(self, system: TransitionSystem) -> Value:
        """The game that a seat opens is the twin of the one that its neighbour opens."""
        openings = map(system.set_up, range(system.players) if self.holds == "seat" else ())
        pairs = ((self.twin(one), other) for one, other in pairwise(openings))
        return all_of(all_equal(*map(outcome_of, pair)) for pair in pairs)

    def _renamed(self, place: Place, value: Any) -> Any:
        if isinstance(value, tuple):
            if place.field.indexed_by == self.indexed_by:
                value = tuple(value[self.names.index(new)] for new in range(len(value)))
            return tuple(self._renamed(place, each) for each in value)
        if place.field.holds != self.holds:
            return value
        if isinstance(value, Term) and value.op == "ite":
            test, *sides = value.args
            return ite(test, *(self._renamed(place, side) for side in sides))
        renamed = value
        for old, new in enumerate(self.names):
            renamed = renamed if old == new else ite(equal(value, old), new, renamed)
        return renamed


def rotation(players: int) -> Renaming:
    """By one seat, which makes every other rotation."""
    return Renaming("seat", "seat", (*range(1, players), 0))


def egg_renamings(families: Sequence[int]) -> Iterator[Renaming]:
    """An exchange and a cycle, which make every order of a family."""
    for family in sorted(set(families)):
        kinds = [kind for kind, first in enumerate(families) if first == family]
        for size in sorted({2, len(kinds)}) if kinds[1:] else ():
            moved = dict(zip(kinds[:size], [*kinds[1:size], kinds[0]], strict=True))
            yield Renaming("card", "kind", tuple(moved.get(kind, kind) for kind in range(KINDS)))


# Abstractions.


@dataclass(frozen=True)
class FullPile(Relation):
    """The twin has the pile of a new game, so it may draw more."""

    stays_a_twin = False
    counts_cards = True
    forgotten: tuple[str, ...]  # the keys of the fields that make up the pile

    def twin(self, heap: Heap) -> Heap:
        executor = Executor(heap)
        executor.run(set_up, writable(GAME), RULES, 0)
        return heap | {key: executor.heap[key] for key in self.forgotten}

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        if ours["step.move"] == DRAW:
            return implies(is_legal(ours), is_legal(theirs))
        return super().legal_alike(ours, theirs)

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        return ours | {key: theirs[key] for key in (*self.forgotten, "game.cited")}

    def side_condition(self, system: TransitionSystem) -> Value:
        """If the twin can draw, so can the state. Or a game could stick where the graph goes on."""

        def can_draw(heap: Heap) -> Value:
            return any_of(system.take(heap, DRAW, NOBODY, card)[1] for card in range(KINDS))

        return implies(can_draw(self.twin(system.anywhere)), can_draw(system.anywhere))


def spare_eggs(rules: Rules) -> int:
    """The fewest eggs in a new pile: a seat holds at most one worn and one face down.

    If this is not negative, a seat that must draw, and so wears none, always finds an egg.
    """
    return sum(rules.deck) - rules.deck[UNLUCKY] - 2 * rules.players


@dataclass(frozen=True)
class OtherGaps(Relation):
    """In overtime, the twin's scores differ only in the widths of wide gaps above the target."""

    target: int
    wide_gap: int
    swing: int  # the most by which the search lets one step change a score or a gap

    def twin(self, heap: Heap) -> Heap:
        seats = range(len(heap["game.scores"]))
        return heap | {"game.scores": tuple(variable(f"twin.scores.{seat}", int) for seat in seats)}

    def given(self, heap: Heap) -> Value:
        pairs = list(zip(heap["game.scores"], self.twin(heap)["game.scores"], strict=True))
        tests = [or_(equal(*pair), self._are_wide(pair, self.target)) for pair in pairs]
        for one, other in combinations(pairs, 2):
            gaps = [add(a, b, -1) for a, b in zip(one, other, strict=True)]
            are_wide = or_(self._are_wide(gaps), self._are_wide(add(0, gap, -1) for gap in gaps))
            tests.append(or_(equal(*gaps), are_wide))
        return all_of([heap["game.overtime"], *tests])

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        """And overtime lasts, or merged scores would pass for exact."""
        lasts = and_(ours["game.overtime"], swings_at_most(self.swing, ours))
        return and_(super().legal_alike(ours, theirs), implies(is_legal(ours), lasts))

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        """Each seat gains the same."""
        pairs = zip(theirs["before.scores"], _gains(ours), strict=True)
        return ours | {"game.scores": tuple(add(*pair) for pair in pairs)}

    def _are_wide(self, gaps: Iterable[Value], above: int = 0) -> Value:
        return all_of(at_most(above + self.wide_gap, gap) for gap in gaps)


def swings_at_most(swing: int, heap: Heap) -> Value:
    """That the step changed no score, and no difference between two, by more."""
    pairs = combinations([0, *_gains(heap)], 2)
    return all_of(within(-swing, add(one, other, -1), swing + 1) for one, other in pairs)


def _gains(heap: Heap) -> list[Value]:
    pairs = zip(heap["game.scores"], heap["before.scores"], strict=True)
    return [add(new, old, -1) for new, old in pairs]


class OtherWrongGuess(Relation):
    """The twin is the same state, in which another wrong guess is made."""

    def twin(self, heap: Heap) -> Heap:
        is_a_guess = heap.get("step.move") == GUESS
        return heap | {"step.card": variable("twin.card", int)} if is_a_guess else heap

    def covers(self, ours: Heap, theirs: Heap) -> Value:
        return all_of(
            and_(is_legal(heap), Executor(heap).run(is_wrong_guess, BEFORE, STEP))
            for heap in (ours, theirs)
        )


class LastRoundForgotten(Relation):
    """Between rounds, the twin's history has nothing of the last one."""

    def twin(self, heap: Heap) -> Heap:
        executor = Executor(heap)
        executor.run(forget_round, writable(HISTORY), RULES)
        return executor.heap

    def given(self, heap: Heap) -> Value:
        return Executor(heap).run(is_between_rounds, GAME)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class OtherCount(Relation):
    """One of a claim's notes differs in the twin, but only where both have reached a ceiling."""

    key: str
    ceiling: int

    def twin(self, heap: Heap) -> Heap:
        return heap | {self.key: variable(f"twin.{self.key}", int)}

    def given(self, heap: Heap) -> Value:
        return self._are_high(heap[self.key], self.twin(heap)[self.key])

    def notes_alike(self, place: Place, ours: Value, theirs: Value) -> Value:
        return or_(equal(ours, theirs), place.key == self.key and self._are_high(ours, theirs))

    def _are_high(self, *counts: Value) -> Value:
        return all_of(at_most(self.ceiling, count) for count in counts)
