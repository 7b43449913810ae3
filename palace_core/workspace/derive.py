"""Rooms for a repository that has written none: its packages, its tests and its docs.

Each top-level folder starts as a room. Then the room with the most source is split into its
sub-folders, again and again, until none dominates or there are enough.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from palace_core.workspace.roles import DOCS, TEST, TOOLING, folder_role
from palace_core.workspace.rooms import OVERVIEW

_FEWEST, _MOST = 5, 30
_DOMINANT = 0.25  # the share of all source at which a room is split
_MAIN = 0.6  # and that at which a top-level folder is the main package
_CONTAINERS = frozenset({"packages", "crates", "apps", "libs", "modules", "services", "projects"})
SCAFFOLDING = frozenset({"src", "source", "sources", "lib", "main", "java", "kotlin", "scala", "include"})


class _Folder:
    def __init__(self, path: str, role: str | None = None) -> None:
        self.path = path
        self.name = path.rpartition("/")[2]
        self.role = role
        self.children: dict[str, _Folder] = {}
        self.files = 0  # at any depth, as is `source`
        self.source = 0  # code files that are not tests, examples and the like

    def child(self, name: str) -> "_Folder":
        if name not in self.children:
            role = None if self.name in ("com", "org") else folder_role(name)
            self.children[name] = _Folder(f"{self.path}/{name}" if self.path else name, self.role or role)
        return self.children[name]

    def narrowed(self) -> "_Folder":
        """The deepest folder that holds all of this one's files: `src/flask` for `src`."""
        folder = self
        while inner := next((c for c in folder.children.values() if c.files == folder.files), None):
            folder = inner
        return self if self.role else folder

    @property
    def weight(self) -> float:
        return self.source or self.files * (1 if self.role in (TEST, DOCS) else 0.1)


def derive_rooms(paths: Iterable[str], is_code: Callable[[str], bool]) -> dict[str, str]:
    """Room names with their folders. It depends on the set of paths alone."""
    top = _tree(paths, is_code)
    least = 1 if top.source < 30 else 2 if top.source < 200 else 3
    found = [f for f in top.children.values() if not f.name.startswith(".") and _worth_a_room(f, least)]
    rooms = [folder.narrowed() for folder in _largest(found, _MOST - 1)]
    waiting = list(rooms)
    while waiting and len(rooms) < _MOST - 1:
        room = _largest(waiting, 1)[0]
        waiting.remove(room)
        container = room.name in _CONTAINERS and "/" not in room.path
        dominant = room.source > max(_DOMINANT * top.source, 12) or len(rooms) < _FEWEST
        if room.source and (container or dominant):
            parts = [part for part in _parts(room) if _worth_a_room(part, 1 if container else least)]
            parts = [part.narrowed() for part in _largest(parts, _MOST - 1 - len(rooms))]
            rooms += parts
            waiting += parts
            if sum(part.files for part in parts) == room.files:
                rooms.remove(room)
    return _named(rooms, next((f.name for f in found if f.source > _MAIN * top.source), ""))


def _tree(paths: Iterable[str], is_code: Callable[[str], bool]) -> _Folder:
    files: Counter[str] = Counter()
    code: Counter[str] = Counter()
    for path in paths:
        folder = path.rpartition("/")[0]
        files[folder] += 1
        code[folder] += is_code(path)
    top = _Folder("")
    for folder in sorted(files):
        chain = [top]
        for name in folder.split("/") if folder else ():
            chain.append(chain[-1].child(name))
        for ancestor in chain:
            ancestor.files += files[folder]
            ancestor.source += 0 if chain[-1].role else code[folder]
    return top


def _worth_a_room(folder: _Folder, least: int) -> bool:
    if folder.role in (TEST, DOCS) and "/" not in folder.path:
        return True
    if folder.role:
        return folder.files >= (least + 2 if folder.role == TOOLING else least)
    return folder.source >= least or ("/" not in folder.path and folder.files >= 3 * least)


def _parts(folder: _Folder) -> Iterator[_Folder]:
    """The sub-packages of a folder, looking through `src/main/java/com/…` to where the code fans out."""
    for child in folder.children.values():
        if child.source and child.source >= 0.85 * folder.source:
            yield from _parts(child)
        elif not child.name.startswith("."):
            yield child


def _largest(folders: list[_Folder], count: int) -> list[_Folder]:
    return sorted(folders, key=lambda folder: (-folder.weight, folder.path))[:count]


def _named(rooms: list[_Folder], main: str) -> dict[str, str]:
    """Each room under its folder's name, with as many parents before it as set it apart."""
    named: dict[str, str] = {}
    for room in sorted(rooms, key=lambda folder: (folder.path.count("/"), folder.path)):
        parts = [
            re.sub(r"[^\w.+-]+", "-", part).strip("-._").lower() or "room" for part in room.path.split("/")
        ]
        inner = parts[1:] if parts[0] in _CONTAINERS else parts
        telling = [part for part in inner if part not in SCAFFOLDING] or parts
        # The main package's parts can go by their own names. Those of one package among several cannot.
        of_main = main not in _CONTAINERS and room.path.startswith(f"{main}/")
        shortest = min(len(telling), 1 if of_main and not room.role else 2)
        names = ["-".join(telling[-count:]) for count in range(shortest, len(telling) + 1)]
        names += ["-".join(parts), *(f"{names[0]}-{number}" for number in range(2, _MOST + 2))]
        if not of_main and len(telling) > 2:
            names.insert(0, f"{telling[0]}-{telling[-1]}")
        named[next(name for name in names if name not in named and name != OVERVIEW)] = room.path
    return dict(sorted(named.items()))
