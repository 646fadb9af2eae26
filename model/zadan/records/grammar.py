"""What one typed line says.

The grammar is `spec/notation.toml`. A line is cut into words, always taking the longest that the
grammar or the players' names have. The words are matched against the grammar's forms, and each
form that matched becomes a `Statement`: a piece of a record, as JSON would give it. A word that no
form takes is an error, so nothing on a line is ever passed over unread.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, Literal, NamedTuple

from zadan import catalog
from zadan.catalog import CLAUSES, QUESTIONS
from zadan.errors import InputError
from zadan.game.lines import Line
from zadan.game.profile import HOUSE_RULES
from zadan.game.titles import NAMED_PROFILES, WORD_END, any_of, words_of
from zadan.game.words import CARD_WORDS, PHASES
from zadan.records.parse import OUTCOMES, no_such_player, read_names, same_name
from zadan.records.source import UNNOTED
from zadan.rules.pieces import FEWEST_SEATS, MOST_SEATS
from zadan.text.decorations import ROUND, Bare, as_written, fold_in_place, without_comment
from zadan.text.forms import BREAK, FILLER, Grammar, Kinds, Match, NoMatch
from zadan.text.spelling import (
    NUMBER_WORDS,
    Unclear,
    closest,
    language_of,
    number_in,
    quote,
    spelled,
)

Names = tuple[str, ...]


class Statement(NamedTuple):
    """`scores` and `hammer` are settings in a header and claims after it, so their place decides.

    The `content` of those two, and of a claim, is a piece of a `state`.
    """

    role: Literal["players", "setting", "title", "move", "outcome", "claim", "scores", "hammer"]
    content: Line
    language: str = "en"
    is_plain: bool = False  # `players 3` or `scores 1 0 1`, as zadan itself writes a header


def read_line(text: Bare, names: Names = ()) -> list[Statement]:
    """Raises `Unclear` unless the grammar takes every word."""
    if free := _FREE_TEXT.match(text.folded):
        return [_free_text(free[1], text.after(free.end()))]
    words = cut_into_words(text.folded, names)
    matches = _match(tuple(frozenset(word.meanings) for word in words))
    if isinstance(matches, NoMatch):
        if listed := _list_of_players(text):
            return [listed]
        raise _not_understood(words, matches, names)
    statements: list[Statement] = []
    for match in matches:
        statements += _Phrase(match, words, names).statements(statements)
    return statements


def states_a_result(folded: str, names: Names) -> bool:
    """Whether the grammar takes every word, and as claims or rules."""
    matches = _match(tuple(frozenset(word.meanings) for word in cut_into_words(folded, names)))
    return not isinstance(matches, NoMatch) and all(
        each.form not in (*_MOVE_FORMS, "players", "first") for each in matches
    )


def read_move_line(text: str) -> Line:
    """One plain move, such as `1 swap quail`."""
    first, *others = read_line(as_written(without_comment(text)))
    is_plain = first.content.keys() <= {"move", "seat", "egg", "draws"}
    if others or first.role != "move" or not is_plain or type(first.content.get("draws")) is dict:
        raise InputError(f'expected one move, such as "1 swap quail", not {quote(text)}')
    return first.content


# Words


class Word(NamedTuple):
    text: str
    meanings: Mapping[str, Any]  # by kind. Empty if it is unknown.


_NUMBER = "|".join([r"\d+(?:\.\d+)*", any_of(list(NUMBER_WORDS))])
_PATTERNS = {
    "": r"\d{4}([-/]\d\d?){2} | n/a",  # no numbers, though a spreadsheet made a date of 1-2-3
    "ROUND": ROUND,
    "SEAT": rf"(?:seat|player|座位|玩家)\ ?\#?(\d+)号? | ({_NUMBER})\ ?号(?:玩家|座位|位)?",
    "NUMBER": rf"((?:(?<![\w)])-(?=\d))?(?:{_NUMBER}))",
    BREAK: r"[,;:=.!|*_\"'`()\[\]【】「」·]",
}
_UNKNOWN = re.compile(r"[^\W\d_\u4e00-\u9fff]+|\S")


@cache
def _grammar() -> Grammar:
    return Grammar(catalog.load("notation")["forms"], catalog.load("notation")["parts"])


@lru_cache(1024)
def _match(kinds: tuple[Kinds, ...]) -> list[Match] | NoMatch:
    return _grammar().match(kinds)


@cache
def _lexicon() -> dict[str, dict[str, Any]]:
    """The meanings of each word, by kind."""
    notation = catalog.load("notation")
    also = {word: name for name, entry in notation["also"].items() for word in words_of(entry)}
    entries = [(w, kind, w) for kind, entry in notation["words"].items() for w in words_of(entry)]
    entries += [(word, word, word) for word in _grammar().literals]
    entries += [(w, "CARD", card) for w, card in (CARD_WORDS | also).items() if card in CARD_WORDS]
    entries += [
        (w, "UNLUCKY", card) for w, kind, card in entries if (kind, card) == ("CARD", "unlucky")
    ]
    entries += [(phase, "PHASE", phase) for phase in PHASES]
    entries += [(name, "PROFILE", name) for name in NAMED_PROFILES]
    for id, question in QUESTIONS.items():
        entries += [(id, "QUESTION", id), *((r, "READING", r) for r in question.reading_ids)]
    for id, rule in HOUSE_RULES.items():
        words = [id, rule.setting.zh, *(word for word in also if also[word] == id)]
        entries += [(word, "DECK" if rule.counts_cards else "HOUSE_RULE", id) for word in words]
    lexicon: dict[str, dict[str, Any]] = defaultdict(dict)
    for word, kind, meaning in entries:
        lexicon[_spaced(word)][kind] = meaning
    return dict(lexicon)


def _spaced(word: str) -> str:
    return re.sub(r"(?<=\w)[-_ ]+(?=\w)", " ", word)


@cache
def _scanners() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    patterns = {kind: re.compile(pattern, re.VERBOSE) for kind, pattern in _PATTERNS.items()}
    return re.compile(any_of(list(_lexicon()))), patterns


@lru_cache(64)
def name_patterns(names: Names) -> list[re.Pattern[str]]:
    """By seat. A full stop at a name's end may have been the sentence's."""
    folded = [fold_in_place(name).rstrip(".") or name for name in names]
    if twice := next((name for name in folded if folded.count(name) > 1), None):
        raise same_name(twice)
    ends = [r"(?![a-z\d])" if name[-1].isdigit() else WORD_END for name in folded]
    return [
        re.compile(r"\s+".join(map(re.escape, name.split())) + end * name[-1].isascii())
        for name, end in zip(folded, ends, strict=True)
    ]


@lru_cache(1024)
def cut_into_words(text: str, names: Names = ()) -> list[Word]:
    """Chinese has no spaces, so the longest known word is taken at each place."""
    words: list[Word] = []
    start = 0
    while next_word := _UNKNOWN.search(text, start):
        start = next_word.start()
        found = list(_words_at(text, start, names))
        end = max((end for end, _ in found), default=next_word.end())
        meanings = {k: v for stop, each in found if stop == end for k, v in each.items()}
        if "NAME" in meanings:  # never passed over, even if it is "A"
            meanings = {k: v for k, v in meanings.items() if k not in (BREAK, FILLER)}
        words.append(Word(text[start:end], meanings))
        start = end
    return words


def _words_at(text: str, start: int, names: Names) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Where each known word that starts here ends, and what it means."""
    lexicon, patterns = _scanners()
    if found := lexicon.match(text, start):
        yield found.end(), _lexicon()[_spaced(found[0])]
    for kind, pattern in patterns.items():
        if found := pattern.match(text, start):
            meaning = number_in(found[found.lastindex]) if found.lastindex else found[0]
            yield found.end(), {kind: meaning} if kind and meaning is not None else {}
    for seat, pattern in enumerate(name_patterns(names)):
        if found := pattern.match(text, start):
            yield found.end(), {"NAME": seat}


