"""Today's code, as anchors are resolved and judged against it."""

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
from palace_core.index.secrets import MASK, masked_digests
from palace_core.index.terms import expand
from palace_core.memory.storage.cache import Cache
from palace_core.syntax.fingerprint import VERSION
from palace_core.text import split_lines

if TYPE_CHECKING:
    from palace_core.index.service import Index, Progress
    from palace_core.workspace.rooms import FloorPlan

_TERMS_TRIED = 12
_TOO_COMMON = 100  # chunks
_FILES_KEPT = 256
_MAY_SHARE_LINES = ("field", "member", "key")

Span = tuple[str, str, int, int]
"""A symbol's qualified name, kind, first line and last line."""


class ParsedFile:
    """A file as it is on disk, with its symbols by qualified name. Overloads share a name."""

    def __init__(self, source: SourceFile, raw: bytes | None = None) -> None:
        self.source = source
        self.raw = raw  # given for a version that is not the one on disk
        self.path = source.path
        self.lines = source.text.split("\n")[:-1]
        self.blocks: list[tuple[int, int]] | None = None
        self.named: dict[str, list[Symbol]] = {}
        for symbol in source.symbols:
            self.named.setdefault(symbol.qualified, []).append(symbol)

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The bare names of the symbols directly in each symbol. Those at the top have the empty key."""
        members: dict[str, list[str]] = {}
        for first, *_ in self.named.values():
            members.setdefault(first.parent or "", []).append(first.name)
        return members

    def text(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last])

    def text_of(self, name: str) -> str:
        parts, reached = [], 0
        for symbol in self.named[name]:
            if symbol.line_end > reached:
                parts.append(self.text(max(symbol.line_start, reached + 1), symbol.line_end))
                reached = symbol.line_end
        return "\n".join(parts)

    def may_share_lines(self, name: str) -> bool:
        """Whether other code may stand on a symbol's first or last line. Finding out takes a parser."""
        symbol, (first, last) = self.named[name][0], self.span_of(name)
        if symbol.kind == "heading":
            return False
        starts_its_line = self.text(first, first).lstrip().startswith(("@", "#[", symbol.signature[:12]))
        if symbol.kind in _MAY_SHARE_LINES or not starts_its_line:
            return True
        # In Python the last method ends with its class, but on no line that they share.
        beside = (one for one in self.source.symbols if last in (one.line_start, one.line_end))
        return self.source.language != "python" and any(
            not f"{one.qualified}.".startswith(f"{name}.") for one in beside
        )

    def span_of(self, name: str) -> tuple[int, int]:
        return self.named[name][0].line_start, max(symbol.line_end for symbol in self.named[name])


