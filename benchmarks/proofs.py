"""How long `zadan prove` takes, from a cold start, with cvc5 as a peer on a small scope.

Run: python benchmarks/proofs.py. Nothing is cached between runs.
"""

import json
import os
import subprocess
import sys
import time

RUNS = (
    "--players 2-10 --all-readings",
    "--players 2-10 --all-readings --jobs 1",
    "--players 2-10",
    "--players 10 --all-readings --jobs 1",
    "--players 2-4 --jobs 1",
    "--players 2-4 --jobs 1 --solver cvc5",
)


def measure(arguments: str) -> tuple[float, float, dict]:
    """Seconds on the clock, seconds of CPU with the workers', and the command's JSON."""
    command = [sys.executable, "-m", "zadan", "prove", "--json", *arguments.split()]
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"zadan prove {arguments} gave no verdict:\n{done.stderr}")
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu, json.loads(done.stdout)


def main() -> None:
    print("| `zadan prove` | Profiles | Obligations | Proved | Refuted | Seconds | CPU seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    seconds = []
    for arguments in RUNS:
        clock, cpu, proof = measure(arguments)
        verdicts = [claim["verdict"] for claim in proof["claims"]]
        seconds.append(cpu)
        print(
            f"| `{arguments}` | {proof['scope']['profiles']:,} | {proof['obligations']:,} "
            f"| {verdicts.count('proved')} | {verdicts.count('refuted')} "
            f"| {clock:.1f} | {cpu:.1f} |",
            flush=True,
        )
    print(f"\ncvc5 takes {seconds[-1] / seconds[-2]:.1f} times the CPU of Z3 on the same scope.")


if __name__ == "__main__":
    main()
