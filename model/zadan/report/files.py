"""The report's three files, made from the document that report.json holds and from `spec/` alone.

So a change of wording or layout can be tried on a saved report.json, with no tool run again.
"""

import json
from dataclasses import replace
from typing import Any

from zadan.claims.registry import CLAIM_PROSE, LIMIT_PROSE
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import profile_text
from zadan.output import MARK
from zadan.report import outline, own_copy, summaries
from zadan.report.outline import Document
from zadan.report.phase_diagram import phase_mermaid, phase_svg
from zadan.report.picks import picks_of
from zadan.report.prose import house_in_words
from zadan.report.rendering import render
from zadan.report.rule_text import reading_of


def report_files(document: Document) -> dict[str, str]:
    """By file name."""
    values = _values(document)
    return {
        "report.html": render("report.html", **values),
        "report.md": f"<!-- {MARK} -->\n" + render("report.md", **values),
        "report.json": json.dumps(document, indent=1, ensure_ascii=False) + "\n",
    }


def _values(document: Document) -> dict[str, Any]:
    topics, findings = outline.topics_of(document), outline.findings_of(document)
    topic_of = {topic.question.id: topic for topic in topics}
    copy, profile = document["rulebook"], outline.profile_of(document["profile"])
    return {
        "report": document,
        "answer": summaries.answer_of(document),
        "topics": topics,
        "topic_of": topic_of,
        "headlines": list(summaries.headlines(document)),
        "findings": findings,
        "searches": list(summaries.dead_ends(document)),
        "stuck_shares": list(summaries.stuck_shares(document)),
        "proof_scope": summaries.proof_scope(document),
        "usual_length": summaries.usual_length(document),
        "methods": list(summaries.methods_of(document)),
        "copy": own_copy.marked_lines(copy, topics, findings) if copy else [],
        "cautions": list(own_copy.cautions(copy)) if copy else [],
        "picks": picks_of(profile),
        "house": house_in_words(profile),
        "house_toml": profile_text(replace(profile, readings={})).removeprefix(
            profile_text(RECOMMENDED)
        ),
        "diagrams": list(summaries.diagrams_of(document)),
        "claims": CLAIM_PROSE,
        "limits": LIMIT_PROSE,
        "sources": list(outline.SOURCES.values()),
        "cited_lines": outline.cited_lines,
        "reading_of": reading_of,
        "phase_svg": phase_svg,
        "phase_mermaid": phase_mermaid,
    }
