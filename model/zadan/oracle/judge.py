"""Judging one answer: is it what the model answers and, if not, which clause does it break?

One fault has many symptoms. An out seat that is asked gives a wrong `turn` in one game, and a late
smash in the next. So a `Fault` also lists its topics, the parts of an engine where the cause may
lie, and faults that share a topic are reported together.
"""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.words import CARDS
from zadan.oracle.script import Case, Exchange, Junk, Observed, Script
from zadan.oracle.transcript import Transcript
from zadan.oracle.transports import TransportError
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
HIDDEN_EGG = "hidden-egg"  # the clause that only `seen` and `views` can test

CARDS_TOPIC = "cards"
FINISH_TOPIC = "finish"
REFUSAL_TOPIC = "refusal"  # a refused move changes something


class Fault(NamedTuple):
    clause: str
    message: str
    topics: frozenset[str]
    expected: Any = None
    actual: Any = None
    symptom: str | None = None  # of a breakdown
    second_suspect: str | None = None  # another clause that would explain this very answer


class Finding(NamedTuple):
    """A fault, with what led to it."""

    fault: Fault
    games: Sequence[Script]  # the one that fails, up to the fault; for a leak, its twin first
    needs_whole_run: bool = False  # it rests on many games, so it is not shrunk
    answers: Sequence[Line] = ()  # in the last game, if it was the judge that faulted one
    history: Callable[[int], Transcript] | None = None  # all that was asked, from this step on

    @property
    def oddities(self) -> tuple[bool, bool]:
        """Impossible draws, and overtime. A fault that shows without one is not a fault of it."""
        return self.fault.expected == "misdeal", self.games[-1].steps[-1].before.overtime


# A test plays games one after another, and is told how each went, as far as the judge found no
# fault. It may end with a fault that no single answer shows.
Test = Generator[Script | Case, Observed, Finding | None]


def outcome_of(answer: Line) -> str:
    """Typed languages write every key, so one that is `null` or `false` is not there."""
    for key in ("error", "misdeal", "refused"):
        if answer.get(key) is not None and answer[key] is not False:
            return key
    return "accepted"


def judge(steps: Sequence[Exchange], answer: Line, rules: Rules) -> Fault | None:
    """What is wrong with the answer to the last of these steps, if anything."""
    if not _has_the_outcome(steps[-1], answer):
        return _wrong_outcome(steps, answer)
    try:
        found = _differences(steps[-1], answer.get("state"), rules)
    except InputError as error:
        return malformed(error.message, answer.get("state"))
    return _wrong_state(steps, found, rules) if found else None


def agrees(step: Exchange, answer: Line, rules: Rules) -> bool:
    """The same question, without the work of blaming a clause."""
    try:
        return _has_the_outcome(step, answer) and not _differences(step, answer.get("state"), rules)
    except InputError:
        return False


def breakdown(error: TransportError, steps: Sequence[Exchange]) -> Fault:
    """The engine broke down at the last of these steps."""
    is_of_a_rule = error.symptom in ("crash", "hang") and len(steps) > 1
    clause = _clause_in_play(steps[-1]) if is_of_a_rule else PROTOCOL
    return Fault(clause, str(error), frozenset({error.symptom}), symptom=error.symptom)


def impossible_cards(steps: Sequence[Exchange]) -> Fault:
    """An engine that deals has named cards that the model calls a misdeal."""
    step = steps[-1]
    left = zip(step.before.pile, CARDS, strict=True)
    pile = ", ".join(f"{count} {card}" for count, card in left if count)
    message = (
        f"for {name_of(step)} the engine drew {quote(step.draws, 200)}, which cannot be:"
        f" {step.why_not}\nBy the rules, the pile before that move has {pile or 'no cards'}"
    )
    late = _earlier_reshuffle(steps)
    clause = late if late and step.clauses[0] == "draw" else step.clauses[0]
    topics = frozenset({CARDS_TOPIC})
    return Fault(clause, message, topics, "possible draws", list(step.draws), second_suspect=late)


def malformed(why: str, actual: Any) -> Fault:
    return Fault(PROTOCOL, f"the answer is malformed: {why}", frozenset({PROTOCOL}), actual=actual)


def name_of(step: Exchange) -> str:
    return "the header" if step.move is None else f'"{step.move}"'


def _has_the_outcome(step: Exchange, answer: Line) -> bool:
    outcome = outcome_of(answer)
    return outcome == step.outcome or (outcome == "error" and isinstance(step.move, Junk))


def _differences(step: Exchange, state: Any, rules: Rules) -> list[Difference]:
    if step.outcome == "misdeal" or (state is None and isinstance(step.move, Junk)):
        return []
    if not isinstance(state, dict):
        raise InputError(f'"state" must be an object, not {quote(state)}')
    expected = expected_state(step.after, rules, state)
    for field in REQUIRED_FIELDS:
        if field not in state and field in compared_fields(expected["phase"]):
            raise InputError(f'the state has no "{field}", which every engine must report')
    return differences(state, expected)


