"""Making leads from search hits, from a goal's tests, and from the entry files of rooms."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from palace_core.context.sources import Lead, Sources
from palace_core.index.reader import FileRow, Reader
from palace_core.present.search import best_line
from palace_core.search.records import Hit, Place
from palace_core.syntax.languages import CODE
from palace_core.workspace.records import Room
from palace_core.workspace.roles import is_test, roles_of

T = TypeVar("T")

_MOST_TESTS = 3
_IMPORT = re.compile(r"\s*(import|from|using|use|alias|package|#\s*include)\s|.*\brequire\b")
_HEAD = 60  # lines at the top of a file, which introduce it


def in_turn(groups: Iterable[Sequence[T]]) -> list[T]:
    """Interleave the groups: the first item of each, then the second of each, and so on."""
    return [item for row in zip_longest(*groups) for item in row if item is not None]


def related_tests(sources: Sources, goal: str, leads: Sequence[Lead]) -> list[Lead]:
    """Return leads to the tests that match the goal and the names of the best files."""
    names = dict.fromkeys(lead.path.rpartition("/")[2].partition(".")[0] for lead in leads[:2])
    found = sources.search(f"test {' '.join(names)} {goal[:1000]}", limit=20, refresh=False)
    tests = [hit for hit in found.hits if is_test(hit.path) and hit.language in CODE]
    return [places_of(hit)[0] for hit in tests[:_MOST_TESTS]]


def entrances(sources: Sources, rooms: Sequence[Room]) -> list[Lead]:
    """Return leads to each room's entry files, taking turns, with top-level files and big rooms first."""

    def find(reader: Reader) -> list[Lead]:
        plan = sources.workspace.floor_plan(reader.derived_rooms)
        members: dict[str, list[FileRow]] = {room.name: [] for room in rooms}
        for file in reader.files():
            members.get(plan.room_of(file.path), []).append(file)
        ways = [
            [_entrance(reader, file, room) for file in _ways_in(room, members[room.name])]
            for room in sorted(rooms, key=lambda room: -room.size)
        ]
        ordered = sorted(
            filter(None, ways), key=lambda way: ("/" in way[0].path, bool(roles_of(way[0].path)))
        )
        return in_turn(ordered)

    return sources.read(find)


def _ways_in(room: Room, files: list[FileRow]) -> list[FileRow]:
    """Return a room's entry point files, or else its README and its three largest source files."""
    readmes = {f"{folder}/readme".removeprefix("./").lower() for folder in room.entry_points}
    code = [file for file in files if file.language in CODE and file.symbol_count and not roles_of(file.path)]
    return [file for path in room.entry_points for file in files if file.path == path] or [
        *[file for file in files if file.path.lower().rpartition(".")[0] in readmes][:1],
        *sorted(code, key=lambda file: -file.size)[:3],
    ]


def _entrance(reader: Reader, file: FileRow, room: Room) -> Lead:
    """Return a lead to a source file's largest definition, or to a page's first heading."""
    symbols = reader.symbols_of(file)
    if file.language in CODE:
        symbols.sort(key=lambda symbol: (symbol.kind == "module", symbol.line_start - symbol.line_end))
    line = symbols[0].line_start if symbols else 1
    return Lead(file.path, line, line, line + _HEAD, f"room {room.name}")


def places_of(hit: Hit) -> list[Lead]:
    """Return a hit's places as leads, the best first, without import lines unless there is nothing else."""
    places = [Place(hit.line, hit.line_start, hit.line_end, hit.symbol, best_line(hit)), *hit.places]
    telling = [place for place in places if hit.language not in CODE or not _IMPORT.match(place.text)]
    return [Lead(hit.path, place.line, place.line_start, place.line_end) for place in telling or places[:1]]
