"""A whole file, with a cursor on one of its lines and on a name in that line."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from rich.cells import cell_len, chop_cells, set_cell_size
from textual import events
from textual.worker import Worker

from palace_core import Commit
from palace_core.location import Location
from palace_core.text import shorten
from palace_tui.messages import RunAction
from palace_tui.styling.highlighting import LONGEST_LINE, Listing, shown_line
from palace_tui.styling.names import NameInCode, likeliest, names_in
from palace_tui.styling.phrases import ago
from palace_tui.styling.runs import Marks, Runs, fitted, overlaid, plain, runs_of, split
from palace_tui.widgets.pane import filled
from palace_tui.widgets.selecting import Point, TextPane
from palace_tui.workers import in_thread, latest

_SIDEWAYS = 8  # columns
_BLAME = 21  # columns


class CodePane(TextPane):
    """A pane that shows a file. `picked` is the name that the user chose in the cursor's line."""

    def __init__(self) -> None:
        super().__init__()
        self.listing: Listing | None = None
        self.line = 1
        self.picked: NameInCode | None = None
        self.marks: Marks | None = None
        self.wraps = False
        self.shows_blame = False
        self._blame: Sequence[Commit | None] = ()  # for each line; empty until it has been read
        self._signs: Mapping[int, str] = {}
        self._left = 0
        self._tops: Sequence[int] = (0,)  # each line's first row, and then the number of rows
        self._colouring: Worker[None] | None = None

    @property
    def names(self) -> list[NameInCode]:
        """The names in the cursor's line."""
        if not self.listing:
            return []
        index = self.line - 1
        runs = self.listing.line(index) or ()
        return names_in(self.listing.lines[index], runs, self.listing.file.path, self.line)

    @property
    def target(self) -> NameInCode | None:
        """The underlined name that a jump would follow: the picked one, or else the likeliest."""
        return self.picked or likeliest(self.names)

    @property
    def commit(self) -> Commit | None:
        """The commit that wrote the cursor's line, if the margin shows it."""
        return self._blame[self.line - 1] if self.shows_blame and self.line <= len(self._blame) else None

    @property
    def selected_lines(self) -> Location | None:
        if not (self.selected and self.listing):
            return None
        (first, _), (last, _) = self.selected
        return Location.at(self.listing.file.path, first + 1, last + 1)

    def show(self, listing: Listing, line: int | None, start: int | None = None) -> None:
        """Show a file at a line. Without a `line`, it is a new version of the same file, and nothing moves.

        The name that begins at `start` is picked.
        """
        if listing is not self.listing:
            self.listing, self.selected, self.picked, self._blame = listing, None, None, ()
            self._lay_out()
        self.set_line_count(self._tops[-1])
        self.line = max(1, min(line or self.line, len(listing.lines)))
        if line is not None:
            self._left, self.selected = 0, None
            self._pick(next((name for name in self.names if name.start == start), None))
            self._centre()
        self._retitle()

    def set_signs(self, signs: Mapping[int, str]) -> None:
        """Draw a bar in a style beside each of these lines."""
        self._signs = signs
        self.refresh()

    def set_blame(self, commits: Sequence[Commit | None]) -> None:
        self._blame = commits
        self._retitle()

    def set_wrapping(self, on: bool) -> None:
        self.wraps, self._left = on, 0
        self.fit()

    def go(self, line: int, start: int | None = None) -> None:
        if self.listing:
            self.show(self.listing, line, start)
            self._moved()

    def move(self, step: int) -> None:
        if not self.listing:
            return
        self.line = max(1, min(self.line + step, len(self.listing.lines)))
        self.picked, self.selected, self._left = None, None, 0
        top, height = self.scroll_offset.y + (step if abs(step) > 1 else 0), self.size.height
        margin = min(3, (height - 1) // 2)
        first, end = self._tops[self.line - 1], self._tops[self.line]
        self.scroll_to_line(min(max(top, end + margin - height), first - margin))
        self._moved()

    def sideways(self, step: int) -> None:
        """Pick the next name, starting with the underlined one. Past the last, scroll to the line's end."""
        names = self.names[::step]
        if self.picked:
            following = next((name for name in names if (name.start - self.picked.start) * step > 0), None)
        else:
            following = self.target or next(iter(names), None)
        if following:
            self._pick(following)
        elif self.listing and not self.wraps:
            beyond = len(shown_line(self.listing.lines[self.line - 1])) - self._room
            self._left = max(0, min(self._left + step * _SIDEWAYS, beyond))
        self._moved()

    def fit(self) -> None:
        self._lay_out()
        self._centre()

    def on_click(self, event: events.Click) -> None:
        """Pick the clicked name. A double click, or a click with ctrl, follows it."""
        if self.selected or event.get_content_offset(self) is None or not (point := self.point_of(event)):
            return
        self.line = point[0] + 1
        self.picked = next((name for name in self.names if name.start <= point[1] < name.end), None)
        self._moved()
        if self.picked and (event.chain == 2 or event.ctrl):
            self.post_message(RunAction("definition"))

    def point_at(self, x: int, row: int) -> Point:
        assert self.listing
        index, start, _ = self._piece(row)
        text = self.listing.lines[index][:LONGEST_LINE]
        offset = start + len(set_cell_size(shown_line(text)[start:], max(x - self._gutter, 0)))
        # A tab is one character of the text, and several on the screen.
        return index, bisect_left(range(len(text)), offset + 1, key=lambda at: _offset(text, at + 1))

    def text_between(self, start: Point, end: Point) -> str:
        assert self.listing
        lines = list(self.listing.lines[start[0] : end[0] + 1])
        lines[-1] = lines[-1][: end[1] + 1]
        lines[0] = lines[0][start[1] :]
        return "\n".join(lines)

    def draw(self, index: int, width: int) -> Runs:
        assert self.listing
        row = index
        index, start, end = self._piece(row)
        text, number = self.listing.lines[index], index + 1
        runs: Runs | None = self.listing.line(index)
        if runs is None:
            runs = [(shown_line(text), "")]
            if not self._colouring or self._colouring.is_finished:
                self._colouring = self._colour(self.listing, index)
        if self.marks:
            runs = overlaid(runs, self.marks(plain(runs)), "match")
        here = number == self.line
        if self.selected and self.selected[0][0] <= index <= self.selected[1][0]:
            (first, since), (last, until) = self.selected
            span = since if index == first else 0, until + 1 if index == last else len(text)
            runs = overlaid(runs, [(_offset(text, span[0]), _offset(text, span[1]))], "selection")
        elif here and (name := self.target):
            span = _offset(text, name.start), _offset(text, name.end)
            runs = overlaid(runs, [span], "tab" if self.picked else "underline")
        sign = ("▎", self._signs[number]) if number in self._signs else (" ", "")
        label = number if row == self._tops[index] else ""
        margin = fitted(self._credit(index, row) if label else (), _BLAME) if self.shows_blame else []
        gutter = [*margin, (f" {label:>{self._digits}} ", "accent" if here else "faint"), sign]
        return filled(
            fitted([*gutter, *split(runs, [start, end])[1]], width), under="resting" if here else ""
        )

    def _credit(self, index: int, row: int) -> Runs:
        """Return a line's blame margin: its commit, or a bar if the line above has the same one."""
        if index >= len(self._blame):
            return ()
        commit = self._blame[index]
        style = "number" if commit and commit == self.commit else "muted"
        if row > self.scroll_offset.y and commit == self._blame[index - 1]:
            return [(" │", style if style == "number" else "border")]
        if commit is None:
            return [(" no commit", "faint")]
        age = ago(commit.date).removesuffix(" ago").removeprefix("just ")
        return runs_of(
            [(f" {commit.id[:7]}", style), (f" {age:>4} {commit.author.partition(' ')[0]}", "muted")]
        )

    @property
    def _gutter(self) -> int:
        """The width in columns of the margin before the code."""
        return _BLAME * self.shows_blame + self._digits + 3

    @property
    def _digits(self) -> int:
        return max(3, len(str(len(self._tops) - 1)))

    @property
    def _room(self) -> int:
        """The width in columns that is left for code."""
        return max(self.columns - self._gutter, 8)

    def _lay_out(self) -> None:
        lines = self.listing.lines if self.listing else []
        self._tops = range(len(lines) + 1)
        if self.wraps and self.size.width:
            self._tops = list(accumulate((len(self._chopped(line)) for line in lines), initial=0))
        self.set_line_count(self._tops[-1])

    def _chopped(self, line: str) -> list[str]:
        shown, room = shown_line(line), self._room
        return [shown] if cell_len(shown) <= room else chop_cells(shown, room)

    def _piece(self, row: int) -> tuple[int, int, int]:
        """Return the line that a row shows, and from which character to which."""
        assert self.listing
        if not self.wraps:
            return row, self._left, 8 * LONGEST_LINE
        index = bisect_right(self._tops, row) - 1
        pieces, count = self._chopped(self.listing.lines[index]), row - self._tops[index]
        return index, sum(map(len, pieces[:count])), sum(map(len, pieces[: count + 1]))

    def _pick(self, name: NameInCode | None) -> None:
        self.picked = name
        if name and self.listing and self.size.width and not self.wraps:
            text = self.listing.lines[self.line - 1]
            start, end = _offset(text, name.start), _offset(text, name.end)
            self._left = 0 if end < self._room else min(start, max(self._left, end + _SIDEWAYS - self._room))

    @latest
    async def _colour(self, listing: Listing, index: int) -> None:
        await in_thread(listing.colour, index - self.size.height, index + 2 * self.size.height)
        self.refresh()

    def _centre(self) -> None:
        self.scroll_to_line(self._tops[self.line - 1] - self.size.height // 4)

    def _moved(self) -> None:
        self._retitle()
        self.post_message(self.Moved())

    def _retitle(self) -> None:
        self.refresh()
        if self.listing:
            symbol = self.listing.symbol_at(self.line)
            name, commit = symbol.qualified if symbol else "", self.commit
            note = shorten(f"{commit.id[:7]} {commit.subject}", max(self.columns - 4, 8)) if commit else name
            self.set_title(f"{self.listing.file.path}:{self.line}", note)


def _offset(text: str, characters: int) -> int:
    """Return the displayed length of a line's first `characters`, with tabs expanded."""
    return len(shown_line(text[:characters]))
