"""`Memory`: what the layers above hold."""

import contextlib
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.errors import NotFoundError
from palace_core.memory.storage.traces import Traces
from palace_core.record import replace

if TYPE_CHECKING:
    from palace_core.index.service import Index, Progress
    from palace_core.memory.corridors import Corridors
    from palace_core.memory.learnings import Learnings
    from palace_core.memory.recall.by_text import Filters
    from palace_core.memory.records import Learning
    from palace_core.memory.storage.library import Library
    from palace_core.search.engine import Filters as SearchFilters
    from palace_core.search.lookup import SymbolReport
    from palace_core.search.records import SearchResult
    from palace_core.sessions.sessions import Sessions
    from palace_core.workspace.root import Workspace

_BESIDE_A_SYMBOL = 20


class Memory:
    """One workspace's memory. Safe to call from threads; it opens nothing until it is asked something."""

    def __init__(
        self,
        workspace: "Workspace",
        index: "Index",
        max_wait: float | None = None,
        progress: "Progress | None" = None,
    ) -> None:
        self._arguments = workspace, index, max_wait, progress
        self._traces = Traces(workspace.root)
        self._lock = threading.Lock()
        self._opened: Library | None = None

    @property
    def _library(self) -> "Library":
        from palace_core.memory.storage.library import Library

        with self._lock:
            self._opened = self._opened or Library(*self._arguments)
            return self._opened

    @cached_property
    def learnings(self) -> "Learnings":
        from palace_core.memory.learnings import Learnings

        return Learnings(self._library)

    @cached_property
    def sessions(self) -> "Sessions":
        from palace_core.sessions.sessions import Sessions

        return Sessions(self._library)

    @cached_property
    def corridors(self) -> "Corridors":
        from palace_core.memory.corridors import Corridors

        return Corridors(self._library)

    def learn(
        self,
        content: str,
        anchors: Sequence[str],
        confidence: float,
        kind: str,
        scope: str | None,
        path: str | None,
        author: str | None,
        session: str | None,
    ) -> "Learning":
        from palace_core.memory.recording import record

        if session is not None:
            known = self.sessions.get(session, activities=0)
            session, author = known.id, author or known.agent
        return record(self._library, content, anchors, confidence, kind, scope, path, author, session)

    def recall(
        self, query: str, filters: "Filters", limit: int | None, refresh: bool
    ) -> tuple["Learning", ...]:
        from palace_core.memory.recall.by_text import recall

        if filters.origin is not None:
            self._library.check_origin(filters.origin)
        if filters.session:
            with contextlib.suppress(NotFoundError):  # a learning outlives its session
                filters = filters._replace(session=self.sessions.get(filters.session, activities=0).id)
        return recall(self._library.view(personal=True, linked=True, refresh=refresh), query, filters, limit)

    def with_linked(
        self, result: "SearchResult", filters: "SearchFilters", limit: int, refresh: bool
    ) -> "SearchResult":
        """A search's result, with the hits of linked workspaces among its own."""
        from palace_core.memory.across import with_linked

        return with_linked(self._library, result, filters, limit, refresh)

    def beside_hits(self, result: "SearchResult", *, linked: bool) -> "SearchResult":
        if not self._traces.exist():
            return result
        passages = [(hit.path, hit.line_start, hit.line_end) for hit in result.hits if hit.origin is None]
        return replace(result, learnings=self.learnings.relevant(result.query, passages, linked=linked))

    def beside_symbol(self, report: "SymbolReport") -> "SymbolReport":
        if not self._traces.exist():
            return report
        places = [(one.symbol.path, one.symbol.qualified) for one in report.definitions]
        found = {
            learning.id: learning
            for path, symbol in ([(report.path, None)] if report.path else dict.fromkeys(places))
            for learning in self.learnings.about(path, symbol=symbol, limit=_BESIDE_A_SYMBOL, refresh=False)
        }
        return replace(report, learnings=tuple(found.values())[:_BESIDE_A_SYMBOL])

    def notices(self) -> tuple[str, ...]:
        return self._opened.take_notices() if self._opened else ()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
