"""The shrinking loop. It knows nothing of what it shrinks."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

Found = TypeVar("Found")
Candidate = TypeVar("Candidate")


@dataclass
class Budget:
    """The work that is left, in moves played."""

    moves: int

    def spend(self, moves: int) -> None:
        self.moves -= moves

    @property
    def is_spent(self) -> bool:
        return self.moves <= 0


def shrink(
    best: Found,
    candidates: Callable[[Found], Iterable[Candidate]],
    attempt: Callable[[Candidate], Found | None],
    size: Callable[[Found], tuple[int, ...]],
    budget: Budget,
) -> Found:
    """Keep each candidate that still shows what is wanted and is smaller, until a pass finds none.

    `attempt` spends the budget. After a success the pass goes on from the same place in the list.
    """
    place, has_shrunk, least = 0, False, size(best)
    while True:
        for candidate in islice(candidates(best), place, None):
            if budget.is_spent:
                return best
            found = attempt(candidate)
            if found is not None and size(found) < least:
                best, has_shrunk, least = found, True, size(found)
                break
            place += 1
        else:
            if not has_shrunk:
                return best
            place, has_shrunk = 0, False
