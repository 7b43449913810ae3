"""`ClientSession`: the palace and the session that one call uses."""

import contextlib
from collections.abc import Iterable

from palace_core import IndexState, Palace, describe
from palace_core.errors import PalaceError
from palace_core.frontend import index_state, indexed_file_count
from palace_core.text import plural


class ClientSession:
    def __init__(self, palace: Palace, agent: str, conversation: str, *, is_subagent: bool) -> None:
        self.palace = palace
        self.agent = agent
        self.heading = ""  # the reply's first line, if it has to name its checkout
        self.joined: str | None = None
        self._conversation = conversation or None
        self._is_subagent = is_subagent

    def session(self) -> str | None:
        """Return the session's id, or None while memory cannot be written."""
        if self.joined is None:
            found = self.palace.sessions.current(self.agent, conversation=self._conversation)
            self.joined = found.id if found else None
        return self.joined

    def set_goal(self, goal: str, *, replace: bool) -> None:
        """Set the session's goal, unless a subagent asks: its task is not the whole session's goal."""
        if goal.strip() and not self._is_subagent and (session := self.session()):
            sessions = self.palace.sessions
            if replace or not sessions.get(session, activities=0).goal:
                sessions.set_goal(session, goal)

    def log(self, kind: str, target: str, outcome: str = "") -> None:
        if session := self.session():
            self.palace.sessions.note(session, kind, target, outcome=outcome)

    def saw(self, paths: Iterable[str]) -> list[str]:
        """Record that the agent read these files. Return a line for each changed since its last read."""
        session, sessions, paths = self.session(), self.palace.sessions, list(dict.fromkeys(paths))
        if session is None:
            return []
        changes = [change for path in paths for change in sessions.changes(session, path)]
        changed = {change.path for change in changes}  # a subagent leaves these for its parent to hear of
        sessions.saw(session, [path for path in paths if not (self._is_subagent and path in changed)])
        return [f"Changed since this session saw it: {describe(change)}" for change in changes]

    def saw_quietly(self, paths: Iterable[str]) -> None:
        """Record these files as read, and leave their changes for a later reply to report."""
        if session := self.session():
            sessions = self.palace.sessions
            unchanged = [path for path in dict.fromkeys(paths) if not sessions.changes(session, path)]
            sessions.saw(session, unchanged, log=False)

    def progress(self, state: IndexState) -> list[str]:
        """Return a line saying how much of the repository an answer covers, unless that is all of it."""
        if state.complete:
            return []
        done = plural(indexed_file_count(self.palace), "file")
        pending = f", {state.pending:,} to go" if state.pending else ""
        return [f"Still indexing ({done} done{pending}), so this may be incomplete. Ask again soon."]

    def current_progress(self) -> list[str]:
        """Return the line on indexing progress for the index's current state; none if it is complete."""
        with contextlib.suppress(PalaceError):
            return self.progress(index_state(self.palace))
        return []

    def notices(self) -> list[str]:
        return [] if self._is_subagent else [f"Note: {notice}" for notice in self.palace.notices()]
