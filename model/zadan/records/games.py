"""Splitting a file into its games, which may be interleaved."""

import json
import os
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from zadan import limits
from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.records.doubts import doubts, is_plain_move
from zadan.records.names import read_names, seat_of
from zadan.records.parse import NO_GAME, is_header, tidy
from zadan.records.reader import read_source
from zadan.records.source import GameLabel, PastLimit, SourceLine, Warn
from zadan.text.decoding import open_input
from zadan.text.spelling import quote

_MOST_WARNINGS = 20


def sort_lines(
    lines: Iterable[SourceLine], file: str, warn: Warn | None = None
) -> Iterator[tuple[GameLabel, SourceLine]]:
    """Each line with its game, tidied and with numbers for names, or else with its `error`.

    A game's first line is its header.
    """
    sorter = _Sorter(file, warn)
    source = None
    for source in lines:
        game = sorter.sort(source)
        if error := source.error:
            error.file, error.line = file, error.line or source.number or None
        yield game, source
        if game.is_over:
            sorter.note_end(game)
    if source is None:
        yield sorter.last, SourceLine(0, {}, error=InputError(NO_GAME, file))


def read_games(
    path: str | os.PathLike[str], warn: Warn | None = None
) -> Iterator[list[SourceLine]]:
    """Each game whole, in the order of the headers. One with a name is held to the file's end."""
    file = os.fspath(path)
    games: dict[GameLabel, list[SourceLine]] = {}
    waiting: deque[GameLabel] = deque()
    with open_input(file) as stream:
        for game, source in sort_lines(read_source(stream, file), file, warn):
            if source.error:
                raise source.error
            if game not in games:
                waiting.append(game)
            games.setdefault(game, []).append(source)
            while waiting[0].is_closed:
                yield games.pop(waiting.popleft())
    yield from games.values()


class _Sorter:
    def __init__(self, file: str, warn: Warn | None) -> None:
        self.file, self.warn = file, warn
        self.warned: set[str] = set()
        self.last = GameLabel(file, 0)  # that of the last header
        # By name, the longest idle first.
        self.open: OrderedDict[Any, GameLabel] = OrderedDict()
        self.ended: OrderedDict[Any, GameLabel] = OrderedDict()
        self.has_names = self.has_dropped_open = self.was_last_move_named = False

    def sort(self, source: SourceLine) -> GameLabel:
        for number, doubt in source.doubts:
            self._warn(number, doubt)
        game = None
        try:
            if is_plain := is_plain_move(source.line):
                game = self._find(source) if self.has_names else self.last
            else:
                line = source.line = tidy(source.line)
                game = self._start(line) if "zadan" in line else self._find(source)
            if not (source.error or (is_plain and game.number)):
                self._check(game, source)
            if game.names:
                _number_the_seat(source, game.names)
        except InputError as error:
            source.error = source.error or error
        return game or self.last

    def note_end(self, game: GameLabel) -> None:
        if self.open.get(key := _key(game.name)) is game:
            self.ended[key] = self.open.pop(key)
            if len(self.ended) > limits.ENDED_GAMES:
                self._close(self.ended.popitem(last=False)[1])

    def _start(self, header: Line) -> GameLabel:
        before, game = self.last, GameLabel(self.file, self.last.number + 1, header.get("game"))
        self.last = game
        if game.name is not None:
            self.has_names = True
            self._remember(game)
        if self.open.get(key := _key(before.name), self.ended.get(key)) is not before:
            self._close(before)
        return game

    def _remember(self, game: GameLabel) -> None:
        key = _key(game.name)
        if replaced := self.open.pop(key, None) or self.ended.pop(key, None):
            self._close(replaced)
        self.open[key] = game
        if len(self.open) > limits.OPEN_GAMES:
            self.has_dropped_open = True
            self._close(self.open.popitem(last=False)[1])

    def _close(self, game: GameLabel) -> None:
        game.is_closed = game is not self.last

    def _find(self, source: SourceLine) -> GameLabel:
        name = source.line.get("game") if self.has_names else None
        if name is None:
            if source.error and self.was_last_move_named:
                return GameLabel(self.file, 0)  # nothing shows which game it belongs to
            self.was_last_move_named = False
            return self.last
        self.was_last_move_named = True
        key = _key(name)
        if game := self.open.get(key):
            self.open.move_to_end(key)
        elif not (game := self.ended.get(key)):
            source.error = source.error or self._unknown(name)
            self._remember(game := GameLabel(self.file, 0, name))
        return game

    def _unknown(self, name: Any) -> InputError:
        if self.has_dropped_open:
            return PastLimit(
                f"no verdict on game {quote(name)}: over {limits.OPEN_GAMES:,} games were open at"
                " once, and those that had been idle longest were dropped. Split the file by game"
            )
        late = f", or it ended over {limits.ENDED_GAMES:,} games ago"
        return InputError(
            f"game {quote(name)} has no header above this line"
            + (late if len(self.ended) == limits.ENDED_GAMES else "")
            + f'. A game starts with {{"zadan": 1, "players": 3, "game": {quote(name)}}}'
        )

    def _check(self, game: GameLabel, source: SourceLine) -> None:
        if is_header(source.line):
            self._read_names(game, source)
        elif not game.number:
            raise InputError('a move needs a header above it: {"zadan": 1, "players": 3}')
        for doubt in islice(doubts(source.line), 2 * _MOST_WARNINGS):
            self._warn(source.number, doubt)

    def _read_names(self, game: GameLabel, source: SourceLine) -> None:
        """Format 1 once ignored the key, so that bad names stop only a line that uses one."""
        if source.line.get("names") is not None:
            try:
                game.names = read_names(source.line["names"], source.line.get("players"))
            except InputError as error:
                self._warn(source.number, f'the key "names" is ignored: {error.message}')

    def _warn(self, number: int, doubt: str) -> None:
        if self.warn and doubt not in self.warned and len(self.warned) <= _MOST_WARNINGS:
            self.warned.add(doubt)
            if len(self.warned) > _MOST_WARNINGS:
                doubt += ". Further warnings about this file are not shown"
            self.warn(f"{self.file}:{number}: warning: {doubt}")


def _number_the_seat(source: SourceLine, names: tuple[str, ...]) -> None:
    line = source.line
    key = "first" if "zadan" in line else "seat"
    if type(name := line.get(key)) is str and line.get("move") != "deal":
        source.line = line.copy()  # the line may be a caller's
        source.line[key] = seat_of(name, names)


def _key(name: Any) -> Any:
    """Any JSON value can name a game."""
    if name is None or type(name) in (str, int):
        return name
    return (json.dumps(name, sort_keys=True, default=str),)
