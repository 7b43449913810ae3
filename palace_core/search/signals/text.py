"""Signals from a file's text."""

from collections import defaultdict
from collections.abc import Iterable

from palace_core.search.query import Query
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.signals.wording import Columns, Wording
from palace_core.workspace.roles import subject_of

_RUN_RARITY = 0.3  # how fast a run of words loses worth with the number of files that have it
_ENOUGH_RUNS = 3  # so many, found nowhere else, are surely the message


class Text:
    def __init__(self, query: Query, evidence: Evidence, wording: Wording) -> None:
        self._query, self._evidence, self._wording = query, evidence, wording
        self._files = evidence.everyone
        self._ids = {file.id for file in evidence.everyone}
        self._runs = self._count_runs(evidence.runs, _RUN_RARITY)

    @property
    def is_quotation(self) -> bool:
        """Whether the query looks copied from the repository rather than composed."""
        if self._query.pasted and max(self._runs.values(), default=0.0) > 1:
            return True
        return bool(self._evidence.elsewhere) or (
            bool(self._evidence.phrase) and len(self._query.sequence) >= 5
        )

    def measure(self) -> Columns:
        evidence, query, passages = self._evidence, self._query, self._evidence.passages
        best_passage = max(passages.values(), default=1.0)
        best_text = max([*evidence.texts.values(), *evidence.synonyms.values()], default=0) or 1.0
        quoted = self._count_runs(evidence.quoting, 1.0)
        return {
            "coverage": self._coverage(),
            "text": {n: score / best_text for n, score in evidence.texts.items()},
            "synonyms": {n: gain / best_text for n, gain in evidence.synonyms.items()},
            "passage_rarity": {} if query.body else {n: score / 10 for n, score in passages.items()},
            "companion": {n: score / best_passage for n, score in self._companions(passages).items()},
            "runs": {n: runs / max(_ENOUGH_RUNS, len(evidence.runs)) for n, runs in self._runs.items()},
            "message": {n: min(1.0, runs / _ENOUGH_RUNS) for n, runs in self._runs.items() if query.pasted},
            "quoted_error": {n: min(1.0, runs / _ENOUGH_RUNS) for n, runs in quoted.items()},
            "only_here": dict.fromkeys(evidence.elsewhere.intersection(self._ids), 1.0),
        }

    def _count_runs(self, runs: Iterable[set[int]], rarity: float) -> dict[int, float]:
        """Score each file by how many of the word runs it has, with widespread runs counting for less."""
        counts: dict[int, float] = defaultdict(float)
        for having in filter(None, runs):
            worth = (len(having & self._evidence.corpus.own_source) or len(having)) ** -rarity
            for file_id in having.intersection(self._ids):
                counts[file_id] += worth
        return counts

    def _companions(self, scores: dict[int, float]) -> dict[int, float]:
        """For each source file, the best score of a test, a page or the like that is named after it.

        Those describe its behaviour in words that the code itself may never use.
        """
        own = self._evidence.corpus.own_source
        best: dict[str, float] = {}
        for file in self._evidence.files:
            if file.id not in own and scores.get(file.id, 0.0) > best.get(name := subject_of(file.path), 0.0):
                best[name] = scores[file.id]
        sources = [file for file in self._files if file.id in own] if best else []
        return {file.id: best[name] for file in sources if (name := subject_of(file.path)) in best}

    def _coverage(self) -> dict[int, float]:
        """The share of the query's weight that each file has in its text."""
        coverage: dict[int, float] = defaultdict(float)
        for word, share in zip(self._wording.words, self._wording.shares, strict=True):
            for n in self._ids.intersection(word.files):
                coverage[n] += share
        return coverage
