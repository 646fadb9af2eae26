"""Typed notes and tables, as the same lines that JSON would give.

`typed_line` says what each line states, and this module where that belongs. A header or a move is
held back until the next begins, since the settings and claims below it are part of it. What stands
between two games waits until the line after it shows what it is:

    next comes     a setting           `scores`                       any other text
    a move         refused             a claim                        refused
    `Game 2`       the next game's     a claim                        a title, or refused
    a header       the next game's     see `_opens_the_next_game`     a title, or refused
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from typing import Any, NamedTuple

from zadan import limits
from zadan.errors import InputError
from zadan.game.lines import FORMAT_VERSION, Line
from zadan.game.titles import what_counts_in
from zadan.records.games import Games
from zadan.records.grammar import Names, Statement, language_in
from zadan.records.keys import by_seat
from zadan.records.parse import NO_GAME, read_header, read_names
from zadan.records.source import GameLabel, SourceLine
from zadan.records.tables import NumberedLines, Table
from zadan.records.typed_line import Note, read_cells, read_note
from zadan.rules.finish import target
from zadan.text.decorations import without_comment
from zadan.text.spelling import Unclear, closest, quote

_PLAY = ("move", "outcome", "claim")
_RULE_KEYS = {"profile", "readings", "house"}
_LAST_HOUR = 12  # `10:12` may be scores in any game, and `20:15` only with a high target


def read_notes(lines: NumberedLines, games: Games) -> Iterator[SourceLine]:
    record, table = _Record(games), None
    try:
        for place, text in lines:
            if headings := Table.headed_by(place, text, games.skip):
                if table:
                    table.finish(record.game.names)
                table = headings
            elif table and table.has_row(text):
                _take_row(record, table, place, text, lines)
            else:
                record.take_text(place, text)
            yield from record.take_ready()
    except InputError:  # the file cannot be read on, but what is held is still to be judged
        yield from record.finish()
        raise
    yield from record.finish()
    if table:
        table.finish(record.game.names)


def _take_row(record: "_Record", table: Table, place: int, text: str, rest: NumberedLines) -> None:
    with record.reading(place):
        cells = table.cells(text, rest)
        if (typed := table.as_typed_line(cells, text, record.game.names)) is not None:
            record.take_text(place, typed)
            return
        record.turn_to(place, table.game_of(cells))
        for line in table.lines(cells, record.game.names):
            record.take(read_cells(place, line, record.game.names))


class _Heading(NamedTuple):
    """Of a game that has not begun."""

    place: int
    number: int  # 0 if it has none
    name: Any = None  # in a table's column


class _Record:
    """Puts the lines of a record together, from notes."""

    def __init__(self, games: Games) -> None:
        self.games = games
        games.skipped_keys.add("title")  # each is named here, with its own line
        self.ready: list[SourceLine] = []
        self.held: SourceLine | None = None
        self.waiting: list[Note] = []
        self.heading: _Heading | None = None
        self.follows_a_blank = False
        self.name_in_row: Any = None

        # The game at hand. Its number is that of its heading, if it `is_headed`.
        self.game = GameLabel(games.file, 0)
        self.header: Line | None = None
        self.players: Statement | None = None  # the header's first line
        self.is_headed = self.has_numbered_rows = False
        self.rules_at_the_top: list[Note] = []

    def take_text(self, place: int, text: str) -> None:
        self.name_in_row = None
        if not text.strip(' \t,;"\u3000\xa0'):
            self.follows_a_blank = True
        else:
            note = read_note(place, without_comment(text), self.game.names, self.has_numbered_rows)
            self.take(note)

    def turn_to(self, place: int, name: Any) -> None:
        """To the game that a table's row names, if it names one."""
        self.name_in_row = name
        if name is None or name == (self.heading or self.game).name:
            return
        if self.header and self._is_in_header() and self.game.name is None:
            self.game.name = self.header["game"] = name
            return
        self._settle(may_be_above_a_header=True)
        self._hold(None)
        known = self.games.named(name)
        self.game, self.heading = known or self.game, None if known else _Heading(place, 0, name)

    def take(self, note: Note) -> None:
        if note.text.game is not None:
            self._take_heading(note.place, note.text.game)
        if note.time and self._could_be_scores(note.time):
            self._settle()
            self._fail(note, _time_or_scores(note.time))
        if not (note.statements or note.error):
            return
        note, self.follows_a_blank = note._replace(follows_a_blank=self.follows_a_blank), False
        if note.has("players"):
            self._take_header(note)
        elif self.header and note.has("move"):
            if self.heading:
                self._repeat_header(self.heading, self.header)
            self._settle()
            self._apply(note)
        elif self.header and not self.heading and note.has(*_PLAY, "hammer"):
            self._settle()
            self._apply(note)
        elif self._is_in_header() and note.statements and not (self.waiting or self.heading):
            self._apply(note)
        else:
            self.waiting.append(note)
            if len(self.waiting) > limits.TITLE_LINES:
                self._settle()

    def take_ready(self) -> list[SourceLine]:
        ready, self.ready = self.ready, []
        return ready

    def finish(self) -> list[SourceLine]:
        self._settle()
        self._hold(None)
        return self.take_ready()

    def _could_be_scores(self, time: str) -> bool:
        parts = re.split("[-:/]", time)
        if not self.header or self._is_in_header() or len(parts) != self.game.players:
            return False
        most = _LAST_HOUR
        if self.held and not self.held.error:
            rules = read_header(self.header | {"scores": None}).rules
            most = max(most, target(rules) + rules.guess_reward)
        return all(re.fullmatch(r"0|[1-9]\d*", part) and int(part) <= most for part in parts)

    # Between two games

    def _take_heading(self, place: int, number: int) -> None:
        """`Game 1` before each line of a game is one heading."""
        if self._is_in_header() and not self.is_headed:
            self.game.number, self.is_headed = number or self.game.number, True
        elif self.heading or not self.header or number != self.game.number:
            self._settle(may_be_above_a_header=True)
            self.heading = _Heading(place, number)

    def _settle(self, may_be_above_a_header: bool = False) -> None:
        """Scores that wait are claims. The rest is refused, unless a header may yet follow."""
        waiting, self.waiting = self.waiting, []
        if not (self.header or may_be_above_a_header):
            # With no game yet, a title is not what went wrong.
            waiting = sorted(waiting, key=_could_be_a_title)[:1]
        for note in waiting:
            if self.header and not self.heading and note.has("scores"):
                self._apply(note)
            elif may_be_above_a_header:
                self.waiting.append(note)
            else:
                self._refuse(note)

    def _settings_above(self, header: Line, follows_a_blank: bool) -> list[Note]:
        """Of the lines that wait, those that are the new game's. The others are dealt with."""
        waiting, self.waiting, settings = self.waiting, [], []
        names = tuple(header.get("names", ()))
        for note in waiting:
            opens: bool | None = True
            if note.has("scores") and self.header and not self.heading:
                opens = _opens_the_next_game(note, follows_a_blank)
            if opens is None:
                self._fail(note, _result_or_opening())
            elif not opens:
                self._apply(note)
            elif note.has(*_PLAY):
                self._refuse(note)
            elif note.has("title") or (note.error and _read_again(note, names).error):
                self._take_title(note, (*names, *self.game.names), header["players"])
            else:
                settings.append(note)
        return settings

    def _take_title(self, note: Note, names: Names, players: int) -> None:
        is_too_long = len(note.text.folded) > limits.NOTE_LENGTH
        if found := what_counts_in(note.text.written, names, players):
            self._fail(note, _no_title(note, found), may_start_a_game=True)
        elif is_too_long:
            self._refuse(note)
        else:
            self.games.skip(note.place, note.layers[0].written)

    # Headers

    def _take_header(self, note: Note) -> None:
        players, *others = sorted(note.statements, key=lambda each: each.role != "players")
        settings = self._settings_above(players.content, note.follows_a_blank)
        if not self._is_completed_by(players):
            self._start_game(note.place, players.language)
        self.players = players
        with self.reading(note.place, note):
            self._set(players.content, may_repeat=True)
        self._apply_from_above(settings)
        self._apply(note._replace(statements=others))

    def _is_completed_by(self, second: Statement) -> bool:
        """`3 players` or a list of names, next to `players 3`, is no game of its own."""
        first = self.players
        if self.heading or not (first and self.header and self._is_in_header()):
            return False
        are_names = "names" in first.content and "names" in second.content
        is_same_size = first.content["players"] == second.content["players"]
        are_alike = (first.is_plain and second.is_plain) or (are_names and is_same_size)
        return not are_alike and "state" not in self.header

    def _repeat_header(self, heading: _Heading, last: Line) -> None:
        """A game with a heading and no header has the last one's players and rules."""
        if 0 < heading.number < self.game.number:
            with self.reading(heading.place):
                raise InputError(
                    f"game {heading.number} comes after game {self.game.number}. Give it a header,"
                    ' or for games that run side by side, use a table with a column "game"'
                )
        players: Line = {key: last[key] for key in ("players", "names") if key in last}
        settings = self._settings_above({"players": 0} | players, follows_a_blank=False)
        self.rules_at_the_top = []
        header = self._start_game(heading.place, self.game.language)
        with self.reading(heading.place):
            self._set(players)
        self._apply_from_above(settings)
        for key in _RULE_KEYS & last.keys():
            new = header.get(key, last[key])
            header[key] = new if key == "profile" else last[key] | new

    def _start_game(self, place: int, language: str) -> Line:
        for rule in self.rules_at_the_top:
            self.games.skip(rule.place, f"{rule.text.written} (for the games after the first)")
        heading = self.heading or _Heading(place, 0, self.name_in_row)
        number = heading.number or self.game.number + 1
        self.game = GameLabel(self.game.file, number, heading.name, language=language)
        self.is_headed, self.has_numbered_rows = self.heading is not None, False
        self.header, self.heading, self.rules_at_the_top = {"zadan": FORMAT_VERSION}, None, []
        self._begin(place, self.header, language)
        return self.header

    def _apply_from_above(self, settings: list[Note]) -> None:
        """They are read again, as only now are the names known."""
        for note in sorted(settings, key=lambda note: not note.text.folded.startswith("names")):
            note = _read_again(note, self.game.names)
            if note.error or note.has(*_PLAY):
                self._refuse(note)
                continue
            self._apply(note)
            sets_a_rule = any(_RULE_KEYS & each.content.keys() for each in note.statements)
            if sets_a_rule and not (self.games.last.number or self.is_headed):
                self.rules_at_the_top.append(note)

    def _set(self, settings: Line, may_repeat: bool = False) -> None:
        """The header changes only if it can still be read."""
        assert self.header is not None
        header = deepcopy(self.header)
        for key, value in settings.items():
            is_a_table = key in ("readings", "house")
            table = header.setdefault(key, {}) if is_a_table else header
            for name, each in value.items() if is_a_table else [(key, value)]:
                if name in table and not (may_repeat and table[name] == each):
                    raise _given_twice(name)
                table[name] = deepcopy(each)
        # Scores must wait for the judge: a target may follow.
        self.game.players = read_header(header | {"scores": None}).players
        if "names" in header:
            self.game.names = read_names(header["names"], self.game.players)
        self.header.update(header)

    # Within a game

    def _apply(self, note: Note) -> None:
        with self.reading(note.place, note):
            for role, content, language, _ in note.statements:
                if role == "move":
                    self._add_move(
                        note, {key: copy(each) for key, each in content.items()}, language
                    )
                elif role == "outcome":
                    self._add_outcome(content)
                elif role in ("setting", "title"):
                    if not self._is_in_header():
                        raise _belongs_to_the_header(note)
                    self._set(content)
                    if role == "title":
                        self.games.skip(note.place, content["title"])
                else:
                    [(field, value)] = deepcopy(content).items()
                    self._add_field(note.place, role, field, value, language)

    def _add_move(self, note: Note, move: Line, language: str) -> None:
        held = self.held
        if held and self._is_in_header() and language == "zh":
            held.language = self.game.language = language
        if move["move"] == "deal":
            self.has_numbered_rows = note.has_row_number
        dealt, more = held and held.line.get("draws"), move.get("draws")
        if isinstance(dealt, dict) and isinstance(more, dict) and dealt.keys().isdisjoint(more):
            dealt.update(more)  # a deal with a line for each player
        else:
            self._begin(note.place, move, language)

    def _add_outcome(self, outcome: Line) -> None:
        line = self.held.line if self.held else {}
        if line.get("move") != "guess" or outcome | line != line | outcome:
            raise Unclear(
                "this says how a guess went, so it must follow that player's guess, and only once",
                "这里写的是猜对还是猜错，要紧跟在这位玩家的猜蛋之后，只写一次",
            )
        line.update(outcome)

    def _add_field(self, place: int, role: str, field: str, value: Any, language: str) -> None:
        if field == "scores" and isinstance(value, dict):
            value = by_seat(value, self.game)
        setting = {"scores": "scores", "hammer": "first"}.get(role)
        if setting and self.header and self._is_in_header() and setting not in self.header:
            self._set({setting: value})
            return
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
        self._hold(SourceLine(place, line, language=language))

    @contextmanager
    def reading(self, place: int, note: Note | None = None) -> Iterator[None]:
        """An error is the header's, if that is still being read, or else has a line of its own."""
        try:
            yield
        except InputError as error:
            if error.file:  # it is the file's, and not this line's
                raise
            if note is None:
                self._settle(may_be_above_a_header=True)
            text = note.text.folded if note else ""
            language = language_in(text, self.game.names) or self.game.language
            if not self._is_in_header():
                self._begin(place, {}, language)
            assert self.held
            self.held.error = self.held.error or InputError(_in(language, error), line=place)

    def _fail(self, note: Note, error: InputError, may_start_a_game: bool = False) -> None:
        """A misspelt `players` starts a game, so that its moves do not spoil the last one."""
        if may_start_a_game and _looks_like_a_header(note):
            self._start_game(note.place, "en")
        with self.reading(note.place, note):
            raise error.with_traceback(None)

    def _refuse(self, note: Note) -> None:
        error = note.error or _belongs_to_the_header(note)
        if not self.header and note.statements:
            error = Unclear(
                'a game must start with its number of players, as in "players 3"',
                "牌局要以人数开头，如“人数3”",
            )
        elif not self.header and _could_be_a_title(note):
            error = Unclear(NO_GAME, "这里没有牌局。牌局以人数开头，如“人数3”")
        elif self.heading and note.statements:
            error = Unclear(
                "this stands under the heading of a game that has not begun. Move it",
                "这一行写在一局的标题之下，可那一局还没有开始。请移到别处",
            )
        self._fail(note, error, may_start_a_game=True)


