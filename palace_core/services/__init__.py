"""What stands behind `Palace`: one workspace's services, and the answers that need several of them.

`search`, `references`, `reasons`, `scans` and `playbooks` each put one family of answers together. They take
arguments that `Palace` has checked, and are imported only when they are needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from palace_core.index.service import Index
from palace_core.search.meaning.model import Model, ModelUse
from palace_core.workspace.root import Workspace

if TYPE_CHECKING:
    from palace_core.graph.service import Graph
    from palace_core.index.catalog import Catalog
    from palace_core.index.reader import Reader
    from palace_core.index.records import IndexState, Symbol
    from palace_core.index.service import Progress
    from palace_core.memory.service import Memory
    from palace_core.reasons.service import Historian
    from palace_core.review.service import Reviewer
    from palace_core.search.engine import Engine
    from palace_core.sessions.sessions import Sessions

T = TypeVar("T")


class BackgroundWork(Protocol):
    def start(self) -> None: ...

    def close(self) -> None: ...


class Services:
    """The index, and the other services of a workspace, which are each made on first use."""

    def __init__(self, root: Path, max_wait: float | None, progress: Progress | None, use: ModelUse) -> None:
        self.workspace = Workspace(root)
        self.start_folder = root
        """The folder from which the root was found."""
        self.progress = progress
        self.index = Index(self.workspace, max_wait)
        self.model = Model(self.index, use, progress, waits=max_wait is None)
        self.background: dict[str, BackgroundWork] = {}
        self._max_wait = max_wait

    @cached_property
    def engine(self) -> Engine:
        from palace_core.search.engine import Engine

        return Engine(self.workspace)

    @cached_property
    def memory(self) -> Memory:
        from palace_core.memory.service import Memory

        made = Memory(self.workspace, self.index, self._max_wait, self.progress, self.model)
        return self._first("memory", made)

    @cached_property
    def reviewer(self) -> Reviewer:
        from palace_core.review.service import Reviewer

        return Reviewer(self.index, self.progress)

    @cached_property
    def historian(self) -> Historian:
        from palace_core.reasons.service import Historian

        def find(location: str) -> tuple[str | None, Sequence[Symbol]]:
            from palace_core.services.references import subject_at

            return subject_at(self, location)

        return self._first("historian", Historian(self.index, self._max_wait, self.progress, find))

    @cached_property
    def sessions(self) -> Sessions:
        from palace_core.sessions.sessions import Sessions

        return Sessions(self.memory.stores)

    def graph(self, reader: Reader) -> Graph:
        from palace_core.graph.service import Graph

        return Graph(self.index, reader, self.progress)

    def answer(
        self, question: Callable[[Reader], T], cited_paths: Callable[[T], Iterable[str]], refresh: bool
    ) -> tuple[T, IndexState]:
        """Return the answer and the index's state. The question is asked again if a cited file changed."""
        return self.index.answer(question, cited_paths, refresh, self.progress)

    def read(self, refresh: bool, question: Callable[[Reader], T]) -> T:
        return self.answer(question, lambda _: (), refresh)[0]

    def read_graph(self, refresh: bool, question: Callable[[Graph], T]) -> T:
        return self.read(refresh, lambda reader: question(self.graph(reader)))

    def read_catalog(self, refresh: bool, question: Callable[[Catalog], T]) -> T:
        from palace_core.index.catalog import Catalog

        return self.read(refresh, lambda reader: question(Catalog(self.workspace, reader)))

    def ignored_folder_warning(self) -> tuple[str, ...]:
        """Return a warning if git ignores the folder in which the user is, and otherwise nothing."""
        from palace_core.index.disk.listing import ignored_start

        return tuple(ignored_start(self.workspace.root, self.start_folder))

    def run_in_background(self, name: str, work: BackgroundWork) -> None:
        """Start some work that lasts until `close`, unless work of this name has been started already."""
        if self.background.setdefault(name, work) is work:
            work.start()

    def take_notices(self) -> tuple[str, ...]:
        return *self.model.take_notices(), *(self.memory.notices() if "memory" in vars(self) else ())

    def close(self) -> None:
        self.index.close()
        if "historian" in vars(self):
            self.historian.close()
        self.model.close()
        for work in list(self.background.values()):
            work.close()
        if "memory" in vars(self):
            self.memory.close()

    def _first(self, name: str, made: T) -> T:
        """Return the first service that was made for a property. From Python 3.12, threads may race to it."""
        first: T = vars(self).setdefault(name, made)
        return first
