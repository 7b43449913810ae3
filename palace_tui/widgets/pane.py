"""What every pane has: a titled border, scrolling, and something to say when it is empty."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from palace_core.text import one_line
from palace_tui.phrases import Parts, text_of


def strip_of(text: Text, width: int, console: Console, under: Style, over: Style | None = None) -> Strip:
    """Exactly `width` cells, with one style beneath the text's own and another above."""
    segments = Segment.adjust_line_length(list(text.render(console)), width)
    return Strip(Segment.apply_style(segments, under, over), width)


def set_titles(widget: Widget, title: str, note: str = "") -> None:
    """Write on a widget's border, above and below."""
    for attribute, words in (("border_title", title), ("border_subtitle", note)):
        content = Content(one_line(words))
        if getattr(widget, attribute) != (content.markup or None):
            setattr(widget, attribute, content if words else None)


def tail(words: str, width: int) -> str:
    """The end of a path, which says more than its start."""
    if cell_len(words) <= width:
        return words
    words = words[-max(width, 1) :]
    while words and cell_len(words) >= width:
        words = words[1:]
    return "…" + (words[words.index("/") :] if "/" in words else words)


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    """Subclasses give the number of their lines to `set_extent`, and `draw` any one of them."""

    def __init__(self, title: str = "", *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.placeholder: Sequence[Parts] = ()
        self._extent = 0
        self._fitted_to = Size(0, 0)
        set_titles(self, title)

    @property
    def columns(self) -> int:
        """The width for text. The last column is the scrollbar's, whether it shows or not."""
        return max(self.size.width - 1, 1)

    def draw(self, index: int, width: int) -> Strip:
        raise NotImplementedError

    def resized(self) -> None:
        raise NotImplementedError

    def set_extent(self, lines: int) -> None:
        grows = lines != self._extent and bool(self.styles.height and self.styles.height.is_auto)
        self._extent = lines
        # A new `virtual_size` would have the whole screen laid out again, for each key press.
        self.set_reactive(Widget.virtual_size, Size(0, lines))
        if self.is_mounted and self.size.height:
            self._scroll_update(self.virtual_size)
        self.refresh(layout=grows)

    def on_resize(self) -> None:
        if self.size.width and self.size != self._fitted_to:
            self._fitted_to = self.size
            self.resized()

    def say_when_empty(self, *lines: Parts) -> None:
        self.placeholder = lines
        self.refresh()

    def move(self, step: int) -> None:
        self.scroll_to_line(self.scroll_offset.y + step)

    def sideways(self, step: int) -> None:
        """Only some panes have anything to the side."""

    def scroll_to_line(self, top: int) -> None:
        top = max(0, min(top, self._extent - self.size.height))
        self.scroll_target_y = self.scroll_y = top

    def role(self, name: str) -> Style:
        return self.app.console.get_style(name or "none")

    def strip(self, text: Text, width: int, *, under: str = "", over: str = "") -> Strip:
        return strip_of(text, width, self.app.console, self.rich_style + self.role(under), self.role(over))

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.columns
        if not self._extent:
            line = self.strip(self._placeholder_line(y, width), width)
        else:
            line = self.draw(index, width) if index < self._extent else Strip.blank(width, self.rich_style)
        return line.adjust_cell_length(self.size.width, self.rich_style)

    def _placeholder_line(self, y: int, width: int) -> Text:
        room = max(width - 3, 1)
        lines = [line for parts in self.placeholder for line in text_of(parts).wrap(self.app.console, room)]
        index = y - max(0, (self.size.height - len(lines)) * 2 // 5)
        if not 0 <= index < len(lines):
            return Text()
        line = lines[index]
        line.rstrip()
        line.pad_left((width + 1 - line.cell_len) // 2)
        return line
