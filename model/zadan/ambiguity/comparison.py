"""Any two profiles side by side: whether they are the same game, what holds, and how they play."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from zadan.ambiguity.decisions import Decision, Pair, decide
from zadan.ambiguity.effects import Effects, effects_of
from zadan.ambiguity.sampling import Design, affordable_games, sample
from zadan.ambiguity.tournament import Tournament, hold_tournament
from zadan.progress import Progress
from zadan.prover.prove import prove
from zadan.prover.results import Proof
from zadan.prover.scope import Scope
from zadan.simulation.policies import PANEL_POLICIES, PolicySpec

_MOVES_IN_ALL = 24_000_000


@dataclass(frozen=True)
class Comparison:
    decision: Decision
    proofs: tuple[Proof, ...]  # of the claims, under each
    design: Design
    effects: Effects
    placebo: Effects  # of A against itself, with other random numbers
    tournaments: tuple[Tournament, ...]  # under each, if the panel plays


def compare(
    pair: Pair,
    players: tuple[int, ...],
    executor: Executor,
    progress: Progress,
    policies: Sequence[PolicySpec] = (),
    games: int | None = None,
) -> Comparison:
    """With no `policies` the panel plays, and with no `games` as many are played as are cheap."""
    playing = tuple(dict.fromkeys(policies or PANEL_POLICIES))
    # This compiles the simulation, which one process does while the others go on.
    affordable = executor.submit(affordable_games, pair, playing, players, _MOVES_IN_ALL)
    [decision] = decide([pair], players, executor, progress)
    design = Design(playing, players, games or affordable.result())
    # Before the proofs, so that a fault in a user's policy is soon met.
    samples = sample(pair, design, executor, progress)
    a, b = (samples.by_profile[each] for each in pair)
    sides = dict.fromkeys(pair)
    tournaments = {
        each: hold_tournament(each, players, design.games, executor, progress)
        for each in (() if policies else sides)
    }
    proofs = {
        each: prove(Scope(players, each), executor=executor, progress=progress) for each in sides
    }
    return Comparison(
        decision,
        tuple(proofs[each] for each in pair),
        design,
        effects_of(design, a, b),
        effects_of(design, a, samples.placebo),
        tuple(tournaments[each] for each in pair if tournaments),
    )
