"""From a run's findings to one short failure for each cause."""

from collections.abc import Collection, Hashable, Mapping

from zadan.oracle import topics
from zadan.oracle.readings import tells_apart
from zadan.oracle.results import Failure
from zadan.oracle.run import Run
from zadan.oracle.session import Session
from zadan.oracle.shrink import Shrunk, shrunk_failure
from zadan.progress import Progress

_TIMEOUT = 1  # while shrinking a breakdown


def failures_of(
    run: Run,
    session: Session,
    changes: Mapping[str, str],
    known: Collection[str],
    deadline: float,
    progress: Progress,
) -> list[Failure]:
    """`changes` are the readings that explain the run, if any do."""
    causes = list(run.causes())
    by_root: dict[Hashable, tuple[Shrunk, frozenset[str]]] = {}
    for index, cause in enumerate(causes):
        progress("shrinking", index, len(causes))
        symptom = cause.shortest.fault.symptom
        if symptom:
            session.timeout = min(session.timeout, _TIMEOUT)
        shrunk = shrunk_failure(session, cause)
        root = _root(shrunk, run, changes) or index
        kept, clauses = by_root.get(root, (shrunk, frozenset()))
        by_root[root] = min(kept, shrunk, key=_length), clauses | cause.clauses
    return [to_failure(shrunk, clauses, known) for shrunk, clauses in by_root.values()]


def _length(shrunk: Shrunk) -> int:
    return sum(len(game.steps) for game in (*shrunk.earlier, *shrunk.games))


def _root(shrunk: Shrunk, run: Run, changes: Mapping[str, str]) -> Hashable:
    """What is left after shrinking is needed, and may show that two causes are one."""
    game = shrunk.games[-1]
    if shrunk.fault.symptom:
        return None
    if shrunk.earlier or not shrunk.recurs:
        return topics.CARRY_OVER
    for question, reading in changes.items():
        if tells_apart(game, run.profile.with_readings({question: reading}), run.coverage.fields):
            return question
    has_refusal = any(step.outcome == "refused" for step in game.steps[:-1])
    return topics.REFUSAL if has_refusal or topics.REFUSAL in shrunk.fault.topics else None


def to_failure(shrunk: Shrunk, clauses: Collection[str], known: Collection[str]) -> Failure:
    fault, lines = shrunk.fault, [shrunk.fault.message]
    if shrunk.earlier:
        lines.append("The record keeps the earlier games of the process, which may play a part")
    if not shrunk.recurs:
        lines.append(
            "It did not recur when the same requests were sent again. Is the engine random?"
        )
    record = [line for game in (*shrunk.earlier, *shrunk.games) for line in game.record()]
    covers = sorted({fault.clause, *clauses}.intersection(known))
    return Failure(
        fault.clause, "\n".join(lines), record, fault.expected, fault.actual, tuple(covers)
    )