def _opens_the_next_game(scores: Note, is_blank_above_header: bool) -> bool | None:
    """For scores between a last move and a header with no heading. None if nothing shows.

    They belong to the game that they touch. But spelt as the setting is, `scores 1 0 1`, they are
    the next game's after a blank line, and never the last one's.
    """
    if scores.text.has_round or scores.text.game:
        return False
    if is_blank_above_header and not scores.statements[0].is_plain:
        return False
    return scores.follows_a_blank or None


def _read_again(note: Note, names: Names) -> Note:
    return read_note(note.place, note.layers[0].written, names)


def _looks_like_a_header(note: Note) -> bool:
    first_word = re.split(r"\W", note.text.folded)[0]
    return first_word.startswith(("人数", "玩家")) or bool(closest(first_word, ["players"], 0.75))


def _could_be_a_title(note: Note) -> bool:
    is_short = len(note.text.folded) <= limits.NOTE_LENGTH
    return is_short and not (_looks_like_a_header(note) or what_counts_in(note.text.written))


def _in(language: str, error: InputError) -> str:
    return error.in_language(language) if isinstance(error, Unclear) else error.message


def _no_title(note: Note, found: str) -> Unclear:
    en = zh = ""
    if note.error:
        en, zh = _in("en", note.error), _in("zh", note.error)
        en, zh = en + ". "[en.endswith("?") :], zh + "。"[zh.endswith("？") :]
    return Unclear(
        f"{en}It cannot be a title, as it has {quote(found)}",
        f"{zh}这一行有{quote(found)}，不能当作标题",
    )


def _given_twice(name: str) -> Unclear:
    return Unclear(f"{quote(name)} is given twice. Keep one", f"{quote(name)}写了两次。只留一个")


def _time_or_scores(time: str) -> Unclear:
    return Unclear(
        f'{quote(time)} could be a time or the scores. Put "scores" before it, or leave it out',
        f"{quote(time)}可能是时间，也可能是比分。请在前面写“比分”，或者删去",
    )


def _result_or_opening() -> Unclear:
    return Unclear(
        "these scores could be the last game's result or the next game's opening. For a result,"
        ' write "expect scores" or "final score". For an opening, put them below the header',
        "这个比分可能是上一局的结果，也可能是下一局的开局。结果请写“最终比分”；开局请写在人数之下",
    )


def _belongs_to_the_header(note: Note) -> Unclear:
    text = quote(note.text.written)
    return Unclear(
        f"{text} belongs to the header. Move it above the first move",
        f"{text}要写在牌局的第一步之前",
    )