# Statements

_MOVE_FORMS = ("deal", "deal-by-name", "propose", "agree", "all-agree", "swap", "guess")
_WHO = ("NAME", "SEAT", "NUMBER")
_CARDS = ("CARD", "UNLUCKY", "UNNOTED")
_PLAIN = ("players", "人数", "scores", "分数")


class _Taken(NamedTuple):
    kind: str
    value: Any
    text: str


class _Phrase:
    """The words that one form took, each as the kind that the form asked for."""

    def __init__(self, match: Match, words: Sequence[Word], names: Names) -> None:
        self.form, self.names = match.form, names
        self.taken = [
            _Taken(kind, words[at].meanings[kind], words[at].text) for kind, at in match.path
        ]
        self.kinds = {each.kind for each in self.taken}
        self.is_plain = self.taken[0].text in _PLAIN and not any(
            each.meanings.keys().isdisjoint((BREAK, "NUMBER")) for each in words[1:]
        )

    def all(self, *kinds: str) -> list[Any]:
        return [each.value for each in self.taken if each.kind in kinds]

    def seats(self) -> list[int]:
        """Beside names such as "1", a seat's number could be read in two ways."""
        if "NUMBER" in self.kinds and any(map(str.isdecimal, self.names)):
            raise no_such_player(str(self.all("NUMBER")[0]), self.names)
        return self.all(*_WHO)

    def statements(self, earlier: Sequence[Statement]) -> Iterator[Statement]:
        keywords = (each.text for each in self.taken if each.kind not in (*_WHO, *_CARDS))
        language = language_of("".join(keywords))
        for role, content in self._meaning(earlier):
            yield Statement(role, content, language, self.is_plain)

    def _meaning(self, earlier: Sequence[Statement]) -> Iterator[tuple[Any, Line]]:
        match self.form:
            case form if form in _MOVE_FORMS:
                claims = {each: True for each in OUTCOMES if each.upper() in self.kinds}
                yield from (("move", move | claims) for move in self._moves(earlier))
            case "outcome":
                mover = {"seat": self.seats()[0]} if self.seats() else {}
                yield "outcome", self._outcome() | mover
            case "players":
                yield "players", {"players": self.all("NUMBER")[0]}
            case "first":
                yield "setting", {"first": self.seats()[0]}
            case "profile":
                yield "setting", {"profile": self.all("PROFILE")[0]}
            case "reading":
                pairs = zip(self.all("QUESTION"), self.all("READING"), strict=True)
                yield from (("setting", {"readings": dict([pair])}) for pair in pairs)
            case "house":
                yield "setting", {"house": {self.all("HOUSE_RULE")[0]: self.all("NUMBER")[0]}}
            case "deck":
                yield "setting", {"house": {self.all("DECK")[0]: self._counts()}}
            case "scores" | "hammer" as field if {"EXPECT", "RESULT"}.isdisjoint(self.kinds):
                yield field, {field: self._value(field)}
            case field:
                yield "claim", {field: self._value(field)}

    def _moves(self, earlier: Sequence[Statement]) -> Iterator[Line]:
        cards = self.all(*_CARDS)
        match self.form:
            case "deal":
                yield {"move": "deal"} | _draws(cards)
            case "deal-by-name":
                yield {"move": "deal", "draws": self._cards_by_seat()}
            case "propose":
                # As in "Bo swaps quail, and proposes duck".
                last_mover = earlier[-1].content.get("seat") if earlier else None
                if (seat := next(iter(self.seats()), last_mover)) is None:
                    raise _no_mover(self.taken[0].text)
                yield {"move": "propose", "seat": seat, "egg": cards[0]}
            case "agree":
                yield from ({"move": "agree", "seat": seat} for seat in self.seats())
            case "all-agree":
                yield {"move": "agree", "all": True}
            case "swap":
                worn = cards.pop(0) if self._names_the_old_egg() else UNNOTED
                claim = {} if worn == UNNOTED else {"wore": worn}
                yield {"move": "swap", "seat": self.seats()[0]} | _draws(cards) | claim
            case "guess":
                yield {"move": "guess", "seat": self.seats()[0], "egg": cards[0]} | self._outcome()

    def _outcome(self) -> Line:
        if {"RIGHT", "WRONG", "OUT"}.isdisjoint(self.kinds):
            return {}
        return {"correct": {"WRONG", "NO", "OUT"}.isdisjoint(self.kinds)}

    def _names_the_old_egg(self) -> bool:
        """`swaps rainbow for quail` does, and `swaps unlucky, draws quail` does not."""
        rest = [each.kind for each in self.taken if each.kind in (*_CARDS, "FOR", "DRAWS")]
        if len(rest) < 3 or rest[0] not in _CARDS:
            return False
        is_a_redraw = self.all(*_CARDS)[0] in ("unlucky", UNNOTED)
        return rest[1] == "FOR" or (rest[1] == "DRAWS" and not is_a_redraw)

    def _cards_by_seat(self) -> dict[int, list[str]]:
        runs = groupby(self.taken, key=lambda each: each.kind in _CARDS)
        hands = [[each.value for each in run] for are_cards, run in runs if are_cards]
        return _each_once(self.seats(), hands)

    def _counts(self) -> dict[str, int]:
        return _each_once(self.all("CARD"), self.all("NUMBER"))

    def _value(self, field: str) -> Any:
        """Of a field of the state."""
        listed = self.taken[2:]  # after `expect FIELD`
        eggs = [None if each.kind == "NONE" else each.value for each in listed]
        match field:
            case "scores":
                seats, scores = self.all("NAME", "SEAT"), self.all("NUMBER")
                return _each_once(seats, scores) if seats else scores
            case "phase":
                return next(iter(self.all("PHASE")), "over")
            case "hammer" | "turn" | "unlucky":
                return next(iter(self.seats()), None)
            case "winners" | "out" | "swapped":
                return self.seats()
            case "pile" | "used_shown":
                return self._counts()
            case "proposal":
                return eggs[0]
            case "eggs":
                return eggs
            case "seen":
                return [
                    list(row) for is_a_row, row in groupby(eggs, lambda egg: egg != "/") if is_a_row
                ]
        choices: list[str] = []
        for kind, value, _ in listed:
            if kind != "NONE":
                choices.append(f"{choices.pop()} {value}" if kind == "CARD" else kind.lower())
        return choices


