"""Records as JSON: one object a line, pretty-printed objects, or arrays of either."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from zadan import limits
from zadan.errors import InputError
from zadan.records.source import SourceLine
from zadan.text.decorations import bare
from zadan.text.spelling import narrow, quote
from zadan.text.values import TOO_DEEP

_STRING = r'"(?:[^"\\]++|\\.)*+"'
# A string that is never closed takes the rest of the line, or the scan would be quadratic.
_BRACKETS = re.compile(rf'{_STRING}|".*|[][{{}}]')
_STRINGS_AND_REST = re.compile(rf'({_STRING}|".*)|([^"]+)')
_GAME_NAME = re.compile(rf'"game"\s*:\s*({_STRING}|\d+(?=\s*[,}}]))')
_UNCLOSED = "this JSON object is never closed. Look for a missing bracket or quote"


def _refuse_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quote(key)} is given twice. Keep one")
    return table


_DECODER = json.JSONDecoder(object_pairs_hook=_refuse_twins)


def read_json(lines: Iterable[tuple[int, str]], ahead: int = 0) -> Iterator[SourceLine]:
    """Each object, in order: an array is never held whole.

    It is quicker to read some characters `ahead`, and hand their objects over together.
    """
    splitter, number = _Splitter(), 0
    ready: list[SourceLine] = []
    size = 0
    try:
        for number, text in lines:
            if not splitter.depth and (line := _whole_object(text)) is not None:
                ready.append(SourceLine(number, line))
            else:
                yield from chain(ready, _read_part(splitter, number, text))
                ready = []
            if (size := size + len(text)) >= ahead:
                yield from ready
                ready, size = [], 0
    except InputError:
        yield from ready
        raise
    yield from ready
    while splitter.depth:
        yield from _give_up(splitter, [])
    if splitter.arrays:
        message = 'the file ends before the array\'s "]". Is it cut short?'
        yield SourceLine(number, {}, error=InputError(message))


def _whole_object(text: str) -> Any:
    """The quick way, for a line that is one object and has nothing wrong with it."""
    if text[:1] != "{":
        return None
    if len(text) > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING:
        return None
    try:
        line, end = _DECODER.raw_decode(text)
    except ValueError:
        return None
    return line if end == len(text) else None


def _read_part(splitter: "_Splitter", number: int, text: str) -> Iterator[SourceLine]:
    if splitter.is_cut_short_by(text):
        yield from _give_up(splitter, [(number, text)])
        return
    if not splitter.depth:
        text = _undecorated(text)
    try:
        for start, written in splitter.feed(number, _plain(text)):
            try:
                yield SourceLine(start, _decode(written, start))
            except InputError as error:
                yield _unreadable(start, written, error)
    except InputError as error:
        splitter.depth = 0
        splitter.arrays *= error.message != TOO_DEEP
        yield _unreadable(number, text, error)


def _give_up(splitter: "_Splitter", later: list[tuple[int, str]]) -> Iterator[SourceLine]:
    """An object that is never closed may have swallowed whole lines, of other games too."""
    (_, first), *others = enumerate(splitter.parts, splitter.start)
    swallowed = [(number, text) for number, text in others if text.startswith('{"')]
    splitter.depth, error = 0, InputError(_UNCLOSED)
    yield _unreadable(splitter.start, first if swallowed else "".join(splitter.parts), error)
    for number, text in swallowed + later:
        yield from _read_part(splitter, number, text)


def _unreadable(number: int, written: str, error: InputError) -> SourceLine:
    line: dict[str, Any] = {"zadan": None} if '"zadan"' in written else {}
    if name := _GAME_NAME.search(written):
        with suppress(ValueError):
            line["game"] = json.loads(name[1])
    return SourceLine(number, line, error=error)


def _undecorated(text: str) -> str:
    """A time or a heading may stand before an object, or on a line of its own."""
    rest = bare(text)
    return rest.written if rest.folded[:1] in ("", "{") else text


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

    def is_cut_short_by(self, text: str) -> bool:
        """Whether this line starts an object where the one at hand can have none."""
        starts_object = self.depth > 0 and text.startswith('{"')
        return starts_object and self.parts[-1].rstrip()[-1:] not in ":,["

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
