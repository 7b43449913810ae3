"""Logging sessions' activities. It is below `sessions` because `learn` and `forget` need it too."""

import apsw

from palace_core import clock
from palace_core.errors import InputError, NotFoundError
from palace_core.memory.storage.documents import ids_matching
from palace_core.secrets import mask
from palace_core.text import shorten, storable

LONGEST_NAME = 80
_LONGEST_TEXT = 2000
_ACTIVITIES_KEPT = 100_000


def no_such_session(given: str) -> NotFoundError:
    return NotFoundError(f"There is no session {shorten(given, 40)!r}. See `palace session list`.")


def find_session(db: apsw.Connection, given: str) -> tuple[str, str] | None:
    """Returns the id and agent of the session that an id or a prefix names."""
    query = "SELECT id, agent FROM sessions WHERE instr(id, ?)"
    agents = dict(db.execute(query, (storable(given.strip()),)))
    named = ids_matching(given, agents)
    if len(named) > 1:
        raise InputError(f"{given!r} could be session {' or '.join(named[:5])}. Give more of the id.")
    return (named[0], agents[named[0]]) if named else None


def log(db: apsw.Connection, session: str, kind: str, target: str, outcome: str, details: str) -> None:
    now = clock.timestamp()
    db.execute(
        "UPDATE sessions SET last_activity = ?, state = iif(state = 'completed', state, 'active')"
        " WHERE id = ?",
        (now, session),
    )
    if not db.changes():
        raise no_such_session(session)
    done = (clipped(kind, LONGEST_NAME), clipped(target), clipped(outcome, LONGEST_NAME), clipped(details))
    db.execute(
        "INSERT INTO activities VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (clock.new_id(), session, *done, now)
    )
    db.execute("DELETE FROM activities WHERE number <= last_insert_rowid() - ?", (_ACTIVITIES_KEPT,))


def unlog_learning(db: apsw.Connection, identifier: str) -> None:
    db.execute("DELETE FROM activities WHERE kind = 'learning' AND target = ?", (identifier,))


def clipped(text: str, limit: int = _LONGEST_TEXT) -> str:
    """Returns text as it is stored: masked, and cut to `limit` characters."""
    # Masked before it is cut, since half a key no longer looks like one.
    text = mask(storable(text.strip()[: 10 * limit]))
    return text if len(text) <= limit else text[: limit - 1] + "…"
