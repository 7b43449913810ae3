"""A list or a tree with a cursor that stays on its row while the rows around it change."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.strip import Strip

from palace_tui.phrases import FOLDER, Marks, Parts, text_of
from palace_tui.widgets.pane import Pane, tail

_MOST_WRAPPED = 100  # rows; wrapping more would be felt


class Row(NamedTuple):
    """`aside` stands at the right edge; `detail` follows the label, or goes beneath it in a narrow list.

    A row with `children` folds, and they are asked for only once it is open. The cursor passes over a
    `heading` that is open.
    """

    key: Hashable
    label: Parts
    item: object = None
    aside: Parts = ()
    detail: Parts = ()
    children: "Callable[[], Iterable[Row]] | None" = None
    open: bool = True
    heading: bool = False


class _Shown(NamedTuple):
    row: Row
    depth: int
    parent: int | None


class Rows(Pane):
    """`moved` is called when the user moves the cursor, and `chosen` on a double click.

    Details go beneath their labels when the list is narrower than `stack_below`. With `wrap`, the last part
    of a label may take that many lines.
    """

    def __init__(
        self,
        title: str = "",
        *,
        id: str | None = None,
        classes: str | None = None,
        stack_below: int = 0,
        wrap: int = 1,
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self.moved: Callable[[], object] = lambda: None
        self.chosen: Callable[[], object] = lambda: None
        self.marks: Marks | None = None
        self.folds: dict[Hashable, bool] = {}  # whether a row is open, once the user has said
        self.lit = False  # whether the cursor shows in full without the focus
        self._stack_below = stack_below
        self._wrap = wrap
        self._roots: Sequence[Row] = ()
        self._shown: list[_Shown] = []
        self._lines: list[tuple[int, Parts]] = []  # each line's row, and its share of that row
        self._tops: list[int] = []
        self._cursor = 0

    @property
    def rows(self) -> list[Row]:
        return [shown.row for shown in self._shown]

    @property
    def row(self) -> Row | None:
        return self._shown[self._cursor].row if self._shown else None

    @property
    def item(self) -> object:
        return self.row.item if self.row else None

    def show(self, rows: Sequence[Row], *, afresh: bool = False) -> None:
        """The cursor keeps its row and its place on screen or, if `afresh`, goes to the first."""
        key = self.row.key if self.row else None
        offset = self._tops[self._cursor] - self.scroll_offset.y if self._shown else 0
        at_top = not self.scroll_offset.y
        self._roots = rows
        self._shown = []
        self._unfold(rows, 0, None)
        self._lay_out()
        found = None if afresh else self._index_of(key)
        self._cursor = self._stop_near(0 if afresh else self._cursor if found is None else found, 1)
        if self._shown:
            self.scroll_to_line(0 if afresh or at_top else self._tops[self._cursor] - offset)
            if afresh or 0 <= offset < self.size.height:
                self._reveal()

    def select(self, key: Hashable) -> bool:
        index = self._index_of(key)
        if index is not None:
            self._cursor = self._stop_near(index, 1)
            self._reveal()
        return index is not None

    def move(self, step: int) -> None:
        if not self._shown:
            return
        if abs(step) == 1:
            target = self._cursor + step
        else:
            target = self._lines[max(0, min(self._tops[self._cursor] + step, len(self._lines) - 1))][0]
        self._go(self._stop_near(target, 1 if step > 0 else -1))

    def sideways(self, step: int) -> None:
        if self.row and self.row.children and self.is_open(self.row) == (step > 0):
            self.move(1) if step > 0 else self._fold_parent()
        elif self.row and (self.row.children or step < 0):
            self.fold()

    def fold(self) -> None:
        """Fold or unfold the cursor's row or, if it has no children, fold the one that it is in."""
        if self.row and self.row.children:
            self._toggle(self.row)
        else:
            self._fold_parent()

    def is_open(self, row: Row) -> bool:
        return bool(row.children) and self.folds.get(row.key, row.open)

    def resized(self) -> None:
        self._lay_out()
        self._reveal()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(len(self._lines), 1)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y + self.scroll_offset.y >= len(self._lines):
            return
        index = self._lines[at.y + self.scroll_offset.y][0]
        row, depth, _ = self._shown[index]
        if row.children and (row.heading or at.x <= 2 * depth + 2):
            self._toggle(row)
        elif not row.heading:
            self._go(index)
            if event.chain == 2 or not self.can_focus:
                self.app.call_later(self.chosen)

    def draw(self, index: int, width: int) -> Strip:
        number, parts = self._lines[index]
        first = index == self._tops[number]
        row, depth, _ = self._shown[number]
        here = number == self._cursor and self._is_stop(number)
        active = here and (self.has_focus or self.lit)
        arrow = ("▾ " if self.is_open(row) else "▸ ") if row.children and first else ""
        lead = text_of(
            [("▌" if here else " ", "accent" if active else "faint"), "  " * depth, (arrow, "muted")]
        )
        aside = text_of([" ", *row.aside, " "] if row.aside and first else [" "])
        room = max(width - lead.cell_len - aside.cell_len, 4)
        body = _fitted(parts, room)
        if self.marks and not row.heading:
            for start, end in self.marks(body.plain):
                body.stylize("mark", start, end)
        return self.strip(
            lead + body + aside, width, over="selection" if active else "resting" if here else ""
        )

    def _unfold(self, rows: Iterable[Row], depth: int, parent: int | None) -> None:
        for row in rows:
            self._shown.append(_Shown(row, depth, parent))
            if row.children and self.is_open(row):
                self._unfold(row.children(), depth + 1, len(self._shown) - 1)

    def _lay_out(self) -> None:
        self._lines, self._tops = [], []
        width = self.size.width
        wraps = self._wrap > 1 and width and len(self._shown) <= _MOST_WRAPPED
        for index, (row, depth, _) in enumerate(self._shown):
            lines = self._wrapped(row, width - 3 - 2 * depth) if wraps else [row.label]
            if row.detail and width < self._stack_below:
                lines.append(["  ", *row.detail])
            elif row.detail:
                lines[-1] = [*lines[-1], "  ", *row.detail]
            self._tops.append(len(self._lines))
            self._lines += [(index, line) for line in lines]
        self.set_extent(len(self._lines))

    def _wrapped(self, row: Row, width: int) -> list[Parts]:
        *lead, last = row.label
        words, style = (last, "none") if isinstance(last, str) else last
        indent = text_of(lead).cell_len
        room = max(width - indent - (text_of(row.aside).cell_len + 1 if row.aside else 0), 8)
        pieces = [line.plain for line in Text(words[: room * (self._wrap + 1)]).wrap(self.app.console, room)]
        pieces[self._wrap - 1 :] = ["".join(pieces[self._wrap - 1 :])] if len(pieces) >= self._wrap else []
        return [
            [*([" " * indent] if count else lead), (piece.rstrip(), style)]
            for count, piece in enumerate(pieces)
        ]

    def _index_of(self, key: Hashable) -> int | None:
        return next((index for index, shown in enumerate(self._shown) if shown.row.key == key), None)

    def _is_stop(self, index: int) -> bool:
        row = self._shown[index].row
        return not row.heading or (bool(row.children) and not self.is_open(row))

    def _stop_near(self, index: int, direction: int) -> int:
        index = max(0, min(index, len(self._shown) - 1))

        def towards(step: int) -> Iterator[int]:
            return filter(self._is_stop, range(index, len(self._shown) if step > 0 else -1, step))

        return next(towards(direction), next(towards(-direction), 0)) if self._shown else 0

    def _go(self, index: int) -> None:
        before, self._cursor = self._cursor, index
        self._reveal()
        if before != index:
            self.moved()

    def _reveal(self) -> None:
        self.refresh()
        if self._shown and self.size.height:
            line, height = self._tops[self._cursor], self.size.height
            margin = min(2, (height - 1) // 2)
            self.scroll_to_line(min(max(self.scroll_offset.y, line + margin + 1 - height), line - margin))

    def _fold_parent(self) -> None:
        if self._shown and (parent := self._shown[self._cursor].parent) is not None:
            self._toggle(self._shown[parent].row)

    def _toggle(self, row: Row) -> None:
        self.folds[row.key] = not self.is_open(row)
        self.show(self._roots)
        self.select(row.key)
        self.moved()


def _fitted(parts: Parts, width: int) -> Text:
    """Exactly `width` cells. A folder gives way before the end is cut off."""
    text = text_of(parts)
    if (excess := text.cell_len - width) > 0:
        text = text_of(
            [
                (tail(part[0], max(cell_len(part[0]) - excess, 2)), FOLDER) if part[1:] == (FOLDER,) else part
                for part in parts
            ]
        )
    text.truncate(width, overflow="ellipsis", pad=True)
    return text
