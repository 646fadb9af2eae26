"""A game on an engine that deals: the moves are ours, and the model follows the engine's cards."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from zadan.errors import InputError
from zadan.game.lines import Line, move_line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Table, stacked_dealer
from zadan.game.words import CARDS, read_card
from zadan.oracle.judge import Fault, judge, malformed, name_of, outcome_of
from zadan.oracle.mending import draft_of, moves_like
from zadan.oracle.protocol import Features
from zadan.oracle.script import Exchange, Script, header_step, is_unsettled, take
from zadan.oracle.sitting import Sitting, members_of
from zadan.oracle.transports.base import LinkError
from zadan.text.spelling import quote
from zadan.text.values import list_of

# Given the game, whose steps grow as it is played: its moves, a few at a time. The next few are
# asked for once the engine has answered these.
Mover = Callable[[Script], Iterator[Sequence[Move]]]


def following(original: Script) -> Mover:
    """The same moves again, as nearly as other cards allow."""

    def moves(game: Script) -> Iterator[Sequence[Move]]:
        table = Table(game.opening)
        for intent in draft_of(original).intents:
            for move in moves_like(intent, table):
                yield [move]
                table.state = game.steps[-1].after

    return moves


class DealtSitting(Sitting):
    def __init__(self, opening: Opening, mover: Mover, features: Features) -> None:
        self._table = Table(opening)
        self._steps = [header_step(self._table)]
        super().__init__(Script(opening, self._steps), features)
        self._stretches = mover(self._script)
        self._coming: deque[Move] = deque()

    def next_requests(self, most: int) -> list[str]:
        if self.heard == 0:
            return super().next_requests(1)
        return [members_of(move_line(move)) for move in list(self._coming)[:most]]

    def hear(self, answer: Line | bytes) -> None:
        if self.fault:
            self._imagine()
        super().hear(answer)

    def break_off(self, error: LinkError) -> None:
        self._imagine()
        super().break_off(error)

    def _imagine(self) -> None:
        """Keep a step for each request, even where the engine's cards are unknown."""
        if self.heard:
            self._steps.append(take(self._table, self._coming.popleft(), stacked_dealer(())))

    def _judge(self, answer: Line) -> Fault | None:
        if self.heard == 0:
            return super()._judge(answer)
        if outcome_of(answer) != "accepted":
            self._imagine()
            return super()._judge(answer)
        try:
            draws = _draws_in(answer)
        except InputError as error:
            self._imagine()
            return malformed(f'in "draws": {error.message}', answer["draws"])
        return self._follow(self._coming.popleft(), draws, answer)

    def _follow(self, move: Move, draws: tuple[str, ...] | None, answer: Line) -> Fault | None:
        table, before = self._table, self._table.state
        step = take(table, move, stacked_dealer(draws or ()))
        self._steps.append(step)
        if is_unsettled(step, table.rules):
            self._coming.clear()
            self._stretches = iter(())
            return None
        if step.draws and draws is None:
            why = f'an engine that deals must give "draws" when it accepts {name_of(step)}'
            return malformed(why, None)
        if step.draws != (draws or ()):
            step = self._steps[-1] = take(table.at(before), move, draws or ())
        fault = judge(self._steps, self.heard, answer, table.rules)
        return _impossible(self._steps, fault) if fault and step.outcome == "misdeal" else fault

    def _has_ended(self) -> bool:
        if not self._coming:
            self._coming.extend(next(self._stretches, ()))
        return not self._coming


def _draws_in(answer: Line) -> tuple[str, ...] | None:
    draws = answer.get("draws")
    return None if draws is None else tuple(list_of(draws, "it", read_card))


def _impossible(steps: Sequence[Exchange], fault: Fault) -> Fault:
    step = steps[-1]
    left = zip(step.before.pile, CARDS, strict=True)
    pile = ", ".join(f"{count} {card}" for count, card in left if count)
    message = (
        f"for {name_of(step)} the engine drew {quote(step.draws, 200)}, which cannot be:"
        f" {step.why_not}\nBy the rules, the pile before that move has {pile or 'no cards'}"
    )
    # A card that a reshuffle lost or added shows only when that pile runs out.
    is_late = fault.clause == "draw" and any("reshuffle" in each.clauses for each in steps)
    clause = "reshuffle" if is_late else fault.clause
    return Fault(clause, message, fault.topics, "possible draws", list(step.draws))
