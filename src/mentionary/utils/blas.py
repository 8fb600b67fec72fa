"""Keeping NumPy's matrix products on one thread while other threads run graphs."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)  # finding the libraries takes milliseconds


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep NumPy on the calling thread. Its idle threads spin, and would take a graph's core."""
    limit: AbstractContextManager[Any] = _controller().limit(limits=1, user_api="blas")
    return limit
