"""Wrong answers with all that led up to them, and sorting them by cause."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from zadan.game.lines import Line
from zadan.oracle.judge import Fault
from zadan.oracle.script import Script
from zadan.oracle.sitting import Sitting
from zadan.oracle.transcript import Transcript

_KEPT_ALIKE = 3


class LeadUp(NamedTuple):
    """All that a process was asked up to a fault. Few are ever looked at, so it is made late."""

    sittings: Sequence[Sitting]  # for each request, its game
    requests: int
    then: Sequence[Script] = ()

    def transcript(self, start: int = 0) -> Transcript:
        """The games come in the order of their last requests."""
        asked = self.sittings[start : self.requests]
        lengths = Counter(reversed(asked))
        places = {sitting: at for at, sitting in enumerate(reversed(lengths))}
        games = [sitting.script.cut(lengths[sitting]) for sitting in places]
        return Transcript(games, [places[sitting] for sitting in asked]).then(self.then)


class Discrepancy(NamedTuple):
    fault: Fault
    games: Sequence[Script]  # the one that fails, up to the fault; for a leak, its twin first
    answers: Sequence[Line]  # in the last game
    history: LeadUp
    broke_down: bool = False  # at the fault, or in a request that was sent with it


class Cause(NamedTuple):
    """Discrepancies that seem to have one cause."""

    shortest: Discrepancy
    runners_up: Sequence[Discrepancy]
    earliest: Discrepancy
    clauses: frozenset[str]


def discrepancy_of(
    sitting: Sitting, history: list[Sitting], start: int, broke_down: bool
) -> Discrepancy:
    """`start` is the place in the history of the batch that had the fault."""
    assert sitting.fault is not None
    turns = [at for at in range(start, len(history)) if history[at] is sitting]
    end = turns[len(sitting.answers) - sitting.heard - 1] + 1
    game = sitting.script.cut(len(sitting.answers))
    return Discrepancy(sitting.fault, [game], [*sitting.answers], LeadUp(history, end), broke_down)


def with_another(kept: Sequence[Discrepancy], found: Discrepancy) -> list[Discrepancy]:
    """Of those that are alike, only the first and the shortest few are kept."""
    alike = [each for each in (*kept, found) if _kind(each) == _kind(found)]
    spare = max(alike[1:], key=length_of) if len(alike) > _KEPT_ALIKE + 1 else None
    return [each for each in (*kept, found) if each is not spare]


def causes_of(left: Sequence[Discrepancy]) -> Iterator[Cause]:
    """Those that point most sharply come first, and claim the others that share a topic."""
    while left:
        sharpest = min(left, key=_vagueness)
        topics = sharpest.fault.topics
        same = [each for each in left if each.fault.topics & topics]
        left = [each for each in left if not each.fault.topics & topics]
        runners_up = [each for each in sorted(same, key=_vagueness) if each is not sharpest]
        clauses = frozenset(each.fault.clause for each in same)
        yield Cause(sharpest, runners_up[:_KEPT_ALIKE], same[0], clauses)


def length_of(found: Discrepancy) -> int:
    return sum(step.outcome == "accepted" for step in found.games[-1].steps)


def _kind(found: Discrepancy) -> Hashable:
    return found.fault.clause, found.fault.topics, found.fault.expected == "misdeal"


def _vagueness(found: Discrepancy) -> tuple[int, bool, int]:
    """A game that could really be played says more than one with impossible draws."""
    return len(found.fault.topics), found.fault.expected == "misdeal", length_of(found)
