"""`FactStore`: each file's application facts, and what they compose into, in the graph's database."""

import json
import marshal
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.store import Store, Unusable
from palace_core.syntax.application.facts import (
    FAMILIES,
    OWN_PAGE,
    Consumption,
    Mount,
    Provision,
    Request,
    Route,
    Router,
    RuledFact,
    pack,
    unpack,
)

_TABLES = """
CREATE TABLE IF NOT EXISTS application (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- `version` is NULL if the file has to be read again. It `is_whole` if the deferred rules have run on it.
CREATE TABLE IF NOT EXISTS read_by_rules (path TEXT PRIMARY KEY, version TEXT, is_whole INT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS composing (path TEXT PRIMARY KEY, facts BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS provisions (path TEXT, key TEXT, name TEXT, fact BLOB);
CREATE TABLE IF NOT EXISTS consumptions (
    path TEXT, key TEXT, name TEXT, rule TEXT, keys TEXT, line INTEGER, col INTEGER, certain INTEGER, via TEXT
);
CREATE TABLE IF NOT EXISTS requests (
    path TEXT, rule TEXT, url TEXT, method TEXT, line INTEGER, col INTEGER, named INTEGER, purpose TEXT,
    certain INTEGER, start TEXT
);
CREATE INDEX IF NOT EXISTS provisions_by_path ON provisions (path);
CREATE INDEX IF NOT EXISTS provisions_by_name ON provisions (name);
CREATE INDEX IF NOT EXISTS provisions_by_key ON provisions (key);
CREATE INDEX IF NOT EXISTS consumptions_by_path ON consumptions (path);
CREATE INDEX IF NOT EXISTS consumptions_by_name ON consumptions (name);
CREATE INDEX IF NOT EXISTS requests_by_path ON requests (path);
"""
_AMONG = "IN (SELECT value FROM json_each(?))"


class Found(NamedTuple):
    """A fact, with the file that has it and the rule that made it."""

    path: str
    rule: str
    fact: Any


def name_in(key: str) -> str:
    """Return a key without its family: `pets` for `table:pets`."""
    return key.partition(":")[2]


