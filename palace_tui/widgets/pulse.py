"""A sparkline as wide as its pane."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from palace_tui.runs import Runs, fitted
from palace_tui.widgets.canvas import Canvas

_BLOCKS = " ▁▂▃▄▅▆▇█"


class Pulse(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._counts: Sequence[int] = ()

    def show(self, title: str, counts: Sequence[int]) -> None:
        """Oldest first, and more of them than there are columns."""
        self._counts = counts
        total = sum(counts)
        self.entitle(title, f"{total:,} {'activity' if total == 1 else 'activities'}")
        self.refresh()

    def lines_within(self, width: int, height: int) -> list[Runs]:
        return [self._line_at(y, width, height) for y in range(height)]

    def _line_at(self, y: int, width: int, height: int) -> Runs:
        count = max(width - 2, 1)
        edges = [len(self._counts) * column // count for column in range(count + 1)]
        sums = [sum(self._counts[start:end]) for start, end in pairwise(edges)]
        most, floor = max(sums) or 1, 8 * (height - 1 - y)
        levels = [max(0, min(8, ceil(8 * height * one / most) - floor)) for one in sums]
        ground = (" " if floor else "▁", "border")
        blocks = [(_BLOCKS[level], "accent") if level else ground for level in levels]
        return fitted([(" ", ""), *blocks], width)
