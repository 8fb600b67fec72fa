"""How much of the machine this process may use."""

import math
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """As many as `OMP_NUM_THREADS` says, or else all that the system lets this process use."""
    if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(limit):
        return int(limit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _container_quota()))


@cache
def _container_quota() -> float:
    """In cores. A container sees all those of its host, however few it may use."""
    with suppress(OSError, ValueError):  # without a limit, the quota is "max"
        quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
        return quota / period
    return math.inf


def room_for_copies() -> float:
    """How many more processes as large as this one fit in half the memory, where that is known."""
    if sys.platform == "win32":
        return math.inf
    import resource

    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory = min(memory, int((_CGROUP / "memory.max").read_text()))
    unit = 1 if sys.platform == "darwin" else 1024
    return memory / 2 / (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit) - 1
