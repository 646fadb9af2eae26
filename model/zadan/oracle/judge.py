"""Judging one answer."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.table import Played
from zadan.oracle import topics
from zadan.oracle.script import Exchange
from zadan.oracle.transports.base import LinkError, Symptom
from zadan.records.compare import (
    Difference,
    causes_first,
    clause_behind,
    compared_fields,
    differences,
    expected_state,
)
from zadan.rules.state import Rules
from zadan.text.spelling import quote

REQUIRED_FIELDS = ("phase", "scores", "winners", "hammer", "turn")
PROTOCOL = "protocol"  # in place of a clause, for a fault that breaks no rule of the game


class Fault(NamedTuple):
    clause: str
    message: str
    topics: frozenset[str]  # the parts of an engine where the cause may lie
    expected: Any = None
    actual: Any = None
    symptom: Symptom | None = None  # of a breakdown


def outcome_of(answer: Line) -> str:
    """Typed languages write every key, so one that is `null` or `false` is not there."""
    for key in ("error", "misdeal", "refused"):
        if answer.get(key) is not None and answer[key] is not False:
            return key
    return "accepted"


def agrees(step: Exchange, answer: Line, rules: Rules) -> bool:
    try:
        return outcome_of(answer) == step.outcome and not _differences(step, answer, rules)
    except InputError:
        return False


def judge(steps: Sequence[Exchange], index: int, answer: Line, rules: Rules) -> Fault | None:
    """What is wrong with the answer to `steps[index]`, if anything."""
    step = steps[index]
    if outcome_of(answer) != step.outcome:
        return _wrong_outcome(steps[: index + 1], answer)
    try:
        found = _differences(step, answer, rules)
    except InputError as error:
        return malformed(error.message, answer.get("state"))
    return _wrong_state(step, found, rules) if found else None


def fault_of(error: LinkError, steps: Sequence[Exchange]) -> Fault:
    """The engine broke down at the last of these steps."""
    is_of_a_rule = error.symptom in ("crash", "hang") and len(steps) > 1
    clause = _clause_in_play(steps) if is_of_a_rule else PROTOCOL
    return Fault(clause, str(error), frozenset({error.symptom}), symptom=error.symptom)


def malformed(why: str, actual: Any) -> Fault:
    return Fault(PROTOCOL, f"the answer is malformed: {why}", frozenset({PROTOCOL}), actual=actual)


def name_of(step: Exchange) -> str:
    return "the header" if step.move is None else f'"{step.move}"'


def _clause_in_play(steps: Sequence[Exchange]) -> str:
    """The rule that an engine most likely stumbled over, if it cannot play the last step."""
    step = steps[-1]
    if step.move is None:
        return "seats"
    if step.outcome != "accepted":
        return step.clauses[0]
    rare = ("reshuffle", "unlucky-egg", "tie", "overtime", "win", "unopposed")
    return next((clause for clause in rare if clause in step.clauses), step.move.kind)


def _differences(step: Exchange, answer: Line, rules: Rules) -> list[Difference]:
    if step.outcome == "misdeal":
        return []
    state = answer.get("state")
    if not isinstance(state, dict):
        raise InputError(f'"state" must be an object, not {quote(state)}')
    expected = expected_state(step.after, rules, state)
    for field in REQUIRED_FIELDS:
        if field not in state and field in compared_fields(expected["phase"]):
            raise InputError(f'the state has no "{field}", which every engine must report')
    return differences(state, expected)


def _wrong_outcome(steps: Sequence[Exchange], answer: Line) -> Fault:
    step, outcome = steps[-1], outcome_of(answer)
    should = {
        "accepted": "accepted",
        "refused": f"refused ({step.why_not})",
        "misdeal": f"a misdeal ({step.why_not})",
    }[step.outcome]
    did = {
        "accepted": "accepted it",
        "refused": "refused it",
        "misdeal": "called it a misdeal",
        "error": "answered with an error",
    }[outcome]
    if outcome != "accepted":
        did += f": {quote(answer[outcome], 200)}"
    clause = _clause_in_play(steps)
    if step.outcome == "accepted" and step.draws:
        clause = _clause_of_lost_draw(steps, outcome) or clause
    message = f"{name_of(step)} should be {should}, but the engine {did}"
    return Fault(clause, message, topics.of_outcome(step, outcome, clause), step.outcome, outcome)


def _clause_of_lost_draw(steps: Sequence[Exchange], outcome: str) -> str | None:
    step = steps[-1]
    if outcome == "misdeal":
        if any("reshuffle" in earlier.clauses for earlier in steps):
            return "reshuffle"
        return "unlucky-egg" if "unlucky" in step.draws else "draw"
    is_plain_swap = "swap" in step.clauses and "reshuffle" not in step.clauses
    return "swap-once" if is_plain_swap and outcome == "refused" else None


def _wrong_state(step: Exchange, found: list[Difference], rules: Rules) -> Fault:
    wrong = "; ".join(map(str, found))
    expected = {each.field: each.expected for each in found}
    actual = {each.field: each.claimed for each in found}
    if step.outcome == "refused":
        message = f"{name_of(step)} is refused and must change nothing: {wrong}"
        return Fault(step.clauses[0], message, frozenset({topics.REFUSAL}), expected, actual)
    clause, involved = _blame(step, found, rules)
    return Fault(clause, f"after {name_of(step)}, {wrong}", involved, expected, actual)


def _blame(step: Exchange, found: list[Difference], rules: Rules) -> tuple[str, frozenset[str]]:
    goes_on = any(each.field == "phase" and each.claimed == "respond" for each in found)
    if goes_on and "round-end" in step.clauses:
        # Scores, hammer and winners are wrong only because the round has not ended.
        return "guess-right" if "guess-right" in step.clauses else "smash", topics.ROUND_ENDING

    move, draws, _, applied, before, after, _ = step
    played = Played(move, draws, applied, before, after) if move else None
    found = causes_first(found)
    clauses = [clause_behind(each, after, rules, played) for each in found]
    involved = (topics.of_difference(step, *pair) for pair in zip(found, clauses, strict=True))
    return clauses[0], frozenset().union(*involved)
