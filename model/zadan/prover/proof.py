"""Proving claims, from end to end."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path

from zadan.claims.claim import Claim
from zadan.claims.lemmas import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.output import prepare_folder, write_files
from zadan.progress import Progress, silent
from zadan.prover.case_text import standalone
from zadan.prover.induction import Induction, exceptions_of
from zadan.prover.obligations import BOUNDS, CASES, STEPS, Cases, parts_of
from zadan.prover.results import Doubt, Outcome, Proof
from zadan.prover.scope import Scope
from zadan.prover.verdicts import doubt_of, outcome, refute
from zadan.symbolic.solvers import require_solver


def prove(
    scope: Scope,
    claims: Sequence[Claim] = EVERY_CLAIM,
    *,
    executor: Executor | None = None,
    solver: str = "z3",
    timeout: float = 60.0,
    progress: Progress = silent,
    smtlib: Path | None = None,
) -> Proof:
    """Prove or refute each claim. The built-in claims and lemmas are proved too, to lean on.

    `timeout` is in seconds, for each question put to the solver. The obligations are written to
    the folder `smtlib`, if there is one.
    """
    require_solver(solver)
    if smtlib:
        prepare_folder(smtlib)
    built_in = (*LEMMAS, *EVERY_CLAIM)
    helpers = [claim for claim in built_in if claim not in claims]
    together = [*built_in, *(claim for claim in claims if claim not in built_in)]
    induction = Induction(scope, parts_of(together), executor, solver, timeout, progress)
    induction.run()
    if smtlib:
        _write_obligations(induction, smtlib)

    failures = induction.all_failures()
    games = refute(scope, claims, failures, progress)
    # The terms stand for the rules only while every index is in bounds.
    shared = [doubt_of(scope, failure) for failure in failures if failure.part == BOUNDS]
    shared += _doubts_of_vacuity(induction)

    def judged(ids: Sequence[str]) -> tuple[Outcome, ...]:
        return tuple(outcome(scope, each, failures, games.get(each, ()), shared) for each in ids)

    return Proof(
        scope,
        solver,
        claims=judged([claim.id for claim in claims]),
        lemmas=judged([BOUNDS.claim, *(claim.id for claim in helpers)]),
        obligations=len(scope.players) * _obligations_per_table(together),
        impossible_steps=tuple(sorted(k for k, v in induction.premises.items() if v == "unsat")),
    )


def _obligations_per_table(claims: Sequence[Claim]) -> int:
    return len(CASES) + sum(len(STEPS) + bool(claim.always) for claim in claims)


def _doubts_of_vacuity(induction: Induction) -> Iterator[Doubt]:
    """A small house deck can rule a kind of step out. With the real deck each must be possible."""
    for (players, case), answer in sorted(induction.premises.items()):
        if answer == "unknown":
            reason = f"the solver ran out of time showing that case {case} is possible"
            yield Doubt({}, "no-vacuous-proof", reason, players)
        elif answer == "unsat" and (case not in STEPS or induction.scope.profile.deck is None):
            yield Doubt({}, "no-vacuous-proof", f"no {case} is possible in any state", players)


def _write_obligations(induction: Induction, folder: Path) -> None:
    claims = dict.fromkeys(part.claim for part in (BOUNDS, *induction.parts))
    for done, (players, failures) in enumerate(sorted(induction.failures.items())):
        induction.progress("writing obligations", done, len(induction.failures))
        cases, exceptions = (
            Cases(induction.scope, players, induction.parts),
            exceptions_of(failures),
        )
        files = {
            folder / f"{claim}.{players}-players.{case.name}.smt2": text
            for case in map(cases.case, CASES)
            for claim in claims
            if (text := standalone(case, claim, exceptions))
        }
        write_files(files)
