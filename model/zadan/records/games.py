"""Splitting a file into its games."""

import os
from collections.abc import Iterable, Iterator
from itertools import groupby

from zadan.errors import InputError, located
from zadan.records.parse import is_header, tidy
from zadan.records.reader import read_source
from zadan.records.source import GameLabel, SourceLine
from zadan.text.decoding import open_input


def split_games(lines: Iterable[SourceLine], file: str) -> Iterator[tuple[GameLabel, SourceLine]]:
    """Each line, tidied, with its game. A game's first line is its header."""
    game = GameLabel(file, 0)
    for source in lines:
        with located(file, source.number):
            source.line = tidy(source.line)
            if is_header(source.line):
                game = GameLabel(file, game.number + 1)
            elif not game.number:
                raise InputError('a move needs a header above it: {"zadan": 1, "players": 3}')
        yield game, source
    if not game.number:
        raise InputError("there is no game here. A game starts with a header: players 3", file)


def read_games(path: str | os.PathLike[str]) -> Iterator[list[SourceLine]]:
    """Each game of a file, whole."""
    file = os.fspath(path)
    with open_input(file) as stream:
        for _, lines in groupby(split_games(read_source(stream, file), file), lambda each: each[0]):
            yield [source for _, source in lines]
