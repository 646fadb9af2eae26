"""The evidence as report.json. `spec/schemas/report.schema.json` describes each field."""

import json
from dataclasses import asdict

from zadan.ambiguity.changes import changes_to
from zadan.ambiguity.evidence import SEARCH_PLAYERS, Evidence
from zadan.ambiguity.impact import POLICY, SEED, Impact
from zadan.ambiguity.witnesses import mootness
from zadan.catalog import QUESTIONS, load
from zadan.game.profile import RECOMMENDED, Profile, changed_readings, to_tables
from zadan.game.profile_file import describe, load_profile
from zadan.graphs.results import Exploration
from zadan.prover.results import Outcome
from zadan.prover.scope import includes
from zadan.report.outline import Document

REPORT_VERSION = 1
_MOST_HEADLINES = 3


def document_of(evidence: Evidence, asked: Profile, own_copy: Document | None) -> Document:
    """`asked` is the profile as the user gave it, with its house rules."""
    impact = evidence.impact
    ranked = sorted(QUESTIONS, key=lambda each: -_impact(impact, each)["weight"]["value"])
    document = {
        "zadan": REPORT_VERSION,
        "profile": {
            "name": describe(evidence.profile),
            "readings": dict(asked.readings),
            "house": to_tables(asked).get("house", {}),
        },
        "answer": _answer(evidence, ranked),
        "questions": [_question(evidence, *each) for each in enumerate(ranked, 1)],
        "sampling": {
            "policy": POLICY,
            "games": impact.games,
            "seed": SEED,
            "baselines": list(map(asdict, impact.baselines)),
        },
        "proofs": _proofs(evidence),
        "searches": [_search(*each) for each in evidence.searches.items()],
        "findings": [{"quote": None} | each for each in load("findings")["finding"]],
        "rulebook": own_copy,
    }
    # Through JSON, so that the pages are made from exactly what the file holds.
    return dict(json.loads(json.dumps(document)))


def _answer(evidence: Evidence, ranked: list[str]) -> Document:
    printed = load_profile("as-printed")
    deadlocks = evidence.searches[printed].deadlocks
    last_clauses = deadlocks.game.moves[-1].clauses if deadlocks.game else ()
    outcomes = {outcome.id: outcome for outcome in evidence.proof.claims}
    weighty = [each for each in ranked if _impact(evidence.impact, each)["weight"]["low"] > 0]
    return {
        "playable_as_printed": {"found": False, "none": True}.get(deadlocks.verdict),
        "record": deadlocks.game and deadlocks.game.record,
        "stuck_by": [
            question
            for question in changed_readings(printed)
            if QUESTIONS[question].clause in last_clauses
        ],
        "stuck_shares": [
            {"players": players, "share": asdict(share)}
            for players, share in evidence.stuck_as_printed.items()
        ],
        "recommended_is_playable": _holds_as_recommended(outcomes["legal-move"]),
        "weightiest": weighty[:_MOST_HEADLINES],
    }


def _holds_as_recommended(outcome: Outcome) -> bool:
    fails = any(includes(each.readings, RECOMMENDED.readings) for each in outcome.refutations)
    return outcome.verdict == "proved" or (outcome.proved_for_the_rest and not fails)


def _question(evidence: Evidence, rank: int, name: str) -> Document:
    profile, question = evidence.profile, QUESTIONS[name]
    changes = [change for change in changes_to(profile) if change.question == question.id]
    searched = {
        key.reading: evidence.witnesses[key] for key in changes if key in evidence.witnesses
    }
    return {
        "id": question.id,
        "rank": rank,
        "title": asdict(question.title),
        "clause": question.clause,
        "lines": question.lines,
        "fault": question.fault,
        "readings": question.reading_ids,
        "recommended": question.recommended,
        "reading": profile.readings[question.id],
        "moot": any(profile.readings[each.question] == each.reading for each in question.moot),
        "witnesses": [witness._asdict() for witness in searched.values() if witness],
        "same": [
            {"reading": change.reading, "because": same.because, "why": asdict(same.why)}
            for change in changes
            if (same := mootness(profile, *change))
        ],
        "not_found": [reading for reading, witness in searched.items() if witness is None],
        "impact": _impact(evidence.impact, name),
    }


def _impact(impact: Impact, question: str) -> Document:
    readings: list[Document] = [
        {
            "reading": change.reading,
            "weight": asdict(impact.weight(change)),
            "tables": list(map(asdict, tables)),
        }
        for change, tables in impact.tables.items()
        if change.question == question
    ]
    weight = max((each["weight"] for each in readings), key=lambda each: each["value"])
    return {"weight": weight, "readings": readings}


def _proofs(evidence: Evidence) -> Document:
    return {
        "players": evidence.scope.players,
        "profiles": evidence.scope.profiles,
        "claims": [_claim(outcome) for outcome in evidence.proof.claims],
        "limits": [
            {
                "id": limit.id,
                "verdict": limit.verdict,
                "record": limit.record,
            }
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


def _search(profile: Profile, exploration: Exploration) -> Document:
    deadlocks = exploration.deadlocks
    return {
        "profile": describe(profile),
        "readings": changed_readings(profile),
        "players": SEARCH_PLAYERS,
        "states": exploration.states,
        "transitions": exploration.transitions,
        "complete": exploration.complete,
        "phase_steps": exploration.arrows,
        "deadlocks": {
            "verdict": deadlocks.verdict,
            "count": deadlocks.count,
            "record": deadlocks.game and deadlocks.game.record,
        },
    }
