"""`Palace.sessions`: who worked here, what they did, and what changed behind their backs."""

import builtins
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import apsw

from palace_core.errors import InputError, PalaceError, StorageError
from palace_core.memory.entries import checked_limit
from palace_core.memory.storage.database import HURRIED
from palace_core.memory.storage.library import Library
from palace_core.sessions import seen_files as sightings, tables as rows
from palace_core.sessions.process import agent_process
from palace_core.sessions.records import Activity, FileChange, Session

T = TypeVar("T")
_REST = 1.0  # seconds for which best-effort calls stop trying after one has failed


class Sessions:
    """Wherever a session's id is asked for, a unique prefix is enough.

    The methods that say "best effort" are for agents' tools, which must go on whatever happens to the
    database. They want a whole id, wait less than a tenth of a second for a lock, and never raise.
    """

    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = library.store
        self._resting_until = 0.0

    def start(self, agent: str = "cli", goal: str = "") -> Session:
        if not agent.strip():
            raise InputError("The agent's name is empty. Give one, such as claude.")
        with self._store.created().writing() as db:
            return rows.start(db, agent, goal)

    def end(self, id: str, summary: str = "") -> Session:
        """Mark it completed. Ending it again changes only the summary."""
        id = self.get(id, activities=0).id
        with self._store.created().writing() as db:
            return rows.end(db, id, summary)

    def set_goal(self, id: str, goal: str) -> Session:
        id = self.get(id, activities=0).id
        with self._store.created().writing() as db:
            return rows.set_goal(db, id, goal)

    def log(self, id: str, kind: str, target: str, *, outcome: str = "", details: str = "") -> Activity:
        """Record an activity, unless the session has ended. A `file_read` or `file_edit` counts as `saw`."""
        session = self.get(id, activities=0)
        if session.state == "completed":
            raise InputError(f"Session {session.id} has ended. Start another with `palace session start`.")
        if not kind.strip():
            raise InputError("The activity's kind is empty. Give one, such as file_edit or command.")
        sight = sightings.look(self._library, target) if kind in ("file_read", "file_edit") else None
        with self._store.created().writing() as db:
            if sight:
                sightings.record(db, session.id, sight, edited=kind == "file_edit")
            rows.log(db, session.id, kind, sight.path if sight else target, outcome, details)
            return rows.activities(db, session.id, 1)[0]

    def get(self, id: str, *, activities: int | None = None) -> Session:
        """A session with its activities: all of them, or the latest so many."""
        session = self._read(lambda db: rows.find(db, id, activities), None)
        if session is None:
            raise rows.unknown(id)
        return session

    def list(self, *, active: bool = False, limit: int | None = 50) -> tuple[Session, ...]:
        """The most recently active first. One that has been idle for a day reads as abandoned."""
        checked_limit(limit)
        return self._read(lambda db: rows.latest(db, active=active, limit=limit), ())

    def recent(self, *, limit: int | None = 200) -> tuple[Activity, ...]:
        """The activities of all sessions, newest first."""
        checked_limit(limit)
        return self._read(lambda db: rows.activities(db, None, limit), ())

    def pulse(self, *, hours: float = 24, buckets: int = 48) -> tuple[int, ...]:
        """How many activities fell in each equal part of the last `hours`, oldest first."""
        if hours <= 0 or buckets < 1:
            raise InputError("A pulse needs some hours and at least one bucket.")
        return self._read(lambda db: rows.pulse(db, hours * 3600, buckets), (0,) * buckets)

    def most_edited(self, *, limit: int = 10) -> tuple[tuple[str, int], ...]:
        """Paths with their numbers of edits, over all sessions."""
        checked_limit(limit)
        return self._read(lambda db: rows.most_edited(db, limit), ())

    def token(self) -> object:
        """A value to poll: it changes when any process writes to this workspace's memory."""
        try:
            database = self._store.existing()
            return database and database.token()
        except StorageError as error:
            return str(error)

    def current(
        self, agent: str, *, conversation: str | None = None, takeover: bool = False
    ) -> Session | None:
        """The session of the agent process above this one, started if need be. Best effort.

        A hook passes the client's own id as `conversation`; a server has none, and gets the process's latest
        session. Call it for each request, since a hook may have ended the last one. With `takeover`, a new
        conversation continues the process's session instead of starting its own, as after `/clear`.
        """
        process = agent_process()
        return self._attempt(lambda db: rows.join(db, agent, process, conversation, takeover), None)

    def leave(self, id: str) -> None:
        """`end`, as best effort."""
        self._attempt(lambda db: rows.end(db, id, ""), None)

    def note(self, id: str, kind: str, target: str, *, outcome: str = "", details: str = "") -> None:
        """Record an activity. Best effort."""
        self._attempt(lambda db: rows.log(db, id, kind, target, outcome, details), None)

    def saw(self, id: str, paths: str | Iterable[str], *, edited: bool = False, log: bool = True) -> None:
        """Remember each file's present version, and with `log` record a read or an edit. Best effort."""
        looked = [
            sightings.look(self._library, path) for path in ([paths] if isinstance(paths, str) else paths)
        ]

        def write(db: apsw.Connection) -> None:
            for sight in filter(None, looked):
                sightings.record(db, id, sight, edited=edited)
                if log:
                    rows.log(db, id, "file_edit" if edited else "file_read", sight.path, "", "")

        self._attempt(write, None)

    def changes(self, id: str, path: str | None = None) -> tuple[FileChange, ...]:
        """What changed in this worktree, or in one file, since the session saw it. Best effort."""
        root = self._library.root
        seen: builtins.list[sightings.Seen] = self._attempt(
            lambda db: sightings.seen_by(db, id, root, path), [], write=False
        )
        return tuple(filter(None, (sightings.change(self._library, earlier) for earlier in seen)))

    def editors(self, path: str, *, besides: str | None = None) -> tuple[Session, ...]:
        """Active sessions, other than `besides`, that edited this file in the last half hour. Best effort."""
        return self._attempt(
            lambda db: sightings.editors(db, self._library.root, path, besides), (), write=False
        )

    def untold(self, id: str, keys: Iterable[str]) -> builtins.list[str]:
        """The keys that this session has not had before, which now count as told. Best effort: else none."""
        keys = builtins.list(keys)
        return self._attempt(lambda db: rows.tell(db, id, keys), []) if keys else []

    def clear_told(self, id: str) -> None:
        """Start `untold` afresh, for an agent that has lost its context. Best effort."""
        self._attempt(lambda db: rows.clear_told(db, id), None)

    def _read(self, query: Callable[[apsw.Connection], T], nothing: T) -> T:
        if database := self._store.existing():
            with database.reading() as db:
                return query(db)
        return nothing

    def _attempt(self, action: Callable[[apsw.Connection], T], otherwise: T, *, write: bool = True) -> T:
        if time.monotonic() < self._resting_until:
            return otherwise
        try:
            if database := self._store.created(HURRIED) if write else self._store.existing(HURRIED):
                with database.writing(HURRIED, durable=False) if write else database.reading(HURRIED) as db:
                    return action(db)
        except StorageError:
            self._resting_until = time.monotonic() + _REST
        except PalaceError:
            pass
        return otherwise
