"""Rooms opens on the map: what depends on what, and the references behind each edge."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from palace_core import Use
from palace_core.errors import NotFoundError
from palace_core.location import Location
from palace_core.text import plural
from palace_tui.messages import Visit
from palace_tui.pages.reports import note_row
from palace_tui.services import Services
from palace_tui.styling.phrases import GAP, bar, place
from palace_tui.styling.runs import Part
from palace_tui.subjects import RoomPlace
from palace_tui.views import room_contents as contents
from palace_tui.views.room_actions import RoomActionView
from palace_tui.widgets.map_layout import Edges
from palace_tui.widgets.page import Page
from palace_tui.widgets.room_map import MapPane, Plate
from palace_tui.widgets.rows import ListPane, ListRow, group_row
from palace_tui.workers import in_thread, latest

_MOST_REFERENCES = 1000  # rows
_ACTIVITY = "━━━━"
_LEGEND = "● stale  ▲ in doubt  ━ recent commits"


class RoomEdge(NamedTuple):
    user: str
    used: str


class MapView(RoomActionView):
    """The map of the rooms. `main` lists the selected room's dependencies and dependants."""

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.map = MapPane()
        self.about = Page("About", id="summary-of-room")
        self.main = ListPane("Dependencies", id="edges", classes="secondary")
        self.references = ListPane("References", id="references", classes="secondary")
        self.about.can_focus = False
        self.last_focus = self.map
        self._edges: Edges = {}
        self._wanted: str | None = None
        self._edges_of: str | None = None
        self._listed: tuple[RoomEdge, int] | None = None  # whose references are shown, and at which version

    def compose(self) -> ComposeResult:
        with Container(id="atlas"):
            yield self.map
            yield self.preview
            yield Container(self.about, self.main, self.references, id="side")

    @property
    def room_name(self) -> str | None:
        return self.map.room

    def reveal(self, room: str, location: Location | None = None) -> None:
        self._wanted = room
        self.reload()
        self.selection_changed()

    def reload(self) -> None:
        self.follow_map()
        state, mapped = self.state, self.room_map.rooms if self.room_map else ()
        self._edges = {(room.name, use.name): use.references for room in mapped for use in room.uses}
        counts, commits = contents.attention_counts(state), {room.name: room.commits for room in mapped}
        busiest = max(commits.values(), default=0) or 1
        plates = []
        for room in state.rooms:
            stale, drifted = counts.get(room.name, (0, 0))
            marks = [
                (f"●{min(stale, 99)}" if stale else "", "bad"),
                (f"▲{min(drifted, 99)}" if drifted else "", "warn"),
            ]
            activity = _ACTIVITY[: ceil(len(_ACTIVITY) * commits.get(room.name, 0) / busiest)]
            plates.append(Plate(room.name, room.files, marks, [(activity, "good")]))
        self.map.show(plates, self._edges)
        if self._wanted in {plate.name for plate in plates} and self._wanted:
            self.map.select(self._wanted)
            self._wanted = None
        sampled = " · references from a sample of files" if self.room_map and self.room_map.cut else ""
        note = _LEGEND if self.room_map else "reading references…"
        self.map.set_title(f"Map of {plural(len(plates), 'room')}{sampled}", note if plates else "")
        self.explain_if_empty(self.map)

    def show_selected(self) -> None:
        room = next((room for room in self.state.rooms if room.name == self.map.room), None)
        if room is None:
            return
        counts = contents.attention_counts(self.state).get(room.name, (0, 0))
        self.about.show(
            [*contents.about(room, *counts), *contents.highlights(self.mapped(room.name))], room.name
        )
        self.about.set_title(room.name)
        self.main.show(self._edge_rows(room.name), reset=room.name != self._edges_of)
        self.main.set_title(f"{room.name} uses →, is used by ←", "references" if self.main.rows else "")
        self.main.set_placeholder([("None." if self.room_map else "Reading references…", "muted")])
        self.main.can_focus, self._edges_of = bool(self.main.rows), room.name
        edge = (
            self.main.item
            if isinstance(self.main.item, RoomEdge) and self.last_focus is not self.map
            else None
        )
        self.map.highlight(edge)
        self.set_class(edge is not None, "-edge")
        self.set_class(edge is not None and self.last_focus is not self.main, "-code")
        if edge and self._listed != (edge, self.state.version):
            if not self._listed or self._listed[0] != edge:
                self.references.show(())
            self._listed = edge, self.state.version
            self._list_references(edge)
        if self.has_class("-code") and isinstance(self.references.item, Location):
            self.preview.show_code(self.references.item)

    def hints(self) -> Sequence[str]:
        if self.last_focus is self.map:
            edges = ("next_pane:dependencies",) if self.main.rows else ()
            return "down", "open:contents", *edges, "search_room", "create_room", "add_entry", "manifest"
        if self.last_focus is self.main:
            return "down", "open:references", "right:go to that room", "back"
        return *(() if self.last_focus is self.preview.code else ("open:code", "back")), *self.code_hints()

    @property
    def item(self) -> object:
        return self.references.item if self.has_class("-code") else None

    def panes(self) -> list[Widget]:
        edges = [self.main] if self.main.rows else []
        references = [self.references] if self.has_class("-edge") and self.references.rows else []
        return [self.map, *edges, *references, *([self.preview.pane] if self.has_class("-code") else [])]

    def focus_on(self, widget: Widget | None) -> None:
        if widget is self.map or (widget is self.main and not self.main.rows):
            self.remove_class("-code")  # a hidden pane cannot take the focus
            widget = self.map
        super().focus_on(widget)

    def step_back(self) -> bool:
        panes = self.panes()
        at = panes.index(self.last_focus) if self.last_focus in panes and self.last_focus else 1
        self.focus_on(panes[max(at - 1, 0)])
        return at > 0

    def action_open(self) -> None:
        if self.pane is self.map:
            self.post_message(Visit(RoomPlace(self.room.name)))
        elif self.pane is not self.main:
            super().action_open()
        elif isinstance(self.main.item, RoomEdge):
            self.focus_on(self.references)
        else:
            self.main.fold()

    def action_right(self) -> None:
        if self.pane is self.main and isinstance(edge := self.main.item, RoomEdge):
            self.map.select(edge.used if edge.user == self.map.room else edge.user)
            self.selection_changed()
        else:
            super().action_right()

    def _edge_rows(self, room: str) -> list[ListRow]:
        edges = sorted(
            (RoomEdge(*pair) for pair in self._edges if room in pair), key=lambda edge: -self._edges[edge]
        )
        most = max((self._edges[edge] for edge in edges), default=0) or 1

        def row(edge: RoomEdge, arrow: str, other: str, style: str) -> ListRow:
            count = self._edges[edge]
            aside: list[Part] = [*bar(count / most, 6, style), (f" {count:>5,}", "muted")]
            return ListRow(edge, [(arrow, style), other], edge, aside if count else [("declared", "muted")])

        uses = [row(edge, "→ ", edge.used, "accent") for edge in edges if edge.user == room]
        users = [row(edge, "← ", edge.user, "room") for edge in edges if edge.used == room]
        return [*uses, *users]

    @latest
    async def _list_references(self, edge: RoomEdge) -> None:
        title = f"{edge.user} → {edge.used}"
        self.references.set_title(title)
        self.references.set_placeholder([("Reading references…", "muted")])
        uses: Sequence[Use] = ()
        with suppress(NotFoundError):  # a room has just gone, and the next state selects another
            uses = await in_thread(self.palace.references_between, *edge, refresh=False)
        self.references.show(_reference_rows(uses))
        self.references.set_title(title, plural(len(uses), "line"))
        self.references.set_placeholder([("Only the room's file says so.", "muted")])
        self.selection_changed()


def _reference_rows(uses: Sequence[Use]) -> list[ListRow]:
    by_file: dict[str, list[ListRow]] = defaultdict(list)
    for use in uses[:_MOST_REFERENCES]:
        location = Location.at(use.path, use.line, symbol=use.symbol)
        label: list[Part] = [(f"{use.line}", "faint"), GAP, use.text[:200]]
        by_file[use.path].append(ListRow((location, use.column), label, location))
    rows = [
        group_row(path, path, lines)._replace(label=place(path, style="room"))
        for path, lines in by_file.items()
    ]
    left_out = len(uses) - _MOST_REFERENCES
    return [*rows, note_row(f"… {left_out:,} more")] if left_out > 0 else rows
