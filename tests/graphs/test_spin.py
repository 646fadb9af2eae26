"""Spin's opinion, on a model that was written apart from ours."""

import subprocess

import numpy as np
import pytest

from benchmarks.promela import build_verifier, read_verdict, verifier_command
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides
from zadan.graphs.bfs import find_dead_ends
from zadan.graphs.exploration import explore
from zadan.graphs.space import Space
from zadan.graphs.state_set import StateSet
from zadan.rules.pieces import DEALING

pytestmark = pytest.mark.needs("spin", "gcc")

FOR_TWO = {"chicken": 1, "duck": 1, "rainbow": 1, "rotten": 1, "unlucky": 1}
FOR_THREE = {"chicken": 2, "rainbow": 2, "unlucky": 1}


def ask_spin(folder, opening, **options):
    verifier = build_verifier(folder, opening, flags="-O0", **options)
    done = subprocess.run(verifier_command(verifier), cwd=folder, capture_output=True, text=True)
    verdict = read_verdict(done.stdout)
    assert verdict.complete
    return verdict


def count_as_spin_does(space, most_points):
    """States and deadlocks, from seat 0's start, with no deal once a score is past the limit."""
    states, searched, deadlocks = StateSet(space.words), 0, 0
    states.add(space.starts()[:1])
    while len(keys := states.keys[searched:]):
        searched = len(states)
        is_past = space.field(keys, "scores").max(axis=1) > most_points
        keys = keys[np.logical_not(is_past & (space.field(keys, "phase") == DEALING))]
        edges = space.expand(keys)
        deadlocks += len(find_dead_ends(space, keys, edges))
        states.add(edges.keys)
    return len(states), deadlocks


@pytest.mark.parametrize(("name", "deadlocks"), [("recommended", False), ("as-printed", True)])
def test_the_deadlock_verdicts_agree(name, deadlocks, tmp_path):
    profile = load_overrides(name, ()).over(RECOMMENDED)
    spin = ask_spin(tmp_path, Opening(2, profile), exact_pile=False, most_points=12)
    assert (spin.deadlocks > 0) == (explore(2, profile).deadlocks.count > 0) == deadlocks


@pytest.mark.parametrize("number", range(6))
def test_the_numbers_of_states_and_deadlocks_agree(number, mix, tmp_path):
    players, target, deck = (2, 3, FOR_TWO) if number < 3 else (3, 1, FOR_THREE)
    house = {"guess_reward": 1 + number % 3, "guess_penalty": number % 4}
    profile = mix(number, target=target, deck=deck, **house)
    spin = ask_spin(tmp_path, Opening(players, profile), exact_pile=True, most_points=target + 1)
    space = Space(players, profile, audits=False)
    assert count_as_spin_does(space, target + 1) == (spin.states, spin.deadlocks)
