"""The game and its records, as users' programs see them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from pathlib import Path
from random import Random

from zadan.errors import InputError
from zadan.game.lines import Record, header_line, move_line
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.profile_file import load_profile
from zadan.game.snapshot import GameState, View
from zadan.game.table import Table, fair_dealer
from zadan.game.words import read_card
from zadan.output import write_files
from zadan.records.games import read_games
from zadan.records.notation import to_json_lines
from zadan.records.parse import read_move
from zadan.records.replay import replay_record
from zadan.records.typed_words import move_of, words_of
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
        self._table = Table(opening)
        self._random = Random(seed)
        self._moves: list[tuple[Move, Sequence[str]]] = []

    @classmethod
    def from_record(cls, record: Record, *, seed: int | None = None) -> "Game":
        """The game at the record's end. Raises a `RuleError` if the record breaks a rule."""
        replayed = replay_record(record)
        if replayed.fault:
            replayed.fault.add_note(f"at line {replayed.fault_line} of the record")
            raise replayed.fault
        game = cls(replayed.opening.players, seed=seed)
        game._table = replayed.table
        game._moves = [(played.move, played.draws) for played in replayed.moves]
        return game

    def legal_moves(self) -> list[Move]:
        """Empty once the game is over or stuck."""
        return self._table.legal_moves()

    def play(self, move: Move | str, draws: Sequence[str] | None = None) -> None:
        """Play a `Move`, or a line of the typed notation such as `"1 swap quail"`.

        Raises `IllegalMove` or `Misdeal` and changes nothing, or `InputError` if it is no move.
        """
        if isinstance(move, str):
            move, typed_draws = read_move(move_of(words_of(move)))
            if typed_draws and draws is not None:
                raise InputError("give the draws in the text or as `draws`, not both")
            draws = typed_draws or draws
        elif not isinstance(move, Move):
            raise InputError(f'a move is a Move or a string such as "1 agree", not {move!r}')
        source = fair_dealer(self._random) if draws is None else list_of(draws, "draws", read_card)
        self._moves.append((move, self._table.play(move, source).draws))

    def state(self) -> GameState:
        return self._table.snapshot()

    def view(self, seat: int) -> View:
        """What that seat may see."""
        return self._table.view(whole_number(seat, "a seat", (0, self._table.rules.players - 1)))

    def record(self) -> Record:
        """The game so far: a header, and a line for each move."""
        return [header_line(self._table.opening), *(move_line(*each) for each in self._moves)]

    def copy(self) -> "Game":
        """A game that goes on apart from this one, and would draw the same cards."""
        twin = object.__new__(type(self))
        twin._table = self._table.copy()
        twin._random = copy(self._random)
        twin._moves = self._moves.copy()
        return twin

    __copy__ = copy


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """Each game of a file, in JSON or the typed notation. `Game.from_record` judges one."""
    for game in read_games(path):
        yield [source.line for source in game]


def write_records(path: str | os.PathLike[str], records: Iterable[Record]) -> None:
    """Write the games to one file, as JSON Lines."""
    write_files({Path(path): "".join(map(to_json_lines, records))})
