"""Signals from what a file defines, and from a page's headings."""

import math

from palace_core.index.languages import PROSE
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of
from palace_core.search.candidates import Evidence
from palace_core.search.lexicon import QUESTION_WORDS
from palace_core.search.query import Query
from palace_core.search.signals.wording import Values, Wording


class Symbols:
    def __init__(self, reader: Reader, query: Query, evidence: Evidence, wording: Wording) -> None:
        self._reader, self._query, self._wording = reader, query, wording
        self._headed = set() if query.single else evidence.defining.get(query.key, set())
        names = [query.text, *query.qualifier[1:]] if query.single else query.names
        self._definers = {key: files for key in map(key_of, names) if (files := evidence.defining.get(key))}

    def glance(self, file: FileRow) -> Values:
        """What the full-text index already tells."""
        if file.language in PROSE:
            return {"heading": 1.0} if file.id in self._headed else {}
        rivals = [len(files) for files in self._definers.values() if file.id in files]
        if not rivals:
            return {}
        return {"defines_query": 1.0} if self._query.single else {"defines_name": 1 / math.sqrt(min(rivals))}

    def measure(self, file: FileRow) -> Values:
        [(names,)] = self._reader.rows("SELECT names FROM profiles WHERE id = ?", file.id)
        if file.language in PROSE:
            title = [word for word in names.partition("\n")[0].split() if word not in QUESTION_WORDS]
            return {"title": self._wording.likeness(title) ** 2}
        alike = [line.split() for line in self._lines_with_a_word(names)]
        return self._definitions(file) | {
            "best_symbol": max(map(self._wording.likeness, alike), default=0.0),
            "all_symbols": self._wording.share({part for name in alike for part in name}),
        }

    def _definitions(self, file: FileRow) -> Values:
        query = self._query
        found = [
            (symbol, math.log(1 + symbol.line_end - symbol.line_start) / 5, len(files))
            for key, files in self._definers.items()
            if file.id in files
            for symbol in self._reader.symbols_keyed(file, key)
            if not symbol.declaration and symbol.kind != "impl"
        ]
        if not found:
            return {}
        if not query.single:
            return {"name_body": max(length / math.sqrt(rivals) for _, length, rivals in found)}
        owner = query.qualifier[0] if query.qualifier else None
        return {
            "defines_exactly": any(symbol.name in query.text for symbol, *_ in found),
            "defines_outermost": any(not s.parent or owner in s.parent.split(".") for s, *_ in found),
            "query_body": max(length for _, length, _ in found),
        }

    def _lines_with_a_word(self, text: str) -> set[str]:
        lines = set()
        for form in self._wording.forms:
            at = text.find(form)
            while at >= 0:
                end = text.find("\n", at) % (len(text) + 1)
                if at == 0 or text[at - 1] in " \n":
                    lines.add(text[text.rfind("\n", 0, at) + 1 : end])
                    at = end - 1
                at = text.find(form, at + 1)
        return lines
