"""`zadan prove`: its options, and what it prints as text and as JSON.

Each row of the table of verdicts is printed as soon as its claim is settled. The games and all else
follow once the proof is done, or has been interrupted.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from math import isfinite
from pathlib import Path
from textwrap import indent
from typing import Any

import click

from zadan.api import read_records
from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.registry import EVERY_CLAIM, LIMIT_PROSE
from zadan.cli.console import Exit, counted, say, say_json, show_progress, table_lines, warn
from zadan.cli.endings import ending_of
from zadan.cli.options import (
    cluster_option,
    jobs_option,
    json_option,
    override_options,
    player_counts_option,
)
from zadan.game.profile import RECOMMENDED, Overrides, to_tables
from zadan.game.table import Played
from zadan.prover.caveat_games import Limit, refute_limits
from zadan.prover.positions import position_lines
from zadan.prover.results import ClaimWarning, FoundGame, Outcome, Proof, Reach, UnprovedObligation
from zadan.prover.scope import Readings, Scope, ranges
from zadan.records.filling_in import filled_in
from zadan.records.notation import to_notation
from zadan.records.replay import replay_record
from zadan.records.source import UNNOTED
from zadan.search.traces import Draft
from zadan.text.spelling import look_up
from zadan.verdict import Verdict

# As text.


class _VerdictTable:
    """With `as_json` the rows go to standard error, as standard output is for the document."""

    def __init__(self, scope: Scope, claims: Sequence[Claim], as_json: bool) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._scope, self._print = scope, warn if as_json else say
        self._width = max(len("claim"), *(len(claim.id) for claim in claims))

    def add(self, outcome: Outcome) -> None:
        if not self.outcomes:
            self._print(f"Scope: {self._scope.describe()}, games of any length.\n")
            self.row("claim", "verdict")
        self.outcomes[outcome.id] = outcome
        self.row(outcome.id, summary(outcome))

    def row(self, claim: str, verdict: str) -> None:
        self._print(f"{claim:<{self._width}}  {verdict}")
        sys.stdout.flush()


def _closing_lines(proof: Proof, limits: Sequence[Limit]) -> Iterator[str]:
    yield ""
    yield f"{counted(proof.obligations, 'obligation')} for {proof.solver}. {_lemmas(proof.lemmas)}"
    yield from _possible_steps(proof)

    for outcome in proof.claims:
        yield from findings_lines(outcome)
    if proof.warnings:
        yield ""
        yield from (f"Warning for {each.claim}: {each.message}" for each in proof.warnings)
    if proof.reachability is not None:
        yield from _reachability_lines(proof.reachability)
    if limits:
        yield ""
        yield "Known limits of the game (--json has the games):"
        yield from (f"  {limit.id}: {_limit_summary(limit)}" for limit in limits)


def _cache_line(proof: Proof) -> str:
    whole = [outcome.id for outcome in proof.claims if outcome.is_cached]
    if len(whole) == len(proof.claims):
        return "From the cache: every verdict."
    answers = f"From the cache: {proof.cached:,} of {proof.cached + proof.solved:,} answers"
    return f"{answers} of the solver" + (
        f", and the whole of {', '.join(whole)}." if whole else "."
    )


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
    for unproved in outcome.doubts:
        yield from _unproved_lines(outcome.id, unproved)


def _reachability_lines(reaches: Sequence[Reach]) -> Iterator[str]:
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


def _unproved_lines(claim: str, unproved: UnprovedObligation) -> Iterator[str]:
    yield ""
    yield f"{claim} is unknown{_under(unproved.readings)}. This part is not proved: {unproved.part}"
    yield f"  With {unproved.players} players, {unproved.reason}."
    if unproved.state:
        yield from (f"    {line}" for line in position_lines(unproved.state))
        yield "  No game was found that decides it. If you have one, give it to --witness."
        yield "  If no game can come to this position, say why in one more `always` part."


def _limit_summary(limit: Limit) -> str:
    if limit.opening is None:
        return "unknown. No game was found in this scope."
    game = f"a game of {counted(len(limit.moves), 'move')} for {limit.opening.players} players"
    return f"refuted by {game}. {LIMIT_PROSE[limit.id].title.en}."


# As JSON.


def _proof_document(proof: Proof, limits: Sequence[Limit]) -> dict[str, Any]:
    return {
        "ok": proof.ok,
        "scope": _scope_document(proof.scope),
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


def _scope_document(scope: Scope) -> dict[str, Any]:
    fixed = {q: r for q, r in scope.profile.readings.items() if q not in scope.open_questions}
    house = to_tables(scope.profile).get("house", {})
    return {"players": scope.players, "profiles": scope.profiles, "readings": fixed, "house": house}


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
    if outcome.verdict != Verdict.PROVED:
        document["proved_for_the_rest"] = outcome.proved_for_the_rest
    return document


# The command.


def _chosen(claims: Sequence[Claim], ids: Sequence[str]) -> Sequence[Claim]:
    by_id = {claim.id: claim for claim in claims}
    wanted = {look_up(each, by_id, "claim") for each in ids}
    return [claim for claim in claims if claim in wanted] if wanted else claims


def _witnesses_in(file: str, scope: Scope, overrides: Overrides) -> Iterator[Draft]:
    """A game outside the scope says nothing of it. A faulty one is good up to its fault."""
    from zadan.prover.game_search import draft_of

    for number, record in enumerate(read_records(file), 1):
        game = replay_record(record, overrides)
        if not game.fault and not all(map(_is_noted, game.moves)):
            game = replay_record(filled_in(record), overrides)
        opening, moves, fault = game.opening, list(takewhile(_is_noted, game.moves)), game.fault
        free = {question: opening.profile.readings[question] for question in scope.open_questions}
        if opening.players not in scope.players or opening.profile != scope.profile.with_readings(
            free
        ):
            played = Scope((opening.players,), opening.profile).describe()
            warn(f"{file}: game {number} is not tried, as it is outside the scope: {played}")
            continue
        if fault:
            warn(f"{file}: game {number} is tried only as far as it keeps the rules: {fault}")
        yield draft_of(opening, moves)


def _is_noted(played: Played) -> bool:
    return UNNOTED not in played.draws


def _say_what_is_known(
    table: _VerdictTable, scope: Scope, claims: Sequence[Claim], as_json: bool
) -> None:
    """After Ctrl-C."""
    if as_json:
        documents = {key: _outcome_document(each) for key, each in table.outcomes.items()}
        listed = [documents.get(x.id, {"id": x.id, "verdict": Verdict.UNKNOWN}) for x in claims]
        say_json(
            {"ok": False, "interrupted": True, "scope": _scope_document(scope), "claims": listed}
        )
        return
    for claim in claims:
        if claim.id not in table.outcomes:
            table.row(claim.id, f"{Verdict.UNKNOWN}: interrupted")
    for outcome in table.outcomes.values():
        for line in findings_lines(outcome):
            say(line)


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
    "--only",
    multiple=True,
    metavar="ID",
    help="Prove just this claim, with what it rests on. May be repeated.",
)
@click.option(
    "--witness",
    "witness_files",
    multiple=True,
    metavar="FILE",
    help="Try this record's games first, as witnesses and counterexamples. May be repeated.",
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
    only: tuple[str, ...],
    witness_files: tuple[str, ...],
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
      zadan prove --players 5 --claims my_claims.py --only my-claim --witness game.txt
      zadan prove --reachability
    """
    from zadan.prover.claim_file import load_claims
    from zadan.prover.prove import prove
    from zadan.workers import open_executor

    unfixed = tuple(each for each in QUESTIONS if each not in overrides.readings)
    scope = Scope(player_counts, overrides.over(RECOMMENDED), unfixed if all_readings else ())
    unused: list[ClaimWarning] = []
    claims = _chosen(EVERY_CLAIM + load_claims(*claim_files, warn=unused.append), only)
    witnesses = [game for file in witness_files for game in _witnesses_in(file, scope, overrides)]
    table = _VerdictTable(scope, claims, as_json)
    try:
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
                witnesses=witnesses,
                on_verdict=table.add,
            )
        limits = () if only else refute_limits(scope)
    except BaseException as error:
        if table.outcomes and ending_of(error)[0] == Exit.INTERRUPTED:
            _say_what_is_known(table, scope, claims, as_json)
        raise

    proof = replace(proof, warnings=(*unused, *proof.warnings))
    if proof.cached:
        warn(_cache_line(proof))
    if as_json:
        say_json(_proof_document(proof, limits))
    else:
        say("\n".join(_closing_lines(proof, limits)))
    statuses = {Verdict.PROVED: Exit.HOLDS, Verdict.REFUTED: Exit.FOUND}
    return statuses.get(proof.verdict, Exit.NO_VERDICT)
