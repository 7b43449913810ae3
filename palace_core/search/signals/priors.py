"""Signals from what kind of file it is. They yield when the query asks for that kind, or for that file."""

import math
import re
from collections import defaultdict
from collections.abc import Container

from palace_core.index.kinds import CONFIG, INTERFACE, SCHEMA, SOURCE
from palace_core.index.reader import FileRow, Reader
from palace_core.search.lexicon import describes_change, leanings
from palace_core.search.query import Query
from palace_core.search.retrieval.corpus import Corpus
from palace_core.search.signals.wording import Columns
from palace_core.syntax.languages import CODE, PARSED
from palace_core.workspace.roles import CHANGELOG, DOCS, TEST

_USUAL_BODIES = math.log(150)  # lines
_PREFERRED_WHEN_ASKED = frozenset({TEST, DOCS, CHANGELOG})
_VERSIONED = re.compile(r"((?:.*/)?)v([0-9])/(.*)")


class Priors:
    def __init__(self, reader: Reader, query: Query, corpus: Corpus) -> None:
        self._reader, self._query, self._corpus = reader, query, corpus

    def measure(self, files: list[FileRow], named: Container[int]) -> Columns:
        """Return the signals from each file's kind, size and depth. `named` files get no kind penalty."""
        code = [file for file in files if file.language in CODE]
        return self._kinds(files, named) | {
            "bodies": {file.id: (math.log1p(_bodies(file)) - _USUAL_BODIES) / 5 for file in code},
            "depth": {file.id: file.path.count("/") / 5 for file in files},
            "superseded": {
                file.id: 1.0 for file in files if "v" in file.path and self._is_superseded(file.path)
            },
        }

    def _kinds(self, files: list[FileRow], named: Container[int]) -> Columns:
        columns: Columns = defaultdict(dict)
        suggested = leanings(self._query.text)
        is_change = describes_change(self._query.text)
        for file in files:
            kind = file.kind  # which is also the name of a signal
            if kind in self._query.asks_for:
                columns["asked_for"][file.id] = kind in _PREFERRED_WHEN_ASKED
                continue
            if kind in suggested:
                columns[f"suits_{kind}"][file.id] = suggested[kind]
            if kind in (SOURCE, INTERFACE, SCHEMA):
                columns["to_change"][file.id] = is_change
            elif file.id not in named:
                columns[kind][file.id] = 1.0
                if kind in (DOCS, CONFIG):
                    columns["application"][file.id] = self._corpus.application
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
    """Return a file's number of lines in function bodies, assumed to be half if it is not parsed."""
    return file.bodies if file.parsed and file.language in PARSED else file.lines // 2
