"""The step-through page for any record: `zadan replay --html`."""

from collections.abc import Sequence
from typing import NamedTuple

from zadan.catalog import CLAUSES, Text
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile_file import describe
from zadan.game.table import Played
from zadan.report.frames import with_fault
from zadan.report.rendering import render
from zadan.report.stories import Story, story_of
from zadan.report.wording import say

MOST_GAMES = 200
MOST_MOVES = 20_000


class ShownFault(NamedTuple):
    line: int
    clause: str
    message: str
    move: Move | None = None  # the move that was not played; None if a claimed state is wrong


class ShownGame(NamedTuple):
    opening: Opening
    moves: Sequence[Played]
    fault: ShownFault | None = None


class _Section(NamedTuple):
    number: int
    rules: str
    story: Story
    fault: ShownFault | None


def replay_page(games: Sequence[ShownGame], name: str) -> str:
    """Faulty games come first. Of a game that is too long for a page, the end is shown."""
    numbered = sorted(enumerate(games, 1), key=lambda each: each[1].fault is None)
    sections: list[_Section] = []
    room = MOST_MOVES
    for number, game in numbered[:MOST_GAMES]:
        if sections and len(game.moves) > room:
            break
        story = _story(game, skip=max(0, len(game.moves) - room))
        sections.append(_Section(number, describe(game.opening.profile), story, game.fault))
        room -= len(story.steps) - 1
    return render("replay.html", name=name, sections=sections, games=len(games), clauses=CLAUSES)


def _story(game: ShownGame, skip: int) -> Story:
    story = story_of(game.opening, game.moves, skip)
    if (fault := game.fault) is None:
        return story
    step = [say("table.fault", line=fault.line), Text(fault.message, fault.message)]
    frame = with_fault(story.frames[-1], fault.move and fault.move.seat)
    return Story([*story.steps, step], [*story.frames, frame])
