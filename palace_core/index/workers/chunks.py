"""Cutting a file into passages that start at definitions and cover every line."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

SMALLEST, LARGEST = 700, 1800  # characters
MOST = 4096  # in one file


def cut(lines: Sequence[str], starts: Iterable[int]) -> list[tuple[int, int]]:
    """Split a file into passages and return each one's first and last line. Cuts prefer the `starts`."""
    offsets = list(accumulate([len(line) + 1 for line in lines], initial=0))
    openings = sorted({start - 1 for start in starts})
    passages: list[tuple[int, int]] = []
    first = 0
    while first < len(lines):
        end = len(lines) if len(passages) == MOST - 1 else _end(lines, offsets, openings, first)
        passages.append((first + 1, end))
        first = end
    return passages


def _end(lines: Sequence[str], offsets: list[int], openings: list[int], first: int) -> int:
    """Where the next passage should begin, counting lines from 0."""
    earliest = bisect_left(offsets, offsets[first] + SMALLEST)
    latest = max(first + 1, bisect_right(offsets, offsets[first] + LARGEST) - 1)
    following = bisect_left(openings, earliest)
    if following < len(openings) and openings[following] <= latest:
        return openings[following]
    if latest >= len(lines):
        return len(lines)
    # A long definition comes next. It is better begun in a passage of its own than left as a tail.
    if following and first < openings[following - 1] <= latest:
        opening = openings[following - 1]
        if offsets[opening] - offsets[first] >= SMALLEST // 2:
            return opening
    return next((line for line in range(latest, earliest, -1) if not lines[line - 1].strip()), latest)
