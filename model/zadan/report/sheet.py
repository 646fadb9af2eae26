"""The game on one printed page, for any profile: `spec/sheet.toml`, as Markdown or as HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from zadan.catalog import Text, load
from zadan.game.profile import Profile
from zadan.report.prose import cards_in_words
from zadan.report.rendering import render
from zadan.report.rule_text import deck_of, holds, worded

_STOP = Text(".", "：")


class Item(NamedTuple):
    lead: str  # in bold, if there is one
    text: str
    cards: list[str]  # drawn beside it
    is_detail: bool  # of the item above


class Section(NamedTuple):
    title: str
    items: list[Item]
    is_numbered: bool


@dataclass(frozen=True)
class Sheet:
    language: str
    title: str
    subtitle: str
    aim: str
    players: str
    sections: list[Section]

    @property
    def html(self) -> str:
        return render("sheet.html", sheet=self)

    @property
    def markdown(self) -> str:
        blocks = [f"# {self.title}", self.aim, self.players]
        for section in self.sections:
            blocks += f"## {section.title}", "\n".join(_markdown_list(section))
        return "\n\n".join(blocks) + "\n"


def write_sheet(profile: Profile, language: str = "en") -> Sheet:
    def words(text: dict[str, str]) -> str:
        return worded(Text(**text), profile)[language]

    def item(entry: dict[str, Any]) -> Item:
        deck = deck_of(profile)
        cards = {card: deck[card] for card in entry.get("cards", ()) if deck[card]}
        lead = words(entry["lead"]) if "lead" in entry else cards_in_words(cards)[language]
        if lead and not lead.endswith("?"):
            lead = lead[0].upper() + lead[1:] + _STOP[language]
        return Item(lead, words(entry["text"]), list(cards), entry.get("is_detail", False))

    spec = load("sheet")
    sections = [
        Section(
            words(section["title"]),
            [item(entry) for entry in section["item"] if holds(entry.get("when"), profile)],
            section.get("numbered", False),
        )
        for section in spec["section"]
    ]
    head = {key: words(spec[key]) for key in ("title", "subtitle", "aim", "players")}
    return Sheet(language, sections=sections, **head)


def _markdown_list(section: Section) -> Iterator[str]:
    for number, item in enumerate(section.items, 1):
        bullet = f"{number}." if section.is_numbered else "  -" if item.is_detail else "-"
        yield f"{bullet} **{item.lead}** {item.text}" if item.lead else f"{bullet} {item.text}"
