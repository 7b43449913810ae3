"""The tables of `memory.db` and of the personal store, as numbered migrations.

A released migration is never edited: add another. `PRAGMA user_version` counts those applied, and is set
in the same transaction as they are.
"""

import apsw

APPLICATION_ID = 0x4D50_4D45  # "MPME"

MIGRATIONS = (
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value ANY NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE notices (text TEXT NOT NULL) STRICT;

    -- What a search filters and ranks by. The learning itself is its row in `documents`.
    CREATE TABLE learnings (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        revision INTEGER NOT NULL,
        content TEXT NOT NULL,
        content_key TEXT NOT NULL,
        confidence REAL NOT NULL CHECK (confidence BETWEEN 0 AND 1),
        kind TEXT NOT NULL,
        author TEXT NOT NULL,
        session TEXT,
        created_at TEXT NOT NULL,
        retired INTEGER NOT NULL,
        journalled INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX learnings_by_content ON learnings (content_key);
    CREATE INDEX learnings_to_journal ON learnings (number) WHERE NOT journalled;
    CREATE TABLE documents (number INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;
    CREATE TABLE anchors (
        learning INTEGER NOT NULL, path TEXT NOT NULL, symbol TEXT NOT NULL,
        PRIMARY KEY (learning, path, symbol)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX anchors_by_path ON anchors (path, symbol);
    CREATE INDEX anchors_by_symbol ON anchors (symbol, path);
    CREATE VIRTUAL TABLE learnings_fts USING fts5 (
        said, about, content='', contentless_delete=1, detail=column, tokenize='ascii'
    );
    CREATE TABLE forgotten (
        id TEXT PRIMARY KEY, revision INTEGER NOT NULL, journalled INTEGER NOT NULL
    ) STRICT;

    CREATE TABLE sessions (
        id TEXT PRIMARY KEY,
        agent TEXT NOT NULL,
        goal TEXT NOT NULL,
        state TEXT NOT NULL CHECK (state IN ('active', 'completed', 'abandoned')),
        summary TEXT NOT NULL DEFAULT '',
        started_at TEXT NOT NULL,
        last_activity TEXT NOT NULL,
        process TEXT,
        conversation TEXT
    ) STRICT;
    CREATE INDEX sessions_by_time ON sessions (last_activity);
    CREATE TABLE activities (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        session TEXT NOT NULL,
        kind TEXT NOT NULL,
        target TEXT NOT NULL,
        outcome TEXT NOT NULL,
        details TEXT NOT NULL,
        at TEXT NOT NULL
    ) STRICT;
    CREATE INDEX activities_by_session ON activities (session);
    CREATE INDEX activities_by_time ON activities (at);
    CREATE TABLE seen (
        session TEXT NOT NULL, worktree TEXT NOT NULL, path TEXT NOT NULL,
        sha256 TEXT NOT NULL, outline TEXT NOT NULL, seen_at REAL NOT NULL, edited_at REAL,
        PRIMARY KEY (session, worktree, path)
    ) STRICT;
    CREATE INDEX seen_by_path ON seen (path);
    CREATE TABLE told (session TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (session, key)) STRICT;

    CREATE TABLE links (name TEXT PRIMARY KEY, path TEXT NOT NULL, added_at TEXT NOT NULL) STRICT;
    """,
)


def migrate(db: apsw.Connection) -> None:
    """Apply the schema migrations that the database lacks, inside the caller's transaction."""
    for script in MIGRATIONS[db.pragma("user_version") :]:
        db.execute(script)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)}")


def get_meta(db: apsw.Connection, key: str) -> object:
    return db.execute("SELECT value FROM meta WHERE key = ?", (key,)).get


def set_meta(db: apsw.Connection, key: str, value: str | int) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))


def leave_notice(db: apsw.Connection, text: str) -> None:
    """Store a message for the next command to show, since this process may be a hook with no terminal."""
    db.execute("INSERT INTO notices VALUES (?)", (text,))
