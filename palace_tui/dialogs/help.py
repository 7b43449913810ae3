"""The keys, from the table of actions."""

from itertools import groupby

from palace_tui.dialogs.base import PageDialog, keys
from palace_tui.keys import Keymap, shown
from palace_tui.styling.phrases import badge
from palace_tui.widgets.page import BLANK, Line, text_line

_SIGNS = (
    (badge("fresh"), "Its code is as it was when last confirmed"),
    (badge("drifted"), "Its code has changed since"),
    (badge("orphaned"), "Its code is gone"),
    (badge("unanchored"), "It is about no particular code"),
    (("● stale", "bad"), "A file differs from the index"),
    (("★", "warn"), "An entry point of its room"),
    (("━━━━", "good"), "How many of the last hundred commits touched a room"),
    (("likely", "warn"), "A link that is a guess: the name fits, and nothing proves it"),
)
_KEYS = 16  # columns


class Help(PageDialog):
    BINDINGS = keys(cancel="enter,question_mark,f1,q")

    def __init__(self, keymap: Keymap, section: str) -> None:
        super().__init__()
        self.page.set_title("Keys", "↑↓ scroll · esc close")
        self._lines = _lines(keymap, section)

    def on_mount(self) -> None:
        self.page.show(self._lines)


def _lines(keymap: Keymap, current: str) -> list[Line]:
    sections = {name: list(actions) for name, actions in groupby(keymap, key=lambda action: action.section)}
    lines: list[Line] = []
    for name in sorted(sections, key=lambda name: (name != current, name == "Moving")):
        lines += [BLANK, text_line((name, "room"))]
        for action in (listed for listed in sections[name] if listed.id not in keymap.unavailable):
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
