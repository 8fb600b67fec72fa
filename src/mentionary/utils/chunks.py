"""Cutting a stream into lists, so that it is worked on in bulk and in bounded memory."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")


def chunked(
    items: Iterable[Item],
    max_items: int,
    *,
    size: Callable[[Item], int] = lambda item: 0,
    full_at: float = math.inf,
    flush_on_error: bool = True,
) -> Iterator[list[Item]]:
    """Cut a stream into consecutive lists, reading no item before its list is asked for.

    Args:
        items: The stream.
        max_items: The most items in a list.
        size: The size of an item, such as a document's length in characters.
        full_at: A list ends with the item that brings the sum of its sizes to this.
        flush_on_error: Whether an error in the stream waits for the items before it to come out.

    Yields:
        Lists that are never empty, and that together hold each item once, in order.
    """
    chunk: list[Item] = []
    total = 0
    try:
        for item in items:
            chunk.append(item)
            total += size(item)
            if len(chunk) >= max_items or total >= full_at:
                yield chunk
                chunk = []
                total = 0
    except Exception:
        if chunk and flush_on_error:
            yield chunk
        raise
    if chunk:
        yield chunk


def split_head(items: Iterable[Item], count: int) -> tuple[list[Item], Iterator[Item]]:
    """Read the first items of a stream ahead. An error among them waits until its turn.

    Args:
        items: The stream.
        count: How many to read, at most.

    Returns:
        The items that were read, and the rest of the stream.
    """
    stream = iter(items)
    head: list[Item] = []
    try:
        for item in islice(stream, count):
            head.append(item)
    except Exception as error:
        if not head:
            raise
        return head, _failing(error)
    return head, stream


def _failing(error: Exception) -> Iterator[Any]:
    """A stream that raises an error when it is first read."""
    yield from ()
    raise error


def one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """Yield each item only once the next has been made, so that work on the next can start."""
    made: list[Item] = []
    for item in items:
        yield from made
        made = [item]
    yield from made
