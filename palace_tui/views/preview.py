"""The pane that follows a list's cursor, showing code or a page."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.worker import Worker

from palace_core import Learning
from palace_core.errors import NotFoundError, PalaceError
from palace_core.location import Location
from palace_tui.cards import learning_card, learning_changes
from palace_tui.highlighting import Listing
from palace_tui.notices import warn
from palace_tui.phrases import VERDICTS
from palace_tui.runs import Marks, Parts
from palace_tui.services import Services
from palace_tui.widgets.code import CodePane
from palace_tui.widgets.page import BLANK, Line, Page
from palace_tui.widgets.pane import Pane
from palace_tui.workers import in_thread, latest


class Preview(Container):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.code = CodePane()
        self.page = Page("Preview")
        self.code.display = False
        self._services = services
        self._asked: Location | None = None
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

    def is_showing(self, location: Location | None) -> bool:
        return self.code.display and location == self._asked

    def show_code(self, location: Location, marks: Marks | None = None) -> None:
        """Asking for the same location again reads the file again, and leaves the cursor where it is."""
        self._replace_loading(self._load_code(location, marks))

    def show_page(self, title: str, lines: Sequence[Line], subject: object = None, note: str = "") -> None:
        self._replace_loading(None)
        self._fill(title, lines, subject or title, note)

    def show_slow_page(
        self, title: str, make: Callable[[], Sequence[Line]], subject: object, note: str = ""
    ) -> None:
        self._replace_loading(self._load_page(title, make, subject, note))

    def show_learning(self, learning: Learning) -> None:
        self.show_slow_page(
            learning.kind.title(),
            lambda: [*learning_card(learning), BLANK, *learning_changes(learning)],
            learning,
        )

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
        same_file = self.location is not None and self.location.path == location.path
        stay = same_file and (location == self._asked or self.code.has_focus)
        line = self.code.line if stay else location.line or 1

        def read() -> Listing:
            file = palace.file(location.path)
            listing = known if known and known.file == file else Listing(file)
            listing.colour(line - height // 3, line + height)
            return listing

        try:
            listing = await in_thread(read)
        except PalaceError as error:
            gone = isinstance(error, NotFoundError) and not (palace.root / location.path).exists()
            message = f"{location.path} has been deleted." if gone else str(error)
            if same_file:
                warn(self, message)
            self.show_nothing([(message, "muted")])
            return
        self._asked, self.code.marks = location, marks
        self._turn_to(self.code)
        self.code.set_signs(self._signs(location.path))
        self.code.show(listing, None if stay else line)

    @latest
    async def _load_page(
        self, title: str, make: Callable[[], Sequence[Line]], subject: object, note: str
    ) -> None:
        self._fill(title, await in_thread(make), subject, note)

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
        """A bar beside the code that learnings are about, in the colour of the worst verdict."""
        anchors = [
            at
            for one in self._services.monitor.state.learnings_in(path)
            for at in one.anchors
            if at.path == path
        ]
        return {
            line: VERDICTS[anchor.verdict][1]
            for anchor in sorted(anchors, key=lambda anchor: anchor.verdict != "fresh")
            if anchor.line_start and anchor.line_end and anchor.verdict != "orphaned"
            for line in range(anchor.line_start, anchor.line_end + 1)
        }
