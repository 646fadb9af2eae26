"""Reading a file of records, in whichever form it is written."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from zadan.errors import InputError
from zadan.game.words import CARD_WORDS, MOVE_WORDS
from zadan.records.json_reader import read_json
from zadan.records.source import SourceLine
from zadan.records.typed_reader import FIRST_WORDS, read_typed
from zadan.records.typed_words import is_number, words_of
from zadan.text.decoding import is_fence, read_lines
from zadan.text.spelling import closest, fold

_LONGEST_TITLE = 20  # lines, not counting blank ones and comments
_JSON_START = re.compile(r"\{|\[\s*([][{]|$)")


def read_source(stream: BinaryIO, file: str) -> Iterator[SourceLine]:
    """The first line that is no title shows whether the file is JSON or typed."""
    lines = ((number, text) for number, text in read_lines(stream, file) if not is_fence(text))
    titles: list[int] = []
    for number, text in lines:
        if _JSON_START.match(fold(text)):
            yield from read_json(chain([(number, text)], lines), file)
            return
        words = words_of(text)
        if words and not _is_title(words, text):
            yield from read_typed(chain([(number, text)], lines), file)
            return
        titles += [number] if words else []
        if len(titles) > _LONGEST_TITLE:
            break
    raise InputError(
        'there is no game here. A game starts with "players 3" or {"zadan": 1, "players": 3}',
        file,
        titles[0] if titles else None,
    )


def _is_title(words: list[str], text: str) -> bool:
    """Prose is skipped, but not a line that may be a setting or a move with a slip in it."""
    first, *rest = words
    if is_number(first):
        return not rest or rest[0] not in MOVE_WORDS
    if FIRST_WORDS.get(first) == "players" and len(rest) == 1:
        return False
    if not closest(first, FIRST_WORDS, cutoff=0.75):
        return True
    has_values = all(is_number(word) or word in CARD_WORDS for word in rest)
    return not rest or not (has_values or "=" in fold(text))
