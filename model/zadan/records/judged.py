"""Judging one line, on a table whose cards are all known."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, NamedTuple

from zadan.catalog import Text
from zadan.errors import Misdeal, Mismatch, RuleError
from zadan.game.move import Move
from zadan.game.table import Played, Table
from zadan.records.account import Teller
from zadan.records.blame import causes_first, clause_behind
from zadan.records.compare import differences, expected_state
from zadan.records.source import GameLabel, SourceLine
from zadan.records.unnoted.agreement import agreed_fields
from zadan.records.unnoted.possibilities import Possibilities


class Judged(NamedTuple):
    """What one line came to."""

    number: int  # the line's; for a wrong `state`, that of the wrong field
    game: GameLabel
    table: Table  # the game so far. The same table serves the game's later lines.
    move: Move | None = None  # None for a header
    played: Played | None = None  # None unless the move was accepted
    refusal: RuleError | None = None  # an illegal move or a misdeal that the line rightly claims
    fault: RuleError | None = None
    seats: tuple[int, ...] = ()  # that the fault or the refusal is about
    hint: Text | None = None  # at a slip that would explain the fault
    language: str = "en"  # of the line, if it has a fault
    # If unnoted cards leave a choice, `table` is one example, and `played` has what is sure.
    possible: Possibilities | None = None

    def reason(self, language: str = "en") -> str:
        """Why the line is at fault or its move refused, with the players' names."""
        error = self.fault or self.refusal
        assert error is not None
        return error.reason(language, self.game.names) if error.reason else error.message

    def state(self) -> Mapping[str, Any]:
        """Without the fields that depend on unnoted cards."""
        if self.possible:
            return agreed_fields(self.possible, self.table.rules)
        return self.table.snapshot()


def judge_move(
    number: int,
    game: GameLabel,
    table: Table,
    move: Move,
    draws: Sequence[str],
    claimed: str | None,
) -> Judged:
    """`claimed` is "refused", "misdeal" or None."""
    error: RuleError | None = None
    if claimed == "refused":
        error = table.refusal(move)
    else:
        try:
            played = (copy(table) if claimed else table).play(move, draws)
            if not claimed:
                return Judged(number, game, table, move, played)
        except RuleError as raised:
            error = raised.with_traceback(None)

    seats = tuple(seat for seat in range(table.rules.players) if seat == move.seat)
    judged = Judged(number, game, table, move, seats=seats)
    if error is None:
        clause = move.kind if claimed == "refused" else "draw"
        return judged._replace(fault=_mismatch(clause, Teller.false_claim, f"not-{claimed}", move))
    if claimed == ("misdeal" if isinstance(error, Misdeal) else "refused"):
        return judged._replace(refusal=error)
    return judged._replace(fault=error)


def judge_state(judged: Judged, claimed: Mapping[str, Any], source: SourceLine) -> Judged:
    table = judged.table
    found = differences(claimed, expected_state(table.state, table.rules, claimed))
    if not found:
        return judged
    cause, refusal = causes_first(found)[0], judged.refusal
    clause = clause_behind(cause, table.state, table.rules, judged.played)
    fault = _mismatch(
        refusal.clause if refusal else clause, Teller.wrong_state, found, bool(refusal)
    )
    seats = tuple(seat for seat in range(table.rules.players) if cause.is_about(seat))
    number = (source.state_places or {}).get(found[0].field, source.number)
    return judged._replace(number=number, fault=fault, seats=seats)


def _mismatch(clause: str, words: Callable[..., str], *facts: object) -> Mismatch:
    fault = Mismatch(words(Teller(), *facts), clause)
    fault.reason = partial(_in_words, words, facts)  # not a closure, which could not be pickled
    return fault


def _in_words(
    words: Callable[..., str], facts: Sequence[object], language: str, names: Sequence[str] | None
) -> str:
    return words(Teller(language, names or ()), *facts)
