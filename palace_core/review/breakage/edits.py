"""A file's versions before and after an edit, and the definitions whose users the edit may break."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from palace_core.errors import PalaceError
from palace_core.index.reader import Reader
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.service import Index
from palace_core.record import replace
from palace_core.syntax.languages import CODE

_LONGEST_HEAD = 40  # lines
_UNSPELLED_KINDS = ("heading", "route", "test")
# Without such a method, its callers get the inherited one, which may be a library's.
_OVERRIDES = r"\boverride\b|@Override|\b(?:super|parent|base)(?:\(.*?\))?(?:\.|::){name}\b|(?m:^\s*super\b)"


class Edit:
    """One file's edit. `new` is None if it was deleted. It is parsed only if a signature's text changed."""

    def __init__(self, index: Index, old: SourceFile, new: SourceFile | None) -> None:
        self.path = old.path
        self.new_text = new.text if new else ""
        self._index, self._old, self._new = index, old, new

    @classmethod
    def of(cls, index: Index, reader: Reader, path: str, seen: SourceFile | None) -> "Edit | None":
        """Return a code file's edit since it was `seen`, else indexed, else committed; None if unchanged."""
        new, row = index.current(path, parse=False), reader.file(path)
        digest = new.sha256 if new else None
        if (new and (new.skipped or new.language not in CODE)) or (seen and seen.sha256 == digest):
            return None
        if seen and seen.text:
            old: SourceFile | None = seen
        elif row and row.sha256 != digest:
            old = reader.source(row)
        else:  # a scan has taken the edit in already
            old = _committed(index, path)
        is_edit = old and not old.skipped and old.language in CODE and old.sha256 != digest
        return cls(index, old, new) if old and is_edit else None

    @cached_property
    def old(self) -> SourceFile:
        return with_symbols(self._index, self._old)

    @cached_property
    def new(self) -> SourceFile | None:
        return self._new and with_symbols(self._index, self._new)

    @cached_property
    def suspects(self) -> list[Symbol]:
        """The old symbols that the edit removed, or whose signature or export it changed."""
        lines = self.old.text.split("\n")
        touched = [
            symbol
            for symbol in self.old.symbols
            if symbol.kind not in _UNSPELLED_KINDS
            and symbol.line_start <= self._changed_lines[1]
            and symbol.line_end >= self._changed_lines[0]
            and self.loses(head_at(lines, symbol.line_start, symbol.name))
        ]
        if not touched or (self.new and not self.new.parsed):
            return []
        gone = {symbol.qualified for symbol in touched if not self.successors(symbol)}
        return [
            symbol
            for symbol in touched
            if symbol.parent not in gone
            and (
                not _overrides(symbol, lines)
                if symbol.qualified in gone
                else symbol.kind in ("function", "method") or self.loses_export(symbol)
            )
        ]

    def loses_export(self, symbol: Symbol) -> bool:
        """Whether a symbol is still there, but without the word that exported it."""
        heads = (
            "".join(head_at(file.text.split("\n"), version.line_start, version.name) for version in symbols)
            for file, symbols in ((self.old, [symbol]), (self.new or self.old, self.successors(symbol)))
        )
        was, is_now = (re.search(r"(?m)^\s*export\b", head) for head in heads)
        return bool(was and not is_now)

    def successors(self, symbol: Symbol) -> list[Symbol]:
        """Return the new symbols with an old one's qualified name."""
        return [new for new in (self.new.symbols if self.new else ()) if new.qualified == symbol.qualified]

    def loses(self, text: str) -> bool:
        """Whether the whole lines of `text` occur fewer times in the new file than in the old one."""
        return f"\n{self.new_text}".count(f"\n{text}\n") < f"\n{self._old.text}".count(f"\n{text}\n")

    @cached_property
    def _changed_lines(self) -> tuple[int, int]:
        """The first and the last old line that may differ."""
        old, new = self._old.text.split("\n"), self.new_text.split("\n")
        start, end = (
            next((n for n, (a, b) in enumerate(zip(old[::step], new[::step], strict=False)) if a != b), 0)
            for step in (1, -1)
        )
        return min(start, len(old) - end), max(start + 1, len(old) - end)


def with_symbols(index: Index, file: SourceFile) -> SourceFile:
    """Return a file with its symbols. It stays unparsed if the parser fails."""
    symbols = None if file.parsed or file.skipped else index.symbols_in(file.path, file.language, file.text)
    return file if symbols is None else replace(file, symbols=symbols, parsed=True)


def head_at(lines: Sequence[str], first: int, name: str = "") -> str:
    """Return a definition's header: from line `first` to `name`, and on until its parentheses close."""
    head = ""
    for line in lines[max(first - 1, 0) :][:_LONGEST_HEAD]:
        head += line + "\n"
        is_named = name in head and (not name or not line.lstrip().startswith(("@", "#[", "[")))
        if is_named and head.count("(") <= head.count(")"):
            break
    return head.removesuffix("\n")


def _overrides(symbol: Symbol, lines: Sequence[str]) -> bool:
    code = "\n".join(lines[symbol.line_start - 1 : symbol.line_end])
    return symbol.kind == "method" and bool(re.search(_OVERRIDES.format(name=re.escape(symbol.name)), code))


def _committed(index: Index, path: str) -> SourceFile | None:
    from palace_core.changes.committed import files_at

    with suppress(PalaceError):  # there is no git, or no commit
        return files_at(index.workspace, "HEAD", [path]).get(path)
    return None
