"""Signals from a file's name and folders, and from the paths that a query gives."""

import math
from functools import lru_cache

from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of, stem, stems_of
from palace_core.search.query import Query
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.retrieval.postings import path_rarity
from palace_core.search.signals.wording import Columns, Wording
from palace_core.syntax.languages import CODE, PROSE

_PREFIX = 0.7  # what a word that only begins the same way counts for
_QUOTED = 0.4  # a quotation's words were not chosen to describe a file, so they say little about its name
_OWN_WORDS = 0.8  # what a name loses when the model has read it, and the asker is unlikely to know it
_SYNONYM_SHARE = 0.25  # at most, or in a short query a synonym would beat the word itself
_NAMELESS = frozenset({"index", "mod", "__init__", "init", "lib"})  # these take their folder's name
_OF_THE_NAME = ("query_has_name", "name_has_query", "name_has_first")

_Name = tuple[tuple[str, ...], str]  # the stems of a name's parts, and that of the whole


class Naming:
    def __init__(
        self,
        reader: Reader,
        query: Query,
        evidence: Evidence,
        wording: Wording,
        *,
        quoted: bool,
        own_words: float,
    ) -> None:
        self._reader, self._query, self._evidence, self._wording = reader, query, evidence, wording
        self._defined = not evidence.corpus.own_source.isdisjoint(evidence.defining.get(query.key, ()))
        self._scale = _QUOTED if quoted else 1.0
        self._name_scale = self._scale * (1 - _OWN_WORDS * own_words)
        self._stems = [word.term.stem for word in wording.words]
        self._long_words = [(position, word) for position, word in enumerate(self._stems) if len(word) >= 4]
        self._openings = {form[:3] for form in wording.forms}
        self._resemblances: dict[str, list[tuple[int, float]]] = {}

    def measure(self, files: list[FileRow]) -> Columns:
        columns: Columns = {name: {} for name in (*_OF_THE_NAME, "folders", "area", "file_named")}
        words, forms = self._wording.words, self._wording.forms
        cited = set() if self._query.body else {citation.file.id for citation in self._evidence.cited}
        names: dict[_Name, tuple[dict[int, float], list[tuple[str, float]]]] = {}  # many files share theirs
        for file in files:
            name, folders = _path_terms(file.path)
            if name not in names:
                names[name] = self._measure_name(name)
            in_name, values = names[name]
            for signal, value in values:
                columns[signal][file.id] = value
            if not folders.isdisjoint(forms):
                others = sorted({forms[form][0] for form in folders.intersection(forms)} - in_name.keys())
                rarity = sum([words[n].path_rarity for n in others])
                columns["folders"][file.id] = rarity / math.sqrt(len(words)) * self._name_scale
                columns["area"][file.id] = not folders.isdisjoint(self._query.area)
            if file.id in cited or file.id in self._evidence.changelogs or self._is_named(file, name):
                columns["file_named"][file.id] = 1.0
        return columns | {"synonym_in_path": self._synonyms(files), "report_folders": self._in_report(files)}

    def _synonyms(self, files: list[FileRow]) -> dict[int, float]:
        """Return scores by file id, for paths that lack a word of the query but have a synonym of it.

        A path's best synonym counts, by the weight of the query's word and the synonym's rarity in paths.
        """
        total = sum(word.weight for word in self._wording.words)
        ids = {file.id for file in files}
        values: dict[int, float] = {}
        for typed, synonyms in self._evidence.alike:
            share = min(_SYNONYM_SHARE, typed.weight / total) * self._scale
            for other in synonyms:
                for n in ids.intersection(other.paths).difference(typed.paths):
                    values[n] = max(values.get(n, 0.0), share * other.path_rarity)
        return values

    def _in_report(self, files: list[FileRow]) -> dict[int, float]:
        """Score each file by how much the report's words match the names of its folders."""
        if not self._query.body:
            return {}
        folders = {file.id: _path_terms(file.path)[1] for file in files}
        used = frozenset().union(*folders.values())
        weights = {match.term.stem: match.term.emphasis * match.path_rarity for match in self._evidence.found}
        for term in (match.term for match in self._evidence.in_body):
            paths = len(self._reader.fulltext.paths_with(term.stem)) if term.stem in used else 0
            weights[term.stem] = term.emphasis * path_rarity(self._evidence.corpus, paths)
        most = max(weights.values(), default=1.0)
        return {
            n: sum([weights[term] for term in sorted(weights.keys() & terms)]) / most
            for n, terms in folders.items()
        }

    def _measure_name(self, name: _Name) -> tuple[dict[int, float], list[tuple[str, float]]]:
        """Return how well a file's name matches each query word, and the signals computed from that."""
        wording = self._wording
        in_name, covered = self._compare(name)
        values = [covered] if covered or in_name else []
        if in_name:
            shares = {n: wording.shares[n] * strength for n, strength in sorted(in_name.items())}
            values += [
                sum([share * wording.words[n].path_rarity for n, share in shares.items()]),
                in_name.get(0, 0.0),
            ]
        return in_name, [(_OF_THE_NAME[n], value * self._name_scale) for n, value in enumerate(values)]

    def _compare(self, name: _Name) -> tuple[dict[int, float], float]:
        """Return a name's match strength for each query word, and the share of it that the query has."""
        parts, joined = name
        in_name: dict[int, float] = {}
        covered = 0.0
        for part in parts:
            resembling = self._resembling(part) if part[:3] in self._openings else ()
            covered += 1.0 if part in self._wording.stems else _PREFIX if resembling else 0.0
            for position, strength in resembling:
                in_name[position] = max(strength, in_name.get(position, 0.0))
        for position, word in self._long_words:
            if word in joined:
                in_name.setdefault(position, _PREFIX)
        return in_name, 1.0 if joined in self._wording.stems else (covered / (len(parts) or 1)) ** 2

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

    def _is_named(self, file: FileRow, name: _Name) -> bool:
        """Whether the query is a file's name without its extension, like README or pyproject."""
        if not self._query.single or file.language in CODE or name[1] != stem(self._query.key):
            return False
        spelt, last = self._query.text.strip(), file.path.rpartition("/")[2]
        if "." not in last or (spelt.isupper() and last.startswith(spelt)):
            return True
        configures = file.language not in PROSE and "/" not in file.path
        return (configures or spelt.isupper()) and not self._defined


