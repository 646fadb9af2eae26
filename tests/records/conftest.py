import gc
import io
import json
import tracemalloc
from itertools import islice
from random import Random
from typing import NamedTuple

import pytest

from zadan import Game, InputError
from zadan.cli.replay import command
from zadan.game.profile import NO_OVERRIDES
from zadan.records.reader import read_stream
from zadan.records.replay import Judgement, judge


@pytest.fixture(scope="session")
def judged():
    """Judges a file's text or bytes in this process, and gives what its last line came to."""

    def run(content, skipped=None):
        stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
        judgement = Judgement()
        for _ in judge(read_stream(stream, "game", judgement.skip), NO_OVERRIDES, judgement):
            pass
        for error in judgement.errors:
            if error.clause is None:
                raise InputError(error.message, error.file, error.line)
        if skipped is not None:
            skipped += [each.text for each in judgement.skipped]
        return judgement.last

    return run


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, on files 1, 2, … Each is text, bytes or a list."""
    monkeypatch.chdir(tmp_path)

    def run(*contents, options=""):
        names = [str(number) for number in range(1, len(contents) + 1)]
        for name, content in zip(names, contents, strict=True):
            if isinstance(content, list):
                content = "".join(json.dumps(line) + "\n" for line in content)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status = command.main([*names, *options.split()], standalone_mode=False)
        return Done(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def random_record():
    """A game in which half of the responses agree, with the state after each line if asked for."""

    def play(players, profile="recommended", seed=0, moves=10_000, states=False):
        game, random = Game(players, profile, seed=seed), Random(seed)
        after = [game.state()]
        while len(after) <= moves and (legal := game.legal_moves()):
            kind = random.choice(["agree", "agree", "swap", "guess"])
            game.play(random.choice([move for move in legal if move.kind == kind] or legal))
            after.append(states and game.state())
        lines = zip(game.record(), after, strict=True)
        return [line | {"state": state} if states else line for line, state in lines]

    return play


@pytest.fixture
def growth():
    """How many more bytes are held after ten times `count` of these items than after `count`."""

    def measure(items, count):
        held = []
        tracemalloc.start()
        try:
            for more in (count, 9 * count):
                assert sum(1 for _ in islice(items, more)) == more
                gc.collect()  # which empties the interpreter's free lists too
                held.append(tracemalloc.get_traced_memory()[0])
        finally:
            tracemalloc.stop()
        return held[1] - held[0]

    return measure
