"""A pane of wrapped text: a summary, a learning, a diff."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Size

from palace_core.text import split_lines
from palace_tui.runs import Part, Parts, Runs, fitted, plain, runs_of, width_of, wrapped
from palace_tui.widgets.pane import Pane, filled


class Line(NamedTuple):
    """Wrapped `text` hangs beside its `gutter`. `fill` styles the whole row; `code` keeps its spaces."""

    text: Runs
    gutter: Runs = ()
    fill: str = ""
    code: bool = False


BLANK = Line(())


def text_line(*parts: Part, gutter: Parts = ()) -> Line:
    return Line(runs_of(parts), runs_of(gutter))


def paragraphs(words: str, style: str = "") -> list[Line]:
    return [text_line((line, style)) for line in split_lines(words)]


def field(name: str, *parts: Part, width: int = 10) -> Line:
    return text_line(*parts, gutter=[(name.ljust(width), "muted")])


class Page(Pane):
    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(title, id=id, classes=classes)
        self.lines: Sequence[Line] = ()
        self.seeks_change = False
        self._subject: object = None
        self._start = 0  # where it was scrolled to for the user, rather than by them
        self._wrapped: tuple[int, list[Line]] = (0, [])

    def show(self, lines: Sequence[Line], subject: object = None) -> None:
        """The page stays scrolled as it is while its `subject` stays the same."""
        if subject != self._subject:
            self._subject, self._start = subject, self.scroll_offset.y
        elif lines == self.lines:
            return
        self.lines, self._wrapped = lines, (0, [])
        self.fit()

    def fit(self) -> None:
        rows = self._rows(self.columns) if self.size.width else self.lines
        untouched = self.scroll_offset.y == min(self._start, self.max_scroll_y)
        self.set_line_count(len(rows))
        if untouched:
            # A diff whose first change would be out of sight starts just above it.
            first = next((index for index, row in enumerate(rows) if row.fill), 0)
            hidden = self.seeks_change and first + 2 > self.size.height > 0
            self.scroll_to_line(first - 1 if hidden else 0)
            self._start = self.scroll_offset.y

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width - 1 + self.scrollbar_size_vertical))

    def draw(self, index: int, width: int) -> Runs:
        rows = self._rows(width)
        row = rows[index] if index < len(rows) else BLANK
        return filled(fitted([(" ", ""), *row.gutter, *row.text], width), under=row.fill)

    def _rows(self, width: int) -> list[Line]:
        if self._wrapped[0] != width:
            self._wrapped = width, [row for line in self.lines for row in _wrap(line, width)]
        return self._wrapped[1]


def _wrap(line: Line, width: int) -> list[Line]:
    indent, text = width_of(line.gutter), plain(line.text)
    room = max(width - 1 - indent, 8)
    if width_of(line.text) <= room:
        return [line]
    hang = min(len(text) - len(text.lstrip()) + 2, room // 3) if line.code else 0
    return [
        Line(piece, [(" " * (indent + hang), "")] if count else line.gutter, line.fill)
        for count, piece in enumerate(wrapped(line.text, room, hang=hang, code=line.code))
    ]
