"""Playing a series of games, and summing it up."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from zadan.progress import Progress, silent
from zadan.simulation.play import Series, play_batch
from zadan.simulation.statistics import Estimate, Sample, mean, share, share_within_games
from zadan.workers import stream

_GAMES_A_TASK = 2_500


@dataclass(frozen=True)
class Summary:
    """Of a series of games. One that is stuck or cut off counts as far as it went."""

    games: int
    moves: int  # as records count them: a deal or a swap includes its draws
    mean_moves: Estimate
    mean_rounds: Estimate
    wins: tuple[int, ...]  # by seat; a shared win counts for each winner
    win_shares: tuple[Estimate, ...]
    overtime_share: Estimate
    unopposed_share: Estimate  # of rounds
    stuck: int
    stuck_share: Estimate
    cut_off: int
    cut_off_share: Estimate


def simulate(
    series: Series, games: int, executor: Executor | None = None, progress: Progress = silent
) -> Summary:
    """The first `games` games of the series. The result does not depend on the executor."""
    sums: dict[str, Sample] = {}
    starts = range(0, games, _GAMES_A_TASK)
    tasks = (range(start, min(start + _GAMES_A_TASK, games)) for start in starts)
    progress("games", 0, games)
    for samples in stream(executor, partial(sample_games, series), tasks):
        sums = {name: sums.get(name, Sample()) + sample for name, sample in samples.items()}
        progress("games", sums["moves"].count, games)

    wins = [sums[f"wins {seat}"] for seat in range(series.players)]
    return Summary(
        games=games,
        moves=sums["moves"].total,
        mean_moves=mean(sums["moves"]),
        mean_rounds=mean(sums["rounds"]),
        wins=tuple(sample.total for sample in wins),
        win_shares=tuple(map(share, wins)),
        overtime_share=share(sums["overtime"]),
        unopposed_share=share_within_games(sums["unopposed"], sums["opposed"], sums["rounds"]),
        stuck=sums["stuck"].total,
        stuck_share=share(sums["stuck"]),
        cut_off=sums["cut_off"].total,
        cut_off_share=share(sums["cut_off"]),
    )


def sample_games(series: Series, games: range) -> dict[str, Sample]:
    outcomes = play_batch(series, games)
    names = ("moves", "rounds", "unopposed", "overtime", "stuck", "cut_off")
    columns = {name: outcomes[name] for name in names}
    columns["opposed"] = outcomes["rounds"] - outcomes["unopposed"]
    columns |= {f"wins {seat}": outcomes["winners"][:, seat] for seat in range(series.players)}
    return {name: Sample.of(column) for name, column in columns.items()}
