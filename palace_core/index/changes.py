"""The log of recent changes that scans took in, with their diffs."""

import time
from collections.abc import Iterable

import apsw

from palace_core.diffs import common_start, hunks
from palace_core.index.reader import FileRow, Reader
from palace_core.index.reading import Content
from palace_core.index.reports import Change, HealedChange
from palace_core.text import split_lines
from palace_core.workspace.globs import Globs

KEPT = 200
_LONGEST_DIFF = 20_000  # characters
_MOST_COMPARED = 2_000  # lines; difflib's time grows with their square, or worse
_CONTEXT = 3


def change_between(path: str, old: FileRow | None, new: Content | None) -> Change | None:
    """Return a file's change from its indexed version, or None. A skipped file counts as absent."""
    stored = f"sha256:{old.sha256}" if old and old.sha256 else None
    current = f"sha256:{new.sha256}" if new and new.sha256 else None
    status = "modified" if stored and current else "added" if current else "deleted"
    return None if stored == current else Change(path, status, stored, current)


def record(connection: apsw.Connection, change: Change, diff: str) -> None:
    connection.execute(
        "INSERT INTO changes (path, status, stored, current, healed_at, diff) VALUES (?, ?, ?, ?, ?, ?)",
        (change.path, change.status, change.stored, change.current, time.time(), diff),
    )
    connection.execute("DELETE FROM changes WHERE id <= ?", (connection.last_insert_rowid() - KEPT,))


def recent(reader: Reader, guarded: Globs) -> tuple[HealedChange, ...]:
    """Return the logged changes, newest first. Those of files that are now guarded are left out."""
    logged = (HealedChange(*row) for row in reader.rows("SELECT * FROM changes ORDER BY id DESC"))
    return tuple(change for change in logged if not guarded.matches(change.path))


def dismiss(connection: apsw.Connection, ids: Iterable[int]) -> None:
    with connection:
        connection.executemany("DELETE FROM changes WHERE id = ?", [(change,) for change in ids])


def unified_diff(before: str, after: str) -> str:
    """The hunks that turn one text into the other, cut short if they are long."""
    old, new = split_lines(before), split_lines(after)
    head = max(0, common_start(old, new) - _CONTEXT)
    old, new = old[head:], new[head:]
    if tail := max(0, common_start(old[::-1], new[::-1]) - _CONTEXT):
        old, new = old[:-tail], new[:-tail]
    lines = hunks(old[:_MOST_COMPARED], new[:_MOST_COMPARED], head + 1)
    text = "".join(line + "\n" for line in lines)
    if len(text) > _LONGEST_DIFF or (old != new and max(len(old), len(new)) > _MOST_COMPARED):
        return text[: text.rfind("\n", 0, _LONGEST_DIFF) + 1] + "… the rest is not shown\n"
    return text
