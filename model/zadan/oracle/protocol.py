"""The engine protocol: what an engine is, and the features that it may list.

An engine answers one JSON object with another. With no features it plays one game at a time, and
is told who starts and which cards are drawn. Each feature that it lists in its first answer either
takes one of those choices away from us, or lets us send more kinds of request.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol

from zadan.text.spelling import closest, quote

_MOST_FEATURES_LOOKED_AT = 20


class Engine(Protocol):
    """The engine protocol with no pipes. Requests and answers are the same JSON objects."""

    def answer(self, request: dict[str, Any], /) -> Mapping[str, Any]: ...


class Features(NamedTuple):
    deals: bool = False  # it shuffles for itself, and its answers name the cards
    tables: bool = False  # several games are open at once
    openings: bool = False  # a header may have house rules and scores
    any_seat: bool = False  # a move may name a seat that is not at the table
    auto_deal: bool = False  # it deals each round unasked, which implies `deals`
    own_first: bool = False  # it chooses who starts
    any_move: bool = False  # a request may be junk

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, is_listed in zip(FEATURES, self, strict=True) if is_listed)


FEATURES = tuple(field.replace("_", "-") for field in Features._fields)
NO_FEATURES = Features()


def read_features(listed: Any) -> Features:
    features = Features(*(isinstance(listed, list) and name in listed for name in FEATURES))
    return features._replace(deals=features.deals or features.auto_deal)


def doubts_about(listed: Any) -> Iterator[str]:
    """An unknown feature is ignored, but one that is misspelled would go untested unawares."""
    if listed and not isinstance(listed, list):
        yield f'"features" is ignored: it must be a list such as ["deals"], not {quote(listed)}'
        return
    for name in (listed or ())[:_MOST_FEATURES_LOOKED_AT]:
        if name not in FEATURES and (match := closest(str(name), FEATURES, cutoff=0.85)):
            yield f'the feature {quote(name)} is ignored: did you mean "{match}"?'
