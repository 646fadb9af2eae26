"""The evidence as report.json. `spec/schemas/report.schema.json` describes each field."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from zadan import limits
from zadan.ambiguity.comparison import Comparison
from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.effects import SEED, Samples, cells_of, mean_of
from zadan.ambiguity.evidence import Evidence, is_proved
from zadan.ambiguity.flows import Flow
from zadan.ambiguity.questions import TwoReadings
from zadan.ambiguity.witnesses import Witness
from zadan.catalog import QUESTIONS, Question, load
from zadan.claims.turns import LEGAL_MOVE
from zadan.game.profile import HOUSE_RULES, RECOMMENDED, Profile, changed_readings, to_tables
from zadan.game.profile_file import describe
from zadan.graphs.results import Exploration
from zadan.output import MARK_KEY
from zadan.prover.results import Outcome
from zadan.report.outline import Document
from zadan.report.prose import say
from zadan.simulation.measures import WEAKER

# A comparison as JSON, and the parts that report.json has too. docs/compare.md lists the keys.

DOCUMENT_VERSION = 1


def comparison_document(comparison: Comparison) -> Document:
    decision, (ours, theirs) = comparison.decision, comparison.proofs
    a, b = map(profile_entry, decision.pair)
    witness = decision.witness
    return as_stored(
        {
            "zadan": DOCUMENT_VERSION,
            "a": a,
            "b": b,
            "differences": list(_differences(a, b)),
            "players": decision.players,
            "same": decision.same,
            "proof": None if witness else proof_entry(decision),
            "witness": witness and witness.record,
            "parting": witness and _parting(witness),
            "claims": [
                {"id": one.id, "a": _verdict(one), "b": _verdict(other)}
                for one, other in zip(ours.claims, theirs.claims, strict=True)
            ],
            "method": method_entry(comparison.samples),
            "placebo": asdict(comparison.placebo),
            **asdict(comparison.effects),
        }
    )


def as_stored(document: Document) -> Document:
    """Through JSON, so that a page is made from exactly what the file holds."""
    return dict(json.loads(json.dumps(document)))


def profile_entry(profile: Profile) -> Document:
    house = to_tables(profile).get("house", {})
    return {"name": describe(profile), "readings": dict(profile.readings), "house": house}


def proof_entry(decision: Decision) -> Document:
    return {"players": decision.proved, "invariants": decision.invariants}


def method_entry(samples: Samples) -> Document:
    return {
        "players": samples.players,
        "policies": list(WEAKER),
        "weaker": WEAKER,
        "games": samples.games,
        "seed": SEED,
        "max_moves": limits.GAME_LENGTH,
    }


def _differences(a: Document, b: Document) -> Iterator[Document]:
    for kind, key, names in (
        ("reading", "readings", a["readings"]),
        ("house", "house", HOUSE_RULES),
    ):
        for name in names:
            if a[key].get(name) != b[key].get(name):
                yield {"kind": kind, "id": name, "a": a[key].get(name), "b": b[key].get(name)}


def _parting(witness: Witness) -> Document:
    return {
        "fields": [each._asdict() for each in witness.fields],
        "draws": dict(zip("ab", witness.draws, strict=True)),
        "because": witness.because,
    }


def _verdict(outcome: Outcome) -> Document:
    record = outcome.refutations[0].record if outcome.refutations else None
    return {"verdict": outcome.verdict, "record": record}


# The `questions` of report.json.


def ranked_questions(evidence: Evidence) -> list[Document]:
    """By effect. Of equal ones a moot question is last, and the rest keep the rulebook's order."""
    entries = [_question(evidence, question) for question in QUESTIONS.values()]
    entries.sort(key=lambda entry: (-entry["effect"]["value"], entry["moot"]))
    return [{"id": entry["id"], "rank": rank} | entry for rank, entry in enumerate(entries, 1)]


def _question(evidence: Evidence, question: Question) -> Document:
    own = evidence.profile.readings[question.id]
    decisions = {
        key: each for key, each in evidence.decisions.items() if key.question == question.id
    }
    unknown = [key for key, each in decisions.items() if each.same is None]
    effects = {
        change.reading: each
        for change, each in evidence.effects.items()
        if change.question == question.id
    }
    weightiest = max(effects.values(), key=lambda each: each.effect.value)
    return {
        "id": question.id,
        "title": asdict(question.title),
        "clause": question.clause,
        "lines": question.lines,
        "fault": question.fault,
        "readings": question.reading_ids,
        "recommended": question.recommended,
        "reading": own,
        "moot": all(each.same for each in decisions.values()),
        "effect": asdict(weightiest.effect),
        "beyond_placebo": weightiest.beyond_placebo,
        "witnesses": [
            _witness(key, each.witness) for key, each in decisions.items() if each.witness
        ],
        "same": [
            _same(key, each, evidence.causes[key]) for key, each in decisions.items() if each.same
        ],
        "unknown": list(map(_readings, unknown)),
        "not_found": [key.reading for key in unknown if key.against == own],
        "contrasts": [{"reading": reading} | asdict(each) for reading, each in effects.items()],
    }


