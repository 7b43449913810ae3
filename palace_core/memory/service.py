"""`Memory`, which adds learnings to reports. It imports the rest of its package only when needed."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.memory.file_names import any_exist
from palace_core.record import replace

if TYPE_CHECKING:
    from palace_core.graph.records import ImpactReport, SymbolReport
    from palace_core.index.service import Index, Progress
    from palace_core.learning import Learning
    from palace_core.memory.corridors import Corridors
    from palace_core.memory.learnings import Learnings
    from palace_core.memory.stores import Stores
    from palace_core.search.engine import Filters
    from palace_core.search.meaning.model import Model
    from palace_core.search.records import SearchResult
    from palace_core.workspace.root import Workspace

_BESIDE_A_SYMBOL = 20
_MOST_PLACES = 200


class Memory:
    """One workspace's memory. Safe to call from threads; it opens nothing until it is asked something."""

    def __init__(
        self,
        workspace: "Workspace",
        index: "Index",
        max_wait: float | None = None,
        progress: "Progress | None" = None,
        model: "Model | None" = None,
    ) -> None:
        self._arguments = workspace, index, max_wait, progress, model
        self._root = workspace.root
        self._lock = threading.Lock()
        self._opened: Stores | None = None

    @property
    def stores(self) -> "Stores":
        from palace_core.memory.stores import Stores

        with self._lock:
            self._opened = self._opened or Stores(*self._arguments)
            return self._opened

    @cached_property
    def learnings(self) -> "Learnings":
        from palace_core.memory.learnings import Learnings

        return Learnings(self.stores)

    @cached_property
    def corridors(self) -> "Corridors":
        from palace_core.memory.corridors import Corridors

        return Corridors(self.stores)

    def with_linked(
        self, result: "SearchResult", filters: "Filters", limit: int, refresh: bool
    ) -> "SearchResult":
        """Returns a search's result, with the hits of linked workspaces among its own."""
        from palace_core.memory.corridors import with_linked

        return with_linked(self.stores, result, filters, limit, refresh)

    def beside_hits(self, result: "SearchResult", *, linked: bool) -> "SearchResult":
        if not any_exist(self._root):
            return result
        passages = [(hit.path, hit.line_start, hit.line_end) for hit in result.hits if hit.origin is None]
        learnings = self.learnings.relevant(result.query, passages, linked=linked, meaning=result.meaning)
        return replace(result, learnings=learnings)

    def beside_symbol(self, report: "SymbolReport") -> "SymbolReport":
        if not any_exist(self._root):
            return report
        places = [(found.symbol.path, found.symbol.qualified) for found in report.definitions]
        return replace(report, learnings=self._about([(report.path, None)] if report.path else places))

    def beside_impact(self, report: "ImpactReport") -> "ImpactReport":
        """Returns the report with the learnings on the changed symbols, then those on their callers."""
        if not any_exist(self._root):
            return report
        places = [(symbol.path, symbol.qualified) for symbol in report.symbols]
        places += [(caller.path, caller.symbol) for caller in report.callers if caller.symbol]
        return replace(report, learnings=self._about(places[:_MOST_PLACES]))

    def _about(self, places: Sequence[tuple[str, str | None]]) -> "tuple[Learning, ...]":
        found = {
            learning.id: learning
            for path, symbol in dict.fromkeys(places)
            for learning in self.learnings.about(path, symbol=symbol, limit=_BESIDE_A_SYMBOL, refresh=False)
        }
        return tuple(found.values())[:_BESIDE_A_SYMBOL]

    def notices(self) -> tuple[str, ...]:
        return self._opened.take_notices() if self._opened else ()

    def close(self) -> None:
        if self._opened:
            self._opened.close()
