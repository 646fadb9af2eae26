"""Playing trials: one after another or, if the engine has tables, several at once."""

from collections.abc import Generator, Iterator
from random import Random

from zadan.oracle.discrepancies import Discrepancy
from zadan.oracle.session import LONGEST_BATCH, TABLES, Session
from zadan.oracle.sitting import Sitting

# Games that are played one after another at one table. It is resumed only if the last had no
# fault, and may end with a discrepancy that no single game shows.
Trial = Generator[Sitting, None, Discrepancy | None]

_REQUESTS_A_PROCESS = 100_000  # bounds the history that is kept
_TABLES_OPEN = (2, len(TABLES), 3, 2, 6)  # each in turn, for so many trials:
_TRIALS_A_CHANGE = 30
_TURNS = (1, 1, 2, 3, 4)  # requests at one table, before another has its turn


class Schedule:
    def __init__(self, session: Session, trials: Iterator[Trial], seed: int = 0) -> None:
        self._session, self._trials, self._random = session, trials, Random(seed)
        self._open: dict[str | None, tuple[Trial, list[Sitting]]] = {}
        self._begun = 0

    def play(self) -> Iterator[Discrepancy]:
        """A breakdown ends all the trials."""
        while self._fill():
            turns = self._turns()
            found = self._session.exchange(turns)
            yield from found
            if any(each.broke_down for each in found):
                return
            for sitting, _ in turns:
                if sitting.is_over and (outcome := self._go_on(sitting.table)):
                    yield outcome

    def _turns(self) -> list[tuple[Sitting, int]]:
        games, random = [sittings[-1] for _, sittings in self._open.values()], self._random
        if not self._session.features.tables:
            return [(games[0], LONGEST_BATCH)]
        chosen = random.sample(games, min(len(games), LONGEST_BATCH // max(_TURNS)))
        return [(game, random.choice(_TURNS)) for game in chosen]

    def _fill(self) -> bool:
        """Start trials at free tables. False once none is left to play."""
        if self._begun and len(self._session.history) > _REQUESTS_A_PROCESS:
            if self._open:
                return True
            self._session.restart()
        has_tables = self._session.features.tables
        wanted = _TABLES_OPEN[self._begun // _TRIALS_A_CHANGE % len(_TABLES_OPEN)]
        while len(self._open) < (wanted if has_tables else 1):
            if (trial := next(self._trials, None)) is None:
                break
            free = [each for each in TABLES if each not in self._open]
            table = self._random.choice(free) if has_tables else None
            self._open[table] = trial, []
            self._begun += 1
            self._go_on(table)
        return bool(self._open)

    def _go_on(self, table: str | None) -> Discrepancy | None:
        """Put the trial's next game at the table. If it has none, what it came to."""
        trial, sittings = self._open[table]
        outcome: Discrepancy | None = None
        if not (sittings and sittings[-1].fault):
            try:
                sittings.append(next(trial))
                sittings[-1].table = table
                return None
            except StopIteration as end:
                outcome = end.value
        del self._open[table]
        # The history keeps each game, but would fill the memory if it kept the answers too.
        for sitting in sittings:
            sitting.answers.clear()
        return outcome
