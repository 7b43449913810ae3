"""What every pane has: scrolling, and something to say when it is empty."""

from collections.abc import Sequence

from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.scrollbar import ScrollBar
from textual.widget import Widget

from palace_tui.runs import Parts, Run, Runs, fitted, runs_of, width_of, wrapped
from palace_tui.widgets.canvas import Canvas
from palace_tui.widgets.scrollbar import ThinScrollbar


class Pane(Canvas, ScrollView, can_focus=True, inherit_bindings=False):
    """Subclasses give the number of their lines to `set_extent`, and `draw` any one of them."""

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._placeholder: Sequence[Parts] = ()
        self._extent = 0
        self._fitted_to = Size(0, 0)
        self.entitle(title)

    @property
    def columns(self) -> int:
        """The width for text. The last column is the scrollbar's, whether it shows or not."""
        return max(self.size.width - 1, 1)

    @property
    def vertical_scrollbar(self) -> ScrollBar:
        if self._vertical_scrollbar is None:  # as Textual makes its own, whose class cannot be chosen
            self._vertical_scrollbar = ThinScrollbar(name="vertical")
            self._vertical_scrollbar.display = False
            self.app._start_widget(self, self._vertical_scrollbar)
        return self._vertical_scrollbar

    def draw(self, index: int, width: int) -> Runs:
        raise NotImplementedError

    def resized(self) -> None:
        raise NotImplementedError

    def set_extent(self, lines: int) -> None:
        changed, self._extent = lines != self._extent, lines
        if not self.size.width:  # hidden, so it has to be fitted again when it is shown
            self._fitted_to = Size(0, 0)
        if changed:
            # Assigning `virtual_size` would have the whole screen laid out again, for each key press.
            self.set_reactive(Widget.virtual_size, Size(0, lines))
            if self.is_mounted and self.size.height:
                self._scroll_update(self.virtual_size)
        self.refresh(layout=changed and bool(self.styles.height and self.styles.height.is_auto))

    def on_resize(self) -> None:
        if self.size.width and self.size != self._fitted_to:
            self._fitted_to = self.size
            self.resized()

    def say_when_empty(self, *lines: Parts) -> None:
        if lines != self._placeholder:
            self._placeholder = lines
            self.refresh()

    def move(self, step: int) -> None:
        self.scroll_to_line(self.scroll_offset.y + step)

    def sideways(self, step: int) -> None:
        """Only some panes have anything to the side."""

    def scroll_to_line(self, top: int) -> None:
        top = max(0, min(top, self._extent - self.size.height))
        self.scroll_target_y = self.scroll_y = top

    def lines_within(self, width: int, height: int) -> list[Runs]:
        top = self.scroll_offset.y
        shown = range(top, min(top + height, self._extent)) if width > 8 else ()
        lines: list[Runs] = [[*self.draw(index, width - 1), (" ", "")] for index in shown]
        if not self._extent:
            lines = [fitted(line, width) for line in self._placeholder_lines(width, height)[:height]]
        return lines + [fitted((), width)] * (height - len(lines))

    def _placeholder_lines(self, width: int, height: int) -> list[list[Run]]:
        room = max(width - 4, 8)
        lines = [
            [(" " * ((width - width_of(line)) // 2), ""), *line]
            for runs in map(runs_of, self._placeholder)
            for line in ([runs] if width_of(runs) <= room else wrapped(runs, room))
        ]
        return [[] for _ in range((height - len(lines)) * 2 // 5)] + lines


def filled(runs: Runs, *, under: str = "", over: str = "") -> Runs:
    """With one style beneath the runs' own, and another above."""
    return [(text, f"{under} {style} {over}") for text, style in runs] if under or over else runs
