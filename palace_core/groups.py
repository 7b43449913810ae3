"""Putting items into groups: by a key, or into batches of a limited size."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Map each key to the list of its items. Both keep their original order."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def batched(items: Iterable[T], sizes: Iterable[int], most_items: int, most_size: int) -> list[list[T]]:
    """Split items, in order, into batches within both limits. An oversized item gets its own batch."""
    batches: list[list[T]] = []
    total = 0
    for item, size in zip(items, sizes, strict=True):
        if not batches or len(batches[-1]) == most_items or total + size > most_size:
            batches.append([])
            total = 0
        batches[-1].append(item)
        total += size
    return batches
