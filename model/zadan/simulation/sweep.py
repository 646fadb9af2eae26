"""Measuring every variant of a grid: the work of `zadan sweep`.

Each row is one `Experiment`, and all have one seed, so a difference between two rows is mostly the
rules' doing. The proofs about dead ends share the workers with the games.
"""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import product
from typing import NamedTuple

from zadan.progress import Progress, lasting
from zadan.simulation.dead_ends import NeverStuck, never_stuck
from zadan.simulation.grid import Variant
from zadan.simulation.measures import LENGTHS, Experiment, estimate, run_experiment
from zadan.simulation.play import Series
from zadan.simulation.policies import BuiltIn, PolicySpec
from zadan.simulation.statistics import Estimate, percentiles
from zadan.simulation.summary import simulate
from zadan.verdict import Verdict
from zadan.workers import stream

_GAMES_FOR_AN_AUDIT = 300
_PROVING = "seeking dead ends"


class Row(NamedTuple):
    variant: Variant
    experiment: Experiment
    measures: dict[str, Estimate]
    quantiles: dict[str, dict[int, int]]
    never_stuck: NeverStuck


def audit(variants: Sequence[Variant], players: int) -> int:
    """Check the built-in claims at both ends of the grid, and say on how many games.

    Raises `RulesBroken`.
    """
    ends = dict.fromkeys((variants[0].profile, variants[-1].profile))
    series = (Series(profile, (BuiltIn("sensible"),) * players, 0) for profile in ends)
    return sum(simulate(each, _GAMES_FOR_AN_AUDIT, audit=True).audited for each in series)


def sweep(
    variants: Sequence[Variant],
    tables: Sequence[int],
    games: dict[PolicySpec, int],
    seed: int,
    executor: Executor,
    progress: Progress,
) -> list[Row]:
    """`games` has each policy, and how many games it plays in each of its rows."""
    cells = [
        (variant, Experiment(variant.profile, players, policy, seed, games[policy]))
        for variant, players, policy in product(variants, tables, games)
    ]
    profiles = [variant.profile for variant in variants]
    with lasting(_PROVING):  # with one job, they are done here
        proofs = {players: executor.submit(never_stuck, profiles, players) for players in tables}
    figures = []
    progress("rows", 0, len(cells))
    for each in stream(executor, _measure, (experiment for _, experiment in cells)):
        figures.append(each)
        progress("rows", len(figures), len(cells))
    with lasting(_PROVING):
        dead_ends = {players: proof.result() for players, proof in proofs.items()}

    rows = []
    for (variant, experiment), (measures, quantiles) in zip(cells, figures, strict=True):
        found = dead_ends[experiment.players][variant.profile]
        if measures["stuck"].value and found.verdict != Verdict.REFUTED:
            found = NeverStuck(Verdict.REFUTED)
        rows.append(Row(variant, experiment, measures, quantiles, found))
    return rows


def _measure(experiment: Experiment) -> tuple[dict[str, Estimate], dict[str, dict[int, int]]]:
    samples = run_experiment(experiment)
    lengths = {name: Counter(samples[name].part.astype(int).tolist()) for name in LENGTHS}
    return (
        {name: estimate(name, sample) for name, sample in samples.items()},
        {name: percentiles(counts) for name, counts in lengths.items()},
    )
