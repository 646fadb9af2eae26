"""The parts of an engine in which a fault's cause may lie.

One cause has many symptoms: an out seat that is asked gives a wrong `turn` in one game, and a late
smash in the next. So each symptom lists every topic that could be behind it, and failures that
share a topic are reported as one.
"""

from zadan.oracle.script import Exchange
from zadan.records.compare import Difference
from zadan.rules.pieces import RAINBOW

REFUSAL = "refusal"  # a refused move changes something
CARRY_OVER = "carry-over"  # one game changes the next
# A round that ends too soon or too late: the turns, or which egg is worn.
ROUND_ENDING = frozenset({"turns", "payout"})

_OF_FIELD = {
    "winners": {"finish"},
    "hammer": {"hammer"},
    "turn": {"turns"},
    "out": {"turns"},
    "proposal": {"proposal"},
    "swapped": {"swaps"},
    "pile": {"cards"},
    "unlucky": {"cards"},
    "seen": {"seen"},
}


def of_outcome(step: Exchange, outcome: str, clause: str) -> frozenset[str]:
    """The engine accepts, refuses or calls a misdeal where the model does not."""
    if step.outcome == "refused":
        return frozenset(_of_legality(clause))
    if "misdeal" in (step.outcome, outcome) or clause == "reshuffle":
        return frozenset({"cards"})
    return frozenset(_of_legality(clause) | ({"cards"} if step.draws else set()))


def of_difference(step: Exchange, difference: Difference, clause: str) -> set[str]:
    if difference.field == "scores":
        return _of_scores(step, difference)
    if difference.field == "legal":
        return _of_legality(clause)
    if difference.field == "eggs":
        return {"cards"} if step.draws else {"turns"}
    if difference.field == "phase":
        phases = {difference.expected, difference.claimed}
        found = set() if phases == {"deal", "over"} else set(ROUND_ENDING)
        return found | ({"finish"} if "over" in phases else {"cards"} if step.draws else set())
    return _OF_FIELD[difference.field]


def _of_legality(clause: str) -> set[str]:
    return {{"swap-once": "swaps", "game-over": "game-over"}.get(clause, "legality")}


def _of_scores(step: Exchange, difference: Difference) -> set[str]:
    if {"win", "tie", "overtime"}.intersection(step.clauses):
        return {"penalty", "reward", "payout", "finish"}
    pairs = enumerate(zip(difference.expected, difference.claimed, strict=False))
    wrong = (_of_score(step, seat, theirs) for seat, (ours, theirs) in pairs if ours != theirs)
    return set().union(*wrong) or {"payout"}


def _of_score(step: Exchange, seat: int, claimed: int) -> set[str]:
    before, is_right = step.before, "guess-right" in step.clauses
    if seat == before.turn and "guess" in step.clauses:
        if is_right != (claimed > before.scores[seat]):
            return {"penalty", "reward", "payout"}  # it may think that the seat wears another egg
        if not is_right:
            return {"penalty", "payout"} if "round-end" in step.clauses else {"penalty"}
    if before.out[seat] or before.eggs[seat] == RAINBOW:
        return {"reward", "payout"}
    return {"reward" if is_right else "payout"}
