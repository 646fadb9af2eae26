"""Playing games on an engine.

An `Execution` is one game on its way. It says which requests come next and, for each answer, moves
the model and asks the judge. It is the one place that knows who picks the cards: the model plays
those that we sent, or those that the engine names.

The `Runner` sends the requests of several executions in one batch, and remembers all that the
engine's process has been asked, since a fault may need an earlier game or another table.
"""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from random import Random

from zadan.errors import InputError
from zadan.game.lines import Line, header_line, move_line
from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.table import Table, stacked_dealer
from zadan.game.words import read_card
from zadan.oracle.judge import (
    Fault,
    Finding,
    Test,
    breakdown,
    impossible_cards,
    judge,
    malformed,
    name_of,
    outcome_of,
)
from zadan.oracle.protocol import NO_FEATURES, Features, doubts_about, read_features
from zadan.oracle.replays import replaying
from zadan.oracle.script import (
    Case,
    Exchange,
    GameLog,
    Observed,
    Script,
    header_step,
    is_unsettled,
    take,
)
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports import Deadlines, Interrupted, Transport, TransportError
from zadan.records.compare import FIELDS
from zadan.rules.pieces import DEALING
from zadan.text.spelling import quote
from zadan.text.values import list_of

# Some differ only in case, or start as another does.
TABLES = (*(f"table-{number}" for number in range(1, 14)), "Table-1", "1", "桌 1")

_DEAL = move_of("deal")
_STEPS_WITH_VIEWS = 500  # of one game. Later views are dropped, or they would fill the memory.
_HEADERS_A_SEAT = 6  # sent to an engine that chooses who starts, until it chooses as we need


