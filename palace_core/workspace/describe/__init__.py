"""Giving a derived room its summary and its entry points.

It is summarised in the project's `own_words` where there are any, and else by its `contents`. `entry_points`
finds the files to start reading from.
"""

from collections.abc import Mapping, Sequence

from palace_core.record import replace
from palace_core.text import shorten
from palace_core.workspace.derive import MANIFEST
from palace_core.workspace.describe.contents import IndexedFiles, RoomFile, summary_of
from palace_core.workspace.describe.entry_points import entry_points
from palace_core.workspace.describe.own_words import own_words
from palace_core.workspace.records import Room

_SUMMARY_WIDTH = 140


def folder_of(room: Room) -> str:
    """The folder that a derived room was made from; empty for the room of the files that are left over."""
    return room.entry_points[0] if room.entry_points else ""


def described(room: Room, files_by_folder: Mapping[str, Sequence[RoomFile]], index: IndexedFiles) -> Room:
    """Return a derived room with its summary and entry points filled in."""
    folder = folder_of(room)
    files = files_by_folder[folder]
    summary = own_words(folder, (file.path for file in files), index.text) or summary_of(
        folder, _with_parts(folder, files_by_folder), index
    )
    starts = (folder or ".", *entry_points(folder, files))
    return replace(room, summary=shorten(summary, _SUMMARY_WIDTH), entry_points=starts)


def _with_parts(folder: str, files_by_folder: Mapping[str, Sequence[RoomFile]]) -> Sequence[RoomFile]:
    """Return a room's files and, if it is a project, those of the rooms that were split from it."""
    files = list(files_by_folder[folder])
    if folder and _is_project(folder, files):
        for other, held in files_by_folder.items():
            if other.startswith(f"{folder}/") and not _is_project(other, held):
                files += held
    return files


def _is_project(folder: str, files: Sequence[RoomFile]) -> bool:
    return any(MANIFEST.fullmatch(file.path.removeprefix(f"{folder}/")) for file in files)
