"""From a run's discrepancies to one short failure for each cause."""

from collections.abc import Collection, Hashable, Iterator, Mapping

from zadan.game.lines import Line, Record
from zadan.oracle import topics
from zadan.oracle.discrepancies import causes_of
from zadan.oracle.judge import PROTOCOL, outcome_of
from zadan.oracle.readings import tells_apart
from zadan.oracle.results import Failure
from zadan.oracle.run import Run, Trend
from zadan.oracle.script import Exchange, Script
from zadan.oracle.shrink import Shrunk, shrunk_failure
from zadan.progress import Progress


def failures_of(
    run: Run, changes: Mapping[str, str], known: Collection[str], progress: Progress
) -> list[Failure]:
    """`changes` are the readings that explain the run, if any do."""
    by_root: dict[Hashable, tuple[Shrunk, frozenset[str]]] = {}
    for index, cause in enumerate(causes_of(run.discrepancies)):
        shrunk = shrunk_failure(run, cause, progress)
        root = _root(shrunk, run, changes) or index
        kept, clauses = by_root.get(root, (shrunk, frozenset()))
        by_root[root] = min(kept, shrunk, key=_length), clauses | cause.clauses
    deals = run.session.features.deals
    return [to_failure(shrunk, deals, clauses, known) for shrunk, clauses in by_root.values()]


def _length(shrunk: Shrunk) -> int:
    return len(shrunk.transcript.order)


def _root(shrunk: Shrunk, run: Run, changes: Mapping[str, str]) -> Hashable:
    """What is left after shrinking is needed, and may show that two causes are one."""
    game = shrunk.transcript.games[-1]
    if shrunk.fault.symptom:
        return None
    if shrunk.needs_other_games:
        return topics.CARRY_OVER
    for question, reading in changes.items():
        if tells_apart(game, {question: reading}, run.coverage.fields):
            return question
    # Where the engine deals, it may only be that the cards did not come again.
    if not shrunk.recurs and (run.session.features.tables or not run.session.features.deals):
        return topics.CARRY_OVER
    has_refusal = shrunk.recurs and any(step.outcome == "refused" for step in game.steps[:-1])
    return topics.REFUSAL if has_refusal or topics.REFUSAL in shrunk.fault.topics else None


def to_failure(
    shrunk: Shrunk, deals: bool, clauses: Collection[str] = (), known: Collection[str] = ()
) -> Failure:
    fault, transcript = shrunk.fault, shrunk.transcript
    lines = [_as_played(*each) if deals else each[0].line(each[1]) for each in transcript.steps()]
    if deals:
        lines[-1] = _with_claims(lines[-1], shrunk)
    message = "\n".join([fault.message, *_notes(shrunk, deals)])
    covers = tuple(sorted({fault.clause, *clauses}.intersection(known)))
    record = transcript.named(lines)
    return Failure(fault.clause, message, record, fault.expected, fault.actual, covers)


def failure_of_trend(trend: Trend, deals: bool, known: Collection[str]) -> Failure:
    fault, record = trend.fault, Record()
    for game in trend.games:
        record += [_as_played(game, step) for step in game.steps] if deals else game.record()
    covers = (fault.clause,) if fault.clause in known else ()
    return Failure(fault.clause, fault.message, record, fault.expected, fault.actual, covers, True)


def _notes(shrunk: Shrunk, deals: bool) -> Iterator[str]:
    if shrunk.needs_other_games and shrunk.transcript.is_interleaved:
        yield "It needs a game at another table. Do the tables share some state?"
    elif shrunk.needs_other_games:
        yield "The record keeps the earlier games of the process, which may play a part"
    if not shrunk.recurs and deals:
        yield "It did not recur with the same moves. It may need these cards, or other games"
    elif not shrunk.recurs:
        yield "It did not recur when the same requests were sent again. Is the engine random?"
    has_no_cards = outcome_of(shrunk.answer) != "refused" and not shrunk.answer.get("draws")
    if deals and has_no_cards and shrunk.transcript.games[-1].steps[-1].draws:
        yield "The engine named no cards for the last move, so those in the record are made up"


def _as_played(game: Script, step: Exchange) -> Line:
    """With the engine's own cards. Only the header has a state, by which zadan knows its files."""
    if step.move is None:
        return game.line(step)
    return game.request(step) | ({"refused": True} if step.outcome == "refused" else {})


def _with_claims(line: Line, shrunk: Shrunk) -> Line:
    """The last line says what the engine said, so that `replay` finds the same fault."""
    fault, outcome = shrunk.fault, outcome_of(shrunk.answer)
    if fault.symptom or fault.clause == PROTOCOL or outcome not in ("accepted", "refused"):
        return line
    if outcome == "refused" and "move" in line:
        line = {key: line[key] for key in line if key != "draws"} | {"refused": True}
    else:
        line = {key: line[key] for key in line if key != "refused"}
    if isinstance(fault.actual, dict):
        line["state"] = line.get("state", {}) | fault.actual
    return line
