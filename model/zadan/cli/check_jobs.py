"""The long jobs of `checks/`, which workers do while pytest runs the other checks.

They stand here because a worker can import nothing from a test file.
"""

import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from zadan import cache
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.profile import Profile
from zadan.game.profile_file import profile_text
from zadan.graphs.results import Exploration, PileChoice
from zadan.oracle import Conformance, conform
from zadan.prover.claim_file import load_claims
from zadan.prover.prove import prove
from zadan.prover.results import Proof
from zadan.prover.scope import Scope
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.workers import open_executor

if TYPE_CHECKING:
    from zadan.graphs.network import Survey

TABLES = tuple(range(FEWEST_SEATS, MOST_SEATS + 1))
_REQUESTS_TO_OUR_OWN_ENGINE = 4_000


def prove_everything(profile: Profile, claim_files: Sequence[str]) -> Proof:
    claims = EVERY_CLAIM + load_claims(*claim_files)
    with open_executor() as executor:
        return prove(Scope(TABLES, profile), claims, executor=executor, reachability=True)


def search_graph(profile: Profile) -> "tuple[Exploration, set[int], Survey | None]":
    """The two-player search, its dead ends, and what NetworkX makes of a graph that it can hold."""
    from zadan.graphs.exploration import explore_space
    from zadan.graphs.network import MOST_NODES, survey
    from zadan.graphs.reductions import can_forget_pile, wanted_space

    # Even a small deck's pile is forgotten if it can be, since that makes the smallest graph.
    pile: PileChoice = "forgotten" if can_forget_pile(2, profile) else "exact"
    result, graph = explore_space(wanted_space(2, profile, pile, symmetry=True))
    is_small = result.complete and result.states <= MOST_NODES
    return result, set(graph.dead_ends.tolist()), survey(graph) if is_small else None


def conform_own_engine(profile: Profile) -> tuple[Conformance, bool]:
    """The test of `zadan serve`, and whether it came from the cache.

    Both sides are seeded and are zadan's own source, so a pass holds until that changes.
    """
    key = cache.key_of(profile)
    if kept := cache.load("served", key):
        return pickle.loads(kept), True
    with TemporaryDirectory() as folder:
        (file := Path(folder, "profile.toml")).write_text(profile_text(profile), encoding="utf-8")
        command = [sys.executable, "-m", "zadan", "serve", "--profile", str(file)]
        result = conform(command, profile, requests=_REQUESTS_TO_OUR_OWN_ENGINE)
    if result.ok and cache.is_source_as_loaded():
        cache.store("served", key, pickle.dumps(result))
    return result, False
