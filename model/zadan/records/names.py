"""The players' names."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from zadan import limits
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.decorations import fold_in_place
from zadan.text.spelling import Unclear, fold, quote
from zadan.text.values import list_of

_PROSE = {"and", "of", "the", "in", "at", "for", "from", "with"}  # as in "Players of the club"
_SEPARATORS = str.maketrans("，、；;|\t“”＂", ',,,,,,"""')


def read_names(written: Any, players: Any) -> tuple[str, ...]:
    """Each name is one line of text, whatever space was in it."""
    names = tuple(list_of(written, "names", _name))
    if len(names) != players:
        raise Unclear(
            f"there are {len(names)} names for {quote(players)} players. Give one for each seat",
            f"有{len(names)}个名字，但人数是{quote(players)}。每个座位写一个名字",
        )
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise _same_name(twice)
    return names


def _name(written: Any) -> str:
    name = _one_line(written) if isinstance(written, str) else ""
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise Unclear(
            f"a name is text of 1 to {limits.NAME_LENGTH} characters, not {quote(written)}",
            f"名字要有1到{limits.NAME_LENGTH}个字，不能是{quote(written)}",
        )
    return name


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _same_name(name: str) -> Unclear:
    return Unclear(
        f"two players are called {quote(name)}. Give each a name of its own",
        f"有两位玩家都叫{quote(name)}。请用不同的名字",
    )


def seat_of(name: str, names: Sequence[str]) -> int:
    """Letter case and width matter only between two names that differ in nothing else."""
    if name in names:
        return names.index(name)
    for spell in (_one_line, lambda text: fold(_one_line(text))):
        seats = [seat for seat, each in enumerate(names) if spell(each) == spell(name)]
        if len(seats) == 1:
            return seats[0]
    raise no_such_player(name, names)


def no_such_player(name: str, names: Sequence[str]) -> Unclear:
    return Unclear(
        f"no player is called {quote(name)}. The players are {', '.join(names)}",
        f"没有叫{quote(name)}的玩家。玩家是：{'、'.join(names)}",
    )


def typed_cells(text: str) -> list[str]:
    """The values after `players`. Commas part them; if there are none, spaces do."""
    text = re.split(r"\s[#＃]", text, maxsplit=1)[0].translate(_SEPARATORS).rstrip("。, ")
    if len(text) > 2 * limits.NAME_LENGTH * MOST_SEATS:
        return [text]
    text = re.sub(r"(?<=\S),? and (?=[^,]*$)", ",", text)
    cells = [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), [])]
    cells = [cell for cell in cells if cell]
    if len(cells) != 1:
        return cells
    words = cells[0].replace(",", " ").split()
    return words if _PROSE.isdisjoint(words) else cells


class TypedNames:
    """Finds the names in folded lines, where nothing marks their end."""

    def __init__(self, names: Sequence[str], move_words: str) -> None:
        self.names = names
        folded = [fold_in_place(name).rstrip(".") or name for name in names]
        if twice := next((name for name in folded if folded.count(name) > 1), None):
            raise _same_name(twice)
        longest_first = sorted(range(len(names)), key=lambda seat: -len(folded[seat]))
        either = "|".join(f"(?P<seat{seat}>{_pattern(names[seat])})" for seat in longest_first)
        self._any = re.compile(rf"(?<![a-z\d])(?:{either})(?![a-z\d])")
        self._mover = re.compile(rf"(?:{either})(?![a-z\d])(?=[\s\"|,;:*_-]*(?:{move_words}))")

    def mover_at(self, folded: str, start: int) -> re.Match[str] | None:
        return self._mover.match(folded, start)

    def split_off(self, folded: str, is_sure: bool) -> tuple[int, str] | None:
        """The seat that a line starts with, and the rest. Unless `is_sure`, a move must follow."""
        match = self._mover.match(folded) or (is_sure and self._any.match(folded))
        return (_seat_in(match), folded[match.end() :]) if match else None

    def as_seats(self, folded: str) -> str:
        return self._any.sub(lambda match: f" {_seat_in(match)} ", folded)


def _pattern(name: str) -> str:
    """A full stop at its end may have been the sentence's."""
    pattern = r"\s+".join(map(re.escape, fold_in_place(name).split()))
    return pattern + "?" * (len(name) > 1 and name.endswith("."))


def _seat_in(match: re.Match[str]) -> int:
    return int(str(match.lastgroup).removeprefix("seat"))


def is_a_count(cell: str) -> bool:
    return cell in map(str, range(FEWEST_SEATS, MOST_SEATS + 1))
