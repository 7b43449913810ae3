"""Rooms: the repository's parts, what is in each, and the changes that people make to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from palace_core import Learning, Playbook, Room
from palace_core.errors import InputError
from palace_core.text import plural
from palace_tui.cards import playbook_card
from palace_tui.dialogs.form import Field, Form
from palace_tui.spots import Spot
from palace_tui.views import contents
from palace_tui.views.base import CODE_HINTS, View
from palace_tui.views.contents import Entry, Folder
from palace_tui.widgets.ground import Group
from palace_tui.widgets.page import Page
from palace_tui.widgets.rows import Row, Rows

if TYPE_CHECKING:
    from palace_tui.app import Workbench
    from palace_tui.standing import Standing


class RoomsView(View):
    section = "Rooms"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.main = Rows("Rooms", id="rooms")
        self.about = Page("About", id="about")
        self.contents = Rows("Contents", id="contents")
        self.about.can_focus = False
        self._tree = Folder("")
        self._listed: tuple[str, int] = ("", 0)  # the room and the edition that were last asked for
        self._filled = ""  # the room that the contents are of
        self._outlines: dict[str, tuple[int, Sequence[Row]]] = {}
        self._revealed: list[str] = []  # the rows that were opened to show the last place asked for
        self._wanted: tuple[str, Spot | None] | None = None  # a room to go to, and a place in it

    def compose(self) -> ComposeResult:
        with Group(classes="columns"):
            yield self.main
            with Group(id="room"):
                yield self.about
                yield Group(self.contents, self.preview, classes="split")

    @property
    def room(self) -> Room:
        if not isinstance(self.main.item, Room):
            raise InputError("There are no rooms yet. They appear once there are files to index.")
        return self.main.item

    @property
    def item(self) -> object:
        return self.contents.item

    def depends(self, standing: Standing) -> object:
        return standing.edition, standing.stale, standing.learnings, standing.homes, bool(standing.checked)

    def reload(self) -> None:
        standing = self.bench.standing
        troubles = contents.troubles(standing)
        self.main.show([contents.room_row(room, *troubles.get(room.name, (0, 0))) for room in standing.rooms])
        self.main.entitle("Rooms", plural(len(standing.rooms), "room"))
        self.set_class(not standing.rooms, "-blank")
        self.main.say_when_empty(
            [("No rooms yet", "bold")],
            [
                (
                    "They are derived from the tree as soon as it has files."
                    if standing.checked
                    else "Indexing…",
                    "muted",
                )
            ],
        )
        if self._wanted:
            self.main.select(self._wanted[0])
        self._fill()

    def reveal(self, room: str, spot: Spot | None = None) -> None:
        self._wanted = room, spot
        self.reload()
        self.selection_changed()

    def spot_of(self, item: object) -> Spot | None:
        if isinstance(item, Entry):
            return Spot(item.path) if item.is_file else None
        return Spot(item.manifest) if isinstance(item, Playbook) else super().spot_of(item)

    def show_selected(self) -> None:
        room, item = self.main.item, self.item
        if not isinstance(room, Room):
            return
        troubles = contents.troubles(self.bench.standing).get(room.name, (0, 0))
        self.about.show(contents.about(room, *troubles), room.name)
        self.about.entitle(room.name, room.manifest or "derived from the tree")
        self.set_class(self.current_list is self.contents, "-inside")
        if self._listed != (room.name, self.bench.standing.edition):
            self._list(room.name)
        if isinstance(item, Entry) and not item.is_file:
            item = self._tree.at(item.path)
        if isinstance(item, Learning):
            self.preview.show_learning(item)
        elif isinstance(item, Playbook):
            self.preview.show_page(f"Playbook {item.name}", playbook_card(item), note=item.manifest)
        elif isinstance(item, Folder):
            self.preview.show_slow_page(
                item.path or "./", partial(contents.folder_page, item), item.path, plural(item.count, "file")
            )
        elif spot := self.spot_of(item):
            self.preview.show_code(spot)
        else:
            self.preview.show_nothing()

    def hints(self) -> Sequence[str]:
        if self.current_list is self.main:
            return ("down", "open:contents", "search_room", "create_room", "add_entry", "manifest")
        if isinstance(self.item, Entry):
            return ("edit", "add_entry", "remove_entry", "manifest", "search_room", "back")
        if self.spot:
            return self.learning_hints() or ("fold:outline", *CODE_HINTS, "add_entry", "search_room", "back")
        return self.learning_hints() or ("fold", "add_entry", "search_room", "back")

    def do_open(self) -> None:
        if self.pane is self.main:
            self.bench.focus_on(self.contents)
        else:
            super().do_open()

    def do_right(self) -> None:
        self.do_open() if self.pane is self.main else super().do_right()

    def do_search_room(self) -> None:
        self.bench.show_search(room=self.room.name)

    def do_create_room(self) -> None:
        def create(name: str, entry: str, summary: str) -> Room:
            return self.bench.palace.create_room(name, [entry], summary)

        fields = [
            Field("Name"),
            Field("Entry point", self._selected_path(), "a file or a folder"),
            Field("Summary", placeholder="what it is for"),
        ]
        self.bench.push_screen(Form("New room", fields, create, self._changed("Created the room {}.")))

    def do_add_entry(self) -> None:
        name = self.room.name
        self.bench.push_screen(
            Form(
                f"Add an entry point to {name}",
                [Field("Path", self._selected_path(), "a file or a folder")],
                lambda path: self.bench.palace.add_entry_point(name, path),
                self._changed("Added an entry point to {}."),
            )
        )

    def do_remove_entry(self) -> None:
        name, item = self.room.name, self.item
        if self.current_list is self.main or not isinstance(item, Entry | Spot):
            raise InputError("Select an entry point among the room's contents first.")
        self.bench.jobs.change(
            lambda: self.bench.palace.remove_entry_point(name, item.path),
            self._changed("Removed an entry point from {}."),
        )

    def do_manifest(self) -> None:
        name = self.room.name
        self.bench.edit(
            Spot(""), dry=True
        )  # a derived room is not written out for an editor that is not there
        self.bench.jobs.change(
            lambda: self.bench.palace.room_manifest(name), lambda path: self.bench.edit(Spot(path))
        )

    def _selected_path(self) -> str:
        item = self.item
        return (
            item.path.rstrip("/")
            if self.current_list is self.contents and isinstance(item, Spot | Folder)
            else ""
        )

    def _changed(self, message: str) -> Callable[[Room], None]:
        def report(room: Room) -> None:
            self.bench.tell(message.format(room.name))
            self._wanted = room.name, None
            self.bench.live.read_again()

        return report

    def _list(self, name: str) -> None:
        def take(tree: Folder) -> None:
            self._tree, afresh, self._filled = tree, name != self._filled, name
            self._fill(afresh=afresh)
            self.selection_changed()

        self._listed = name, self.bench.standing.edition
        # A room can vanish under the question, and the next standing then selects another.
        self.bench.jobs.ask(
            self, lambda: Folder.of(self.bench.palace.files(name, refresh=False)), take, str, about=name
        )

    def _fill(self, *, afresh: bool = False) -> None:
        room = self.main.item
        if not isinstance(room, Room) or room.name != self._filled:
            return
        spot = self._wanted[1] if self._wanted and self._wanted[0] == room.name else None
        if spot:
            folders = [spot.path[: at + 1] for at, letter in enumerate(spot.path) if letter == "/"]
            self._open_only(["/Files", *folders, spot.path])
        self.contents.show(
            contents.content_rows(room, self._tree, self.bench.standing, self._outline), afresh=afresh
        )
        if spot and self.contents.select(spot.path):
            self.bench.focus_on(self.contents)
            if self.contents.row and self.contents.row.children and spot.path not in self._outlines:
                return  # until its outline has been read
            for row in self.contents.rows if spot.symbol else ():
                if isinstance(row.key, Spot) and row.key.symbol == spot.symbol and row.key.path == spot.path:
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

    def _outline(self, path: str) -> Sequence[Row]:
        edition, known = self.bench.standing.edition, self._outlines.get(path)

        def read() -> Sequence[Row]:
            rows = contents.symbol_rows(self.bench.palace.file(path).symbols)
            return known[1] if known and rows == known[1] else rows  # a generated file can have thousands

        def take(rows: Sequence[Row]) -> None:
            self._outlines[path] = edition, rows
            if not known or rows is not known[1]:
                self._fill()
                self.selection_changed()

        if not known or known[0] != edition:
            self.bench.jobs.ask((self, path), read, take, lambda _: take(()), about=edition)
        return known[1] if known else ()
