"""The keys, from the table of actions."""

from itertools import groupby

from textual.app import ComposeResult

from palace_tui.dialogs.base import Dialog, keys, moves
from palace_tui.keys import Keymap, shown
from palace_tui.phrases import badge
from palace_tui.widgets.page import BLANK, Line, Page, text_line

_SIGNS = (
    (badge("fresh"), "Its code is as it was when last confirmed"),
    (badge("drifted"), "Its code has changed since"),
    (badge("orphaned"), "Its code is gone"),
    (badge("unanchored"), "It is about no particular code"),
    (("● stale", "bad"), "A file differs from the index"),
    (("★", "warn"), "An entry point of its room"),
)
_KEYS = 16  # columns


class Help(Dialog):
    BINDINGS = keys(cancel="enter,question_mark,f1,q") + moves(
        {
            1: "down,j",
            -1: "up,k",
            20: "pagedown,space,ctrl+d",
            -20: "pageup,ctrl+u",
            999: "end,G",
            -999: "home,g",
        }
    )

    def __init__(self, keymap: Keymap, section: str) -> None:
        super().__init__()
        self.page = Page(classes="dialog")
        self.page.set_title("Keys", "↑↓ scroll · esc close")
        self._lines = _lines(keymap, section)

    def compose(self) -> ComposeResult:
        yield self.page

    def on_mount(self) -> None:
        self.page.show(self._lines)

    def action_move(self, step: int) -> None:
        self.page.move(step)


def _lines(keymap: Keymap, current: str) -> list[Line]:
    sections = {name: list(actions) for name, actions in groupby(keymap, key=lambda action: action.section)}
    lines: list[Line] = []
    for name in sorted(sections, key=lambda name: (name != current, name == "Moving")):
        lines += [BLANK, text_line((name, "room"))]
        for action in sections[name]:
            shown_keys = " ".join(map(shown, action.keys))
            lines.append(text_line(action.summary, gutter=[(f"{shown_keys:>{_KEYS}}  ", "accent")]))
    lines += [BLANK, text_line(("Signs", "room"))]
    lines += [text_line(meaning, gutter=[(f"{sign:>{_KEYS}}  ", style)]) for (sign, style), meaning in _SIGNS]
    return [
        *lines,
        BLANK,
        text_line(("^ is ctrl. While you type, letters go to the box: esc leaves it.", "muted")),
        BLANK,
    ]
