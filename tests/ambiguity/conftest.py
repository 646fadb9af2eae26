import pytest

from zadan.ambiguity import witnesses
from zadan.ambiguity.decisions import Pair, decide
from zadan.game.profile import to_tables
from zadan.progress import silent
from zadan.records.replay import replay_record
from zadan.workers import open_executor


@pytest.fixture(scope="session")
def executor():
    with open_executor(jobs=1) as executor:
        yield executor


@pytest.fixture
def no_shrinking(monkeypatch):
    monkeypatch.setattr(witnesses, "MOVES_TO_SHRINK", 0)


@pytest.fixture
def decided(executor):
    return lambda a, b, players: decide([Pair(a, b)], players, executor, silent)[0]


@pytest.fixture(scope="session")
def check_witness():
    """By `replay`, which shares no code with the search."""

    def check(record, a, b):
        header, *moves = record
        kept = {key: value for key, value in header.items() if key not in ("readings", "house")}
        other = kept | to_tables(b)
        played = replay_record(record)
        assert not played.fault
        assert played.opening.profile == a
        assert replay_record([other, *moves]).fault_line == len(record)
        # They part no sooner: under B, even the full state before the last move is the same.
        if len(moves) > 1:
            before = moves[-2] | {"state": replay_record(record[:-1]).table.snapshot()}
            assert not replay_record([other, *moves[:-2], before]).fault

    return check
