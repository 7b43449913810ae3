"""Measuring files against a query, with a module for each group of signals in `weights`."""

from palace_core.index.reader import FileRow, Reader
from palace_core.search.query import Query
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.signals.naming import Naming, measure_citations
from palace_core.search.signals.priors import Priors
from palace_core.search.signals.symbols import Symbols
from palace_core.search.signals.text import Text
from palace_core.search.signals.wording import Columns, Wording


class Judge:
    """Measures one query's candidates, a signal at a time."""

    def __init__(self, reader: Reader, query: Query, evidence: Evidence) -> None:
        wording = Wording(evidence.found)
        self._query, self._evidence = query, evidence
        self._text = Text(query, evidence, wording)
        self._naming = Naming(reader, query, evidence, wording, quoted=self._text.is_quotation)
        self._symbols = Symbols(reader, query, evidence, wording)
        self._priors = Priors(reader, query, evidence.corpus)
        self.coverage = wording.coverage

    def quick(self) -> Columns:
        """The signals that need no more reading, for every candidate."""
        files = self._evidence.everyone
        columns = self._text.measure() | self._naming.measure(files) | self._symbols.glance(files)
        columns |= measure_citations(self._query, self._evidence)
        named = {*columns["file_named"], *columns["line_named"], *columns["only_here"]}
        return columns | self._priors.measure(files, named)

    def thorough(self, files: list[FileRow]) -> Columns:
        """The signals that need a file's symbols."""
        return self._symbols.measure(files)