def _draws(cards: list[str]) -> Line:
    return {"draws": cards} if cards else {}


def _each_once(keys: Sequence[Any], values: Sequence[Any]) -> dict[Any, Any]:
    if len(set(keys)) < len(keys):
        raise Unclear(
            "a player or a card is given twice on this line. Keep one",
            "这一行里有玩家或牌写了两次。只留一个",
        )
    return dict(zip(keys, values, strict=True))


# Free text: a title, and the players' names

_FREE_TEXT = re.compile(r"(title|clauses)\b[\s:,;|]*")


def _free_text(keyword: str, text: Bare) -> Statement:
    if keyword == "title":
        return Statement("title", {"title": text.written})
    clauses = [spelled(id, CLAUSES, "clause") for id in re.findall(r"[^\s,;|]+", text.folded)]
    return Statement("setting", {"clauses": clauses})


_BEFORE_THE_NAMES = re.compile(
    r"""(?: (?P<count>\d+|[二两三四五六七八九十]) [\s",;|个名位]* (?:players|人局?|玩家)
          | (?P<keyword>players|names|玩家人数|人数|玩家)
            (?:[\s:=]*(?P<number>\d+)(?:人|\s*:|(?=\s*\()))?
        ) (?: ["*]*[\s:=,;|]+(?:-\s)? | (?=\() | (?<=:) | (?=[^\x00-\x7f].*,) )""",
    re.VERBOSE,
)
_SEPARATORS = str.maketrans("，、；;|\t“”＂", ',,,,,,"""')
_PROSE = {"and", "of", "the", "in", "at", "for", "from", "with"}  # as in "Players of the club"
# A name that goes on with one of these has swallowed a statement: "Cy (play to 5)".
_TELLING = {"DEAL", "PROPOSE", "AGREE", "SWAP", "GUESS", "FIRST", "STARTS", "HAMMER", "SCORES"}
_TELLING |= {"WINS", "WINNER", "RESULT", "HOUSE_RULE", "DECK", "QUESTION", "PROFILE"}


