"""Signals from a file's text."""

from collections import defaultdict

from palace_core.index.languages import PROSE
from palace_core.index.reader import FileRow
from palace_core.index.terms import key_of, stem
from palace_core.search.candidates import Evidence
from palace_core.search.query import Query
from palace_core.search.signals.wording import Values

_SATURATION, _LENGTH = 1.5, 0.6  # BM25's k1 and b, for whole files
_RUN_RARITY = 0.3  # how fast a run of words loses worth with the number of files that have it


class Text:
    def __init__(self, query: Query, evidence: Evidence) -> None:
        self._query, self._evidence = query, evidence
        own = evidence.corpus.own_source
        self._whole = {file.id: self._bm25(file) for file in (*evidence.files, *evidence.reserves)}
        self._best_whole = max((self._whole[file.id] for file in evidence.files), default=0.0) or 1.0
        self._best_passage = max((passages[0][0] for passages in evidence.passages.values()), default=1.0)
        self._runs: dict[int, float] = defaultdict(float)
        for files in evidence.runs:
            rarity = (len(files & own) or len(files) or 1) ** -_RUN_RARITY
            for file_id in files.intersection(self._whole):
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

    def measure(self, file: FileRow) -> Values:
        evidence = self._evidence
        values = {"whole_file": self._whole[file.id] / self._best_whole}
        if passages := evidence.passages.get(file.id):
            values["passage"] = passages[0][0] / self._best_passage
            values["passage_rarity"] = passages[0][0] / 10
            values["more_passages"] = sum([score for score, _ in passages[1:3]]) / self._best_passage / 2
        if runs := self._runs.get(file.id):
            values["runs"] = runs / max(3, len(evidence.runs))
            values["message"] = min(1.0, runs / 3) * self._query.pasted
        if file.id in evidence.phrase:
            values["phrase"] = min(1.0, len(self._query.sequence) / 5)
            values["phrase_in_prose"] = file.language in PROSE
        if self._mentioning:
            values["mentions"] = sum([file.id in files for files in self._mentioning]) / len(
                self._query.names
            )
        if file.id in evidence.elsewhere:
            values["only_here"] = 1.0
        return values

    def _bm25(self, file: FileRow) -> float:
        corpus = self._evidence.corpus
        length = file.chunk_count * corpus.files / (corpus.chunks or 1)
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * length)
        found = self._evidence.found
        return sum([one.weight * n / (n + damping) for one in found if (n := one.files.get(file.id))])
