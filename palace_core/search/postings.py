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
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import is_unspaced
from palace_core.search.corpus import Corpus
from palace_core.search.query import Term

_IN_A_NAME = 3  # what an occurrence in a symbol's name counts for, on top of that in the text
_OTHER_FORM = 0.5  # what an abbreviation or the like counts for
_VAGUE = 0.4
_ABSENT = 0.3  # a word that no text has may still be in a path
_COUNTED = 1_500  # chunks; for a commoner term, being there is all that is read
USUAL_COUNT = 2
SATURATION = 1.2  # BM25's k1. Passages are of much the same length, so there is no b.
_REMEMBERED = 200_000  # postings; about 35 MB
_TOO_COMMON = 20_000  # chunks; a commoner term only counts when the query has no other

file_of = CHUNK_IDS.__rfloordiv__  # a chunk's file, at the speed of C in `map`


class Found(NamedTuple):
    """Where one term occurs. All but `paths` are empty if it is too common to read."""

    term: Term
    weight: float
    chunks: int
    counts: dict[int, float]  # by chunk, for the forms that are rare enough to count
    points: dict[int, float]  # the BM25 that those counts give
    present: set[int]  # the chunks that have the term itself, if it is not
    files: dict[int, float]  # counts of both kinds, by file
    paths: list[int]  # the files that have it in their paths
    path_rarity: float  # from 0, if every path has it, to 1


def quoted(term: str) -> str:
    """A term as an FTS5 string. One character of a spaceless script matches the pairs that it starts."""
    return '"' + term.replace('"', '""') + ('"*' if _is_prefix(term) else '"')


def find(reader: Reader, corpus: Corpus, terms: Iterable[Term], *, filtered: bool) -> list[Found]:
    """Neighbours joined into a word that does not exist are left out."""
    found = [_remembered(reader, corpus, term) for term in terms]
    # With nothing else to go by, one term has to be read however common it is.
    if not any(one.files or (one.paths and not filtered) for one in found):
        first = next((n for n, one in enumerate(found) if one.chunks), None)
        if first is not None:
            found[first] = _find(reader, corpus, found[first].term, corpus.chunks)
    return [one for one in found if one.chunks or one.paths or one.term.word]


def files_with(reader: Reader, phrase: Iterable[str]) -> set[int]:
    """The files that have these terms in a row."""
    return set(_numbers(reader, f"rowid / {CHUNK_IDS}", "chunks_fts(?)", quoted(" ".join(phrase))))


def _remembered(reader: Reader, corpus: Corpus, term: Term) -> Found:
    """Common terms cost the most to read and come up the most, and typing repeats all but the last."""
    key = (term.stem, term.forms, term.vague)
    if (found := corpus.postings.get(key)) is None:
        found = _find(reader, corpus, term, _TOO_COMMON)
        if (
            sum([50 + len(one.present) + len(one.counts) for one in list(corpus.postings.values())])
            > _REMEMBERED
        ):
            corpus.postings.clear()
        corpus.postings[key] = found
    return found._replace(term=term)


def _find(reader: Reader, corpus: Corpus, term: Term, most: int) -> Found:
    counts: dict[int, float] = {}
    files: dict[int, float] = {}
    ids = _chunks_with(reader, term.stem, most)
    present = set(ids) if len(ids) <= most and (len(ids) > _COUNTED or _is_prefix(term.stem)) else set()
    if present:
        files = {file_id: USUAL_COUNT * count for file_id, count in Counter(map(file_of, ids)).items()}
    elif 0 < len(ids) <= most:
        _count(reader, term.stem, 1.0, counts, files)
    for form in term.forms if len(ids) <= most else ():
        # A form that is all over the repository says little, and would cost the most to read.
        if 0 < len(_chunks_with(reader, form, _COUNTED)) <= _COUNTED:
            _count(reader, form, _OTHER_FORM, counts, files)
    chunks = (
        len(present) + len(counts.keys() - present)
        if files
        else max(len(ids), corpus.chunks // 10) * bool(ids)
    )
    having = len(files) or min(chunks, corpus.files // 3)
    rarity = (_idf(corpus.chunks, chunks) + _idf(corpus.files, having)) / 2
    weight = rarity * (_VAGUE if term.vague else 1) * (1 if chunks else _ABSENT)
    paths = _numbers(reader, "rowid", "files_fts(?)", f"path: {quoted(term.stem)}")
    path_rarity = math.log(1 + corpus.files / (len(paths) + 1)) / math.log(2 + corpus.files)
    points = {chunk_id: weight * count / (count + SATURATION) for chunk_id, count in counts.items()}
    return Found(term, weight, chunks, counts, points, present, files, paths, path_rarity)


def _chunks_with(reader: Reader, form: str, most: int) -> list[int]:
    return _numbers(reader, "rowid", "(SELECT rowid FROM chunks_fts(?) LIMIT ?)", quoted(form), most + 1)


def _count(
    reader: Reader, form: str, worth: float, counts: dict[int, float], files: dict[int, float]
) -> None:
    signed = _numbers(reader, "iif(col = 'names', -doc, doc)", "occurrences WHERE term = ?", form)
    for chunk_id, times in Counter(signed).items():
        count = worth * times
        if chunk_id < 0:
            chunk_id, count = -chunk_id, count * _IN_A_NAME
        counts[chunk_id] = counts.get(chunk_id, 0.0) + count
        file_id = chunk_id // CHUNK_IDS
        files[file_id] = files.get(file_id, 0.0) + count


def _numbers(reader: Reader, column: str, source: str, *values: object) -> list[int]:
    # One JSON array crosses into Python several times faster than a row for each number.
    [(array,)] = reader.rows(f"SELECT json_group_array({column}) FROM {source}", *values)
    numbers: list[int] = json.loads(array)
    return numbers


def _idf(total: int, having: int) -> float:
    return math.log(1 + (max(total, having) - having + 0.5) / (having + 0.5))


def _is_prefix(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)
