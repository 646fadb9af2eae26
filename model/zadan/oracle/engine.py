"""An engine under test, whether it is a program or a Python object."""

import json
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol

from zadan.game.lines import Line
from zadan.text.spelling import quote

Symptom = Literal["crash", "hang", "no flush", "no newline", "flood", "wrong id", "not JSON"]
SILENCES = ("hang", "no flush", "no newline")


class Engine(Protocol):
    """The engine protocol with no pipes. Requests and answers are the same JSON objects."""

    def answer(self, request: dict[str, Any], /) -> Mapping[str, Any]: ...


class Breakdown(Exception):
    """The engine can no longer be talked to."""

    def __init__(self, symptom: Symptom, message: str) -> None:
        super().__init__(message)
        self.symptom = symptom


class Link(Protocol):
    """One life of an engine, from its start to its end."""

    first_log_line: str | None

    def ask(self, requests: Sequence[Line]) -> Iterator[Line]:
        """One answer for each request, or `Breakdown`."""

    def close(self) -> None: ...


class ObjectLink:
    first_log_line: str | None = None

    def __init__(self, make_engine: Callable[[], Engine]) -> None:
        self.make_engine = make_engine
        self.engine: Engine | None = None

    def ask(self, requests: Sequence[Line]) -> Iterator[Line]:
        for request in requests:
            try:
                if self.engine is None:
                    self.engine = self.make_engine()
                answer = self.engine.answer(dict(request))
            except (Exception, SystemExit) as error:
                trace = "".join(traceback.format_exception(error, limit=-3)).rstrip()
                raise Breakdown("crash", f"the engine crashed:\n{trace}") from error
            yield check_id(_as_json(answer), request)

    def close(self) -> None:
        self.engine = None


def _as_json(answer: Any) -> Line:
    """A copy, since the engine may go on to change the lists that it handed out."""
    try:
        copy: Line = json.loads(json.dumps({**answer}))
    except (TypeError, ValueError, RecursionError) as error:
        raise Breakdown("not JSON", f"the answer is not a JSON object: {error}") from error
    return copy


def check_id(answer: Line, request: Line) -> Line:
    if answer.get("id") == request["id"]:
        return answer
    given = f"the id {quote(answer['id'])}" if "id" in answer else "no id"
    message = (
        f"the answer to the request with id {request['id']} has {given}."
        " Answer each request once, in order, and repeat its id"
    )
    raise Breakdown("wrong id", message)
