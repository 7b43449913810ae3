"""Colouring code, a block of lines at a time."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from typing import Any

from palace_core import SourceFile, Symbol
from palace_core.text import printable, split_lines
from palace_tui.styling.runs import Run, plain

LONGEST_LINE = 1000  # characters; the rest of a line is not shown
_LONGEST_COLOURED = 400  # some lexers take a time that grows with the square of a line
_SHORTEST_BLOCK, _LONGEST_BLOCK = 30, 300  # lines
_LEXERS = {"assembly": "gas", "gettext": "pot", "lisp": "common-lisp", "svelte": "html", "json": "json5"}
_ROLES = {
    "Comment.Preproc": "keyword",
    "Comment.PreprocFile": "string",
    "Comment": "comment",
    "Keyword.Type": "type",
    "Keyword.Constant": "number",
    "Keyword": "keyword",
    "Operator.Word": "keyword",
    "Operator": "operator",
    "Punctuation": "operator",
    "Literal.Number": "number",
    "Literal.String": "string",
    "Name.Builtin.Pseudo": "number",
    "Name.Constant": "number",
    **dict.fromkeys(("Name.Builtin", "Name.Class", "Name.Exception", "Name.Attribute"), "type"),
    **dict.fromkeys(("Name.Function", "Name.Decorator", "Name.Tag"), "function"),
    **dict.fromkeys(("Generic.Heading", "Generic.Subheading"), "function"),
    "Generic.Strong": "bold",
    "Generic.Emph": "italic",
}


class Listing:
    """A file's lines, coloured in blocks on demand. Blocks begin at definitions, where a lexer can start."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.lines = split_lines(file.text) or [""]
        self._coloured: dict[int, list[list[Run]]] = {}
        self._starts = [0]
        for start in sorted({symbol.line_start - 1 for symbol in file.symbols} | {len(self.lines)}):
            while start - self._starts[-1] > _LONGEST_BLOCK:
                self._starts.append(self._starts[-1] + _LONGEST_BLOCK)
            if start - self._starts[-1] >= _SHORTEST_BLOCK:
                self._starts.append(start)

    def line(self, index: int) -> list[Run] | None:
        """Return the coloured runs of the line at an index from 0, or None if not coloured yet."""
        block = bisect_right(self._starts, index) - 1
        lines = self._coloured.get(block)
        return lines[index - self._starts[block]] if lines else None

    def colour(self, first: int, last: int) -> None:
        """Colour the blocks that hold these lines. This is slow: keep it off the interface's thread."""
        ends = [*self._starts[1:], len(self.lines)]
        for block, (start, end) in enumerate(zip(self._starts, ends, strict=True)):
            if start <= last and end > first and block not in self._coloured:
                self._coloured[block] = coloured(self.lines[start:end], self.file.language)

    def symbol_at(self, line: int) -> Symbol | None:
        around = [symbol for symbol in self.file.symbols if symbol.line_start <= line <= symbol.line_end]
        return min(around, key=lambda symbol: symbol.line_end - symbol.line_start, default=None)


def shown_line(line: str) -> str:
    return printable(line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…").expandtabs(4)


def coloured(lines: Sequence[str], language: str) -> list[list[Run]]:
    shown = [shown_line(line) for line in lines]
    lexer = _lexer(language)
    found: list[list[Run]] = [[]]
    source = "".join(f"{line}\n" if len(line) <= _LONGEST_COLOURED else "\n" for line in shown)
    for _, token, value in lexer.get_tokens_unprocessed(source) if lexer else ():
        for count, piece in enumerate(value.split("\n")):
            if count:
                found.append([])
            runs, role = found[-1], _role(token)
            if runs and (runs[-1][1] == role or piece.isspace()):  # fewer runs draw faster
                runs[-1] = runs[-1][0] + piece, runs[-1][1]
            elif piece:
                runs.append((piece, role))
    found += [[]] * len(shown)
    return [runs if plain(runs) == line else [(line, "")] for line, runs in zip(shown, found, strict=False)]


@cache
def language_of(path: str) -> str:
    """Return the language to colour a file in that the index does not know, such as a deleted file."""
    from pygments.lexers import find_lexer_class_for_filename  # type: ignore[import-untyped, unused-ignore]

    lexer = find_lexer_class_for_filename(path)
    return str(lexer.aliases[0]) if lexer and lexer.aliases else ""


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    name = _LEXERS.get(language, language)
    # Asking for an unknown name would make Pygments load every plugin that is installed.
    known = any(name in aliases for _, aliases, *_ in get_all_lexers(plugins=False))
    return get_lexer_by_name(name, startinline=True) if known else None


@cache
def _role(token: Any) -> str:
    return _ROLES.get(".".join(token)) or (_role(token.parent) if token.parent else "")
