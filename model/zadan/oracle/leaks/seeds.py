"""Values in a view that look like the seed of the shuffle.

A seed gives the whole deal away to whoever knows the generator, and no test from outside can prove
that. So these get a warning: a value whose name says so, and a large number that lasts for a game,
is new in each, and is neither called an id nor counts upwards like a clock.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from zadan.oracle.leaks.parts import DEEPEST, Path, name_of_part, unpacked, view_in
from zadan.oracle.script import Observed

_FEWEST_GAMES, _MOST_GAMES = 4, 12
_MOST_WARNINGS = 5
_SHORT = 4  # entries: a longer array holds cards or seats
_NAMES_A_SEED = re.compile(r"seed|(?<![a-z])p?rng|rng$|entropy|rand(om)?_?state|^random$|种子")
_NAMES_AN_ID = re.compile(
    r"(id|game|match|room|table|lobby|session|token|name|code|hash|digest|commit(ment)?|nonce)$"
)
_LARGE_NUMBER = re.compile(r"(-|0\.)?[0-9]{6,}|(0x)?(?=.*[0-9])[0-9a-f]{8,}")


class SeedWatch:
    def __init__(self) -> None:
        self._games = 0
        self._named: dict[Path, None] = {}
        self._lasting: dict[Path, list[str]] = defaultdict(list)  # for each game, its value

    def watch(self, game: Observed) -> None:
        """A game's first view, and the one at its third draw, stand for the rest."""
        if self._games == _MOST_GAMES:
            return
        seat = self._games % 2
        pairs = zip(game.script.steps, (view_in(each, seat) for each in game.answers), strict=True)
        views = [view for step, view in pairs if view and (step.draws or not step.move)][:4]
        if len(views) < 4:
            return
        self._games += 1
        first, later = dict(_fields(views[0], ())), dict(_fields(views[-1], ()))
        for path, value in (later | first).items():
            if _names_a_seed(path):
                self._named[path] = None
            elif first.get(path) == later.get(path) and not _NAMES_AN_ID.search(_key(path)):
                self._lasting[path].append(str(value).lower())

    def warnings(self) -> Iterator[str]:
        lasting = (path for path, values in self._lasting.items() if _look_random(values))
        for path in [*self._named, *lasting][:_MOST_WARNINGS]:
            yield (
                f"{name_of_part('views[seat]', path)} looks like a seed. If the shuffle comes from"
                " it, a player can work out every card: keep it on the server"
            )


def _fields(value: Any, path: Path) -> Iterator[tuple[Path, Hashable]]:
    """Those that hold a number or a text. A generator's state is taken whole."""
    value = unpacked(value)
    if isinstance(value, dict | list) and _names_a_seed(path):
        yield from ((path, number) for number in _LARGE_NUMBER.findall(str(value))[:1])
    elif isinstance(value, dict) and len(path) < DEEPEST:
        for key, field in value.items():
            yield from _fields(field, (*path, key))
    elif isinstance(value, list) and len(path) < DEEPEST:
        for index, entry in enumerate(value[:_SHORT]):
            if isinstance(entry, dict) or not path:
                yield from _fields(entry, (*path, index))
    elif type(value) in (int, float, str) and value != "":
        yield path, value


def _key(path: Path) -> str:
    return str(path[-1]).lower() if path else ""


def _names_a_seed(path: Path) -> bool:
    """The hash of a seed is how an honest server commits to it."""
    return bool(_NAMES_A_SEED.search(_key(path))) and not _NAMES_AN_ID.search(_key(path))


def _look_random(values: list[str]) -> bool:
    is_new_in_each = len(set(values)) == len(values) >= _FEWEST_GAMES
    # A clock or a counter keeps its first digits.
    is_spread = 2 * len({value.removeprefix("0.")[:3] for value in values}) > len(values)
    is_large = 2 * sum(bool(_LARGE_NUMBER.fullmatch(value)) for value in values) > len(values)
    return is_new_in_each and is_spread and is_large
