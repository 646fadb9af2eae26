"""Workers on a Dask cluster. Dask is an extra, so it is imported only when it is asked for."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from zadan.cache.digests import source_digest
from zadan.errors import Breakdown, InputError, NoVerdict
from zadan.progress import Progress, listener
from zadan.text.spelling import quote

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30
_WAITING = "the cluster has lost every worker. Waiting for one (seconds)"
_ADVICE = "Install this copy of zadan on its scheduler and on every worker, and restart them"


@contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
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
