"""Killing a run of `mentionary tag`, or one of its workers, once it has finished some work."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil


def finished_chunks(out: Path) -> list[Path]:
    return sorted(out.with_name(f".{out.name}.checkpoints").glob("*.tagged"))


def wait_for_chunks(run: subprocess.Popen, out: Path, count: int = 1) -> None:
    while len(finished_chunks(out)) < count:
        if run.poll() is not None:
            raise RuntimeError("The run ended before it could be killed.")
        time.sleep(0.01)


def kill_run(run: subprocess.Popen) -> list[psutil.Process]:
    """`kill -9` the command alone. Returns its processes that did not then end by themselves."""
    started = psutil.Process(run.pid).children(recursive=True)
    # Ray's two idle agents first try at length to report that the rest is gone.
    agents = [process for process in started if process.name().endswith("Agent")]
    run.kill()
    run.wait()
    _, left = psutil.wait_procs(set(started) - set(agents), timeout=30)
    for process in (*left, *agents):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return left


def kill_worker(run: subprocess.Popen) -> None:
    """`kill -9` a worker of this run's local Ray, in the middle of a chunk."""
    while run.poll() is None:
        for process in psutil.Process(run.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                # Ray names a process for the call that it is in.
                if " ".join(process.cmdline()).strip().endswith("(Actor)).submit"):
                    return process.kill()
        time.sleep(0.01)
    raise RuntimeError("The run ended before a worker could be killed.")
