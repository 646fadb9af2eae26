"""Reading a saved record, so that its games can be sent to an engine again."""

from pathlib import Path

from zadan.errors import InputError, located
from zadan.game.opening import Opening
from zadan.game.profile import Overrides
from zadan.oracle.script import Script, script_of
from zadan.records.games import read_games
from zadan.records.parse import read_header, read_move


def read_scripts(path: Path, overrides: Overrides) -> list[Script]:
    """Only the requests are read. What the engine should answer comes from the model."""
    scripts = []
    for header, *lines in read_games(path):
        with located(str(path), header.number):
            opening = _sendable(read_header(header.line, overrides))
        moves = []
        for source in lines:
            with located(str(path), source.number):
                moves.append(read_move(source.line))
        scripts.append(script_of(opening, moves))
    return scripts


def _sendable(opening: Opening) -> Opening:
    if opening.scores and any(opening.scores):
        raise InputError("opening scores cannot be sent to an engine. Use a game that starts at 0")
    return opening
