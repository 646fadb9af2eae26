"""Real programs: what is forgiven, what is diagnosed, and that nothing is left running."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from zadan import InputError
from zadan.oracle import conform, shrink
from zadan.oracle.transports import base


@pytest.fixture
def impatient(monkeypatch):
    """Silence is certain in these tests, so there is no need to wait long, or to shrink."""
    monkeypatch.setattr(base, "SECONDS_TO_WARM_UP", 2)
    monkeypatch.setattr(shrink, "_REQUESTS", 1)


@pytest.mark.parametrize(
    "habit", ["crlf", "byte-order-mark", "noisy", "slow-start", "every-key", "stays"]
)
def test_forgiven(program, habit):
    result = conform(program("untidy", habit), requests=300)
    assert result.ok
    assert result.first_log_line is None


def test_log_lines_get_one_warning(zadan, program):
    done = zadan("conform", "--requests", 300, "--", *program("untidy", "logs"))
    assert done.returncode == 0
    assert done.stderr.count("warning") == 1
    assert "thinking" in done.stderr


def test_spaces_in_the_path(program, tmp_path):
    python, script = program("planted")
    folder = shutil.copytree(Path(script).parent, tmp_path / "my 蛋 engines")
    assert conform([python, folder / "planted.py"], requests=100).ok


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("habit", "diagnosis"),
    [
        ("no-flush", "Flush standard output"),
        ("no-flush-on-refusal", "Flush standard output"),
        ("no-newline", "no newline"),
        ("crash", "exited with status 1"),
        ("crash", "the last words"),
        ("hang", "timed out"),
        ("endless-line", "endless output"),
        ("endless-lines", "endless output"),
        ("wrong-id", "has the id 1."),
        ("no-id", "has no id"),
        ("twice", "Answer each request once"),
        ("text-scores", '"scores": a score must be a whole number'),
        ("no-hammer", 'no "hammer"'),
    ],
)
def test_diagnosed(program, habit, diagnosis):
    result = conform(program("untidy", habit), requests=300, timeout=1)
    [failure] = result.failures
    assert diagnosis in failure.message
    assert len(failure.message) < 1_000
    assert result.explained_by is None


def test_a_command_that_does_not_exist():
    with pytest.raises(InputError, match="cannot start the engine"):
        conform(["./no-such-engine"])


def has_ended(pid):
    """A killed orphan stays a zombie until something reaps it."""
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.1)
    return False


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("habit", ["stays", "crash", "hang"])
def test_no_child_outlives_the_run(program, tmp_path, habit):
    conform(program("untidy", habit, tmp_path / "pids"), requests=50, timeout=1)
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) >= 3
    assert all(has_ended(int(pid)) for pid in pids)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_no_child_outlives_an_interruption(program, tmp_path, stop):
    file = tmp_path / "pids"
    command = [sys.executable, "-m", "zadan", "conform", "--timeout", "100", "--"]
    with subprocess.Popen(
        [*command, *program("untidy", "hang", file)],
        stderr=subprocess.PIPE,
        text=True,
    ) as zadan:
        while zadan.poll() is None and not (file.exists() and file.read_text().endswith("\n")):
            time.sleep(0.05)
        zadan.send_signal(stop)
        assert "Traceback" not in zadan.communicate()[1]
    assert zadan.returncode == 130
    assert all(has_ended(int(pid)) for pid in file.read_text().split())
