"""`Reviewer`, which runs reviews and checks of docs. A cached answer needs no further imports."""

import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from palace_core.errors import NotFoundError
from palace_core.git.failures import partial_packs
from palace_core.git.ranges import Range, explained, resolve
from palace_core.index.reader import Reader
from palace_core.index.records import SourceFile
from palace_core.index.service import Index, Progress
from palace_core.record import replace
from palace_core.review.docs.records import DocCheck, DocFix
from palace_core.review.memos import ReviewMemos, review_memos
from palace_core.review.records import Breakage, Review

if TYPE_CHECKING:
    from palace_core.index.records import IndexState
    from palace_core.memory.service import Memory

T = TypeVar("T")

_MOST_EDITS = 100  # files at once; more are a checkout or a merge
_STILL_INDEXING = "The index is not complete, so callers, tests and docs may be missing."


class Reviewer:
    def __init__(self, index: Index, progress: Progress | None) -> None:
        self._index = index
        self._progress = progress

    def verify_docs(self, path: str | None, within: float | None, refresh: bool) -> DocCheck:
        def check(reader: Reader, memos: ReviewMemos) -> DocCheck:
            if path is not None and reader.file(path) is None and reader.state.complete:
                raise NotFoundError(f"{path} is not a file of this repository. Check the path.")
            return self._check(reader, memos, path, within)

        found, state = self._answer(check, refresh)
        if state.complete:
            return found
        # A file that the scan has not reached would look gone.
        return DocCheck(True, (), 0, 0, 0, False, ("The index is not complete. Run `palace scan`.",))

    def fix_docs(self, path: str | None) -> DocFix:
        from palace_core.review.docs.fixing import rewrite
        from palace_core.review.repository import Repository

        self._index.scan(progress=self._progress)
        broken = self.verify_docs(path, None, True).references
        (fixed, diff), _ = self._answer(
            lambda reader, memos: rewrite(Repository(self._index, reader, memos), broken), False
        )
        self._index.scan(progress=self._progress)
        return DocFix(tuple(fixed), diff, self.verify_docs(path, None, True))

    def review(self, diff: str | None, memory: "Memory", refresh: bool) -> Review:
        root = self._index.workspace.root
        span = resolve(root, diff)
        with explained(root):
            review, state = self._answer(lambda reader, memos: self._review(reader, memos, span), refresh)
            if not state.complete:
                review = replace(review, notes=(*review.notes, _STILL_INDEXING))
            return _with_learnings(review, span, memory)

    def breakage(self, seen: Mapping[str, SourceFile | None], within: float) -> Breakage:
        """Return the uses that edits broke. `seen` maps each edited path to its earlier version, if known."""
        from palace_core.review.breakage.edits import Edit

        deadline = time.monotonic() + within

        with self._index.read() as reader:
            paths = list(seen) if reader.state.complete and len(seen) <= _MOST_EDITS else []
            edits = [edit for path in paths if (edit := Edit.of(self._index, reader, path, seen[path]))]
            if not edits:
                return Breakage()
            from palace_core.review.breakage.search import breakage

            return breakage(self._index, reader, edits, deadline)

    def _review(self, reader: Reader, memos: ReviewMemos, span: Range) -> Review:
        from palace_core.review.report import review_code
        from palace_core.review.repository import Repository

        return review_code(Repository(self._index, reader, memos, None, self._progress), span)

    def _check(self, reader: Reader, memos: ReviewMemos, path: str | None, within: float | None) -> DocCheck:
        if not reader.state.complete:
            return DocCheck(True, (), 0, 0, 0, False)
        kept: DocCheck | None = memos.get_report(("docs", path))
        if kept:
            return kept

        from palace_core.review.docs.check import check_docs
        from palace_core.review.repository import Repository

        repository = Repository(self._index, reader, memos, within, self._progress)
        check = check_docs(repository, path)
        # What a partial clone lacks is part of git's state. Any other failure may not happen again.
        if (not repository.failure or partial_packs(repository.root)) and not repository.ran_out:
            memos.put_report(("docs", path), check)
        return check

    def _answer(self, question: Callable[[Reader, ReviewMemos], T], refresh: bool) -> tuple[T, "IndexState"]:
        def with_memos(reader: Reader) -> T:
            with review_memos(self._index, reader) as memos:
                return question(reader, memos)

        return self._index.answer(with_memos, lambda _: (), refresh, self._progress)


def _with_learnings(review: Review, span: Range, memory: "Memory") -> Review:
    """Return the review with the learnings that its range put in doubt. These are never cached."""
    paths = {path for file in review.changed for path in (file.path, file.moved_from) if path}
    if not paths:
        return review
    from palace_core.memory.in_range import doubts_in

    doubts = doubts_in(memory.stores, span, paths)
    return replace(
        review,
        fresh=review.fresh and not doubts.new,
        learnings=doubts.new,
        already_drifted=doubts.earlier,
        notes=(*review.notes, *doubts.notes),
    )
