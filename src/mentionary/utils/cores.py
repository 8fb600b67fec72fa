"""How much of the machine this process may use."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

import loky
import psutil

# The environment that keeps a worker process to one core.
ONE_CORE = {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")
_system_cores = cache(loky.cpu_count)  # unlike os.cpu_count, it heeds a container's quota


def usable_cores() -> int:
    """As many cores as `OMP_NUM_THREADS` says, or else all that this process may use."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit) > 0:
        return int(limit)
    return int(_system_cores())


def room_for_copies() -> int:
    """How many more processes as large as this one fit in half the memory."""
    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        memory = min(memory, int(_CONTAINER_MEMORY.read_text()))
    own_size = psutil.Process().memory_info().rss
    return int(memory / 2 / own_size) - 1
