"""Who plays: a built-in policy with its temperament, or a user's file.

These are descriptions, which can be compared, printed and sent to a worker. `strategies` has the
built-in policies' reasoning, and `agents` makes a player from any description.
"""

import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from zadan.errors import InputError
from zadan.text.spelling import fold, hint, quote, spelled
from zadan.user_code import read_source

# From the weakest to the strongest. Compiled code knows each by its place.
POLICIES = ("random", "casual", "sensible", "counter")
RANDOM, CASUAL, SENSIBLE, COUNTER = range(len(POLICIES))

# Temperaments, by their spite: a holder is so many times as likely to name an egg for each point
# that this denies a rival. The meaner the holder, the more its proposal tells rivals of their eggs.
PANEL = {"mild": 1.6, "sharp": 3.0, "mean": 10.0}
_LEAST_SPITE, _MOST_SPITE = 0.01, 1_000


@dataclass(frozen=True)
class BuiltIn:
    name: str
    spite: float = PANEL["mild"]

    def __str__(self) -> str:
        return self.name if self.spite == BuiltIn.spite else f"{self.name}:spite={self.spite:.12g}"


@dataclass(frozen=True)
class PolicyFile:
    """It carries its text, so every worker plays the same policy, even on another machine."""

    path: str
    source: str = field(repr=False)

    def __str__(self) -> str:
        return self.path


PolicySpec = BuiltIn | PolicyFile

# Who plays in the report: each temperament, with and without counting cards.
PANEL_POLICIES = {
    BuiltIn(name, spite): temperament
    for name in ("sensible", "counter")
    for temperament, spite in PANEL.items()
}


def weaker(policy: PolicySpec) -> BuiltIn:
    """The rivals against which a policy's skill is measured. `random` meets its equals."""
    if isinstance(policy, PolicyFile):
        return BuiltIn("sensible")
    rank = POLICIES.index(policy.name) - 1
    return BuiltIn(POLICIES[rank], policy.spite) if rank > RANDOM else BuiltIn("random")


def read_policy(given: PolicySpec | str | os.PathLike[str]) -> PolicySpec:
    """`sensible`, `sensible:spite=3`, `sensible:mean` or `FILE.py`."""
    if isinstance(given, PolicySpec):
        return given
    text = os.fspath(given).strip()
    if _names_a_file(text):
        return PolicyFile(text, read_source(text))
    name, colon, temperament = (part.strip() for part in fold(text).partition(":"))
    if name not in POLICIES:
        raise InputError(f"unknown policy {quote(name)}: {hint(name, (*POLICIES, 'FILE.py'))}")
    if colon and name == "random":
        raise InputError("random has no temperament. Give one to casual, sensible or counter")
    return BuiltIn(name, _read_spite(temperament)) if colon else BuiltIn(name)


def read_policies(texts: Iterable[str]) -> tuple[PolicySpec, ...]:
    """The values of `--policy`. Each is one policy or a list."""
    return tuple(read_policy(word) for text in texts for word in _split(text))


def seat_policies(policies: Sequence[PolicySpec], players: int) -> tuple[PolicySpec, ...]:
    """One policy for each seat, from one for all or from one a seat."""
    if len(policies) not in (1, players):
        raise InputError(
            f"{len(policies)} policies do not fit {players} players:"
            " name one for all, or one for each seat"
        )
    return tuple(policies) * (players // len(policies))


def _names_a_file(text: str) -> bool:
    return text.lower().endswith(".py")


def _split(text: str) -> list[str]:
    """At commas, and between built-in policies at spaces too. A file's name may have either."""
    if _names_a_file(text) and os.path.isfile(text):  # noqa: PTH113 (never raises)
        return [text]
    words = []
    for part in map(str.strip, re.split("[,，、]", text)):
        words += [part] if _names_a_file(part) else re.sub(r" *([:=]) *", r"\1", fold(part)).split()
    return words


def _read_spite(temperament: str) -> float:
    trait, equals, value = (part.strip() for part in temperament.partition("="))
    if not equals:
        if trait in PANEL:
            return PANEL[trait]
        raise InputError(
            f"write a temperament as in sensible:spite=3, or name it: {', '.join(PANEL)}"
        )
    spelled(trait, ("spite",), "trait")
    try:
        spite = float(value)
    except ValueError:
        spite = math.nan
    if not _LEAST_SPITE <= spite <= _MOST_SPITE:
        bounds = f"from {_LEAST_SPITE} to {_MOST_SPITE:,}"
        raise InputError(f"spite is a number {bounds}, not {quote(value)}. 1 is no spite at all")
    return spite
