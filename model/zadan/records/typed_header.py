"""A header of the typed notation: its `players` line, and its settings."""

import re

from zadan.catalog import CLAUSES
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.profile import HOUSE_RULES, read_readings
from zadan.game.profile_file import NAMED
from zadan.records.names import TypedNames, is_a_count, read_names, typed_cells
from zadan.records.parse import read_header
from zadan.records.typed_lines import TypedLine, with_seats
from zadan.records.typed_words import TYPED_MOVES, card_counts, number, only, pairs, set_once
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.spelling import fold, spelled
from zadan.text.values import whole_number

_BEFORE_THE_NAMES = re.compile(
    r"""(?: (?P<count>\d+|[二两三四五六七八九十]) [\s",;|个名位]* (?:players|人局?|玩家)
          | (?:players|names|玩家人数|人数|玩家) (?P<number>[\s:=]*\d+(?:人|\s*:|(?=\s*\()))?
        ) ["*]* [\s:=]*""",
    re.VERBOSE,
)
_MOVE_WORDS = "|".join(TYPED_MOVES)


def header_of(line: TypedLine) -> Line:
    """`players 3`, `3 players`, `players Ann, Bo, Cy` or `players 3: Ann, Bo, Cy`"""
    values = line.words[1:]
    is_counted, names = _names(line)
    if len(values) == 1 or len(names) < FEWEST_SEATS:
        names, players = [], number(only(values, "players"))
    elif is_counted:
        players = number(values[0])
    elif is_a_count(fold(names[0])):
        names, players = names[1:], number(values[0])
    else:
        players = len(names)
    header: Line = {"zadan": FORMAT_VERSION}
    header["players"] = whole_number(players, "players", (FEWEST_SEATS, MOST_SEATS))
    if names:
        header["names"] = list(read_names(names, players))
    return header


def _names(line: TypedLine) -> tuple[bool, list[str]]:
    """Whether their number stands before them, and the names as they were written."""
    start = _BEFORE_THE_NAMES.match(line.text.folded)
    if start is None:
        return False, []
    is_counted, rest = start.lastgroup is not None, line.text.written[start.end() :].rstrip()
    if is_counted and fold(rest[:1] + rest[-1:]) == "()":
        rest = rest[1:-1]
    return is_counted, typed_cells(rest)


def names_in(header: Line) -> TypedNames | None:
    return TypedNames(header["names"], _MOVE_WORDS) if "names" in header else None


def add_setting(header: Line, line: TypedLine, names: TypedNames | None) -> None:
    """The header changes only if the setting can be read."""
    keyword, *words = line.words
    changed = {key: each.copy() if type(each) is dict else each for key, each in header.items()}
    match line.keyword:
        case "title":
            text = line.text.written.partition("#")[0]
            set_once(changed, "title", "".join(text.split(None, 1)[1:]).strip())
        case "clauses":
            set_once(changed, "clauses", [spelled(word, CLAUSES, "clause") for word in words])
        case "names":
            set_once(changed, "names", list(read_names(_names(line)[1], header["players"])))
        case "first":
            words = with_seats(line, keyword, names) if names else words
            set_once(changed, "first", number(only(words, "first")))
        case "scores":
            set_once(changed, "scores", [number(word) for word in words])
        case "profile":
            set_once(changed, "profile", spelled(only(words, "profile"), NAMED, "profile"))
        case "reading":
            for question, reading in pairs(words, "tie=shared-win"):
                for key, value in read_readings({question: reading}).items():
                    set_once(changed.setdefault("readings", {}), key, value)
        case rule:
            is_counts = HOUSE_RULES[str(rule)].counts_cards
            given = card_counts(words) if is_counts else number(only(words, str(rule)))
            set_once(changed.setdefault("house", {}), str(rule), given)
    # Fail at this line, not at the header's first. Scores must wait: a target may follow.
    read_header(changed | {"scores": None})
    header.update(changed)
