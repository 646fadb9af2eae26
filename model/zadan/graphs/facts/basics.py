"""What can be proved of one game by itself: its invariants, and how far a step can go."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import permutations

from zadan.claims.cards import CARD_COUNTS
from zadan.graphs.encoding import range_of
from zadan.graphs.facts import invariants
from zadan.graphs.facts import unknown_game as game
from zadan.graphs.facts.unknown_game import AFTER, GAME, HISTORY, LEGAL, RULES, cells
from zadan.rules.pieces import DRAW
from zadan.rules.state import Rules
from zadan.symbolic.memory import Heap, Struct
from zadan.symbolic.smtlib import Writer
from zadan.symbolic.solvers import open_steady_solver
from zadan.symbolic.terms import Value, add, all_of, and_, at_most, not_, variable, within

_EFFORT = 20_000_000
_FIRST = variable("first", int)

_Lemma = Callable[[Heap, Struct], Value]


class Basics:
    """A game is a number of players and a profile."""

    def __init__(self, rules: Rules, cards_in_bits: bool = False) -> None:
        """Z3 renames cards far more quickly in bits, and counts them far more quickly without."""
        self._rules, self._players = rules, rules.players
        state = game.unknown_state(rules)
        self._state = game.with_cards_in_bits(state) if cards_in_bits else state
        self._opening = game.opening(self._state, _FIRST)
        self._taken = [game.take(self._state | step) for step in game.ANY_STEPS]
        self._writer, self._solver = Writer(), open_steady_solver(_EFFORT)

    def fixed_fields(self) -> list[str]:
        places = [*GAME.places(), *HISTORY.places()]
        fixed = [
            place
            for place in places
            if all(isinstance(each, int) for each in cells(self._opening, [place]))
            and place.key not in ("game.cited", "game.scores")  # a game may open with any score
        ]
        while True:
            state = self._state | {place.key: self._opening[place.key] for place in fixed}
            results = [game.take(state | step) for step in game.ANY_STEPS]
            kept = [
                place
                for place in fixed
                if all(x[place.key.replace("game.", "after.")] == state[place.key] for x in results)
            ]
            if kept == fixed:
                return [place.key for place in fixed]
            fixed = kept

    def largest_swing(self, most: int) -> int:
        swing = 1
        for heap in self._taken:
            pairs = zip(heap["after.scores"], heap["game.scores"], strict=True)
            gains = [0, *(add(new, old, -1) for new, old in pairs)]
            swings = [add(one, other, -1) for one, other in permutations(gains, 2)]
            given = and_(self._basics, heap[LEGAL])
            while swing < most and not self._proves(given, (at_most(x, swing) for x in swings)):
                swing += 1
        return swing

    @cached_property
    def _basics(self) -> Value:
        is_a_step = within(0, game.SEAT, self._players)
        return self._inductive(is_a_step, [self._names_are_real, *map(_of, invariants.BASIC)])

    @cached_property
    def _supply(self) -> Value:
        return self._inductive(self._basics, list(map(_of, invariants.SUPPLY)))

    @cached_property
    def _counts(self) -> Value:
        """How many eggs the heaps hold at the least. Z3 is slow to work that out of `_supply`."""
        given, known = self._supply, self._basics
        for stage in CARD_COUNTS.each_step:
            fact = game.is_true(stage, self._taken[DRAW], GAME, game.STEP, AFTER, RULES, HISTORY)
            if self._proves(given, [fact]):
                given, known = and_(given, fact), and_(known, fact)
        return known

    def _names_are_real(self, heap: Heap, state: Struct) -> Value:
        named = (place for place in (*state.places(), *HISTORY.places()) if place.field.holds)
        ranges = ((place, *range_of(place.field, 0, self._rules)) for place in named)
        return all_of(
            within(least, cell, most + 1)
            for place, least, most in ranges
            for cell in cells(heap, [place])
        )

    def _inductive(self, known: Value, candidates: list[_Lemma]) -> Value:
        """Houdini: drop what a step can break, until the rest holds by induction."""
        is_a_seat = within(0, _FIRST, self._players)
        kept = [x for x in candidates if self._proves(is_a_seat, [x(self._opening, GAME)])]
        while True:
            given = all_of([known, *(each(self._state, GAME) for each in kept)])
            steps = [(and_(given, heap[LEGAL]), heap) for heap in self._taken]
            lasting = [x for x in kept if all(self._proves(a, [x(b, AFTER)]) for a, b in steps)]
            if lasting == kept:
                return given
            kept = lasting

    def _proves(self, given: Value, goals: Iterable[Value]) -> bool:
        doubt = and_(given, not_(all_of(goals)))
        if doubt is False:
            return True
        facts, name = self._writer.evident_facts(doubt), self._writer.name(doubt)
        self._solver.add(self._writer.take_text())
        self._solver.push()
        self._solver.add(f"(assert (and {name} {facts}))")
        answer = self._solver.check()
        self._solver.pop()
        return answer == "unsat"


def _of(part: Callable[..., bool]) -> _Lemma:
    return lambda heap, state: game.is_true(part, heap, state, RULES, HISTORY)
