"""How often one changed reading gives a game another winner: `impact` in report.json.

Each game is played again under the other reading with the same random numbers. In the *free*
replay the piles soon differ. In the *scripted* one each seat draws what it drew the first time.
Any early difference re-rolls the winner even so, which is why `effects` ranks the questions.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from zadan.ambiguity.questions import Change, changes_to
from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.simulation.play import Outcomes, Series, blank_scripts, play_batch
from zadan.simulation.statistics import Estimate, Sample, mean, share
from zadan.workers import stream

# Not the counter: a scripted pile would mislead it.
POLICY = "sensible"
SEED = 0


@dataclass(frozen=True)
class TableImpact:
    """What one reading does at one table, in place of the profile's own. Shares are of games."""

    players: int
    comes_up: Estimate  # another move is made, or a move has another result
    changes_winner: Estimate  # the outcome differs, though every seat is dealt the same eggs
    with_luck: Estimate  # the outcome differs, when the cards may fall differently too
    extra_rounds: Estimate
    stuck: Estimate
    cut_off: int


@dataclass(frozen=True)
class Baseline:
    """The games under the profile itself."""

    players: int
    rounds: Estimate
    stuck: Estimate
    cut_off: int


@dataclass(frozen=True)
class Impact:
    games: int  # for each reading and table
    baselines: tuple[Baseline, ...]
    tables: dict[Change, tuple[TableImpact, ...]]

    def weight(self, change: Change) -> Estimate:
        """`changes_winner` over all the tables together."""
        tables = self.tables[change]
        changed = sum(round(table.changes_winner.value * self.games) for table in tables)
        return share(Sample(self.games * len(tables), changed, changed))


def measure_impact(
    profile: Profile, players: Sequence[int], games: int, executor: Executor, progress: Progress
) -> Impact:
    series = [Series(profile, (POLICY,) * count, SEED) for count in players]
    results = []
    for result in stream(executor, partial(_measure_table, games), series):
        results.append(result)
        progress("replaying games under other readings", len(results), len(series))
    by_change = {each: tuple(tables[each] for _, tables in results) for each in changes_to(profile)}
    return Impact(games, tuple(baseline for baseline, _ in results), by_change)


def _measure_table(games: int, series: Series) -> tuple[Baseline, dict[Change, TableImpact]]:
    numbers = np.arange(games, dtype=np.int64)
    first = play_batch(series, numbers, fingerprints=True)
    scripts = blank_scripts(games, first["rounds"].max(), series.players)
    play_batch(series, numbers, scripts)

    tables = {}
    for change in changes_to(series.profile):
        changed = replace(series, profile=change.to(series.profile))
        free = play_batch(changed, numbers, fingerprints=True)
        parted = free["fingerprint"] != first["fingerprint"]
        scripted = free.copy()  # where the games never part, it has drawn the same eggs already
        scripted[parted] = play_batch(changed, numbers[parted], scripts[parted])
        tables[change] = TableImpact(
            series.players,
            comes_up=share(Sample.of(parted)),
            changes_winner=share(Sample.of(_ends_otherwise(first, scripted))),
            with_luck=share(Sample.of(_ends_otherwise(first, free))),
            extra_rounds=mean(Sample.of(free["rounds"] - first["rounds"])),
            stuck=share(Sample.of(free["stuck"])),
            cut_off=Sample.of(free["cut_off"]).total,
        )
    rounds, stuck, cut_off = (Sample.of(first[name]) for name in ("rounds", "stuck", "cut_off"))
    return Baseline(series.players, mean(rounds), share(stuck), cut_off.total), tables


def _ends_otherwise(one: Outcomes, other: Outcomes) -> NDArray[np.bool_]:
    other_winners = (one["winners"] != other["winners"]).any(axis=1)
    return np.asarray(other_winners | (one["stuck"] != other["stuck"]))
