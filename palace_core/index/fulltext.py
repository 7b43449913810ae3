"""Where terms occur: the queries on the index's FTS5 tables. No term reaches FTS5 as syntax."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator

import apsw

from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import is_prefix


def file_of(chunk_id: int) -> int:
    """The id of the file that a chunk is in."""
    return chunk_id // CHUNK_IDS


def files_of(chunk_ids: Iterable[int]) -> Iterator[int]:
    """Return the id of each chunk's file, faster than calling `file_of` for each."""
    return map(CHUNK_IDS.__rfloordiv__, chunk_ids)


class FullText:
    """A `phrase` is one term, or several in a row with spaces between them."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._connection = connection

    def chunks_with(self, phrase: str, limit: int = -1) -> list[int]:
        return self._numbers("SELECT rowid AS n FROM chunks_fts(?) LIMIT ?", quoted(phrase), limit)

    def files_with(self, phrase: str) -> set[int]:
        return set(self._numbers(f"SELECT rowid / {CHUNK_IDS} AS n FROM chunks_fts(?)", quoted(phrase)))

    def is_in_more_than(self, term: str, chunks: int) -> bool:
        """Whether more than `chunks` chunks have the term. It is much cheaper than `chunks_with`."""
        return bool(self._numbers("SELECT 1 AS n FROM chunks_fts(?) LIMIT 1 OFFSET ?", quoted(term), chunks))

    def chunk_count(self, term: str, most: int) -> int:
        """How many chunks have the term, up to `most`."""
        sql = "SELECT count(*) FROM (SELECT 1 FROM chunks_fts(?) LIMIT ?)"
        return int(self._connection.execute(sql, (quoted(term), most)).get)

    def counts(self, term: str) -> Counter[int]:
        """How many times each chunk has the term."""
        return Counter(self.occurrences(term))

    def occurrences(self, term: str) -> list[int]:
        """Return the chunk id for each occurrence of the term, in order and with repeats."""
        return self._numbers("SELECT doc AS n FROM occurrences WHERE term = ?", term)

    def paths_with(self, term: str) -> list[int]:
        """The files that have the term in their paths."""
        return self._numbers("SELECT rowid AS n FROM files_fts(?)", f"path: {quoted(term)}")

    def paths_ending(self, name: str, term: str) -> list[tuple[int, str]]:
        """The id and path of each indexed file with this name, in any case. `term` is one of its terms."""
        sql = """SELECT id, files.path FROM files_fts(?) AS found CROSS JOIN files ON id = found.rowid
                 WHERE substr('/' || files.path, -length(?2)) = ?2 COLLATE NOCASE AND skipped IS NULL"""
        return list(self._connection.execute(sql, (f"path: {quoted(term)}", f"/{name}")))

    def defining(self, key: str) -> list[int]:
        """The files that define a name with this key."""
        return self._numbers("SELECT rowid AS n FROM files_fts(?)", f'defines: "{key}"') if key else []

    def chunks_containing(self, text: str, phrases: Iterable[str]) -> list[int]:
        """The chunks that contain `text` exactly, in order. Only those with all the `phrases` are read."""
        sql = "SELECT id AS n FROM chunks WHERE instr(content, ?)"
        if match := " AND ".join(map(quoted, phrases)):
            return sorted(self._numbers(f"{sql} AND id IN (SELECT rowid FROM chunks_fts(?))", text, match))
        return sorted(self._numbers(sql, text))

    def lines_of(self, chunk_ids: Iterable[int]) -> list[tuple[int, int, int]]:
        """The id, first line and last line of each of these chunks."""
        sql = "SELECT id, line_start, line_end FROM chunks WHERE id IN (SELECT value FROM json_each(?))"
        return list(self._connection.execute(sql, (json.dumps(list(chunk_ids)),)))

    def texts_with(self, phrases: Iterable[str]) -> Iterator[tuple[int, str]]:
        """The id and text of each chunk that has all the `phrases`, read as they are asked for."""
        sql = "SELECT id, content FROM chunks"
        if match := " AND ".join(map(quoted, phrases)):
            return self._connection.execute(f"{sql} WHERE id IN (SELECT rowid FROM chunks_fts(?))", (match,))
        return self._connection.execute(sql)

    def first_chunks_with(self, term: str, limit: int) -> list[int]:
        """Return the ids of the first `limit` chunks that have the term, ordered by path and line."""
        sql = f"""SELECT found.rowid AS n FROM chunks_fts(?) AS found
                  JOIN files ON files.id = found.rowid / {CHUNK_IDS} ORDER BY path, found.rowid LIMIT ?"""
        return self._numbers(sql, quoted(term), limit)

    def term_from(self, start: str) -> str:
        """The first term that does not sort before `start`, or "" if there is none."""
        sql = "SELECT term FROM occurrences WHERE term >= ? LIMIT 1"
        return str(self._connection.execute(sql, (start,)).get or "")

    def _numbers(self, select: str, *values: str | int) -> list[int]:
        # One JSON array crosses into Python several times faster than a row for each number.
        array = self._connection.execute(f"SELECT json_group_array(n) FROM ({select})", values).get
        numbers: list[int] = json.loads(array)
        return numbers


def quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + ('"*' if is_prefix(phrase) else '"')
