"""All that the report rests on, gathered by running every tool on one profile.

The prover checks the claims under every mix of readings. The graph search looks for dead ends. Each
pair of readings is told apart by a game or proved the same, and each other reading is played by the
panel, to see what it does. Nothing depends on the clock or on the number of workers, so the result
is kept in the cache, under a digest of zadan's source. After an edit the prover's own cache still
spares the obligations that did not change.
"""

import pickle
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import NamedTuple

from zadan import cache
from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.effects import Effects, effects_of
from zadan.ambiguity.flows import Flow, StuckGame, flow_of, stuck_game
from zadan.ambiguity.questions import (
    Change,
    TwoReadings,
    causes_of_sameness,
    changes_to,
    decide_questions,
)
from zadan.ambiguity.sampling import SEED, Design, affordable_games, sample
from zadan.ambiguity.tournament import Tournament, hold_tournament
from zadan.catalog import QUESTIONS
from zadan.claims.cards import CARD_TO_DRAW
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.profile_file import load_profile
from zadan.graphs.exploration import explore
from zadan.graphs.results import Exploration, Limits
from zadan.progress import Progress
from zadan.prover.caveat_games import Limit, refute_limits
from zadan.prover.prove import prove
from zadan.prover.results import Proof
from zadan.prover.scope import Scope, includes
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.simulation.play import Series
from zadan.simulation.policies import PANEL_POLICIES
from zadan.simulation.statistics import Estimate
from zadan.simulation.summary import simulate

_MOST_STATES = 100_000  # of each graph. Only house rules come near it.
_SMALL_DECK = 2 * MOST_SEATS
# The stuck games and the tournament are few figures, and are quoted, so they get more games.
_MORE_GAMES = 4
_LIBRARIES = ("z3-solver", "numba", "numpy", "scipy")
_SEARCHING = "searching every position"


class Extent(NamedTuple):
    """How much a report takes on."""

    proved: tuple[int, ...] = tuple(range(FEWEST_SEATS, MOST_SEATS + 1))  # sizes of table
    played: tuple[int, ...] = (5, 6, 7, 8)  # those that the game is sold for
    moves: int = 70_000_000  # for the effects


@dataclass(frozen=True)
class StuckShares:
    players: int
    games: int
    by_policy: dict[str, Estimate]


@dataclass(frozen=True)
class Evidence:
    """Every profile here has the house rules of `profile`."""

    profile: Profile
    printed: Profile
    decisions: dict[TwoReadings, Decision]
    causes: dict[TwoReadings, dict[str, str]]  # for each pair that is the same game
    design: Design
    effects: dict[Change, Effects]
    placebo: Effects  # of the profile against itself, with other random numbers
    tournament: Tournament
    stuck_game: StuckGame | None  # as printed
    stuck_shares: tuple[StuckShares, ...]  # as printed
    flows: tuple[Flow, ...]
    proof: Proof
    limits: tuple[Limit, ...]
    searches: tuple[Exploration, ...]


def gather(profile: Profile, extent: Extent, executor: Executor, progress: Progress) -> Evidence:
    key = cache.key_of(profile, extent, [version(each) for each in _LIBRARIES])
    if (kept := cache.load("reports", key)) is None:
        kept = pickle.dumps(_gather(profile, extent, executor, progress))
        cache.store("reports", key, kept)
    evidence: Evidence = pickle.loads(kept)
    return evidence


def is_proved(proof: Proof, claim: str, profile: Profile) -> bool:
    """For a profile with the house rules of the proof."""
    if not proof.scope.open_questions and profile.readings != proof.scope.profile.readings:
        return False
    [outcome] = (each for each in proof.claims if each.id == claim)
    excepted = [each.readings for each in outcome.refutations]
    excepted += (each.readings for each in outcome.doubts)
    return not outcome.never_true and not any(
        includes(readings, profile.readings) for readings in excepted
    )


def _gather(profile: Profile, extent: Extent, executor: Executor, progress: Progress) -> Evidence:
    printed, recommended = (
        replace(profile, readings=each.readings)
        for each in (load_profile("as-printed"), RECOMMENDED)
    )
    changed = {change: change.to(profile) for change in changes_to(profile)}
    sampled, panel, tables = [profile, *changed.values()], tuple(PANEL_POLICIES), extent.played
    scope = _scope_of_the_proofs(profile, extent.proved)

    # The first two compile. Each is one task, so that one process does so while the others go on.
    progress(_SEARCHING, 0, 1)
    searches = executor.submit(_search, list(dict.fromkeys([printed, recommended, profile])))
    affordable = executor.submit(affordable_games, sampled, panel, tables, extent.moves)
    limits = executor.submit(refute_limits, scope)
    stuck = executor.submit(stuck_game, printed, tables[0])
    proof = prove(scope, executor=executor, progress=progress)
    explorations, design = searches.result(), Design(panel, tables, affordable.result())
    progress(_SEARCHING, 1, 1)

    flows = [
        executor.submit(flow_of, each, tables, is_proved(proof, CARD_TO_DRAW.id, each))
        for each in dict.fromkeys([printed, profile])
    ]
    more_games = _MORE_GAMES * design.games
    shares = [executor.submit(_stuck_shares, printed, count, more_games) for count in tables]
    decisions = decide_questions(profile, extent.proved, executor, progress)
    causes = {
        key: executor.submit(causes_of_sameness, key.question, decision)
        for key, decision in decisions.items()
        if decision.same
    }
    tournament = hold_tournament(profile, tables, more_games, executor, progress)
    samples = sample(sampled, design, executor, progress)
    own = samples.by_profile[profile]
    return Evidence(
        profile,
        printed,
        decisions,
        {key: each.result() for key, each in causes.items()},
        design,
        {key: effects_of(design, own, samples.by_profile[each]) for key, each in changed.items()},
        effects_of(design, own, samples.placebo),
        tournament,
        stuck.result(),
        tuple(each.result() for each in shares),
        tuple(each.result() for each in flows),
        proof,
        limits.result(),
        explorations,
    )


def _scope_of_the_proofs(profile: Profile, tables: tuple[int, ...]) -> Scope:
    """Every mix of readings, but for a deck so small that blaming its dead ends takes minutes."""
    is_small = sum(to_rules(profile, FEWEST_SEATS).deck) <= _SMALL_DECK
    return Scope(tables, profile, () if is_small else tuple(QUESTIONS))


def _search(profiles: list[Profile]) -> tuple[Exploration, ...]:
    return tuple(
        explore(FEWEST_SEATS, each, limits=Limits(_MOST_STATES), jobs=1) for each in profiles
    )


def _stuck_shares(profile: Profile, players: int, games: int) -> StuckShares:
    series = {str(each): Series(profile, (each,) * players, SEED) for each in PANEL_POLICIES}
    shares = {policy: simulate(each, games).measures["stuck"] for policy, each in series.items()}
    return StuckShares(players, games, shares)
