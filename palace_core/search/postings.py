"""Reading from FTS5 where each term occurs, and how often.

BM25 is summed here rather than by FTS5's `bm25()`, which cannot weigh terms, cannot give an abbreviation
the rarity of the word that it stands for, and gives nothing per file.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from palace_core.index.reader import Reader
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import is_unspaced
from palace_core.search.corpus import Corpus
from palace_core.search.query import Term

_OTHER_FORM = 0.5  # what an abbreviation or the like counts for
_VAGUE = 0.4
_ABSENT = 0.3  # a word that no text has may still be in a path
_COUNTED = 1_500  # chunks; for a commoner term, being there is all that is read
_USUAL_COUNT = 2
_SATURATION = 1.2  # BM25's k1. Passages are of much the same length, so there is no b.
_TOO_COMMON = 20_000  # chunks; a commoner term only counts when the query has no other

file_of = CHUNK_IDS.__rfloordiv__  # a chunk's file, at the speed of C in `map`


class Found(NamedTuple):
    """Where one term occurs. All but `paths` are empty if it is too common to read."""

    term: Term
    weight: float
    chunks: int
    present: set[int]  # the chunks that have the term, if it is too common to count
    usual: float  # the BM25 that each of those gets
    points: dict[int, float]  # by chunk, what the forms that are rare enough to count add to that
    files: dict[int, float]  # by file, how many times it was counted or found present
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
        corpus.postings.put(key, found, 50 + len(found.present) + len(found.points))
    return found if found.term == term else found._replace(term=term)


def _find(reader: Reader, corpus: Corpus, term: Term, most: int) -> Found:
    present: set[int] = set()
    counts: dict[int, float] = {}
    files: dict[int, float] = {}
    unread = 0
    if not (_is_prefix(term.stem) or _is_commoner(reader, term.stem, _COUNTED)):
        counts.update(_count(reader, term.stem))
    elif corpus.chunks > 2 * most and _is_commoner(reader, term.stem, most):
        unread = max(most + 1, corpus.chunks // 10)
    elif len(ids := _numbers(reader, "rowid", "chunks_fts(?)", quoted(term.stem))) > most:
        unread = most + 1
    else:
        present = set(ids)
        files = dict(Counter(map(file_of, ids)))
    for form in () if unread else term.forms:
        # A form that is all over the repository says little, and would cost the most to read.
        if not _is_commoner(reader, form, _COUNTED):
            for chunk_id, count in _count(reader, form).items():
                counts[chunk_id] = counts.get(chunk_id, 0.0) + _OTHER_FORM * count
    for file_id, times in zip(map(file_of, counts), counts.values(), strict=True):
        files[file_id] = files.get(file_id, 0.0) + times

    twice = present.intersection(counts) if present else ()
    chunks = unread or len(present) + len(counts) - len(twice)
    having = len(files) or min(chunks, corpus.files // 3)
    rarity = (_idf(corpus.chunks, chunks) + _idf(corpus.files, having)) / 2
    weight = rarity * (_VAGUE if term.vague else 1) * (1 if chunks else _ABSENT)
    usual = weight * _USUAL_COUNT / (_USUAL_COUNT + _SATURATION)
    worth = {times: weight * times / (times + _SATURATION) for times in set(counts.values())}
    points = dict(zip(counts, map(worth.__getitem__, counts.values()), strict=True))
    for chunk_id in twice:
        times = counts[chunk_id] + _USUAL_COUNT
        points[chunk_id] = weight * times / (times + _SATURATION) - usual
    paths = _numbers(reader, "rowid", "files_fts(?)", f"path: {quoted(term.stem)}")
    path_rarity = math.log(1 + corpus.files / (len(paths) + 1)) / math.log(2 + corpus.files)
    return Found(term, weight, chunks, present, usual, points, files, paths, path_rarity)


def _is_commoner(reader: Reader, form: str, chunks: int) -> bool:
    """Stepping over postings costs far less than reading them."""
    return bool(reader.rows("SELECT 1 FROM chunks_fts(?) LIMIT 1 OFFSET ?", quoted(form), chunks))


def _count(reader: Reader, form: str) -> Mapping[int, float]:
    """How often each chunk has it."""
    return Counter(_numbers(reader, "doc", "occurrences WHERE term = ?", form))


def _numbers(reader: Reader, column: str, source: str, *values: object) -> list[int]:
    # One JSON array crosses into Python several times faster than a row for each number.
    [(array,)] = reader.rows(f"SELECT json_group_array({column}) FROM {source}", *values)
    numbers: list[int] = json.loads(array)
    return numbers


def _idf(total: int, having: int) -> float:
    return math.log(1 + (max(total, having) - having + 0.5) / (having + 0.5))


def _is_prefix(term: str) -> bool:
    return len(term) == 1 and is_unspaced(term)
