"""The model as an engine: what `zadan serve` runs."""

import json
import math
from collections.abc import Iterator
from typing import BinaryIO

from zadan import limits
from zadan.errors import InputError, Misdeal
from zadan.game.lines import Line
from zadan.game.profile import NO_OVERRIDES, Overrides
from zadan.game.table import Table
from zadan.records.parse import is_header, read_header, read_move, tidy
from zadan.text.values import TOO_DEEP, check_nesting


class ReferenceEngine:
    """Answers the engine protocol, with every field. A line that is no request changes nothing."""

    def __init__(self, overrides: Overrides = NO_OVERRIDES) -> None:
        self.overrides = overrides
        self.table: Table | None = None

    def answer(self, request: Line) -> Line:
        try:
            # A record's own claims are no part of a request.
            answer = self._answer(tidy({**request, "state": None}))
        except InputError as error:
            answer = {"error": error.message}
        return {"id": request.get("id"), **answer}

    def _answer(self, request: Line) -> Line:
        if is_header(request):
            self.table = Table(read_header(request, self.overrides))
            return {"state": self.state_of(self.table)}
        table = self.table
        if table is None:
            raise InputError('there is no game. Send a header: {"zadan": 1, "players": 3}')

        move, _ = read_move({**request, "draws": None})
        if refusal := table.refusal(move):
            return {"refused": str(refusal), "state": self.state_of(table)}
        try:
            table.play(*read_move(request))
        except Misdeal as misdeal:
            self.table = None
            return {"misdeal": str(misdeal)}
        return {"state": self.state_of(table)}

    def state_of(self, table: Table) -> Line:
        views = [table.view(seat) for seat in range(table.rules.players)]
        return {**table.snapshot(), "views": views}


def serve(requests: BinaryIO, overrides: Overrides) -> Iterator[Line]:
    """One answer for each line, whatever is on it."""
    engine = ReferenceEngine(overrides)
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
