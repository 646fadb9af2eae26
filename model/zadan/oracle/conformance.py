"""Testing an engine against a profile, from the first request to the verdict."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from zadan.catalog import CLAUSE_IDS
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED, Profile
from zadan.oracle import leaks
from zadan.oracle.engine import Engine, Link, ObjectLink
from zadan.oracle.explain import Explanation, explain
from zadan.oracle.failures import failures_of, to_failure
from zadan.oracle.known import read_clause
from zadan.oracle.readings import look_alikes
from zadan.oracle.results import Conformance, Failure
from zadan.oracle.run import Campaign, Run, run_plan
from zadan.oracle.script import Script
from zadan.oracle.session import Session
from zadan.oracle.shrink import Shrunk
from zadan.progress import Progress, silent
from zadan.records.compare import FIELDS
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.spelling import quote
from zadan.text.values import whole_number

EngineSource = Sequence[str | os.PathLike[str]] | Callable[[], Engine]

TIMEOUT = 5.0
# Seconds after the start, by which each stage drops what is optional.
_RUN_BY, _EXPLAIN_BY, _SHRINK_BY = 15, 31, 39
_LEAST_TO_SHRINK = 3


def conform(
    engine: EngineSource,
    profile: Profile = RECOMMENDED,
    *,
    players: Iterable[int] = range(FEWEST_SEATS, MOST_SEATS + 1),
    seed: int = 0,
    requests: int | None = None,
    timeout: float = TIMEOUT,
    known_failures: Iterable[str] = (),
    progress: Progress = silent,
) -> Conformance:
    """Test a command, or the `Engine` that a class or a function makes.

    `requests` fixes the length of the run. Left out, it is cut short for a slow engine.
    `timeout` is the seconds that a command has for one answer. `known_failures` lists clauses.
    """
    scope = _scope(players, seed, requests)
    known = [read_clause(clause) for clause in known_failures]
    began = monotonic()
    with _session(engine, timeout) as session:

        def try_readings(other: Profile) -> Run:
            def report(_task: str, done: int, total: int | None = None, /) -> None:
                progress("trying other readings", done, total)

            deadline = min(began + _EXPLAIN_BY, monotonic() + _RUN_BY)
            return run_plan(session, other, scope, report, deadline=deadline, until_found=True)

        run = run_plan(session, profile, scope, progress, deadline=began + _RUN_BY)
        if run.broke_down:
            known = []  # the run has ended early: to excuse it would pass an untested engine
        explanation = explain(run, try_readings) if run.findings else Explanation({}, run)
        deadline = max(began + _SHRINK_BY, monotonic() + _LEAST_TO_SHRINK)
        changes = explanation.changes if explanation else {}
        failures = failures_of(run, session, changes, known, deadline, progress)
    return _conformance(run, session, failures, explanation, known)


def rerun(engine: EngineSource, games: Sequence[Script], timeout: float = TIMEOUT) -> Conformance:
    """Play just these games, in one process, as far as the first fault."""
    with _session(engine, timeout) as session:
        finding = session.play_all(games)
    run = Run(games[-1].opening.profile, session.coverage, findings=[finding] if finding else [])
    if finding is None:
        return _conformance(run, session, [], Explanation({}, run), ())
    failure = to_failure(Shrunk(finding.fault, finding.earlier, finding.games), (), ())
    return _conformance(run, session, [failure], None, ())


def _scope(players: Iterable[int], seed: int, requests: int | None) -> Campaign:
    counts = sorted({whole_number(each, "players", (FEWEST_SEATS, MOST_SEATS)) for each in players})
    if not counts:
        raise InputError("players must list at least one number of players")
    if requests is not None and whole_number(requests, "requests") < 1:
        raise InputError(f"requests must be at least 1, not {requests}")
    return Campaign(counts, whole_number(seed, "the seed"), requests)


@contextmanager
def _session(engine: EngineSource, timeout: float) -> Iterator[Session]:
    if not timeout > 0:
        raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
    if not callable(engine) and (
        isinstance(engine, str) or not isinstance(engine, Sequence) or not engine
    ):
        raise InputError(
            'an engine is a list of words, such as ["node", "engine.mjs"],'
            f" or a class or function that makes an Engine, not {quote(engine)}"
        )

    def start(seconds: float) -> Link:
        if callable(engine):
            return ObjectLink(engine)
        from zadan.oracle.wire import Wire  # psutil would slow `zadan --help`

        return Wire([os.fspath(word) for word in engine], seconds)

    session = Session(start, timeout)
    try:
        yield session
    finally:
        session.restart()


def _conformance(
    run: Run,
    session: Session,
    failures: Sequence[Failure],
    explanation: Explanation | None,
    known: Collection[str],
) -> Conformance:
    coverage = run.coverage
    passed = explanation.run if explanation else None
    unchecked = () if "views" in coverage.fields else (leaks.CLAUSE,)
    still_failing = {clause for failure in failures for clause in failure.known_as}
    return Conformance(
        failures=tuple(failure for failure in failures if not failure.known_as),
        explained_by=explanation.changes if explanation else None,
        indistinguishable=(
            look_alikes(passed.profile, passed.first_games, passed.coverage.fields)
            if passed and passed.first_games
            else {}
        ),
        known_failures=tuple(failure for failure in failures if failure.known_as),
        no_longer_failing=tuple(sorted(set(known) - still_failing)),
        games=coverage.games,
        requests=coverage.requests,
        exercised={each: coverage.clauses[each] for each in CLAUSE_IDS if coverage.clauses[each]},
        not_exercised=tuple(
            each for each in CLAUSE_IDS if not coverage.clauses[each] and each not in unchecked
        ),
        unchecked=unchecked,
        unreported_fields=tuple(each for each in (*FIELDS, "views") if each not in coverage.fields),
        cut_short=(passed or run).cut_short,
        first_log_line=session.first_log_line,
    )
