"""A run's discrepancies, sorted by cause."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from zadan.oracle.session import Discrepancy

_KEPT_ALIKE = 3


class Cause(NamedTuple):
    """Discrepancies that seem to have one cause."""

    shortest: Discrepancy
    runners_up: Sequence[Discrepancy]
    earliest: Discrepancy
    clauses: frozenset[str]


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
