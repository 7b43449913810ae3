"""The pane that follows a list's cursor, showing code or a page."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message
from textual.worker import Worker

from palace_core import DocReference, Learning, Reason, Revision, UndoneFix
from palace_core.errors import NotFoundError, PalaceError
from palace_core.location import Location
from palace_core.present.reasons import REASONS_TITLE
from palace_core.text import split_lines
from palace_tui.notices import warn
from palace_tui.pages import cards
from palace_tui.services import Services
from palace_tui.styling.highlighting import Listing
from palace_tui.styling.phrases import VERDICTS
from palace_tui.styling.runs import Marks, Parts
from palace_tui.widgets.code import CodePane
from palace_tui.widgets.page import BLANK, Line, Page, paragraphs
from palace_tui.widgets.pane import Pane
from palace_tui.workers import in_thread, latest

_REST = 0.2  # seconds on a file before its blame is read


class Cursor(NamedTuple):
    """The line that the cursor was on while `location` was shown, and the start of the picked name."""

    location: Location
    line: int | None
    start: int | None = None


class Preview(Container):
    class Loaded(Message):
        """The code that was asked for is shown."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.code = CodePane()
        self.page = Page("Preview")
        self.code.display = False
        self._services = services
        self._asked: Location | None = None
        self._aim: Cursor | None = None
        self._loading: Worker[None] | None = None

    def compose(self) -> ComposeResult:
        yield from (self.code, self.page)

    @property
    def pane(self) -> Pane:
        return self.code if self.code.display else self.page

    @property
    def location(self) -> Location | None:
        """Where the cursor is, if code is shown."""
        listing = self.code.listing
        if not (listing and self.code.display):
            return None
        symbol = listing.symbol_at(self.code.line)
        return Location.at(listing.file.path, self.code.line, symbol=symbol.qualified if symbol else None)

    @property
    def cursor(self) -> Cursor | None:
        code = self.code
        if self._aim or not (self._asked and code.display):
            return self._aim
        return Cursor(self._asked, code.line, code.picked.start if code.picked else None)

    @property
    def selected_lines(self) -> Location | None:
        return (self.code if self.code.display else self.page).selected_lines

    def is_showing(self, location: Location | None) -> bool:
        return self.code.display and location == self._asked

    def show_code(self, location: Location, marks: Marks | None = None) -> None:
        """Show a location. Asking for the same one again rereads the file, and leaves the cursor alone."""
        self._replace_loading(self._load_code(location, marks))

    def aim(self, cursor: Cursor | None) -> None:
        """Set where the cursor goes when its location is next shown."""
        self._aim = cursor
        if cursor:
            self._asked = None

    def set_blaming(self, shown: bool) -> None:
        """Show or hide the margin that says which commit wrote each line."""
        self.code.shows_blame = shown
        self.code.fit()
        if shown and self.code.listing:
            self._load_blame(self.code.listing)

    def show_page(self, title: str, lines: Sequence[Line], subject: object = None, note: str = "") -> None:
        self._replace_loading(None)
        self._fill(title, lines, subject or title, note)

    def show_slow_page(
        self, title: str, make: Callable[[], Sequence[Line]], subject: object, note: str = ""
    ) -> None:
        self._replace_loading(self._load_page(title, make, subject, note))

    def show_record(self, item: object) -> bool:
        """Show the page of a learning, a reason, a commit or a broken reference. False for anything else."""
        if isinstance(item, Learning):
            self.show_slow_page(
                item.kind.title(),
                lambda: [*cards.learning_card(item), BLANK, *cards.learning_changes(item)],
                item,
            )
        elif isinstance(item, Reason):
            self.show_page(REASONS_TITLE, cards.reason_card(item), item)
        elif isinstance(item, UndoneFix):
            lines = [*paragraphs(f"This change takes away: {item.text.strip()}", "warn"), BLANK]
            lines += cards.reason_card(item.reason)
            self.show_page(f"{item.path}:{item.line}", lines, item)
        elif isinstance(item, Revision):
            self.show_slow_page(item.path, lambda: cards.revision_page(item), item, item.commit.id[:9])
        elif isinstance(item, DocReference):
            self.show_slow_page(f"{item.path}:{item.line}", lambda: self._reference_page(item), item)
        else:
            return False
        return True

    def _reference_page(self, reference: DocReference) -> list[Line]:
        """Return what became of something that a document names, above the lines that name it."""
        text = split_lines(self._services.palace.file(reference.path).text)
        return [*cards.reference_card(reference), BLANK, *cards.reference_lines(reference, text)]

    def show_nothing(self, *lines: Parts, title: str = "Preview") -> None:
        self.page.set_placeholder(*lines)
        self.show_page(title, ())

    def _replace_loading(self, worker: Worker[None] | None) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = worker

    @latest
    async def _load_code(self, location: Location, marks: Marks | None) -> None:
        palace, known, height = self._services.palace, self.code.listing, self.app.size.height
        same_file = known is not None and known.file.path == location.path
        stay = same_file and (location == self._asked or self.code.has_focus)
        line, start = self.code.line if stay else location.line, None
        if self._aim and self._aim.location == location:
            stay, (_, line, start) = False, self._aim

        def read() -> tuple[Listing, int]:
            file = palace.file(location.path)
            listing = known if known and known.file == file else Listing(file)
            named = (symbol.line_start for symbol in file.symbols if symbol.qualified == location.symbol)
            first = line or next(named, 1)
            listing.colour(first - height // 3, first + height)
            return listing, first

        try:
            listing, line = await in_thread(read)
        except PalaceError as error:
            gone = isinstance(error, NotFoundError) and not (palace.root / location.path).exists()
            message = f"{location.path} has been deleted." if gone else str(error)
            if same_file and self.code.display:
                warn(self, message)
            self.show_nothing([(message, "muted")])
            return
        if self._aim and self._aim.location == location:
            self._aim = None
        self._asked, self.code.marks = location, marks
        self._turn_to(self.code)
        self.code.set_signs(self._signs(location.path))
        self.code.show(listing, None if stay else line, start)
        if self.code.shows_blame and listing is not known:
            self._load_blame(listing)
        self.post_message(self.Loaded())

    @latest
    async def _load_blame(self, listing: Listing) -> None:
        await asyncio.sleep(_REST)
        with suppress(NotFoundError), self._services.monitor.doing("Reading the history"):
            blame = await in_thread(self._services.palace.blame, listing.file.path)
            if listing is self.code.listing:
                self.code.set_blame(blame.commits)

    @latest
    async def _load_page(
        self, title: str, make: Callable[[], Sequence[Line]], subject: object, note: str
    ) -> None:
        try:
            lines = await in_thread(make)
        except PalaceError as error:
            lines = paragraphs(str(error), "muted")
        self._fill(title, lines, subject, note)

    def _fill(self, title: str, lines: Sequence[Line], subject: object, note: str) -> None:
        self._turn_to(self.page)
        self.page.set_title(title, note)
        self.page.seeks_change = not isinstance(subject, Learning)  # a learning's words come first
        self.page.show(lines, subject)

    def _turn_to(self, pane: Pane) -> None:
        if (other := self.pane) is not pane:
            focused = other.has_focus
            pane.display = True
            if focused:
                self.screen.set_focus(pane, scroll_visible=False)
            other.display = False

    def _signs(self, path: str) -> dict[int, str]:
        """Return the colour of the bar beside each line that learnings are about: the worst verdict's."""
        anchors = [
            at
            for learning in self._services.monitor.state.learnings_in(path)
            for at in learning.anchors
            if at.path == path
        ]
        return {
            line: VERDICTS[anchor.verdict][1]
            for anchor in sorted(anchors, key=lambda anchor: anchor.verdict != "fresh")
            if anchor.line_start and anchor.line_end and anchor.verdict != "orphaned"
            for line in range(anchor.line_start, anchor.line_end + 1)
        }
