"""The tables of sessions and their activities. The caller holds the transaction."""

from typing import Any

import apsw

from palace_core import clock
from palace_core.memory.storage.activity_log import LONGEST_NAME, clipped, find_session, no_such_session
from palace_core.record import replace
from palace_core.secrets import mask
from palace_core.sessions.records import Activity, Session

_ABANDONED_AFTER = 24 * 3600
_FILES_KEPT = 30 * 24 * 3600  # for a session that is resumed

STATE = "CASE WHEN state = 'active' AND last_activity < :idle THEN 'abandoned' ELSE state END"
_SESSIONS = f"""
    SELECT id, agent, goal, {STATE}, summary, started_at, last_activity,
           (SELECT count(*) FROM activities WHERE session = sessions.id)
    FROM sessions
"""


def select(
    db: apsw.Connection, where: str, limit: int | None = None, **values: object
) -> tuple[Session, ...]:
    query = f"{_SESSIONS} WHERE {where} ORDER BY last_activity DESC, rowid DESC LIMIT :limit"
    values |= {"idle": clock.iso(clock.now() - _ABANDONED_AFTER), "limit": -1 if limit is None else limit}
    return tuple(Session(*_masked(row)) for row in db.execute(query, values))


def _masked(row: tuple[Any, ...]) -> list[Any]:
    """Return a row's values with secrets masked, since an older release stored more of them."""
    return [mask(value) if isinstance(value, str) else value for value in row]


def get(db: apsw.Connection, identifier: str) -> Session:
    for session in select(db, "id = :id", id=identifier):
        return session
    raise no_such_session(identifier)


def find(db: apsw.Connection, given: str, count: int | None) -> Session | None:
    found = find_session(db, given)
    return found and replace(get(db, found[0]), activities=activities(db, found[0], count)[::-1])


def start(db: apsw.Connection, agent: str, goal: str, process: str | None = None) -> Session:
    identifier, now = clock.new_id(), clock.timestamp()
    db.execute(
        "INSERT INTO sessions VALUES (?, ?, ?, 'active', '', ?, ?, ?, NULL)",
        (identifier, clipped(agent, LONGEST_NAME), clipped(goal), now, now, process),
    )
    _prune(db)
    return get(db, identifier)


def join(db: apsw.Connection, agent: str, process: str, conversation: str | None, takeover: bool) -> Session:
    """Return the session of this agent process or conversation, marked active. Start one if there is none."""
    conversation = clipped(conversation) if conversation else None
    free = "true" if takeover or not conversation else "conversation IS NULL"
    known = select(db, f"process = :process AND {STATE} = 'active' AND {free}", 1, process=process)
    if conversation:
        earlier = select(db, "conversation = :conversation", 1, conversation=conversation)
        if earlier and known and known[0].id != earlier[0].id:
            # The server of a resumed conversation started a session before the hook could. End that one.
            end(db, known[0].id, "")
        known = earlier or known
    identifier = known[0].id if known else start(db, agent, "", process).id
    db.execute(
        "UPDATE sessions SET state = 'active', last_activity = ?, process = ?,"
        " conversation = coalesce(?, conversation) WHERE id = ?",
        (clock.timestamp(), process, conversation, identifier),
    )
    return get(db, identifier)


def end(db: apsw.Connection, identifier: str, summary: str) -> Session:
    db.execute(
        "UPDATE sessions SET last_activity = iif(state = 'completed', last_activity, ?1),"
        " state = 'completed', summary = iif(?2 = '', summary, ?2) WHERE id = ?3",
        (clock.timestamp(), clipped(summary), identifier),
    )
    return get(db, identifier)


def activities(db: apsw.Connection, session: str | None, limit: int | None) -> tuple[Activity, ...]:
    """Return the activities of one session, or of all sessions for None, newest first."""
    query = f"""
        SELECT activities.id, session, coalesce(agent, ''), kind, target, outcome, details, at
        FROM activities LEFT JOIN sessions ON sessions.id = session
        WHERE {"?1 IS NULL" if session is None else "session = ?1"} ORDER BY at DESC, number DESC LIMIT ?2
    """
    return tuple(
        Activity(*_masked(row)) for row in db.execute(query, (session, -1 if limit is None else limit))
    )


def pulse(db: apsw.Connection, seconds: float, buckets: int) -> tuple[int, ...]:
    since = clock.now() - seconds
    counts = [0] * buckets
    query = "SELECT unixepoch(at), count(*) FROM activities WHERE at >= ? GROUP BY at"
    for moment, count in db.execute(query, (clock.iso(max(since, 0)),)):
        counts[max(0, min(buckets - 1, int(((moment or 0) - since) / seconds * buckets)))] += count
    return tuple(counts)


def _prune(db: apsw.Connection) -> None:
    old = clock.iso(clock.now() - _FILES_KEPT)
    for table in ("seen", "told"):
        db.execute(
            f"DELETE FROM {table} WHERE session IN (SELECT id FROM sessions WHERE last_activity < ?)", (old,)
        )
