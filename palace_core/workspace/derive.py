"""Choosing the folders that become rooms: a repository's projects and packages, its tests and its docs.

Each top-level folder starts as a room, and so does each project that has its own manifest. Then the room with
the most source is split into its sub-folders, again and again, until none dominates or there are enough.
Only paths count, so that editing a file never moves it to another room.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from palace_core.workspace.roles import DOCS, TEST, TOOLING, folder_role, is_test
from palace_core.workspace.rooms import OVERVIEW

_FEWEST, _MOST = 5, 30
_LARGE = 150  # source files, at which a room is split
_DOMINANT = 0.22  # or the share of all source
_MAIN = 0.6  # and that at which a top-level folder is the main package
_SMALLEST = 0.01  # and that which a part needs to become a room
_CONTAINERS = frozenset({"packages", "crates", "apps", "libs", "modules", "services", "projects"})
_GO_CONTAINERS = frozenset({"internal", "pkg"})
SCAFFOLDING = frozenset({"src", "source", "sources", "lib", "main", "java", "kotlin", "scala", "include"})
MANIFEST = re.compile(
    r"package\.json|go\.mod|pyproject\.toml|setup\.py|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?"
    r"|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|.*\.([cf]sproj|gemspec)|Dockerfile"
)
# A user interface is spread over many more files than other code of the same importance.
_COMPONENTS = (".tsx", ".jsx", ".vue", ".svelte", ".astro")
_KEPT_WHOLE = frozenset({"components", "pages", "views", "screens", "layouts", "templates"})
MIGRATIONS = re.compile(r"(^|/)(\w*migrations?|migrate|alembic/versions|drizzle)/")
TRANSLATIONS = re.compile(r"(^|/)(i18n|l10n|locales?|langs?|translations)/[a-z]{2}([-_][A-Za-z]+)?[./]")
_ASSETS = re.compile(r"(^|/)(static|public|assets)/")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".woff", ".woff2", ".ttf", ".mp3", ".mp4")


class _Folder:
    def __init__(self, path: str, role: str | None = None) -> None:
        self.path = path
        self.name = path.rpartition("/")[2]
        self.role = role
        self.children: dict[str, _Folder] = {}
        self.is_project = False
        self.files = 0  # at any depth, as is `source`
        self.source = 0.0  # code files that are not tests, examples, translations and the like

    def child(self, name: str) -> "_Folder":
        if name not in self.children:
            role = None if self.name in ("com", "org") else folder_role(name)
            self.children[name] = _Folder(f"{self.path}/{name}" if self.path else name, self.role or role)
        return self.children[name]

    def narrowed(self) -> "_Folder":
        """Return the deepest folder that holds all of this folder's files, such as `src/flask` for `src`."""
        folder = self
        while inner := next((c for c in folder.children.values() if c.files == folder.files), None):
            folder = inner
        return self if self.role else folder

    def projects(self) -> Iterator["_Folder"]:
        """The nearest projects below this folder that have source of their own."""
        for child in self.children.values():
            if child.source:
                yield from [child] if child.is_project else child.projects()

    def holds(self, other: "_Folder") -> bool:
        return other.path.startswith(f"{self.path}/")

    @property
    def own_source(self) -> float:
        """The amount of source in this folder, without the projects nested in it."""
        return self.source - sum(project.source for project in self.projects())

    @property
    def weight(self) -> float:
        return self.source or self.files * (1 if self.role in (TEST, DOCS) else 0.1)


def derive_rooms(paths: Iterable[str], is_code: Callable[[str], bool]) -> dict[str, str]:
    """Choose a repository's rooms from its file paths alone, and return each room's folder by name."""
    top = _tree(paths, is_code)
    least = 1 if top.source < 30 else 2 if top.source < 200 else 3
    found = [f for f in top.children.values() if not f.name.startswith(".") and _worth_a_room(f, least)]
    rooms = [folder.narrowed() for folder in _largest(found, _MOST - 1)]
    waiting = list(rooms)
    while waiting and len(rooms) < _MOST - 1:
        # Every project and package gets its room before any of them is split.
        room = min(
            waiting, key=lambda folder: (not _members(folder, rooms, least), -folder.weight, folder.path)
        )
        parts = _members(room, rooms, least)
        if not parts:
            waiting.remove(room)
            parts = _split(room, rooms, top, least)
        parts = [part.narrowed() for part in _largest(parts, _MOST - 1 - len(rooms))]
        rooms += parts
        waiting += parts
        if parts and room.files - sum(part.files for part in parts) <= (3 if _is_hollow(room, parts) else 0):
            rooms.remove(room)
            waiting = [folder for folder in waiting if folder is not room]
    several = sum(folder.is_project for folder in found) > 1
    return _named(rooms, next((f.name for f in found if f.source > _MAIN * top.source and not several), ""))


def _is_hollow(room: _Folder, parts: list[_Folder]) -> bool:
    """Whether a room is no project and has no source outside `parts`."""
    return not room.is_project and room.source == sum(part.source for part in parts)


