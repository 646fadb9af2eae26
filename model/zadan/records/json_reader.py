"""Records as JSON: one object a line, pretty-printed objects, or arrays of either."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from zadan import limits
from zadan.errors import InputError, located
from zadan.records.source import SourceLine
from zadan.text.spelling import narrow, quote
from zadan.text.values import TOO_DEEP

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A string that is never closed takes the rest of the line, or the scan would be quadratic.
_BRACKETS = re.compile(rf'{_STRING}|".*|[][{{}}]')
_STRINGS_AND_REST = re.compile(rf'({_STRING}|".*)|([^"]+)')


def _refuse_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key {quote(key)} is given twice. Keep one")
        table[key] = value
    return table


_DECODER = json.JSONDecoder(object_pairs_hook=_refuse_twins)


def read_json(lines: Iterable[tuple[int, str]], file: str) -> Iterator[SourceLine]:
    """Each object, as soon as it is complete: an array is never held whole."""
    splitter = _Splitter()
    number = 0
    for number, text in lines:
        with located(file, number):
            for start, written in splitter.feed(number, _plain(text)):
                yield SourceLine(start, _decode(written, start))
    with located(file, number):
        splitter.finish()


def _plain(text: str) -> str:
    """Full-width punctuation and curly quotes as JSON wants them. Strings stay as they are."""
    if text.isascii():
        return text
    return _STRINGS_AND_REST.sub(lambda match: match[1] or narrow(match[2]), text)


def _decode(written: str, start: int) -> Any:
    try:
        return _DECODER.decode(written)
    except json.JSONDecodeError as error:
        message = f"this is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(message, line=start + error.lineno - 1) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number here has too many digits", line=start) from None


class _Splitter:
    """Finds where each outermost object starts and ends, by counting brackets."""

    def __init__(self) -> None:
        self.arrays = 0  # open round the objects
        self.depth = 0  # within the object at hand
        self.start = 0
        self.parts: list[str] = []
        self.size = 0

    def feed(self, number: int, text: str) -> Iterator[tuple[int, str]]:
        if not self.depth and text.lstrip().startswith("#"):
            return
        if self.depth and text.startswith('{"') and self.parts[-1].rstrip()[-1:] not in ":,[":
            self._fail_unclosed()
        taken = 0
        for match in _BRACKETS.finditer(text):
            if not self.depth:
                self._between_objects(text[taken : match.start()], match[0], number)
                taken = match.start() if self.depth else match.end()
            elif match[0] in ("{", "["):
                self.depth += 1
            elif match[0] in ("}", "]"):
                self.depth -= 1
                if not self.depth:
                    self._keep(text[taken : match.end()])
                    yield self.start, "\n".join(self.parts)
                    taken = match.end()
            if self.arrays + self.depth > limits.NESTING:
                raise InputError(TOO_DEEP)
        if self.depth:
            self._keep(text[taken:])
        else:
            self._between_objects(text[taken:], "", number)

    def finish(self) -> None:
        if self.depth:
            self._fail_unclosed()
        if self.arrays:
            raise InputError('the file ends before the array\'s "]". Is it cut short?')

    def _between_objects(self, gap: str, token: str, number: int) -> None:
        stray = gap.strip(", \t")
        if stray or token not in ("", "{", "[", "]") or (token == "]" and not self.arrays):
            raise InputError(f"expected a JSON object, not {quote(stray or token)}")
        if token == "{":
            self.depth, self.start, self.parts, self.size = 1, number, [], 0
        elif token:
            self.arrays += 1 if token == "[" else -1

    def _keep(self, part: str) -> None:
        self.parts.append(part)
        self.size += len(part) + 1
        if self.size > limits.LINE_LENGTH + 1:
            message = f"this object is over {limits.LINE_LENGTH:,} characters long. Is it closed?"
            raise InputError(message, line=self.start)

    def _fail_unclosed(self) -> NoReturn:
        message = "this JSON object is never closed. Look for a missing bracket or quote"
        raise InputError(message, line=self.start)
