"""The data in `spec/`: clauses, questions and their readings, in both languages."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout keeps it at the top.
SPEC = _PACKAGE / "_spec" if (_PACKAGE / "_spec").is_dir() else _PACKAGE.parents[1] / "spec"


@dataclass(frozen=True)
class Text:
    en: str
    zh: str

    def __getitem__(self, language: str) -> str:
        return {"en": self.en, "zh": self.zh}[language]


@dataclass(frozen=True)
class Clause:
    id: str
    section: str
    lines: tuple[int, ...]
    title: Text
    text: Text

    @property
    def citation(self) -> str:
        """As messages show it: `swap-once (游戏进行 3.B, L38)`."""
        return f"{self.id} ({self.section}, {', '.join(f'L{line}' for line in self.lines)})"


@dataclass(frozen=True)
class Reading:
    id: str
    label: Text
    text: Text


@dataclass(frozen=True)
class Moot:
    """Under this reading of another question, a question never comes up."""

    question: str
    reading: str
    why: Text


@dataclass(frozen=True)
class Question:
    id: str
    clause: str
    lines: tuple[int, ...]
    fault: str
    title: Text
    problem: Text
    why: Text
    readings: tuple[Reading, ...]
    moot: tuple[Moot, ...]

    @property
    def reading_ids(self) -> list[str]:
        return [reading.id for reading in self.readings]

    @property
    def recommended(self) -> str:
        return self.readings[0].id

    @property
    def field(self) -> str:
        """The field of `Rules` that holds this question's reading."""
        return self.id.replace("-", "_")

    def is_moot_under(self, readings: Mapping[str, str]) -> bool:
        return any(readings[each.question] == each.reading for each in self.moot)


@cache
def load(name: str) -> dict[str, Any]:
    """The contents of `spec/NAME.toml`."""
    return tomllib.loads((SPEC / f"{name}.toml").read_text(encoding="utf-8"))


def _clause(entry: dict[str, Any]) -> Clause:
    title, text = Text(**entry["title"]), Text(**entry["text"])
    return Clause(entry["id"], entry["section"], tuple(entry["lines"]), title, text)


def _question(entry: dict[str, Any]) -> Question:
    return Question(
        id=entry["id"],
        clause=entry["clause"],
        lines=tuple(entry["lines"]),
        fault=entry["fault"],
        title=Text(**entry["title"]),
        problem=Text(**entry["problem"]),
        why=Text(**entry["why"]),
        readings=tuple(
            Reading(each["id"], Text(**each["label"]), Text(**each["text"]))
            for each in entry["reading"]
        ),
        moot=tuple(
            Moot(each["question"], each["reading"], Text(**each["why"]))
            for each in entry.get("moot", ())
        ),
    )


CLAUSES = {entry["id"]: _clause(entry) for entry in load("clauses")["clause"]}
QUESTIONS = {entry["id"]: _question(entry) for entry in load("questions")["question"]}
# The rules know a clause by its place in this list.
CLAUSE_IDS: tuple[str, ...] = tuple(CLAUSES)


def reading_number(question: str, reading: str) -> int:
    """How the rules know a reading: its place among its question's, so 0 is the recommended."""
    return QUESTIONS[question].reading_ids.index(reading)