class WorkingTree:
    """The workspace's files, cached for one operation.

    Files are read from disk. The index, refreshed on first use, only suggests where moved code may be.
    """

    def __init__(self, index: "Index", cache: Cache, progress: "Progress | None", *, refresh: bool) -> None:
        self.root = index.workspace.root
        self._workspace = index.workspace
        self._index = index
        self._progress = progress
        self.cache = cache
        self.may_refresh = refresh
        self._complete: bool | None = None
        self._files: dict[str, ParsedFile | None] = {}
        self._absent: dict[str, str | None] = {}

    def file(self, path: str) -> ParsedFile | None:
        if path not in self._files:
            if len(self._files) >= _FILES_KEPT:
                del self._files[next(iter(self._files))]
            source = self._index.current(path)
            self._files[path] = ParsedFile(source) if source else None
        return self._files[path]

    def parse(self, path: str, raw: bytes) -> ParsedFile | None:
        """Another version of a file, such as a commit's. None if such a file would not be read."""
        from palace_core.index.reading import from_bytes

        content = from_bytes(path, raw)
        if content.skipped or self._workspace.config().do_not_touch.matches(path):
            return None
        text = "".join(f"{line}\n" for line in split_lines(content.text))
        symbols = self._index.symbols_in(path, content.language, text)
        return ParsedFile(
            SourceFile(path, content.sha256, content.language, text, symbols or (), symbols is not None), raw
        )

    def masked_in(self, file: ParsedFile, lines: tuple[int, int]) -> tuple[str, ...]:
        """The digests of the values that are masked in these lines."""
        from palace_core.index.reading import plain_text

        if MASK not in (shown := file.text(*lines)):
            return ()
        try:
            raw = inside(self.root, file.path).read_bytes() if file.raw is None else file.raw
        except (OSError, WorkspaceError):
            return ()
        plain = split_lines(plain_text(file.path, raw))[lines[0] - 1 : lines[1]]
        return masked_digests("\n".join(plain), shown)

    def blocks(self, file: ParsedFile) -> list[tuple[int, int]]:
        """For each line, the statement or block that it belongs to. Empty if the parser failed."""
        if file.blocks is None:
            [found] = self._index.workers().call("blocks", [(file.source.language, file.source.text)])
            file.blocks = found or []
        return file.blocks

    def excerpts(self, file: ParsedFile, name: str) -> list[tuple[int, int, str]]:
        """The lines and text of what a name may mean, without other code that shares those lines."""
        key = self.key(("excerpts", file.source.sha256, file.source.language, name))
        if (kept := self.cache.memo(key)) is None:
            [found] = self._index.workers().call("excerpts", [(file.source.language, file.source.text, name)])
            if found is None:  # the parser failed, and may not the next time
                return []
            self.cache.keep({key: (kept := json.dumps(found))})
        return [(first, last, text) for first, last, text in json.loads(kept)]

    def own_text(self, file: ParsedFile, name: str) -> str:
        """A symbol's lines or, if it shares them as in `enum Door { Ajar, Bolted }`, its part."""
        if file.may_share_lines(name) and (found := self.excerpts(file, name)):
            return found[0][2]
        return file.text_of(name)

    def minor_kinds(self, file: ParsedFile, old: str, new: str, *, whole: bool) -> tuple[str, ...]:
        """The kinds of minor change from `old` to `new`, which is in `file`. Empty if there is any other."""
        key = self.key(("minor", old, new, file.path, file.source.sha256, whole))
        if (kept := self.cache.memo(key)) is None:
            call = (file.source.language, old, new, file.path, file.source.text, whole)
            [kinds] = self._index.workers().call("minor", [call])
            if kinds is None:
                return ()
            self.cache.keep({key: (kept := ",".join(kinds))})
        return tuple(kept.split(",")) if kept else ()

    def why_absent(self, path: str) -> str | None:
        """Why a path that is not on disk is not gone either, as in a sparse checkout."""
        from palace_core.git.absent import why_absent

        if path not in self._absent:
            self._absent[path] = why_absent(self.root, path)
        return self._absent[path]

    def has_folder(self, path: str) -> bool:
        """Whether a folder holds any file of the project."""
        self.prepare()
        with self._index.read() as reader:
            return reader.has_folder(path)

    def digest(self, path: str) -> str | None:
        file = self.file(path)
        return file.source.sha256 if file else None

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        """The hashes of those files that the index has as they are on disk. No file is read."""
        from palace_core.index.reading import stamp_of

        digests = {}
        with self._index.read() as reader:
            for row in filter(None, map(reader.file, paths)):
                with contextlib.suppress(OSError):
                    if row.sha256 and stamp_of(os.lstat(f"{self.root}/{row.path}")) == row.stamp:
                        digests[row.path] = row.sha256
        return digests

    def exists(self, path: str) -> bool:
        try:
            return os.path.lexists(inside(self.root, path))
        except (WorkspaceError, ValueError):
            return False

    def prepare(self) -> bool:
        """Refresh the index if that is allowed. False while a scan is under way."""
        if self._complete is None:
            if self.may_refresh:
                self._complete = self._index.refresh(self._progress).complete
            else:
                with self._index.read() as reader:
                    self._complete = reader.state.complete or not reader.generation
        return self._complete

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
        terms = sorted(set(expand(text).split()), key=lambda term: (-len(term), term))[:_TERMS_TRIED]
        with self._index.read() as reader:
            for term in terms:
                files = reader.files_holding(term, _TOO_COMMON)
                scores.update(dict.fromkeys(files, 1000 // (len(files) + 1)))
            rows = sorted(reader.files(scores), key=lambda row: -scores[row.id])
        return [row.path for row in rows[:limit]]

    def outline(self, path: str) -> list[Span]:
        """A file's symbols according to the index. The file is not read."""
        with self._index.read() as reader:
            return reader.outline(path)

    def missing(self, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those (path, symbol) that the index lacks. An empty symbol asks only about the file."""
        with self._index.read() as reader:
            return reader.missing(places) if places and reader.generation else []

    def same(self, language: str, old: str, new: str, names: tuple[str, str] | None = None) -> bool:
        """Whether two texts are the same code, formatting aside; with `names`, also each one's own name."""
        if old == new:
            return True
        before, after = self._fingerprints(language, (old, new), names or (None, None))
        return before is not None and before == after

    def generation(self) -> int:
        with self._index.read() as reader:
            return reader.generation

    def guardrails(self) -> object:
        return self._workspace.config().do_not_touch.patterns

    def key(self, question: object) -> str:
        """A cache key for `question`."""
        import hashlib

        return hashlib.sha256(ascii((VERSION, question)).encode()).hexdigest()[:32]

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
