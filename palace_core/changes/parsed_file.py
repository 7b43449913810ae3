"""One version of a file, and of each definition in it."""

from collections import Counter
from functools import cached_property

from palace_core.changes.similarity import code_words
from palace_core.errors import NotFoundError
from palace_core.groups import grouped
from palace_core.index.records import SourceFile

Lines = tuple[int, int]
"""A first and a last line."""

_MAY_SHARE_LINES = ("field", "member", "key")


class ParsedFile:
    """A file's lines, and its symbols by qualified name. Overloads share a name."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.path = source.path
        self.lines = source.text.split("\n")[:-1]
        self.blocks: list[tuple[int, int]] | None = None
        """Filled in by `Parser.blocks`."""
        self.named = grouped(source.symbols, lambda symbol: symbol.qualified)

    @cached_property
    def definitions(self) -> dict[str, "SymbolCode"]:
        """Each symbol with its code, by qualified name, in source order."""
        return {name: SymbolCode(self, name, position) for position, name in enumerate(self.named)}

    @cached_property
    def qualified_names(self) -> list[str]:
        return list(self.named)

    @cached_property
    def members(self) -> dict[str, list[str]]:
        """The bare names of the symbols directly in each symbol. Top-level symbols have the empty key."""
        members: dict[str, list[str]] = {}
        for first, *_ in self.named.values():
            members.setdefault(first.parent or "", []).append(first.name)
        return members

    def text(self, first: int, last: int) -> str:
        return "\n".join(self.lines[first - 1 : last])

    def check_lines(self, first: int, last: int) -> None:
        """Raise `NotFoundError` unless the file has these lines."""
        if not 1 <= first <= last <= len(self.lines):
            wanted = f"line {first}" if first == last else f"lines {first} to {last}"
            raise NotFoundError(f"{self.path} has no {wanted}. Its lines are 1 to {len(self.lines)}.")

    def text_of(self, name: str) -> str:
        """Returns the lines of a symbol and of all its overloads."""
        parts, reached = [], 0
        for symbol in self.named[name]:
            if symbol.line_end > reached:
                parts.append(self.text(max(symbol.line_start, reached + 1), symbol.line_end))
                reached = symbol.line_end
        return "\n".join(parts)

    def may_share_lines(self, name: str) -> bool:
        """Whether other code may stand on a symbol's first or last line. Finding out takes a parser."""
        symbol, (first, last) = self.named[name][0], self.span_of(name)
        if symbol.kind == "heading":
            return False
        starts_its_line = self.text(first, first).lstrip().startswith(("@", "#[", symbol.signature[:12]))
        if symbol.kind in _MAY_SHARE_LINES or not starts_its_line:
            return True
        # In Python the last method ends with its class, but on no line that they share.
        on_last_line = (other for other in self.source.symbols if last in (other.line_start, other.line_end))
        return self.source.language != "python" and any(
            not f"{other.qualified}.".startswith(f"{name}.") for other in on_last_line
        )

    def span_of(self, name: str) -> tuple[int, int]:
        return self.named[name][0].line_start, max(symbol.line_end for symbol in self.named[name])


class SymbolCode:
    """A symbol, with its overloads, in one version of a file."""

    def __init__(self, file: ParsedFile, qualified: str, position: int) -> None:
        self.file = file
        self.path = file.path
        self.qualified = qualified
        self.position = position
        """Its index among the file's `qualified_names`."""
        self.symbol = file.named[qualified][0]
        self.name = self.symbol.name
        self.place = f"{file.path}::{qualified}"

    @cached_property
    def text(self) -> str:
        return self.file.text_of(self.qualified)

    @cached_property
    def words(self) -> list[str]:
        return code_words(self.text, self.name)

    @cached_property
    def word_counts(self) -> Counter[str]:
        return Counter(self.words)
