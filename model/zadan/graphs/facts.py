"""The facts about the rules on which the search rests, proved from the rules' source.

Most say that the rules, or some claims, respect one of the `relations`. Each is an obligation about
one step of the prover's `TransitionSystem`, from any state that keeps some invariants. Those are
proved first, by the prover's induction. A fact that cannot be proved counts as false.

Every fact is remembered between runs, so a second run builds no formula and loads no solver.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

from zadan.catalog import CLAUSE_IDS
from zadan.claims import invariants
from zadan.claims.cards import CARD_COUNTS
from zadan.claims.claim import Claim
from zadan.errors import InputError
from zadan.game.profile import Profile, to_rules
from zadan.graphs.relations import (
    FullPile,
    OtherCount,
    Relation,
    outcome_of,
    spare_eggs,
    swings_at_most,
)
from zadan.prover.conjuncts import BOUNDS, as_invariants, conjuncts_of
from zadan.prover.induction import Induction, ProofContext
from zadan.prover.obligations import follows, remembered
from zadan.prover.scope import Scope
from zadan.prover.system import (
    GAME,
    HISTORY,
    REFUSAL,
    STEP,
    STEPS,
    TransitionSystem,
    is_legal,
    notes_of,
)
from zadan.rules.pieces import DRAW, DRAWING, KINDS, NO_CARD, NOBODY, UNLUCKY
from zadan.symbolic.executor import IN_BOUNDS
from zadan.symbolic.memory import Heap, cells_at, cells_of
from zadan.symbolic.terms import (
    Value,
    add,
    all_equal,
    all_of,
    and_,
    at_most,
    equal,
    implies,
    ite,
    less,
    total,
    variable,
    variables_in,
    within,
)

T = TypeVar("T")

_EFFORT = 20_000_000  # for each obligation, in Z3's own units
_MOST_SWING = 12
_CEILINGS = (*range(1, 9), 11, 16, 21, 32, 51, 64, 101, 128, 256)
_HEAPS = tuple(place.key for place in GAME.places() if place.field.indexed_by == "kind")


@lru_cache(maxsize=4)
def facts_about(players: int, profile: Profile) -> "Facts":
    return Facts(players, profile)


class Facts:
    """About one game: a number of players and a profile."""

    def __init__(self, players: int, profile: Profile) -> None:
        self._checker = _Checker(players, profile)
        self._answers: dict[object, Any] = {}

    @property
    def keeps_in_bounds(self) -> bool:
        """No rule indexes out of bounds, and no legal step is one that the search leaves out."""
        return self._ask(_Checker.keeps_in_bounds, otherwise=False)

    @property
    def largest_swing(self) -> int:
        """The most by which one step changes a score, or the difference between two."""
        return self._ask(_Checker.largest_swing, otherwise=_MOST_SWING)

    @property
    def fixed_fields(self) -> tuple[str, ...]:
        """Those that no step can change, such as `game.overtime` if a tie ends the game."""
        return self._ask(_Checker.fixed_fields, otherwise=())

    @property
    def pile_fields(self) -> tuple[str, ...]:
        """The heaps of cards, and the fields that bear on play only by way of them."""
        return self._ask(_Checker.pile_fields, otherwise=_HEAPS)

    @property
    def unlucky_egg_can_wait(self) -> bool:
        """Once it is drawn, an egg can come next, and it only returns in a pile of spare eggs."""
        return self._ask(_Checker.unlucky_egg_can_wait, otherwise=False)

    @property
    def clauses_about_the_pile(self) -> tuple[int, ...]:
        """Those that a real step may apply, where the same step with a full pile does not."""
        return self._ask(_Checker.clauses_about_the_pile, FullPile(self.pile_fields), otherwise=())

    def rules_respect(self, relations: Iterable[Relation]) -> bool:
        return all(self._ask(_Checker.rules_respect, each, otherwise=False) for each in relations)

    def claims_against(self, relations: Iterable[Relation], claims: Sequence[Claim]) -> list[Claim]:
        """Those that may tell a state from its twin."""

        def respect(*some: Claim) -> bool:
            return all(self._ask(_Checker.claims_respect, x, some, otherwise=False) for x in every)

        every = list(relations)
        return [] if respect(*claims) else [claim for claim in claims if not respect(claim)]

    def note_ceilings(self, claim: Claim) -> dict[str, int]:
        """By the key of each note that has one: a value from which on the claim sees no change."""
        return self._ask(_Checker.note_ceilings, claim, otherwise={})

    def _ask(self, question: Callable[..., T], *arguments: object, otherwise: T) -> T:
        """`otherwise` is for rules or claims that the symbolic executor cannot follow."""

        def answer() -> T:
            try:
                return question(self._checker, *arguments)
            except InputError:
                return otherwise

        key = (question.__name__, *arguments)
        if key not in self._answers:
            self._answers[key] = remembered((self._checker.context.scope, key), answer)
        return self._answers[key]  # type: ignore[no-any-return]


class _Checker:
    """Proves what `Facts` asks. It builds nothing until then."""

    def __init__(self, players: int, profile: Profile) -> None:
        self.context, self._players = ProofContext(Scope((players,), profile)), players
        self._rules = to_rules(profile, players)
        self._steps = cache(self._take_each_step)

    # Facts about the game by itself.

    def keeps_in_bounds(self) -> bool:
        return all(failure.part != BOUNDS for failure in self._basics.failures)

    def largest_swing(self) -> int:
        def is_bound(swing: int) -> bool:
            goals = (implies(is_legal(heap), swings_at_most(swing, heap)) for heap in self._taken())
            return self._proves(goals)

        return next(filter(is_bound, range(1, _MOST_SWING)), _MOST_SWING)

    def fixed_fields(self) -> tuple[str, ...]:
        """Constant propagation: take the constants of the opening to last, until none changes."""
        system, (opening, _) = self._system, self._system.opening()
        places = (at for at in (*GAME.places(), *HISTORY.places()) if not at.field.is_log)
        fixed = [at.key for at in places if not variables_in(*cells_at(opening, at.key))]
        while True:
            state = system.anywhere | {key: opening[key] for key in fixed}
            taken = [system.take(state, *system.any_step(move))[0] for move in range(len(STEPS))]
            kept = [key for key in fixed if all(heap[key] == state[key] for heap in taken)]
            if kept == fixed:
                return tuple(fixed)
            fixed = kept

    def pile_fields(self) -> tuple[str, ...]:
        """What flows into the heaps, less what flows into the legal moves when the pile is full."""
        system = self._system
        full = FullPile(_HEAPS).twin(system.anywhere)
        steps = [system.any_step(move) for move in range(len(STEPS)) if move != DRAW]
        steps += [(DRAW, NOBODY, card) for card in range(KINDS)]
        in_play = _cone_of_influence([REFUSAL], [system.take(full, *step)[0] for step in steps])
        return tuple(sorted({*_HEAPS} | _cone_of_influence(_HEAPS, self._taken()) - in_play))

    def unlucky_egg_can_wait(self) -> bool:
        def goal(heap: Heap) -> Value:
            eggs = add(total(heap["game.pile"]), heap["game.pile"][UNLUCKY], -1)
            is_drawn = heap["step.move"] == DRAW and equal(heap["step.card"], UNLUCKY)
            left = add(heap["before.pile"][UNLUCKY], is_drawn, -1)
            returns = less(left, heap["game.pile"][UNLUCKY])
            draws_again = and_(is_drawn, equal(heap["game.phase"], DRAWING))
            comes_late = implies(returns, at_most(spare_eggs(self._rules), eggs))
            return implies(is_legal(heap), and_(comes_late, implies(draws_again, at_most(1, eggs))))

        return self._proves(map(goal, self._taken()), counts_cards=True)

    # Facts about a state and its twin.

    def clauses_about_the_pile(self, full_pile: FullPile) -> tuple[int, ...]:
        goals = [
            (number, implies(and_(is_legal(ours), cited), theirs["game.cited"][number]))
            for ours, theirs in self._pairs(full_pile)
            for number, cited in zip(range(len(CLAUSE_IDS)), ours["game.cited"], strict=True)
            if cited is not theirs["game.cited"][number]
        ]
        proved = self._proved([goal for _, goal in goals], counts_cards=True)
        return tuple(sorted({n for (n, _), holds in zip(goals, proved, strict=True) if not holds}))

    def rules_respect(self, relation: Relation) -> bool:
        system = self._system_for(relation.renames_cards)
        goals = [relation.side_condition(system)]
        for ours, theirs in self._pairs(relation):
            ends_alike = all_equal(outcome_of(relation.expected(ours, theirs)), outcome_of(theirs))
            goes_alike = and_(equal(ours[IN_BOUNDS], theirs[IN_BOUNDS]), ends_alike)
            is_alike = and_(relation.legal_alike(ours, theirs), implies(is_legal(ours), goes_alike))
            is_covered = and_(relation.given(system.anywhere), relation.covers(ours, theirs))
            goals.append(implies(is_covered, is_alike))
        return self._proves(goals, relation.counts_cards, relation.renames_cards)

    def claims_respect(self, relation: Relation, claims: Sequence[Claim]) -> bool:
        by_case = zip(*(self._claim_goals(claim, relation) for claim in claims), strict=True)
        return self._proves(map(all_of, by_case), relation.counts_cards, relation.renames_cards)

    def note_ceilings(self, claim: Claim) -> dict[str, int]:
        ceilings: dict[str, int] = {}
        for place in (place for notes in notes_of(claim) for place in notes.places()):
            for ceiling in _CEILINGS if place.field.type is int else ():
                if self.claims_respect(OtherCount(place.key, ceiling), [claim]):
                    ceilings[place.key] = ceiling
                    break
        return ceilings

    def _claim_goals(self, claim: Claim, relation: Relation) -> Iterator[Value]:
        """That the claim says the same of a state and of its twin, and then of each step."""
        system = self._system_for(relation.renames_cards)
        notes = [place for struct in notes_of(claim) for place in struct.places()]
        state = system.before(claim)
        twin, given = relation.twin(state), relation.given(state)
        said = about_state(system, claim, state)
        yield implies(given, all_equal(said, about_state(system, claim, twin)))

        steps = []
        for ours, theirs in self._pairs(relation):
            is_covered = all_of([given, relation.covers(ours, theirs), is_legal(ours)])
            ours = system.take_notes(ours | {at.key: state[at.key] for at in notes}, claim)
            theirs = system.take_notes(theirs | {at.key: twin[at.key] for at in notes}, claim)
            alike = [relation.notes_alike(at, ours[at.key], theirs[at.key]) for at in notes]
            holds = about_step(system, claim, ours)
            alike.append(equal(holds, about_step(system, claim, theirs)))
            if not relation.stays_a_twin:
                alike.append(all_equal(*(about_state(system, claim, x) for x in (ours, theirs))))
            said += [holds, *(ours[place.key] for place in notes)]
            steps.append((is_covered, alike, ours["game.cited"], theirs["game.cited"]))
        read = citations_read(said, GAME.name)
        for is_covered, alike, *cited in steps:
            cited_alike = all_equal(*([each[number] for number in read] for each in cited))
            yield implies(is_covered, all_of([*alike, cited_alike]))

    # The steps, and what may be assumed of them.

    @property
    def _system(self) -> TransitionSystem:
        return self.context.system(self._players)

    def _system_for(self, renames_cards: bool) -> TransitionSystem:
        """Z3 renames cards far more quickly in bits, and counts them far more quickly without."""
        return self._system_in_bits if renames_cards else self._system

    @cached_property
    def _system_in_bits(self) -> TransitionSystem:
        return TransitionSystem(self.context.scope, self._players, _with_cards_in_bits)

    def _taken(self, renames_cards: bool = False) -> list[Heap]:
        return self._steps(Relation(), renames_cards)

    def _pairs(self, relation: Relation) -> Iterator[tuple[Heap, Heap]]:
        """Each kind of step as the state takes it, and as its twin does."""
        in_bits = relation.renames_cards
        return zip(self._taken(in_bits), self._steps(relation, in_bits), strict=True)

    def _take_each_step(self, relation: Relation, renames_cards: bool) -> list[Heap]:
        system, keys = self._system_for(renames_cards), [place.key for place in STEP.places()]
        steps = (dict(zip(keys, system.any_step(move), strict=True)) for move in range(len(STEPS)))
        twins = (relation.twin(system.anywhere | step) for step in steps)
        return [system.take(twin, *cells_of(twin, STEP))[0] for twin in twins]

    @cached_property
    def _basics(self) -> Induction:
        parts = [BOUNDS, *as_invariants(*invariants.SYMMETRIC)]
        return Induction(self.context, parts, explains=False).run()

    @cached_property
    def _supply(self) -> Induction:
        parts = [*as_invariants(*invariants.SUPPLY), *conjuncts_of([CARD_COUNTS])]
        return Induction(self.context, parts, self._basics, explains=False).run()

    def _proves(
        self, goals: Iterable[Value], counts_cards: bool = False, in_bits: bool = False
    ) -> bool:
        return all(self._proved(list(goals), counts_cards, in_bits))

    def _proved(self, goals: list[Value], counts_cards: bool, in_bits: bool = False) -> list[bool]:
        """Of a step by a seat at the table, with a card of the game: the search tries no other."""
        system = self._system_for(in_bits)
        _, seat, card = cells_of(system.unknowns(STEP), STEP)
        premises = [within(0, seat, self._players), within(0, card, KINDS)]
        for part in (self._supply if counts_cards else self._basics).proved(self._players):
            if part.is_invariant:
                premises.append(system.premise(part))
            else:
                premises += [implies(system.event(x)[1], system.goal(part, x)) for x in STEPS]
        return follows(premises, goals, _EFFORT)


def about_state(system: TransitionSystem, claim: Claim, heap: Heap) -> list[Value]:
    """Whether all that is claimed `always` is true, and then whether each `sometimes` is not."""
    parts = conjuncts_of([claim])
    always = all_of(system.holds(part, heap) for part in parts if part.kind == "always")
    return [always, *(system.holds(part, heap) for part in parts if part.kind == "sometimes")]


def about_step(system: TransitionSystem, claim: Claim, heap: Heap) -> Value:
    parts = (part for part in conjuncts_of([claim]) if not part.is_invariant)
    in_bounds = heap[IN_BOUNDS] if claim.take_notes else True
    return all_of([in_bounds, *(system.holds(part, heap) for part in parts)])


def citations_read(values: Iterable[Value], state: str) -> list[int]:
    """The clauses of which the values ask whether the step that led to this state applied them."""
    names = (name.rpartition(".") for name in variables_in(*values))
    return sorted(int(number) for field, _, number in names if field == f"{state}.cited")


def _cone_of_influence(keys: Iterable[str], taken: Sequence[Heap]) -> set[str]:
    """These keys, and every field of the game from which some steps lead to them."""
    cone = list(keys)
    for key in cone:
        names = variables_in(*(cell for heap in taken for cell in cells_at(heap, key)))
        fields = {".".join(name.split(".")[:2]) for name in names if name.startswith("game.")}
        cone += sorted(fields - {*cone})
    return {*cone}


def _with_cards_in_bits(name: str, kind: type[int]) -> Value:
    record, _, rest = name.partition(".")
    if name == STEP.place("card").key:
        return _one_of(name, range(KINDS))
    if record == GAME.name and GAME.place(rest.partition(".")[0]).field.holds == "card":
        return _one_of(name, range(NO_CARD, KINDS))
    return variable(name, kind)


def _one_of(name: str, values: Sequence[int]) -> Value:
    """An unknown that is made of booleans."""
    if not values[1:]:
        return values[0]
    choice = variable(f"{name}.bit{(len(values) - 1).bit_length()}", bool)
    return ite(choice, _one_of(name, values[::2]), _one_of(name, values[1::2]))
