"""Signals from a file's text."""

import math
from collections import Counter, defaultdict

from palace_core.index.languages import PROSE
from palace_core.index.terms import key_of, stem
from palace_core.search.candidates import Evidence
from palace_core.search.query import Query
from palace_core.search.signals.wording import Columns
from palace_core.workspace.roles import subject_of

_SATURATION, _LENGTH = 1.5, 0.6  # BM25's k1 and b, for whole files
_RUN_RARITY = 0.3  # how fast a run of words loses worth with the number of files that have it


class Text:
    def __init__(self, query: Query, evidence: Evidence) -> None:
        self._query, self._evidence, self._files = query, evidence, evidence.everyone
        own = evidence.corpus.own_source
        self._whole, self._frequency = _whole_files(evidence)
        self._best_whole = max([self._whole[file.id] for file in evidence.files], default=0.0) or 1.0
        self._best_passage = max([passages[0][0] for passages in evidence.passages.values()], default=1.0)
        self._runs: dict[int, float] = defaultdict(float)
        for having in filter(None, evidence.runs):
            rarity = (len(having & own) or len(having)) ** -_RUN_RARITY
            for file_id in having.intersection(self._whole):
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
        evidence, query, best = self._evidence, self._query, self._best_passage
        first = {n: passages[0][0] for n, passages in evidence.passages.items()}
        further = {n: passages[1:3] for n, passages in evidence.passages.items() if len(passages) > 1}
        quoting = [file for file in self._files if file.id in evidence.phrase]
        mentions = Counter(n for files in self._mentioning for n in files.keys() & self._whole.keys())
        return {
            "whole_file": {n: score / self._best_whole for n, score in self._whole.items()},
            "frequency": self._frequency,
            "passage": {n: 1 - (1 - score / best) ** 2 for n, score in first.items()},
            "companion": {n: score / best for n, score in self._companions(first).items()},
            "passage_rarity": {n: score / 10 for n, score in first.items()},
            "more_passages": {
                n: (two[0][0] + (two[1][0] if len(two) > 1 else 0.0)) / best / 2 for n, two in further.items()
            },
            "runs": {n: runs / max(3, len(evidence.runs)) for n, runs in self._runs.items()},
            "message": {n: min(1.0, runs / 3) for n, runs in self._runs.items() if query.pasted},
            "phrase": {file.id: min(1.0, len(query.sequence) / 5) for file in quoting},
            "phrase_in_prose": {file.id: True for file in quoting if file.language in PROSE},
            "mentions": {n: count / len(query.names) for n, count in mentions.items()},
            "only_here": dict.fromkeys(evidence.elsewhere.intersection(self._whole), 1.0),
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


def _whole_files(evidence: Evidence) -> tuple[dict[int, float], dict[int, float]]:
    """Their BM25; and how often they have the words, which unlike that goes on rising with each use."""
    files, usual = evidence.everyone, (evidence.corpus.chunks or 1) / (evidence.corpus.files or 1)
    damping = {file.id: _SATURATION * (1 - _LENGTH + _LENGTH * file.chunk_count / usual) for file in files}
    scores, frequency = dict.fromkeys(damping, 0.0), dict.fromkeys(damping, 0.0)
    total = 3 * sum(one.weight for one in evidence.found if not one.term.compound) or 1.0
    for one in evidence.found:
        counts, weight, share = one.files, one.weight, 0.0 if one.term.compound else one.weight / total
        for n in counts.keys() & damping.keys():
            count = counts[n]
            scores[n] += weight * count / (count + damping[n])
            frequency[n] += share * math.log1p(count)
    return scores, frequency
