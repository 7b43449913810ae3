"""A list or a tree with a cursor that stays on its row while the rows around it change."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.geometry import Size
from textual.message import Message

from palace_tui.styling.phrases import FOLDER, GAP
from palace_tui.styling.runs import (
    Marks,
    Parts,
    Run,
    Runs,
    fitted,
    overlaid,
    plain,
    runs_of,
    tail,
    width_of,
    wrapped,
)
from palace_tui.widgets.pane import Pane, filled

_NOTE_LINES = 5
_MOST_WRAPPED = 100  # rows; wrapping more is too slow


class ListRow(NamedTuple):
    """`aside` stands at the right edge; `detail` follows the label, or goes beneath it in a narrow list.

    A row with `children` folds, and they are asked for only once it is open. The cursor passes over a
    `heading` that is open.
    """

    key: Hashable
    label: Parts
    item: object = None
    aside: Parts = ()
    detail: Parts = ()
    children: "Callable[[], Iterable[ListRow]] | None" = None
    open: bool = True
    heading: bool = False

    @property
    def is_note(self) -> bool:
        """Whether this row is a remark: a heading with no children. Such a row wraps."""
        return self.heading and not self.children


def group_row(
    key: str, name: str, rows: Sequence[ListRow], style: str = "room", *, open: bool = True
) -> ListRow:
    """Return a heading that folds these rows, with their number."""
    counted = sum(not row.is_note for row in rows)
    count = [(f"{counted:,}" if counted else "", "muted")]
    return ListRow(key, [(name, style)], aside=count, children=lambda: rows, open=open, heading=True)


class ListPane(Pane):
    """Rows with a cursor.

    Details go beneath their labels when the list is narrower than `stack_below`. With `wrap`, the last part
    of a label may take that many lines. One of the class `secondary` shows its cursor only with the focus.
    """

    class Chosen(Message):
        """The cursor's row was double-clicked."""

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
        self.marks: Marks | None = None
        self.folds: dict[Hashable, bool] = {}  # whether a row is open, once the user has said
        self.always_active = False  # whether the cursor shows in full without the focus
        self.wanted: Hashable = None  # the key of a row to select once listed, until the cursor moves
        self.stack_below = stack_below
        self._wrap = wrap
        self._roots: Sequence[ListRow] = ()
        self._shown: list[ListRow] = []
        self._places: list[tuple[int, int | None]] = []  # each row's depth, and the index of its parent
        self._tops: Sequence[int] = ()  # and its first line
        self._owners: Sequence[int] = ()  # each line's row
        self._lines: list[Parts] = []  # and what it shows
        self._cursor = 0

    @property
    def rows(self) -> list[ListRow]:
        return list(self._shown)

    @property
    def row(self) -> ListRow | None:
        return self._shown[self._cursor] if self._shown else None

    @property
    def item(self) -> object:
        return self.row.item if self.row else None

    def show(self, rows: Sequence[ListRow], *, reset: bool = False) -> None:
        """Show these rows. The cursor keeps its row and its place on screen or, if `reset`, goes first."""
        if not (reset or any(row.children for row in rows)) and rows == self._roots:
            return
        key = self.row.key if self.row else None
        offset = self._tops[self._cursor] - self.scroll_offset.y if self._shown else 0
        at_top = not self.scroll_offset.y
        self._roots = rows
        self._shown, self._places = [], []
        self._unfold(rows, 0, None)
        self._lay_out()
        wanted = None if self.wanted is None else self._index_of(self.wanted)
        found = None if reset else self._index_of(key)
        self._cursor = self._stop_near(0 if reset else self._cursor if found is None else found, 1)
        if wanted is not None and wanted != self._cursor:
            self._cursor, reset = self._stop_near(wanted, 1), True
        if self._shown:
            self.scroll_to_line(0 if reset or at_top else self._tops[self._cursor] - offset)
            if reset or 0 <= offset < self.size.height:
                self._reveal()

    def restore(self, key: Hashable, folds: Mapping[Hashable, bool]) -> None:
        """Put the cursor and the folds back as they were, even if the rows have yet to be read."""
        self.folds = dict(folds)
        self.show(self._roots)
        self.select(key)
        self.wanted = key

    def select(self, key: Hashable) -> bool:
        index, self.wanted = self._index_of(key), None
        if index is not None and index != self._cursor:
            self._cursor = self._stop_near(index, 1)
            self._reveal()
        return index is not None

    def move(self, step: int) -> None:
        if not self._shown:
            return
        if abs(step) == 1:
            target = self._cursor + step
        else:
            target = self._owners[max(0, min(self._tops[self._cursor] + step, len(self._lines) - 1))]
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

    def is_open(self, row: ListRow) -> bool:
        return bool(row.children) and self.folds.get(row.key, row.open)

    def fit(self) -> None:
        self._lay_out()
        self._reveal()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return max(len(self._lines), 1)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y + self.scroll_offset.y >= len(self._lines):
            return
        index = self._owners[at.y + self.scroll_offset.y]
        row, (depth, _) = self._shown[index], self._places[index]
        if row.children and (row.heading or at.x <= 2 * depth + 2):
            self._toggle(row)
        elif not row.heading:
            self._go(index)
            if event.chain == 2 or not self.can_focus:
                self.post_message(self.Chosen())

    def draw(self, index: int, width: int) -> Runs:
        number, parts = self._owners[index], self._lines[index]
        row, (depth, _) = self._shown[number], self._places[number]
        first = index == self._tops[number]
        here = (
            number == self._cursor
            and self._is_stop(number)
            and (self.has_focus or not self.has_class("secondary"))
        )
        active = here and (self.has_focus or self.always_active)
        arrow = ("▾ " if self.is_open(row) else "▸ ") if row.children and first else ""
        lead = [("▌" if here else " ", "accent" if active else "faint"), ("  " * depth + arrow, "muted")]
        aside = runs_of([" ", *row.aside, " "] if row.aside and first else [" "])
        room = width - width_of(lead) - width_of(aside)
        body: Runs = _squeezed(runs_of(parts), room)
        if self.marks and not row.heading:
            body = overlaid(body, self.marks(plain(body)), "mark")
        line = [*lead, *fitted(body, room), *aside] if room > 3 else fitted([*lead, *body], width)
        return filled(line, over="selection" if active else "resting" if here else "")

    def _unfold(self, rows: Iterable[ListRow], depth: int, parent: int | None) -> None:
        place = depth, parent
        for row in rows:
            self._shown.append(row)
            self._places.append(place)
            if row.children and self.is_open(row):
                self._unfold(row.children(), depth + 1, len(self._shown) - 1)

    def _lay_out(self) -> None:
        width = self.size.width
        wraps = self._wrap > 1 and 0 < width < self.stack_below and len(self._shown) <= _MOST_WRAPPED
        if wraps or any(row.detail or row.is_note for row in self._shown):
            shares = [self._lines_of(index, width, wraps=wraps) for index in range(len(self._shown))]
            self._lines = [line for lines in shares for line in lines]
            self._owners = [index for index, lines in enumerate(shares) for _ in lines]
            self._tops = list(accumulate(map(len, shares), initial=0))
        else:
            self._lines = [row.label for row in self._shown]
            self._owners = self._tops = range(len(self._lines))
        self.set_line_count(len(self._lines))

    def _lines_of(self, index: int, width: int, *, wraps: bool) -> list[Parts]:
        row, (depth, _) = self._shown[index], self._places[index]
        most = _NOTE_LINES if row.is_note and width else self._wrap if wraps else 1
        lines = self._wrapped(row, width - 3 - 2 * depth, most) if most > 1 else [row.label]
        if row.detail and width < self.stack_below:
            lines.append(["  ", *row.detail])
        elif row.detail:
            lines[-1] = [*lines[-1], GAP, *row.detail]
        return lines

    def _wrapped(self, row: ListRow, width: int, most: int) -> list[Parts]:
        *lead, last = runs_of(row.label) or [("", "")]
        indent = width_of(lead)
        room = max(width - indent - (width_of(runs_of(row.aside)) + 1 if row.aside else 0), 8)
        pieces = wrapped([last], room)
        if len(pieces) > most:
            pieces[most - 1 :] = [[*pieces[most - 1], ("…", "muted")]]
        return [[*([" " * indent] if count else lead), *piece] for count, piece in enumerate(pieces)]

    def _index_of(self, key: Hashable) -> int | None:
        kind = type(key)  # comparing records is slow, and there may be thousands
        return next(
            (n for n, row in enumerate(self._shown) if type(row.key) is kind and row.key == key), None
        )

    def _is_stop(self, index: int) -> bool:
        row = self._shown[index]
        return not row.heading or (bool(row.children) and not self.is_open(row))

    def _stop_near(self, index: int, direction: int) -> int:
        index = max(0, min(index, len(self._shown) - 1))

        def towards(step: int) -> Iterator[int]:
            return filter(self._is_stop, range(index, len(self._shown) if step > 0 else -1, step))

        return next(towards(direction), next(towards(-direction), 0)) if self._shown else 0

    def _go(self, index: int) -> None:
        before, self._cursor, self.wanted = self._cursor, index, None
        self._reveal()
        if before != index:
            self.post_message(self.Moved())

    def _reveal(self) -> None:
        self.refresh()
        if self._shown and self.size.height:
            line, height = self._tops[self._cursor], self.size.height
            margin = min(2, (height - 1) // 2)
            self.scroll_to_line(min(max(self.scroll_offset.y, line + margin + 1 - height), line - margin))

    def _fold_parent(self) -> None:
        if self._shown and (parent := self._places[self._cursor][1]) is not None:
            self._toggle(self._shown[parent])

    def _toggle(self, row: ListRow) -> None:
        self.folds[row.key], self.wanted = not self.is_open(row), None
        self.show(self._roots)
        self.select(row.key)
        self.post_message(self.Moved())


def _squeezed(runs: list[Run], width: int) -> list[Run]:
    """Return a line whose folders are shortened until the names after them fit."""
    for at, (text, style) in enumerate(runs):
        if style == FOLDER and width_of(runs) > width:
            end = runs.index(GAP, at) if GAP in runs[at:] else len(runs)
            runs[at] = tail(text, max(cell_len(text) + width - width_of(runs[:end]), 2)), style
    return runs
