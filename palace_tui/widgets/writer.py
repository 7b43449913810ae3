"""A few lines to type in."""

from textual import events
from textual.message import Message
from textual.widgets import TextArea

from palace_core.text import printable


class Writer(TextArea):
    """Like a `Box`, it is submitted with enter. A new line takes ctrl+j."""

    class Submitted(Message):
        pass

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(printable(value), placeholder=placeholder, highlight_cursor_line=False)
        self.cursor_blink = False

    @property
    def value(self) -> str:
        return self.text

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "ctrl+j", "shift+enter"):
            event.prevent_default()
            event.stop()
            self.post_message(self.Submitted()) if event.key == "enter" else self.insert("\n")

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
