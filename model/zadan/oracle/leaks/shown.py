"""What an answer shows to one seat, and where two such things differ. They may be any JSON."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

from zadan.game.lines import Line
from zadan.oracle.prepared import packed
from zadan.text.spelling import quote

DEEPEST = 30  # below that, a value is compared whole
WORDS = re.compile(r"[A-Za-z0-9]+|\S")
_WORDS_AND_SPACES = re.compile(rf"\s+|{WORDS.pattern}")


class Word(NamedTuple):
    """A step of a path, into a text."""

    place: int


class Aspect(Enum):
    """A step of a path that is no key and no index."""

    KEYS = "keys"
    OWN = "seat"  # the index or key that is the viewer's own seat


JsonPath = tuple[Any, ...]


def view_in(answer: Line, seat: int) -> Any:
    """`views` is by seat: an array, or an object with the seats as its keys. None if absent."""
    state = answer.get("state")
    views = state.get("views") if isinstance(state, dict) else None
    if isinstance(views, list):
        return views[seat] if seat < len(views) else None
    return views.get(str(seat)) if isinstance(views, dict) else None


def differing(one: Any, other: Any, path: JsonPath = ()) -> Iterator[JsonPath]:
    """The smallest parts that differ. Parts that have another shape differ as a whole."""
    if packed(one) == packed(other):
        return
    parts, other_parts = _parts(one), _parts(other)
    if not parts or parts.keys() != other_parts.keys() or len(path) > DEEPEST:
        yield path
        return
    if list(parts) != list(other_parts):
        yield (*path, Aspect.KEYS)
    for key, part in parts.items():
        yield from differing(part, other_parts[key], (*path, key))


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    if isinstance(value, str) and len(words := _WORDS_AND_SPACES.findall(value)) > 1:
        return {Word(place): word for place, word in enumerate(words)}
    return value if isinstance(value, dict) else {}


def part_at(value: Any, path: JsonPath) -> Any:
    """A word comes with the rest of its text."""
    for step in path:
        if isinstance(step, Word):
            break
        value = list(value) if step is Aspect.KEYS else value[step]
    return value


def name_of_part(root: str, path: JsonPath) -> str:
    """`views[0]["eggs"][0]`"""
    name = root
    for step in path:
        if step is Aspect.KEYS:
            return f"the list of keys of {name}"
        if isinstance(step, Word):
            break
        name += f"[{step.value if isinstance(step, Aspect) else quote(step)}]"
    return name


def refusal_warning(example: Any) -> str:
    return (
        "the text of a refusal depends on a card that the refused seat has not been shown, as in"
        f" {quote(example, 200)}. Do not pass such a text on to the player"
    )
