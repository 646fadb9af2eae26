"""One `Executor` for this process, for several (`--jobs`) or for a Dask cluster (`--cluster`)."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from zadan.errors import InputError


class InProcess(Executor):
    """Runs each task as it is submitted. `map` runs each as its result is asked for."""

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(*args, **kwargs))
        return future

    def map(self, task: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        return map(task, *iterables)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def open_executor(jobs: int | None = None, cluster: str | None = None) -> Iterator[Executor]:
    """Tasks must be module-level functions with arguments and results that pickle."""
    jobs = jobs or usable_cores()
    if cluster is not None:
        with _cluster(cluster) as executor:
            yield executor
    elif jobs == 1:
        yield InProcess()
    else:
        with _pool(jobs) as executor:
            yield executor


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    # Not "fork": a copy of a process that runs Z3's or LLVM's threads can hang.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _leave_interrupts_to_parent)
    try:
        yield pool
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        message = '--cluster needs Dask. In a clone of zadan, run: pip install ".[cluster]"'
        raise InputError(message) from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        message = f"no Dask scheduler answers at {address}: {error}. Check the address"
        raise InputError(message) from error
    with client:
        yield client.get_executor(pure=False)