def _list_of_players(text: Bare) -> Statement | None:
    """`players Ann, Bo, Cy`, `3 players: Ann Bo Cy`, `玩家：小明、小红`"""
    start = _BEFORE_THE_NAMES.match(text.folded)
    if start is None:
        return None
    count, rest = start["count"] or start["number"], text.written[start.end() :].rstrip()
    if count and fold_in_place(rest[:1] + rest[-1:]) == "()":
        rest = rest[1:-1]
    cells = _cells(rest)
    is_counted = cells[:1] in ([str(seats)] for seats in range(FEWEST_SEATS, MOST_SEATS + 1))
    if is_counted and not count and not all(map(str.isdecimal, cells)):
        count, *cells = cells
    if len(cells) < FEWEST_SEATS:
        return None
    names = read_names(cells, number_in(count) if count else len(cells))
    name_patterns(names)
    for name in names:
        _, *others = re.split(r"[\s(:.]+", fold_in_place(name), maxsplit=1)
        if _is_telling("".join(others)):
            raise Unclear(
                f"{quote(name)} is more than a name. Put the rest on a line of its own",
                f"{quote(name)}不只是名字。其余的请另起一行",
            )
    if start["keyword"] == "names":
        return Statement("setting", {"names": list(names)})
    return Statement(
        "players", {"players": len(names), "names": list(names)}, language_of(start[0])
    )


