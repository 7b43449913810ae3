"""Search: hits as you type, by room, beside their code and what has been learned about it."""

import asyncio
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from palace_core import Hit, Learning, Mention, SearchResult, SymbolReport
from palace_core.errors import InputError, NotFoundError, PalaceError
from palace_core.location import Location
from palace_core.present.code import line_row, use_total
from palace_core.text import one_line, plural
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.pack import PackReader
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.pages.cards import learning_row
from palace_tui.pages.reports import list_row
from palace_tui.queries import earlier_queries, remember_query
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.runs import Marks
from palace_tui.views import hits
from palace_tui.views.actions import ActionView
from palace_tui.views.welcome import nothing_found, welcome
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.page import Page, paragraphs, text_line
from palace_tui.widgets.rows import ListPane
from palace_tui.workers import change, in_thread, latest

_FEWEST, _MORE = 10, 40  # hits: at first, and for each request for more
_MOST_DOCS = 3
_SHORT = 32  # rows of a screen that has no room for headings among the hits
_REST = 0.3  # seconds on a hit before the docs that name it are looked for
_TITLES = {"words": "Search", "exact": "Find exact text", "regex": "Find a regular expression"}


class SearchRequest(NamedTuple):
    query: str = ""
    room: str | None = None
    mode: str = "words"  # or `exact`, or `regex`
    extra: int = 0  # hits beyond the first screenful

    @property
    def text(self) -> str:
        """The query with the line breaks of a paste, which the box shows as stand-ins."""
        return self.query.replace(one_line("\n"), "\n")


