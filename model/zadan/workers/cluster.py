"""Workers on a Dask cluster. Dask is an extra, so it is imported only when it is asked for."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from zadan.catalog import CLAUSE_IDS, QUESTIONS
from zadan.errors import InputError, ZadanError
from zadan.text.spelling import quote

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 30


@contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
    with _connect(address) as client:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        _check_workers(client, address)
        try:
            yield _Cluster(client)
        except Exception as error:
            is_lost = isinstance(error, CancelledError | CommClosedError | KilledWorker)
            if client.status == "running" and not is_lost:
                raise
            message = f"the cluster at {quote(address)} dropped the work. Its logs may say why"
            raise ZadanError(message) from error


class _Cluster(Executor):
    """Dask's own executor waits for ever if the scheduler dies while a result is on its way."""

    def __init__(self, client: Any) -> None:
        self.client = client

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        # Bound here, because Dask would take apart arguments that look like tasks of its own.
        remote = self.client.submit(partial(task, *args, **kwargs), pure=False)

        async def result() -> Any:
            return await remote

        return asyncio.run_coroutine_threadsafe(result(), self.client.loop.asyncio_loop)


def _connect(address: str) -> Any:
    if not address.strip():
        raise InputError("--cluster needs a scheduler's address, such as tcp://HOST:8786")
    try:
        from distributed import Client
    except ImportError as error:
        message = '--cluster needs Dask. In a clone of zadan, run: pip install ".[cluster]"'
        raise InputError(message) from error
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


def _check_workers(client: Any, address: str) -> None:
    """Workers run their own copy of zadan. With other rules, they would answer another question."""
    cluster = f"the cluster at {quote(address)}"
    advice = "Install this copy of zadan on its scheduler and on every worker, and restart them"
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise InputError(f"{cluster} has no workers. Start one with `dask worker`") from error
    try:
        client.run_on_scheduler(installed_digest)  # it unpickles tasks, so it needs zadan too
        digests = set(client.run(installed_digest).values())
    except Exception as error:
        raise InputError(f"{cluster} cannot run zadan: {error}. {advice}") from error
    if digests != {installed_digest()}:
        raise InputError(f"{cluster} has another version of zadan. {advice}")


@cache
def installed_digest() -> str:
    """Kept, because a worker goes on running what it has imported when its files are replaced."""
    readings = [(question.id, question.reading_ids) for question in QUESTIONS.values()]
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    return hashlib.sha256(repr((CLAUSE_IDS, readings, sources)).encode()).hexdigest()
