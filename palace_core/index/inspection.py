"""Reports on the index for people: why a file is in it or not, and how it stands."""

import os
from collections import Counter

from palace_core.errors import InputError, NotFoundError
from palace_core.git.files import is_tracked
from palace_core.index.catalog import Catalog, FileInfo
from palace_core.index.changes import unified_diff
from palace_core.index.disk.listing import why_unlisted
from palace_core.index.reader import Reader
from palace_core.index.records import SourceFile
from palace_core.index.service import Index
from palace_core.index.verify import verify
from palace_core.paths import is_link
from palace_core.record import Record
from palace_core.text import did_you_mean
from palace_core.workspace.records import Problem
from palace_core.workspace.root import Workspace


class Status(Record):
    """An overview of the workspace. `scanned_at` is in seconds since 1970, and None if there is no index."""

    name: str
    root: str
    fresh: bool
    complete: bool
    stale: int
    files: int
    skipped: int
    symbols: int
    languages: tuple[tuple[str, int], ...]
    rooms: int
    derived_rooms: bool
    playbooks: int
    scanned_at: float | None
    index_path: str
    index_size: int
    problems: tuple[Problem, ...]


def status(index: Index) -> Status:
    workspace = index.workspace
    with index.read() as reader:
        checked = verify(index, strict=False) if reader.generation else None
        files, skipped, symbols = reader.counts()
        indexed = reader.files()
        plan = workspace.floor_plan(reader.derived_rooms)
        scanned_at = reader.meta.get("scanned_at")
    return Status(
        name=workspace.config().name,
        root=str(workspace.root),
        fresh=bool(checked and checked.fresh),
        complete=bool(checked and checked.complete),
        stale=len(checked.changes) if checked else 0,
        files=files,
        skipped=skipped,
        symbols=symbols,
        languages=tuple(Counter(file.language for file in indexed).most_common()),
        rooms=len(
            {room.name for room in plan.rooms if room.manifest}
            | {plan.room_of(file.path) for file in indexed}
        ),
        derived_rooms=not workspace.rooms().items,
        playbooks=len(workspace.playbooks().items),
        scanned_at=scanned_at,
        index_path=str(index.database.path()),
        index_size=index.database.size(),
        problems=workspace.problems(),
    )


def why(workspace: Workspace, reader: Reader, path: str) -> FileInfo:
    root = workspace.root
    catalog = Catalog(workspace, reader)
    if file := reader.file(path):
        return catalog.info(file)
    parts = path.split("/")
    for folder in ("/".join(parts[:count]) for count in range(1, len(parts))):
        if is_link(root / folder):
            return catalog.unindexed(path, f"behind the symlink {folder}, which is never followed")
        if os.path.isdir(root / folder) and not os.access(root / folder, os.R_OK | os.X_OK):
            return catalog.unindexed(path, f"inside {folder}/, which cannot be read")
    if not os.path.lexists(root / path):
        if is_tracked(root, path):
            return catalog.unindexed(path, "git tracks it, but it is deleted or outside the sparse checkout")
        hint = did_you_mean(path, (known for known in reader.paths() if known[-3:] == path[-3:]))
        raise NotFoundError(f"There is no file {path}.{hint or ' Check the path.'}")
    if os.path.isdir(root / path) and not is_link(root / path):
        inside = [known for known in reader.paths() if known.startswith(f"{path}/") or not path]
        if inside:
            raise InputError(f"{path or root} is a folder. Give a file, such as {inside[0]}.")
    if not reader.state.complete:
        return catalog.unindexed(path, "the scan has not finished")
    if not os.path.isfile(root / path) and not os.path.isdir(root / path):
        return catalog.unindexed(path, "not a regular file")
    return catalog.unindexed(path, why_unlisted(root, path))


def pending_diff(index: Index, path: str) -> str:
    """The diff from a file's indexed text to the disk."""
    if index.workspace.config().do_not_touch.matches(path):
        return ""
    with index.read() as reader:
        before = reader.text(path) or ""
    now = index.current(path)
    return unified_diff(before, now.text if now else "")


def indexed_file(index: Index, path: str) -> SourceFile:
    """A file as it is on disk now. Raises `NotFoundError` unless the index would hold it."""
    found = index.current(path)
    if found is None:
        raise NotFoundError(f"{path} is not a file of this repository. Search for it by name.")
    if found.skipped:
        raise NotFoundError(f"{path} is not indexed: {found.skipped}.")
    return found