class SearchView(ActionView):
    section = "Search"
    BINDINGS = bindings(section)

    def __init__(self, services: Services, query: str) -> None:
        super().__init__(services)
        self.box = LineInput(query, "Ask in words, or name a symbol or a file", id="query")
        self.report = Page(id="report")
        self.main = ListPane("Results", id="results", stack_below=72)
        self.why = Page(id="why")
        self.related = ListPane(
            "Learnings and docs", id="related", classes="secondary", stack_below=999, wrap=3
        )
        self.why.display = self.report.display = self.report.can_focus = False
        self.flat = False
        self._headings = True
        self._mentions: tuple[Location | None, Sequence[Mention]] = None, ()
        self._columns = Container(classes="split")  # a class changed here spares restyling the box
        self.request = SearchRequest(one_line(query))
        self.result: SearchResult | None = None
        self._everywhere: SearchResult | None = None
        self._answered = SearchRequest()
        self._uses: tuple[SymbolReport, object] | None = None  # with the row to go back to
        self.last_focus = self.box

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.report
        with self._columns:
            yield self.main
            yield Container(self.preview, self.why, self.related, classes="second")

    def on_resize(self) -> None:
        if self._headings != (self.app.size.height >= _SHORT):
            self._headings = not self._headings
            if self.result and not self._uses:
                self._show()

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.learnings, bool(state.scanning), bool(state.checked)

    def reload(self) -> None:
        self._search()

    def ask(self, **changes: object) -> None:
        """Change the request, and search."""
        request = self.request._replace(**{"extra": 0, **changes})  # type: ignore[arg-type]
        if request != self.request or self._uses:
            self.request, self._uses = request, None
            if self.box.value != request.query:
                self.box.fill(request.query)
            if request.query.strip() and self.state.stale:
                self.services.monitor.heal()
            self._search()

    def on_input_changed(self) -> None:
        if self.box.value != self.request.query:
            self.ask(query=self.box.value)

    def show_uses(self, report: SymbolReport) -> None:
        self._uses = report, self._uses[1] if self._uses else self.main.row and self.main.row.key
        self.main.marks = None
        self.main.show(hits.use_rows(report), reset=True)
        self.main.set_title(f"Uses of {_bare_name(report)}", use_total(report))
        self._columns.remove_class("-blank")
        self.focus_on(self.main)
        self.selection_changed()

    def location_of(self, item: object) -> Location | None:
        return (
            Location.at(item.path, item.line, symbol=item.symbol)
            if isinstance(item, Hit)
            else super().location_of(item)
        )

    @property
    def item(self) -> object:
        return self.related.item if self.current_list is self.related else self.main.item

    def show_selected(self) -> None:
        if self.main.always_active != (self.last_focus is self.box):
            self.main.always_active = not self.main.always_active
            self.main.refresh()
        hit, location = self.main.item, self.location_of(self.main.item)
        self._show_related(location)
        if location and location != self._mentions[0]:
            self._find_mentions(location)
        if isinstance(self.item, Learning):
            self.preview.show_learning(self.item)
        elif self.current_list is self.related and isinstance(self.item, Location):
            self.preview.show_code(self.item)
        elif location:
            self.preview.show_code(location, self._marks())
        else:
            self.preview.show_nothing(self.press("open", "to see them.") if self.main.row else [])
        if self.why.display:
            self.why.show(
                hits.reasons(hit) if isinstance(hit, Hit) else [text_line(("Select a hit.", "muted"))]
            )
            titles = (
                (f"Why rank {hit.rank}", f"score {hit.score:.2f}") if isinstance(hit, Hit) else ("Why", "")
            )
            self.why.set_title(*titles)

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.box:
            if self.main.rows:
                return ("down", "open:results", "exact", "regex", "scope", "jump", "edit", "copy", "pack")
            return ("back:leave the box", "exact", "regex", "scope", "jump", "report", "earlier")
        if self.last_focus is self.preview.code:
            return self.code_hints()
        if not self.location:
            return self.learning_hints() or ("find", "scope", "earlier", "next_pane", "theme", "quit")
        back = ("back",) if self._uses else ()
        return self.learning_hints() or (
            *back,
            "find",
            "open:preview",
            "flat:by room" if self.flat else "flat:by rank",
            *self.code_hints(),
            "room",
            "why",
            "fold",
            "pack",
        )

    def step_back(self) -> bool:
        if self.last_focus is self.box:
            self.focus_on(self.main)
        elif super().step_back():
            pass
        elif self._uses:
            key, self._uses = self._uses[1], None
            self._show()
            self.main.select(key)
            self.selection_changed()
        else:
            return False
        return True

    def selected_code(self) -> Location:
        self.remember()
        return super().selected_code()

    @change
    async def remember(self) -> None:
        """Add the query to the earlier ones. It counts as asked once something is done with its answer."""
        if query := self.request.query.strip():
            with suppress(OSError, PalaceError):  # a folder that cannot be written costs only that list
                await in_thread(remember_query, self.palace.root, query)

    def action_open(self) -> None:
        self.remember()
        if (
            self.result
            and self.result.suggestions
            and not self.result.hits
            and self._answered == self.request
        ):
            self.ask(query=hits.corrected(self.result))
        elif self.last_focus is self.box:
            self.focus_on(self.main if self.request.query.strip() else self.box)
        elif self.item == hits.MORE:
            self.main.move(-1)
            self.ask(extra=self.request.extra + _MORE)
        else:
            super().action_open()

    def action_exact(self) -> None:
        self.ask(mode="words" if self.request.mode == "exact" else "exact")

    def action_regex(self) -> None:
        self.ask(mode="words" if self.request.mode == "regex" else "regex")

    def action_flat(self) -> None:
        self.flat = not self.flat
        if not self._uses:
            self._show()
        self.selection_changed()

    def action_report(self) -> None:
        field = Field("A question, a bug report or a stack trace", self.request.text, long=True)
        form = Form("Search", [field], str.strip, lambda text: self.ask(query=one_line(text), mode="words"))
        self.app.push_screen(form.add_class("-roomy"))

    def action_definition(self) -> None:
        self.remember()
        super().action_definition()

    def action_scope(self) -> None:
        rows = hits.room_rows(self._everywhere, self.state, self.request.room)
        choices = [Choice(row.item, row.label, row.aside) for row in rows]
        self.app.push_screen(
            Picker("Search in", choices, lambda room: self.ask(room=room), self.request.room)
        )

    def action_why(self) -> None:
        self.why.display = not self.why.display
        self.set_class(self.why.display, "-why")
        self.show_selected()

    def match_lines(self) -> Collection[int]:
        hit = self.item
        return {hit.line, *(place.line for place in hit.places)} if isinstance(hit, Hit) else ()

    @latest
    async def action_earlier(self) -> None:
        queries = await in_thread(earlier_queries, self.palace.root)
        if not queries:
            raise InputError("There are no earlier queries. One is kept when you open or use a hit.")
        choices = [Choice(query, [query]) for query in queries]
        self.app.push_screen(Picker("Earlier queries", choices, lambda query: self.ask(query=query)))

    def action_pack(self) -> None:
        if not self.request.text.strip():
            raise InputError("Type a query first: the pack is gathered for it.")
        self.remember()
        self.app.push_screen(PackReader(partial(self.palace.context, self.request.text.strip())))

    @latest
    async def _search(self) -> None:
        request, problem = self.request, ""
        screenful = max(_FEWEST, self.app.size.height // 3)  # each hit adds to the wait
        self.box.border_title = Content(one_line(f"{_TITLES[request.mode]} in {request.room or 'all rooms'}"))
        self._show_report(request.text)
        regex = request.mode == "regex"
        search = partial(
            self.palace.search,
            request.text,
            exact=request.mode == "exact",
            regex=regex,
            ignore_case=regex and not re.search(r"(?<!\\)[A-Z]", request.text),
            refresh=False,
        )
        found = everywhere = None
        try:
            if request.text.strip():
                with self.services.monitor.doing("Searching"):
                    found = await in_thread(search, room=request.room, limit=screenful + request.extra)
                    everywhere = await in_thread(search, limit=screenful) if request.room else found
        except PalaceError as error:
            problem = str(error)
        # While the index fills, a cursor that was left on the best hit stays on the best hit.
        provisional = self.result and not self.result.index.complete
        at_best = isinstance(self.main.item, Hit) and self.main.item.rank == 1 and not self.main.folds
        reset = request[:3] != self._answered[:3] or bool(provisional and at_best)
        self.result, self._everywhere, self._answered = found, everywhere, request
        if reset:
            self.main.folds.clear()
        if not self._uses:
            self._show(reset=reset, problem=problem)
        self.call_after_refresh(self.selection_changed)  # colouring the preview would delay the hits

    def _show(self, *, reset: bool = False, problem: str = "") -> None:
        result, state = self.result, self.state
        self.main.marks = self._marks()
        rows = hits.hit_rows(result, state, flat=self.flat, headings=self._headings) if result else []
        self.main.show(rows, reset=reset)
        if problem:
            self.main.set_placeholder([(problem, "warn")])
        elif not self.main.rows:
            self.main.set_placeholder(
                *(nothing_found(self, result, self.request.room) if result else welcome(self))
            )
        self.main.set_title(f"Results by {'rank' if self.flat else 'room'}" if rows else "")
        self.box.border_subtitle = hits.summary(result) if result else None
        self._columns.set_class(not self.main.rows, "-blank")

    def _show_report(self, query: str) -> None:
        """Show a query of many lines whole, under the box."""
        lines = paragraphs(query, "muted") if "\n" in query else []
        self.report.display = bool(lines)
        if lines:
            self.report.show(lines)
            self.report.set_title(plural(len(lines), "line"), f"{self.key('report')} edit")

    @latest
    async def _find_mentions(self, location: Location) -> None:
        def read() -> list[Mention]:
            named = (
                self.palace.mentions(location.path, location.symbol, refresh=False) if location.symbol else ()
            )
            return list(dict.fromkeys([*named, *self.palace.mentions(location.path, refresh=False)]))

        await asyncio.sleep(_REST)  # so that typing never waits for this
        with suppress(NotFoundError):  # the preview says that the file is gone
            self._mentions = location, await in_thread(read)
        if location == self.location_of(self.main.item):
            self._show_related(location)

    def _show_related(self, location: Location | None) -> None:
        """Show the learnings on the hit's lines, on its file and on the query, and then its docs."""
        state, line = self.state, (location and location.line) or 0
        own = state.learnings_in(location.path) if location else []
        own.sort(key=lambda learning: learning.verdict != "drifted")
        own.sort(
            key=lambda learning: (
                not any((at.line_start or 0) <= line <= (at.line_end or 0) for at in learning.anchors)
            )
        )
        matching = (
            [learning for learning in self.result.learnings if not learning.anchors]
            if self.result and not self._uses
            else []
        )
        rows = [learning_row(learning) for learning in (*own, *matching)]
        if location == self._mentions[0]:
            rows += [list_row(line_row(mention)) for mention in self._mentions[1][:_MOST_DOCS]]
        self.related.show(rows, reset=rows != self.related.rows and self.current_list is not self.related)
        self.related.set_class(not rows, "-empty")
        self.related.can_focus = bool(rows)
        self.related.set_placeholder(
            [
                ("None on this file yet. Press ", "muted"),
                (self.key("note"), "accent"),
                (" to note one.", "muted"),
            ]
        )

    def _marks(self) -> Marks | None:
        if self._uses:
            report = self._uses[0]
            return SearchResult(_bare_name(report), (), report.index, exact=True).spans
        return self.result.spans if self.result else None


def _bare_name(report: SymbolReport) -> str:
    return report.definitions[0].symbol.name if report.definitions else report.name
