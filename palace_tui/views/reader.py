"""Reading code: a symbol beside its callers, its uses or its history, and the reasons for it."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, TypeVar

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import History, ImpactReport, Revision, SymbolReport
from palace_core.errors import PalaceError
from palace_core.location import Location
from palace_core.present.code import use_total
from palace_core.present.reasons import NO_COMMITS
from palace_core.text import plural, shorten_start
from palace_tui.pages.cards import revision_row
from palace_tui.pages.diffs import first_change
from palace_tui.pages.reports import note_row
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.names import word_marks
from palace_tui.styling.phrases import without_namespace
from palace_tui.styling.runs import Marks
from palace_tui.subjects import Reading, subject_of
from palace_tui.views.base import View
from palace_tui.views.call_tree import Branch, tree_rows, use_rows
from palace_tui.views.notes import Notes
from palace_tui.views.preview import Cursor
from palace_tui.widgets.rows import ListPane, ListRow, group_row
from palace_tui.workers import in_thread, latest

T = TypeVar("T")

_COMMITS, _LATEST_COMMITS = 30, 4  # in the whole history, and below the callers
_MOST_KEPT = 200  # answers
_STACK_USES = 72  # columns of a list that puts the text of a use beneath its place
_WIDE = 150  # columns of a screen that starts with the margin of commits shown


class ReaderView(View):
    section = "Through code"

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.main = ListPane(id="calls")
        self.notes: Notes = Notes(services)
        self._reading: Reading | None = None
        # By question and location: the state's version, and the answer or why there is none.
        self._answers: dict[tuple[str, str], tuple[int, Any]] = {}
        self._unread: dict[tuple[str, str], Callable[[], object]] = {}

    def compose(self) -> ComposeResult:
        yield Container(self.main, Container(self.preview, self.notes, classes="second"), classes="split")

    def on_mount(self) -> None:
        self.preview.code.shows_blame = self.app.size.width >= _WIDE

    @property
    def subject(self) -> Reading | None:
        return self._reading

    @property
    def label(self) -> str:
        location, aspect = self._reading or (Location(""), "code")
        name = shorten_start(without_namespace(location.symbol or "") or location.path.rpartition("/")[2], 32)
        return f"{aspect} of {name}" if aspect in ("uses", "history") else name

    def open(self, subject: object) -> None:
        assert isinstance(subject, Reading)
        self._reading, self.main.folds = subject, {}
        self.main.stack_below = _STACK_USES if subject.aspect == "uses" else 0
        self._unread.clear()
        if len(self._answers) > _MOST_KEPT:
            self._answers.clear()
        self._fill(reset=True)
        self.preview.aim(Cursor(subject.location, subject.location.line))
        self.focus_on(self.preview.pane if subject.aspect == "code" else self.main)

    def on_hide(self) -> None:
        """Drop the cached histories when the view is hidden, since a commit may change them."""
        self._answers = {key: answer for key, answer in self._answers.items() if key[0] != "history"}

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.learnings

    def reload(self) -> None:
        self._fill()

    def location_of(self, item: object) -> Location | None:
        here = self._reading.location if self._reading else None
        if here and isinstance(item, Revision):
            return here if here.line else Location.at(here.path, first_change(item.diff))
        return super().location_of(item) or here

    def show_selected(self) -> None:
        self.preview_selection(self._marks())

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.preview.code:
            return *self.code_hints(), "forward"
        if isinstance(self.item, Revision):
            other = (
                "calls" if self._reading and self._reading.aspect == "history" else "commits:whole history"
            )
            return "down", "scroll_down", "back", "copy:copy the id", other, "zoom"
        unfold: tuple[str, ...] = ("right",) if self.main.row and self.main.row.children else ()
        unfold += ("next_match:next use",) if len(self.match_lines()) > 1 else ()
        return self.note_hints() or (*unfold, "open:code", "back", *self.code_hints(), "forward", "jump")

    def has_step_back(self) -> bool:
        """Whether the focus has left the pane that the link led to, which is then the place to go back to."""
        at_root = self._reading and self._reading.aspect == "code" and self.main.row == self.main.rows[0]
        return self.last_focus is self.notes or (self.last_focus is self.preview.pane and not at_root)

    def intercept(self, action: str) -> bool:
        """Handle `calls` by focusing the call tree, if that already shows the selected symbol."""
        reading, here = self._reading, self.location
        if action != "calls" or (self.last_focus is self.preview.code and self.preview.code.picked):
            return False
        if reading and here and reading.aspect in ("code", "calls") and reading.location[:2] == here[:2]:
            self.focus_on(self.main)
            return True
        return False

    def match_lines(self) -> Collection[int]:
        key = self.main.row and self.main.row.key
        return key.lines if isinstance(key, Branch) else ()

    def _marks(self) -> Marks | None:
        """Return the marks for the name that the selected row uses."""
        key = self.main.row and self.main.row.key
        if self._reading and self._reading.aspect == "uses":
            return word_marks(subject_of(self._reading.location))
        return word_marks(key.way[-2]) if isinstance(key, Branch) and key.way[0] != "calls" else None

    def _fill(self, *, reset: bool = False) -> None:
        if self._reading is None:
            return
        location, aspect = self._reading
        subject, count = subject_of(location), ""
        if aspect == "history":
            history = self._history(subject, _COMMITS)
            title, rows = "History", _history_rows(history)
            if history and not isinstance(history, str):
                count = (
                    f"the latest {_COMMITS}" if len(history) == _COMMITS else plural(len(history), "commit")
                )
        elif aspect == "uses":
            report = self._report(subject)
            title, rows = "Uses", [note_row("Finding its uses…")]
            if report:
                rows = [note_row(report)] if isinstance(report, str) else use_rows(report)
                count = "" if isinstance(report, str) else use_total(report)
        else:
            title, rows = "Callers, calls and tests" if location.symbol else "File", self._tree(location)
        self.main.show(rows, reset=reset)
        self.main.set_title(title, count)

    def _tree(self, location: Location) -> list[ListRow]:
        """Return the tree of calls. Tests and history are asked for last, so that callers do not wait."""
        subject = subject_of(location)
        if self._report(subject) is None:
            return tree_rows(location, self._report, None)
        commits = _history_rows(self._history(subject, _LATEST_COMMITS))
        find_tests = partial(self.palace.impact, subject, refresh=False)
        impact = self._answer("tests", subject, find_tests) if location.symbol else None
        rows = tree_rows(location, self._report, impact if isinstance(impact, ImpactReport) else None)
        return [*rows, group_row("history", "Latest commits", commits)._replace(aside=())]

    def _report(self, subject: str) -> SymbolReport | str | None:
        return self._answer(
            "symbol", subject, partial(self.palace.symbol, subject, refresh=False, reasons=False)
        )

    def _history(self, subject: str, limit: int) -> History | str | None:
        return self._answer("history", f"{limit} {subject}", partial(self.palace.history, subject, limit))

    def _answer(self, question: str, subject: str, ask: Callable[[], T]) -> T | str | None:
        """Return the cached answer, or None, and reread it in the background if it may be outdated."""
        key = question, subject
        version, answer = self._answers.get(key, (None, None))
        if version != self.state.version and key not in self._unread:
            self._unread[key] = ask
            (self._read_history if question == "history" else self._read_graph)()
        return answer

    @latest
    async def _read_graph(self) -> None:
        await self._read_all("symbol", "tests")

    @latest
    async def _read_history(self) -> None:
        await self._read_all("history")

    async def _read_all(self, *questions: str) -> None:
        """Answer the unread questions of these kinds, in the order of the kinds and the latest first."""
        while keys := [key for kind in questions for key in reversed(self._unread) if key[0] == kind]:
            version = self.state.version
            try:
                answer = await in_thread(self._unread[keys[0]])
            except PalaceError as error:
                answer = str(error)
            self._answers[keys[0]] = version, answer
            self._unread.pop(keys[0], None)
            before = self.main.item
            self._fill()
            if self.main.item != before:
                self.selection_changed()


def _history_rows(history: History | str | None) -> list[ListRow]:
    if history is None or isinstance(history, str):
        return [note_row(history or "Reading the history…")]
    return [*map(revision_row, history), *map(note_row, history.notes or ([] if history else [NO_COMMITS]))]
