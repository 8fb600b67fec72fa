"""The local engine with several workers, for models whose time goes to Python."""

import multiprocessing
import os
import pickle
import signal
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from mentionary.engines.tagger import Chunk, Results, Tagged, Tagger, Worker
from mentionary.errors import MentionaryError
from mentionary.utils.progress import logger

Outcome = Future[tuple[Tagged, list[str]]]
_worker: Worker  # in each process of the pool


@dataclass(frozen=True)
class ProcessEngine:
    """The `Engine` that tags in several processes on this machine.

    It reads only two chunks ahead for each, so memory does not grow with the input.

    Attributes:
        workers: How many processes.
    """

    workers: int

    def __call__(self, tagger: Tagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
        """Yield each chunk's key and result. If a worker dies, raise `MentionaryError`."""
        spawn = multiprocessing.get_context("spawn")  # ONNX Runtime may not survive a fork
        pool = ProcessPoolExecutor(self.workers, spawn, _start, (pickle.dumps(tagger),))
        running: deque[tuple[str, Outcome]] = deque()
        try:
            for chunk in chunks:
                running.append((chunk.key, pool.submit(_tag, chunk.records)))
                while running and (len(running) >= 2 * self.workers or running[0][1].done()):
                    yield _finished(*running.popleft())
            while running:
                yield _finished(*running.popleft())
        except BrokenProcessPool as error:
            raise MentionaryError(
                "A worker died, perhaps for lack of memory. Run again with fewer --workers."
            ) from error
        finally:
            for process in spawn.active_children():  # or Ctrl-C would wait for their chunks
                process.terminate()
            pool.shutdown(cancel_futures=True)


def _finished(key: str, outcome: Outcome) -> tuple[str, Tagged]:
    tagged, warnings = outcome.result()
    for warning in warnings:
        logger.warning(warning)
    return key, tagged


def _start(pickled_tagger: bytes) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_the_command, daemon=True).start()
    _worker = Worker(pickle.loads(pickled_tagger))


def _exit_with_the_command() -> None:
    """A command that is killed cannot stop its workers."""
    if command := multiprocessing.parent_process():
        command.join()
        os._exit(1)


def _tag(records: bytes) -> tuple[Tagged, list[str]]:
    return _worker(records)