class Execution:
    """Plays a case as far as the first fault. Answers that follow it are not judged."""

    def __init__(self, case: Case, features: Features, table: str | None = None) -> None:
        self._case, self._features = case, features
        self._table = Table(case.opening)
        self._steps: list[Exchange] = []
        self._stretches: Iterator[Sequence[Move | Exchange]] = iter(())
        self._coming: deque[Move | Exchange] = deque()
        self._headers_left = _HEADERS_A_SEAT * case.opening.players * case.needs_its_first
        self.script = Script(case.opening, self._steps, table)
        self.answers: list[Line] = []  # one for each step
        self.fault: Fault | None = None
        self.is_over = False
        self.is_dropped = False  # by nobody's fault, it is unknown whether a request was applied

    def requests(self, most: int) -> list[str]:
        """Those that may go out together, each without its braces, its `id` and its `game`.

        A move with no game is never sent, so they end at cards that might be called a misdeal.
        """
        if not self._steps:
            unsent = {"readings"} if self._features.openings else {"readings", "house", "scores"}
            header = header_line(self._case.opening)
            return [json.dumps({key: header[key] for key in header if key not in unsent})[1:-1]]
        requests = []
        for move, draws in map(self._as_sent, islice(self._coming, most)):
            requests.append(_members(move, draws))
            if draws:
                break
        return requests

    def hear(self, answer: Line) -> None:
        if self.is_over:
            return
        if not self._steps and not self._take_header(answer):
            return
        if self.answers:
            self._take_move(self._coming.popleft(), answer)
        else:
            self._judge(answer)
        while not (self.is_over or self._coming):
            self._plan_on()

    def break_off(self, error: TransportError) -> None:
        """The next answer will never come."""
        if not self._steps:
            self._steps.append(header_step(self._table))
        elif self._coming:
            self._steps.append(self._as_planned(self._coming.popleft()))
        self.answers += [{}] * (len(self._steps) - len(self.answers))
        self._fail(breakdown(error, self._steps))

    def finding(self) -> Finding | None:
        if self.fault is None:
            return None
        return Finding(self.fault, [self.script], answers=[*map(_without_views, self.answers)])

    def observed(self) -> Observed:
        """As far as it was answered rightly."""
        length = min(len(self._steps) - bool(self.fault), _STEPS_WITH_VIEWS)
        return Observed(self.script.cut(length), self.answers[:length])

    def _as_sent(self, planned: Move | Exchange) -> tuple[Move, tuple[str, ...]]:
        if isinstance(planned, Move):
            return planned, ()
        assert planned.move is not None
        return planned.move, () if self._features.deals else planned.draws

    def _plan_on(self) -> None:
        stretch = next(self._stretches, None)
        if stretch is None:
            self.is_over = True
        elif self._features.auto_deal:
            self._coming.extend(each for each in stretch if self._as_sent(each)[0] != _DEAL)
        else:
            self._coming.extend(stretch)

    def _take_header(self, answer: Line) -> bool:
        """False if the header is to be sent again."""
        opening, state = self._case.opening, answer.get("state")
        first = state.get("hammer") if isinstance(state, dict) else None
        others = set(range(opening.players)) - {opening.first}
        if self._features.own_first and isinstance(first, int) and first in others:
            if self._headers_left:
                self._headers_left -= 1
                return False
            self.script = self.script._replace(opening=replace(opening, first=int(first)))
            self._table = Table(self.script.opening)
        self._steps.append(header_step(self._table))
        self._stretches = self._case.moves(self.script)
        return True

    def _take_move(self, planned: Move | Exchange, answer: Line) -> None:
        draws_nothing = isinstance(planned, Exchange) and not (planned.draws or answer.get("draws"))
        if self._features.deals and not draws_nothing and outcome_of(answer) == "accepted":
            self._follow_cards(self._as_sent(planned)[0], answer, "draws")
        else:
            self._steps.append(self._as_planned(planned))
            self._judge(answer)

    def _as_planned(self, planned: Move | Exchange) -> Exchange:
        """The model's own step. A plan is trusted only if it starts where the game stands."""
        table = self._table
        if isinstance(planned, Exchange) and (
            planned.before is table.state or planned.before == table.state
        ):
            table.state = planned.after
            return planned
        move, draws = self._as_sent(planned)
        return take(table, move, stacked_dealer(()) if self._features.deals else draws)

    def _follow_cards(self, move: Move, answer: Line, key: str) -> None:
        """Play a move with the cards that the engine names under this key."""
        table, given, fault = self._table, answer.get(key), None
        try:
            draws = () if given is None else tuple(list_of(given, "it", read_card))
        except InputError as error:
            draws, fault = (), malformed(f'in "{key}": {error.message}', given)
        step = take(table, move, draws)
        is_misdeal = step.outcome == "misdeal"
        imagined = take(table, move, stacked_dealer(draws)) if is_misdeal else step
        if is_unsettled(imagined, table.rules):
            self.is_over = True
            return
        if is_misdeal and given is None:
            why = f'an engine that deals must give "{key}" for {name_of(step)}'
            fault = malformed(why, None)

        self._steps.append(imagined if fault else step)
        if fault or is_misdeal:
            self.answers.append(answer)
            self._fail(fault or impossible_cards(self._steps))
        else:
            self._judge(answer)

    def _judge(self, answer: Line) -> None:
        """An engine that deals unasked answers for two steps at once: the last one, and a deal."""
        step = self._steps[-1]
        deals_next = self._features.auto_deal and step.after.phase == DEALING
        judged = _before_the_deal(answer, step) if deals_next else answer
        if fault := judge(self._steps, judged, self._table.rules):
            self.answers.append(judged)
            self._fail(fault)
        elif deals_next:
            self.answers.append({})
            self._follow_cards(_DEAL, answer, "deal")
        else:
            is_late = len(self.answers) >= _STEPS_WITH_VIEWS
            self.answers.append(_without_views(answer) if is_late else answer)
            self.is_over = step.outcome == "misdeal"

    def _fail(self, fault: Fault) -> None:
        self.fault, self.is_over = fault, True


def _before_the_deal(answer: Line, step: Exchange) -> Line:
    """What the answer says of the moment before its deal. A deal changes no score or hammer."""
    state = answer.get("state")
    if not isinstance(state, dict) or not (answer.get("deal") or state.get("phase") == "propose"):
        return answer
    hammer = {"hammer": step.after.hammer} if state.get("phase") == "stuck" else {}
    return answer | {"state": state | {"phase": "deal"} | hammer}


def _without_views(answer: Line) -> Line:
    state = answer.get("state")
    return answer | {"state": state | {"views": None}} if isinstance(state, dict) else answer


@lru_cache(4_096)
def _members(move: Move, draws: tuple[str, ...]) -> str:
    return json.dumps(move_line(move, draws))[1:-1]


