"""Placing each file in exactly one room."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path

from palace_core.errors import NotFoundError
from palace_core.text import did_you_mean
from palace_core.workspace.globs import Globs, specificity
from palace_core.workspace.records import Room

# The room of the files that no other claims, among written rooms and among derived ones.
UNGROUPED = "_ungrouped"
OVERVIEW = "overview"


class FloorPlan:
    """The rooms, written or derived, and the rules that put a file in one."""

    def __init__(self, root: Path, rooms: Iterable[Room], default_room: str) -> None:
        self.rooms = tuple(sorted(rooms, key=lambda room: room.name))
        self.fallback = default_room or UNGROUPED
        self._files: dict[str, str] = {}
        self._folders: dict[str, str] = {}
        self._by_folder: dict[str, tuple[str, str]] = {}  # those placed so far
        self._globs = [(room.name, Globs(room.include_globs)) for room in self.rooms if room.include_globs]
        for room in self.rooms:  # in name order, so that setdefault settles ties by name
            for entry in room.entry_points:
                if room.manifest is None or _is_folder(root, entry):
                    self._folders.setdefault(entry, room.name)
                else:
                    self._files.setdefault(entry, room.name)
                    self._folders.setdefault(posixpath.dirname(entry), room.name)

    def room_of(self, path: str) -> str:
        return self.place(path)[0]

    def place(self, path: str) -> tuple[str, str]:
        """A file's room, and the rule that put it there."""
        if path in self._files:
            return self._files[path], "it is an entry point"
        if matches := [(name, glob) for name, globs in self._globs if (glob := globs.best(path))]:
            name, glob = max(matches, key=lambda match: specificity(match[1]))
            return name, f"it matches {glob}"
        folder = path.rpartition("/")[0]
        if folder not in self._by_folder:
            self._by_folder[folder] = self._place_folder(folder)
        return self._by_folder[folder]

    def _place_folder(self, folder: str) -> tuple[str, str]:
        while folder:
            if folder in self._folders:
                return self._folders[folder], f"it is under {folder}/"
            folder = folder.rpartition("/")[0]
        return self.fallback, "no other room claims it"

    def is_entry_point(self, path: str) -> bool:
        return path in self._files

    def resolve(self, name: str) -> str:
        """Return the room name that matches a typed name, ignoring case. Raises `NotFoundError`."""
        names = [*(room.name for room in self.rooms), self.fallback]
        if name in names:
            return name
        for known in names:
            if known.casefold() == name.strip().casefold():
                return known
        hint = did_you_mean(name, names) or f" The rooms are: {', '.join(sorted(set(names)))}."
        raise NotFoundError(f"There is no room named {name!r}.{hint}")


def _is_folder(root: Path, entry: str) -> bool:
    if ".." in entry.split("/"):
        return True  # no indexed path is under it, so it claims nothing
    if os.path.lexists(path := f"{root}/{entry}"):
        return os.path.isdir(path)
    return "." not in posixpath.basename(entry)
