"""Following claims through simulated games: runtime verification.

An `Auditor` checks the built-in claims, so that broken rules give a game and not plausible figures.
It runs in CPython, which is slow, so it picks its sample: the first games, and then each game that
applies a clause which none before it did.

A user's claims are followed through every game, by the prover's compiled monitor. The one game that
is shown for a claim is first replayed on the plain model.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from inspect import getdoc
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from zadan.claims.cards import the_deck_never_runs_dry
from zadan.claims.claim import Claim, Condition
from zadan.claims.history import Step, has_ended
from zadan.claims.monitor import Monitor
from zadan.claims.registry import EVERY_CLAIM
from zadan.claims.scoring import a_shared_top_score_never_ends_the_game
from zadan.claims.turns import there_is_a_legal_move
from zadan.errors import Breakdown
from zadan.game.lines import Record, header_line, move_line
from zadan.game.opening import Opening
from zadan.rules.pieces import DRAW
from zadan.simulation.play import LoggedGame, Steps, moves_in
from zadan.simulation.statistics import Estimate, Totals, share

if TYPE_CHECKING:
    from zadan.prover.compiled_claims import CompiledMonitor

_FIRST_MOVES = 1_000  # games are checked in turn until they have had so many
_MOST_STEPS = 4_000  # of one game. A house rule can make games very long.


@dataclass(frozen=True)
class Event:
    """A game that stops where a claim's part was false or, for a `sometimes` part, true."""

    claim: str
    part: str
    statement: str
    record: Record


class RulesBroken(Exception):
    """A game broke a built-in claim, so figures would mean nothing."""

    def __init__(self, breach: Event) -> None:
        super().__init__(breach)
        self.breach = breach


class Auditor:
    def __init__(self, opening: Opening) -> None:
        self.games = 0  # that were checked
        self._opening, self._moves, self._cited = opening, 0, 0
        # These parts deny endings that some profiles allow, and that are measured.
        endings: list[Condition] = [there_is_a_legal_move, a_shared_top_score_never_ends_the_game]
        endings += [the_deck_never_runs_dry] if opening.profile.deck else []
        self._excused = {part.__name__ for part in endings}

    def consider(self, game: LoggedGame) -> None:
        """Check the game if it belongs in the sample. Raises `RulesBroken`."""
        [outcome], cited = game.outcome, self._cited | int.from_bytes(game.cited.tobytes())
        if self._moves < _FIRST_MOVES or cited != self._cited or outcome["halted"]:
            most = len(game.steps) if outcome["halted"] else _MOST_STEPS
            if breach := _first_event(self._opening, EVERY_CLAIM, game.steps, most, self._breaches):
                raise RulesBroken(breach)
            self.games += 1
            self._moves, self._cited = self._moves + outcome["moves"], cited

    def _breaches(self, monitor: Monitor) -> list[tuple[str, str]]:
        excused = self._excused if has_ended(monitor.state) else ()
        return [each for each in monitor.breaches.values() if each.part not in excused]


def compile_claims(claims: Sequence[Claim], opening: Opening) -> "CompiledMonitor | None":
    if not claims:
        return None
    from zadan.prover.compiled_claims import CompiledMonitor  # it loads Z3

    return CompiledMonitor(claims, opening)


class ClaimShare(NamedTuple):
    """Of games in which a `sometimes` part was ever true, or another part was ever false."""

    claim: str
    part: str
    kind: str  # "always", "each_step" or "sometimes"
    games: int
    share: Estimate
    shown: Event | None  # the game in which it came soonest


@dataclass
class EventCounts:
    """Both are by the part's place in the monitor."""

    games: Counter[int] = field(default_factory=Counter)
    soonest: dict[int, tuple[int, Steps]] = field(default_factory=dict)  # the step, and its game

    def follow(self, monitor: "CompiledMonitor", steps: Steps) -> None:
        [firsts] = monitor.first_events(steps[np.newaxis], np.array([len(steps)])).tolist()
        for part, step in enumerate(firsts):
            if step >= 0:
                self.games[part] += 1
                self._offer(part, step, steps)

    def add(self, other: "EventCounts") -> None:
        self.games.update(other.games)
        for part, (step, steps) in other.soonest.items():
            self._offer(part, step, steps)

    def _offer(self, part: int, step: int, steps: Steps) -> None:
        if part not in self.soonest or step < self.soonest[part][0]:
            self.soonest[part] = step, steps

    def shares(
        self, claims: Sequence[Claim], monitor: "CompiledMonitor", opening: Opening, games: int
    ) -> tuple[ClaimShare, ...]:
        by_id, shares = {claim.id: claim for claim in claims}, []
        for at, (claim, part, kind) in enumerate(monitor.parts):
            count = self.games[at]
            shown = (
                _confirm(opening, by_id[claim], part, kind, self.soonest[at][1]) if count else None
            )
            shares.append(
                ClaimShare(claim, part, kind, count, share(Totals.of_count(count, games)), shown)
            )
        return tuple(shares)


def _confirm(opening: Opening, claim: Claim, part: str, kind: str, steps: Steps) -> Event:
    """The event that the compiled monitor saw in this game."""
    parts: dict[str, Any] = {"always": (), "each_step": (), "sometimes": ()}
    parts[kind] = tuple(each for each in getattr(claim, kind) if each.__name__ == part)
    if event := _first_event(opening, [replace(claim, **parts)], steps, len(steps), _events):
        return event
    raise Breakdown(f"{claim.id}: compiled and plain Python disagree on `{part}` in a game")


def _events(monitor: Monitor) -> list[tuple[str, str]]:
    witnesses = ((claim, part.__name__) for claim, part in monitor.witnessed)
    return [*monitor.breaches.values(), *witnesses]


def _first_event(
    opening: Opening,
    claims: Sequence[Claim],
    steps: Steps,
    most: int,
    found_by: Callable[[Monitor], list[tuple[str, str]]],
) -> Event | None:
    """Replay at most so many steps, until `found_by` names a claim and a part."""
    monitor, rows = Monitor(opening, claims), steps[:most].tolist()
    for taken in range(len(rows) + 1):
        if taken:
            monitor.take(Step(*rows[taken - 1]))
        for claim, part in found_by(monitor):
            moves = islice(moves_in(steps), int((steps[:taken, 0] != DRAW).sum()))
            record = [header_line(opening), *(move_line(*each) for each in moves)]
            return Event(claim, part, _statement(claims, claim, part), record)
    return None


def _statement(claims: Iterable[Claim], claim_id: str, part: str) -> str:
    claim = next(each for each in claims if each.id == claim_id)
    parts = (*claim.always, *claim.each_step, *claim.sometimes)
    said = getdoc(next(each for each in parts if each.__name__ == part))
    return " ".join(said.split("\n\n")[0].split()) if said else ""
