"""`zadan prove`"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from zadan.catalog import QUESTIONS
from zadan.claims.registry import LIMIT_PROSE
from zadan.cli.console import Exit, counted, say, say_json, show_progress, table_lines
from zadan.cli.options import (
    cluster_option,
    jobs_option,
    json_option,
    override_options,
    player_counts_option,
)
from zadan.game.profile import RECOMMENDED, Overrides, to_tables
from zadan.prover.caveat_games import Limit
from zadan.prover.results import Doubt, FoundGame, Outcome, Proof, Reach
from zadan.prover.scope import Readings, ranges
from zadan.records.notation import to_notation

# What `zadan prove` prints, as text and as JSON.


def proof_lines(proof: Proof, limits: Sequence[Limit]) -> Iterator[str]:
    yield f"Scope: {proof.scope.describe()}, games of any length."
    yield ""
    rows = [(outcome.id, summary(outcome)) for outcome in proof.claims]
    yield from table_lines(("claim", "verdict"), rows)
    yield ""
    yield f"{counted(proof.obligations, 'obligation')} for {proof.solver}. {_lemmas(proof.lemmas)}"
    yield from _possible_steps(proof)

    for outcome in proof.claims:
        yield from findings_lines(outcome)
    if proof.warnings:
        yield ""
        yield from (f"Warning for {each.claim}: {each.message}" for each in proof.warnings)
    if proof.reachability is not None:
        yield from reachability_lines(proof.reachability)

    yield ""
    yield "Known limits of the game (--json has the games):"
    yield from (f"  {limit.id}: {_limit_summary(limit)}" for limit in limits)


def findings_lines(outcome: Outcome) -> Iterator[str]:
    for refutation in outcome.refutations:
        yield ""
        verdict = f"{outcome.id} is refuted{_under(refutation.readings)}"
        yield f"{verdict}. This part fails: {refutation.part}"
        yield from _game_lines(refutation, "false")
    for part in outcome.never_true:
        yield ""
        yield f"{outcome.id} is refuted. This part is proved never to be true in this scope: {part}"
    for witness in outcome.witnesses:
        yield ""
        yield f"{outcome.id} has a witness for this part: {witness.part}"
        yield from _game_lines(witness, "true")
    for doubt in outcome.doubts:
        yield from _doubt_lines(outcome.id, doubt)


def reachability_lines(reaches: Sequence[Reach]) -> Iterator[str]:
    """A row for each item that is not reached at every table."""
    tables: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for each in reaches:
        tables[f"{each.kind} {each.item}"][each.verdict].append(each.players)
    verdicts = ("reached", "unreachable", "unknown")
    rows = [
        (item, *(ranges(counts[verdict]) or "-" for verdict in verdicts))
        for item, counts in tables.items()
        if set(counts) != {"reached"}
    ]
    yield ""
    yield (
        f"Reachability: {len(tables) - len(rows)} of {len(tables)} phases, moves, clauses and"
        " outcomes are reached at every table (--json has the games)."
    )
    if rows:
        yield "The others, by number of players. `unreachable` is proved."
        yield from table_lines(("item", *verdicts), rows)


def summary(outcome: Outcome) -> str:
    """`refuted under tie=shared-win; proved for the rest`"""
    if outcome.never_true:
        return "refuted: never true"
    parts = [
        verdict + _under(*(each.readings for each in findings))
        for verdict, findings in (("refuted", outcome.refutations), ("unknown", outcome.doubts))
        if findings
    ]
    if outcome.proved_for_the_rest:
        parts.append("proved for the rest" if parts else "proved")
    return "; ".join(parts)


def _under(*sets: Readings) -> str:
    named = [" with ".join(f"{key}={value}" for key, value in each.items()) for each in sets]
    return f" under {', or '.join(named)}" if all(named) else ""


def _lemmas(lemmas: Sequence[Outcome]) -> str:
    failed = [f"{lemma.id} ({lemma.doubts[0].part})" for lemma in lemmas if lemma.doubts]
    if failed:
        return f"Lemmas not proved, and so not assumed: {', '.join(failed)}."
    return f"All {len(lemmas)} lemmas are proved too."


def _possible_steps(proof: Proof) -> Iterator[str]:
    for players in proof.scope.players:
        if steps := [step for count, step in proof.impossible_steps if count == players]:
            yield f"With {players} players these steps cannot happen: {', '.join(steps)}."
    if proof.ok and not proof.impossible_steps:
        yield "The premises can be true, and each kind of step is possible."


def _game_lines(game: FoundGame, value: str) -> Iterator[str]:
    if game.statement:
        yield f"  {game.statement}"
    yield f"  It is {value} at the end of this game, which `zadan replay` reads:"
    yield indent(to_notation(game.record).rstrip(), "    ")


def _doubt_lines(claim: str, doubt: Doubt) -> Iterator[str]:
    yield ""
    yield f"{claim} is unknown{_under(doubt.readings)}. This part is not proved: {doubt.part}"
    yield f"  With {doubt.players} players, {doubt.reason}."
    if doubt.state:
        yield "  No game was found that decides it. The solver's state:"
        yield from (f"    {field}: {json.dumps(value)}" for field, value in doubt.state.items())


def _limit_summary(limit: Limit) -> str:
    if limit.opening is None:
        return "unknown. No game was found in this scope."
    game = f"a game of {counted(len(limit.moves), 'move')} for {limit.opening.players} players"
    return f"refuted by {game}. {LIMIT_PROSE[limit.id].title.en}."


def proof_document(proof: Proof, limits: Sequence[Limit]) -> dict[str, Any]:
    scope = proof.scope
    fixed = {q: r for q, r in scope.profile.readings.items() if q not in scope.open_questions}
    return {
        "ok": proof.ok,
        "scope": {
            "players": scope.players,
            "profiles": scope.profiles,
            "readings": fixed,
            "house": to_tables(scope.profile).get("house", {}),
        },
        "solver": proof.solver,
        "obligations": proof.obligations,
        "impossible_steps": [{"players": n, "step": step} for n, step in proof.impossible_steps],
        "claims": [_outcome_document(outcome) for outcome in proof.claims],
        "lemmas": [_outcome_document(outcome) for outcome in proof.lemmas],
        "limits": [
            {"id": each.id, "verdict": each.verdict}
            | ({"record": each.record} if each.opening else {})
            | ({} if each.loop_from is None else {"loop_from": each.loop_from})
            for each in limits
        ],
        "warnings": [warning._asdict() for warning in proof.warnings],
    } | (
        {} if proof.reachability is None else {"reachability": _reach_documents(proof.reachability)}
    )


def _reach_documents(reaches: Sequence[Reach]) -> list[dict[str, Any]]:
    return [
        {"players": each.players, "kind": each.kind, "item": each.item, "verdict": each.verdict}
        | ({"record": each.record} if each.outcome.witnesses else {})
        for each in reaches
    ]


def _outcome_document(outcome: Outcome) -> dict[str, Any]:
    document: dict[str, Any] = {"id": outcome.id, "verdict": outcome.verdict}
    if outcome.refutations:
        first = outcome.refutations[0]
        document |= {"part": first.part, "record": first.record}
        document["fails_under"] = [
            {"readings": dict(each.readings), "part": each.part, "record": each.record}
            for each in outcome.refutations
        ]
    if outcome.never_true:
        document.setdefault("part", outcome.never_true[0])
        document["never_true"] = outcome.never_true
    if outcome.witnesses or outcome.never_true:
        document["witnesses"] = [{"part": w.part, "record": w.record} for w in outcome.witnesses]
    if outcome.invariants:
        document["invariants"] = [
            {"players": players, "statements": found}
            for players, found in outcome.invariants.items()
        ]
    if outcome.doubts:
        document["doubts"] = [vars(doubt) for doubt in outcome.doubts]
    if outcome.verdict != "proved":
        document["proved_for_the_rest"] = outcome.proved_for_the_rest
    return document


# `zadan prove`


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
    from zadan.prover.caveat_games import refute_limits
    from zadan.prover.claim_file import load_claims
    from zadan.prover.prove import prove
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
