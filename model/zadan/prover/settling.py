"""Settling conjectures, by the cheapest means that will do: a proof for each, or a game."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from zadan.claims.claim import Claim
from zadan.prover.conjuncts import BOUNDS, Conjecture, conjectures_of, with_foundations
from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import GameSearch
from zadan.prover.induction import Induction, InductionFailure, ProofContext
from zadan.prover.inference import strengthen
from zadan.prover.results import Doubt, FoundGame, Outcome
from zadan.prover.scope import Scope, includes, widest
from zadan.prover.system import START, STEPS
from zadan.search.traces import Draft

# Settling conjectures, by the cheapest means that will do: a proof for each, or a game.

# Moves of play, for each stage of a search.
MOST_MOVES = 32_000
FEWEST_MOVES = 2_000


class Settlement:
    """A conjecture with no `failures` is proved, and one with `games` is disproved."""

    def __init__(self, induction: Induction, conjectures: Sequence[Conjecture]) -> None:
        self.context, self.induction = induction.context, induction
        self.failures = {each: failures_of(each, induction.failures) for each in conjectures}
        self.games: dict[Conjecture, list[FoundGame]] = {each: [] for each in conjectures}
        self.invariants: dict[Conjecture, dict[int, tuple[str, ...]]] = {}  # that were inferred

    def unsettled(self) -> list[Conjecture]:
        return [each for each, found in self.games.items() if self.failures[each] and not found]

    def search_quickly(self, moves: int) -> None:
        """A game for each set of readings under which an induction failed."""
        for conjecture in self._counted(self.unsettled(), "looking for games"):
            found = self.games[conjecture]
            for hint in self._hints(conjecture):
                if found and conjecture.claim.sometimes:
                    break
                # One game settles the verdict. Further ones only say more about the readings.
                game = GameSearch(conjecture, hint, FEWEST_MOVES if found else moves).quick()
                readings = game.opening.profile.readings if game else {}
                if game and not any(includes(each.readings, readings) for each in found):
                    found.append(game)

    def strengthen(self) -> None:
        """Infer invariants, and try the induction again with them."""
        wanting = [each for each in self.unsettled() if self._hints(each)]
        found = {each: strengthen(self.induction, each) for each in wanting}
        for conjecture, result in found.items():
            if result.obstacle and not all(each.readings for each in self.failures[conjecture]):
                self.failures[conjecture] = [result.obstacle]
            if result.disproof:
                self._keep(conjecture, result.disproof)

        helped = {each: result.part for each, result in found.items() if result.part}
        parts = [part for each, helper in helped.items() for part in (*each.parts, helper)]
        self.induction = Induction(self.context, parts, self.induction).run()
        for conjecture in helped:
            self.failures[conjecture] = failures_of(conjecture, self.induction.failures)
            if not self.failures[conjecture]:
                self.invariants[conjecture] = found[conjecture].invariants

    def search_deeply(self, moves: int, among: Container[Conjecture] | None = None) -> None:
        chosen = [each for each in self.unsettled() if among is None or each in among]
        for conjecture in self._counted(chosen, "looking for long games"):
            for hint in self._hints(conjecture)[:1]:
                if game := GameSearch(conjecture, hint, moves).deep():
                    self.games[conjecture].append(game)

    def _keep(self, conjecture: Conjecture, draft: Draft) -> None:
        """A game that was found by the way."""
        for hint in self._hints(conjecture):
            if includes(hint.failure.readings, draft.opening.profile.readings):
                game = GameSearch(conjecture, hint, MOST_MOVES).finished(draft)
                self.games[conjecture] = [game] if game else []
                return

    def _hints(self, conjecture: Conjecture) -> list[Counterexample]:
        """One for each set of readings, the nearest to the scope's own profile first."""
        failures = [each for each in self.failures[conjecture] if each.values is not None]
        sets = widest(each.readings for each in failures)
        chosen = [next(each for each in failures if each.readings == readings) for readings in sets]
        hints = [Counterexample(self.context.scope, each) for each in chosen]
        return sorted(hints, key=lambda hint: len(hint.changes()))

    def _counted(self, conjectures: Sequence[Conjecture], task: str) -> Iterator[Conjecture]:
        for done, conjecture in enumerate(conjectures):
            self.context.progress(task, done, len(conjectures))
            yield conjecture


def failures_of(
    conjecture: Conjecture, failures: Sequence[InductionFailure]
) -> list[InductionFailure]:
    return [each for each in failures if each.part in conjecture.parts]


def settle_built_in(induction: Induction, conjectures: Sequence[Conjecture]) -> Settlement:
    """One broken rule makes many of these fail, so they share one budget."""
    settlement = Settlement(induction, conjectures)
    if any(each.values is None and each.part.is_invariant for each in induction.failures):
        settlement.search_quickly(FEWEST_MOVES)  # most failures come of the premise given up
        return settlement
    for search in (settlement.search_quickly, settlement.search_deeply):
        share = 2 * MOST_MOVES // max(len(settlement.unsettled()), 2)
        search(max(share, 2 * FEWEST_MOVES))
    return settlement


