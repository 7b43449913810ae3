"""The pane that follows a list's cursor, showing code or a page."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.worker import Worker

from palace_core import DocReference, Learning
from palace_core.errors import NotFoundError, PalaceError
from palace_core.location import Location
from palace_core.text import split_lines
from palace_tui.notices import warn
from palace_tui.pages.cards import learning_card, learning_changes, reference_card, reference_lines
from palace_tui.services import Services
from palace_tui.styling.highlighting import Listing
from palace_tui.styling.phrases import VERDICTS
from palace_tui.styling.runs import Marks, Parts
from palace_tui.widgets.code import CodePane
from palace_tui.widgets.page import BLANK, Line, Page, paragraphs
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
        self._aim: tuple[Location, int | None, int | None] | None = None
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
        """Show a location. Asking for the same one again rereads the file, and leaves the cursor alone."""
        self._replace_loading(self._load_code(location, marks))

    def aim(self, location: Location, line: int | None, start: int | None) -> None:
        """When this location is next shown, put the cursor on this line, and on the name at `start`."""
        self._aim, self._asked = (location, line, start), None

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

    def show_reference(self, reference: DocReference) -> None:
        """Show what became of something that a document names, above the lines that name it."""

        def lines() -> list[Line]:
            text = split_lines(self._services.palace.file(reference.path).text)
            return [*reference_card(reference), BLANK, *reference_lines(reference, text)]

        self.show_slow_page(f"{reference.path}:{reference.line}", lines, reference)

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
        line, start = self.code.line if stay else location.line, None
        if self._aim and self._aim[0] == location:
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
            if same_file:
                warn(self, message)
            self.show_nothing([(message, "muted")])
            return
        self._asked, self._aim, self.code.marks = location, None, marks
        self._turn_to(self.code)
        self.code.set_signs(self._signs(location.path))
        self.code.show(listing, None if stay else line, start)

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
