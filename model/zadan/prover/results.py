"""What the prover found: plain data, for the commands, the checks and the report to show."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.table import Played
from zadan.prover.scope import Readings, Scope, leave_a_profile
from zadan.verdict import Verdict, worst


@dataclass(frozen=True)
class FoundGame:
    """A game that has been replayed from its start, and whose last move decides the part."""

    readings: Readings  # the open readings to blame; the game is played under one such profile
    part: str
    statement: str
    opening: Opening
    moves: tuple[Played, ...]

    @property
    def record(self) -> Record:
        return record_of(self.opening, self.moves)


@dataclass(frozen=True)
class UnprovedObligation:
    """A part that is not proved under these readings."""

    readings: Readings
    part: str
    reason: str
    players: int
    # The counterexample to induction, by field. No game need reach it.
    state: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Outcome:
    id: str
    refutations: tuple[FoundGame, ...] = ()
    doubts: tuple[UnprovedObligation, ...] = ()  # that no game was found to break
    witnesses: tuple[FoundGame, ...] = ()  # for the `sometimes` parts that a game makes true
    never_true: tuple[str, ...] = ()  # the `sometimes` parts that are proved never to be
    invariants: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # inferred, by table
    is_cached: bool = field(default=False, compare=False)  # none of it had to be worked out anew

    @property
    def verdict(self) -> Verdict:
        if self.refutations or self.never_true:
            return Verdict.REFUTED
        return Verdict.UNKNOWN if self.doubts else Verdict.PROVED

    @property
    def proved_for_the_rest(self) -> bool:
        """Whether there are profiles that no refutation or doubt names. It is proved for those."""
        named = [each.readings for each in self.refutations] + [d.readings for d in self.doubts]
        return not self.never_true and leave_a_profile(named)


class ClaimWarning(NamedTuple):
    claim: str
    message: str
    file: str
    line: int


@dataclass(frozen=True)
class Reach:
    """Whether a phase, move, clause or outcome can occur at a table, under any profile in scope."""

    players: int
    kind: str
    item: str
    outcome: Outcome

    @property
    def verdict(self) -> str:
        words = {Verdict.PROVED: "reached", Verdict.REFUTED: "unreachable"}
        return words.get(self.outcome.verdict, self.outcome.verdict.value)

    @property
    def record(self) -> Record | None:
        return self.outcome.witnesses[0].record if self.outcome.witnesses else None


@dataclass(frozen=True)
class Proof:
    scope: Scope
    solver: str
    claims: tuple[Outcome, ...]
    lemmas: tuple[Outcome, ...]
    obligations: int  # one for each number of players, case, and claim or lemma that it bears on
    # Kinds of step that a house deck rules out, with the number of players.
    impossible_steps: tuple[tuple[int, str], ...]
    warnings: tuple[ClaimWarning, ...] = ()
    reachability: tuple[Reach, ...] | None = None  # None unless it was asked for
    # Questions to the solver: those that it answered in this run, and those that the cache did.
    solved: int = field(default=0, compare=False)
    cached: int = field(default=0, compare=False)

    @property
    def verdict(self) -> Verdict:
        """On the whole run. An item that is proved unreachable is no fault."""
        items = (each.outcome.verdict for each in self.reachability or ())
        unsettled = (each for each in items if each == Verdict.UNKNOWN)
        return worst([Verdict.PROVED, *(each.verdict for each in self.claims), *unsettled])

    @property
    def ok(self) -> bool:
        return self.verdict == Verdict.PROVED
