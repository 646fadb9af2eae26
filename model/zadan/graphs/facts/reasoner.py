"""Proves that the rules and the claims of one game treat a state and its twin alike."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING

from zadan.catalog import CLAUSE_IDS
from zadan.claims.claim import Claim
from zadan.graphs.encoding import spare_eggs
from zadan.graphs.facts import likenesses
from zadan.graphs.facts import unknown_game as game
from zadan.graphs.facts.basics import Basics
from zadan.graphs.facts.likenesses import Likeness
from zadan.graphs.facts.unknown_game import AFTER, GAME, HISTORY, LEGAL, cells, implies, same
from zadan.graphs.results import Reduction
from zadan.rules.finish import target
from zadan.rules.pieces import DRAW, DRAWING, UNLUCKY
from zadan.rules.state import Rules
from zadan.symbolic.executor import IN_BOUNDS
from zadan.symbolic.memory import Heap
from zadan.symbolic.terms import Value, add, all_of, and_, at_most, equal, less, not_, variable

if TYPE_CHECKING:
    from zadan.graphs.space import Space

_CEILINGS = (*range(1, 9), 11, 16, 21, 32, 51, 64, 101, 128, 256)
_RESULTS = [*AFTER.places(), *HISTORY.places()]


class Reasoner(Basics):
    def __init__(self, rules: Rules, cards_in_bits: bool = False) -> None:
        super().__init__(rules, cards_in_bits)
        self._full_pile = likenesses.FullPile(game.opening(self._state, 0))
        self._twins: dict[str, list[Heap]] = {}

    def unlucky_egg_can_wait(self) -> bool:
        def goal(heap: Heap) -> Value:
            eggs = reduce(add, heap["after.pile"][:UNLUCKY])
            is_drawn = heap["step.move"] == DRAW and equal(heap["step.card"], UNLUCKY)
            left = add(heap["game.pile"][UNLUCKY], is_drawn, -1)
            returns = less(left, heap["after.pile"][UNLUCKY])
            draws_again = and_(is_drawn, equal(heap["after.phase"], DRAWING))
            comes_late = implies(returns, at_most(spare_eggs(self._rules), eggs))
            return implies(heap[LEGAL], and_(comes_late, implies(draws_again, at_most(1, eggs))))

        return all(self._proves(self._counts, [goal(heap)]) for heap in self._taken)

    def clauses_about_the_pile(self) -> list[int]:
        def is_hidden(number: int, ours: Heap, theirs: Heap) -> bool:
            cited = ours["after.cited"][number], theirs["after.cited"][number]
            given = all_of([self._supply, ours[LEGAL], cited[0]])
            return cited[0] is not cited[1] and not self._proves(given, [cited[1]])

        pairs = list(self._pairs(self._full_pile))
        return [x for x in range(len(CLAUSE_IDS)) if any(is_hidden(x, *pair) for pair in pairs)]

    def allows(self, reduction: Reduction, space: "Space") -> bool:
        if reduction == Reduction.INDICES:
            return all(self._proves(self._basics, [heap[IN_BOUNDS]]) for heap in self._taken)
        known = self._supply if reduction == Reduction.PILE else self._basics
        for likeness in self._likenesses(reduction, space):
            given = and_(known, likeness.given(self._state))
            for ours, theirs in self._pairs(likeness):
                ends = same(
                    cells(likeness.expected(ours, theirs), _RESULTS), cells(theirs, _RESULTS)
                )
                is_alike = and_(equal(ours[IN_BOUNDS], theirs[IN_BOUNDS]), ends)
                goals = [likeness.legal_alike(ours, theirs), implies(ours[LEGAL], is_alike)]
                if not self._proves(and_(given, likeness.covers(ours, theirs)), goals):
                    return False
        if reduction == Reduction.PILE:
            return self._a_pile_has_a_draw()
        if reduction == Reduction.SCORES:
            return self.largest_swing(space.swing + 1) <= space.swing
        return reduction != Reduction.SEATS or self._any_seat_opens_alike()

    def unlike_claims(
        self, reduction: Reduction, space: "Space", claims: Sequence[Claim]
    ) -> list[str]:
        every = self._likenesses(reduction, space)
        known = self._supply if reduction == Reduction.PILE else self._basics

        def are_alike(some: Sequence[Claim]) -> bool:
            return all(self._are_alike(some, likeness, known) for likeness in every)

        return [] if are_alike(claims) else [claim.id for claim in claims if not are_alike([claim])]

    def note_ceilings(self, claim: Claim) -> dict[str, int]:
        ceilings: dict[str, int] = {}
        for place in (place for notes in game.notes_of(claim) for place in notes.places()):
            for ceiling in _CEILINGS if place.field.type is int else ():
                tried = {place.key: ceiling}
                if self._are_alike([claim], likenesses.OtherCounts(tried), self._basics):
                    ceilings |= tried
                    break
        return ceilings

    def _likenesses(self, reduction: Reduction, space: "Space") -> list[Likeness]:
        every: dict[Reduction, Iterable[Likeness]] = {
            Reduction.SEATS: [likenesses.turning(self._players)],
            Reduction.EGGS: likenesses.egg_renamings(space.families),
            Reduction.PILE: [self._full_pile],
            Reduction.SCORES: [
                likenesses.OtherGaps(self._players, target(self._rules), space.wide_gap)
            ],
            Reduction.GUESSES: [likenesses.OtherWrongGuess()],
            Reduction.HISTORY: [likenesses.LastRoundForgotten()],
        }
        return list(every[reduction])

    def _pairs(self, likeness: Likeness) -> Iterator[tuple[Heap, Heap]]:
        """Each step as the state takes it, and as its twin does."""
        name = f"{type(likeness)} {vars(likeness).get('names')}"
        if name not in self._twins:
            twins = (likeness.twin(self._state | step) for step in game.ANY_STEPS)
            self._twins[name] = list(map(game.take, twins))
        return zip(self._taken, self._twins[name], strict=True)

    def _are_alike(self, claims: Sequence[Claim], likeness: Likeness, known: Value) -> bool:
        goals = zip(*(self._claim_goals(claim, likeness) for claim in claims), strict=True)
        return all(self._proves(known, each) for each in goals)

    def _claim_goals(self, claim: Claim, likeness: Likeness) -> Iterator[Value]:
        """That the claim says the same of a state and of its twin, and then of each step."""
        notes = [place for struct in game.notes_of(claim) for place in struct.places()]
        our_notes = {place.key: variable(place.key, place.field.type) for place in notes}
        state = self._state | our_notes
        twin, given = likeness.twin(state), likeness.given(state)
        said = game.about_state(claim, state, GAME)
        yield implies(given, same(said, game.about_state(claim, twin, GAME)))
        steps = []
        for ours, theirs in self._pairs(likeness):
            is_covered = all_of([given, likeness.covers(ours, theirs), ours[LEGAL]])
            ours = game.with_notes_taken(claim, ours | our_notes)
            theirs = game.with_notes_taken(claim, theirs | {key: twin[key] for key in our_notes})
            alike = [likeness.notes_alike(at, ours[at.key], theirs[at.key]) for at in notes]
            holds = game.about_step(claim, ours)
            alike.append(equal(holds, game.about_step(claim, theirs)))
            if not likeness.stays_a_twin:
                alike.append(same(*(game.about_state(claim, x, AFTER) for x in (ours, theirs))))
            said += [holds, *(ours[place.key] for place in notes)]
            steps.append((is_covered, alike, ours["after.cited"], theirs["after.cited"]))
        read = game.citations_read(said)
        for is_covered, alike, *cited in steps:
            cited_alike = same(*([each[number] for number in read] for each in cited))
            yield implies(is_covered, all_of([*alike, cited_alike]))

    def _a_pile_has_a_draw(self) -> bool:
        """Or a real game could stick in a state that the graph takes for a live one."""
        draws = [game.ANY_STEPS[DRAW] | {"step.card": card} for card in range(UNLUCKY + 1)]
        has_none = all_of(not_(game.take(self._state | draw)[LEGAL]) for draw in draws)
        _, theirs = list(self._pairs(self._full_pile))[DRAW]
        return self._proves(and_(self._supply, has_none), [not_(theirs[LEGAL])])

    def _any_seat_opens_alike(self) -> bool:
        places, turning = [*GAME.places(), *HISTORY.places()], likenesses.turning(self._players)
        openings = [game.opening(self._state, first) for first in range(self._players)]
        turned = [list(cells(turning.twin(each), places)) for each in openings[:-1]]
        return turned == [list(cells(each, places)) for each in openings[1:]]
