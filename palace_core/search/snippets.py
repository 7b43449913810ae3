"""Choosing the part of a file to show."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from palace_core.index.reader import Chunk, FileRow, Reader, SymbolRow
from palace_core.index.records import Symbol
from palace_core.index.terms import key_of, stems_of
from palace_core.search.marks import spans
from palace_core.search.places import ReportPlaces
from palace_core.search.query import Query
from palace_core.search.records import Place
from palace_core.search.retrieval.bm25 import passages_in
from palace_core.search.retrieval.candidates import Evidence
from palace_core.search.retrieval.citations import line_of
from palace_core.search.retrieval.postings import Counted, Found
from palace_core.syntax.outline.definition import MINOR_KINDS

_SNIPPET_LINES = 5
_LONGEST_LINE = 240
_PLACES = 4
_PLACES_FOR_REPORT = 7
_FROM_BODY = 8  # of a report's other terms, so many help to choose a line
_NEEDLES_FOR_REPORT = 12
_LINE = 0.5  # what a passage's best line counts for, beside its BM25
_IMPORT = 0.3  # and a line that only imports
_MEANING = 1.5  # what a passage gains for each unit of similarity over the others that were measured
_IMPORTS = ("import ", "from ", "#include", "use ", "using ", "require ", "export {", "export *", "package ")

Marks = Callable[[str], list[tuple[int, int]]]
"""Finds the start and end of each match in a text."""


class Shown(NamedTuple):
    best: Place
    snippet: str
    snippet_line: int
    others: tuple[Place, ...]


class Presenter:
    """Chooses passages and lines for one query. `meanings` has the similarity of some passages, by id."""

    def __init__(
        self, reader: Reader, query: Query, evidence: Evidence, meanings: Mapping[int, float]
    ) -> None:
        self._reader, self._query, self._evidence = reader, query, evidence
        # A report or a pasted message has the code's own words, which choose its passage better.
        self._meanings = {} if query.body or query.pasted else meanings
        self._marks = partial(spans, query.text)
        self._places = ReportPlaces(reader, query.body, evidence) if query.body else None
        in_body = evidence.in_body[:_FROM_BODY]
        terms: list[Found | Counted] = [*evidence.found, *in_body]
        total = sum(match.weight for match in terms if not match.term.compound) or 1.0
        found: list[Found | Counted] = [*(match for match in evidence.found if match.chunks), *in_body]
        self._synonyms = [other for alike in evidence.alike for other in alike.synonyms]
        self._shares = {
            other.term.stem: typed.weight / total / 4 for typed, others in evidence.alike for other in others
        }
        self._shares |= {form: match.weight / total / 2 for match in found for form in match.term.forms}
        self._shares |= {match.term.stem: match.weight / total for match in found}
        # To choose a line, looking for how a word begins is near enough, and far quicker than stemming.
        self._needles = [
            (form[:-1] if len(form) > 3 and form[-1] in "ie" else form, share)
            for form, share in self._shares.items()
            if len(form) > 2 or any(form == match.term.stem for match in found)
        ]
        words = query.text.lower().split()
        runs = [" ".join(words[start : start + 3]) for start in range(min(30, len(words) - 2))]
        self._telling = [*self._needles, *[(run, 1.5 / len(runs)) for run in runs]]
        if query.body:  # it has more passages to show, and many words that say little
            self._telling = sorted(self._needles, key=lambda needle: -needle[1])[:_NEEDLES_FOR_REPORT]

    def show(self, file: FileRow) -> Shown:
        """The passage and line that answer the query best, and the runners-up."""
        if not file.chunk_count:
            return Shown(Place(1, 1, 1, None, ""), "", 1, ())
        named, cited = self._named(file), self._cited_lines(file)
        merits = self._merits(file, named, cited) or {file.chunk_ids[0]: 0.0}
        chunks = list(map(self._reader.chunk, sorted(merits)))
        symbols = self._reader.symbol_rows_over(
            file, [(chunk.line_start, chunk.line_end) for chunk in chunks]
        )
        options = []
        for chunk in chunks:
            lines = chunk.content.split("\n")
            worth, line = self._best_line(chunk, lines, symbols, named)
            line = next((n for n in cited if chunk.line_start <= n <= chunk.line_end), line)
            # A report's passages are in order already: most of its words are on no one line.
            options.append((-merits[chunk.id] - (0 if self._places else _LINE * worth), line, chunk, lines))
        options.sort()
        best, *others = [
            Place(
                line,
                chunk.line_start,
                chunk.line_end,
                enclosing(symbols, line),
                clip(lines[line - chunk.line_start], self._marks),
            )
            for _, line, chunk, lines in options[: _PLACES_FOR_REPORT if self._places else _PLACES]
        ]
        return Shown(
            best, *window(_section(options[0][2], best.line, symbols), best.line, self._marks), tuple(others)
        )

    def _merits(self, file: FileRow, named: Symbol | None, cited: list[int]) -> dict[int, float]:
        """Return a score for each of a file's passages that may be shown, by chunk id."""
        if self._places:
            merits = self._places.merits(file, cited, _PLACES_FOR_REPORT)
        else:
            passages = passages_in(self._evidence.found, file, _PLACES) or passages_in(
                self._synonyms, file, _PLACES
            )
            merits = {chunk_id: score / passages[0][1] for chunk_id, score in passages}
            if named:
                merits.setdefault(self._reader.chunk_at(file, named.line_start), 0.5)
        measured = {n: self._meanings[n] for n in self._meanings if n in file.chunk_ids}
        for chunk_id, similarity in measured.items():
            merits[chunk_id] = merits.get(chunk_id, 0.0) + _MEANING * (similarity - min(measured.values()))
        if cited and not self._query.is_described:
            merits[self._reader.chunk_at(file, cited[0])] = math.inf
        return merits

    def _cited_lines(self, file: FileRow) -> list[int]:
        lines = (
            line_of(self._reader, citation)
            for citation in self._evidence.cited
            if citation.file.id == file.id
        )
        return list(filter(None, lines))

    def _named(self, file: FileRow) -> Symbol | None:
        """The file's definition of something that the query names."""
        query = self._query
        owner = query.qualifier[0] if query.qualifier else None

        def doubts(symbol: Symbol) -> tuple[bool, ...]:
            owned = owner in (symbol.parent or "").split(".")
            lesser = symbol.declaration or symbol.kind in ("impl", *MINOR_KINDS)
            return not owned, lesser, symbol.name not in query.text, bool(symbol.parent)

        keys = (key for key, files in self._evidence.defining.items() if file.id in files)
        return (
            min(self._reader.symbols_keyed(file, key), key=doubts, default=None)
            if (key := next(keys, ""))
            else None
        )

    def _best_line(
        self, chunk: Chunk, lines: list[str], symbols: list[SymbolRow], named: Symbol | None
    ) -> tuple[float, int]:
        """Return the score and the number of the line in a chunk that best matches the query."""
        _, first, last, content = chunk
        lowered = content.lower()
        worth: dict[int, float] = {}
        for needle, share in self._telling:
            at, counted, number = lowered.find(needle), 0, 0
            while at >= 0:
                number += lowered.count("\n", counted, at)
                worth[number] = worth.get(number, 0.0) + share
                counted = lowered.find("\n", at)
                at = lowered.find(needle, counted) if counted >= 0 else -1
        for symbol in symbols:
            if first <= symbol.line_start <= last and (likeness := self._likeness(symbol, named)):
                number = name_line(symbol, lines, first) - first
                worth[number] = worth.get(number, 0.0) + likeness
        if not worth:
            return 0.0, first
        number = max(sorted(worth), key=worth.__getitem__)
        if lines[number].lstrip().startswith(_IMPORTS):
            worth = {
                n: w * _IMPORT if lines[n].lstrip().startswith(_IMPORTS) else w for n, w in worth.items()
            }
            number = max(sorted(worth), key=worth.__getitem__)
        return worth[number], first + number

    def _likeness(self, symbol: SymbolRow, named: Symbol | None) -> float:
        """Score how well a definition's name matches the query."""
        query = self._query
        if named and symbol.line_start == named.line_start and symbol.name == named.name:
            return 10.0 if query.single or key_of(symbol.name) == query.key else 0.3 if query.pasted else 1.0
        lowered = symbol.name.lower()
        for needle, _ in self._needles:
            if needle in lowered:
                break
        else:
            return 0.0
        parts = dict.fromkeys(stems_of(symbol.name))
        shares = [self._shares[part] for part in parts if part in self._shares]
        minor = symbol.declaration or symbol.kind in ("constant", "variable", "property", *MINOR_KINDS)
        return (0.4 if minor else 1.0) * sum(shares) * (0.5 + 1.5 * (len(shares) / (len(parts) or 1)) ** 2)


