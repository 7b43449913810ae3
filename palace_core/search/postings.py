"""Reading from FTS5 where each term occurs, and how often.

BM25 is summed here rather than by FTS5's `bm25()`, which cannot weigh terms, cannot give an abbreviation
the rarity of the word that it stands for, and gives nothing per file.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from palace_core.index.reader import Reader
from palace_core.index.schema import CHUNK_BITS
from palace_core.index.terms import is_unspaced
from palace_core.search.corpus import Corpus
from palace_core.search.query import Term

_IN_A_NAME = 3  # what an occurrence in a symbol's name counts for, on top of that in the text
_OTHER_FORM = 0.5  # what an abbreviation or the like counts for
_VAGUE = 0.4
_ABSENT = 0.3  # a word that no text has may still be in a path
_COUNTED = 2_500  # chunks; for a commoner term, being there is all that is read
_USUAL_COUNT = 2
_TOO_COMMON = 20_000  # chunks; a commoner term only counts when the query has no other


class Found(NamedTuple):
    """Where one term occurs. `counts` and `files` are empty if it is too common to read."""

    term: Term
    weight: float
    chunks: int
    counts: dict[int, float]  # by chunk
    files: dict[int, float]  # by file
    paths: list[int]  # the files that have it in their paths
    path_rarity: float  # from 0, if every path has it, to 1


def quoted(term: str) -> str:
    """A term as an FTS5 string. One character of a spaceless script matches the pairs that it starts."""
    return '"' + term.replace('"', '""') + ('"*' if _is_prefix(term) else '"')


def find(reader: Reader, corpus: Corpus, terms: Iterable[Term]) -> list[Found]:
    """Neighbours joined into a word that does not exist are left out."""
    found = [_find(reader, corpus, term, _TOO_COMMON) for term in terms]
    if not any(one.counts for one in found):
        first = next((n for n, one in enumerate(found) if one.chunks), None)
        if first is not None:
            found[first] = _find(reader, corpus, found[first].term, corpus.chunks)
    return [one for one in found if one.chunks or one.paths or one.term.word]


def files_with(reader: Reader, phrase: Iterable[str]) -> set[int]:
    """The files that have these terms in a row."""
    return set(_numbers(reader, f"rowid >> {CHUNK_BITS}", "chunks_fts(?)", quoted(" ".join(phrase))))


def _find(reader: Reader, corpus: Corpus, term: Term, most: int) -> Found:
    counts: dict[int, float] = {}
    chunks = 0
    for form in (term.stem, *term.forms):
        ids = _numbers(reader, "rowid", "(SELECT rowid FROM chunks_fts(?) LIMIT ?)", quoted(form), most + 1)
        if len(ids) <= most:
            _count(reader, form, ids, 1.0 if form == term.stem else _OTHER_FORM, counts)
        elif form == term.stem:
            chunks = max(len(ids), corpus.chunks // 10)
            break
    files: dict[int, float] = {}
    for chunk_id, count in counts.items():
        file_id = chunk_id >> CHUNK_BITS
        files[file_id] = files.get(file_id, 0.0) + count
    chunks = chunks or len(counts)
    rarity = (
        _idf(corpus.chunks, chunks) + _idf(corpus.files, len(files) or min(chunks, corpus.files // 3))
    ) / 2
    weight = rarity * (_VAGUE if term.vague else 1) * (1 if chunks else _ABSENT)
    paths = _numbers(reader, "rowid", "files_fts(?)", f"path: {quoted(term.stem)}")
    path_rarity = math.log(1 + corpus.files / (len(paths) + 1)) / math.log(2 + corpus.files)
    return Found(term, weight, chunks, counts, files, paths, path_rarity)


def _count(reader: Reader, form: str, ids: list[int], worth: float, counts: dict[int, float]) -> None:
    if len(ids) > _COUNTED or _is_prefix(form):
        for chunk_id in ids:
            counts[chunk_id] = counts.get(chunk_id, 0.0) + worth * _USUAL_COUNT
    elif ids:
        signed = _numbers(reader, "iif(col = 'names', -doc, doc)", "occurrences WHERE term = ?", form)
        for key, count in Counter(signed).items():
            counts[abs(key)] = counts.get(abs(key), 0.0) + worth * count * (_IN_A_NAME if key < 0 else 1)


def _numbers(reader: Reader, column: str, source: str, *values: object) -> list[int]:
    # One JSON array crosses into Python several times faster than a row for each number.
    return list(json.loads(reader.rows(f"SELECT json_group_array({column}) FROM {source}", *values)[0][0]))


def _idf(total: int, having: int) -> float:
    return math.log(1 + (max(total, having) - having + 0.5) / (having + 0.5))


def _is_prefix(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)
