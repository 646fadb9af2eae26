"""From what the induction left unproved to a verdict on each claim."""

from collections.abc import Sequence

from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.progress import Progress
from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import STEPS_FOR_A_SOLVER, Breaking, find_game
from zadan.prover.induction import Failure
from zadan.prover.obligations import BOUNDS, START, parts_of
from zadan.prover.results import Doubt, Outcome, Refutation
from zadan.prover.scope import Readings, Scope, includes, widest
from zadan.search.playthrough import Playthrough

# Effort, in steps of play: for all the claims together, and the most for one.
_ALL_STEPS = 120_000
_MOST_STEPS = 60_000
_FEWEST_STEPS = 2_500


def refute(
    scope: Scope, claims: Sequence[Claim], failures: Sequence[Failure], progress: Progress
) -> dict[str, list[Refutation]]:
    """A game for each claim and set of readings under which its induction failed, where found."""
    suspects = [(claim, hints) for claim in claims if (hints := _hints(scope, claim, failures))]
    steps = min(max(_ALL_STEPS // max(len(suspects), 1), STEPS_FOR_A_SOLVER), _MOST_STEPS)
    if any(each.values is None and each.part.is_invariant for each in failures):
        steps = _FEWEST_STEPS  # most failures then come of the premise that timed out

    found: dict[str, list[Refutation]] = {}
    for done, (claim, hints) in enumerate(suspects):
        progress("looking for games", done, len(suspects))
        for hint in hints:
            # One game settles the verdict. Further ones only say more about the readings.
            run = find_game(claim, hint, steps if hint is hints[0] else _FEWEST_STEPS)
            if run and not _is_explained(run, found.get(claim.id, ())):
                found.setdefault(claim.id, []).append(_confirmed(claim, hint.failure.readings, run))
    return found


def _is_explained(run: Playthrough[Breaking], refutations: Sequence[Refutation]) -> bool:
    """A game that has readings already known to break the claim shows nothing about its others."""
    return any(includes(each.readings, run.opening.profile.readings) for each in refutations)


def _hints(scope: Scope, claim: Claim, failures: Sequence[Failure]) -> list[Counterexample]:
    """One for each set of readings, the nearest to the scope's own profile first."""
    hints = [
        Counterexample(scope, each, each.values)
        for each in failures
        if each.part.claim == claim.id and each.values is not None
    ]
    sets = widest(hint.failure.readings for hint in hints)
    chosen = [next(hint for hint in hints if hint.failure.readings == each) for each in sets]
    return sorted(chosen, key=lambda hint: len(hint.changes()))


def _confirmed(claim: Claim, readings: Readings, run: Playthrough[Breaking]) -> Refutation:
    """What is shown is what a fresh table and a fresh monitor make of the game."""
    moves, monitor = tuple(run.moves), Monitor(run.opening, [claim])
    for played in moves:
        monitor.follow(played)
    name = monitor.breaches[claim.id].part
    part = next(each for each in parts_of([claim]) if each.function.__name__ == name)
    return Refutation(readings, name, part.statement, run.opening, moves)


def outcome(
    scope: Scope,
    claim: str,
    failures: Sequence[Failure],
    refutations: Sequence[Refutation],
    shared_doubts: Sequence[Doubt],
) -> Outcome:
    """One doubt for each set of readings that is neither proved nor refuted."""
    doubts = [doubt_of(scope, failure) for failure in failures if failure.part.claim == claim]
    settled = [refutation.readings for refutation in refutations]
    kept = []
    for doubt in sorted([*doubts, *shared_doubts], key=lambda each: len(each.readings)):
        if not any(includes(wider, doubt.readings) for wider in settled):
            settled.append(doubt.readings)
            kept.append(doubt)
    return Outcome(claim, tuple(refutations), tuple(kept))


def doubt_of(scope: Scope, failure: Failure) -> Doubt:
    part = BOUNDS.claim if failure.part == BOUNDS else failure.part.function.__name__
    if failure.values is None:
        reason = f"the solver ran out of time on case {failure.case}"
        return Doubt(failure.readings, part, reason, failure.players)

    counterexample = Counterexample(scope, failure, failure.values)
    if place := counterexample.stray_index():
        reason = f"an index can be out of bounds at {place}"
    elif failure.case == START:
        reason = "it does not hold at the start"
    else:
        reason = (
            f"induction fails on the step `{failure.case}`, from a state that may be unreachable"
        )
    return Doubt(failure.readings, part, reason, failure.players, counterexample.shown())
