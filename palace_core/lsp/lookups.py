"""The questions that may first have to link files or read history, asked so that no editor waits for long."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

from palace_core import Palace, PalaceError, Reasons, RouteSummary, Use

T = TypeVar("T")

PATIENCE = 1.0  # seconds that a hover waits
_MOST_REASONS = 3


class Lookups:
    """Runs a palace's slow questions in threads. None means not ready yet; the work goes on."""

    def __init__(self, palace: Palace, routes_changed: Callable[[], None]) -> None:
        self.palace = palace
        self._routes_changed = routes_changed
        self._routes: tuple[RouteSummary, ...] = ()
        self._routes_revision = 0
        self._route_reader = ThreadPoolExecutor(1)
        self._definitions = _Lane[tuple[Use, ...]]()
        self._uses = _Lane[tuple[Use, ...]]()
        self._reasons = _Lane[Reasons]()

    def routes(self) -> tuple[RouteSummary, ...]:
        """Return the routes as last read. If they may have changed, they are read in the background."""
        if (revision := self.palace.revision()) != self._routes_revision:
            self._routes_revision = revision
            self._route_reader.submit(self._read_routes, revision)
        return self._routes

    def definitions(self, path: str, line: int, column: int, wait: float) -> tuple[Use, ...] | None:
        ask = partial(self.palace.definitions_at, path, line, column, refresh=False)
        return self._definitions.answer((self.palace.revision(), ask.args), ask, wait)

    def string_uses(self, path: str, line: int, column: int | None, wait: float) -> tuple[Use, ...] | None:
        ask = partial(self.palace.string_uses_at, path, line, column, refresh=False)
        return self._uses.answer((self.palace.revision(), ask.args), ask, wait)

    def reasons(self, location: str, wait: float) -> Reasons | None:
        def ask() -> Reasons:
            with suppress(PalaceError):  # the line has gone since the last scan
                while True:  # each call waits for a while
                    found = self.palace.reasons(at=location, limit=_MOST_REASONS, refresh=False)
                    if not found.pending:
                        return found
            return Reasons()

        return self._reasons.answer((self.palace.revision(), location), ask, wait)

    def _read_routes(self, revision: int) -> None:
        if revision == self._routes_revision:  # else a later reading is in the queue
            with suppress(PalaceError):  # diagnostics report a broken config
                before, self._routes = self._routes, self.palace.routes(refresh=False, unasked=True).routes
                if self._routes != before:
                    self._routes_changed()


class _Lane(Generic[T]):
    """A thread for one kind of question. Of those that have not started, only the latest is kept."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._latest: tuple[object, Future[T]] | None = None
        self._overdue: Future[T] | None = None

    def answer(self, question: object, work: Callable[[], T], wait: float) -> T | None:
        """Run `work` in the background and return its result, or None if it takes longer than `wait`."""
        with self._lock:
            if self._latest is None or self._latest[0] != question:
                if self._latest:
                    self._latest[1].cancel()
                self._latest = question, self._thread.submit(work)
            future = self._latest[1]
        is_held_up = self._overdue and not self._overdue.done()
        try:
            return future.result(0 if is_held_up and wait <= PATIENCE else wait)
        except (TimeoutError, CancelledError):
            self._overdue = self._overdue if is_held_up else future
            return None
        finally:
            with self._lock:  # a late answer is given once, since a commit can change it without a scan
                if self._latest and self._latest[1] is future and future.done():
                    self._latest = None
