"""A pane of wrapped text: a summary, a learning, a diff."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import set_cell_size
from textual import events
from textual.geometry import Size
from textual.message import Message

from palace_core.location import Location
from palace_core.text import split_lines
from palace_tui.styling.names import NameInCode, names_in
from palace_tui.styling.runs import Part, Parts, Runs, fitted, plain, runs_of, width_of, wrapped
from palace_tui.widgets.pane import filled
from palace_tui.widgets.selecting import Point, TextPane


class Line(NamedTuple):
    """One line of a page: `text` wraps beside `gutter`, `fill` styles the row, `code` keeps its spaces.

    `at` is the path and the number of a line of code, whose names can then be followed.
    """

    text: Runs
    gutter: Runs = ()
    fill: str = ""
    code: bool = False
    at: tuple[str, int] | None = None


BLANK = Line(())


def text_line(*parts: Part, gutter: Parts = ()) -> Line:
    return Line(runs_of(parts), runs_of(gutter))


def paragraphs(words: str, style: str = "") -> list[Line]:
    return [text_line((line, style)) for line in split_lines(words)]


def field(name: str, *parts: Part, width: int = 10) -> Line:
    return text_line(*parts, gutter=[(name.ljust(width), "muted")])


class Page(TextPane):
    """A scrolling pane of wrapped lines. Dragging the mouse over it selects whole lines."""

    @dataclass
    class NameClicked(Message):
        """A name in a line of code was double-clicked, or clicked with ctrl."""

        name: NameInCode

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(title, id=id, classes=classes)
        self.lines: Sequence[Line] = ()
        self.seeks_change = False
        self._subject: object = None
        self._start = 0  # where it was scrolled to for the user, rather than by them
        self._wrapped: tuple[int, list[Line]] = (0, [])
        self._owners: list[int] = []  # each row's line

    @property
    def names(self) -> list[NameInCode]:
        """The names in its code, each once: those in changed lines first, and among them those called."""
        found = [
            (not line.fill, not name.called, name)
            for line in self.lines
            if line.at
            for name in names_in(plain(line.text), line.text, *line.at)
            if not name.in_prose
        ]
        unique: dict[str, NameInCode] = {}
        for *_, name in sorted(found, key=lambda entry: entry[:2]):
            unique.setdefault(name.text, name)
        return list(unique.values())

    @property
    def selected_lines(self) -> Location | None:
        lines = self.lines[self.selected[0][0] : self.selected[1][0] + 1] if self.selected else ()
        places = [line.at for line in lines if line.at and line.fill != "removed"]
        numbers = [number for path, number in places if path == places[0][0]]
        return Location.at(places[0][0], min(numbers), max(numbers)) if places else None

    def show(self, lines: Sequence[Line], subject: object = None) -> None:
        """Show these lines. The page keeps its scroll position while its `subject` stays the same."""
        if subject != self._subject:
            self._subject, self._start = subject, self.scroll_offset.y
        elif lines == self.lines:
            return
        self.lines, self._wrapped, self.selected = lines, (0, []), None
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
        chosen = (
            self.selected
            and index < len(rows)
            and self.selected[0][0] <= self._owners[index] <= self.selected[1][0]
        )
        line = fitted([(" ", ""), *row.gutter, *row.text], width)
        return filled(line, under=row.fill, over="selection" if chosen else "")

    def point_at(self, x: int, row: int) -> Point:
        rows = self._rows(self.columns)
        row = min(row, len(rows) - 1)
        return self._owners[row], max(x - 1 - width_of(rows[row].gutter), 0)

    def text_between(self, start: Point, end: Point) -> str:
        return "\n".join(plain(line.text) for line in self.lines[start[0] : end[0] + 1])

    def on_click(self, event: events.Click) -> None:
        rows, at = self._rows(self.columns), event.get_content_offset(self)
        if at is None or not (event.chain == 2 or event.ctrl) or at.y + self.scroll_offset.y >= len(rows):
            return
        row = rows[at.y + self.scroll_offset.y]
        before = len(set_cell_size(plain(row.text), max(at.x - 1 - width_of(row.gutter), 0)))
        for name in names_in(plain(row.text), row.text, *row.at) if row.at else ():
            if name.start <= before < name.end:
                self.post_message(self.NameClicked(name))

    def _rows(self, width: int) -> list[Line]:
        if self._wrapped[0] != width:
            shares = [_wrap(line, width) for line in self.lines]
            self._wrapped = width, [row for rows in shares for row in rows]
            self._owners = [index for index, rows in enumerate(shares) for _ in rows]
        return self._wrapped[1]


def _wrap(line: Line, width: int) -> list[Line]:
    indent, text = width_of(line.gutter), plain(line.text)
    room = max(width - 1 - indent, 8)
    if width_of(line.text) <= room:
        return [line]
    hang = min(len(text) - len(text.lstrip()) + 2, room // 3) if line.code else 0
    return [
        line._replace(text=piece, gutter=[(" " * (indent + hang), "")] if count else line.gutter)
        for count, piece in enumerate(wrapped(line.text, room, hang=hang, code=line.code))
    ]
