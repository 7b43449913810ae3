"""Measuring files against a query, with a module for each group of signals in `weights`."""

from palace_core.index.reader import FileRow, Reader
from palace_core.search.lexicon import describes_change
from palace_core.search.query import Query
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.signals.naming import Naming, measure_citations
from palace_core.search.signals.priors import Priors
from palace_core.search.signals.symbols import Symbols
from palace_core.search.signals.text import Text
from palace_core.search.signals.wording import Columns, Wording

_NAME_WORDS, _SENTENCE_WORDS = 2, 5  # telling words: so few may be a name, and so many are a sentence


class Judge:
    """Measures one query's candidates, a signal at a time.

    `own_words` is how likely it is, from 0 to 1, that the query avoids the code's names. That is so of a
    sentence about an application, and less of a library's users, of a task or of a report. Ranking then goes
    more by meaning and less by paths. Without the model it is 0, as paths are the best that is left.
    """

    def __init__(self, reader: Reader, query: Query, evidence: Evidence, *, by_meaning: bool) -> None:
        wording = Wording(evidence.found)
        self._query, self._evidence = query, evidence
        self._text = Text(query, evidence, wording)
        quoted = self._text.is_quotation
        is_question = by_meaning and not (quoted or query.body or describes_change(query.text))
        length = min(1.0, max(0, len(wording.words) - _NAME_WORDS) / (_SENTENCE_WORDS - _NAME_WORDS))
        self.own_words = evidence.corpus.application * length if is_question else 0.0
        self._naming = Naming(reader, query, evidence, wording, quoted=quoted, own_words=self.own_words)
        self._symbols = Symbols(reader, query, evidence, wording)
        self._priors = Priors(reader, query, evidence.corpus)
        self.coverage = wording.coverage

    def quick(self) -> Columns:
        """Measure the cheap signals, which need no further reading, for every candidate file."""
        files = self._evidence.everyone
        columns = self._text.measure() | self._naming.measure(files) | self._symbols.glance(files)
        columns |= measure_citations(self._query, self._evidence)
        named = {*columns["file_named"], *columns["line_named"], *columns["only_here"]}
        return columns | self._priors.measure(files, named)

    def thorough(self, files: list[FileRow]) -> Columns:
        """Measure the costly signals, which need each file's symbols, for these files."""
        return self._symbols.measure(files)