def name_line(symbol: Symbol | SymbolRow, lines: Sequence[str], first: int) -> int:
    """The line that has a symbol's name, below any decorators. `lines` begin at line `first`."""
    for number in range(symbol.line_start, min(symbol.line_end + 1, first + len(lines))):
        line = lines[number - first]
        decorator = line.lstrip().startswith(("@", "#[")) and symbol.signature[:12] not in line
        if symbol.name in line and not decorator:
            return number
    return symbol.line_start


def enclosing(symbols: Sequence[SymbolRow], line: int) -> str | None:
    """The qualified name of the innermost of `symbols` that has the line."""
    for symbol in reversed(symbols):
        if symbol.line_start <= line <= symbol.line_end:
            return symbol.qualified
    return None


def _section(chunk: Chunk, line: int, symbols: Sequence[SymbolRow]) -> Chunk:
    """The passage up to the next heading after the line."""
    headings = [
        symbol.line_start for symbol in symbols if symbol.kind == "heading" and symbol.line_start > line
    ]
    last = min([chunk.line_end + 1, *headings]) - 1
    lines = chunk.content.split("\n")[: last - chunk.line_start + 1]
    return chunk._replace(line_end=last, content="\n".join(lines))


def window(chunk: Chunk, line: int, marks: Marks) -> tuple[str, int]:
    """Return a few lines of a passage around `line`, and the number of the first of them."""
    lines, at = chunk.content.split("\n"), line - chunk.line_start
    first = max(0, min(at - _SNIPPET_LINES // 2, len(lines) - _SNIPPET_LINES))
    # What comes before a blank line belongs to something else.
    first = next((n + 1 for n in range(at - 1, first - 1, -1) if not lines[n].strip()), first)
    shown = [clip(text, marks) for text in lines[first : first + _SNIPPET_LINES]]
    while len(shown) > at - first + 1 and not shown[-1].strip():
        shown.pop()
    return "\n".join(shown), chunk.line_start + first


def clip(line: str, marks: Marks) -> str:
    """Return a line unchanged if it is short, or else cut down to the part around its first match."""
    if len(line) <= _LONGEST_LINE:
        return line
    found = marks(line)
    start = found[0][0] - 40 if found and found[0][1] > _LONGEST_LINE - 40 else 0
    start = max(0, start)
    return (
        ("…" if start else "")
        + line[start : start + _LONGEST_LINE]
        + ("…" if start + _LONGEST_LINE < len(line) else "")
    )
