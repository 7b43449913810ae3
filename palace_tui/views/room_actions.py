"""What the map and a room's contents share: the map's data, and the changes that people make to rooms."""

from collections.abc import Callable

from palace_core import MappedRoom, Room, RoomMap
from palace_core.errors import InputError
from palace_core.location import Location
from palace_tui.desktop.editor import editor_for, open_editor
from palace_tui.dialogs.form import Field, Form
from palace_tui.keys import bindings
from palace_tui.messages import Visit
from palace_tui.notices import tell
from palace_tui.state import WorkspaceState
from palace_tui.subjects import SearchRequest
from palace_tui.views.base import View
from palace_tui.views.room_contents import EntryPoint, Folder
from palace_tui.widgets.pane import Pane
from palace_tui.workers import change, in_thread, latest


class RoomActionView(View):
    section = "Rooms"
    BINDINGS = bindings(section)
    room_map: RoomMap | None = None
    _mapped_at: int | None = None  # the version of the state for which the map was last asked for

    @property
    def room_name(self) -> str | None:
        """The name of the selected room, or None."""
        raise NotImplementedError

    def reveal(self, room: str, location: Location | None = None) -> None:
        """Select a room as soon as it is listed."""
        raise NotImplementedError

    @property
    def room(self) -> Room:
        for room in self.state.rooms:
            if room.name == self.room_name:
                return room
        raise InputError("There are no rooms yet. They appear once there are files to index.")

    def mapped(self, name: str) -> MappedRoom | None:
        return (
            next((room for room in self.room_map.rooms if room.name == name), None) if self.room_map else None
        )

    def inputs(self, state: WorkspaceState) -> object:
        is_idle = bool(state.checked), not state.scanning
        return state.version, state.stale, state.learnings, state.room_of, is_idle

    def explain_if_empty(self, pane: Pane) -> None:
        """Blank the view while there are no rooms, and say why in a pane."""
        self.set_class(not self.state.rooms, "-blank")
        is_indexed = self.state.checked
        advice = "They are derived from the tree as soon as it has files." if is_indexed else "Indexing…"
        pane.set_placeholder([("No rooms yet", "bold")], [(advice, "muted")])

    def follow_map(self) -> None:
        """Read the map again if the index has changed, and `reload` once it is there."""
        state = self.state
        if state.checked and state.rooms and not state.scanning and self._mapped_at != state.version:
            self._mapped_at = state.version
            self._read_map()

    @latest
    async def _read_map(self) -> None:
        with self.services.monitor.doing("Reading references"):
            self.room_map = await in_thread(self.palace.map, refresh=False)
        self.reload()
        self.selection_changed()

    def action_search_room(self) -> None:
        self.post_message(Visit(SearchRequest(room=self.room.name)))

    def action_create_room(self) -> None:
        def create(name: str, entry: str, summary: str) -> Room:
            return self.palace.create_room(name, [entry], summary)

        fields = [
            Field("Name"),
            Field("Entry point", self._selected_path(), "a file or a folder"),
            Field("Summary", placeholder="what it is for"),
        ]
        self.app.push_screen(Form("New room", fields, create, self._changed("Created the room {}.")))

    def action_add_entry(self) -> None:
        name = self.room.name
        self.app.push_screen(
            Form(
                f"Add an entry point to {name}",
                [Field("Path", self._selected_path(), "a file or a folder")],
                lambda path: self.palace.add_entry_point(name, path),
                self._changed("Added an entry point to {}."),
            )
        )

    @change
    async def action_remove_entry(self) -> None:
        name, item = self.room.name, self.item
        if self.current_list is self.main or not isinstance(item, EntryPoint | Location):
            raise InputError("Select an entry point among the room's contents first.")
        self._changed("Removed an entry point from {}.")(
            await in_thread(self.palace.remove_entry_point, name, item.path)
        )

    @change
    async def action_manifest(self) -> None:
        editor_for(self.palace.root, 1)  # a derived room is not written out for an editor that is not there
        manifest = await in_thread(self.palace.room_manifest, self.room.name)
        open_editor(self.app, self.palace.root, Location(manifest))
        self.services.monitor.reload()

    def _selected_path(self) -> str:
        item = self.item
        inside = self.current_list is not self.main
        return item.path.rstrip("/") if inside and isinstance(item, Location | Folder) else ""

    def _changed(self, message: str) -> Callable[[Room], None]:
        def report(room: Room) -> None:
            tell(self, message.format(room.name))
            self.reveal(room.name)
            self.services.monitor.reload()

        return report
