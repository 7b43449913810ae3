"""Signals from what a file and its passages mean, as the model judges it."""

import math

from palace_core.index.reader import FileRow, Reader
from palace_core.search.meaning.similarity import Similarity, file_subject, passage_subject
from palace_core.search.retrieval.bm25 import passages_in
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.retrieval.postings import Counted, Found
from palace_core.search.signals.wording import Columns

_SMALL_TREE = 200  # files; so few can all be compared with a query that matches hardly any
_RELATED = 0.2  # the similarity at which a file is a hit without any of the query's words
_CLOSE = 0.35  # the similarity at which an answer is no longer weak
_LEAST_SPREAD = 0.056  # of the finalists' similarities, so that a few files that are alike are not torn apart
_SPREADS = 5  # so many standard deviations make a value of 1
_PASSAGES = 2  # of each file


class Meaning:
    """`passages` has the similarity of each passage that was measured, by id."""

    def __init__(self, reader: Reader, similarity: Similarity) -> None:
        self._reader, self._similarity = reader, similarity
        self._files: dict[int, float] = {}
        self.passages: dict[int, float] = {}

    def with_related_files(self, evidence: Evidence, allowed: frozenset[int] | None) -> Evidence:
        """In a small tree, return the evidence plus the files that match by meaning but not by words."""
        ids = evidence.corpus.sizes.keys() if allowed is None else allowed
        if len(ids) > _SMALL_TREE:
            return evidence
        others = self._reader.files(ids - {file.id for file in evidence.files})
        self._compare(others)
        related = [file for file in others if self._files[file.id] >= _RELATED and file.chunk_count]
        everyone = list(dict.fromkeys(evidence.everyone + related))
        return evidence._replace(files=evidence.files + related, everyone=everyone)

    def measure_files(self, files: list[FileRow], own_words: float) -> Columns:
        """Return each file's similarity to the query, scaled by the standard deviation among the files."""
        if not (values := self._compare(files)):
            return {}
        mean, lowest = math.fsum(values) / len(values), min(0.0, *values)
        spread = math.sqrt(math.fsum((value - mean) ** 2 for value in values) / len(values))
        unit = _SPREADS * max(_LEAST_SPREAD, spread)
        column = {file.id: (value - lowest) / unit for file, value in zip(files, values, strict=True)}
        return {"meaning": column, "own_words": {n: value * own_words for n, value in column.items()}}

    def measure_passages(self, files: list[FileRow], evidence: Evidence) -> Columns:
        """Return how much more similar to the query each file's best passage is than the whole file.

        The files have been measured as a whole.
        """
        terms: list[Found | Counted] = [*evidence.found, *evidence.in_body]
        terms += [other for alike in evidence.alike for other in alike.synonyms]
        chosen = [
            (file, chunk_id)
            for file in files
            for chunk_id in [n for n, _ in passages_in(terms, file, _PASSAGES)] or file.chunk_ids[:_PASSAGES]
        ]
        subjects = [passage_subject(file.path, self._reader.chunk(n).content) for file, n in chosen]
        column: dict[int, float] = {}
        for (file, chunk_id), value in zip(chosen, self._similarity.of(subjects), strict=True):
            self.passages[chunk_id] = value
            column[file.id] = max(value - self._files[file.id], column.get(file.id, 0.0))
        return {"passage_meaning": column}

    def is_close(self, file: FileRow) -> bool:
        """Whether a measured file is so like the query that it counts as an answer."""
        return self._files.get(file.id, 0.0) >= _CLOSE

    def _compare(self, files: list[FileRow]) -> list[float]:
        values = self._similarity.of([file_subject(self._reader, file) for file in files])
        self._files.update(zip((file.id for file in files), values, strict=True))
        return values
