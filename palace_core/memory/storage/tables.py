"""Writing the tables that hold learnings. `shelf` reads them. The caller holds the transaction."""

import json
import time
import zlib
from collections.abc import Container
from functools import cache

import apsw

from palace_core.index import terms
from palace_core.memory.entries import Entry, content_key, from_document, to_document
from palace_core.memory.storage.schema import get_meta, set_meta


def put(db: apsw.Connection, entry: Entry, revision: int | None = None, *, journalled: bool = False) -> None:
    """Add a learning, or replace the one with its id."""
    revision = _next_revision(db, entry.id) if revision is None else revision
    number = remove(db, entry.id)
    db.execute("DELETE FROM forgotten WHERE id = ?", (entry.id,))
    said = (entry.content, content_key(entry.content), entry.confidence, entry.kind)
    source = (entry.author, entry.session, entry.created_at)
    db.execute(
        "INSERT INTO learnings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (number, entry.id, revision, *said, *source, entry.retired, journalled),
    )
    number = db.last_insert_rowid()
    db.execute("INSERT INTO documents VALUES (?, ?)", (number, json.dumps(to_document(entry))))
    places = {(version.path, version.symbol or "") for anchor in entry.anchors for version in anchor}
    db.executemany("INSERT INTO anchors VALUES (?, ?, ?)", [(number, *place) for place in places])
    _index(db, number, entry)


def remove(db: apsw.Connection, identifier: str) -> int | None:
    """Delete a learning without a trace. Returns the row number that it had."""
    db.execute("INSERT INTO meta VALUES ('changes', 1) ON CONFLICT DO UPDATE SET value = value + 1")
    number: int | None = db.execute("SELECT number FROM learnings WHERE id = ?", (identifier,)).get
    if number is not None:
        db.execute(
            "DELETE FROM learnings WHERE number = :n; DELETE FROM documents WHERE number = :n;"
            "DELETE FROM anchors WHERE learning = :n; DELETE FROM learnings_fts WHERE rowid = :n",
            {"n": number},
        )
    return number


def forget(
    db: apsw.Connection, identifier: str, revision: int | None = None, *, journalled: bool = False
) -> None:
    """Delete a learning, and keep its id so that no journal brings it back."""
    revision = _next_revision(db, identifier) if revision is None else revision
    remove(db, identifier)
    db.execute("INSERT OR REPLACE INTO forgotten VALUES (?, ?, ?)", (identifier, revision, journalled))


def purge_terms(db: apsw.Connection) -> None:
    """The words of a deleted learning stay in the full-text index, and so in the file, until it is merged."""
    db.execute("INSERT INTO learnings_fts (learnings_fts) VALUES ('optimize')")


def get(db: apsw.Connection, identifier: str) -> Entry | None:
    document = db.execute(
        "SELECT json FROM learnings JOIN documents USING (number) WHERE id = ?", (identifier,)
    ).get
    return from_document(json.loads(document)) if document else None


def id_saying(db: apsw.Connection, content: str, besides: Container[str] = ()) -> str | None:
    """The learning that says this already, case and spacing aside."""
    query = "SELECT id FROM learnings WHERE content_key = ? ORDER BY retired, number"
    return next((id for (id,) in list(db.execute(query, (content_key(content),))) if id not in besides), None)


def _index(db: apsw.Connection, number: int, entry: Entry) -> None:
    about = " ".join([entry.scope_path, entry.project, *(anchor[-1].place for anchor in entry.anchors)])
    db.execute(
        "INSERT INTO learnings_fts (rowid, said, about) VALUES (?, ?, ?)",
        (number, terms.expand(entry.content), terms.expand(about)),
    )


def terms_are_current(db: apsw.Connection) -> bool:
    return get_meta(db, "terms") == _terms_version()


def renew_terms(db: apsw.Connection) -> None:
    """Index every learning again, as today's release splits text into terms."""
    db.execute("INSERT INTO learnings_fts (learnings_fts) VALUES ('delete-all')")
    for number, document in list(db.execute("SELECT number, json FROM documents")):
        _index(db, number, from_document(json.loads(document)))
    set_meta(db, "terms", _terms_version())


@cache
def _terms_version() -> int:
    with open(terms.__file__, "rb") as source:
        return zlib.crc32(source.read())


def revision_of(db: apsw.Connection, identifier: str) -> int:
    """-1 for an id that was never here."""
    query = (
        "SELECT revision FROM learnings WHERE id = ?1 UNION ALL SELECT revision FROM forgotten WHERE id = ?1"
    )
    return max((int(revision) for (revision,) in db.execute(query, (identifier,))), default=-1)


def _next_revision(db: apsw.Connection, identifier: str) -> int:
    return max(time.time_ns(), revision_of(db, identifier) + 1)


def has_unjournalled(db: apsw.Connection) -> bool:
    query = (
        "SELECT 1 FROM learnings WHERE NOT journalled UNION ALL SELECT 1 FROM forgotten WHERE NOT journalled"
    )
    return bool(db.execute(f"{query} LIMIT 1").get)


def documents(db: apsw.Connection, *, unjournalled: bool) -> list[tuple[int, str]]:
    where = "WHERE NOT journalled" if unjournalled else ""
    return list(db.execute(f"SELECT revision, json FROM learnings JOIN documents USING (number) {where}"))


def forgotten(db: apsw.Connection, *, unjournalled: bool) -> list[tuple[int, str]]:
    where = "WHERE NOT journalled" if unjournalled else ""
    return list(db.execute(f"SELECT revision, id FROM forgotten {where}"))


def mark_journalled(db: apsw.Connection, journalled: bool) -> None:
    where = "NOT journalled" if journalled else "journalled"
    for table in ("learnings", "forgotten"):
        db.execute(f"UPDATE {table} SET journalled = ? WHERE {where}", (journalled,))
