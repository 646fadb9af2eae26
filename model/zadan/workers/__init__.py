"""One `Executor` for this process, for several (`--jobs`) or for a Dask cluster (`--cluster`)."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from zadan.resources import default_jobs
from zadan.workers.pool import open_pool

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
        from zadan.workers.cluster import open_cluster

        with open_cluster(cluster) as executor:
            yield executor
    elif jobs == 1:
        yield InProcess()
    else:
        with open_pool(jobs) as executor:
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
