"""What one review or check of docs reads: the repository, and the inventory of its files at one point."""

import time
from collections.abc import Iterable, Iterator
from functools import cached_property

from palace_core.changes import trees
from palace_core.changes.parsed_file import ParsedFile
from palace_core.git import objects, ranges
from palace_core.git.process import GitError
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Index, Progress
from palace_core.review.memos import ReviewMemos
from palace_core.syntax.languages import CODE, language_of
from palace_core.workspace.roles import roles_of

_QUIET = 0.3  # seconds before progress is shown


class Repository:
    """For one operation, on one snapshot of the index. A commit of None is the working tree."""

    def __init__(
        self,
        index: Index,
        reader: Reader,
        memos: ReviewMemos,
        within: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.root = index.workspace.root
        self.index = index
        self.reader = reader
        self.memos = memos
        self.code = trees.Tree(index, memos)
        self.failure: GitError | None = None
        """Set if git could not read part of the history, so that an answer may lack something."""
        self.ran_out = False
        """Set once `within` seconds have passed and work was left undone."""
        self._deadline = None if within is None else time.monotonic() + within
        self.progress = progress
        self._began = time.monotonic()

    def may_go_on(self, task: str, done: int, total: int) -> bool:
        """Return False once the deadline has passed. Also report progress if the work is taking a while."""
        now = time.monotonic()
        if self.progress and now - self._began > _QUIET:
            self.progress(ScanProgress(done, total, task=task))
        if self._deadline is not None and now > self._deadline:
            self.ran_out = True
        return not self.ran_out

    @cached_property
    def untracked(self) -> list[str]:
        return ranges.untracked(self.root)

    def texts(self, commit: str | None, paths: Iterable[str]) -> dict[str, str]:
        """Returns the text of each of these files that is there and may be read."""
        return self.code.at(commit).texts(paths)

    def text(self, commit: str | None, path: str) -> str:
        return self.texts(commit, [path]).get(path, "")


class Inventory:
    """Every path at one point, read or not. Most texts come from the index, and `from_git` from a commit."""

    def __init__(
        self, repository: Repository, paths: set[str], commit: str | None, from_git: set[str]
    ) -> None:
        self.repository = repository
        self.paths = paths
        self.from_git = from_git
        self._commit = commit
        self._reader = repository.reader

    @classmethod
    def working(cls, repository: Repository, head: str | None, deleted: Iterable[str]) -> "Inventory":
        """The working tree, with the files that a sparse checkout leaves out as they are at `head`."""
        reader = repository.reader
        on_disk = {*reader.paths(), *(path for path, _ in reader.skipped())}
        absent = set(objects.paths_at(repository.root, head) if head else ()).difference(on_disk, deleted)
        return cls(repository, on_disk | absent, head, absent)

    @classmethod
    def at(cls, repository: Repository, commit: str) -> "Inventory":
        tree = repository.code.at(commit)
        paths = set(tree.paths())
        absent = paths.difference(repository.reader.paths(), dict(repository.reader.skipped()))
        return cls(repository, paths, commit, tree.differing | absent)

    @cached_property
    def folders(self) -> set[str]:
        return {
            folder
            for parent in {path.rpartition("/")[0] for path in self.paths}
            for folder in lineage(parent)
        }

    def has(self, path: str) -> bool:
        """Whether a file or folder exists. Any path behind a symlink or in a submodule is assumed to."""
        return path in self.folders or not self.paths.isdisjoint(lineage(path))

    def ending_with(self, tail: str) -> list[str]:
        """Returns the files and folders whose last parts are `tail`."""
        named = self._by_ending.get("/".join(tail.split("/")[-2:]), ())
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    def text(self, path: str) -> str:
        if path in self.from_git:
            return self.repository.text(self._commit, path)
        return self._reader.text(path) or ""

    def preload(self, paths: Iterable[str]) -> None:
        """Read many files from git at once."""
        self.repository.texts(self._commit, self.from_git.intersection(paths))

    def digest(self, path: str) -> str | None:
        """Returns the hash of a file's content; None if it may not be read."""
        if path in self.from_git:
            return self.repository.code.at(self._commit).digest(path)
        row = self._reader.file(path)
        return row.sha256 if row else None

    def file(self, path: str) -> ParsedFile | None:
        return self.repository.code.at(self._commit if path in self.from_git else None).readable_file(path)

    def definitions(self, name: str) -> list[Symbol]:
        """Returns the symbols with this bare name, by path."""
        found = [symbol for symbol in self._reader.definitions(name) if symbol.path not in self.from_git]
        for file in filter(None, map(self.file, self._holding_in_git(name))):
            found += [symbol for symbol in file.source.symbols if symbol.name == name]
        return sorted(
            (symbol for symbol in found if symbol.kind != "heading"), key=lambda symbol: symbol.path
        )

    def has_string(self, text: str) -> bool:
        """Whether the project's own code, outside its tests, has this text as a whole string."""
        strings = [f"{quote}{text}{quote}" for quote in "\"'"]
        return any(
            language_of(path) in CODE and not roles_of(path) and any(string in line for string in strings)
            for path, line in self.lines_with(text)
        )

    def lines_with(self, word: str) -> Iterator[tuple[str, str]]:
        """Returns the lines that hold a word, each with its file's path."""
        texts = [
            (path, text) for path, _, text in self._reader.passages_with(word) if path not in self.from_git
        ]
        texts += [(path, self.text(path)) for path in self._holding_in_git(word)]
        return ((path, line) for path, text in texts for line in text.split("\n") if word in line)

    def _holding_in_git(self, word: str) -> list[str]:
        return [path for path, text in self._git_texts.items() if word in text]

    @cached_property
    def _git_texts(self) -> dict[str, str]:
        return self.repository.texts(self._commit, sorted(self.from_git & self.paths))

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        """Map the last part, and the last two parts, of each path to the paths that end that way."""
        named: dict[str, list[str]] = {}
        for path in sorted(self.paths | self.folders):
            parts = path.split("/")
            for ending in {parts[-1], "/".join(parts[-2:])}:
                named.setdefault(ending, []).append(path)
        return named


def lineage(path: str) -> list[str]:
    """Returns a path, then each folder above it, down to the root's empty name."""
    found = [path]
    while path:
        found.append(path := path.rpartition("/")[0])
    return found
