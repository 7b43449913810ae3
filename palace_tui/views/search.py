"""Search: hits as you type, beside their code and what is known about it. With no query, the start page."""

import asyncio
from collections.abc import Collection, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from palace_core import ChangedFile, ChangedSymbol, Hit, SearchResult
from palace_core.errors import InputError, PalaceError
from palace_core.location import Location, as_request
from palace_core.text import one_line, plural
from palace_tui.dialogs.form import Field, Form
from palace_tui.dialogs.pack import PackReader
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.messages import RunAction, Visit
from palace_tui.pages.cards import learning_row
from palace_tui.pages.changed_symbol import symbol_page
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.subjects import ChangeRange, Reading, SearchRequest, TraceRequest, subject_of
from palace_tui.views import hits, start
from palace_tui.views.base import View
from palace_tui.views.notes import Notes
from palace_tui.views.trace import trace_start
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.page import Page, paragraphs, text_line
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest

_FEWEST, _MORE = 10, 40  # hits: at first, and for each request for more
_REST = 0.3  # seconds without a key before slower work starts
_TITLES = {"words": "Search", "exact": "Find exact text", "regex": "Find a regular expression"}
_PLACEHOLDER = "Ask in words, name a symbol, or paste a URL, a label or a traceback"


class SearchView(View):
    section = "Search"
    BINDINGS = bindings(section)

    def __init__(self, services: Services, query: str) -> None:
        super().__init__(services)
        self.box = LineInput(query, _PLACEHOLDER, id="query")
        self.report = Page(id="report")
        self.main = ListPane("Results", id="results", stack_below=72)
        self.score = Page(id="score")
        self.notes: Notes = Notes(services)
        self.score.display = self.report.display = self.report.can_focus = False
        self.by_room = False
        self._box_title = ""
        self._has_model = services.palace.settings().model != "off"
        self._columns = Container(classes="split")  # a class changed here spares restyling the box
        self.request = SearchRequest(one_line(query))
        self.result: SearchResult | None = None
        self._answered = SearchRequest()
        self.start = start.StartPage(self)
        self._has_moved = False  # until then, the start page's cursor stays on whatever comes first
        self.last_focus = self.box

    def compose(self) -> ComposeResult:
        yield self.box
        yield self.report
        yield self.start
        with self._columns:
            yield self.main
            yield Container(self.preview, self.score, self.notes, classes="second")

    @property
    def subject(self) -> SearchRequest:
        return self.request

    def open(self, subject: object) -> None:
        assert isinstance(subject, SearchRequest)
        self.ask(**subject._asdict())
        self.focus_on(self.main if subject.query else self.box)

    def on_show(self) -> None:
        if not self.request.query:  # a commit changes what the branch holds without changing any file
            self.start.follow_state(always=True)

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, state.learnings, bool(state.scanning), bool(state.checked)

    def reload(self) -> None:
        self._search()

    def ask(self, **changes: object) -> None:
        """Change the request, and search."""
        request = self.request._replace(**{"extra": 0, **changes})  # type: ignore[arg-type]
        if request != self.request:
            self.request, self.main.wanted = request, None
            if self.box.value != request.query:
                self.box.fill(request.query)
            if request.query.strip() and self.state.stale:
                self.services.monitor.heal()
            self._search()

    def on_input_changed(self) -> None:
        if self.box.value != self.request.query:
            self.ask(query=self.box.value)

    def on_line_input_pasted(self) -> None:
        if self.request.mode == "words":
            self._trace_query(is_paste=True)

    def on_pane_moved(self) -> None:
        self._has_moved = True

    def location_of(self, item: object) -> Location | None:
        if isinstance(item, Hit):
            return Location.at(item.path, item.line, symbol=item.symbol)
        return super().location_of(item)

    def show_selected(self) -> None:
        if self.main.always_active != (self.last_focus is self.box):
            self.main.always_active = not self.main.always_active
            self.main.refresh()
        hit, item, result = self.main.item, self.item, self.result
        self.notes.first = [
            learning_row(learning)
            for learning in (result.learnings if result else ())
            if not learning.anchors
        ]
        if isinstance(item, ChangedSymbol) and self.start.review:
            page = partial(symbol_page, self.palace, self.start.review, item)
            self.preview.show_slow_page(item.path, page, (item.path, item.name))
        elif not self.preview_selection(result.spans if result else None):
            action = "to trace it." if isinstance(item, TraceRequest) else "to see them."
            self.preview.show_nothing(
                *([self.press("open", action)] if result else start.guide(self)), title=""
            )
        if self.score.display:
            if isinstance(hit, Hit):
                self.score.show(hits.score_lines(hit))
                self.score.set_title(f"Why rank {hit.rank}", f"score {hit.score:.2f}")
            else:
                self.score.show([text_line(("Select a hit.", "muted"))])
                self.score.set_title("Score")

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.box:
            if self.result and self.main.rows:
                return (
                    "down",
                    "open:results",
                    "trace",
                    "exact",
                    "regex",
                    "scope",
                    "jump",
                    "edit",
                    "copy",
                    "pack",
                )
            return (
                "down",
                "open",
                "back:leave the box",
                "jump",
                "earlier",
                "exact",
                "regex",
                "scope",
                "report",
            )
        if self.last_focus is self.preview.code:
            return self.code_hints()
        if not (self.location and self.result):
            return self.note_hints() or ("open", "find", "jump", "session", "earlier", "theme", "quit")
        order = "flat:by rank" if self.by_room else "flat"
        return self.note_hints() or ("find", "open:code", *self.code_hints(), order, "room", "why", "pack")

    def step_back(self) -> bool:
        if self.last_focus is not self.box:
            return super().step_back()
        self.focus_on(self.main)
        return True

    def keep_query(self) -> None:
        """Add the query to the earlier ones. It counts as asked once something is done with its answer."""
        if query := self.request.query.strip():
            self.services.recorder.searched(query)

    def action_open(self) -> None:
        self.keep_query()
        result, item, row = self.result, self.item, self.main.row
        in_list = self.pane is self.main
        if in_list and self._is_request and (self.last_focus is self.box or isinstance(item, TraceRequest)):
            self.post_message(Visit(TraceRequest(self.request.query.strip())))
        elif result and result.suggestions and not result.hits and self._answered == self.request:
            self.ask(query=hits.corrected(self.request.query, result))
        elif self.last_focus is self.box and self.request.query.strip():
            self.focus_on(self.main)
        elif in_list and item == hits.MORE:
            self.main.move(-1)
            self.ask(extra=self.request.extra + _MORE)
        elif in_list and isinstance(item, RunAction):
            self.post_message(RunAction(item.action))
        elif in_list and isinstance(item, ChangeRange | Location):
            self.post_message(Visit(Reading(item) if isinstance(item, Location) else item))
        elif in_list and row and isinstance(item, ChangedSymbol | ChangedFile):
            self.post_message(Visit(ChangeRange(), row.key))
        else:
            super().action_open()

    def intercept(self, action: str) -> bool:
        """Handle `trace` in the search box by tracing the typed text. Return whether it was handled."""
        if action == "trace" and self.last_focus is self.box and self.request.query.strip():
            self._trace_query(is_paste=False)
            return True
        return False

    def action_exact(self) -> None:
        self.ask(mode="words" if self.request.mode == "exact" else "exact")

    def action_regex(self) -> None:
        self.ask(mode="words" if self.request.mode == "regex" else "regex")

    def action_flat(self) -> None:
        self.by_room = not self.by_room
        self._show()
        self.selection_changed()

    def action_report(self) -> None:
        field = Field("A question, a bug report or a stack trace", self.request.text, long=True)
        form = Form("Search", [field], str.strip, lambda text: self.ask(query=one_line(text), mode="words"))
        self.app.push_screen(form.add_class("-roomy"))

    @latest
    async def action_scope(self) -> None:
        everywhere = self.result
        if everywhere and self.request.room:
            everywhere = await in_thread(hits.search, self.palace, self.request._replace(room=None), _FEWEST)
        rows = hits.room_rows(everywhere, self.state, self.request.room)
        choices = [Choice(row.item, row.label, row.aside) for row in rows]
        self.app.push_screen(
            Picker("Search in", choices, lambda room: self.ask(room=room), self.request.room)
        )

    def action_why(self) -> None:
        self.score.display = not self.score.display
        self.set_class(self.score.display, "-score")
        self.show_selected()

    def match_lines(self) -> Collection[int]:
        hit = self.item
        return {hit.line, *(place.line for place in hit.places)} if isinstance(hit, Hit) else ()

    @latest
    async def action_earlier(self) -> None:
        queries = await in_thread(self.services.recorder.earlier_queries)
        if not queries:
            raise InputError("There are no earlier queries. One is kept when you open or use a hit.")
        choices = [Choice(query, [query]) for query in queries]
        self.app.push_screen(Picker("Earlier queries", choices, lambda query: self.ask(query=query)))

    def action_pack(self) -> None:
        if not self.request.text.strip():
            raise InputError("Type a query first, to gather a context pack for it.")
        self.keep_query()
        self.app.push_screen(PackReader(partial(self.palace.context, self.request.terms.words.strip())))

    @property
    def _is_request(self) -> bool:
        return self.request.mode == "words" and as_request(self.request.query) is not None

    @latest
    async def _trace_query(self, *, is_paste: bool) -> None:
        request = self.request
        with self.services.monitor.doing("Tracing"):
            start = await in_thread(trace_start, self.palace, request.terms.words.strip(), is_paste)
        if request != self.request or not self.is_in_front:
            return
        if start:
            self.post_message(Visit(TraceRequest(start)))
        elif not is_paste:
            self.post_message(Visit(TraceRequest(subject_of(self.selected_code()))))

    @latest
    async def _search(self) -> None:
        """Search by words and show the hits, then rerank them by meaning once typing has paused."""
        request, terms, problem = self.request, self.request.terms, ""
        limit = max(_FEWEST, self.app.size.height // 3) + request.extra  # each hit adds to the wait
        title = one_line(f"{_TITLES[request.mode]} in {terms.room or 'all rooms'}")
        if title != self._box_title:  # setting the same one would cost each key a frame
            self._box_title, self.box.border_title = title, Content(title)
        self._show_report(request.text)
        if request[:3] == self._answered[:3] and self.result and self.result.meaning:
            self._rerank(request, limit)  # hits by words in between would make the list flicker
            return
        found = None
        try:
            if terms.words.strip():
                with self.services.monitor.doing("Searching"):
                    found = await in_thread(hits.search, self.palace, request, limit)
            elif request.query.strip():
                problem = "Add the words to look for."
        except PalaceError as error:
            problem = str(error)
        self._take(request, found, problem)
        if not request.query:
            self.start.follow_state()
        elif found and not found.exact and len(terms.words.split()) > 1 and self._has_model:
            await asyncio.sleep(_REST)
            self._rerank(request, limit)

    @latest
    async def _rerank(self, request: SearchRequest, limit: int) -> None:
        found = await in_thread(hits.search, self.palace, request, limit, meaning=True)
        if request == self.request and found != self.result:
            self._take(request, found)

    def _take(self, request: SearchRequest, found: SearchResult | None, problem: str = "") -> None:
        # A cursor that was left on the best hit stays there while the index fills or the model reranks.
        is_provisional = self.result and (not self.result.index.complete or self.last_focus is self.box)
        at_best = isinstance(self.main.item, Hit) and self.main.item.rank == 1 and not self.main.folds
        reset = request[:3] != self._answered[:3] or bool(is_provisional and at_best)
        self.result, self._answered = found, request
        if reset and self.main.wanted is None:
            self.main.folds.clear()
        self._show(reset=reset, problem=problem)
        self.call_after_refresh(self.selection_changed)  # colouring the preview would delay the hits

    def on_start_page_changed(self) -> None:
        if not self.request.query:
            self._show()
            self.selection_changed()

    def _show(self, *, reset: bool = False, problem: str = "") -> None:
        result, rows = self.result, []
        self.main.marks = result.spans if result else None
        if result:
            rows = hits.hit_rows(result, self.state, by_room=self.by_room)
            if self._is_request:
                request = TraceRequest(result.query.strip())
                rows.insert(0, ListRow("trace", [("→ Trace this request", "bold accent")], request))
        elif not problem:
            rows, reset = self.start.rows(), reset or not self._has_moved
        self.main.show(rows, reset=reset)
        if problem:
            self.main.set_placeholder([(problem, "warn")])
        elif not rows:
            self.main.set_placeholder(
                *(hits.nothing_found(self, result, self.request) if result else start.guide(self))
            )
        self.main.set_title(
            "" if not rows else f"Results by {'room' if self.by_room else 'rank'}" if result else "Start"
        )
        self.box.border_subtitle = hits.summary(result) if result else None
        self._columns.set_class(not rows, "-blank")
        self._columns.set_class(bool(rows) and not result, "-start")

    def _show_report(self, query: str) -> None:
        """Show a query of many lines whole, under the box."""
        lines = paragraphs(query, "muted") if "\n" in query else []
        self.report.display = bool(lines)
        if lines:
            self.report.show(lines)
            self.report.set_title(plural(len(lines), "line"), f"{self.key('report')} edit")
