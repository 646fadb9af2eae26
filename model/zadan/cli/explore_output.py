"""What `zadan explore` prints."""

from dataclasses import asdict
from textwrap import fill, indent
from typing import Any

from zadan.cli.console import counted, say, say_table
from zadan.cli.explore_scope import scope_of_claim, scope_of_search
from zadan.game.profile_file import describe
from zadan.graphs.results import Conclusion, Exploration, RealGame, Verdict
from zadan.records.notation import to_notation

_OF_A_CLAIM = {Verdict.NONE: "holds", Verdict.FOUND: "refuted"}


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
    entry = {"verdict": finding.verdict, "count": finding.count, "record": game and game.record}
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


def say_exploration(result: Exploration) -> None:
    size = f"{counted(result.states, 'state')}, {counted(result.transitions, 'transition')}"
    ending = "complete" if result.complete else "NOT complete"
    say(f"{result.players} players, {describe(result.profile)}: {size}, {ending}.")
    say(_wrapped(scope_of_search(result)) + "\n")

    findings = {
        "deadlocks": result.deadlocks,
        "states with no win left": result.unwinnable,
        "loops with no scoring": result.scoreless_loops,
    }
    rows = [(name, each.verdict.name.lower(), _detail(each)) for name, each in findings.items()]
    rows += [
        (claim, _OF_A_CLAIM.get(each.verdict, "unknown"), _detail(each))
        for claim, each in result.claims.items()
    ]
    rows += [(claim, "skipped", "it counts cards") for claim in result.skipped_claims]
    say_table(("question or claim", "verdict", ""), rows)
    for claim, breach in result.claims.items():
        if scope := scope_of_claim(claim, breach):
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
        is_never = finding.verdict == Verdict.FOUND
        return f"{finding.part} is {'true in no game' if is_never else 'not yet seen to be true'}"
    if finding.witnesses and finding.verdict == Verdict.NONE:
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
