"""`--format vimgrep|paths`: plain lines for editors, fzf and xargs."""

import argparse
import os
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from palace_core import Palace, PalaceError
from palace_core.cli.output import Output
from palace_core.text import one_line, split_lines

if TYPE_CHECKING:
    from palace_core import Symbol

_LONGEST_LINE = 500


class MatchLine(NamedTuple):
    """`path` is relative to the root, or absolute. `column` counts bytes from 1, as Vim and ripgrep do."""

    path: str
    line: int
    text: str
    column: int = 1


class SourceLines:
    """Makes a `MatchLine` with the whole line and a column in bytes, as editors expect."""

    def __init__(self, palace: Palace) -> None:
        self._palace = palace
        self._lines = cache(self._read)

    def at(self, path: str, line: int, column: int = 1) -> MatchLine:
        text = "".join(self._lines(path)[line - 1 : line])
        return MatchLine(
            path, line, text[:_LONGEST_LINE], len(text[: column - 1].encode(errors="replace")) + 1
        )

    def naming(self, symbol: "Symbol") -> MatchLine:
        """Return the line with a symbol's name, below any decorators."""
        lines = self._lines(symbol.path)[symbol.line_start - 1 : symbol.line_end]
        for number, text in enumerate(lines, symbol.line_start):
            if symbol.name in text and not text.lstrip().startswith(("@", "#[")):
                return self.at(symbol.path, number, text.index(symbol.name) + 1)
        return self.at(symbol.path, symbol.line_start)

    def _read(self, path: str) -> list[str]:
        try:
            return split_lines(self._palace.file(path).text)
        except PalaceError:  # the file has just been deleted
            return []


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("vimgrep", "paths"),
        help="print path:line:column:text, or paths alone, best first",
    )


def show_matches(palace: Palace, style: str, matches: Iterable[MatchLine], out: Output) -> None:
    """Print each line or path once. Paths lead from the current folder, for other programs to open."""
    lines = {}
    for match in matches:
        path = one_line(_from_here(palace, match.path))
        if style == "paths":
            lines[path, 0] = path
        else:
            lines.setdefault((path, match.line), f"{path}:{match.line}:{match.column}:{match.text}")
    if lines:
        out.text("\n".join(lines.values()))


def _from_here(palace: Palace, path: str) -> str:
    try:
        return os.path.relpath(palace.root / path).replace(os.sep, "/")
    except (ValueError, OSError):  # it is on another drive, or the current folder is gone
        return (palace.root / path).as_posix()