def _cells(text: str) -> list[str]:
    """Commas part the names. If there are none, spaces do, unless that would cut up a sentence."""
    text = text.translate(_SEPARATORS).rstrip("。, ")
    text = re.sub(r"(?<=\S),? (?:and|&) (?=[^,]*$)| / ", ",", text)
    cells = [cell.strip() for cell in next(csv.reader([text], skipinitialspace=True), [])]
    cells = [cell for cell in cells if cell]
    if len(cells) != 1:
        return cells
    words = cells[0].replace(",", " ").split()
    is_prose = not _PROSE.isdisjoint(words) or any(map(_is_telling, map(fold_in_place, words)))
    return cells if is_prose else words


def _is_telling(text: str) -> bool:
    """Whether it starts with a word of the game that is no part of a longer one."""
    words = cut_into_words(text)
    is_known = all(word.meanings for word in words if not word.text.isascii())
    return is_known and any(not _TELLING.isdisjoint(word.meanings) for word in words)


# Saying why a line was not understood

_DESCRIPTIONS = {
    "NAME": ("a player", "玩家"),
    "SEAT": ("a player", "玩家"),
    "NUMBER": ("a whole number", "整数"),
    "CARD": ("an egg", "哪种蛋"),
    "QUESTION": ("an open question", "规则问题的名称"),
    "READING": ("a reading", "一种读法"),
    "PROFILE": ("a profile's name", "整套规则的名称"),
    "HOUSE_RULE": ("a house rule", "自定的规则"),
    "PHASE": ("a phase", "阶段"),
}
_NOT_WORTH_LISTING = {
    "SMASH",
    "SELF",
    "RIGHT",
    "WRONG",
    "POINTS",
    "ROUND",
    "DECK",
    "DRAWS",
    "ALL",
    "UNLUCKY",
    "UNNOTED",
    "把",
}
_MOVE_KINDS = {"PROPOSE", "AGREE", "SWAP", "GUESS"}
_MOST_LISTED = 6


