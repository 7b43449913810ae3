"""Reading from FTS5 where each term occurs, and how often.

BM25 is summed here rather than by FTS5's `bm25()`, which cannot weigh terms, cannot give an abbreviation
the rarity of the word that it stands for, and gives nothing per file.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from palace_core.index.fulltext import files_of, quoted as quoted
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import is_prefix
from palace_core.search.query import Query, Term
from palace_core.search.retrieval.corpus import Corpus

_OTHER_FORM = 0.5  # what an abbreviation or the like counts for
_VAGUE = 0.4
_ABSENT = 0.3  # a word that no text has may still be in a path
_COUNTED = 1_500  # chunks; for a commoner term, being there is all that is read
_USUAL_COUNT = 2
_TELLING = 700  # chunks; in a report's body, a commoner term is left out
_MOST_RATED = 120  # of those of its terms that the repository has
_MOST_READ = 40  # and of those
_SATURATION = 1.2  # BM25's k1. Passages are of much the same length, so there is no b.
_TOO_COMMON = 20_000  # chunks; a commoner term only counts when the query has no other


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


class Counted(NamedTuple):
    """Where a term of a report's body occurs. There are too many to score every passage for each."""

    term: Term
    weight: float
    occurrences: list[int]  # the chunk of each, in order
    files: Mapping[int, float]  # by file, how many times


class Alike(NamedTuple):
    typed: Found
    synonyms: list[Found]


def find(reader: Reader, corpus: Corpus, query: Query, *, filtered: bool) -> list[Found]:
    """Look up each of the query's terms in the index. Made-up compounds that occur nowhere are dropped."""
    most = min(_TOO_COMMON, max(_COUNTED, corpus.chunks // 10)) if query.body else _TOO_COMMON
    found = [_find(reader, corpus, term, most) for term in query.terms]
    # With nothing else to go by, one term has to be read however common it is.
    if not any(match.files or (match.paths and not filtered) for match in found):
        first = next((n for n, match in enumerate(found) if match.chunks), None)
        if first is not None:
            found[first] = _find(reader, corpus, found[first].term, corpus.chunks)
    return [match for match in found if match.chunks or match.paths or match.term.word]


def find_telling(reader: Reader, corpus: Corpus, terms: Iterable[Term]) -> list[Counted]:
    """Return the occurrences of a report's most distinctive terms, chosen by emphasis and rarity."""
    most = max(_TELLING, corpus.chunks // 50)
    present = ((term, chunks) for term in terms if (chunks := reader.fulltext.chunk_count(term.stem, most)))
    rated = [
        (term.emphasis * _idf(corpus.chunks, chunks), term, chunks)
        for term, chunks in islice(present, _MOST_RATED)
        if chunks < most
    ]
    counted = []
    for _, term, chunks in sorted(rated, key=lambda rating: -rating[0])[:_MOST_READ]:
        occurrences = reader.fulltext.occurrences(term.stem)
        files = Counter(files_of(occurrences))
        counted.append(Counted(term, _weight(corpus, term, chunks, len(files)), occurrences, files))
    return counted


def find_alike(reader: Reader, corpus: Corpus, found: Iterable[Found]) -> list[Alike]:
    """The terms that have synonyms in the repository, other than those in the query itself."""
    typed = {match.term.stem: match for match in found}
    alike = []
    for match in typed.values():
        others = [
            _find(reader, corpus, Term(stem, "", ()), _COUNTED)
            for stem in match.term.alike
            if stem not in typed
        ]
        if synonyms := [other for other in others if other.files or other.paths]:
            alike.append(Alike(match, synonyms))
    return alike


def _find(reader: Reader, corpus: Corpus, term: Term, most: int) -> Found:
    present: set[int] = set()
    counts: dict[int, float] = {}
    files: dict[int, float] = {}
    unread = 0
    if not (is_prefix(term.stem) or reader.fulltext.is_in_more_than(term.stem, _COUNTED)):
        counts.update(reader.fulltext.counts(term.stem))
    elif corpus.chunks > 2 * most and reader.fulltext.is_in_more_than(term.stem, most):
        unread = max(most + 1, corpus.chunks // 10)
    elif len(ids := reader.fulltext.chunks_with(term.stem)) > most:
        unread = most + 1
    else:
        present = set(ids)
        files = dict(Counter(files_of(ids)))
    for form in () if unread else term.forms:
        # A form that is all over the repository says little, and would cost the most to read.
        if not reader.fulltext.is_in_more_than(form, _COUNTED):
            for chunk_id, count in reader.fulltext.counts(form).items():
                counts[chunk_id] = counts.get(chunk_id, 0.0) + _OTHER_FORM * count
    for file_id, times in zip(files_of(counts), counts.values(), strict=True):
        files[file_id] = files.get(file_id, 0.0) + times

    twice = present.intersection(counts) if present else ()
    chunks = unread or len(present) + len(counts) - len(twice)
    having = len(files) or min(chunks, corpus.files // 3)
    weight = _weight(corpus, term, chunks, having)
    usual = weight * _USUAL_COUNT / (_USUAL_COUNT + _SATURATION)
    worth = {times: weight * times / (times + _SATURATION) for times in set(counts.values())}
    points = dict(zip(counts, map(worth.__getitem__, counts.values()), strict=True))
    for chunk_id in twice:
        times = counts[chunk_id] + _USUAL_COUNT
        points[chunk_id] = weight * times / (times + _SATURATION) - usual
    paths = reader.fulltext.paths_with(term.stem)
    return Found(term, weight, chunks, present, usual, points, files, paths, path_rarity(corpus, len(paths)))


def path_rarity(corpus: Corpus, paths: int) -> float:
    """Return how rare a term in `paths` paths is, from near 0 (every path has it) to 1."""
    return math.log(1 + corpus.files / (paths + 1)) / math.log(2 + corpus.files)


def points_in(match: Found | Counted, file: FileRow) -> dict[int, float]:
    """Return the score that a term gives to each of a file's passages that has it, by chunk id."""
    if file.id not in match.files:
        return {}
    ids = file.chunk_ids
    if isinstance(match, Counted):
        first = bisect_left(match.occurrences, ids.start)
        counts = Counter(match.occurrences[first : first + int(match.files[file.id])])
        return {n: match.weight * times / (times + _SATURATION) for n, times in counts.items()}
    points = dict.fromkeys(match.present.intersection(ids), match.usual) if match.present else {}
    for n in filter(match.points.__contains__, ids) if match.points else ():
        points[n] = points.get(n, 0.0) + match.points[n]
    return points


def _weight(corpus: Corpus, term: Term, chunks: int, files: int) -> float:
    rarity = (_idf(corpus.chunks, chunks) + _idf(corpus.files, files)) / 2
    return term.emphasis * rarity * (_VAGUE if term.vague else 1) * (1 if chunks else _ABSENT)


def _idf(total: int, having: int) -> float:
    return math.log(1 + (max(total, having) - having + 0.5) / (having + 0.5))
