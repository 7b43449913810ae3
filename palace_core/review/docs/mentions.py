"""From code to documents: the lines that name a file or a symbol."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from palace_core.graph.records import SymbolReport
from palace_core.index.pages import chunks_with_any
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.mention import Mention
from palace_core.record import replace
from palace_core.review.docs.documents import DOC, ENDINGS, KINDS, is_superseded, kind_of
from palace_core.review.docs.references import LINK, PATH, SYMBOL, Name, is_code_shaped, references_on
from palace_core.text import shorten, split_lines
from palace_core.workspace.roles import is_test

_WIDTH = 200
_MOST_SYMBOLS = 60
_MOST_DEFINITIONS = 3
_BESIDE_A_SYMBOL = 8
_EACH_DOCUMENT = 2
_MOST_CHUNKS = 400  # that are read; a common word is in thousands


def mentions(
    reader: Reader, path: str, symbol: str | None = None, limit: int = 10, *, guides_only: bool = False
) -> list[Mention]:
    """Return the doc lines that mention a file or its qualified `symbol`: instructions, decisions, the rest.

    Without `symbol`: the lines that name the file, and those of the first two kinds that name one of its
    symbols. `guides_only` leaves out the third kind.
    """
    defined = [other for other in reader.symbols(path) if other.kind != "heading"]
    if symbol:
        named = [other for other in defined if symbol in (other.qualified, other.name)]
        return list(islice(_Search(reader, None, named[:1], guides_only).mentions(), limit))
    distinctive = [other for other in defined if is_code_shaped(other.name)]
    outer_first = sorted(distinctive, key=lambda other: other.parent is not None)[:_MOST_SYMBOLS]
    return list(islice(_Search(reader, path, outer_first, guides_only).mentions(), limit))


def with_mentions(reader: Reader, report: SymbolReport) -> SymbolReport:
    """Return the report with the doc lines that name its file, or its first few definitions."""
    places = dict.fromkeys(
        (definition.symbol.path, definition.symbol.qualified) for definition in report.definitions
    )
    found = {
        mention: None
        for path, symbol in ([(report.path, None)] if report.path else list(places)[:_MOST_DEFINITIONS])
        for mention in mentions(reader, path, symbol, _BESIDE_A_SYMBOL)
    }
    ordered = sorted(found, key=lambda mention: KINDS.index(mention.kind))
    return replace(report, mentions=tuple(ordered[:_BESIDE_A_SYMBOL]))


class _Search:
    def __init__(
        self, reader: Reader, path: str | None, symbols: Sequence[Symbol], guides_only: bool
    ) -> None:
        self._reader = reader
        self._path = path
        self._symbols = {symbol.name: symbol for symbol in symbols}
        self._guides_only = guides_only
        self._file_name = [path.rpartition("/")[2]] if path else []
        self._unique: dict[str, bool] = {}

    def mentions(self) -> Iterator[Mention]:
        found = chunks_with_any(self._reader, [*self._file_name, *self._symbols], ENDINGS)
        kinds = {page: kind for page in found if page != self._path and (kind := kind_of(page))}
        if self._path:  # a page of the docs has to name the file itself
            naming = chunks_with_any(self._reader, self._file_name, ENDINGS)
            found |= {page: naming.get(page, []) for page, kind in kinds.items() if kind == DOC}
        read = 0
        for page in sorted(kinds, key=lambda page: (KINDS.index(kinds[page]), -len(found[page]), page)):
            if read >= _MOST_CHUNKS or (self._guides_only and kinds[page] == DOC):
                return
            read += len(found[page])
            some = list(islice(self._in_page(page, kinds[page], found[page]), _EACH_DOCUMENT))
            if some and not is_superseded(self._reader.text(page) or ""):
                yield from some

    def _in_page(self, page: str, kind: str, chunks: list[int]) -> Iterator[Mention]:
        words = self._file_name if self._path and kind == DOC else [*self._file_name, *self._symbols]
        for chunk in map(self._reader.chunk, chunks):
            for number, line in enumerate(split_lines(chunk.content), chunk.line_start):
                if not any(word in line for word in words):
                    continue
                for at, text, sort in references_on(page, line):
                    if sort == SYMBOL:
                        named = any(word in text for word in words) and self._is_symbol(text, chunk.content)
                    else:
                        named = sort in (PATH, LINK) and self._is_file(text, page)
                    if named:
                        yield Mention(page, number, _around(line, at), kind)
                        break

    def _is_symbol(self, text: str, passage: str) -> bool:
        name = Name.parse(text)
        symbol = self._symbols.get(name.bare)
        if symbol is None:
            return False
        if name.fits(symbol) and (name.owners or name.file):
            return True
        if name.file or any(owner[0].isupper() for owner in name.owners):
            return False
        # A bare name, or one after a variable. It counts if nothing else has it, or its home is named nearby.
        home = (symbol.parent or symbol.path).rpartition("/")[2]
        if re.search(rf"\b{re.escape(home)}\b", passage):
            return True
        is_plain_word = not is_code_shaped(name.bare) and (name.owners or symbol.parent)
        return not is_plain_word and self._is_unique(symbol)

    def _is_unique(self, symbol: Symbol) -> bool:
        if symbol.name not in self._unique:
            others = self._reader.definitions(symbol.name)
            self._unique[symbol.name] = all(
                (other.path, other.parent) == (symbol.path, symbol.parent)
                for other in others
                if other.kind != "heading" and not other.declaration and not is_test(other.path)
            )
        return self._unique[symbol.name]

    def _is_file(self, text: str, page: str) -> bool:
        if self._path is None:
            return False
        written = unquote(re.split(r"[#?]", text.removeprefix("mdc:"))[0])
        if "://" in written:
            return written.endswith(f"/{self._path}")
        from_root = written.removeprefix("./").lstrip("/")
        meanings = (from_root, posixpath.normpath(posixpath.join(posixpath.dirname(page), written)))
        if self._path in meanings:
            return True
        ending = f"/{from_root}"
        return (
            self._path.endswith(ending)
            and sum(f"/{other}".endswith(ending) for other in self._reader.paths()) == 1
        )


def _around(line: str, at: int) -> str:
    """Return the line or, if it is long, the part of it around the offset `at`."""
    start = 0 if at < _WIDTH * 2 // 3 else line.find(" ", at - _WIDTH // 2, at) + 1 or at
    return shorten(("… " if start else "") + line[start:], _WIDTH)
