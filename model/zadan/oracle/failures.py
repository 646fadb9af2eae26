"""From the many findings of a run to one failure for each cause, with its record."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

from zadan.game.lines import Line, Record
from zadan.oracle.coverage import sightings
from zadan.oracle.judge import CARDS_TOPIC, PROTOCOL, REFUSAL_TOPIC, Finding, outcome_of
from zadan.oracle.resend import WHOLE_RUN_KEY
from zadan.oracle.results import Failure
from zadan.oracle.script import Exchange, Junk, Script
from zadan.oracle.shrink import Cause, Shrunk
from zadan.oracle.shuffle import FAIR_SHUFFLE

_KEPT_ALIKE = 3


class Findings:
    """Of those that are alike, only the first and the shortest few are kept."""

    def __init__(self) -> None:
        self._by_kind: dict[Hashable, list[Finding]] = {}

    def add(self, found: Finding) -> bool:
        """Whether it is the first of its kind."""
        fault = found.fault
        kind = fault.clause, fault.second_suspect, fault.topics, fault.expected == "misdeal"
        alike = self._by_kind.setdefault(kind, [])
        alike.append(found)
        alike[1:] = sorted(alike[1:], key=length_of)[:_KEPT_ALIKE]
        return len(alike) == 1

    def __iter__(self) -> Iterator[Finding]:
        """A pile that is wrong looks biased too, and that is one fault."""
        found = [each for alike in self._by_kind.values() for each in alike]
        has_a_wrong_pile = any(CARDS_TOPIC in each.fault.topics for each in found)
        return (
            each for each in found if not (has_a_wrong_pile and each.fault.expected == FAIR_SHUFFLE)
        )

    def __bool__(self) -> bool:
        return bool(self._by_kind)


def length_of(found: Finding) -> int:
    return sum(step.outcome == "accepted" for step in found.games[-1].steps)


def causes_of(findings: Iterable[Finding]) -> list[Cause]:
    """Those that point most sharply claim the others that share a topic. In the order found."""
    everything, causes = [*findings], []
    left = everything
    while left:
        sharpest = min(left, key=_vagueness)
        topics = sharpest.fault.topics
        same = [each for each in left if each.fault.topics & topics]
        left = [each for each in left if not each.fault.topics & topics]
        runners_up = [each for each in sorted(same, key=_vagueness) if each is not sharpest]
        clauses = frozenset(each.fault.clause for each in same)
        causes.append(Cause(sharpest, runners_up[:_KEPT_ALIKE], same[0], clauses))
    places = {id(each): at for at, each in enumerate(everything)}
    return sorted(causes, key=lambda cause: places[id(cause.earliest)])


def _vagueness(found: Finding) -> tuple[int, ...]:
    return len(found.fault.topics), found.needs_whole_run, *found.oddities, length_of(found)


def failures_of(
    results: Sequence[tuple[Cause, Shrunk]], changes: Mapping[str, str], deals: bool
) -> list[Failure]:
    """What is left after shrinking is needed, and may show that two causes are one.

    `changes` are the readings that explain the run, if any do.
    """
    has_carry_over = any(shrunk.needs_other_games for _, shrunk in results)
    by_root: dict[Hashable, tuple[Shrunk, frozenset[str]]] = {}
    for index, (cause, shrunk) in enumerate(results):
        root = _root(shrunk, changes, has_carry_over) or index
        kept, clauses = by_root.get(root, (shrunk, frozenset()))
        best = min(kept, shrunk, key=lambda each: (not each.recurs, each.size))
        by_root[root] = best, clauses | cause.clauses
    return [to_failure(shrunk, deals, clauses) for shrunk, clauses in by_root.values()]


def _root(shrunk: Shrunk, changes: Mapping[str, str], has_carry_over: bool) -> Hashable:
    finding, game = shrunk.finding, shrunk.finding.games[-1]
    if finding.fault.symptom or not finding.answers:
        return None
    if shrunk.needs_other_games or (has_carry_over and not shrunk.recurs):
        return "one game changes another"
    readings = [f"{question}={reading}" for question, reading in changes.items()]
    for sighting in (
        sightings(game, game.opening.profile, readings, ["used_shown"]) if readings else ()
    ):
        if sighting.situation in readings:
            return sighting.situation
    has_refusal = shrunk.recurs and any(step.outcome == "refused" for step in game.steps[:-1])
    return REFUSAL_TOPIC if has_refusal or REFUSAL_TOPIC in finding.fault.topics else None


def to_failure(
    shrunk: Shrunk, deals: bool, clauses: Collection[str] = (), known_as: str | None = None
) -> Failure:
    fault = shrunk.finding.fault
    return Failure(
        fault.clause,
        "\n".join([fault.message, *_notes(shrunk, deals)]),
        _record(shrunk, deals),
        fault.expected,
        fault.actual,
        known_as=(known_as,) if known_as else (),
        needs_whole_run=not shrunk.recurs,
        other_clauses=tuple(sorted({*clauses} - {fault.clause})),
    )


def _notes(shrunk: Shrunk, deals: bool) -> Iterator[str]:
    finding = shrunk.finding
    if shrunk.needs_other_games and shrunk.transcript.is_interleaved:
        yield "It needs a game at another table. Do the tables share some state?"
    elif shrunk.needs_other_games:
        yield "It needs the earlier games of the record. Does some state outlive its game?"
    if shrunk.recurs is False and deals:
        yield "It seldom or never recurs with the same moves. It may need these very cards"
    elif shrunk.recurs is False:
        yield "It did not recur when the same requests were sent again. Is the engine random?"
    if deals and finding.answers and finding.games[-1].steps[-1].draws:
        answer = finding.answers[-1]
        if outcome_of(answer) != "refused" and not (answer.get("draws") or answer.get("deal")):
            yield "The engine named no cards for the last move, so those in the record are made up"


def _record(shrunk: Shrunk, deals: bool) -> Record:
    transcript, record = shrunk.transcript, Record()
    is_named = len({game.table for game in transcript.games}) > 1
    for game, step in transcript.steps():
        line = _as_played(game, step) if deals else game.line(step)
        state = {"state": line.pop("state")} if "state" in line else {}
        record.append(line | ({"game": game.table} if is_named else {}) | state)
    if deals and shrunk.finding.answers:
        record[-1] = _with_claims(record[-1], shrunk.finding)
    if not shrunk.recurs:
        record[0][WHOLE_RUN_KEY] = True
    return record


def _as_played(game: Script, step: Exchange) -> Line:
    """With the engine's own cards, and no states."""
    return game.request(step) | ({"refused": True} if step.outcome == "refused" else {})


def _with_claims(line: Line, finding: Finding) -> Line:
    """The last line says what the engine said, so that `replay` finds the same fault."""
    fault, outcome = finding.fault, outcome_of(finding.answers[-1])
    is_junk = isinstance(finding.games[-1].steps[-1].move, Junk)
    if (
        fault.symptom
        or fault.clause == PROTOCOL
        or outcome not in ("accepted", "refused")
        or is_junk
    ):
        return line
    if outcome == "refused" and "move" in line:
        line = {key: line[key] for key in line if key != "draws"} | {"refused": True}
    else:
        line = {key: line[key] for key in line if key != "refused"}
    return line | ({"state": fault.actual} if isinstance(fault.actual, dict) else {})
