"""Typed notes, as the same lines that JSON would give.

`grammar` says what each line states, and this module where that belongs. A header or a move is held
back until the next begins, since the settings and claims below it are part of it. What stands
between two games waits until the line after it shows what it is:

    next comes     a setting           `scores`                       any other text
    a move         refused             a claim                        refused
    `Game 2`       the next game's     a claim                        a title, or refused
    a header       the next game's     see `_opens_the_next_game`     a title, or refused
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from itertools import pairwise
from typing import Any, NamedTuple

from zadan import limits
from zadan.catalog import CLAUSES
from zadan.errors import InputError
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.titles import what_counts_in
from zadan.records.games import Games
from zadan.records.grammar import (
    Names,
    Statement,
    cut_into_words,
    language_in,
    name_patterns,
    read_line,
)
from zadan.records.keys import by_seat
from zadan.records.parse import NO_GAME, read_header, read_names
from zadan.records.source import GameLabel, SourceLine
from zadan.records.tables import NumberedLines, Table
from zadan.rules.finish import target
from zadan.text.decorations import Bare, as_written, peeled, split_last_time, without_comment
from zadan.text.spelling import Unclear, closest, quote, spelled

_PLAY = ("move", "outcome", "claim")
_ROW_NUMBER = re.compile(r"\d+(?:[\s\",;:|]+|(?=[^\x00-\x7f]))(?!号)")
_ONLY_NUMBERS = re.compile(r"\d+(?:[-\s,:/|比]+\d+)+[\s.)|,]*")
_FREE_TEXT = re.compile(r"(title|clauses)\b[\s:,;|]*")


def read_notes(lines: NumberedLines, games: Games) -> Iterator[SourceLine]:
    reader = _Reader(games)
    try:
        for place, text in lines:
            yield from reader.read(place, text, lines)
    except InputError:
        yield from reader.finish()
        raise
    yield from reader.finish()


class _Note(NamedTuple):
    """A line, and what it states, or why that is not known."""

    place: int
    layers: list[Bare]  # as `peeled` gives them
    text: Bare  # the one of them that was read
    statements: list[Statement]
    error: InputError | None = None
    follows_a_blank: bool = False

    def has(self, *roles: str) -> bool:
        return any(each.role in roles for each in self.statements)


class _Reader:
    def __init__(self, games: Games) -> None:
        self.games = games
        self.table: Table | None = None
        self.ready: list[SourceLine] = []
        self.held: SourceLine | None = None
        self.waiting: list[_Note] = []
        self.follows_a_blank = False

        self.game = GameLabel(games.file, 0)  # its number is that of its `Game 2`, if it has one
        self.header: Line | None = None
        self.heading: _Note | None = None  # of a game that has not begun
        self.first_line: Statement | None = None  # of the header
        self.is_headed = self.has_numbered_rows = False
        self.rules_at_the_top: list[_Note] = []

    def read(self, place: int, text: str, lines: NumberedLines) -> Iterator[SourceLine]:
        if table := Table.headed_by(place, text, self.games.skip):
            self.table = table
        elif not text.strip(' \t,;"\u3000\xa0'):
            self.follows_a_blank = True
        elif self.table and self.table.delimiter in text and _has_words(text):
            try:
                yield from self._read_row(place, self.table, text, lines)
            except InputError as error:
                if error.file:
                    raise
                self._settle()
                self._fail(place, error)
        else:
            self._read_text(place, text)
        yield from self._drained()

    def finish(self) -> Iterator[SourceLine]:
        self._settle()
        self._hold(None)
        return self._drained()

    def _drained(self) -> Iterator[SourceLine]:
        ready, self.ready = self.ready, []
        return iter(ready)

    # What a line states

    def _read_text(self, place: int, text: str) -> None:
        if not (text := " ".join(re.split(" {2,}", without_comment(text))).strip()):
            return
        if len(text) > limits.NOTE_LENGTH:
            self._settle()
            message = f"the line is over {limits.NOTE_LENGTH:,} characters long. Split it"
            self._fail(place, InputError(message))
        else:
            self._take(self._note(place, list(peeled(as_written(text)))))

    def _read_row(
        self, place: int, table: Table, text: str, lines: NumberedLines
    ) -> Iterator[SourceLine]:
        cells = table.cells(text, lines)
        if table.is_a_lone_note(cells):
            self._read_text(place, cells[0])
            return
        if len(cells) != len(table.headings) and len(text) <= limits.NOTE_LENGTH:
            note = self._note(place, list(peeled(as_written(without_comment(text)))))
            if note.statements and not note.has("move"):  # no row, though it has commas
                self._take(note)
                return
        if (name := table.game_of(cells)) not in (None, self.game.name):
            if self._is_in_header() and self.game.name is None and self.header:
                self.game.name = self.header["game"] = name
            else:
                self._settle(keeps_the_rest=True)
                self._hold(None)
                yield from self._drained()
                self._turn_to(place, name)
        elif name is None and not self.heading and _starts_a_game(table, cells):
            self._settle(keeps_the_rest=True)
            self.game = GameLabel(self.game.file, self.game.number, None, self.game.names)
        for line in table.lines(cells, self.game.names):
            if len(line.folded) > limits.NOTE_LENGTH:
                raise InputError(f"the row is over {limits.NOTE_LENGTH:,} characters long")
            is_a_heading = not any(cells[1:])
            self._take(self._note(place, list(peeled(line)) if is_a_heading else [line], True))

    def _turn_to(self, place: int, name: Any) -> None:
        """To the game that a table's column names."""
        if known := self.games.named(name):
            self.game, self.heading = known, None
        else:
            last = self.game
            self.game = GameLabel(last.file, last.number, name, last.names, last.players)
            self.heading = _Note(place, [], as_written("")._replace(game=0), [])

    def _note(self, place: int, layers: list[Bare], is_a_row: bool = False) -> _Note:
        """A name may start with what looks like a decoration, so each layer is tried."""
        names, text = self.game.names, layers[-1]
        note = _Note(place, layers, text, [], None, self.follows_a_blank)
        try:
            if is_a_row and text.folded:
                return note._replace(statements=read_line(text, names))
            return note._replace(statements=self._statements(text, layers[0]))
        except InputError as error:
            note = note._replace(error=error.with_traceback(None))
        for text in reversed(layers[:-1]):
            if any(name.match(text.folded) for name in name_patterns(names)):
                with suppress(InputError):
                    statements = self._statements(text, text)
                    return note._replace(text=text, statements=statements, error=None)
        return note

    def _statements(self, text: Bare, whole: Bare) -> list[Statement]:
        if free := _FREE_TEXT.match(text.folded):
            rest = text.after(free.end())
            value: Any = rest.written
            if free[1] == "clauses":
                value = [
                    spelled(id, CLAUSES, "clause") for id in re.findall(r"[\w-]+", rest.folded)
                ]
            if self._is_in_header():
                return [Statement("setting", {free[1]: value})]
        if (text.has_round or text.game) and _ONLY_NUMBERS.fullmatch(text.folded):
            return read_line(as_written(f"result {text.written}"))
        shorter, time = split_last_time(text if text.folded else whole)
        statements = None if text.folded else []
        if time and text.folded:
            with suppress(InputError):
                statements = self._with_row_number(shorter)
        if statements is None:
            return self._with_row_number(text)
        if time and self._could_be_scores(time):
            raise Unclear(
                f'{quote(time)} could be a time or the scores. Put "scores" before it, or drop it',
                f"{quote(time)}可能是时间，也可能是比分。请在前面写“比分”，或者删去",
            )
        return statements

    def _with_row_number(self, text: Bare) -> list[Statement]:
        """A number with no mark after it may be a seat. It is a row's only if the deal had one."""
        names, number = self.game.names, _ROW_NUMBER.match(text.folded)
        if number is None:
            statements = read_line(text, names)
            if statements[0].content.get("move") == "deal":
                self.has_numbered_rows = False
            return statements
        *_, rest = peeled(text.after(number.end()))
        whole, numbered = _attempt(text, names), _attempt(rest, names) if rest.folded else None
        if isinstance(whole, list) and not (self.has_numbered_rows and whole[0].role in _PLAY):
            return whole
        if isinstance(numbered, list):
            move = numbered[0].content.get("move")
            self.has_numbered_rows |= move == "deal"
            if self.has_numbered_rows or move is None:
                return numbered
        errors = (numbered, whole) if self.has_numbered_rows else (whole,)
        raise next((each for each in errors if isinstance(each, InputError)), InputError(NO_GAME))

    def _could_be_scores(self, time: str) -> bool:
        parts = re.split("[-:/]", time)
        if not self.header or self._is_in_header() or len(parts) != self.game.players:
            return False
        rules = read_header(self.header | {"scores": None}).rules
        most = target(rules) + rules.guess_reward
        return all(re.fullmatch(r"0|[1-9]\d*", part) and int(part) <= most for part in parts)

    # Where it belongs

    def _take(self, note: _Note) -> None:
        if note.text.game is not None:
            self._take_heading(note)
        if not (note.statements or note.error):
            return
        self.follows_a_blank = False
        is_in_a_game = self.header is not None and not self.heading
        if note.has("players"):
            self._take_header(note)
        elif self.header and note.has("move"):
            if self.heading:
                self._repeat_header(self.heading, self.header)
            self._settle()
            self._apply(note)
        elif is_in_a_game and note.has(*_PLAY, "hammer"):
            self._settle()
            self._apply(note)
        elif self._is_in_header() and note.statements and not (self.waiting or self.heading):
            self._apply(note)
        else:
            self.waiting.append(note)
            if len(self.waiting) > limits.TITLE_LINES:
                self._settle()

    def _take_heading(self, note: _Note) -> None:
        """`Game 1` before each line of a game is one heading."""
        number = note.text.game
        if self._is_in_header() and not self.is_headed:
            self.game.number, self.is_headed = number or self.game.number, True
        elif not (self.header and number == self.game.number and not self.heading):
            if not self.heading:
                self._settle(keeps_the_rest=True)
            self.heading = note

    def _settle(self, keeps_the_rest: bool = False) -> None:
        """Scores that wait are claims. The rest is refused, unless a header may yet follow."""
        waiting, self.waiting = self.waiting, []
        if not self.header and not keeps_the_rest:
            # With no game yet, a title is not what went wrong.
            waiting.sort(key=lambda note: not what_counts_in(note.text.written))
            del waiting[1:]
        for note in waiting:
            if self.header and not self.heading and note.has("scores"):
                self._apply(note)
            elif keeps_the_rest:
                self.waiting.append(note)
            else:
                self._refuse(note)

    def _take_header(self, note: _Note) -> None:
        statement, *others = sorted(note.statements, key=lambda each: each.role != "players")
        above = self._above_the_header(note, tuple(statement.content.get("names", ())))
        if not self._completes_header(statement):
            self._start_game(note, {"zadan": FORMAT_VERSION}, statement.language)
        self.first_line = statement
        with self._reading(note):
            self._set(statement.content, may_repeat=True)
        self._take_what_stood_above(above)
        self._apply(note._replace(statements=others))

    def _completes_header(self, statement: Statement) -> bool:
        """`3 players` or a list of names, next to `players 3`, is no game of its own."""
        earlier = self.first_line
        if self.heading or not (earlier and self.header and self._is_in_header()):
            return False
        are_alike = (earlier.is_plain and statement.is_plain) or (
            "names" in earlier.content and "names" in statement.content
        )
        return not are_alike and "state" not in self.header

    def _above_the_header(self, header: _Note, names: Names) -> list[_Note]:
        """Of the lines that wait, those that are the new game's. The others are dealt with."""
        waiting, self.waiting, kept = self.waiting, [], []
        for note in waiting:
            is_under_heading = self.heading is not None or self.header is None
            if note.has("scores") and not is_under_heading:
                opens = _opens_the_next_game(note, header)
                if opens is None:
                    self._fail(note.place, _result_or_opening(), note)
                    continue
                if not opens:
                    self._apply(note)
                    continue
            if note.has(*_PLAY):
                self._refuse(note)
            elif note.error and isinstance(_attempt(note.text, names), InputError):
                self._take_title(note, names, header)
            else:
                kept.append(note)
        return kept

    def _take_title(self, note: _Note, names: Names, header: _Note) -> None:
        assert note.error
        found = what_counts_in(note.text.written, (*names, *self.game.names))
        players = [each.content["players"] for each in header.statements if each.role == "players"]
        words = cut_into_words(note.text.folded)
        for count, word in pairwise(words):
            if (
                "PEOPLE" in word.meanings
                and players
                and count.meanings.get("NUMBER", players[0]) != players[0]
            ):
                found = count.text
        if not found:
            self.games.skip(note.place, note.text.written)
            return
        en, zh = (_in(language, note.error) for language in ("en", "zh"))
        error = Unclear(
            f"{_sentence(en, '.')} Nor can it be a title, as it has {quote(found)}",
            f"{_sentence(zh, '。')}这一行有{quote(found)}，也不能当作标题",
        )
        self._refuse(note._replace(error=error))

    def _start_game(self, note: _Note, header: Line, language: str) -> None:
        for rule in self.rules_at_the_top:
            self.games.skip(rule.place, f"{rule.text.written} (for the games after the first)")
        number = (self.heading and self.heading.text.game) or note.text.game
        name = self.game.name if self.heading or self.table else None
        self.is_headed = number is not None
        self.game = GameLabel(self.game.file, number or self.game.number + 1, name)
        self.header, self.heading, self.rules_at_the_top = header, None, []
        self.has_numbered_rows = False
        self._begin(note.place, header, language)

    def _take_what_stood_above(self, notes: list[_Note]) -> None:
        """They are read again, as only now are the names known."""
        for note in sorted(notes, key=lambda note: not note.text.folded.startswith("names")):
            note = self._note(note.place, note.layers)
            if note.error or note.has(*_PLAY):
                self._refuse(note)
                continue
            self._apply(note)
            sets_a_rule = any(_RULE_KEYS & each.content.keys() for each in note.statements)
            if sets_a_rule and not self.games.last.number and not self.is_headed:
                self.rules_at_the_top.append(note)

    def _repeat_header(self, heading: _Note, last: Line) -> None:
        """A game with a heading and no header has the last one's players and rules."""
        if 0 < (heading.text.game or 0) < self.game.number:
            message = (
                f"game {heading.text.game} comes after game {self.game.number}. Give it a header,"
                ' or for games that run side by side, use a table with a column "game"'
            )
            self._fail(heading.place, InputError(message))
        above = self._above_the_header(heading, self.game.names)
        language, self.rules_at_the_top = self.game.language, []
        self._start_game(heading, header := {"zadan": FORMAT_VERSION}, language)
        with self._reading(heading):
            self._set({key: last[key] for key in ("players", "names") if key in last})
        self._take_what_stood_above(above)
        for key in _RULE_KEYS & last.keys():
            new = header.get(key, last[key])
            header[key] = new if key == "profile" else last[key] | new

    def _apply(self, note: _Note) -> None:
        with self._reading(note):
            for role, content, language, _ in note.statements:
                if role == "move":
                    self._add_move(note.place, content, language)
                elif role == "outcome":
                    self._add_outcome(content)
                elif role == "setting" and self._is_in_header():
                    self._set(content)
                elif role == "setting":
                    raise _belongs_to_the_header(note)
                else:
                    [(field, value)] = content.items()
                    if field == "scores" and isinstance(value, dict):
                        value = by_seat(value, self.game)
                    key = {"scores": "scores", "hammer": "first"}.get(role)
                    if key and self.header and self._is_in_header() and key not in self.header:
                        self._set({key: value})
                    else:
                        self._add_claim(note.place, field, value, language)

    def _set(self, settings: Line, may_repeat: bool = False) -> None:
        assert self.header is not None
        header = deepcopy(self.header)
        for key, value in settings.items():
            is_a_table = key in ("readings", "house")
            table = header.setdefault(key, {}) if is_a_table else header
            for name, each in value.items() if is_a_table else [(key, value)]:
                if name in table and not (may_repeat and table[name] == each):
                    raise Unclear(
                        f"{quote(name)} is given twice. Keep one",
                        f"{quote(name)}写了两次。只留一个",
                    )
                table[name] = each
        # Fail at this line, not at the header's first. Scores must wait: a target may follow.
        self.game.players = read_header(header | {"scores": None}).players
        if "names" in header:
            self.game.names = read_names(header["names"], self.game.players)
        self.header.update(header)

    def _add_move(self, place: int, move: Line, language: str) -> None:
        held = self.held
        if held and self._is_in_header() and language == "zh":
            held.language = self.game.language = language
        dealt, more = held and held.line.get("draws"), move.get("draws")
        if isinstance(dealt, dict) and isinstance(more, dict) and dealt.keys().isdisjoint(more):
            dealt.update(more)  # a deal with a line for each player
        else:
            self._begin(place, move, language)

    def _add_outcome(self, outcome: Line) -> None:
        line = self.held.line if self.held else {}
        if (
            line.get("move") != "guess"
            or line.get("correct", outcome["correct"]) != outcome["correct"]
        ):
            raise Unclear(
                "this says how a guess went, so it must follow one, and only once",
                "这里写的是猜对还是猜错，要紧跟在猜蛋之后，只写一次",
            )
        line.update(outcome)

    def _add_claim(self, place: int, field: str, value: Any, language: str) -> None:
        if not self.held or self.held.error or field in self.held.line.get("state", ()):
            self._begin(place, {}, language)
        assert self.held
        self.held.line.setdefault("state", {})[field] = value
        self.held.claim_places = {**(self.held.claim_places or {}), field: place}
        if language == "zh" and not self._is_in_header():
            self.held.language = language

    # Handing lines on

    def _is_in_header(self) -> bool:
        return self.held is not None and self.held.line is self.header

    def _hold(self, source: SourceLine | None) -> None:
        if self.held:
            self.ready.append(self.held)
        self.held = source

    def _begin(self, place: int, line: Line, language: str) -> None:
        if self.game.name is not None:
            line["game"] = self.game.name
        if "zadan" in line:
            self.game.language = language
        self._hold(SourceLine(place, line, language=language))

    @contextmanager
    def _reading(self, note: _Note) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._fail(note.place, error, note)

    def _fail(self, place: int, error: InputError, note: _Note | None = None) -> None:
        """The error is the header's, if that is still being read, or else has a line of its own."""
        language = language_in(note.text.folded, self.game.names) if note else self.game.language
        if not self._is_in_header():
            self._begin(place, {}, language)
        assert self.held
        self.held.error = self.held.error or InputError(_in(language, error), line=place)

    def _refuse(self, note: _Note) -> None:
        """A misspelt `players` starts a game, so that its moves do not spoil the last one."""
        error = note.error or _belongs_to_the_header(note)
        if closest(re.split(r"\W", note.text.folded)[0], ["players"], cutoff=0.75):
            self._start_game(note, {"zadan": FORMAT_VERSION}, "en")
        elif not self.header and note.statements:
            error = Unclear(
                'a game must start with its number of players, as in "players 3"',
                "牌局要以人数开头，如“人数3”",
            )
        elif not self.header and not what_counts_in(note.text.written):
            error = Unclear(NO_GAME, "这里没有牌局。牌局以人数开头，如“人数3”")
        elif self.heading and note.statements:
            error = Unclear(
                "this stands under the heading of a game that has not begun. Move it",
                "这一行写在一局的标题之下，可那一局还没有开始。请移到别处",
            )
        self._fail(note.place, error, note)