_KNOWN_FIELDS = {*FIELDS, "views"}
_LONGEST_BATCH = 24  # so that a batch fits in any pipe
_FIRST_ID = 101  # an engine that counts its answers, and repeats no id, must not pass by chance
_ONE_BY_ONE = 400  # requests at the start of a process: a batch could hide a missing flush

_LONGEST_HISTORY = 200_000  # steps
_TABLES_OPEN = (2, len(TABLES), 3, 2, 6)  # each in turn, for so many tests:
_TESTS_A_CHANGE = 30
_TURNS = (1, 1, 2, 3, 4)  # requests at one table, before another has its turn


class Runner:
    def __init__(self, transport: Transport, deadlines: Deadlines) -> None:
        self.transport, self.deadlines = transport, deadlines
        self.features = NO_FEATURES
        self.fields: set[str] = set()  # those that the engine has reported
        self.warnings: list[str] = []
        self.requests = 0  # in all
        self.has_broken_down = False
        self._greeting: Case | None = None
        self._forget()

    def _forget(self) -> None:
        self._history: list[GameLog] = []  # for each step, its game
        self._logs: dict[Execution, GameLog] = {}  # of the games that are open
        self._next_id = _FIRST_ID

    @property
    def steps(self) -> int:
        """The length of this process's history."""
        return len(self._history)

    def restart(self) -> None:
        """End the process. The next game starts a new one."""
        self._forget()
        self.transport.close()

    def greet(self, opening: Opening) -> Execution:
        """Send the first header, whose answer lists the engine's features."""
        self._greeting = Case(Opening(opening.players, opening.profile), lambda _: iter(()))
        execution = Execution(self._greeting, NO_FEATURES)
        self.requests += 1
        try:
            [answer] = self._ask(execution.requests(1))
        except TransportError as error:
            execution.break_off(self.transport.explain(error))
            self.has_broken_down = True
            return execution
        self.features = read_features(answer.get("features"))
        self.warnings += doubts_about(answer.get("features"))
        execution = Execution(self._greeting, self.features)
        execution.hear(answer)
        if not self._needs_greeting():
            self._note(execution)
        return execution

    def start(self, game: Script | Case, table: str | None = None) -> Execution:
        case = replaying(game, self.features) if isinstance(game, Script) else game
        return Execution(
            case, self.features, (table or TABLES[0]) if self.features.tables else None
        )

    def _ask(self, requests: Sequence[str]) -> Iterator[Line]:
        """The answers as they come, with nothing checked but their ids."""
        first, self._next_id = self._next_id, self._next_id + len(requests)
        texts = [f'{{"id": {number}, {text}}}' for number, text in enumerate(requests, first)]
        for number, answer in enumerate(self.transport.ask(texts), first):
            if answer.get("id") != number:
                raise _wrong_id(answer, number)
            yield answer

    def unjudged(self, script: Script) -> list[Line]:
        """The answers to a game, as far as the first that is not an acceptance."""
        name, answers = _name(TABLES[0] if self.features.tables else None), list[Line]()
        header = Execution(replaying(script, self.features), self.features).requests(1)
        self._greet_again()
        for request in (*header, *(_members(*move) for move in script.log().moves)):
            answers += self._ask([name + request])
            if outcome_of(answers[-1]) != "accepted":
                break
        return answers

    def exchange(self, turns: Sequence[tuple[Execution, int]]) -> list[Finding]:
        """Send up to so many requests of each game in one batch, and judge the answers."""
        self.deadlines.time_left()
        if self._next_id < _FIRST_ID + _ONE_BY_ONE:
            turns = [(turns[0][0], 1)]
        owners: list[Execution] = []
        requests: list[str] = []
        for execution, most in turns:
            name = _name(execution.script.table)
            requests += (name + each for each in execution.requests(min(most, _LONGEST_BATCH)))
            owners += [execution] * (len(requests) - len(owners))
        self.requests += len(requests)

        found, heard = list[Finding](), 0
        try:
            self._greet_again()
            for answer in self._ask(requests):
                execution, heard = owners[heard], heard + 1
                if isinstance(state := answer.get("state"), dict):
                    self._note_fields(state)
                if not execution.is_over:
                    execution.hear(answer)
                    found += self._note(execution)
        except Interrupted as error:
            self.warnings.append(str(error))
            for execution in owners[heard:]:
                execution.is_over = execution.is_dropped = True
                self._logs.pop(execution, None)
        except TransportError as error:
            if not owners[heard].fault:
                owners[heard].break_off(self.transport.explain(error))
                found += self._note(owners[heard])
            self.restart()
            self.has_broken_down = True
        return found

    def _note_fields(self, state: Line) -> None:
        new = (state.keys() - self.fields) & _KNOWN_FIELDS
        self.fields.update(each for each in new if each != "views" or state[each])

    def _needs_greeting(self) -> bool:
        """The first request of a process may have neither a name nor an opening."""
        return self.features.tables or self.features.openings

    def _greet_again(self) -> None:
        if self._greeting and self._needs_greeting() and self.transport.is_new:
            [_] = self._ask(Execution(self._greeting, NO_FEATURES).requests(1))

    def _note(self, execution: Execution) -> list[Finding]:
        """Add the game's new steps to the history. If it has failed, say so."""
        script = execution.script
        if script.steps:
            if (log := self._logs.get(execution)) is None:
                log = self._logs[execution] = GameLog(script.opening, [], script.table)
                self._history.append(log)
            for step in script.steps[len(log.moves) + 1 :]:
                assert step.move is not None
                log.moves.append((step.move, step.draws))
                self._history.append(log)
        if execution.is_over:
            self._logs.pop(execution, None)
        if (finding := execution.finding()) is None:
            return []
        history = partial(Transcript.of_history, self._history, len(self._history))
        return [finding._replace(history=history)]

    def play(
        self,
        tests: Iterator[Test],
        seed: int = 0,
        on_start: Callable[[Execution], None] = lambda _: None,
    ) -> Iterator[Finding]:
        """One test after another or, if the engine has tables, several at once.

        A breakdown ends them all.
        """
        random, begun = Random(seed), 0
        tables: dict[str, tuple[Test, Execution]] = {}

        def resume(table: str, test: Test, observed: Observed | None) -> Iterator[Finding]:
            try:
                game = next(test) if observed is None else test.send(observed)
            except StopIteration as end:
                yield from filter(None, [end.value])
            else:
                tables[table] = test, self.start(game, table)
                on_start(tables[table][1])

        self.has_broken_down = False
        while not self.has_broken_down:
            if self._is_old() and not tables:
                self._history = []  # a new process might deal the same cards again
            while len(tables) < self._tables_wanted(begun) and (test := next(tests, None)):
                begun += 1
                free = [each for each in TABLES if each not in tables]
                yield from resume(random.choice(free), test, None)
            if not tables:
                return
            yield from self.exchange(self._turns([game for _, game in tables.values()], random))
            for table, (test, execution) in [*tables.items()]:
                if execution.is_over:
                    del tables[table]
                    observed = execution.observed()
                    if observed.answers and not (execution.is_dropped or self.has_broken_down):
                        yield from resume(table, test, observed)
                    execution.answers = []

    def _is_old(self) -> bool:
        return len(self._history) > _LONGEST_HISTORY

    def _tables_wanted(self, tests_begun: int) -> int:
        if self._is_old():
            return 0
        turn = tests_begun // _TESTS_A_CHANGE % len(_TABLES_OPEN)
        return _TABLES_OPEN[turn] if self.features.tables else 1

    def _turns(self, games: list[Execution], random: Random) -> list[tuple[Execution, int]]:
        if len(games) == 1:
            return [(games[0], _LONGEST_BATCH)]
        chosen = random.sample(games, min(len(games), _LONGEST_BATCH // max(_TURNS)))
        return [(game, random.choice(_TURNS)) for game in chosen]


@lru_cache
def _name(table: str | None) -> str:
    return "" if table is None else f'"game": {json.dumps(table)}, '


def _wrong_id(answer: Line, number: int) -> TransportError:
    given = f"the id {quote(answer['id'])}" if "id" in answer else "no id"
    message = (
        f"the answer to the request with id {number} has {given}."
        " Answer each request once, in order, and repeat its id"
    )
    return TransportError("wrong id", message)
