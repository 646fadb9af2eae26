import json
import sys
from itertools import tee
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from zadan.catalog import SPEC
from zadan.oracle import run, shrink
from zadan.oracle.plan.games import plan

ENGINES = Path(__file__).parent / "engines"
# The engines are programs that import each other, and the tests import them too.
sys.path.append(str(ENGINES))

_PLANS = {}


@pytest.fixture(autouse=True)
def _plan_once(monkeypatch):
    """Planning is most of the work of a run, and the same for every engine."""

    def remembered(profile, player_counts, seed):
        key = (profile, tuple(player_counts), seed)
        _PLANS[key], games = tee(_PLANS.get(key) or plan(profile, player_counts, seed))
        return games

    monkeypatch.setattr(run, "plan", remembered)


@pytest.fixture(autouse=True)
def _shrink_briefly(monkeypatch):
    """The records are short enough with a fraction of the usual effort."""
    monkeypatch.setattr(shrink, "_MOST_STEPS", 6_000)


@pytest.fixture(scope="session")
def program():
    """`program("planted", "FreshDeck")` is the command for that engine."""
    return lambda name, *words: [sys.executable, str(ENGINES / f"{name}.py"), *map(str, words)]


@pytest.fixture(scope="session")
def schemas():
    return {
        name: Draft202012Validator(
            json.loads((SPEC / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
        )
        for name in ("record", "answer")
    }
