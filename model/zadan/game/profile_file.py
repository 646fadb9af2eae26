"""Profiles by name, and in TOML files.

A file that is valid TOML is read as it stands. Any other is first tidied: full-width and curly
characters are put right, and a fence or a title above it is taken off.
"""

import os
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from zadan import limits
from zadan.catalog import QUESTIONS
from zadan.errors import InputError, located
from zadan.game.profile import (
    HOUSE_RULES,
    Overrides,
    Profile,
    describe_house,
    from_tables,
    parse_house,
    parse_reading,
    to_tables,
)
from zadan.game.titles import NAMED_PROFILES, what_counts_in
from zadan.text.decoding import is_fence, read_small_file
from zadan.text.decorations import bare
from zadan.text.spelling import closest, fold, quote, spelled
from zadan.text.values import TOO_DEEP, check_nesting, table_of

NAMED = NAMED_PROFILES

_HOW_TO_SET = 'A setting stands under [readings] or [house], and looks like: tie = "shared-win"'
_TOML_START = re.compile(r"""\[|[\w"'. -]+=""")
_BARE_CHINESE_KEY = re.compile(r"(?<![\"'\w])([\u4e00-\u9fff]+)(?=\s*=)")
_DEEP_KEY = re.compile(rf"""(?:\.\s*+(?:[\w-]++|"[^"]*+"|'[^']*+')\s*+){{{limits.NESTING}}}""")


def load_profile(name_or_file: str | os.PathLike[str]) -> Profile:
    """The profile of that name (`recommended`, `as-printed`), or the one in that TOML file."""
    name = os.fspath(name_or_file)
    if isinstance(name_or_file, str) and fold(name) in NAMED:
        return _named(fold(name))
    if not Path(name).suffix and not os.path.exists(name):  # noqa: PTH110 (never raises)
        match = closest(name, NAMED)
        advice = f'did you mean "{match}"?' if match else f"use {', '.join(NAMED)} or a TOML file"
        raise InputError(f"there is no profile or file {quote(name)}: {advice}")
    return parse_profile(read_small_file(name), name)


def load_overrides(
    profile: str | None, readings: Iterable[str], house: Iterable[str] = ()
) -> Overrides:
    """What `--profile`, `--reading` and `--house` say. Of two for one name, the last holds."""
    return Overrides(
        None if profile is None else load_profile(profile),
        dict(pair for text in readings for pair in parse_reading(text).items()),
        dict(pair for text in house for pair in parse_house(text).items()),
    )


def parse_profile(lines: list[str], file: str) -> Profile:
    with located(file):
        _refuse_deep_keys(lines)
        try:
            document = _parse_toml(lines)
        except InputError:
            document = _parse_toml(lines := _tidied(lines))
        try:
            return _from_document(document)
        except InputError as error:
            error.line = _first_line_to_fail(lines, error.message)
            raise


def profile_text(profile: Profile) -> str:
    """The profile as a TOML file."""
    lines = []
    for name, table in to_tables(profile).items():
        lines.append(f"[{name}]")
        lines.extend(f"{key} = {_toml_value(value)}" for key, value in table.items())
    return "\n".join(lines or ["[readings]"]) + "\n"


def describe(profile: Profile) -> str:
    """A few words for the scope of a verdict: `as-printed`, `recommended with tie=shared-win`."""

    def changes(name: str) -> list[str]:
        base = _named(name).readings
        return [f"{key}={value}" for key, value in profile.readings.items() if value != base[key]]

    name = min(NAMED, key=lambda name: (len(changes(name)), name != "recommended"))
    parts = changes(name) + describe_house(profile)
    return f"{name} with {', '.join(parts)}" if parts else name


@cache
def _named(name: str) -> Profile:
    return load_profile(NAMED[name])


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {count}" for key, count in value.items()) + " }"
    return f'"{value}"' if isinstance(value, str) else str(value)


def _refuse_deep_keys(lines: list[str]) -> None:
    """tomllib takes quadratic time on a long dotted key."""
    for number, line in enumerate(lines, 1):
        if _DEEP_KEY.search(line.partition("#")[0]):
            raise InputError(TOO_DEEP, line=number)


def _tidied(lines: list[str]) -> list[str]:
    """A file as people type it, made into TOML with the same line numbers."""
    lines = ["" if is_fence(line) else _BARE_CHINESE_KEY.sub(r'"\1"', fold(line)) for line in lines]
    start = next((index for index, line in enumerate(lines) if _TOML_START.match(line)), 0)
    for number, line in enumerate(lines[:start], 1):
        if found := what_counts_in(bare(line).written):
            raise InputError(
                f"this is not TOML, and it is no title either, as it has {quote(found)}."
                f" {_HOW_TO_SET}. A note starts with #",
                line=number,
            )
    return [""] * start + lines[start:]


def _parse_toml(lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        cause = str(error).partition(" (at ")[0][:100]
        message = f"this is not TOML: {cause}. {_HOW_TO_SET}"
        raise InputError(message, line=int(place[1]) if place else len(lines)) from None


def _from_document(document: dict[str, Any]) -> Profile:
    check_nesting(document)
    tables = table_of(document, "a profile", _table_name)
    return from_tables(tables.get("readings", {}), tables.get("house", {}))


def _table_name(written: str) -> str:
    key = fold(written).replace("_", "-")
    if key in QUESTIONS or key in HOUSE_RULES:
        table = "readings" if key in QUESTIONS else "house"
        raise InputError(f'"{key}" belongs in a table: did you mean to put [{table}] above it?')
    return spelled(key, ("readings", "house"), "profile key")


def _first_line_to_fail(lines: list[str], message: str) -> int | None:
    """tomllib keeps no positions, so find the shortest start of the file with the same fault."""
    for count in range(1, min(len(lines), 200) + 1):
        try:
            _from_document(_parse_toml(lines[:count]))
        except InputError as error:
            if error.message == message:
                return count
    return None
