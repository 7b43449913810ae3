"""The versions of files through the commits, read from git as they are needed.

A commit of None is the working tree, whose one parent is HEAD. Methods raise `GitError`.
"""

import posixpath
import time
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from palace_core.changes.file_matcher import plausible_paths, same_file
from palace_core.changes.history.line_map import DISTINCTIVE, FileVersion, keys_of
from palace_core.changes.trees import Tree
from palace_core.errors import PalaceError
from palace_core.git import log, objects
from palace_core.git.failures import UNSHALLOW, explain, shallow_commits
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, TouchedFile, touched
from palace_core.git.removals import patches_in
from palace_core.index.disk.sweep import refusal
from palace_core.index.reading import MAX_BYTES, MAX_NOTEBOOK_BYTES, plain_text, read_bytes
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Progress
from palace_core.secrets.file_kinds import is_secret_file
from palace_core.text import decode_json

SHALLOW = f"This clone is shallow, so its older history is missing. Run {UNSHALLOW}."

_FIRST_PAGE, _PAGE = 4, 48  # commits; the first is small, as what is older has often been read before
_BYTES_KEPT = 40_000_000  # of versions
_NAMESAKE_RENAMED = 0.3  # less than git asks for, since a missed rename hides all of a file's earlier history
_QUIET = 0.3  # seconds before progress is shown


class Parent(NamedTuple):
    """A parent of a commit, and one of the commit's files there. `path` is None if the file is new."""

    commit: str
    path: str | None = None
    changed_in: str = ""
    """The latest commit, up to the parent, that changed the file."""


