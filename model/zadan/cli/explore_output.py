"""What `zadan explore` prints."""

from dataclasses import asdict
from textwrap import fill, indent
from typing import Any

from zadan.cli.console import counted, say, say_table
from zadan.game.profile_file import describe
from zadan.graphs.results import Conclusion, Exploration, Stop, Verdict
from zadan.records.notation import to_notation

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
    Stop.STATES: "it reached --max-states",
    Stop.MEMORY: "it would pass the memory limit, which --max-memory raises",
    Stop.OUT_OF_BOUNDS: "the rules made a value that no game should have, such as a score below 0",
}


def exploration_json(result: Exploration) -> dict[str, Any]:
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
            "meaning": _meaning(result),
        },
        "deadlocks": _entry(result.deadlocks),
        "unwinnable": _entry(result.unwinnable),
        "scoreless_loops": _entry(result.scoreless_loops),
        "claims": [
            {"id": claim, **_entry(breach), "verdict": _of_claim(breach), "part": breach.part}
            for claim, breach in result.claims.items()
        ],
        "unreachable": asdict(result.unreachable),
        "skipped": {"claims": result.skipped_claims, "clauses": result.skipped_clauses},
        "phase_diagram": [arrow._asdict() for arrow in result.arrows],
    }


def _entry(finding: Conclusion) -> dict[str, Any]:
    game = finding.game
    entry = {"verdict": finding.verdict, "count": finding.count, "record": game and game.record}
    return entry | ({"shortest": game.shortest, "loop": game.loop} if game else {})


def _of_claim(breach: Conclusion) -> str:
    return {Verdict.NONE: "holds", Verdict.FOUND: "refuted"}.get(breach.verdict, breach.verdict)


def _meaning(result: Exploration) -> str:
    sentences = [_EXACT_PILE if result.exact_pile else _FORGOTTEN_PILE]
    sentences += [_MERGED_SCORES] * result.merged_scores
    sentences += [_SYMMETRIES[name] for name in result.symmetries]
    if result.stopped_by:
        why = _STOPS[result.stopped_by]
        sentences.append(f"The search stopped, as {why}. So it rules nothing out.")
    else:
        is_exact = result.exact_pile and not result.merged_scores
        sentences.append(_SAME_AS_THE_GAME if is_exact else _MORE_THAN_THE_GAME)
    return " ".join(sentences)


def say_exploration(result: Exploration) -> None:
    size = f"{counted(result.states, 'state')}, {counted(result.transitions, 'transition')}"
    ending = "complete" if result.complete else "NOT complete"
    say(f"{result.players} players, {describe(result.profile)}: {size}, {ending}.")
    say(_wrapped(_meaning(result)) + "\n")

    findings = {
        "deadlocks": result.deadlocks,
        "states with no win left": result.unwinnable,
        "loops with no scoring": result.scoreless_loops,
    }
    rows = [(name, each.verdict.name.lower(), _detail(each)) for name, each in findings.items()]
    rows += [
        (claim, _of_claim(each).replace("not shown", "unknown"), _detail(each))
        for claim, each in result.claims.items()
    ]
    rows += [(claim, "skipped", "it counts cards") for claim in result.skipped_claims]
    say_table(("question or claim", "verdict", ""), rows)

    if result.complete and not result.deadlocks_only:
        say("\nUnreachable (no fault in itself)")
        for kind, names in asdict(result.unreachable).items():
            say(f"  {kind}: {', '.join(names) or 'none'}")
        if result.skipped_clauses:
            say(f"  not judged, as the pile is forgotten: {', '.join(result.skipped_clauses)}")
    _say_games(result)


def _detail(finding: Conclusion) -> str:
    states = counted(finding.count, "state")
    if finding.game is None:
        return f"{states} of the graph, but no real game was found" if finding.count else ""
    if finding.game.loop:
        return f"{states}; --json has a loop of {finding.game.loop} moves (no fault)"
    return f"{states}; a game of {counted(len(finding.game.moves), 'move')}, below"


def _say_games(result: Exploration) -> None:
    """A game that shows several faults is printed once."""
    faults = {"ends in a deadlock": result.deadlocks, "leaves no way to win": result.unwinnable}
    for claim, breach in result.claims.items():
        faults[f"breaks {claim} ({(breach.part or '').replace('_', ' ')})"] = breach
    shows: dict[tuple[str, bool], list[str]] = {}
    for fault, finding in faults.items():
        if game := finding.game:
            shows.setdefault((to_notation(game.record), game.shortest), []).append(fault)
    for (text, shortest), its_faults in shows.items():
        say("\n" + _wrapped(f"A {'shortest ' * shortest}game that {' and '.join(its_faults)}:"))
        say(indent(text.rstrip(), "  "))


def _wrapped(text: str) -> str:
    return fill(text, 96, break_on_hyphens=False)
