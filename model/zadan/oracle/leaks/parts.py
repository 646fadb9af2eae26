"""Taking a view apart. It may be any JSON, so nothing here relies on a layout.

A *path* leads to one part. To compare what different seats are shown in different games, the steps
of a path must mean the same for each: so an entry that is the viewer's own is reached by `OWN`,
whatever its index, and an object that is keyed by ids is read as an array.
"""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Hashable, Iterator
from contextlib import suppress
from enum import Enum
from types import NoneType
from typing import Any, NamedTuple

from zadan.game.lines import Line
from zadan.game.words import CARD_WORDS, CARDS
from zadan.rules.pieces import KINDS, MOST_SEATS
from zadan.text.spelling import quote

DEEPEST = 12  # below that, a part is taken whole
_FIRST_ENTRIES, _LAST_ENTRIES = MOST_SEATS, 3  # of a long array; the rest only if they stand out
_MOST_ENTRIES = 64  # from the end, among which one may stand out
_MOST_WORDS = 40

_CARD_NAME = re.compile("|".join(CARD_WORDS))
_KIND_OF = {word: CARDS.index(card) for word, card in CARD_WORDS.items()}
_WORD = re.compile(r"[A-Za-z0-9]+|[^\x00-\x7f]")
_WORD_OR_GAP = re.compile(rf"{_WORD.pattern}|[^A-Za-z0-9\x80-\U0010ffff]+")
_ONE_DIGIT = re.compile(r"[A-Za-z_ -]*([0-9])")
_LIKE_AN_ID = re.compile(r"\d|.{16}")
_NAMES_A_SEAT = re.compile("seat|player|owner|holder|wearer", re.IGNORECASE)
_BASE64_OF_JSON = re.compile(r"(?:eyJ|W[ylz1])[\w+/-]{9,}")

Path = tuple[Any, ...]
Part = tuple[Path, Hashable]


class Step(Enum):
    """A step of a path that is no key and no index. Its value is how a message shows it."""

    OWN = "[seat]"
    UNNAMED = "[the entry that names no card]"
    ANY = "[...]"
    KEY = ".key"
    GROWTH = ".growth"  # of a number, since the last view
    KEYS = ".keys"  # in their order
    TALLY = ""  # how many cards of each kind the part has

    __hash__ = object.__hash__  # paths are hashed all the time, and an Enum's own is slow


class Word(NamedTuple):
    """A step of a path, into a text."""

    place: int


class Tally(tuple[int, ...]):
    """A count of cards by kind."""


def view_in(answer: Line, seat: int) -> Any:
    """`views` is by seat: an array, or an object with the seats as its keys. None if absent."""
    state = answer.get("state")
    views = state.get("views") if isinstance(state, dict) else None
    if isinstance(views, list):
        return views[seat] if seat < len(views) else None
    return views.get(str(seat)) if isinstance(views, dict) else None


def cards_named(value: Any) -> list[int]:
    """The kind of each card whose name is in it, in order."""
    return [_KIND_OF[name] for name in _CARD_NAME.findall(str(value).lower())]


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def unpacked(value: Any) -> Any:
    """The JSON in a string, plain or in Base64 as in a web token; or else the value itself."""
    if isinstance(value, str) and len(value) > MOST_SEATS:
        with suppress(ValueError, RecursionError):
            if value[0] in "[{":
                return json.loads(value)
            if codes := _BASE64_OF_JSON.findall(value):
                return json.loads(urlsafe_b64decode(max(codes, key=len) + "=="))
    return value


def is_collection(value: Any) -> bool:
    """Whether its members are alike, and not the fields of one thing."""
    if isinstance(value, dict):
        return all(map(_LIKE_AN_ID.search, value))
    return isinstance(value, list)


def seat_of(key: str | int, entry: Any, size: int, players: int) -> int | None:
    """The one that an entry of a collection seems to be about: by a field, or else by its place."""
    if isinstance(entry, dict):
        for name in filter(_NAMES_A_SEAT.search, entry):
            if (seat := _seat_in(entry[name], players)) is not None:
                return seat
    is_by_seat = size == players or (isinstance(key, str) and size < players)
    return _seat_in(key, players) if is_by_seat else None


def _seat_in(value: Any, players: int) -> int | None:
    """As in `2`, `"2"` or `"p2"`."""
    if isinstance(value, str) and (match := _ONE_DIGIT.fullmatch(value)):
        value = int(match[1])
    return value if type(value) is int and 0 <= value < players else None


def members_of(collection: Any) -> list[tuple[Any, Any]]:
    return [*(collection.items() if isinstance(collection, dict) else enumerate(collection))]


