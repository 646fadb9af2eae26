"""Values in a view that look like the seed of the shuffle.

A seed gives the whole deal away to whoever knows the generator, and no test from outside can prove
that. So these get a warning: a value whose name says so, and a large number that lasts for a game,
is new in each, and is neither called an id nor counts upwards like a clock.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from zadan.oracle.leaks.parts import Path, Step, Word, name_of_part, parts_of, view_in
from zadan.oracle.script import Observed

_GAMES = 12  # that are looked at
_FEWEST_GAMES = 6
_NAMES_A_SEED = re.compile(r"seed|rng(?![a-z])|^p?rng|entropy|rand(om)?_?state|^random$|种子")
_NAMES_AN_ID = re.compile(
    r"(id|game|match|room|table|lobby|session|token|name|code|hash|digest|commit(ment)?|nonce)$"
)
_OPAQUE = re.compile(r"(0\.)?[0-9]{6,}|(0x)?(?=.*[0-9])[0-9a-f]{8,}")


class SeedWatch:
    def __init__(self) -> None:
        self._games = 0
        self._named: dict[Path, None] = {}
        self._lasting: dict[Path, list[Hashable]] = defaultdict(list)  # for each game, its value

    def watch(self, game: Observed) -> None:
        """The first and the last view that a seat gets in play stand for the rest."""
        if self._games == _GAMES:
            return
        script, seat = game.script, self._games % 2
        views = [view for answer in game.answers if (view := view_in(answer, seat)) is not None]
        draws = [at for at, step in enumerate(script.steps[: len(views)]) if step.draws]
        if len(draws) < 2:
            return
        self._games += 1
        first, last = (
            dict(parts_of(view, seat, script.opening.players))
            for view in (views[0], views[draws[-1] - 1])
        )
        for path, value in (last | first).items():
            keys = [step.lower() for step in path if isinstance(step, str)]
            if not keys or value in (None, "", True, False) or not _is_a_value(path):
                continue
            if any(map(_NAMES_A_SEED.search, keys)) and not _NAMES_AN_ID.search(keys[-1]):
                self._named[_up_to_the_name(path)] = None
            elif last.get(path) == first.get(path) and not _NAMES_AN_ID.search(keys[-1]):
                self._lasting[path].append(value)

    def warnings(self) -> Iterator[str]:
        lasting = (path for path, values in self._lasting.items() if _look_random(values))
        for path in [*self._named, *lasting][:5]:
            yield (
                f"{name_of_part('views[seat]', path)} looks like a seed. If the shuffle comes from"
                " it, a player can work out every card: keep it on the server"
            )


def _is_a_value(path: Path) -> bool:
    return not isinstance(path[-1], Word) and path[-1] not in (Step.KEYS, Step.TALLY, Step.KEY)


def _up_to_the_name(path: Path) -> Path:
    """A generator's state may have many parts."""
    named = (isinstance(step, str) and _NAMES_A_SEED.search(step.lower()) for step in path)
    return path[: [*map(bool, named)].index(True) + 1]


def _look_random(values: list[Hashable]) -> bool:
    texts = [str(value).lower() for value in values]
    is_new_in_each = len(set(texts)) == len(texts) >= _FEWEST_GAMES
    # A clock or a counter keeps its first digits.
    is_spread = len({text.removeprefix("0.")[:3] for text in texts}) > len(texts) // 2
    return (
        is_new_in_each
        and is_spread
        and 2 * sum(map(bool, map(_OPAQUE.fullmatch, texts))) > len(texts)
    )
