"""One game as it is played on an engine: what is sent, and what comes back."""

import json
from collections.abc import Iterable, Iterator

from zadan.game.lines import Line
from zadan.oracle.answers import Answers
from zadan.oracle.judge import Fault, fault_of, judge
from zadan.oracle.protocol import Features
from zadan.oracle.script import Script
from zadan.oracle.transports.base import LinkError


def members_of(line: Line) -> str:
    """A request as it is sent, but for its braces, its `id` and its `game`."""
    return json.dumps(line)[1:-1]


def on_the_wire(line: Line, features: Features) -> Line:
    """An engine is never told its readings, and is told the opening only if it takes one."""
    unsent = ("readings",) if features.openings else ("readings", "house", "scores")
    return {key: value for key, value in line.items() if key not in unsent}


class Sitting:
    """Plays a script, as far as the first fault. Answers that follow it are not judged."""

    def __init__(self, script: Script, features: Features) -> None:
        self._script, self._features = script, features
        self._begin(script.table)

    def _begin(self, table: str | None) -> None:
        self.table = table
        self.answers = Answers()  # up to the fault
        self.fault: Fault | None = None
        self.heard = 0  # the answers after the fault too
        self.right_answers = 0
        self.is_over = False

    @property
    def script(self) -> Script:
        return self._script._replace(table=self.table)

    def next_requests(self, most: int) -> list[str]:
        """Those that may go out together.

        A move with no game is never sent, so they end at draws that might be called a misdeal.
        """
        requests = []
        for step in self._script.steps[self.heard : self.heard + most]:
            requests.append(members_of(on_the_wire(self._script.request(step), self._features)))
            if step.draws:
                break
        return requests

    def planned_step(self) -> int | None:
        """The number in the stored plan of the step that is to be judged next, if it has one."""
        return None

    def hear(self, answer: Line | bytes) -> None:
        """An answer that comes as bytes is known to be right."""
        if self.fault is None:
            self.answers.append(answer)
            self.fault = None if isinstance(answer, bytes) else self._judge(answer)
            self.right_answers += self.fault is None
        self.heard += 1
        self.is_over = self.fault is not None or self._has_ended()

    def break_off(self, error: LinkError) -> None:
        """The next answer will never come."""
        if self.fault is None:
            self.answers.append({})
            self.fault = fault_of(error, self.script.steps[: self.heard + 1])
        self.heard += 1
        self.is_over = True

    def clauses_judged(self) -> Iterator[str]:
        """Those of each right answer, and that of the fault."""
        for clauses in self._clauses(self.right_answers):
            yield from clauses
        if self.fault:
            yield self.fault.clause

    def _judge(self, answer: Line) -> Fault | None:
        script = self.script
        return judge(script.steps, self.heard, answer, script.opening.rules)

    def _has_ended(self) -> bool:
        return self.heard == len(self._script.steps)

    def _clauses(self, steps: int) -> Iterable[tuple[str, ...]]:
        return (step.clauses for step in self._script.steps[:steps])
