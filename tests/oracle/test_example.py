"""The JavaScript servers pass in each of their modes. They share no code with the model."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from zadan.oracle import conform
from zadan.oracle.protocol import FEATURES

pytestmark = pytest.mark.needs("node")

EXAMPLES = Path(__file__).parents[2] / "examples"
SERVER = ["node", EXAMPLES / "javascript/engine.mjs"]


@pytest.mark.parametrize(
    "features",
    [(), ("tables", "openings", "any-seat", "own-first", "any-move"), ("deals",), FEATURES],
    ids=str,
)
def test_on_standard_input(features):
    command = [*SERVER, *(f"--{each}" for each in features)]
    result = conform(command, players=[2, 4, 9], requests=3_000)
    assert (result.failures, result.warnings, result.features) == ((), (), features)
    assert (result.ok, result.unreported_fields) == (True, ())


def test_behind_http(zadan):
    command = [*SERVER, "--port", "0", "--auto-deal", "--tables"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            done = zadan("conform", "--players", 3, "--requests", 500, "--url", url)
        finally:
            server.kill()
    assert (done.returncode, "auto-deal" in done.stdout) == (0, True)


@pytest.fixture
def on_the_framework(tmp_path):
    """Tests a copy of the game on boardgame.io, in which one text of one file may be replaced."""
    folder = EXAMPLES / "boardgame.io"
    if not (folder / "node_modules").is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("boardgame.io is not installed. Run: npm ci --prefix examples/boardgame.io")
    for file in folder.glob("*.mjs"):
        shutil.copy(file, tmp_path)
    (tmp_path / "node_modules").symlink_to(folder / "node_modules")

    def run(name="game.mjs", right="", wrong=""):
        text = (tmp_path / name).read_text("utf-8")
        assert right in text
        (tmp_path / name).write_text(text.replace(right, wrong), "utf-8")
        return conform(["node", tmp_path / "adapter.mjs"], players=[4], requests=800)

    return run


def test_the_game_on_a_framework_passes(on_the_framework):
    result = on_the_framework()
    assert (result.ok, result.warnings) == (True, ())


def test_a_planted_bug_on_the_framework_is_caught(on_the_framework):
    result = on_the_framework("game.mjs", "Math.max(0, G.scores[seat] - 1)", "G.scores[seat] - 1")
    assert [failure.clause for failure in result.failures] == ["score-floor"]


def test_the_framework_s_own_leak_is_caught(on_the_framework):
    result = on_the_framework("server.mjs", ", initialState: false", "")
    assert [failure.clause for failure in result.failures] == ["hidden-egg"]
    assert any("looks like a seed" in warning for warning in result.warnings)


def test_the_framework_s_answer_to_a_header_holds_nothing_of_earlier_games(
    on_the_framework, tmp_path
):
    header = {"zadan": 1, "players": 2}
    moves = [{"move": "propose", "seat": seat, "egg": "duck"} for seat in (0, 1)]
    requests = "".join(json.dumps(each) + "\n" for each in (header, *moves, header))
    command = ["node", tmp_path / "adapter.mjs"]
    done = subprocess.run(command, input=requests, capture_output=True, text=True, check=True)
    *earlier, last = (line for line in done.stdout.splitlines() if line.startswith('{"'))
    assert any("MAKE_MOVE" in line for line in earlier)
    assert "MAKE_MOVE" not in last