def settle(
    context: ProofContext,
    conjectures: Sequence[Conjecture],
    base: Induction,
    likely_false: Container[Conjecture] = (),
) -> Settlement:
    """Each has a budget of its own, so that no verdict depends on how many others there are.

    Inferring invariants takes longest when there are none, so for the `likely_false` it comes last.
    """
    parts = [part for conjecture in conjectures for part in conjecture.parts]
    settlement = Settlement(Induction(context, parts, base).run(), conjectures)
    settlement.search_quickly(MOST_MOVES)
    settlement.search_deeply(MOST_MOVES, likely_false)
    settlement.strengthen()
    settlement.search_deeply(MOST_MOVES, [each for each in conjectures if each not in likely_false])
    return settlement


# From what was proved and what was found to a verdict on each claim.


class Verdicts:
    def __init__(self, base: Induction, *settlements: Settlement) -> None:
        self.scope = base.context.scope
        self.failures = {key: value for each in settlements for key, value in each.failures.items()}
        self.games = {key: value for each in settlements for key, value in each.games.items()}
        self.invariants = {k: v for each in settlements for k, v in each.invariants.items()}
        self._base = base
        # The terms stand for the rules only while every index is in bounds.
        self.shared = [_doubt(self.scope, each) for each in base.failures if each.part == BOUNDS]
        self.shared += _doubts_of_vacuity(base)

    def outcome(self, claim: Claim) -> Outcome:
        refutations: list[FoundGame] = []
        invariants: dict[int, tuple[str, ...]] = {}
        witnesses, never_true, doubts = [], [], list(self._doubts_of_foundations(claim))
        for conjecture in conjectures_of([claim]):
            games = self.games.get(conjecture, [])
            for players, more in self.invariants.get(conjecture, {}).items():
                invariants[players] = (*invariants.get(players, ()), *more)
            if conjecture.claim.sometimes and games:
                witnesses.append(games[0])
            elif not conjecture.claim.sometimes:
                refutations += games
                doubts += self._doubts(conjecture)
            elif unproved := self._doubts(conjecture):
                doubts.append(replace(unproved[0], readings={}))  # it is not proved for the rest
            else:
                never_true.append(conjecture.parts[0].function.__name__)
        kept = _distinct(self.shared if claim == BOUNDS.claim else doubts, refutations)
        return Outcome(
            claim.id, tuple(refutations), kept, tuple(witnesses), tuple(never_true), invariants
        )

    def _doubts(self, conjecture: Conjecture) -> list[Doubt]:
        failures = self.failures.get(conjecture)
        if failures is None:  # a lemma, for which no game is sought
            failures = failures_of(conjecture, self._base.failures)
        # Reading a counterexample takes time, and only one for each set of readings is shown.
        first = {tuple(each.readings.items()): each for each in reversed(failures)}
        return [_doubt(self.scope, each) for each in reversed(first.values())] + self.shared

    def _doubts_of_foundations(self, claim: Claim) -> Iterator[Doubt]:
        for conjecture in conjectures_of(with_foundations(claim.rests_on)):
            if not conjecture.claim.sometimes:
                yield from self._doubts(conjecture)


def _distinct(doubts: Sequence[Doubt], refutations: Sequence[FoundGame]) -> tuple[Doubt, ...]:
    """One doubt for each set of readings that is neither proved nor refuted."""
    settled, kept = [refutation.readings for refutation in refutations], []
    for doubt in sorted(doubts, key=lambda each: len(each.readings)):
        if not any(includes(wider, doubt.readings) for wider in settled):
            settled.append(doubt.readings)
            kept.append(doubt)
    return tuple(kept)


def _doubt(scope: Scope, failure: InductionFailure) -> Doubt:
    part = BOUNDS.claim.id if failure.part == BOUNDS else failure.part.function.__name__
    if failure.values is None:
        reason = f"the solver ran out of time or effort on case {failure.case}"
        return Doubt(failure.readings, part, reason, failure.players)

    counterexample = Counterexample(scope, failure)
    if place := counterexample.stray_index():
        reason = f"an index can be out of bounds at {place}"
    elif failure.case == START:
        reason = "it does not hold at the start"
    elif failure.part.kind == "sometimes":
        reason = f"the step `{failure.case}` makes it true, from a state that may be unreachable"
    else:
        reason = (
            f"induction fails on the step `{failure.case}`, from a state that may be unreachable"
        )
    return Doubt(failure.readings, part, reason, failure.players, counterexample.shown())


def _doubts_of_vacuity(induction: Induction) -> Iterator[Doubt]:
    """A small house deck can rule a kind of step out. With the real deck each must be possible."""
    has_house_deck = induction.context.scope.profile.deck is not None
    for (players, case), answer in sorted(induction.premises.items()):
        if answer == "unknown":
            reason = f"the solver ran out of time or effort showing that case {case} is possible"
            yield Doubt({}, "no-vacuous-proof", reason, players)
        elif answer == "unsat" and not (case in STEPS and has_house_deck):
            yield Doubt({}, "no-vacuous-proof", f"no {case} is possible in any state", players)
