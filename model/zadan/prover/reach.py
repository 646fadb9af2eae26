"""For each number of players: a game for each phase, move, clause and outcome, or a proof.

Each item is a `sometimes` claim. Most come up in a few biased games, and the rest are settled as
any claim is. The games are kept between runs and played again first, so that after an edit to the
rules only those that it has spoilt are sought anew.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from zadan import cache
from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.claims.reachability import ITEMS
from zadan.errors import ZadanError
from zadan.game.opening import Opening
from zadan.game.steps import play_steps, steps_of
from zadan.game.table import Played
from zadan.prover.conjuncts import conjectures_of, conjuncts_of
from zadan.prover.game_search import confirmed, draft_of
from zadan.prover.induction import Induction
from zadan.prover.results import FoundGame, Reach
from zadan.prover.scope import Scope
from zadan.prover.settling import DEEP, QUICK, Finding, Stage, settle
from zadan.prover.verdicts import Verdicts
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.traces import DeadEnd, Draft, Playthrough
from zadan.workers import stream

# Short games come first, so that a witness is short without being shrunk.
_GAME_LENGTHS = (3,) * 30 + (8,) * 20 + (25,) * 10
_STAGES = (
    Stage(QUICK._replace(sampling=0, shrinking=0)),
    Stage(DEEP._replace(shrinking=0), infers=True),
)
_KIND = "witnesses"


def reach(base: Induction) -> list[Reach]:
    """A task for each table."""
    context, found = base.context, list[Reach]()
    tables = sorted(context.scope.players)
    context.progress("reachability", 0, len(tables))
    task = partial(_reach_at, base.portable())
    for done, reaches in enumerate(stream(context.executor, task, tables), 1):
        found += reaches
        context.progress("reachability", done, len(tables))
    return found


def _reach_at(base: Induction, players: int) -> list[Reach]:
    scope, claims = replace(base.context.scope, players=(players,)), [x.claim for x in ITEMS]
    recalled = _recalled(scope)
    games = _still_witnesses(recalled or _sampled(scope, claims), claims)
    rest = [claim for claim in claims if claim.id not in games]
    # If every game still serves, the rest were out of reach last time, and probably are now.
    stages = _STAGES[1:] if recalled and len(games) == len(recalled) else _STAGES

    verdicts = Verdicts(base)
    for conjecture in conjectures_of(claim for claim in claims if claim.id in games):
        verdicts.findings[conjecture] = Finding(games=(games[conjecture.claim.id],))
    induction = Induction(replace(base.context, scope=scope), conjuncts_of(rest), base).run()
    verdicts.findings.update(settle(induction, conjectures_of(rest), stages))

    outcomes = list(map(verdicts.outcome, claims))
    _keep(scope, {each.id: each.witnesses[0] for each in outcomes if each.witnesses})
    return [Reach(players, x.kind, x.name, found) for x, found in zip(ITEMS, outcomes, strict=True)]


def _still_witnesses(drafts: dict[str, Draft], claims: Sequence[Claim]) -> dict[str, FoundGame]:
    asked = conjectures_of(claim for claim in claims if claim.id in drafts)
    games = {each.claim.id: confirmed(each, drafts[each.claim.id], {}) for each in asked}
    return {claim: game for claim, game in games.items() if game}


def _keep(scope: Scope, games: dict[str, FoundGame]) -> None:
    """Under a key that leaves the rules out."""
    kept = {
        claim: (
            [dict(game.opening.profile.readings), game.opening.first, game.opening.scores],
            [step for played in game.moves for step in steps_of(played)],
        )
        for claim, game in games.items()
    }
    cache.store(_KIND, cache.value_digest(scope), json.dumps(kept).encode())


def _recalled(scope: Scope) -> dict[str, Draft]:
    """A game that the rules no longer allow is left with no moves."""
    drafts, kept = {}, json.loads(cache.load(_KIND, cache.value_digest(scope)) or "{}")
    for claim, ((readings, first, scores), steps) in kept.items():
        drafts[claim] = Draft(Opening(scope.players[0], scope.profile), ())
        with suppress(ZadanError, IndexError):
            opening = Opening(
                scope.players[0], scope.profile.with_readings(readings), first, scores
            )
            drafts[claim] = draft_of(opening, play_steps(opening, steps))
    return drafts


class _Sightings(Monitor):
    """Notes which claims' `sometimes` have come true, and then stops watching them."""

    def follow(self, played: Played) -> None:
        super().follow(played)
        seen = {claim for claim, _ in self.witnessed}
        self.claims = tuple(claim for claim in self.claims if claim.id not in seen)

    @property
    def is_reached(self) -> bool:
        return not self.claims


def _sampled(scope: Scope, claims: Sequence[Claim]) -> dict[str, Draft]:
    drafts: dict[str, Draft] = {}
    random = Random(0)
    for length in _GAME_LENGTHS:
        wanted = [claim for claim in claims if claim.id not in drafts]
        profile = scope.any_profile(random) if length > _GAME_LENGTHS[0] else scope.profile
        opening = random_opening(scope.players[0], profile, random, scores=True)
        with suppress(DeadEnd):
            game = Playthrough(opening, partial(_Sightings, claims=wanted))
            play_on(game, Wanderer(random), length)
            drafts |= {claim: game.draft() for claim, _ in game.goal.witnessed}
    return drafts
