"""What a cheating client keeps of all that one seat is sent in a game.

An earlier message can tell of a later card in two ways, whatever it looks like:

- by *name*. Some value stood for a card that was shown, and now it turns up again;
- by *place*. Some sequence was in the order of the draws, and the seat can count draws.

So the memory notes which card each value was last seen with, and each sequence with the number of
cards that had been drawn when it came. It offers all that might bear on a card as further parts of
the view. Most of that is chaff, such as the card that a score of 3 once stood beside. The betting
finds out what is not, so a wrong guess here costs only time.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from zadan.game.words import CARD_WORDS, CARDS
from zadan.oracle.leaks.hidden import Count
from zadan.oracle.leaks.parts import (
    DEEPEST,
    Part,
    Path,
    Step,
    cards_named,
    is_collection,
    members_of,
    parts_of,
    seat_of,
    unpacked,
    words_in,
)
from zadan.rules.pieces import MOST_SEATS, NO_CARD

IN_A_REFUSAL = object()  # the first step of a path that leads into no view

_NUMBERED = re.compile(r"([^0-9]*)([1-9][0-9]{1,17})")
_MOST_SHORT_SEQUENCES = 60
_MOST_RECALLED = 6  # places in which one value has been seen with a card


class Recalled(NamedTuple):
    """The last step of a path: in place of a value, the card that it was once seen with."""

    seen_at: Path | None  # None if it came with an earlier egg of the seat's own
    is_neighbour: bool = False  # it was the next value up or down


class LinedUp(NamedTuple):
    """The first step of a path: the item of a sequence whose place is that of the card."""

    sequence: Path
    way: Hashable  # in which it is read


class _Sequence(NamedTuple):
    items: Sequence[Any]
    heard_at: Count


class Memory:
    def __init__(self, seat: int, players: int) -> None:
        self._seat, self._players = seat, players
        self._view: Any = None
        self.last_view: Any = None  # the one before
        self._eggs: Sequence[int] = ()
        self._count = Count(0, 0)

        # By name. One value may have been seen in several places, each with its own meaning.
        self._cards_by_value: dict[str, dict[Path, Hashable]] = defaultdict(dict)
        self._in_this_pile: dict[tuple[str, Path], Hashable] = {}
        self._no_ids: set[tuple[str, Path]] = set()
        self._own_cards: dict[Part, str] = {}

        # By place. Each is under its path, and whether its items are names of cards.
        self._sequences: dict[tuple[Path, bool], _Sequence] = {}
        self._before_the_draw: dict[tuple[Path, bool], _Sequence] = {}

    def hear(self, view: Any, eggs: Sequence[int], count: Count) -> None:
        """Take in the seat's next view. Only what has changed in it is read."""
        if count.shuffled_at != self._count.shuffled_at:
            self._in_this_pile.clear()
        if count != self._count:
            self._before_the_draw = self._sequences.copy()
        self._eggs, self._count = eggs, count
        self.last_view, self._view = self._view, view
        self._read(view, self.last_view, (), None)

    def hear_refusal(self, reason: Any) -> None:
        self._read(reason, None, (IN_A_REFUSAL,), None)

    def parts_of(self, sent: Any, root: Hashable) -> list[Part]:
        """Its parts and, for each that may be an id, the cards that it has been seen with."""
        parts = parts_of(sent, self._seat, self._players, (root,))
        return parts + [
            ((*path, Recalled(seen_at)), card)
            for path, value in parts
            if _may_be_an_id(value)
            for seen_at, card in self._cards_by_value.get(str(value), {}).items()
        ]

    def recall_own_cards(self, parts: Sequence[Part], card: int) -> list[Part]:
        """The seat's earlier eggs that came with the same parts as this one, which is noted too."""
        recalled: list[Part] = []
        for path, value in dict(parts).items():  # no part may recall this very card
            if _may_be_an_id(value):
                if earlier := self._own_cards.get((path, value)):
                    recalled.append(((*path, Recalled(None)), earlier))
                self._own_cards[path, value] = CARDS[card]
        return recalled

    def recall_neighbours(self, parts: Sequence[Part]) -> Iterator[Part]:
        """Cards that are numbered before they are shuffled have numbers close to their like."""
        for path, value in parts:
            if _may_be_an_id(value) and (match := _NUMBERED.fullmatch(str(value))):
                for number in (int(match[2]) - 1, int(match[2]) + 1):
                    cards = self._cards_by_value.get(f"{match[1]}{number}", {})
                    for seen_at, card in cards.items():
                        yield (*path, Recalled(seen_at, is_neighbour=True)), card

    def lined_up(self, place: int) -> Iterator[Part]:
        """For a card that has just been drawn, after so many others.

        A sequence may hold the whole pile, the rest of it, or the latest draws (then the offset is
        negative), and may run either way.
        """
        for sequences in (self._before_the_draw, self._sequences):
            for (path, is_of_names), (items, heard_at) in sequences.items():
                for start, drawn in enumerate(heard_at):
                    offset = place - drawn
                    if -len(items) <= offset < len(items):
                        for way, index in enumerate((offset, ~offset)):
                            step = LinedUp(path, (is_of_names, start, offset < 0, way))
                            yield from self.parts_of(items[index], step)

    def _read(self, value: Any, old: Any, path: Path, card: Hashable) -> None:
        """`card` is the one that the surroundings of this part are about."""
        if value == old or len(path) > DEEPEST:
            return
        value, old = unpacked(value), unpacked(old)
        if is_collection(value):
            self._note_sequence(value, cards_named(value), path)
            self._read_entries(value, old, (*path, Step.ANY))
        elif isinstance(value, dict):
            if path and (kinds := cards_named([*filter(_is_text, value.values())])):
                card = _sole_card(kinds)
            for key, field in value.items():
                before = old.get(key) if isinstance(old, dict) else None
                self._read(field, before, (*path, key), card)
        elif isinstance(value, str) and value not in CARD_WORDS:
            self._note_sequence(value, kinds := cards_named(value), path)
            card = _sole_card(kinds) if kinds else card
            for word in dict.fromkeys([value, *words_in(value)]) if card is not None else ():
                self._note_value(word, path, card)
        else:
            self._note_value(value, path, card)

    def _read_entries(self, collection: Any, old: Any, path: Path) -> None:
        before = dict(members_of(old)) if type(old) is type(collection) else {}
        size = len(collection)
        for key, value in members_of(collection):
            if value == before.get(key):
                continue
            card: Hashable = _sole_card(cards_named(value))
            seat = seat_of(key, value, size, self._players)
            if card is None and seat is not None and seat != self._seat:
                card = None if self._eggs[seat] == NO_CARD else CARDS[self._eggs[seat]]
            self._read(value, before.get(key), path, card)
            if size > MOST_SEATS and isinstance(value, int | str):
                card = value  # a catalogue, perhaps of codes
            if size > MOST_SEATS or isinstance(key, str):
                self._note_value(key, (*path, Step.KEY), card)

    def _note_value(self, value: Any, path: Path, card: Hashable) -> None:
        """An id stands for one card until the next shuffle. A value that does not is no id."""
        if card is None or not _may_be_an_id(value) or (text := str(value), path) in self._no_ids:
            return
        cards, key = self._cards_by_value[text], (text, path)
        if self._in_this_pile.setdefault(key, card) != card:
            self._no_ids.add(key)
            cards.pop(path, None)
        elif path in cards or len(cards) < _MOST_RECALLED:
            cards[path] = card

    def _note_sequence(self, value: Any, kinds: list[int], path: Path) -> None:
        """Its items are the cards that it names, or else its entries, words or letters."""
        items: Sequence[Any]
        if kinds:
            items = [CARDS[kind] for kind in kinds]
        elif isinstance(value, str):
            words = words_in(value)
            items = words if len(words) > 1 else value if len(value) > MOST_SEATS else ()
        else:
            items = [entry for _, entry in members_of(value)]

        # It replaces the last one from its place, unless that reaches further into the pile.
        key, (drawn, shuffled_at) = (path, bool(kinds)), self._count
        if old := self._sequences.get(key):
            reaches_further = old.heard_at.drawn + len(old.items) > drawn + len(items)
            is_wanted = not (reaches_further and old.heard_at.shuffled_at == shuffled_at)
        else:
            is_wanted = len(items) > MOST_SEATS or len(self._sequences) < _MOST_SHORT_SEQUENCES
        if items and is_wanted:
            self._sequences[key] = _Sequence(items, self._count)


def _sole_card(kinds: list[int]) -> str | None:
    return CARDS[kinds[0]] if len(set(kinds)) == 1 else None


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _may_be_an_id(value: Any) -> bool:
    return type(value) in (int, float) or (type(value) is str and value not in CARD_WORDS)
