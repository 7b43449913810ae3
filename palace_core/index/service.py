"""`Index`: keeping the index fresh, and reading it. This is what the layers above use."""

import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from palace_core.errors import PalaceError, StorageError
from palace_core.index.database import Damaged, Database
from palace_core.index.reader import Reader
from palace_core.index.records import IndexState, SourceFile, Symbol
from palace_core.index.schema import index_folder
from palace_core.text import split_lines
from palace_core.workspace.root import Workspace

if TYPE_CHECKING:
    from palace_core.index.background import Refresher
    from palace_core.index.disk.sweep import Sweep
    from palace_core.index.disk.tripwire import Tripwire
    from palace_core.index.reports import ScanProgress
    from palace_core.index.workers.pool import Pool

T = TypeVar("T")
Progress = Callable[["ScanProgress"], None]

_MOST_RETRIES = 2
_LARGE_TREE = 10_000  # files; a long-lived process sweeps a larger tree only when something has changed


class Index:
    """Safe to use from several threads. With `max_wait`, `refresh` waits no longer than that."""

    def __init__(self, workspace: Workspace, max_wait: float | None = None) -> None:
        self.workspace = workspace
        self.database = Database(workspace.root)
        self.closed = threading.Event()
        self.preparation = ""
        """See `Pool.preparation`."""
        self._max_wait = max_wait
        self._retries: Counter[str] = Counter()
        self._guard = threading.Lock()
        self._pending = 0  # as of the last sweep
        self._pool: Pool | None = None
        self._refresher: Refresher | None = None
        self._large_tree: set[str] | None = None  # its folders, as of the last sweep
        self._tripwire: Tripwire | None = None
        self._swept: object = None  # the index's generation and the guardrails, after the tripwire's sweep

    @property
    def folder(self) -> tuple[str, str]:
        """Where this version's index is within `.palace/`. A cache that depends on it belongs there too."""
        return index_folder()

    @property
    def parser_failures(self) -> int:
        """How often a parser has crashed or timed out on a question of this process."""
        return self._pool.failures if self._pool else 0

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with self.database.reading() as connection:
            reader = Reader(connection)
            try:
                yield reader
            finally:
                for close in reader.at_end:
                    close()

    def scan(
        self, *, full: bool = False, retry: bool = False, progress: Progress | None = None
    ) -> Counter[str]:
        """Bring the index up to date, however long it takes. Returns the numbers of changes by status.

        With `retry`, the parser gets another try at the files on which it failed.
        """
        with suppress(Damaged):
            counts = self._scan(full, progress, self._to_retry() if retry else ())
            with self.read() as reader:
                if reader.generation:  # else it was deleted meanwhile, by `git clean` say
                    return counts
        return self._scan(full, progress)

    def refresh(self, progress: Progress | None = None) -> IndexState:
        """Make the index fresh for a query, or say how much is pending."""
        finished = True
        if self._max_wait is None:
            self.scan(progress=progress)
        else:
            finished = self._background().wait(self._max_wait)
        with self.read() as reader:
            return reader.state if finished else self._behind(reader)

    def answer(
        self,
        question: Callable[[Reader], T],
        cites: Callable[[T], Iterable[str]],
        refresh: bool,
        progress: Progress | None = None,
    ) -> tuple[T, IndexState]:
        """Run `question` on a snapshot, after a refresh if asked. Returns its answer and the index's state.

        While the index is catching up, the answer leaves out whatever lies in a file that has changed.
        The question is run again if the index turns out to be damaged, or if a file that it `cites` has
        changed without breaking the tripwire, as it can through a hard link.
        """
        for is_last_try in (False, True):
            state = self.refresh(progress) if refresh else None
            try:
                with self.read() as reader:
                    if state is None or state.complete:
                        is_overdue = state is None and self._refresher and self._refresher.is_overdue
                        state = self._behind(reader) if is_overdue else reader.state
                    found = question(reader)
                    if not state.complete:
                        from palace_core.index.disk.outdated import without_outdated

                        return without_outdated(self.workspace.root, reader, found), state
                    if is_last_try or not (refresh and self._any_outdated(reader, cites(found))):
                        return found, state
                    self._swept = None
            except Damaged:
                if is_last_try:
                    raise
        raise AssertionError("the second attempt returns or raises")

    def dismiss(self, ids: Iterable[int]) -> None:
        """Take changes off the log."""
        from palace_core.index.changes import dismiss

        lock = self.database.lock()
        if not lock.acquire(2):
            raise StorageError("A scan is running. Dismiss the changes when it has finished.")
        try:
            with self.database.writing() as connection:
                dismiss(connection, ids)
        finally:
            lock.release()

    def path_of(self, given: str, *, may_be_name: bool = False) -> str:
        """Return a path from outside as the index spells it. See `indexed_path`."""
        from palace_core.index.spelling import indexed_path

        with self.read() as reader:
            return indexed_path(reader, self.workspace.root, given, may_be_name=may_be_name)

    def current(self, path: str, *, parse: bool = True) -> SourceFile | None:
        """A file as it is on disk now, without scanning. None if it is not one of the repository's.

        One that is there but is not indexed comes without text, and with the reason in `skipped`.
        Without `parse`, one that the index does not have as it is comes without symbols, and much sooner.
        """
        from palace_core.index.disk.listing import is_listed, is_plain
        from palace_core.index.disk.sweep import refusal
        from palace_core.index.reading import read

        if not is_plain(path) or (stamp := self._stamp(path)) is None:
            return None
        if refused := refusal(path, self.workspace.config().do_not_touch):
            return SourceFile(refused.path, None, "other", "", (), False, refused.skipped)
        with self.read() as reader:
            file = reader.file(path)
            if file and file.stamp == stamp:
                return reader.source(file)
            content = read(str(self.workspace.root), path) if file else None
            if file and content and file.sha256 and file.sha256 == content.sha256:
                return reader.source(file)
        if file is None and (
            os.path.isdir(self.workspace.root / path)
            or self.path_of(f"./{path}") != path  # another spelling would get past the guardrails
            or not is_listed(self.workspace.root, path)
        ):
            return None
        content = content or read(str(self.workspace.root), path)
        text = "".join(line + "\n" for line in split_lines(content.text))
        symbols = self.symbols_in(path, content.language, text) if parse and not content.skipped else None
        return SourceFile(
            path, content.sha256, content.language, text, symbols or (), symbols is not None, content.skipped
        )

    def excerpt(self, path: str, name: str) -> SourceFile | None:
        """Return `Reader.excerpt` for a symbol, or None if its file changed since indexing or is guarded."""
        with self.read() as reader:
            file = reader.file(path)
            if file is None or file.stamp is None or file.stamp != self._stamp(file.path):
                return None
            return None if self.workspace.config().do_not_touch.matches(path) else reader.excerpt(file, name)

    def symbols_in(self, path: str, language: str, text: str) -> tuple[Symbol, ...] | None:
        """The symbols of any version of a file; None if the parser failed."""
        [rows] = self.workers().call("symbols", [(language, text)])
        return None if rows is None else tuple(Symbol(path, *row) for row in rows)

    def fingerprints(self, snippets: Sequence[tuple[str, str, str | None]]) -> list[str | None]:
        """A formatting-proof hash of each (language, code, name to disregard); None if the parser failed."""
        return self.workers().call("fingerprint", snippets) if snippets else []

    def close(self) -> None:
        """Stop any scan in progress, and every process that was started."""
        with self._guard:
            self.closed.set()
        if self._pool:
            self._pool.close()
        if self._refresher:
            self._refresher.join()
        if self._tripwire:
            self._tripwire.close()
        self.database.close()

    def _behind(self, reader: Reader) -> IndexState:
        return IndexState(False, reader.state.pending or self._pending)

    def _catch_up(self) -> None:
        """Scan, unless the file watcher (`Tripwire`) shows that nothing changed since the last scan began."""
        guardrails = self.workspace.config().do_not_touch.patterns
        with suppress(Damaged), self.read() as reader:
            if (
                self._tripwire
                and self._swept == (reader.generation, guardrails)
                and self._tripwire.is_intact()
            ):
                return
        self._swept = None
        if self._large_tree is not None and not (self._tripwire and self._tripwire.unavailable):
            from palace_core.index.disk.tripwire import Tripwire

            if self._tripwire:
                self._tripwire.close()
            self._tripwire = Tripwire(self.workspace.root, self._large_tree)
        self.scan()
        if self._tripwire and self._large_tree is not None and self._large_tree <= self._tripwire.folders:
            with self.read() as reader:
                self._swept = (reader.generation, guardrails) if reader.state.complete else None

    def _to_retry(self) -> list[str]:
        """Return the unparsed files that still have retries left, and count this retry for each."""
        with self.read() as reader:
            paths = [path for path in reader.unparsed() if self._retries[path] < _MOST_RETRIES]
        self._retries.update(paths)
        return paths

    def _scan(self, full: bool, progress: Progress | None, again: Sequence[str] = ()) -> Counter[str]:
        found, generation, complete = self._sweep()
        self.database.clear_unused()
        if complete and not (full or again or found.suspects or found.gone):
            return Counter()

        from palace_core.index.reports import ScanProgress
        from palace_core.index.scan import apply

        def report(step: ScanProgress) -> None:
            self._check_open()
            if progress:
                progress(step)

        lock, waited = self.database.lock(), False
        while not lock.acquire(0.1 if waited else 0):
            waited = True
            with self.read() as reader:
                total, pending = reader.meta.get("total", 0), reader.state.pending
            report(ScanProgress(total - pending, total, waiting=True))
        try:
            with self.database.writing() as connection:
                if waited or Reader(connection).generation != generation:
                    found = self._sweep()[0]
                root = str(self.workspace.root)
                return apply(connection, root, found, self.workers(), full=full, again=again, progress=report)
        finally:
            lock.release()

    def _sweep(self) -> tuple["Sweep", int, bool]:
        from palace_core.index.disk.sweep import sweep

        self._check_open()
        if not os.path.isdir(self.workspace.root):
            raise PalaceError(f"{self.workspace.root} was moved or deleted. Start again where it is now.")
        guardrails = self.workspace.config().do_not_touch
        generation, complete = 0, False

        def known_stamps() -> dict[str, int | None]:  # opening the index takes time, in which git can list
            nonlocal generation, complete
            with self.read() as reader:
                generation, complete = reader.generation, reader.state.complete
                return reader.stamps()

        found = sweep(self.workspace.root, guardrails, known_stamps)
        self._pending = len(found.suspects) + len(found.gone)
        if self._max_wait is not None and len(found.on_disk) > _LARGE_TREE:
            from palace_core.index.disk.tripwire import folders_of

            self._large_tree = folders_of(found.on_disk)
        return found, generation, complete

    def _any_outdated(self, reader: Reader, paths: Iterable[str]) -> bool:
        if self._swept is None:  # the question was preceded by a sweep
            return False
        from palace_core.index.disk.outdated import is_outdated

        return any(is_outdated(self.workspace.root, reader, path) for path in paths)

    def _stamp(self, path: str) -> int | None:
        from palace_core.index.disk.sweep import stamp_at

        return stamp_at(f"{self.workspace.root}/{path}")

    def _check_open(self) -> None:
        if self.closed.is_set():
            raise PalaceError("The palace was closed. Open it again.")

    def workers(self) -> "Pool":
        """Return the pool of parser processes, creating it on first use."""
        from palace_core.index.workers.pool import Pool

        with self._guard:
            self._check_open()
            self._pool = self._pool or Pool(str(self.workspace.root))
            self._pool.preparation = self.preparation
            return self._pool

    def _background(self) -> "Refresher":
        from palace_core.index.background import Refresher

        with self._guard:
            self._refresher = self._refresher or Refresher(self._catch_up)
            return self._refresher
