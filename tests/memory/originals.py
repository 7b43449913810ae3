"""Databases in the table layouts of the original Go tool."""

import apsw

THEN = "2026-01-02T03:04:05Z"


def build(path, tables, *, wal=False):
    """`tables` maps each name to its rows, as dicts. Returns the open connection."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = apsw.Connection(str(path))
    db.pragma("journal_mode", "wal" if wal else "delete")
    for name, rows in {"schema_version": [{"version": 0, "applied_at": THEN}], **tables}.items():
        db.execute(f"CREATE TABLE {name} ({', '.join(dict.fromkeys(key for row in rows for key in row))})")
        for row in rows:
            db.execute(
                f"INSERT INTO {name} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
            )
    if "ideas" in tables:
        db.execute("CREATE VIRTUAL TABLE ideas_fts USING fts5(content, content='ideas')")
        db.execute("CREATE TRIGGER ideas_ad AFTER DELETE ON ideas BEGIN DELETE FROM ideas_fts; END")
    return db


def said(id, content, **more):
    return {
        "id": id,
        "content": content,
        "scope": "palace",
        "scope_path": "",
        "source": "cli",
        "created_at": THEN,
        **more,
    }


OLDEST = {
    "learnings": [
        said("lrn_a1", "Run pytest first", confidence=0.8),
        said("lrn_a2", "Empty password must raise", confidence=0.5, scope="file", scope_path="auth/login.py"),
    ],
    "sessions": [
        {
            "id": "ses_1",
            "agent_type": "claude",
            "goal": "fix",
            "started_at": THEN,
            "last_activity": THEN,
            "state": "completed",
            "summary": "done",
        },
        {"id": "ses_2", "agent_type": "aider", "started_at": "2026-01-02T05:04:05+02:00", "state": "active"},
    ],
    "activities": [
        {
            "id": "act_1",
            "session_id": "ses_1",
            "kind": "file_edit",
            "target": "a.py",
            "details": "{}",
            "timestamp": THEN,
            "outcome": "success",
        }
    ],
}
NEWEST = OLDEST | {
    "learnings": [
        *OLDEST["learnings"],
        said("lrn_a3", "Outdated", confidence=3, status="obsolete"),
        said("lrn_a4", b"Caf\xe9 was approved", confidence=1, promoted_from_proposal_id="prop_1"),
    ],
    "decisions": [said("d_1", "Use cents", rationale="Floats round", status="active")],
    "ideas": [said("i_1", "Cache tokens", status="active")],
    "proposals": [
        said(
            "prop_1", "Café was approved", proposed_as="learning", status="approved", promoted_to_id="lrn_a4"
        ),
        said("prop_2", "Still pending", proposed_as="decision", status="pending"),
        said("prop_3", "Turned down", proposed_as="learning", status="rejected"),
    ],
    "links": [
        {
            "id": "l",
            "source_id": "d_1",
            "target_id": "billing/charge.py:1-2",
            "target_kind": "code",
            "relation": "implements",
        }
    ],
    "audit_log": [{"id": "audit_1"}],
}
