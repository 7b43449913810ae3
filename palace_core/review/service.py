"""`Reviewer`: the object that `Palace` holds. A repeated question is answered without loading the rest."""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import TYPE_CHECKING, TypeVar

from palace_core.errors import NotFoundError
from palace_core.git.checkouts import checkout_of
from palace_core.git.failures import is_shallow, partial_packs
from palace_core.git.objects import commit_named
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, explained, resolve
from palace_core.index.reader import Reader
from palace_core.index.service import Index, Progress
from palace_core.record import fields_of, replace
from palace_core.review.docs.records import DocCheck, DocFix, DocReference
from palace_core.review.memos import Memos
from palace_core.review.records import Review

if TYPE_CHECKING:
    from palace_core.index.records import IndexState
    from palace_core.memory.service import Memory

T = TypeVar("T")

_STILL_INDEXING = "The index is not complete, so callers, tests and docs may be missing."


class Reviewer:
    def __init__(self, index: Index, progress: Progress | None) -> None:
        self._index = index
        self._progress = progress

    def verify_docs(self, path: str | None, within: float | None, refresh: bool) -> DocCheck:
        def check(reader: Reader, memos: Memos) -> DocCheck:
            if path is not None and reader.file(path) is None and reader.state.complete:
                raise NotFoundError(f"{path} is not a file of this repository. Check the path.")
            return self._check(reader, memos, path, within, refresh)

        found, state = self._answer(check, refresh)
        if state.complete:
            return found
        # A file that the scan has not reached would look gone.
        return DocCheck(True, (), 0, 0, 0, False, ("The index is not complete. Run `palace scan`.",))

    def fix_docs(self, path: str | None) -> DocFix:
        from palace_core.review.docs.fixing import rewrite
        from palace_core.review.trees import Repository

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

    def _review(self, reader: Reader, memos: Memos, span: Range) -> Review:
        from palace_core.review.report import review_code
        from palace_core.review.trees import Repository

        return review_code(Repository(self._index, reader, memos, None, self._progress), span)

    def _check(
        self, reader: Reader, memos: Memos, path: str | None, within: float | None, refresh: bool
    ) -> DocCheck:
        if not reader.state.complete:
            return DocCheck(True, (), 0, 0, 0, False)
        root, head = self._index.workspace.root, None
        with suppress(GitError):  # the check reports it
            head = commit_named(root, "HEAD") if checkout_of(root) else None
        ignore = self._index.workspace.config().ignored_docs.patterns
        packs = partial_packs(root)
        question = ("docs", reader.generation, head, is_shallow(root), packs, ignore, path)
        # Without a refresh the index may be behind git, so such an answer never stands in for a fresh one.
        if kept := memos.get((question, True)) or memos.get((question, refresh)):
            check = DocCheck(**kept)
            references = tuple(DocReference(**row) for row in kept["references"])
            return replace(check, references=references, notes=tuple(check.notes))

        from palace_core.review.docs.check import check_docs
        from palace_core.review.trees import Repository

        repository = Repository(self._index, reader, memos, within, self._progress)
        check = check_docs(repository, path)
        if (not repository.failure or (head and packs)) and not repository.ran_out:
            memos.put((question, refresh), fields_of(check))
        return check

    def _answer(self, question: Callable[[Reader, Memos], T], refresh: bool) -> tuple[T, "IndexState"]:
        with closing(Memos(self._index)) as memos:
            return self._index.answer(
                lambda reader: question(reader, memos), lambda _: (), refresh, self._progress
            )


def _with_learnings(review: Review, span: Range, memory: "Memory") -> Review:
    """Learnings change without the code, so unlike the rest they are judged anew each time."""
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
