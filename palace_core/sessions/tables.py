"""The tables of sessions and their activities. The caller holds the transaction."""

import apsw

from palace_core.errors import InputError, NotFoundError
from palace_core.index.secrets import mask
from palace_core.memory import stamps
from palace_core.memory.entries import named_by
from palace_core.record import replace
from palace_core.sessions.records import Activity, Session
from palace_core.text import shorten, storable

_ABANDONED_AFTER = 24 * 3600
_FILES_KEPT = 30 * 24 * 3600  # for a session that is resumed
_ACTIVITIES_KEPT = 100_000
_LONGEST_NAME = 80
_LONGEST_TEXT = 2000

_STATE = "CASE WHEN state = 'active' AND last_activity < :idle THEN 'abandoned' ELSE state END"
_SESSIONS = f"""
    SELECT id, agent, goal, {_STATE}, summary, started_at, last_activity,
           (SELECT count(*) FROM activities WHERE session = sessions.id)
    FROM sessions
"""


def select(
    db: apsw.Connection, where: str, limit: int | None = None, **values: object
) -> tuple[Session, ...]:
    query = f"{_SESSIONS} WHERE {where} ORDER BY last_activity DESC, rowid DESC LIMIT :limit"
    values |= {"idle": stamps.iso(stamps.now() - _ABANDONED_AFTER), "limit": -1 if limit is None else limit}
    return tuple(Session(*row) for row in db.execute(query, values))


def unknown(given: str) -> NotFoundError:
    return NotFoundError(f"There is no session {shorten(given, 40)!r}. See `palace session list`.")


def _exactly(db: apsw.Connection, identifier: str) -> Session:
    for session in select(db, "id = :id", id=identifier):
        return session
    raise unknown(identifier)


def find(db: apsw.Connection, given: str, count: int | None) -> Session | None:
    query = "SELECT id FROM sessions WHERE instr(id, ?)"
    named = named_by(given, [identifier for (identifier,) in db.execute(query, (storable(given.strip()),))])
    if len(named) > 1:
        raise InputError(f"{given!r} could be session {' or '.join(named[:5])}. Give more of the id.")
    if not named:
        return None
    return replace(_exactly(db, named[0]), activities=activities(db, named[0], count)[::-1])


def latest(db: apsw.Connection, *, active: bool, limit: int | None) -> tuple[Session, ...]:
    return select(db, f"{_STATE} = 'active'" if active else "true", limit)


def start(db: apsw.Connection, agent: str, goal: str, process: str | None = None) -> Session:
    identifier, now = stamps.new_id(), stamps.today()
    db.execute(
        "INSERT INTO sessions VALUES (?, ?, ?, 'active', '', ?, ?, ?, NULL)",
        (identifier, _kept(agent, _LONGEST_NAME), _kept(goal), now, now, process),
    )
    _prune(db)
    return _exactly(db, identifier)


def join(db: apsw.Connection, agent: str, process: str, conversation: str | None, takeover: bool) -> Session:
    """The session that this agent process, or this conversation, already has; else a new one."""
    conversation = _kept(conversation, _LONGEST_TEXT) if conversation else None
    free = "true" if takeover or not conversation else "conversation IS NULL"
    known = select(db, f"process = :process AND {_STATE} = 'active' AND {free}", 1, process=process)
    if conversation:
        earlier = select(db, "conversation = :conversation", 1, conversation=conversation)
        if earlier and known and known[0].id != earlier[0].id:
            # A resumed conversation whose new server spoke first: that session gives way to the older one.
            end(db, known[0].id, "")
        known = earlier or known
    identifier = known[0].id if known else start(db, agent, "", process).id
    db.execute(
        "UPDATE sessions SET state = 'active', last_activity = ?, process = ?,"
        " conversation = coalesce(?, conversation) WHERE id = ?",
        (stamps.today(), process, conversation, identifier),
    )
    return _exactly(db, identifier)


def end(db: apsw.Connection, identifier: str, summary: str) -> Session:
    db.execute(
        "UPDATE sessions SET last_activity = iif(state = 'completed', last_activity, ?1),"
        " state = 'completed', summary = iif(?2 = '', summary, ?2) WHERE id = ?3",
        (stamps.today(), _kept(summary), identifier),
    )
    return _exactly(db, identifier)


def set_goal(db: apsw.Connection, identifier: str, goal: str) -> Session:
    db.execute("UPDATE sessions SET goal = ? WHERE id = ?", (_kept(goal), identifier))
    return _exactly(db, identifier)


def log(db: apsw.Connection, session: str, kind: str, target: str, outcome: str, details: str) -> None:
    now = stamps.today()
    db.execute(
        "UPDATE sessions SET last_activity = ?, state = iif(state = 'completed', state, 'active')"
        " WHERE id = ?",
        (now, session),
    )
    if not db.changes():
        raise unknown(session)
    done = (_kept(kind, _LONGEST_NAME), _kept(target), _kept(outcome, _LONGEST_NAME), _kept(details))
    db.execute(
        "INSERT INTO activities VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (stamps.new_id(), session, *done, now)
    )
    db.execute("DELETE FROM activities WHERE number <= last_insert_rowid() - ?", (_ACTIVITIES_KEPT,))


def unlog_learning(db: apsw.Connection, identifier: str) -> None:
    db.execute("DELETE FROM activities WHERE kind = 'learning' AND target = ?", (identifier,))


def activities(db: apsw.Connection, session: str | None, limit: int | None) -> tuple[Activity, ...]:
    """Newest first."""
    query = f"""
        SELECT activities.id, session, coalesce(agent, ''), kind, target, outcome, details, at
        FROM activities LEFT JOIN sessions ON sessions.id = session
        WHERE {"?1 IS NULL" if session is None else "session = ?1"} ORDER BY at DESC, number DESC LIMIT ?2
    """
    return tuple(Activity(*row) for row in db.execute(query, (session, -1 if limit is None else limit)))


def pulse(db: apsw.Connection, seconds: float, buckets: int) -> tuple[int, ...]:
    since = stamps.now() - seconds
    counts = [0] * buckets
    query = "SELECT unixepoch(at), count(*) FROM activities WHERE at >= ? GROUP BY at"
    for moment, count in db.execute(query, (stamps.iso(max(since, 0)),)):
        counts[max(0, min(buckets - 1, int(((moment or 0) - since) / seconds * buckets)))] += count
    return tuple(counts)


def most_edited(db: apsw.Connection, limit: int) -> tuple[tuple[str, int], ...]:
    query = """SELECT target, count(*) FROM activities WHERE kind = 'file_edit'
               GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"""
    return tuple(db.execute(query, (limit,)))


def tell(db: apsw.Connection, session: str, keys: list[str]) -> list[str]:
    new = []
    for key in keys:
        db.execute("INSERT OR IGNORE INTO told VALUES (?, ?)", (session, storable(key)))
        if db.changes():
            new.append(key)
    return new


def clear_told(db: apsw.Connection, session: str) -> None:
    db.execute("DELETE FROM told WHERE session = ?", (session,))


def _prune(db: apsw.Connection) -> None:
    old = stamps.iso(stamps.now() - _FILES_KEPT)
    for table in ("seen", "told"):
        db.execute(
            f"DELETE FROM {table} WHERE session IN (SELECT id FROM sessions WHERE last_activity < ?)", (old,)
        )


def _kept(text: str, limit: int = _LONGEST_TEXT) -> str:
    # Masked before it is cut, since half a key no longer looks like one.
    text = mask(storable(text.strip()[: 10 * limit]))
    return text if len(text) <= limit else text[: limit - 1] + "…"
