"""Signals from what a file defines, and from a page's headings."""

import math
from collections import defaultdict
from itertools import repeat

from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of
from palace_core.search.query import Query
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.signals.wording import Columns, Wording
from palace_core.syntax.languages import PROSE


class Symbols:
    def __init__(self, reader: Reader, query: Query, evidence: Evidence, wording: Wording) -> None:
        self._reader, self._query, self._evidence, self._wording = reader, query, evidence, wording
        self._headed = set() if query.single else evidence.defining.get(query.key, set())
        # Several words can spell one name: `retry timer`.
        names = [query.text, *(query.qualifier[1:] if query.single else query.names)]
        self._definers = {key: files for key in map(key_of, names) if (files := evidence.defining.get(key))}
        self._defining = {file_id for files in self._definers.values() for file_id in files}

    def glance(self, files: list[FileRow]) -> Columns:
        """Return the signals about definitions and headings that need only the full-text index."""
        prose = {file.id for file in files if file.language in PROSE}
        code = {file.id for file in files} - prose
        rivals = {
            file_id: len(definers)
            for definers in sorted(self._definers.values(), key=len, reverse=True)
            for file_id in definers & code
        }
        return {
            "heading": dict.fromkeys(self._headed & prose, 1.0),
            "defines": {
                n: 1.0 if self._query.single else 1 / math.sqrt(count) for n, count in rivals.items()
            },
            "report_names": self._report_names(code),
        }

    def measure(self, files: list[FileRow]) -> Columns:
        columns: Columns = defaultdict(dict)
        profiles = self._reader.profiles([file.id for file in files])
        for file in files:
            names = " " + profiles[file.id].replace("\n", " \n ") + " "
            forms = [form for form in self._wording.forms if f" {form} " in names]
            if file.language in PROSE:
                columns["headings"][file.id] = self._wording.share(forms)
                continue
            if forms and not self._query.body:
                columns["best_symbol"][file.id] = self._likest(names.split("\n"), forms)
            if file.id in self._defining:
                for signal, value in self._definitions(file).items():
                    columns[signal][file.id] = value
        return columns

    def _likest(self, names: list[str], forms: list[str]) -> float:
        """Return the highest likeness to the query among the names that have any of these word forms."""
        best = 0.0
        seen: set[str] = set()
        several: set[str] = set()
        for form in forms:
            needle = f" {form} "
            having = [name for name in names if needle in name]
            position, strength = self._wording.forms[form]
            length = min(map(str.count, having, repeat(" "))) - 1
            best = max(best, self._wording.shares[position] * strength / length)
            several |= seen.intersection(having)
            seen.update(having)
        return max([best, *map(self._wording.likeness, map(str.split, several))])

    def _report_names(self, ids: set[int]) -> dict[int, float]:
        """Score files by the report's names that they define, each shared among all its definers."""
        sums: dict[int, float] = defaultdict(float)
        for key, emphasis in self._query.body.names.items() if self._query.body else ():
            definers = self._evidence.defining.get(key, set())
            rivals = len(definers & self._evidence.corpus.own_source) or len(definers)
            for n in definers & ids:
                sums[n] += emphasis / rivals
        return {n: math.log1p(total) / 2 for n, total in sums.items()}

    def _definitions(self, file: FileRow) -> dict[str, float]:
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
            return {
                "name_body": max(length / math.sqrt(rivals) for _, length, rivals in found),
                "defines_outermost": any(not s.parent and key_of(s.name) == query.key for s, *_ in found),
            }
        owner = query.qualifier[0] if query.qualifier else None
        return {
            "defines_exactly": any(symbol.name in query.text for symbol, *_ in found),
            "defines_outermost": any(not s.parent or owner in s.parent.split(".") for s, *_ in found),
            "query_body": max(length for _, length, _ in found),
        }
