"""`zadan explore` on the real game, against Spin on one graph, and on ten times that graph.

Run from the repository's root: python benchmarks/spin.py [--quick]

Each search is a process of its own, on one core. Times are its CPU time and memory is its peak,
so Python's start-up and Numba's memory count against zadan. Needs `spin` and `gcc`, and 4 GiB.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from promela import build_verifier, read_verdict, verifier_command

from zadan.game.opening import Opening
from zadan.game.profile import Profile

# Two players and nine cards. With no overtime, neither tool abstracts anything.
DECK = {"chicken": 2, "duck": 2, "quail": 1, "ostrich": 1, "rainbow": 1, "rotten": 1, "unlucky": 1}
TARGET = 6
LARGER_TARGETS = (9, 13, 19)
SPIN_DEPTH = 200_000


class Run(NamedTuple):
    output: str
    seconds: float
    mebibytes: float


def measure(command: list[str], folder: Path) -> Run:
    environment = os.environ | {"ZADAN_CACHE_DIR": str(folder / "cache")}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as child:
        output = child.stdout.read()
        _, _, usage = os.wait4(child.pid, 0)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(output, usage.ru_utime + usage.ru_stime, peak)


def explore(folder: Path, *options: str) -> Run:
    return measure([sys.executable, "-m", "zadan", "explore", "--json", *options], folder)


def run_zadan(folder: Path, target: int, *options: str) -> Run:
    deck = ", ".join(f"{card} = {count}" for card, count in DECK.items())
    profile = f'[readings]\ntie = "shared-win"\n[house]\ntarget = {target}\ndeck = {{ {deck} }}\n'
    (folder / "profile.toml").write_text(profile)
    unreduced = ("--profile=profile.toml", "--pile=exact", "--no-symmetry", "--max-memory=8000")
    return explore(folder, "--players=2", *unreduced, *options)


def states_of(run: Run) -> int:
    result = json.loads(run.output)
    assert result["complete"] and result["deadlocks"]["count"] == 0
    return result["states"]


def table(heading: str, rows: list[tuple[object, ...]]) -> None:
    print(f"| {heading} |\n|{'---|' * len(rows[0])}")
    print("".join(f"| {' | '.join(map(str, row))} |\n" for row in rows), flush=True)


def real_game(folder: Path) -> float:
    """Returns the time that Numba takes to compile."""
    names = ("2 players, first run", "2 players", "3 players")
    runs = [explore(folder, f"--players={name[0]}") for name in names]
    table(
        "The real game, every question | States | Seconds | MiB",
        [
            (name, f"{states_of(run):,}", f"{run.seconds:.1f}", f"{run.mebibytes:.0f}")
            for name, run in zip(names, runs, strict=True)
        ],
    )
    return runs[0].seconds - runs[1].seconds


def compare(folder: Path, numba_compile: float) -> Run:
    start_up = run_zadan(folder, TARGET, "--deadlocks-only", "--max-states=1").seconds
    ours = run_zadan(folder, TARGET, "--deadlocks-only")
    searching = ours._replace(seconds=ours.seconds - start_up)
    states = states_of(ours)

    before = os.times()
    opening = Opening(2, Profile({"tie": "shared-win"}, TARGET, DECK))
    verifier = build_verifier(folder, opening, exact_pile=True, most_points=TARGET)
    spin_compile = sum(os.times()[2:4]) - sum(before[2:4])
    # Spin is told the size in advance: a place in its table for each state, and a stack that fits.
    command = verifier_command(verifier, depth=SPIN_DEPTH, table_bits=states.bit_length())
    spin = measure(command, folder)
    assert read_verdict(spin.output) == (states, 0, True), "Spin searched another graph"

    def row(name: str, run: Run, compile_seconds: float) -> tuple[object, ...]:
        speed, memory = spin.seconds / run.seconds, run.mebibytes / spin.mebibytes
        figures = (f"{run.seconds:.1f}", f"{states / run.seconds:,.0f}", f"{run.mebibytes:.0f}")
        return name, *figures, f"{speed:.2f}", f"{memory:.2f}", f"{compile_seconds:.1f}"

    print(f"One unreduced graph of {states:,} states:\n")
    table(
        "Search | Seconds | States a second | MiB | Speed / Spin's | Memory / Spin's | Compile, s",
        [
            row("Spin, `-O2 -DSAFETY`", spin, spin_compile),
            row("`zadan explore --deadlocks-only`", ours, numba_compile),
            row(
                "the same, less start-up",
                searching,
                numba_compile,
            ),
            row("`zadan explore`, every question", run_zadan(folder, TARGET), numba_compile),
        ],
    )
    return ours


def growth(folder: Path, first: Run) -> None:
    runs = [first, *(run_zadan(folder, each, "--deadlocks-only") for each in LARGER_TARGETS)]
    table(
        "Target | States | Seconds | MiB | ns a state | Bytes a state",
        [
            (
                target,
                f"{states_of(run):,}",
                f"{run.seconds:.1f}",
                f"{run.mebibytes:.0f}",
                f"{run.seconds * 1e9 / states_of(run):.0f}",
                f"{run.mebibytes * 2**20 / states_of(run):.0f}",
            )
            for target, run in zip((TARGET, *LARGER_TARGETS), runs, strict=True)
        ],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        run = compare(Path(name), real_game(Path(name)))
        if "--quick" not in sys.argv:
            growth(Path(name), run)
