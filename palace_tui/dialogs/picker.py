"""Choosing one of many by typing part of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Container

from palace_tui.dialogs.base import Dialog
from palace_tui.runs import Parts, plain, runs_of
from palace_tui.widgets.box import Box
from palace_tui.widgets.canvas import set_titles
from palace_tui.widgets.rows import Row, Rows

_STEPS = {
    "down": 1,
    "ctrl+n": 1,
    "tab": 1,
    "up": -1,
    "ctrl+p": -1,
    "shift+tab": -1,
    "pagedown": 10,
    "pageup": -10,
}


class Choice(NamedTuple):
    """`also` holds more words to find it by."""

    value: Any
    label: Parts
    aside: Parts = ()
    also: str = ""


class Picker(Dialog):
    """`choices` are filtered as the user types; or a function makes them, off the interface's thread.

    `tried` hears of each value that the cursor rests on, and of `current` again if nothing is chosen.
    """

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice] | Callable[[str], Sequence[Choice]],
        chosen: Callable[[Any], object],
        current: object = None,
        *,
        tried: Callable[[Any], object] | None = None,
        placeholder: str = "Type to filter",
    ) -> None:
        super().__init__()
        self.box = Box(placeholder=placeholder)
        self.list = Rows()
        self.list.can_focus, self.list.lit = False, True
        self.list.moved, self.list.chosen = self._try, self._choose
        self.set_class(tried is not None, "-trying", update=False)
        self._heading = title
        self._choices = choices
        self._chosen = chosen
        self._current = current
        self._tried = tried
        self._listed: str | None = None  # what had been typed when the list was made
        self._submitted = False

    def compose(self) -> ComposeResult:
        frame = Container(self.box, self.list, classes="dialog")
        set_titles(frame, self._heading, "↑↓ move · enter choose · esc cancel")
        yield frame

    def on_mount(self) -> None:
        self.set_focus(self.box)
        self.on_input_changed()

    def take_key(self, key: str) -> bool:
        if key not in _STEPS and key != "enter":
            return super().take_key(key)
        self.on_input_changed()
        if key in _STEPS:
            self.list.move(_STEPS[key])
        elif self._listed == self.box.value:
            self._choose()
        else:
            self._submitted = True  # once the list has caught up
        return True

    def cancel(self) -> None:
        if self._tried:
            self._tried(self._current)
        super().cancel()

    def on_input_changed(self) -> None:
        typed, choices = self.box.value, self._choices
        if typed == self._listed:
            return
        if callable(choices):
            self.bench.jobs.ask(self, lambda: choices(typed.strip()), lambda found: self._show(typed, found))
        else:
            self._show(typed, _matching(choices, typed))

    def _show(self, typed: str, choices: Sequence[Choice]) -> None:
        if self.app.screen is not self or typed == self._listed:
            return
        self._listed = typed
        self.list.marks = lambda text: _places(typed, text)
        self.list.say_when_empty([("Nothing matches." if typed else "", "muted")])
        self.list.show(
            [Row(count, one.label, one, one.aside) for count, one in enumerate(choices)], afresh=True
        )
        if not typed:
            self.list.select(
                next((count for count, one in enumerate(choices) if one.value == self._current), 0)
            )
        self._try()
        if self._submitted and typed == self.box.value:
            self._choose()

    def _try(self) -> None:
        if self._tried and isinstance(self.list.item, Choice):
            self._tried(self.list.item.value)

    def _choose(self) -> None:
        self._submitted = False
        if isinstance(choice := self.list.item, Choice) and self.app.screen is self:
            self.close()
            self.bench.guarded(lambda: self._chosen(choice.value))


def _matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Those that hold every word, the ones where a word comes earliest first."""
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
