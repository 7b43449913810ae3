"""Choosing the passages of a file that a report is about."""

import math
from bisect import bisect_left
from collections import Counter
from functools import lru_cache

from palace_core.index.reader import FileRow, Reader, SymbolRow
from palace_core.index.terms import key_of, stems_of
from palace_core.search.candidates import Evidence
from palace_core.search.postings import points_in
from palace_core.search.query import Body

# What each counts for, beside 1 for the best BM25 in the file.
_NAMED = 0.3  # a function that the report names
_LIKE = 0.35  # a function whose name has the report's words
_CITED = 0.5  # a line that the report gives
_IN_FUNCTION = 0.25
_FUNCTIONS = ("function", "method")


class ReportPlaces:
    def __init__(self, reader: Reader, body: Body, evidence: Evidence) -> None:
        self._reader, self._names = reader, body.names
        self._found = [*evidence.found, *evidence.in_body]
        most = max((one.weight for one in self._found), default=1.0)
        self._weights = {one.term.stem: one.weight / most for one in self._found}

    def merits(self, file: FileRow, cited: list[int], count: int) -> dict[int, float]:
        """The `count` likeliest passages, by id. `cited` are lines of the file, the innermost frame first."""
        merits = self._by_text(file)
        ends = self._reader.fulltext.chunk_ends(file.chunk_ids)
        symbols = self._reader.symbol_rows_over(file, [(1, file.lines)])
        functions = [one for one in symbols if one.kind in _FUNCTIONS and not one.declaration]
        namesakes = Counter(function.name for function in functions)
        worths = {name: self._worth(name, times) for name, times in namesakes.items()}
        for chunk_id, worth in _best_in_each(file.chunk_ids, ends, functions, worths).items():
            merits[chunk_id] = merits.get(chunk_id, 0.0) + _IN_FUNCTION + worth
        for depth, line in enumerate(cited):
            chunk_id = file.chunk_ids[bisect_left(ends, line)]
            merits[chunk_id] = merits.get(chunk_id, 0.0) + _CITED / (1 + depth)
        return {n: merits[n] for n in sorted(sorted(merits), key=merits.__getitem__, reverse=True)[:count]}

    def _by_text(self, file: FileRow) -> dict[int, float]:
        """A word that is all over the file led to it, but says little about where to look in it."""
        scores: dict[int, float] = {}
        for one in self._found:
            if points := points_in(one, file):
                rarity = math.log(1 + file.chunk_count / len(points))
                for chunk_id, score in points.items():
                    scores[chunk_id] = scores.get(chunk_id, 0.0) + rarity * score
        best = max(scores.values(), default=1.0)
        return {chunk_id: score / best for chunk_id, score in scores.items()}

    def _worth(self, name: str, namesakes: int) -> float:
        key, stems = _terms(name)
        weights = [self._weights[stem] for stem in stems if stem in self._weights]
        likeness = min(2.0, sum(weights) * len(weights) / len(stems)) if weights else 0.0
        return _NAMED * math.log1p(self._names.get(key, 0.0) / namesakes) + _LIKE * likeness


def _best_in_each(
    ids: range, ends: list[int], functions: list[SymbolRow], worths: dict[str, float]
) -> dict[int, float]:
    """For each passage that has part of a function, the worth of the best one."""
    best: dict[int, float] = {}
    for function in functions:
        for chunk_id in ids[
            bisect_left(ends, function.line_start) : bisect_left(ends, function.line_end) + 1
        ]:
            best[chunk_id] = max(best.get(chunk_id, 0.0), worths[function.name])
    return best


@lru_cache(maxsize=8192)
def _terms(name: str) -> tuple[str, tuple[str, ...]]:
    return key_of(name), tuple(dict.fromkeys(stems_of(name)))
