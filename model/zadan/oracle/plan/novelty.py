"""Preferring what has been seen least."""

from collections import Counter
from collections.abc import Hashable, Iterable

Situations = set[Hashable]


class Novelty:
    """Counts the situations that the chosen games have been in."""

    def __init__(self) -> None:
        self.seen: Counter[Hashable] = Counter()

    def of(self, situations: Iterable[Hashable]) -> int:
        # Whole numbers add up the same in any order, and a set's order changes from run to run.
        count = self.seen.get
        return sum(10_000 // (1 + count(situation, 0)) ** 2 for situation in situations)

    def note(self, situations: Iterable[Hashable]) -> None:
        self.seen.update(situations)
