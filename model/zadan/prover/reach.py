"""For each number of players: a game for each phase, move, clause and outcome, or a proof."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.reachability import ITEMS
from zadan.game.opening import Opening
from zadan.game.table import Played
from zadan.prover.conjuncts import conjectures_of
from zadan.prover.game_search import confirmed
from zadan.prover.induction import Induction
from zadan.prover.results import FoundGame, Outcome, Reach
from zadan.prover.scope import Scope
from zadan.prover.settling import Verdicts, settle
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.traces import DeadEnd, Draft, Playthrough
from zadan.workers import stream

# Short games come first, so that a witness is short without being shrunk.
_GAME_LENGTHS = (3,) * 30 + (8,) * 20 + (25,) * 20 + (80,) * 8


class _Sightings(Monitor):
    """Notes after how many moves each claim's `sometimes` came true, and then stops watching it."""

    def __init__(self, opening: Opening, claims: Sequence[Claim]) -> None:
        super().__init__(opening, claims)
        self.moves = 0
        self.seen: dict[str, int] = {}
        self._note()

    def follow(self, played: Played) -> None:
        super().follow(played)
        self.moves += 1
        self._note()

    @property
    def is_reached(self) -> bool:
        return not self.claims

    def _note(self) -> None:
        if len(self.witnessed) > len(self.seen):
            self.seen = {claim: self.moves for claim, _ in self.witnessed} | self.seen
            self.claims = tuple(claim for claim in self.claims if claim.id not in self.seen)


def reach(base: Induction) -> list[Reach]:
    """A task for each table. What the smallest ones reach is expected at the others."""
    context, counts = base.context, sorted(base.context.scope.players)
    found: dict[int, list[Reach]] = {}
    for wave in (counts[:2], counts[:1:-1]):
        outcomes = (each.outcome for table in found.values() for each in table)
        reached = {each.id for each in outcomes if each.witnesses}
        task = partial(_reach_at, base.portable(), reached)
        context.progress("reachability", len(found), len(counts))
        for players, table in zip(wave, stream(context.executor, task, wave), strict=True):
            found[players] = table
            context.progress("reachability", len(found), len(counts))
    return [each for players in counts for each in found[players]]


def _reach_at(base: Induction, expected: Container[str], players: int) -> list[Reach]:
    """Most items come up in a few biased games. The rest are settled as any claim is."""
    scope, claims = replace(base.context.scope, players=(players,)), [x.claim for x in ITEMS]
    games = _sampled(scope, claims)
    rest = conjectures_of(claim for claim in claims if claim.id not in games)
    likely_false = [each for each in rest if each.claim.id in expected]
    verdicts = Verdicts(base, settle(replace(base.context, scope=scope), rest, base, likely_false))
    outcomes = (
        Outcome(claim.id, witnesses=(games[claim.id],))
        if claim.id in games
        else verdicts.outcome(claim)
        for claim in claims
    )
    return [Reach(players, x.kind, x.name, found) for x, found in zip(ITEMS, outcomes, strict=True)]


def _sampled(scope: Scope, claims: Sequence[Claim]) -> dict[str, FoundGame]:
    games: dict[str, FoundGame] = {}
    random = Random(0)
    for length in _GAME_LENGTHS:
        wanted = {claim.id: claim for claim in claims if claim.id not in games}
        profile = scope.any_profile(random) if length > _GAME_LENGTHS[0] else scope.profile
        opening = random_opening(scope.players[0], profile, random, scores=True)
        with suppress(DeadEnd):
            game = Playthrough(opening, partial(_Sightings, claims=list(wanted.values())))
            play_on(game, Wanderer(random), length)
            for name, moves in game.goal.seen.items():
                [conjecture] = conjectures_of([wanted[name]])
                games[name] = confirmed(
                    conjecture, Draft(opening, game.draft().intents[:moves]), {}
                )
    return games
