"""What a search is asked, and what it answers. Importing this loads no heavy library."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from zadan.game.lines import Record, record_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Played
from zadan.verdict import Verdict, worst

PileChoice = Literal["auto", "exact", "forgotten"]


class Limits(NamedTuple):
    states: int | None = None
    mebibytes: int | None = None  # for the whole process; None is 2048, or less on a small machine


class Reduction(StrEnum):
    """A way to make a search smaller or quicker. Each rests on a fact about the rules."""

    SEATS = "seats"  # are numbered from the hammer
    EGGS = "eggs"  # that are alike are renamed
    GUESSES = "guesses"  # a state's wrong ones are one step
    PILE = "pile"  # is forgotten
    SCORES = "scores"  # wide gaps between them are merged
    HISTORY = "history"  # of the last round is forgotten between rounds
    INDICES = "indices"  # are not checked by compiled code
    NOTES = "notes"  # a claim's counts stop at a ceiling


class Stop(StrEnum):
    """Why a search is not complete."""

    STATES = "max-states"
    MEMORY = "max-memory"
    OUT_OF_BOUNDS = "out-of-bounds"  # the rules made a value that the game should not have
    UNPROVED = "unproved-reduction"  # the graph is whole, but it may lack what real games have
    OPENINGS = "too-many-openings"  # a claim is about every opening score, and only 0 was tried


@dataclass(frozen=True)
class RealGame:
    """It has been replayed through the rules, with every card tracked."""

    opening: Opening
    moves: list[Played]
    shortest: bool = False  # no game that shows the same has fewer moves
    loop: int = 0  # so many moves at its end lead back to the very state from which they start

    @property
    def record(self) -> Record:
        return record_of(self.opening, self.moves)


@dataclass(frozen=True)
class Conclusion:
    verdict: Verdict
    count: int = 0  # states of the graph, some of which no real game may reach
    game: RealGame | None = None
    part: str | None = None  # of a claim: the one that fails
    # Of a claim that had a search of its own.
    witnesses: tuple[tuple[str, RealGame], ...] = ()  # each `sometimes` part that a game shows
    without: tuple[Reduction, ...] = ()  # the reductions that it may see through
    stopped_by: Stop | None = None


@dataclass(frozen=True)
class Unreachable:
    """No real game has these. A search that is not complete names none."""

    phases: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()


class Arrow(NamedTuple):
    """A move, with its draws, from one phase to another."""

    source: str
    move: str  # a kind of move, but a guess is a "right guess" or a "wrong guess"
    target: str


@dataclass(frozen=True)
class Exploration:
    players: int
    profile: Profile
    exact_pile: bool
    merged_scores: bool  # some state stands for many, whose scores differ in a wide gap
    symmetries: tuple[str, ...]  # of "seats" and "eggs"
    states: int
    transitions: int
    stopped_by: Stop | None
    deadlocks: Conclusion
    # A search for deadlocks alone leaves out the rest.
    unwinnable: Conclusion = Conclusion(Verdict.SKIPPED)  # play goes on, but nobody can win
    scoreless_loops: Conclusion = Conclusion(Verdict.SKIPPED)
    claims: Mapping[str, Conclusion] = field(default_factory=dict)  # a breach of each
    unreachable: Unreachable = Unreachable()
    arrows: tuple[Arrow, ...] = ()
    # What a forgotten pile says nothing about.
    skipped_claims: tuple[str, ...] = ()
    skipped_clauses: tuple[str, ...] = ()
    # Reductions that the rules were not proved to allow: those left out, and those used anyway.
    without: tuple[Reduction, ...] = ()
    unproved: tuple[Reduction, ...] = ()
    out_of_bounds: tuple[str, ...] = ()  # the fields that took a value that no game should have

    @property
    def complete(self) -> bool:
        return self.stopped_by is None

    @property
    def deadlocks_only(self) -> bool:
        return self.unwinnable.verdict == Verdict.SKIPPED

    @property
    def verdict(self) -> Verdict:
        """A loop is no fault: the players are free to leave it."""
        faults = (self.deadlocks, self.unwinnable, *self.claims.values())
        return worst(each.verdict for each in faults)

    @property
    def ok(self) -> bool:
        return self.verdict == Verdict.PROVED
