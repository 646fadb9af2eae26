"""The cache's keys and entries. `simulation/test_cache.py` tries them on compiled code."""

import os
import subprocess
import sys

import pytest

from zadan import Profile, cache
from zadan.cache import value_digest
from zadan.rules import finish


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path))


def test_a_key_is_the_same_in_every_process():
    program = (
        "import zadan.cache as c, zadan.claims.registry as r;"
        "print(c.key_of(r.CLAIMS, {'a', 'b', 'c', 'd'}))"
    )
    keys = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(keys) == 1


def test_a_key_follows_its_inputs_and_the_rules_as_loaded(monkeypatch):
    inputs = [(), (0,), (False,), ("0",), ((0,),), (Profile(),), (Profile(target=3),)]
    keys = {cache.key_of(*each) for each in inputs}
    monkeypatch.setattr(finish, "target", lambda rules: 11)
    assert len(keys | {cache.key_of()}) == len(inputs) + 1


@pytest.mark.parametrize(
    "source",
    [
        "LIMIT = N\ndef helper(): return LIMIT\ndef claim(): return helper()",
        "def claim(limit=N): return limit",
        "def make(limit): return lambda: limit\nclaim = make(N)",
        "class Limits: MOST = N\ndef claim(): return Limits.MOST",
        "import numpy\nTABLE = numpy.arange(5000) % 2500 == N\ndef claim(): return TABLE[0]",
        "def claim(): return claim() + [N for _ in range(2)][0]",
    ],
)
def test_a_function_counts_with_all_that_it_names(source):
    def digest(number):
        module = {"__name__": "claims"}
        exec(source.replace("N", str(number)), module)
        return value_digest(module["claim"])

    assert digest(100) == digest(100) != digest(101)


def test_an_entry_that_is_damaged_or_misnamed_is_missing(tmp_path):
    first, second = value_digest(1), value_digest(2)
    cache.store("plans", first, b"a plan")
    assert cache.load("plans", first) == b"a plan"
    entry = tmp_path / "plans" / first
    entry.with_name(second).write_bytes(entry.read_bytes())
    entry.write_bytes(entry.read_bytes().replace(b"plan", b"\0\0\0\0"))
    assert (cache.load("plans", first), cache.load("plans", second)) == (None, None)


def test_only_the_entries_last_used_are_kept(tmp_path):
    keys = [value_digest(number) for number in range(4)]
    for age, key in enumerate(keys[:3]):
        cache.store("plans", key, b"")
        os.utime(tmp_path / "plans" / key, (0, age))
    (tmp_path / "plans" / "notes").touch()
    cache.load("plans", keys[0])
    cache.store("plans", keys[3], b"", kept=2)
    assert {file.name for file in (tmp_path / "plans").iterdir()} == {keys[0], keys[3], "notes"}


@pytest.mark.skipif(sys.platform != "linux", reason="each system has a place of its own")
def test_the_cache_lies_where_the_system_keeps_caches(tmp_path, monkeypatch):
    monkeypatch.delenv("ZADAN_CACHE_DIR")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache.home() == tmp_path / "zadan"
