"""The step-through page for any record: `zadan replay --html`."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from zadan.catalog import CLAUSES, Text
from zadan.game.profile_file import describe
from zadan.records.replay import Judged
from zadan.report.frames import frames_of, with_refusal
from zadan.report.rendering import render
from zadan.report.stories import Side, Story, opening_told, told
from zadan.report.wording import say

MOST_GAMES = 200
MOST_LINES = 10_000


@dataclass
class _Game:
    number: int
    lines: deque[Judged]  # the last of them, the header included
    length: int = 0


def replay_page(lines: Iterable[Judged], name: str) -> str:
    """Shows as many games as there is room for, and always the faulty one, which comes first."""
    shown: list[_Game] = []
    room, games = MOST_LINES, 0
    for game in _games(lines):
        games = game.number
        if game.lines[-1].fault:
            shown.insert(0, game)
        elif len(shown) < MOST_GAMES and len(game.lines) <= room:
            shown.append(game)
            room -= len(game.lines)
    sections = [(game.number, _story(game), game.lines[-1]) for game in shown]
    return render(
        "replay.html", name=name, sections=sections, games=games, clauses=CLAUSES, describe=describe
    )


def _games(lines: Iterable[Judged]) -> Iterator[_Game]:
    game = _Game(0, deque())
    for line in lines:
        if line.move is None:
            if game.lines:
                yield game
            game = _Game(game.number + 1, deque(maxlen=MOST_LINES))
        game.lines.append(line)
        game.length += 1
    if game.lines:
        yield game


def _story(game: _Game) -> Story:
    """The moves that were played, with a step put in for each refusal and for the fault."""
    table = game.lines[-1].table
    moves = [line.played for line in game.lines if line.played]
    frames = frames_of(moves[0].before if moves else table.state, moves)
    upcoming = zip([[opening_told(table.opening)], *map(told, moves)], frames, strict=True)
    step, frame = next(upcoming)
    if game.length > MOST_LINES:
        step = [say("table.resumed", line=game.lines[0].number)]
    story = Story([step], [Side([frame])])
    for line in game.lines:
        if line.played:
            step, frame = next(upcoming)
            story.steps.append(step)
            story.sides[0].frames.append(frame)
        if error := line.fault or line.refusal:
            says = "fault" if line.fault else "refused"
            message = Text(error.message, error.message)
            story.steps.append([say(f"table.{says}", line=line.number), message])
            story.sides[0].frames.append(
                with_refusal(frame, line.move.seat if line.move else None, says)
            )
    return story
