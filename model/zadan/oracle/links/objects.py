"""An engine that is a Python object."""

import json
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from zadan.game.lines import Line
from zadan.oracle.engine import Engine
from zadan.oracle.links.link import IsKnown, Link, LinkError


class ObjectLink(Link):
    def __init__(self, make_engine: Callable[[], Engine]) -> None:
        self._make_engine = make_engine
        self._engine: Engine | None = None

    @property
    def is_new(self) -> bool:
        return self._engine is None

    def ask(self, requests: Sequence[str], is_known: IsKnown) -> Iterator[Line]:
        for request in requests:
            try:
                if self._engine is None:
                    self._engine = self._make_engine()
                answer = self._engine.answer(json.loads(request))
            except (Exception, SystemExit) as error:
                trace = "".join(traceback.format_exception(error, limit=-3)).rstrip()
                raise LinkError("crash", f"the engine crashed:\n{trace}") from error
            yield _as_json(answer)

    def close(self) -> None:
        self._engine = None


def _as_json(answer: Any) -> Line:
    """A copy, since the engine may go on to change the lists that it handed out."""
    try:
        copy: Line = json.loads(json.dumps({**answer}))
    except (TypeError, ValueError, RecursionError) as error:
        raise LinkError("not JSON", f"the answer is not a JSON object: {error}") from error
    return copy
