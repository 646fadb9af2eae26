"""`python -m checks.mutation`"""

import sys
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import click

from checks.mutation.mutants import Mutant, mutants_of
from checks.mutation.trial import METHODS, PROJECT, RULES, copy_of, first_to_catch, results
from zadan.cli.console import Exit, say, show_progress
from zadan.cli.options import jobs_option
from zadan.workers import usable_cores


def equivalents() -> dict[str, str]:
    """Why each of these mutants plays exactly as the rules do."""
    groups = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    return {name: group["reason"] for group in groups["group"] for name in group["mutants"]}


@click.command()
@click.option("--only", default="", metavar="TEXT", help="Only mutants whose names contain this.")
@click.option("--method", "methods", type=click.Choice(list(METHODS)), multiple=True)
@jobs_option
def main(only: str, methods: tuple[str, ...], jobs: int | None) -> None:
    """Mutate the rules, and show the first method that catches each mutant.

    Fails if a mutant survives and is not listed as equivalent, or is listed but is caught.
    """
    listed = equivalents()
    fates: Counter[str] = Counter()
    with copy_of(PROJECT) as project, show_progress() as progress:
        mutants = [mutant for mutant in mutants_of(project / RULES) if only in mutant.name]
        if not mutants:
            raise click.UsageError(f"no mutant's name contains {only!r}")
        progress("mutants", 0, len(mutants))
        original = results(project, methods or METHODS)
        if 1 in original.values():
            raise click.UsageError("the checks fail with no mutant. Run `pytest checks/` first")
        pool = ThreadPoolExecutor(jobs or usable_cores())
        try:
            catchers = pool.map(partial(first_to_catch, project, original), mutants)
            for mutant, catcher in zip(mutants, catchers, strict=True):
                fates[_say_fate(mutant, catcher, listed.get(mutant.name))] += 1
                progress("mutants", fates.total(), len(mutants))
        finally:
            pool.shutdown(cancel_futures=True)
    say(f"{len(mutants)} mutants: " + ", ".join(f"{n} {fate}" for fate, n in fates.most_common()))
    sys.exit(Exit.FOUND if fates["SURVIVED"] or fates["MISLISTED"] else Exit.HOLDS)


def _say_fate(mutant: Mutant, catcher: str | None, reason: str | None) -> str:
    if reason is None:
        fate, note = catcher or "SURVIVED", ""
    elif catcher is None:
        fate, note = "equivalent", f"  ({reason})"
    else:
        fate, note = "MISLISTED", f"  (listed as equivalent, but {catcher} caught it)"
    say(f"{fate:<10}  {mutant.name}{note}")
    sys.stdout.flush()
    return fate


if __name__ == "__main__":
    main()
