"""The kept answers of reviews and of the check of docs, whose inputs include git's state."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from palace_core.git.objects import ignored_among
from palace_core.git.process import GitError
from palace_core.git.state import state_of
from palace_core.index.reader import Reader
from palace_core.index.service import Index
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.memos import Memos

_VERSION = 14  # raise it when an answer that is kept would come out differently


class ReviewMemos(Memos):
    """`get` and `put` are for facts about files and commits. A report depends on the whole checkout."""

    def __init__(self, index: Index, cache: Cache, reader: Reader) -> None:
        self._root = index.workspace.root
        config, git = index.workspace.config(), state_of(self._root)
        super().__init__(index, cache, (_VERSION, config.do_not_touch.patterns, git.history))
        self._checkout = (reader.generation, config.ignored_docs.patterns, git.checkout)
        self._ignored: dict[str, bool] = {}

    def get_report(self, question: object) -> Any:
        """Return the report that was kept for this question in this state of the checkout, or None."""
        report, ignored = self.get((question, self._checkout)) or (None, {})
        # Ignore rules come from files that git itself does not list, so git is asked again.
        return report if self._ask_git(set(ignored)) == ignored else None

    def put_report(self, question: object, report: object) -> None:
        self.put((question, self._checkout), (report, self._ignored))

    def ignored(self, paths: set[str]) -> set[str]:
        """Return the paths among these that git ignores, and record that the report depends on them."""
        self._ignored |= self._ask_git(paths)
        return {path for path in paths if self._ignored[path]}

    def _ask_git(self, paths: set[str]) -> dict[str, bool]:
        # Without a file, git cannot tell that a rule for folders applies, so both forms are asked.
        forms = [form for path in paths if path for form in (path, f"{path}/")]
        try:
            matched = {form.removesuffix("/") for form in ignored_among(self._root, forms)}
        except GitError:
            matched = {path for path in paths if (self._root / path).exists()}
        return {path: path in matched for path in paths}


@contextmanager
def review_memos(index: Index, reader: Reader) -> Iterator[ReviewMemos]:
    """Open the memos for one operation on one snapshot of the index, and write the new ones at its end."""
    with closing(Cache(index.workspace.root, *index.folder, "review.db")) as cache:
        memos = ReviewMemos(index, cache, reader)
        with memos.batch():
            yield memos
