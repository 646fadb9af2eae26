"""Profiles by name, and in TOML files."""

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
from zadan.game.titles import HOUSE_WORDS, NAMED_PROFILES, is_value, mentions_a_rule
from zadan.text.decoding import is_fence, read_small_file
from zadan.text.decorations import bare
from zadan.text.spelling import closest, fold, quote, spelled, warn_caller
from zadan.text.values import TOO_DEEP, check_nesting, table_of

NAMED = NAMED_PROFILES

_HOW_TO_SET = 'A setting stands under [readings] or [house], and looks like: tie = "shared-win"'
_CHINESE_KEYS = "|".join(word for word in HOUSE_WORDS if not word.isascii())
_WORD = re.compile(rf"{_CHINESE_KEYS}|[a-z0-9_-]+|(?:(?!{_CHINESE_KEYS})[^\Wa-z0-9])+")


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
    lines = _without_title(["" if is_fence(line) else fold(line) for line in lines], file)
    for number, line in enumerate(lines, 1):
        if len(line) > limits.PROFILE_LINE and not line.startswith("#"):
            message = f"the line is over {limits.PROFILE_LINE:,} characters long. Split it"
            raise InputError(message, file, number)
    try:
        with located(file):
            return _from_document(_parse_toml(lines))
    except InputError as error:
        error.line = error.line or _first_line_to_fail(lines, error.message)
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


def _without_title(lines: list[str], file: str) -> list[str]:
    """Prose above the first table is skipped, but not a setting, even with a slip in it."""
    start = next((index for index, line in enumerate(lines) if line.startswith("[")), 0)
    above = []
    for number, line in enumerate(lines[:start], 1):
        text = line.partition("#")[0].strip()
        words = _WORD.findall(bare(text).folded)
        is_kept = _may_be_a_setting(text, words)
        if not is_kept and mentions_a_rule(words):
            doubt = f"{quote(text)} is taken for a title. Put it in a table, or put # before it"
            warn_caller(f"{file}:{number}: warning: {doubt}")
        above.append(line if is_kept else "")
    return above + lines[start:]


def _may_be_a_setting(text: str, words: list[str]) -> bool:
    if re.search(r"[\w\"']\s*=", text) or (len(words) == 1 and text.endswith("]")):
        return True
    keys = (*QUESTIONS, *HOUSE_WORDS)
    if len(words) == 2 and closest(words[0], keys, cutoff=0.65):
        return True
    is_key_first = bool(words) and closest(words[0], (*keys, "reading", "profile"), cutoff=0.75)
    return bool(is_key_first) and (mentions_a_rule(words) or any(map(is_value, words[1:])))


def _parse_toml(lines: list[str]) -> dict[str, Any]:
    # TOML wants quotes round a key that is not ASCII, such as 鸡蛋; people leave them out.
    text = re.sub(r"(?<![\"'\w])([\u4e00-\u9fff]+)(?=\s*=)", r'"\1"', "\n".join(lines))
    try:
        return tomllib.loads(text)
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


def _table_name(key: str) -> str:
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
