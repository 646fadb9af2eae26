"""Reading a file's lines, whatever its encoding and line ends, in bounded memory."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, cast

from zadan import limits
from zadan.errors import InputError
from zadan.output import note_input

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_NOT_TEXT = "this is not text in UTF-8, UTF-16 or GB18030. Save it as plain text in UTF-8"


@contextmanager
def open_input(path: str | Path) -> Iterator[BinaryIO]:
    note_input(path)
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read this file: {cause}. Check the path", str(path)) from error
    with stream:
        yield stream


def read_lines(stream: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its line end."""
    # A second buffer would wait until it is full, where a pipe has one line to give.
    buffered: Any = stream if hasattr(stream, "peek") else io.BufferedReader(cast(Any, stream))
    wide = _wide_encoding(buffered.peek(4096))
    # Latin-1 keeps the bytes, so that narrow encodings can be told apart line by line.
    lines = io.TextIOWrapper(buffered, wide or "latin-1", errors="replace")
    narrow = ["utf-8", "gb18030"]
    number = 0
    try:
        while line := lines.readline(limits.LINE_LENGTH + 1):
            number += 1
            line = line.removesuffix("\n")
            if len(line) > limits.LINE_LENGTH:
                message = f"the line is over {limits.LINE_LENGTH:,} characters long. Split it"
                raise InputError(message, name, number)
            if not wide and not line.isascii():
                line = _decode_narrow(line.encode("latin-1"), narrow)
            if "\0" in line or (wide and "\ufffd" in line):
                raise InputError(_NOT_TEXT, name, number)
            yield number, line.lstrip("\ufeff")
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", name) from error
    finally:
        with suppress(ValueError):  # the stream is the caller's, to close or to have closed
            lines.detach()
            if buffered is not stream:
                buffered.detach()


def is_fence(line: str) -> bool:
    """The line of backquotes that comes along when a file is copied out of Markdown."""
    return "`" in line and re.fullmatch(r"\s*```\w*\s*", line) is not None


def read_small_file(path: str | Path) -> list[str]:
    """All the lines of a file that has no reason to be large."""
    lines, size = [], 0
    with open_input(path) as stream:
        for number, line in read_lines(stream, str(path)):
            size += len(line) + 1
            if size > limits.SMALL_FILE:
                message = f"the file is over {limits.SMALL_FILE:,} characters. Is it the right one?"
                raise InputError(message, str(path), number)
            lines.append(line)
    return lines


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero byte in each ASCII character.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 100 > len(start):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(line: bytes, encodings: list[str]) -> str:
    """Moves the encoding that fits to the front: a few lines are valid in both."""
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            text = line.decode(encoding)
            encodings.sort(key=encoding.__ne__)
            return text
    # A Western comment from Notepad. In a word that matters, this is an unknown word.
    return line.decode("cp1252", "replace")
