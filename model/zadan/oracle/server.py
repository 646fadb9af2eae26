"""The model as an engine: what `zadan serve` runs.

`ReferenceEngine` answers the engine protocol with every field and, as it is asked to, every
feature. `serve` feeds it lines of bytes, and has an answer for each, whatever is on it.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import BinaryIO

from zadan import limits
from zadan.errors import InputError, Misdeal
from zadan.game.lines import Line
from zadan.game.move import Move
from zadan.game.profile import NO_OVERRIDES, Overrides
from zadan.game.table import Table, fair_dealer
from zadan.game.views import View, used_cards_shown
from zadan.oracle.protocol import Features
from zadan.records.parse import is_header, read_header, read_move, tidy
from zadan.rules.pieces import DEALING
from zadan.text.spelling import quote
from zadan.text.values import TOO_DEEP, check_nesting

_MOST_TABLES = 1_000  # past that, the one that has been idle longest is forgotten


class _Table(Table):
    """If it is dealt unasked, no view shows it between rounds. So the next shows how one ended."""

    taken_off: list[str | None] | None = None

    def view(self, seat: int) -> View:
        view = super().view(seat)
        if self.taken_off and self.last and self.last.move.kind == "deal":
            view["taken_off"] = self.taken_off
        return view


class ReferenceEngine:
    """A request that is refused, or is no request, changes nothing.

    Given a source of chance, it deals for itself. It needs one to deal unasked, too.
    """

    def __init__(
        self,
        overrides: Overrides = NO_OVERRIDES,
        chance: Random | None = None,
        *,
        auto_deal: bool = False,
        own_first: bool = False,
    ) -> None:
        self.overrides = overrides
        self.dealer = chance and fair_dealer(chance)
        self.features = Features(
            deals=chance is not None,
            tables=True,
            openings=True,
            any_seat=True,
            auto_deal=auto_deal,
            own_first=own_first,
            any_move=True,
        )
        self._chance = chance or Random(0)
        self._tables: dict[str | None, _Table] = {}
        self._latest: str | None = None  # the name on the last header
        self._has_names = False

    def answer(self, request: Line) -> Line:
        try:
            # A record's own claims are no part of a request.
            answer = self._answer(tidy({**request, "state": None}))
        except InputError as error:
            answer = {"error": error.message}
        return {"id": request.get("id"), **answer}

    def state_of(self, table: Table) -> Line:
        views = [table.view(seat) for seat in range(table.rules.players)]
        return {
            **table.snapshot(),
            "used_shown": used_cards_shown(table.state, table.rules),
            "seen": [view["eggs"] for view in views],
            "views": views,
        }

    def _answer(self, request: Line) -> Line:
        name = None if request.get("game") is None else str(request["game"])
        if is_header(request):
            return self._start(name, request)
        # As in a file, the key means nothing until a header has it.
        name = name if self._has_names and name is not None else self._latest
        if name not in self._tables:
            called = "" if name is None else f" {quote(name)}"
            raise InputError(
                f'there is no game{called}. Send a header: {{"zadan": 1, "players": 3}}'
            )
        self._tables[name] = self._tables.pop(name)
        try:
            return self._play(self._tables[name], request)
        except Misdeal as misdeal:
            del self._tables[name]
            return {"misdeal": str(misdeal)}

    def _start(self, name: str | None, header: Line) -> Line:
        opening = read_header(header, self.overrides)
        if self.features.own_first:
            opening = replace(opening, first=self._chance.randrange(opening.players))
        table = _Table(opening)
        self._tables.pop(name, None)
        self._tables[name], self._latest = table, name
        self._has_names |= name is not None
        if len(self._tables) > _MOST_TABLES:
            del self._tables[next(iter(self._tables))]
        listed = {"features": list(self.features.names)} if name is None else {}
        return self._accepted(table) | listed

    def _play(self, table: _Table, request: Line) -> Line:
        move, _ = read_move({**request, "draws": None})
        if refusal := table.refusal(move):
            return {"refused": str(refusal), "state": self.state_of(table)}
        if not self.dealer:
            table.play(*read_move(request))
            return {"state": self.state_of(table)}
        if request.get("draws"):
            raise InputError('this engine deals for itself, so a request has no "draws"')
        draws = table.play(move, self.dealer).draws
        drawn = {"draws": list(draws)} if move.kind in ("deal", "swap") else {}
        return self._accepted(table) | drawn

    def _accepted(self, table: _Table) -> Line:
        """The answer to an accepted request, after the deal that it leads to, if any."""
        if not (self.dealer and self.features.auto_deal and table.state.phase == DEALING):
            return {"state": self.state_of(table)}
        table.taken_off = table.view(0)["taken_off"]
        dealt = table.play(Move("deal"), self.dealer)
        return {"state": self.state_of(table), "deal": list(dealt.draws)}


def serve(requests: BinaryIO, engine: ReferenceEngine) -> Iterator[Line]:
    """One answer for each line, whatever is on it."""
    while line := requests.readline(limits.LINE_LENGTH + 1):
        try:
            _skip_if_too_long(line, requests)
            yield engine.answer(_decode(line))
        except InputError as error:
            yield {"id": None, "error": error.message}


def _skip_if_too_long(line: bytes, requests: BinaryIO) -> None:
    if len(line) <= limits.LINE_LENGTH or line.endswith(b"\n"):
        return
    while line and not line.endswith(b"\n"):
        line = requests.readline(limits.LINE_LENGTH)
    raise InputError(f"the line is over {limits.LINE_LENGTH:,} bytes long")


def _finite(number: str) -> float:
    """An answer repeats the `id`, and JSON has no way to write NaN or infinity."""
    if not math.isfinite(float(number)):
        raise ValueError("a number is not finite")
    return float(number)


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def _decode(line: bytes) -> Line:
    try:
        request = _DECODER.decode(line.decode("utf-8").lstrip("\ufeff"))
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    except ValueError as error:
        raise InputError(f"the line is not JSON in UTF-8: {error}") from None
    if not isinstance(request, dict):
        raise InputError("a request is a JSON object")
    check_nesting(request)
    return request
