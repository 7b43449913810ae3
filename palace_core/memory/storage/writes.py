"""Changing the tables of learnings. The caller holds the transaction."""

import json
import time
import zlib
from functools import cache

import apsw

from palace_core.index import terms
from palace_core.memory.storage.documents import StoredLearning, content_key, from_document, to_document
from palace_core.memory.storage.migrations import get_meta, set_meta


def put(
    db: apsw.Connection, stored: StoredLearning, revision: int | None = None, *, journalled: bool = False
) -> None:
    """Add a learning, or replace the one with its id."""
    revision = _next_revision(db, stored.id) if revision is None else revision
    number = remove(db, stored.id)
    db.execute("DELETE FROM forgotten WHERE id = ?", (stored.id,))
    said = (stored.content, content_key(stored.content), stored.confidence, stored.kind)
    source = (stored.author, stored.session, stored.created_at)
    db.execute(
        "INSERT INTO learnings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (number, stored.id, revision, *said, *source, stored.retired, journalled),
    )
    number = db.last_insert_rowid()
    db.execute("INSERT INTO documents VALUES (?, ?)", (number, json.dumps(to_document(stored))))
    places = {(version.path, version.symbol or "") for anchor in stored.anchors for version in anchor}
    # An edit of a constant's file can put the learning in doubt, so it is found by that file too.
    places |= {
        (constant.path, constant.symbol)
        for anchor in stored.anchors
        for version in anchor
        for constant in version.constants
    }
    db.executemany("INSERT INTO anchors VALUES (?, ?, ?)", [(number, *place) for place in places])
    _index(db, number, stored)


def remove(db: apsw.Connection, identifier: str) -> int | None:
    """Delete a learning and leave no tombstone. Returns the row number that it had."""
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
    """Delete a learning, and keep its id as a tombstone, so that no journal brings it back."""
    revision = _next_revision(db, identifier) if revision is None else revision
    remove(db, identifier)
    db.execute("INSERT OR REPLACE INTO forgotten VALUES (?, ?, ?)", (identifier, revision, journalled))


def purge_terms(db: apsw.Connection) -> None:
    """Merge the full-text index, which until then keeps the words of deleted learnings on disk."""
    db.execute("INSERT INTO learnings_fts (learnings_fts) VALUES ('optimize')")


def _index(db: apsw.Connection, number: int, stored: StoredLearning) -> None:
    about = " ".join([stored.scope_path, stored.project, *(anchor[-1].place for anchor in stored.anchors)])
    db.execute(
        "INSERT INTO learnings_fts (rowid, said, about) VALUES (?, ?, ?)",
        (number, terms.expand(stored.content), terms.expand(about)),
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
    """Returns a learning's revision number, or -1 if the id was never stored here."""
    query = (
        "SELECT revision FROM learnings WHERE id = ?1 UNION ALL SELECT revision FROM forgotten WHERE id = ?1"
    )
    return max((int(revision) for (revision,) in db.execute(query, (identifier,))), default=-1)


def _next_revision(db: apsw.Connection, identifier: str) -> int:
    return max(time.time_ns(), revision_of(db, identifier) + 1)
