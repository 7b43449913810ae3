"""Signals from what kind of file it is. They yield when the query asks for that kind, or for that file."""

import math
import re
from functools import lru_cache

from palace_core.index.languages import CODE, PROSE
from palace_core.index.reader import FileRow, Reader
from palace_core.search.corpus import Corpus
from palace_core.search.lexicon import DATA
from palace_core.search.query import Query
from palace_core.search.signals.wording import Values
from palace_core.workspace.roles import CHANGELOG, DOCS, EXAMPLE, TEST, TOOLING, roles_of

_HUGE = math.log(100_000)  # bytes; past this, more size is no more promise
_PREFERRED_WHEN_ASKED = frozenset({TEST, DOCS, CHANGELOG})
_VERSIONED = re.compile(r"((?:.*/)?)v([0-9])/(.*)")


class Priors:
    def __init__(self, reader: Reader, query: Query, corpus: Corpus) -> None:
        self._reader, self._query, self._corpus = reader, query, corpus

    def measure(self, file: FileRow, *, named: bool) -> Values:
        size = math.log(1 + file.size)
        values = {
            "size": size / 5,
            "huge": max(0.0, size - _HUGE),
            "depth": file.path.count("/") / 5,
            "language": self._corpus.languages.get(file.language, 0.0),
        }
        if file.id not in self._corpus.own_source:
            for kind in _kinds(file.path, file.language):  # each is also the name of a signal
                if kind not in self._query.asks_for:
                    values[kind] = not named
                elif kind in _PREFERRED_WHEN_ASKED:
                    values["asked_for"] = 1.0
        if self._is_superseded(file.path):
            values["superseded"] = 1.0
        return values

    def _is_superseded(self, path: str) -> bool:
        """Whether a file is in a `v1` that has a later version, or a namesake, beside it."""
        found = _VERSIONED.fullmatch(path)
        if found is None or f"v{found[2]}" in self._query.text.lower():
            return False
        parent, version, rest = found.groups()
        later = [f"{parent}v{number}/" for number in range(int(version) + 1, 10)]
        under = "SELECT 1 FROM files WHERE path > ?1 AND path < ?1 || char(1114111) LIMIT 1"
        return bool(self._reader.file(parent + rest)) or any(self._reader.rows(under, one) for one in later)


@lru_cache(maxsize=8192)
def _kinds(path: str, language: str) -> tuple[str, ...]:
    """A page is documentation wherever it is, and code among the documentation is an example."""
    roles = roles_of(path)
    if language in PROSE:
        return tuple(sorted(roles - {EXAMPLE, TOOLING} | {DOCS}))
    kinds = {EXAMPLE if role == DOCS else role for role in roles}
    return tuple(sorted(kinds if language in CODE else kinds | {DATA}))
