"""The edit loop of `pytest checks/`, as ratios to a cold run of another commit.

Run from the repository's root, on a quiet machine: python benchmarks/checks.py COMMIT

Both commits are checked out afresh, so work that is not committed does not count. The edit keeps a
rule's meaning, so that the checks stay green, and changes its formula at every smash.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

RULE = "model/zadan/rules/smash.py"
OLD = "return ordinary_egg != game.proposal"
NEW = "return ordinary_egg < game.proposal or ordinary_egg > game.proposal"


def check_out(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "-q", "--no-checkout", ".", folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-q", commit], check=True)
    return folder


def run_checks(tree: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU with the workers'."""
    settings = {"PYTHONPATH": str(tree / "model"), "ZADAN_CACHE_DIR": str(tree / "cache")}
    start, cpu = perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "pytest", "-q", "--durations=6", "checks"]
    subprocess.run(command, cwd=tree, env=os.environ | settings, stdout=sys.stderr, check=True)
    return perf_counter() - start, sum(os.times()[2:4]) - cpu


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # both keep their bytecode, as a clone does
    with TemporaryDirectory() as scratch:
        peer, tree = (
            check_out(sys.argv[1], Path(scratch, "a")),
            check_out("HEAD", Path(scratch, "b")),
        )
        times = {"The peer, with an empty cache": run_checks(peer)}
        times["With an empty cache"] = run_checks(tree)
        times["Again, with nothing changed"] = run_checks(tree)
        rule = (tree / RULE).read_text("utf-8")
        assert OLD in rule
        (tree / RULE).write_text(rule.replace(OLD, NEW), "utf-8")
        times["After an edit to one rule"] = run_checks(tree)
    print("| `pytest checks/` | Seconds | CPU seconds | × the peer |\n|---|--:|--:|--:|")
    whole = next(iter(times.values()))[0]
    for name, (clock, cpu) in times.items():
        print(f"| {name} | {clock:.0f} | {cpu:.0f} | {clock / whole:.2f} |")
