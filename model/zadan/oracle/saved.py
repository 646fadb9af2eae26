"""Reading a saved record, so that its games can be sent to an engine again."""

from collections.abc import Sequence
from pathlib import Path

from zadan.errors import InputError, located
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Overrides
from zadan.oracle.script import Script, script_of
from zadan.records.parse import is_header, read_header, read_move, tidy
from zadan.records.reader import read_source
from zadan.text.decoding import open_input


def read_scripts(path: Path, overrides: Overrides) -> list[Script]:
    """Only the requests are read. What the engine should answer comes from the model."""
    games: list[tuple[Opening, list[tuple[Move, Sequence[str]]]]] = []
    with open_input(path) as stream:
        for source in read_source(stream, str(path)):
            with located(str(path), source.number):
                line = tidy(source.line)
                if is_header(line):
                    games.append((_sendable(read_header(line, overrides)), []))
                elif games:
                    games[-1][1].append(read_move(line))
                else:
                    raise InputError('a move needs a header above it: {"zadan": 1, "players": 3}')
    if not games:
        raise InputError("there is no game here. A game starts with a header", str(path))
    return [script_of(opening, moves) for opening, moves in games]


def _sendable(opening: Opening) -> Opening:
    if opening.scores and any(opening.scores):
        raise InputError("opening scores cannot be sent to an engine. Use a game that starts at 0")
    return opening
