"""The options that several verbs share."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.spelling import fold, quote

Verb = Callable[..., Any]


def override_options(verb: Verb) -> Verb:
    """`--profile`, `--reading` and `--house`, handed to the verb as `overrides: Overrides`."""

    @click.option(
        "--profile",
        metavar="NAME_OR_FILE",
        help="recommended (the default), as-printed, or a TOML file.",
    )
    @click.option(
        "--reading",
        metavar="QUESTION=READING",
        multiple=True,
        help="Change one reading, such as tie=shared-win. May be repeated.",
    )
    @click.option(
        "--house",
        metavar="NAME=VALUE",
        multiple=True,
        help="Set one house rule, such as target=7. May be repeated.",
    )
    @wraps(verb)
    def with_overrides(
        profile: str | None, reading: tuple[str, ...], house: tuple[str, ...], **options: Any
    ) -> Any:
        return verb(overrides=load_overrides(profile, reading, house), **options)

    return with_overrides


def profile_options(verb: Verb) -> Verb:
    """`--profile`, `--reading` and `--house`, handed to the verb as `profile: Profile`."""

    @wraps(verb)
    def with_profile(overrides: Any, **options: Any) -> Any:
        return verb(profile=overrides.over(RECOMMENDED), **options)

    return override_options(with_profile)


def parse_player_counts(text: str) -> tuple[int, ...]:
    """`4`, `2-10` or `2,5,9-10`."""
    counts: set[int] = set()
    for part in fold(text).split(","):
        match = re.fullmatch(r"\s*([0-9]{1,2})\s*(?:-\s*([0-9]{1,2})\s*)?", part)
        low, high = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not FEWEST_SEATS <= low <= high <= MOST_SEATS:
            raise click.BadParameter(
                f"{quote(text)} is no choice of {FEWEST_SEATS} to {MOST_SEATS} players."
                " Write a number, a range or a list: 4, 2-10 or 3,5,9."
            )
        counts.update(range(low, high + 1))
    return tuple(sorted(counts))


def player_counts_option_with(default: str) -> Callable[[Verb], Verb]:
    return click.option(
        "--players",
        "player_counts",
        default=default,
        show_default=True,
        metavar="RANGE",
        callback=lambda _context, _option, text: parse_player_counts(text),
        help="Numbers of players: 4, 2-10 or 3,5,9.",
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
players_option = click.option(
    "--players", type=click.IntRange(FEWEST_SEATS, MOST_SEATS), required=True, metavar="N"
)
player_counts_option = player_counts_option_with(f"{FEWEST_SEATS}-{MOST_SEATS}")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="How many cores to use. Default: all that there is memory for.",
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address."
)
