"""Filling in the templates of the pages, with Jinja2.

Every value is escaped for its format, HTML or Markdown. A `Text` goes into HTML in both languages,
of which the style sheet hides one, and into Markdown in English.
"""

import html
import math
import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from zadan.catalog import Text, load
from zadan.game.words import CARDS
from zadan.output import MARK
from zadan.records.notation import to_notation
from zadan.report import effect_words, prose
from zadan.report.prose import card_name, listed, say
from zadan.report.rule_text import worded
from zadan.report.stories import story_of_record
from zadan.text.spelling import printable

_TEMPLATES = Path(__file__).with_name("templates")
# Also what a code host would turn into a link: `https://…`, `www.…` and `name@…`.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~#$@]|(?<=\w):(?=\S)|(?<=www)\.")
_BOTH = Markup('<span lang="en">{}</span><span lang="zh">{}</span>')
_MOST_AT_A_ROUND_TABLE = 6


def render(template: str, /, **values: Any) -> str:
    return _environment(template.endswith(".html")).get_template(template).render(values)


@cache
def _environment(is_html: bool) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=is_html,
        finalize=_as_html if is_html else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["verbatim"] = Markup
    environment.globals |= {
        "mark": MARK,
        "say": say,
        "listed": listed,
        "worded": worded,
        "figures": prose,
        "play": effect_words,
        "notation": to_notation,
        "story_of": story_of_record,
        "table_words": _table_words(),
        "seat_position": _seat_position,
    }
    return environment


def _as_html(value: Any) -> Any:
    if isinstance(value, Text):
        return _BOTH.format(printable(value.en), printable(value.zh))
    return printable(value) if type(value) is str else value


def _as_markdown(value: Any) -> Any:
    """Markdown's counterpart of autoescape. `Markup` is left as it is."""
    if isinstance(value, Markup):
        return value
    text = printable(value.en if isinstance(value, Text) else str(value))
    escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", html.escape(text, quote=False))
    return escaped.replace("\n", " ")


def _table_words() -> dict[str, Text]:
    """The words that change as the reader steps, by the keys that frames use."""
    says = [key for key in load("report/table") if key.startswith("says-")]
    words = {key.removeprefix("says-"): say(f"table.{key}") for key in says}
    words |= {card: card_name(card) for card in CARDS}
    return words | {
        "no-egg": say("table.no-egg"),
        "unnoted": say("table.unnoted"),
        "": Text("", ""),
    }


def _seat_position(seat: int, players: int) -> str:
    """From -1 to 1 across and down. Seat 0 is nearest the reader, and seat 1 on its right."""
    angle = 2 * math.pi * seat / players
    across, down = round(math.sin(angle), 2), round(math.cos(angle), 2)
    if players > _MOST_AT_A_ROUND_TABLE and across:
        # Down the two sides of a long table, which fits a phone.
        place, places = min(seat, players - seat), (players - 1) // 2
        across, down = math.copysign(1, across), round(1 - 2 * (place - 1) / (places - 1), 2)
    return f"--x:{across + 0:g};--y:{down + 0:g}"
