"""Records as JSON: one object a line, pretty-printed objects, or arrays of either.

The text is scanned a block at a time, and the standard decoder reads each object where it stands.
Lines play no part but in messages, so an array on one line is never held whole. After an error the
scan goes on at the next line that starts an object, so that one broken line ends only its own game.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from zadan import limits
from zadan.errors import InputError
from zadan.game.titles import what_counts_in
from zadan.records.source import Skip, SourceLine
from zadan.text.decorations import bare
from zadan.text.spelling import narrow, quote
from zadan.text.values import TOO_DEEP, check_nesting

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
# A string that is never closed takes the rest of the line, or the scan would be quadratic.
_STRINGS_AND_REST = re.compile(rf'({_STRING}|".*)|([^"]+)')
_GAME_NAME = re.compile(rf'"game"\s*:\s*({_STRING}|\d+(?=\s*[,}}]))')
_GAP = re.compile(r"[\s,]*")
_GAP_BEFORE_AN_OBJECT = re.compile(r"[\s,]*+(?=\{)")
_OBJECT_START = re.compile(r"""\{\s*(?:["'}]|\w+\s*:|$)""")  # unlike a player called {x}
_ARRAY_START = re.compile(r"\[\s*(?:[][{]|$)")
_UNCLOSED = "this JSON object is never closed. Look for a missing bracket or quote"
_GLANCE = 1_000  # characters of a line that show what kind of line it is
_LONGEST_TOKEN = len("-Infinity")  # an error so near the end may be for lack of the next block


def starts_json(line: str) -> bool:
    text = bare(line[:_GLANCE]).folded
    return _OBJECT_START.match(text) is not None or _ARRAY_START.match(text) is not None


def read_json(blocks: Iterator[str], skip: Skip) -> Iterator[SourceLine]:
    return _Scanner(blocks, skip).objects()


def _refuse_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quote(key)} is given twice. Keep one")
    return table


_decode = json.JSONDecoder(object_pairs_hook=_refuse_twins).raw_decode


class _CannotGoOn(InputError):
    """Past a limit, so that the rest of the file is not read."""


class _Scanner:
    def __init__(self, blocks: Iterator[str], skip: Skip) -> None:
        self.blocks, self.skip = blocks, skip
        self.text, self.at = "", 0  # all before `at` has been read
        self.number = 1  # of the line that `at` is in
        self.arrays = 0  # that are open round the objects
        self.has_begun = False  # titles stand only above the first object
        self.is_lost = False  # in the remains of a broken object

    def objects(self) -> Iterator[SourceLine]:
        while True:
            if gap := _GAP.match(self.text, self.at):
                self._move_to(gap.end())
            if self.at == len(self.text):
                if self._read_more():
                    continue
                break
            try:
                if self.text[self.at] == "{":
                    self.has_begun, self.is_lost = True, False
                    yield SourceLine(self.number, self._object())
                    yield from self._objects_that_follow()
                else:
                    self._between_objects()
            except InputError as error:
                if error.file or isinstance(error, _CannotGoOn):  # the former is the decoder's
                    raise
                yield self._unreadable(error)
        if self.arrays and not self.is_lost:
            message = 'the file ends before the array\'s "]". Is it cut short?'
            yield SourceLine(self.number - self.text.endswith("\n"), {}, error=InputError(message))

    def _objects_that_follow(self) -> list[SourceLine]:
        """As far as they are whole and well formed. Decoding many in a row makes a log quicker."""
        found = []
        with suppress(ValueError, RecursionError):  # `_object` meets it again, and deals with it
            while gap := _GAP_BEFORE_AN_OBJECT.match(self.text, self.at):
                self._move_to(gap.end())
                found.append(SourceLine(self.number, self._well_formed_object()))
        return found

    def _move_to(self, place: int) -> None:
        self.number += self.text.count("\n", self.at, place)
        self.at = place

    def _read_more(self) -> bool:
        """At least as much again as is waiting, so that a long object is scanned in linear time."""
        waiting = self.text[self.at :]
        if len(waiting) > limits.LINE_LENGTH:
            message = f"this object is over {limits.LINE_LENGTH:,} characters long. Is it closed?"
            raise _CannotGoOn(message, line=self.number)
        more, size = [], 0
        for block in self.blocks:
            more.append(block)
            if (size := size + len(block)) > len(waiting) * (len(waiting) > _GLANCE):
                break
        if size:
            self.text, self.at = "".join([waiting, *more]), 0
        return size > 0

    def _object(self) -> Any:
        while True:
            try:
                return self._well_formed_object()
            except json.JSONDecodeError as error:
                if not (self._narrow(error.pos) or (self._lacks_text(error) and self._read_more())):
                    raise self._not_json(error) from None
            except RecursionError:
                raise InputError(TOO_DEEP) from None
            except InputError:
                raise
            except ValueError:
                raise InputError("a number here has too many digits") from None

    def _well_formed_object(self) -> Any:
        line, end = _decode(self.text, self.at)
        if end - self.at > 2 * limits.NESTING:
            brackets = self.text.count("[", self.at, end) + self.text.count("{", self.at, end)
            if brackets > limits.NESTING:
                check_nesting(line)
        self._move_to(end)
        return line

    def _lacks_text(self, error: json.JSONDecodeError) -> bool:
        rest = self.text[error.pos : error.pos + _GLANCE]
        is_near_the_end = len(rest) <= _LONGEST_TOKEN and "\n" not in rest
        return is_near_the_end or error.msg.startswith("Unterminated string")

    def _narrow(self, place: int) -> bool:
        """Puts right the full-width punctuation and curly quotes of a line, if it has any."""
        start = max(self.at, self.text.rfind("\n", 0, place) + 1)
        end = self._end_of_line(place)
        line = self.text[start:end]
        if line.isascii():
            return False
        if end == len(self.text) and self._read_more():
            return True
        plain = _STRINGS_AND_REST.sub(lambda match: match[1] or narrow(match[2]), line)
        self.text = self.text[:start] + plain + self.text[end:]
        return plain != line

    def _end_of_line(self, place: int) -> int:
        end = self.text.find("\n", place)
        return len(self.text) if end < 0 else end

    def _not_json(self, error: json.JSONDecodeError) -> InputError:
        lines_down = self.text.count("\n", self.at, error.pos)
        meets_the_next = lines_down and self.text.startswith("{", error.pos)
        if meets_the_next or self.text[error.pos : error.pos + 1] in ("", "\n"):
            return InputError(_UNCLOSED)
        message = f"this is not JSON: {error.msg.removesuffix(' at')}"
        return InputError(f"{message} at column {error.colno}", line=self.number + lines_down)

    def _between_objects(self) -> None:
        """A bracket of an array; or else a line's opening, a comment or a title."""
        while len(self.text) - self.at < _GLANCE and self._end_of_line(self.at) == len(self.text):
            if not self._read_more():
                break
        line = self.text[self.at : self.at + _GLANCE].partition("\n")[0]
        rest = bare(line)
        if rest.folded.startswith("{"):
            self._move_to(self.at + line.index(rest.written[0]))
            self._narrow(self.at)
        elif _ARRAY_START.match(rest.folded) and not self.is_lost:
            self._count_array(1, line.index(rest.written[:2]))
        elif rest.folded.startswith("]") and self.arrays and not self.is_lost:
            self._count_array(-1, line.index(rest.written[:2]))
        else:
            if rest.written and not self.is_lost:
                self._take_title(line)
            self._pass_line()

    def _count_array(self, change: int, offset: int) -> None:
        self.arrays += change
        if self.arrays > limits.NESTING:
            raise _CannotGoOn(TOO_DEEP, line=self.number)
        self._move_to(self.at + offset + 1)

    def _take_title(self, line: str) -> None:
        if self.has_begun or self.arrays or len(line) == _GLANCE:
            raise InputError(f"expected a JSON object, not {quote(line.strip())}")
        if found := what_counts_in(bare(line).written):
            raise InputError(
                f"this is not JSON, and it is no title either, as it has {quote(found)}."
                " Put it in the header, or put # before it"
            )
        self.skip(self.number, line.strip())

    def _pass_line(self) -> None:
        while (end := self._end_of_line(self.at)) == len(self.text):
            self.at = end
            if not self._read_more():
                return
        self._move_to(end)

    def _unreadable(self, error: InputError) -> SourceLine:
        """With what can be made out of its game. The scan goes on at the next line."""
        end = self.text.find("\n{", self.at)
        written = self.text[self.at : end if end >= 0 else None]
        is_object = written.startswith("{")
        line: dict[str, Any] = {"zadan": None} if is_object and '"zadan"' in written else {}
        if name := _GAME_NAME.search(written):
            with suppress(ValueError):
                line["game"] = json.loads(name[1])
        source = SourceLine(self.number, line, error=error)
        self.is_lost = is_object
        self._pass_line()
        return source
