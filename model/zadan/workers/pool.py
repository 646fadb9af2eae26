"""Worker processes on this machine, none of which outlives the run."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any

from zadan.errors import Breakdown
from zadan.progress import Progress, listen, listener
from zadan.resources import memory_kills, shortage


@contextmanager
def open_pool(jobs: int) -> Iterator[Executor]:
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
            ends = [worker.exitcode for worker in pool.workers]
            if memory_kills() > kills or shortage.STATUS in ends or shortage.is_short_of_memory():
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

    shortage.prepare_for_shortage(quiet=True)
    listen(lambda *news: to_parent.send(news))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
