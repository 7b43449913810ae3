"""A room as a page and as a tree: its entry points, learnings, playbooks, folders, files and symbols."""

from __future__ import annotations

import dataclasses
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice

from palace_core import FileInfo, Learning, MappedRoom, Room, Symbol
from palace_core.location import Location, symbol_name
from palace_core.present.code import nested
from palace_core.present.rooms import key_symbol_row
from palace_core.text import plural
from palace_tui.pages.cards import learning_row
from palace_tui.pages.reports import symbol_row
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import joined, place, size
from palace_tui.styling.runs import Part
from palace_tui.widgets.page import BLANK, Line, field, paragraphs, text_line
from palace_tui.widgets.rows import ListRow, group_row

_LANGUAGE_STYLES = ("accent", "room", "type", "faint")
_BAR = 32  # columns
_LISTED = 200  # files
_SMALL = 12  # files; the folders of a room with no more start open


@dataclass(frozen=True)
class EntryPoint:
    """An entry point, which may be a folder."""

    path: str
    is_file: bool


@dataclass
class Folder:
    path: str
    folders: dict[str, Folder] = dataclasses.field(default_factory=dict)
    files: list[FileInfo] = dataclasses.field(default_factory=list)
    count: int = 0

    @classmethod
    def of(cls, files: Sequence[FileInfo]) -> Folder:
        root = cls("", count=len(files))
        for path, neighbours in groupby(files, lambda file: file.path.rpartition("/")[0]):
            folder, found = root, list(neighbours)
            for name in path.split("/") if path else ():
                if name not in folder.folders:
                    folder.folders[name] = cls(f"{folder.path}{name}/")
                folder = folder.folders[name]
                folder.count += len(found)
            folder.files += found
        return root

    def squeezed(self) -> Folder:
        """Return the first folder, from this one down, that holds more than a single subfolder."""
        folder = self
        while len(folder.folders) == 1 and not folder.files:
            [folder] = folder.folders.values()
        return folder

    def walk(self) -> Iterator[FileInfo]:
        yield from self.files
        for folder in self.folders.values():
            yield from folder.walk()

    def at(self, path: str) -> Folder:
        """Return the folder with this path, or as near to it as the room goes."""
        name, _, rest = path.partition("/")
        return self.folders[name].at(rest) if name in self.folders else self

    def holds(self, path: str) -> bool:
        name, slash, _ = path[len(self.path) :].partition("/")
        if slash:
            return name in self.folders and self.folders[name].holds(path)
        return any(file.path == path for file in self.files)


def attention_counts(state: WorkspaceState) -> dict[str, tuple[int, int]]:
    """Return each room's numbers of stale files and of learnings in doubt."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for change in state.stale:
        counts[state.room_of.get(change.path, "")][0] += 1
    for learning in state.in_doubt:
        for room in state.rooms_of(learning):
            counts[room][1] += 1
    return {room: (stale, drifted) for room, (stale, drifted) in counts.items()}


def room_row(room: Room, stale: int, drifted: int) -> ListRow:
    aside = [
        (f"●{stale} " if stale else "", "bad"),
        (f"▲{drifted} " if drifted else "", "warn"),
        (f"{room.files:,}", "muted"),
    ]
    return ListRow(room.name, [room.name], room, aside)


def about(room: Room, stale: int, drifted: int) -> list[Line]:
    facts = joined(
        (plural(room.files, "file"), "muted"),
        (size(room.size), "muted"),
        (f"● {stale} stale" if stale else "", "bad"),
        (f"▲ {drifted} in doubt" if drifted else "", "warn"),
    )
    lines = [*paragraphs(room.summary), text_line(*facts)]
    most = len(_LANGUAGE_STYLES) - 1
    shares = [(name, count) for name, count in room.languages if name != "other"][:most]
    if rest := room.files - sum(count for _, count in shares):
        shares.append(("other", rest))
    stripe: list[Part] = []
    legend: list[Part] = []
    reached = 0
    for number, (language, count) in enumerate(shares):
        style = _LANGUAGE_STYLES[-1 if language == "other" else number]
        width = round(_BAR * (reached + count) / room.files) - round(_BAR * reached / room.files)
        reached += count
        stripe.append(("━" * width, style))
        share = f"{count / room.files:.0%}" if count * 100 >= room.files else "<1%"
        legend += [("●", style), f" {language} ", (f"{share}  ", "muted")]
    return [*lines, text_line(*stripe), text_line(*legend)] if shares else lines


def highlights(room: MappedRoom | None) -> list[Line]:
    """Return a few each of a room's entry points, key symbols, docs and most changed files."""
    if room is None:
        return []
    names = {
        "Enter at": (_short_names(room.entry_points), ""),
        "Symbols": ([symbol_name(label) for label in room.key_symbols], "function"),
        "Docs": (_short_names(room.docs), ""),
        "Changing": (_short_names([path for path, _ in room.most_changed]), ""),
    }
    lines = [
        field(name, (", ".join(words[:4]), style), width=9) for name, (words, style) in names.items() if words
    ]
    return [BLANK, *lines]


