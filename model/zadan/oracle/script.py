"""Test cases: the requests of one game, each with what the model answers.

A `Script` is a game that is fixed, cards and all. A `Case` is a game that is chosen as it goes, a
few moves at a time, so that it can follow the cards of an engine that deals.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.errors import IllegalMove, Misdeal
from zadan.game.lines import Line, Record, header_line, move_line
from zadan.game.move import Move, to_step
from zadan.game.opening import Opening
from zadan.game.table import Dealer, Played, Table, cited_clauses
from zadan.game.words import CARDS, MOVES
from zadan.layout import blank
from zadan.records.compare import expected_state
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAWING, KINDS, NOBODY, OVER, PROPOSING, RESPONDING, STUCK, UNLUCKY
from zadan.rules.pile import call_for_cards, draw
from zadan.rules.state import Rules, State

Outcome = Literal["accepted", "refused", "misdeal"]

_NO_SUCH_THING = -99  # to the rules, a move or a card that the game does not have


class Junk(Move):
    """What a client may send: a move or an egg that the game lacks, or no egg or seat."""

    def __post_init__(self) -> None:
        """Nothing is checked."""


class Exchange(NamedTuple):
    move: Move | None  # None for the header
    draws: tuple[str, ...]
    outcome: Outcome
    clauses: tuple[str, ...]  # those applied, or the one that says no
    before: State
    after: State
    why_not: str = ""

    def as_played(self) -> Played:
        assert self.move is not None
        return Played(self.move, self.draws, self.clauses, self.before, self.after)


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

    def line(self, step: Exchange) -> Line:
        """The request, with what the model answers."""
        line = self.request(step)
        if step.outcome != "accepted":
            line[step.outcome] = True
        if step.outcome != "misdeal":
            line["state"] = expected_state(step.after, self.opening.rules, ["used_shown"])
        return line

    def record(self) -> Record:
        return [self.line(step) for step in self.steps]

    def log(self) -> "GameLog":
        moves = [(step.move, step.draws) for step in self.steps if step.move]
        return GameLog(self.opening, moves, self.table)


class GameLog(NamedTuple):
    """A script without its states, which take a hundred times the room."""

    opening: Opening
    moves: list[tuple[Move, tuple[str, ...]]]
    table: str | None = None

    def script(self) -> Script:
        return script_of(self.opening, self.moves)._replace(table=self.table)


class Case(NamedTuple):
    """`moves` is given the game, whose steps grow as the engine answers.

    It yields a few moves at a time, and is resumed once those are answered. If the engine deals,
    they end at the first that draws. An `Exchange` is a move that the model has played already.
    """

    opening: Opening
    moves: Callable[[Script], Iterator[Sequence[Move | Exchange]]]
    needs_its_first: bool = False  # an engine that chooses who starts is asked until it agrees


class Observed(NamedTuple):
    """A game as it really went, with the engine's answer to each step."""

    script: Script
    answers: Sequence[Line]


def header_step(table: Table) -> Exchange:
    return Exchange(None, (), "accepted", cited_clauses(table.state), table.state, table.state)


def accepted(played: Played) -> Exchange:
    move, draws, clauses, before, after = played
    return Exchange(move, draws, "accepted", clauses, before, after)


def take(table: Table, move: Move, draws: Sequence[str] | Dealer = ()) -> Exchange:
    """Try a move, legal or not."""
    state, given = table.state, () if callable(draws) else tuple(draws)
    if isinstance(move, Junk):
        clause = CLAUSE_IDS[refusal(state, table.rules, *as_numbers(move))]
        return Exchange(move, given, "refused", (clause,), state, state, "there is no such move")
    try:
        return accepted(table.play(move, draws))
    except (IllegalMove, Misdeal) as error:
        outcome: Outcome = "misdeal" if isinstance(error, Misdeal) else "refused"
        return Exchange(move, given, outcome, (error.clause,), state, state, error.message)


def as_numbers(move: Move) -> tuple[int, int, int]:
    """The `move`, `seat` and `card` that the rules take, for junk too."""
    if not isinstance(move, Junk):
        return to_step(move)
    kind = MOVES.index(move.kind) if move.kind in MOVES else _NO_SUCH_THING
    card = CARDS.index(move.egg) if move.egg in CARDS else _NO_SUCH_THING
    return kind, NOBODY if move.seat is None else move.seat, card


def script_of(opening: Opening, moves: Iterable[tuple[Move, Sequence[str]]]) -> Script:
    """What the model answers to these moves, as far as the first misdeal."""
    table = Table(opening)
    steps = [header_step(table)]
    for move, draws in moves:
        steps.append(take(table, move, draws))
        if steps[-1].outcome == "misdeal":
            break
    return Script(opening, steps)


def on_the_model(case: Case, dealer: Dealer | None = None) -> Script:
    """The case as it goes with no engine. `dealer` draws for the moves that name no cards."""
    table = Table(case.opening)
    steps = [header_step(table)]
    game = Script(case.opening, steps)
    for stretch in case.moves(game):
        for planned in stretch:
            steps.append(
                take(table, planned, dealer or ()) if isinstance(planned, Move) else planned
            )
            table.state = steps[-1].after
    return game


def is_in_a_round(state: State) -> bool:
    return state.phase in (PROPOSING, RESPONDING)


def has_ended(state: State) -> bool:
    return state.phase in (OVER, STUCK)


def is_unsettled(step: Exchange, rules: Rules) -> bool:
    """When a house deck runs dry, nothing says whether the unlucky egg is drawn once more first.

    So no engine is judged on it.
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
