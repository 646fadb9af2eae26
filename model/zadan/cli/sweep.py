"""`zadan sweep`: play every mix of some rules, and set the figures side by side."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zadan.catalog import QUESTIONS
from zadan.cli import measuring, options
from zadan.cli.console import Exit, counted, say, say_json, say_table, show_progress
from zadan.errors import InputError
from zadan.game.profile import Profile, to_tables
from zadan.game.profile_file import describe
from zadan.output import PAGE, FileKind, prepare_file, write_files
from zadan.simulation.grid import MOST_ROWS, read_axes, variants_of
from zadan.simulation.policies import PolicyFile, read_policies, weaker
from zadan.verdict import Verdict

if TYPE_CHECKING:
    from zadan.simulation.sweep import Row

Document = dict[str, Any]

_GAMES, _GAMES_IN_PYTHON = 5_000, 200
_CSV = FileKind("a table from zadan sweep", r"\A[^\n]*\bplayers\W+policy\W+games\W+can_get_stuck\b")
_CAN_GET_STUCK = {Verdict.REFUTED: True, Verdict.PROVED: False}
_IN_WORDS = {True: "yes", False: "no", None: "unknown"}
_MARKS = {True: "CAN GET STUCK", False: "none", None: "unknown"}


@click.command()
@click.option(
    "--vary",
    "axis_texts",
    multiple=True,
    required=True,
    metavar="NAME=VALUES",
    help="A house rule or a question: target=6-10, guess-reward=1,2, deck.rainbow=0,5 or tie=all."
    f" May be repeated. A sweep has at most {MOST_ROWS:,} rows.",
)
@click.argument("more_axes", nargs=-1, metavar="[NAME=VALUES]...")
@options.player_counts_option_with("5-8")
@click.option(
    "--policy",
    "policy_lists",
    multiple=True,
    default=["sensible"],
    metavar="POLICY[,POLICY...]",
    help="Who plays, as in simulate. Each gets rows of its own. Default: sensible.",
)
@click.option(
    "--games",
    type=click.IntRange(2, 10**6),
    metavar="N",
    help=f"For each row. Default: {_GAMES:,}, or {_GAMES_IN_PYTHON} for a FILE.py.",
)
@measuring.seed_option
@measuring.seconds_option
@click.option("--csv", "table", type=Path, metavar="FILE", help="Save every figure as a table.")
@click.option("--html", "page", type=Path, metavar="FILE", help="Draw the figures on one page.")
@measuring.audit_option
@options.profile_options
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    axis_texts: tuple[str, ...],
    more_axes: tuple[str, ...],
    player_counts: tuple[int, ...],
    policy_lists: tuple[str, ...],
    games: int | None,
    seed: int,
    seconds: float,
    table: Path | None,
    page: Path | None,
    audit: bool,
    profile: Profile,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> Exit:
    """Play every mix of some rules, and compare the figures.

    Each variant is played at each size of table, by each policy. A variant that can get stuck is
    marked, however rare that is: the others are proved not to. `--policy counter` makes the skill
    edge the reward for counting cards.

    \b
    Example:
      zadan sweep --players 6 --vary target=6-10 --vary used-cards=all --html sweep.html
    """
    axes = read_axes((*axis_texts, *more_axes))
    games_by_policy = {
        policy: games or (_GAMES_IN_PYTHON if isinstance(policy, PolicyFile) else _GAMES)
        for policy in read_policies(policy_lists)
    }
    if not games_by_policy:
        raise InputError("--policy names nobody. Try --policy sensible")
    variants = variants_of(profile, axes, len(player_counts) * len(games_by_policy))
    for path, kind in ((table, _CSV), (page, PAGE)):
        if path:
            prepare_file(path, kind)

    from zadan.simulation import sweep
    from zadan.simulation.agents import load_class
    from zadan.simulation.monitoring import RulesBroken
    from zadan.workers import open_executor

    for policy in games_by_policy:
        if isinstance(policy, PolicyFile):
            load_class(policy)  # so that a slip in it is found before the long work
    try:
        with open_executor(jobs, cluster) as executor, show_progress() as progress:
            checked = sweep.audit(variants, player_counts[0]) if audit else 0
            rows = sweep.sweep(variants, player_counts, games_by_policy, seed, executor, progress)
    except RulesBroken as broken:
        return measuring.say_broken(broken.breach, as_json)

    document = {
        "ok": True,
        "base": describe(profile),
        "vary": {name: list(values) for name, values in axes.items()},
        "players": list(player_counts),
        "policies": list(map(str, games_by_policy)),
        "weaker": {str(policy): str(weaker(policy)) for policy in games_by_policy},
        "seed": seed,
        "seconds_per_move": seconds,
        "checked_games": checked,
        "variants": [_row_document(row, seconds) for row in rows],
    }
    files = {table: _as_csv(document)} if table else {}
    if page:
        from zadan.report.sweep_page import sweep_page

        files[page] = sweep_page(document)
    write_files(files)
    if as_json:
        say_json(document)
    else:
        _say_sweep(document)
        for path in files:
            say(f"Wrote {path}")
    return Exit.HOLDS


def _row_document(row: "Row", seconds: float) -> Document:
    varied, tables = row.variant.varied, to_tables(row.variant.profile)
    return {
        "varied": varied,
        "readings": tables.get("readings", {})
        | {k: v for k, v in varied.items() if k in QUESTIONS},
        "house": tables.get("house", {}),
        "players": row.experiment.players,
        "policy": str(row.experiment.policy),
        "games": row.experiment.games,
        **measuring.figures(row.measures, row.quantiles, seconds),
        "can_get_stuck": _CAN_GET_STUCK.get(row.never_stuck.verdict),
        **({"record": row.never_stuck.record} if row.never_stuck.record else {}),
    }


def _as_csv(document: Document) -> str:
    rows, text = [dict(_csv_cells(row)) for row in document["variants"]], io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return ("" if text.getvalue().isascii() else "\N{BYTE ORDER MARK}") + text.getvalue()


def _csv_cells(row: Document) -> Iterator[tuple[str, object]]:
    for name, value in row["varied"].items():  # `unopposed` is both a question and a measure
        yield f"{name}_reading" if name in row["measures"] else name, value
    yield "players", row["players"]
    # A spreadsheet would take a file name that starts with one of these for a formula.
    yield "policy", ("./" if row["policy"][0] in "=+-@" else "") + row["policy"]
    yield "games", row["games"]
    yield "can_get_stuck", _IN_WORDS[row["can_get_stuck"]]
    for key, value in (row["measures"] | {"mean_minutes": row["mean_minutes"]}).items():
        name, (low, high) = key.removeprefix("mean_"), row["intervals"][key]
        yield from ((name, value), (f"{name}_low", low), (f"{name}_high", high))
        for percent, quantile in row["quantiles"].get(name, {}).items():
            yield f"{name}_p{percent}", quantile


def _say_sweep(document: Document) -> None:
    from zadan.prover.scope import ranges

    rows, policies = document["variants"], document["policies"]
    variants = len(rows) // (len(document["players"]) * len(policies))
    games = " or ".join(dict.fromkeys(f"{row['games']:,}" for row in rows))
    say(
        f"{counted(variants, 'variant')} of {document['base']}, for {ranges(document['players'])}"
        f" players ({', '.join(policies)}): {games} games a row, seed {document['seed']}\n"
    )
    columns = _columns(document)
    say_table(
        (*document["vary"], *columns),
        [(*row["varied"].values(), *(cell(row) for cell in columns.values())) for row in rows],
    )

    def margin(name: str) -> float:
        return float(
            max(abs(end - row["measures"][name]) for row in rows for end in row["intervals"][name])
        )

    shares = max(map(margin, ("first_seat_wins", "skill_edge", "overtime", "stuck")))
    pairs = "; ".join(f"one {one} among {rest}" for one, rest in document["weaker"].items())
    say(f"\nThe skill edge is the share of wins of {pairs}.")
    say(f"95% intervals are within {margin('moves'):.1f} moves and {shares * 100:.1f} points.")
    if all(row["can_get_stuck"] is False for row in rows):
        say("It is proved that no variant has a dead end.")
    else:
        say('A dead end of "none" is proved. To see a stuck game, use --json or zadan prove.')
    measuring.say_premises(document["seconds_per_move"], document["checked_games"])


def _columns(document: Document) -> dict[str, Callable[[Document], object]]:
    """Without those that would say the same in every row."""

    def measure(name: str, style: str = ".1%") -> Callable[[Document], str]:
        return lambda row: format(row["measures"][name], style)

    rows = document["variants"]
    columns: dict[str, Callable[[Document], object]] = {}
    if len(document["players"]) > 1:
        columns["players"] = lambda row: row["players"]
    if len(document["policies"]) > 1:
        columns["policy"] = lambda row: row["policy"]
    columns |= {
        "rounds": measure("rounds", ",.1f"),
        "moves": measure("moves", ",.0f"),
        "minutes": lambda row: f"{row['mean_minutes']:,.1f}",
        "10/50/90%": lambda row: "/".join(f"{n:.0f}" for n in row["quantiles"]["minutes"].values()),
        "first seat": measure("first_seat_wins"),
        "skill edge": measure("skill_edge"),
        "overtime": measure("overtime"),
    }
    if any(row["measures"]["cut_off"] for row in rows):
        columns["cut off"] = measure("cut_off")
    if any(row["can_get_stuck"] is not False for row in rows):
        columns["stuck"] = measure("stuck")
        columns["dead end"] = lambda row: _MARKS[row["can_get_stuck"]]
    return columns
