"""Reading a file of records, in whichever form it is written."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from zadan import limits
from zadan.errors import InputError
from zadan.records.json_reader import read_json
from zadan.records.source import SourceLine
from zadan.records.typed_lines import typed_line
from zadan.records.typed_reader import read_typed
from zadan.records.typed_titles import (
    is_meant_to_count,
    speaks_of_play,
    taken_for_a_title,
)
from zadan.text.decoding import read_lines

_READ_AHEAD = 8_000  # characters. Not in a pipe, whose writer may be waiting for a verdict.
_JSON_START = re.compile(r"\{|\[\s*([][{]|$)")


def read_source(stream: BinaryIO, file: str) -> Iterator[SourceLine]:
    """A line that cannot be read comes with its error, and reading goes on if it can."""
    try:
        yield from _read_either(read_lines(stream, file), _READ_AHEAD if stream.seekable() else 0)
    except InputError as error:
        if error.line is not None:
            error.message += ". The rest of the file was not read"
        yield SourceLine(error.line or 0, {}, error=error)


def _read_either(lines: Iterator[tuple[int, str]], ahead: int) -> Iterator[SourceLine]:
    """The first line that is no title shows whether the file is JSON or typed."""
    above: list[tuple[int, str]] = []
    doubts: list[tuple[int, str]] = []
    for number, text in lines:
        line = typed_line(number, text)
        if _JSON_START.match(line.text.folded.rstrip()):
            sources = read_json(chain([(number, text)], lines), ahead)
            for first in sources:
                first.doubts = doubts
                return chain([first], sources)
            return sources
        if line.words:
            above.append((number, text))
            if is_meant_to_count(line) or len(above) > limits.TITLE_LINES:
                break
            doubts += [taken_for_a_title(line)] if speaks_of_play(line) else []
    return read_typed(chain(above, lines))
