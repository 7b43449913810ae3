"""`Historian`, which finds history and reasons. A cached answer needs no further imports."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from palace_core.errors import PalaceError
from palace_core.git.checkouts import common_folder
from palace_core.git.process import GitError
from palace_core.git.state import head_and_ancestry
from palace_core.index.disk.sweep import stamp_at
from palace_core.index.service import Index, Progress
from palace_core.memory.storage.cache import Cache
from palace_core.memory.storage.memos import Memos
from palace_core.reason import Blame, History, Reason, Reasons, UndoneFix
from palace_core.record import replace
from palace_core.workspace.roles import TOOLING, roles_of

if TYPE_CHECKING:
    from palace_core.changes.history.file_history import FileHistory
    from palace_core.changes.trees import Tree
    from palace_core.graph.records import SymbolReport
    from palace_core.reasons.by_place import ReasonFinder
    from palace_core.reasons.subjects import Finder
    from palace_core.review.records import Review
    from palace_core.search.records import Hit

T = TypeVar("T")

_VERSION = 4  # raise it when an answer that is kept would come out differently
_MOST_DEFINITIONS = 3
_BESIDE_A_SYMBOL = 5
_NO_GIT = "There is no git history here, so no commit is known."
_STILL_READING = "The history is still being read, so there are no reasons yet. Ask again shortly."

Span = tuple[str, tuple[int, int] | None, str | None]
"""A path, with some lines and their symbol's name unless the whole file is meant."""


class Operation:
    """The git state, cached answers and finders that one question uses."""

    def __init__(self, index: Index, cache: Cache, progress: Progress | None) -> None:
        self._index, self._progress = index, progress
        self._notes = [_NO_GIT]
        self.head: str | None = None
        self._ancestry: object = None
        try:
            self.head, self._ancestry = head_and_ancestry(index.workspace.root)
        except GitError as error:
            from palace_core.git.failures import explain

            self._notes = [f"The history cannot be read. {explain(index.workspace.root, error)}"]
        guarded = index.workspace.config().do_not_touch.patterns
        self.memos = Memos(index, cache, (_VERSION, guarded))

    @cached_property
    def code(self) -> "Tree":
        from palace_core.changes.trees import Tree

        return Tree(self._index, self.memos, self._progress)

    @cached_property
    def history(self) -> "FileHistory | None":
        from palace_core.changes.history.file_history import FileHistory

        return FileHistory(self.code, self.head, self._ancestry, self._progress) if self.head else None

    @cached_property
    def finder(self) -> "ReasonFinder":
        from palace_core.reasons.by_place import ReasonFinder

        return ReasonFinder(self.code, self.history)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self.history.gaps if self.history else self._notes)

    def kept(
        self, question: object, work_out: Callable[[], Sequence[T]]
    ) -> tuple[tuple[T, ...], tuple[str, ...]]:
        """Return `work_out`'s records and the notes, cached until HEAD or a file changes."""
        git_folder = common_folder(self._index.workspace.root) if self.head else None
        remotes = git_folder and stamp_at(git_folder / "config")  # a reason's link is made from one
        with self._index.read() as reader:
            question = question, self.head, self._ancestry, remotes, reader.generation
            is_complete = reader.state.complete
        if (answer := self.memos.get(question)) is None:
            answer = work_out(), self.notes
            if is_complete and self.history and not self.history.failed:
                self.memos.put(question, answer)
        return tuple(answer[0]), tuple(answer[1])


