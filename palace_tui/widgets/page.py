"""A pane of wrapped text: a summary, a learning, a diff."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import chop_cells
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from palace_core.text import split_lines
from palace_tui.phrases import Part, Parts, text_of
from palace_tui.widgets.pane import Pane


class Line(NamedTuple):
    """Wrapped `text` hangs beside its `gutter`. `fill` styles the whole row; `code` breaks anywhere."""

    text: Text
    gutter: Parts = ()
    fill: str = ""
    code: bool = False


BLANK = Line(Text())


def say(*parts: Part, gutter: Parts = ()) -> Line:
    return Line(text_of(parts), gutter)


def paragraphs(words: str, style: str = "none") -> list[Line]:
    return [say((line, style)) for line in split_lines(words)]


def field(name: str, *parts: Part, width: int = 10) -> Line:
    return say(*parts, gutter=[(name.ljust(width), "muted")])


class Page(Pane):
    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(title, id=id, classes=classes)
        self.lines: Sequence[Line] = ()
        self._subject: object = None
        self._wrapped: tuple[int, list[Line]] = (0, [])

    def show(self, lines: Sequence[Line], subject: object = None) -> None:
        """The page stays scrolled as it is while its `subject` stays the same."""
        self.lines, self._wrapped = lines, (0, [])
        self.resized()
        if subject != self._subject:
            self._subject = subject
            self.scroll_to_line(0)

    def resized(self) -> None:
        self.set_extent(len(self._rows(self.columns) if self.size.width else self.lines))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width - 1 + self.scrollbar_size_vertical))

    def draw(self, index: int, width: int) -> Strip:
        rows = self._rows(width)
        row = rows[index] if index < len(rows) else BLANK
        return self.strip(text_of([" ", *row.gutter]) + row.text, width, under=row.fill)

    def _rows(self, width: int) -> list[Line]:
        if self._wrapped[0] != width:
            self._wrapped = width, [row for line in self.lines for row in self._wrap(line, width)]
        return self._wrapped[1]

    def _wrap(self, line: Line, width: int) -> list[Line]:
        indent = sum(len(part if isinstance(part, str) else part[0]) for part in line.gutter)
        room = max(width - 1 - indent, 8)
        if line.text.cell_len <= room:
            return [line]
        if line.code:
            lengths = [len(piece) for piece in chop_cells(line.text.plain, room)]
            pieces = line.text.divide([sum(lengths[:count]) for count in range(1, len(lengths))])
        else:
            pieces = line.text.wrap(self.app.console, room)
        return [
            Line(piece, [" " * indent] if count else line.gutter, line.fill)
            for count, piece in enumerate(pieces)
        ]
