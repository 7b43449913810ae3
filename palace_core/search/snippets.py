"""Choosing the part of a file to show."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from palace_core.index.reader import Chunk, FileRow, Reader, span
from palace_core.index.records import Symbol
from palace_core.index.schema import CHUNK_BITS
from palace_core.index.terms import key_of, stems_of
from palace_core.search.candidates import Evidence
from palace_core.search.marks import matches, spans
from palace_core.search.query import Query
from palace_core.search.records import Place

_SNIPPET_LINES = 5
_LONGEST_LINE = 240
_PASSAGES = 4
_IMPORTS = ("import ", "from ", "#include", "use ", "using ", "require ", "export {", "export *", "package ")


class Shown(NamedTuple):
    best: Place
    snippet: str
    snippet_line: int
    others: tuple[Place, ...]


class _Option(NamedTuple):
    merit: float
    chunk: Chunk
    place: Place


def show(reader: Reader, file: FileRow, query: Query, evidence: Evidence) -> Shown:
    """The passage and line that answer the query best, and the runners-up."""
    if not file.chunk_count:
        return Shown(Place(1, 1, 1, None, ""), "", 1, ())
    passages = evidence.passages.get(file.id, [])[:_PASSAGES]
    merits = {chunk_id: score / passages[0][0] for score, chunk_id in passages}
    first_chunk = span(file.id, CHUNK_BITS)[0]
    asked_for = _asked_for(reader, file, query, evidence)
    if asked_for:
        sql = "SELECT id FROM chunks WHERE id BETWEEN ? AND ? AND line_end >= ? LIMIT 1"
        [(chunk_id,)] = reader.rows(sql, *span(file.id, CHUNK_BITS), asked_for.line_start)
        merits[chunk_id] = merits.get(chunk_id, 0.5) + (
            0.5 if asked_for.name in query.names[1:] or len(query.text.split()) > 1 else 9
        )
    total = sum(one.weight for one in evidence.found if not one.term.compound) or 1.0
    weights = {one.term.stem: one.weight / total for one in evidence.found}
    options = [
        _option(reader, file, reader.chunk(chunk_id), merit, query, weights, asked_for)
        for chunk_id, merit in (merits or {first_chunk: 0.0}).items()
    ]
    best, *others = sorted(options, key=lambda option: (-option.merit, option.place.line))
    snippet, first = window(best.chunk, best.place.line, query.text, exact=False)
    return Shown(best.place, snippet, first, tuple(option.place for option in others[: _PASSAGES - 1]))


def _asked_for(reader: Reader, file: FileRow, query: Query, evidence: Evidence) -> Symbol | None:
    """The file's definition of something that the query names."""
    for key, files in evidence.defining.items():
        if file.id in files:
            found = reader.symbols_keyed(file, key)
            owner = query.qualifier[0] if query.qualifier else None
            return min(
                found,
                key=lambda s: (
                    owner not in (s.parent or "").split("."),
                    s.name not in query.text,
                    s.declaration,
                    s.kind == "impl",
                    bool(s.parent),
                ),
                default=None,
            )
    return None


def _option(
    reader: Reader,
    file: FileRow,
    chunk: Chunk,
    merit: float,
    query: Query,
    weights: dict[str, float],
    asked_for: Symbol | None,
) -> _Option:
    lines = chunk.content.split("\n")
    found: dict[int, set[str]] = defaultdict(set)
    for start, _, term in matches(query.text, chunk.content):
        found[chunk.line_start + chunk.content.count("\n", 0, start)].add(term)
    worth = {number: sum(weights.get(term, 0.0) for term in sorted(terms)) for number, terms in found.items()}
    for number in worth:
        if lines[number - chunk.line_start].lstrip().startswith(_IMPORTS):
            worth[number] *= 0.3
    symbols = reader.symbols_over(file, chunk.line_start, chunk.line_end)
    for symbol in symbols:
        if symbol.line_start >= chunk.line_start:
            number = name_line(symbol, lines, chunk.line_start)
            if symbol == asked_for:
                worth[number] = worth.get(number, 0.0) + (
                    2 if key_of(symbol.name) == query.key or query.qualifier else 0.5
                )
            elif number in worth:
                worth[number] += 0.6 * sum(
                    weights.get(part, 0.0) for part in dict.fromkeys(stems_of(symbol.name))
                )
    line = min(worth, key=lambda number: (-worth[number], number), default=chunk.line_start)
    text = clip(lines[line - chunk.line_start], query.text, exact=False)
    place = Place(line, chunk.line_start, chunk.line_end, enclosing(symbols, line), text)
    return _Option(merit + 0.4 * worth.get(line, 0.0), chunk, place)


def name_line(symbol: Symbol, lines: Sequence[str], first: int) -> int:
    """The line that has a symbol's name, below any decorators. `lines` begin at line `first`."""
    numbers = range(symbol.line_start, min(symbol.line_end + 1, first + len(lines)))
    named = (
        n for n in numbers if symbol.name in lines[n - first] and not _is_decorator(lines[n - first], symbol)
    )
    return next(named, symbol.line_start)


def _is_decorator(line: str, symbol: Symbol) -> bool:
    return line.lstrip().startswith(("@", "#[")) and symbol.signature[:12] not in line


def enclosing(symbols: Sequence[Symbol], line: int) -> str | None:
    """The innermost of `symbols` that has the line."""
    around = [symbol for symbol in symbols if symbol.line_start <= line <= symbol.line_end]
    return around[-1].qualified if around else None


def window(chunk: Chunk, line: int, query: str, *, exact: bool) -> tuple[str, int]:
    """A few lines of a passage around one of them, and the number of the first."""
    lines, at = chunk.content.split("\n"), line - chunk.line_start
    first = max(0, min(at - _SNIPPET_LINES // 2, len(lines) - _SNIPPET_LINES))
    # What comes before a blank line belongs to something else.
    first = next((n + 1 for n in range(at - 1, first - 1, -1) if not lines[n].strip()), first)
    shown = [clip(text, query, exact=exact) for text in lines[first : first + _SNIPPET_LINES]]
    while len(shown) > at - first + 1 and not shown[-1].strip():
        shown.pop()
    return "\n".join(shown), chunk.line_start + first


def clip(line: str, query: str, *, exact: bool) -> str:
    """A long line, cut down to the part around its first match."""
    if len(line) <= _LONGEST_LINE:
        return line
    found = spans(query, line, exact=exact)
    start = found[0][0] - 40 if found and found[0][1] > _LONGEST_LINE - 40 else 0
    start = max(0, start)
    return (
        ("…" if start else "")
        + line[start : start + _LONGEST_LINE]
        + ("…" if start + _LONGEST_LINE < len(line) else "")
    )
