"""Questions about one snapshot of the index."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

import apsw

from palace_core.index.records import IndexState, SourceFile, Symbol
from palace_core.index.schema import CHUNK_IDS, KIND, QUALIFIED, SIGNATURE, SYMBOL_IDS
from palace_core.index.terms import key_of

T = TypeVar("T", bound=tuple[Any, ...])

_FILE = "id, path, stamp, sha256, size, language, skipped, parsed, lines, chunk_count, symbol_count, bodies"
_AMONG = "id IN (SELECT value FROM json_each(?))"  # a list of numbers prints as JSON
_SYMBOL = f"name, {KIND}, {SIGNATURE}, parent, line_start, line_end, declaration"


class FileRow(NamedTuple):
    id: int
    path: str
    stamp: int | None
    sha256: str | None  # bare hex; None if skipped
    size: int
    language: str
    skipped: str | None
    parsed: bool
    lines: int
    chunk_count: int
    symbol_count: int
    bodies: int  # lines


class Chunk(NamedTuple):
    id: int
    line_start: int
    line_end: int
    content: str


class SymbolRow(NamedTuple):
    """A `Symbol` without its path, at a fraction of the cost."""

    name: str
    kind: str
    signature: str
    parent: str | None
    line_start: int
    line_end: int
    declaration: int


def _typed(kind: type[T], rows: list[Any]) -> list[T]:
    """Rows as named tuples. `_make` would take a call in Python for each."""
    return list(map(tuple.__new__, repeat(kind), rows))


def span(file_id: int, width: int) -> tuple[int, int]:
    """The first and last id that a file's chunks or symbols can have."""
    return file_id * width, (file_id + 1) * width - 1


