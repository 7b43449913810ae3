"""Search: hits as you type, by room, beside their code and what has been learned about it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from palace_core import Hit, Learning, SearchResult
from palace_core.errors import InputError
from palace_core.text import one_line, plural
from palace_tui.cards import learning_row
from palace_tui.dialogs.picker import Choice, Picker
from palace_tui.queries import earlier_queries, remember_query
from palace_tui.runs import Marks
from palace_tui.spots import Spot
from palace_tui.views import hits
from palace_tui.views.base import CODE_HINTS, View
from palace_tui.views.welcome import nothing_found, welcome
from palace_tui.widgets.box import Box
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import Page, say
from palace_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from palace_core import SymbolReport
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing

_FEWEST, _MORE = 10, 40  # hits: at first, and for each request for more


class Question(NamedTuple):
    query: str = ""
    room: str | None = None
    exact: bool = False
    extra: int = 0  # hits beyond the first screenful


class SearchView(View):
    section = "Search"

    def __init__(self, bench: Workbench, query: str) -> None:
        super().__init__(bench)
        self.box = Box(query, "Ask in words, or name a symbol or a file", id="query")
        self.rooms = Rows("Rooms", id="scopes")
        self.main = Rows("Results", id="results", stack_below=72)
        self.why = Page(id="why")
        self.related = Rows("Learnings", id="related", classes="shy", stack_below=999, wrap=3)
        self.why.display = False
        self._columns = Group(classes="columns")  # a class changed here spares restyling the box
        self.question = Question(one_line(query))
        self.result: SearchResult | None = None
        self._everywhere: SearchResult | None = None
        self._answered = Question()
        self._uses: tuple[SymbolReport, object] | None = None  # with the row to go back to
        self._remembered = ""
        self.last_focus = self.box

    def compose(self) -> ComposeResult:
        yield self.box
        with self._columns:
            yield self.rooms
            with Group(classes="split"):
                yield self.main
                yield Group(self.preview, self.why, self.related, classes="second")

    def depends(self, standing: Standing) -> object:
        return standing.edition, standing.learnings, bool(standing.scanning), bool(standing.checked)

    def reload(self) -> None:
        self._search()

    def ask(self, **changes: object) -> None:
        """Change the question, and search."""
        question = self.question._replace(**{"extra": 0, **changes})  # type: ignore[arg-type]
        if question != self.question or self._uses:
            self.question, self._uses = question, None
            if self.box.value != question.query:
                self.box.fill(question.query)
            if question.query.strip() and self.bench.standing.stale:
                self.bench.live.heal()
            self._search()

    def on_input_changed(self) -> None:
        if self.box.value != self.question.query:
            self.ask(query=self.box.value)

    def show_uses(self, report: SymbolReport) -> None:
        self._uses = report, self._uses[1] if self._uses else self.main.row and self.main.row.key
        self.main.marks = None
        self.main.show(hits.use_rows(report), afresh=True)
        count = len(report.uses) + len(report.test_uses)
        self.main.entitle(f"Uses of {_bare_name(report)}", plural(count, "use") + " or more" * report.more)
        self._columns.remove_class("-blank")
        self.bench.focus_on(self.main)
        self.selection_changed()

    def spot_of(self, item: object) -> Spot | None:
        return Spot(item.path, item.line, item.symbol) if isinstance(item, Hit) else super().spot_of(item)

    @property
    def item(self) -> object:
        return self.related.item if self.current_list is self.related else self.main.item

    def show_selected(self) -> None:
        if self.main.lit != (self.last_focus is self.box):
            self.main.lit = not self.main.lit
            self.main.refresh()
        if self.current_list is self.rooms and self.rooms.item != self.question.room:
            self.ask(room=self.rooms.item)
        hit, spot = self.main.item, self.spot_of(self.main.item)
        self._show_related(spot)
        if isinstance(self.item, Learning):
            self.preview.show_learning(self.item)
        elif spot:
            self.preview.show_code(spot, self._marks())
        else:
            self.preview.show_nothing(["Press ", self.key("open"), " to see them."] if self.main.row else [])
        if self.why.display:
            self.why.show(hits.reasons(hit) if isinstance(hit, Hit) else [say(("Select a hit.", "muted"))])
            titles = (
                (f"Why rank {hit.rank}", f"score {hit.score:.2f}") if isinstance(hit, Hit) else ("Why", "")
            )
            self.why.entitle(*titles)

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.box:
            if self.main.rows:
                return ("down", "open:results", "edit", "copy", "exact", "scope", "earlier", "pack")
            return ("back:leave the box", "exact", "scope", "earlier")
        if self.last_focus is self.preview.code:
            return (*CODE_HINTS, "next_match", "zoom", "back")
        if not self.spot:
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
            self.bench.focus_on(self.main)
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

    def remember(self) -> None:
        """A query counts as asked once something is done with its answer."""
        query = self.question.query.strip()
        if query and query != self._remembered:
            self._remembered = query
            # A folder that cannot be written costs only the list of earlier queries.
            self.bench.jobs.change(lambda: remember_query(self.bench.palace.root, query), str, str)

    def do_open(self) -> None:
        self.remember()
        if (
            self.result
            and self.result.suggestions
            and not self.result.hits
            and self._answered == self.question
        ):
            self.ask(query=hits.corrected(self.result))
        elif self.last_focus is self.box or self.last_focus is self.rooms:
            self.bench.focus_on(self.main if self.question.query.strip() else self.box)
        elif self.item == hits.MORE:
            self.main.move(-1)
            self.ask(extra=self.question.extra + _MORE)
        else:
            super().do_open()

    def do_exact(self) -> None:
        self.ask(exact=not self.question.exact)

    def do_scope(self) -> None:
        rows = hits.room_rows(self._everywhere, self.bench.standing, self.question.room)
        choices = [Choice(row.item, row.label, row.aside) for row in rows]
        self.bench.push_screen(
            Picker("Search in", choices, lambda room: self.ask(room=room), self.question.room)
        )

    def do_why(self) -> None:
        self.why.display = not self.why.display
        self.set_class(self.why.display, "-why")
        self.show_selected()

    def do_next_match(self, step: int = 1) -> None:
        hit, here = self.main.item, self.preview.spot
        if not (isinstance(hit, Hit) and here and here.line):
            raise InputError("Select a hit first.")
        lines = sorted({hit.line, *(place.line for place in hit.places)})[::step]
        self.preview.code.go(next((line for line in lines if (line - here.line) * step > 0), lines[0]))

    def do_previous_match(self) -> None:
        self.do_next_match(-1)

    def do_earlier(self) -> None:
        def offer(queries: list[str]) -> None:
            if not queries:
                raise InputError("There are no earlier queries. One is kept when you open or use a hit.")
            choices = [Choice(query, [query]) for query in queries]
            self.bench.push_screen(Picker("Earlier queries", choices, lambda query: self.ask(query=query)))

        self.bench.jobs.ask("earlier", lambda: earlier_queries(self.bench.palace.root), offer)

    def do_pack(self) -> None:
        goal = self.question.query.strip()
        if not goal:
            raise InputError("Type a query first: the pack is gathered for it.")
        self.remember()
        self.bench.jobs.ask(
            "pack",
            lambda: self.bench.palace.context(goal).markdown,
            lambda text: self.bench.copy(
                text, f"A context pack for “{goal}”, {plural(text.count(chr(10)), 'line')}"
            ),
        )

    def _search(self) -> None:
        question, palace = self.question, self.bench.palace
        screenful = max(_FEWEST, self.bench.size.height // 3)  # each hit adds to the wait
        mode = "Find exact text" if question.exact else "Search"
        self.box.border_title = Content(one_line(f"{mode} in {question.room or 'all rooms'}"))

        def search(room: str | None, limit: int) -> SearchResult:
            return palace.search(question.query, limit=limit, room=room, exact=question.exact, refresh=False)

        def both() -> tuple[SearchResult, SearchResult]:
            found = search(question.room, screenful + question.extra)
            return found, search(None, screenful) if question.room else found

        def take(found: tuple[SearchResult | None, SearchResult | None], trouble: str = "") -> None:
            # While the index fills, a cursor that was left on the best hit stays on the best hit.
            provisional = self.result and not self.result.index.complete
            at_best = isinstance(self.main.item, Hit) and self.main.item.rank == 1 and not self.main.folds
            afresh = question[:3] != self._answered[:3] or bool(provisional and at_best)
            (self.result, self._everywhere), self._answered = found, question
            if afresh:
                self.main.folds.clear()
            if not self._uses:
                self._show(afresh=afresh, trouble=trouble)
            # Colouring the preview would compete with painting the hits.
            self.bench.call_after_refresh(self.bench.guarded, self.selection_changed)

        def fail(error: Exception) -> None:
            if not isinstance(error, InputError):
                self.bench.warn(error)
            take((None, None), str(error))

        if question.query.strip():
            self.bench.jobs.ask(self, both, take, fail, about=question)
        else:
            self.bench.jobs.cancel(self)
            take((None, None))

    def _show(self, *, afresh: bool = False, trouble: str = "") -> None:
        result, standing = self.result, self.bench.standing
        self.rooms.show(hits.room_rows(self._everywhere, standing, self.question.room))
        self.rooms.select(self.question.room)
        self.main.marks = self._marks()
        self.main.show(hits.hit_rows(result, standing) if result else (), afresh=afresh)
        if trouble:
            self.main.say_when_empty([(trouble, "warn")])
        elif not self.main.rows:
            self.main.say_when_empty(*(nothing_found(self, result) if result else welcome(self)))
        self.main.entitle("Results" if result else "")
        self.box.border_subtitle = hits.summary(result) if result else None
        self._columns.set_class(not self.main.rows, "-blank")

    def _show_related(self, spot: Spot | None) -> None:
        """The learnings on the hit's lines, the rest of its file's, then those that match the query."""
        standing, line = self.bench.standing, (spot and spot.line) or 0
        own = standing.learnings_in(spot.path) if spot else []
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
        self.related.show(rows, afresh=rows != self.related.rows and self.current_list is not self.related)
        self.related.set_class(not rows, "-empty")
        self.related.can_focus = bool(rows)
        self.related.say_when_empty(
            [("None on this file yet. Press ", "muted"), self.key("note"), (" to note one.", "muted")]
        )

    def _marks(self) -> Marks | None:
        if self._uses:
            report = self._uses[0]
            return SearchResult(_bare_name(report), (), report.index, exact=True).spans
        return self.result.spans if self.result else None


def _bare_name(report: SymbolReport) -> str:
    return report.definitions[0].symbol.name if report.definitions else report.name
