"""From a file to its games' lines, in whichever form it is written.

    bytes -> gzip? -> a spreadsheet's rows, or text -> `jsonl` or `notes` -> `games`

The content decides the form, and never the file's name. Everything streams.
"""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, Any, BinaryIO, cast

from zadan import limits
from zadan.errors import InputError, located
from zadan.game.titles import what_counts_in
from zadan.records.games import Games, Sorted, skip_in_silence
from zadan.records.jsonl import read_json, starts_json
from zadan.records.source import SourceLine
from zadan.text.decoding import lines_of, open_input, read_text
from zadan.text.decorations import bare

SkipIn = Callable[[str, int, str], None]  # as `Skip`, with the file first

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_PIPE_SIZE = 2**16
_TYPED_HEADER = re.compile(r"players\b(?! (of|at|in|from) )|人数|玩家[:\s]")


class LogFile:
    """A file, or `-` for standard input. With `copies`, even a pipe can be read again."""

    def __init__(self, path: str, copies: ExitStack | None = None) -> None:
        self.path, self.name = path, "<stdin>" if path == "-" else path
        self.is_pipe = path == "-" or not os.path.isfile(path)  # noqa: PTH113 (never raises)
        self._copies = copies
        self._pipe: _CopiedPipe | None = None

    def lines(self, skip: SkipIn | None = None) -> Iterator[Sorted]:
        try:
            with self._open() as stream:
                yield from read_stream(stream, self.name, skip)
        except InputError as error:
            yield from Games(self.name).sort([SourceLine(0, {}, error=error)])

    def stop_waiting(self) -> None:
        """From now on a pipe ends with what has come: its writer may be waiting for the verdict."""
        if self._pipe:
            self._pipe.has_ended = True

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        with ExitStack() as stack:
            if self._pipe is None:
                path = self.path
                stream = sys.stdin.buffer if path == "-" else stack.enter_context(open_input(path))
                if not self.is_pipe:
                    yield stream
                    return
                copy = (self._copies or stack).enter_context(TemporaryFile())
                self._pipe = _CopiedPipe(stream, copy)
                yield io.BufferedReader(self._pipe, _PIPE_SIZE)
            else:
                self._pipe.copy.seek(0)
                yield cast(BinaryIO, self._pipe.copy)


class _CopiedPipe(io.RawIOBase):
    def __init__(self, pipe: Any, copy: IO[bytes]) -> None:
        self.pipe, self.copy = pipe, copy
        self.has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = 0 if self.has_ended else self.pipe.readinto1(buffer)
        self.copy.write(buffer[:size])
        return size


def read_stream(stream: Any, file: str, skip: SkipIn | None = None) -> Iterator[Sorted]:
    """A line that cannot be read comes with its error, and reading goes on if it can."""

    def games_of(name: str) -> Games:
        return Games(name, partial(skip, name) if skip else skip_in_silence)

    stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    try:
        if stream.peek(2).startswith(_GZIP):
            stream = io.BufferedReader(_Unzipped(stream))
        is_a_workbook = stream.peek(4).startswith(_ZIP)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", file) from None
    if is_a_workbook:
        yield from _read_workbook(stream, file, games_of)
    else:
        games = games_of(file)
        yield from games.sort(_until_an_error(_read_text(read_text(stream, file), games)))


def _read_workbook(
    stream: BinaryIO, file: str, games_of: Callable[[str], Games]
) -> Iterator[Sorted]:
    """Each sheet is a file of its own, whose lines are its rows. One of prose is a title."""
    from zadan.records.notes import read_notes
    from zadan.records.tables import sheets

    book = stream if stream.seekable() else io.BytesIO(stream.read(limits.WORKBOOK))
    has_games = False
    with located(file):
        for sheet, rows in sheets(book):
            games = games_of(f"{file}[{sheet}]" if sheet else file)
            top = list(islice(rows, limits.TITLE_LINES + 1))
            if sheet and _are_titles([text for _, text in top]):
                games.skip(top[0][0], " ".join(top[0][1].split()))
            else:
                has_games = True
                yield from games.sort(_until_an_error(read_notes(chain(top, rows), games)))
    if not has_games:
        yield from games_of(file).sort([])


def _are_titles(rows: list[str]) -> bool:
    is_short = len(rows) <= limits.TITLE_LINES and max(map(len, rows)) <= limits.NOTE_LENGTH
    return is_short and not any(map(what_counts_in, rows))


class _Unzipped(io.RawIOBase):
    def __init__(self, stream: BinaryIO) -> None:
        self.file = gzip.GzipFile(fileobj=stream)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self.file.readinto1(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise OSError(None, f"its gzip is damaged or cut short ({error})") from None


def _until_an_error(lines: Iterator[SourceLine]) -> Iterator[SourceLine]:
    try:
        yield from lines
    except InputError as error:
        if error.line is not None:
            error.message += ". The rest of the file was not read"
        yield SourceLine(error.line or 0, {}, error=error)


def _read_text(blocks: Iterator[str], games: Games) -> Iterator[SourceLine]:
    start, is_json = _sniff(blocks)
    if is_json:
        yield from read_json(chain(start, blocks), games.skip)
    else:
        from zadan.records.notes import read_notes  # a log in JSON starts sooner without it

        yield from read_notes(lines_of(chain(start, blocks), games.file), games)


def _sniff(blocks: Iterator[str]) -> tuple[list[str], bool]:
    """The blocks that were looked at, and whether JSON starts before any typed header does."""
    taken: list[str] = []
    unfinished, titles, size = "", 0, 0
    for block in blocks:
        taken.append(block)
        *lines, unfinished = (unfinished + block).split("\n")
        for line in filter(str.strip, [*lines, unfinished[:1000] * (len(unfinished) > 1000)]):
            if starts_json(line):
                return taken, True
            text = bare(line[:1000]).folded
            if _TYPED_HEADER.match(text) or (titles := titles + bool(text)) > limits.TITLE_LINES:
                return taken, False
        if (size := size + len(block)) > limits.LINE_LENGTH:
            break
    return taken, starts_json(unfinished)
