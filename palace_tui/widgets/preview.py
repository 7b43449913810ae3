"""The pane that follows a list's cursor, showing code or a page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from palace_core import Learning
from palace_core.errors import NotFoundError, PalaceError
from palace_tui.cards import learning_card, learning_changes
from palace_tui.phrases import VERDICTS
from palace_tui.runs import Marks, Parts
from palace_tui.spots import Spot
from palace_tui.syntax import Listing
from palace_tui.widgets.code import Code
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import BLANK, Line, Page
from palace_tui.widgets.pane import Pane

if TYPE_CHECKING:
    from palace_tui.app import Workbench


class Preview(Group):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.code = Code()
        self.page = Page("Preview")
        self.code.display = False
        self.code.uncoloured = self._colour_in_view
        self._bench = bench
        self._asked: Spot | None = None
        self._colouring = False

    def compose(self) -> ComposeResult:
        yield from (self.code, self.page)

    @property
    def pane(self) -> Pane:
        return self.code if self.code.display else self.page

    @property
    def spot(self) -> Spot | None:
        """Where the cursor is, if code is shown."""
        listing = self.code.listing
        if not (listing and self.code.display):
            return None
        symbol = listing.symbol_at(self.code.line)
        return Spot(listing.file.path, self.code.line, symbol.qualified if symbol else None)

    def is_showing(self, spot: Spot | None) -> bool:
        return self.code.display and spot == self._asked

    def show_code(self, spot: Spot, marks: Marks | None = None) -> None:
        """Asking for the same spot again reads the file afresh, and leaves the cursor where it is."""
        known, height = self.code.listing, self._bench.size.height
        here = self.spot
        stay = here and here.path == spot.path and (spot == self._asked or self.code.has_focus)
        line = self.code.line if stay else spot.line or 1

        def read() -> Listing:
            file = self._bench.palace.file(spot.path)
            listing = known if known and known.file == file else Listing(file)
            listing.colour(line - height // 3, line + height)
            return listing

        def show(listing: Listing) -> None:
            self._asked, self.code.marks = spot, marks
            self._turn_to(self.code)
            self.code.sign(self._signs(spot.path))
            self.code.show(listing, None if stay else line)

        def fail(error: Exception) -> None:
            gone = isinstance(error, NotFoundError) and not (self._bench.palace.root / spot.path).exists()
            message = f"{spot.path} has been deleted." if gone else str(error)
            if not isinstance(error, PalaceError) or (here and here.path == spot.path):
                self._bench.warn(message if gone else error)
            self.show_nothing([(message, "muted")])

        self._bench.jobs.ask(self, read, show, fail, about=spot)

    def show_page(self, title: str, lines: Sequence[Line], subject: object = None, note: str = "") -> None:
        self._bench.jobs.cancel(self)
        self._fill(title, lines, subject or title, note)

    def show_slow_page(
        self, title: str, make: Callable[[], Sequence[Line]], subject: object, note: str = ""
    ) -> None:
        self._bench.jobs.ask(self, make, lambda lines: self._fill(title, lines, subject, note), about=subject)

    def show_learning(self, learning: Learning) -> None:
        self.show_slow_page(
            learning.kind.title(),
            lambda: [*learning_card(learning), BLANK, *learning_changes(learning)],
            learning,
        )

    def show_nothing(self, *lines: Parts, title: str = "Preview") -> None:
        self.page.say_when_empty(*lines)
        self.show_page(title, ())

    def _fill(self, title: str, lines: Sequence[Line], subject: object, note: str) -> None:
        self._turn_to(self.page)
        self.page.entitle(title, note)
        self.page.seeks_change = not isinstance(subject, Learning)  # a learning's words come first
        self.page.show(lines, subject)

    def _turn_to(self, pane: Pane) -> None:
        if (other := self.pane) is not pane:
            focused = other.has_focus
            pane.display = True
            if focused:
                self._bench.focus_on(pane)
            other.display = False

    def _signs(self, path: str) -> dict[int, str]:
        """A bar beside the code that learnings are about, in the colour of the worst verdict."""
        anchors = [
            at for one in self._bench.standing.learnings_in(path) for at in one.anchors if at.path == path
        ]
        return {
            line: VERDICTS[anchor.verdict][1]
            for anchor in sorted(anchors, key=lambda anchor: anchor.verdict != "fresh")
            if anchor.line_start and anchor.line_end and anchor.verdict != "orphaned"
            for line in range(anchor.line_start, anchor.line_end + 1)
        }

    def _colour_in_view(self) -> None:
        listing, top, height = self.code.listing, self.code.scroll_offset.y, self.code.size.height

        def redraw(_: object) -> None:
            self._colouring = False
            self.code.refresh()

        if listing and not self._colouring:
            self._colouring = True
            self._bench.jobs.ask(self.code, lambda: listing.colour(top - height, top + 2 * height), redraw)
