"""How long `zadan prove` takes, with cvc5 as a peer, and how often it answers a designer.

Run from the repository's root. Each run starts with an empty cache.

    python benchmarks/proofs.py                                  # everything
    python benchmarks/proofs.py benchmarks/claims/second_ten.py  # just these questions
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from designer_claims import EXPECTED

from zadan.claims.registry import EVERY_CLAIM

RUNS = (
    "--players 2-10 --all-readings",
    "--players 2-10",
    "--players 2-10 --reachability",
    "--players 2-4 --jobs 1",
    "--players 2-4 --jobs 1 --solver cvc5",
)


def measure(arguments: str) -> tuple[float, float, dict]:
    """Seconds on the clock, seconds of CPU with the workers', and the command's JSON."""
    command = [sys.executable, "-m", "zadan", "prove", "--json", *arguments.split()]
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    with TemporaryDirectory() as cache:
        cold = os.environ | {"ZADAN_CACHE_DIR": cache}
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=cold)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"zadan prove {arguments} failed:\n{done.stderr}")
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu, json.loads(done.stdout)


def time_the_built_in_claims() -> None:
    print("| `zadan prove` | Obligations | Proved | Refuted | Unknown | Seconds | CPU seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    seconds = []
    for arguments in RUNS:
        clock, cpu, proof = measure(arguments)
        found = Counter(each["verdict"] for each in proof["claims"] + proof.get("reachability", []))
        seconds.append(cpu)
        print(
            f"| `{arguments}` | {proof['obligations']:,} | {found['proved']} | {found['refuted']} "
            f"| {found['unknown']} | {clock:.1f} | {cpu:.1f} |",
            flush=True,
        )
    print(f"\ncvc5 takes {seconds[-1] / seconds[-2]:.1f} times the CPU of Z3 on the same scope.")


def ask(file: Path, players: str, expected: dict[str, str] | None = None) -> None:
    """Unless they are given, the expected verdicts are the last words of the ids."""
    clock, cpu, proof = measure(f"--players {players} --claims {file}")
    found = {each["id"]: each["verdict"] for each in proof["claims"][len(EVERY_CLAIM) :]}
    expected = expected or {claim: claim.rpartition("-")[2] for claim in found}
    unknown = [claim for claim in found if found[claim] == "unknown"]
    wrong = [x for x in found if x not in unknown and expected[x] not in (found[x], "open")]
    print(f"\n{file.name}, {players} players: {clock:.0f} s, {cpu:.0f} s of CPU.")
    print(f"Settled: {len(found) - len(unknown)} of {len(found)}. Unknown: {unknown}.")
    print(f"Not as expected: {wrong}.", flush=True)


if __name__ == "__main__":
    if not sys.argv[1:]:
        time_the_built_in_claims()
        verdicts = {claim.id: verdict for claim, verdict in EXPECTED.items()}
        ask(Path("benchmarks/designer_claims.py"), "2-10", verdicts)
    for file in map(Path, sys.argv[1:] or sorted(Path("benchmarks/claims").glob("*.py"))):
        ask(file, "5")