def parts_of(view: Any, seat: int, players: int, root: Path = ()) -> list[Part]:
    """Each simple value with its path, and the tally of each part that holds cards."""
    parts: list[Part] = []

    def add(value: Any, path: Path) -> None:
        if isinstance(value, str) and not value.isalpha():
            value = unpacked(value)
        if not isinstance(value, dict | list):
            parts.append((path, value))
            if isinstance(value, str) and not value.isalpha():
                add_text(value, path)
        elif len(path) > DEEPEST:
            parts.append((path, str(value)))
        elif is_collection(value):
            add_collection(value, path)
        elif isinstance(value, dict):
            add_fields(value, path)

    def add_fields(fields: dict[str, Any], path: Path) -> None:
        for key, field in fields.items():
            add(field, (*path, key))
        parts.append(((*path, Step.KEYS), " ".join(fields)))
        if tally := _counts_by_name(fields):
            parts.append(((*path, Step.TALLY), tally))
        elif len(fields) == players > 2 and len({*map(type, fields.values())} - {NoneType}) == 1:
            add([*fields.values()][seat], (*path, Step.OWN))  # its keys may be the players' names

    def add_text(text: str, path: Path) -> None:
        if len(words := words_in(text)) > 1:
            places = range(len(words))[:_MOST_WORDS]
            parts.extend(((*path, Word(place)), words[place]) for place in (*places, -1))
            add_tally(cards_named(text), path)

    def add_collection(collection: Any, path: Path) -> None:
        kinds = cards_named(collection)
        for step, key, value in _entries(collection, seat, players, has_cards=bool(kinds)):
            add(value, (*path, step))
            if isinstance(key, str):
                parts.append(((*path, step, Step.KEY), key))
        add_tally(kinds, path)

    def add_tally(kinds: list[int], path: Path) -> None:
        if kinds:
            parts.append(((*path, Step.TALLY), Tally(map(kinds.count, range(KINDS)))))

    add(view, root)
    return parts


def _entries(
    collection: Any, seat: int, players: int, has_cards: bool
) -> Iterator[tuple[Any, ...]]:
    """Those worth a look, each with the step that leads to it, its key and its value."""
    members, size, own = members_of(collection), len(collection), None
    for member in reversed(members[-_MOST_ENTRIES:]):
        if seat_of(member[0], member[1], size, players) == seat:
            yield Step.OWN, *(own := member)
            break
    for place, member in enumerate(members[:_FIRST_ENTRIES]):
        if member is not own or size != players:
            yield place, *member
    # The news of a log is at its end.
    if 1 < size != players and type(members[0][1]) is type(members[-1][1]):
        for place in range(-1, -1 - (_LAST_ENTRIES if size > _FIRST_ENTRIES else 1), -1):
            yield place, *members[place]
    if has_cards and 1 < size <= 2 * players:
        unnamed = [member for member in members if member[1] and not cards_named(member[1])]
        if len(unnamed) == 1 and unnamed[0] is not own:
            yield Step.UNNAMED, *unnamed[0]


def _counts_by_name(fields: dict[str, Any]) -> Tally | None:
    """As in `{"duck": 3, "rotten": 1}`."""
    counts = [0] * KINDS
    for key, count in fields.items():
        if type(count) is not int:
            return None
        for kind in cards_named(key):
            counts[kind] += count
    return Tally(counts) if any(counts) else None


def news(value: Any, old: Any) -> Any:
    """The value without the fields that it has in common with the old one."""
    if value == old:
        return None
    if isinstance(value, dict) and isinstance(old, dict):
        return {
            key: news(part, old.get(key)) for key, part in value.items() if part != old.get(key)
        }
    return value


def differing(one: Any, other: Any, path: Path = ()) -> Iterator[Path]:
    """The smallest parts that differ, by their plain keys and indexes."""
    if one == other and repr(one) == repr(other):  # the order of keys counts, too
        return
    parts, other_parts = _children(one), _children(other)
    is_object = all(isinstance(each, dict | None) for each in (one, other))
    is_alike = type(one) is type(other) and len(parts) == len(other_parts)
    if not (parts or other_parts) or not (is_object or is_alike) or len(path) > DEEPEST:
        yield path
        return
    if list(parts) != list(other_parts):
        yield (*path, Step.KEYS)
    for key in parts | other_parts:
        yield from differing(parts.get(key), other_parts.get(key), (*path, key))


def _children(value: Any) -> dict[Any, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    if isinstance(value, str) and len(words := _WORD_OR_GAP.findall(value)) > 1:
        return {Word(place): word for place, word in enumerate(words)}
    return value if isinstance(value, dict) else {}


def part_at(value: Any, path: Path) -> Any:
    """For a path that `differing` gave. None if there is no such part."""
    for step in path:
        if value is None:
            break
        value = list(_children(value)) if step is Step.KEYS else _children(value).get(step)
    return value


def without_words(path: Path) -> Path:
    """The path of the whole text, if this one leads into a text."""
    return tuple(step for step in path if not isinstance(step, Word))


def name_of_part(root: str, path: Path) -> str:
    """`views[0]["eggs"][0]`"""
    steps = without_words(path)
    name = root + "".join(
        step.value if isinstance(step, Step) else f"[{quote(step)}]"
        for step in steps
        if step is not Step.KEYS
    )
    return f"the list of keys of {name}" if Step.KEYS in steps else name
