"""Testing an engine against a profile, from the first request to the verdict."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from zadan.catalog import CLAUSE_IDS
from zadan.errors import InputError, NoVerdict
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED, Profile
from zadan.oracle.explain import Explanation, explain, ignores_draws
from zadan.oracle.failures import causes_of, failures_of, length_of, to_failure
from zadan.oracle.judge import HIDDEN_EGG, Finding
from zadan.oracle.known import excuse_for, read_clause
from zadan.oracle.resend import Effort, Resender, Saved, sendable
from zadan.oracle.results import Conformance, Failure
from zadan.oracle.run import Configuration, Run
from zadan.oracle.runner import Runner
from zadan.oracle.shrink import Cause, Shrinker, Shrunk
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports import Deadlines, EngineSource, TimeUp, open_transport
from zadan.progress import Progress, silent
from zadan.records.compare import FIELDS
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.values import whole_number

TIMEOUT = 5.0
THE_RECORDED_SITUATION = "the recorded situation"

# How hard a record is tried on an engine that deals.
_TIMES_TO_PASS = 100
_FEWEST_REQUESTS_TO_PASS, _MOST_REQUESTS_TO_PASS = 4_000, 40_000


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
    fail_fast: bool = False,
    headers: Mapping[str, str] | None = None,
    on_failures: Callable[[Sequence[Failure]], None] = lambda _: None,
) -> Conformance:
    """Test a command, a URL, or the `Engine` that a class or a function makes.

    `requests` is the length of the run. `timeout` is the seconds that a command or a server has for
    one answer, and `time_limit` those for the whole test. `known_failures` lists clauses.
    `on_failures` is given all the failures so far, whenever one is found or has been shrunk.
    """
    configuration = _configuration(players, seed, requests, known_failures)
    opening = Opening(configuration.player_counts[0], profile)

    def on_news(run: Run) -> bool:
        if causes := causes_of(run.unexcused()):
            unshrunk = [(cause, Shrunk.of(cause.shortest)) for cause in causes]
            on_failures(failures_of(unshrunk, {}, run.runner.features.deals))
        return fail_fast and bool(causes)

    with _runner(engine, timeout, time_limit, headers) as runner:
        run = _greeted(runner, opening, configuration, on_news)
        if not (runner.has_broken_down or run.is_stopped):
            with _as_far_as_it_goes(run):
                run.play(progress)
        run.take_stock()
        excused = _known_failures(run)
        causes, explanation = _diagnosed(run, opening, progress)
        changes = explanation.changes if explanation else {}
        failures = _shrunk(run, causes, changes, progress, on_failures)
        return _conformance(run, failures, excused, explanation)


def _diagnosed(
    run: Run, opening: Opening, progress: Progress
) -> tuple[list[Cause], Explanation | None]:
    """The causes of what the run found, and the readings under which it would have passed."""
    runner, findings, explanation = run.runner, run.unexcused(), None
    with _as_far_as_it_goes(run):
        may_deal = findings and not (runner.features.deals or runner.has_broken_down)
        if may_deal and (ignoring := ignores_draws(runner, opening)):
            findings = [ignoring]
        elif not run.is_stopped:
            explanation = explain(run, lambda other: _other_run(run, other, progress))
    return causes_of(each for each in findings if each.answers or not explanation), explanation


def _shrunk(
    run: Run,
    causes: Sequence[Cause],
    changes: Mapping[str, str],
    progress: Progress,
    on_failures: Callable[[Sequence[Failure]], None],
) -> list[Failure]:
    known, deals = run.configuration.known, run.runner.features.deals
    shrinker = Shrinker(run.runner, run.profile, known, run.leaks.recheck, progress)
    results = [(cause, Shrunk.of(cause.shortest)) for cause in causes]
    with _as_far_as_it_goes(run):
        for at, cause in enumerate(causes):
            for shrunk in shrinker.shrink(cause):
                results[at] = cause, shrunk
                on_failures(failures_of(results, changes, deals))
    return failures_of(results, changes, deals)


def rerun(
    engine: EngineSource,
    saved: Saved,
    *,
    timeout: float = TIMEOUT,
    time_limit: float | None = None,
    headers: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> Conformance:
    """Play a saved record's games, as far as the first fault.

    If its fault took a whole run to show, there is one of those too, at the record's tables.
    """
    games = saved.transcript.games
    configuration = Configuration(sorted({game.opening.players for game in games}))
    with _runner(engine, timeout, time_limit, headers) as runner:
        run = _greeted(runner, games[-1].opening, configuration, lambda _: True)
        shown, has_come_up = None, False
        with _as_far_as_it_goes(run):
            if not run.is_stopped:
                transcript = sendable(saved.transcript, runner.features, runner.warnings.append)
                runner.restart()
                shown, has_come_up = _resend(run, transcript, saved.needs_whole_run)
            if saved.needs_whole_run and not run.is_stopped:
                run.play(progress)
        run.take_stock()
        run.requests = runner.requests

    found = [shown or Shrunk.of(each) for each in run.findings][:1]
    recurring = [each._replace(recurs=True) for each in found]
    failures = [to_failure(each, runner.features.deals) for each in recurring]
    is_whole = saved.needs_whole_run and not failures
    result = _conformance(run, failures, [], None if failures else Explanation({}, run), is_whole)
    if has_come_up or failures or saved.needs_whole_run or result.no_verdict:
        return result
    why = f"{THE_RECORDED_SITUATION} never came up"
    return replace(result, no_verdict=why, not_reached=(THE_RECORDED_SITUATION,), explained_by=None)


def _resend(run: Run, transcript: Transcript, is_brief: bool) -> tuple[Shrunk | None, bool]:
    """The failure, if the judge found one; and whether the recorded situation came up."""
    runner = run.runner
    resender = Resender(runner, transcript, Random(0), on_end=run.count)
    times = max(_TIMES_TO_PASS, _FEWEST_REQUESTS_TO_PASS // len(transcript.order))
    requests = _FEWEST_REQUESTS_TO_PASS if is_brief else _MOST_REQUESTS_TO_PASS
    for finding, played in resender.failures(Effort(times, requests)):
        run.add(finding)
        return Shrunk(finding, played) if played.is_interleaved else Shrunk.of(finding), True
    last_games = [game.script() for game in transcript.games[-2:]]
    for finding in runner.play(iter([run.leaks.recheck(last_games)])):
        run.add(finding)
    return None, resender.times > 0


def _configuration(
    players: Iterable[int], seed: int, requests: int | None, known: Iterable[str]
) -> Configuration:
    counts = sorted({whole_number(each, "players", (FEWEST_SEATS, MOST_SEATS)) for each in players})
    if not counts:
        raise InputError("players must list at least one number of players")
    if requests is not None and whole_number(requests, "requests") < 1:
        raise InputError(f"requests must be at least 1, not {requests}")
    return Configuration(
        counts, whole_number(seed, "the seed"), requests, {*map(read_clause, known)}
    )


@contextmanager
def _runner(
    engine: EngineSource,
    timeout: float,
    time_limit: float | None,
    headers: Mapping[str, str] | None,
) -> Iterator[Runner]:
    deadlines = Deadlines(timeout, time_limit)
    runner = Runner(open_transport(engine, deadlines, headers), deadlines)
    try:
        yield runner
    finally:
        runner.restart()


@contextmanager
def _as_far_as_it_goes(run: Run) -> Iterator[None]:
    """A failure that has been found outlasts the time limit, and a server that turns us away."""
    try:
        yield
    except TimeUp:
        pass
    except (InputError, NoVerdict) as error:
        if not run.unexcused():
            raise
        run.runner.warnings.append(f"the test was broken off: {error}")


def _greeted(
    runner: Runner, opening: Opening, configuration: Configuration, on_news: Callable[[Run], bool]
) -> Run:
    try:
        finding = runner.greet(opening).finding()
    except TimeUp:
        finding = None
    run = Run(runner, opening.profile, configuration, on_news)
    run.requests = runner.requests
    if finding:
        run.add(finding)
    return run


def _other_run(first: Run, profile: Profile, progress: Progress) -> Run:
    run = Run(first.runner, profile, first.configuration._replace(known=()), lambda _: True)
    run.play(lambda _task, done, total=None: progress("trying other readings", done, total))
    return run


def _known_failures(run: Run) -> list[Failure]:
    """For each entry, the shortest finding that it excuses."""
    unexcused, by_entry = {*map(id, run.unexcused())}, dict[str | None, Finding]()
    for finding in sorted(run.findings, key=length_of):
        if id(finding) not in unexcused:
            by_entry.setdefault(excuse_for(finding.fault, run.configuration.known), finding)
    deals = run.runner.features.deals
    return [to_failure(Shrunk.of(each), deals, (), entry) for entry, each in by_entry.items()]


def _conformance(
    run: Run,
    failures: Sequence[Failure],
    excused: Sequence[Failure],
    explanation: Explanation | None,
    has_obligations: bool = True,
) -> Conformance:
    runner, last = run.runner, explanation.run if explanation else run
    obligations = run.coverage.obligations if has_obligations else {}
    missing = run.coverage.short_of(1) if has_obligations else []
    untested = {clause for each in missing for clause in obligations[each].clauses}

    clauses = Counter[str]()
    for applied, times in run.clauses.items():
        clauses.update(dict.fromkeys(applied, times))
    # Drawing an egg cites the clause on hidden eggs, but only `seen` and `views` test it.
    clauses[HIDDEN_EGG] = run.leaks.secrets + clauses[HIDDEN_EGG] * ("seen" in runner.fields)
    hidden = () if runner.fields & {"seen", "views"} else (HIDDEN_EGG,)

    # A fault that a shorter or a broken run has not met may well be there still.
    is_thorough = run.is_full_length and not (missing or failures or runner.deadlines.ran_out)
    still_failing = {entry for failure in excused for entry in failure.known_as}
    fixed = {*run.configuration.known} - still_failing - {*hidden} if is_thorough else set()
    no_verdict = run.no_verdict() if has_obligations or runner.deadlines.ran_out else None
    return Conformance(
        failures=tuple(failures),
        explained_by=explanation.changes if explanation and not runner.deadlines.ran_out else None,
        indistinguishable=last.coverage.look_alikes() if explanation and has_obligations else {},
        known_failures=tuple(excused),
        no_longer_failing=tuple(sorted(fixed)),
        no_verdict=None if failures else no_verdict,
        games=run.games,
        requests=run.requests,
        players_played=tuple(sorted(run.players_played)),
        situations=len(obligations),
        not_reached=tuple(missing),
        not_fully_tested=tuple(each for each in CLAUSE_IDS if each in untested),
        exercised={each: clauses[each] for each in CLAUSE_IDS if clauses[each]},
        not_exercised=tuple(
            each for each in CLAUSE_IDS if not clauses[each] and each not in hidden
        ),
        unchecked=(*hidden, *(run.coverage.unchecked() if has_obligations else ())),
        unreported_fields=tuple(each for each in (*FIELDS, "views") if each not in runner.fields),
        cut_short=runner.deadlines.ran_out,
        features=runner.features.names,
        fairness=last.fairness,
        leak_limits=run.leaks.limits if "views" in runner.fields else None,
        warnings=tuple(dict.fromkeys([*runner.warnings, *run.leaks.warnings])),
        first_log_line=runner.transport.first_log_line,
    )
