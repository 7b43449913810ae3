"""A line to type in."""

from textual import events
from textual.geometry import Size
from textual.reactive import Reactive
from textual.widgets import Input

from palace_core.text import one_line


class Box(Input):
    """It holds no control characters, and does not blink, so that an idle workbench draws nothing."""

    virtual_size = Reactive(Size(0, 0), layout=False)  # or each letter would lay out the whole screen

    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(placeholder=placeholder, id=id, select_on_focus=False)
        self.cursor_blink = False
        self._first = value

    def on_mount(self) -> None:
        self.fill(self._first)

    def validate_value(self, value: str) -> str:
        return one_line(value)

    def fill(self, value: str) -> None:
        self.value = value
        self.cursor_position = len(value)

    def write(self, text: str) -> None:
        self.replace(text, *self.selection)

    def on_paste(self, event: events.Paste) -> None:
        event.text = event.text.strip("\r\n")
