"""How much of the machine this process may use."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import loky
import psutil

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")
_system_cores = cache(loky.cpu_count)  # which heeds a container's quota


def usable_cores() -> int:
    """As many as `OMP_NUM_THREADS` says, or else all that the system lets this process use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return (int(limit) if limit.isdecimal() else 0) or int(_system_cores())


def room_for_copies() -> int:
    """How many more processes as large as this one fit in half the memory."""
    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        memory = min(memory, int(_CONTAINER_MEMORY.read_text()))
    return int(memory / 2 / psutil.Process().memory_info().rss) - 1
