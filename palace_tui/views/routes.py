"""Routes: every URL that the application answers, beside its handler."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import RouteReport, RouteSummary
from palace_core.errors import PalaceError
from palace_core.location import Location, as_request
from palace_core.present.application import route_row, routes_report
from palace_core.text import plural
from palace_tui.keys import bindings
from palace_tui.messages import Visit
from palace_tui.pages.reports import marks, note_row
from palace_tui.services import Services
from palace_tui.state import WorkspaceState
from palace_tui.styling.runs import Parts
from palace_tui.subjects import TraceRequest
from palace_tui.views.base import View
from palace_tui.widgets.line_input import LineInput
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest

_METHOD_STYLES = {"GET": "good", "POST": "warn", "PUT": "number", "PATCH": "number", "DELETE": "bad"}


class RoutesView(View):
    section = "Routes"
    BINDINGS = bindings(section)

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.box = LineInput(placeholder="Filter by words of a method, a path or a handler")
        self.main = ListPane("Routes", id="routes")
        self.box.display = False
        self._report: RouteReport | str = "Reading the routes…"
        self._rows: list[tuple[str, ListRow]] = []  # each with the text that the filter looks at

    def compose(self) -> ComposeResult:
        yield self.box
        yield Container(self.main, self.preview, classes="split")

    def inputs(self, state: WorkspaceState) -> object:
        return state.version, bool(state.checked), not state.scanning

    def reload(self) -> None:
        self._fill()
        if self.state.checked and not self.state.scanning:
            self._read()

    def location_of(self, item: object) -> Location | None:
        return route_row(item).location if isinstance(item, RouteSummary) else None

    def show_selected(self) -> None:
        self.main.always_active = self.last_focus is self.box
        self.main.refresh()
        self.preview_selection()

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.preview.code:
            return self.code_hints()
        if self.last_focus is self.box:
            return "down", "open:trace", "back:leave the box"
        return ("open:trace", "filter_routes", *self.code_hints()[1:]) if self._rows else ("find",)

    def step_back(self) -> bool:
        if self.last_focus is self.box or not super().step_back():
            self.box.fill(self.box.value if self.last_focus is self.box else "")
            self.focus_on(self.main)
            self.box.display = bool(self.box.value)
        return True

    def on_input_changed(self) -> None:
        self._fill(reset=True)

    def action_filter_routes(self) -> None:
        self.box.display = True
        self.focus_on(self.box)

    def action_open(self) -> None:
        route = self.item
        if self.last_focus is self.preview.pane:
            super().action_open()
        elif isinstance(route, RouteSummary):
            self.post_message(Visit(TraceRequest(f"{route.method} {route.pattern}")))
        elif as_request(self.box.value):
            self.post_message(Visit(TraceRequest(self.box.value.strip())))

    @latest
    async def _read(self) -> None:
        try:
            with self.services.monitor.doing("Reading the routes"):
                self._report = await in_thread(self.palace.routes, refresh=False)
            self._rows = list(map(_route_row, self._report.routes))
        except PalaceError as error:
            self._report, self._rows = str(error), []
        self._fill()

    def _fill(self, *, reset: bool = False) -> None:
        report, words = self._report, self.box.value.casefold().split()
        rows = [row for text, row in self._rows if all(word in text for word in words)]
        notes = report.cut if rows and not isinstance(report, str) else ()
        self.main.show([*rows, *map(note_row, notes)], reset=reset)
        count = plural(len(self._rows), "route")
        self.main.set_title("Routes", f"{len(rows):,} of {count}" if words else count if rows else "")
        self.set_class(not rows, "-blank")
        if isinstance(report, str):
            self.main.set_placeholder([(report, "muted")])
        elif self._rows:
            advice = (
                ("open", "to trace it as a request.")
                if as_request(self.box.value)
                else ("back", "twice to clear them.")
            )
            self.main.set_placeholder([("No route has these words", "bold")], [], self.press(*advice))
        else:
            self.main.set_placeholder(
                [(routes_report(report).sections[0].empty, "bold")],
                [("Each URL that a web application answers is listed here, with its handler.", "muted")],
                [],
                self.press("trace", "on any code to see where it leads."),
            )
        self.selection_changed()


def _route_row(route: RouteSummary) -> tuple[str, ListRow]:
    row = route_row(route)
    method = row.text("status")
    label: Parts = [(f"{method:<7}", _METHOD_STYLES.get(method, "room")), route.pattern]
    key = route.method, route.pattern, route.path, route.handler.symbol
    return row.text().casefold(), ListRow(
        key, label, route, marks(row)[:-1], [(route.handler.symbol, "muted")]
    )
