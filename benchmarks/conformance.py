"""How long `zadan conform` takes to a verdict, and how many mutants its games catch.

Run from the repository's root: python benchmarks/conformance.py. It needs Node.js.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED
from zadan.oracle.judge import REQUIRED_FIELDS
from zadan.oracle.plan.scripted_games import plan
from zadan.oracle.run import LEAST_REQUESTS, USUAL_REQUESTS

ZADAN = [sys.executable, "-m", "zadan"]
PLANTED = [sys.executable, "tests/oracle/engines/planted.py"]
UNTIDY = [sys.executable, "tests/oracle/engines/untidy.py"]
LAST_READINGS = [f"--reading={each.id}={each.reading_ids[-1]}" for each in QUESTIONS.values()]
ENGINES = {
    "the JavaScript example": ["node", "examples/javascript/engine.mjs"],
    "`zadan serve`": [*ZADAN, "serve"],
    "Python, five fields": PLANTED,
    "a score goes below 0": [*PLANTED, "ScoreBelowZero"],
    "the third reshuffle loses a card": [*PLANTED, "ThirdReshuffleLosesACard"],
    "overtime carries over to the next game": [*PLANTED, "OvertimeCarriesOver"],
    "the last reading of every question": [*ZADAN, "serve", *LAST_READINGS],
    "never flushes": [*UNTIDY, "no-flush"],
    "hangs": [*UNTIDY, "hang"],
}
# A mutant counts if either the default run or this longer one, on other games, catches it.
LONGER_RUN = {"seed": 99, "requests": 4 * USUAL_REQUESTS}


def timed(command, **options):
    start = perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, **options)
    return perf_counter() - start, done.stdout


def print_times(folder):
    print("| Engine | Verdict | Requests | Lines of record | Seconds |\n|---|---|--:|--:|--:|")
    for name, engine in ENGINES.items():
        seconds, output = timed([*ZADAN, "conform", "--json", "--out", folder, "--", *engine])
        result = json.loads(output)
        verdict = "passes" if result["ok"] else "fails"
        if result["explained_by"]:
            verdict = f"{len(result['explained_by'])} other readings"
        lines = max((len(failure["record"]) for failure in result["failures"]), default="")
        print(f"| {name} | {verdict} | {result['requests']:,} | {lines} | {seconds:.1f} |")

    header = '{"id": 1, "zadan": 1, "players": 3}\n'
    serve = median(timed([*ZADAN, "serve"], input=header)[0] for _ in range(9))
    python = median(timed([sys.executable, "-c", "pass"])[0] for _ in range(9))
    print(
        f"\n`zadan serve` starts, answers and exits in {serve:.2f} s; Python in {python:.2f} s.\n"
    )


def write_plan(path, seed, requests):
    """One game on each line, with only the required fields."""
    with path.open("w") as file:
        for game, _ in plan(RECOMMENDED, range(2, 11), seed):
            record = game.record()
            for line in record:
                if "state" in line:
                    line["state"] = {field: line["state"][field] for field in REQUIRED_FIELDS}
            print(json.dumps(record), file=file)
            requests -= len(record)
            if requests <= 0:
                return path


def print_mutants(folder):
    usual = write_plan(folder / "usual.jsonl", 0, USUAL_REQUESTS)
    longer = write_plan(folder / "longer.jsonl", **LONGER_RUN)
    command = ["node", "benchmarks/conformance_mutants.mjs", usual, longer]
    counts = {}
    for mutant in json.loads(timed(command, check=True)[1]):
        first, in_longer = mutant["caught"]
        for gate in (mutant["gate"], "**all**"):
            counts.setdefault(gate, Counter()).update(
                made=1,
                wrong=bool(first or in_longer),
                core=bool(first and first <= LEAST_REQUESTS),
                usual=bool(first),
            )
    counts["**all**"] = counts.pop("**all**")
    print(
        f"| The mutant acts | Mutants | Seen to be wrong | Caught in {LEAST_REQUESTS:,} requests"
        " | Caught by default |\n|---|--:|--:|--:|--:|"
    )
    for gate, count in counts.items():
        cells = (f"{count[key]:,}" for key in ("made", "wrong", "core", "usual"))
        print(f"| {gate} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        print_times(temporary)
        print_mutants(Path(temporary))
