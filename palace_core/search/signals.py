"""Measuring one file against a query. Each measure is named in `weights`."""

import math
from functools import lru_cache
from typing import NamedTuple

from palace_core.index.languages import CODE, PROSE
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of, stem, stems_of
from palace_core.search.candidates import Evidence
from palace_core.search.query import Query
from palace_core.workspace.roles import DOCS, EXAMPLE, TEST, VENDORED, roles_of

_NAMELESS = frozenset({"index", "mod", "__init__", "init", "lib", "readme"})


class PathTerms(NamedTuple):
    name: tuple[str, ...]
    joined: str
    folders: frozenset[str]
    roles: frozenset[str]


@lru_cache(maxsize=8192)
def path_terms(path: str) -> PathTerms:
    *folders, file = path.split("/")
    name = file.rpartition(".")[0] or file
    if name.lower() in _NAMELESS and folders:
        name = folders[-1]
    return PathTerms(
        tuple(stems_of(name)), stem(key_of(name)), frozenset(stems_of(" ".join(folders))), roles_of(path)
    )


class Judge:
    def __init__(self, reader: Reader, query: Query, evidence: Evidence) -> None:
        self._reader, self._query, self._evidence = reader, query, evidence
        self._simple = [one for one in evidence.found if not one.term.compound]
        self._total = sum(one.idf for one in self._simple) or 1.0
        self._best = max((scores[0][0] for scores in evidence.passages.values()), default=1.0)

    def coverage(self, file: FileRow) -> float:
        return (
            sum(one.idf for one in self._simple if file.id in one.files or (one.chunks and not one.files))
            / self._total
        )

    def quick(self, file: FileRow) -> dict[str, float]:
        path = path_terms(file.path)
        scores = [score / self._best for score, _ in self._evidence.passages.get(file.id, ())[:3]] or [0.0]
        named = [one for one in self._simple if one.term.stem in path.name]
        defining = self._evidence.defining
        return {
            "passage": scores[0],
            "more_passages": sum(scores[1:]) / 2,
            "name_share": sum(one.idf for one in named) / self._total,
            "name_covered": (len(named) / max(1, len(path.name))) ** 2,
            "defines_query": float(file.id in defining.get(self._query.key, ())),
            "defines_name": float(
                any(file.id in defining.get(key_of(name), ()) for name in self._query.names)
            ),
            "size": math.log(1 + file.size) / 5,
            "symbols": math.log(1 + file.symbol_count) / 5,
            "depth": file.path.count("/") / 5,
            "test": float(TEST in path.roles),
            "not_code": float(file.language not in CODE and file.language not in PROSE),
            "prose": float(file.language in PROSE),
            "example": float(bool({EXAMPLE, DOCS} & path.roles)),
            "vendored": float(VENDORED in path.roles),
        }

    def thorough(self, file: FileRow) -> dict[str, float]:
        return {}
