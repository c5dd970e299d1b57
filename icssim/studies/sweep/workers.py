"""Where points are computed: here, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import pkgutil
import queue
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from icssim.base.errors import InputError
from icssim.base.version import __version__
from icssim.studies.sweep.point import Computed, Options, Rivals, compute_all

MAX_JOBS = 512
_MOST_ON_WINDOWS = 61  # it cannot wait for more processes at once
_GROUPS_PER_TASK = 4
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30
_CHECK_SECONDS = 2
_KEPT = "with -o, the finished points are kept, and the same command goes on from them"


class _Workers(NamedTuple):
    executor: Executor
    threads: int
    check: Callable[[], None] = lambda: None
    """Raises if waiting for a result is in vain."""


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _check_started(executor: Executor) -> None:
    """Where a worker is not forked, it first imports the user's script, which may start the sweep again."""
    try:
        executor.submit(int).result()
    except BrokenExecutor:
        raise InputError(
            'the workers could not start; in a script, put the call under `if __name__ == "__main__":`'
        ) from None


@contextmanager
def _local(jobs: int) -> Iterator[_Workers]:
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_follow_parent) as executor:
        try:
            _check_started(executor)
            yield _Workers(executor, jobs)
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # or leaving would wait for the points in hand
            raise


@contextmanager
def _cluster(address: str) -> Iterator[_Workers]:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask; in the checkout, run pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from None
    with client:
        check = partial(_check_cluster, client, address)
        try:
            check()
            yield _Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 1), check)
        except InputError:
            raise
        except Exception as error:  # Dask passes on whatever went wrong on another machine
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise InputError(f"the cluster at {address} failed ({cause}); {_KEPT}") from None


def _check_cluster(client: Any, address: str) -> None:
    """Dask itself would wait for ever for a worker that can run our tasks."""
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(
            f"the scheduler has no worker; start one with `dask worker {address}`; {_KEPT}"
        ) from None
    # The question is a function of the standard library, which a machine without icssim can unpack.
    question = pkgutil.resolve_name, "icssim.base.version:__version__"
    remedy = f"install icssim {__version__} there; {_KEPT}"
    try:
        client.run_on_scheduler(*question)
    except ImportError:
        raise InputError(f"the scheduler lacks icssim; {remedy}") from None
    for worker, answer in client.run(*question, on_error="return").items():
        if isinstance(answer, ImportError):
            raise InputError(f"the worker at {worker} lacks icssim; {remedy}")


def compute_points(
    groups: Sequence[Rivals], options: Options, jobs: int, scheduler: str | None
) -> Generator[tuple[int, Computed], None, None]:
    """Yield the index of each group of rivals with their figures, in the order in which they finish."""
    if not groups or (jobs == 1 and scheduler is None):
        for index, rivals in enumerate(groups):
            yield index, compute_all([rivals], options)[0]
        return
    with _cluster(scheduler) if scheduler else _local(min(jobs, len(groups))) as workers:
        size = min(max(len(groups) // (16 * workers.threads), 1), _GROUPS_PER_TASK)
        try:
            firsts = {
                workers.executor.submit(compute_all, groups[first : first + size], options): first
                for first in range(0, len(groups), size)
            }
            for future in _as_finished(list(firsts), workers.check):
                yield from enumerate(future.result(), firsts[future])
        except BrokenExecutor:
            raise InputError(f"a worker was lost; {_KEPT}") from None


def _as_finished(futures: list[Future[Any]], check: Callable[[], None]) -> Iterator[Future[Any]]:
    """Each future once it is done, with a call of `check` whenever none has been for a while."""
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    left = len(futures)
    while left:
        try:
            yield finished.get(timeout=_CHECK_SECONDS)
            left -= 1
        except queue.Empty:
            check()
