"""Moves a second on one core, compiled and interpreted, and the commands' times, cold.

Run from the repository's root: python benchmarks/simulation.py [speeds] [sweep] [report]
"""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from zadan import Game
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED
from zadan.game.table import fair_dealer
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DRAW,
    DRAWING,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    SWAP,
)
from zadan.rules.round import take_step
from zadan.simulation.play import Series
from zadan.simulation.policies import POLICIES
from zadan.simulation.summary import simulate

SECONDS = 1
GRID = "target=7-10 guess-reward=1,2 swap-limit=all used-cards=face-up,face-down"
CANDIDATES = [(DEAL, NO_CARD), (AGREE, NO_CARD), (SWAP, NO_CARD)]
CANDIDATES += [(move, card) for move in (PROPOSE, GUESS) for card in range(KINDS)]


def compiled(players, policy, seed):
    return simulate(Series(RECOMMENDED, (policy,) * players, seed), 2_500).totals["moves"]


def with_a_guest(players, seed):
    """The example policy in one seat, among compiled ones."""
    policies = ("examples/policies/remembers.py", *("sensible",) * (players - 1))
    return simulate(Series(RECOMMENDED, policies, seed), 20).totals["moves"]


def through_game(players, seed):
    """A random game on the interpreted model, as a user of the API would play it."""
    game, random, moves = Game(players, seed=seed), Random(seed), 0
    while legal := game.legal_moves():
        game.play(random.choice(legal))
        moves += 1
    return moves


def bare_rules(players, seed):
    """The same on the rule functions alone, which neither copy the state nor keep a record."""
    opening, random, moves = Opening(players), Random(seed), 0
    game, rules, dealer = opening.state(), opening.rules, fair_dealer(random)
    while game.phase != OVER:
        legal = [
            (move, card)
            for move, card in CANDIDATES
            if refusal(game, rules, move, game.turn, card) == clause.NONE
        ]
        move, card = random.choice(legal)
        take_step(game, rules, move, game.turn, card)
        while game.phase == DRAWING:
            take_step(game, rules, DRAW, NOBODY, dealer(game))
        moves += 1
    return moves


def moves_a_second(play, *arguments):
    play(*arguments, 0)  # so that nothing is compiled or imported on the clock
    moves, seeds, start = 0, count(1), process_time()
    while process_time() - start < SECONDS:
        moves += play(*arguments, next(seeds))
    return moves / (process_time() - start)


def print_speeds():
    others = " | ".join(f"`{policy}`" for policy in POLICIES[1:])
    print(f"| Players | `random` | × `Game` | × bare rules in CPython | {others} |")
    print("|--:" * (3 + len(POLICIES)) + "|")
    for players in (2, 3, 5, 10):
        random, *others = (moves_a_second(compiled, players, policy) for policy in POLICIES)
        ratios = [random / moves_a_second(peer, players) for peer in (through_game, bare_rules)]
        cells = [f"{random / 1e6:.1f}M/s", *(f"{ratio:,.0f}" for ratio in ratios)]
        cells += [f"{speed / 1e6:.1f}M/s" for speed in others]
        print(f"| {players} | {' | '.join(cells)} |")
    print(
        f"\nWith one seat of 6 played from Python: {moves_a_second(with_a_guest, 6):,.0f} moves/s"
    )


def time_command(title, folder, *arguments):
    """Its cache of compiled code is in the folder."""
    start, before = perf_counter(), os.times()
    done = subprocess.run(
        [sys.executable, "-m", "zadan", *arguments],
        env=os.environ | {"ZADAN_CACHE_DIR": str(Path(folder, "cache"))},
        capture_output=True,
    )
    assert done.returncode in (0, 1), done.stderr
    used = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"| {title} | {perf_counter() - start:.1f} | {used:.1f} |")


def print_sweep_times():
    print("| Job | Seconds | CPU seconds |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        for start in ("first start, which compiles", "second start"):
            time_command(f"`zadan simulate`, {start}", folder, "simulate", "--players", "3")
    with TemporaryDirectory() as folder:
        for start in ("empty cache", "again"):
            arguments = ("sweep", "--players", "6", "--policy", "counter", "--vary", *GRID.split())
            time_command(f"`zadan sweep`, 32 variants at 6 players, {start}", folder, *arguments)


def print_report_times():
    print("| Job | Seconds | CPU seconds |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        time_command("`zadan report`", folder, "report", "--out", folder)
    with TemporaryDirectory() as folder:
        title = "`zadan compare recommended as-printed`"
        time_command(title, folder, "compare", "recommended", "as-printed")
    with TemporaryDirectory() as folder:
        (same := Path(folder, "same.toml")).write_text("[house]\ntarget = 10\n")
        title = "`zadan compare`, proving that `target = 10` changes nothing"
        time_command(title, folder, "compare", "recommended", str(same))


if __name__ == "__main__":
    parts = {"speeds": print_speeds, "sweep": print_sweep_times, "report": print_report_times}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
