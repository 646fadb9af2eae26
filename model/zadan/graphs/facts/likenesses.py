"""What each reduction says: that a state has a twin, and that the two go on alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, ClassVar

from zadan.claims.history import forget_round, is_wrong_guess
from zadan.graphs.encoding import PILE_FIELDS
from zadan.graphs.facts.unknown_game import (
    AFTER,
    GAME,
    HISTORY,
    LEGAL,
    REFUSAL,
    RULES,
    STEP,
    implies,
    is_true,
    one_of,
)
from zadan.graphs.successors import is_between_rounds
from zadan.rules.pieces import DRAW, GUESS, KINDS
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import Heap, Place
from zadan.symbolic.terms import Term, Value, add, all_of, and_, at_most, equal, ite, or_, variable


class Likeness:
    """As it stands, this says that a state is like itself."""

    stays_a_twin: ClassVar[bool] = True  # after a step, with no abstraction in between

    def twin(self, heap: Heap) -> Heap:
        """The twin of a state, and of the step to be taken in it."""
        return heap

    def given(self, heap: Heap) -> Value:
        """When a state has a twin."""
        return True

    def covers(self, ours: Heap, theirs: Heap) -> Value:
        """Which steps must go alike, once each of the two has taken its own."""
        return True

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        return equal(ours[REFUSAL], theirs[REFUSAL])

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        """What the twin must have come to."""
        return ours

    def notes_alike(self, place: Place, ours: Value, theirs: Value) -> Value:
        return equal(ours, theirs)


@dataclass
class Renaming(Likeness):
    holds: str  # what is renamed: "seat" or "card"
    indexed_by: str
    names: Sequence[int]  # the new name of each

    def twin(self, heap: Heap) -> Heap:
        places = (place for struct in (GAME, AFTER, HISTORY, STEP) for place in struct.places())
        return heap | {at.key: self._renamed(at, heap[at.key]) for at in places if at.key in heap}

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        return self.twin(ours)

    def _renamed(self, place: Place, value: Any) -> Any:
        if isinstance(value, tuple):
            if place.field.indexed_by == self.indexed_by:
                value = tuple(value[self.names.index(new)] for new in range(len(value)))
            return tuple(self._renamed(place, each) for each in value)
        if place.field.holds == self.holds and isinstance(value, Term) and value.op == "ite":
            test, *sides = value.args
            return ite(test, *(self._renamed(place, side) for side in sides))
        renamed = value
        for old, new in enumerate(self.names if place.field.holds == self.holds else ()):
            renamed = renamed if old == new else ite(equal(value, old), new, renamed)
        return renamed


def turning(players: int) -> Renaming:
    return Renaming("seat", "seat", [*range(1, players), 0])


def egg_renamings(families: Sequence[int]) -> Iterator[Renaming]:
    """An exchange and a cycle make every order of a family."""
    for family in sorted(set(families)):
        kinds = [kind for kind, first in enumerate(families) if first == family]
        for size in sorted({2, len(kinds)}) if kinds[1:] else ():
            moved = dict(zip(kinds[:size], [*kinds[1:size], kinds[0]], strict=True))
            yield Renaming("card", "kind", [moved.get(kind, kind) for kind in range(KINDS)])


@dataclass
class FullPile(Likeness):
    """The twin has the pile of a new game, so it may draw more."""

    stays_a_twin = False
    opening: Heap

    def twin(self, heap: Heap) -> Heap:
        return heap | {f"game.{name}": self.opening[f"game.{name}"] for name in PILE_FIELDS}

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        if ours["step.move"] == DRAW:
            return implies(ours[LEGAL], theirs[LEGAL])
        return super().legal_alike(ours, theirs)

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        return ours | {f"after.{x}": theirs[f"after.{x}"] for x in (*PILE_FIELDS, "cited")}


@dataclass
class OtherGaps(Likeness):
    """In overtime, the twin's scores differ only in the widths of wide gaps above the target."""

    players: int
    target: int
    wide_gap: int

    def twin(self, heap: Heap) -> Heap:
        scores = tuple(variable(f"twin.scores.{seat}", int) for seat in range(self.players))
        return heap | {"game.scores": scores}

    def given(self, heap: Heap) -> Value:
        pairs = list(zip(heap["game.scores"], self.twin(heap)["game.scores"], strict=True))
        tests = [or_(equal(*pair), self._are_wide(pair, self.target)) for pair in pairs]
        for one, other in combinations(pairs, 2):
            gaps = [add(a, b, -1) for a, b in zip(one, other, strict=True)]
            are_wide = or_(self._are_wide(gaps), self._are_wide(add(0, gap, -1) for gap in gaps))
            tests.append(or_(equal(*gaps), are_wide))
        return all_of([heap["game.overtime"], *tests])

    def expected(self, ours: Heap, theirs: Heap) -> Heap:
        """Each seat gains the same. And overtime lasts, or merged scores would pass for exact."""
        scores = zip(theirs["game.scores"], ours["after.scores"], ours["game.scores"], strict=True)
        moved = tuple(add(start, add(new, old, -1)) for start, new, old in scores)
        return ours | {"after.scores": moved}

    def legal_alike(self, ours: Heap, theirs: Heap) -> Value:
        lasts = implies(ours[LEGAL], ours["after.overtime"])
        return and_(super().legal_alike(ours, theirs), lasts)

    def _are_wide(self, gaps: Iterable[Value], above: int = 0) -> Value:
        return all_of(at_most(above + self.wide_gap, gap) for gap in gaps)


class OtherWrongGuess(Likeness):
    """The twin is the same state, in which another wrong guess is made."""

    _CARD = one_of("twin.card", range(KINDS))

    def twin(self, heap: Heap) -> Heap:
        return heap | {"step.card": self._CARD} if heap.get("step.move") == GUESS else heap

    def covers(self, ours: Heap, theirs: Heap) -> Value:
        tests = [ours[LEGAL], theirs[LEGAL]]
        return all_of([*tests, *(is_true(is_wrong_guess, x, GAME, STEP) for x in (ours, theirs))])


class LastRoundForgotten(Likeness):
    """Between rounds, the twin's history has nothing of the last one."""

    def twin(self, heap: Heap) -> Heap:
        executor = Executor(heap)
        executor.run(forget_round, replace(HISTORY, writable=True), RULES)
        return executor.heap

    def given(self, heap: Heap) -> Value:
        return is_true(is_between_rounds, heap, GAME)


@dataclass
class OtherCounts(Likeness):
    """The twin's notes differ only where both have reached a ceiling."""

    ceilings: Mapping[str, int]  # by the note's key in the heap

    def twin(self, heap: Heap) -> Heap:
        return heap | {key: variable(f"twin.{key}", int) for key in self.ceilings}

    def given(self, heap: Heap) -> Value:
        return all_of(
            at_most(ceiling, each[key])
            for key, ceiling in self.ceilings.items()
            for each in (heap, self.twin(heap))
        )

    def notes_alike(self, place: Place, ours: Value, theirs: Value) -> Value:
        if (ceiling := self.ceilings.get(place.key)) is None:
            return equal(ours, theirs)
        return or_(equal(ours, theirs), and_(at_most(ceiling, ours), at_most(ceiling, theirs)))
