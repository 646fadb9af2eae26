"""Claims as programs over the compiled rules say what CPython says."""

import runpy
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np

from zadan.claims import Claim
from zadan.claims.history import Step
from zadan.claims.monitor import Monitor
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.steps import steps_of
from zadan.game.table import Table, fair_dealer
from zadan.prover.compiled_claims import CompiledMonitor
from zadan.rules import clause
from zadan.rules.pieces import DEALING

QUESTIONS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/designer_claims.py"))


@dataclass
class Pair:
    a: int
    b: int


def exchange(before, step, after, rules, notes):
    old = notes.a
    notes.a = notes.b
    notes.b = old - step.card - 2 * step.seat


def a_remainder(game, rules, history, notes):
    return notes.a % 7 == 3 and notes.b // 5 == -4


def is_set_up(game, rules, history):
    return clause.DECK in game.cited


def never_reshuffles(before, step, after, rules, history):
    return clause.RESHUFFLE not in after.cited


CLAIMS = (
    *EVERY_CLAIM,
    *QUESTIONS["EXPECTED"],
    Claim("pair", sometimes=(a_remainder,), notes=Pair, take_notes=exchange),
    Claim("cited", each_step=(never_reshuffles,), sometimes=(is_set_up,)),
)


def random_steps(opening, random):
    table, steps = Table(opening), []
    while len(steps) < 250:
        moves = [Move("deal")] if table.state.phase == DEALING else table.legal_moves()
        if not moves:
            break
        steps += steps_of(table.play(random.choice(moves), fair_dealer(random)))
    return steps[:250]


def first_events_in_cpython(opening, steps):
    alone = [
        replace(claim, **{"always": (), "each_step": (), "sometimes": (), kind: (part,)})
        for claim in CLAIMS
        for kind in ("always", "each_step", "sometimes")
        for part in getattr(claim, kind)
    ]
    monitor = Monitor(opening, [replace(each, id=f"p{n}") for n, each in enumerate(alone)])
    events = [-1] * len(alone)
    for taken, step in enumerate([None, *steps]):
        if step:
            monitor.take(Step(*step))
        for name in {*monitor.breaches, *(claim for claim, _ in monitor.witnessed)}:
            if events[int(name[1:])] < 0:
                events[int(name[1:])] = taken
    return events


def test_each_part_has_its_first_event_at_the_same_step_as_in_cpython():
    deck = {"duck": 4, "quail": 4, "rainbow": 2, "unlucky": 1}
    opening = Opening(3, Profile({"tie": "shared-win"}, target=3, deck=deck), first=1)
    games = [random_steps(opening, Random(seed)) for seed in range(5)]
    logs = np.zeros((len(games), 250, 3), int)
    for log, steps in zip(logs, games, strict=True):
        log[: len(steps)] = steps
    events = CompiledMonitor(CLAIMS, opening).first_events(logs, list(map(len, games)))
    assert events.tolist() == [first_events_in_cpython(opening, steps) for steps in games]
    assert (events[:, -3:] >= 0).any(axis=0).all()