class Reader:
    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection
        self._keyed: dict[tuple[int, str], list[Symbol]] = {}

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    @cached_property
    def meta(self) -> dict[str, Any]:
        return dict(self.rows("SELECT key, value FROM meta"))

    @property
    def generation(self) -> int:
        """A number that is different whenever the content is; 0 if there is no index."""
        return int(self.meta.get("generation", 0))

    @property
    def state(self) -> IndexState:
        return IndexState(bool(self.meta.get("complete")), self.meta.get("pending", 0))

    @property
    def derived_rooms(self) -> dict[str, str]:
        return dict(json.loads(self.meta.get("rooms", "{}")))

    def stamps(self) -> dict[str, int | None]:
        # A few arrays instead of a row a file, which would cost more than the rest of a sweep's reading.
        # Decoding a single one would hold up every other thread.
        sql = """SELECT json_group_array(path), json_group_array(stamp), max(id)
                 FROM (SELECT id, path, stamp FROM files WHERE id > ? ORDER BY id LIMIT 10000)"""
        found: dict[str, int | None] = {}
        last = 0
        while last is not None:
            [(paths, stamps, last)] = self.rows(sql, last)
            found.update(zip(json.loads(paths), json.loads(stamps), strict=True))
        return found

    def file(self, path: str) -> FileRow | None:
        """An indexed or a skipped file."""
        name = (
            path
            if path.isascii()
            else path.encode(errors="surrogateescape").decode(errors="backslashreplace")
        )
        rows = self.rows(f"SELECT {_FILE} FROM files WHERE path = ?", name)
        return FileRow(*rows[0]) if rows else None

    def files(self, ids: Iterable[int] | None = None) -> list[FileRow]:
        """The indexed files, or those with these ids, by path."""
        if ids is None:
            return list(self.each_file())
        sql = f"SELECT {_FILE} FROM files WHERE {_AMONG} ORDER BY +path"
        return _typed(FileRow, self.rows(sql, str(listed))) if (listed := list(ids)) else []

    def each_file(self) -> Iterator[FileRow]:
        """The indexed files by path, read as they are asked for.

        Each step lets go of the interpreter, so a long loop over these hardly holds other threads up.
        """
        rows = self.connection.execute(f"SELECT {_FILE} FROM files WHERE skipped IS NULL ORDER BY path")
        return map(tuple.__new__, repeat(FileRow), rows)

    def shallowest(self, ids: list[int], count: int) -> list[int]:
        """So many of these files, by their depth in the tree and then by path."""
        order = "length(path) - length(replace(path, '/', '')), path"
        rows = self.rows(f"SELECT id FROM files WHERE {_AMONG} ORDER BY {order} LIMIT ?", str(ids), count)
        return list(chain.from_iterable(rows))

    def paths(self) -> list[str]:
        return [path for (path,) in self.rows("SELECT path FROM files WHERE skipped IS NULL ORDER BY path")]

    def skipped(self) -> list[tuple[str, str]]:
        """Paths with their reasons."""
        return self.rows("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")

    def counts(self) -> tuple[int, int, int]:
        """The numbers of indexed files, skipped files and symbols."""
        [(files, skipped, symbols)] = self.rows(
            "SELECT count(sha256), count(skipped), total(symbol_count) FROM files"
        )
        return files, skipped, int(symbols)

    def content_hash(self) -> str:
        import hashlib

        sql = """SELECT CAST(group_concat(sha256 || path, char(0)) AS BLOB)
                 FROM (SELECT sha256, path FROM files WHERE skipped IS NULL ORDER BY path)"""
        [(listing,)] = self.rows(sql)
        return "sha256:" + hashlib.sha256(listing or b"").hexdigest()

    def profiles(self, ids: list[int]) -> dict[int, str]:
        """For each of these files, the stems of its symbols' names, a name to a line."""
        return dict(self.rows(f"SELECT id, names FROM profiles WHERE {_AMONG}", str(ids))) if ids else {}

    def chunk(self, chunk_id: int) -> Chunk:
        return Chunk(*self.rows("SELECT * FROM chunks WHERE id = ?", chunk_id)[0])

    def chunks_among(self, ids: list[int]) -> list[Chunk]:
        """A few passages, in order."""
        marks = ", ".join("?" * len(ids))
        return _typed(Chunk, self.rows(f"SELECT * FROM chunks WHERE id IN ({marks}) ORDER BY id", *ids))

    def chunks(self, file: FileRow) -> Iterator[Chunk]:
        return map(
            Chunk._make,
            self.rows("SELECT * FROM chunks WHERE id BETWEEN ? AND ?", *span(file.id, CHUNK_IDS)),
        )

    def text(self, path: str) -> str | None:
        """An indexed file's text. Every line of it ends with a newline."""
        file = self.file(path)
        if file is None or file.skipped:
            return None
        return "".join(chunk.content + "\n" for chunk in self.chunks(file))

    def symbols(self, path: str) -> tuple[Symbol, ...]:
        """A file's symbols in source order, outer before inner."""
        file = self.file(path)
        return tuple(self.symbols_of(file)) if file else ()

    def symbols_of(self, file: FileRow, where: str = "1", *values: Any) -> list[Symbol]:
        """Those of a file's symbols that meet a condition in SQL."""
        sql = f"SELECT {_SYMBOL} FROM symbols WHERE id BETWEEN ? AND ? AND {where}"
        rows = self.rows(sql, *span(file.id, SYMBOL_IDS), *values)
        return [Symbol(file.path, *row[:-1], bool(row[-1])) for row in rows]  # type: ignore[call-arg]

    def symbols_keyed(self, file: FileRow, key: str) -> list[Symbol]:
        """The symbols whose names have this key."""
        if (file.id, key) not in self._keyed:  # ranking asks, and then choosing the passage
            like = f"%{'%'.join(key[:60])}%" if key.isascii() else "%"
            alike = self.symbols_of(file, "name LIKE ?", like)
            self._keyed[file.id, key] = [symbol for symbol in alike if key_of(symbol.name) == key]
        return self._keyed[file.id, key]

    def symbol_rows_over(self, file: FileRow, spans: list[tuple[int, int]]) -> list[SymbolRow]:
        """The symbols that have any line of these few spans, in source order."""
        if not file.symbol_count:
            return []
        overlapping = " OR ".join(["line_end >= ? AND line_start <= ?"] * len(spans))
        sql = f"SELECT {_SYMBOL} FROM symbols WHERE id BETWEEN ? AND ? AND ({overlapping})"
        return _typed(SymbolRow, self.rows(sql, *span(file.id, SYMBOL_IDS), *chain.from_iterable(spans)))

    def source(self, file: FileRow) -> SourceFile:
        parsed = bool(file.parsed) and not file.skipped
        symbols = tuple(self.symbols_of(file))
        return SourceFile(
            file.path, file.sha256, file.language, self.text(file.path) or "", symbols, parsed, file.skipped
        )

    def excerpt(self, file: FileRow, name: str) -> SourceFile | None:
        """Only the symbols with this qualified name, and the text from them to a passage beyond.

        The lines before are blank, so that all keep their numbers. None if it has no such symbol.
        """
        symbols = self.symbols_of(file, f"instr(?, name) AND {QUALIFIED} = ?", name, name)
        if not symbols:
            return None
        first, last = symbols[0].line_start, max([symbol.line_end for symbol in symbols])
        sql = "SELECT line_start, content FROM chunks WHERE id BETWEEN ? AND ? AND line_end >= ?"
        parts: list[str] = []
        cursor = self.connection.execute(sql, (*span(file.id, CHUNK_IDS), first))
        for line, content in cursor:
            parts += ("" if parts else "\n" * (line - 1), content, "\n")
            if line > last and content.strip():
                break
        cursor.close()
        return SourceFile(file.path, file.sha256, file.language, "".join(parts), tuple(symbols), True, None)

    def defining(self, name: str) -> list[int]:
        """The ids of the files that define `name` in any style: `getUser` finds `get_user` too."""
        key = key_of(name)
        if not key:
            return []
        return [file_id for (file_id,) in self.rows("SELECT rowid FROM files_fts(?)", f'defines: "{key}"')]

    def definitions(self, name: str) -> list[Symbol]:
        """Every symbol with exactly this bare name, by path and line."""
        files = self.files(self.defining(name) if key_of(name) else None)  # an operator has no key
        return [symbol for file in files for symbol in self.symbols_of(file, "name = ?", name)]
