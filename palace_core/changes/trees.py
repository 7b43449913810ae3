"""The repository's files at one point: on disk (`Tree`) or at a commit (`CommitTree`).

Both give files that are refused, decoded, masked and parsed exactly as the index does it.
"""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.parser import KeptAnswers, Parser
from palace_core.changes.similarity import longest_words
from palace_core.errors import WorkspaceError
from palace_core.files import inside
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.terms import expand
from palace_core.secrets import MASK, masked_digests
from palace_core.text import split_lines

if TYPE_CHECKING:
    from palace_core.index.service import Index, Progress
    from palace_core.workspace.rooms import FloorPlan

_TERMS_TRIED = 12
_TOO_COMMON = 100  # chunks
_FILES_KEPT = 256
_COMMITS_KEPT = 64

Span = tuple[str, str, int, int]
"""A symbol's qualified name, kind, first line and last line."""


class Tree:
    """The working tree, cached for one operation.

    Files are read from disk. The index only suggests which files to read, and is refreshed on its first use
    if `refresh` allows that.
    """

    commit: str | None = None

    def __init__(
        self, index: "Index", memos: KeptAnswers, progress: "Progress | None" = None, *, refresh: bool = False
    ) -> None:
        self.root = index.workspace.root
        self.index = index
        self.memos = memos
        self.parser = Parser(index, memos)
        self.may_refresh = refresh
        self._progress = progress
        self._complete: bool | None = None
        self._files: dict[str, ParsedFile | None] = {}
        self._absent: dict[str, str | None] = {}
        self._commits: dict[str, CommitTree] = {}

    def at(self, commit: str | None) -> "Tree":
        """Returns the tree of a commit, or for None the working tree."""
        if commit is None:
            return self
        tree = self._commits.pop(commit, None) or CommitTree(self, commit)
        if len(self._commits) >= _COMMITS_KEPT:
            del self._commits[next(iter(self._commits))]
        self._commits[commit] = tree
        return tree

    @cached_property
    def head(self) -> str | None:
        """The last commit of the history that leads to this tree. Raises `GitError`."""
        from palace_core.git.checkouts import checkout_of
        from palace_core.git.objects import commit_named

        return self.commit or (commit_named(self.root, "HEAD") if checkout_of(self.root) else None)

    def file(self, path: str) -> ParsedFile | None:
        """Returns a file with its symbols. One that is there but is not read says why in `source.skipped`."""
        if path not in self._files:
            if len(self._files) >= _FILES_KEPT:
                del self._files[next(iter(self._files))]
            source = self._load(path)
            self._files[path] = ParsedFile(source) if source else None
        return self._files[path]

    def readable_file(self, path: str) -> ParsedFile | None:
        """Returns a file with its symbols, or None if it is missing or is not read."""
        file = self.file(path)
        return file if file and not file.source.skipped else None

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Returns the text of each of these files that is there and is read. Nothing is parsed."""
        sources = (self.index.current(path, parse=False) for path in paths)
        return {source.path: source.text for source in sources if source and not source.skipped}

    def digest(self, path: str) -> str | None:
        """Returns the hash of a file's content, or None if it is missing or is not read."""
        file = self.file(path)
        return file.source.sha256 if file else None

    def masked_in(self, file: ParsedFile, lines: tuple[int, int]) -> tuple[str, ...]:
        """Returns the digests of the values that are masked in some lines of one of this tree's files."""
        from palace_core.index.reading import plain_text

        if MASK not in (shown := file.text(*lines)) or (raw := self._bytes(file.path)) is None:
            return ()
        plain = split_lines(plain_text(file.path, raw))[lines[0] - 1 : lines[1]]
        return masked_digests("\n".join(plain), shown)

    def exists(self, path: str) -> bool:
        try:
            return os.path.lexists(inside(self.root, path))
        except (WorkspaceError, ValueError):
            return False

    def why_absent(self, path: str) -> str | None:
        """Return why a path is not on disk (sparse checkout, submodule), or None if it is simply gone."""
        from palace_core.git.absent import why_absent

        if path not in self._absent:
            self._absent[path] = why_absent(self.root, path)
        return self._absent[path]

    def has_folder(self, path: str) -> bool:
        """Whether a folder holds any file of the project."""
        self.prepare()
        with self.index.read() as reader:
            return reader.has_folder(path)

    def paths(self) -> list[str]:
        self.prepare()
        with self.index.read() as reader:
            return reader.paths()

    def definitions(self, name: str) -> list[Symbol]:
        """Returns the symbols that have this bare name."""
        self.prepare()
        with self.index.read() as reader:
            return reader.definitions(name)

    def files_like(self, text: str, limit: int) -> list[str]:
        """Returns the paths of the files that have most of a text's rare words."""
        self.prepare()
        scores: Counter[int] = Counter()
        terms = sorted(set(expand(text).split()), key=lambda term: (-len(term), term))[:_TERMS_TRIED]
        with self.index.read() as reader:
            for term in terms:
                files = reader.files_holding(term, _TOO_COMMON)
                scores.update(dict.fromkeys(files, 1000 // (len(files) + 1)))
            rows = sorted(reader.files(scores), key=lambda row: (-scores[row.id], row.path))
        return [row.path for row in rows[:limit]]

    def prepare(self) -> bool:
        """Refresh the index if that is allowed. Return whether it is complete, with no scan under way."""
        if self._complete is None:
            if self.may_refresh:
                self._complete = self.index.refresh(self._progress).complete
            else:
                with self.index.read() as reader:
                    self._complete = reader.state.complete or not reader.generation
        return self._complete

    def generation(self) -> int:
        """Returns a number that identifies this state of the files, for the keys of cached answers."""
        with self.index.read() as reader:
            return reader.generation

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        """Returns the hashes of those files that the index has as they are on disk. No file is read."""
        from palace_core.index.reading import stamp_of

        digests = {}
        with self.index.read() as reader:
            for row in filter(None, map(reader.file, paths)):
                with contextlib.suppress(OSError):
                    if row.sha256 and stamp_of(os.lstat(f"{self.root}/{row.path}")) == row.stamp:
                        digests[row.path] = row.sha256
        return digests

    def outline(self, path: str) -> list[Span]:
        """Returns a file's symbols according to the index. The file is not read."""
        with self.index.read() as reader:
            return reader.outline(path)

    def missing(self, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Returns those (path, symbol) that the index lacks. An empty symbol asks only about the file."""
        with self.index.read() as reader:
            return reader.missing(places) if places and reader.generation else []

    def guardrails(self) -> object:
        return self.index.workspace.config().do_not_touch.patterns

    @cached_property
    def floor_plan(self) -> "FloorPlan":
        if not self.index.workspace.rooms().items:
            self.prepare()
        with self.index.read() as reader:
            return self.index.workspace.floor_plan(reader.derived_rooms)

    @cached_property
    def differing(self) -> set[str]:
        """Return the paths whose content on disk differs from this tree's. Empty for the working tree."""
        from palace_core.git.ranges import Range, touched, untracked

        if self.commit is None:
            return set()
        return {file.path for file in touched(self.root, Range(self.commit, None))}.union(
            untracked(self.root)
        )

    def _load(self, path: str) -> SourceFile | None:
        return self.index.current(path)

    def _bytes(self, path: str) -> bytes | None:
        try:
            return inside(self.root, path).read_bytes()
        except (OSError, WorkspaceError):
            return None


class CommitTree(Tree):
    """The files of a commit, read from git. Its methods raise `GitError`.

    Searches use the index for the files that have not changed since, and read the others.
    """

    commit: str

    def __init__(self, working: Tree, commit: str) -> None:
        super().__init__(working.index, working.memos)
        self.commit = commit
        self._working = working
        self._sources: dict[str, SourceFile | None] = {}

    def at(self, commit: str | None) -> Tree:
        return self._working.at(commit)

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        return {source.path: source.text for source in self._read(paths) if not source.skipped}

    def digest(self, path: str) -> str | None:
        return next((source.sha256 for source in self._read([path])), None)

    def exists(self, path: str) -> bool:
        return path in self._paths or self.has_folder(path)

    def why_absent(self, path: str) -> str | None:
        in_submodule = any(path.startswith(f"{other}/") for other in self._paths)
        return "it is in a submodule" if in_submodule else None

    def has_folder(self, path: str) -> bool:
        return any(other.startswith(f"{path}/") for other in self._paths)

    def paths(self) -> list[str]:
        return sorted(self._paths)

    def definitions(self, name: str) -> list[Symbol]:
        found = [symbol for symbol in super().definitions(name) if symbol.path not in self.differing]
        for path, text in self._differing_texts.items():
            if name in text and (file := self.file(path)):
                found += [symbol for symbol in file.source.symbols if symbol.name == name]
        return found

    def files_like(self, text: str, limit: int) -> list[str]:
        unchanged = [path for path in super().files_like(text, limit) if path not in self.differing]
        return most_like(text, self._differing_texts, limit) + unchanged

    def generation(self) -> int:
        return int(self.commit, 16)

    @cached_property
    def _differing_texts(self) -> dict[str, str]:
        return self.texts(sorted(self.differing))

    @cached_property
    def _paths(self) -> set[str]:
        from palace_core.git.objects import paths_at

        return set(paths_at(self.root, self.commit))

    def _load(self, path: str) -> SourceFile | None:
        return next(map(self.parser.with_symbols, self._read([path])), None)

    def _bytes(self, path: str) -> bytes | None:
        return self._blobs([path]).get(path)

    def _read(self, paths: Iterable[str]) -> list[SourceFile]:
        """Returns those of the files that the commit has, without symbols. Git is asked once for them all."""
        paths = list(paths)
        if unread := [path for path in paths if path not in self._sources]:
            found = {path: self._decoded(path, raw) for path, raw in self._blobs(unread).items()}
            self._sources |= {path: found.get(path) for path in unread}
        return [source for path in paths if (source := self._sources[path])]

    def _blobs(self, paths: list[str]) -> dict[str, bytes | None]:
        from palace_core.git.objects import read_blobs
        from palace_core.index.reading import MAX_BYTES, MAX_NOTEBOOK_BYTES

        notebooks = {path for path in paths if path.endswith(".ipynb")}
        blobs = read_blobs(self.root, self.commit, set(paths) - notebooks, MAX_BYTES)
        return blobs | read_blobs(self.root, self.commit, notebooks, MAX_NOTEBOOK_BYTES)

    def _decoded(self, path: str, raw: bytes | None) -> SourceFile:
        from palace_core.index.disk.sweep import refusal
        from palace_core.index.reading import from_bytes

        content = refusal(path, self.index.workspace.config().do_not_touch)
        if content is None and raw is not None:
            content = from_bytes(path, raw)
        if content is None or content.skipped:
            reason = content.skipped if content else "too large, or not a regular file"
            return SourceFile(path, None, "other", "", (), False, reason)
        text = "".join(f"{line}\n" for line in split_lines(content.text))
        return SourceFile(path, content.sha256, content.language, text, (), False)


def most_like(text: str, texts: dict[str, str], limit: int) -> list[str]:
    """Returns the paths among `texts` that hold over half of a text's longest words, the best first."""
    words = longest_words(text)
    shared = {path: sum(word in other for word in words) for path, other in texts.items()}
    alike = [path for path, count in shared.items() if 2 * count > len(words)]
    return sorted(alike, key=lambda path: (-shared[path], path))[:limit]
