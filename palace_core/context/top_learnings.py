"""Recalling learnings where no scan may start, as in a hook."""

from palace_core.index.service import Index
from palace_core.learning import Learning
from palace_core.memory.recall.by_text import RecallFilters, recall
from palace_core.memory.storage.database import SHORT_WAIT
from palace_core.memory.stores import Stores
from palace_core.workspace.root import Workspace


class TopLearnings:
    """This workspace's learnings, judged by the files on disk. If memory is locked, there are none."""

    def __init__(self, workspace: Workspace, index: Index) -> None:
        self._stores = Stores(workspace, index, max_wait=None, progress=None)
        self._view = self._stores.view(lenient=True, refresh=False, wait=SHORT_WAIT)

    def top(self, limit: int, session: str | None = None) -> tuple[Learning, ...]:
        """Return the most trusted learnings, newest first among equals; with `session`, only its own."""
        return recall(self._view, "", RecallFilters(session=session), limit)

    def close(self) -> None:
        self._stores.close()
