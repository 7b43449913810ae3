"""What SQL creates or alters, and the queries that a comment names.

This goes by patterns, since no one grammar reads every database's dialect.
"""

import re
from collections.abc import Iterator

from palace_core.languages.sql.statements import NAME_COMMENT, statements
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.lines import Lines

_NAME = r"""(?>[\w$]+|"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\])"""
_STATEMENT = re.compile(
    r"(?P<verb>CREATE|ALTER)\s+(?:[\w=@%`'.]+\s+){0,6}?"
    r"(?P<what>TABLE|VIEW|INDEX|FUNCTION|PROCEDURE|PROC|TRIGGER|TYPE|DOMAIN|SEQUENCE|POLICY|SCHEMA)\s+"
    rf"(?>(?:CONCURRENTLY|ONLY|IF\s+(?:NOT\s+)?EXISTS)\s+)*+(?!ON\s)(?P<path>{_NAME}(?>\.{_NAME})*+)",
    re.IGNORECASE,
)
_KINDS = {
    **dict.fromkeys(("TABLE", "VIEW"), "table"),
    **dict.fromkeys(("FUNCTION", "PROCEDURE", "PROC"), "function"),
    **dict.fromkeys(("TYPE", "DOMAIN"), "type"),
}
_TOKEN = re.compile(rf"--.*|/\*(?s:.*?)(?:\*/|\Z)|'[^']*+'|{_NAME}|\S")
_NOT_A_COLUMN = re.compile(
    r"CONSTRAINT\b|(?:PRIMARY|FOREIGN)\s+KEY|(?:UNIQUE|FULLTEXT|SPATIAL|EXCLUDE|LIKE)\b|CHECK\s*\("
    r"|(?:KEY|INDEX)\s*(?!(?:var)?char\b)\S*\s*\(",
    re.IGNORECASE,
)


def extract(language: Language, text: str) -> list[Definition]:
    lines = Lines(language, text)
    titles = {
        number: named[1] for number, line in enumerate(lines.all, 1) if (named := NAME_COMMENT.match(line))
    }
    found: list[Definition] = []
    query = None  # the position in `found` of the named query that is still open
    done = 0
    for first, last in dict(statements(text)).items():  # those that start on one line count as one
        if title := next((number for number in range(first, done, -1) if number in titles), 0):
            query = len(found)
            found.append(lines.definition(titles[title], "query", title, last))
        elif query is not None and first <= done + 1:  # a script of several statements
            found[query] = found[query]._replace(line_end=last)
        else:
            query = None
        if query is None:
            found += _created(lines, first, last)
        done = last
    return found


def _created(lines: Lines, first: int, last: int) -> Iterator[Definition]:
    """The object that the statement on these lines creates or alters, and a new table's columns."""
    start, end = lines.offset(first), lines.offset(last + 1)
    # `DROP TABLE IF EXISTS pets; CREATE TABLE pets (` is often one line.
    opening = re.compile(r"(?i)\s*(?:DROP\b[^;\n]*;\s*)?").match(lines.text, start, end)
    statement = opening and _STATEMENT.match(lines.text, opening.end(), end)
    if not statement:
        return
    *schema, name = (part.strip('"`[]') for part in re.findall(_NAME, statement["path"]))
    what, alters = statement["what"].upper(), statement["verb"].upper() == "ALTER"
    if alters and what != "TABLE":
        return
    kind = "impl" if alters else _KINDS.get(what, "resource")
    created = lines.definition(name, kind, first, last, ".".join(schema) or None)
    yield created
    if what == "TABLE" and not alters:
        for column, head, tail in _columns(lines.text, statement.end(), end):
            yield lines.part(column, "field", head, tail, created.qualified)


def _columns(text: str, start: int, end: int) -> Iterator[tuple[str, int, int]]:
    """The name, start and end of each column in a table's parentheses."""
    depth = 0
    first = last = None
    for token in _TOKEN.finditer(text, start, end):
        word = token[0]
        if word.startswith(("--", "/*")):
            continue
        if not depth and word != "(":
            return
        if depth == 1 and word in (",", ")"):
            if first and last and not _NOT_A_COLUMN.match(text, first.start(), last.end()):
                yield first[0].strip('"`[]') or "?", first.start(), last.end()
            first = None
        elif depth:
            first, last = first or token, token
        depth += (word == "(") - (word == ")")
