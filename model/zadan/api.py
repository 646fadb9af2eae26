"""The game and its records, as users' programs see them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from operator import index
from pathlib import Path
from random import Random
from typing import SupportsIndex

from zadan.errors import InputError
from zadan.game.imagining import MoveWithDraws, imagine
from zadan.game.lines import Line, Record, header_line, move_line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.profile_file import load_profile
from zadan.game.table import Table, advance, fair_draw
from zadan.game.views import GameState, LastMove, View, legal_moves, snapshot, view_of
from zadan.game.words import read_card
from zadan.layout import clone
from zadan.output import write_files
from zadan.records.filling_in import filled_in
from zadan.records.grammar import read_move_line
from zadan.records.notation import to_json_lines
from zadan.records.parse import read_move
from zadan.records.replay import read_games, replay_record
from zadan.records.source import UNNOTED
from zadan.rules.state import State
from zadan.text.spelling import warn_caller
from zadan.text.values import list_of, whole_number


class Game:
    """One game. Cards come from `seed`, except in a move that is given its own `draws`."""

    def __init__(
        self,
        players: int,
        profile: Profile | str | os.PathLike[str] = "recommended",
        *,
        seed: int | None = None,
        first: int = 0,
        scores: Sequence[int] | None = None,
    ) -> None:
        if not isinstance(profile, Profile):
            profile = load_profile(profile)
        opening = Opening(players, profile, first, None if scores is None else tuple(scores))
        self._labels: Line = {}  # of the record that it came from
        self._start(opening, opening.state(), [], None, _random(seed))

    def _start(
        self,
        opening: Opening,
        state: State,
        moves: Iterable[MoveWithDraws],
        last: LastMove | None,
        random: Random,
    ) -> None:
        # No other object has this state, so moves are played on it in place, which is quicker.
        self._opening, self._state, self._moves = opening, clone(state), list(moves)
        self._last, self._random = last, random

    @classmethod
    def from_record(cls, record: Record, *, seed: int | None = None) -> "Game":
        """The game at the record's end. Raises a `RuleError` if the record breaks a rule."""
        replayed = replay_record(record)
        if replayed.fault:
            replayed.fault.add_note(f"at line {replayed.fault_line} of the record")
            raise replayed.fault
        if any(UNNOTED in played.draws for played in replayed.moves):
            warn_caller('record: warning: each "?" was filled in with a card that fits')
            replayed = replay_record(filled_in(record))
        game, label = cls(replayed.opening.players), replayed.last.game
        game._labels = {"game": label.name, "names": list(label.names) or None}
        moves = [(played.move, played.draws) for played in replayed.moves]
        game._start(
            replayed.opening, replayed.table.state, moves, replayed.table.last, _random(seed)
        )
        return game

    def legal_moves(self) -> list[Move]:
        """Empty once the game is over or stuck."""
        return legal_moves(self._state, self._opening.rules)

    def play(self, move: Move | str, draws: Sequence[str] | None = None) -> None:
        """Play a `Move`, or a line of the typed notation such as `"1 swap quail"`.

        Raises `IllegalMove` or `Misdeal` and changes nothing, or `InputError` if it is no move.
        """
        if isinstance(move, str):
            move, typed_draws = read_move(read_move_line(move))
            if typed_draws and draws is not None:
                raise InputError("give the draws in the text or as `draws`, not both")
            draws = typed_draws or draws
        elif not isinstance(move, Move):
            raise InputError(f'a move is a Move or a string such as "1 agree", not {move!r}')
        last = LastMove(move, self._state.eggs.copy())
        if draws is None:
            drawn = advance(self._state, self._opening.rules, move, self._deal)
        else:
            table = Table(self._opening, self._state)
            drawn = table.play(move, list_of(draws, "draws", read_card)).draws
            self._state = table.state
        self._moves.append((move, drawn))
        self._last = last

    def _deal(self, state: State) -> int:
        return fair_draw(self._random, state)

    def state(self) -> GameState:
        return snapshot(self._state, self._opening.rules)

    def view(self, seat: int) -> View:
        """What that seat may see."""
        return view_of(self._state, self._opening.rules, self._seat(seat), self._last)

    def record(self) -> Record:
        """The game so far: a header, and a line for each move."""
        labels = {key: copy(value) for key, value in self._labels.items() if value is not None}
        return [header_line(self._opening) | labels, *(move_line(*each) for each in self._moves)]

    def copy(self, *, seed: int | None = None) -> "Game":
        """A game that goes on apart from this one. With no `seed` it would draw the same cards."""
        random = copy(self._random) if seed is None else _random(seed)
        return self._fork(self._state, self._moves, self._last, random)

    __copy__ = copy

    def imagine(self, seat: int, *, seed: int | None = None) -> "Game":
        """A copy in which the cards that the seat has not been shown are drawn afresh, fairly."""
        random = _random(seed)
        moves, table = imagine(self._opening, tuple(self._moves), self._seat(seat), random)
        return self._fork(table.state, moves, table.last, random)

    def _fork(
        self, state: State, moves: Iterable[MoveWithDraws], last: LastMove | None, random: Random
    ) -> "Game":
        other = object.__new__(type(self))
        other._labels = self._labels
        other._start(self._opening, state, moves, last, random)
        return other

    def _seat(self, seat: int) -> int:
        return whole_number(seat, "a seat", (0, self._opening.players - 1))


def _random(seed: int | None) -> Random:
    """`Random` itself refuses NumPy's integers."""
    try:
        return Random(index(seed) if isinstance(seed, SupportsIndex) else seed)
    except TypeError:
        raise InputError(f"a seed is a whole number, not {seed!r}") from None


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Each game of a file, in any form that `zadan replay` reads. `Game.from_record` judges one."""
    for game in read_games(path):
        yield [source.line for source in game]


def write_records(path: str | os.PathLike[str], records: Iterable[Record]) -> None:
    """Write the games to one file, as JSON Lines."""
    write_files({Path(path): "".join(map(to_json_lines, records))})
