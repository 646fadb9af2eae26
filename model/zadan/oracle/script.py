"""A script: the requests of one game, each with the answer that the model gives."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from zadan.errors import IllegalMove, Misdeal
from zadan.game.lines import Line, Record, header_line, move_line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Dealer, Table, cited_clauses
from zadan.game.views import snapshot
from zadan.layout import blank
from zadan.rules.pieces import DRAWING, KINDS, STUCK, UNLUCKY
from zadan.rules.pile import call_for_cards, draw
from zadan.rules.state import Rules, State

AnswerKind = Literal["accepted", "refused", "misdeal"]


class Exchange(NamedTuple):
    move: Move | None  # None for the header
    draws: tuple[str, ...]
    outcome: AnswerKind
    clauses: tuple[str, ...]  # those applied, or the one that says no
    before: State
    after: State
    why_not: str = ""


class Script(NamedTuple):
    opening: Opening
    steps: Sequence[Exchange]  # the header comes first, and a misdeal can only come last
    table: str | None = None  # its name, where an engine has several games open

    def cut(self, length: int) -> "Script":
        return self._replace(steps=self.steps[:length])

    def table_before(self, step: Exchange) -> Table:
        return Table(self.opening, step.before)

    def request(self, step: Exchange) -> Line:
        """The step as a record has it, with no claims."""
        return header_line(self.opening) if step.move is None else move_line(step.move, step.draws)

    def record(self) -> Record:
        """The requests, with what the model answers to each."""
        return [self.line(step) for step in self.steps]

    def line(self, step: Exchange) -> Line:
        line = self.request(step)
        if step.outcome != "accepted":
            line[step.outcome] = True
        if step.outcome != "misdeal":
            line["state"] = snapshot(step.after, self.opening.rules)
        return line


def header_step(table: Table) -> Exchange:
    return Exchange(None, (), "accepted", cited_clauses(table.state), table.state, table.state)


def take(table: Table, move: Move, draws: Sequence[str] | Dealer = ()) -> Exchange:
    """Try a move, legal or not."""
    try:
        played = table.play(move, draws)
    except (IllegalMove, Misdeal) as error:
        outcome: AnswerKind = "misdeal" if isinstance(error, Misdeal) else "refused"
        given = () if callable(draws) else tuple(draws)
        return Exchange(
            move, given, outcome, (error.clause,), table.state, table.state, error.message
        )
    return Exchange(move, played.draws, "accepted", played.clauses, played.before, played.after)


def script_of(opening: Opening, moves: Iterable[tuple[Move, Sequence[str]]]) -> Script:
    """What the model answers to these moves, as far as the first misdeal."""
    table = Table(opening)
    steps = [header_step(table)]
    for move, draws in moves:
        steps.append(take(table, move, draws))
        if steps[-1].outcome == "misdeal":
            break
    return Script(opening, steps)


def is_unsettled(step: Exchange, rules: Rules) -> bool:
    """When a house deck runs dry, nothing says whether the unlucky egg is drawn once more first.

    So no engine is asked.
    """
    ran_dry = step.after.phase == STUCK and "draw" in step.clauses
    return ran_dry and rules.deck[UNLUCKY] > 0 and draws_again(rules)


def draws_again(rules: Rules) -> bool:
    """Whether a seat that draws the unlucky egg still needs a card."""
    state = blank(State, rules.players)
    state.pile = [1] * KINDS
    call_for_cards(state, rules, 0, 1)
    draw(state, rules, UNLUCKY)
    return state.phase == DRAWING
