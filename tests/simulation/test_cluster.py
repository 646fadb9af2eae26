"""`--cluster`, against Dask clusters that the tests start on loopback."""

import json
import socket
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

from zadan import workers
from zadan.errors import InputError, ZadanError
from zadan.workers import open_executor, stream


def start_cluster(n_workers, processes):
    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=2,  # as `dask worker` gives by default: tasks share a process
        processes=processes,
        protocol="tcp://",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(scope="module")
def cluster():
    with start_cluster(1, processes=True) as cluster:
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


def test_a_cluster_with_other_rules_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(workers, "CLAUSE_IDS", ("another",))
    workers.installed_digest.cache_clear()
    try:
        with pytest.raises(InputError, match="another version of zadan"):
            open_executor(cluster=cluster.scheduler_address).__enter__()
    finally:
        workers.installed_digest.cache_clear()


def test_a_cluster_with_no_workers_is_refused(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_FOR_A_WORKER", 0.2)
    with start_cluster(0, processes=False) as empty, pytest.raises(InputError, match="no workers"):
        open_executor(cluster=empty.scheduler_address).__enter__()


def test_an_address_where_nothing_answers_is_refused(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as deaf, pytest.raises(InputError, match="no Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        open_executor(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}").__enter__()


def test_a_cluster_that_closes_in_mid_run_is_explained():
    with (
        start_cluster(1, processes=False) as cluster,
        pytest.raises(ZadanError, match="dropped the work"),
        open_executor(cluster=cluster.scheduler_address) as executor,
    ):
        for _ in stream(executor, time.sleep, [0.1] * 100):
            cluster.close()


def test_without_dask_the_message_says_what_to_install():
    program = "import sys; sys.modules['distributed'] = None; import zadan.cli; zadan.cli.main()"
    arguments = ["simulate", "--players", "2", "--cluster", "unused"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert done.returncode == 2
    assert b".[cluster]" in done.stderr
