"""What `zadan replay` prints."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from zadan.catalog import CLAUSES
from zadan.cli.console import counted, say
from zadan.errors import IllegalMove, Misdeal
from zadan.fairness import Fairness
from zadan.game.profile_file import describe
from zadan.records.account import Teller
from zadan.records.judged import Judged
from zadan.records.logs import LogFile
from zadan.records.results import Judgement, Problem
from zadan.records.source import GameLabel
from zadan.text.spelling import quote

_INDENT = " " * 7
_LINES_AT_ONCE = 64


def say_account(lines: Iterator[Judged], logs: Sequence[LogFile]) -> Iterator[Judged]:
    """Tells the lines as they pass: many at once, for speed, unless someone may be waiting."""
    is_live = sys.stdout.isatty() or any(log.is_pipe for log in logs)
    account, waiting = _Account(has_many_files=len(logs) > 1), []
    for judged in lines:
        waiting.append(judged)
        if is_live or len(waiting) == _LINES_AT_ONCE:
            account.say(waiting)
            waiting = []
        yield judged
    account.say(waiting)


class _Account:
    def __init__(self, has_many_files: bool) -> None:
        self.has_many_files, self.file = has_many_files, ""
        self.tellers: WeakKeyDictionary[GameLabel, tuple[Teller, str]] = WeakKeyDictionary()

    def say(self, lines: list[Judged]) -> None:
        told, game = [], None
        for judged in lines:
            if judged.move is None:
                told += self._start(judged)
            if judged.game is not game:
                teller, tag = self.tellers[game := judged.game]
            number = str(judged.number).rjust(5)
            if played := judged.played:
                told.append(f"{number}  {tag}{teller.action(played)}")
                if results := teller.results(played):
                    told.append(_INDENT + " ".join(results))
            elif judged.refusal:
                told.append(f"{number}  {tag}Refused, as claimed: {judged.reason()}.")
        if told:
            say("\n".join(told))

    def _start(self, header: Judged) -> list[str]:
        """A game that has a name is named on each of its lines."""
        game, teller = header.game, Teller(names=header.game.names)
        self.tellers[game] = teller, "" if game.name is None else f"[{_called(header)}] "
        is_new_file, self.file = self.has_many_files and game.file != self.file, game.file
        return [f"{game.file}:"] * is_new_file + [_opening(header, teller)]


def _called(judged: Judged) -> str:
    name = judged.game.name
    return str(judged.game.number) if name is None else quote(name)


def _opening(judged: Judged, teller: Teller) -> str:
    opening, names = judged.table.opening, judged.game.names
    players = f"{opening.players} players" + (f" ({', '.join(names)})" if names else "")
    scores = f" Scores: {', '.join(map(str, opening.scores))}." if opening.scores else ""
    hammer = teller.say("hammer", who=teller.who(opening.first))
    return f"Game {_called(judged)}: {players}, {describe(opening.profile)}. {hammer}{scores}"


def fault_lines(judged: Judged) -> Iterator[str]:
    """What, where, which rule, and what to do next."""
    assert judged.fault
    game = "" if judged.game.name is None else f"game {_called(judged)}: "
    yield f"{judged.game.file}:{judged.number}: {game}{judged.reason()}"
    yield f"  clause {CLAUSES[judged.fault.clause].citation}"
    if isinstance(judged.fault, IllegalMove):
        yield f"  legal now: {_legal_now(judged)}"
    elif isinstance(judged.fault, Misdeal):
        pile = judged.table.snapshot()["pile"]
        cards = ", ".join(f"{count} {card}" for card, count in pile.items())
        which = "one possible" if judged.possible else "the"
        yield f"  {which} pile before this move: {cards or 'empty'}"
    if judged.hint:
        yield f"  {'提示：' if judged.language == 'zh' else 'hint: '}{judged.hint[judged.language]}"


def _legal_now(judged: Judged) -> str:
    moves, names = judged.table.legal_moves(), judged.game.names
    choices = ", ".join(dict.fromkeys(move.kind + (" EGG" if move.egg else "") for move in moves))
    if not moves or (seat := moves[0].seat) is None:
        return choices or "nothing"
    return f"{choices} ({names[seat] if names else f'seat {seat}'})"


def say_verdict(
    logs: Sequence[LogFile],
    judgement: Judgement,
    faults: list[list[str]],
    shuffle: Fairness | None,
    keep_going: bool,
) -> None:
    for lines in faults:
        say("\n".join(lines))
    name = logs[0].name if len(logs) == 1 else counted(len(logs), "file")
    judged = f"{name}: {counted(judgement.games, 'game')} and {counted(judgement.moves, 'move')}"
    if not judgement.errors and judgement.last:
        phase = judgement.last.state().get("phase", "it depends on the unnoted cards")
        say(f"{judged}, all by the rules. Last phase: {phase}.")
    elif keep_going:
        say(f"{judged}: {_problems_counted(judgement.errors)}.")
        if judgement.by_clause():
            say("\n".join(_tally(judgement)))
    elif judgement.stopped and judgement.last:
        say("The rest was not judged. To judge every game, add --keep-going.")
    if shuffle:
        say("\n".join(shuffle.lines()))


def _problems_counted(errors: Sequence[Problem]) -> str:
    counts = {
        "faulty": sum(error.clause is not None for error in errors),
        "unreadable": sum(error.is_unreadable for error in errors),
        "past a limit": sum(error.is_past_limit for error in errors),
    }
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)


def _tally(judgement: Judgement) -> Iterator[str]:
    for clause, count in judgement.by_clause():
        yield f"{count:>5,}  {CLAUSES[clause].citation}"
    if changes := judgement.explained_by:
        readings = [f"{question}={reading}" for question, reading in changes.items()]
        yield f"No game has a fault if you meant {' and '.join(readings)}."
        yield f"To judge by that, add: {' '.join(f'--reading {each}' for each in readings)}"
    else:
        yield "No other readings were found to explain all of these faults."


def as_document(judgement: Judgement, shuffle: Fairness | None) -> dict[str, Any]:
    keys = ("file", "game", "line", "clause", "message", "hint")
    errors = [{key: getattr(error, key) for key in keys} for error in judgement.errors]
    return {
        "ok": not errors and not (shuffle and shuffle.biased),
        "games": judgement.games,
        "moves": judgement.moves,
        "state": judgement.last and judgement.last.state(),
        "error": errors[0] if errors else None,
        "errors": errors,
        "stopped": judgement.stopped,
        "explained_by": judgement.explained_by,
        **({"fairness": shuffle.to_json()} if shuffle else {}),
    }
