"""`zadan conform`: its speed against the engine alone, its verdicts, and the mutants it catches.

Run from the repository's root: python benchmarks/conformance.py [speed] [verdicts] [mutants].
Two are quicker: `dealing` is one row of `speed`, and `sample` is `mutants` with a seeded tenth
of the gated ones and no live runs. It needs Node.js.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from zadan.catalog import QUESTIONS
from zadan.oracle import conform
from zadan.oracle.judge import REQUIRED_FIELDS
from zadan.oracle.protocol import Features
from zadan.oracle.server import ReferenceEngine

SEED = int(os.environ.get("SEED", 0))  # of the runs that the mutants are put through
ZADAN = [sys.executable, "-m", "zadan"]
EXAMPLE = ["node", "examples/javascript/engine.mjs"]
MUTANTS = ["node", "benchmarks/conformance_mutants.mjs"]
PLANTED, SERVER, UNTIDY = (
    [sys.executable, f"tests/oracle/engines/{name}.py"] for name in ("planted", "servers", "untidy")
)
LAST_READINGS = [f"--reading={each.id}={each.reading_ids[-1]}" for each in QUESTIONS.values()]
ENGINES = {
    "the JavaScript example": EXAMPLE,
    "the same, with every feature": [*EXAMPLE, "--deals", "--tables", "--openings", "--any-seat"],
    "`zadan serve`": [*ZADAN, "serve"],
    "a score goes below 0": [*PLANTED, "ScoreBelowZero"],
    "the third reshuffle loses a card": [*PLANTED, "ThirdReshuffleLosesACard"],
    "overtime carries over to the next game": [*PLANTED, "OvertimeCarriesOver"],
    "tables share who has swapped": [*SERVER, "tables", "SharesTheSwaps"],
    "deals, with the Fisher-Yates off-by-one": [*SERVER, "deals", "OffByOne"],
    "the last reading of every question": [*ZADAN, "serve", *LAST_READINGS],
    "hangs": [*UNTIDY, "hang"],
}
TIMED = {
    "JavaScript, takes cards": EXAMPLE,
    "JavaScript, deals": [*EXAMPLE, "--deals"],
    "`zadan serve --deals`": [*ZADAN, "serve", "--deals", "--seed", "0"],
}
# Runs a command, and writes its CPU seconds and its peak memory to a file.
WATCH = """
import json, pathlib, resource, subprocess, sys
status = subprocess.run(sys.argv[2:]).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
pathlib.Path(sys.argv[1]).write_text(json.dumps([used.ru_utime + used.ru_stime, used.ru_maxrss]))
sys.exit(status)
"""


def timed(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True} | options
    start = perf_counter()
    done = subprocess.run(command, **options)
    return perf_counter() - start, done.stdout


def speed(folder, names=TIMED):
    """Each engine reports views. Its own time is the CPU that it used in the very same run."""
    print("| Engine | Requests | Its own time | First run | Later run | Ratio | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    environment = os.environ | {"ZADAN_CACHE_DIR": str(folder / "cache")}
    for name in names:
        used = folder / "used"
        watched = [sys.executable, "-c", WATCH, used, *TIMED[name]]
        command = [sys.executable, "-c", WATCH, folder / "all", *ZADAN, "conform", "--json", "--"]
        first, _ = timed([*command, *watched], env=environment, check=True)
        later, output = timed([*command, *watched], env=environment, check=True)
        own, _ = json.loads(used.read_text())
        _, kilobytes = json.loads((folder / "all").read_text())
        cells = f"{own:.1f} s | {first:.1f} s | {later:.1f} s | {later / own:.1f}×"
        print(f"| {name} | {json.loads(output)['requests']:,} | {cells} | {kilobytes // 1024} MB |")
    print()


def verdicts(folder):
    print("| Engine | Verdict | Requests | Lines of record | Seconds |\n|---|---|--:|--:|--:|")
    for name, engine in ENGINES.items():
        seconds, output = timed([*ZADAN, "conform", "--json", "--out", folder, "--", *engine])
        result = json.loads(output)
        verdict = "passes" if result["ok"] else "fails"
        if result["explained_by"]:
            verdict = f"{len(result['explained_by'])} other readings"
        lines = max((len(failure["record"]) for failure in result["failures"]), default="")
        print(f"| {name} | {verdict} | {result['requests']:,} | {lines} | {seconds:.1f} |")
    print()


def recorded_run(path, deals):
    """A default run on a right engine with the five required fields, one game on each line."""
    games = []

    class Recording(ReferenceEngine):
        def answer(self, request):
            answer = super().answer(request)
            answer |= {"refused": "illegal"} if "refused" in answer else {}
            games.extend([[]] * ("zadan" in request))
            games[-1].append(request | answer)
            return answer

        def state_of(self, table):
            state = table.snapshot()
            return {field: state[field] for field in REQUIRED_FIELDS}

    engine = Recording(chance=Random(SEED) if deals else None)
    engine.features = Features(deals=deals)
    assert conform(lambda: engine, seed=SEED).ok
    path.write_text("".join(json.dumps(game) + "\n" for game in games))
    return path


def mutants(folder, share=1.0, goes_live=True):
    runs = [recorded_run(folder / f"{deals}.jsonl", deals) for deals in (False, True)]
    output = timed([*MUTANTS, str(share), *runs], check=True, stderr=None)[1]
    results = [json.loads(line) for line in output.splitlines()]
    undecided = [each for each in results if each.get("wrongDealing") and each.get("undecided")]
    for mutant in undecided if goes_live else ():
        mutant["caughtDealing"] = is_caught_live(mutant)
    report(results)
    fate = "were then tested live" if goes_live else "count as missed"
    print(f"The replay left {len(undecided)} undecided under `deals`, which {fate}.")


class Caught(Exception):
    """There is no need to shrink it."""


def is_caught_live(mutant):
    def stop(_failures):
        raise Caught

    try:
        command = [*MUTANTS, "serve", str(mutant["number"]), mutant["gate"]]
        assert conform(command, seed=SEED, on_failures=stop).ok
    except Caught:
        return True
    return False


def report(results):
    """A mutant that `conform` catches, and the fuzzer does not, shows what the fuzzer misses."""
    counts = {}
    for mutant in results:
        for gate in (mutant["gate"], "**all**"):
            tally = counts.setdefault(gate, Counter())
            tally["made"] += 1
            for route in ("", "Dealing"):
                wrong, caught = (mutant.get(key + route, False) for key in ("wrong", "caught"))
                tally.update({f"wrong{route}": wrong, f"caught{route}": wrong and caught})
                tally[f"beyond{route}"] += caught and not wrong
    counts["**all**"] = counts.pop("**all**")
    print("| The mutant acts | Mutants | Wrong | Caught | Wrong under `deals` | Caught |")
    print("|---|--:|--:|--:|--:|--:|")
    for gate, tally in counts.items():
        keys = ("made", "wrong", "caught", "wrongDealing", "caughtDealing")
        print(f"| {gate} | {' | '.join(f'{tally[key]:,}' for key in keys)} |")
    beyond = counts["**all**"]["beyond"], counts["**all**"]["beyondDealing"]
    print(
        "\nNot counted, as only `conform` showed them wrong: {}, and {} under `deals`.".format(
            *beyond
        )
    )


def dealing(folder):
    speed(folder, ["JavaScript, deals"])


def sample(folder):
    mutants(folder, share=0.1, goes_live=False)


if __name__ == "__main__":
    for part in (speed, verdicts, mutants, dealing, sample):
        if part.__name__ in sys.argv or (len(sys.argv) == 1 and part not in (dealing, sample)):
            with TemporaryDirectory() as temporary:
                part(Path(temporary))
