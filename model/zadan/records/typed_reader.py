"""Records in the typed notation, as the same lines that JSON would give."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from zadan import limits
from zadan.errors import InputError
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.records.names import TypedNames
from zadan.records.parse import OUTCOMES
from zadan.records.source import SourceLine
from zadan.records.typed_header import add_setting, header_of, names_in
from zadan.records.typed_lines import NOTES, TypedLine, typed_line
from zadan.records.typed_play import add_expectation, move_in
from zadan.records.typed_titles import (
    is_meant_to_count,
    out_of_place,
    speaks_of_play,
    taken_for_a_title,
)
from zadan.text.spelling import Unclear, closest

_PLAY = ("move", "deal", "expect", *OUTCOMES)


def read_typed(lines: Iterable[tuple[int, str]]) -> Iterator[SourceLine]:
    reader = _Reader()
    for place, text in lines:
        reader.take(typed_line(place, text, reader.names, reader.has_numbered_rows))
        yield from reader.ready
        reader.ready.clear()
    reader.refuse_waiting()
    reader.hold(None)
    yield from reader.ready


class _Reader:
    def __init__(self) -> None:
        self.ready: list[SourceLine] = []
        # Held back until the next begins, since settings and `expect` lines add to it.
        self.held: SourceLine | None = None
        # Titles and settings, which can stand here only if a header follows.
        self.waiting: list[TypedLine] = []
        self.heading: TypedLine | None = None  # "Game 2", until its header

        self.header: Line | None = None
        self.loose_header: TypedLine | None = None  # if it is not written as `players 3`
        self.names: TypedNames | None = None
        self.has_numbered_rows = False
        self.is_first_game = True
        self.top_setting = 0  # the line of a rule that stands above the first header

    def take(self, line: TypedLine) -> None:
        if line.text.heading == "game" and self.header and not self._is_in_header():
            self.heading = line
        if not line.words or (line.text.heading and not (line.keyword or speaks_of_play(line))):
            return
        if line.keyword == "players":
            self._take_players(line)
        elif self.header and line.keyword in _PLAY:
            self._take_play(line)
        elif self._is_in_header() and line.keyword:
            with self._reading(line):
                self._add_setting(line)
        else:
            self._wait(line)

    def hold(self, source: SourceLine | None) -> None:
        if self.held:
            self.ready.append(self.held)
        self.held = source

    def refuse_waiting(self) -> None:
        if self.waiting:
            # With no game yet, a title is not what went wrong.
            meant = (each for each in self.waiting if each.keyword or is_meant_to_count(each))
            self._refuse(self.waiting[0] if self.header else next(meant, self.waiting[0]))
            self.waiting = []

    def _is_in_header(self) -> bool:
        return self.held is not None and self.held.line is self.header

    @contextmanager
    def _reading(self, line: TypedLine) -> Iterator[SourceLine]:
        """An error spoils the line that is held."""
        assert self.held
        try:
            yield self.held
        except InputError as error:
            if isinstance(error, Unclear):
                error = InputError(error.in_language(line.language))
            error.line = line.place
            self.held.error = self.held.error or error

    def _begin(self, line: TypedLine, content: Line) -> None:
        self.hold(SourceLine(line.place, content, language=line.language))

    def _take_players(self, line: TypedLine) -> None:
        try:
            header = header_of(line)
        except InputError:
            if not self.header and not is_meant_to_count(line):
                self._wait(line)
                return
            header = {"zadan": FORMAT_VERSION}
        is_plain = line.is_plain and "names" not in header
        if not self._completes_header(header, is_plain):
            self._start_game(line, header)
        self.loose_header = None if is_plain else line
        with self._reading(line):
            header_of(line)
            self.names = names_in(self.header or {})
        self._take_waiting()

    def _completes_header(self, new: Line, is_plain: bool) -> bool:
        """`3 players` or a list of names, next to `players 3`, is no game of its own."""
        header, held, loose = self.header, self.held, self.loose_header
        if not (header and held and held.line is header) or (is_plain and not loose):
            return False
        if header.get("players") != new.get("players") or "names" in header.keys() & new:
            if not (is_plain and loose):
                return False
            header.pop("names", None)
            held.doubts = [*held.doubts, taken_for_a_title(loose)]
        header.update(new)
        return True

    def _start_game(self, line: TypedLine, header: Line) -> None:
        is_first = self.is_first_game = self.header is None
        for above in self.waiting.copy():
            # At the end of a game, they are more likely its result than the next one's start.
            is_result = above.keyword == "scores" and not is_first and not self.heading
            is_setting = above.keyword not in (None, *_PLAY)
            if is_result or (not is_setting and is_meant_to_count(above)):
                self._refuse(above)
                self.waiting.remove(above)
        self._begin(line, header)
        if self.top_setting and self.held and not any(each.keyword for each in self.waiting):
            self.held.doubts = [(self.top_setting, "this setting counts for the first game only")]
        self.top_setting = 0
        self.header, self.names, self.heading, self.has_numbered_rows = header, None, None, False

    def _take_waiting(self) -> None:
        waiting, self.waiting = self.waiting, []
        for line in sorted(waiting, key=lambda line: line.keyword != "names"):
            with self._reading(line) as held:
                if not held.error and not self._is_taken_as_setting(line) and speaks_of_play(line):
                    held.doubts = [*held.doubts, taken_for_a_title(line)]

    def _is_taken_as_setting(self, line: TypedLine) -> bool:
        if line.keyword in (None, "players", *_PLAY, *NOTES) or len(line.words) == 1:
            return False
        try:
            self._add_setting(line)
        except InputError:
            if is_meant_to_count(line):
                raise
            return False
        if self.is_first_game and line.keyword not in ("first", "scores", "names"):
            self.top_setting = line.place
        return True

    def _add_setting(self, line: TypedLine) -> None:
        assert self.header
        add_setting(self.header, line, self.names)
        if line.keyword == "names":
            self.names = names_in(self.header)

    def _wait(self, line: TypedLine) -> None:
        self.hold(None)
        if self.header and not line.keyword and speaks_of_play(line):
            self._refuse(line)
            return
        self.waiting.append(line)
        if len(self.waiting) > limits.TITLE_LINES:
            self.refuse_waiting()

    def _take_play(self, line: TypedLine) -> None:
        if self.heading and self.header:
            self._repeat_header(self.heading, self.header)
        self.refuse_waiting()
        if line.keyword == "deal":
            self.has_numbered_rows = line.has_row_number
        if line.keyword != "expect" or not self.held:
            self._begin(line, {})
        with self._reading(line) as held:
            if line.keyword == "expect":
                add_expectation(held, line, self.names)
            else:
                held.line = move_in(line, self.names)

    def _repeat_header(self, heading: TypedLine, last: Line) -> None:
        kept = ("zadan", "players", "names", "profile", "readings", "house")
        names = self.names
        self._start_game(heading, {key: last[key] for key in kept if key in last})
        self.names = names
        assert self.held
        message = "this game has no header, so it takes the players and rules of the last one"
        self.held.doubts = [(heading.place, message)]
        self._take_waiting()

    def _refuse(self, line: TypedLine) -> None:
        """A misspelt `players` starts a game, so that its moves do not spoil the last one."""
        is_header = closest(line.words[0], ["players"], cutoff=0.75)
        self._begin(line, {"zadan": FORMAT_VERSION} if is_header else {})
        with self._reading(line):
            if line.keyword == "players":
                header_of(line)
            raise out_of_place(line, self.header is not None)
