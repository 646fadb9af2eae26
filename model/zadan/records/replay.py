"""Judging a log: each line goes from its reader to the referee of its game, and is counted.

`judge` is the one loop. It yields what each line came to, and fills in a `Judgement` on the way.
Memory grows only with the games that are open, and with the faults.
"""

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from zadan.errors import InputError, RuleError
from zadan.game.lines import Record, move_line
from zadan.game.opening import Opening
from zadan.game.profile import NO_OVERRIDES, Overrides, Profile
from zadan.game.table import Played, Table, cited_clauses
from zadan.records.games import Games, Sorted
from zadan.records.parse import read_header
from zadan.records.reader import LogFile
from zadan.records.referee import Judged as Judged
from zadan.records.referee import Referee
from zadan.records.source import GameLabel, PastLimit, SourceLine
from zadan.text.spelling import Unclear

MOST_SKIPPED = 100  # that are listed
_LONGEST_SKIPPED = 200  # characters


class Problem(NamedTuple):
    """The line at which a game ended: at fault, or else unreadable or past a limit."""

    file: str
    game: Any  # its name, or else its number in the file. None if the line belongs to no game.
    line: int | None
    clause: str | None  # of a fault
    message: str
    hint: str | None = None
    is_past_limit: bool = False

    @property
    def is_unreadable(self) -> bool:
        return self.clause is None and not self.is_past_limit

    @property
    def place(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class Skipped(NamedTuple):
    """A title, or a column or a key of the writer's own."""

    file: str
    line: int
    text: str


@dataclass
class Judgement:
    """What a whole replay came to."""

    games: int = 0
    moves: int = 0
    lines: int = 0  # that were judged
    last: Judged | None = None
    errors: list[Problem] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    skipped_count: int = 0
    unfinished: int = 0  # games with no fault that stop before their end
    not_judged: int = 0  # moves that follow a fault in their game
    stopped: bool = False  # at the first problem, with other games still to come
    may_go_on: bool = False  # it stopped, and there may be lines after that
    explanations: list[dict[str, str]] = field(default_factory=list)  # equally near
    profiles: set[Profile] = field(default_factory=set)  # under which games were judged
    languages: set[str] = field(default_factory=set)

    @property
    def explained_by(self) -> dict[str, str] | None:
        return next(iter(self.explanations), None)

    def by_clause(self) -> list[tuple[str, int]]:
        """The number of faulty games, the commonest fault first."""
        return Counter(error.clause for error in self.errors if error.clause).most_common()

    def skip(self, file: str, line: int, text: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MOST_SKIPPED:
            self.skipped.append(Skipped(file, line, text[:_LONGEST_SKIPPED]))


def judge_logs(
    files: Sequence[LogFile], overrides: Overrides, judgement: Judgement, keep_going: bool = False
) -> Iterator[Judged]:
    """No line raises an error: each is one of the judgement's."""
    for file in files:
        lines = file.lines(judgement.skip)
        yield from judge(lines, overrides, judgement, keep_going)
        if judgement.errors and not keep_going:
            file.stop_waiting()
            judgement.stopped = file is not files[-1]
            faulty = judgement.last if judgement.by_clause() else None
            if faulty:
                _count_what_follows(faulty.game, lines, judgement)
            is_known_to_end = faulty and not (file.is_pipe or judgement.not_judged)
            judgement.may_go_on = judgement.stopped or not is_known_to_end
            return


def judge(
    lines: Iterable[Sorted], overrides: Overrides, judgement: Judgement, keep_going: bool = False
) -> Iterator[Judged]:
    """A fault or an unreadable line ends its game, and without `keep_going` the judging too."""
    unchecked: set[str] = set()
    for game, source in lines:
        judgement.lines += 1
        if game.is_given_up:
            judgement.not_judged += "move" in source.line
            continue
        try:
            referee = game.referee or _begin(game, source, overrides, judgement)
            if source.error:
                raise source.error
            results = referee.judge(game, source)
        except InputError as error:
            judgement.errors.append(_unreadable(game, source, error))
        else:
            for judged in results:
                judgement.last = judged
                judgement.moves += judged.played is not None
                if judged.fault:
                    judgement.errors.append(_faulty(judged))
                yield judged
            for name in judged.unchecked:
                if name not in unchecked:
                    unchecked.add(name)
                    judgement.skip(game.file, judged.number, f"{name}, outside its phases")
            if not judged.fault:
                if referee.has_ended() and game.is_running:
                    game.is_over = True
                    judgement.unfinished -= 1
                continue
        _give_up(game, judgement)
        if not keep_going:
            return


def _begin(
    game: GameLabel, header: SourceLine, overrides: Overrides, judgement: Judgement
) -> Referee:
    if game.number:
        judgement.games += 1
        judgement.languages.add(game.language)
    if header.error:
        raise header.error
    opening = read_header(header.line, overrides)
    game.referee = referee = Referee(opening)
    judgement.profiles.add(opening.profile)
    judgement.unfinished += 1
    return referee


def _give_up(game: GameLabel, judgement: Judgement) -> None:
    judgement.unfinished -= game.is_running
    game.referee, game.is_given_up = None, True


def _count_what_follows(faulty: GameLabel, lines: Iterator[Sorted], judgement: Judgement) -> None:
    """After the first fault the file is only read, for as long as its game could go on."""
    skipped = judgement.skipped.copy(), judgement.skipped_count
    for game, source in lines:
        if game is faulty:
            judgement.not_judged += "move" in source.line
        elif game.number:
            judgement.stopped = True
            _give_up(game, judgement)  # it was cut off, and may well have an end
        if faulty.is_closed:
            break
    judgement.skipped, judgement.skipped_count = skipped


def _faulty(judged: Judged) -> Problem:
    assert judged.fault
    game, language = judged.game, judged.language
    hint = judged.hint[language] if judged.hint else None
    return Problem(
        game.file, _called(game), judged.number, judged.fault.clause, judged.reason(language), hint
    )


def _unreadable(game: GameLabel, source: SourceLine, error: InputError) -> Problem:
    is_chinese = isinstance(error, Unclear) and "zh" in (source.language, game.language)
    message = error.in_language("zh") if is_chinese else error.message  # type: ignore[attr-defined]
    line = error.line or source.number or None
    return Problem(
        game.file, _called(game), line, None, message, None, isinstance(error, PastLimit)
    )


def _called(game: GameLabel) -> Any:
    return game.number or None if game.name is None else game.name


def _raise_if_unreadable(judgement: Judgement) -> None:
    for problem in judgement.errors:
        if problem.clause is None:
            kind = PastLimit if problem.is_past_limit else InputError
            raise kind(problem.message, problem.file, problem.line)


def with_hindsight(lines: Iterable[Judged]) -> Iterator[Judged]:
    """For telling a game with unnoted cards: the next line often shows how a move went.

    So while cards are open, each move waits for its game's next line.
    """
    held: dict[GameLabel, Judged] = {}
    for judged in lines:
        if held and (earlier := held.pop(judged.game, None)):
            assert earlier.played
            if not judged.fault and (judged.played or not judged.refusal):
                known = judged.possible.common() if judged.possible else judged.table.state
                after = judged.played.before if judged.played else known
                played = earlier.played._replace(after=after, clauses=cited_clauses(after))
                earlier = earlier._replace(played=played)
            yield earlier
        if held and judged.is_header:
            yield from [held.pop(game) for game in list(held) if game.is_closed]
        if judged.possible and judged.played and not judged.fault:
            held[judged.game] = judged
        else:
            yield judged
    yield from held.values()


# Records that are held whole


class Replayed(NamedTuple):
    """One game, up to its first fault."""

    opening: Opening
    moves: list[Played]
    table: Table
    fault: RuleError | None
    fault_line: int | None  # the header is line 1
    last: Judged


def judge_record(record: Record, overrides: Overrides = NO_OVERRIDES) -> Iterator[Judged]:
    """Up to the first fault. Raises `InputError` at a line that cannot be read."""
    lines = (SourceLine(number, line) for number, line in enumerate(record, 1))
    yield from judge(Games("record").sort(lines), overrides, judgement := Judgement())
    _raise_if_unreadable(judgement)


def replay_record(record: Record, overrides: Overrides = NO_OVERRIDES) -> Replayed:
    judged = list(judge_record(record, overrides))
    if any(each.game.number > 1 for each in judged):
        raise InputError("a record holds one game, but this has a second header", "record")
    last = judged[-1]
    moves = [each.played for each in judged if each.played]
    fault_line = last.number if last.fault else None
    return Replayed(last.table.opening, moves, last.table, last.fault, fault_line, last)


def read_games(
    path: str | os.PathLike[str], overrides: Overrides = NO_OVERRIDES
) -> Iterator[list[SourceLine]]:
    """Each game whole, in the order of the headers. One with a name is held to the file's end."""
    games: dict[GameLabel, list[SourceLine]] = {}
    waiting: deque[GameLabel] = deque()
    for game, source in LogFile(os.fspath(path)).lines():
        if source.error:
            _raise_if_unreadable(Judgement(errors=[_unreadable(game, source, source.error)]))
        if game not in games:
            waiting.append(game)
        games.setdefault(game, []).append(source)
        while waiting[0].is_closed:
            yield _spelled_out(waiting[0], games.pop(waiting.popleft()), overrides)
    yield from (_spelled_out(game, lines, overrides) for game, lines in games.items())


def _spelled_out(
    game: GameLabel, lines: list[SourceLine], overrides: Overrides
) -> list[SourceLine]:
    """With plain moves for `all agree` and for a deal by name, which it takes the rules to know.

    A typed claim that checks nothing is refused here, since JSON would let it pass. From a fault
    on, the lines stay as they are.
    """
    if not any(each.claim_places or _is_shorthand(each) for each in lines):
        return lines
    plain: list[SourceLine] = []
    referee = None
    for source in lines:
        try:
            referee = referee or Referee(read_header(source.line, overrides))
            is_order_known = not referee.possible or "all" in source.line
            results = referee.judge(game, source)
        except InputError as error:
            _raise_if_unreadable(Judgement(errors=[_unreadable(game, source, error)]))
        moves = [each.played for each in results if each.played]
        is_played = all(each.played or not each.move for each in results)
        if _is_shorthand(source) and is_played and is_order_known:
            kept = {key: value for key, value in source.line.items() if key not in ("all", "state")}
            plain += [replace(source, line=kept | move_line(*each[:2])) for each in moves]
            plain[-1].line |= {"state": source.line["state"]} if "state" in source.line else {}
        else:
            plain.append(source)
        if results[-1].fault:
            return plain + lines[lines.index(source) + 1 :]
    return plain


def _is_shorthand(source: SourceLine) -> bool:
    return bool(source.line.get("all")) or isinstance(source.line.get("draws"), dict)
