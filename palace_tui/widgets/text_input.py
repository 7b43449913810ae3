"""A few lines to type in."""

from textual import events
from textual.widgets import TextArea

from palace_core.text import printable
from palace_tui.widgets.line_input import TextEntry, pasted


class TextInput(TextEntry, TextArea):
    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def edits_with(self, key: str) -> bool:
        return key in ("up", "down", "ctrl+z", "ctrl+y") or super().edits_with(key)

    def write(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(pasted(event))
