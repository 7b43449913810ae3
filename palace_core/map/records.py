"""What `map` reports."""

from palace_core.index.records import IndexState
from palace_core.record import Record


class Landmark(Record):
    """Something to know of, and the line that shows it. `count` is the number of routes under a prefix."""

    name: str
    path: str
    line: int = 1
    count: int = 0


class Orientation(Record):
    """What a newcomer asks first. `run` and `test` are commands, each with the file behind it.

    `routes` are grouped by the start of their patterns. `models` are tables, the most used first.
    """

    summary: str = ""
    languages: tuple[str, ...] = ()
    stack: tuple[str, ...] = ()
    run: tuple[Landmark, ...] = ()
    test: tuple[Landmark, ...] = ()
    starts: tuple[Landmark, ...] = ()
    routes: tuple[Landmark, ...] = ()
    models: tuple[Landmark, ...] = ()
    jobs: tuple[Landmark, ...] = ()


class RoomUse(Record):
    """A room that another depends on. With no `references`, only that one's file says so."""

    name: str
    references: int


class MappedRoom(Record):
    """`key_symbols` are locations, as `path::Name`. `commits` and `most_changed` count the last hundred.

    `routes` is the number that it handles.
    """

    name: str
    summary: str
    files: int
    entry_points: tuple[str, ...]
    key_symbols: tuple[str, ...]
    uses: tuple[RoomUse, ...]
    docs: tuple[str, ...]
    commits: int
    most_changed: tuple[tuple[str, int], ...]
    routes: int = 0


class RoomMap(Record):
    """`cut` says what was left out: in a large repository, references are counted in a sample of files."""

    rooms: tuple[MappedRoom, ...]
    cut: tuple[str, ...]
    index: IndexState
    orientation: Orientation = Orientation()
