"""Playing a run's trials: one after another, or at several tables at once."""

from collections.abc import Iterator
from random import Random

from zadan.oracle.discrepancies import Discrepancy
from zadan.oracle.session import TABLES, Session, Trial
from zadan.oracle.sitting import Sitting

_REQUESTS_A_PROCESS = 100_000  # bounds the history that is kept
_TABLES_OPEN = (2, len(TABLES), 3, 2, 6)  # each in turn, for so many trials:
_TRIALS_A_CHANGE = 30
_TURNS = (1, 1, 2, 3, 4)  # requests at one table, before another has its turn
_TABLES_A_BATCH = 6


def play_trials(session: Session, trials: Iterator[Trial], seed: int) -> Iterator[Discrepancy]:
    """A breakdown ends them all."""
    if session.features.tables:
        yield from _Lobby(session, trials, Random(seed)).play()
        return
    for trial in trials:
        if len(session.history) > _REQUESTS_A_PROCESS:
            session.restart()
        if found := session.play_trial(_forgetful(trial)):
            yield found
            if found.broke_down:
                return


def _forgetful(trial: Trial) -> Trial:
    """The history keeps each game, but would fill the memory if it kept the answers too."""
    sittings = []
    try:
        while True:
            sittings.append(next(trial))
            yield sittings[-1]
    except StopIteration as end:
        outcome: Discrepancy | None = end.value
        return outcome
    finally:
        for sitting in sittings:
            sitting.answers.clear()


class _Lobby:
    def __init__(self, session: Session, trials: Iterator[Trial], random: Random) -> None:
        self._session, self._trials, self._random = session, trials, random
        self._open: dict[str, tuple[Trial, Sitting]] = {}
        self._begun = 0

    def play(self) -> Iterator[Discrepancy]:
        while self._fill():
            tables = self._random.sample([*self._open], min(len(self._open), _TABLES_A_BATCH))
            turns = [(self._open[table][1], self._random.choice(_TURNS)) for table in tables]
            found = self._session.exchange(turns)
            yield from found
            if any(each.broke_down for each in found):
                return
            for table in tables:
                trial, sitting = self._open[table]
                if sitting.is_over:
                    del self._open[table]
                    if not sitting.fault and (outcome := self._seat(trial, table)):
                        yield outcome

    def _fill(self) -> bool:
        """Start trials at free tables. False once none is left to play."""
        if len(self._session.history) > _REQUESTS_A_PROCESS:
            if self._open:
                return True
            self._session.restart()
        wanted = _TABLES_OPEN[self._begun // _TRIALS_A_CHANGE % len(_TABLES_OPEN)]
        while len(self._open) < wanted and (trial := next(self._trials, None)):
            self._begun += 1
            free = [table for table in TABLES if table not in self._open]
            self._seat(_forgetful(trial), self._random.choice(free))
        return bool(self._open)

    def _seat(self, trial: Trial, table: str) -> Discrepancy | None:
        """Put the trial's next game at the table. If it has none, what it came to."""
        try:
            sitting = next(trial)
        except StopIteration as end:
            outcome: Discrepancy | None = end.value
            return outcome
        sitting.table = table
        self._open[table] = trial, sitting
        return None