def _tree(paths: Iterable[str], is_code: Callable[[str], bool]) -> _Folder:
    names: dict[str, list[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        if not name.lower().endswith(_MEDIA):
            names.setdefault(folder, []).append(name)
    top = _Folder("")
    for folder in sorted(names):
        chain = [top]
        for name in folder.split("/") if folder else ():
            chain.append(chain[-1].child(name))
        if any(map(MANIFEST.fullmatch, names[folder])):
            chain[-2 if chain[-1].name == "src" else -1].is_project = True
        source = 0 if chain[-1].role else _source(folder, names[folder], is_code)
        for ancestor in chain:
            ancestor.files += len(names[folder])
            ancestor.source += source
    return top


def _source(folder: str, names: list[str], is_code: Callable[[str], bool]) -> float:
    if any(pattern.search(f"{folder}/{names[0]}") for pattern in (MIGRATIONS, TRANSLATIONS, _ASSETS)):
        return 0
    code = Counter(name.endswith(_COMPONENTS) for name in names if is_code(name) and not is_test(name))
    return code[False] + code[True] / 2


def _worth_a_room(folder: _Folder, least: float) -> bool:
    if folder.role in (TEST, DOCS) and "/" not in folder.path:
        return True
    if folder.role:
        return folder.files >= (least + 2 if folder.role == TOOLING else least)
    if "/" not in folder.path:
        return folder.source >= least or folder.files >= 3 * least or any(folder.projects())
    return folder.source >= least or (folder.files >= 5 * least and bool(MIGRATIONS.match(f"{folder.name}/")))


def _members(room: _Folder, rooms: list[_Folder], least: float) -> list[_Folder]:
    """Return the projects in a room, or the packages in a folder like `packages/`, that have no room yet."""
    members = list(room.projects())
    if sum(member.files for member in members) < 0.8 * room.files:
        members = [member for member in members if member.source > least]
    if room.name in _CONTAINERS and "/" not in room.path and room.source:
        members = [child for child in room.children.values() if _worth_a_room(child, 0.5)]
    return [member for member in members if member.narrowed() not in rooms]


def _split(room: _Folder, rooms: list[_Folder], top: _Folder, least: float) -> list[_Folder]:
    """Return the sub-folders of a room that should become rooms; none if it is better kept whole."""
    source = room.own_source
    around = [other for other in rooms if other.is_project and other.holds(room)]
    # A back end is weighed against itself too, or a large front end would take all the rooms.
    total = top.source if room.is_project or around else max(top.own_source, top.source / 2)
    share = 1 if room.is_project and around else _DOMINANT / 2 if room.name in _GO_CONTAINERS else _DOMINANT
    large = source > min(max(share * total, 12), _LARGE)
    if not source or room.name in _KEPT_WHOLE or not (large or len(rooms) < _FEWEST):
        return []
    parts = [part for part in _parts(room, source) if part.narrowed() not in rooms]
    # Dozens of small siblings are adapters or plug-ins, which people think of as one thing.
    alike = len(parts) > 15 and max(part.source for part in parts) < 0.15 * source
    if alike and any(other.holds(room) for other in rooms):
        return []
    return [part for part in parts if _worth_a_room(part, max(least, min(_SMALLEST * total, 12)))]


def _parts(folder: _Folder, source: float) -> Iterator[_Folder]:
    """The sub-packages of a folder, looking through `src/main/java/com/…` to where the code fans out."""
    for child in folder.children.values():
        if child.is_project or child.name.startswith("."):
            continue
        if child.source >= 0.85 * source or (child.name == "src" and child.source):
            yield from _parts(child, child.source)
        else:
            yield child


def _largest(folders: list[_Folder], count: int) -> list[_Folder]:
    return sorted(folders, key=lambda folder: (-folder.weight, folder.path))[:count]


def _named(rooms: list[_Folder], main: str) -> dict[str, str]:
    """Return each room's folder by a unique name: the folder's own, with parents' names added as needed."""
    named: dict[str, str] = {}
    for room in sorted(rooms, key=lambda folder: (folder.path.count("/"), folder.path)):
        parts = [
            re.sub(r"[^\w.+-]+", "-", part).strip("-._").lower() or "room" for part in room.path.split("/")
        ]
        inner = parts[1:] if parts[0] in _CONTAINERS | _GO_CONTAINERS else parts
        telling = [part for part in inner if part not in SCAFFOLDING] or parts
        if inner[-1:] == ["lib"] != telling[-1:]:
            telling.append("lib")
        # The main package's parts can go by their own names. Those of one package among several cannot.
        of_main = main not in _CONTAINERS and room.path.startswith(f"{main}/")
        shortest = min(len(telling), 1 if room.is_project or (of_main and not room.role) else 2)
        names = ["-".join(telling[-count:]) for count in range(shortest, len(telling) + 1)]
        names += ["-".join(parts), *(f"{names[0]}-{number}" for number in range(2, _MOST + 2))]
        if not of_main and not room.is_project and len(telling) > 2:
            names.insert(0, f"{telling[0]}-{telling[-1]}")
        named[next(name for name in names if name not in named and name != OVERVIEW)] = room.path
    return dict(sorted(named.items()))
