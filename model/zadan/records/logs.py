"""Judging several files as one log."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import BinaryIO

from zadan.errors import InputError
from zadan.game.profile import Overrides
from zadan.records.judged import Judged
from zadan.records.reader import read_source
from zadan.records.replay import judge
from zadan.records.results import Judgement
from zadan.records.source import GameLabel, SourceLine, Warn
from zadan.text.decoding import open_input


class LogFile:
    """`-` is standard input. With `copies`, a pipe is kept there, so that it can be read again."""

    def __init__(self, path: str, copies: ExitStack | None = None) -> None:
        self.path, self.name = path, "<stdin>" if path == "-" else path
        self.is_pipe = path == "-" or not os.path.isfile(path)  # noqa: PTH113 (never raises)
        self._copies = copies
        self._copy: BinaryIO | None = None

    def lines(self) -> Iterator[SourceLine]:
        try:
            with self._open() as stream:
                yield from read_source(stream, self.name)
        except InputError as error:
            yield SourceLine(0, {}, error=error)

    @contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        if self._copy is None:
            with ExitStack() as stack:
                path = self.path
                stream = sys.stdin.buffer if path == "-" else stack.enter_context(open_input(path))
                if not (self.is_pipe and self._copies):
                    yield stream
                    return
                self._copy = self._copies.enter_context(TemporaryFile())
                shutil.copyfileobj(stream, self._copy)
        self._copy.seek(0)
        yield self._copy


def judge_logs(
    files: Sequence[LogFile],
    overrides: Overrides,
    judgement: Judgement,
    warn: Warn | None = None,
    *,
    keep_going: bool = False,
    verdicts_only: bool = False,
) -> Iterator[Judged]:
    """Fills in `judgement` as it goes. No line raises an error: each is one of its `errors`."""
    games_before = 0

    def on_unreadable(game: GameLabel, error: InputError) -> None:
        judgement.games = max(judgement.games, games_before + game.number)
        judgement.add_error(game, error)
        if not keep_going:
            raise _Stop

    for file in files:
        games_before, lines = judgement.games, file.lines()
        try:
            for judged in judge(lines, file.name, overrides, warn, on_unreadable, verdicts_only):
                judgement.last = judged
                if judged.move is None:
                    judgement.games = games_before + judged.game.number
                    judgement.add_profile(judged.table.opening.profile)
                elif judged.played or not (judged.fault or judged.refusal):
                    judgement.moves += 1
                if judged.fault:
                    judgement.add_fault(judged)
                yield judged
                if judged.fault and not keep_going:
                    raise _Stop
        except _Stop:
            # To look into a pipe would be to wait for its writer.
            judgement.stopped = file is not files[-1] or file.is_pipe or any(lines)
            return


class _Stop(Exception):
    pass
