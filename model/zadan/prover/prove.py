"""Proving claims, from end to end.

The built-in claims and lemmas are proved by one induction. A user's claims get a second, which
assumes what the first has proved. Whatever either leaves open goes to `settling`, and a claim has
its verdict as soon as its own conjectures, and those of the claims that it rests on, are settled.
"""

import linecache
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

from zadan.claims.claim import Claim
from zadan.claims.invariants import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.output import prepare_folder, write_into
from zadan.progress import Progress, silent
from zadan.prover.conjuncts import (
    BOUNDS,
    Conjecture,
    conjectures_of,
    conjuncts_of,
    with_foundations,
)
from zadan.prover.game_search import Effort
from zadan.prover.induction import Induction, ProofContext
from zadan.prover.inference import as_conjunct
from zadan.prover.obligations import Count, counting, remembered
from zadan.prover.reach import reach
from zadan.prover.results import Outcome, Proof
from zadan.prover.scope import Scope
from zadan.prover.settling import (
    DEEP,
    QUICK,
    SAMPLE,
    Finding,
    Stage,
    failures_of,
    settle,
)
from zadan.prover.system import CASES, bears_on
from zadan.prover.vacuity import unreached_conditions
from zadan.prover.verdicts import Verdicts
from zadan.search.traces import Draft
from zadan.symbolic.solvers import SolverChoice

_BUILT_IN = with_foundations((*LEMMAS, *EVERY_CLAIM))
_STAGES = (Stage(QUICK), Stage(DEEP, infers=True))


def prove(
    scope: Scope,
    claims: Sequence[Claim] = EVERY_CLAIM,
    *,
    executor: Executor | None = None,
    solver: str = "z3",
    timeout: float | None = None,
    progress: Progress = silent,
    reachability: bool = False,
    smtlib: Path | None = None,
    witnesses: Sequence[Draft] = (),
    on_verdict: Callable[[Outcome], None] = lambda _: None,
) -> Proof:
    """Prove or refute each claim, and tell `on_verdict` of each as soon as it is settled.

    `timeout` is in seconds, for each obligation. The obligations are written to the folder
    `smtlib`, if there is one. The `witnesses`, games of the scope, are tried before any search.
    """
    context = ProofContext(scope, executor, SolverChoice(solver, timeout), progress)
    told: set[str] = set()

    def tell(outcome: Outcome) -> None:
        told.add(outcome.id)
        on_verdict(outcome)

    with counting() as count:
        run = partial(_prove, context, claims, witnesses, reachability, smtlib, tell, count)
        inputs = ("proof", scope, claims, witnesses, reachability, _texts_of(claims))
        proof = run() if smtlib else remembered(inputs, run, context.solver)
    if not told:
        proof = replace(proof, claims=tuple(replace(x, is_cached=True) for x in proof.claims))
        for outcome in proof.claims:
            on_verdict(outcome)
    return replace(proof, solved=count.solved, cached=count.cached)


def _texts_of(claims: Sequence[Claim]) -> list[object]:
    """Warnings name lines, so a proof is stale even if a comment has moved them."""
    files = {part.__code__.co_filename for claim in claims for _, part in claim.parts}
    return [(file, linecache.getlines(file)) for file in sorted(files)]


def _prove(
    context: ProofContext,
    claims: Sequence[Claim],
    witnesses: Sequence[Draft],
    reachability: bool,
    smtlib: Path | None,
    tell: Callable[[Outcome], None],
    count: Count,
) -> Proof:
    if smtlib:
        prepare_folder(smtlib, "*.*-players.*.smt2")
    base = Induction(context, [BOUNDS, *conjuncts_of(_BUILT_IN)]).run()
    verdicts, outcomes = Verdicts(base), dict[Claim, Outcome]()

    def record(findings: Iterator[tuple[Conjecture, Finding]]) -> None:
        for conjecture, finding in findings:
            verdicts.findings[conjecture] = finding
            for claim in claims:
                if claim not in outcomes and verdicts.is_ready(claim):
                    solved, cached = count.of(claim.id)
                    is_cached = bool(cached) and not solved and not verdicts.is_new(claim)
                    outcomes[claim] = replace(verdicts.outcome(claim), is_cached=is_cached)
                    tell(outcomes[claim])

    asked = conjectures_of(claim for claim in claims if claim in _BUILT_IN)
    record(settle(base, conjectures_of(x for x in _BUILT_IN if x not in claims), stages=()))
    record(settle(base, asked, _stages_for_built_in(base, asked), lambda _: witnesses))
    own = [claim for claim in with_foundations(claims) if claim not in _BUILT_IN]
    induction = Induction(context, conjuncts_of(own), base).run()
    record(settle(induction, conjectures_of(own), _STAGES, lambda _: witnesses))

    if smtlib:
        _write_obligations(smtlib, base, induction, verdicts)
    helpers = [BOUNDS.claim, *(claim for claim in (*_BUILT_IN, *own) if claim not in claims)]
    parts = [*base.parts, *induction.parts]
    cases = {(part.claim.id, case) for part in parts for case in CASES if bears_on(case, part)}
    return Proof(
        context.scope,
        context.solver.name,
        claims=tuple(outcomes[claim] for claim in claims),
        lemmas=tuple(map(verdicts.outcome, helpers)),
        obligations=len(context.scope.players) * len(cases),
        impossible_steps=tuple(sorted(k for k, v in base.premises.items() if v == "unsat")),
        warnings=tuple(unreached_conditions(induction, own)),
        reachability=tuple(reach(base)) if reachability else None,
    )


def _stages_for_built_in(base: Induction, asked: Sequence[Conjecture]) -> list[Stage]:
    """Their lemmas are written out, so none is inferred.

    One broken rule makes many of them fail, if only for want of a premise, so they share a budget.
    """
    stages = [Stage(SAMPLE)]
    failing = sum(bool(failures_of(each, base)) for each in asked)
    if failing and all(each.values is not None for each in base.failures):
        stages.append(Stage(Effort(beam=DEEP.beam // max(2 * failing, 4))))
    return stages


def _write_obligations(folder: Path, base: Induction, own: Induction, verdicts: Verdicts) -> None:
    """A claim that needed inferred invariants is written with them."""
    found = [(each, x.invariants) for each, x in verdicts.findings.items() if x.invariants]
    if inferred := [as_conjunct(base.context, *each) for each in found]:
        own = Induction(base.context, [*own.parts, *inferred], base).run()
    inductions = {part.claim.id: each for each in (base, own) for part in each.parts}
    tables = base.context.scope.players
    for done, players in enumerate(tables):
        base.context.progress("writing obligations", done, len(tables))
        texts = {
            f"{claim}.{players}-players.{case}.smt2": text
            for (claim, induction), case in product(inductions.items(), CASES)
            if (text := induction.smtlib(players, case, claim))
        }
        write_into(folder, texts)
