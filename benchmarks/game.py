"""Random play through `Game`, beside OpenSpiel's Kuhn poker, which is plain Python too.

Run from the repository's root: python benchmarks/game.py. It needs the extra `openspiel`.
"""

from random import Random
from statistics import median
from time import process_time

import pyspiel
from open_spiel.python.games import kuhn_poker  # noqa: F401 (registers the game)

from zadan import Game

MOVES = 5_000
RUNS = 40  # short and in turn, so that both meet the same machine


def egg_smash(random):
    moves = 0
    while moves < MOVES:
        game = Game(5, seed=random.getrandbits(32))
        while legal := game.legal_moves():
            game.play(random.choice(legal))
            moves += 1
    return moves


def kuhn(random):
    """Each card dealt counts as a move here. In `Game` a whole deal counts as one."""
    moves, game = 0, pyspiel.load_game("python_kuhn_poker")
    while moves < MOVES:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves


def speed(play):
    start = process_time()
    return play(Random(0)) / (process_time() - start)


if __name__ == "__main__":
    runs = [(speed(egg_smash), speed(kuhn)) for _ in range(RUNS)]
    ours, theirs = map(median, zip(*runs, strict=True))
    print(f"Game: {ours:,.0f} moves/s. python_kuhn_poker: {theirs:,.0f}. Ratio {ours / theirs:.2f}")
