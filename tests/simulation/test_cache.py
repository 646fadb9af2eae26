"""The cache of compiled code, tried on a copy of the tree with a kernel that compiles quickly."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import zadan as package
from zadan.catalog import SPEC
from zadan.compiled import cache

PROBE = """
from zadan.compiled.arrays import to_array
from zadan.compiled.jit import kernel
from zadan.game.profile import RECOMMENDED, to_rules
from zadan.rules.finish import target

@kernel
def compiled_target(rules):
    return target(rules[0])

def show():
    found = compiled_target(to_array(to_rules(RECOMMENDED, 3)))
    print(found, "cached" if compiled_target.stats.cache_hits else "compiled")
"""


class Tree:
    def __init__(self, root):
        self.root, self.package = root, root / "model" / "zadan"
        self.cache = root / "cache"
        source = Path(package.__file__).parent
        shutil.copytree(source, self.package, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copytree(SPEC, root / "spec")
        (self.package / "simulation" / "probe.py").write_text(PROBE)

    def run(self, first=""):
        done = subprocess.run(
            [sys.executable, "-B", "-c", f"{first}\nimport zadan.simulation.probe as p; p.show()"],
            env=os.environ
            | {"PYTHONPATH": str(self.package.parent), "ZADAN_CACHE_DIR": str(self.cache)},
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def test_an_edit_to_a_rule_is_never_served_stale(tree):
    assert [tree.run(), tree.run()] == ["10 compiled", "10 cached"]

    # The hardest edit: of the same size, at the same time, and after the rules were imported.
    edit = f"""
import os, pathlib, zadan.rules.finish
rule = pathlib.Path({str(tree.package / "rules" / "finish.py")!r})
was = rule.stat()
rule.write_bytes(rule.read_bytes().replace(b"else 10", b"else 11"))
os.utime(rule, ns=(was.st_atime_ns, was.st_mtime_ns))
"""
    assert tree.run(first=edit).startswith("10 ")
    assert tree.run() == "11 compiled"


def test_a_damaged_cache_is_rebuilt_and_the_install_is_never_written_to(tree):
    installed = set(tree.package.rglob("*"))
    tree.run()
    for file in tree.cache.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert [tree.run(), tree.run()] == ["10 compiled", "10 cached"]
    assert set(tree.package.rglob("*")) == installed


def test_a_home_that_cannot_be_written_only_costs_time(tree):
    installed = set(tree.package.rglob("*"))
    tree.cache.write_text("a file, which stops even root from making a folder here")
    assert tree.run() == "10 compiled"
    assert set(tree.package.rglob("*")) == installed


def test_a_release_of_numba_that_was_not_tried_uses_the_public_interface(tree):
    untried = "import zadan.compiled.jit as jit; jit.LINKING_TRIED_ON.clear()"
    forbid_linking = "import sys; sys.modules['zadan.compiled.linking'] = None"
    assert tree.run(first=f"{untried}\n{forbid_linking}") == "10 compiled"


def test_a_second_simulation_compiles_nothing(zadan):
    arguments = ("simulate", "--players", 3, "--games", 10)
    zadan(*arguments)
    log = zadan(*arguments, "--policy", "counter", env=os.environ | {"NUMBA_DEBUG_CACHE": "1"})
    assert "data loaded" in log.stdout and "saved" not in log.stdout


def test_only_the_folders_last_used_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ZADAN_CACHE_DIR", str(tmp_path))
    old = [tmp_path / f"simulation-{age:020x}" for age in range(20)]
    not_ours = [tmp_path / "simulation-notes", tmp_path / f"graphs-{0:020x}"]
    for age, folder in enumerate(old + not_ours):
        (folder / "code").mkdir(parents=True)
        os.utime(folder, (0, 1_000 - age))
    current = cache.cache_folder.__wrapped__("simulation")
    assert set(tmp_path.iterdir()) == {current, *old[: cache.FOLDERS_KEPT - 1], *not_ours}
