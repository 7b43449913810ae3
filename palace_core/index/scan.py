"""Bringing the index up to date with a sweep's findings. The caller holds the scan lock."""

import json
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import closing

import apsw

from palace_core.index.disk.sweep import Sweep
from palace_core.index.reader import Reader
from palace_core.index.reading import Content, read
from palace_core.index.reports import ScanProgress
from palace_core.index.workers.analysis import Analysis
from palace_core.index.workers.pool import Pool
from palace_core.index.writer import Writer
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.derive import derive_rooms
from palace_core.workspace.roles import roles_of

_COMMIT_SECONDS = 2.0  # how soon searches see a running scan's work, and the most that a crash costs
_FEW = 16


def apply(
    connection: apsw.Connection,
    root: str,
    found: Sweep,
    pool: Pool,
    *,
    full: bool,
    again: Collection[str],
    progress: Callable[[ScanProgress], None],
) -> Counter[str]:
    """Index the files that changed, and those in `again`. Returns the numbers of changes by status."""
    reader = Reader(connection)
    was_complete = reader.state.complete
    forced = found.on_disk.keys() if full else found.on_disk.keys() & again
    suspects = sorted({*found.suspects, *forced})
    writer = Writer(connection, log_changes="scanned_at" in reader.meta)

    changed, refused = [], []
    for path in suspects:
        if path in found.refused:
            refused.append(Analysis(found.refused[path]))
        elif path not in forced and path in found.known and (same := _unchanged(reader, root, path)):
            writer.restamp(same)
        else:
            changed.append(path)
    meta: dict[str, str | float] = {}
    if not was_complete or refused or found.gone or not all(_was_readable(reader, path) for path in changed):
        readable = (path for path in found.on_disk if path not in found.refused)
        meta["rooms"] = json.dumps(derive_rooms(readable, lambda path: language_of(path) in CODE))
    for path in found.gone:
        writer.remove(path)
    writer.store(refused)

    done, total = 0, len(changed)
    if total > _FEW:
        writer.commit(altered=True, last=False, complete=0, pending=total, total=total, **meta)
        progress(ScanProgress(0, total))
    committed = time.monotonic() - _COMMIT_SECONDS * 0.6  # the first comes sooner, for whoever is waiting
    with closing(pool.analyse(_source_first(changed))) as batches:
        for batch in batches:
            writer.store(batch)
            done += len(batch)
            if done < total and time.monotonic() - committed > _COMMIT_SECONDS:
                writer.commit(pending=total - done)
                committed = time.monotonic()
            progress(ScanProgress(done, total))
    altered = bool(changed or meta)
    writer.commit(altered=altered, last=True, complete=1, pending=0, scanned_at=time.time(), **meta)
    return writer.counts


def _unchanged(reader: Reader, root: str, path: str) -> Content | None:
    """Return a file's current stamp and hash if its content is as indexed, and otherwise None."""
    old = reader.file(path)
    content = read(root, path, only_hash=bool(old and old.sha256))
    return content if old and (old.sha256, old.skipped) == (content.sha256, content.skipped) else None


def _was_readable(reader: Reader, path: str) -> bool:
    old = reader.file(path)
    return old is not None and not old.skipped


def _source_first(paths: list[str]) -> list[str]:
    """Sort paths with the project's own code first, since a search during the first scan wants that most."""
    return sorted(paths, key=lambda path: (language_of(path) not in CODE, bool(roles_of(path))))
