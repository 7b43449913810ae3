"""Asking for a few values. A form stays open until they are saved, so nothing that was typed is lost."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from palace_core.errors import PalaceError
from palace_core.text import one_line
from palace_tui.dialogs.base import Dialog
from palace_tui.widgets.box import Box
from palace_tui.widgets.canvas import set_titles


class Field(NamedTuple):
    label: str
    value: str = ""
    placeholder: str = ""
    long: bool = False  # only the first may be
    narrow: bool = False  # narrow fields share the last row


class Form(Dialog):
    """`save` is given the fields' values, off the interface's thread; `saved` is given what it returns."""

    def __init__(
        self, title: str, fields: Sequence[Field], save: Callable[..., Any], saved: Callable[[Any], object]
    ) -> None:
        from palace_tui.widgets.writer import Writer  # Textual's TextArea is slow to import

        super().__init__()
        self.boxes = [(Writer if one.long else Box)(one.value, one.placeholder) for one in fields]
        self.error = Static(classes="error")
        self.error.display = False
        self._heading = title
        self._fields = fields
        self._save = save
        self._saved = saved
        self._saving = False

    def compose(self) -> ComposeResult:
        wide: list[Widget] = []
        narrow: list[Widget] = []
        for field, box in zip(self._fields, self.boxes, strict=True):
            set_titles(box, field.label)
            (narrow if field.narrow else wide).append(box)
        row = [Container(*narrow, classes="narrow")] if narrow else []
        frame = Container(*wide, *row, self.error, classes="dialog")
        tab = "tab next field · " * (len(self.boxes) > 1)
        set_titles(frame, self._heading, f"enter save · {tab}esc cancel")
        yield frame

    def on_mount(self) -> None:
        self.set_focus(self.boxes[0])

    def take_key(self, key: str) -> bool:
        if key == "tab":
            self.focus_next()
        elif key == "shift+tab":
            self.focus_previous()
        elif key == "enter":
            self._submit()
        elif key in ("ctrl+j", "shift+enter") and self._fields[0].long and self.focused is self.boxes[0]:
            self.boxes[0].write("\n")
        else:
            return super().take_key(key)
        return True

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a stray click should not throw the text away

    def _submit(self) -> None:
        if not self._saving:
            self._saving = True
            values = [box.value for box in self.boxes]
            self.bench.jobs.change(lambda: self._save(*values), self._succeed, self._fail)

    def _succeed(self, result: object) -> None:
        self.close()
        self._saved(result)

    def _fail(self, error: Exception) -> None:
        self._saving = False
        if self.app.screen is self and isinstance(error, PalaceError):
            self.error.update(Content(one_line(str(error))))
            self.error.display = True
        else:
            self.bench.warn(error)
