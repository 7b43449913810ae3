"""A context pack, to be read before it is copied."""

import re
from collections.abc import Callable

from palace_core import ContextPack
from palace_core.errors import PalaceError
from palace_core.text import split_lines
from palace_tui.desktop.clipboard import copy
from palace_tui.dialogs.base import PageDialog, keys
from palace_tui.styling.highlighting import coloured
from palace_tui.widgets.page import Line, text_line
from palace_tui.workers import in_thread, latest

_FENCE = re.compile(r"(`{3,})(\S*)")


class PackReader(PageDialog):
    """`gather` is called off the interface's thread."""

    BINDINGS = keys(copy="enter,y,Y,ctrl+y", cancel="q")

    def __init__(self, gather: Callable[[], ContextPack]) -> None:
        super().__init__()
        self._gather = gather
        self._pack: ContextPack | None = None
        self._wanted = False  # to be copied as soon as it is there
        self.page.set_title("Context pack", "esc close")
        self.page.set_placeholder([("Gathering the pack…", "muted")])

    def on_mount(self) -> None:
        self._load()

    @latest
    async def _load(self) -> None:
        try:
            pack = await in_thread(self._gather)
        except PalaceError as error:
            self.page.set_placeholder([(str(error), "warn")])
            return
        self.page.show(await in_thread(_lines, pack.markdown))
        self.page.set_title(f"Context pack · {pack.tokens:,} tokens", "↑↓ scroll · enter copy · esc close")
        self._pack = pack
        if self._wanted:
            self.action_copy()

    def action_copy(self) -> None:
        self._wanted = True
        if self._pack:
            copy(self, self._pack.markdown, f"A context pack of {self._pack.tokens:,} tokens")
            self.close()


def _lines(markdown: str) -> list[Line]:
    """The text as it will be copied, with its headings and its code in colour."""
    lines: list[Line] = []
    rows = iter(split_lines(markdown))
    for row in rows:
        if fence := _FENCE.fullmatch(row):
            code = [Line(runs, code=True) for runs in coloured(list(iter(rows.__next__, fence[1])), fence[2])]
            lines += [text_line((row, "faint")), *code, text_line((fence[1], "faint"))]
        else:
            lines.append(text_line((row, "bold room" if row.startswith("#") else "")))
    return lines
