"""Compiled code and its cache, tried on a copy of the tree with a kernel that compiles quickly."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import zadan as package
from zadan.catalog import SPEC
from zadan.compiled.jit import jitable
from zadan.compiled.machine_code import load_or_compile

PROBE = """
import helpers
from zadan.compiled.arrays import to_array
from zadan.compiled.jit import kernel
from zadan.game.profile import RECOMMENDED, to_rules
from zadan.rules.finish import target

@kernel
def compiled_target(rules):
    return target(rules[0]) + helpers.handicap()

print(compiled_target(to_array(to_rules(RECOMMENDED, 3))))
"""
HELPERS = """
from zadan.compiled.jit import jitable
POINTS = 0

@jitable
def handicap():
    return POINTS
"""


def python(*arguments, **settings):
    """What it printed, and whether Numba compiled anything."""
    done = subprocess.run(
        [sys.executable, "-B", *map(str, arguments)],
        env=os.environ | {"NUMBA_DEBUG_CACHE": "1"} | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    lines = [line for line in done.stdout.splitlines() if not line.startswith("[cache]")]
    return "\n".join(lines), "compiled" if "data saved" in done.stdout else "cached"


class Tree:
    def __init__(self, root):
        self.model, self.cache = root / "model", root / "cache"
        source, skipped = Path(package.__file__).parent, shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, self.model / "zadan", ignore=skipped)
        shutil.copytree(SPEC, root / "spec")
        (self.model / "probe.py").write_text(PROBE)
        (self.model / "helpers.py").write_text(HELPERS)

    def run(self, first="", **settings):
        settings |= {"PYTHONPATH": str(self.model), "ZADAN_CACHE_DIR": str(self.cache)}
        return python("-c", f"{first}\nimport probe", **settings)


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def test_an_edit_to_a_rule_or_to_a_helper_anywhere_is_never_served_stale(tree):
    assert tree.run() == ("10", "compiled")

    # The hardest edit: of the same size, at the same time, and after the rules were imported.
    edit = f"""
import os, pathlib, zadan.rules.finish
rule = pathlib.Path({str(tree.model / "zadan" / "rules" / "finish.py")!r})
was = rule.stat()
rule.write_bytes(rule.read_bytes().replace(b"else 10", b"else 11"))
os.utime(rule, ns=(was.st_atime_ns, was.st_mtime_ns))
"""
    assert tree.run(first=edit) == ("10", "cached")
    assert tree.run() == ("11", "compiled")
    assert tree.run(first="import helpers; helpers.POINTS = 4") == ("15", "compiled")


def test_a_damaged_cache_is_rebuilt_and_the_install_is_never_written_to(tree):
    installed = set(tree.model.rglob("*"))
    assert tree.run(NUMBA_DISABLE_JIT="1") == ("10", "compiled")
    [entry] = tree.cache.glob("*/*")
    code = entry.read_bytes()
    start = code.index(b"\x7fELF" if sys.platform == "linux" else b"nbc") + 64
    entry.write_bytes(code[:start] + bytes(512) + code[start + 512 :])
    assert [tree.run(), tree.run()] == [("10", "compiled"), ("10", "cached")]
    assert set(tree.model.rglob("*")) == installed


def test_a_line_that_cannot_be_compiled_is_named(tree):
    (tree.model / "helpers.py").write_text(HELPERS.replace("return POINTS", "return eval('0')"))
    with pytest.raises(AssertionError, match=r"helpers\.py:7: Numba cannot compile this"):
        tree.run()


def test_a_home_that_cannot_be_written_only_costs_time(tree):
    tree.cache.write_text("a file, which stops even root from making a folder here")
    assert tree.run() == ("10", "compiled")


def test_a_second_simulation_compiles_nothing():
    simulate = ("-m", "zadan", "simulate", "--players", 3, "--games", 10)
    python(*simulate)
    assert python(*simulate, "--policy", "counter")[1] == "cached"


def test_a_closure_is_known_by_what_it_holds_and_not_by_its_pickle(tmp_path, monkeypatch):
    def compiled(addend, note):
        def added(number):
            return number + addend

        added.note = note  # it is pickled, and is nothing to the compiler
        jitable(added)
        return load_or_compile(lambda number: added(number), (numba.int64,), {})

    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path))
    kernels = [compiled(1, "first"), compiled(1, "second"), compiled(2, "second")]
    assert [each(10) for each in kernels] == [11, 11, 12]
    assert [bool(each.stats.cache_hits) for each in kernels] == [False, True, False]
