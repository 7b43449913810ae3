"""`ClientSession`: the palace and the session that a client's calls use."""

import contextlib
import os
import threading
from collections.abc import Iterable

from palace_core import IndexState, Palace, describe
from palace_core.errors import PalaceError, WorkspaceError
from palace_core.text import plural

_MAX_WAIT = 2.0  # seconds that an answer waits for a scan
_UNNAMED = "agent"


class ClientSession:
    """Without a workspace the server still runs, so that its tools can tell the model what is wrong."""

    def __init__(self, root: str | None) -> None:
        self.agent = _UNNAMED
        self._warming: threading.Thread | None = None
        self._session: str | None = None
        self._palace: Palace | None = None
        self._refusal = ""
        try:
            if root is None:
                root = str(Palace.discover(os.environ.get("CLAUDE_PROJECT_DIR") or None).root)
            self._palace = Palace.open(root, max_wait=_MAX_WAIT)
        except WorkspaceError as error:
            self._refusal = str(error)

    @property
    def palace(self) -> Palace:
        if self._palace is None:
            raise WorkspaceError(
                f"Mind Palace has no workspace: {self._refusal} The user has to start this server as "
                "`palace serve --root /path/to/project`, or run `palace connect` in the project."
            )
        return self._palace

    def name_agent(self, client: str) -> None:
        """Name the agent after its client, unless it has a name."""
        if self.agent == _UNNAMED and client.strip():
            self.agent = client

    def warm_up(self) -> None:
        """Start indexing, once, so that the first question does not have to."""

        def refresh() -> None:
            with contextlib.suppress(PalaceError):  # the first call meets the same error, and reports it
                self.palace.refresh()

        if self._warming is None:
            self._warming = threading.Thread(target=refresh, name="palace-warm-up", daemon=True)
            self._warming.start()

    def session(self) -> str | None:
        """The session's id, or None while memory cannot be written. A hook may have begun another."""
        found = self.palace.sessions.current(self.agent)
        self._session = found.id if found else self._session
        return found.id if found else None

    def log(self, kind: str, target: str, outcome: str = "") -> None:
        if session := self.session():
            self.palace.sessions.note(session, kind, target, outcome=outcome)

    def saw(self, paths: Iterable[str]) -> list[str]:
        """Record that the agent read these files. Gives a line for each that changed since it last did."""
        session, sessions, paths = self.session(), self.palace.sessions, list(dict.fromkeys(paths))
        if session is None:
            return []
        changes = [change for path in paths for change in sessions.changes(session, path)]
        sessions.saw(session, paths)
        return [f"Changed since this session saw it: {describe(change)}" for change in changes]

    def saw_quietly(self, paths: Iterable[str]) -> None:
        """Like `saw`, for a reply with no room for changes: those are left for a later one to report."""
        if session := self.session():
            sessions = self.palace.sessions
            unchanged = [path for path in dict.fromkeys(paths) if not sessions.changes(session, path)]
            sessions.saw(session, unchanged, log=False)

    def progress(self, state: IndexState) -> list[str]:
        """A line saying how much of the repository an answer covers, unless that is all of it."""
        if state.complete:
            return []
        done = plural(len(self.palace.files(refresh=False)), "file")
        pending = f", {state.pending:,} to go" if state.pending else ""
        return [f"Still indexing ({done} done{pending}), so this may be incomplete. Ask again soon."]

    def current_progress(self) -> list[str]:
        """`progress`, for when something was not found: it may only not be indexed yet."""
        with contextlib.suppress(PalaceError):
            return self.progress(self.palace.search("", refresh=False).index)
        return []

    def notices(self) -> list[str]:
        return [f"Note: {notice}" for notice in self._palace.notices()] if self._palace else []

    def close(self) -> None:
        if self._palace:
            if self._session:
                self._palace.sessions.leave(self._session)
            self._palace.close()
