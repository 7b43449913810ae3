"""The code that anchors are judged against, for the length of one operation."""

import contextlib
import json
import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.errors import WorkspaceError
from palace_core.files import inside
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.schema import CHUNK_IDS, KIND, PARSERS, QUALIFIED, SYMBOL_IDS
from palace_core.index.terms import expand
from palace_core.memory.storage.cache import Cache
from palace_core.syntax.fingerprint import VERSION

if TYPE_CHECKING:
    from palace_core.index.service import Index, Progress
    from palace_core.workspace.rooms import FloorPlan

_TELLING_TERMS = 12
_TOO_COMMON = 100  # chunks
_FILES_KEPT = 256
_IN_FILE = f"symbols.id BETWEEN files.id * {SYMBOL_IDS} AND (files.id + 1) * {SYMBOL_IDS} - 1"

Span = tuple[str, str, int, int]
"""A symbol's qualified name, kind, first line and last line."""


class File:
    """A file as it is on disk, with its symbols by qualified name. Overloads share a name."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.path = source.path
        self.lines = source.text.split("\n")[:-1]
        self.named: dict[str, list[Symbol]] = {}
        for symbol in source.symbols:
            self.named.setdefault(symbol.qualified, []).append(symbol)

    def text(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last])

    def text_of(self, name: str) -> str:
        parts, reached = [], 0
        for symbol in self.named[name]:
            if symbol.line_end > reached:
                parts.append(self.text(max(symbol.line_start, reached + 1), symbol.line_end))
                reached = symbol.line_end
        return "\n".join(parts)

    def span_of(self, name: str) -> tuple[int, int]:
        return self.named[name][0].line_start, max(symbol.line_end for symbol in self.named[name])


class Code:
    """Files are read from disk. The index, refreshed when first asked, only suggests where else to look."""

    def __init__(self, index: "Index", cache: Cache, progress: "Progress | None", *, refresh: bool) -> None:
        self.root = index.workspace.root
        self._workspace = index.workspace
        self._index = index
        self._progress = progress
        self.cache = cache
        self.may_refresh = refresh
        self._whole: bool | None = None
        self._generation: int | None = None
        self._files: dict[str, File | None] = {}

    def file(self, path: str) -> File | None:
        if path not in self._files:
            if len(self._files) >= _FILES_KEPT:
                del self._files[next(iter(self._files))]
            source = self._index.current(path)
            self._files[path] = File(source) if source else None
        return self._files[path]

    def around(self, path: str, symbol: str) -> File | None:
        """`file`, or no more of it than a verdict on this symbol needs, which is far quicker to read."""
        excerpt = None if path in self._files else self._index.excerpt(path, symbol)
        return File(excerpt) if excerpt else self.file(path)

    def digest(self, path: str) -> str | None:
        file = self.file(path)
        return file.source.sha256 if file else None

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        """The same for many files, without reading any. Only those that the index is sure of are given."""
        from palace_core.index.reading import stamp_of

        query = """SELECT path, stamp, sha256 FROM files
                   WHERE path IN (SELECT value FROM json_each(?)) AND skipped IS NULL"""
        with self._index.read() as reader:
            rows = reader.rows(query, json.dumps(list(paths)))
        digests = {}
        for path, stamp, sha256 in rows:
            with contextlib.suppress(OSError):
                if stamp_of(os.lstat(f"{self.root}/{path}")) == stamp:
                    digests[path] = sha256
        return digests

    def exists(self, path: str) -> bool:
        try:
            return os.path.lexists(inside(self.root, path))
        except (WorkspaceError, ValueError):
            return False

    def prepare(self) -> bool:
        """Refresh the index if that is allowed. False while a scan is under way."""
        if self._whole is None:
            if self.may_refresh:
                self._whole = self._index.refresh(self._progress).complete
            else:
                with self._index.read() as reader:
                    self._whole = reader.state.complete or not reader.generation
            self._generation = None
        return self._whole

    def paths(self) -> list[str]:
        self.prepare()
        with self._index.read() as reader:
            return reader.paths()

    def definitions(self, name: str) -> list[Symbol]:
        self.prepare()
        with self._index.read() as reader:
            return reader.definitions(name)

    def files_like(self, text: str, limit: int) -> list[str]:
        """The files that have most of this text's rare words."""
        self.prepare()
        scores: Counter[int] = Counter()
        terms = sorted(set(expand(text).split()), key=lambda term: (-len(term), term))[:_TELLING_TERMS]
        with self._index.read() as reader:
            for term in terms:
                chunks = reader.rows("SELECT rowid FROM chunks_fts(?) LIMIT ?", f'"{term}"', _TOO_COMMON)
                if len(chunks) < _TOO_COMMON:
                    files = {chunk // CHUNK_IDS for (chunk,) in chunks}
                    scores.update(dict.fromkeys(files, 1000 // (len(files) + 1)))
            rows = sorted(reader.files(scores), key=lambda row: -scores[row.id])
        return [row.path for row in rows[:limit]]

    def outline(self, path: str) -> list[Span]:
        """A file's symbols as the index has them, for a fraction of the cost of reading it."""
        query = f"""SELECT {QUALIFIED}, {KIND}, line_start, line_end
                    FROM files, symbols WHERE path = ? AND {_IN_FILE}"""
        with self._index.read() as reader:
            return reader.rows(query, path)

    def names_over(self, passages: list[tuple[str, int, int]]) -> list[str]:
        """The qualified names of the symbols that overlap any of these, each a path and two lines."""
        query = f"""
            WITH passage AS MATERIALIZED (
                SELECT value ->> 0 AS file, value ->> 1 AS top, value ->> 2 AS bottom FROM json_each(?))
            SELECT {QUALIFIED} FROM passage CROSS JOIN files CROSS JOIN symbols
            WHERE path = file AND {_IN_FILE} AND line_start <= bottom AND line_end >= top"""
        with self._index.read() as reader:
            return [name for (name,) in reader.rows(query, json.dumps(passages))]

    def vacated(self, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those (path, symbol) that the index does not have. An empty symbol asks only about the file."""
        if not places:
            return []
        query = f"""
            WITH place AS MATERIALIZED (SELECT value ->> 0 AS file, value ->> 1 AS symbol FROM json_each(?))
            SELECT file, symbol FROM place WHERE NOT EXISTS (
                SELECT 1 FROM files WHERE path = file AND (symbol = '' OR EXISTS (
                    SELECT 1 FROM symbols WHERE {_IN_FILE} AND {QUALIFIED} = symbol)))"""
        with self._index.read() as reader:
            return reader.rows(query, json.dumps(places)) if reader.generation else []

    def same(self, language: str, old: str, new: str, names: tuple[str, str] | None = None) -> bool:
        """Whether two texts are the same code, formatting aside; with `names`, also each one's own name."""
        if old == new:
            return True
        before, after = self._fingerprints(language, (old, new), names or (None, None))
        return before is not None and before == after

    def generation(self) -> int:
        """Of the index when first asked, or as `prepare` left it."""
        if self._generation is None:
            with self._index.read() as reader:
                self._generation = reader.generation
        return self._generation

    def guardrails(self) -> object:
        return self._workspace.config().do_not_touch.patterns

    def key(self, question: object) -> str:
        """For the cache, where no answer outlives the parsers that gave it."""
        import hashlib

        return hashlib.sha256(ascii((VERSION, PARSERS, question)).encode()).hexdigest()[:32]

    @cached_property
    def floor_plan(self) -> "FloorPlan":
        if not self._workspace.rooms().items:
            self.prepare()
        with self._index.read() as reader:
            return self._workspace.floor_plan(reader.derived_rooms)

    def _fingerprints(
        self, language: str, texts: Iterable[str], names: Iterable[str | None]
    ) -> list[str | None]:
        snippets = [(language, text, name) for text, name in zip(texts, names, strict=True)]
        keys = [self.key(snippet) for snippet in snippets]
        known = {key: self.cache.memo(key) for key in keys}
        missing = {key: snippet for key, snippet in zip(keys, snippets, strict=True) if known[key] is None}
        if missing:
            made = dict(zip(missing, self._index.fingerprints(list(missing.values())), strict=True))
            self.cache.keep({key: value for key, value in made.items() if value})
            known |= made
        return [known[key] for key in keys]
