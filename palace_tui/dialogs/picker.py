"""Choosing one of many by typing part of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Container

from palace_tui.dialogs.base import Dialog, keys, moves
from palace_tui.notices import reporting
from palace_tui.styling.runs import Parts, plain, runs_of
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.pane import set_titles
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest

_KEYS = "↑↓ move · enter choose · esc cancel"


class Choice(NamedTuple):
    """One option of a picker. `also` holds further words that the filter matches."""

    value: Any
    label: Parts
    aside: Parts = ()
    also: str = ""


class Picker(Dialog):
    """A dialog that filters `choices` as the user types, or gets them from a function on a thread.

    `preview` is given each value that the cursor rests on, and of `current` again if nothing is chosen.
    `marks` gives the spans that the typed text matches in a label.
    """

    BINDINGS = keys(choose="enter") + moves(
        {1: "down,ctrl+n,tab", -1: "up,ctrl+p,shift+tab", 10: "pagedown", -10: "pageup"}
    )

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice] | Callable[[str], Sequence[Choice]],
        chosen: Callable[[Any], object],
        current: object = None,
        *,
        preview: Callable[[Any], object] | None = None,
        placeholder: str = "Type to filter",
        marks: Callable[[str, str], list[tuple[int, int]]] | None = None,
    ) -> None:
        super().__init__()
        self.box = LineInput(placeholder=placeholder)
        self.list = ListPane()
        self.list.can_focus, self.list.always_active = False, True
        self.set_class(preview is not None, "-previewing", update=False)
        self._frame = Container(self.box, self.list, classes="dialog")
        self._heading = title
        self._choices = choices
        self._chosen = chosen
        self._current = current
        self._preview = preview
        self._marks = marks or _places
        self.list.set_placeholder([("Looking…", "muted")])
        self._listed: str | None = None  # what had been typed when the list was made
        self._submitted = False

    def compose(self) -> ComposeResult:
        set_titles(self._frame, self._heading, _KEYS)
        yield self._frame

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.on_input_changed()

    def action_move(self, step: int) -> None:
        self.list.move(step)
        self.on_pane_moved()

    def action_choose(self) -> None:
        if self._listed == self.box.value:
            self.on_list_pane_chosen()
        else:
            self._submitted = True  # once the list has caught up

    def action_cancel(self) -> None:
        if self._preview:
            self._preview(self._current)
        self.close()

    def on_input_changed(self) -> None:
        if callable(self._choices):
            self._find(self._choices, self.box.value)
        else:
            self._show(self.box.value, matching(self._choices, self.box.value))

    @latest
    async def _find(self, choices: Callable[[str], Sequence[Choice]], typed: str) -> None:
        slow = self.set_timer(0.3, lambda: set_titles(self._frame, self._heading, "looking…"))
        try:
            self._show(typed, await in_thread(choices, typed.strip()))
        finally:
            slow.stop()
        set_titles(self._frame, self._heading, _KEYS)

    def _show(self, typed: str, choices: Sequence[Choice]) -> None:
        if self.app.screen is not self or typed == self._listed:
            return
        self._listed = typed
        self.list.marks = lambda text: self._marks(typed, text)
        self.list.set_placeholder([("Nothing matches." if typed else "", "muted")])
        self.list.show(
            [ListRow(count, choice.label, choice, choice.aside) for count, choice in enumerate(choices)],
            reset=True,
        )
        if not typed:
            self.list.select(
                next((count for count, choice in enumerate(choices) if choice.value == self._current), 0)
            )
        self.on_pane_moved()
        if self._submitted and typed == self.box.value:
            self.on_list_pane_chosen()

    def on_pane_moved(self) -> None:
        if self._preview and isinstance(self.list.item, Choice):
            self._preview(self.list.item.value)

    def on_list_pane_chosen(self) -> None:
        self._submitted = False
        if isinstance(choice := self.list.item, Choice) and self.app.screen is self:
            self.close()
            with reporting(self):
                self._chosen(choice.value)


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Return the choices that hold every typed word, first those where a word comes earliest."""
    words = typed.casefold().split()
    texts = [(f"{plain(runs_of(choice.label))} {choice.also}".casefold(), choice) for choice in choices]
    found = [(text, choice) for text, choice in texts if all(word in text for word in words)]
    return [
        choice
        for _, choice in sorted(found, key=lambda pair: bool(words) and not pair[0].startswith(words[0]))
    ]


def _places(typed: str, text: str) -> list[tuple[int, int]]:
    starts = ((text.lower().find(word), len(word)) for word in typed.lower().split())
    return sorted((start, start + length) for start, length in starts if start >= 0)
