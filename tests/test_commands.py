"""What every verb has in common."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from zadan import __version__
from zadan.cli import VERBS

ROOT = Path(__file__).parents[1]
HEADER = '{"id": 1, "zadan": 1, "players": 2}\n'
# The least that each verb needs, for a quick run. `report` and `compare` have none.
QUICK = {
    "rulebook": ["--lang", "zh"],
    "check": ["--only", "test_clauses"],
    "replay": [ROOT / "examples/second-swap.txt"],
    "prove": ["--players", "2", "--jobs", "1"],
    "explore": ["--players", "2"],
    "simulate": ["--players", "2", "--games", "10"],
    "sweep": ["--vary", "unopposed=stuck", "--players", "2", "--games", "10", "--jobs", "1"],
    "conform": ["--players", "2", "--requests", "50", "--", sys.executable, "-m", "zadan", "serve"],
    "serve": [],
    "vectors": ["--players", "10", "--out", "vectors"],
}


def test_version(zadan):
    assert zadan("--version").stdout == f"zadan {__version__}\n"


def test_help_lists_every_verb_and_loads_no_heavy_library(zadan):
    done = zadan("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert all(f"\n  {verb} " in done.stdout for verb in VERBS)
    assert "...\n" not in done.stdout.partition("Commands:")[2]
    assert not re.search(r"\| +(numpy|numba|z3|networkx|scipy)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("verb", VERBS)
def test_help_has_an_example_that_parses_and_needs_no_clone(monkeypatch, tmp_path, verb):
    monkeypatch.chdir(tmp_path)
    command = import_module(f"zadan.cli.{verb}").command
    text = command.get_help(click.Context(command, info_name=verb, terminal_width=1_000))
    assert not re.findall(
        r"\b(?:benchmarks|checks|docs|examples|model|spec|tests)/\S*|README", text
    )
    examples = re.findall(rf"^  .*\bzadan {verb}\b(.*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        words = shlex.split(re.split(r" [|<>] ", example)[0], comments=True)
        command.make_context(verb, words)


@pytest.mark.parametrize("verb", VERBS)
def test_a_misspelt_reading_is_bad_usage(zadan, tmp_path, verb):
    words = (QUICK | {"report": [], "compare": ["recommended", "as-printed"]})[verb]
    done = zadan(verb, "--reading", "tie=shared", *words, cwd=tmp_path, input="")
    assert (done.returncode, done.stdout) == (2, "")
    assert 'did you mean "shared-win"' in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_misspelt_verb_gets_a_suggestion(zadan):
    done = zadan("reprot")
    assert done.returncode == 2
    assert 'did you mean "report"' in done.stderr


@pytest.mark.parametrize("verb", QUICK)
def test_a_closed_pipe_ends_a_verb_quietly(zadan, tmp_path, verb):
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"capture_output": False, "stdout": writing, "stderr": subprocess.PIPE}
    done = zadan(verb, *QUICK[verb], cwd=tmp_path, input=HEADER, **streams)
    os.close(writing)
    assert done.returncode == 128 + signal.SIGPIPE
    assert "pipe" not in done.stderr.lower()


@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_closed_stream_is_no_crash(zadan, closed):
    done = zadan("replay", ROOT / "examples/game.txt", preexec_fn=lambda: os.close(closed))
    assert done.returncode == 0


@pytest.mark.parametrize(("verb", "chinese"), [("rulebook", "彩蛋"), ("replay", "游戏进行")])
def test_the_c_locale_still_gets_utf_8_and_no_colour(zadan, verb, chinese):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "NO_COLOR": "1"}
    done = zadan(verb, *QUICK[verb], env=os.environ | plain)
    assert chinese in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_the_c_locale_reads_a_file_with_a_chinese_name(zadan, tmp_path):
    (tmp_path / "砸蛋.txt").write_text("人数 2", encoding="utf-8")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert zadan("replay", "砸蛋.txt", cwd=tmp_path, env=os.environ | plain).returncode == 0


def test_ctrl_c_is_status_130():
    command = [sys.executable, "-u", "-m", "zadan", "replay", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as replay:
        print(HEADER, file=replay.stdin, flush=True)
        assert replay.stdout.readline().startswith("Game 1")
        replay.send_signal(signal.SIGINT)
        assert (replay.wait(60), replay.stderr.read().strip()) == (130, "interrupted")


def test_ctrl_c_in_a_finaliser_is_not_lost(zadan, tmp_path):
    (tmp_path / "claims.py").write_text(
        "import time\n"
        "class Interrupted:\n"
        "    def __del__(self): raise KeyboardInterrupt\n"
        "Interrupted()\n"
        "for _ in range(3000): time.sleep(0.01)\n"
    )
    assert zadan("prove", "--claims", tmp_path / "claims.py").returncode == 130


@pytest.mark.parametrize(
    ("house", "tables"),
    [
        (["target=7", "guess_reward = 3", "target=5"], {"target": 5, "guess-reward": 3}),
        (["deck=duck:4,彩蛋:2"], {"deck": {"duck": 4, "rainbow": 2}}),
        (["deck={ duck = 4, rainbow = 2 }"], {"deck": {"duck": 4, "rainbow": 2}}),
    ],
)
def test_a_house_rule_needs_no_file(zadan, house, tables):
    done = zadan("rulebook", "--json", *(f"--house={each}" for each in house))
    assert json.loads(done.stdout)["profile"] == {"house": tables}


@pytest.mark.parametrize(
    ("house", "cause"),
    [
        ("target", "NAME=VALUE"),
        ("targte=7", '"target"'),
        ("target=seven", "whole number"),
        ("guess-reward=6", "1 to 5"),
        ("deck=duck:4,duck:2", "each kind of card once"),
    ],
)
def test_a_bad_house_rule_is_refused(zadan, house, cause):
    done = zadan("rulebook", "--house", house)
    assert done.returncode == 2 and cause in done.stderr
