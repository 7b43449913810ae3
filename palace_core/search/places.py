"""Choosing the passages of a file that a report is about."""

import math
from collections import Counter

from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of, stems_of
from palace_core.search.query import Body
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.retrieval.postings import Counted, Found, points_in

# What each counts for, beside 1 for the best BM25 in the file.
_NAMED = 0.3  # a function that the report names
_LIKE = 0.45  # a function whose name has the report's words
_CITED = 0.5  # a line that the report gives
_IN_FUNCTION = 0.2
_CONSIDERED = 16  # passages of a file, the best by their text
_FUNCTIONS = ("function", "method")


class ReportPlaces:
    def __init__(self, reader: Reader, body: Body, evidence: Evidence) -> None:
        self._reader, self._names = reader, body.names
        self._found: list[Found | Counted] = [*evidence.found, *evidence.in_body]
        most = max((match.weight for match in self._found), default=1.0)
        self._weights = {match.term.stem: match.weight / most for match in self._found}
        self._openings = {stem[: max(3, len(stem) - 1)][:5] for stem in self._weights}

    def merits(self, file: FileRow, cited: list[int], count: int) -> dict[int, float]:
        """The `count` likeliest passages, by id. `cited` are lines of the file, the innermost frame first."""
        scores = self._by_text(file)
        merits = {n: scores[n] for n in _best(scores, _CONSIDERED)}
        for depth, line in enumerate(cited):
            chunk_id = self._reader.chunk_at(file, line)
            merits[chunk_id] = merits.get(chunk_id, scores.get(chunk_id, 0.0)) + _CITED / (1 + depth)
        spans = self._reader.fulltext.lines_of(merits)
        symbols = self._reader.symbol_rows_over(file, [(1, file.lines)])
        functions = [symbol for symbol in symbols if symbol.kind in _FUNCTIONS and not symbol.declaration]
        namesakes = Counter(function.name for function in functions)
        for chunk_id, first, last in spans:
            names = [
                symbol.name for symbol in functions if symbol.line_start <= last and symbol.line_end >= first
            ]
            merits[chunk_id] += max((self._worth(name, namesakes[name]) for name in names), default=0.0)
        return {n: merits[n] for n in _best(merits, count)}

    def _by_text(self, file: FileRow) -> dict[int, float]:
        """Score a file's passages from 0 to 1 by the query's words, favouring words rare in that file."""
        scores: dict[int, float] = {}
        for match in self._found:
            if points := points_in(match, file):
                rarity = math.log(1 + file.chunk_count / len(points))
                for chunk_id, score in points.items():
                    scores[chunk_id] = scores.get(chunk_id, 0.0) + rarity * score
        best = max(scores.values(), default=1.0)
        return {chunk_id: score / best for chunk_id, score in scores.items()}

    def _worth(self, name: str, namesakes: int) -> float:
        lowered = name.lower()
        if not any(map(lowered.__contains__, self._openings)):  # far quicker than stemming
            return _IN_FUNCTION
        stems = dict.fromkeys(stems_of(name))
        weights = [self._weights[stem] for stem in stems if stem in self._weights]
        likeness = min(2.0, sum(weights) * len(weights) / len(stems)) if weights else 0.0
        named = math.log1p(self._names.get(key_of(name), 0.0) / namesakes)
        return _IN_FUNCTION + _NAMED * named + _LIKE * likeness


def _best(scores: dict[int, float], count: int) -> list[int]:
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:count]
