"""A context pack, to be read before it is copied."""

from collections.abc import Callable
from itertools import groupby

from palace_core import ContextPack
from palace_core.errors import PalaceError
from palace_core.fences import markdown_lines
from palace_core.text import split_lines
from palace_tui.desktop.clipboard import copy
from palace_tui.dialogs.base import PageDialog, keys
from palace_tui.styling.highlighting import coloured
from palace_tui.widgets.page import Line, text_line
from palace_tui.workers import in_thread, latest


class PackReader(PageDialog):
    """A dialog that shows a context pack and copies it. `gather` builds the pack on a thread."""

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
    """Return Markdown source as page lines, with its headings and its code in colour."""
    lines: list[Line] = []
    for (role, language), group in groupby(markdown_lines(split_lines(markdown)), key=lambda line: line[1:]):
        rows = [line.text for line in group]
        if role == "code":
            lines += [Line(runs, code=True) for runs in coloured(rows, language)]
        elif role in ("opening", "closing"):
            lines += [text_line((row, "faint")) for row in rows]
        else:
            lines += [text_line((row, "bold room" if row.startswith("#") else "")) for row in rows]
    return lines
