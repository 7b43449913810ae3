"""`Sources`, the services that a pack is made from, and `Lead`, a place in the code to show."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from palace_core.index.reader import Reader
from palace_core.index.records import SourceFile
from palace_core.index.service import Index
from palace_core.memory.service import Memory
from palace_core.reasons.service import Historian
from palace_core.search.records import SearchResult
from palace_core.workspace.root import Workspace

T = TypeVar("T")

LINES_AROUND = 4  # shown on each side of a line that is outside any function


class Lead(NamedTuple):
    """A line that a pack should show, with the first and last of the related lines around it."""

    path: str
    line: int
    first: int
    last: int
    reason: str = ""

    @classmethod
    def near(cls, path: str, line: int, reason: str) -> "Lead":
        """Return a lead to one line, with a few lines on each side."""
        return cls(path, line, line - LINES_AROUND, line + LINES_AROUND, reason)


class Sources:
    """The services for making one pack. `search` takes the arguments of `Palace.search`."""

    def __init__(
        self,
        workspace: Workspace,
        index: Index,
        memory: Memory,
        historian: Historian,
        search: Callable[..., SearchResult],
    ) -> None:
        self.workspace = workspace
        self.index = index
        self.memory = memory
        self.historian = historian
        self.search = search
        self._files: dict[str, SourceFile | None] = {}

    def file(self, path: str) -> SourceFile | None:
        """A file as it is on disk, if the index would hold it."""
        if path not in self._files:
            found = self.index.current(path)
            self._files[path] = None if found is None or found.skipped else found
        return self._files[path]

    def read(self, question: Callable[[Reader], T]) -> T:
        return self.index.answer(question, lambda _: (), refresh=False)[0]
