"""Reading one snapshot of the index: its files, chunks and symbols."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import apsw

from palace_core.index.fulltext import FullText, file_of
from palace_core.index.records import IndexState, SourceFile, Symbol, qualified
from palace_core.index.schema import CHUNK_IDS, QUALIFIED, SYMBOL_IDS
from palace_core.index.terms import expand, key_of

_FILE = """id, path, stamp, sha256, size, language, skipped, parsed, lines, chunk_count, symbol_count, bodies,
           category, encoding"""
_AMONG = "id IN (SELECT value FROM json_each(?))"  # a list of numbers prints as JSON
_IN_FILE = f"symbols.id BETWEEN files.id * {SYMBOL_IDS} AND (files.id + 1) * {SYMBOL_IDS} - 1"
_SYMBOL = "name, kind, signature, parent, line_start, line_end, declaration"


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
    bodies: int  # how many of its lines are in functions
    kind: str  # from `kinds`
    encoding: str = ""  # the one that was guessed; empty for valid Unicode

    @property
    def chunk_ids(self) -> range:
        return range(self.id * CHUNK_IDS, self.id * CHUNK_IDS + self.chunk_count)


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

    @property
    def qualified(self) -> str:
        return qualified(self.name, self.kind, self.parent)


def span(file_id: int, width: int) -> tuple[int, int]:
    """The first and last id that a file's chunks or symbols can have."""
    return file_id * width, (file_id + 1) * width - 1


