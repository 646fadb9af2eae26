"""`zadan prove`"""

from math import isfinite
from pathlib import Path

import click

from zadan.catalog import QUESTIONS
from zadan.cli.console import Exit, say, say_json, show_progress
from zadan.cli.options import (
    cluster_option,
    jobs_option,
    json_option,
    override_options,
    player_counts_option,
)
from zadan.game.profile import RECOMMENDED, Overrides


def _seconds(
    _context: click.Context, _option: click.Parameter, seconds: float | None
) -> float | None:
    if seconds is not None and not (isfinite(seconds) and seconds > 0):
        raise click.BadParameter("give a number of seconds above 0.")
    return seconds


@click.command(short_help="Prove the claims with Z3, or refute them with a game.")
@player_counts_option
@click.option(
    "--all-readings",
    is_flag=True,
    help="Cover every reading of each question that --reading does not fix.",
)
@override_options
@click.option(
    "--claims",
    "claim_files",
    multiple=True,
    metavar="FILE.py",
    help="Also prove the claims in this file, which is run as Python. May be repeated.",
)
@click.option(
    "--reachability",
    is_flag=True,
    help="Also settle, at each table, whether each phase, move, clause and outcome can occur.",
)
@click.option("--solver", type=click.Choice(["z3", "cvc5"]), default="z3", show_default=True)
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    callback=_seconds,
    help="Give up on an obligation after so long. By default the limit is on work alone.",
)
@click.option(
    "--smtlib",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write each obligation to this folder as SMT-LIB.",
)
@jobs_option
@cluster_option
@json_option
def command(
    player_counts: tuple[int, ...],
    all_readings: bool,
    overrides: Overrides,
    claim_files: tuple[str, ...],
    reachability: bool,
    solver: str,
    timeout: float | None,
    smtlib: Path | None,
    jobs: int | None,
    cluster: str | None,
    as_json: bool,
) -> Exit:
    """Prove the claims for games of any length, or refute them with a game.

    \b
    Examples:
      zadan prove --players 2-4
      zadan prove --players 2-10 --all-readings
      zadan prove --players 5-8 --claims my_claims.py
      zadan prove --reachability
    """
    from zadan.claims.registry import EVERY_CLAIM
    from zadan.cli.proof_text import proof_document, proof_lines
    from zadan.prover.caveat_games import refute_limits
    from zadan.prover.claim_file import load_claims
    from zadan.prover.proof import prove
    from zadan.prover.scope import Scope
    from zadan.workers import open_executor

    unfixed = tuple(each for each in QUESTIONS if each not in overrides.readings)
    scope = Scope(player_counts, overrides.over(RECOMMENDED), unfixed if all_readings else ())
    claims = EVERY_CLAIM + load_claims(*claim_files)
    with show_progress() as progress, open_executor(jobs, cluster) as executor:
        proof = prove(
            scope,
            claims,
            executor=executor,
            solver=solver,
            timeout=timeout,
            progress=progress,
            reachability=reachability,
            smtlib=smtlib,
        )
    limits = refute_limits(scope)

    if as_json:
        say_json(proof_document(proof, limits))
    else:
        say("\n".join(proof_lines(proof, limits)))
    if any(outcome.verdict == "refuted" for outcome in proof.claims):
        return Exit.FOUND
    return Exit.HOLDS if proof.ok else Exit.NO_VERDICT
