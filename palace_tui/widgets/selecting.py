"""A pane whose text is copied by dragging the mouse over it."""

from textual import events

from palace_core.location import Location
from palace_core.text import plural
from palace_tui.desktop.clipboard import copy
from palace_tui.widgets.pane import Pane

Point = tuple[int, int]  # a line, and the number of characters before a place in it


class TextPane(Pane):
    """A pane with its own mouse selection, as the terminal's would copy borders and line numbers too."""

    selected: tuple[Point, Point] | None = None
    _pressed_at: Point | None = None

    def point_at(self, x: int, row: int) -> Point:
        """Return the place in the text that is shown at this cell."""
        raise NotImplementedError

    def text_between(self, start: Point, end: Point) -> str:
        raise NotImplementedError

    @property
    def selected_lines(self) -> Location | None:
        """The lines of today's code that a drag has selected."""
        raise NotImplementedError

    def point_of(self, event: events.MouseEvent) -> Point | None:
        """Return the place in the text that is nearest to the mouse."""
        if not self.virtual_size.height:
            return None
        x, y = event.get_content_offset_capture(self)
        return self.point_at(max(x, 0), max(0, min(y + self.scroll_offset.y, self.virtual_size.height - 1)))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.selected = None
        if event.button == 1 and event.get_content_offset(self) is not None:
            self._pressed_at = self.point_of(event)
        self.refresh()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        start = self._pressed_at
        if start and event.button and (end := self.point_of(event)) and (end != start or self.selected):
            self.capture_mouse()
            self.selected = min(start, end), max(start, end)
            self.refresh()

    def on_mouse_up(self) -> None:
        self.release_mouse()
        if self._pressed_at and self.selected and (text := self.text_between(*self.selected)):
            lines = text.count("\n") + 1
            copy(self, text, plural(lines, "line") if lines > 1 else "")
        self._pressed_at = None
