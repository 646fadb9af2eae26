"""From what was proved and what was found to a verdict on each claim."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from zadan.claims.claim import Claim
from zadan.prover.counterexamples import Counterexample
from zadan.prover.induction import Induction, InductionFailure
from zadan.prover.obligations import START, STEPS
from zadan.prover.parts import BOUNDS, Conjecture, conjectures_of, with_foundations
from zadan.prover.results import Doubt, FoundGame, Outcome
from zadan.prover.scope import Scope, includes
from zadan.prover.settling import Settlement, failures_of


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
