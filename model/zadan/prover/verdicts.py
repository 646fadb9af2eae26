"""From what was found of each conjecture to a verdict on each claim.

A claim is proved only if nothing that it depends on is left open: its own conjuncts, the claims
that it rests on, and two things that every proof needs. The rules must keep their indices in
bounds, or the terms do not stand for them. Each kind of step must be possible, or all is vacuous.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from zadan.claims.claim import Claim
from zadan.prover.conjuncts import BOUNDS, Conjecture, conjectures_of, with_foundations
from zadan.prover.induction import Induction
from zadan.prover.results import FoundGame, Outcome, UnprovedObligation
from zadan.prover.scope import includes
from zadan.prover.settling import Finding, unproved_obligations
from zadan.prover.system import STEPS


class Verdicts:
    """`base` is the induction over the built-in claims. `findings` are added as they come."""

    def __init__(self, base: Induction) -> None:
        self.findings: dict[Conjecture, Finding] = {}
        self._players = min(base.context.scope.players)
        strays = [each for each in base.failures if each.part == BOUNDS]
        self._shared = [*unproved_obligations(base.context.scope, strays), *_vacuous_cases(base)]

    def is_ready(self, claim: Claim) -> bool:
        return all(each in self.findings for each in conjectures_of(with_foundations([claim])))

    def is_new(self, claim: Claim) -> bool:
        return any(self.findings[each].is_new for each in conjectures_of([claim]))

    def outcome(self, claim: Claim) -> Outcome:
        refutations, witnesses, never_true = list[FoundGame](), list[FoundGame](), list[str]()
        unproved = [] if claim.parts else list(self._shared)
        for conjecture in conjectures_of(with_foundations(claim.rests_on)):
            if not conjecture.claim.sometimes:
                unproved += (*self.findings[conjecture].unproved, *self._shared)
            elif not self.findings[conjecture].games:
                unproved.append(self._without_a_witness(conjecture))

        invariants: dict[int, tuple[str, ...]] = {}
        for conjecture in conjectures_of([claim]):
            finding = self.findings[conjecture]
            for players, more in finding.invariants.items():
                invariants[players] = (*invariants.get(players, ()), *map(str, more))
            left_open = (*finding.unproved, *self._shared)
            if not conjecture.claim.sometimes:
                refutations += finding.games
                unproved += left_open
            elif finding.games:
                witnesses.append(finding.games[0])
            elif left_open:
                unproved.append(replace(left_open[0], readings={}))  # so not "proved for the rest"
            else:
                never_true.append(conjecture.parts[0].function.__name__)
        doubts = _distinct(unproved, refutations)
        return Outcome(
            claim.id, tuple(refutations), doubts, tuple(witnesses), tuple(never_true), invariants
        )

    def _without_a_witness(self, conjecture: Conjecture) -> UnprovedObligation:
        reason = f"it rests on {conjecture.claim.id}, and no game was found that makes this true"
        return UnprovedObligation({}, conjecture.parts[0].function.__name__, reason, self._players)


def _distinct(
    unproved: Sequence[UnprovedObligation], refutations: Sequence[FoundGame]
) -> tuple[UnprovedObligation, ...]:
    """One for each set of readings that is neither proved nor refuted."""
    named, kept = [refutation.readings for refutation in refutations], []
    for obligation in sorted(unproved, key=lambda each: len(each.readings)):
        if not any(includes(wider, obligation.readings) for wider in named):
            named.append(obligation.readings)
            kept.append(obligation)
    return tuple(kept)


def _vacuous_cases(base: Induction) -> Iterator[UnprovedObligation]:
    """A small house deck can rule a kind of step out. With the real deck each must be possible."""
    has_house_deck = base.context.scope.profile.deck is not None
    for (players, case), answer in sorted(base.premises.items()):
        if answer == "unknown":
            reason = f"the solver ran out of time or effort showing that case {case} is possible"
            yield UnprovedObligation({}, "no-vacuous-proof", reason, players)
        elif answer == "unsat" and not (case in STEPS and has_house_deck):
            reason = f"no {case} is possible in any state"
            yield UnprovedObligation({}, "no-vacuous-proof", reason, players)
