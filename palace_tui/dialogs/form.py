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
from palace_tui.dialogs.base import Dialog, keys
from palace_tui.messages import DraftChanged
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.pane import set_titles
from palace_tui.workers import change, in_thread


class Field(NamedTuple):
    label: str
    value: str = ""
    placeholder: str = ""
    long: bool = False  # only the first may be
    narrow: bool = False  # narrow fields share the last row


class Form(Dialog):
    """A dialog with fields. `save` gets their values on a thread, and `saved` then gets its result.

    A form with a `draft` name reports what is typed, so that a browser's reload can bring it back.
    """

    BINDINGS = keys(next="tab", previous="shift+tab", submit="enter", new_line="ctrl+j,shift+enter")

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        save: Callable[..., Any],
        saved: Callable[[Any], object],
        draft: str = "",
    ) -> None:
        from palace_tui.widgets.text_input import TextInput  # Textual's TextArea is slow to import

        super().__init__()
        self.boxes = [
            (TextInput if field.long else LineInput)(field.value, field.placeholder) for field in fields
        ]
        self.error = Static(classes="error")
        self.error.display = False
        self._heading = title
        self._fields = fields
        self._save = save
        self._saved = saved
        self._saving = False
        self._draft = draft

    def compose(self) -> ComposeResult:
        wide: list[Widget] = []
        narrow: list[Widget] = []
        for field, box in zip(self._fields, self.boxes, strict=True):
            set_titles(box, field.label)
            (narrow if field.narrow else wide).append(box)
        row = [Container(*narrow, classes="narrow")] if narrow else []
        frame = Container(*wide, *row, self.error, classes="dialog")
        tab = "tab next field · " if len(self.boxes) > 1 else ""
        new_line = "^j new line · " if self._fields[0].long else ""
        set_titles(frame, self._heading, f"enter save · {new_line}{tab}esc cancel")
        yield frame

    def on_mount(self) -> None:
        self.set_focus(self.boxes[0])

    def on_input_changed(self) -> None:
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        if self._draft and self.is_active:
            self._report_draft(self._draft, *(box.value for box in self.boxes))

    def close(self) -> None:
        self._report_draft()
        super().close()

    def _report_draft(self, *draft: str) -> None:
        self.app.screen_stack[0].post_message(DraftChanged(draft))

    def action_next(self) -> None:
        self.focus_next()

    def action_previous(self) -> None:
        self.focus_previous()

    def action_new_line(self) -> None:
        if self._fields[0].long and self.focused is self.boxes[0]:
            self.boxes[0].write("\n")

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # a stray click should not throw the text away

    def action_submit(self) -> None:
        if not self._saving:
            self._saving = True
            self._submit([box.value for box in self.boxes])

    def action_cancel(self) -> None:
        if not self._saving:  # or else it is too late, and the outcome should be seen
            self.close()

    @change
    async def _submit(self, values: list[str]) -> None:
        try:
            result = await in_thread(self._save, *values)
        except PalaceError as error:
            self.error.update(Content(one_line(str(error))))
            self.error.display = True
        else:
            self._saved(result)
            self.close()
        finally:
            self._saving = False
