"""Writing records: as JSON Lines, or in the typed notation."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from zadan.game.lines import Line
from zadan.records.compare import FIELDS
from zadan.records.parse import OUTCOMES


def to_json_lines(lines: Iterable[Line]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)


def to_notation(lines: Iterable[Line]) -> str:
    """The lines as a person would type them. `zadan replay` reads this back."""
    return "".join(f"{text}\n" for line in lines for text in _typed(line))


def _typed(line: Line) -> Iterator[str]:
    if "zadan" in line:
        yield from _header(line)
    else:
        words = [line.get("seat"), line["move"], line.get("egg"), *line.get("draws", ())]
        claim = "".join(f"{outcome} " for outcome in OUTCOMES if line.get(outcome))
        yield claim + " ".join(str(word) for word in words if word is not None)
    for field, value in line.get("state", {}).items():
        if field in FIELDS:
            yield f"expect {field} {_value(value, ', ' if field == 'legal' else ' ')}"


def _header(line: Line) -> Iterator[str]:
    yield f"players {line['players']}"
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
