"""Rules for the tables that SQL names: in its own files, in strings, and in the calls that build it."""

import re
from collections.abc import Iterator

from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.languages.sql.statements import NAME_COMMENT
from palace_core.syntax.application.facts import Position, Target
from palace_core.syntax.application.rules import CODE_LANGUAGES, rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.languages import CODE

_QUOTE = r"""(?:\\?["`]|\[)?"""
_NAME = rf"""(?:{_QUOTE}\w+(?:\\?["`]|\])?\.){{0,2}}{_QUOTE}(?P<name>[A-Za-z_]\w*+)(?![.])"""
_CLAUSE = (
    r"\b(?:(?P<creates>CREATE\s+(?:[A-Z]+\s+){0,3}?(?:TABLE|VIEW)|RENAME\s+TO)"
    r"|(?P<changes>(?:ALTER|DROP)\s+TABLE|INDEX\s+(?:\S+\s+){1,5}?ON)"
    r"|(?P<reads>FROM|JOIN|USING)|INTO|UPDATE|TRUNCATE(?:\s+TABLE)?|REFERENCES)"
    rf"\s+(?>(?:IF\s+(?:NOT\s+)?EXISTS|ONLY)\s+)*+{_NAME}"
)
_IN_LOWER_CASE = re.sub(r"(?<!\?)[A-Z]{2,}|(?<=\[)A-Z(?=\])", lambda word: word[0].lower(), _CLAUSE)
_STATEMENT = (
    rb"(?s)\bselect\s.{1,3000}?\bfrom\s|\b(?:insert into|delete from|(?:create|alter|drop) table)\s"
    rb"|\bupdate\s+\S+\s+set\s|\bjoin\s+\S+(?:\s+\w+){0,2}\s+on\s"
)
_NOT_A_TABLE = frozenset(["select", "set", "lateral", "values", "the", "cascade", "of"])
_COMMENT_LINE = re.compile(rb"[ \t]*(?://|#|/?\*\s|--)")
_OTHER_CODE = " ".join(CODE - {"sql"})

# The calls of query builders, which take a table's name first.
_NAMED = r"""(?:<\w+>)?\(\s*["'`]([\w.]+)(?: as \w+)?["'`]"""
_CREATING = r"createTable(?:IfNotExists)?|create_table"
_CHANGING = (
    r"(?:alter|drop|rename)Table|dropTableIfExists|schema\.table|(?<=Interface\.)\w+(?:Column|Index)"
    r"|(?<=\bop\.)(?:(?:add|drop|alter)_column|(?:batch_alter|drop|rename)_table)"
)
_QUERYING = (
    r"selectFrom|insertInto|updateTable|deleteFrom|(?:inner|left|right|full)(?:Outer)?Join"
    r"|knex|trx|db|into|(?<!schema\.)[tT]able"
)


def table_key(name: str) -> str:
    """Return the key for a table as written in SQL: `table:pets` for `public.Pets as p`."""
    return f"table:{name.partition(' ')[0].rpartition('.')[2].lower()}"


@rule(languages="sql")
def sql_in_files(file: Source) -> None:
    code = re.sub(rb"--.*|/\*(?s:.*?)(?:\*/|\Z)|'[^']*+'", lambda found: b" " * len(found[0]), file.data)
    _record(file, _clauses(f"(?i){_CLAUSE}", code))
    for number, line in enumerate(file.text.split("\n"), 1):
        if named := NAME_COMMENT.match(line):
            file.provides(_query_key(named[1]), Position(number), Target.defined(named[1], number))


@rule(languages=_OTHER_CODE, words=(" TABLE ", " VIEW ", "create table", "alter table"))
def schema_in_strings(file: Source) -> None:
    _record(file, (clause for clause in _clauses_in_strings(file) if _is_schema(clause)))


@rule(
    languages=_OTHER_CODE,
    words=("FROM", "JOIN", "INTO", "UPDATE", "select ", "select\n", "insert into", "delete from", "update "),
    is_deferred=True,
)
def queries_in_strings(file: Source) -> None:
    _record(file, (clause for clause in _clauses_in_strings(file) if not _is_schema(clause)))


