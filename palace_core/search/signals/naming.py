"""Signals from a file's name and folders."""

import math
from functools import lru_cache
from typing import NamedTuple

from palace_core.index.languages import CODE
from palace_core.index.reader import FileRow
from palace_core.index.terms import key_of, stem, stems_of
from palace_core.search.query import Query
from palace_core.search.signals.wording import Values, Wording

_PREFIX = 0.7  # what a word that only begins the same way counts for
_QUOTED = 0.4  # a quotation's words were not chosen to describe a file, so they say little about its name
_NAMELESS = frozenset({"index", "mod", "__init__", "init", "lib"})  # these take their folder's name


class _PathTerms(NamedTuple):
    name: tuple[str, ...]  # the stems of its name
    joined: str  # and that of the whole name
    folders: frozenset[str]


class Naming:
    def __init__(self, query: Query, wording: Wording, *, quoted: bool) -> None:
        self._query, self._wording = query, wording
        self._scale = _QUOTED if quoted else 1.0
        self._stems = [one.term.stem for one in wording.words]
        self._resemblances: dict[str, list[tuple[int, float]]] = {}
        typed = (word.strip("`'\"(),:;?").removeprefix("./").lower() for word in query.text.split())
        self._file_names = tuple(f"/{word}" for word in typed if "." in word)

    def measure(self, file: FileRow) -> Values:
        wording, path = self._wording, _path_terms(file.path)
        in_name, covered = self._compare(path)
        values = {"query_has_name": covered} if covered else {}
        if in_name:
            shares = {n: wording.shares[n] * strength for n, strength in sorted(in_name.items())}
            values["name_has_query"] = sum(
                [share * wording.words[n].path_rarity for n, share in shares.items()]
            )
            values["name_is_rarest"] = covered * max(shares.values()) / max(wording.shares)
            values["name_has_first"] = in_name.get(0, 0.0)
        if forms := path.folders.intersection(wording.forms):
            others = sorted({wording.forms[form][0] for form in forms} - in_name.keys())
            values["folders"] = sum([wording.words[n].path_rarity for n in others]) / math.sqrt(
                len(self._stems)
            )
        values = {name: value * self._scale for name, value in values.items()}
        return values | {"file_named": 1.0} if self._is_named(file, path) else values

    def _compare(self, path: _PathTerms) -> tuple[dict[int, float], float]:
        """How well the name has each of the query's words, by position; and how much of it the query has."""
        in_name: dict[int, float] = {}
        covered = 0.0
        for part in path.name:
            resembling = self._resembling(part)
            covered += 1.0 if part in self._wording.stems else _PREFIX if resembling else 0.0
            for position, strength in resembling:
                in_name[position] = max(strength, in_name.get(position, 0.0))
        for position, word in enumerate(self._stems):
            if word in path.joined and len(word) >= 4:
                in_name.setdefault(position, _PREFIX)
        return in_name, 1.0 if path.joined in self._wording.stems else (covered / (len(path.name) or 1)) ** 2

    def _resembling(self, part: str) -> list[tuple[int, float]]:
        """The query's words that a part of a name could stand for."""
        if part not in self._resemblances:
            found = [self._wording.forms[part]] if part in self._wording.forms else []
            self._resemblances[part] = found + [
                (position, _PREFIX)
                for position, word in enumerate(self._stems)
                if (word.startswith(part) or part.startswith(word)) and min(len(word), len(part)) >= 3
            ]
        return self._resemblances[part]

    def _is_named(self, file: FileRow, path: _PathTerms) -> bool:
        """Whether the query has the file's name with its extension, or is one like README or Dockerfile."""
        if self._file_names and f"/{file.path.lower()}".endswith(self._file_names):
            return True
        if not self._query.single or file.language in CODE or path.joined != stem(self._query.key):
            return False
        return self._query.text.isupper() or "." not in file.path.rpartition("/")[2]


@lru_cache(maxsize=8192)
def _path_terms(path: str) -> _PathTerms:
    folder, _, file = path.rpartition("/")
    name = file.rpartition(".")[0] or file
    if name.lower() in _NAMELESS and folder:
        name = folder.rpartition("/")[2]
    return _PathTerms(*_name_terms(name), _folder_terms(folder))


@lru_cache(maxsize=8192)
def _name_terms(name: str) -> tuple[tuple[str, ...], str]:
    return tuple(stems_of(name)), stem(key_of(name))


@lru_cache(maxsize=2048)
def _folder_terms(folder: str) -> frozenset[str]:
    terms = map(_name_terms, filter(None, folder.split("/")))
    return frozenset(term for parts, joined in terms for term in (*parts, joined))
