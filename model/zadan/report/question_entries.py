"""The `questions` of report.json."""

from dataclasses import asdict

from zadan.ambiguity.decisions import Decision
from zadan.ambiguity.evidence import Evidence
from zadan.ambiguity.impact import Impact
from zadan.ambiguity.questions import TwoReadings
from zadan.ambiguity.witnesses import Witness
from zadan.catalog import QUESTIONS, Question
from zadan.report.comparison_document import proof_entry
from zadan.report.outline import Document
from zadan.report.wording import say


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
        "impact": _impact(evidence.impact, question.id),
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
