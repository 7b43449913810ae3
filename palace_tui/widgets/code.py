"""A whole file, with a cursor on one of its lines."""

from collections.abc import Mapping

from textual import events
from textual.worker import Worker

from palace_tui.highlighting import LONGEST_LINE, Listing, shown_line
from palace_tui.runs import Marks, Runs, fitted, overlaid, plain, split
from palace_tui.widgets.pane import Pane, filled
from palace_tui.workers import in_thread, latest

_SIDEWAYS = 8  # columns


class CodePane(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.line = 1
        self.marks: Marks | None = None
        self._signs: Mapping[int, str] = {}
        self._left = 0
        self._colouring: Worker[None] | None = None

    def show(self, listing: Listing, line: int | None) -> None:
        """Without a `line`, this is a new version of the same file, and nothing moves."""
        self.listing = listing
        self.set_line_count(len(listing.lines))
        self.line = max(1, min(line or self.line, len(listing.lines)))
        if line is not None:
            self._left = 0
            self._centre()
        self._retitle()

    def set_signs(self, signs: Mapping[int, str]) -> None:
        """Draw a bar in a style beside each of these lines."""
        self._signs = signs
        self.refresh()

    def go(self, line: int) -> None:
        if self.listing:
            self.show(self.listing, line)
            self.post_message(self.Moved())

    def move(self, step: int) -> None:
        if not self.listing:
            return
        self.line = max(1, min(self.line + step, len(self.listing.lines)))
        top, height = self.scroll_offset.y + (step if abs(step) > 1 else 0), self.size.height
        margin = min(3, (height - 1) // 2)
        self.scroll_to_line(min(max(top, self.line + margin - height), self.line - 1 - margin))
        self._retitle()
        self.refresh()
        self.post_message(self.Moved())

    def sideways(self, step: int) -> None:
        self._left = max(0, min(self._left + step * _SIDEWAYS, LONGEST_LINE))
        self.refresh()

    def fit(self) -> None:
        self._centre()

    def on_click(self, event: events.Click) -> None:
        if self.listing and (at := event.get_content_offset(self)):
            self.line = min(at.y + self.scroll_offset.y + 1, len(self.listing.lines))
            self._retitle()
            self.refresh()
            self.post_message(self.Moved())

    def draw(self, index: int, width: int) -> Runs:
        assert self.listing
        runs: Runs | None = self.listing.line(index)
        if runs is None:
            runs = [(shown_line(self.listing.lines[index]), "")]
            if not self._colouring or self._colouring.is_finished:
                self._colouring = self._colour(self.listing)
        if self.marks:
            runs = overlaid(runs, self.marks(plain(runs)), "match")
        number, digits = index + 1, max(3, len(str(len(self.listing.lines))))
        here = number == self.line
        sign = ("▎", self._signs[number]) if number in self._signs else (" ", "")
        gutter = [(f" {number:>{digits}} ", "accent" if here else "faint"), sign]
        return filled(fitted([*gutter, *split(runs, [self._left])[1]], width), under="resting" * here)

    @latest
    async def _colour(self, listing: Listing) -> None:
        top, height = self.scroll_offset.y, self.size.height
        await in_thread(listing.colour, top - height, top + 2 * height)
        self.refresh()

    def _centre(self) -> None:
        self.scroll_to_line(self.line - 1 - self.size.height // 4)

    def _retitle(self) -> None:
        if self.listing:
            symbol = self.listing.symbol_at(self.line)
            self.set_title(f"{self.listing.file.path}:{self.line}", symbol.qualified if symbol else "")
