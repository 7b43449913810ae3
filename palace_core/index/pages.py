"""Finding words in the files of one type, such as the pages of the docs."""

from collections.abc import Iterable, Sequence

from palace_core.index.fulltext import quoted
from palace_core.index.reader import Reader
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import expand


def chunks_with_any(reader: Reader, words: Iterable[str], endings: Sequence[str]) -> dict[str, list[int]]:
    """The ids of the chunks that may hold one of the words, by the path of each file with such an ending."""
    each = (" AND ".join(map(quoted, expand(word).split())) for word in words)
    match = " OR ".join(f"({terms})" for terms in each if terms)
    sql = f"""SELECT path, found.rowid FROM chunks_fts(?) AS found
              JOIN files ON files.id = found.rowid / {CHUNK_IDS}
              WHERE {" OR ".join(["path LIKE ?"] * len(endings))} ORDER BY path, found.rowid"""
    found: dict[str, list[int]] = {}
    for path, chunk in reader.rows(sql, match, *(f"%{ending}" for ending in endings)) if match else ():
        found.setdefault(path, []).append(chunk)
    return found
