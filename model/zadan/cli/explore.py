"""`zadan explore`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from zadan.cli.console import Exit, say_json, show_progress
from zadan.cli.explore_output import exploration_json, say_exploration
from zadan.cli.options import jobs_option, json_option, players_option, profile_options
from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.graphs.results import Exploration, Limits, PileChoice, Verdict
from zadan.output import prepare_file, write_files

if TYPE_CHECKING:
    from zadan.claims.claim import Claim
    from zadan.graphs.breadth_first import Graph

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command(short_help="Search every state for deadlocks and unreachable parts.")
@players_option
@profile_options
@click.option(
    "--claims",
    "claim_files",
    multiple=True,
    metavar="FILE.py",
    help="Also check the claims in this file, which is run as Python. May be repeated.",
)
@click.option(
    "--pile",
    type=click.Choice(["auto", "exact", "forgotten"]),
    default="auto",
    help="Track every card, or let any be drawn. Default: exact for a small house deck.",
)
@click.option("--no-symmetry", is_flag=True, help="Tell all seats, and all ordinary eggs, apart.")
@click.option(
    "--deadlocks-only", is_flag=True, help="Ask nothing else, for more speed in less memory."
)
@click.option("--max-states", type=click.IntRange(1), metavar="N", help="Stop at so many states.")
@click.option(
    "--max-memory",
    type=click.IntRange(1),
    metavar="MIB",
    help="Stop before using so many MiB. Default: 2048, or half of what the system allows.",
)
@click.option("--graphml", type=_FILE, help="Write the graph as GraphML.")
@click.option("--dot", type=_FILE, help="Write the graph for Graphviz.")
@click.option("--diagram", type=_FILE, help="Draw the phase diagram as SVG.")
@click.option("--lang", type=click.Choice(["en", "zh"]), default="en", help="Of the diagram.")
@jobs_option
@json_option
def command(
    players: int,
    profile: Profile,
    claim_files: tuple[str, ...],
    pile: PileChoice,
    no_symmetry: bool,
    deadlocks_only: bool,
    max_states: int | None,
    max_memory: int | None,
    lang: str,
    jobs: int | None,
    as_json: bool,
    **files: Path | None,
) -> Exit:
    """Search every state for deadlocks, broken claims and what can never happen.

    \b
    Example:
      zadan explore --players 2 --profile as-printed --diagram phases.svg
    """
    from zadan.graphs.exploration import explore_space
    from zadan.graphs.reductions import wanted_space

    space = wanted_space(players, profile, pile, symmetry=not no_symmetry)
    limits = Limits(max_states, max_memory)
    wanted = {form: path for form, path in files.items() if path}
    if wanted and deadlocks_only:
        raise InputError("--deadlocks-only keeps no graph to write. Leave it out")
    for path in wanted.values():
        prepare_file(path)
    claims = _load(claim_files)

    with show_progress() as progress:
        result, graph = explore_space(space, limits, progress, claims, deadlocks_only, jobs)
    try:
        if wanted:
            _write(wanted, graph, result, lang)
    finally:  # a file that cannot be written does not cost the verdicts
        if as_json:
            say_json(exploration_json(result))
        else:
            say_exploration(result)
    if Verdict.FOUND in result.fault_verdicts:
        return Exit.FOUND
    return Exit.HOLDS if result.ok else Exit.NO_VERDICT


def _load(claim_files: tuple[str, ...]) -> "tuple[Claim, ...]":
    if not claim_files:
        return ()
    from zadan.prover.claim_file import load_claims  # it loads the symbolic executor

    return load_claims(*claim_files)


def _write(paths: dict[str, Path], graph: "Graph", result: Exploration, language: str) -> None:
    if "diagram" in paths:
        from zadan.report.phase_diagram import phase_svg

        picture = phase_svg(result.arrows, language, complete=result.complete)
        write_files({paths["diagram"]: picture})
    if paths.keys() - {"diagram"}:
        from zadan.graphs.contents import check_size
        from zadan.report.graph_files import dot_lines, graphml_lines

        check_size(graph.size)
        writers = {"graphml": graphml_lines, "dot": dot_lines}
        write_files({paths[form]: writers[form](graph) for form in paths if form in writers})
