"""Finding files and symbols by a name, or by a part of one."""

import re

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


def whole_word(name: str) -> re.Pattern[str]:
    """Return a pattern for a name that is not part of a longer one."""
    # The look behind comes last, so that the search can skip ahead to the name.
    return re.compile(rf"{re.escape(name)}(?!\w)(?<!\w{re.escape(name)})")


def passages_spelling(reader: Reader, name: str) -> list[tuple[FileRow, list[tuple[int, str]]]]:
    """Return each file that has a name as a whole word, with the first line and text of those chunks."""
    word = whole_word(name)
    chunks = reader.fulltext.chunks_containing(name, expand(name).split()[-1:])
    sql = "SELECT id, line_start, content FROM chunks WHERE id IN (SELECT value FROM json_each(?))"
    by_file: dict[int, list[tuple[int, str]]] = {}
    for chunk, line, content in reader.rows(sql, str(chunks)):
        if word.search(content):
            by_file.setdefault(file_of(chunk), []).append((line, content))
    return [(file, by_file[file.id]) for file in reader.files(by_file)]


def sort_of(file: FileRow) -> str:
    """Return a file's language and kind as text, which is the prefix of its `version_of`."""
    return f"{file.language} {file.kind} "


def version_of(file: FileRow) -> str:
    """Return a string that changes with a file's indexed content, language, kind or parse state."""
    return f"{sort_of(file)}{file.parsed:d} {file.sha256}"


def file_versions(reader: Reader) -> dict[str, str]:
    """Return the `version_of` each indexed file, by path."""
    version = "concat_ws(' ', language, category, parsed, sha256)"
    return dict(reader.rows(f"SELECT path, {version} FROM files WHERE skipped IS NULL"))


def files_ending(reader: Reader, ending: str) -> list[FileRow]:
    """Return the indexed files whose paths end with `ending`."""
    sql = "SELECT id FROM files WHERE skipped IS NULL AND substr(path, -length(?1)) = ?1"
    return reader.files(file_id for (file_id,) in reader.rows(sql, ending))


def symbols_like(reader: Reader, query: str, limit: int | None) -> tuple[Symbol, ...]:
    """The symbols whose qualified names have the letters of `query` in order, the closest first.

    With an empty query that is all of them, by path and line.
    """
    letters = [letter for letter in query[:_LONGEST_QUERY] if letter.isalnum()]
    closest = f"""lower(name) != lower(?3), instr(lower(name), lower(?3)) != 1,
                  NOT instr(lower({QUALIFIED}), lower(?3)), length(name), category != 'source',
                  category = 'test', name != ?3, declaration,"""
    sql = f"""SELECT path, name, kind, signature, parent, line_start, line_end, declaration
              FROM symbols JOIN files ON files.id = symbols.id / {SYMBOL_IDS}
              WHERE ?3 = '' OR {QUALIFIED} LIKE ?1
              ORDER BY {closest if query else ""} path, symbols.id LIMIT ?2"""
    rows = reader.rows(sql, f"%{'%'.join(letters)}%", limit or -1, query)
    return tuple(Symbol(*row[:-1], bool(row[-1])) for row in rows)  # type: ignore[call-arg]
