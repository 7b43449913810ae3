"""The version of each file that a session saw, and what has happened to it since."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import apsw

from palace_core import clock
from palace_core.errors import PalaceError
from palace_core.index.records import Symbol
from palace_core.memory.stores import Stores
from palace_core.sessions import tables
from palace_core.sessions.records import FileChange, Session
from palace_core.text import storable

_LIVE = 30 * 60  # seconds for which an edit counts as being under way


class SeenVersion(NamedTuple):
    worktree: str
    path: str
    sha256: str
    """Empty for a file that is missing."""
    outline: dict[str, int] | list[str]
    """A checksum of each symbol's lines, without those of nested symbols.

    For a file that is not parsed yet, its language and text instead: a hook has no time to parse.
    """


SeenFile = tuple[SeenVersion, tuple[Session, ...]]
"""The version that a session saw, and the other sessions that have edited the file since."""


def look(stores: Stores, given: str) -> SeenVersion | None:
    """Return a file's current hash and outline, or None if the path is outside the workspace."""
    try:
        path = stores.index.path_of(given)
        file = stores.index.current(path, parse=False)
    except PalaceError:
        return None
    worktree = storable(str(stores.root))
    if not path or storable(path) != path:
        return None
    if file is None:
        return SeenVersion(worktree, path, "", {})
    outline = (
        _checksums(file.text, file.symbols) if file.parsed or file.skipped else [file.language, file.text]
    )
    return SeenVersion(worktree, path, file.sha256 or "unread", outline)


def _outline(stores: Stores, version: SeenVersion) -> dict[str, int]:
    if isinstance(version.outline, dict):
        return version.outline
    language, text = version.outline
    return _checksums(text, stores.index.symbols_in(version.path, language, text) or ())


def _checksums(text: str, symbols: Sequence[Symbol]) -> dict[str, int]:
    lines = text.split("\n")
    owners = [""] * len(lines)
    outline: dict[str, int] = defaultdict(int)
    for symbol in sorted(symbols, key=lambda symbol: (symbol.line_start, -symbol.line_end)):
        owners[symbol.line_start - 1 : symbol.line_end] = [symbol.qualified] * (
            symbol.line_end - symbol.line_start + 1
        )
    for owner, line in zip(owners, lines, strict=False):
        if owner and line.strip():
            outline[owner] = zlib.crc32(line.rstrip().encode(errors="replace"), outline[owner])
    return dict(outline)


def record(db: apsw.Connection, session: str, version: SeenVersion, *, edited: bool) -> None:
    now = clock.now()
    db.execute(
        """INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
           sha256 = excluded.sha256, outline = excluded.outline, seen_at = excluded.seen_at,
           edited_at = coalesce(excluded.edited_at, edited_at)""",
        (session, *version[:3], json.dumps(version.outline), now, now if edited else None),
    )


def seen_by(db: apsw.Connection, session: str, root: Path, path: str | None) -> Sequence[SeenFile]:
    worktree = storable(str(root))
    query = """SELECT path, sha256, outline, seen_at FROM seen
               WHERE session = ?1 AND worktree = ?2 AND (?3 IS NULL OR path = ?3) ORDER BY path"""
    rows = list(db.execute(query, (session, worktree, path and storable(path))))
    return [
        (SeenVersion(worktree, name, sha256, json.loads(outline)), _edited(db, worktree, name, session, at))
        for name, sha256, outline, at in rows
    ]


def change(stores: Stores, seen: SeenFile) -> FileChange | None:
    before, edited_by = seen
    now = look(stores, before.path)
    if now is None or now.sha256 == before.sha256:
        return None
    old, new = _outline(stores, before), _outline(stores, now)
    return FileChange(
        before.path,
        deleted=not now.sha256,
        changed=tuple(name for name in new if name in old and old[name] != new[name]),
        added=tuple(name for name in new if name not in old),
        removed=tuple(name for name in old if name not in new),
        editors=edited_by,
    )


def editors(db: apsw.Connection, root: Path, path: str, besides: str | None) -> tuple[Session, ...]:
    return _edited(db, storable(str(root)), storable(path), besides, clock.now() - _LIVE)


def _edited(
    db: apsw.Connection, worktree: str, path: str, besides: str | None, since: float
) -> tuple[Session, ...]:
    where = """state = 'active' AND last_activity >= :idle AND id IS NOT :besides AND id IN (
        SELECT session FROM seen WHERE path = :path AND worktree = :worktree AND edited_at >= :since)"""
    return tables.select(db, where, worktree=worktree, path=path, besides=besides, since=since)
