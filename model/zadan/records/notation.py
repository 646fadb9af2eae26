"""Writing records: as JSON Lines, or in the typed notation."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from zadan.game.lines import Line
from zadan.records.compare import FIELDS
from zadan.records.parse import OUTCOMES, is_junk


def to_json_lines(lines: Iterable[Line]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)


def to_notation(lines: Iterable[Line]) -> str:
    """The lines as a person would type them. `zadan replay` reads this back."""
    return "".join(f"{text}\n" for line in lines for text in _typed(line))


def _typed(line: Line) -> Iterator[str]:
    if "zadan" in line:
        yield from _header(line)
    elif "move" in line:
        # The notation has no words for a move that the game lacks.
        yield "# " * is_junk(line) + " ".join(str(word) for word in _move(line) if word is not None)
    state = line.get("state", {})
    for field, value in state.items():
        if field in FIELDS and state.get("phase", FIELDS[field].phases[0]) in FIELDS[field].phases:
            yield f"expect {field} {_value(value, ', ' if field == 'legal' else ' ')}"


def _move(line: Line) -> Iterator[Any]:
    yield from (outcome for outcome in OUTCOMES if line.get(outcome))
    yield from ("all" if line.get("all") else line.get("seat"), line["move"], line.get("egg"))
    if line.get("wore"):
        yield f"{line['wore']} for"
    if isinstance(draws := line.get("draws") or (), dict):
        draws = [f"seat {seat} {' '.join(cards)}" for seat, cards in draws.items()]
    yield from draws
    yield {True: "correct", False: "wrong", None: None}[line.get("correct")]


def _header(line: Line) -> Iterator[str]:
    yield f"players {line['players']}"
    if line.get("profile"):
        yield f"profile {line['profile']}"
    for question, reading in line.get("readings", {}).items():
        yield f"reading {question}={reading}"
    start = {name: line[name] for name in ("first", "scores") if line.get(name)}
    yield from (
        f"{name} {_value(value)}" for name, value in (line.get("house", {}) | start).items()
    )


def _value(value: Any, separator: str = " ") -> str:
    if isinstance(value, dict):
        value = [f"{card}={count}" for card, count in value.items()]
    if isinstance(value, list) and value and isinstance(value[0], list):
        return " / ".join(map(_value, value))
    if isinstance(value, list):
        return separator.join("-" if each is None else str(each) for each in value) or "none"
    return "none" if value is None else str(value)