def measure_citations(query: Query, evidence: Evidence) -> Columns:
    """Return the signals for cited files: a named line or, in a report, its frames and citations."""
    innermost = {
        citation.file.id: citation.strength
        for citation in evidence.cited
        if citation.line and not citation.depth
    }
    if not query.is_described:
        return {"line_named": innermost}
    cited: dict[int, float] = {}
    for citation in evidence.cited:
        cited[citation.file.id] = max(citation.strength, cited.get(citation.file.id, 0.0))
    return {"line_named": {}, "innermost_frame": innermost, "cited": cited}


@lru_cache(maxsize=8192)
def _path_terms(path: str) -> tuple[_Name, frozenset[str]]:
    """Return the search terms of a file's name, and those of its folders."""
    folder, _, file = path.rpartition("/")
    name = file.rpartition(".")[0] or file
    if name.lower() in _NAMELESS and folder:
        name = folder.rpartition("/")[2]
    return _name_terms(name), _folder_terms(folder)


@lru_cache(maxsize=8192)
def _name_terms(name: str) -> _Name:
    return tuple(stems_of(name)), stem(key_of(name))


@lru_cache(maxsize=2048)
def _folder_terms(folder: str) -> frozenset[str]:
    terms = map(_name_terms, filter(None, folder.split("/")))
    return frozenset(term for parts, joined in terms for term in (*parts, joined))
