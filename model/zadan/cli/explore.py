"""`zadan explore`: its options, and its result in words and as JSON.

Every result says what was searched, since a verdict is only as wide as the search behind it.
"""

from dataclasses import asdict
from pathlib import Path
from textwrap import fill, indent
from typing import TYPE_CHECKING, Any

import click

from zadan.cli.console import Exit, counted, say, say_json, say_table, show_progress
from zadan.cli.options import jobs_option, json_option, players_option, profile_options
from zadan.errors import InputError
from zadan.game.profile import Profile
from zadan.game.profile_file import describe
from zadan.graphs.results import (
    Conclusion,
    Exploration,
    Limits,
    PileChoice,
    RealGame,
    Reduction,
    Stop,
)
from zadan.output import DOT, GRAPHML, SVG, prepare_file, write_files
from zadan.records.notation import to_notation
from zadan.verdict import Verdict

if TYPE_CHECKING:
    from zadan.claims.claim import Claim
    from zadan.graphs.bfs import Graph

# What the verdicts are about, in sentences.

_EXACT_PILE = "Exact search: every card is tracked."
_FORGOTTEN_PILE = "Abstract search: the pile is forgotten, so any card may be drawn."
_MERGED_SCORES = "Wide gaps between scores in overtime are merged."
_SYMMETRIES = {
    "seats": "Seats are numbered from the hammer.",
    "eggs": "Ordinary eggs that are alike are renamed.",
}
_SAME_AS_THE_GAME = "The graph has just what real games have."
_MORE_THAN_THE_GAME = (
    "The graph has all that real games have, and may have more: what it lacks cannot happen, and"
    " what it has is found only once a real game shows it."
)
_STOPS = {
    Stop.STATES: "it reached the limit on states, which --max-states sets",
    Stop.MEMORY: "it would pass the memory limit, which --max-memory sets",
    Stop.OUT_OF_BOUNDS: "the rules made a value that no game should have",
    Stop.UNPROVED: "it assumed more than is proved",
    Stop.OPENINGS: "there are too many opening scores to try: from_zero=True leaves them out",
}
# For each reduction: what the rules must do, and what a claim may do that it would hide.
_RULES_MUST = {
    Reduction.SEATS: "treat all seats alike",
    Reduction.EGGS: "treat the ordinary eggs alike",
    Reduction.GUESSES: "treat all wrong guesses alike",
    Reduction.PILE: "always have a card to draw, and read the pile for nothing else",
    Reduction.SCORES: "treat all wide leads in overtime alike",
    Reduction.HISTORY: "allow only a deal between rounds",
    Reduction.INDICES: "index their arrays within bounds",
}
_CLAIM_MAY = {
    Reduction.SEATS: "tell seats apart",
    Reduction.EGGS: "tell ordinary eggs apart",
    Reduction.GUESSES: "tell wrong guesses apart",
    Reduction.PILE: "read the pile",
    Reduction.SCORES: "tell wide leads in overtime apart",
    Reduction.NOTES: "count without bound",
}


def scope_of_search(result: Exploration) -> str:
    sentences = [_EXACT_PILE if result.exact_pile else _FORGOTTEN_PILE]
    sentences += [_MERGED_SCORES] * result.merged_scores
    sentences += [_SYMMETRIES[name] for name in result.symmetries]
    sentences += [
        f"The rules are not proved to {_RULES_MUST[each]}, so the search does not assume it."
        for each in result.without
    ]
    sentences += [f"The rules are not proved to {_RULES_MUST[each]}." for each in result.unproved]
    if result.stopped_by:
        fields = f", in {' and '.join(result.out_of_bounds)}" if result.out_of_bounds else ""
        why = _STOPS[result.stopped_by] + fields
        sentences.append(f"The search is not complete, as {why}. So it rules nothing out.")
    else:
        is_exact = result.exact_pile and not result.merged_scores
        sentences.append(_SAME_AS_THE_GAME if is_exact else _MORE_THAN_THE_GAME)
    return " ".join(sentences)


def _scope_of_claim(claim: str, breach: Conclusion) -> str:
    """Empty unless the claim's own search differs from the main one in a way that matters."""
    sentences = []
    if breach.without:
        habits = " and ".join(_CLAIM_MAY[each] for each in breach.without)
        sentences.append(f"{claim} may {habits}, so its search keeps all that it could see.")
    if breach.stopped_by and breach.verdict == Verdict.UNKNOWN:
        sentences.append(f"The search for {claim} is not complete, as {_STOPS[breach.stopped_by]}.")
        sentences.append("zadan prove may settle it.")
    return " ".join(sentences)


# What is printed.

_OF_A_CLAIM = {Verdict.PROVED: "holds", Verdict.REFUTED: "refuted"}


def _exploration_json(result: Exploration) -> dict[str, Any]:
    return {
        "ok": result.ok,
        "players": result.players,
        "states": result.states,
        "transitions": result.transitions,
        "complete": result.complete,
        "stopped_by": result.stopped_by,
        "search": {
            "pile": "exact" if result.exact_pile else "forgotten",
            "merged_scores": result.merged_scores,
            "symmetries": result.symmetries,
            "without": result.without,
            "unproved": result.unproved,
            "out_of_bounds": result.out_of_bounds,
            "meaning": scope_of_search(result),
        },
        "deadlocks": _entry(result.deadlocks),
        "unwinnable": _entry(result.unwinnable),
        "scoreless_loops": _entry(result.scoreless_loops),
        "claims": [_claim_entry(*pair) for pair in result.claims.items()],
        "unreachable": asdict(result.unreachable),
        "skipped": {"claims": result.skipped_claims, "clauses": result.skipped_clauses},
        "phase_diagram": [arrow._asdict() for arrow in result.arrows],
    }


