"""Lines that are no move and no part of a header: titles, or slips that must not pass as one."""

import re

from zadan.errors import InputError
from zadan.game.titles import mentions_a_rule
from zadan.game.words import CARD_WORDS, MOVE_WORDS
from zadan.records.compare import FIELDS
from zadan.records.parse import NO_GAME
from zadan.records.source import UNNOTED
from zadan.records.typed_lines import FIRST_WORDS, NOTES, TypedLine
from zadan.records.typed_words import TYPED_MOVES, is_number
from zadan.text.spelling import Unclear, closest, hint, quote

_SCORING = ("win", "wins", "winner", "points", "starts", "starting", "starter", "begins")


def is_meant_to_count(line: TypedLine) -> bool:
    """Above the first header: a move or a setting, perhaps with a slip in it, and so no title."""
    if not line.words:
        return False
    first, *rest = line.words
    if is_number(first):
        return bool(rest) and rest[0] in MOVE_WORDS
    if line.keyword == "players":
        return line.is_plain and len(rest) == 1 and first != "玩家"
    has_values = all(is_number(word) or word in CARD_WORDS or word == UNNOTED for word in rest)
    is_close = closest(first, FIRST_WORDS, cutoff=0.75) is not None
    return is_close and bool(rest) and (has_values or "=" in line.text.folded)


def speaks_of_play(line: TypedLine) -> bool:
    """Whether a line that is taken for a title looks as if it says something about a game."""
    words = line.words
    numbers = sum(is_number(word) and len(word) < 4 for word in words)
    cards = sum(word in CARD_WORDS for word in words)
    keywords = {FIRST_WORDS.get(word, word) for word in words} - {"players", *NOTES}
    return (
        any(word.strip("()[]'.") in TYPED_MOVES for word in words)
        or cards + bool(cards and numbers) > 1
        or mentions_a_rule(words)
        or bool(numbers and keywords & {*FIRST_WORDS.values(), *FIELDS, *_SCORING})
        or (line.keyword not in (None, "move", *NOTES) and len(words) == 2)
        or (line.keyword == "move" and closest(" ".join(words[1:2]), MOVE_WORDS, 0.7) is not None)
        or not {"zadan", "move"}.isdisjoint(re.findall(r'"(\w+)" ?:', line.text.folded))
        or words[-1] == "first"
    )


def taken_for_a_title(line: TypedLine) -> tuple[int, str]:
    text = quote(line.text.written.strip())
    if line.language == "zh":
        return line.place, f"{text}被当作标题，不起作用。如果它应当算数，请改写；否则请在前面加 #"
    return (
        line.place,
        f"{text} is taken for a title. Reword it if it should count, or put # before it",
    )


def out_of_place(line: TypedLine, is_in_a_game: bool) -> InputError:
    word = line.words[0]
    if not is_in_a_game and not is_meant_to_count(line):
        return Unclear(NO_GAME, "这里没有牌局。牌局以人数开头，如“人数3”")
    if line.keyword is None:
        return Unclear(
            f"unknown word {quote(word)} (a note starts with #): {hint(word, FIRST_WORDS)}",
            f"不认识{quote(word)}（备注请以 # 开头）：{hint(word, FIRST_WORDS, 'zh')}",
        )
    if not is_in_a_game:
        return Unclear(
            'a game must start with its number of players, as in "players 3"',
            "牌局要以人数开头，如“人数3”",
        )
    advice = '. To claim them, write "expect scores"' if line.keyword == "scores" else ""
    return Unclear(
        f'"{line.keyword}" belongs to the header. Move it above the first move{advice}',
        f"“{word}”要写在牌局的第一步之前",
    )
