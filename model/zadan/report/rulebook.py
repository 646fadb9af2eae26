"""A complete rulebook for one profile, in Markdown: each clause, then its chosen readings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from zadan.catalog import CLAUSES, QUESTIONS, Clause, Question, Reading, Text, load
from zadan.game.profile import Profile
from zadan.game.words import CARDS, CARDS_ZH
from zadan.report.rulebook_facts import facts_of

LANGUAGES = ("en", "zh")

Entry = dict[str, Any]


@dataclass(frozen=True)
class Rule:
    number: str
    clause: Clause
    readings: tuple[tuple[Question, Reading], ...]
    text: str


@dataclass(frozen=True)
class Rulebook:
    rules: tuple[Rule, ...]
    markdown: str


def write_rulebook(profile: Profile, language: str = "en") -> Rulebook:
    return _Writer(profile, language).rulebook()


class _Writer:
    def __init__(self, profile: Profile, language: str) -> None:
        self.profile = profile
        self.language = language
        self.facts = facts_of(profile)
        self.spec = load("rulebook")
        self.words: dict[str, str] = {
            key: text[language] for key, text in self.spec["words"].items()
        }

    def rulebook(self) -> Rulebook:
        rules: list[Rule] = []
        blocks = [f"# {self.words['title']}", *self.prose(self.spec["overview"])]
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
        return Rulebook(tuple(rules), "\n\n".join(blocks) + "\n")

    def rules(self, chapter: int, clause_ids: Iterable[str]) -> Iterator[Rule]:
        clauses = (CLAUSES[each] for each in clause_ids if self.can_apply(each))
        for number, clause in enumerate(clauses, 1):
            readings = self.readings(clause.id)
            parts = [self.edited(clause.id, clause.text)]
            parts += (self.edited(f"{key.id}={each.id}", each.text) for key, each in readings)
            if clause.id in self.spec["listed_clauses"]:
                text = f"{parts[0]}\n\n" + "\n".join(f"- {part}" for part in parts[1:])
            else:
                text = self.words["space"].join(parts)
            yield Rule(f"{chapter}.{number}", clause, readings, text)

    def can_apply(self, clause: str) -> bool:
        needed = self.spec["needs"]["clause"].get(clause)
        if needed and needed not in self.facts:
            return False
        # A clause whose questions are all moot is about something that never happens.
        has_questions = any(question.clause == clause for question in QUESTIONS.values())
        return bool(self.readings(clause)) or not has_questions

    def readings(self, clause: str) -> tuple[tuple[Question, Reading], ...]:
        closing = self.spec["closing_questions"]
        return tuple(
            (question, reading)
            for question in sorted(QUESTIONS.values(), key=lambda each: each.id in closing)
            for reading in question.readings
            if question.clause == clause and f"{question.id}={reading.id}" in self.facts
        )

    def in_force(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            when, unless = entry.get("when", ()), entry.get("unless", ())
            if self.facts.issuperset(when) and self.facts.isdisjoint(unless):
                yield entry

    def prose(self, entries: Iterable[Entry]) -> list[str]:
        return [entry["text"][self.language] for entry in self.in_force(entries)]

    def edited(self, name: str, original: Text) -> str:
        text = original[self.language]
        for edit in self.in_force(each for each in self.spec["edit"] if each["of"] == name):
            new = edit["new"][self.language].format(**self.house()) if "new" in edit else ""
            text = text.replace(edit["old"][self.language], new) if "old" in edit else new
        return text

    def house(self) -> dict[str, object]:
        deck = self.profile.deck or {}
        names = dict(zip(CARDS, CARDS_ZH if self.language == "zh" else CARDS, strict=True))
        cards = self.words["comma"].join(
            self.words["card-count"].format(card=names[card], count=count)
            for card, count in deck.items()
        )
        return {"target": self.profile.target, "total": sum(deck.values()), "cards": cards}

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
