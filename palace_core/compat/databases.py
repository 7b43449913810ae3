"""Reading a `memory.db` or `personal.db` that the original Go tool wrote.

Its schema grew over ten versions, so every table and column is optional here.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import apsw

from palace_core import clock
from palace_core.learning import KINDS, SCOPES, Kind, is_id, plain_path
from palace_core.secrets import mask
from palace_core.text import decode, plural

_Row = defaultdict[str, str]
_Tables = defaultdict[str, list[_Row]]

_KINDS: dict[str, Kind] = {"learnings": "learning", "decisions": "decision", "ideas": "idea"}
_TAKEN = {*_KINDS, "proposals", "sessions", "activities", "links", "file_learnings", "schema_version"}
_RETIRED = {"obsolete", "archived", "rejected", "expired", "superseded", "reversed", "dropped"}
_STATES = {"active": "active", "completed": "completed", "disconnected": "completed"}
_REMARKS = {"rationale": "Rationale", "context": "Context", "outcome_note": "Outcome"}
_UNRATED = 0.5  # the original's own default


class OriginalMemory(NamedTuple):
    """What the original tool stored: learnings as our JSON documents, and the rest as rows of our tables."""

    learnings: list[dict[str, Any]]
    sessions: list[tuple[str, ...]]
    activities: list[tuple[str, ...]]
    links: list[tuple[str, ...]]
    summary: str


def extract(db: apsw.Connection) -> OriginalMemory:
    """Read the original's tables and drop them, inside the caller's transaction."""
    theirs = _read(db)
    _drop_everything(db)
    db.execute("PRAGMA user_version = 0")
    learnings = list(_learnings(theirs))
    return OriginalMemory(
        learnings,
        list(map(_session, theirs["sessions"])),
        list(map(_activity, theirs["activities"])),
        [(row["name"], row["path"], _time(row["added_at"])) for row in theirs["links"] if row["name"]],
        _summary(theirs, learnings),
    )


def _summary(theirs: _Tables, learnings: list[dict[str, Any]]) -> str:
    taken = Counter(
        "unconfirmed proposal" if learning["unreviewed"] else learning["kind"] for learning in learnings
    )
    for noun, table in (("session", "sessions"), ("activity record", "activities"), ("link", "links")):
        taken[noun] = len(theirs[table])
    retired = sum(learning["retired"] for learning in learnings)
    took = ", ".join(plural(count, noun) for noun, count in taken.items() if count) or "nothing"
    left = [f"{name} ({len(rows):,})" for name, rows in sorted(theirs.items()) if rows and name not in _TAKEN]
    return (
        f"Imported from the original Mind Palace: {took}"
        + (f"; {retired:,} came in retired" if retired else "")
        + f". Left behind: {', '.join(left) or 'nothing'}."
    )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _names(db: apsw.Connection, kind: str) -> list[str]:
    query = (
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = ? AND name NOT GLOB 'sqlite_*'"
    )
    return [name for (name,) in db.execute(query, (kind,))]


def _read(db: apsw.Connection) -> _Tables:
    found: _Tables = defaultdict(list)
    for table in _names(db, "table"):
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        # As bytes, because Go stores whatever it is given, valid UTF-8 or not.
        values = ", ".join(f"CAST({_quoted(column)} AS BLOB)" for column in columns)
        for row in db.execute(f"SELECT {values} FROM {_quoted(table)}"):
            texts = (decode(value or b"") if table in _TAKEN else "" for value in row)
            found[table].append(defaultdict(str, zip(columns, texts, strict=True)))
    return found


def _drop_everything(db: apsw.Connection) -> None:
    for kind in ("view", "virtual", "table"):
        for name in _names(db, kind):
            db.execute(f"DROP {'VIEW' if kind == 'view' else 'TABLE'} {_quoted(name)}")


def _learnings(theirs: _Tables) -> Iterator[dict[str, Any]]:
    files: dict[str, list[str]] = defaultdict(list)
    relations: dict[str, list[str]] = defaultdict(list)
    for row in theirs["file_learnings"]:
        files[row["learning_id"]].append(row["file_path"])
    for row in theirs["links"]:
        relations[row["source_id"]].append(f"Link ({row['relation']}): {row['target_id']}")
        if row["target_kind"] in ("code", "file"):
            files[row["source_id"]].append(row["target_id"].partition(":")[0])
    rows = [(kind, row) for table, kind in _KINDS.items() for row in theirs[table]]
    promoted = {row["id"] for _, row in rows}
    for row in theirs["proposals"]:
        if row["promoted_to_id"] not in promoted:
            row["authority"] = "proposed" if row["status"] == "pending" else ""
            rows.append((next((kind for kind in KINDS if kind == row["proposed_as"]), "learning"), row))
    for kind, row in rows:
        remarks = [f"{label}: {row[column]}" for column, label in _REMARKS.items() if row[column].strip()]
        content = "\n".join([row["content"].strip(), *remarks, *relations[row["id"]]]).strip()
        if content:
            yield _learning(row, kind, content, files[row["id"]])


def _learning(row: _Row, kind: Kind, content: str, files: list[str]) -> dict[str, Any]:
    scope = next((scope for scope in SCOPES if scope == row["scope"] and row["scope_path"]), "palace")
    paths = map(plain_path, [row["scope_path"], *files] if scope == "file" else files)
    return {
        "id": row["id"] if is_id(row["id"]) else hashlib.sha256(row["id"].encode()).hexdigest()[:12],
        "content": mask(content),
        "confidence": _confidence(row["confidence"]),
        "kind": kind,
        "scope": scope,
        "scopePath": "" if scope == "palace" else row["scope_path"],
        "anchors": [{"path": path} for path in dict.fromkeys(paths) if path],
        "author": row["agent_type"] or row["source"],
        "project": row["origin_workspace"],
        "session": row["session_id"] or None,
        "createdAt": _time(row["created_at"]),
        "updatedAt": _time(row["updated_at"] or row["created_at"]),
        "unreviewed": row["authority"] == "proposed",
        "retired": row["status"] in _RETIRED or bool(row["archived_at"]),
    }


def _session(row: _Row) -> tuple[str, ...]:
    state = _STATES.get(row["state"], "abandoned")
    times = _time(row["started_at"]), _time(row["last_activity"] or row["started_at"])
    return row["id"], row["agent_type"], mask(row["goal"]), state, mask(row["summary"]), *times


def _activity(row: _Row) -> tuple[str, ...]:
    details = "" if row["details"] == "{}" else mask(row["details"])
    done = row["kind"], mask(row["target"]), row["outcome"], details
    return row["id"], row["session_id"], *done, _time(row["timestamp"])


def _confidence(text: str) -> float:
    try:
        return min(1.0, max(0.0, float(text)))
    except ValueError:
        return _UNRATED


def _time(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
        return clock.iso(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    except (ValueError, OverflowError):
        return clock.timestamp()