def language_in(text: str, names: Names) -> str | None:
    """That of a line's first word but for names and numbers, which may be in the other."""
    words = (word.text for word in cut_into_words(text, names) if "NAME" not in word.meanings)
    return next((language_of(word) for word in words if word[-1].isalpha()), None)


def _not_understood(words: Sequence[Word], failure: NoMatch, names: Names) -> Unclear:
    """Names the first word that no form takes, and what could have stood there."""
    place, expected = failure
    end = place + 1
    while end < len(words) and not (words[end].meanings or words[end].text.isascii()):
        end += 1  # Chinese that is unknown comes a character at a time
    text = "".join(word.text for word in words[place:end])
    first, second, *_ = [
        word for word in (*words[:1], *words[end:]) if BREAK not in word.meanings
    ] + [Word("", {})] * 2
    if _MOVE_KINDS & first.meanings.keys() and "NAME" in expected:
        return _no_mover(first.text)
    if place == 0 and _MOVE_KINDS & second.meanings.keys():
        return no_such_player(text, names)

    en, zh = _advice(expected)
    if not text:
        return Unclear(f"the line stops short: {en}", f"这一行没写完：{zh}")
    if words[place].meanings:
        en, zh = f"cannot read {quote(text)} here: {en}", f"这里不能写{quote(text)}：{zh}"
    elif match := _closest_word(text, words[place - 1].text * (place > 0), expected):
        return Unclear(
            f'unknown word {quote(text)}: did you mean "{match}"?',
            f"不认识{quote(text)}：是不是“{match}”？",
        )
    else:
        en, zh = f"unknown word {quote(text)}: {en}", f"不认识{quote(text)}：{zh}"
    return Unclear(f"{en}. A note starts with #", f"{zh}。备注请以 # 开头")


def _closest_word(unknown: str, before: str, expected: Sequence[str]) -> str | None:
    """In Chinese, the start of a misspelt word may have been taken for a word of its own."""
    known = [word for word, kinds in _lexicon().items() if kinds.keys() & expected]
    jumbled = (word for word in known if sorted(word) == sorted(unknown))
    cutoff = 0.75 if unknown.isascii() or len(unknown) == 1 else 0.5
    match = closest(_spaced(unknown), known, cutoff) or next(jumbled, None)
    if not match and len(unknown) == 1 and not (unknown.isascii() or before.isascii()):
        longer = [word for word in _lexicon() if word[:-1] == before]
        match = next(iter(longer), None)
    spellings = _lexicon()[match].values() if match else ()
    return next((each for each in spellings if _spaced(each) == match), match)


def _advice(kinds: Sequence[str]) -> tuple[str, str]:
    """In English and in Chinese."""
    if BREAK in kinds:
        return "the statement before it is complete", "前面已经是完整的一句"
    if "PLAYERS" in kinds:
        return "expected a move, a result or a setting", "要写一步、结果或设置"
    lists = catalog.load("notation")["words"]
    named = []
    for kind in [kind for kind in kinds if kind not in _NOT_WORTH_LISTING] or kinds:
        words = words_of(lists.get(kind, kind.lower()))
        chinese = next((word for word in words if not word.isascii()), words[0])
        named.append(_DESCRIPTIONS.get(kind, (f'"{words[0]}"', f"“{chinese}”")))
    en, zh = zip(*list(dict.fromkeys(named))[:_MOST_LISTED], strict=True)
    return f"expected {' or '.join(en)}", f"要写{'或'.join(zh)}"


def _no_mover(move: str) -> Unclear:
    return Unclear(
        f'"{move}" needs the name or the number of the seat that moves, as in "1 {move}"',
        f"“{move}”前面要写是谁，如“1号{move}”",
    )
