"""The step-through page for any record: `zadan replay --html`."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from zadan.catalog import CLAUSES, QUESTIONS, Text
from zadan.game.profile_file import describe
from zadan.records.judged import Judged
from zadan.records.results import Judgement
from zadan.records.source import UNNOTED, GameLabel
from zadan.report.frames import frames_of, with_badge
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of
from zadan.report.shown_games import MOST_GAMES, ShownGame, games_to_show
from zadan.report.stories import Side, Story, opening_told, told
from zadan.report.wording import say


class _Section(NamedTuple):
    label: GameLabel
    story: Story
    last: Judged
    has_unnoted_cards: bool
    may_go_on: bool  # with lines that were not judged


def replay_page(lines: Iterable[Judged], name: str, summary: Judgement) -> str:
    """`summary` is read only once `lines` has run out."""
    games = games_to_show(lines)
    unjudged = [problem for problem in summary.errors if problem.clause is None]
    cut_short = {(problem.file, str(problem.game)) for problem in unjudged}
    sections = [
        _Section(
            game.label,
            _story(game),
            game.lines[-1],
            any(line.played and UNNOTED in line.played.draws for line in game.lines),
            summary.stopped or _place(game.label) in cut_short,
        )
        for game in games
    ]
    return render(
        "replay.html",
        name=name,
        summary=summary,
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


def _story(game: ShownGame) -> Story:
    """The moves that were played, with a step put in for each refusal and for the fault."""
    table, names = game.lines[0].table, game.label.names
    moves = [line.played for line in game.lines if line.played]
    upcoming = frames_of(moves[0].before if moves else table.state, moves)
    resumed = say("table.resumed", line=game.lines[0].number)
    steps = [[opening_told(table.opening, names) if game.is_whole else resumed]]
    frames = [frame := next(upcoming)]
    for line in game.lines:
        if line.played:
            steps.append(told(line.played, names))
            frames.append(frame := next(upcoming))
        if line.fault or line.refusal:
            says = "fault" if line.fault else "refused"
            steps.append([say(f"replay.{says}", line=line.number), _reason(line)])
            frames.append(with_badge(frame, line.seats, says))
    return Story(steps, [Side(frames)], names)


def _reason(line: Judged) -> Text:
    return Text(line.reason("en"), line.reason("zh"))
