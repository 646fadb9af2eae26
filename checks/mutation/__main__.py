"""`python -m checks.mutation`"""

import multiprocessing
import sys
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from checks.mutation.mutants import Mutant, mutants_of
from checks.mutation.proving import (
    LARGE_TABLES,
    SCOPES,
    Baseline,
    Verdict,
    plant,
    verdict_on_the_loaded_rules,
)
from checks.mutation.trial import CHECK_FILES, PROJECT, RULES, catches, copy_of, refuted_claim
from zadan.cli.console import Exit, say, show_progress, table_lines
from zadan.cli.options import jobs_option
from zadan.errors import InputError
from zadan.resources import default_jobs
from zadan.rules.pieces import MOST_SEATS

METHODS = ("Z3", *CHECK_FILES)
_FAULTS = ("SURVIVED", "MISLISTED", "CRASHED")
_baselines: list[Baseline] = []  # proved once, and inherited by each fork


def equivalents() -> dict[str, str]:
    """Why each of these mutants plays exactly as the rules do."""
    groups = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    return {name: group["reason"] for group in groups["group"] for name in group["mutants"]}


@click.command()
@click.option("--only", multiple=True, metavar="TEXT", help="Only mutants with this in their name.")
@click.option("--method", "methods", type=click.Choice(METHODS), multiple=True, default=METHODS)
@click.option("--players", default=MOST_SEATS, metavar="N", help="Z3 tries no larger table.")
@jobs_option
def main(only: tuple[str, ...], methods: tuple[str, ...], players: int, jobs: int | None) -> None:
    """Mutate the rules, and show the first method that catches each mutant.

    Fails if a mutant survives and is not listed as equivalent, or is listed but is caught.
    """
    every, listed = mutants_of(PROJECT / RULES), equivalents()
    mutants = [each for each in every if any(text in each.name for text in only or [""])]
    if not mutants:
        raise click.UsageError("no mutant has such a name")
    fates: Counter[tuple[str, bool]] = Counter()
    with show_progress() as progress:
        progress("mutants", 0, len(mutants))
        _require_sound_rules(methods, players)
        # Each mutant gets a fresh fork, since it is planted in the process itself.
        forks = multiprocessing.get_context("fork")
        with forks.Pool(jobs or default_jobs(), maxtasksperchild=1) as pool:
            results = pool.imap(_try, [(mutant, methods) for mutant in mutants])
            for mutant, (fate, note) in zip(mutants, results, strict=True):
                if mutant.name in listed and fate != "CRASHED":
                    is_caught = fate in METHODS
                    fate, note = ("MISLISTED", fate) if is_caught else ("equivalent", note)
                say(f"{fate:<10}  {mutant.name}" + f"  ({note})" * bool(note))
                sys.stdout.flush()
                fates[fate, mutant.only_cites] += 1
                progress("mutants", fates.total(), len(mutants))

    order = (*METHODS, "unproved", "equivalent", *_FAULTS)
    rows = [(fate, str(fates[fate, False]), str(fates[fate, True])) for fate in order]
    say("\n".join(["", *table_lines(("fate", "mutants of play", "of citations"), rows)]))
    sys.exit(Exit.FOUND if any(fate in _FAULTS for fate, _ in fates) else Exit.HOLDS)


def _require_sound_rules(methods: Sequence[str], players: int) -> None:
    """The control: with nothing planted, no method catches anything."""
    if "Z3" in methods:
        _baselines[:] = [
            Baseline(scope) for scope in SCOPES + LARGE_TABLES if scope.players[0] <= players
        ]
    with copy_of(PROJECT) as copy:
        for method in methods:
            if refuted_claim(copy) if method == "Z3" else catches(method, copy):
                raise click.UsageError(f"{method} fails with no mutant. Run `pytest checks/` first")


def _try(task: tuple[Mutant, Sequence[str]]) -> tuple[str, str | None]:
    """The method that catches the mutant. For Z3, the claim that is refuted or only unproved."""
    mutant, methods = task
    try:
        verdict = _ask_z3(mutant) if "Z3" in methods else Verdict("proved")
    except InputError:
        verdict = Verdict("unproved", "every claim")  # the prover refuses such rules, and says why
    except Exception as error:  # a fault of the prover's, which need not cost the rest of the run
        return "CRASHED", repr(error)
    if verdict.word == "refuted":
        return "Z3", verdict.claim
    for method in (each for each in methods if each != "Z3"):
        with copy_of(PROJECT, mutant) as copy:
            if catches(method, copy):
                return method, verdict.claim and f"{verdict.claim} is unproved"
    return "unproved" if verdict.word == "unproved" else "SURVIVED", verdict.claim


def _ask_z3(mutant: Mutant) -> Verdict:
    if mutant.owner:
        plant(mutant)
        scopes = SCOPES + LARGE_TABLES if mutant.owner == "target" else SCOPES
        return verdict_on_the_loaded_rules([each for each in _baselines if each.scope in scopes])
    with copy_of(PROJECT, mutant) as copy:  # other modules read a constant as they are imported
        claim = refuted_claim(copy)
    return Verdict("refuted", claim) if claim else Verdict("proved")


if __name__ == "__main__":
    main()