def _clauses_in_strings(file: Source) -> Iterator[re.Match[bytes]]:
    """Yield the SQL clauses in code that name a table: in capitals anywhere, else only in SQL strings."""
    data, can_parse = file.data, file.language in CODE_LANGUAGES.split()
    for clause in _clauses(_CLAUSE, data) if re.search(rb"FROM|JOIN|INTO|UPDATE|TABLE", data) else ():
        if not _COMMENT_LINE.match(data, data.rfind(b"\n", 0, clause.start()) + 1):
            yield clause
    opening = r"""["'`\n(][ \t]*(?:select|insert|update|delete|create|alter|drop)\s(?![=:])"""
    if can_parse and re.search(opening.encode(), data) and re.search(_STATEMENT, data):
        for string in file.code.strings(r"\b(?:from|into|update|table|join)\s"):
            if re.search(_STATEMENT, string.node.text or b""):
                yield from _clauses(_IN_LOWER_CASE, data, string.node.start_byte, string.node.end_byte)


def _clauses(pattern: str, code: bytes, start: int = 0, end: int = 1 << 40) -> Iterator[re.Match[bytes]]:
    """Yield the clauses that name a table, and not a function or a statement's own subquery."""
    subqueries = set(
        re.findall(rb"(?i)(?:\bwith|recursive|,)\s+(\w+)\s+as\s*(?:materialized\s*)?\(", code[start:end])
    )
    for clause in re.compile(pattern.encode()).finditer(code, start, end):
        is_function = clause["reads"] and code[clause.end() : clause.end() + 1] == b"("
        is_subquery = clause["reads"] and clause["name"] in subqueries
        if not (is_function or is_subquery or clause["name"].decode().lower() in _NOT_A_TABLE):
            yield clause


def _is_schema(clause: re.Match[bytes]) -> bool:
    return bool(clause["creates"] or clause["changes"])


def _record(file: Source, clauses: Iterator[re.Match[bytes]]) -> None:
    for clause in clauses:
        key, at = table_key(clause["name"].decode()), file.position(clause.start("name"))
        if _is_schema(clause):
            file.provides(key, at, is_secondary=not clause[0].lower().startswith(b"create"))
        else:
            file.consumes(key, at)


def _query_key(name: str) -> str:
    return f"query:{re.sub('[-_]', '', name).lower()}"


@rule(languages=CODE_LANGUAGES, words=('query:"', "-- name:", "queries."), is_deferred=True)
def named_queries(file: Source) -> None:
    """Record the uses of named SQL queries by goyesql, sqlc and aiosql."""
    for name, at, _ in file.find(r'query:"([\w-]+)"|-- name: (\w+)|queries\.([a-z_]+)\('):
        file.consumes(_query_key(name), at)


@rule(
    languages=f"{SCRIPTS} python",
    words=("createTable", "alterTable", "schema.table", "queryInterface", "alembic"),
)
def built_migrations(file: Source) -> None:
    """Record the tables that migrations create or alter through Knex, Kysely, Sequelize or Alembic."""
    for name, at, match in file.find(rf"\b(?:{_CREATING}|{_CHANGING}){_NAMED}"):
        file.provides(table_key(name), at, is_secondary=not match[0].startswith(b"create"))


@rule(
    languages=f"{SCRIPTS} go",
    words=(
        "knex",
        "ysely",
        "selectFrom",
        "insertInto",
        "updateTable",
        "deleteFrom",
        ".Table(",
        "db(",
        "supabase",
    ),
    is_deferred=True,
)
def built_queries(file: Source) -> None:
    """Record the tables that query builders use: Knex, Kysely, Supabase and GORM."""
    for name, at, match in file.find(rf"\b(?:{_QUERYING}|(?<!Buffer\.)(?<!path\.)(?:from|join)){_NAMED}"):
        file.consumes(table_key(name), at, is_certain=not match[0].startswith((b"from", b"join")))
