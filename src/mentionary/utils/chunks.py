"""Cutting a stream into lists, so that it is worked on in bulk and in bounded memory."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def chunked(
    items: Iterable[Item],
    max_items: int,
    *,
    size: Callable[[Item], int] = lambda item: 0,
    full_at: float = math.inf,
) -> Iterator[list[Item]]:
    """Cut a stream into consecutive lists, reading no item before its list is asked for.

    Args:
        items: The stream.
        max_items: The most items in a list.
        size: The size of an item, such as a document's length in characters.
        full_at: A list ends with the item that brings the sum of its sizes to this.

    Yields:
        Lists that are never empty, and that together hold each item once, in order.
    """
    chunk: list[Item] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if len(chunk) >= max_items or total >= full_at:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def one_ahead(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, each given once the next has been made, which may start work on it."""
    made: list[Item] = []
    for item in items:
        yield from made
        made = [item]
    yield from made
