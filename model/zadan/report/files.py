"""The report's three files, from the document that report.json holds."""

import json
from typing import Any

from zadan.catalog import QUESTIONS
from zadan.claims.prose import CLAIM_PROSE, LIMIT_PROSE
from zadan.game.profile import Profile
from zadan.game.profile_file import profile_text
from zadan.records.notation import to_notation
from zadan.report import figures, margins, outline, searches, summaries
from zadan.report.outline import Document
from zadan.report.phase_diagram import phase_mermaid, phase_svg
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of
from zadan.report.stories import story_of_record


def report_files(document: Document) -> dict[str, str]:
    """By file name."""
    values = _values(document)
    return {
        "report.html": render("report.html", **values),
        "report.md": render("report.md", **values),
        "report.json": json.dumps(document, indent=1, ensure_ascii=False) + "\n",
    }


def _values(document: Document) -> dict[str, Any]:
    topics, findings = outline.topics_of(document), outline.findings_of(document)
    topic_of = {topic.question.id: topic for topic in topics}
    copy, house = document["rulebook"], document["profile"]["house"]
    return {
        "report": document,
        "answer": summaries.answer_of(document),
        "topics": topics,
        "topic_of": topic_of,
        "headlines": list(summaries.headlines(document, topic_of)),
        "findings": findings,
        "searches": list(searches.telling_searches(document)),
        "proof_scope": summaries.proof_scope(document),
        "usual_length": summaries.usual_length(document),
        "methods": list(summaries.methods_of(document)),
        "copy": margins.marked_lines(copy, topics, findings) if copy else [],
        "cautions": list(margins.cautions(copy)) if copy else [],
        "house_toml": profile_text(Profile(**house)).removeprefix(profile_text(Profile())),
        "diagrams": list(searches.diagrams_of(document)),
        "questions": QUESTIONS,
        "claims": CLAIM_PROSE,
        "limits": LIMIT_PROSE,
        "figures": figures,
        "cited_lines": outline.cited_lines,
        "reading_of": reading_of,
        "story_of": story_of_record,
        "phase_svg": phase_svg,
        "phase_mermaid": phase_mermaid,
        "notation": to_notation,
    }
