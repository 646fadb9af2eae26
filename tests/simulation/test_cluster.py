"""`--cluster`, against Dask clusters that the tests start on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import as_completed
from subprocess import PIPE

import pytest
from distributed import Client, LocalCluster

from zadan import workers as dask_cluster
from zadan.errors import Breakdown, InputError, NoVerdict
from zadan.progress import listening
from zadan.workers import open_executor, stream

ON_LOOPBACK = {
    "threads_per_worker": 2,  # as with `dask worker`, tasks share a process
    "protocol": "tcp://",
    "host": "127.0.0.1",
    "scheduler_port": 0,
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False},
}


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=1, processes=True, **ON_LOOPBACK) as cluster:
        yield cluster


def tasks_done(cluster):
    with Client(cluster) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_simulate_gives_the_same_bytes_on_a_cluster(zadan, cluster):
    arguments = ("simulate", "--players", 4, "--games", 6_000, "--policy", "counter", "--json")
    before = tasks_done(cluster)
    there = zadan(*arguments, "--cluster", cluster.scheduler_address)
    assert tasks_done(cluster) > before
    assert (there.returncode, there.stdout) == (0, zadan(*arguments, "--jobs", 1).stdout)


def test_a_sweep_sends_a_policy_s_text_to_the_cluster(run, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the worker is not
    (tmp_path / "bot.py").write_text(
        "class Policy:\n"
        "    def __init__(self, seat, random): self.pick = random.choice\n"
        "    def choose(self, view): return self.pick(view['legal'])\n"
    )
    sweep = ("sweep", "--vary", "unopposed=stuck", "--players", 2, "--games", 20, "--no-check")
    sweep += ("--policy", "bot.py,counter", "--json")
    before = tasks_done(cluster)
    assert run(*sweep, "--cluster", cluster.scheduler_address) == run(*sweep)
    assert tasks_done(cluster) > before


def test_prove_gives_the_same_verdicts_on_a_cluster(zadan, cluster):
    def verdicts(*where):
        done = zadan("prove", "--players", 2, "--reading", "tie=shared-win", "--json", *where)
        assert done.returncode == 1
        return {claim["id"]: claim["verdict"] for claim in json.loads(done.stdout)["claims"]}

    before = tasks_done(cluster)
    there = verdicts("--cluster", cluster.scheduler_address)
    assert tasks_done(cluster) > before
    assert there.pop("tie-continuation") == "refuted"
    assert set(there.values()) == {"proved"}


def test_a_worker_with_other_rules_is_refused(cluster, monkeypatch):
    with open_executor(cluster=cluster.scheduler_address) as executor:
        monkeypatch.setattr(dask_cluster, "source_digest", lambda: "another")
        with pytest.raises(InputError, match="a worker has another version of zadan"):
            executor.submit(int, "1").result()
    with pytest.raises(InputError, match="another version of zadan"):
        monkeypatch.setattr(dask_cluster, "source_digest", os.getpid)
        open_executor(cluster=cluster.scheduler_address).__enter__()


def test_a_cluster_that_loses_every_worker_says_so_and_gives_up(monkeypatch):
    heard = []
    with (
        LocalCluster(n_workers=1, processes=False, **ON_LOOPBACK) as shrinking,
        listening(lambda *news: heard.append(news)),
        pytest.raises(NoVerdict, match="lost every worker, and none came back in 2 seconds"),
        open_executor(cluster=shrinking.scheduler_address) as executor,
    ):
        monkeypatch.setattr(dask_cluster, "_SECONDS_FOR_A_WORKER", 2)
        shrinking.scale(0)
        for future in as_completed([executor.submit(time.sleep, 0.1) for _ in range(300)]):
            future.result()
    assert [news[1:] for news in heard if "lost every worker" in news[0]] == [(1, 2), (2, 2)]


def test_a_cluster_with_no_workers_is_refused(monkeypatch):
    monkeypatch.setattr(dask_cluster, "_SECONDS_FOR_A_WORKER", 0.2)
    with (
        LocalCluster(n_workers=0, processes=False, **ON_LOOPBACK) as empty,
        pytest.raises(InputError, match="no workers"),
    ):
        open_executor(cluster=empty.scheduler_address).__enter__()


def test_an_address_where_nothing_answers_is_refused(monkeypatch):
    monkeypatch.setattr(dask_cluster, "_SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as deaf, pytest.raises(InputError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        open_executor(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}").__enter__()


@pytest.mark.parametrize("address", ["127.0.0.1:port", "127.0.0.1", "odd://127.0.0.1:port"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="Check the address"):
        open_executor(cluster=address).__enter__()


def test_a_worker_s_address_is_refused(zadan, cluster):
    [worker] = cluster.scheduler.workers
    done = zadan("simulate", "--players", 2, "--cluster", worker)
    assert done.returncode == 2
    assert "it is a Worker" in done.stderr


def test_a_scheduler_that_is_killed_in_mid_run_is_explained(monkeypatch):
    monkeypatch.setattr(dask_cluster, "_SECONDS_TO_CONNECT", 3)
    program = f"""
from distributed import LocalCluster
cluster = LocalCluster(n_workers=1, processes=False, **{ON_LOOPBACK!r})
print(cluster.scheduler_address, flush=True)
input()
"""
    with (
        subprocess.Popen([sys.executable, "-c", program], stdin=PIPE, stdout=PIPE) as scheduler,
        pytest.raises(Breakdown, match="dropped the work"),
        open_executor(cluster=scheduler.stdout.readline().decode().strip()) as executor,
    ):
        for _ in stream(executor, time.sleep, [0.01] * 300):
            scheduler.kill()


def test_ctrl_c_leaves_a_cluster_at_once(cluster):
    arguments = ["--players", "3", "--games", str(10**9), "--cluster", cluster.scheduler_address]
    with subprocess.Popen(
        [sys.executable, "-m", "zadan", "simulate", *arguments],
        stderr=PIPE,
        text=True,
    ) as run:
        try:
            assert any(line.startswith("games: ") for line in run.stderr)
            run.send_signal(signal.SIGINT)
            _, errors = run.communicate(timeout=60)
        finally:
            run.kill()
    assert run.returncode == 130
    assert re.sub("games: .*", "", errors).split() == ["interrupted"]


def test_a_task_s_own_error_is_passed_on(cluster):
    with pytest.raises(ValueError), open_executor(cluster=cluster.scheduler_address) as executor:
        executor.submit(int, "no number").result()


def test_without_dask_the_message_says_what_to_install():
    program = "import sys; sys.modules['distributed'] = None; import zadan.cli; zadan.cli.main()"
    arguments = ["simulate", "--players", "2", "--cluster", "unused"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 2
    assert b".[cluster]" in done.stderr
