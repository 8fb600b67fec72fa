"""Sharing a long input among worker processes.

Work is spread in one way at a time. A lone process runs its graphs in threads (`utils/onnx.py`).
Once there are workers, each has one core, and starts neither threads nor workers of its own.

The pool is loky's. That of `multiprocessing` would either fork, which can hang a process that has
threads, or run the caller's script again in each worker.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from itertools import islice
from logging.handlers import BufferingHandler
from multiprocessing import resource_tracker
from threading import Thread, current_thread, main_thread
from typing import Any, Generic, TypeVar

import loky
import psutil

from mentionary.utils.arguments import ArgumentError
from mentionary.utils.cores import ONE_CORE, room_for_copies, usable_cores
from mentionary.utils.progress import logger

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Item], Iterable[Result]]

_LEAST_SECONDS = 2.0  # in Python, before workers are worth the second that they take to start
_LEAST_GAIN = 1.25  # the speed-up that workers must promise, which also pays for pickling
_MOST_WORKERS = 8  # that start unasked. More would wait for the process that feeds them
_ITEMS_A_WORKER = 2  # one to work on, and one waiting
_work: "WarningRecorder[Any, list[Any]]"  # set once in each worker


def spread(
    work: Work[Item, Result], items: Iterable[Item], workers: int | None = None
) -> Generator[Result, None, None]:
    """Chain the results of `work` on each item, in order.

    Args:
        work: Gives the same results in any process. It, the items and the results should pickle.
        items: Parts of the input that each take about a second, or more. An error in this stream
            is raised after the results of the items before it.
        workers: How many processes do the work. With 1, that is this process. With None, the work
            starts here and moves to workers once they would be faster. If those fail in any way,
            it comes back.

    Raises:
        MentionaryError: If a worker that was asked for dies.
    """
    backlog = _Backlog(items)
    if workers is None:
        yield from _in_workers_if_faster(work, backlog)
    elif workers > 1:
        try:
            yield from _in_workers(work, backlog, workers)
        except BrokenExecutor as error:
            raise ArgumentError(
                "A worker died, perhaps for lack of memory. Run again with fewer --workers."
            ) from error
    for item in backlog:
        yield from work(item)
    backlog.raise_any_error()


class WarningRecorder(Generic[Item, Result]):
    """A function in a worker, whose warnings are kept for the process that the user sees."""

    def __init__(self, function: Callable[[Item], Result]) -> None:
        self._function = function
        self._log = BufferingHandler(sys.maxsize)
        self._log.setLevel(logging.WARNING)
        logger.addHandler(self._log)

    def __call__(self, item: Item) -> tuple[Result, list[str]]:
        """The function's result, and the warnings that it logged."""
        self._log.flush()
        result = self._function(item)
        return result, [record.getMessage() for record in self._log.buffer]


class _Backlog(Generic[Item]):
    """A stream that can be read ahead. An error in it waits until the items before it are done."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.waiting: deque[Item] = deque()
        self._items = iter(items)
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[Item]:
        while self.read_ahead(1):
            yield self.waiting.popleft()

    def read_ahead(self, count: int) -> int:
        """Read until `count` items are waiting, or the stream ends. Returns how many wait."""
        missing = max(count - len(self.waiting), 0)
        try:
            self.waiting.extend(islice(self._items, missing))
        except Exception as error:
            self._items = iter(())
            self._error = error
        return len(self.waiting)

    def raise_any_error(self) -> None:
        if self._error:
            raise self._error


def _in_workers_if_faster(work: Work[Item, Result], backlog: _Backlog[Item]) -> Iterator[Result]:
    """Work here until workers would be faster, and then in workers. Failed items stay waiting."""
    if multiprocessing.parent_process():  # the caller is sharing out the cores already
        return
    most_workers = min(usable_cores(), _MOST_WORKERS)
    python_start = time.thread_time()
    all_start = time.process_time()
    for item in backlog:
        yield from work(item)
        # Threads can never beat the time that Python takes, while workers divide all the time.
        least_with_threads = time.thread_time() - python_start
        with_workers = (time.process_time() - all_start) / most_workers
        if least_with_threads >= max(_LEAST_SECONDS, _LEAST_GAIN * with_workers):
            break

    if not backlog.read_ahead(1):
        return
    most_workers = min(most_workers, room_for_copies())
    if most_workers < 2:
        return
    workers = backlog.read_ahead(_ITEMS_A_WORKER * most_workers) // _ITEMS_A_WORKER
    if workers < 2:
        return
    try:
        yield from _in_workers(work, backlog, workers)
    except Exception as error:  # an error of the work itself is raised again in this process
        logger.debug("Going on without workers: %r", error)


def _in_workers(
    work: Work[Item, Result], backlog: _Backlog[Item], workers: int
) -> Iterator[Result]:
    """Yield results in order. An item stays in the backlog until its results have come."""
    arguments = (pickle.dumps(work), os.getpid())
    pool = loky.ProcessPoolExecutor(workers, initializer=_start, initargs=arguments, env=ONE_CORE)
    running: deque[Future[tuple[list[Result], list[str]]]] = deque()
    try:
        while backlog.read_ahead(1):
            sent = len(running)
            has_room = sent < _ITEMS_A_WORKER * workers
            has_result = sent > 0 and running[0].done()
            if has_room and not has_result and backlog.read_ahead(sent + 1) > sent:
                with _holding_back_ctrl_c():
                    running.append(pool.submit(_run, backlog.waiting[sent]))
                continue
            results, warnings = running.popleft().result()
            backlog.waiting.popleft()
            for warning in warnings:
                logger.warning(warning)
            yield from results
    finally:
        pool.shutdown(kill_workers=True)  # or Ctrl-C would wait for their items


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Put off Ctrl-C until the block ends, so that a worker which starts in it prints no traceback.

    The worker inherits the blocked signal, which covers the time before `_start` ignores it.
    """
    if current_thread() is not main_thread() or not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # loky needs it, and its start would unblock the signal
    presses: list[int] = []
    earlier_handler = signal.signal(signal.SIGINT, lambda number, _: presses.append(number))
    earlier_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier_mask)
        signal.signal(signal.SIGINT, earlier_handler)
        if presses:
            signal.raise_signal(signal.SIGINT)


def _start(pickled_work: bytes, parent_id: int) -> None:
    """Set up a new worker."""
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, args=[parent_id], daemon=True).start()
    work = pickle.loads(pickled_work)
    _work = WarningRecorder(lambda item: list(work(item)))


def _exit_with_parent(parent_id: int) -> None:
    """End this worker when its parent ends, since a killed process cannot stop its workers."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)


def _run(item: object) -> tuple[list[Any], list[str]]:
    return _work(item)
