"""A whole file, with a cursor on one of its lines."""

from collections.abc import Callable, Mapping

from textual import events

from palace_tui.runs import Marks, Runs, fitted, overlaid, plain, split
from palace_tui.syntax import LONGEST_LINE, Listing, shown_line
from palace_tui.widgets.pane import Pane, filled

_SIDEWAYS = 8  # columns


class Code(Pane):
    """`uncoloured` is called when lines come into view that the listing has not coloured yet."""

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.line = 1
        self.marks: Marks | None = None
        self.moved: Callable[[], object] = lambda: None
        self.uncoloured: Callable[[], object] = lambda: None
        self._signs: Mapping[int, str] = {}
        self._left = 0

    def show(self, listing: Listing, line: int | None) -> None:
        """Without a `line`, this is a new version of the same file, and nothing moves."""
        self.listing = listing
        self.set_extent(len(listing.lines))
        self.line = max(1, min(line or self.line, len(listing.lines)))
        if line is not None:
            self._left = 0
            self._centre()
        self._retitle()

    def sign(self, signs: Mapping[int, str]) -> None:
        """Draw a bar in a style beside each of these lines."""
        self._signs = signs
        self.refresh()

    def go(self, line: int) -> None:
        if self.listing:
            self.show(self.listing, line)
            self.moved()

    def move(self, step: int) -> None:
        if not self.listing:
            return
        self.line = max(1, min(self.line + step, len(self.listing.lines)))
        top, height = self.scroll_offset.y + (step if abs(step) > 1 else 0), self.size.height
        margin = min(3, (height - 1) // 2)
        self.scroll_to_line(min(max(top, self.line + margin - height), self.line - 1 - margin))
        self._retitle()
        self.refresh()
        self.moved()

    def sideways(self, step: int) -> None:
        self._left = max(0, min(self._left + step * _SIDEWAYS, LONGEST_LINE))
        self.refresh()

    def resized(self) -> None:
        self._centre()

    def on_click(self, event: events.Click) -> None:
        if self.listing and (at := event.get_content_offset(self)):
            self.line = min(at.y + self.scroll_offset.y + 1, len(self.listing.lines))
            self._retitle()
            self.refresh()
            self.moved()

    def draw(self, index: int, width: int) -> Runs:
        assert self.listing
        runs: Runs | None = self.listing.line(index)
        if runs is None:
            runs = [(shown_line(self.listing.lines[index]), "")]
            self.uncoloured()
        if self.marks:
            runs = overlaid(runs, self.marks(plain(runs)), "match")
        number, digits = index + 1, max(3, len(str(len(self.listing.lines))))
        here = number == self.line
        sign = ("▎", self._signs[number]) if number in self._signs else (" ", "")
        gutter = [(f" {number:>{digits}} ", "accent" if here else "faint"), sign]
        return filled(fitted([*gutter, *split(runs, [self._left])[1]], width), under="resting" * here)

    def _centre(self) -> None:
        self.scroll_to_line(self.line - 1 - self.size.height // 4)

    def _retitle(self) -> None:
        if self.listing:
            symbol = self.listing.symbol_at(self.line)
            self.entitle(f"{self.listing.file.path}:{self.line}", symbol.qualified if symbol else "")
