"""Turning a file's bytes into text, in bounded memory.

chardet names the encoding, once for each file. It is shown the first block that is not plain
ASCII, wherever that comes: all before it reads the same in every encoding that is tried. From
there on decoding is strict, so a file that mixes encodings is refused and never garbled.
"""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from zadan import limits
from zadan.errors import InputError
from zadan.output import note_input

# Among all that chardet knows, a few short lines would fit too many.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp1252"),
)
_BLOCK = 2**16
_NOT_TEXT = "this is not text in a single encoding that zadan reads. Save it as plain text in UTF-8"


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


def read_text(stream: BinaryIO, name: str) -> Iterator[str]:
    """The text, a block at a time. Every line ends in `\\n`, however it was saved."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        for text in _decoded(stream):
            text, nul, _ = newlines.decode(text, final=not text).partition("\0")
            line += text.count("\n")
            # Files that were joined have a byte-order mark at each seam.
            yield text.replace("\ufeff", "")
            if nul:
                raise InputError(_NOT_TEXT, name, line)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", name) from error


def _decoded(stream: BinaryIO) -> Iterator[str]:
    """It ends with an empty text, or with a NUL where the bytes stop making sense."""
    read = getattr(stream, "read1", stream.read)  # a pipe gives what it has, without waiting
    while (block := read(_BLOCK)) and block.isascii() and b"\0" not in block:
        yield block.decode("ascii")
    if block:
        block += stream.read(_BLOCK)  # the first such byte may have been its block's last
        decoder = codecs.getincrementaldecoder(_encoding_of(block))()
        try:
            while block:
                yield from filter(None, [decoder.decode(block)])
                block = read(_BLOCK)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            yield error.object[: error.start].decode(error.encoding, "replace") + "\0"
    yield ""


def _encoding_of(block: bytes) -> str:
    import chardet

    # Our English keywords would outvote a few Chinese names, so only the ends of a run of ASCII are
    # shown. UTF-16, which has zero bytes, must stay in step.
    sample = (
        block if b"\0" in block else re.sub(rb"([\0-~]{3})[\0-~]+([\0-~]{3})", rb"\1 \2", block)
    )
    found = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def read_lines(stream: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its line end."""
    return lines_of(read_text(stream, name), name)


def lines_of(blocks: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    number, unfinished = 1, ""
    for text in blocks:
        first, *rest = text.split("\n")
        if len(unfinished) + len(first) > limits.LINE_LENGTH:
            message = f"the line is over {limits.LINE_LENGTH:,} characters long. Split it"
            raise InputError(message, name, number)
        *lines, unfinished = unfinished + first, *rest
        yield from enumerate(lines, number)
        number += len(lines)
    if unfinished:
        yield number, unfinished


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
