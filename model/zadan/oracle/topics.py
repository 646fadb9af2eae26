"""The parts of an engine in which a fault's cause may lie.

One cause has many symptoms: an out seat that is asked gives a wrong `turn` in one game, and a late
smash in the next. So each symptom lists every topic that could be behind it, and failures that
share a topic are reported as one.
"""

from zadan.oracle.script import Step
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
}


def of_outcome(step: Step, outcome: str, clause: str) -> frozenset[str]:
    """The engine accepts, refuses or calls a misdeal where the model does not."""
    if step.outcome == "refused":
        return frozenset(_of_legality(clause))
    if "misdeal" in (step.outcome, outcome) or clause == "reshuffle":
        return frozenset({"cards"})
    return frozenset(_of_legality(clause) | ({"cards"} if step.draws else set()))


def of_difference(step: Step, difference: Difference, clause: str) -> set[str]:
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


def _of_scores(step: Step, difference: Difference) -> set[str]:
    before, found = step.before, set()
    ending = "reward" if "guess-right" in step.clauses else "payout"
    for seat, (right, wrong) in enumerate(
        zip(difference.expected, difference.claimed, strict=False)
    ):
        if right == wrong:
            continue
        if seat == before.turn and "guess-out" in step.clauses:
            found |= {"penalty", "payout"} if "round-end" in step.clauses else {"penalty"}
        elif before.out[seat] or before.eggs[seat] == RAINBOW:
            found |= {"reward", "payout"}
        else:
            found.add(ending)
    return found or {ending}
