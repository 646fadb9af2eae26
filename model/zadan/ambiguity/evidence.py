"""Running every tool that the report draws on, side by side."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from zadan.ambiguity.changes import Change, changes_to
from zadan.ambiguity.impact import POLICY, Impact, measure_impact
from zadan.ambiguity.witnesses import Witness, find_witness, mootness
from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Profile
from zadan.game.profile_file import load_profile
from zadan.graphs.exploration import explore
from zadan.graphs.results import Exploration
from zadan.progress import Progress
from zadan.prover.caveat_games import Limit, refute_limits
from zadan.prover.proof import prove
from zadan.prover.results import Proof
from zadan.prover.scope import Scope
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.simulation.batch import Series
from zadan.simulation.estimates import Estimate
from zadan.simulation.summary import simulate

PROOF_PLAYERS = tuple(range(FEWEST_SEATS, MOST_SEATS + 1))
SEARCH_PLAYERS = 2
_IMPACT_PLAYERS = (3, 5, 9)
_IMPACT_GAMES = 8_000
_STUCK_PLAYERS = (2, 3, 5)
_STUCK_GAMES = 10_000
_SEARCHING = "searching every position"


@dataclass(frozen=True)
class Evidence:
    profile: Profile  # without its house rules
    witnesses: dict[Change, Witness | None]  # for each change that is not moot
    impact: Impact
    stuck_as_printed: dict[int, Estimate]  # by players
    scope: Scope
    proof: Proof
    limits: tuple[Limit, ...]
    searches: dict[Profile, Exploration]


def gather(profile: Profile, executor: Executor, progress: Progress) -> Evidence:
    """The report is about the game in the box, so house rules are left out."""
    profile = Profile(profile.readings)
    scope = Scope(PROOF_PLAYERS, profile, tuple(QUESTIONS))
    searched = [load_profile("as-printed"), RECOMMENDED, profile]
    searched += (change.to(profile) for change in changes_to(profile))

    witnesses = _find_witnesses(profile, executor, progress)
    # The searches are one task, so that one process compiles them while the others go on.
    progress(_SEARCHING, 0, 1)
    searches = executor.submit(_search, list(dict.fromkeys(searched)))
    limits = executor.submit(refute_limits, scope)
    proof = prove(scope, executor=executor, progress=progress)
    impact = measure_impact(profile, _IMPACT_PLAYERS, _IMPACT_GAMES, executor, progress)
    stuck = {players: _stuck_share(players, executor) for players in _STUCK_PLAYERS}
    explorations = searches.result()
    progress(_SEARCHING, 1, 1)
    return Evidence(profile, witnesses, impact, stuck, scope, proof, limits.result(), explorations)


def _find_witnesses(
    profile: Profile, executor: Executor, progress: Progress
) -> dict[Change, Witness | None]:
    changes = [change for change in changes_to(profile) if not mootness(profile, *change)]
    found = executor.map(partial(find_witness, profile), *zip(*changes, strict=True))
    witnesses = {}
    for change, witness in zip(changes, found, strict=True):
        witnesses[change] = witness
        progress("finding games on which readings part", len(witnesses), len(changes))
    return witnesses


def _search(profiles: list[Profile]) -> dict[Profile, Exploration]:
    return {profile: explore(SEARCH_PLAYERS, profile) for profile in profiles}


def _stuck_share(players: int, executor: Executor) -> Estimate:
    series = Series(load_profile("as-printed"), (POLICY,) * players, seed=0)
    return simulate(series, _STUCK_GAMES, executor).stuck_share
