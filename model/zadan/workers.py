"""One `Executor` for this process, for several (`--jobs`) or for a Dask cluster (`--cluster`)."""

import hashlib
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from zadan.catalog import CLAUSE_IDS, QUESTIONS
from zadan.errors import InputError, ZadanError
from zadan.text.spelling import quote

Item = TypeVar("Item")
Result = TypeVar("Result")

_TASKS_AHEAD = 1_024
_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30


class InProcess(Executor):
    """Runs each task as it is submitted. `map` runs each as its result is asked for."""

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(*args, **kwargs))
        return future

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        return map(fn, *iterables)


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


def stream(
    executor: Executor | None, task: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Like `executor.map`, but in bounded memory however many items there are."""
    if executor is None or isinstance(executor, InProcess):
        yield from map(task, items)
        return
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(executor.submit(task, item))
        if len(pending) == _TASKS_AHEAD:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


class _Pool(ProcessPoolExecutor):
    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker may be started here. It inherits the mask, so it never hears Ctrl-C."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(task, *args, **kwargs)
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(task, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _start_worker() -> None:
    """The parent answers Ctrl-C. If it is killed outright, the worker follows."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    # Not "fork": a copy of a process that runs Z3's or LLVM's threads can hang.
    pool = _Pool(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            message = "a worker process died, perhaps for lack of memory. Try fewer --jobs"
            raise ZadanError(message) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    with _connect(address) as client:
        from distributed import KilledWorker

        _check_workers(client, address)
        try:
            yield client.get_executor(pure=False)
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | KilledWorker):
                raise
            message = (
                f"the cluster at {quote(address)} dropped the work. See its logs, and try again"
            )
            raise ZadanError(message) from error


def _connect(address: str) -> Any:
    if not address.strip():
        raise InputError("--cluster needs a scheduler's address, such as tcp://HOST:8786")
    try:
        from distributed import Client
    except ImportError as error:
        message = '--cluster needs Dask. In a clone of zadan, run: pip install ".[cluster]"'
        raise InputError(message) from error
    # Dask logs each failure with a traceback, and then raises it too.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        message = f"no Dask scheduler answers at {quote(address)}: {error}. Check the address"
        raise InputError(message) from error


def _check_workers(client: Any, address: str) -> None:
    """Workers run their own copy of zadan. With other rules, they would answer another question."""
    cluster = f"the cluster at {quote(address)}"
    advice = "Install this copy of zadan on its scheduler and on every worker, and restart them"
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise InputError(f"{cluster} has no workers. Start one with `dask worker`") from error
    try:
        client.run_on_scheduler(usable_cores)  # it unpickles tasks, so it needs zadan too
        digests = set(client.run(installed_digest).values())
    except Exception as error:
        raise InputError(f"{cluster} cannot run zadan: {error}. {advice}") from error
    if digests != {installed_digest()}:
        raise InputError(f"{cluster} has another version of zadan. {advice}")


@cache
def installed_digest() -> str:
    """Kept, because a worker goes on running what it has imported when its files are replaced."""
    readings = [(question.id, question.reading_ids) for question in QUESTIONS.values()]
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return hashlib.sha256(repr((CLAUSE_IDS, readings, sources)).encode()).hexdigest()
