"""Search: hits as you type, by room, beside their code and what has been learned about it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from palace_core import Hit, Learning, SearchResult, SymbolReport
from palace_core.errors import InputError, PalaceError
from palace_core.location import Location
from palace_core.text import one_line, plural, shorten
from palace_tui.cards import learning_row
from palace_tui.clipboard import copy
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.keys import bindings
from palace_tui.queries import earlier_queries, remember_query
from palace_tui.runs import Marks
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.views import hits
from palace_tui.views.actions import CODE_HINTS, ActionView
from palace_tui.views.welcome import nothing_found, welcome
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.page import Page, text_line
from palace_tui.widgets.rows import ListPane
from palace_tui.workers import change, in_thread, latest

_FEWEST, _MORE = 10, 40  # hits: at first, and for each request for more


class Request(NamedTuple):
    query: str = ""
    room: str | None = None
    exact: bool = False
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
        self.rooms = ListPane("Rooms", id="scopes")
        self.main = ListPane("Results", id="results", stack_below=72)
        self.why = Page(id="why")
        self.related = ListPane("Learnings", id="related", classes="secondary", stack_below=999, wrap=3)
        self.why.display = False
        self._columns = Container(classes="columns")  # a class changed here spares restyling the box
        self.request = Request(one_line(query))
        self.result: SearchResult | None = None
        self._everywhere: SearchResult | None = None
        self._answered = Request()
        self._uses: tuple[SymbolReport, object] | None = None  # with the row to go back to
        self.last_focus = self.box

    def compose(self) -> ComposeResult:
        yield self.box
        with self._columns:
            yield self.rooms
            with Container(classes="split"):
                yield self.main
                yield Container(self.preview, self.why, self.related, classes="second")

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
        count = len(report.uses) + len(report.test_uses)
        self.main.set_title(f"Uses of {_bare_name(report)}", plural(count, "use") + " or more" * report.more)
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
        if self.current_list is self.rooms and self.rooms.item != self.request.room:
            self.ask(room=self.rooms.item)
        hit, location = self.main.item, self.location_of(self.main.item)
        self._show_related(location)
        if isinstance(self.item, Learning):
            self.preview.show_learning(self.item)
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
                return ("down", "open:results", "edit", "copy", "exact", "scope", "earlier", "pack")
            return ("back:leave the box", "exact", "scope", "earlier")
        if self.last_focus is self.preview.code:
            return (*CODE_HINTS, "next_match", "zoom", "back")
        if not self.location:
            return self.learning_hints() or ("find", "scope", "earlier", "next_pane", "theme", "quit")
        back = ("back",) if self._uses else ()
        return self.learning_hints() or (
            *back,
            "find",
            "open:preview",
            *CODE_HINTS,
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
        elif self.last_focus is self.box or self.last_focus is self.rooms:
            self.focus_on(self.main if self.request.query.strip() else self.box)
        elif self.item == hits.MORE:
            self.main.move(-1)
            self.ask(extra=self.request.extra + _MORE)
        else:
            super().action_open()

    def action_exact(self) -> None:
        self.ask(exact=not self.request.exact)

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

    def action_next_match(self, step: int = 1) -> None:
        hit, here = self.main.item, self.preview.location
        if not (isinstance(hit, Hit) and here and here.line):
            raise InputError("Select a hit first.")
        lines = sorted({hit.line, *(place.line for place in hit.places)})[::step]
        self.preview.code.go(next((line for line in lines if (line - here.line) * step > 0), lines[0]))

    def action_previous_match(self) -> None:
        self.action_next_match(-1)

    @latest
    async def action_earlier(self) -> None:
        queries = await in_thread(earlier_queries, self.palace.root)
        if not queries:
            raise InputError("There are no earlier queries. One is kept when you open or use a hit.")
        choices = [Choice(query, [query]) for query in queries]
        self.app.push_screen(Picker("Earlier queries", choices, lambda query: self.ask(query=query)))

    @latest
    async def action_pack(self) -> None:
        if not self.request.text.strip():
            raise InputError("Type a query first: the pack is gathered for it.")
        self.remember()
        pack = await in_thread(self.palace.context, self.request.text.strip())
        lines = plural(pack.markdown.count("\n"), "line")
        copy(self, pack.markdown, f"A context pack for “{shorten(self.request.query, 60)}”, {lines}")

    @latest
    async def _search(self) -> None:
        request, problem = self.request, ""
        screenful = max(_FEWEST, self.app.size.height // 3)  # each hit adds to the wait
        mode = "Find exact text" if request.exact else "Search"
        self.box.border_title = Content(one_line(f"{mode} in {request.room or 'all rooms'}"))
        search = partial(self.palace.search, request.text, exact=request.exact, refresh=False)
        found = everywhere = None
        try:
            if request.text.strip():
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
        self.rooms.show(hits.room_rows(self._everywhere, state, self.request.room))
        self.rooms.select(self.request.room)
        self.main.marks = self._marks()
        self.main.show(hits.hit_rows(result, state) if result else (), reset=reset)
        if problem:
            self.main.set_placeholder([(problem, "warn")])
        elif not self.main.rows:
            self.main.set_placeholder(
                *(nothing_found(self, result, self.request.room) if result else welcome(self))
            )
        self.main.set_title("Results" if result else "")
        self.box.border_subtitle = hits.summary(result) if result else None
        self._columns.set_class(not self.main.rows, "-blank")

    def _show_related(self, location: Location | None) -> None:
        """The learnings on the hit's lines, the rest of its file's, then those that match the query."""
        state, line = self.state, (location and location.line) or 0
        own = state.learnings_in(location.path) if location else []
        own.sort(key=lambda one: one.verdict != "drifted")
        own.sort(
            key=lambda one: not any((at.line_start or 0) <= line <= (at.line_end or 0) for at in one.anchors)
        )
        matching = (
            [one for one in self.result.learnings if not one.anchors]
            if self.result and not self._uses
            else []
        )
        rows = [learning_row(learning) for learning in (*own, *matching)]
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
