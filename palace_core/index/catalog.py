"""Rooms with what the index says is in them, and the changes that users make to rooms."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from palace_core.errors import InputError, NotFoundError
from palace_core.index.reader import FileRow, Reader
from palace_core.jsonc.document import plain_path
from palace_core.record import Record, replace
from palace_core.syntax.languages import CODE
from palace_core.text import encoding_notice
from palace_core.workspace import scaffold
from palace_core.workspace.describe import described, folder_of
from palace_core.workspace.describe.contents import RoomFile
from palace_core.workspace.records import Room
from palace_core.workspace.rooms import UNGROUPED
from palace_core.workspace.root import Workspace


class FileInfo(Record):
    """Whether a file is indexed, with the `reason` if not, and which `rule` puts it in its room."""

    path: str
    indexed: bool
    room: str
    rule: str = ""
    reason: str | None = None
    language: str = "other"
    size: int = 0
    lines: int = 0
    symbols: int = 0
    entry_point: bool = False
    read_only: bool = False


class Catalog:
    """The rooms of one snapshot of the index."""

    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        self._workspace = workspace
        self.reader = reader
        self._read_only = workspace.config().read_only
        self.plan = workspace.floor_plan(reader.derived_rooms)

    def rooms(self, only: str | None = None) -> tuple[Room, ...]:
        """Every room that is written or holds a file, or `only` the one of that name."""
        members: dict[str, list[RoomFile]] = defaultdict(list)
        languages: dict[str, Counter[str]] = defaultdict(Counter)
        for file in self.reader.each_file():
            name = self.plan.room_of(file.path)
            members[name].append(RoomFile(file.path, file.size, file.symbol_count, file.language in CODE))
            languages[name][file.language] += 1
        rooms = {room.name: room for room in self.plan.rooms if room.manifest or members[room.name]}
        if members[self.plan.fallback]:
            rooms.setdefault(self.plan.fallback, Room(self.plan.fallback))
        by_folder = {folder_of(room): members[name] for name, room in rooms.items() if not room.manifest}

        def filled(room: Room) -> Room:
            if room.name == UNGROUPED:
                room = replace(room, summary="The files that no room claims.")
            elif room.manifest is None:
                room = described(room, by_folder, _IndexedFiles(self.reader))
            files = members[room.name]
            ranked = tuple(sorted(languages[room.name].items(), key=lambda pair: (-pair[1], pair[0])))
            return replace(room, files=len(files), size=sum(file.size for file in files), languages=ranked)

        names = sorted(rooms, key=lambda name: (name == UNGROUPED, name))
        return tuple(filled(rooms[name]) for name in names if only in (None, name))

    def room(self, name: str) -> Room:
        name = self.plan.resolve(name)
        return next(iter(self.rooms(name)), Room(name))

    def files(self, room: str | None) -> tuple[FileInfo, ...]:
        name = room and self.plan.resolve(room)
        return tuple(
            self.info(file)
            for file in self.reader.each_file()
            if not name or self.plan.room_of(file.path) == name
        )

    def skipped(self) -> tuple[FileInfo, ...]:
        return tuple(self.unindexed(path, reason) for path, reason in self.reader.skipped())

    def info(self, file: FileRow) -> FileInfo:
        if file.skipped:
            return self.unindexed(file.path, file.skipped)
        path, plan = file.path, self.plan
        remarks = [] if file.parsed else ["its parser failed, so it has no symbols"]
        if file.encoding:
            remarks.append(f"it {encoding_notice(file.encoding)}")
        reason = "; ".join(remarks) or None
        extent = file.size, file.lines, file.symbol_count
        marks = plan.is_entry_point(path), self._read_only.matches(path)
        return FileInfo(path, True, *plan.place(path), reason, file.language, *extent, *marks)

    def unindexed(self, path: str, reason: str) -> FileInfo:
        return FileInfo(path, False, *self.plan.place(path), reason=reason)

    def init(self, *, force: bool) -> list[str]:
        """Write the missing curated files and return their paths. `force` derives the rooms anew."""
        root, written = self._workspace.root, self._workspace.rooms()
        if force:
            self.plan = self._workspace.derived_plan(self.reader.derived_rooms)
        elif written.items or written.problems:
            return scaffold.write_project(root, self.rooms(), "", self._languages(), force=False)
        rooms = self._writable_rooms()
        files = scaffold.write_project(root, rooms, self.plan.fallback, self._languages(), force=force)
        manifests = {room.name: room.manifest for room in written.items}
        return files + scaffold.write_rooms(
            root, (replace(room, manifest=manifests.get(room.name)) for room in rooms), force=force
        )

    def create(self, name: str, summary: str, entry_points: Sequence[str]) -> None:
        root = self._workspace.root
        if (root / scaffold.room_file(name)).exists() or any(room.name == name for room in self.rooms()):
            raise InputError(f"There is a room named {name!r} already. Choose another name.")
        entries = tuple(dict.fromkeys(scaffold.entry_point(root, entry) for entry in entry_points))
        if not entries:
            raise InputError("A room needs an entry point. Give a file or a folder.")
        self._write_derived()
        self._hand_over(name, entries)
        scaffold.write_rooms(
            root, [Room(name, summary.strip() or f"The code around {entries[0]}.", entries)], force=False
        )

    def add_entry_point(self, name: str, path: str) -> None:
        room, entry = self.room(name), scaffold.entry_point(self._workspace.root, path)
        if entry not in room.entry_points:
            scaffold.add_entry_point(self._workspace.root, self.manifest(room.name), entry)
            self._hand_over(room.name, [entry])

    def remove_entry_point(self, name: str, path: str) -> None:
        room, entry = self.room(name), plain_path(path)
        if entry not in room.entry_points:
            raise NotFoundError(
                f"{path} is not an entry point. {room.name} has {', '.join(room.entry_points) or 'none'}."
            )
        if len(room.entry_points) == 1:
            raise InputError(f"{entry} is the last entry point of {room.name}. Add another first.")
        scaffold.remove_entry_point(self._workspace.root, self.manifest(room.name), entry)

    def manifest(self, name: str) -> str:
        """Return the path of a room's file, writing it first if the room is derived."""
        room = self.room(name)
        if room.manifest is None and self._workspace.rooms().items:
            raise InputError(f"{room.name} only holds what no room claims. Create a room for its files.")
        self._write_derived()
        return room.manifest or scaffold.room_file(room.name)

    def _hand_over(self, name: str, entries: Sequence[str]) -> None:
        """Remove files that now belong to room `name` from the entry points of any enclosing room."""
        for other in self._workspace.rooms().items:
            folders = tuple("" if entry == "." else f"{entry}/" for entry in other.entry_points)
            taken = [entry for entry in entries if entry.startswith(folders)]
            for path in other.entry_points if other.name != name else ():
                inside = any(f"{path}/".startswith(f"{entry}/") for entry in taken)
                if inside and other.manifest and (self._workspace.root / path).is_file():
                    scaffold.remove_entry_point(self._workspace.root, other.manifest, path)

    def _write_derived(self) -> None:
        """Write the derived rooms to files if there are none yet, since one file would replace them all."""
        if not self._workspace.rooms().items:
            scaffold.write_rooms(self._workspace.root, self._writable_rooms(), force=False)
            scaffold.set_default_room(self._workspace.root, self.plan.fallback)

    def _writable_rooms(self) -> list[Room]:
        """Return the rooms plus the default room, with `.` as the entry point of any room that has none."""
        rooms = {room.name: room for room in self.rooms()}
        rooms.setdefault(self.plan.fallback, Room(self.plan.fallback, "The files that no other room claims."))
        return [replace(room, entry_points=room.entry_points or (".",)) for room in rooms.values()]

    def _languages(self) -> list[str]:
        counts = Counter(file.language for file in self.reader.files() if file.language in CODE)
        return [language for language, _ in counts.most_common(5)]


class _IndexedFiles:
    """What the description of a room asks of the index."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def text(self, path: str) -> str | None:
        return self._reader.text(path)

    def main_definitions(self, path: str) -> list[tuple[str, int]]:
        lines: Counter[str] = Counter()
        for symbol in self._reader.symbols(path):
            if not symbol.name.startswith("_") or symbol.parent:
                lines[symbol.qualified.partition(".")[0]] += symbol.line_end - symbol.line_start + 1
        return list(lines.items())
