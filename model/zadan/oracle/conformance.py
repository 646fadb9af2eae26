"""Testing an engine against a profile, from the first request to the verdict."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from zadan.catalog import CLAUSE_IDS
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED, Profile
from zadan.oracle import leaks
from zadan.oracle.explain import Explanation, explain
from zadan.oracle.failures import failure_of_trend, failures_of, to_failure
from zadan.oracle.known import read_clause
from zadan.oracle.leaks.twin_games import TwinJudge
from zadan.oracle.own_cards import ignores_draws
from zadan.oracle.resend import resend
from zadan.oracle.results import Conformance, Failure
from zadan.oracle.run import Campaign, Run, Trend
from zadan.oracle.saved import sendable
from zadan.oracle.session import Session
from zadan.oracle.shrink import unshrunk
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports import EngineSource, link_to
from zadan.oracle.transports.base import Patience, TimeUp
from zadan.progress import Progress, silent
from zadan.records.compare import FIELDS
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.values import whole_number

TIMEOUT = 5.0
_REQUESTS_TO_RECUR = 4_000  # a record is sent over and over to an engine that deals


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
    time_limit: float | None = None,
) -> Conformance:
    """Test a command, a URL, or the `Engine` that a class or a function makes.

    `requests` is the length of the run. `timeout` is the seconds that a command or a server has for
    one answer, and `time_limit` those for the whole test. `known_failures` lists clauses.
    """
    campaign = _campaign(players, seed, requests)
    known = [read_clause(clause) for clause in known_failures]
    opening = Opening(campaign.player_counts[0], profile)
    with _session(engine, timeout, time_limit) as session:
        run = _greeted(session, opening, campaign)
        if not run.broke_down:
            run.play(progress)
        if run.broke_down:
            known = []  # the run has ended early: to excuse it would pass an untested engine
        elif run.discrepancies and not session.features.deals:
            with suppress(TimeUp):
                if ignored := ignores_draws(session, opening):
                    trend = Trend(ignored[0], [ignored[1]])
                    return _conformance(run, [failure_of_trend(trend, False, ())], None, ())

        explanation = explain(run, lambda other: _other_run(run, other, progress))
        failures = failures_of(run, explanation.changes if explanation else {}, known, progress)
    trends = (explanation.run if explanation else run).trends
    failures += [failure_of_trend(each, session.features.deals, known) for each in trends]
    return _conformance(run, failures, explanation, known)


def rerun(
    engine: EngineSource, saved: Transcript, timeout: float, time_limit: float | None
) -> Conformance:
    """Play just these games, in one process, as far as the first fault."""
    opening = saved.games[-1].opening
    with _session(engine, timeout, time_limit) as session:
        run = _greeted(session, opening, Campaign([opening.players], 0, None))
        found = run.discrepancies[0] if run.broke_down else None
        saved = sendable(saved, session) if found is None else saved
        session.restart()
        twins, start = TwinJudge(session, is_sparing=False), 0
        tries = max(_REQUESTS_TO_RECUR // len(saved.order), 1) if session.features.deals else 1
        with suppress(TimeUp):
            for _ in range(tries):
                start = len(session.history)
                if found := found or next(resend(session, saved, twins), None):
                    break
    if found is None:
        return _conformance(run, [], Explanation({}, run), ())
    shrunk = unshrunk(found, found.history.transcript(start))
    return _conformance(run, [to_failure(shrunk, session.features.deals)], None, ())


def _campaign(players: Iterable[int], seed: int, requests: int | None) -> Campaign:
    counts = sorted({whole_number(each, "players", (FEWEST_SEATS, MOST_SEATS)) for each in players})
    if not counts:
        raise InputError("players must list at least one number of players")
    if requests is not None and whole_number(requests, "requests") < 1:
        raise InputError(f"requests must be at least 1, not {requests}")
    return Campaign(counts, whole_number(seed, "the seed"), requests)


@contextmanager
def _session(engine: EngineSource, timeout: float, time_limit: float | None) -> Iterator[Session]:
    patience = Patience(timeout, time_limit)
    session = Session(link_to(engine, patience), patience)
    try:
        yield session
    finally:
        session.restart()


def _greeted(session: Session, opening: Opening, campaign: Campaign) -> Run:
    """A run of the kind that the engine's features call for."""
    found = None
    with suppress(TimeUp):
        found = session.greet(opening)
    kind = Run
    if session.features.deals:
        from zadan.oracle.dealt_run import DealtRun

        kind = DealtRun
    run = kind(session, opening.profile, campaign)
    run.coverage = session.coverage
    if found:
        run.add(found)
    return run


def _other_run(first: Run, profile: Profile, progress: Progress) -> Run:
    def report(_task: str, done: int, total: int | None = None, /) -> None:
        progress("trying other readings", done, total)

    run = type(first)(first.session, profile, first.campaign)
    run.play(report, until_found=True)
    return run


def _conformance(
    run: Run, failures: Sequence[Failure], explanation: Explanation | None, known: Collection[str]
) -> Conformance:
    session, coverage, last = run.session, run.coverage, explanation.run if explanation else run
    is_cut_short = session.patience.ran_out
    passed = None if is_cut_short or last.trends else explanation
    # Drawing an egg cites the clause on hidden eggs, but only `seen` and `views` test it.
    clauses = coverage.clauses.copy()
    is_hiding_checked = not coverage.fields.isdisjoint({"seen", "views"})
    clauses[leaks.CLAUSE] = coverage.secrets + clauses[leaks.CLAUSE] * ("seen" in coverage.fields)
    unchecked = () if is_hiding_checked else (leaks.CLAUSE,)
    still_failing = {clause for failure in failures for clause in failure.known_as}
    return Conformance(
        failures=tuple(failure for failure in failures if not failure.known_as),
        explained_by=passed.changes if passed else None,
        indistinguishable=passed.run.look_alikes() if passed else {},
        known_failures=tuple(failure for failure in failures if failure.known_as),
        no_longer_failing=() if is_cut_short else tuple(sorted(set(known) - still_failing)),
        games=coverage.games,
        requests=coverage.requests,
        exercised={each: clauses[each] for each in CLAUSE_IDS if clauses[each]},
        not_exercised=tuple(
            each for each in CLAUSE_IDS if not clauses[each] and each not in unchecked
        ),
        unchecked=unchecked,
        unreported_fields=tuple(each for each in (*FIELDS, "views") if each not in coverage.fields),
        cut_short=is_cut_short,
        first_log_line=session.link.first_log_line,
        features=session.features.names,
        fairness=last.fairness,
        warnings=tuple(dict.fromkeys(session.warnings)),
    )
