"""Choosing the part of a file to show."""

from collections.abc import Sequence
from typing import NamedTuple

from palace_core.index.reader import Chunk, FileRow, Reader, span
from palace_core.index.records import Symbol
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import key_of, stems_of
from palace_core.search.candidates import Evidence
from palace_core.search.marks import spans
from palace_core.search.query import Query
from palace_core.search.records import Place

_SNIPPET_LINES = 5
_LONGEST_LINE = 240
_PLACES = 4
_LINE = 0.5  # what a passage's best line counts for, beside its BM25
_IMPORT = 0.3  # and a line that only imports
_IMPORTS = ("import ", "from ", "#include", "use ", "using ", "require ", "export {", "export *", "package ")


class Shown(NamedTuple):
    best: Place
    snippet: str
    snippet_line: int
    others: tuple[Place, ...]


class _Option(NamedTuple):
    merit: float
    chunk: Chunk
    line: int
    symbols: list[Symbol]


class Presenter:
    """Chooses passages and lines for one query."""

    def __init__(self, reader: Reader, query: Query, evidence: Evidence) -> None:
        self._reader, self._query, self._evidence = reader, query, evidence
        total = sum(one.weight for one in evidence.found if not one.term.compound) or 1.0
        found = [one for one in evidence.found if one.chunks]
        self._shares = {form: one.weight / total / 2 for one in found for form in one.term.forms}
        self._shares |= {one.term.stem: one.weight / total for one in found}
        # To choose a line, looking for how a word begins is near enough, and far quicker than stemming.
        self._needles = [
            (form[:-1] if len(form) > 3 and form[-1] in "ie" else form, share)
            for form, share in self._shares.items()
            if len(form) > 2 or any(form == one.term.stem for one in found)
        ]
        words = query.text.lower().split()
        self._runs = [" ".join(words[start : start + 3]) for start in range(min(30, len(words) - 2))]

    def show(self, file: FileRow) -> Shown:
        """The passage and line that answer the query best, and the runners-up."""
        if not file.chunk_count:
            return Shown(Place(1, 1, 1, None, ""), "", 1, ())
        passages = self._evidence.passages.get(file.id, [])
        merits = {chunk_id: score / passages[0][0] for score, chunk_id in passages}
        named = self._named(file)
        if named:
            sql = "SELECT id FROM chunks WHERE id BETWEEN ? AND ? AND line_end >= ? LIMIT 1"
            [(chunk_id,)] = self._reader.rows(sql, *span(file.id, CHUNK_IDS), named.line_start)
            merits.setdefault(chunk_id, 0.5)
        options = [
            self._option(file, self._reader.chunk(chunk_id), merit, named)
            for chunk_id, merit in (merits or {span(file.id, CHUNK_IDS)[0]: 0.0}).items()
        ]
        options.sort(key=lambda option: (-option.merit, option.line))
        best, *others = map(self._place, options[:_PLACES])
        return Shown(best, *window(options[0].chunk, best.line, self._query.text, exact=False), tuple(others))

    def _place(self, option: _Option) -> Place:
        chunk, line = option.chunk, option.line
        text = clip(chunk.content.split("\n")[line - chunk.line_start], self._query.text, exact=False)
        return Place(line, chunk.line_start, chunk.line_end, enclosing(option.symbols, line), text)

    def _named(self, file: FileRow) -> Symbol | None:
        """The file's definition of something that the query names."""
        query = self._query
        owner = query.qualifier[0] if query.qualifier else None

        def doubts(symbol: Symbol) -> tuple[bool, ...]:
            owned = owner in (symbol.parent or "").split(".")
            lesser = symbol.declaration or symbol.kind == "impl"
            return not owned, lesser, symbol.name not in query.text, bool(symbol.parent)

        keys = (key for key, files in self._evidence.defining.items() if file.id in files)
        return (
            min(self._reader.symbols_keyed(file, key), key=doubts, default=None)
            if (key := next(keys, ""))
            else None
        )

    def _option(self, file: FileRow, chunk: Chunk, merit: float, named: Symbol | None) -> _Option:
        lowered = chunk.content.lower()
        lines = lowered.split("\n")
        worth = [0.0] * len(lines)
        for needle, share in (*self._needles, *((run, 1.5 / len(self._runs)) for run in self._runs)):
            if needle in lowered:
                for at in [at for at, line in enumerate(lines) if needle in line]:
                    worth[at] += share * (_IMPORT if lines[at].lstrip().startswith(_IMPORTS) else 1)
        symbols = self._reader.symbols_over(file, chunk.line_start, chunk.line_end)
        written = chunk.content.split("\n")
        for symbol in symbols:
            if symbol.line_start >= chunk.line_start and (likeness := self._likeness(symbol, named)):
                worth[name_line(symbol, written, chunk.line_start) - chunk.line_start] += likeness
        most = max(worth)
        return _Option(merit + _LINE * most, chunk, chunk.line_start + worth.index(most), symbols)

    def _likeness(self, symbol: Symbol, named: Symbol | None) -> float:
        """How much a definition is what the query is after, going by its name."""
        query = self._query
        if named and symbol.line_start == named.line_start and symbol == named:
            return 10.0 if query.single or key_of(symbol.name) == query.key else 0.3 if query.pasted else 1.0
        lowered = symbol.name.lower()
        if not any(needle in lowered for needle, _ in self._needles):
            return 0.0
        parts = dict.fromkeys(stems_of(symbol.name))
        shares = [self._shares[part] for part in parts if part in self._shares]
        minor = symbol.declaration or symbol.kind in ("constant", "variable", "property")
        return (0.4 if minor else 1.0) * sum(shares) * (0.5 + 1.5 * (len(shares) / (len(parts) or 1)) ** 2)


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
