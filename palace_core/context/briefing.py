"""What a session is told when it starts or resumes: who did what, what is known, and what has changed."""

from __future__ import annotations

import time
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from palace_core.clock import ago
from palace_core.context.top_learnings import TopLearnings
from palace_core.errors import StorageError
from palace_core.present.agent_text import describe
from palace_core.present.parts import first_few
from palace_core.text import printable, shorten

if TYPE_CHECKING:
    from palace_core.index.service import Index
    from palace_core.sessions.records import Session
    from palace_core.sessions.sessions import Sessions
    from palace_core.workspace.root import Workspace

_ACTIVITIES = 300  # of each session, the latest
_LIVE = 30 * 60  # seconds since a session last did anything
_VERBS = (("file_edit", "edited"), ("file_read", "read"), ("search", "searched for"))


class _Size(NamedTuple):
    sessions: int
    activities: int
    learned: int
    learnings: int
    changes: int
    width: int


_SHORT = _Size(sessions=2, activities=1, learned=0, learnings=4, changes=5, width=200)
_FULL = _Size(sessions=3, activities=3, learned=2, learnings=6, changes=20, width=280)


def briefing(workspace: Workspace, index: Index, sessions: Sessions, own: str | None, *, short: bool) -> str:
    try:
        with closing(TopLearnings(workspace, index)) as learnings:
            lines = _Briefing(sessions, learnings, _SHORT if short else _FULL).lines(own)
    except StorageError as error:
        lines = [f"Memory cannot be read: {error}"]
    return printable("\n".join(lines).strip())


class _Briefing:
    def __init__(self, sessions: Sessions, learnings: TopLearnings, size: _Size) -> None:
        self._sessions = sessions
        self._learnings = learnings
        self._size = size
        self._told: set[str] = set()

    def lines(self, own: str | None) -> list[str]:
        session = self._sessions.get(own, activities=_ACTIVITIES) if own else None
        lines = self._own(session) if session else []
        others = self._others(session.id if session else None)
        found = self._learnings.top(self._size.learnings + len(self._told))
        top = [learning for learning in found if learning.id not in self._told][: self._size.learnings]
        if not (others or found):
            return [*lines, "There are no earlier sessions or learnings."]
        return [*lines, *others, *_section("Top learnings", describe(top, self._size.width).splitlines())]

    def _own(self, session: Session) -> list[str]:
        changes, most = self._sessions.changes(session.id), self._size.changes
        listed = [f"- {describe(change)}" for change in changes[:most]]
        if len(changes) > most:
            listed.append(f"- also {first_few((change.path for change in changes[most:]), most)}")
        return [
            f"This is {describe(session)}.",
            *self._activities(session),
            *_section("Changed since this session saw it", listed),
        ]

    def _others(self, own: str | None) -> list[str]:
        live: list[list[str]] = []
        past: list[list[str]] = []
        for listed in self._sessions.list(limit=50):
            idle = time.time() - datetime.fromisoformat(listed.last_activity).timestamp()
            group = live if listed.state == "active" and idle < _LIVE else past
            eventful = listed.activity_count or listed.goal or listed.summary
            if listed.id != own and eventful and len(group) < self._size.sessions:
                session = self._sessions.get(listed.id, activities=_ACTIVITIES)
                group.append(
                    [f"- {describe(session)}, {ago(listed.last_activity)}", *self._activities(session)]
                )
        return [
            *_section("Other live sessions", [line for lines in live for line in lines]),
            *_section("Recent sessions", [line for lines in past for line in lines]),
        ]

    def _activities(self, session: Session) -> list[str]:
        """Return lines on a session: its summary, its latest activities of each kind, its learnings."""
        lines = []
        for kind, verb in _VERBS:
            targets = [
                shorten(done.target, 100) for done in reversed(session.activities) if done.kind == kind
            ]
            lines += [f"  {verb} {first_few(dict.fromkeys(targets), 5)}"] if targets else []
        del lines[self._size.activities :]
        if session.summary:
            lines.insert(0, f"  summary: {shorten(session.summary, self._size.width)}")
        if learned := self._size.learned and self._learnings.top(self._size.learned, session.id):
            self._told.update(learning.id for learning in learned)
            lines += [
                "  learned:",
                *(f"  {line}" for line in describe(learned, self._size.width).splitlines()),
            ]
        return lines


def _section(title: str, lines: list[str]) -> list[str]:
    return ["", f"{title}:", *lines] if lines else []