# The engine accepts, refuses or calls a misdeal where the model does not.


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
    message = f"{name_of(step)} should be {should}, but the engine {did}"

    clause = _clause_in_play(step)
    if step.outcome == "accepted" and step.draws and outcome == "misdeal":
        clause = _earlier_reshuffle(steps) or ("unlucky-egg" if "unlucky" in step.draws else "draw")
    elif "swap" in step.clauses and "reshuffle" not in step.clauses and outcome == "refused":
        clause = "swap-once"

    if step.outcome != "refused" and (
        "misdeal" in (step.outcome, outcome) or clause == "reshuffle"
    ):
        topics, late = frozenset({CARDS_TOPIC}), _earlier_reshuffle(steps)
        return Fault(clause, message, topics, step.outcome, outcome, second_suspect=late)
    may_be_the_cards = {CARDS_TOPIC} if step.draws and step.outcome == "accepted" else set()
    topics = frozenset({_topic_of_legality(clause), *may_be_the_cards})
    return Fault(clause, message, topics, step.outcome, outcome)


def _clause_in_play(step: Exchange) -> str:
    """The rule that an engine most likely stumbled over, if it cannot play this step."""
    if step.move is None:
        return "seats"
    if step.outcome != "accepted":
        return step.clauses[0]
    rare = ("reshuffle", "unlucky-egg", "tie", "overtime", "win", "unopposed")
    return next((clause for clause in rare if clause in step.clauses), step.move.kind)


def _earlier_reshuffle(steps: Sequence[Exchange]) -> str | None:
    """A card that a reshuffle lost or added shows only when that pile runs out."""
    return "reshuffle" if any("reshuffle" in step.clauses for step in steps) else None


def _topic_of_legality(clause: str) -> str:
    return {"swap-once": "swaps", "game-over": "game-over"}.get(clause, "legality")


# The engine's state is not the model's.

_ROUND_ENDING = frozenset({"turns", "payout"})  # too soon or too late: the turns, or the eggs
_TOPIC_OF_FIELD = {
    "winners": FINISH_TOPIC,
    "turn": "turns",
    "out": "turns",
    "swapped": "swaps",
    "pile": CARDS_TOPIC,
    "unlucky": CARDS_TOPIC,
    "used_shown": CARDS_TOPIC,
}
_FEATURE_BEHIND = {
    "phase": 'If it deals unasked, list the feature "auto-deal"',
    "hammer": 'If it chooses who starts, list the feature "own-first"',
}


def _wrong_state(steps: Sequence[Exchange], found: list[Difference], rules: Rules) -> Fault:
    step, wrong = steps[-1], "; ".join(map(str, found))
    expected = {each.field: each.expected for each in found}
    actual = {each.field: each.claimed for each in found}
    if step.outcome == "refused":
        message = f"{name_of(step)} is refused and must change nothing: {wrong}"
        return Fault(step.clauses[0], message, frozenset({REFUSAL_TOPIC}), expected, actual)

    message, found = f"after {name_of(step)}, {wrong}", causes_first(found)
    if step.move is None and found[0].field in _FEATURE_BEHIND:
        message += f"\n{_FEATURE_BEHIND[found[0].field]}"
    if actual.get("phase") == "respond" and "round-end" in step.clauses:
        # Scores, hammer and winners are wrong only because the round has not ended.
        clause = "guess-right" if "guess-right" in step.clauses else "smash"
        return Fault(clause, message, _ROUND_ENDING, expected, actual)

    played = step.as_played() if step.move else None
    clauses = [clause_behind(each, step.after, rules, played) for each in found]
    topics = frozenset().union(*map(_topics, [step] * len(found), found, clauses))
    second = _earlier_reshuffle(steps) if topics == {CARDS_TOPIC} else None
    if played and clauses[0] == "unopposed":
        # An egg that is paid wrongly at every smash is paid wrongly at this one too.
        as_if_agreed = played._replace(clauses=tuple(c for c in played.clauses if c != "unopposed"))
        second = clause_behind(found[0], step.after, rules, as_if_agreed)
    return Fault(clauses[0], message, topics, expected, actual, second_suspect=second)


def _topics(step: Exchange, difference: Difference, clause: str) -> set[str]:
    if difference.field == "scores":
        pairs = enumerate(zip(difference.expected, difference.claimed, strict=False))
        wrong = ((seat, theirs) for seat, (ours, theirs) in pairs if ours != theirs)
        topics = set().union(*(_topics_of_score(step, *each) for each in wrong)) or {"payout"}
        return topics | ({FINISH_TOPIC} if {"win", "tie", "overtime"} & {*step.clauses} else set())
    if difference.field == "legal":
        return {_topic_of_legality(clause)}
    if difference.field == "eggs":
        return {CARDS_TOPIC if step.draws else "turns"}
    if difference.field == "phase":
        phases = {difference.expected, difference.claimed}
        topics = set() if phases == {"deal", "over"} else set(_ROUND_ENDING)
        return topics | (
            {FINISH_TOPIC} if "over" in phases else {CARDS_TOPIC} if step.draws else set()
        )
    return {_TOPIC_OF_FIELD.get(difference.field, difference.field)}


def _topics_of_score(step: Exchange, seat: int, claimed: int) -> set[str]:
    before, is_right = step.before, "guess-right" in step.clauses
    if seat == before.turn and "guess" in step.clauses:
        if is_right != (claimed > before.scores[seat]):
            return {"penalty", "reward", "payout"}  # it may think that the seat wears another egg
        if not is_right:
            return {"penalty", "payout"} if "round-end" in step.clauses else {"penalty"}
    if before.out[seat]:
        return {"reward", "payout"}
    return {"reward" if is_right else "payout"}
