"""The map: the rooms, which depends on which, and where in each to start reading."""

from collections import Counter, defaultdict
from typing import TypeVar

from palace_core.git.activity import recent_commits
from palace_core.graph.records import Dependency, Use
from palace_core.graph.service import Graph
from palace_core.index.catalog import Catalog
from palace_core.index.reader import Reader
from palace_core.map.orientation import orientation, starts_in
from palace_core.map.records import MappedRoom, RoomMap, RoomUse
from palace_core.record import replace
from palace_core.syntax.definitions import MINOR_KINDS
from palace_core.syntax.languages import PROSE
from palace_core.workspace.records import Room
from palace_core.workspace.roles import is_test

T = TypeVar("T")
RECENT_COMMITS = 100
_MOST_LISTED = 6
_MOST_FROM_ONE_FILE = 3
_MOST_ENTRY_POINTS = 3
_SWEEPING = 100  # files; a larger commit is a reformatting or an import, and says little of any room


def room_map(graph: Graph, catalog: Catalog) -> RoomMap:
    reader, dependencies = graph.reader, graph.dependencies()
    room_of: dict[str, str] = {}
    pages = defaultdict(list)
    for file in reader.each_file():
        room_of[file.path] = catalog.plan.room_of(file.path)
        if file.language in PROSE and file.kind == "docs":
            pages[room_of[file.path]].append(file.path)

    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    incoming = defaultdict(list)
    for edge in dependencies.edges:
        source, target = room_of[edge.source], room_of[edge.target]
        incoming[target].append(edge)
        if source != target:
            uses[source][target] += edge.references

    commits: Counter[str] = Counter()
    changes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for paths in recent_commits(graph.root, RECENT_COMMITS):
        present = [path for path in paths if path in room_of] if len(paths) <= _SWEEPING else []
        commits.update({room_of[path] for path in present})
        for path in present:
            changes[room_of[path]][path] += 1

    routes = {(route.method, route.pattern): route for route in graph.routes_with({})}.values()
    handled = Counter(room_of[route.handler.path] for route in routes)
    # A room is entered where a program starts, where routes are registered, and where other rooms call it.
    entered: Counter[str] = Counter(route.path for route in routes)
    entered.update(edge.target for edge in dependencies.edges if _enters(edge, room_of))
    entered.update({start.path: len(room_of) for start in starts_in(reader, reader.files())})
    doors = defaultdict(list)
    for path, _ in _ranked(entered):
        doors[room_of[path]].append(path)

    rooms = [_with_entry_points(room, doors[room.name]) for room in catalog.rooms()]
    names = {room.name for room in rooms}
    mapped = (
        MappedRoom(
            room.name,
            room.summary,
            room.files,
            room.entry_points,
            _key_symbols(reader, room, incoming[room.name], room_of),
            tuple(
                RoomUse(*pair)
                for pair in _ranked(dict.fromkeys(names.intersection(room.depends_on), 0) | uses[room.name])
            ),
            tuple(sorted(pages[room.name], key=_reading_order)[:_MOST_LISTED]),
            commits[room.name],
            tuple(_ranked(changes[room.name])[:_MOST_LISTED]),
            handled[room.name],
        )
        for room in rooms
    )
    return RoomMap(tuple(mapped), dependencies.cut, reader.state, orientation(graph))


def _enters(edge: Dependency, room_of: dict[str, str]) -> bool:
    return room_of[edge.source] != room_of[edge.target] and not is_test(edge.source)


def _with_entry_points(room: Room, doors: list[str]) -> Room:
    """Return a derived room with `doors` as its first entry files. A hand-written room is left as it is."""
    if room.manifest or not room.entry_points:
        return room
    folder, *by_convention = room.entry_points
    files = list(dict.fromkeys([*doors, *by_convention]))[:_MOST_ENTRY_POINTS]
    return replace(room, entry_points=(folder, *files))


def references_between(graph: Graph, catalog: Catalog, room: str, on: str) -> tuple[Use, ...]:
    """The lines of one room that refer to another."""
    room, on, room_of = catalog.plan.resolve(room), catalog.plan.resolve(on), catalog.plan.room_of
    edges = [e for e in graph.dependencies().edges if (room_of(e.source), room_of(e.target)) == (room, on)]
    return graph.references_between({edge.source for edge in edges}, {edge.target for edge in edges})


def _key_symbols(
    reader: Reader, room: Room, incoming: list[Dependency], room_of: dict[str, str]
) -> tuple[str, ...]:
    """Return a room's most used symbols (other rooms count double), then the largest in its entry files."""
    users: Counter[tuple[str, str]] = Counter()
    for edge in incoming:
        if is_test(edge.target) or not is_test(edge.source):
            weight = 1 if room_of[edge.source] == room.name else 2
            users.update({(edge.target, name): weight for name, _ in edge.symbols})
    used = [place for place, weight in _ranked(users)[: 10 * _MOST_LISTED] if weight > 1]
    paths = dict.fromkeys([*(path for path, _ in used), *filter(room_of.__contains__, room.entry_points)])
    sizes = {
        (path, symbol.qualified): symbol.line_end - symbol.line_start
        for path in paths
        for symbol in reader.symbols(path)
        if symbol.kind not in MINOR_KINDS and symbol.kind != "heading"
        # A component's `data` or `mounted` is no landmark, unless other files use it.
        if symbol.kind != "method" or (path, symbol.qualified) in used
    }
    largest = [place for place, size in _ranked(sizes) if place[0] in room.entry_points and size > 2]
    chosen: dict[tuple[str, str], None] = {}
    for path, name in (*filter(sizes.__contains__, used), *largest):
        from_there = [other for other_path, other in chosen if other_path == path]
        is_covered = any(f"{name}.".startswith(f"{other}.") for _, other in chosen)
        if len(chosen) < _MOST_LISTED and len(from_there) < _MOST_FROM_ONE_FILE and not is_covered:
            chosen[path, name] = None
    return tuple(f"{path}::{name}" for path, name in chosen)


def _ranked(counts: dict[T, int]) -> list[tuple[T, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _reading_order(path: str) -> tuple[int, bool, str]:
    return path.count("/"), not path.rpartition("/")[2].lower().startswith(("readme", "index")), path
