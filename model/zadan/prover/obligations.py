"""What must hold for the claims to be true of every game: a base case, and one case a step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from zadan.claims.claim import Claim
from zadan.game.words import MOVES
from zadan.prover.parts import BOUNDS, Part
from zadan.prover.scope import Scope
from zadan.prover.transitions import GAME, RULES, STEP, Transitions, Unknowns, notes_of
from zadan.rules.legal import refusal
from zadan.rules.pieces import DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, PROPOSE
from zadan.symbolic.executor import IN_BOUNDS, Watcher
from zadan.symbolic.memory import Heap, cells_of
from zadan.symbolic.terms import Value, all_of, variable, within

START = "start"
STEPS = (*MOVES, "draw")
REQUEST = "request"  # a step is asked for, legal or not
CASES = (START, *STEPS, REQUEST)
WITHOUT_SEAT = (DEAL, DRAW)
WITH_CARD = (PROPOSE, GUESS, DRAW)


@dataclass(frozen=True)
class Case:
    """Each goal must follow from `given` and the premises."""

    players: int
    name: str
    given: Value
    premises: Mapping[Part, Value]
    goals: Mapping[Part, Value]


class Cases(Transitions):
    """The cases for one number of players. Each formula is worked out once."""

    def __init__(self, scope: Scope, players: int, unknown: Unknowns = variable) -> None:
        super().__init__(scope, players, unknown)
        self.premise, self.goal = cache(self._premise), cache(self._goal)
        self.event = cache(self._event)

    def case(self, name: str, parts: Sequence[Part], assumed: Sequence[Part] = ()) -> Case:
        """The `assumed` parts are proved elsewhere. One about steps is assumed of this step."""
        premises = {}
        if name != START:
            premises = {
                part: self.premise(part) for part in (*assumed, *parts) if part.is_invariant
            }
        if name in STEPS:
            premises |= {part: self.goal(part, name) for part in assumed if not part.is_invariant}
        goals = {part: self.goal(part, name) for part in parts if bears_on(name, part)}
        return Case(self.players, name, self.event(name)[1], premises, goals)

    def before(self, claim: Claim) -> Heap:
        return self.anywhere | self.unknowns(*notes_of(claim))

    def after(self, name: str, claim: Claim, watcher: Watcher | None = None) -> Heap:
        heap, _ = self.event(name)
        if name == START:
            return heap | self.zeros(*notes_of(claim))
        return self.take_notes(heap | self.unknowns(*notes_of(claim)), claim, watcher)

    def _premise(self, part: Part) -> Value:
        return self.holds(part, self.before(part.claim))

    def _goal(self, part: Part, name: str) -> Value:
        if part == BOUNDS:
            return self.event(name)[0][IN_BOUNDS]  # type: ignore[no-any-return]
        return self.holds(part, self.after(name, part.claim))

    def _event(self, name: str) -> tuple[Heap, Value]:
        """The heap after it, and what is given of it."""
        if name == START:
            return self.opening()
        if name == REQUEST:  # even to refuse a step, the rules must stay in bounds
            executor = self.executor(self.anywhere)
            executor.run(refusal, GAME, RULES, *cells_of(self.unknowns(STEP), STEP))
            return executor.heap, self.real_readings
        move = STEPS.index(name)
        seat = NOBODY if move in WITHOUT_SEAT else self.unknown("step.seat", int)
        card = self.unknown("step.card", int) if move in WITH_CARD else NO_CARD
        heap, is_legal = self.take(self.anywhere, move, seat, card)
        is_a_card = move not in WITH_CARD or within(0, card, KINDS)
        return heap, all_of([self.real_readings, is_legal, is_a_card])


def bears_on(case: str, part: Part) -> bool:
    return part == BOUNDS or case in STEPS or (case == START and part.is_invariant)