_RULE_KEYS = {"profile", "readings", "house"}


def _opens_the_next_game(scores: _Note, header: _Note) -> bool | None:
    """For scores between a last move and a header with no heading. None if nothing shows.

    They belong to the game that they touch. As the setting `scores 1 0 1` is spelt, they are the
    next game's after a blank line, and never the last one's.
    """
    if scores.text.has_round or scores.text.game:
        return False
    if scores.statements[0].is_plain:
        return scores.follows_a_blank or None
    return False if header.follows_a_blank else scores.follows_a_blank or None


def _result_or_opening() -> Unclear:
    return Unclear(
        "these scores could be the last game's result or the next game's opening. For a result,"
        ' write "expect scores" or "final score". For an opening, put them below the header',
        "这个比分可能是上一局的结果，也可能是下一局的开局。结果请写“最终比分”；开局请写在人数之下",
    )


def _belongs_to_the_header(note: _Note) -> Unclear:
    text = quote(note.text.written)
    return Unclear(
        f"{text} belongs to the header. Move it above the first move",
        f"{text}要写在牌局的第一步之前",
    )


def _attempt(text: Bare, names: Names) -> list[Statement] | InputError:
    try:
        return read_line(text, names)
    except InputError as error:
        return error


def _has_words(text: str) -> bool:
    """Unlike a comment, or the rule under a Markdown table's headings."""
    return re.search(r"[^\W_]|\?", without_comment(text)) is not None


def _starts_a_game(table: Table, cells: list[str]) -> bool:
    return any(re.match("players|人数|玩家$", as_written(cell).folded) for cell in cells)


def _in(language: str, error: InputError) -> str:
    return error.in_language(language) if isinstance(error, Unclear) else error.message


def _sentence(text: str, stop: str) -> str:
    return text if text.endswith(("?", "？")) else text + stop
