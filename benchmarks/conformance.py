"""`zadan conform`: its speed against the engine alone, its verdicts, and the mutants it catches.

Run from the repository's root: python benchmarks/conformance.py [speed] [verdicts] [mutants].
It needs Node.js.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED
from zadan.oracle import conform
from zadan.oracle.judge import REQUIRED_FIELDS
from zadan.oracle.plan.scripted_games import plan
from zadan.oracle.protocol import Features
from zadan.oracle.run import USUAL_REQUESTS
from zadan.oracle.server import ReferenceEngine

ZADAN = [sys.executable, "-m", "zadan"]
EXAMPLE = ["node", "examples/javascript/engine.mjs"]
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
# A mutant counts if either the default run or this longer one, on other games, catches it.
LONGER_RUN = {"seed": 99, "requests": 4 * USUAL_REQUESTS}


def timed(command, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True} | options
    start = perf_counter()
    done = subprocess.run(command, **options)
    return perf_counter() - start, done.stdout


def speed(folder):
    """The first run fills an empty cache, and copies the requests that the peer is then fed."""
    requests = folder / "requests"
    environment = os.environ | {"ZADAN_CACHE_DIR": str(folder / "cache")}
    copying = ["sh", "-c", f"tee {shlex.quote(str(requests))} | {shlex.join(EXAMPLE)}"]
    first, _ = timed([*ZADAN, "conform", "--", *copying], env=environment, check=True)
    pairs = []
    for _ in range(7):
        with requests.open() as given, (folder / "answers").open("w") as answers:
            alone, _ = timed(EXAMPLE, stdin=given, stdout=answers, check=True)
        tested, _ = timed([*ZADAN, "conform", "--", *EXAMPLE], env=environment, check=True)
        pairs.append((alone, tested, tested / alone))
    alone, tested, ratio = map(median, zip(*pairs, strict=True))
    print(f"The engine alone: {alone:.2f} s. The first `conform`: {first:.1f} s.")
    print(f"A later one: {tested:.2f} s, which is {ratio:.2f}× the engine's.\n")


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


def planned_games(seed, requests):
    for game, _ in plan(RECOMMENDED, range(2, 11), seed):
        yield game.record()
        requests -= len(game.steps)
        if requests <= 0:
            return


def dealt_games():
    """Those of one default run on an engine that deals, with the cards that it drew."""
    games = []

    class Recording(ReferenceEngine):
        def answer(self, request):
            answer = super().answer(request)
            games.extend([[]] * ("zadan" in request))
            games[-1].append(request | answer)
            return answer

        def state_of(self, table):
            return table.snapshot()

    engine = Recording(chance=Random(0))
    engine.features = Features(deals=True)
    assert conform(lambda: engine).ok
    return games


def write_games(path, games):
    """One game on each line, with only the required fields."""
    with path.open("w") as file:
        for record in games:
            for line in record:
                if "state" in line:
                    line["state"] = {field: line["state"][field] for field in REQUIRED_FIELDS}
            print(json.dumps(record), file=file)
    return path


def mutants(folder):
    plans = planned_games(0, USUAL_REQUESTS), planned_games(**LONGER_RUN), dealt_games()
    files = [write_games(folder / f"{number}.jsonl", games) for number, games in enumerate(plans)]
    counts = {}
    for mutant in json.loads(
        timed(["node", "benchmarks/conformance_mutants.mjs", *files], check=True)[1]
    ):
        usual, longer, dealt = map(bool, mutant["caught"])
        for gate in (mutant["gate"], "**all**"):
            tally = counts.setdefault(gate, Counter())
            tally.update(
                made=1, wrong=usual or longer, usual=usual, dealt=dealt and (usual or longer)
            )
    counts["**all**"] = counts.pop("**all**")
    print("| The mutant acts | Mutants | Seen to be wrong | Caught | Caught under `deals` |")
    print("|---|--:|--:|--:|--:|")
    for gate, tally in counts.items():
        cells = (f"{tally[key]:,}" for key in ("made", "wrong", "usual", "dealt"))
        print(f"| {gate} | {' | '.join(cells)} |")


if __name__ == "__main__":
    for part in (speed, verdicts, mutants):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with TemporaryDirectory() as temporary:
                part(Path(temporary))
