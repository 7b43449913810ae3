"""What Search shows before there is a query: this branch's work, where the user was, and an orientation."""

import asyncio
from contextlib import suppress

from textual.message import Message
from textual.widget import Widget

from palace_core import Orientation, Review
from palace_core.errors import PalaceError
from palace_core.present.review import CHANGE_SECTIONS, review_report
from palace_core.present.rooms import orientation_report
from palace_core.text import plural
from palace_tui.messages import RunAction
from palace_tui.pages.reports import list_row, marks, note_row
from palace_tui.recorder import VisitedPlace
from palace_tui.styling.phrases import GAP, ago, joined, named, place
from palace_tui.styling.runs import Parts
from palace_tui.subjects import ChangeRange
from palace_tui.views.base import View
from palace_tui.widgets.rows import ListRow, group_row
from palace_tui.workers import in_thread, latest

_REST = 0.5  # seconds without a query before the orientation is read
_MOST_FILES = 3000  # in a larger tree it waits to be unfolded, since reading it would slow typing for long
_MOST_OPEN = 4  # rows; a longer section of the orientation starts folded
_FROM_REVIEW = ("learnings", "docs", "undone", "senders", *CHANGE_SECTIONS)
_GUIDE = (
    ("type", "what the code does, or a name"),
    ("paste", "a URL, a label or a traceback to trace"),
    ("narrow", "path:src lang:py room:api -test"),
)
_WIDTH = 48  # lines of one length stay aligned when they are centred


class StartPage(Widget):
    """An invisible widget that loads the start page's `rows`, and posts `Changed` as they arrive."""

    class Changed(Message):
        pass

    def __init__(self, view: View) -> None:
        super().__init__()
        self.display = False
        self.review: Review | None = None
        self._view = view
        self._reviewed: object = None  # the parts of the state that the review is of
        self._is_new = not view.services.recorder.places  # the user has read nothing here yet
        self._orientation: Orientation | None = None

    def rows(self) -> list[ListRow]:
        view, review = self._view, self.review
        state, places = view.state, view.services.recorder.places
        if not state.files:
            return []
        most = max(view.app.size.height // 6, 3)  # rows in a section
        rows = [_work(review, most)] if review and review.changed else []
        shown = {learning.id for learning in review.learnings} if review else set()
        if others := sum(learning.id not in shown for learning in state.in_doubt):
            label: Parts = [
                ("▲ ", "warn"),
                plural(others, "other learning" if shown else "learning"),
                " in doubt",
            ]
            rows.append(ListRow("in doubt", label, RunAction("review")))
        if places:
            rows.append(_section("places", "Where you were", list(map(_place_row, places[:most]))))
        links = [_link(view, "routes", "Browse the routes"), _link(view, "rooms", "See the map of the rooms")]
        about = _section("about", f"About {state.name}", [])._replace(
            children=self._about, open=self._is_new and state.files <= _MOST_FILES
        )
        return [*rows, _section("explore", "Explore", links), about]

    def follow_state(self, *, always: bool = False) -> None:
        """Review the branch again if a file or a learning has changed. Clearing the box is no reason to."""
        state = self._view.state
        inputs = state.version, state.learnings
        if state.checked and not state.scanning and (always or inputs != self._reviewed):
            self._reviewed = inputs
            self._read_branch()

    @latest
    async def _read_branch(self) -> None:
        review: Review | None = None
        for range in (None, "HEAD"):  # without a default branch, there is still uncommitted work
            with suppress(PalaceError), self._view.services.monitor.doing("Reading your changes"):
                review = review or await in_thread(self._view.palace.review, range, refresh=False)
        self.review = review
        self.post_message(self.Changed())

    @latest
    async def _read_orientation(self) -> None:
        await asyncio.sleep(_REST)
        if not self._view.main.marks:  # or else hits have taken the start page's place
            with self._view.services.monitor.doing("Looking around"):
                self._orientation = await in_thread(self._view.palace.orientation, refresh=False)
            self.post_message(self.Changed())

    def _about(self) -> list[ListRow]:
        """Return the rows of the project's overview, or a placeholder while it is first being read."""
        if self._orientation is None:
            if self._view.state.checked and not self._view.state.scanning:
                self._read_orientation()
            return [note_row("Looking around…")]
        report = orientation_report(self._orientation)
        rows = [note_row(report.heading.text())] if report.heading else []
        for section in report.sections:
            listed = [
                ListRow((section.key, row.text()), [row.text("name")], row.location, marks(row)[:-1])
                if row.location
                else note_row(row.text())
                for row in section.rows
            ]
            group = group_row(section.key, section.title, listed, "muted", open=len(listed) <= _MOST_OPEN)
            rows += listed if section.key == "stack" else [group._replace(aside=[(section.tally, "muted")])]
        return rows


def guide(view: View) -> list[Parts]:
    """Return the state of the index, and what the search box takes."""
    state, keymap = view.state, view.services.keymap
    if state.failure:
        return [[(state.failure, "bad")]]
    if state.scanning or not state.checked:
        status: Parts = [("Indexing. You can search already.", "muted")]
    elif not state.files:
        status = [("There are no files here yet. Add one, and it is indexed at once.", "muted")]
    else:
        active = sum(not learning.retired for learning in state.learnings)
        counts = plural(state.files, "file"), plural(len(state.rooms), "room"), plural(active, "learning")
        status = joined(*((count, "muted") for count in counts))
    steps = [
        *_GUIDE,
        (keymap.key("jump", typing=True), "go to a file or a symbol"),
        (keymap.key("palette"), "run any command"),
    ]
    return [
        [("◆ ", "accent"), ("Mind Palace", "bold")],
        status,
        [],
        *([(key.rjust(6), "accent"), (f"  {step}".ljust(_WIDTH - 6), "")] for key, step in steps),
    ]


def _work(review: Review, most: int) -> ListRow:
    rows: list[ListRow] = []
    for section in review_report(review).sections:
        if section.key in _FROM_REVIEW and not section.folded:
            rows += map(list_row, section.rows[:most])
    everything = [(f"Review all of it: {plural(len(review.changed), 'file')}", "accent")]
    rows = [*rows[: most + most // 2], ListRow("changes", everything, ChangeRange())]
    doubts = len(review.learnings) + len(review.docs)
    aside = [(f"▲ {doubts} in doubt" if doubts else "", "warn")]
    return group_row("work", review.range[:1].upper() + review.range[1:], rows)._replace(aside=aside)


def _section(key: str, title: str, rows: list[ListRow]) -> ListRow:
    return group_row(key, title, rows)._replace(aside=())


def _place_row(visited: VisitedPlace) -> ListRow:
    at = visited.location
    label = [*named(at.symbol), GAP] if at.symbol else []
    where = place(at.path, at.line, style="muted" if at.symbol else "")
    return ListRow(("place", at[:2]), [*label, *where], at, [(ago(visited.seconds), "muted")])


def _link(view: View, action: str, words: str) -> ListRow:
    keymap = view.services.keymap
    return ListRow(
        action, [words], RunAction(action), [(f"{keymap.key('back')} {keymap.key(action)}", "accent")]
    )
