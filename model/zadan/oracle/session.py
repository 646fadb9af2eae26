"""Playing games on an engine, and remembering all that it has been asked since it started."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from zadan.game.lines import Line
from zadan.game.opening import Opening
from zadan.oracle.answers import RightAnswers
from zadan.oracle.dealt import DealtSitting, following
from zadan.oracle.discrepancies import Discrepancy, discrepancy_of
from zadan.oracle.protocol import NO_FEATURES, doubts_about, read_features
from zadan.oracle.script import Script, script_of
from zadan.oracle.sitting import Sitting
from zadan.oracle.transports.base import Link, LinkError, Patience
from zadan.text.spelling import quote

# Some differ only in case, or start as another does.
TABLES = (*(f"table-{number}" for number in range(1, 14)), "Table-1", "1", "桌 1")
LONGEST_BATCH = 24  # so that a batch fits in any pipe

# An engine that counts its answers, and does not repeat the id, must not pass by chance.
_FIRST_ID = 101
_ONE_BY_ONE = 400  # requests at the start of a process: a batch could hide a missing flush


@dataclass
class Coverage:
    """What the engine has been asked, and which fields it reports."""

    games: int = 0
    requests: int = 0
    clauses: Counter[str] = field(default_factory=Counter)
    fields: set[str] = field(default_factory=set)
    secrets: int = 0  # hidden cards for which a view has been examined


class Session:
    def __init__(self, link: Link, patience: Patience) -> None:
        self.link, self.patience = link, patience
        self.features = NO_FEATURES
        self.warnings: list[str] = []
        self.coverage = Coverage()
        self.right_answers: RightAnswers | None = None
        self._greeting: Script | None = None
        self._reset()

    def _reset(self) -> None:
        self.history: list[Sitting] = []  # for each request, its game
        self.passed: set[int] = set()  # see `PreparedSitting`
        self._next_id = _FIRST_ID
        self._asked = 0

    def restart(self) -> None:
        """End the process. The next game starts a new one."""
        self._reset()
        self.link.close()

    def greet(self, opening: Opening) -> Discrepancy | None:
        """Send the first header, whose answer lists the engine's features."""
        self._greeting = script_of(Opening(opening.players, opening.profile), ())
        sitting = Sitting(self._greeting, NO_FEATURES)
        found = self.exchange([(sitting, 1)])
        listed = sitting.answers[0].get("features")
        self.features = read_features(listed)
        self.warnings += doubts_about(listed)
        if self.features.tables:
            self.history = []  # it had no name, so no record could repeat it
        return found[0] if found else None

    def sitting(self, script: Script) -> Sitting:
        if not self.features.deals:
            return Sitting(script, self.features)
        sitting = DealtSitting(script.opening, following(script), self.features)
        sitting.table = script.table
        return sitting

    def play(self, sitting: Sitting, requests: int | None = None) -> Discrepancy | None:
        """So many more of a game's requests, or all the rest."""
        end = None if requests is None else sitting.heard + requests
        while not sitting.is_over and sitting.heard != end:
            most = min(end - sitting.heard, LONGEST_BATCH) if end else LONGEST_BATCH
            if found := self.exchange([(sitting, most)]):
                return found[0]
        return None

    def exchange(self, turns: Sequence[tuple[Sitting, int]]) -> list[Discrepancy]:
        """Send up to so many requests of each game in one batch, and judge the answers."""
        self.patience.time_left()
        if self._asked < _ONE_BY_ONE:
            turns = [(turns[0][0], 1)]
        history, start = self.history, len(self.history)
        owners: list[Sitting] = []
        requests: list[str] = []
        for sitting, most in turns:
            name = self._name_of(sitting)
            requests += (name + request for request in sitting.next_requests(most))
            owners += [sitting] * (len(requests) - len(owners))
        error = self._hear(owners, requests)

        found = []
        for sitting, _ in turns:
            if sitting.is_over:
                self.coverage.games += 1
                self.coverage.clauses.update(sitting.clauses_judged())
            if sitting.fault:
                found.append(discrepancy_of(sitting, history, start, error is not None))
        if error:
            self.restart()
        return found

    def _name_of(self, sitting: Sitting) -> str:
        if not self.features.tables:
            return ""
        sitting.table = sitting.table or TABLES[0]
        return f'"game": {json.dumps(sitting.table)}, '

    def _hear(self, owners: Sequence[Sitting], requests: Sequence[str]) -> LinkError | None:
        start = len(self.history)
        self.coverage.requests += len(requests)
        # The first request of a process may have neither a name nor an opening.
        needs_greeting = self.link.is_new and (self.features.tables or self.features.openings)
        try:
            if self._greeting and needs_greeting:
                greeting = Sitting(self._greeting, NO_FEATURES)
                self._ask([greeting], greeting.next_requests(1), [])
            self._ask(owners, requests, self.history)
        except LinkError as error:
            self.history.append(owners[len(self.history) - start])
            self.history[-1].break_off(self.link.explain(error))
            return error
        return None

    def _ask(
        self, owners: Sequence[Sitting], requests: Sequence[str], heard: list[Sitting]
    ) -> None:
        number, fields, memory = self._next_id, self.coverage.fields, self.right_answers
        self._next_id += len(requests)
        self._asked += len(requests)
        texts = [f'{{"id": {each}, {text}}}' for each, text in enumerate(requests, number)]
        step: int | None = None

        def is_known(text: bytes) -> bool:
            if memory is None or step is None:
                return False
            known = memory.recall(b"%d %d " % (number, step), text)
            fields.update(known or ())
            return known is not None

        answers = self.link.ask(texts, is_known)
        for sitting in owners:
            step = sitting.planned_step()
            answer = next(answers)
            if isinstance(answer, bytes):
                sitting.hear(answer)
            else:
                if answer.get("id") != number:
                    raise _wrong_id(answer, number)
                sitting.hear(answer)
                reported = tuple(state) if isinstance(state := answer.get("state"), dict) else ()
                fields.update(reported)
                if memory and step is not None and not sitting.fault:
                    memory.learn(reported)
            heard.append(sitting)
            number += 1


def _wrong_id(answer: Line, number: int) -> LinkError:
    given = f"the id {quote(answer['id'])}" if "id" in answer else "no id"
    message = (
        f"the answer to the request with id {number} has {given}."
        " Answer each request once, in order, and repeat its id"
    )
    return LinkError("wrong id", message)
