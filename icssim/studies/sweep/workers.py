"""Where points are computed: here, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager

from icssim.base.errors import InputError
from icssim.scenario import Scenario
from icssim.studies.sweep.point import Figures, Options, compute_all

MAX_JOBS = 512
_MOST_ON_WINDOWS = 61  # it cannot wait for more processes at once
_POINTS_PER_TASK = 8
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30
_LOST = "a worker was lost; the finished points are kept, so run the same command again to go on"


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
def _local(jobs: int) -> Iterator[tuple[Executor, int]]:
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, initializer=_follow_parent) as executor:
        try:
            _check_started(executor)
            yield executor, jobs
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # or leaving would wait for the points in hand
            raise


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask; in the checkout, run pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler has no worker; start one with `dask worker {address}`") from None
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values())
        except distributed.KilledWorker:
            raise InputError(_LOST) from None


def compute_points(
    scenarios: Sequence[Scenario], options: Options, jobs: int, scheduler: str | None
) -> Generator[tuple[int, Figures | str], None, None]:
    """Yield each scenario's index with its figures or its error, in the order in which they finish."""
    if not scenarios or (jobs == 1 and scheduler is None):
        for index, scenario in enumerate(scenarios):
            yield index, compute_all([scenario], options)[0]
        return
    with _cluster(scheduler) if scheduler else _local(min(jobs, len(scenarios))) as (executor, workers):
        size = min(max(len(scenarios) // (16 * workers), 1), _POINTS_PER_TASK)
        try:
            firsts = {
                executor.submit(compute_all, scenarios[first : first + size], options): first
                for first in range(0, len(scenarios), size)
            }
            for future in as_completed(firsts):
                yield from enumerate(future.result(), firsts[future])
        except (BrokenExecutor, CancelledError):
            raise InputError(_LOST) from None
