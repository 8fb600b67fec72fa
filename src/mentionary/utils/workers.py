"""Sharing Python's work among processes.

A worker is a new interpreter that imports only this package. `multiprocessing` would either fork,
which can hang a process that has threads, or run the caller's script again.
"""

import logging
import multiprocessing
import os
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from logging.handlers import BufferingHandler
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, Generic, TypeVar, cast

from mentionary.utils.cores import room_for_copies, usable_cores
from mentionary.utils.progress import logger

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Item], Iterable[Result]]

_LEAST_SECONDS = 2.0  # in Python, before workers are worth the second that they take to start
_LEAST_GAIN = 1.25  # in speed, which must also pay for pickling
_ITEMS_A_WORKER = 2  # read ahead
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    f"from {__name__} import _serve; _serve()"
)
_most_workers = 8  # that start unasked. More would wait for the process that feeds them.


class WorkerDied(Exception):
    """A worker ended before it gave its result."""


def stay_in_this_process() -> None:
    """From now on, `spread` starts no workers."""
    global _most_workers
    _most_workers = 0


def spread(work: Work[Item, Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    """Chain the results of `work` on each item, on every core once that pays.

    The work starts here. It moves to workers if Python's one thread has held it back for some
    seconds, and enough items are left. If the workers fail in any way, it comes back.

    Args:
        work: Gives the same in any process. It, the items and the results should pickle.
        items: Parts of the input that each take about a second, or more.
    """
    backlog, cores = _Backlog(items), usable_cores()
    python, total = time.thread_time(), time.process_time()
    for item in backlog:
        yield from work(item)
        in_python, in_all = time.thread_time() - python, time.process_time() - total
        if in_python >= _LEAST_SECONDS and in_python * cores >= _LEAST_GAIN * in_all:
            break
    workers = _workers_for(backlog, cores)
    if workers > 1:
        try:
            yield from _in_workers(work, backlog, workers, threads=cores // workers)
        except Exception as error:  # if it is the work's own, it is raised again below
            logger.debug("Going on without workers: %r", error)
    for item in backlog:
        yield from work(item)
    backlog.raise_any_error()


def in_workers(
    work: Work[Item, Result], items: Iterable[Item], workers: int
) -> Generator[Result, None, None]:
    """As `spread`, but all in this many workers of one core each.

    Raises:
        WorkerDied: If one does.
        MentionaryError: If `work` raises it.
    """
    backlog = _Backlog(items)
    yield from _in_workers(work, backlog, workers, threads=1)
    backlog.raise_any_error()


class Recorder(Generic[Item, Result]):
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
        while self.peek(1):
            yield self.waiting.popleft()

    def peek(self, count: int) -> int:
        """Read until `count` items are waiting, or the stream ends. Returns how many are."""
        try:
            self.waiting.extend(islice(self._items, max(count - len(self.waiting), 0)))
        except Exception as error:
            self._items, self._error = iter(()), error
        return len(self.waiting)

    def raise_any_error(self) -> None:
        if self._error:
            raise self._error


def _workers_for(backlog: _Backlog[Item], cores: int) -> int:
    """How many the rest of the input would keep busy, and the machine has room for."""
    if not backlog.peek(1) or multiprocessing.parent_process():  # the caller shares out the cores
        return 0
    if hasattr(sys, "frozen") or not Path(sys.executable or "").name.lower().startswith("python"):
        return 0  # the executable is another program, which embeds Python
    most = int(min(cores, _most_workers, room_for_copies()))
    return backlog.peek(_ITEMS_A_WORKER * most) // _ITEMS_A_WORKER if most > 1 else 0


def _in_workers(
    work: Work[Item, Result], backlog: _Backlog[Item], workers: int, threads: int
) -> Iterator[Result]:
    """Yield results in order. An item stays in the backlog until its results have come."""
    idle: SimpleQueue[_Worker] = SimpleQueue()

    def ask(item: Item) -> tuple[list[Result], list[str]]:
        worker = idle.get()
        try:
            return worker(item)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        pool, pickled = stack.enter_context(ThreadPoolExecutor(workers)), pickle.dumps(work)
        for _ in range(workers):
            idle.put(worker := _Worker(pickled, threads))
            stack.callback(worker.stop)
        running: deque[Future[tuple[list[Result], list[str]]]] = deque()
        while running or backlog.peek(1):
            has_room = len(running) < _ITEMS_A_WORKER * workers
            is_due = bool(running) and running[0].done()
            if has_room and not is_due and backlog.peek(len(running) + 1) > len(running):
                running.append(pool.submit(ask, backlog.waiting[len(running)]))
                continue
            results, warnings = running.popleft().result()
            backlog.waiting.popleft()
            for warning in warnings:
                logger.warning(warning)
            yield from results


class _Worker:
    """A process that runs `_serve`, and is spoken to in pickles over its standard streams."""

    def __init__(self, pickled_work: bytes, threads: int) -> None:
        limits = {"OMP_NUM_THREADS": str(threads), "TOKENIZERS_PARALLELISM": "false"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | limits,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._unsent = [pickled_work]  # it goes with the first item, so workers load side by side

    def __call__(self, item: object) -> tuple[list[Any], list[str]]:
        messages, self._unsent = [*self._unsent, pickle.dumps(item)], []
        try:
            for message in messages:
                pickle.dump(message, self._requests)
            self._requests.flush()
            reply = pickle.load(self._replies)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerDied from error
        if isinstance(reply, Exception):
            raise reply
        return cast(tuple[list[Any], list[str]], reply)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):  # it may hold what could not be sent
            self._requests.close()


def _serve() -> None:
    """A worker's whole life. The first message is the work, and each later one an item."""
    stay_in_this_process()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a stray print would spoil a reply
    messages: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # the parent is gone, perhaps killed

    Thread(target=listen, daemon=True).start()
    try:
        work = pickle.loads(messages.get())
        run = Recorder(lambda message: list(work(pickle.loads(message))))
        while True:
            replies.write(pickle.dumps(run(messages.get())))
            replies.flush()
    except Exception as error:
        with suppress(OSError):
            replies.write(pickle.dumps(error))
            replies.flush()
    os._exit(1)
