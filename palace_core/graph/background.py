"""Keeping the graph linked for a long-lived process, without taking time from its searches or keystrokes."""

from palace_core.graph.edges import EVERY_WORD
from palace_core.graph.linking import LINK_TASK, PROGRESS_TASK, batches_to_link
from palace_core.index.idle_work import IdleWork
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Index, Progress

MOST_IN_BACKGROUND = 10_000  # files of code; a larger tree is linked by questions, or by `scan --graph`

_UPDATE_TASK = "palace_core.graph.tasks:update_in_worker"
_WORTH_SHOWING = 20  # files


class BackgroundLinker(IdleWork):
    """The worker reads the index and writes the graph itself, so this process only passes paths to it."""

    def __init__(self, index: Index, progress: Progress | None) -> None:
        super().__init__(index, "graph")
        self._progress = progress

    def work(self) -> None:
        [updated] = self._pool.call(_UPDATE_TASK, [(self._root, MOST_IN_BACKGROUND)], long=True)
        generation, pending = updated or (0, [])
        requests = [(path, frozenset({EVERY_WORD})) for path, _ in pending]
        done = 0
        try:
            for batch in batches_to_link(requests, [size for _, size in pending]):
                self._report(done, len(requests))
                if self._pool.call(LINK_TASK, [(self._root, generation, batch)], long=True) == [False]:
                    return  # the index has changed, and the next round starts from there
                done += len(batch)
        finally:
            self._report(len(requests), len(requests))

    def _report(self, done: int, total: int) -> None:
        if self._progress and total >= _WORTH_SHOWING and not self._index.closed.is_set():
            self._progress(ScanProgress(done, total, task=PROGRESS_TASK))
