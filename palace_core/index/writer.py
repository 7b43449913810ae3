"""Storing analysed files. Whatever the moment of a crash, a file is in the index whole or not at all."""

import os
from collections import Counter
from collections.abc import Sequence

import apsw

from palace_core.index import changes
from palace_core.index.kinds import kind_of
from palace_core.index.reader import FileRow, Reader, span
from palace_core.index.reading import Content
from palace_core.index.schema import CHUNK_IDS, SYMBOL_IDS
from palace_core.index.terms import expand
from palace_core.index.workers.analysis import Analysis


class Writer:
    """Writes in one open transaction, until `commit` starts the next."""

    def __init__(self, connection: apsw.Connection, *, log_changes: bool) -> None:
        self.counts: Counter[str] = Counter()
        self._connection = connection
        self._reader = Reader(connection)
        self._changes_to_log = changes.KEPT if log_changes else 0
        connection.execute("BEGIN IMMEDIATE")
        # Rising ids let FTS5 gather a whole transaction in memory; a lower one would make it flush.
        self._next_id = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM files").get

    def store(self, batch: Sequence[Analysis]) -> None:
        for analysis in batch:
            self._replace(analysis.content.path, analysis)
        for analysis in batch:
            self._insert(analysis)

    def remove(self, path: str) -> None:
        self._replace(path, None)

    def restamp(self, content: Content) -> None:
        """Update the stored stamp, time and size of a file whose content has not changed."""
        sql = "UPDATE files SET stamp = ?, mtime_ns = ?, size = ? WHERE path = ?"
        self._connection.execute(sql, (content.stamp, content.mtime_ns, content.size, content.path))

    def commit(self, *, altered: bool = True, last: bool = False, **meta: str | float) -> None:
        if altered:
            meta["generation"] = int.from_bytes(os.urandom(7)) + 1
        self._connection.executemany("REPLACE INTO meta VALUES (?, ?)", meta.items())
        self._connection.execute("COMMIT" if last else "COMMIT; BEGIN IMMEDIATE")

    def _replace(self, path: str, analysis: Analysis | None) -> None:
        """Delete the file's old rows, and count and log the change."""
        old = self._reader.file(path)
        if change := changes.change_between(path, old, analysis.content if analysis else None):
            self.counts[change.status] += 1
            if self._changes_to_log:
                self._changes_to_log -= 1
                after = "".join(chunk[2] + "\n" for chunk in analysis.chunks) if analysis else ""
                changes.record(
                    self._connection, change, changes.unified_diff(self._reader.text(path) or "", after)
                )
        if old:
            self._delete(old)

    def _delete(self, file: FileRow) -> None:
        execute = self._connection.execute
        execute("DELETE FROM files WHERE id = ?", (file.id,))
        if not file.skipped:
            self._connection.executemany("DELETE FROM chunks_fts WHERE rowid = ?", zip(file.chunk_ids))
            execute("DELETE FROM chunks WHERE id BETWEEN ? AND ?", span(file.id, CHUNK_IDS))
            execute("DELETE FROM symbols WHERE id BETWEEN ? AND ?", span(file.id, SYMBOL_IDS))
            execute("DELETE FROM files_fts WHERE rowid = ?", (file.id,))
            execute("DELETE FROM profiles WHERE id = ?", (file.id,))

    def _insert(self, analysis: Analysis) -> None:
        execute, many = self._connection.execute, self._connection.executemany
        file, file_id = analysis.content, self._next_id
        self._next_id += 1
        identity = (file_id, file.path, file.stamp, file.sha256, file.size, file.mtime_ns, file.language)
        extent = (file.skipped, analysis.parsed, analysis.lines, len(analysis.chunks), len(analysis.symbols))
        kind = kind_of(file.path, file.language, file.size, "\n".join(c[2] for c in analysis.chunks[:2]))
        row = (*identity, *extent, analysis.bodies, kind, file.encoding)
        execute(f"INSERT INTO files VALUES ({', '.join('?' * len(row))})", row)
        if file.skipped:
            return
        chunks = list(enumerate(analysis.chunks, file_id * CHUNK_IDS))
        many("INSERT INTO chunks VALUES (?, ?, ?, ?)", [(n, *chunk[:3]) for n, chunk in chunks])
        many("INSERT INTO chunks_fts (rowid, body) VALUES (?, ?)", [(n, chunk[3]) for n, chunk in chunks])
        symbols = enumerate(analysis.symbols, file_id * SYMBOL_IDS)
        many("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [(n, *row) for n, row in symbols])
        execute("INSERT INTO profiles VALUES (?, ?)", (file_id, analysis.names))
        names = (file_id, expand(file.path), analysis.defines)
        execute("INSERT INTO files_fts (rowid, path, defines) VALUES (?, ?, ?)", names)
