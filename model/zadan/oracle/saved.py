"""Reading a saved record, so that its games can be sent to an engine again."""

from collections.abc import Callable
from pathlib import Path

from zadan.errors import InputError, located
from zadan.game.profile import Overrides
from zadan.oracle.script import script_of
from zadan.oracle.session import TABLES, Session
from zadan.oracle.transcript import Transcript
from zadan.records.parse import is_junk, read_header, read_move
from zadan.records.replay import read_games


def read_transcript(path: Path, overrides: Overrides, warn: Callable[[str], None]) -> Transcript:
    """Only the requests are read. What the engine should answer comes from the model."""
    games = []
    for header, *lines in read_games(path, overrides):
        lines = [each for each in lines if "move" in each.line and not is_junk(each.line)]
        with located(str(path), header.number):
            opening = read_header(header.line, overrides)
        moves = []
        for source in lines:
            with located(str(path), source.number):
                moves.append(read_move(source.line))
        script, name = script_of(opening, moves), header.line.get("game")
        numbers = [source.number for source in (header, *lines)]
        if unsent := numbers[len(script.steps) :]:
            why = script.steps[-1].why_not
            warn(
                f"{path}:{unsent[0]}: warning: the rest of this game is not sent. The move before"
                f" it is a misdeal, which abandons the game: {why}"
            )
        table = None if name is None else str(name)
        games.append((script._replace(table=table), numbers[: len(script.steps)]))
    games.sort(key=lambda game: game[1][-1])
    lines_in_order = sorted((line, at) for at, (_, numbers) in enumerate(games) for line in numbers)
    return Transcript([script for script, _ in games], [at for _, at in lines_in_order])


def sendable(saved: Transcript, session: Session) -> Transcript:
    """As much of it as the engine's features allow."""
    features, games = session.features, saved.games
    if not features.openings and any(any(game.opening.scores or ()) for game in games):
        raise InputError(
            'opening scores cannot be sent to an engine that does not list the feature "openings".'
            " Use a game that starts at 0"
        )
    if features.tables and len({game.table or TABLES[0] for game in games}) <= len(TABLES):
        return saved
    if saved.is_interleaved:
        limit = f"at most {len(TABLES)} names" if features.tables else 'no feature "tables"'
        session.warnings.append(f"the games are sent one after another: the engine has {limit}")
    return Transcript.in_turn([game._replace(table=None) for game in games])