def _entry(finding: Conclusion) -> dict[str, Any]:
    game = finding.game
    entry = {
        "verdict": finding.verdict.of_a_fault,
        "count": finding.count,
        "record": game and game.record,
    }
    return entry | ({"shortest": game.shortest, "loop": game.loop} if game else {})


def _claim_entry(claim: str, breach: Conclusion) -> dict[str, Any]:
    return {
        "id": claim,
        **_entry(breach),
        "verdict": _OF_A_CLAIM.get(breach.verdict, breach.verdict),
        "part": breach.part,
        "witnesses": [{"part": part, "record": game.record} for part, game in breach.witnesses],
        "without": breach.without,
        "stopped_by": breach.stopped_by,
    }


def _say_exploration(result: Exploration) -> None:
    size = f"{counted(result.states, 'state')}, {counted(result.transitions, 'transition')}"
    ending = "complete" if result.complete else "NOT complete"
    say(f"{result.players} players, {describe(result.profile)}: {size}, {ending}.")
    say(_wrapped(scope_of_search(result)) + "\n")

    findings = {
        "deadlocks": result.deadlocks,
        "states with no win left": result.unwinnable,
        "loops with no scoring": result.scoreless_loops,
    }
    rows = [(name, each.verdict.of_a_fault, _detail(each)) for name, each in findings.items()]
    rows += [
        (claim, _OF_A_CLAIM.get(each.verdict, "unknown"), _detail(each))
        for claim, each in result.claims.items()
    ]
    rows += [(claim, "skipped", "it counts cards") for claim in result.skipped_claims]
    say_table(("question or claim", "verdict", ""), rows)
    for claim, breach in result.claims.items():
        if scope := _scope_of_claim(claim, breach):
            say("\n" + _wrapped(scope))

    if result.complete and not result.deadlocks_only:
        say("\nUnreachable (no fault in itself)")
        for kind, names in asdict(result.unreachable).items():
            say(f"  {kind}: {', '.join(names) or 'none'}")
        if result.skipped_clauses:
            say(f"  not judged, as the pile is forgotten: {', '.join(result.skipped_clauses)}")
    _say_games(result)


def _detail(finding: Conclusion) -> str:
    states = counted(finding.count, "state")
    if finding.game is None and finding.part:
        is_never = finding.verdict == Verdict.REFUTED
        return f"{finding.part} is {'true in no game' if is_never else 'not yet seen to be true'}"
    if finding.witnesses and finding.verdict == Verdict.PROVED:
        return f"shown by {counted(len(finding.witnesses), 'game')}, below"
    if finding.game is None:
        return f"{states} of the graph, but no real game was found" if finding.count else ""
    if finding.game.loop:
        return f"{states}; --json has a loop of {finding.game.loop} moves (no fault)"
    return f"{states}; a game of {counted(len(finding.game.moves), 'move')}, below"


def _say_games(result: Exploration) -> None:
    """A game that shows several things is printed once."""
    games: list[tuple[str, RealGame | None]] = [
        ("ends in a deadlock", result.deadlocks.game),
        ("leaves no way to win", result.unwinnable.game),
    ]
    for claim, breach in result.claims.items():
        games.append((f"breaks {claim} ({_words(breach.part or '')})", breach.game))
        games += [(f"shows {claim} ({_words(part)})", game) for part, game in breach.witnesses]
    shows: dict[tuple[str, bool], list[str]] = {}
    for what, game in games:
        if game:
            shows.setdefault((to_notation(game.record), game.shortest), []).append(what)
    for (text, shortest), things in shows.items():
        say("\n" + _wrapped(f"A {'shortest ' * shortest}game that {' and '.join(things)}:"))
        say(indent(text.rstrip(), "  "))


def _words(name: str) -> str:
    return name.replace("_", " ")


def _wrapped(text: str) -> str:
    return fill(text, 96, break_on_hyphens=False)


# The command.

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
    for form, path in wanted.items():
        prepare_file(path, {"diagram": SVG, "graphml": GRAPHML, "dot": DOT}[form])
    claims = _load(claim_files)

    with show_progress() as progress:
        result, graph = explore_space(space, limits, progress, claims, deadlocks_only, jobs)
    try:
        if wanted:
            _write(wanted, graph, result, lang)
    finally:  # a file that cannot be written does not cost the verdicts
        if as_json:
            say_json(_exploration_json(result))
        else:
            _say_exploration(result)
    if result.verdict == Verdict.REFUTED:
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
        from zadan.graphs.network import check_size
        from zadan.report.graph_files import dot_lines, graphml_lines

        check_size(graph.size)
        writers = {"graphml": graphml_lines, "dot": dot_lines}
        write_files({paths[form]: writers[form](graph) for form in paths if form in writers})
