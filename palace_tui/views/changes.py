"""Changes: `palace review`, live. Each changed symbol stands beside its diff and what it affects."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from palace_core import ChangedSymbol, DocReference, ImpactReport, NamedRange, Review
from palace_core.errors import InputError, PalaceError
from palace_core.present.review import affected_report, review_report
from palace_core.record import replace
from palace_core.text import plural
from palace_tui.dialogs.pack import PackReader
from palace_tui.dialogs.picker import Choice, Picker, matching
from palace_tui.keys import bindings
from palace_tui.messages import Visit
from palace_tui.pages.changed_symbol import symbol_page
from palace_tui.pages.reports import report_rows
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import ago, churn, joined
from palace_tui.styling.runs import Part, Parts
from palace_tui.subjects import ChangeRange
from palace_tui.views.base import View
from palace_tui.widgets.bars import Bar, Piece
from palace_tui.widgets.rows import ListPane
from palace_tui.workers import in_thread, latest

# Callers and unlinked lines are listed beside each changed symbol too.
_CLOSED_SECTIONS = ("callers", "unlinked", "already_drifted")
_RANGES = {
    "": "This branch, with uncommitted work",
    "HEAD": "Uncommitted work",
    "HEAD~1..HEAD": "The last commit",
    "HEAD~5..HEAD": "The last five commits",
    "@{upstream}": "What has not been pushed",
}


class ChangesView(View):
    section = "Changes"
    BINDINGS = bindings(section)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.summary = Bar(id="range")
        self.main = ListPane("Changes", id="changed")
        self.affected = ListPane("Affects", id="reach", classes="secondary")
        self.range = ""
        self.review: Review | None = None
        self._reviewed: object = None  # what the review was last asked for
        self._waiting: set[str] = set()  # the learnings that were in doubt by then
        self._problem = ""
        self._is_outdated = False  # whether files have changed since the review that is shown
        self._about: object = None  # the symbol that `affected` is about
        self._impacts: dict[ChangedSymbol, ImpactReport | None] = {}

    def compose(self) -> ComposeResult:
        yield self.summary
        with Container(classes="split"):
            yield self.main
            yield Container(self.preview, self.affected, classes="second")

    @property
    def subject(self) -> ChangeRange:
        return ChangeRange(self.range)

    @property
    def label(self) -> str:
        return re.sub(r"^([0-9a-f]{7})[0-9a-f]*\^!$", r"commit \1", self.range) or self.section

    def open(self, subject: object) -> None:
        assert isinstance(subject, ChangeRange)
        if subject != self.subject:
            self.range, self.review, self._problem, self._reviewed = subject.range, None, "", None
            self.main.folds.clear()
            self.reload()
        self.focus_on(self.main)

    def on_show(self) -> None:
        """Reread the review when the view is shown, since a commit may have changed the range."""
        if self.review or self._problem:
            self._read()

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.stale, state.learnings, bool(state.checked), not state.scanning

    def reload(self) -> None:
        state = self.state
        wanted, waiting = (
            (self.range, state.version, state.stale),
            {learning.id for learning in state.in_doubt},
        )
        self._is_outdated |= bool(state.scanning) or wanted != self._reviewed
        # A learning that is confirmed keeps its row, so that the next key cannot land on another.
        if state.checked and not state.scanning and (self._is_outdated or waiting - self._waiting):
            self._reviewed = wanted
            self._waiting |= waiting
            self._read()
        self._show()

    def show_selected(self) -> None:
        symbol, review = self.main.item, self._current()
        rows = []
        if review and isinstance(symbol, ChangedSymbol):
            impact = self._impacts.get(symbol)
            rows = report_rows(affected_report(review, symbol, impact.tests if impact else ()))
            if symbol not in self._impacts:
                self._find_tests(symbol)
        self.affected.show(rows, reset=symbol != self._about)
        self.affected.display, self._about = bool(rows), symbol
        item = self.item
        if review and isinstance(item, ChangedSymbol):
            self.preview.show_slow_page(
                item.path, partial(symbol_page, self.palace, review, item), (item.path, item.name)
            )
        elif not self.preview_selection():
            self.preview.show_nothing(self.press("fold", "to unfold it."))

    def hints(self) -> Sequence[str]:
        if not self.main.rows:
            return "range", "find"
        if isinstance(self.item, DocReference):
            return *(("fix_doc",) if self.item.replacement else ()), "edit", "range"
        if self.last_focus is self.preview.code:
            return self.code_hints()
        affected = ("next_pane:affects",) if self.affected.display and self.current_list is self.main else ()
        code = self.code_hints()[:4] if self.location else ()
        return self.note_hints() or (
            "range:other branch or commit",
            *affected,
            *code,
            "scroll_down",
            "pack_changes",
        )

    def panes(self) -> list[Widget]:
        return sorted(super().panes(), key=lambda pane: not isinstance(pane, ListPane))

    def action_range(self) -> None:
        @cache
        def known() -> list[Choice]:
            usual = [Choice(range, [words], [(range, "muted")]) for range, words in _RANGES.items()]
            return [*usual, *map(_range_choice, self.palace.ranges())]

        def choices(typed: str) -> list[Choice]:
            own = [Choice(typed, [typed], [("as typed", "muted")])] if typed else []
            found = matching(known(), typed)
            return [*own, *found] if set(typed) & set("~^") or ".." in typed else [*found, *own]

        def chosen(range: str) -> None:
            self.post_message(Visit(ChangeRange(range)))

        placeholder = "Choose a branch or a commit, or type a range such as main...topic"
        self.app.push_screen(Picker("Review", choices, chosen, self.range, placeholder=placeholder))

    def action_pack_changes(self) -> None:
        if not (self.review and self.review.changed):
            raise InputError("There are no changes to gather a pack for.")
        self.app.push_screen(PackReader(partial(self.palace.context, diff=self.range or self.review.base)))

    def _current(self) -> Review | None:
        """Return the review with its learnings in their latest state."""
        review, current = self.review, self.state.current
        return review and replace(
            review, learnings=current(review.learnings), already_drifted=current(review.already_drifted)
        )

    @latest
    async def _read(self) -> None:
        try:
            with self.services.monitor.doing("Reviewing"):
                review = await in_thread(self.palace.review, self.range or None, refresh=False)
        except PalaceError as error:
            self.review, self._problem = None, str(error)
        else:
            if review != self.review:
                self._impacts.clear()
            self.review, self._problem = review, ""
        self._is_outdated = bool(self.state.scanning)
        self._show()
        self.selection_changed()

    @latest
    async def _find_tests(self, symbol: ChangedSymbol) -> None:
        """Find one changed symbol's tests, since the review lists only those of the whole range."""
        impact = None
        if symbol.name and symbol.change != "removed":
            with (
                suppress(PalaceError),
                self.services.monitor.doing("Finding tests"),
            ):  # it may have gone since
                impact = await in_thread(self.palace.impact, f"{symbol.path}::{symbol.name}", refresh=False)
        self._impacts[symbol] = impact
        if impact and self.main.item == symbol:
            self.selection_changed()

    def _show(self) -> None:
        review = self._current()
        rows = []
        if review and review.changed:
            rows = report_rows(review_report(review, detailed=True), closed=_CLOSED_SECTIONS)
        self.main.show(rows, reset=not self.main.rows)
        self.set_class(not rows, "-blank")
        title = review.range if review and not self.range else self.label
        self.summary.show([Piece([(f" {title}", "bold")], "range"), *_facts(review, self._is_outdated)])
        if self._problem:
            self.main.set_placeholder(
                [(self._problem, "warn")], [], self.press("range", "to choose a range.")
            )
        elif review and not self._is_outdated:
            self.main.set_placeholder(
                [("✓ ", "good"), ("Nothing has changed here", "bold")],
                [("Edits appear as you save them, with their callers and tests.", "muted")],
                [],
                self.press("range", "to review a branch or a commit."),
            )
        else:
            self.main.set_placeholder([("Reviewing…" if self.state.checked else "Indexing…", "muted")])


def _range_choice(named: NamedRange) -> Choice:
    label: Parts = [(named.name, "room" if named.kind == "branch" else "number"), f"  {named.subject}"]
    return Choice(named.range, label, [(f"{named.author}  {ago(named.date):>8}", "muted")], named.author)


def _facts(review: Review | None, is_outdated: bool) -> list[Piece]:
    if not (review and review.changed):
        return []
    symbols = review.symbols
    counts = joined(
        (plural(len(review.changed), "file"), "muted"),
        (plural(sum(bool(symbol.name) for symbol in symbols), "symbol"), "muted"),
    )
    doubts = sum(learning.verdict != "fresh" for learning in review.learnings) + len(review.docs)
    verdict: Part = (
        (f"  ▲ {doubts} in doubt", "warn") if doubts else ("  ✓ no learning or doc in doubt", "good")
    )
    if is_outdated:
        verdict = "  ○ out of date: reviewing again…", "muted"
    size = churn(sum(symbol.added for symbol in symbols), sum(symbol.removed for symbol in symbols))
    return [
        Piece(["  ", *counts], expendable=2),
        Piece(["  ", *size], expendable=3),
        Piece([verdict], expendable=1),
    ]
