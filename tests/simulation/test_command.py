"""`zadan simulate`, as a user runs it."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest
from click.testing import CliRunner

from zadan.cli.simulate import command


def simulate(*arguments):
    words = [*map(str, arguments), "--no-check"]  # `test_claims` is about the check
    done = CliRunner().invoke(command, words, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def figures(*arguments):
    return json.loads(simulate(*arguments, "--json"), parse_constant=pytest.fail)


def test_json_has_plain_numbers_with_intervals_beside_them():
    found = figures("--players", 3, "--games", 2_000, "--seed", 1, "--policy", "sensible")
    assert found["games"] == sum(found["wins"]) == 2_000
    assert len(found["wins"]) == 3
    assert found["moves"] == round(found["mean_moves"] * 2_000)
    for key in ("mean_rounds", "mean_moves", "overtime_share", "unopposed_share"):
        low, high = found["intervals"][key]
        assert 0 < low < found[key] < high
    for wins, (low, high) in zip(found["wins"], found["intervals"]["win_shares"], strict=True):
        assert low < wins / 2_000 < high


def test_a_game_small_enough_to_work_out(tmp_path):
    # Seat 1 wears a rainbow. Of its 8 moves, 5 are wrong guesses, which leave the proposal
    # unopposed, and a swap finds the pile empty. An agreement pays both seats, who share the win.
    # The right guess gives 2 points against 1.
    house = tmp_path / "house.toml"
    house.write_text('[readings]\ntie = "shared-win"\n[house]\ntarget = 1\ndeck = {rainbow = 2}')
    found = figures("--players", 2, "--games", 40_000, "--profile", house)
    assert (found["moves"], found["mean_rounds"], found["overtime_share"]) == (120_000, 1, 0)
    assert found["unopposed_share"] == pytest.approx(5 / 8, abs=0.01)
    assert found["stuck_share"] == pytest.approx(1 / 8, abs=0.01)
    assert found["win_shares"] == pytest.approx([6 / 8, 2 / 8], abs=0.01)


def test_a_seed_gives_the_same_bytes_at_any_jobs(zadan):
    arguments = ("--players", 3, "--games", 6_001, "--policy", "counter,random,sensible", "--json")
    alone = simulate(*arguments, "--seed", 1, "--jobs", 1)
    assert zadan("simulate", *arguments, "--seed", 1, "--jobs", 2, "--no-check").stdout == alone
    assert figures(*arguments, "--seed", -(10**30))["moves"] != json.loads(alone)["moves"]


def test_stuck_and_cut_off_games_are_counted_and_shown():
    arguments = ("--players", 4, "--games", 500, "--profile", "as-printed", "--max-moves", 12)
    found, text = figures(*arguments), simulate(*arguments)
    assert found["stuck"] > 0 < found["cut_off"]
    assert found["stuck"] + found["cut_off"] == 500
    assert f"stuck games ({found['stuck']})" in text
    assert f"games cut off at 12 moves ({found['cut_off']})" in text


def test_the_first_line_says_who_played():
    for policy, who in (
        ("sensible:spite=3", "(all sensible:spite=3)"),
        ("casual,random", "(casual, random)"),
    ):
        assert who in simulate("--players", 2, "--games", 5, "--policy", policy).splitlines()[0]


def test_lengths_have_percentiles_and_minutes():
    found = figures("--players", 3, "--games", 200, "--seconds-per-move", 30)
    for name in ("rounds", "moves", "minutes"):
        quantiles = found["quantiles"][name]
        assert quantiles["10"] < quantiles["50"] < quantiles["90"]
        assert quantiles["10"] < found[f"mean_{name}"] < quantiles["90"]
    assert found["quantiles"]["minutes"]["50"] == found["quantiles"]["moves"]["50"] / 2


def test_the_default_pace_gives_the_box_s_30_minutes():
    found = figures("--players", 6, "--games", 1_000, "--policy", "sensible")
    assert found["mean_minutes"] == pytest.approx(30, abs=1)


def test_one_game_is_enough():
    assert figures("--players", 2, "--games", 1)["intervals"]["mean_rounds"] is None
    assert "unknown" in simulate("--players", 2, "--games", 1)


@pytest.mark.parametrize(
    "policies",
    [["--policy", "Counter， random"], ["--policy", "counter", "--policy", "random"]],
)
def test_policies_are_mixed_by_seat(policies):
    found = figures("--players", 2, "--games", 100, *policies)
    assert found["policies"] == ["counter", "random"]
    assert found["wins"][0] > found["wins"][1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--policy", "sensibel"], 'did you mean "sensible"'),
        (["--policy", "random,counter"], "2 policies do not fit 3 players"),
        (["--seconds-per-move", "nan"], "more than 0 seconds"),
        (["--cluster", ""], "needs a scheduler's address"),
    ],
)
def test_bad_usage_is_explained(zadan, arguments, message):
    done = zadan("simulate", "--players", 3, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@contextmanager
def endless_run():
    """A run on two workers, once it has begun to show progress. Nothing of it may be left."""
    arguments = ["simulate", "--players", "3", "--games", str(10**12), "--jobs", "2", "--no-check"]
    with subprocess.Popen(
        [sys.executable, "-m", "zadan", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            assert run.stderr.readline().startswith("games: ")
            children = psutil.Process(run.pid).children()
            yield run, [child for child in children if "spawn_main" in " ".join(child.cmdline())]
            # The pipe closes only when every process that shares it has ended.
            run.communicate(timeout=60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def test_ctrl_c_stops_every_process():
    with endless_run() as (run, _):
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate(timeout=60)
    assert run.returncode == 130
    assert re.sub("games: .*", "", errors).split() == ["interrupted"]


def test_workers_do_not_outlive_a_run_that_is_killed():
    with endless_run() as (run, workers):
        assert len(workers) == 2
        run.kill()


def test_a_worker_s_death_is_explained():
    with endless_run() as (run, workers):
        workers[0].kill()
        _, errors = run.communicate(timeout=60)
    assert run.returncode == 70
    assert "a worker process died" in errors and "Traceback" not in errors
