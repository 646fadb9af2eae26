"""`zadan simulate`: play many games, and say how they went."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from zadan import limits
from zadan.cli import options
from zadan.cli.console import Exit, counted, say, say_json, say_table, show_progress
from zadan.game.profile import Profile, to_tables
from zadan.game.profile_file import describe
from zadan.resources import default_jobs
from zadan.text.spelling import fold

if TYPE_CHECKING:
    from zadan.simulation.play import Series
    from zadan.simulation.statistics import Estimate
    from zadan.simulation.summary import Summary

# Fewer games than this are over before another process has started.
_GAMES_A_PROCESS = 50_000


@click.command()
@options.players_option
@click.option(
    "--games", type=click.IntRange(1, 10**15), default=10_000, show_default=True, metavar="N"
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N")
@click.option(
    "--policy",
    "policy_lists",
    multiple=True,
    default=["random"],
    metavar="NAME[,NAME...]",
    help="random (the default), casual, sensible or counter. One for all, or one for each seat.",
)
@click.option(
    "--max-moves",
    type=click.IntRange(1, limits.GAME_LENGTH),
    default=limits.GAME_LENGTH,
    show_default=True,
    metavar="N",
    help="Cut a game off after so many moves.",
)
@options.profile_options
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    players: int,
    games: int,
    seed: int,
    policy_lists: tuple[str, ...],
    max_moves: int,
    profile: Profile,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> Exit:
    """Play many games, and measure them.

    `random` picks evenly among the legal moves. `casual` weighs them by the eggs that it sees,
    `sensible` also reads the proposal as a hint, and `counter` counts the used cards too. Seat 0
    starts with the hammer. A seed gives the same result on any number of processes. The first run
    compiles the rules, which takes some seconds.

    \b
    Example:
      zadan simulate --players 3 --games 100000 --seed 1
      zadan simulate --players 3 --policy counter,sensible,random
    """
    from zadan.simulation.policies import seat_policies

    names = [name for text in policy_lists for name in fold(text).replace(",", " ").split()]
    policies = seat_policies(names, players)

    from zadan.simulation.play import Series
    from zadan.simulation.summary import simulate
    from zadan.workers import open_executor

    series = Series(profile, policies, seed, max_moves)
    jobs = jobs or min(default_jobs(), math.ceil(games / _GAMES_A_PROCESS))
    with open_executor(jobs, cluster) as executor, show_progress() as progress:
        summary = simulate(series, games, executor, progress)
    if as_json:
        say_json(_document(series, summary))
    else:
        _say_summary(series, summary)
    return Exit.HOLDS


def _document(series: "Series", summary: "Summary") -> dict[str, Any]:
    """Each figure is a plain number. Its interval stands under the same key in `intervals`."""
    document = {"players": series.players, "policies": series.policies, "seed": series.seed}
    document |= {"max_moves": series.max_moves, "profile": to_tables(series.profile)}
    intervals: dict[str, Any] = {}
    for key, figure in asdict(summary).items():
        if key == "win_shares":
            document[key] = [each["value"] for each in figure]
            intervals[key] = [_bounds(each) for each in figure]
        elif isinstance(figure, dict):
            document[key], intervals[key] = figure["value"], _bounds(figure)
        else:
            document[key] = figure
    return document | {"intervals": intervals}


def _bounds(estimate: dict[str, float]) -> list[float] | None:
    return [estimate["low"], estimate["high"]] if math.isfinite(estimate["high"]) else None


def _say_summary(series: "Series", summary: "Summary") -> None:
    say(
        f"{counted(summary.games, 'game')} of {series.players} players, seed {series.seed},"
        f" under {describe(series.profile)}: {counted(summary.moves, 'move')}\n"
    )
    cut_off = f"games cut off at {counted(series.max_moves, 'move')} ({summary.cut_off:,})"
    say_table(
        ("measure", "estimate", "95% interval"),
        [
            ("rounds in a game", *_cells(summary.mean_rounds, ",.2f")),
            ("moves in a game", *_cells(summary.mean_moves, ",.1f")),
            ("games with overtime", *_cells(summary.overtime_share)),
            ("unopposed rounds", *_cells(summary.unopposed_share)),
            (f"stuck games ({summary.stuck:,})", *_cells(summary.stuck_share)),
            (cut_off, *_cells(summary.cut_off_share)),
        ],
    )
    say()
    seats = zip(series.policies, summary.wins, summary.win_shares, strict=True)
    say_table(
        ("seat", "policy", "wins", "share", "95% interval"),
        [
            (seat, name, f"{wins:,}", *_cells(share))
            for seat, (name, wins, share) in enumerate(seats)
        ],
    )


def _cells(estimate: "Estimate", style: str = ".2%") -> tuple[str, str]:
    bounds = f"{estimate.low:{style}} to {estimate.high:{style}}"
    return f"{estimate.value:{style}}", bounds if math.isfinite(estimate.high) else "unknown"
