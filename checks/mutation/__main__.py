"""`python -m checks.mutation`"""

import json
import sys
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click

from checks.mutation.mutants import KINDS, Mutant, every_mutant
from checks.mutation.trial import CHECK_FILES, catches, copy_of, verdicts, what_the_prover_finds
from zadan.cache import source_digest
from zadan.cli.console import Exit, say, show_progress, table_lines
from zadan.cli.options import jobs_option
from zadan.resources import default_jobs
from zadan.rules.pieces import MOST_SEATS
from zadan.verdict import Verdict

METHODS = ("Z3", *CHECK_FILES)
_FAULTS = ("SURVIVED", "MISLISTED")
_DRY = "--house=deck=chicken:1,rainbow:1,unlucky:1"
# Options of `zadan prove`, the cheapest first, each with its largest table.
_RUNS = {
    "--players=2 --all-readings": 2,
    f"--players=2 --all-readings {_DRY} --house=target=1 --house=guess-penalty=2": 2,
    f"--players=3 --all-readings {_DRY}": 3,  # it runs dry in the deal
    "--players=3 --all-readings": 3,
    "--players=8,9,10": 10,  # the target changes there
}


class Fate(NamedTuple):
    word: str  # the method that caught the mutant, or why none did
    detail: str = ""


def equivalents() -> dict[str, str]:
    """Why each of these mutants plays exactly as the rules do."""
    groups = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    return {name: group["reason"] for group in groups["group"] for name in group["mutants"]}


@click.command()
@click.option("--only", multiple=True, metavar="TEXT", help="Only mutants with this in their name.")
@click.option("--method", "methods", type=click.Choice(METHODS), multiple=True, default=METHODS)
@click.option("--players", default=MOST_SEATS, metavar="N", help="Z3 tries no larger table.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Stop after so many mutants.")
@click.option("--log", type=Path, metavar="FILE", help="Keep each fate here, and go on from it.")
@jobs_option
def main(
    only: tuple[str, ...],
    methods: tuple[str, ...],
    players: int,
    sample: int | None,
    log: Path | None,
    jobs: int | None,
) -> None:
    """Mutate the rules, and show the first method that catches each mutant.

    They are tried in a seeded random order, so those done so far are always a fair sample. Fails if
    a mutant survives and is not listed as equivalent, or is listed but is caught.
    """
    named = [each for each in every_mutant() if any(text in each.name for text in only or [""])]
    if not named:
        raise click.UsageError("no mutant has such a name")
    Random(0).shuffle(named)
    mutants, runs = named[:sample], [run for run, largest in _RUNS.items() if largest <= players]
    setting = f"{source_digest()} {methods} {players}"
    fates = _logged(log, setting)
    untried = [each for each in mutants if each.name not in fates]

    with show_progress() as progress, ThreadPoolExecutor(jobs or default_jobs()) as pool:
        task = partial(_try, methods, runs, _control(methods, runs) if untried else [])
        for mutant, fate in zip(untried, pool.map(task, untried), strict=True):
            fates[mutant.name] = fate
            if log:
                with log.open("a", encoding="utf-8") as file:
                    print(json.dumps([setting, mutant.name, *fate]), file=file)
            say(f"{fate.word:<10}  {mutant.name}" + f"  ({fate.detail})" * bool(fate.detail))
            sys.stdout.flush()
            progress("mutants", sum(each.name in fates for each in mutants), len(mutants))

    say(f"\nA random sample of {sample} of {len(named)} mutants." if mutants != named else "")
    say("\n".join(_table(mutants, fates, methods)))
    sys.exit(Exit.FOUND if any(fates[x.name].word in _FAULTS for x in mutants) else Exit.HOLDS)


def _logged(log: Path | None, setting: str) -> dict[str, Fate]:
    """Only those of this very source, by the same methods."""
    lines = log.read_text(encoding="utf-8").splitlines() if log and log.exists() else []
    return {name: Fate(*fate) for made, name, *fate in map(json.loads, lines) if made == setting}


def _control(methods: Sequence[str], runs: Sequence[str]) -> list[dict[str, Any]]:
    """With nothing planted no check may fail. Gives the prover's verdicts on the real rules."""
    with copy_of() as copy:
        for method in methods:
            if method != "Z3" and catches(method, copy):
                raise click.UsageError(f"{method} fails with no mutant. Run `pytest checks/` first")
        return list(verdicts(copy, runs)) if "Z3" in methods else []


def _try(
    methods: Sequence[str], runs: Sequence[str], baseline: Sequence[dict[str, Any]], mutant: Mutant
) -> Fate:
    with copy_of(mutant) as copy:
        verdict, detail = what_the_prover_finds(copy, runs if "Z3" in methods else [], baseline)
        others = (each for each in methods if each != "Z3" and catches(each, copy))
        method = "Z3" if verdict == Verdict.REFUTED else next(others, None)
    if mutant.name in equivalents():
        return Fate("MISLISTED", method) if method else Fate("equivalent", detail)
    return Fate(method or ("unproved" if verdict == Verdict.UNKNOWN else "SURVIVED"), detail)


def _table(
    mutants: Sequence[Mutant], fates: Mapping[str, Fate], methods: Sequence[str]
) -> list[str]:
    counts = Counter((fates[each.name].word, each.kind) for each in mutants)
    words = (*methods, "unproved", "equivalent", *_FAULTS)
    return table_lines(("fate", *KINDS), [(x, *(counts[x, kind] for kind in KINDS)) for x in words])


if __name__ == "__main__":
    main()
