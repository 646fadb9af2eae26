"""A verdict depends on the engine alone: not on the clock, and not on the cache."""

import json
from itertools import count
from xml.etree import ElementTree

import planted
import pytest
from plain import Plain

from zadan.oracle import conform
from zadan.oracle.transports import base


@pytest.fixture
def racing_clock(monkeypatch):
    """Each look at the clock finds a second gone."""
    seconds = count()
    monkeypatch.setattr(base, "monotonic", lambda: next(seconds))


def test_a_slow_machine_gets_the_same_result(request):
    quick = conform(planted.TieEndsTheGame, requests=3_000)
    request.getfixturevalue("racing_clock")
    assert conform(planted.TieEndsTheGame, requests=3_000) == quick


@pytest.mark.usefixtures("racing_clock")
def test_a_run_that_is_cut_short_is_no_pass_and_fixes_nothing():
    result = conform(Plain, time_limit=500, known_failures=["tie"])
    assert (result.ok, result.cut_short, result.explained_by) == (False, True, None)
    assert (result.failures, result.no_longer_failing) == ((), ())


@pytest.mark.usefixtures("racing_clock")
def test_a_failure_found_in_time_stands():
    result = conform(planted.ScoreBelowZero, time_limit=500)
    assert [failure.clause for failure in result.failures] == ["score-floor"]
    assert "did not recur" not in result.failures[0].message


def test_the_time_limit_is_status_3(zadan, program, tmp_path):
    options = ["--time-limit", 1, "--timeout", 300, "--json", "--junit", "junit.xml"]
    done = zadan("conform", *options, "--", *program("untidy", "hang"), cwd=tmp_path)
    document = json.loads(done.stdout)
    assert (done.returncode, document["ok"], document["failures"]) == (3, False, [])
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("errors") == "1"


def test_an_engine_that_has_yet_to_read_is_still_starting(program, monkeypatch):
    monkeypatch.setattr(base, "SECONDS_TO_WARM_UP", 0)
    assert conform(program("untidy", "slow-start"), requests=100, timeout=1.5).ok


def test_the_cache_changes_no_result(program, tmp_path, monkeypatch):
    def run(*faults, requests=1_500):
        return conform(program("planted", *faults, "--full"), players=[2, 3], requests=requests)

    def cold(name, *faults):
        monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path / name))
        return run(*faults)

    faults = "RainbowGuessPaysThree", "SwappedEggShows"
    failed, passed = cold("one", *faults), cold("other")
    assert (len(failed.failures), passed.ok) == (2, True)
    assert (run(), run(*faults), run(*faults)) == (passed, failed, failed)

    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path / "shorter"))
    run(requests=300)
    assert run(*faults) == failed
