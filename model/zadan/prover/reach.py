"""For each number of players: a game for each phase, move, clause and outcome, or a proof."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.reachability import ITEMS
from zadan.game.opening import Opening
from zadan.game.table import Played
from zadan.progress import silent
from zadan.prover.game_search import confirmed
from zadan.prover.induction import Induction
from zadan.prover.parts import conjectures_of
from zadan.prover.results import FoundGame, Outcome, Reach
from zadan.prover.scope import Scope
from zadan.prover.settling import settle
from zadan.prover.verdicts import Verdicts
from zadan.search.drafts import Draft
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.playthrough import DeadEnd, Playthrough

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


def reach(base: Induction) -> Iterator[Reach]:
    """Most items come up in a few biased games. The rest are settled as any claim is."""
    context, claims = base.context, [item.claim for item in ITEMS]
    for done, players in enumerate(context.scope.players):
        context.progress("reachability", done, len(context.scope.players))
        scope = replace(context.scope, players=(players,))
        games = _sampled(scope, claims)
        rest = conjectures_of(claim for claim in claims if claim.id not in games)
        verdicts = Verdicts(
            base, settle(replace(context, scope=scope, progress=silent), rest, base)
        )
        for item, claim in zip(ITEMS, claims, strict=True):
            found = games.get(claim.id)
            outcome = Outcome(claim.id, witnesses=(found,)) if found else verdicts.outcome(claim)
            yield Reach(players, item.kind, item.name, outcome)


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
