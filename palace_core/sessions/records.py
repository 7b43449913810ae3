"""Sessions as callers see them. Times are ISO 8601 in UTC, such as `2026-01-31T09:30:00Z`."""

from typing import Literal

from palace_core.record import Record

SessionState = Literal["active", "completed", "abandoned"]


class Activity(Record):
    """One thing that a session did."""

    id: str
    session: str
    agent: str
    kind: str
    """`search`, `file_read`, `file_edit`, `learning`, `command`, or any word of the caller's."""
    target: str
    outcome: str
    details: str
    at: str


class Session(Record):
    """One stretch of work by an agent or a person."""

    id: str
    agent: str
    goal: str
    state: SessionState
    summary: str
    started_at: str
    last_activity: str
    activity_count: int
    activities: tuple[Activity, ...] = ()
    """Oldest first. Only `Sessions.get` fills them in."""


class FileChange(Record):
    """How a file differs from the version that a session last saw. The tuples hold symbol names."""

    path: str
    deleted: bool
    changed: tuple[str, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]
    editors: tuple[Session, ...]
    """Other live sessions that have edited it since."""
