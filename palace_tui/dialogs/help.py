"""The keys, from the table of actions."""

from itertools import groupby

from textual.app import ComposeResult

from palace_tui.dialogs.base import Dialog
from palace_tui.keys import Keymap, shown
from palace_tui.phrases import badge
from palace_tui.widgets.page import BLANK, Line, Page, say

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
    def __init__(self, section: str) -> None:
        super().__init__()
        self.page = Page(classes="dialog")
        self._section = section

    def compose(self) -> ComposeResult:
        self.page.entitle("Keys", "↑↓ scroll · esc close")
        yield self.page

    def on_mount(self) -> None:
        self.page.show(_lines(self.bench.keymap, self._section))

    def take_key(self, key: str) -> bool:
        action = self.bench.keymap.find(key, "", typing=False)
        page = self.page.size.height - 1
        steps = {
            "down": 1,
            "up": -1,
            "page_down": page,
            "page_up": -page,
            "fold": page,
            "bottom": 999,
            "top": -999,
        }
        if action and action.id in steps:
            self.page.move(steps[action.id])
        elif action and action.id in ("help", "quit", "open"):
            self.close()
        return super().take_key(key) or True


def _lines(keymap: Keymap, current: str) -> list[Line]:
    sections = {name: list(actions) for name, actions in groupby(keymap, key=lambda action: action.section)}
    lines: list[Line] = []
    for name in sorted(sections, key=lambda name: (name != current, name == "Moving")):
        lines += [BLANK, say((name, "room"))]
        for action in sections[name]:
            keys = " ".join(map(shown, action.keys))
            lines.append(say(action.summary, gutter=[(f"{keys:>{_KEYS}}  ", "accent")]))
    lines += [BLANK, say(("Signs", "room"))]
    lines += [say(meaning, gutter=[(f"{sign:>{_KEYS}}  ", style)]) for (sign, style), meaning in _SIGNS]
    return [
        *lines,
        BLANK,
        say(("^ is ctrl. While you type, letters go to the box: esc leaves it.", "muted")),
        BLANK,
    ]
