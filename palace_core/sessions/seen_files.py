"""The version of each file that a session saw, and what has happened to it since."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import apsw

from palace_core.errors import PalaceError
from palace_core.files import relative_path
from palace_core.index.records import Symbol
from palace_core.memory import stamps
from palace_core.sessions import tables as session_tables
from palace_core.sessions.records import FileChange, Session
from palace_core.text import storable

if TYPE_CHECKING:
    from palace_core.memory.storage.library import Library

_LIVE = 30 * 60  # seconds for which an edit counts as being under way


class Sight(NamedTuple):
    worktree: str
    path: str
    sha256: str
    """Empty for a file that is missing."""
    outline: dict[str, int] | list[str]
    """A checksum of each symbol's own lines, those of the symbols inside it apart.

    Or else the language and text, from which those can be had: a hook has no time to parse an edited file.
    """


class Seen(NamedTuple):
    sight: Sight
    editors: tuple[Session, ...]


def look(library: "Library", given: str) -> Sight | None:
    """A file as it is now; None for a path that is outside the workspace."""
    try:
        path = relative_path(library.root, given)
        file = library.index.current(path, parse=False)
    except PalaceError:
        return None
    worktree = storable(str(library.root))
    if not path or storable(path) != path:
        return None
    if file is None:
        return Sight(worktree, path, "", {})
    outline = (
        _checksums(file.text, file.symbols) if file.parsed or file.skipped else [file.language, file.text]
    )
    return Sight(worktree, path, file.sha256 or "unread", outline)


def _outline(library: "Library", sight: Sight) -> dict[str, int]:
    if isinstance(sight.outline, dict):
        return sight.outline
    language, text = sight.outline
    return _checksums(text, library.index.symbols_in(sight.path, language, text) or ())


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


def record(db: apsw.Connection, session: str, sight: Sight, *, edited: bool) -> None:
    now = stamps.now()
    db.execute(
        """INSERT INTO seen VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
           sha256 = excluded.sha256, outline = excluded.outline, seen_at = excluded.seen_at,
           edited_at = coalesce(excluded.edited_at, edited_at)""",
        (session, *sight[:3], json.dumps(sight.outline), now, now if edited else None),
    )


def seen_by(db: apsw.Connection, session: str, root: Path, path: str | None) -> list[Seen]:
    worktree = storable(str(root))
    query = """SELECT path, sha256, outline, seen_at FROM seen
               WHERE session = ?1 AND worktree = ?2 AND (?3 IS NULL OR path = ?3) ORDER BY path"""
    rows = list(db.execute(query, (session, worktree, path and storable(relative_path(root, path)))))
    return [
        Seen(
            Sight(worktree, name, sha256, json.loads(outline)), _edited(db, worktree, name, session, seen_at)
        )
        for name, sha256, outline, seen_at in rows
    ]


def change(library: "Library", seen: Seen) -> FileChange | None:
    before, now = seen.sight, look(library, seen.sight.path)
    if now is None or now.sha256 == before.sha256:
        return None
    old, new = _outline(library, before), _outline(library, now)
    return FileChange(
        before.path,
        deleted=not now.sha256,
        changed=tuple(name for name in new if name in old and old[name] != new[name]),
        added=tuple(name for name in new if name not in old),
        removed=tuple(name for name in old if name not in new),
        editors=seen.editors,
    )


def editors(db: apsw.Connection, root: Path, path: str, besides: str | None) -> tuple[Session, ...]:
    return _edited(
        db, storable(str(root)), storable(relative_path(root, path)), besides, stamps.now() - _LIVE
    )


def _edited(
    db: apsw.Connection, worktree: str, path: str, besides: str | None, since: float
) -> tuple[Session, ...]:
    where = """state = 'active' AND last_activity >= :idle AND id IS NOT :besides AND id IN (
        SELECT session FROM seen WHERE path = :path AND worktree = :worktree AND edited_at >= :since)"""
    return session_tables.select(db, where, worktree=worktree, path=path, besides=besides, since=since)
