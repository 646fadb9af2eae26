"""The one kind of answer that every tool gives about a property."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    """From the best to the worst. A search for a fault is about the property that there is none."""

    SKIPPED = "skipped"  # not asked
    PROVED = "proved"  # true of every game in scope
    UNKNOWN = "unknown"  # neither was shown, which is never a pass
    REFUTED = "refuted"  # false, by a game that has been replayed or by a proof

    @property
    def of_a_fault(self) -> str:
        """The word for it where the subject is the fault, as in "deadlocks: none"."""
        return {Verdict.PROVED: "none", Verdict.REFUTED: "found"}.get(self, self.value)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict on all of some properties together."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.SKIPPED)
