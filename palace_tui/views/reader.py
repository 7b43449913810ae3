"""Reading code: a symbol beside its callers or its commits, and the trail of places that led to it."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import ImpactReport, Learning, Revision, SymbolReport
from palace_core.errors import PalaceError
from palace_core.location import Location
from palace_core.record import replace
from palace_core.text import plural, shorten
from palace_tui.pages.cards import revision_page, revision_row
from palace_tui.pages.diffs import first_change
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.names import word_marks
from palace_tui.styling.runs import Marks
from palace_tui.views.actions import ActionView
from palace_tui.views.call_tree import Branch, subject_of, tree_rows
from palace_tui.widgets.bars import Bar, Piece
from palace_tui.widgets.rows import ListPane
from palace_tui.workers import in_thread, latest

_COMMITS = 30


@dataclass
class Stop:
    """A place on the trail, and how the view stood when it was left."""

    location: Location
    aspect: str  # `code`, `calls` or `commits`
    in_code: bool
    row: Hashable = None
    cursor: tuple[int, int | None] | None = None  # the line, and the start of the picked name
    folds: dict[Hashable, bool] = field(default_factory=dict)

    @property
    def label(self) -> str:
        name = shorten(self.location.symbol or self.location.path.rpartition("/")[2], 32)
        return f"commits of {name}" if self.aspect == "commits" else name


class ReaderView(ActionView):
    section = "Through code"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.crumbs = Bar(id="crumbs")
        self.main = ListPane(id="calls")
        self.origin = ""  # the name of the view that the trail starts from
        self.stops: list[Stop] = []
        self.at = -1
        self._reports: dict[str, tuple[int, SymbolReport | str]] = {}  # each with the state's version
        self._impacts: dict[str, ImpactReport] = {}
        self._histories: dict[str, Sequence[Revision] | str] = {}
        self._tested = ""  # the symbol whose tests were last asked for
        self._unread: dict[str, None] = {}

    def compose(self) -> ComposeResult:
        yield self.crumbs
        yield Container(self.main, self.preview, classes="split")

    @property
    def stop(self) -> Stop:
        return self.stops[self.at]

    def start(self) -> None:
        """Begin a new trail."""
        self.stops, self.at, self._tested = [], -1, ""
        self._reports.clear()
        self._impacts.clear()
        self._histories.clear()

    def visit(self, location: Location, aspect: str) -> None:
        stop = Stop(location, aspect, in_code=aspect == "code")
        same = self.stops and subject_of(self.stop.location) == subject_of(location)
        if same and aspect == "calls" and self.stop.aspect != "commits":
            self.focus_on(self.main)  # they are listed already
        elif not (same and aspect == self.stop.aspect == "commits"):
            self.stops[self.at + 1 :] = [stop]
            self.go(self.at + 1)

    def go(self, index: int) -> None:
        """Show a stop as it was left."""
        if self.at >= 0 and index != self.at:
            self.leave()
        self.at = index
        stop = self.stop
        self.main.folds = stop.folds
        self._fill(reset=True)
        self.main.select(stop.row)
        if location := self.location_of(self.main.item):
            self.preview.aim(location, *(stop.cursor or (location.line, None)))
        self.focus_on(self.preview.pane if stop.in_code else self.main)
        self.selection_changed()
        self._show_crumbs()
        if stop.aspect == "commits":
            self._read_history(subject_of(stop.location))

    def leave(self) -> None:
        """Remember how the view stands."""
        if not self.stops:
            return
        code, stop = self.preview.code, self.stop
        stop.row, stop.in_code = self.main.row and self.main.row.key, self.last_focus is self.preview.pane
        if self.preview.is_showing(self.location_of(self.main.item)):
            stop.cursor = code.line, code.picked.start if code.picked else None

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.learnings

    def reload(self) -> None:
        if self.stops:
            self._fill()

    def location_of(self, item: object) -> Location | None:
        if isinstance(item, Revision):
            here = self.stop.location
            return here if here.line else Location.at(here.path, first_change(item.diff))
        return super().location_of(item)

    def show_selected(self) -> None:
        item = self.item
        if isinstance(item, Revision):
            self.preview.show_slow_page(item.path, lambda: revision_page(item), item, item.commit.id[:9])
        elif isinstance(item, Learning):
            self.preview.show_learning(item)
        elif location := self.location_of(item):
            self.preview.show_code(location, self._marks())
        elif self.stops:
            self.preview.show_code(self.stop.location)

    def hints(self) -> Sequence[str]:
        onward = ("forward",) if self.at + 1 < len(self.stops) else ()
        if self.last_focus is self.preview.code:
            return *self.code_hints(), *onward
        if isinstance(self.item, Revision):
            return "down", "scroll_down", "back", *onward, "copy:copy the id", "calls", "zoom"
        unfold: tuple[str, ...] = ("right",) if self.main.row and self.main.row.children else ()
        unfold += ("next_match:next use",) if len(self.match_lines()) > 1 else ()
        return self.learning_hints() or (*unfold, "open:code", "back", *onward, *self.code_hints(), "jump")

    def has_step_back(self) -> bool:
        return self.at > 0 or self._has_strayed()

    def step_back(self) -> bool:
        if self._has_strayed():
            self.focus_on(self.main)
        elif self.at > 0:
            self.go(self.at - 1)
        return True

    def action_open(self) -> None:
        if self.pane is self.main and self.main.item is not None and not isinstance(self.item, Learning):
            self.focus_on(self.preview.pane)
        else:
            super().action_open()

    def match_lines(self) -> Collection[int]:
        key = self.main.row and self.main.row.key
        return key.lines if isinstance(key, Branch) else ()

    def _has_strayed(self) -> bool:
        """Whether the preview was entered from the list, which is then the place to go back to."""
        from_list = self.stop.aspect != "code" or (self.main.row and self.main.row.key != "root")
        return bool(from_list) and self.last_focus is self.preview.pane

    def _marks(self) -> Marks | None:
        """Marks the name that the selected row uses."""
        key = self.main.row and self.main.row.key
        return word_marks(key.way[-2]) if isinstance(key, Branch) and key.way[0] != "calls" else None

    def _fill(self, *, reset: bool = False) -> None:
        stop = self.stop
        subject = subject_of(stop.location)
        if stop.aspect != "commits":
            self.main.show(tree_rows(stop.location, self._report_on, self._impacts.get(subject)), reset=reset)
            self.main.set_title("Callers, calls and tests" if stop.location.symbol else "File")
            if stop.location.symbol and subject in self._reports and subject != self._tested:
                self._tested = subject  # only now, so that the callers do not wait for it
                self._find_tests(subject)
            return
        history = self._histories.get(subject, "Reading the history…")
        revisions = () if isinstance(history, str) else history
        self.main.show([revision_row(revision) for revision in revisions], reset=reset)
        count = f"the latest {_COMMITS}" if len(revisions) == _COMMITS else plural(len(revisions), "commit")
        self.main.set_title("Commits", count if revisions else "")
        nothing = "No commit has touched this. It is not committed yet, or there is no git history."
        self.main.set_placeholder([(history if isinstance(history, str) else nothing, "muted")])

    def _show_crumbs(self) -> None:
        pieces = [Piece([(f" {self.origin}", "muted")], "stop(-1)")]
        for index, stop in enumerate(self.stops):
            style = "bold accent" if index == self.at else "" if index < self.at else "faint"
            pieces.append(
                Piece([(" › ", "faint"), (stop.label, style)], f"stop({index})", abs(index - self.at))
            )
        self.crumbs.show(pieces)

    def _report_on(self, subject: str) -> SymbolReport | str | None:
        version, report = self._reports.get(subject, (None, None))
        if version != self.state.version and subject not in self._unread:
            self._unread[subject] = None
            self._read_reports()
        if isinstance(report, SymbolReport):
            return replace(report, learnings=self.state.current(report.learnings))
        return report

    @latest
    async def _read_reports(self) -> None:
        while self._unread:
            subject, version = next(reversed(self._unread)), self.state.version
            try:
                self._reports[subject] = version, await in_thread(self.palace.symbol, subject, refresh=False)
            except PalaceError as error:
                self._reports[subject] = version, str(error)
            del self._unread[subject]
            self._refill()

    @latest
    async def _read_history(self, subject: str) -> None:
        try:
            self._histories[subject] = await in_thread(self.palace.history, subject, _COMMITS)
        except PalaceError as error:
            self._histories[subject] = str(error)
        self._refill()

    @latest
    async def _find_tests(self, subject: str) -> None:
        """Find the tests that reach a symbol, since its report has only those that use it directly."""
        with suppress(PalaceError), self.services.monitor.doing("Finding tests"):
            self._impacts[subject] = await in_thread(self.palace.impact, subject, refresh=False)
        self._refill()

    def _refill(self) -> None:
        before = self.main.item
        self.reload()
        if self.main.item != before:
            self.selection_changed()
