"""Cutting a passage around a lead: a whole symbol where one fits, and never part of a neighbour."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from palace_core.context.records import Passage, Reference
from palace_core.context.sources import Lead
from palace_core.index.records import SourceFile, Symbol
from palace_core.text import shorten, split_lines

_COMMENTS = ("#", "//", "/*", "*", "--", "@")
_CALLABLE = ("function", "method")
_ROOMY = 1000  # characters; with so many, a symbol's neighbours in the lead come too
_SHORTEST = 3  # lines; a shorter symbol means little without its neighbours


class Cutter:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._lines = split_lines(file.text)
        self._offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def passage(self, lead: Lead, size: int, whole: int, taken: Iterable[Passage]) -> Passage | None:
        """Cut a passage around a lead, outside `taken`: `size` characters, or `whole` for a full symbol."""
        line = min(lead.line, len(self._lines))
        if not (free := self._free_around(line, taken)):
            return None
        low, high = free
        around = self.around(line)
        fitting = [
            symbol
            for symbol in around
            if low <= symbol.line_start
            and symbol.line_end <= high
            and self._size(symbol.line_start, symbol.line_end)
            <= (whole if self._is_unit(symbol, around) else size)
        ]
        chosen = next((s for s in fitting if s.kind in _CALLABLE), fitting[0] if fitting else None)
        outer = around[: around.index(chosen)] if chosen else around
        first, last = (chosen.line_start, chosen.line_end) if chosen else (line, line)
        first = self._with_comment(first, last, low, size) if chosen else first
        if not chosen or last - first + 1 < _SHORTEST or size >= _ROOMY:
            if outer:
                low, high = max(low, outer[-1].line_start), min(high, outer[-1].line_end)
            if not (outer and outer[-1].kind in _CALLABLE):
                low, high = max(low, min(lead.first, first)), min(high, max(lead.last, last))
            if chosen and last - first + 1 >= _SHORTEST:  # it begins with the symbol that it is named after
                low = first
            first, last = self._grown(first, last, low, high, size, outer)
        text = "\n".join(self._lines[first - 1 : last])
        if not text.strip() or len(text) > max(size, whole):
            return None
        named = chosen or (outer[-1] if outer else None)
        part_of = (named.line_start, named.line_end) if named and not chosen else None
        name = named.qualified if named else None
        return Passage(self._file.path, first, last, name, text, self._file.language, part_of, lead.reason)

    def whole_lead(self, lead: Lead, most: int, taken: Sequence[Passage]) -> Passage | None:
        """Return a passage of the lead's lines and the rest of its function, within `most` characters."""
        line = min(lead.line, len(self._lines))
        if not (free := self._free_around(line, taken)):
            return None
        first, last = max(free[0], min(lead.first, line)), min(free[1], lead.last)
        if self._size(first, last) > most:
            return self.passage(lead, most, most, taken)
        unit = self.unit(around) if (around := self.around(line)) else None
        if unit and free[0] <= unit.line_start and unit.line_end <= free[1]:
            wider = min(first, unit.line_start), max(last, unit.line_end)
            first, last = wider if self._size(*wider) <= most else (first, last)
        while last > line and not self._lines[last - 1].strip():
            last -= 1
        is_cut = unit and (unit.line_start < first or unit.line_end > last)
        part_of = (unit.line_start, unit.line_end) if unit and is_cut else None
        text, name = "\n".join(self._lines[first - 1 : last]), unit.qualified if unit else None
        return Passage(self._file.path, first, last, name, text, self._file.language, part_of, lead.reason)

    def reference(self, lead: Lead) -> Reference:
        line = max(1, min(lead.line, len(self._lines)))
        if around := self.around(line):
            symbol = self.unit(around)
            signature = shorten(symbol.signature or symbol.name, 120)
            return Reference(
                symbol.path, symbol.line_start, symbol.line_end, symbol.qualified, signature, lead.reason
            )
        return Reference(
            self._file.path, line, line, None, shorten("".join(self._lines[line - 1 : line]), 80), lead.reason
        )

    def around(self, line: int) -> list[Symbol]:
        """The symbols that have this line, the outermost first."""
        return [symbol for symbol in self._file.symbols if symbol.line_start <= line <= symbol.line_end]

    @staticmethod
    def unit(around: Sequence[Symbol]) -> Symbol:
        """Return the outermost function among nested symbols, or else the innermost symbol."""
        return next((symbol for symbol in around if symbol.kind in _CALLABLE), around[-1])

    def _free_around(self, line: int, taken: Iterable[Passage]) -> tuple[int, int] | None:
        """Return the range around a line that no passage has yet, or None if the line is taken."""
        low, high = 1, len(self._lines)
        for other in taken:
            if other.line_start <= line <= other.line_end:
                return None
            if other.line_end < line:
                low = max(low, other.line_end + 1)
            else:
                high = min(high, other.line_start - 1)
        return (low, high) if line >= 1 else None

    def _is_unit(self, symbol: Symbol, around: Sequence[Symbol]) -> bool:
        return symbol is around[-1] or symbol is self.unit(around)

    def _size(self, first: int, last: int) -> int:
        return self._offsets[last] - self._offsets[first - 1] - 1

    def _with_comment(self, first: int, last: int, low: int, size: int) -> int:
        top = first
        while top > low and self._lines[top - 2].lstrip().startswith(_COMMENTS):
            top -= 1
        return top if self._size(top, last) <= size else first

    def _grown(
        self, first: int, last: int, low: int, high: int, size: int, outer: Sequence[Symbol]
    ) -> tuple[int, int]:
        """Widen a range of lines to at most `size` characters, twice as fast downward as upward."""
        in_function = any(symbol.kind in _CALLABLE for symbol in outer)
        inner = (
            [] if in_function else [symbol for symbol in reversed(self._file.symbols) if symbol not in outer]
        )
        ends = {symbol.line_start: symbol.line_end for symbol in inner}
        starts = {symbol.line_end: symbol.line_start for symbol in inner}
        seed, before = (first, last), None
        while before != (first, last):
            before = (first, last)
            for down in (True, False, True):
                top, bottom = (
                    (first, ends.get(last + 1, last + 1))
                    if down
                    else (starts.get(first - 1, first - 1), last)
                )
                if low <= top and bottom <= high and self._size(top, bottom) <= size:
                    first, last = top, bottom
        while first < seed[0] and not self._lines[first - 1].strip():
            first += 1
        # A comment at the end belongs to whatever did not fit.
        while last > seed[1] and (self._lines[last - 1].strip() or "#").startswith(("#", "//", "--", "@")):
            last -= 1
        return first, last
