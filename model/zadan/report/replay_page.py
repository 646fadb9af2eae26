"""The step-through page for any record: `zadan replay --html`.

It opens with what the terminal's closing lines say, and then has a stepper for each game, whose
steps are numbered by their lines in the file. A log may be far too long for a page, so the games to
show are chosen as its lines pass, in bounded memory.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from zadan.catalog import CLAUSES, QUESTIONS, Text
from zadan.fairness import Fairness
from zadan.game.profile_file import describe
from zadan.records.replay import Judged, Judgement
from zadan.records.source import UNNOTED, GameLabel
from zadan.report.prose import say
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of
from zadan.report.stories import Side, Story, frames_of, opening_told, told, with_badge

MOST_GAMES = 200
MOST_LINES = 10_000


class _Section(NamedTuple):
    label: GameLabel
    story: Story
    last: Judged
    has_unnoted_cards: bool
    may_go_on: bool  # with lines that were not judged


def replay_page(
    lines: Iterable[Judged],
    name: str,
    summary: Judgement,
    shuffle: Callable[[], Fairness] | None = None,
) -> str:
    """`summary` is read, and `shuffle` called, only once `lines` has run out."""
    games = _games_to_show(lines)
    unjudged = [problem for problem in summary.errors if problem.clause is None]
    cut_short = {(problem.file, str(problem.game)) for problem in unjudged}
    sections = [
        _Section(
            game.label,
            _story(game),
            game.lines[-1],
            any(line.played and UNNOTED in line.played.draws for line in game.lines),
            summary.may_go_on or _place(game.label) in cut_short,
        )
        for game in games
    ]
    return render(
        "replay.html",
        name=name,
        summary=summary,
        shuffle=shuffle and shuffle(),
        sections=sections,
        has_several_files=any(PurePath(game.label.file).name != name for game in games),
        unjudged=unjudged,
        most_listed=MOST_GAMES,
        clauses=CLAUSES,
        questions=QUESTIONS,
        describe=describe,
        reading_of=reading_of,
        reason_of=_reason,
    )


def _place(game: GameLabel) -> tuple[str, str]:
    return game.file, str(game.number if game.name is None else game.name)


def _story(game: "_ShownGame") -> Story:
    """The moves that were played, with a step put in for each refusal and for the fault."""
    first, names = game.lines[0], game.label.names
    moves = [line.played for line in game.lines if line.played]
    upcoming = frames_of(moves[0].before if moves else first.table.state, moves)
    resumed = say("table.resumed", line=first.number)
    steps = [[opening_told(first.table.opening, names) if first.is_header else resumed]]
    frames, numbers = [frame := next(upcoming)], [first.number]
    for line in game.lines:
        if line.played:
            steps.append(told(line.played, names))
            frames.append(frame := next(upcoming))
            numbers.append(line.number)
        if line.fault or line.refusal:
            says = "fault" if line.fault else "refused"
            steps.append([say(f"replay.{says}", line=line.number), _reason(line)])
            frames.append(with_badge(frame, line.seats, says))
            numbers.append(line.number)
    return Story(steps, [Side(frames)], names, numbers)


def _reason(line: Judged) -> Text:
    return Text(line.reason("en"), line.reason("zh"))


@dataclass
class _ShownGame:
    label: GameLabel
    lines: deque[Judged] = field(default_factory=lambda: deque(maxlen=MOST_LINES))  # its last


def _games_to_show(lines: Iterable[Judged]) -> list[_ShownGame]:
    """The faulty games, and then the first of the rest."""
    faulty: list[_ShownGame] = []
    first: dict[GameLabel, _ShownGame] = {}
    # Any later game may yet turn out faulty, so those that moved last are kept too.
    recent: dict[GameLabel, _ShownGame] = {}
    recent_lines = 0
    for seen, line in enumerate(lines, 1):
        if line.is_header and len(first) < MOST_GAMES and seen <= MOST_LINES:
            first[line.game] = _ShownGame(line.game)
        if game := first.get(line.game):
            game.lines.append(line)
        else:
            game = recent[line.game] = recent.pop(line.game, _ShownGame(line.game))
            recent_lines += len(game.lines) < MOST_LINES
            game.lines.append(line)
            while recent_lines > 2 * MOST_LINES:
                recent_lines -= len(recent.pop(next(iter(recent))).lines)
        if line.fault:
            faulty = _fitting([*faulty, game])
    return _fitting([*faulty, *(game for game in first.values() if not game.lines[-1].fault)])


def _fitting(games: list[_ShownGame]) -> list[_ShownGame]:
    fitting, room = [], MOST_LINES
    for game in games:
        if len(game.lines) <= room:
            fitting.append(game)
            room -= len(game.lines)
    return fitting[:MOST_GAMES]
