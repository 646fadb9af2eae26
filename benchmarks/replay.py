"""`zadan replay` against python-chess's PGN reader, and on ten times the log.

Run from the repository's root: python benchmarks/replay.py [MOVES [RUNS]]

Each side is a process of its own, and its CPU time includes starting up. Both read a file of random
games, play every move, and check that it is legal.
"""

import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import chess
import chess.pgn

from zadan import Game
from zadan.records.notation import to_notation

PLAYERS = 5
TABLES = 50
READ_PGN = """
import sys, chess.pgn
with open(sys.argv[1]) as file:
    while game := chess.pgn.read_game(file):
        assert not game.errors
"""
# A child starts with its parent's peak of memory, so this small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def random_game(seed, with_states=False):
    game, random, states = Game(PLAYERS, seed=seed), Random(seed), [None]
    while legal := game.legal_moves():
        game.play(random.choice(legal))
        states.append(game.state() if with_states else None)
    lines = zip(game.record(), states, strict=True)
    return [line | {"state": state} if state else line for line, state in lines]


def one_by_one(with_states=False):
    for seed in count():
        yield from random_game(seed, with_states)


def as_a_server_writes():
    """Many tables at once, with names, and a time on each line."""
    random, seeds, names = Random(0), count(), [f"player {seat}" for seat in range(PLAYERS)]
    tables = [(None, iter(()))] * TABLES
    for time in count(1_700_000_000_000):
        table = random.randrange(TABLES)
        while (line := next(tables[table][1], None)) is None:
            seed = next(seeds)
            tables[table] = f"game-{seed}", iter(random_game(seed))
        named = {"seat": names[line["seat"]]} if "seat" in line else {}
        named |= {"names": names} if "zadan" in line else {}
        yield {"time": time, "game": tables[table][0], **line, **named}


def write_log(path, lines, moves):
    with path.open("w") as file:
        for line in lines:
            file.write(json.dumps(line) + "\n")
            if not (moves := moves - ("move" in line)):
                return path


def write_pgn(path, moves):
    random = Random(0)
    with path.open("w") as file:
        while moves:
            board = chess.Board()
            while len(board.move_stack) < min(moves, 100) and (legal := list(board.legal_moves)):
                board.push(random.choice(legal))
            moves -= len(board.move_stack)
            print(chess.pgn.Game.from_board(board), end="\n\n", file=file)
    return path


def measure(*arguments):
    """CPU seconds, and the peak of memory in MB."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
    seconds, kilobytes = map(float, subprocess.check_output(command).split())
    return seconds, kilobytes / 1024


def replay(path, *options):
    return measure("-m", "zadan", "replay", path, *options)


def speeds(folder, moves, repeats):
    pgn = write_pgn(folder / "games.pgn", moves)
    plain = write_log(folder / "plain", one_by_one(), moves)
    server = write_log(folder / "server", as_a_server_writes(), moves)
    states = write_log(folder / "states", one_by_one(with_states=True), moves)
    (typed := folder / "typed").write_text(
        to_notation(map(json.loads, plain.read_text().splitlines()))
    )
    (array := folder / "array").write_text(f"[{','.join(plain.read_text().splitlines())}]")
    runs = {
        "chess.pgn.read_game": lambda: measure("-c", READ_PGN, pgn),
        "replay --json": lambda: replay(plain, "--json"),
        "replay, with its account": lambda: replay(plain),
        f"replay --json, {TABLES} tables with names": lambda: replay(server, "--json"),
        "replay --json, an array on one line": lambda: replay(array, "--json"),
        "replay --json, in the typed notation": lambda: replay(typed, "--json"),
        "replay --json --fairness": lambda: replay(plain, "--json", "--fairness"),
        "replay --json, the whole state on each line": lambda: replay(states, "--json"),
    }
    measure("-c", "import chess.pgn, zadan.cli.replay")
    rounds = [[run()[0] for run in runs.values()] for _ in range(repeats)]
    seconds = [median(each) for each in zip(*rounds, strict=True)]
    for name, taken in zip(runs, seconds, strict=True):
        print(f"{name:<45} {moves / taken:>9,.0f} moves a second {seconds[0] / taken:>6.2f}×")


def growth(folder, moves):
    short, long = folder / "server", write_log(folder / "long", as_a_server_writes(), 10 * moves)
    start_up, _ = replay(write_log(folder / "one", one_by_one(), 1), "--json")
    for path, size in ((short, moves), (long, 10 * moves)):
        seconds, megabytes = replay(path, "--json")
        print(f"{size:>9,} moves: {seconds - start_up:6.2f} s after start-up, {megabytes:.1f} MB")


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with TemporaryDirectory() as name:
        # Both sides start from compiled bytecode, as they do when installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = name
        speeds(Path(name), size, int(sys.argv[2]) if sys.argv[2:] else 3)
        growth(Path(name), size)