class FactStore:
    """`generation` is that of the index's snapshot which is being asked about."""

    def __init__(self, store: Store, generation: int) -> None:
        self._store, self._generation, self._rows = store, generation, store.rows
        if not self._rows("SELECT 1 FROM sqlite_schema WHERE name = 'requests_by_path'"):
            with store.writing():
                self._rows(_TABLES)

    @property
    def is_current(self) -> bool:
        return bool(self.meta("generation") == self._generation)

    @property
    def is_complete(self) -> bool:
        """Whether every test is read, and the deferred rules have run on every file."""
        return bool(self.meta("complete"))

    def is_read_whole(self, path: str) -> bool:
        return bool(self._rows("SELECT 1 FROM read_by_rules WHERE path = ? AND is_whole", path))

    # Writing

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open a transaction. Raises `Unusable` if the graph has moved on to another snapshot."""
        with self._store.writing():
            if self._store.generation() != self._generation:
                raise Unusable("The graph has moved on.")
            yield

    def set_meta(self, key: str, value: Any) -> None:
        self._rows("REPLACE INTO application VALUES (?, ?)", key, marshal.dumps(value))

    def remove(self, paths: Iterable[str]) -> None:
        listed = json.dumps(list(paths))
        for table in ("read_by_rules", "composing", "provisions", "consumptions", "requests"):
            self._rows(f"DELETE FROM {table} WHERE path {_AMONG}", listed)

    def expire(self, folder: str) -> None:
        """Mark the files below a folder to be read again. `folder` is "" or ends with a slash."""
        self._rows("UPDATE read_by_rules SET version = NULL WHERE substr(path, 1, length(?1)) = ?1", folder)

    def put(self, path: str, facts: Sequence[RuledFact] | None, is_whole: bool) -> None:
        """Store a file's facts, which `remove` has cleared. None means that the rules crashed or hung."""
        run = self._rows
        for rule, fact in facts or ():
            if isinstance(fact, Request):
                run("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", path, rule, *fact)
            elif isinstance(fact, Consumption):
                for key in fact.keys:
                    row = (path, key, name_in(key), rule, "\n".join(fact.keys), *fact[1:])
                    run("INSERT INTO consumptions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            elif isinstance(fact, Provision) and _stands_alone(fact):
                provision = (path, fact.key, name_in(fact.key), pack([(rule, fact)]))
                run("INSERT INTO provisions VALUES (?, ?, ?, ?)", *provision)
        if composing := composing_part(facts or ()):
            run("INSERT INTO composing VALUES (?, ?)", path, pack(composing))
        sql = "INSERT INTO read_by_rules SELECT path, iif(?, version, NULL), ? FROM files WHERE path = ?"
        run(sql, facts is not None, is_whole, path)

    # Reading

    def meta(self, key: str) -> Any:
        stored = self._rows("SELECT value FROM application WHERE key = ?", key)
        return marshal.loads(stored[0][0]) if stored else None

    def outdated(self) -> dict[str, bool]:
        """Return the files whose facts are missing or of another version, each with whether it is new."""
        sql = """SELECT path, read.path IS NULL FROM files LEFT JOIN read_by_rules AS read USING (path)
                 WHERE read.version IS NOT files.version"""
        return dict(self._rows(sql))

    def gone(self) -> list[str]:
        """Return the files that were read, and are no longer in the index."""
        return self._paths("path NOT IN (SELECT path FROM files)")

    def partly_read(self, most: int = -1) -> list[str]:
        """Return the files on which the deferred rules have not run."""
        return self._paths(f"NOT is_whole LIMIT {most:d}")

    def failed(self) -> list[str]:
        """At the end of an update, return the files on which the rules crashed or hung."""
        return self._paths("version IS NULL")

    def _paths(self, condition: str) -> list[str]:
        return [path for (path,) in self._rows(f"SELECT path FROM read_by_rules WHERE {condition}")]

    def linking_paths(self) -> list[str]:
        """Return the files that send a request or use a key, in order."""
        return [
            path for (path,) in self._rows("SELECT path FROM requests UNION SELECT path FROM consumptions")
        ]

    def composing(self) -> list[tuple[str, bytes]]:
        """Return the packed routes, routers and mounts of each file that has any, by path."""
        return self._rows("SELECT path, facts FROM composing ORDER BY 1")

    def routing_lines(self, path: str) -> list[int] | None:
        """Return the lines of a file's routes, routers and mounts; None if it has none, and no handler."""
        rows = self._rows("SELECT facts FROM composing WHERE path = ?", path)
        facts = [fact for (packed,) in rows for _, fact in unpack(packed)]
        lines = [fact.line for fact in facts if isinstance(fact, Route | Mount)]
        lines += [fact.router.line for fact in facts if isinstance(fact, Router)]
        handlers = (WholeRoute._make(route).handler_fields[0] for route in self.meta("routes") or ())
        return lines if lines or path in handlers else None

    def provisions(self, *, path: str | None = None, name: str | None = None) -> list[Found]:
        rows = self._select("SELECT path, fact FROM provisions", path, name)
        return [Found(row[0], *unpack(row[1])[0]) for row in rows]

    def keys_of_family(self, family: str) -> list[tuple[str, str]]:
        """Return the path and the name of each key of a family that a file provides by itself."""
        sql = (
            "SELECT path, name FROM provisions WHERE key > ?1 || ':' AND key < ?1 || ';' ORDER BY path, rowid"
        )
        return self._rows(sql, family)

    def consumptions(self, *, path: str | None = None, name: str | None = None) -> list[Found]:
        rows = self._select("SELECT path, rule, keys, line, col, certain, via FROM consumptions", path, name)
        return [
            Found(file, rule, Consumption(tuple(keys.split("\n")), line, column, bool(certain), via))
            for file, rule, keys, line, column, certain, via in dict.fromkeys(rows)
        ]

    def requests(self, *, path: str | None = None) -> list[Found]:
        rows = self._select("SELECT * FROM requests", path, None)
        return [Found(row[0], row[1], Request._make(row[2:])) for row in rows]

    def requests_spelling(self, word: str, names: Iterable[str]) -> list[Found]:
        """Return the requests whose URL has a word, and those that name any of some routes or constants."""
        sql = f"""SELECT * FROM requests WHERE iif(named, url, start) {_AMONG}
                  OR (NOT named AND url LIKE ?) OR url = '{OWN_PAGE}'
                  ORDER BY path, rowid"""
        rows = self._rows(sql, json.dumps(list(names)), f"%{word}%" if word.isascii() else "%")
        return [Found(row[0], row[1], Request._make(row[2:])) for row in rows]

    def _select(self, sql: str, path: str | None, name: str | None) -> list[Any]:
        if path is None and name is None:
            return self._rows(f"{sql} ORDER BY path, rowid")
        column, value = ("name", name) if path is None else ("path", path)
        return self._rows(f"{sql} WHERE {column} = ? ORDER BY path, rowid", value)


def composing_part(facts: Sequence[RuledFact]) -> tuple[RuledFact, ...]:
    """Return the facts that routes are composed from: all but requests, uses and local provisions."""
    return tuple(
        (rule, fact)
        for rule, fact in facts
        if not (
            isinstance(fact, Request | Consumption) or (isinstance(fact, Provision) and _stands_alone(fact))
        )
    )


def _stands_alone(provision: Provision) -> bool:
    """Whether a provision's definition is in its own file, and no other file's target can refer to it."""
    family = FAMILIES.get(provision.key.partition(":")[0])
    if family and family.is_target:
        return False
    return all(target.kind == "here" and not target.member for target in provision.targets)
