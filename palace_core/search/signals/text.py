"""Signals from a file's text."""

import math
from collections import Counter, defaultdict

from palace_core.index.terms import key_of, stem
from palace_core.search.candidates import Evidence
from palace_core.search.query import Query
from palace_core.search.signals.wording import Columns
from palace_core.syntax.languages import PROSE
from palace_core.workspace.roles import subject_of

_RUN_RARITY = 0.3  # how fast a run of words loses worth with the number of files that have it


class Text:
    def __init__(self, query: Query, evidence: Evidence) -> None:
        self._query, self._evidence, self._files = query, evidence, evidence.everyone
        own = evidence.corpus.own_source
        self._ids = {file.id for file in evidence.everyone}
        self._runs: dict[int, float] = defaultdict(float)
        for having in filter(None, evidence.runs):
            rarity = (len(having & own) or len(having)) ** -_RUN_RARITY
            for file_id in having.intersection(self._ids):
                self._runs[file_id] += rarity
        names = [] if query.single else [stem(key_of(name)) for name in query.names]
        self._mentioning = [one.files for name in names for one in evidence.found if one.term.stem == name]

    @property
    def is_quotation(self) -> bool:
        """Whether the query looks copied from the repository rather than composed."""
        if self._query.pasted and max(self._runs.values(), default=0.0) > 1:
            return True
        return bool(self._evidence.elsewhere) or (
            bool(self._evidence.phrase) and len(self._query.sequence) >= 5
        )

    def measure(self) -> Columns:
        evidence, query, first = self._evidence, self._query, self._evidence.passages
        best = max(first.values(), default=1.0)
        quoting = [file for file in self._files if file.id in evidence.phrase]
        mentions = Counter(n for files in self._mentioning for n in files.keys() & self._ids)
        return {
            "frequency": self._frequency(),
            "passage": {n: 1 - (1 - score / best) ** 2 for n, score in first.items()},
            "companion": {n: score / best for n, score in self._companions(first).items()},
            "passage_rarity": {n: score / 10 for n, score in first.items()},
            "runs": {n: runs / max(3, len(evidence.runs)) for n, runs in self._runs.items()},
            "message": {n: min(1.0, runs / 3) for n, runs in self._runs.items() if query.pasted},
            "phrase": {file.id: min(1.0, len(query.sequence) / 5) for file in quoting},
            "phrase_in_prose": {file.id: True for file in quoting if file.language in PROSE},
            "mentions": {n: count / len(query.names) for n, count in mentions.items()},
            "only_here": dict.fromkeys(evidence.elsewhere.intersection(self._ids), 1.0),
        }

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

    def _frequency(self) -> dict[int, float]:
        """Unlike BM25, this goes on rising with each use of a word."""
        words = [one for one in self._evidence.found if not one.term.compound]
        total = 3 * sum(one.weight for one in words)
        frequency = dict.fromkeys(self._ids, 0.0)
        for one in words:
            counts, share = one.files, one.weight / total
            for n in counts.keys() & self._ids:
                frequency[n] += share * math.log1p(counts[n])
        return frequency
