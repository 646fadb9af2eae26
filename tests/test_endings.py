"""Status 1 means that something was found, and nothing else."""

import ctypes
import errno
import os
import re
import resource
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from zadan.cli import VERBS, endings
from zadan.cli.endings import status_of
from zadan.errors import Breakdown, InputError, NoVerdict
from zadan.workers import open_executor

ROOT = Path(__file__).parents[1]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limits and devices")


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (MemoryError(), 3, "out of memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), 3, "out of memory"),
        (ImportError("libz3.so: failed to map segment from shared object"), 3, "out of memory"),
        (NoVerdict("too long"), 3, "too long"),
        (InputError('unknown word "out of memory"'), 2, "unknown word"),
        (OSError(errno.ENOSPC, "No space left", "out of memory"), 2, "No space left"),
        (Breakdown("a worker died"), 70, "a worker died"),
        (ctypes.ArgumentError("argument 1: KeyboardInterrupt: "), 130, "interrupted"),
        (KeyError("seat"), 70, "KeyError: 'seat'"),
        (AssertionError("two\nlines"), 70, "AssertionError: two"),
        (EOFError(), 70, "EOFError"),
        (SystemExit(1), 70, "SystemExit"),
    ],
)
def test_each_ending_has_its_status_and_one_line(capsys, monkeypatch, error, status, words):
    def run():
        raise error

    monkeypatch.delenv("ZADAN_TRACEBACK", raising=False)
    assert status_of(run) == status
    [line] = capsys.readouterr().err.splitlines()
    assert words in line


def test_a_dead_worker_is_a_breakdown():
    with pytest.raises(Breakdown, match="a worker process died"), open_executor(2) as executor:
        executor.submit(signal.raise_signal, signal.SIGKILL).result()


def within(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes * 2**20,) * 2)


@on_linux
@pytest.mark.parametrize(
    ("words", "mebibytes"),
    [
        ("prove --players 2 --jobs 1", 40),
        ("prove --players 5 --jobs 2", 90),
        ("explore --players 4", 100),
        ("explore --players 4", 280),
        ("simulate --players 3 --games 10", 340),  # OpenBLAS would try again for ever
    ],
)
def test_too_little_memory_is_no_verdict(zadan, words, mebibytes):
    done = zadan(*words.split(), preexec_fn=within(mebibytes), timeout=120)
    assert done.returncode == 3
    assert "memory" in done.stdout + done.stderr


@on_linux
@pytest.mark.parametrize(("file", "status"), [("game.txt", 0), ("second-swap.txt", 1), ("none", 2)])
def test_a_full_standard_error_changes_no_status(zadan, file, status):
    with Path("/dev/full").open("w") as full:
        streams = {"capture_output": False, "stdout": subprocess.DEVNULL, "stderr": full}
        assert zadan("replay", ROOT / "examples" / file, **streams).returncode == status


@on_linux
@pytest.mark.parametrize("words", [["--help"], ["rulebook"]])
def test_a_full_standard_output_is_no_finding(zadan, words):
    with Path("/dev/full").open("w") as full:
        done = zadan(*words, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, "zadan: No space left on device\n")


def slim(*words, **options):
    """As if only the slim install were there. `.ci/run` makes a real one."""
    lacking = [*endings.PLAIN, *endings.CHECKS]
    program = f"import sys; sys.modules.update(dict.fromkeys({lacking}))\n"
    command = [sys.executable, "-c", program + "from zadan.cli import main; main()", *words]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize("words", ["check", "report", "prove", "explore --players 2"])
def test_in_a_slim_install_a_verb_says_what_to_install(tmp_path, words):
    done = slim(*words.split(), cwd=tmp_path)
    assert done.returncode == 2
    plain = "pip install cloudpickle loky networkx numba numpy psutil scipy z3-solver"
    assert done.stderr.endswith(f"{plain}{' hypothesis pytest' * (words == 'check')}\n")


def test_a_slim_install_shows_the_help_that_lists_every_verb():
    done = slim("--help")
    assert done.returncode == 0
    assert all(f"\n  {verb} " in done.stdout for verb in VERBS)


def test_the_advice_and_the_docs_name_the_real_dependencies():
    def names(requirements):
        return {re.match(r"[\w-]+", each)[0] for each in requirements}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert names(project["dependencies"]) == {*endings.SLIM.values(), *endings.PLAIN.values()}
    assert names(project["optional-dependencies"]["checks"]) == {*endings.CHECKS.values()}
    manual = (ROOT / "docs/install.md").read_text("utf-8")
    assert f"pip install {' '.join(endings.SLIM.values())}\n" in manual


def test_children_hear_ctrl_c_even_if_the_tests_were_started_deaf_to_it():
    probe = "import signal; print(signal.getsignal(signal.SIGINT) == signal.SIG_IGN)"
    assert subprocess.check_output([sys.executable, "-c", probe]).strip() == b"False"
    if "PYTEST_STARTED_DEAF" not in os.environ:
        subprocess.run(
            [sys.executable, "-m", "pytest", __file__, "-k", "children_hear"],
            env=os.environ | {"PYTEST_STARTED_DEAF": "1"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_IGN),
            check=True,
        )