def _readings(key: TwoReadings) -> Document:
    return {"reading": key.reading, "against": key.against}


def _witness(key: TwoReadings, witness: Witness) -> Document:
    """The header names the reading even if it is the recommended one."""
    header, *moves = witness.record
    readings = header.get("readings", {}) | {key.question: key.reading}
    return _readings(key) | {"record": [header | {"readings": readings}, *moves]}


def _same(key: TwoReadings, decision: Decision, because: dict[str, str]) -> Document:
    reasons = QUESTIONS[key.question].moot
    whys = (each.why for each in reasons if because.get(each.question) == each.reading)
    why = asdict(next(whys, say("questions.proved-same")))
    return _readings(key) | {"because": because, "why": why, "proof": proof_entry(decision)}


# The evidence as report.json. `spec/schemas/report.schema.json` describes each field.

_MOST_HEADLINES = 3


def document_of(evidence: Evidence, own_copy: Document | None) -> Document:
    questions, samples = ranked_questions(evidence), evidence.samples
    own_games = samples.by_profile[evidence.profile]
    return as_stored(
        {
            **MARK_KEY,
            "zadan": DOCUMENT_VERSION,
            "profile": profile_entry(evidence.profile),
            "answer": _answer(evidence, questions),
            "placebo": asdict(evidence.placebo),
            "method": method_entry(samples),
            "baseline": [
                {
                    "measure": name,
                    "players": players,
                    "policy": policy,
                    "value": mean_of(own_games[at]),
                }
                for name, players, policy, at in cells_of(samples)
            ],
            "questions": questions,
            "flows": list(map(_flow, evidence.flows)),
            "proofs": _proofs(evidence),
            "searches": list(map(_search, evidence.searches)),
            "findings": [{"quote": None} | each for each in load("findings")["finding"]],
            "rulebook": own_copy,
        }
    )


def _answer(evidence: Evidence, questions: list[Document]) -> Document:
    printed, game = evidence.printed, evidence.stuck_game
    never_sticks = is_proved(evidence.proof, LEGAL_MOVE.id, printed)
    return {
        "playable_as_printed": False if game else never_sticks or None,
        "record": game and game.record,
        "stuck_by": [
            question
            for question in changed_readings(printed)
            if game and QUESTIONS[question].clause in game.last_clauses
        ],
        "stuck_shares": [
            {"share": asdict(each.by_policy["sensible"]), **asdict(each)}
            for each in evidence.stuck_shares
        ],
        "recommended_is_playable": is_proved(evidence.proof, LEGAL_MOVE.id, RECOMMENDED),
        "weightiest": [each["id"] for each in questions if each["beyond_placebo"]][
            :_MOST_HEADLINES
        ],
    }


def _flow(flow: Flow) -> Document:
    return {
        "profile": describe(flow.profile),
        "readings": changed_readings(flow.profile),
        "players": flow.players,
        "arrows": flow.arrows,
        "closed": flow.is_closed,
    }


def _proofs(evidence: Evidence) -> Document:
    return {
        "players": evidence.proof.scope.players,
        "profiles": evidence.proof.scope.profiles,
        "claims": [_claim(outcome) for outcome in evidence.proof.claims],
        "limits": [
            {"id": limit.id, "verdict": limit.verdict, "record": limit.record}
            for limit in evidence.limits
        ],
    }


def _claim(outcome: Outcome) -> Document:
    return {
        "id": outcome.id,
        "verdict": outcome.verdict,
        "refutations": [
            {"readings": dict(each.readings), "part": each.part, "record": each.record}
            for each in outcome.refutations
        ],
        "proved_for_the_rest": outcome.proved_for_the_rest,
    }


def _search(exploration: Exploration) -> Document:
    profile, deadlocks = exploration.profile, exploration.deadlocks
    return {
        "profile": describe(profile),
        "readings": changed_readings(profile),
        "players": exploration.players,
        "states": exploration.states,
        "transitions": exploration.transitions,
        "complete": exploration.complete,
        "phase_steps": exploration.arrows,
        "deadlocks": {
            "verdict": deadlocks.verdict.of_a_fault,
            "count": deadlocks.count,
            "record": deadlocks.game and deadlocks.game.record,
        },
    }
