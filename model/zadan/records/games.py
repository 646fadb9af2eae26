"""Splitting a file into its games, which may be interleaved.

A line belongs to the game that its `game` key names, or else to the last header. A game is
remembered while a line could still come for it, so memory grows only with the games that are open.
"""

import json
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any

from zadan import limits
from zadan.errors import InputError
from zadan.records.keys import checked, is_tidy
from zadan.records.parse import NO_GAME, tidy
from zadan.records.source import GameLabel, PastLimit, Skip, SourceLine
from zadan.text.spelling import quote

Sorted = tuple[GameLabel, SourceLine]

_MOST_KEYS = 10_000  # of the writer's own that are remembered, so as to name each only once


def skip_in_silence(line: int, text: str) -> None:
    pass


class Games:
    def __init__(self, file: str, skip: Skip = skip_in_silence) -> None:
        self.file, self.skip = file, skip
        self.number = 0  # of the line at hand
        self.skipped_keys: set[str] = set()
        self.last = GameLabel(file, 0)  # that of the last header
        # By name, the longest idle first.
        self.open: OrderedDict[Any, GameLabel] = OrderedDict()
        self.ended: OrderedDict[Any, GameLabel] = OrderedDict()
        self.has_names = self.has_dropped_open = self.was_last_move_named = False

    def sort(self, lines: Iterable[SourceLine]) -> Iterator[Sorted]:
        """Each line with its game, as `keys.checked` leaves it, or else with its `error`.

        A game's first line is its header.
        """
        source = None
        for source in lines:
            game = self._sort(source)
            yield game, source
            if game.is_over:
                self._note_end(game)
        if source is None:
            yield self.last, SourceLine(0, {}, error=InputError(NO_GAME, self.file))

    def named(self, name: Any) -> GameLabel | None:
        return self.open.get(key := _key(name)) or self.ended.get(key)

    def _sort(self, source: SourceLine) -> GameLabel:
        game, self.number = self.last, source.number
        try:
            line = source.line = source.line if is_tidy(source.line) else tidy(source.line)
            if "zadan" in line:
                game = self._start(line)
                game.language = source.language
            elif self.has_names:
                game = self._find(source)
            if not source.error:
                source.line = checked(line, game, self._skip_key)
                if not game.number:
                    raise InputError('a move needs a header above it: {"zadan": 1, "players": 3}')
        except InputError as error:
            source.error = source.error or error
        return game

    def _skip_key(self, key: str) -> None:
        if key not in self.skipped_keys:
            self.skip(self.number, key)
            if len(self.skipped_keys) < _MOST_KEYS:
                self.skipped_keys.add(key)

    def _note_end(self, game: GameLabel) -> None:
        if self.open.get(key := _key(game.name)) is game:
            self.ended[key] = self.open.pop(key)
            if len(self.ended) > limits.ENDED_GAMES:
                self._close(self.ended.popitem(last=False)[1])

    def _start(self, header: dict[str, Any]) -> GameLabel:
        before, game = self.last, GameLabel(self.file, self.last.number + 1, header.get("game"))
        self.last = game
        if game.name is not None:
            self.has_names = True
            self._remember(game)
        if self.named(before.name) is not before:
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
        name = source.line.get("game")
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


def _key(name: Any) -> Any:
    """Any JSON value can name a game."""
    if name is None or type(name) in (str, int):
        return name
    return (json.dumps(name, sort_keys=True, default=str),)
