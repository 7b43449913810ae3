"""What every pane has: scrolling, titles on its border, and a placeholder for when it is empty."""

from collections.abc import Sequence

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from palace_core.text import one_line
from palace_tui.styling.runs import Parts, Runs, fitted, runs_of, tail, width_of, wrapped
from palace_tui.themes import theme_of


def set_titles(widget: Widget, title: str, note: str = "") -> None:
    """Write on a widget's border, above and below."""
    widget.border_title = Content(one_line(title)) if title else None
    widget.border_subtitle = Content(one_line(note)) if note else None


def to_strip(widget: Widget, runs: Runs, width: int, background: str = "background") -> Strip:
    """Convert runs that are `width` cells wide to a Textual `Strip` in the theme's colours."""
    style = theme_of(widget).style
    return Strip([Segment(text, style(roles, background)) for text, roles in runs if text], width)


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    """A scrolling pane. Subclasses pass their number of lines to `set_line_count`, and implement `draw`."""

    class Moved(Message):
        """The user has moved the pane's cursor."""

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._placeholder: Sequence[Parts] = ()
        self._titles = ("", "")
        self._fitted_to = Size(0, 0)
        self.set_title(title)

    @property
    def columns(self) -> int:
        """The width for text. The last column is the scrollbar's, whether it shows or not."""
        return max(self.size.width - 1, 1)

    def draw(self, index: int, width: int) -> Runs:
        """Return a line, exactly `width` cells wide."""
        raise NotImplementedError

    def fit(self) -> None:
        """Adapt to a new size."""
        raise NotImplementedError

    def set_title(self, title: str, note: str = "") -> None:
        if (title, note) != self._titles:
            self._titles = title, note
            self._write_titles()

    def set_line_count(self, lines: int) -> None:
        if not self.size.width:  # hidden, so it has to be fitted again when it is shown
            self._fitted_to = Size(0, 0)
        overflows = lines > self.size.height > 0
        fixed = self.styles.height and not self.styles.height.is_auto
        if fixed and self.size.width and overflows == self.show_vertical_scrollbar:
            # Nothing moves, and laying the screen out again would cost a key more than its search does.
            self.set_reactive(Pane.virtual_size, Size(0, lines))
            if overflows:
                self.vertical_scrollbar.window_virtual_size = lines
            self.scroll_to_line(self.scroll_offset.y)
        else:
            self.virtual_size = Size(0, lines)
        self.refresh()

    def set_placeholder(self, *lines: Parts) -> None:
        if lines != self._placeholder:
            self._placeholder = lines
            self.refresh()

    def on_resize(self) -> None:
        if self.size.width and self.size != self._fitted_to:
            self._fitted_to = self.size
            self._write_titles()
            self.fit()

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        """Put a scrollbar that has just appeared at the pane's position, which Textual does not do."""
        if shown:
            self.vertical_scrollbar.position = self.scroll_y

    def move(self, step: int) -> None:
        self.scroll_to_line(self.scroll_offset.y + step)

    def sideways(self, step: int) -> None:
        """Move left or right. This does nothing in a pane that has nothing to the side."""

    def scroll_to_line(self, top: int) -> None:
        self.scroll_target_y = self.scroll_y = max(0, min(top, self.virtual_size.height - self.size.height))

    def render_line(self, y: int) -> Strip:
        width, index = self.size.width, self.scroll_offset.y + y
        if not self.virtual_size.height:
            runs: Runs = fitted(self._placeholder_line(y), width)
        elif index < self.virtual_size.height and width > 8:
            runs = [*self.draw(index, width - 1), (" ", "")]
        else:
            runs = fitted((), width)
        return to_strip(self, runs, width)

    def _write_titles(self) -> None:
        """Set the border's titles. A long path loses its start, where Textual would cut off its end."""
        room = self.size.width - 4
        cut = (
            tail(text, room) if "/" in text.partition(" ")[0] and room > 0 else text for text in self._titles
        )
        set_titles(self, *cut)

    def _placeholder_line(self, y: int) -> Runs:
        width, height = self.size
        room = max(width - 4, 8)
        lines = [
            line
            for runs in map(runs_of, self._placeholder)
            for line in ([runs] if width_of(runs) <= room else wrapped(runs, room))
        ]
        index = y - max((height - len(lines)) * 2 // 5, 0)
        if not 0 <= index < len(lines):
            return ()
        return [(" " * ((width - width_of(lines[index])) // 2), ""), *lines[index]]


def filled(runs: Runs, *, under: str = "", over: str = "") -> Runs:
    """Return the runs with one style beneath their own, and another above."""
    return [(text, f"{under} {style} {over}") for text, style in runs] if under or over else runs
