"""Signals from what kind of file it is. They yield when the query asks for that kind, or for that file."""

import math
import re
from collections.abc import Container
from functools import lru_cache

from palace_core.index.reader import FileRow, Reader
from palace_core.search.corpus import Corpus
from palace_core.search.lexicon import DATA
from palace_core.search.query import Query
from palace_core.search.signals.wording import Columns
from palace_core.syntax.languages import CODE, PARSED, PROSE
from palace_core.workspace.roles import CHANGELOG, DOCS, EXAMPLE, TEST, TOOLING, roles_of

_SMALL, _HUGE = math.log(2_000), math.log(100_000)  # bytes
_PREFERRED_WHEN_ASKED = frozenset({TEST, DOCS, CHANGELOG})
_VERSIONED = re.compile(r"((?:.*/)?)v([0-9])/(.*)")


class Priors:
    def __init__(self, reader: Reader, query: Query, corpus: Corpus) -> None:
        self._reader, self._query, self._corpus = reader, query, corpus

    def measure(self, files: list[FileRow], named: Container[int]) -> Columns:
        """The `named` files are held back for nothing."""
        sizes = {file.id: math.log(1 + file.size) for file in files}
        languages = self._corpus.languages
        columns: Columns = {
            "size": {n: (size - _SMALL) / 5 for n, size in sizes.items() if size > _SMALL},
            "huge": {n: size - _HUGE for n, size in sizes.items() if size > _HUGE},
            "bodies": {file.id: math.log1p(_bodies(file)) / 5 for file in files},
            "depth": {file.id: file.path.count("/") / 5 for file in files},
            "language": {file.id: languages[file.language] for file in files if file.language in languages},
            "superseded": {
                file.id: 1.0 for file in files if "v" in file.path and self._is_superseded(file.path)
            },
        }
        for file in files:
            if file.id not in self._corpus.own_source:
                kinds = _kinds(file.path, file.language)  # each is also the name of a signal
                if CHANGELOG in kinds and CHANGELOG in self._query.asks_for:  # which is bound to be prose
                    kinds = (CHANGELOG,)
                for kind in kinds:
                    if kind not in self._query.asks_for:
                        columns.setdefault(kind, {})[file.id] = file.id not in named
                    elif kind in _PREFERRED_WHEN_ASKED:
                        columns.setdefault("asked_for", {})[file.id] = 1.0
        return columns

    def _is_superseded(self, path: str) -> bool:
        """Whether a file is in a `v1` that has a later version, or a namesake, beside it."""
        found = _VERSIONED.fullmatch(path)
        if found is None or f"v{found[2]}" in self._query.text.lower():
            return False
        parent, version, rest = found.groups()
        later = (f"{parent}v{number}" for number in range(int(version) + 1, 10))
        return bool(self._reader.file(parent + rest)) or any(map(self._reader.has_folder, later))


def _bodies(file: FileRow) -> int:
    """Code that no parser has read gets the usual share."""
    unread = file.language in CODE and not (file.parsed and file.language in PARSED)
    return file.lines // 2 if unread else file.bodies


@lru_cache(maxsize=8192)
def _kinds(path: str, language: str) -> tuple[str, ...]:
    """A page is documentation wherever it is, and code among the documentation is an example."""
    roles = roles_of(path)
    if language in PROSE:
        return tuple(sorted(roles - {EXAMPLE, TOOLING} | {DOCS}))
    kinds = {EXAMPLE if role == DOCS else role for role in roles}
    return tuple(sorted(kinds if language in CODE else kinds | {DATA}))
