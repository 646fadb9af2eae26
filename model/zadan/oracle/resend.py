"""Sending a transcript's games to an engine again, to see whether they fail.

Once is enough for an engine that takes our cards. One that deals is sent them over and over, in
turn followed and steered (see `replays`), until the recorded situation has come up often enough
for a fault that also needs some luck to have shown.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from zadan.errors import InputError, located
from zadan.game.lines import Line
from zadan.game.move import Move
from zadan.game.profile import Overrides
from zadan.oracle.judge import Finding
from zadan.oracle.protocol import Features
from zadan.oracle.replays import TO_COME_BACK, Closeness, Situation, returning
from zadan.oracle.runner import TABLES, Execution, Runner
from zadan.oracle.script import Case, Junk, script_of
from zadan.oracle.transcript import Transcript
from zadan.records.parse import is_junk, read_header, read_move
from zadan.records.replay import read_games

WHOLE_RUN_KEY = "needs_whole_run"  # on the first line of a saved failure


class Effort(NamedTuple):
    """For an engine that deals: stop at whichever comes first."""

    times: int  # that the situation has come up
    requests: int


class Resender:
    def __init__(
        self,
        runner: Runner,
        transcript: Transcript,
        random: Random,
        *,
        ways: Sequence[Closeness] = TO_COME_BACK,
        on_end: Callable[[Execution], None] = lambda _: None,
    ) -> None:
        self._runner, self._order, self._random = runner, transcript.order, random
        self._scripts = [game.script() for game in transcript.games]
        self._situation = Situation(self._scripts[-1], runner.features)
        self._ways, self._on_end = ways, on_end
        self.times = 0  # that the situation has come up, and been answered rightly

    def failures(self, effort: Effort) -> Iterator[tuple[Finding, Transcript]]:
        """Each with all that was really played in its try."""
        runner = self._runner
        end, times = runner.requests + effort.requests, effort.times if runner.features.deals else 1
        for way in cycle(self._ways):
            start, failed = runner.steps, False
            cases = [returning(each, runner.features, self._random, way) for each in self._scripts]
            for finding in self._send(cases):
                assert finding.history is not None
                failed = True
                yield finding, finding.history(start)
            is_settled = self.times >= times or (failed and not runner.features.deals)
            if is_settled or runner.requests >= end:
                return

    def _send(self, cases: Sequence[Case]) -> Iterator[Finding]:
        runner = self._runner
        games = [
            runner.start(case, each.table) for case, each in zip(cases, self._scripts, strict=True)
        ]
        turns = [(at, len([*steps])) for at, steps in groupby(self._order)]
        last_turns = {at: turn for turn, (at, _) in enumerate(turns)}
        runner.has_broken_down = False
        for turn, (at, steps) in enumerate(turns):
            # With other cards a game may take more steps, so its last turn has all that are left.
            game, is_last = games[at], turn == last_turns[at]
            end = len(game.script.steps) + steps
            while not game.is_over and (is_last or len(game.script.steps) < end):
                most = len(self._order) if is_last else end - len(game.script.steps)
                yield from runner.exchange([(game, most)])
                if runner.has_broken_down:
                    return
            if is_last:
                self._on_end(game)
        if not any(game.is_dropped for game in games) and not games[-1].fault:
            self.times += self._situation.comes_up_in(games[-1].script)


# A saved record.


class Saved(NamedTuple):
    transcript: Transcript
    needs_whole_run: bool


def read_saved(path: Path, overrides: Overrides, warn: Callable[[str], None]) -> Saved:
    """Only the requests are read. What the engine should answer comes from the model."""
    games, needs_whole_run = [], False
    for header, *lines in read_games(path, overrides):
        needs_whole_run |= header.line.get(WHOLE_RUN_KEY) is True
        with located(str(path), header.number):
            opening = read_header(header.line, overrides)
        moves, numbers = [], [header.number]
        for source in (each for each in lines if "move" in each.line):
            with located(str(path), source.number):
                moves.append(_read_request(source.line))
            numbers.append(source.number)
        script, name = script_of(opening, moves), header.line.get("game")
        if unsent := numbers[len(script.steps) :]:
            warn(
                f"{path}:{unsent[0]}: warning: the rest of this game is not sent. The move before"
                f" it is a misdeal, which abandons the game: {script.steps[-1].why_not}"
            )
        log = script._replace(table=None if name is None else str(name)).log()
        games.append((log, numbers[: len(script.steps)]))
    games.sort(key=lambda game: game[1][-1])
    in_order = sorted((line, at) for at, (_, numbers) in enumerate(games) for line in numbers)
    return Saved(Transcript([log for log, _ in games], [at for _, at in in_order]), needs_whole_run)


def _read_request(line: Line) -> tuple[Move, Sequence[str]]:
    if not is_junk(line):
        return read_move(line)
    seat, egg = line.get("seat"), line.get("egg")
    return Junk(str(line["move"]), seat if type(seat) is int else None, egg and str(egg)), ()


def sendable(saved: Transcript, features: Features, warn: Callable[[str], None]) -> Transcript:
    """As much of it as the engine's features allow."""
    if not features.openings and any(any(game.opening.scores or ()) for game in saved.games):
        raise InputError(
            'opening scores cannot be sent to an engine that does not list the feature "openings".'
            " Use a game that starts at 0"
        )
    if features.tables and len({game.table or TABLES[0] for game in saved.games}) <= len(TABLES):
        return saved
    if saved.is_interleaved:
        limit = f"at most {len(TABLES)} names" if features.tables else 'no feature "tables"'
        warn(f"the games are sent one after another: the engine has {limit}")
    return Transcript.in_turn([game._replace(table=None) for game in saved.games])
