"""What `simulate` and `sweep` share: options, figures as JSON, and the word on broken rules."""

import math
from collections.abc import Mapping
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from zadan.cli.console import Exit, counted, say, say_json

if TYPE_CHECKING:
    from zadan.simulation.monitoring import Event
    from zadan.simulation.statistics import Estimate

# The box says 30 minutes, and six `sensible` players make about 200 moves.
SECONDS_PER_MOVE = 30 * 60 / 200


def _check_seconds(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not 0 < seconds <= 3_600:  # click's own range lets "nan" through
        raise click.BadParameter("give more than 0 seconds, and at most 3,600.")
    return seconds


seconds_option = click.option(
    "--seconds-per-move",
    "seconds",
    type=float,
    default=SECONDS_PER_MOVE,
    callback=_check_seconds,
    metavar="SECONDS",
    help=f"For lengths in minutes. The default, {SECONDS_PER_MOVE:g}, is the box's 30 minutes over"
    " the 200 moves of a game of six sensible players.",
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, metavar="N")
audit_option = click.option(
    "--check/--no-check",
    "audit",
    default=True,
    help="--no-check gives figures even for edited rules that break a built-in claim.",
)


def figures(
    measures: Mapping[str, "Estimate"], quantiles: Mapping[str, Mapping[int, int]], seconds: float
) -> dict[str, Any]:
    """Each figure is a plain number. Its interval stands under the same key in `intervals`."""

    def minutes(moves: float) -> float:
        return round(moves * seconds / 60, 3)

    in_minutes = {percent: minutes(moves) for percent, moves in quantiles["moves"].items()}
    moves = measures["moves"]
    return {
        "measures": {name: each.value for name, each in measures.items()},
        "mean_minutes": minutes(moves.value),
        "quantiles": {
            name: {str(percent): value for percent, value in each.items()}
            for name, each in {**quantiles, "minutes": in_minutes}.items()
        },
        "intervals": {name: bounds(each) for name, each in measures.items()}
        | {"mean_minutes": bounds(moves) and [minutes(moves.low), minutes(moves.high)]},
    }


def bounds(estimate: "Estimate") -> list[float] | None:
    return [estimate.low, estimate.high] if math.isfinite(estimate.high) else None


def say_premises(seconds: float, checked_games: int) -> None:
    source = ", from the box's 30 minutes for six players" if seconds == SECONDS_PER_MOVE else ""
    say(f"Minutes are at {seconds:g} seconds a move{source}.")
    held = f"held in a sample of {counted(checked_games, 'game')}"
    say(f"The built-in claims {held if checked_games else 'were not checked'}.")


def say_broken(breach: "Event", as_json: bool) -> Exit:
    if as_json:
        found = {"id": breach.claim, "part": breach.part, "statement": breach.statement}
        say_json({"ok": False, "breach": found | {"record": breach.record}})
    else:
        say(f"The rules break the claim {breach.claim}, so no figures are given.\n")
        say_event(breach, "is false")
        say("\nRun zadan prove for more. If the change is meant, --no-check gives the figures.")
    return Exit.FOUND


def say_event(event: "Event", truth: str) -> None:
    from zadan.records.notation import to_notation

    say(f"{event.claim}: {event.part} {truth} at the end of this record.")
    if event.statement:
        say(f'  It says: "{event.statement}"')
    say(indent(to_notation(event.record).rstrip(), "    "))