class Historian:
    """Answers questions about history. After `max_wait`, it goes on reading in the background."""

    def __init__(
        self, index: Index, max_wait: float | None, progress: Progress | None, find: "Finder"
    ) -> None:
        self._index = index
        self._max_wait = max_wait
        self._progress = progress
        self._find = find
        self._lock = threading.Lock()
        self._reading: dict[object, threading.Thread] = {}

    def history(self, location: str, limit: int) -> History:
        from palace_core.reasons.subjects import revisions_of

        with self._operation() as operation:
            found = revisions_of(operation.code, operation.history, location, self._find, limit)
            return History(found, operation.notes)

    def blame(self, path: str, lines: int) -> Blame:
        with self._operation() as operation:
            return Blame(path, tuple(operation.finder.authors(path, range(1, lines + 1))), operation.notes)

    def beside(self, spans: Sequence[Span], limit: int, *, commits_only: bool = False) -> Reasons:
        """Return up to `limit` reasons (comments, commit messages, docs) for the code in these spans."""

        def find(finder: "ReasonFinder") -> Sequence[Reason]:
            from palace_core.changes.history.revisions import CodePlace

            found = finder.at([CodePlace(None, *span) for span in spans])
            return finder.best(
                (scored for scored in found if scored.reason.commit or not commits_only), limit
            )

        stamps = tuple(stamp_at(self._index.workspace.root / path) for path, *_ in spans)
        return self._reasons(("reasons", tuple(spans), stamps, limit, commits_only), find)

    def with_reasons(self, report: "SymbolReport") -> "SymbolReport":
        """Returns a report with the reasons for its file, or for its first few definitions."""
        symbols = [definition.symbol for definition in report.definitions[:_MOST_DEFINITIONS]]
        spans: list[Span] = [
            (symbol.path, (symbol.line_start, symbol.line_end), symbol.qualified) for symbol in symbols
        ]
        spans = [(report.path, None, None)] if report.path else spans
        found = self.beside(spans, _BESIDE_A_SYMBOL) if spans else Reasons()
        return replace(report, reasons=found.reasons, history_notes=found.notes)

    def at(self, location: str, query: str, limit: int) -> Reasons:
        """Returns the reasons for the code at a location. With a query, only those that answer it."""
        from palace_core.reasons.by_words import WeightedQuery
        from palace_core.reasons.subjects import places_of

        with self._operation() as operation:
            finder = operation.finder
            places = places_of(finder.code, location, self._find, line_means_symbol=False)
            if query.strip():
                words = WeightedQuery(finder, query)
                finder.wanted = set(words.weights)
                return Reasons(finder.best(words.ranked(finder.at(places)), limit), operation.notes)
        return self.beside([(place.path, place.lines, place.symbol) for place in places], limit)

    def answering(self, query: str, search: Callable[[], Sequence["Hit"]], limit: int) -> Reasons:
        """Returns the reasons that answer a query. `search` gives the hits for it in the code."""

        def find(finder: "ReasonFinder") -> Sequence[Reason]:
            from palace_core.reasons.by_words import WeightedQuery, answering

            return finder.best(answering(finder, WeightedQuery(finder, query), search()), limit)

        return self._reasons(("answering", query, limit), find)

    def written_at(self, source: str, location: str | None) -> Reason:
        """Return the reason written at `source`, a commit or `PATH:LINE`, for the code at any `location`."""
        from palace_core.reasons.sources import reason_from

        with self._operation() as operation:
            return reason_from(operation.finder, source, location, self._find)

    def with_undone_fixes(self, review: "Review") -> "Review":
        from palace_core.git.ranges import Range

        def find() -> Sequence[UndoneFix]:
            from palace_core.reasons.undone import undone_fixes

            return undone_fixes(operation.finder, Range(review.base, review.head), review.changed)

        if all(file.status == "added" for file in review.changed):
            return review
        with self._operation() as operation:
            warnings, notes = operation.kept(("undone", review.base, review.head, review.changed), find)
        return replace(review, undone_fixes=warnings, notes=tuple(dict.fromkeys((*review.notes, *notes))))

    def undone_fixes(self, path: str, *, read: bool) -> tuple[UndoneFix, ...] | None:
        """Returns the fixes that a file's uncommitted changes undo; None if its history is lacking."""
        with self._operation() as operation:
            history = operation.history
            try:
                if history is None or roles_of(path) - {TOOLING} or not history.lost_lines(path):
                    return ()
            except GitError:
                return None
            if not (read or history.was_read(path)):
                return None

            from palace_core.git.ranges import Range
            from palace_core.reasons.undone import undone_fixes
            from palace_core.review.records import ChangedFile

            history.may_walk = read
            found = undone_fixes(operation.finder, Range(history.head, None), [ChangedFile(path, "modified")])
            return None if history.failed and not found else tuple(found)

    def close(self) -> None:
        """Wait for the background threads, which stop soon after the index is closed."""
        with self._lock:
            threads = list(self._reading.values())
        for thread in threads:
            thread.join()

    def _reasons(self, question: object, find: Callable[["ReasonFinder"], Sequence[Reason]]) -> Reasons:
        """Return the cached reasons, or find them. After `max_wait`, return a result marked pending."""
        answers: list[Reasons] = []

        def answer() -> Reasons:
            with self._operation() as operation:
                return Reasons(*operation.kept(question, lambda: find(operation.finder)))

        def answer_in_background() -> None:
            try:
                with suppress(PalaceError):  # whoever still waits asks again, and so gets the error
                    answers.append(answer())
            finally:
                with self._lock:
                    del self._reading[question]

        if self._max_wait is None:
            return answer()
        with self._lock:
            if question not in self._reading:
                self._reading[question] = threading.Thread(target=answer_in_background, daemon=True)
                self._reading[question].start()
            thread = self._reading[question]
        thread.join(self._max_wait)
        if thread.is_alive():
            return Reasons(notes=(_STILL_READING,), pending=True)
        return answers[0] if answers else answer()

    @contextmanager
    def _operation(self) -> Iterator[Operation]:
        with closing(Cache(self._index.workspace.root, *self._index.folder, "history.db")) as cache:
            operation = Operation(self._index, cache, self._progress)
            with operation.memos.batch():
                yield operation
