"""`zadan simulate`: play many games, and say how they went."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from zadan import limits
from zadan.cli import measuring, options
from zadan.cli.console import Exit, counted, say, say_json, say_table, show_progress
from zadan.game.profile import Profile, to_tables
from zadan.game.profile_file import describe
from zadan.resources import default_jobs
from zadan.simulation.policies import PolicySpec, read_policies, seat_policies

if TYPE_CHECKING:
    from zadan.simulation.monitoring import ClaimShare
    from zadan.simulation.play import Series
    from zadan.simulation.statistics import Estimate
    from zadan.simulation.summary import Summary

# Fewer games than this are over before another process has started.
_GAMES_A_PROCESS = 50_000
_GAMES_A_PROCESS_IN_PYTHON = 300

# The measures that `--json` also has at its top level, and their keys there.
_OWN_KEYS = {
    "moves": "mean_moves",
    "rounds": "mean_rounds",
    "overtime": "overtime_share",
    "unopposed": "unopposed_share",
    "stuck": "stuck_share",
    "cut_off": "cut_off_share",
}


@click.command()
@options.players_option
@click.option(
    "--games", type=click.IntRange(1, 10**15), default=10_000, show_default=True, metavar="N"
)
@measuring.seed_option
@click.option(
    "--policy",
    "policy_lists",
    multiple=True,
    default=["random"],
    metavar="POLICY[,POLICY...]",
    help="random (the default), casual, sensible, counter, a temperament such as sensible:spite=3,"
    " or FILE.py. One for all, or one for each seat.",
)
@click.option(
    "--claims",
    "claim_files",
    multiple=True,
    metavar="FILE.py",
    help="Say how often the events of these claims happen. May be repeated.",
)
@measuring.seconds_option
@click.option(
    "--max-moves",
    type=click.IntRange(1, limits.GAME_LENGTH),
    default=limits.GAME_LENGTH,
    show_default=True,
    metavar="N",
    help="Cut a game off after so many moves.",
)
@measuring.audit_option
@options.profile_options
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    players: int,
    games: int,
    seed: int,
    policy_lists: tuple[str, ...],
    claim_files: tuple[str, ...],
    seconds: float,
    max_moves: int,
    audit: bool,
    profile: Profile,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> Exit:
    """Play many games, and measure them.

    `random` picks evenly among the legal moves. `casual` weighs them by the eggs that it sees,
    `sensible` also reads the proposal as a hint, and `counter` counts the used cards too. Seat 0
    starts with the hammer. A seed gives the same result on any number of processes. The first run
    compiles the rules, which takes some seconds. Exits 1, with the game, if one breaks a claim.

    \b
    Example:
      zadan simulate --players 6 --policy sensible:spite=3 --house target=7
      zadan simulate --players 3 --policy my_bot.py,sensible,random
    """
    policies = seat_policies(read_policies(policy_lists), players)
    claims: Sequence[Any] = ()
    if claim_files:
        from zadan.prover.claim_file import load_claims

        claims = load_claims(*claim_files)

    from zadan.simulation.monitoring import RulesBroken
    from zadan.simulation.play import Series
    from zadan.simulation.summary import simulate
    from zadan.workers import open_executor

    series = Series(profile, policies, seed, max_moves)
    games_a_process = _GAMES_A_PROCESS_IN_PYTHON if series.files else _GAMES_A_PROCESS
    jobs = jobs or min(default_jobs(), math.ceil(games / games_a_process))
    try:
        with open_executor(jobs, cluster) as executor, show_progress() as progress:
            summary = simulate(series, games, executor, progress, claims=claims, audit=audit)
    except RulesBroken as broken:
        return measuring.say_broken(broken.breach, as_json)
    holds = not any(each.games for each in summary.claims if each.kind != "sometimes")
    if as_json:
        say_json({"ok": holds} | _document(series, summary, seconds))
    else:
        _say_summary(series, summary, seconds)
    return Exit.HOLDS if holds else Exit.FOUND


def _document(series: "Series", summary: "Summary", seconds: float) -> dict[str, Any]:
    document: dict[str, Any] = {
        "players": series.players,
        "policies": list(map(str, series.policies)),
        "seed": series.seed,
        "max_moves": series.max_moves,
        "seconds_per_move": seconds,
        "profile": to_tables(series.profile),
        "games": summary.games,
        "checked_games": summary.audited,
        **{name: summary.totals[name] for name in ("moves", "stuck", "cut_off")},
        **{key: summary.measures[name].value for name, key in _OWN_KEYS.items()},
        "wins": summary.wins,
        "win_shares": [each.value for each in summary.win_shares],
        **measuring.figures(summary.measures, summary.quantiles, seconds),
        "claims": list(map(_claim_document, summary.claims)),
    }
    intervals = document["intervals"]
    intervals |= {key: intervals[name] for name, key in _OWN_KEYS.items()}
    intervals["win_shares"] = list(map(measuring.bounds, summary.win_shares))
    return document


def _claim_document(found: "ClaimShare") -> dict[str, Any]:
    document = {"id": found.claim, "part": found.part, "kind": found.kind, "games": found.games}
    document |= {"share": found.share.value, "interval": measuring.bounds(found.share)}
    return document | ({"record": found.shown.record} if found.shown else {})


def _who(policies: Sequence[PolicySpec]) -> str:
    if len(set(policies)) == 1:
        return f"all {policies[0]}"
    return ", ".join(map(str, policies))


def _say_summary(series: "Series", summary: "Summary", seconds: float) -> None:
    say(
        f"{counted(summary.games, 'game')} of {series.players} players ({_who(series.policies)}),"
        f" seed {series.seed}, under {describe(series.profile)}:"
        f" {counted(summary.totals['moves'], 'move')}\n"
    )
    _say_lengths(summary, seconds)
    say()
    _say_shares(series, summary)
    say()
    seats = zip(series.policies, summary.wins, summary.win_shares, strict=True)
    say_table(
        ("seat", "policy", "wins", "share", "95% interval"),
        [(seat, who, f"{wins:,}", *_cells(share)) for seat, (who, wins, share) in enumerate(seats)],
    )
    say()
    measuring.say_premises(seconds, summary.audited)
    if summary.claims:
        _say_claims(summary)


def _say_lengths(summary: "Summary", seconds: float) -> None:
    def row(title: str, name: str, style: str, scale: float = 1) -> tuple[str, ...]:
        quantiles = (f"{value * scale:,.0f}" for value in summary.quantiles[name].values())
        return title, *_cells(summary.measures[name], style, scale), *quantiles

    say_table(
        ("length", "mean", "95% interval", *(f"{at}th pct" for at in summary.quantiles["moves"])),
        [
            row("rounds in a game", "rounds", ",.2f"),
            row("moves in a game", "moves", ",.1f"),
            row("minutes in a game", "moves", ",.1f", seconds / 60),
        ],
    )


def _say_shares(series: "Series", summary: "Summary") -> None:
    from zadan.simulation.measures import LENGTHS, MEASURES

    ends = {
        "stuck": f" ({summary.totals['stuck']:,})",
        "cut_off": f" at {counted(series.max_moves, 'move')} ({summary.totals['cut_off']:,})",
    }
    say_table(
        ("measure", "estimate", "95% interval"),
        [
            (MEASURES[name].title + ends.get(name, ""), *_cells(estimate))
            for name, estimate in summary.measures.items()
            if name not in LENGTHS
        ],
    )


def _say_claims(summary: "Summary") -> None:
    def event(found: "ClaimShare") -> str:
        return "is true" if found.kind == "sometimes" else "is false"

    def how_often(found: "ClaimShare") -> str:
        if not found.games:
            return "not seen"
        odds = summary.games / found.games
        return f"1 game in {odds:,.0f}" if odds >= 5 else f"{100 / odds:.0f} games in 100"

    say()
    say_table(
        ("claim", "event", "games", "share", "95% interval", "how often"),
        [
            (
                each.claim,
                f"{each.part} {event(each)}",
                f"{each.games:,}",
                *_cells(each.share),
                how_often(each),
            )
            for each in summary.claims
        ],
    )
    for each in summary.claims:
        if each.shown:
            say()
            measuring.say_event(each.shown, event(each))


def _cells(estimate: "Estimate", style: str = ".2%", scale: float = 1) -> tuple[str, str]:
    value, low, high = (scale * each for each in (estimate.value, estimate.low, estimate.high))
    bounds = f"{low:{style}} to {high:{style}}"
    return f"{value:{style}}", bounds if math.isfinite(high) else "unknown"
