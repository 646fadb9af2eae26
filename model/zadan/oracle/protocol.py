"""An engine under test, and the features that it may list."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from zadan.text.spelling import closest, quote


class Engine(Protocol):
    """The engine protocol with no pipes. Requests and answers are the same JSON objects."""

    def answer(self, request: dict[str, Any], /) -> Mapping[str, Any]: ...


class Features(NamedTuple):
    deals: bool = False
    tables: bool = False
    openings: bool = False
    any_seat: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, is_listed in zip(FEATURES, self, strict=True) if is_listed)


FEATURES = tuple(field.replace("_", "-") for field in Features._fields)
NO_FEATURES = Features()


def read_features(listed: Any) -> Features:
    return Features(*(isinstance(listed, list) and name in listed for name in FEATURES))


def doubts_about(listed: Any) -> Iterator[str]:
    """An unknown feature is ignored, but one that is misspelled would go untested unawares."""
    if listed and not isinstance(listed, list):
        yield f'"features" is ignored: it must be a list such as ["deals"], not {quote(listed)}'
        return
    for name in (listed or ())[:20]:
        if name not in FEATURES and (match := closest(str(name), FEATURES, cutoff=0.85)):
            yield f'the feature {quote(name)} is ignored: did you mean "{match}"?'
