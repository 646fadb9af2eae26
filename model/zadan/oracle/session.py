"""Playing scripts on an engine, and remembering all that its process has been asked."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from time import monotonic
from typing import NamedTuple

from zadan.game.lines import Line
from zadan.oracle import leaks
from zadan.oracle.engine import Breakdown, Link
from zadan.oracle.judge import PROTOCOL, Fault, clause_in_play, judge
from zadan.oracle.plan.twins import secret_between
from zadan.oracle.script import Exchange, Script

# An engine that counts its answers, and does not repeat the id, must not pass by chance.
_FIRST_ID = 101
_LONGEST_BATCH = 24  # so that a batch fits in any pipe
_ONE_BY_ONE = 400  # requests at the start of a process: a batch could hide a missing flush


class Discrepancy(NamedTuple):
    fault: Fault
    games: Sequence[Script]  # the one that fails, up to the fault; for a leak, its twin first
    answers: Sequence[Line]  # in the last game
    earlier: Sequence[Script]  # all that the process had played before them
    broke_down: bool = False  # at the fault, or in a request that was sent with it


@dataclass
class Coverage:
    """What the engine has been asked, and which fields it reports."""

    games: int = 0
    requests: int = 0
    clauses: Counter[str] = field(default_factory=Counter)
    fields: set[str] = field(default_factory=set)


class Session:
    def __init__(self, start: Callable[[float], Link], timeout: float) -> None:
        self.start = start
        self.timeout = timeout
        self.link: Link | None = None
        self.history: list[Script] = []
        self.passed: set[int] = set()  # by identity, the steps of `history` that it got right
        self.asked = 0
        self.ids = count(_FIRST_ID)
        self.coverage = Coverage()
        self.first_log_line: str | None = None
        self.seconds_to_start = 0.0

    def restart(self) -> None:
        """End the process. The next game starts a new one."""
        link, self.link = self.link, None
        self.history, self.passed, self.asked, self.ids = [], set(), 0, count(_FIRST_ID)
        if link:
            link.close()

    def play(self, game: Script, twins: Sequence[Script] = ()) -> Discrepancy | None:
        """Play a game, and then any twins of it, as far as the first fault."""
        earlier = len(self.history)
        answers, finding = self._play(game)
        for twin in twins:
            if not finding:
                finding = self._play_twin(game, answers, twin, earlier)
        return finding

    def play_all(self, games: Sequence[Script]) -> Discrepancy | None:
        """Play a record's games, of which the last two may be twins."""
        has_twin = len(games) > 1 and secret_between(games[-2], games[-1]) is not None
        for game in games[: -2 if has_twin else None]:
            if finding := self.play(game):
                return finding
        return self.play(games[-2], games[-1:]) if has_twin else None

    def _play_twin(
        self, game: Script, answers: Sequence[Line], twin: Script, earlier: int
    ) -> Discrepancy | None:
        secret = secret_between(game, twin)
        assert secret is not None
        if all(leaks.view_in(answers[index], secret.seat) is None for index in secret.steps):
            return None
        twin_answers, finding = self._play(twin)
        if finding:
            return finding
        self.coverage.clauses[leaks.CLAUSE] += 1
        if leak := leaks.find_leak(secret, twin, answers, twin_answers):
            index, fault = leak
            games = game.cut(index + 1), twin.cut(index + 1)
            return Discrepancy(fault, games, twin_answers[: index + 1], self.history[:earlier])
        return None

    def _play(self, game: Script) -> tuple[list[Line], Discrepancy | None]:
        answers: list[Line] = []
        fault, length = None, 0
        self.coverage.games += 1
        try:
            while not fault and len(answers) < len(game.steps):
                for answer in self._ask(game, self._batch(game.steps, len(answers))):
                    answers.append(answer)
                    if not fault:
                        length = len(answers)
                        fault = self._judge(game, length - 1, answer)
        except Breakdown as breakdown:
            if not fault:
                length = len(answers) + 1
                fault = _fault_of(breakdown, game.steps[:length])
            finding = Discrepancy(fault, [game.cut(length)], answers[:length], self.history, True)
            self.restart()
            return answers, finding
        found = fault and Discrepancy(fault, [game.cut(length)], answers[:length], self.history[:])
        self.history.append(game.cut(len(answers)))
        if not fault:
            self.passed.update(map(id, game.steps))
        return answers, found

    def _batch(self, steps: Sequence[Exchange], start: int) -> Sequence[Exchange]:
        """Requests that go out together.

        A move with no game is never sent, so a batch ends at draws that the engine might call a
        misdeal: any that it has not already accepted in an earlier game with the same start.
        """
        batch = steps[start : start + (1 if self.asked < _ONE_BY_ONE else _LONGEST_BATCH)]
        ends = (at for at, step in enumerate(batch) if step.draws and id(step) not in self.passed)
        return batch[: next(ends, len(batch)) + 1]

    def _ask(self, game: Script, steps: Sequence[Exchange]) -> Iterator[Line]:
        began, is_first = monotonic(), self.link is None
        link = self.link = self.link or self.start(self.timeout)
        self.asked += len(steps)
        self.coverage.requests += len(steps)
        yield from link.ask([{"id": next(self.ids), **game.request(step)} for step in steps])
        self.first_log_line = self.first_log_line or link.first_log_line
        if is_first:
            self.seconds_to_start = monotonic() - began

    def _judge(self, game: Script, index: int, answer: Line) -> Fault | None:
        fault = judge(game.steps, index, answer, game.opening.rules)
        step = game.steps[index]
        if isinstance(state := answer.get("state"), dict):
            self.coverage.fields.update(state)
        # Drawing an egg cites the clause on hidden eggs, but only twin games test it.
        clauses = [fault.clause] if fault else step.clauses
        self.coverage.clauses.update(each for each in clauses if each != leaks.CLAUSE)
        return fault


def _fault_of(breakdown: Breakdown, steps: Sequence[Exchange]) -> Fault:
    is_of_a_rule = breakdown.symptom in ("crash", "hang") and len(steps) > 1
    clause = clause_in_play(steps) if is_of_a_rule else PROTOCOL
    topics = frozenset({breakdown.symptom})
    return Fault(clause, str(breakdown), topics, symptom=breakdown.symptom)
