"""Running every tool that the report draws on, side by side."""

from concurrent.futures import Executor
from dataclasses import dataclass, replace

from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.effects import (
    SEED,
    Effects,
    Samples,
    affordable_games,
    effects_of,
    placebo_of,
    sample,
)
from zadan.ambiguity.flows import Flow, StuckGame, flow_of, stuck_game
from zadan.ambiguity.questions import (
    Change,
    TwoReadings,
    causes_of_sameness,
    changes_to,
    decide_questions,
)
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
from zadan.simulation.measures import WEAKER
from zadan.simulation.play import Series
from zadan.simulation.statistics import Estimate
from zadan.simulation.summary import simulate

REAL_TABLES = (5, 6, 7, 8)
EVERY_TABLE = tuple(range(FEWEST_SEATS, MOST_SEATS + 1))

_MOVES_IN_ALL = 110_000_000
_MOST_STATES = 100_000  # of each graph. Only house rules come near it.
_SMALL_DECK = 2 * MOST_SEATS
_SEARCHING = "searching every position"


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
    samples: Samples
    placebo: Estimate
    effects: dict[Change, Effects]
    stuck_game: StuckGame | None  # as printed
    stuck_shares: tuple[StuckShares, ...]  # as printed
    flows: tuple[Flow, ...]
    proof: Proof
    limits: tuple[Limit, ...]
    searches: tuple[Exploration, ...]


def gather(profile: Profile, executor: Executor, progress: Progress) -> Evidence:
    printed, recommended = (
        replace(profile, readings=each.readings)
        for each in (load_profile("as-printed"), RECOMMENDED)
    )
    changed = {change: change.to(profile) for change in changes_to(profile)}
    sampled = [profile, *changed.values()]
    scope = _scope_of_the_proofs(profile)

    # The first two compile. Each is one task, so that one process does so while the others go on.
    progress(_SEARCHING, 0, 1)
    searches = executor.submit(_search, list(dict.fromkeys([printed, recommended, profile])))
    affordable = executor.submit(affordable_games, sampled, REAL_TABLES, _MOVES_IN_ALL)
    limits = executor.submit(refute_limits, scope)
    stuck = executor.submit(stuck_game, printed, REAL_TABLES[0])
    proof = prove(scope, executor=executor, progress=progress)
    explorations, games = searches.result(), affordable.result()
    progress(_SEARCHING, 1, 1)

    flows = [
        executor.submit(flow_of, each, REAL_TABLES, is_proved(proof, CARD_TO_DRAW.id, each))
        for each in dict.fromkeys([printed, profile])
    ]
    shares = [executor.submit(_stuck_shares, printed, count, 4 * games) for count in REAL_TABLES]
    decisions = decide_questions(profile, EVERY_TABLE, executor, progress)
    causes = {
        key: executor.submit(causes_of_sameness, key.question, decision)
        for key, decision in decisions.items()
        if decision.same
    }
    samples = sample(sampled, REAL_TABLES, games, executor, progress)
    placebo = placebo_of(samples)
    return Evidence(
        profile,
        printed,
        decisions,
        {key: each.result() for key, each in causes.items()},
        samples,
        placebo,
        {key: effects_of(samples, profile, other, placebo) for key, other in changed.items()},
        stuck.result(),
        tuple(each.result() for each in shares),
        tuple(each.result() for each in flows),
        proof,
        limits.result(),
        explorations,
    )


def _scope_of_the_proofs(profile: Profile) -> Scope:
    """Every mix of readings, but for a deck so small that blaming its dead ends takes minutes."""
    # The tables for which the box has too few headbands take longest, and are left to `prove`.
    tables = tuple(count for count in EVERY_TABLE if count <= max(REAL_TABLES))
    is_small = sum(to_rules(profile, FEWEST_SEATS).deck) <= _SMALL_DECK
    return Scope(tables, profile, () if is_small else tuple(QUESTIONS))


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


def _search(profiles: list[Profile]) -> tuple[Exploration, ...]:
    return tuple(
        explore(FEWEST_SEATS, each, limits=Limits(_MOST_STATES), jobs=1) for each in profiles
    )


def _stuck_shares(profile: Profile, players: int, games: int) -> StuckShares:
    series = {policy: Series(profile, (policy,) * players, SEED) for policy in WEAKER}
    shares = {policy: simulate(each, games).stuck_share for policy, each in series.items()}
    return StuckShares(players, games, shares)
