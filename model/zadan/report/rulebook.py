"""A complete rulebook for one profile, in Markdown: each clause, then its chosen readings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from zadan.catalog import CLAUSES, QUESTIONS, Clause, Question, Reading, Text, load
from zadan.game.profile import Profile
from zadan.report.rule_text import clause_applies, comes_up, holds, reading_of, worded

LANGUAGES = ("en", "zh")


@dataclass(frozen=True)
class Rule:
    number: str
    clause: Clause
    readings: tuple[tuple[Question, Reading], ...]
    text: str


@dataclass(frozen=True)
class Rulebook:
    rules: tuple[Rule, ...]
    warnings: tuple[str, ...]
    markdown: str


def write_rulebook(profile: Profile, language: str = "en") -> Rulebook:
    return _Writer(profile, language).rulebook()


class _Writer:
    def __init__(self, profile: Profile, language: str) -> None:
        self.profile = profile
        self.language = language
        self.spec = load("rulebook")
        self.words: dict[str, str] = {
            key: text[language] for key, text in self.spec["words"].items()
        }

    def rulebook(self) -> Rulebook:
        rules: list[Rule] = []
        blocks = [f"# {self.words['title']}", *self.prose(self.spec["overview"])]
        warnings = tuple(self.prose(self.spec["warning"]))
        blocks += (f"> **{self.words['warning']}** {text}" for text in warnings)
        for number, chapter in enumerate(self.spec["chapter"], 1):
            own = list(self.rules(number, chapter["clauses"]))
            rules += own
            blocks.append(f"## {number}. {chapter['title'][self.language]}")
            blocks += self.prose(chapter.get("lead", ()))
            blocks += map(self.paragraph, own)
            blocks += (f"> {text}" for text in self.prose(chapter.get("example", ())))
        blocks += self.table("summary", self.prose(self.spec["summary"]))
        blocks += self.table("choices", self.choice_rows(rules))
        blocks += self.table("index", map(_index_row, rules))
        return Rulebook(tuple(rules), warnings, "\n\n".join(blocks) + "\n")

    def rules(self, chapter: int, clause_ids: Iterable[str]) -> Iterator[Rule]:
        clauses = (CLAUSES[each] for each in clause_ids if clause_applies(each, self.profile))
        for number, clause in enumerate(clauses, 1):
            readings = self.readings(clause.id)
            texts = (clause.text, *(reading.text for _, reading in readings))
            parts = [worded(text, self.profile)[self.language] for text in texts]
            if clause.id in self.spec["listed_clauses"]:
                text = f"{parts[0]}\n\n" + "\n".join(f"- {part}" for part in parts[1:])
            else:
                text = self.words["space"].join(parts)
            yield Rule(f"{chapter}.{number}", clause, readings, text)

    def readings(self, clause: str) -> tuple[tuple[Question, Reading], ...]:
        closing = self.spec["closing_questions"]
        return tuple(
            (question, reading_of(question.id, self.profile.readings[question.id]))
            for question in sorted(QUESTIONS.values(), key=lambda each: each.id in closing)
            if question.clause == clause and comes_up(question, self.profile)
        )

    def prose(self, entries: Iterable[dict[str, Any]]) -> list[str]:
        return [
            worded(Text(**entry["text"]), self.profile)[self.language]
            for entry in entries
            if holds(entry.get("when"), self.profile)
        ]

    def paragraph(self, rule: Rule) -> str:
        # Chinese needs the space too: Markdown ends no bold between punctuation and a letter.
        title = rule.clause.title[self.language]
        return f"**{rule.number} {title}{self.words['stop']}** {rule.text}"

    def choice_rows(self, rules: Iterable[Rule]) -> Iterator[str]:
        for rule in rules:
            for question, reading in rule.readings:
                answer = reading.label[self.language]
                if reading.id != question.recommended:
                    label = question.readings[0].label[self.language]
                    answer = f"**{answer}**{self.words['departs'].format(label=label)}"
                title = question.title[self.language]
                yield f"{rule.number} | {title} | {answer} | `{question.id}={reading.id}`"

    def table(self, name: str, rows: Iterable[str]) -> list[str]:
        columns = self.words[f"{name}-columns"]
        lines = [columns, " | ".join("---" for _ in columns.split("|")), *rows]
        lead = [self.words[f"{name}-lead"]] if f"{name}-lead" in self.words else []
        return [f"## {self.words[name]}", *lead, "\n".join(f"| {line} |" for line in lines)]


def _index_row(rule: Rule) -> str:
    lines = ", ".join(map(str, rule.clause.lines))
    return f"{rule.number} | `{rule.clause.id}` | {rule.clause.section} | {lines}"
