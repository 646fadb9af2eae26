"""How long `zadan prove` takes, with cvc5 as a peer, and how often it answers a designer.

Run from the repository's root: python benchmarks/proofs.py. Nothing is cached between runs.
"""

import json
import os
import subprocess
import sys
import time
from collections import Counter

from designer_claims import EXPECTED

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
    done = subprocess.run(command, capture_output=True, text=True, check=False)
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


def ask_a_designers_questions() -> None:
    clock, cpu, proof = measure("--players 2-10 --claims benchmarks/designer_claims.py")
    found = {each["id"]: each["verdict"] for each in proof["claims"]}
    unknown = [claim.id for claim in EXPECTED if found[claim.id] == "unknown"]
    wrong = [c.id for c, verdict in EXPECTED.items() if found[c.id] not in (verdict, "unknown")]
    print(f"\n{len(EXPECTED)} designer's claims, 2-10 players: {clock:.0f} s, {cpu:.0f} s of CPU.")
    print(f"Unknown: {unknown}. Not as expected: {wrong}.")


if __name__ == "__main__":
    time_the_built_in_claims()
    ask_a_designers_questions()
