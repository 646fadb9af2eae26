"""What the prover found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.table import Played
from zadan.prover.scope import Readings, Scope, leave_a_profile

Verdict = Literal["proved", "refuted", "unknown"]


@dataclass(frozen=True)
class Refutation:
    """A game that has been replayed from its start, and whose last move breaks the part."""

    readings: Readings  # the open readings to blame; the game is played under one such profile
    part: str
    statement: str
    opening: Opening
    moves: tuple[Played, ...]

    @property
    def record(self) -> Record:
        return record_of(self.opening, self.moves)


@dataclass(frozen=True)
class Doubt:
    """A part that is not proved under these readings, and that no game was found to break."""

    readings: Readings
    part: str
    reason: str
    players: int
    # Where the induction failed, which no game need reach: the solver's values, by field.
    state: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Outcome:
    id: str
    refutations: tuple[Refutation, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return "refuted" if self.refutations else "unknown" if self.doubts else "proved"

    @property
    def proved_for_the_rest(self) -> bool:
        """Whether there are profiles that no refutation or doubt names. It is proved for those."""
        named = [each.readings for each in self.refutations] + [d.readings for d in self.doubts]
        return leave_a_profile(named)


@dataclass(frozen=True)
class Proof:
    scope: Scope
    solver: str
    claims: tuple[Outcome, ...]
    lemmas: tuple[Outcome, ...]
    obligations: int  # one for each number of players, case, and claim or lemma that it bears on
    # Kinds of step that a house deck rules out, with the number of players.
    impossible_steps: tuple[tuple[int, str], ...]

    @property
    def ok(self) -> bool:
        return all(outcome.verdict == "proved" for outcome in self.claims)