class FileHistory:
    """Reads earlier versions of files from git, for one question.

    `gaps` collects a note for the user whenever a part of the history cannot be read.
    `head` and `ancestry` come from `git.state.head_and_ancestry`.
    """

    def __init__(self, code: Tree, head: str, ancestry: object, progress: Progress | None = None) -> None:
        self.code = code.at(None)
        self.root = code.root
        self.head = head
        self.ancestry = ancestry
        self.may_walk = True
        """If False, a question that no kept answer covers fails, instead of walking through the commits."""
        self.gaps: dict[str, None] = {}
        self.failed = False
        """Whether git failed, which it may not do again, so that the answer is not to be kept."""
        self._progress = progress
        self._began = time.monotonic()
        self._guardrails = code.index.workspace.config().do_not_touch
        self._changes: dict[str, dict[str, log.FileCommit]] = {}
        self._parents: dict[str, list[str]] = {}
        self._versions: dict[tuple[str | None, str], FileVersion | None] = {}
        self._bytes_kept = 0
        self._touched: dict[Range, list[TouchedFile]] = {}
        self._removed: dict[tuple[Range, str], dict[str, set[bytes]]] = {}

    def note_failure(self, error: GitError) -> None:
        self.failed = True
        self.gaps[f"Part of the history cannot be read. {explain(self.root, error)}"] = None

    def is_cut_off(self, commit: str | None) -> bool:
        """Whether a shallow clone lacks the parents of this commit, so that all its files look new."""
        return commit in self._shallow

    def version(self, commit: str | None, path: str) -> FileVersion | None:
        """Returns a file at a commit, or None if it is not there or may not be read."""
        if (commit, path) not in self._versions:
            if commit is None:
                content, raw = read_bytes(str(self.root), path)
                self._keep(None, path, None if content.skipped else raw)
            else:
                self._read([(revision, path) for revision in self._page_from(commit, path)])
        if commit and (commit, path) not in self._versions:
            if log.has_path(self.root, commit, path):
                raise GitError(f"git: {path} is missing from the commit {commit[:8]}")
            self._versions[commit, path] = None
        return self._versions[commit, path]

    def before_and_after(self, commit: str, path: str) -> tuple[FileVersion | None, FileVersion | None]:
        """Returns a file in a commit's first parent and in the commit. It walks through no history."""
        change = self._changes.get(path, {}).get(commit)
        before = change.earlier[0] if change and change.earlier else f"{commit}^"
        self._read(
            [(revision, path) for revision in (before, commit) if (revision, path) not in self._versions]
        )
        return self._versions.get((before, path)), self.version(commit, path)

    def seconds(self, commit: str, path: str) -> int:
        """Returns when a commit that changed this file was committed."""
        return self._change(commit, path).seconds

    def parents(self, commit: str | None, path: str) -> list[Parent]:
        """Returns where a file was in each parent of a commit that changed it, following a rename."""
        if commit is None:
            return [self._parent(self.head, None, path)]
        earlier = self._change(commit, path).earlier
        if commit not in self._parents:
            self._read([(commit, path)])
        parents = self._parents[commit]
        if len(earlier) == len(parents) and all(self.version(change, path) for change in earlier):
            return [Parent(parent, path, change) for parent, change in zip(parents, earlier, strict=True)]
        return [self._parent(parent, commit, path) for parent in parents]

    def last_change(self, commit: str, path: str) -> str:
        """Return the id of the latest commit, up to and including `commit`, that changed a file."""
        question = self._last_change_question(commit, path)
        return self.code.memos.remember(question, lambda: next(iter(self._list([commit], path)), commit))

    def was_read(self, path: str) -> bool:
        """Whether an earlier question has read any of a file's history since HEAD last moved."""
        return self.code.memos.get(self._last_change_question(self.head, path)) is not None

    def lost_lines(self, path: str) -> bool:
        """Whether HEAD has lines of a file that are no longer on disk. It walks through no history."""
        old, new = self.version(self.head, path), self.version(None, path)
        return bool(old and Counter(filter(None, old.keys)) - Counter(new.keys if new else ()))

    def touched(self, parent: str, commit: str | None) -> list[TouchedFile]:
        """Returns the files that differ between two commits. A rename is a deletion and an addition."""
        span = Range(parent, commit)
        if span not in self._touched:
            self._touched[span] = touched(self.root, span)
        return self._touched[span]

    def donors(self, parent: str, commit: str | None, path: str, keys: Iterable[bytes]) -> list[str]:
        """Returns the other files from which a commit removed lines with these keys, the likeliest first."""
        span, ending = Range(parent, commit), posixpath.splitext(path)[1]
        if not ending[1:].isalnum():
            return []
        if (span, ending) not in self._removed:
            patches = patches_in(self.root, span, [f"*{ending}"])
            self._removed[span, ending] = {
                other: {key[1:] for key in keys_of(patch) if key.startswith(b"-")}
                for other, patch in patches.items()
            }
        wanted = set(keys)
        sizes = {other: sum(map(len, gone & wanted)) for other, gone in self._removed[span, ending].items()}
        enough = [other for other, size in sizes.items() if size >= 2 * DISTINCTIVE and other != path]
        return sorted(enough, key=lambda other: (-sizes[other], other))

    @cached_property
    def _shallow(self) -> set[str]:
        return shallow_commits(self.root)

    def _page_from(self, commit: str, path: str) -> list[str]:
        """Return a commit and the next commits in a file's log, up to a page, to read in one batch."""
        known = list(self._changes.get(path, ()))
        return known[known.index(commit) :][:_PAGE] if commit in known else [commit]

    def _last_change_question(self, commit: str, path: str) -> object:
        return "last change", commit, path, self.ancestry

    def _parent(self, parent: str, commit: str | None, path: str) -> Parent:
        old_path = path if self.version(parent, path) else self._renamed_from(parent, commit, path)
        return Parent(parent, old_path, self.last_change(parent, old_path)) if old_path else Parent(parent)

    def _renamed_from(self, parent: str, commit: str | None, path: str) -> str | None:
        """Return the deleted file that a new file was renamed from, going by shared code, or None."""
        version = self.version(commit, path)
        deleted = [file.path for file in self.touched(parent, commit) if file.status == "deleted"]
        candidates = plausible_paths(path, deleted)
        if version is None or not candidates:
            return None
        self._read([(parent, other) for other in candidates])
        olds = {
            other: Counter(old.keys) for other in candidates if (old := self._versions.get((parent, other)))
        }
        return same_file(path, Counter(version.keys), olds, _NAMESAKE_RENAMED)

    def _change(self, commit: str, path: str) -> log.FileCommit:
        """Return a commit's entry in a file's log, reading more of the log until it is found."""
        known = self._changes.setdefault(path, {})
        while commit not in known:
            ends = {earlier for change in known.values() for earlier in change.earlier}.difference(known)
            before = len(known)
            self._list(sorted(ends) if commit in ends else [commit], path)
            if len(known) == before:
                known[commit] = log.FileCommit(commit, 0, [])
        return known[commit]

    def _list(self, starts: list[str], path: str) -> list[str]:
        """Reads a page of a file's log, with the file's versions, and returns the ids of its commits."""
        known = self._changes.setdefault(path, {})
        if not self.may_walk:
            raise GitError(f"The history of {path} has not been read yet.")
        self._report()
        page = log.file_changes(self.root, starts, path, _PAGE if known else _FIRST_PAGE)
        known.update({change.commit: change for change in page})
        commits = dict.fromkeys(commit for change in page for commit in (change.commit, *change.earlier))
        self._read([(commit, path) for commit in commits if (commit, path) not in self._versions])
        return [change.commit for change in page]

    def _read(self, files: list[tuple[str, str]]) -> None:
        """Reads these versions of files, and the parents of their commits. What git lacks is left out."""
        if not files:
            return
        if self._bytes_kept > _BYTES_KEPT:
            self._versions, self._bytes_kept = {}, 0
        names = {f"{commit}:./{path}": (commit, path) for commit, path in files}
        parents = {commit: (f"{commit}^1", f"{commit}^2") for commit, _ in files}
        found = objects.look_up(self.root, [*names, *(name for both in parents.values() for name in both)])
        for commit, both in parents.items():
            self._parents[commit] = [found[name][0] for name in both if name in found]
        readable = {}
        for name in filter(found.__contains__, names):
            (blob, kind, size), path = found[name], names[name][1]
            self._versions[names[name]] = None
            if kind == "blob" and size <= (MAX_NOTEBOOK_BYTES if path.endswith(".ipynb") else MAX_BYTES):
                readable[names[name]] = blob
        for file, raw in zip(readable, objects.contents(self.root, list(readable.values())), strict=True):
            self._keep(*file, raw)

    def _keep(self, commit: str | None, path: str, raw: bytes | None) -> None:
        if raw is None or refusal(path, self._guardrails) or is_secret_file(path.lower()):
            self._versions[commit, path] = None
            return
        # Lines are only compared with each other, so the slow guessing of an encoding is not needed.
        text = plain_text(path, raw) if path.endswith(".ipynb") else decode_json(raw)
        self._versions[commit, path] = FileVersion(text.encode(errors="replace"))
        self._bytes_kept += len(raw)

    def _report(self) -> None:
        if self.code.index.closed.is_set():
            raise PalaceError("The palace was closed. Open it again.")
        if self._progress and time.monotonic() - self._began > _QUIET:
            done = len(self._parents)
            self._progress(ScanProgress(done, done + _PAGE, task="Reading history"))
