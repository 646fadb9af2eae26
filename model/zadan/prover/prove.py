"""Proving claims, from end to end."""

from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import product
from pathlib import Path

from zadan.claims.claim import Claim
from zadan.claims.invariants import LEMMAS
from zadan.claims.registry import EVERY_CLAIM
from zadan.output import prepare_folder, write_into
from zadan.progress import Progress, silent
from zadan.prover.conjuncts import BOUNDS, Conjunct, conjectures_of, conjuncts_of, with_foundations
from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import GameSearch
from zadan.prover.induction import Induction, ProofContext
from zadan.prover.reach import reach
from zadan.prover.results import Outcome, Proof
from zadan.prover.scope import Scope
from zadan.prover.settling import FEWEST_MOVES, Verdicts, settle, settle_built_in
from zadan.prover.system import CASES, bears_on
from zadan.prover.vacuity import unreached_conditions
from zadan.symbolic.solvers import SolverChoice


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
) -> Proof:
    """Prove or refute each claim. The built-in claims and lemmas are proved first, to lean on.

    `timeout` is in seconds, for each obligation. The obligations are written to the folder
    `smtlib`, if there is one.
    """
    context = ProofContext(scope, executor, SolverChoice(solver, timeout), progress)
    if smtlib:
        prepare_folder(smtlib, "*.*-players.*.smt2")
    built_in, base = _built_in(), _base(context).run()
    own = [claim for claim in with_foundations(claims) if claim not in built_in]
    settlement = settle(context, conjectures_of(own), base)
    if smtlib:
        _write_obligations(base, settlement.induction, smtlib)

    asked = conjectures_of(claim for claim in claims if claim in built_in)
    verdicts = Verdicts(base, settle_built_in(base, asked), settlement)
    helpers = [BOUNDS.claim, *(claim for claim in (*built_in, *own) if claim not in claims)]
    return Proof(
        scope,
        solver,
        claims=tuple(map(verdicts.outcome, claims)),
        lemmas=tuple(map(verdicts.outcome, helpers)),
        obligations=len(scope.players) * _obligations([BOUNDS, *conjuncts_of((*built_in, *own))]),
        impossible_steps=tuple(sorted(k for k, v in base.premises.items() if v == "unsat")),
        warnings=tuple(unreached_conditions(settlement.induction, own)),
        reachability=tuple(reach(base)) if reachability else None,
    )


def first_refuted(scope: Scope, claims: Sequence[Claim] = EVERY_CLAIM) -> Outcome | None:
    """The first of these built-in claims that a game refutes, as soon as one does."""
    base, untried = _base(ProofContext(scope)), conjectures_of(claims)
    for failure in base.failures_as_found():
        for conjecture in [each for each in untried if failure.part in each.parts]:
            untried.remove(conjecture)
            hint = Counterexample(scope, failure)
            if game := GameSearch(conjecture, hint, FEWEST_MOVES).quick():
                return Outcome(conjecture.claim.id, (game,))
    games = settle_built_in(base, conjectures_of(claims)).games.items()
    return next((Outcome(each.claim.id, tuple(found)) for each, found in games if found), None)


def _built_in() -> list[Claim]:
    return with_foundations((*LEMMAS, *EVERY_CLAIM))


def _base(context: ProofContext) -> Induction:
    return Induction(context, [BOUNDS, *conjuncts_of(_built_in())])


def _obligations(parts: Sequence[Conjunct]) -> int:
    return len({(part.claim.id, case) for part in parts for case in CASES if bears_on(case, part)})


def _write_obligations(base: Induction, own: Induction, folder: Path) -> None:
    """`own` is the last induction over the base, and has the exceptions of all before it."""
    counts = base.context.scope.players
    for done, players in enumerate(counts):
        base.context.progress("writing obligations", done, len(counts))
        texts = {}
        own_parts = [part for part in own.exceptions(players) if part not in base.parts]
        for name, (induction, parts) in product(CASES, [(base, base.parts), (own, own_parts)]):
            for claim in dict.fromkeys(part.claim.id for part in parts):
                if text := induction.smtlib(players, name, claim):
                    texts[f"{claim}.{players}-players.{name}.smt2"] = text
        write_into(folder, texts)