class Reader:
    def __init__(self, connection: apsw.Connection) -> None:
        self.connection = connection
        self.fulltext = FullText(connection)
        self.at_end: list[Callable[[], None]] = []  # closes what was opened for this snapshot

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    @cached_property
    def meta(self) -> dict[str, Any]:
        return dict(self.rows("SELECT key, value FROM meta"))

    @property
    def generation(self) -> int:
        """A number that changes whenever the index's content does; 0 if there is no index."""
        return int(self.meta.get("generation", 0))

    @property
    def state(self) -> IndexState:
        return IndexState(bool(self.meta.get("complete")), self.meta.get("pending", 0))

    @property
    def derived_rooms(self) -> dict[str, str]:
        return dict(json.loads(self.meta.get("rooms", "{}")))

    def stamps(self) -> dict[str, int | None]:
        return dict(self.rows("SELECT path, stamp FROM files"))

    def file(self, path: str) -> FileRow | None:
        """Return the row of an indexed or skipped file, or None if the path is unknown."""
        name = path.encode(errors="surrogateescape").decode(errors="backslashreplace")
        rows = self.rows(f"SELECT {_FILE} FROM files WHERE path = ?", name)
        return FileRow(*rows[0]) if rows else None

    def files(self, ids: Iterable[int] | None = None) -> list[FileRow]:
        """The indexed files, or those with these ids, by path."""
        if ids is None:
            return list(self.each_file())
        sql = f"SELECT {_FILE} FROM files WHERE {_AMONG} ORDER BY +path"
        return list(map(FileRow._make, self.rows(sql, str(list(ids)))))

    def each_file(self) -> Iterator[FileRow]:
        """The indexed files by path, read as they are asked for."""
        rows = self.connection.execute(f"SELECT {_FILE} FROM files WHERE skipped IS NULL ORDER BY path")
        return map(FileRow._make, rows)

    def shallowest(self, ids: list[int], count: int) -> list[int]:
        """The first `count` of these files, by depth in the tree and then by path."""
        order = "length(path) - length(replace(path, '/', '')), path"
        rows = self.rows(f"SELECT id FROM files WHERE {_AMONG} ORDER BY {order} LIMIT ?", str(ids), count)
        return list(chain.from_iterable(rows))

    def paths(self) -> list[str]:
        return [path for (path,) in self.rows("SELECT path FROM files WHERE skipped IS NULL ORDER BY path")]

    def paths_like(self, pattern: str) -> list[str]:
        """Return the paths, of skipped files too, that fit a pattern for SQL's LIKE."""
        return [path for (path,) in self.rows("SELECT path FROM files WHERE path LIKE ? ORDER BY 1", pattern)]

    def has_folder(self, folder: str) -> bool:
        sql = "SELECT 1 FROM files WHERE path > ?1 || '/' AND path < ?1 || '0' LIMIT 1"  # 0 follows /
        return bool(self.rows(sql, folder))

    def sizes(self) -> list[tuple[str, str, list[int], list[int]]]:
        """For each kind of file and language, the ids of its files and their sizes."""
        sql = """SELECT category, language, json_group_array(id), json_group_array(size)
                 FROM files WHERE skipped IS NULL GROUP BY 1, 2"""
        return [(*group, json.loads(ids), json.loads(sizes)) for *group, ids, sizes in self.rows(sql)]

    def chunk_count(self) -> int:
        return int(self.rows("SELECT total(chunk_count) FROM files")[0][0])

    def skipped(self) -> list[tuple[str, str]]:
        """Return the path of each skipped file, with the reason for skipping it."""
        return self.rows("SELECT path, skipped FROM files WHERE skipped IS NOT NULL ORDER BY path")

    def unparsed(self) -> list[str]:
        """The files whose symbols are unknown because the parser failed."""
        return [path for (path,) in self.rows("SELECT path FROM files WHERE NOT parsed ORDER BY path")]

    def guessed_encodings(self) -> list[tuple[str, str]]:
        """The files that are not valid Unicode, each with the encoding in which it was read."""
        return self.rows("SELECT path, encoding FROM files WHERE encoding != '' ORDER BY path")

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

    def chunk_at(self, file: FileRow, line: int) -> int:
        """The id of the chunk that has this line."""
        sql = "SELECT id FROM chunks WHERE id BETWEEN ? AND ? AND line_end >= ? LIMIT 1"
        return int(self.rows(sql, *span(file.id, CHUNK_IDS), line)[0][0])

    def chunks(self, file: FileRow) -> Iterator[Chunk]:
        sql = "SELECT * FROM chunks WHERE id BETWEEN ? AND ?"
        return map(Chunk._make, self.rows(sql, *span(file.id, CHUNK_IDS)))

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
        """Return a file's symbols that meet the SQL condition `where`."""
        sql = f"SELECT {_SYMBOL} FROM symbols WHERE id BETWEEN ? AND ? AND {where}"
        rows = self.rows(sql, *span(file.id, SYMBOL_IDS), *values)
        return [Symbol(file.path, *row[:-1], bool(row[-1])) for row in rows]  # type: ignore[call-arg]

    def symbols_named(self, file: FileRow, name: str) -> list[Symbol]:
        """The symbols with exactly this bare name."""
        return self.symbols_of(file, "name = ?", name)

    def symbols_keyed(self, file: FileRow, key: str) -> list[Symbol]:
        """The symbols whose names have this key."""
        like = f"%{'%'.join(key[:60])}%" if key.isascii() else "%"
        return [symbol for symbol in self.symbols_of(file, "name LIKE ?", like) if key_of(symbol.name) == key]

    def symbol_rows_over(self, file: FileRow, spans: list[tuple[int, int]]) -> list[SymbolRow]:
        """The symbols that have any line of these few spans, in source order."""
        overlapping = " OR ".join(["line_end >= ? AND line_start <= ?"] * len(spans))
        sql = f"SELECT {_SYMBOL} FROM symbols WHERE id BETWEEN ? AND ? AND ({overlapping})"
        return list(map(SymbolRow._make, self.rows(sql, *span(file.id, SYMBOL_IDS), *chain(*spans))))

    def outline(self, path: str) -> list[tuple[str, str, int, int]]:
        """The qualified name, kind, first line and last line of each symbol in a file."""
        sql = f"SELECT {QUALIFIED}, kind, line_start, line_end FROM files, symbols"
        return self.rows(f"{sql} WHERE path = ? AND {_IN_FILE}", path)

    def missing(self, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Return the (path, qualified name) pairs that the index lacks. An empty name means the file."""
        sql = f"""
            WITH place AS MATERIALIZED (SELECT value ->> 0 AS file, value ->> 1 AS symbol FROM json_each(?))
            SELECT file, symbol FROM place WHERE NOT EXISTS (
                SELECT 1 FROM files WHERE path = file AND (symbol = '' OR EXISTS (
                    SELECT 1 FROM symbols WHERE {_IN_FILE} AND {QUALIFIED} = symbol)))"""
        return self.rows(sql, json.dumps(places))

    def source(self, file: FileRow) -> SourceFile:
        parsed = bool(file.parsed) and not file.skipped
        symbols = tuple(self.symbols_of(file))
        return SourceFile(
            file.path, file.sha256, file.language, self.text(file.path) or "", symbols, parsed, file.skipped
        )

    def excerpt(self, file: FileRow, name: str) -> SourceFile | None:
        """Return a partial file with only the symbols of this qualified name and the text near them.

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

    def files_holding(self, term: str, most: int) -> set[int]:
        """The ids of the files that hold a term; none if it is in `most` chunks or more."""
        chunks = self.fulltext.chunks_with(term, most)
        return set(map(file_of, chunks)) if len(chunks) < most else set()

    def passages_with(
        self, word: str, endings: tuple[str, ...] = (), limit: int = 2000
    ) -> list[tuple[str, int, str]]:
        """Path, first line and text of the chunks that have a word as it is written, by path and line."""
        ids = self.fulltext.chunks_containing(word, expand(word).split()[-1:])
        files = self.files(set(map(file_of, ids)))
        paths = {file.id: file.path for file in files if file.path.lower().endswith(endings or "")}
        found = sorted((paths[file_of(n)], n) for n in ids if file_of(n) in paths)[:limit]
        return [(path, (chunk := self.chunk(n)).line_start, chunk.content) for path, n in found]

    def defining(self, name: str) -> list[int]:
        """The ids of the files that define `name` in any style: `getUser` finds `get_user` too."""
        return self.fulltext.defining(key_of(name))

    def definitions(self, name: str) -> list[Symbol]:
        """Every symbol with exactly this bare name, by path and line."""
        files = self.files(self.defining(name) if key_of(name) else None)  # an operator has no key
        return [symbol for file in files for symbol in self.symbols_named(file, name)]
