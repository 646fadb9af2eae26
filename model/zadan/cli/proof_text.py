"""What `zadan prove` prints, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any

from zadan.claims.prose import LIMIT_PROSE
from zadan.cli.console import counted, table_lines
from zadan.game.profile import to_tables
from zadan.prover.caveat_games import Limit
from zadan.prover.results import Doubt, Outcome, Proof, Refutation
from zadan.prover.scope import Readings
from zadan.records.notation import to_notation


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

    yield ""
    yield "Known limits of the game (--json has the games):"
    yield from (f"  {limit.id}: {_limit_summary(limit)}" for limit in limits)


def findings_lines(outcome: Outcome) -> Iterator[str]:
    for refutation in outcome.refutations:
        yield from _refutation_lines(outcome.id, refutation)
    for doubt in outcome.doubts:
        yield from _doubt_lines(outcome.id, doubt)


def summary(outcome: Outcome) -> str:
    """`refuted under tie=shared-win; proved for the rest`"""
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


def _refutation_lines(claim: str, refutation: Refutation) -> Iterator[str]:
    yield ""
    yield f"{claim} is refuted{_under(refutation.readings)}. This part fails: {refutation.part}"
    if refutation.statement:
        yield f"  {refutation.statement}"
    yield "  It is false at the end of this game, which `zadan replay` reads:"
    yield indent(to_notation(refutation.record).rstrip(), "    ")


def _doubt_lines(claim: str, doubt: Doubt) -> Iterator[str]:
    yield ""
    yield f"{claim} is unknown{_under(doubt.readings)}. This part is not proved: {doubt.part}"
    yield f"  With {doubt.players} players, {doubt.reason}."
    if doubt.state:
        yield "  No game was found that breaks the claim. The solver's state:"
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
    }


def _outcome_document(outcome: Outcome) -> dict[str, Any]:
    document: dict[str, Any] = {"id": outcome.id, "verdict": outcome.verdict}
    if outcome.refutations:
        first = outcome.refutations[0]
        document |= {"part": first.part, "record": first.record}
        document["fails_under"] = [
            {"readings": dict(each.readings), "part": each.part, "record": each.record}
            for each in outcome.refutations
        ]
    if outcome.doubts:
        document["doubts"] = [vars(doubt) for doubt in outcome.doubts]
    if outcome.verdict != "proved":
        document["proved_for_the_rest"] = outcome.proved_for_the_rest
    return document
