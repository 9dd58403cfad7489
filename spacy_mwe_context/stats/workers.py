"""Where tasks run: in this process, in a pool of processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from ..common.errors import MweError, needs_extra
from ..common.progress import with_progress
from ..common.startup import keep_torch_out_of_spacy, print_warnings_plainly
from .processor import fast_sorting_in_new_processes

CONNECT_SECONDS = 15


@dataclass(frozen=True)
class Workers:
    executor: Executor | None
    progress: bool
    is_local: bool = True
    processes: int = 0  # of a local pool, which starts them only when it has tasks

    def warm_up(self, task: Callable[[], None]) -> None:
        """Lets the processes start and import while this one is busy."""
        for _ in range(self.processes):
            assert self.executor
            self.executor.submit(task)

    def map(self, title: str, task: Callable[..., Any], calls: Sequence[tuple]) -> list[Any]:
        shown = self.progress and len(calls) > 1
        if self.executor is None or (self.is_local and len(calls) < 2):
            return [task(*call) for call in with_progress(calls, title, shown=shown)]
        futures = [self.executor.submit(task, *call) for call in calls]
        for future in with_progress(as_completed(futures), title, total=len(calls), shown=shown):
            future.result()
        return [future.result() for future in futures]


@contextmanager
def local_workers(processes: int, progress: bool) -> Iterator[Workers]:
    if processes == 1:
        yield Workers(None, progress)
        return
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, _start_worker, (lifeline,))
    try:
        with fast_sorting_in_new_processes():
            yield Workers(pool, progress, processes=processes)
    except BrokenProcessPool as error:
        raise MweError(
            "A worker process was killed. The same command resumes from the finished work; "
            "if the machine ran out of memory, give a smaller --memory."
        ) from error
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)
        lifeline.close()


def _start_worker(lifeline: Connection) -> None:
    _exit_when_cut(lifeline)
    keep_torch_out_of_spacy()
    print_warnings_plainly()


def _exit_when_cut(lifeline: Connection) -> None:
    """The line closes when the parent is done, interrupted or killed."""

    def watch() -> None:
        try:
            lifeline.poll(None)
        finally:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster_workers(address: str, progress: bool) -> Iterator[tuple[Workers, int]]:
    """The cluster, and how many tasks it runs at once."""
    with needs_extra("dask", "--scheduler"):
        from distributed import Client, KilledWorker
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MweError(f"Can't reach a Dask scheduler at {address}: {error}") from error
    with client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}.", file=sys.stderr)
            client.wait_for_workers(1)
        try:
            workers = Workers(client.get_executor(pure=False), progress, is_local=False)
            yield workers, sum(client.nthreads().values())
        except (KilledWorker, CancelledError) as error:
            raise MweError(
                "The cluster lost a task. The same command resumes from the finished work; "
                "if workers ran out of memory, give a smaller --memory."
            ) from error
