"""Measuring one file against a query. `weights` says what each measure means and is worth."""

import math
from collections import defaultdict

from palace_core.index.languages import CODE, PROSE
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of, stem
from palace_core.search.candidates import Evidence
from palace_core.search.lexicon import DATA, QUESTION_WORDS
from palace_core.search.paths import PathTerms, is_superseded, path_terms
from palace_core.search.query import Query
from palace_core.workspace.roles import CHANGELOG, DOCS, EXAMPLE, TEST, TOOLING, VENDORED

Values = dict[str, float]

_OTHER_FORM = 0.8  # what an abbreviation counts for in a name
_PREFIX = 0.7  # and a word that only begins the same way
_FILE_SATURATION, _FILE_LENGTH = 1.5, 0.6  # BM25's k1 and b, for whole files
_RUN_RARITY = 0.3
_QUOTED = 0.4
_HUGE = math.log(100_000)  # bytes; past this, more size is no more promise


class Judge:
    """Measures files for one query."""

    def __init__(self, reader: Reader, query: Query, evidence: Evidence) -> None:
        self._reader, self._query, self._evidence = reader, query, evidence
        self._words = [one for one in evidence.found if not one.term.compound]
        total = sum(one.weight for one in self._words) or 1.0
        self._shares = [one.weight / total for one in self._words]
        # Each stem that stands for a word of the query: the word's position, and how well it stands for it.
        self._forms = {form: (n, _OTHER_FORM) for n, one in enumerate(self._words) for form in one.term.forms}
        self._forms |= {one.term.stem: (n, 1.0) for n, one in enumerate(self._words)}
        self._stems = {*self._forms, *(one.term.stem for one in evidence.found)}
        self._resemblances: dict[str, list[tuple[int, float]]] = {}
        self._file_scores = {
            file.id: self._whole_file(file) for file in (*evidence.files, *evidence.reserves)
        }
        self._best_file = max((self._file_scores[file.id] for file in evidence.files), default=0.0) or 1.0
        self._best_passage = max((passages[0][0] for passages in evidence.passages.values()), default=1.0)
        self._runs: defaultdict[int, float] = defaultdict(float)
        for files in evidence.runs:
            rarity = (len(files & evidence.corpus.own_source) or len(files) or 1) ** -_RUN_RARITY
            for file_id in files.intersection(self._file_scores):
                self._runs[file_id] += rarity
        # The words of a quotation were not chosen to describe a file, so they say little about its name.
        quoted = query.pasted and max(self._runs.values(), default=0.0) > 1
        self._naming = _QUOTED if quoted or (evidence.phrase and len(query.sequence) >= 5) else 1.0
        self._own_keys = [query.key, *map(key_of, query.qualifier[1:])]
        self._name_keys = [] if query.single else [key_of(name) for name in query.names]
        typed = (word.strip("`'\"(),:;?").removeprefix("./").lower() for word in query.text.split())
        self._file_names = tuple(f"/{word}" for word in typed if "." in word)

    def coverage(self, file: FileRow) -> float:
        """The share of the query's weight that a file has anywhere."""
        return sum(
            share
            for one, share in zip(self._words, self._shares, strict=True)
            if file.id in one.files or (one.chunks and not one.files) or file.id in one.paths
        )

    def quick(self, file: FileRow) -> Values:
        """The measures that need no more reading."""
        path = path_terms(file.path)
        return self._text(file) | self._path(file, path) | self._definitions(file) | self._priors(file, path)

    def thorough(self, file: FileRow) -> Values:
        """The measures that need the file's symbols."""
        [(names,)] = self._reader.rows("SELECT names FROM profiles WHERE id = ?", file.id)
        if file.language in PROSE:
            title = [word for word in names.partition("\n")[0].split() if word not in QUESTION_WORDS]
            return {"title": (self._share(title) * self._covered(title)) ** 2}
        mentioning = [line.split() for line in self._lines_with_a_term(names)]
        return self._named_definitions(file) | {
            "best_symbol": max((self._share(name) * self._covered(name) for name in mentioning), default=0.0),
            "all_symbols": self._share([part for name in mentioning for part in name]),
        }

    def _text(self, file: FileRow) -> Values:
        evidence = self._evidence
        best, *others = [score for score, _ in evidence.passages.get(file.id, ())[:3]] or [0.0]
        phrase = file.id in evidence.phrase
        return {
            "passage": best / self._best_passage,
            "passage_rarity": best / 10,
            "more_passages": sum(others) / self._best_passage / 2,
            "whole_file": self._file_scores[file.id] / self._best_file,
            "runs": self._runs[file.id] / max(3, len(evidence.runs)),
            "message": min(1.0, self._runs[file.id] / 3) * self._query.pasted,
            "phrase": phrase * min(1.0, len(self._query.sequence) / 5),
            "phrase_in_prose": phrase and file.language in PROSE,
            "mentions": sum(self._mentions(file, key) for key in self._name_keys)
            / (len(self._name_keys) or 1),
        }

    def _whole_file(self, file: FileRow) -> float:
        corpus = self._evidence.corpus
        length = file.chunk_count * corpus.files / (corpus.chunks or 1)
        damping = _FILE_SATURATION * (1 - _FILE_LENGTH + _FILE_LENGTH * length)
        counts = ((one.weight, one.files.get(file.id, 0.0)) for one in self._evidence.found)
        return sum(weight * count / (count + damping) for weight, count in counts)

    def _mentions(self, file: FileRow, key: str) -> bool:
        return any(file.id in one.files for one in self._evidence.found if one.term.stem == stem(key))

    def _path(self, file: FileRow, path: PathTerms) -> Values:
        in_name: dict[int, float] = {}
        covered = 0.0
        for part in path.name:
            resembling = self._resembling(part)
            covered += 1.0 if part in self._stems else _PREFIX if resembling else 0.0
            for position, strength in resembling:
                in_name[position] = max(strength, in_name.get(position, 0.0))
        covered = (1.0 if path.joined in self._stems else covered / (len(path.name) or 1)) ** 2
        for position, one in enumerate(self._words):
            if position not in in_name and len(one.term.stem) >= 4 and one.term.stem in path.joined:
                in_name[position] = _PREFIX
        in_folders = sorted(
            {self._forms[form][0] for form in path.folders.intersection(self._forms)} - in_name.keys()
        )
        named = [
            (self._shares[n] * strength, self._words[n].path_rarity)
            for n, strength in sorted(in_name.items())
        ]
        values = {
            "name_has_query": sum(share * rarity for share, rarity in named),
            "query_has_name": covered,
            "name_is_rarest": covered
            * max((share for share, _ in named), default=0.0)
            / max(self._shares, default=1.0),
            "name_has_first": in_name.get(0, 0.0),
            "folders": sum(self._words[n].path_rarity for n in in_folders) / math.sqrt(len(self._words) or 1),
        }
        return {name: value * self._naming for name, value in values.items()} | {
            "file_named": self._is_named(file)
        }

    def _resembling(self, part: str) -> list[tuple[int, float]]:
        """The query's words that a part of a name could stand for."""
        if part not in self._resemblances:
            found = [self._forms[part]] if part in self._forms else []
            for position, one in enumerate(self._words):
                short, long = sorted((part, one.term.stem), key=len)
                if len(short) >= 3 and long.startswith(short):
                    found.append((position, _PREFIX))
            self._resemblances[part] = found
        return self._resemblances[part]

    def _is_named(self, file: FileRow) -> bool:
        """Whether the query has the file's name with its extension or, if it is no code, is its name."""
        path = "/" + file.path.lower()
        if path.endswith(self._file_names):
            return True
        if not self._query.single:
            return False
        shouted = (
            self._query.text.strip().isupper() or "." not in path.rpartition("/")[2]
        )  # README, Dockerfile
        return shouted and file.language not in CODE and path_terms(file.path).joined == stem(self._query.key)

    def _definitions(self, file: FileRow) -> Values:
        defining = self._evidence.defining
        whole = any(file.id in defining.get(key, ()) for key in self._own_keys)
        if file.language in PROSE:
            return {"heading": whole and not self._query.single}
        definers = [len(files) for key in self._name_keys if file.id in (files := defining.get(key, ()))]
        return {
            "defines_query": whole and self._query.single,
            "defines_name": 1 / math.sqrt(min(definers, default=math.inf)),
        }

    def _named_definitions(self, file: FileRow) -> Values:
        query, defining = self._query, self._evidence.defining
        found = [
            (symbol, len(defining[key]))
            for key in (self._own_keys if query.single else self._name_keys)
            if file.id in defining.get(key, ())
            for symbol in self._reader.symbols_keyed(file, key)
            if not symbol.declaration and symbol.kind != "impl"
        ]
        if not found:
            return {}
        lengths = [(math.log(1 + s.line_end - s.line_start) / 5, rivals) for s, rivals in found]
        if not query.single:
            return {"name_body": max(length / math.sqrt(rivals) for length, rivals in lengths)}
        owner = query.qualifier[0] if query.qualifier else None
        return {
            "defines_exactly": any(s.name in query.text for s, _ in found),
            "defines_outermost": any(not s.parent or owner in s.parent.split(".") for s, _ in found),
            "query_body": max(length for length, _ in lengths),
        }

    def _priors(self, file: FileRow, path: PathTerms) -> Values:
        prose, code = file.language in PROSE, file.language in CODE
        kinds = (
            path.roles - {DOCS, EXAMPLE, TOOLING} | {DOCS}
            if prose
            else {EXAMPLE if role == DOCS else role for role in path.roles}
        )
        kinds = kinds if prose or code else kinds | {DATA}
        asked = kinds & self._query.asks_for
        held_back = set() if self._is_named(file) else kinds - asked
        size = math.log(1 + file.size)
        return {
            "size": size / 5,
            "huge": max(0.0, size - _HUGE),
            "depth": file.path.count("/") / 5,
            "language": self._evidence.corpus.languages.get(file.language, 0.0),
            "test": TEST in held_back,
            "prose": DOCS in held_back,
            "changelog": CHANGELOG in held_back,
            "data": DATA in held_back,
            "example": EXAMPLE in held_back,
            "tooling": TOOLING in held_back,
            "vendored": VENDORED in held_back,
            "superseded": "v" in path.folders and is_superseded(self._reader, file.path, self._query.text),
            "asked_for": bool(asked & {TEST, DOCS, CHANGELOG}),
        }

    def _lines_with_a_term(self, text: str) -> set[str]:
        lines = set()
        for form in self._forms:
            at = text.find(form)
            while at >= 0:
                end = text.find("\n", at) % (len(text) + 1)
                lines.add(text[text.rfind("\n", 0, at) + 1 : end])
                at = text.find(form, end)
        return lines

    def _share(self, stems: list[str]) -> float:
        """The share of the query's weight that these stems have."""
        strengths = dict(sorted(self._forms[part] for part in stems if part in self._forms))
        return sum(self._shares[position] * strength for position, strength in strengths.items())

    def _covered(self, stems: list[str]) -> float:
        """The share of these stems that the query has."""
        return sum(part in self._forms for part in stems) / (len(stems) or 1)
