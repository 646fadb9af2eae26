"""`zadan explore` on the real game, against Spin on one graph, and on ten times that graph.

Run from the repository's root: python benchmarks/spin.py [real] [spin] [growth]

Each search is a process of its own, and may use two cores. Times are on the clock and memory is the
peak, so Python's start-up and Numba's memory count against zadan. Needs `spin`, `gcc`, 6 GiB and a
quiet machine.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from promela import build_verifier, read_verdict, verifier_command

from zadan.game.opening import Opening
from zadan.game.profile import Profile

CORES = 2
# Two players and nine cards. With no overtime, neither tool abstracts anything.
DECK = {"chicken": 2, "duck": 2, "quail": 1, "ostrich": 1, "rainbow": 1, "rotten": 1, "unlucky": 1}
TARGET = 6
LARGER_TARGETS = (9, 13, 19)

SPIN_DEPTH = 200_000
SPIN_FLAGS = "-O2 -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR"
# More flags for the compiler, doublings of the hash table, and options for the search.
SPIN_SETTINGS = {
    "one core": ("-DNOCOMP", 0, []),
    "one core, a table four times as large": ("-DNOCOMP", 2, []),
    "two cores, depth first": (f"-DNCORE={CORES} -DMEMLIM=4000 -DVMAX=64", 0, []),
    "two cores, breadth first, hash compaction": ("-DBFS_PAR -DMEMLIM=6000", 0, [f"-u{CORES}"]),
}


class Timing(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float  # without the processes that it starts and does not wait for
    mebibytes: float

    def figures(self) -> tuple[str, ...]:
        return f"{self.seconds:.1f}", f"{self.cpu_seconds:.1f}", f"{self.mebibytes:.0f}"


def measure(command: list[str], folder: Path) -> Timing:
    start = perf_counter()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as child:
        output = child.stdout.read()
        _, _, usage = os.wait4(child.pid, 0)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Timing(output, perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def explore(folder: Path, *options: str) -> Timing:
    command = [sys.executable, "-m", "zadan", "explore", "--json", f"--jobs={CORES}", *options]
    return measure(command, folder)


def run_zadan(folder: Path, target: int, *options: str) -> Timing:
    deck = ", ".join(f"{card} = {count}" for card, count in DECK.items())
    profile = f'[readings]\ntie = "shared-win"\n[house]\ntarget = {target}\ndeck = {{ {deck} }}\n'
    (folder / "profile.toml").write_text(profile)
    unreduced = ("--profile=profile.toml", "--pile=exact", "--no-symmetry", "--max-memory=8000")
    return explore(folder, "--players=2", *unreduced, *options)


def states_of(run: Timing) -> int:
    result = json.loads(run.output)
    assert result["complete"] and result["deadlocks"]["count"] == 0
    return result["states"]


def table(heading: str, rows: list[tuple[object, ...]]) -> None:
    print(f"| {heading} |\n|{'---|' * len(rows[0])}")
    print("".join(f"| {' | '.join(map(str, row))} |\n" for row in rows), flush=True)


def real(folder: Path) -> None:
    names = ("2 players, first run", "2 players", "3 players, first run", "3 players")
    runs = {name: explore(folder, f"--players={name[0]}") for name in names}
    table(
        "The real game, every question | States | Seconds | CPU seconds | MiB",
        [(name, f"{states_of(run):,}", *run.figures()) for name, run in runs.items()],
    )


def spin(folder: Path) -> None:
    """Both tools are timed once their code is compiled, and zadan's facts are proved."""
    ours = {}
    for options in (["--deadlocks-only"], ["--deadlocks-only", "--jobs=1"], []):
        tries = [run_zadan(folder, TARGET, *options) for _ in range(2)]
        ours[f"`{' '.join(['zadan explore', *options])}`"] = tries[-1]
    (states,) = set(map(states_of, ours.values()))

    theirs, opening = {}, Opening(2, Profile({"tie": "shared-win"}, TARGET, DECK))
    for name, (flags, doublings, options) in SPIN_SETTINGS.items():
        flags = f"{SPIN_FLAGS} {flags}"
        verifier = build_verifier(folder, opening, exact_pile=True, most_points=TARGET, flags=flags)
        # Spin is told the size in advance: a place for each state, and a stack that fits.
        bits = states.bit_length() + doublings
        command = verifier_command(verifier, depth=SPIN_DEPTH, table_bits=bits)
        theirs[f"Spin, {name}"] = run = measure([*command, *options], folder)
        assert read_verdict(run.output) == (states, 0, True), "Spin searched another graph"

    best = min(theirs.values(), key=lambda run: run.seconds)
    print(f"One unreduced graph of {states:,} states:\n")
    table(
        "Search | Seconds | CPU seconds | MiB | Speed / Spin's best | Memory / that run's",
        [
            (name, *x.figures(), f"{best.seconds / x.seconds:.2f}", f"{x.mebibytes / best[-1]:.2f}")
            for name, x in (theirs | ours).items()
        ],
    )


def growth(folder: Path) -> None:
    rows = []
    for target in (TARGET, *LARGER_TARGETS):
        run_zadan(folder, target, "--deadlocks-only", "--max-states=1")
        run = run_zadan(folder, target, "--deadlocks-only")
        states = states_of(run)
        each = (f"{run.seconds * 1e9 / states:.0f}", f"{run.mebibytes * 2**20 / states:.0f}")
        rows.append((target, f"{states:,}", *run.figures(), *each))
    table("Target | States | Seconds | CPU seconds | MiB | ns a state | Bytes a state", rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, spin, growth)}
    with TemporaryDirectory() as name:
        os.environ["ZADAN_CACHE_DIR"] = str(Path(name, "cache"))
        for part in sys.argv[1:] or parts:
            parts[part](Path(name))
