"""Shrinking a discrepancy to a short transcript that fails in a fresh process."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from zadan.game.lines import Line
from zadan.oracle.discrepancies import Cause, Discrepancy
from zadan.oracle.judge import Fault
from zadan.oracle.resend import resend
from zadan.oracle.run import Run
from zadan.oracle.simplifying import Edit, Editor, size_of
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports.base import SILENCES, TimeUp
from zadan.progress import Progress
from zadan.search.shrink import Budget, shrink

_MOVES = 40_000  # tried for one failure
_RESTART = 600  # what a new process costs, in moves
_SILENCE = 20_000  # and waiting out a time-out
# An engine that deals may need other cards, so it is sent a game again, for so many moves in all.
_MOVES_AN_EDIT = 200
_MOVES_TO_RECUR = 2_000


class Shrunk(NamedTuple):
    fault: Fault
    transcript: Transcript
    failing: int  # so many games at its end: one, or two twins
    answer: Line  # to its last request
    recurs: bool = True  # False if the same requests did not fail again

    @property
    def size(self) -> tuple[int, ...]:
        return size_of(self.transcript)

    @property
    def needs_other_games(self) -> bool:
        return len(self.transcript.games) > self.failing


def unshrunk(found: Discrepancy, transcript: Transcript | None = None) -> Shrunk:
    """With just its own games, unless a transcript is given."""
    alone = Transcript.in_turn([game._replace(table=None) for game in found.games])
    return Shrunk(found.fault, transcript or alone, len(found.games), found.answers[-1])


def shrunk_failure(run: Run, cause: Cause, progress: Progress) -> Shrunk:
    shrinker = _Shrinker(run, cause, progress)
    if len(cause.shortest.games[-1].steps) > 1 or cause.shortest.history.requests > 1:
        with suppress(TimeUp):
            shrinker.shrink()
    return shrinker.best


class _Shrinker:
    """Asks the engine whether edited games show the same fault."""

    def __init__(self, run: Run, cause: Cause, progress: Progress) -> None:
        self.best = unshrunk(cause.shortest)
        self._session, self._cause, self._progress = run.session, cause, progress
        self._deals = run.session.features.deals
        self._twins = run.twin_judge.for_shrinking()
        self._editor = Editor(self.best.failing, run.profile, run.session.features.openings)
        self._budget, self._tries = Budget(_MOVES), 0

    def shrink(self) -> None:
        """Headers make restarts needless, unless the engine carries something over."""
        cause, editor = self._cause, self._editor
        # Edits can get stuck on one game, so a few others are tried as well.
        for start in filter(self._is_same, (cause.shortest, *cause.runners_up)):
            found = self._shrunk(unshrunk(start), editor.failing_games, fresh=False)
            self.best = min(self.best, found, key=lambda each: each.size)
        if confirmed := self._attempt(self.best.transcript, True, _MOVES_TO_RECUR):
            self.best = confirmed
            return

        alone = unshrunk(cause.shortest)
        unconfirmed, self.best = self.best if self._deals else alone, alone
        self._budget = Budget(_MOVES + 8 * cause.earliest.history.requests)
        tries = (self._attempt(each, True, _MOVES_TO_RECUR) for each in self._settings())
        self.best = next(filter(None, tries), unconfirmed._replace(recurs=False))
        for edits in (editor.other_games_dropped, editor.failing_games, editor.other_games) * 2:
            if self.best.recurs:
                self.best = self._shrunk(self.best, edits, fresh=True)

    def _settings(self) -> Iterator[Transcript]:
        """The failing games with more and more of what went before."""
        if not self._deals:
            yield unshrunk(self._cause.shortest).transcript
        history = self._cause.earliest.history.transcript()
        failing = range(len(history.games))[-len(self._cause.earliest.games) :]
        yield history.only(range(max(failing[0] - 1, 0), failing.stop))
        if history.is_interleaved:
            yield history.only({*history.order[history.order.index(failing[0]) :]})
        if not self._deals:
            headers = [game.cut(1) for game in history.games[: failing[0]]]
            yield Transcript.in_turn([*headers, *history.games[failing[0] :]])
            yield history

    def _shrunk(
        self, best: Shrunk, edits: Callable[[Transcript], Iterator[Edit]], fresh: bool
    ) -> Shrunk:
        least = best.size

        def attempt(edit: Edit) -> Shrunk | None:
            nonlocal least
            transcript = edit()
            if size_of(transcript) >= least:
                self._budget.spend(len(transcript.games[-1].steps))
                return None
            found = self._attempt(transcript, fresh, _MOVES_AN_EDIT)
            least = min(least, found.size) if found else least
            return found

        return shrink(
            best, lambda each: edits(each.transcript), attempt, lambda each: each.size, self._budget
        )

    def _attempt(self, transcript: Transcript, fresh: bool, moves: int) -> Shrunk | None:
        if fresh:
            self._session.restart()
        for _ in range(max(moves // len(transcript.order), 2) if self._deals else 1):
            if found := self._send(transcript):
                return found
        return None

    def _send(self, transcript: Transcript) -> Shrunk | None:
        session, controls = self._session, self._twins.extra_requests
        self._tries += 1
        self._progress("shrinking", self._tries)
        self._budget.spend(len(transcript.order) + _RESTART * session.link.is_new)
        start = len(session.history)
        try:
            # Another game may fail for a cause of its own. That is not the question here.
            for found in resend(session, transcript, self._twins):
                self._budget.spend(_SILENCE * (found.fault.symptom in SILENCES))
                if self._is_same(found):
                    return unshrunk(found, found.history.transcript(start))
            return None
        finally:
            self._budget.spend((self._twins.extra_requests - controls) // 8)

    def _is_same(self, found: Discrepancy) -> bool:
        fault, wanted = found.fault, self._cause.shortest.fault
        if fault.expected == "misdeal" != wanted.expected or len(found.games) != self.best.failing:
            return False
        return bool(fault.topics & wanted.topics) and (
            fault.clause in self._cause.clauses or fault.topics == wanted.topics
        )
