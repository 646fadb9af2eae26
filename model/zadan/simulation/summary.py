"""Playing a series of games, and summing it up: the work of `zadan simulate`.

The games are split into tasks of a fixed size, and their tallies are added in order. So memory is
bounded, and the result is the same on any number of workers.
"""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from zadan.claims.claim import Claim
from zadan.progress import Progress, silent
from zadan.simulation.measures import LENGTHS, estimate, refuse_halted, samples_of
from zadan.simulation.monitoring import Auditor, ClaimShare, EventCounts, compile_claims
from zadan.simulation.play import OUTCOME, Series, play_batch, play_game
from zadan.simulation.statistics import Estimate, Totals, percentiles, share
from zadan.workers import stream

if TYPE_CHECKING:
    from zadan.prover.compiled_claims import CompiledMonitor

_GAMES_A_TASK = 2_500
_GAMES_A_TASK_IN_PYTHON = 50


@dataclass(frozen=True)
class Summary:
    games: int
    measures: dict[str, Estimate]
    totals: dict[str, int]  # of each measure, such as the moves played or the games stuck
    quantiles: dict[str, dict[int, int]]  # of the lengths
    wins: tuple[int, ...]  # by seat; a shared win counts for each winner
    win_shares: tuple[Estimate, ...]
    claims: tuple[ClaimShare, ...]
    audited: int  # games on which the built-in claims were checked


def simulate(
    series: Series,
    games: int,
    executor: Executor | None = None,
    progress: Progress = silent,
    *,
    claims: Sequence[Claim] = (),
    audit: bool = False,
) -> Summary:
    """The first `games` games of the series. With `audit`, it may raise `RulesBroken`."""
    monitor = compile_claims(claims, series.opening)
    size = _GAMES_A_TASK_IN_PYTHON if series.files else _GAMES_A_TASK
    tasks = (range(start, min(start + size, games)) for start in range(0, games, size))
    tally = _Tally()
    progress("games", 0, games)
    for more in stream(executor, partial(_tally, series, monitor, audit), tasks):
        tally.add(more)
        progress("games", tally.measures["moves"].games, games)

    wins = tuple(tally.wins[seat] for seat in range(series.players))
    return Summary(
        games=games,
        measures={name: estimate(name, totals) for name, totals in tally.measures.items()},
        totals={name: round(totals.part) for name, totals in tally.measures.items()},
        quantiles={name: percentiles(counts) for name, counts in tally.lengths.items()},
        wins=wins,
        win_shares=tuple(share(Totals.of_count(count, games)) for count in wins),
        claims=tally.events.shares(claims, monitor, series.opening, games) if monitor else (),
        audited=tally.audited,
    )


@dataclass
class _Tally:
    measures: dict[str, Totals] = field(default_factory=dict)
    lengths: dict[str, Counter[int]] = field(default_factory=dict)
    wins: Counter[int] = field(default_factory=Counter)  # by seat
    events: EventCounts = field(default_factory=EventCounts)
    audited: int = 0

    def add(self, other: "_Tally") -> None:
        for name, totals in other.measures.items():
            self.measures[name] = self.measures.get(name, Totals()) + totals
        for name, counts in other.lengths.items():
            self.lengths.setdefault(name, Counter()).update(counts)
        self.wins.update(other.wins)
        self.events.add(other.events)
        self.audited += other.audited


def _tally(
    series: Series, monitor: "CompiledMonitor | None", audit: bool, numbers: range
) -> _Tally:
    """One task. The auditor takes its sample from the first, and sees any game that halted."""
    auditor, events = Auditor(series.opening), EventCounts()
    is_sampled = audit and numbers.start == 0
    if monitor or is_sampled:
        outcomes = np.zeros(len(numbers), OUTCOME)
        for at, number in enumerate(numbers):
            game = play_game(series, number)
            outcomes[at] = game.outcome[0]
            if is_sampled:
                auditor.consider(game)
            if monitor:
                events.follow(monitor, game.steps)
    else:
        outcomes = play_batch(series, numbers)
    if audit and outcomes["halted"].any():
        auditor.consider(play_game(series, numbers[outcomes["halted"].argmax()]))
    refuse_halted(outcomes)
    return _Tally(
        {name: sample.totals for name, sample in samples_of(outcomes).items()},
        {name: Counter(outcomes[name].tolist()) for name in LENGTHS},
        Counter(dict(enumerate(outcomes["winners"].sum(axis=0).tolist()))),
        events,
        auditor.games,
    )
