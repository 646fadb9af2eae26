"""Records in the typed notation, as the same lines that JSON would give."""

from collections.abc import Iterable, Iterator
from typing import Any

from zadan.catalog import CLAUSES
from zadan.errors import InputError, located
from zadan.game.house_rules import HOUSE_RULES
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.profile import Profile, read_readings, to_rules
from zadan.game.words import MOVE_WORDS
from zadan.records.compare import FIELDS
from zadan.records.parse import OUTCOMES, read_header
from zadan.records.source import SourceLine
from zadan.records.typed_words import (
    HEADER_WORDS,
    card_counts,
    expected_value,
    is_number,
    move_of,
    number,
    only,
    pairs,
    words_of,
)
from zadan.text.spelling import look_up, quote, spelled

_NOTES = ("title", "clauses")
FIRST_WORDS = HEADER_WORDS | MOVE_WORDS | {word: word for word in (*_NOTES, "expect", *OUTCOMES)}


def read_typed(lines: Iterable[tuple[int, str]], file: str) -> Iterator[SourceLine]:
    """A line is held back until the next begins, since settings and `expect` lines add to it."""
    held: SourceLine | None = None
    for place, text in lines:
        words = words_of(text)
        if not words:
            continue
        if held and not _adds_to_last(words):
            yield held
        with located(file, place):
            keyword = "move" if _has_seat(words) else look_up(words[0], FIRST_WORDS, "word")
            if keyword == "players":
                held = SourceLine(place, _header(words[1:]))
            elif held is None:
                raise InputError('a game must start with its number of players, as in "players 3"')
            elif keyword == "expect":
                _add_expectation(held, words[1:], place)
            elif keyword in OUTCOMES:
                held = SourceLine(place, move_of(words[1:]) | {keyword: True})
            elif not _adds_to_last(words):
                held = SourceLine(place, move_of(words))
            elif "zadan" in held.line:
                _add_setting(held.line, keyword, words[1:], text)
            else:
                raise InputError(f'"{keyword}" belongs to the header. Move it above the first move')
    if held:
        yield held


def _has_seat(words: list[str]) -> bool:
    if words[0] in FIRST_WORDS:
        return False
    return is_number(words[0]) or (len(words) > 1 and words[1] in MOVE_WORDS)


def _adds_to_last(words: list[str]) -> bool:
    keyword = FIRST_WORDS.get(words[0])
    return keyword != "players" and keyword in (*HEADER_WORDS.values(), *_NOTES, "expect")


def _header(words: list[str]) -> Line:
    players = number(only(words, "players"))
    return {"zadan": FORMAT_VERSION, "players": to_rules(Profile(), players).players}


def _add_setting(header: Line, keyword: str, words: list[str], text: str) -> None:
    match keyword:
        case "title":
            _set_once(header, "title", "".join(text.partition("#")[0].split(None, 1)[1:]).strip())
        case "clauses":
            _set_once(header, "clauses", [spelled(word, CLAUSES, "clause") for word in words])
        case "first":
            _set_once(header, "first", number(only(words, "first")))
        case "scores":
            _set_once(header, "scores", [number(word) for word in words])
        case rule if rule in HOUSE_RULES:
            is_counts = HOUSE_RULES[rule].counts_cards
            given = card_counts(words) if is_counts else number(only(words, rule))
            _set_once(header.setdefault("house", {}), rule, given)
        case "reading":
            for question, reading in pairs(words, "tie=shared-win"):
                for key, value in read_readings({question: reading}).items():
                    _set_once(header.setdefault("readings", {}), key, value)
    # Fail at this line, not at the header's first. Scores must wait: a target may follow.
    read_header(header | {"scores": None})


def _add_expectation(held: SourceLine, words: list[str], place: int) -> None:
    if not words:
        raise InputError('"expect" needs a field and its value, as in "expect scores 2 0 0"')
    state = held.line.setdefault("state", {})
    if len(state) > 2 * len(FIELDS):
        raise InputError('too many "expect" lines for one move')
    _set_once(state, words[0], expected_value(words[0], words[1:]))
    held.state_places[words[0]] = place


def _set_once(table: dict[str, Any], key: str, value: Any) -> None:
    if key in table:
        raise InputError(f"{quote(key)} is given twice. Keep one")
    table[key] = value