def _short_names(paths: Sequence[str]) -> list[str]:
    """Return the paths, from the folder that they all share. That folder itself keeps its name."""
    shared = posixpath.commonpath(paths) if paths else ""
    return [path[len(shared) :].lstrip("/") or posixpath.basename(path) for path in paths]


def folder_page(folder: Folder) -> list[Line]:
    """Return a folder's files, each with its number of lines."""
    lines = [
        text_line(*place(file.path[len(folder.path) :]), gutter=[(f"{file.lines:>6,}  ", "faint")])
        for file in islice(folder.walk(), _LISTED)
    ]
    more = folder.count - len(lines)
    return [*lines, text_line((f"… {more:,} more", "muted"), gutter=[" " * 8])] if more else lines


def content_rows(
    room: Room,
    mapped: MappedRoom | None,
    tree: Folder,
    state: WorkspaceState,
    outline: Callable[[str], Sequence[ListRow]],
) -> list[ListRow]:
    """Return all that is in a room. `outline` gives a file's symbols, once they have been read."""
    stale = {change.path for change in state.stale}

    def file_row(file: FileInfo) -> ListRow:
        aside = [
            ("● " if file.path in stale else "", "bad"),
            ("★ " if file.entry_point else "", "warn"),
            (f"{file.lines:,}", "faint"),
        ]
        name = file.path.rpartition("/")[2]
        symbols = partial(outline, file.path) if file.symbols else None
        return ListRow(
            file.path, [name if symbols else f"  {name}"], Location(file.path), aside, (), symbols, False
        )

    def inside(parent: Folder) -> list[ListRow]:
        folders = [
            ListRow(
                folder.path,
                [(folder.path[len(parent.path) :], "accent")],
                folder,
                children=partial(inside, folder),
                open=tree.count <= _SMALL,
            )
            for folder in map(Folder.squeezed, parent.folders.values())
        ]
        return folders + list(map(file_row, parent.files))

    entries = [
        ListRow(
            ("entry", path),
            [("★ ", "warn"), *(place(path) if is_file else [(f"{path}/", "accent")])],
            EntryPoint(path, is_file),
        )
        for path in room.entry_points
        for is_file in [tree.holds(path)]
    ]
    learnings: list[Learning] = [
        learning
        for learning in state.learnings
        if not learning.retired and room.name in state.rooms_of(learning)
    ]
    playbooks = [
        ListRow(("playbook", playbook.name), [("» ", "accent"), playbook.name], playbook)
        for playbook in state.playbooks
        if room.name in playbook.rooms
    ]
    parts = {
        "Entry points": entries,
        **(_mapped_rows(mapped) if mapped else {}),
        "Learnings": [learning_row(learning)._replace(detail=()) for learning in learnings],
        "Playbooks": playbooks,
    }
    rows = [
        group_row(f"/{name}", name, rows, open=len(rows) <= _SMALL) for name, rows in parts.items() if rows
    ]
    top = tree.squeezed()
    label = [("Files", "room"), (f" in {top.path}" if top.path else "", "muted")]
    count = [(f"{tree.count:,}", "muted")]
    return (
        [*rows, ListRow("/Files", label, aside=count, children=partial(inside, top), heading=True)]
        if tree.count
        else rows
    )


def _mapped_rows(room: MappedRoom) -> dict[str, list[ListRow]]:
    return {
        "Key symbols": [symbol_row(("key", label), key_symbol_row(label)) for label in room.key_symbols],
        "Docs": [
            ListRow(("doc", path), [("¶ ", "room"), *place(path)], Location(path)) for path in room.docs
        ],
        "Most changed": [
            ListRow(("changed", path), place(path), Location(path), [(plural(commits, "commit"), "muted")])
            for path, commits in room.most_changed
        ],
    }


def symbol_rows(symbols: Sequence[Symbol]) -> list[ListRow]:
    rows: list[ListRow] = []
    for depth, symbol in nested(sorted(symbols, key=lambda symbol: (symbol.line_start, -symbol.line_end))):
        style = (
            "function"
            if symbol.kind in ("function", "method")
            else ""
            if symbol.kind == "heading"
            else "type"
        )
        location = Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified)
        kind = "" if symbol.kind in ("function", "method", "heading") else f" {symbol.kind}"
        label: list[Part] = ["  " * depth, " ", (symbol.name, style), (kind, "muted")]
        rows.append(ListRow(location, label, location, [(str(symbol.line_start), "faint")]))
    return rows
