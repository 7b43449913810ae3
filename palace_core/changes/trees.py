"""The repository's files at one point: on disk (`Tree`) or at a commit (`CommitTree`).

Both give files that are refused, decoded, masked and parsed exactly as the index does it.
"""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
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
    from palace_core.changes.listing import Listing
    from palace_core.index.reader import Reader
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
    if `refresh` allows that. With a `snapshot` of the index, no other state of it is searched.
    """

    commit: str | None = None

    def __init__(
        self,
        index: "Index",
        memos: KeptAnswers,
        progress: "Progress | None" = None,
        *,
        refresh: bool = False,
        snapshot: "Reader | None" = None,
    ) -> None:
        self.root = index.workspace.root
        self.index = index
        self.memos = memos
        self.parser = Parser(index, memos)
        self.may_refresh = refresh
        self._progress = progress
        self._snapshot = snapshot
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
        with self._reading() as reader:
            return reader.has_folder(path)

    def paths(self) -> list[str]:
        self.prepare()
        with self._reading() as reader:
            return reader.paths()

    @cached_property
    def listing(self) -> "Listing":
        """The paths of all files, whether or not they are read."""
        from palace_core.changes.listing import Listing

        return Listing(self._all_paths)

    @cached_property
    def from_git(self) -> set[str]:
        """The paths for which searches ask git, since the index lacks them or has another version."""
        return set(self.differing)

    def include_absent(self, deleted: Iterable[str] = ()) -> None:
        """Make searches cover the files that a sparse checkout leaves out. Call this before searching.

        `deleted` are the files that are missing from the disk because uncommitted work removed them.
        """
        committed = self._last_commit.paths() if self.head else ()
        self.from_git.update(set(committed).difference(self._scanned_paths(), deleted))

    def source_of(self, path: str) -> "Tree":
        """Return the tree from which to read a file that a search found: the disk, or else the commit."""
        return self._last_commit if path in self.from_git else self.at(None)

    def searched_text(self, path: str) -> str | None:
        """Return a file's text as searches see it, in the index or in git. None if it is not read."""
        if path in self.from_git:
            return self._last_commit.texts([path]).get(path)
        with self._reading() as reader:
            return reader.text(path)

    def preload(self, paths: Iterable[str]) -> None:
        """Prepare `searched_text` for many files, with one call to git."""
        if wanted := self.from_git.intersection(paths):
            self._last_commit.texts(wanted)

    def definitions(self, name: str) -> list[Symbol]:
        """Returns the symbols that have this bare name."""
        self.prepare()
        with self._reading() as reader:
            found = [symbol for symbol in reader.definitions(name) if symbol.path not in self.from_git]
        for path, text in self._git_texts.items():
            if name in text and (file := self._last_commit.file(path)):
                found += [symbol for symbol in file.source.symbols if symbol.name == name]
        return found

    def lines_with(self, word: str) -> Iterator[tuple[str, str]]:
        """Returns the lines that hold a word, each after its file's path."""
        self.prepare()
        with self._reading() as reader:
            passages = reader.passages_with(word)
            texts = [(path, text) for path, _, text in passages if path not in self.from_git]
        texts += [(path, text) for path, text in self._git_texts.items() if word in text]
        return ((path, line) for path, text in texts for line in text.split("\n") if word in line)

    def files_like(self, text: str, limit: int) -> list[str]:
        """Returns the paths of the files that have most of a text's rare words."""
        self.prepare()
        scores: Counter[int] = Counter()
        terms = sorted(set(expand(text).split()), key=lambda term: (-len(term), term))[:_TERMS_TRIED]
        with self._reading() as reader:
            for term in terms:
                files = reader.files_holding(term, _TOO_COMMON)
                scores.update(dict.fromkeys(files, 1000 // (len(files) + 1)))
            rows = sorted(reader.files(scores), key=lambda row: (-scores[row.id], row.path))
        indexed = [row.path for row in rows[:limit] if row.path not in self.from_git]
        return most_like(text, self._git_texts, limit) + indexed

    def prepare(self) -> bool:
        """Refresh the index if that is allowed. Return whether it is complete, with no scan under way."""
        if self._complete is None:
            if self.may_refresh:
                self._complete = self.index.refresh(self._progress).complete
            else:
                with self._reading() as reader:
                    self._complete = reader.state.complete or not reader.generation
        return self._complete

    def generation(self) -> int:
        """Returns a number that identifies this state of the files, for the keys of cached answers."""
        with self._reading() as reader:
            return reader.generation

    def digests(self, paths: Iterable[str]) -> dict[str, str]:
        """Returns the hashes of those files that the index has as they are on disk. No file is read."""
        from palace_core.index.reading import stamp_of

        digests = {}
        with self._reading() as reader:
            for row in filter(None, map(reader.file, paths)):
                with contextlib.suppress(OSError):
                    if row.sha256 and stamp_of(os.lstat(f"{self.root}/{row.path}")) == row.stamp:
                        digests[row.path] = row.sha256
        return digests

    def outline(self, path: str) -> list[Span]:
        """Returns a file's symbols according to the index. The file is not read."""
        with self._reading() as reader:
            return reader.outline(path)

    def missing(self, places: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """Returns those (path, symbol) that the index lacks. An empty symbol asks only about the file."""
        with self._reading() as reader:
            return reader.missing(places) if places and reader.generation else []

    def guardrails(self) -> object:
        return self.index.workspace.config().do_not_touch.patterns

    @cached_property
    def floor_plan(self) -> "FloorPlan":
        if not self.index.workspace.rooms().items:
            self.prepare()
        with self._reading() as reader:
            return self.index.workspace.floor_plan(reader.derived_rooms)

    @cached_property
    def differing(self) -> set[str]:
        """The paths whose content on disk differs from this tree's. Empty for the working tree."""
        from palace_core.git.ranges import Range, touched, untracked

        if self.commit is None:
            return set()
        return {file.path for file in touched(self.root, Range(self.commit, None))}.union(
            untracked(self.root)
        )

    def _reading(self) -> "contextlib.AbstractContextManager[Reader]":
        return contextlib.nullcontext(self._snapshot) if self._snapshot else self.index.read()

    def _scanned_paths(self) -> set[str]:
        """Return the paths of the files that the last scan found, indexed or skipped."""
        with self._reading() as reader:
            return {*reader.paths(), *(path for path, _ in reader.skipped())}

    @cached_property
    def _all_paths(self) -> set[str]:
        return self._scanned_paths() | self.from_git

    @cached_property
    def _last_commit(self) -> "Tree":
        return self if self.commit else self.at(self.head)

    @cached_property
    def _git_texts(self) -> dict[str, str]:
        return self._last_commit.texts(sorted(self.from_git)) if self.from_git else {}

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
        super().__init__(working.index, working.memos, snapshot=working._snapshot)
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
        return path in self._all_paths or self.has_folder(path)

    def why_absent(self, path: str) -> str | None:
        in_submodule = any(path.startswith(f"{other}/") for other in self._all_paths)
        return "it is in a submodule" if in_submodule else None

    def has_folder(self, path: str) -> bool:
        return any(other.startswith(f"{path}/") for other in self._all_paths)

    def paths(self) -> list[str]:
        return sorted(self._all_paths)

    def generation(self) -> int:
        return int(self.commit, 16)

    @cached_property
    def _all_paths(self) -> set[str]:
        from palace_core.git.objects import paths_at

        return set(paths_at(self.root, self.commit))

    def _load(self, path: str) -> SourceFile | None:
        return next(map(self.parser.with_symbols, self._read([path])), None)

    def _bytes(self, path: str) -> bytes | None:
        from palace_core.changes.committed import bytes_at

        return bytes_at(self.root, self.commit, [path]).get(path)

    def _read(self, paths: Iterable[str]) -> list[SourceFile]:
        """Returns those of the files that the commit has, without symbols. Git is asked once for them all."""
        from palace_core.changes.committed import files_at

        paths = list(paths)
        if unread := [path for path in paths if path not in self._sources]:
            found = files_at(self.index.workspace, self.commit, unread)
            self._sources |= {path: found.get(path) for path in unread}
        return [source for path in paths if (source := self._sources[path])]


def most_like(text: str, texts: dict[str, str], limit: int) -> list[str]:
    """Returns the paths among `texts` that hold over half of a text's longest words, the best first."""
    words = longest_words(text)
    shared = {path: sum(word in other for word in words) for path, other in texts.items()}
    alike = [path for path, count in shared.items() if 2 * count > len(words)]
    return sorted(alike, key=lambda path: (-shared[path], path))[:limit]
