"""`Palace.sessions`: who worked here, what they did, and what changed since they looked."""

import builtins
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import apsw

from palace_core.arguments import optional_count, texts
from palace_core.errors import InputError, PalaceError, StorageError
from palace_core.index.records import SourceFile
from palace_core.learning import SHARED_FOLDER
from palace_core.memory.storage import activity_log
from palace_core.memory.storage.database import LONG_WAIT, SHORT_WAIT
from palace_core.memory.stores import Stores
from palace_core.sessions import seen_files, tables
from palace_core.sessions.process import agent_process
from palace_core.sessions.records import Activity, FileChange, Session
from palace_core.text import storable

T = TypeVar("T")
_BACK_OFF = 1.0  # seconds for which best-effort calls stop trying after one has failed


class Sessions:
    """Wherever a session's id is asked for, a unique prefix is enough.

    The methods that say "best effort" are for agents' tools, which must go on whatever happens to the
    database. They want a whole id, wait less than a tenth of a second for a lock, and never raise.
    """

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._store = stores.store
        self._root = stores.root
        self._path_of = stores.index.path_of
        self._retry_at = 0.0

    def start(self, agent: str | None = "cli", goal: str = "") -> Session:
        """Start a session. With no `agent` it is a person's own, and is named by git's `user.name`."""
        agent = self._own_name() if agent is None else agent
        if not agent.strip():
            raise InputError("The agent's name is empty. Give one, such as claude.")
        with self._store.created().writing() as db:
            return tables.start(db, agent, goal)

    def own(self) -> Session | None:
        """Return the user's own latest active session (started with no agent), or None."""
        active = self.list(active=True)
        name = active and self._own_name()
        return next((session for session in active if session.agent == name), None)

    def end(self, id: str, summary: str = "") -> Session:
        """Mark a session completed and return it. Ending it again changes only the summary."""
        id = self.get(id, activities=0).id
        with self._store.created().writing() as db:
            return tables.end(db, id, summary)

    def set_goal(self, id: str, goal: str) -> Session:
        id = self.get(id, activities=0).id
        with self._store.created().writing() as db:
            db.execute("UPDATE sessions SET goal = ? WHERE id = ?", (activity_log.clipped(goal), id))
            return tables.get(db, id)

    def log(self, id: str, kind: str, target: str, *, outcome: str = "", details: str = "") -> Activity:
        """Record an activity, and the file's version for a read or an edit. An ended session raises."""
        session = self.get(id, activities=0)
        if session.state == "completed":
            raise InputError(f"Session {session.id} has ended. Start another with `palace session start`.")
        if not kind.strip():
            raise InputError("The activity's kind is empty. Give one, such as file_edit or command.")
        version = seen_files.look(self._stores, target) if kind in ("file_read", "file_edit") else None
        with self._store.created().writing() as db:
            if version:
                seen_files.record(db, session.id, version, edited=kind == "file_edit")
            activity_log.log(db, session.id, kind, version.path if version else target, outcome, details)
            return tables.activities(db, session.id, 1)[0]

    def get(self, id: str, *, activities: int | None = None) -> Session:
        """Return a session with all its activities, or only the latest `activities` of them."""
        session = self._read(lambda db: tables.find(db, id, activities), None)
        if session is None:
            raise activity_log.no_such_session(id)
        return session

    def list(self, *, active: bool = False, limit: int | None = 50) -> tuple[Session, ...]:
        """Return the sessions, most recently active first. After a day idle they count as abandoned."""
        limit = optional_count("limit", limit)
        where = f"{tables.STATE} = 'active'" if active else "true"
        return self._read(lambda db: tables.select(db, where, limit), ())

    def recent(self, *, limit: int | None = 200) -> tuple[Activity, ...]:
        """The activities of all sessions, newest first."""
        limit = optional_count("limit", limit)
        return self._read(lambda db: tables.activities(db, None, limit), ())

    def pulse(self, *, hours: float = 24, buckets: int = 48) -> tuple[int, ...]:
        """How many activities fell in each equal part of the last `hours`, oldest first."""
        if hours <= 0 or buckets < 1:
            raise InputError("A pulse needs hours above 0, and at least one bucket.")
        return self._read(lambda db: tables.pulse(db, hours * 3600, buckets), (0,) * buckets)

    def most_edited(self, *, limit: int = 10) -> tuple[tuple[str, int], ...]:
        """Return the most edited paths with their numbers of edits, over all sessions."""
        most = optional_count("limit", limit)
        query = "SELECT target, count(*) FROM activities WHERE kind = 'file_edit' GROUP BY 1"
        return self._read(lambda db: tuple(db.execute(f"{query} ORDER BY 2 DESC, 1 LIMIT ?", (most,))), ())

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
        """Return the session of the agent that started this process, creating it if needed. Best effort.

        `conversation` is the client's own id, where it gives one; without it, this is the process's latest
        session. Call it for each request, since a hook may have ended the last one. With `takeover`, a new
        conversation continues the process's session instead of starting its own, as after `/clear`.
        """
        process = agent_process()
        return self._attempt(lambda db: tables.join(db, agent, process, conversation, takeover), None)

    def leave(self, id: str) -> None:
        """End a session, ignoring storage errors."""
        self._attempt(lambda db: tables.end(db, id, ""), None)

    def note(self, id: str, kind: str, target: str, *, outcome: str = "", details: str = "") -> None:
        """Record an activity. Best effort."""
        self._attempt(lambda db: activity_log.log(db, id, kind, target, outcome, details), None)

    def saw(self, id: str, paths: str | Iterable[str], *, edited: bool = False, log: bool = True) -> None:
        """Remember each file's present version, and with `log` record a read or an edit. Best effort."""
        looked = [seen_files.look(self._stores, path) for path in texts("paths", paths)]

        def write(db: apsw.Connection) -> None:
            for version in filter(None, looked):
                seen_files.record(db, id, version, edited=edited)
                if log:
                    activity_log.log(db, id, "file_edit" if edited else "file_read", version.path, "", "")

        self._attempt(write, None)

    def changes(self, id: str, path: str | None = None) -> tuple[FileChange, ...]:
        """What changed in this worktree, or in one file, since the session saw it. Best effort."""
        seen: Sequence[seen_files.SeenFile]
        seen = self._attempt(
            lambda db: seen_files.seen_by(db, id, self._root, path and self._path_of(path)), (), write=False
        )
        return tuple(filter(None, (seen_files.change(self._stores, earlier) for earlier in seen)))

    def last_seen(self, id: str, path: str) -> SourceFile | None:
        """A file as a session last saw it, with no text if the index had that version. Best effort."""
        seen: Sequence[seen_files.SeenFile]
        seen = self._attempt(lambda db: seen_files.seen_by(db, id, self._root, path), (), write=False)
        for version, _ in seen:
            language, text = version.outline if isinstance(version.outline, list) else ("", "")
            return SourceFile(path, version.sha256 or None, language, text, (), False)
        return None

    def editors(self, path: str, *, besides: str | None = None) -> tuple[Session, ...]:
        """Active sessions, other than `besides`, that edited this file in the last half hour. Best effort."""
        return self._attempt(
            lambda db: seen_files.editors(db, self._root, self._path_of(path), besides), (), write=False
        )

    def watched_files(self) -> tuple[frozenset[str], tuple[str, ...]]:
        """Return the files that have learnings, and the store's own paths, whose change may alter that set.

        A hook compares their stamps, to know when to judge learnings again. Best effort: else both are empty.
        """
        try:
            sources = self._stores.view(refresh=False, wait=SHORT_WAIT).sources
            learnings = [learning for source in sources for learning in source.repository.anchored_paths()]
        except PalaceError:
            return frozenset(), ()
        kept = self._store.paths()
        own = [kept.journal] if kept.journal else [kept.database, f"{kept.database}-wal"]
        anchored = frozenset(
            path for learning in learnings if not learning.retired for path in learning.paths
        )
        return anchored, tuple(map(str, [*own, self._root / SHARED_FOLDER]))

    def untold(self, id: str, keys: Iterable[str]) -> builtins.list[str]:
        """Mark keys as told to a session, and return those that are new to it. Empty on a storage error."""
        keys = builtins.list(keys)
        query = "INSERT OR IGNORE INTO told VALUES (?, ?) RETURNING true"

        def tell(db: apsw.Connection) -> builtins.list[str]:
            return [key for key in keys if db.execute(query, (id, storable(key))).get]

        return self._attempt(tell, []) if keys else []

    def clear_told(self, id: str) -> None:
        """Forget which keys a session was told, for an agent that has lost its context. Best effort."""
        self._attempt(lambda db: db.execute("DELETE FROM told WHERE session = ?", (id,)), None)

    def _own_name(self) -> str:
        from palace_core.git.config import user_name

        return activity_log.clipped(user_name(self._root), activity_log.LONGEST_NAME) or "you"

    def _read(self, query: Callable[[apsw.Connection], T], nothing: T, wait: float = LONG_WAIT) -> T:
        if database := self._store.existing(wait):
            with database.reading(wait) as db:
                return query(db)
        return nothing

    def _attempt(self, action: Callable[[apsw.Connection], T], otherwise: T, *, write: bool = True) -> T:
        if time.monotonic() < self._retry_at:
            return otherwise
        try:
            if write:
                with self._store.created(SHORT_WAIT).writing(SHORT_WAIT, durable=False) as db:
                    return action(db)
            return self._read(action, otherwise, SHORT_WAIT)
        except StorageError:
            self._retry_at = time.monotonic() + _BACK_OFF
        except (PalaceError, UnicodeEncodeError):  # an id that SQLite cannot hold is no session's
            pass
        return otherwise
