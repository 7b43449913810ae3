"""Linking on demand: updating the stored graph, and having workers link the files that a question needs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from palace_core.graph.application.store import FactStore
from palace_core.graph.edges import EVERY_WORD, OUTLINE_ONLY
from palace_core.graph.store import Store, Unusable, delete_stores, store_path
from palace_core.groups import batched
from palace_core.index.names import passages_spelling
from palace_core.index.reader import Reader
from palace_core.index.service import Index, Progress
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.graph.application.updating import Means
    from palace_core.graph.codebase import Codebase
    from palace_core.graph.tasks import Request

T = TypeVar("T")

MOST_ON_DEMAND = 5000  # files that one question links
LINK_TASK = "palace_core.graph.tasks:link_in_worker"
LOAD_TASK = "palace_core.graph.tasks:load_for"
PROGRESS_TASK = "Linking"

_COMPARE_TASK = "palace_core.graph.update:compare_versions"
_BATCH_FILES = 40
_BATCH_BYTES = 250_000
FEW_PENDING = 50  # files; so few are searched for a word more quickly than the whole index is
_WORTH_SHOWING = 20  # files


class Linking:
    """The stored graph as of one snapshot of the index.

    Another process may move the shared graph on to a later snapshot, and its folder may be read-only. The
    question is then answered from a private copy.
    """

    def __init__(self, index: Index, reader: Reader, progress: Progress | None) -> None:
        self.reader = reader
        self.failed: set[str] = set()  # the files on which a worker crashed or hung
        self.failed_rules: list[str] = []  # the files whose routes and keys could not be read
        self._index, self._progress = index, progress
        self._store: Store | None = None
        self._is_private = not reader.generation
        self._linked: set[str] = set()
        self._left_out: set[str] = set()
        self._texts: dict[str, str] = {}
        reader.at_end.append(self._forget_store)

    def run(self, question: Callable[[], T]) -> T:
        """Return `question()`, running it again if the graph left this snapshot or was unusable."""
        for attempt in range(2):
            if not self._is_private:
                with suppress(Unusable):
                    answer = question()
                    if self.store.generation() == self.reader.generation:
                        return answer
                # A damaged database has been deleted by now, and a second attempt makes a new one.
                self._is_private = bool(attempt) or not self._is_latest()
                self._forget_store()
        return question()

    @property
    def store(self) -> Store:
        if self._store is None:
            self._store = self._open()
        return self._store

    @property
    def unlinked_paths(self) -> set[str]:
        """The files that a question wanted, and that could not be linked."""
        return self.failed | self._left_out

    @property
    def notes(self) -> list[str]:
        """Notes for the user on files that were left unlinked, so that the answer may be incomplete."""
        notes = []
        if self._left_out:
            notes.append(
                f"One question links at most {MOST_ON_DEMAND:,} files, so {len(self._left_out):,} were left "
                "out. `palace scan --graph` links them all."
            )
        if failed := self.failed.union(self.failed_rules):
            notes.append(f"{plural(len(failed), 'file')} could not be linked, such as {min(failed)}.")
        return notes

    def codebase(self, reader: Reader | None = None) -> "Codebase":
        """Return a `Codebase` for resolving references in this process. Parsers still run in a worker."""
        from palace_core.graph.codebase import Codebase

        def parse(language: str, text: str) -> bytes | None:
            packed: bytes | None = self._index.workers().call("references", [(language, text)])[0]
            return packed

        return Codebase(reader or self.reader, self.store, parse)

    def application_facts(self, *, complete: bool, also: str = "") -> FactStore:
        """Return the facts that frameworks' rules make of the files, once they are up to date.

        Unless they are `complete`, they may lack tests, and the deferred rules' facts of files but `also`.
        """
        facts = FactStore(self.store, self.reader.generation)
        is_enough = facts.is_complete or not (complete or (also and not facts.is_read_whole(also)))
        if not (facts.is_current and is_enough):
            from palace_core.graph.application.updating import update

            update(facts, self.reader, self.means(self.reader), complete=complete, also=also)
        self.failed_rules = facts.meta("failed")
        return facts

    def has_application(self, *, complete: bool) -> bool:
        """Whether `application_facts` has few files or none left to read, so that it answers at once."""
        facts = FactStore(self.store, self.reader.generation)
        if facts.meta("reads tests" if complete else "generation") in (None, False):
            return False
        unread = set(facts.partly_read(FEW_PENDING + 1) if complete else ())
        return len(unread.union(() if facts.is_current else facts.outdated())) <= FEW_PENDING

    def routing_lines(self, path: str) -> list[int] | None:
        """Return the lines of a file that declare or mount routes; None if no stored route rests on it."""
        return FactStore(self.store, self.reader.generation).routing_lines(path)

    def means(self, reader: Reader) -> "Means":
        """Return the callbacks that updating the application's facts needs, for this reader."""
        from palace_core.graph.application.updating import Means

        return Means(
            self._run_rules,
            partial(self.codebase, reader),
            lambda paths: self.link(dict.fromkeys(paths, (OUTLINE_ONLY,))),
            partial(self.report, "Reading routes and keys"),
        )

    def _run_rules(self, calls: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, bytes | None]]:
        workers = self._index.workers()
        return (
            workers.map("application", calls) if calls[1:] else enumerate(workers.call("application", calls))
        )

    def pending_spelling(self, word: str) -> list[str]:
        """Return the files whose text has a word. Those that are fully linked may be left out."""
        pending = self.store.pending(FEW_PENDING + 1)
        if len(pending) > FEW_PENDING:
            return [file.path for file, _ in passages_spelling(self.reader, word)]
        for path in set(pending).difference(self._texts):
            self._texts[path] = self.reader.text(path) or ""
        return [path for path in pending if word in self._texts[path]]

    def link(self, wanted: Mapping[str, Collection[str]], most: int | None = None) -> None:
        """Link each file for its wanted words, unless already done. Files past `most` are left out."""
        linked = self.store.linked_words(wanted)
        requests = []
        for path in wanted:
            if path in linked and path not in self.failed and (words := set(wanted[path]) - linked[path]):
                if path in self._linked or len(self._linked) < (most or MOST_ON_DEMAND):
                    self._linked.add(path)
                    requests.append((path, frozenset({EVERY_WORD} if EVERY_WORD in words else words)))
                else:
                    self._left_out.add(path)
        if requests:
            self._link(sorted(requests))

    def link_everything(self) -> None:
        """Link every file in the shared graph. It stops early if the index changes meanwhile."""
        for may_be_damaged in (True, False):
            try:
                pending = self.store.pending()
                self.link(dict.fromkeys(pending, (EVERY_WORD,)), len(pending))
                return
            except Unusable:
                self._forget_store()
                if not may_be_damaged and self._is_latest():
                    raise

    def report(self, task: str, done: int, total: int) -> None:
        """Call the progress callback, if there is one and the job is large enough to show."""
        if self._progress and total >= _WORTH_SHOWING:
            from palace_core.index.reports import ScanProgress

            self._progress(ScanProgress(done, total, task=task))

    def _link(self, requests: list["Request"]) -> None:
        sizes = [file.size if (file := self.reader.file(path)) else 0 for path, _ in requests]
        done = 0
        self.report(PROGRESS_TASK, done, len(requests))
        for count in self._run_batches(batches_to_link(requests, sizes)):
            done += count
            self.report(PROGRESS_TASK, done, len(requests))

    def _run_batches(self, batches: list[list["Request"]]) -> Iterator[int]:
        """Link the batches, and yield the number of files in each as it ends."""
        if self._is_private:
            from palace_core.graph.tasks import link_and_store

            for batch in batches:
                link_and_store(self._private_code, batch)
                self.failed |= self._private_code.unparsed
                yield len(batch)
            return
        retried: list[list[Request]] = []
        calls = [(str(self._index.workspace.root), self.reader.generation, batch) for batch in batches]
        for position, is_stored in self._index.workers().map(LINK_TASK, calls, long=True):
            batch = batches[position]
            if is_stored is False:
                raise Unusable("The graph has moved on.")
            if is_stored is None and len(batch) > 1:
                retried += ([request] for request in batch)
                continue
            if is_stored is None:
                self.failed.add(batch[0][0])
            yield len(batch)
        if retried:
            yield from self._run_batches(retried)

    @cached_property
    def _private_code(self) -> "Codebase":
        return self.codebase()

    def _open(self) -> Store:
        store = None
        try:
            store = self._open_shared() if self.reader.generation else Store(None)
            store = store.private_copy() if self._is_private else store
        except (Unusable, OSError) as error:
            if not self._is_private:
                raise Unusable(str(error)) from error
            store = Store(None)
        if store.generation() != self.reader.generation:
            from palace_core.graph.update import update

            if not (self._is_private or self._is_latest()):
                raise Unusable("The index has moved on.")
            update(store, self.reader, lambda calls: self._index.workers().call(_COMPARE_TASK, calls))
        return store

    def _open_shared(self) -> Store:
        path = store_path(self._index.database.path())
        if not path.exists():
            delete_stores(path.parent, but=path)  # those of other versions, or that came with the repository
        return Store(path)

    def _is_latest(self) -> bool:
        with self._index.read() as latest:
            return latest.generation == self.reader.generation

    def _forget_store(self) -> None:
        if self._store:
            self._store.close()
        self._store = None
        self._linked.clear()


def batches_to_link(requests: Sequence["Request"], sizes: Sequence[int]) -> list[list["Request"]]:
    """Split the files to link, whose `sizes` are in bytes, into calls that take about a second."""
    return batched(requests, sizes, _BATCH_FILES, _BATCH_BYTES)
