"""The simulation's own loop, run by CPython on the plain dataclasses."""

from types import SimpleNamespace

import numpy as np
import pytest

from zadan.game.opening import Opening
from zadan.game.profile import to_rules
from zadan.game.steps import play_steps
from zadan.layout import blank, clone
from zadan.rules.round import take_step
from zadan.rules.state import State
from zadan.simulation import play
from zadan.simulation.chance import branch, root_key
from zadan.simulation.play import make_plan


class States(list):
    """Assigning to an element copies, as it does in an array of records."""

    def __setitem__(self, index, state):
        super().__setitem__(index, clone(state))


def plain_plan(series):
    record = make_plan(series, True).copy().view(np.recarray)[0]
    plan = SimpleNamespace(**{name: record[name] for name in record.dtype.names})
    plan.rules = to_rules(series.profile, series.players)
    return plan


@pytest.fixture(autouse=True)
def integers_wrap():
    with np.errstate(over="ignore"):
        yield


@pytest.fixture
def interpret(monkeypatch):
    """`interpret(series, number)` gives the outcome, and the moves as a `Table` replays them."""

    def run(series, number, script=()):
        steps = []

        def recording(game, rules, *step):
            steps.append(step)
            take_step(game, rules, *step)

        outcome = np.zeros(1, play.OUTCOME).view(np.recarray)[0]
        key = branch(root_key(series.seed, series.players), number)
        states = States([blank(State, series.players), None])
        with monkeypatch.context() as patch:
            patch.setattr(play, "take_step", recording)
            play.play_game(plain_plan(series), states, key, script, outcome)
        return outcome, play_steps(Opening(series.players, series.profile), steps)

    return run


@pytest.fixture
def chooser():
    """`chooser(series)(state, number)` is the move and card that the seat to move picks."""

    def for_series(series):
        plan, key = plain_plan(series), root_key("choices")
        return lambda state, number: play.choose(plan, States([state, None]), branch(key, number))

    return for_series
