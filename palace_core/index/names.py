"""Finding files and symbols by a name, or by a part of one."""

from palace_core.index.fulltext import file_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.index.schema import QUALIFIED, SYMBOL_IDS
from palace_core.index.terms import expand

_LONGEST_QUERY = 60


def files_spelling(reader: Reader, name: str) -> list[FileRow]:
    """The files whose text has this name, perhaps as part of a longer one, by path."""
    chunks = reader.fulltext.chunks_containing(name, expand(name).split()[-1:])
    return reader.files(set(map(file_of, chunks)))


def files_ending(reader: Reader, ending: str) -> list[FileRow]:
    """The indexed files whose paths end so."""
    sql = "SELECT id FROM files WHERE skipped IS NULL AND substr(path, -length(?1)) = ?1"
    return reader.files(file_id for (file_id,) in reader.rows(sql, ending))


def symbols_like(reader: Reader, query: str, limit: int | None) -> tuple[Symbol, ...]:
    """The symbols whose qualified names have the letters of `query` in order, the closest first.

    With an empty query that is all of them, by path and line.
    """
    letters = [one for one in query[:_LONGEST_QUERY] if one.isalnum()]
    closest = f"""lower(name) != lower(?3), instr(lower(name), lower(?3)) != 1,
                  NOT instr(lower({QUALIFIED}), lower(?3)), length(name),"""
    sql = f"""SELECT path, name, kind, signature, parent, line_start, line_end, declaration
              FROM symbols JOIN files ON files.id = symbols.id / {SYMBOL_IDS}
              WHERE ?3 = '' OR {QUALIFIED} LIKE ?1
              ORDER BY {closest if query else ""} path, symbols.id LIMIT ?2"""
    rows = reader.rows(sql, f"%{'%'.join(letters)}%", limit or -1, query)
    return tuple(Symbol(*row[:-1], bool(row[-1])) for row in rows)  # type: ignore[call-arg]
