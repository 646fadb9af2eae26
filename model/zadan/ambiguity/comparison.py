"""Any two profiles, side by side."""

import pickle
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from importlib.metadata import version

from zadan import cache
from zadan.ambiguity.decisions import Decision, Pair, decide
from zadan.ambiguity.effects import (
    Effects,
    Samples,
    affordable_games,
    effects_of,
    placebo_of,
    sample,
)
from zadan.progress import Progress
from zadan.prover.prove import prove
from zadan.prover.results import Proof
from zadan.prover.scope import Scope
from zadan.simulation.statistics import Estimate

_MOVES_IN_ALL = 30_000_000


@dataclass(frozen=True)
class Comparison:
    decision: Decision
    proofs: tuple[Proof, Proof]  # of the claims, under each
    samples: Samples
    placebo: Estimate
    effects: Effects


def compare(
    pair: Pair, players: Sequence[int], executor: Executor, progress: Progress
) -> Comparison:
    # One process compiles the simulation while the others go on.
    affordable = executor.submit(affordable_games, pair, players, _MOVES_IN_ALL)
    [decision] = decide([pair], players, executor, progress)
    proofs = {
        profile: _kept_proof(Scope(tuple(players), profile), executor, progress)
        for profile in dict.fromkeys(pair)
    }
    samples = sample(pair, players, affordable.result(), executor, progress)
    placebo = placebo_of(samples)
    effects = effects_of(samples, *pair, placebo)
    return Comparison(decision, (proofs[pair.a], proofs[pair.b]), samples, placebo, effects)


def _kept_proof(scope: Scope, executor: Executor, progress: Progress) -> Proof:
    """A designer tries many variants against the same rules, and those need proving only once."""
    key = cache.key_of(scope, version("z3-solver"))
    if (kept := cache.load("proofs", key)) is None:
        kept = pickle.dumps(prove(scope, executor=executor, progress=progress))
        cache.store("proofs", key, kept)
    proof: Proof = pickle.loads(kept)
    return proof
