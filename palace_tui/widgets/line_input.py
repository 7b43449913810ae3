"""A line to type in, and what it shares with `TextInput`."""

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.widget import Widget
from textual.widgets import Input

from palace_core.text import one_line
from palace_tui.keys import edits_text


def pasted(event: events.Paste) -> str:
    """Return the text of a paste, whose line breaks terminals send as CR."""
    return event.text.replace("\r\n", "\n").replace("\r", "\n")


class TextEntry:
    """A text box that the app hands keys to directly, so that they keep their order."""

    def write(self, text: str) -> None:
        """Replace the selected text with `text`."""
        raise NotImplementedError

    def edits_with(self, key: str) -> bool:
        return edits_text(key)

    async def type_key(self, event: events.Key) -> bool:
        """Apply a key that edits text, and return True. Return False for any other key."""
        if event.is_printable and event.character:
            self.write(event.character)
        elif self.edits_with(event.key):
            assert isinstance(self, Widget)
            for binding in Binding.make_bindings(self.BINDINGS):
                if binding.key == event.key:
                    await self.run_action(binding.action)
        else:
            return False
        return True

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        """Return False for every key, so that Textual keeps the bindings of letters while typing."""
        return False


class LineInput(TextEntry, Input):
    """A one-line text box. Its cursor does not blink, so an idle workbench draws nothing."""

    class Pasted(Message):
        """A paste has become the whole value."""

    virtual_size = Reactive(Size(0, 0), layout=False)  # or each letter would lay out the whole screen

    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(placeholder=placeholder, id=id, select_on_focus=False)
        self.cursor_blink = False
        self._first = value

    def on_mount(self) -> None:
        self.fill(self.value or self._first)

    def validate_value(self, value: str) -> str:
        return one_line(value)

    def fill(self, value: str) -> None:
        self.value = value
        self.cursor_position = len(value)

    def write(self, text: str) -> None:
        self.replace(text, *self.selection)

    def on_paste(self, event: events.Paste) -> None:
        """Insert all the lines of a paste, where Textual would keep only the first."""
        event.prevent_default().stop()
        self.write(text := pasted(event).strip("\n"))
        if self.value == one_line(text):
            self.post_message(self.Pasted())
