"""One `Executor` for this process, for several (`--jobs`) or for a Dask cluster (`--cluster`).

A tool hands its tasks to whatever `open_executor` gives, and cannot tell which it is. No worker
outlives the run, their progress reaches the terminal, and Ctrl-C is the parent's alone to answer.
A lost worker ends the run with no verdict. A cluster's workers must have the very same source.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from zadan.cache import source_digest
from zadan.errors import Breakdown, InputError, NoVerdict
from zadan.progress import Progress, listen, listener
from zadan.resources import default_jobs, memory_kills
from zadan.text.spelling import quote

Item = TypeVar("Item")
Result = TypeVar("Result")

_TASKS_AHEAD = 1_024


class InProcess(Executor):
    """Runs each task as it is submitted. `map` runs each as its result is asked for."""

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(*args, **kwargs))
        return future

    def map(self, fn: Callable[..., Any], *iterables: Any, **_: Any) -> Iterator[Any]:
        return map(fn, *iterables)


@contextmanager
def open_executor(jobs: int | None = None, cluster: str | None = None) -> Iterator[Executor]:
    """Tasks must be module-level functions with arguments and results that pickle."""
    jobs = jobs or default_jobs()
    if cluster is not None:
        with _open_cluster(cluster) as executor:
            yield executor
    elif jobs == 1:
        yield InProcess()
    else:
        with _open_pool(jobs) as executor:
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


# Worker processes on this machine, none of which outlives the run.


@contextmanager
def _open_pool(jobs: int) -> Iterator[Executor]:
    kills = memory_kills()
    news, to_parent = multiprocessing.Pipe(duplex=False)
    with _deaf_to_ctrl_c():  # or Ctrl-C would go to this thread while the main one is deaf
        threading.Thread(target=_pass_on, args=(news, listener()), daemon=True).start()
    pool = _Pool(jobs, to_parent)
    try:
        yield pool
    except BaseException as error:
        for worker in pool.workers:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            pool.shutdown()
            if memory_kills() > kills:
                raise MemoryError from error
            message = "a worker process died, perhaps for lack of memory. Try fewer --jobs"
            raise Breakdown(message) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        to_parent.close()


class _Pool(ProcessPoolExecutor):
    def __init__(self, jobs: int, to_parent: Any) -> None:
        # Not "fork": a copy of a process that runs Z3's or LLVM's threads can hang.
        super().__init__(jobs, multiprocessing.get_context("spawn"), _start_worker, (to_parent,))
        self._others = set(multiprocessing.active_children())
        self.workers: set[BaseProcess] = set()

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A worker may be started here. It inherits the mask, so it never hears Ctrl-C."""
        with _deaf_to_ctrl_c():
            future = super().submit(task, *args, **kwargs)
            self.workers |= set(multiprocessing.active_children()) - self._others
        return future


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _pass_on(news: Any, progress: Progress) -> None:
    with news, suppress(EOFError, OSError):
        while True:
            progress(*news.recv())


def _start_worker(to_parent: Any) -> None:
    """The parent answers Ctrl-C. If it is killed outright, the worker follows."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    listen(lambda *news: to_parent.send(news))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


# Workers on a Dask cluster. Dask is an extra, so it is imported only when it is asked for.

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30
_WAITING = "the cluster has lost every worker. Waiting for one (seconds)"
_ADVICE = "Install this copy of zadan on its scheduler and on every worker, and restart them"


@contextmanager
def _open_cluster(address: str) -> Iterator[Executor]:
    with _connect(address) as client:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        name = f"the cluster at {quote(address)}"
        _check_workers(client, name)
        cluster = _Cluster(client)
        try:
            yield cluster
        except Exception as error:
            if cluster.is_deserted:
                waited = f"none came back in {_SECONDS_FOR_A_WORKER} seconds"
                raise NoVerdict(f"{name} lost every worker, and {waited}") from error
            is_lost = isinstance(error, CancelledError | CommClosedError | KilledWorker)
            if client.status == "running" and not is_lost:
                raise
            raise Breakdown(f"{name} dropped the work. Its logs may say why") from error
        finally:
            cluster.watch.cancel()


class _Cluster(Executor):
    """Dask's own executor waits for ever if the scheduler dies, or the last worker does."""

    def __init__(self, client: Any) -> None:
        self.client, self.is_deserted = client, False
        self._pending: set[Future[Any]] = set()
        self.watch = self._start(self._watch_workers(listener()))

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Bound here, because Dask would take apart arguments that look like tasks of its own.
        bound = partial(_run_if_same, source_digest(), partial(task, *args, **kwargs))
        remote = self.client.submit(bound, pure=False)

        async def result() -> Any:
            return await remote

        future = self._start(result())
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        if self.is_deserted:
            raise CancelledError
        return future

    def _start(self, work: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self.client.loop.asyncio_loop)

    async def _watch_workers(self, progress: Progress) -> None:
        seconds = 0
        while seconds < _SECONDS_FOR_A_WORKER:
            await asyncio.sleep(1)
            seconds = 0 if await self.client.scheduler.ncores() else seconds + 1
            if seconds:
                progress(_WAITING, seconds, _SECONDS_FOR_A_WORKER)
        self.is_deserted = True
        for future in list(self._pending):
            future.cancel()


def _run_if_same(digest: str, task: Callable[[], Any]) -> Any:
    """A worker may join after the others were checked."""
    if digest != source_digest():
        raise InputError(f"a worker has another version of zadan. {_ADVICE}")
    return task()


def _connect(address: str) -> Any:
    if not address.strip():
        raise InputError("--cluster needs a scheduler's address, such as tcp://HOST:8786")
    try:
        from distributed import Client
    except ImportError as error:
        advice = 'Run: pip install "dask[distributed]", or in a clone: pip install ".[cluster]"'
        raise InputError(f"--cluster needs Dask. {advice}") from error
    # Dask logs each failure with a traceback, and then raises it too.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        asyncio.run(asyncio.wait_for(_greet(address), _SECONDS_TO_CONNECT))
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:  # each of Dask's transports has errors of its own
        cause = str(error).rstrip(".") or f"nothing came in {_SECONDS_TO_CONNECT} seconds"
        message = f"no Dask scheduler answers at {quote(address)}: {cause}. Check the address"
        raise InputError(message) from error


async def _greet(address: str) -> None:
    """A `Client` that fails to start hangs the exit and prints a traceback, so knock first."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
        kind = (await peer.identity())["type"]
    if kind != "Scheduler":
        raise ValueError(f"it is a {kind}")


def _check_workers(client: Any, cluster: str) -> None:
    """Workers run their own copy of zadan. With other rules, they would answer another question."""
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise InputError(f"{cluster} has no workers. Start one with `dask worker`") from error
    try:
        client.run_on_scheduler(source_digest)  # it unpickles tasks, so it needs zadan too
        digests = set(client.run(source_digest).values())
    except Exception as error:
        raise InputError(f"{cluster} cannot run zadan: {error}. {_ADVICE}") from error
    if digests != {source_digest()}:
        raise InputError(f"{cluster} has another version of zadan. {_ADVICE}")
