"""Inside a room: its entry points, key symbols, docs, learnings and files."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container

from palace_core import Learning, Playbook, Room
from palace_core.errors import NotFoundError
from palace_core.location import Location
from palace_core.text import plural
from palace_tui.pages.cards import playbook_card
from palace_tui.services import Services
from palace_tui.subjects import RoomPlace
from palace_tui.views import room_contents as contents
from palace_tui.views.room_actions import RoomActionView
from palace_tui.views.room_contents import EntryPoint, Folder
from palace_tui.widgets.page import Page
from palace_tui.widgets.rows import ListPane, ListRow
from palace_tui.workers import in_thread, latest


class RoomsView(RoomActionView):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.main = ListPane("Rooms", id="rooms")
        self.about = Page("About", id="about")
        self.contents = ListPane("Contents", id="contents")
        self.about.can_focus = False
        self._tree = Folder("")
        self._listed: tuple[str, int] = ("", 0)  # the room and the version that were last asked for
        self._filled = ""  # the room that the contents are of
        self._outlines: dict[str, tuple[int, Sequence[ListRow]]] = {}
        self._unread: set[str] = set()  # the files whose outlines are being read
        self._revealed: list[str] = []  # the rows that were opened to show the last place asked for
        self._wanted: tuple[str, Location | None] | None = None  # a room to go to, and a place in it

    def compose(self) -> ComposeResult:
        with Container(classes="columns"):
            yield self.main
            with Container(id="room"):
                yield self.about
                yield Container(self.contents, self.preview, classes="split")

    @property
    def room_name(self) -> str | None:
        return self.main.item.name if isinstance(self.main.item, Room) else None

    @property
    def item(self) -> object:
        return self.contents.item

    @property
    def subject(self) -> RoomPlace | None:
        return RoomPlace(self.room_name) if self.room_name else None

    @property
    def label(self) -> str:
        return f"room {self.room_name}"

    def open(self, subject: object) -> None:
        assert isinstance(subject, RoomPlace)
        self.contents.wanted = None
        self.reveal(*subject)

    def reload(self) -> None:
        self.follow_map()
        state = self.state
        counts = contents.attention_counts(state)
        self.main.show([contents.room_row(room, *counts.get(room.name, (0, 0))) for room in state.rooms])
        self.main.set_title("Rooms", plural(len(state.rooms), "room"))
        self.explain_if_empty(self.main)
        if self._wanted:
            self.main.select(self._wanted[0])
        self._fill()

    def reveal(self, room: str, location: Location | None = None) -> None:
        self._wanted = room, location
        self.reload()
        self.focus_on(self.contents)
        self.selection_changed()

    def location_of(self, item: object) -> Location | None:
        if isinstance(item, EntryPoint):
            return Location(item.path) if item.is_file else None
        return Location(item.manifest) if isinstance(item, Playbook) else super().location_of(item)

    def show_selected(self) -> None:
        room, item = self.main.item, self.item
        if not isinstance(room, Room):
            return
        counts = contents.attention_counts(self.state).get(room.name, (0, 0))
        self.about.show(contents.about(room, *counts), room.name)
        self.about.set_title(room.name, room.manifest or "derived from the tree")
        self.set_class(self.current_list is self.contents, "-inside")
        if self._listed != (room.name, self.state.version):
            self._listed = room.name, self.state.version
            self._list(room.name)
        if isinstance(item, EntryPoint) and not item.is_file:
            item = self._tree.at(item.path)
        if isinstance(item, Learning):
            self.preview.show_record(item)
        elif isinstance(item, Playbook):
            self.preview.show_page(f"Playbook {item.name}", playbook_card(item), note=item.manifest)
        elif isinstance(item, Folder):
            self.preview.show_slow_page(
                item.path or "./", partial(contents.folder_page, item), item.path, plural(item.count, "file")
            )
        elif location := self.location_of(item):
            self.preview.show_code(location)
        else:
            self.preview.show_nothing()

    def hints(self) -> Sequence[str]:
        if self.current_list is self.main:
            return ("down", "open:contents", "search_room", "create_room", "add_entry", "manifest")
        if isinstance(self.item, EntryPoint):
            return ("edit", "add_entry", "remove_entry", "manifest", "search_room", "back")
        if self.location:
            outline = ("fold:outline",) if self.contents.row and self.contents.row.children else ()
            return self.note_hints() or (*outline, *self.code_hints(), "add_entry", "search_room", "back")
        return self.note_hints() or ("fold", "add_entry", "search_room", "back")

    def action_open(self) -> None:
        if self.pane is self.main:
            self.focus_on(self.contents)
        else:
            super().action_open()

    def action_right(self) -> None:
        self.action_open() if self.pane is self.main else super().action_right()

    @latest
    async def _list(self, name: str) -> None:
        try:
            self._tree = await in_thread(lambda: Folder.of(self.palace.files(name, refresh=False)))
        except NotFoundError:  # the room has just gone, and the next state selects another
            return
        reset, self._filled = name != self._filled, name
        self._fill(reset=reset)
        self.selection_changed()

    def _fill(self, *, reset: bool = False) -> None:
        room = self.main.item
        if not isinstance(room, Room) or room.name != self._filled:
            return
        location = self._wanted[1] if self._wanted and self._wanted[0] == room.name else None
        if location:
            folders = [location.path[: at + 1] for at, letter in enumerate(location.path) if letter == "/"]
            self._open_only(["/Files", *folders, location.path])
        rows = contents.content_rows(room, self.mapped(room.name), self._tree, self.state, self._outline)
        self.contents.show(rows, reset=reset)
        if location and self.contents.select(location.path):
            self.focus_on(self.contents)
            if self.contents.row and self.contents.row.children and location.path not in self._outlines:
                return  # until its outline has been read
            for row in self.contents.rows if location.symbol else ():
                if (
                    isinstance(row.key, Location)
                    and row.key.symbol == location.symbol
                    and row.key.path == location.path
                ):
                    self.contents.select(row.key)
                    break
        if self._wanted and self._wanted[0] == room.name:
            self._wanted = None

    def _open_only(self, keys: list[str]) -> None:
        """Open these rows in place of those that the last link opened. What the user opened stays."""
        folds = self.contents.folds
        for key in self._revealed:
            folds.pop(key, None)
        self._revealed = [key for key in keys if not folds.get(key)]
        folds.update(dict.fromkeys(keys, True))

    def _outline(self, path: str) -> Sequence[ListRow]:
        version, rows = self._outlines.get(path, (None, ()))
        if version != self.state.version:
            self._unread.add(path)
            self._read_outlines()
        return rows

    @latest
    async def _read_outlines(self) -> None:
        for path in list(self._unread):
            version, rows = self.state.version, []
            with suppress(NotFoundError):
                rows = contents.symbol_rows((await in_thread(self.palace.file, path)).symbols)
            self._outlines[path] = version, rows
            self._unread.discard(path)
        self._fill()
        self.selection_changed()
