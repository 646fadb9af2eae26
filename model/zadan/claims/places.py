"""The places where a card can be, read from the annotations of `State`.

A field that holds a card, a card for each seat or a count of each kind is taken to be a place, so
a place that is added to the rules is counted at once. The subset of Python that the tools follow
cannot loop over fields, so the functions here are written out from the list of places.
"""

import linecache
from collections.abc import Callable, Iterable
from typing import Any

from zadan.layout import fields_of
from zadan.rules.pieces import KINDS, NO_CARD
from zadan.rules.state import State

# These only speak of cards that lie elsewhere. List a new field of that sort here.
_NOT_PLACES = ("proposal", "used_unseen")

_FIELDS = [field for field in fields_of(State) if field.name not in _NOT_PLACES]
_HEAPS = [f"game.{x.name}[kind]" for x in _FIELDS if x.indexed_by == "kind" and x.type is int]
_AT_A_SEAT = [f"game.{x.name}[seat]" for x in _FIELDS if x.holds == "card" and x.indexed_by]
_SINGLE = [f"game.{x.name}" for x in _FIELDS if x.holds == "card" and not x.indexed_by]


def written_out(name: str, parameters: str, joint: str, terms: Iterable[str]) -> Any:
    """A function that returns the terms, joined. The prover finds its source in `linecache`."""
    file, source = f"<{name}>", f"def {name}({parameters}):\n    return {joint.join(terms)}\n"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    names = {"__name__": __name__}
    exec(compile(source, file, "exec"), names)
    return names[name]


def _ones(places: Iterable[str]) -> list[str]:
    return [f"(1 if {place} == kind else 0)" for place in places]


cards_at_seat: Callable[[State, int, int], int] = written_out(
    "cards_at_seat", "game, seat, kind", " + ", _ones(_AT_A_SEAT)
)
cards_at_no_seat: Callable[[State, int], int] = written_out(
    "cards_at_no_seat", "game, kind", " + ", [*_HEAPS, *_ones(_SINGLE)]
)
is_overdrawn: Callable[[State, int], bool] = written_out(
    "is_overdrawn", "game, kind", " or ", (f"{heap} < 0" for heap in _HEAPS)
)
holds_only_cards: Callable[[State, int], bool] = written_out(
    "holds_only_cards",
    "game, seat",
    " and ",
    (f"{NO_CARD} <= {place} < {KINDS}" for place in (*_AT_A_SEAT, *_SINGLE)),
)
