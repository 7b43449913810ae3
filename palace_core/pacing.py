"""Sharing the interpreter with a thread that somebody is waiting for, such as the workbench's."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

_AT_A_TIME = 40


def politely(items: Iterable[T]) -> Iterator[T]:
    """For a long loop, which would otherwise halve the speed of other threads while it lasts."""
    rest = iter(items)
    while some := list(islice(rest, _AT_A_TIME)):
        yield from some
        if len(some) == _AT_A_TIME:
            time.sleep(0)
