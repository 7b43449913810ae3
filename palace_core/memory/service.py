"""`Memory`: what the layers above hold."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from palace_core.memory.entries import DEFAULT_CONFIDENCE
from palace_core.memory.library import Library

if TYPE_CHECKING:
    from palace_core.index.service import Index
    from palace_core.memory.corridors import Corridors
    from palace_core.memory.learnings import Learnings
    from palace_core.memory.records import Learning
    from palace_core.memory.sessions import Sessions
    from palace_core.workspace.root import Workspace


class Memory:
    """One workspace's memory. Safe to call from threads; it opens nothing until it is asked something."""

    def __init__(self, workspace: "Workspace", index: "Index") -> None:
        self._library = Library(workspace, index)

    @cached_property
    def learnings(self) -> "Learnings":
        from palace_core.memory.learnings import Learnings

        return Learnings(self._library)

    @cached_property
    def sessions(self) -> "Sessions":
        from palace_core.memory.sessions import Sessions

        return Sessions(self._library)

    @cached_property
    def corridors(self) -> "Corridors":
        from palace_core.memory.corridors import Corridors

        return Corridors(self._library)

    def learn(
        self,
        content: str,
        *,
        anchors: Sequence[str] = (),
        confidence: float = DEFAULT_CONFIDENCE,
        kind: str = "learning",
        scope: str | None = None,
        path: str | None = None,
        author: str | None = None,
        session: str | None = None,
    ) -> "Learning":
        """Record a learning. Once this returns, it is on disk.

        An anchor is `path`, `path:LINE`, `path::Symbol` or a symbol's name. Without any, file names and
        identifiers in the text anchor it. `path` names the room or file of those scopes. The author is
        by default the session's agent, else git's `user.name`. Saying the same thing again returns the
        earlier learning, with `repeated` set and any new explicit anchors added.
        """
        from palace_core.memory.recording import record

        if session is not None:
            known = self.sessions.get(session, activities=0)
            session, author = known.id, author or known.agent
        return record(self._library, content, anchors, confidence, kind, scope, path, author, session)

    def recall(
        self,
        query: str = "",
        *,
        at: str | None = None,
        verdict: str | None = None,
        kind: str | None = None,
        room: str | None = None,
        author: str | None = None,
        origin: str | None = None,
        session: str | None = None,
        limit: int | None = 10,
        everything: bool = False,
    ) -> tuple["Learning", ...]:
        """Learnings from here, the personal store and linked workspaces, best first.

        The keywords narrow the result; `at` is an anchor or a folder, and `origin` is as in `Learning`.
        Orphaned learnings come only when `verdict` asks for them, or with `everything`, which also adds
        the retired.
        """
        from palace_core.memory.recall import Filters, recall

        filters = Filters(at, verdict, kind, room, author, origin, session, everything)
        return recall(self._library.view(personal=True, linked=True), query, filters, limit)

    def notices(self) -> tuple[str, ...]:
        """What people should be told since this was last asked, a line each.

        For example that memory was restored or imported, or that a shared file, a link or the database is
        broken. Ask after an operation. A standing problem is given once for each `Memory`.
        """
        return self._library.take_notices()

    def close(self) -> None:
        self._library.close()
