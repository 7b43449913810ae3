"""`Repository` gives one review, or one check of docs, its access to files and its deadline."""

import time
from collections.abc import Iterable
from functools import cached_property

from palace_core.changes.trees import Tree
from palace_core.git import ranges
from palace_core.git.process import GitError
from palace_core.index.reader import Reader
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Index, Progress
from palace_core.review.memos import ReviewMemos

_QUIET = 0.3  # seconds before progress is shown


class Repository:
    """The files, index snapshot and deadline of one review. A commit of None is the working tree."""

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
        self.code = Tree(index, memos, snapshot=reader)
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
