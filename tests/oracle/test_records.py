"""A saved failure shows its fault again, and passes only if its situation has come up."""

import json
import signal
import subprocess
import sys

import planted
import pytest
import servers
from plain import Plain
from servers import server

from zadan.game.profile import NO_OVERRIDES
from zadan.oracle import conform, conformance, run, shrink
from zadan.oracle.conformance import rerun
from zadan.oracle.resend import read_saved
from zadan.records.notation import to_json_lines


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(shrink, "_REQUESTS", 2_000)
    monkeypatch.setattr(conformance, "_TIMES_TO_PASS", 10)
    monkeypatch.setattr(conformance, "_FEWEST_REQUESTS_TO_PASS", 300)
    monkeypatch.setattr(conformance, "_MOST_REQUESTS_TO_PASS", 3_000)

    def save(record):
        (tmp_path / "record").write_text(
            record if isinstance(record, str) else to_json_lines(record)
        )
        return read_saved(tmp_path / "record", NO_OVERRIDES, pytest.fail)

    return save


@pytest.mark.parametrize(
    ("kind", "features"),
    [
        (planted.RainbowGuessPaysThree, ["deals"]),
        (planted.RottenEggHatches, ["auto-deal", "own-first"]),
        (planted.TieEndsTheGame, ["deals", "tables"]),
        (planted.SecondOvertimeRoundEndsTheGame, ["auto-deal"]),
        (servers.SharesTheSwaps, ["deals", "tables"]),
        (servers.AnyWordIsAGuess, ["any-move", "own-first"]),
    ],
    ids=lambda value: getattr(value, "__name__", None) or "+".join(value),
)
def test_a_record_fails_until_the_engine_is_fixed(kind, features, saved):
    [failure] = conform(server(kind, features=features), players=[3], fail_fast=True).failures
    assert not failure.needs_whole_run
    assert ("another table" in failure.message) == (kind is servers.SharesTheSwaps)
    record = saved(failure.record)
    for seed in range(3):
        assert rerun(server(kind, features=features, seed=seed), record).failures
    assert rerun(server(features=features), record).ok


def test_tables_are_not_blamed_for_a_fault_that_takes_rare_cards():
    class Rare(Plain):
        def punish(self, seat):
            if self.eggs != ["quail", "rainbow", "duck"]:
                super().punish(seat)
            else:
                self.scores[seat] += 1

    [failure] = conform(
        server(Rare, features=["deals", "tables"]), players=[3], fail_fast=True
    ).failures
    assert "table" not in failure.message
    assert sum("zadan" in line for line in failure.record) == 1


def test_a_situation_that_never_comes_up_is_no_pass(saved):
    """An engine that deals unasked is never sent a deal, so it cannot refuse one."""
    record = saved("players 2\ndeal duck rainbow\nrefused deal\n")
    assert rerun(server(features=["deals"]), record).ok

    result = rerun(server(features=["auto-deal"]), record)
    assert (result.ok, result.failures) == (False, ())
    assert result.not_reached == ("the recorded situation",)


def test_a_fault_of_many_games_gets_a_whole_run(saved, monkeypatch):
    monkeypatch.setattr(run, "USUAL_REQUESTS_UNDER_DEALS", 4_000)
    engine = server(servers.SameSeed, features=["deals"])
    [failure] = conform(engine, players=[3], fail_fast=True).failures
    assert failure.needs_whole_run
    [again] = rerun(engine, saved(failure.record)).failures
    assert again.message.startswith("The shuffle is biased")


def test_a_failure_outlasts_an_interruption(program, tmp_path):
    engine = program("planted", "ScoreBelowZero")
    command = [sys.executable, "-m", "zadan", "conform", "--requests", "10000000", "--", *engine]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as zadan:
        said = next(line for line in zadan.stderr if line.startswith("found"))
        zadan.send_signal(signal.SIGINT)
        zadan.communicate()
    assert (zadan.returncode, "scores should be" in said) == (130, True)
    lines = (tmp_path / "zadan-failures/1-score-floor.jsonl").read_text().splitlines()
    assert json.loads(lines[-1])["move"] == "guess"
