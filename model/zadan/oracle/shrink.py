"""Shrinking a finding to a short record that fails in a fresh process."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from zadan.oracle.engine import SILENCES
from zadan.oracle.judge import Fault
from zadan.oracle.mending import draft_of, mended
from zadan.oracle.run import Cause
from zadan.oracle.script import Script
from zadan.oracle.session import Discrepancy, Session
from zadan.search.edits import simpler_games
from zadan.search.shrinker import Budget, shrink

Games = Sequence[Script]

# The earlier games and the failing ones. Mending an edited game is work, so it waits for its turn.
Edited = Callable[[], tuple[Games, Games]]

_MOVES = 40_000  # tried for one failure
_RESTART = 600  # what a new process costs, in moves
_SILENCE = 8_000  # and waiting out a time-out


class Shrunk(NamedTuple):
    fault: Fault
    earlier: Games  # games that must be played first, in the same process
    games: Games
    recurs: bool = True  # False if the same requests did not fail again

    @property
    def size(self) -> tuple[int, ...]:
        return _size([*self.earlier, *self.games])


def shrunk_failure(session: Session, cause: Cause) -> Shrunk:
    """Headers make restarts needless, unless the engine carries something over."""
    shortest, trials = cause.shortest, _Trials(session, cause)
    best = Shrunk(shortest.fault, (), shortest.games)
    if not shortest.earlier and len(shortest.games[-1].steps) == 1:
        return best
    if not shortest.fault.symptom:
        # Edits can get stuck on one game, so a few others are tried as well.
        starts = [each for each in (shortest, *cause.runners_up) if trials.is_same(each)]
        for start in starts:
            found = trials.shrunk(Shrunk(start.fault, (), start.games), _games_edited, fresh=False)
            best = min(best, found, key=lambda each: each.size)
        if confirmed := trials.attempt((), best.games, fresh=True):
            return confirmed

    history, games = cause.earliest.earlier, cause.earliest.games
    trials.budget = Budget(_MOVES + 8 * _size(history)[0])
    headers = [game.cut(1) for game in history]
    tries = ((), shortest.games), (history[-1:], games), (headers, games), (history, games)
    recurring = next(filter(None, (trials.attempt(*each, fresh=True) for each in tries)), None)
    if recurring is None:
        return Shrunk(shortest.fault, (), shortest.games, recurs=False)
    for edits in (_earlier_dropped, _games_edited, _earlier_edited):
        recurring = trials.shrunk(recurring, edits, fresh=True)
    return recurring


def _size(games: Games) -> tuple[int, ...]:
    steps = [step for game in games for step in game.steps]
    oddities = sum(("unlucky" in step.draws) + ("agree" not in step.clauses) for step in steps)
    oddities += sum(game.opening.first for game in games)
    return len(steps), sum(game.opening.players for game in games), oddities


def _simpler(game: Script) -> Iterator[Callable[[], Script]]:
    edited = simpler_games(draft_of(game), opening_scores=False)
    return (partial(mended, game, draft) for draft in edited)


def _games_edited(best: Shrunk) -> Iterator[Edited]:
    """Twins get the same edits, in the same order."""
    for edits in zip(*map(_simpler, best.games), strict=False):
        yield lambda: (best.earlier, [edit() for edit in edits])  # noqa: B023


def _earlier_dropped(best: Shrunk) -> Iterator[Edited]:
    earlier, length, kept = best.earlier, len(best.earlier), list[Games]()
    while length:
        # Only the ends are tried, or a fault that counts games would cost a restart for each.
        kept += [earlier[length:], earlier[:-length]]
        length //= 2
    kept += [[*earlier[:at], *earlier[at + 1 :]] for at in range(1, min(len(earlier) - 1, 12))]
    for games in kept:
        yield lambda: (games, best.games)  # noqa: B023


def _earlier_edited(best: Shrunk) -> Iterator[Edited]:
    for at, game in enumerate(best.earlier):
        lengths = 1, len(game.steps) // 2 + 1
        starts: list[Callable[[], Script]] = [partial(game.cut, each) for each in lengths]
        for edit in (*starts, *_simpler(game)):
            yield lambda: ([*best.earlier[:at], edit(), *best.earlier[at + 1 :]], best.games)  # noqa: B023


class _Trials:
    """Asks the engine whether edited games show the same fault."""

    def __init__(self, session: Session, cause: Cause) -> None:
        self.session, self.cause, self.budget = session, cause, Budget(_MOVES)

    def shrunk(
        self, best: Shrunk, edits: Callable[[Shrunk], Iterator[Edited]], fresh: bool
    ) -> Shrunk:
        least = best.size

        def attempt(edited: Edited) -> Shrunk | None:
            nonlocal least
            earlier, games = edited()
            self.budget.spend(_size(games)[0])
            if _size([*earlier, *games]) >= least:
                return None
            found = self.attempt(earlier, games, fresh)
            least = min(least, found.size) if found else least
            return found

        return shrink(best, edits, attempt, lambda each: each.size, self.budget)

    def attempt(self, earlier: Games, games: Games, fresh: bool) -> Shrunk | None:
        if fresh:
            self.session.restart()
        self.budget.spend(_size(earlier)[0] + _RESTART * (self.session.link is None))
        before = len(self.session.history)
        # An earlier game may fail for a cause of its own. That is not the question here.
        for play in (
            *(partial(self.session.play, game) for game in earlier),
            partial(self.session.play_all, games),
        ):
            found = play()
            if found and found.fault.symptom in SILENCES:
                self.budget.spend(_SILENCE)
            if found and self.is_same(found):
                fault = found.fault
                if fault.symptom in SILENCES:  # it was diagnosed with the user's own time-out
                    fault = fault._replace(message=self.cause.shortest.fault.message)
                return Shrunk(fault, found.earlier[before:], found.games)
        return None

    def is_same(self, found: Discrepancy) -> bool:
        fault, wanted = found.fault, self.cause.shortest.fault
        if fault.expected == "misdeal" != wanted.expected:
            return False
        return bool(fault.topics & wanted.topics) and (
            fault.clause in self.cause.clauses or fault.topics == wanted.topics
        )
