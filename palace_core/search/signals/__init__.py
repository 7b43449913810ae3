"""Measuring one file against a query, with a module for each group of signals in `weights`."""

from palace_core.index.reader import FileRow, Reader
from palace_core.search.candidates import Evidence
from palace_core.search.query import Query
from palace_core.search.signals.naming import Naming
from palace_core.search.signals.priors import Priors
from palace_core.search.signals.symbols import Symbols
from palace_core.search.signals.text import Text
from palace_core.search.signals.wording import Values, Wording


class Judge:
    """Measures files for one query. A signal that is left out is zero."""

    def __init__(self, reader: Reader, query: Query, evidence: Evidence) -> None:
        wording = Wording(evidence.found)
        self.coverage = wording.coverage
        self._text = Text(query, evidence)
        self._naming = Naming(query, wording, quoted=self._text.is_quotation)
        self._symbols = Symbols(reader, query, evidence, wording)
        self._priors = Priors(reader, query, evidence.corpus)

    def quick(self, file: FileRow) -> Values:
        """The signals that need no more reading."""
        values = self._text.measure(file) | self._naming.measure(file) | self._symbols.glance(file)
        return values | self._priors.measure(file, named="file_named" in values or "only_here" in values)

    def thorough(self, file: FileRow) -> Values:
        """The signals that need the file's symbols."""
        return self._symbols.measure(file)
