"""Shrinking a finding to a short record that fails in a fresh process."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from time import monotonic
from typing import NamedTuple

from zadan.oracle.edits import simpler_games, size_of
from zadan.oracle.engine import SILENCES
from zadan.oracle.judge import Fault
from zadan.oracle.run import Cause
from zadan.oracle.script import Script
from zadan.oracle.session import Finding, Session

Games = Sequence[Script]

_MOST_STEPS = 40_000  # tried for one failure. Time alone would make the result vary.


class Shrunk(NamedTuple):
    fault: Fault
    earlier: Games  # games that must be played first, in the same process
    games: Games
    recurs: bool = True  # False if the same requests did not fail again


class Shrinker:
    def __init__(self, session: Session, cause: Cause, deadline: float) -> None:
        self.session = session
        self.cause = cause
        self.deadline = deadline
        self.steps_left = _MOST_STEPS
        self.best = Shrunk(cause.shortest.fault, (), cause.shortest.games)

    def shrink(self) -> Shrunk:
        """Headers make restarts needless, unless the engine carries something over."""
        shortest = self.cause.shortest
        if not shortest.earlier and len(shortest.games[-1].steps) == 1:
            return self.best
        if not shortest.fault.symptom:
            # Half the time is kept for the fresh process.
            deadline, self.deadline = self.deadline, (monotonic() + self.deadline) / 2
            self._shrink_in_place()
            self.deadline = deadline
            if not self._has_time_to_restart() or self._fails((), self.best.games, fresh=True):
                return self.best
        if self._recurs_after_earlier_games():
            for edited in (self._earlier_dropped, self._games_edited, self._earlier_edited):
                self._simplify(edited, fresh=True)
        return self.best

    def _shrink_in_place(self) -> None:
        """Edits can get stuck on one game, so a few others are tried as well."""
        self._simplify(self._games_edited, fresh=False)
        for other in self.cause.runners_up:
            if self._is_same(other):
                so_far, self.best = self.best, Shrunk(other.fault, (), other.games)
                self._simplify(self._games_edited, fresh=False)
                self.best = min(so_far, self.best, key=lambda each: size_of(each.games))

    def _recurs_after_earlier_games(self) -> bool:
        shortest, earliest = self.cause.shortest, self.cause.earliest
        history = earliest.earlier
        self.best = Shrunk(earliest.fault, history, earliest.games)
        self.steps_left = _MOST_STEPS + 8 * size_of(history)[0]
        for earlier, games in (
            ((), shortest.games),
            (history[-1:], earliest.games),
            ([game.cut(1) for game in history], earliest.games),
            (history, earliest.games),
        ):
            if not self._has_time_to_restart():
                return False
            if self._fails(earlier, games, fresh=True):
                return True
        self.best = Shrunk(shortest.fault, (), shortest.games, recurs=False)
        return False

    def _simplify(self, edited: Callable[[], Iterator[tuple[Games, Games]]], fresh: bool) -> None:
        """After an edit that works, go on from the same place, and stop after a vain pass."""
        place, improved = 0, False
        while True:
            size = size_of([*self.best.earlier, *self.best.games])
            for earlier, games in islice(edited(), place, None):
                self.steps_left -= size_of(games)[0]
                if self.steps_left < 0 or monotonic() > self.deadline:
                    return
                if size_of([*earlier, *games]) < size:
                    if fresh and not self._has_time_to_restart():
                        return
                    if self._fails(earlier, games, fresh):
                        improved = True
                        break
                place += 1
            else:
                if not improved:
                    return
                place, improved = 0, False

    def _games_edited(self) -> Iterator[tuple[Games, Games]]:
        for games in zip(*map(simpler_games, self.best.games), strict=False):
            yield self.best.earlier, games

    def _earlier_dropped(self) -> Iterator[tuple[Games, Games]]:
        earlier, length = self.best.earlier, len(self.best.earlier)
        while length:
            # Only the ends are tried, or a fault that counts games would cost a restart for each.
            yield earlier[length:], self.best.games
            yield earlier[:-length], self.best.games
            length //= 2
        for index in range(1, min(len(earlier) - 1, 12)):
            yield [*earlier[:index], *earlier[index + 1 :]], self.best.games

    def _earlier_edited(self) -> Iterator[tuple[Games, Games]]:
        earlier = self.best.earlier
        for index, game in enumerate(earlier):
            starts = [game.cut(1), game.cut(len(game.steps) // 2 + 1)]
            for simpler in (*starts, *simpler_games(game)):
                yield [*earlier[:index], simpler, *earlier[index + 1 :]], self.best.games

    def _has_time_to_restart(self) -> bool:
        return monotonic() + self.session.seconds_to_start < self.deadline

    def _fails(self, earlier: Games, games: Games, fresh: bool) -> bool:
        """Whether these games show the same fault. If they do, they are the best so far."""
        if fresh:
            self.session.restart()
        self.steps_left -= size_of(earlier)[0]
        before = len(self.session.history)
        # An earlier game may fail for a cause of its own. That is not the question here.
        for game in earlier:
            found = self.session.play(game)
            if found and self._is_same(found):
                return self._keep(found, before)
        found = self.session.play_all(games)
        return found is not None and self._is_same(found) and self._keep(found, before)

    def _is_same(self, found: Finding) -> bool:
        fault, wanted = found.fault, self.cause.shortest.fault
        if fault.expected == "misdeal" != wanted.expected:
            return False
        return bool(fault.topics & wanted.topics) and (
            fault.clause in self.cause.clauses or fault.topics == wanted.topics
        )

    def _keep(self, found: Finding, before: int) -> bool:
        fault = found.fault
        if fault.symptom in SILENCES:  # it was diagnosed with the user's own time-out
            fault = fault._replace(message=self.cause.shortest.fault.message)
        self.best = Shrunk(fault, found.earlier[before:], found.games)
        return True
