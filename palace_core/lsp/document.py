"""An open file, and the mapping between positions in the editor's text and in the saved file."""

import difflib
import re
from functools import cached_property

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec

from palace_core import Anchor, Learning, PalaceError, Symbol
from palace_core.lsp.lookups import Lookups
from palace_core.secrets import MASK

_LONGEST_COMPARED = 20_000  # lines that differ; beyond that, an edit is not followed


class SavedFile:
    """What the palace knows of a file as it is on disk. Make a new one when either changes."""

    def __init__(self, lookups: Lookups, path: str) -> None:
        self.palace, self.lookups = lookups.palace, lookups
        self.path = path
        try:
            source = self.palace.file(path)
            self.lines, self.symbols = source.text.split("\n"), source.symbols
        except PalaceError:  # it is new, ignored or binary
            self.lines, self.symbols = [], ()

    @cached_property
    def learnings(self) -> list[tuple[Learning, Anchor]]:
        """Each learning on the file, with each of its anchors there."""
        found = self.palace.learnings.about(self.path, limit=None, orphaned=True, refresh=False)
        return [
            (learning, anchor)
            for learning in found
            for anchor in learning.anchors
            if anchor.path == self.path
        ]

    def symbol_at(self, line: int) -> Symbol | None:
        """Return the innermost symbol around a line."""
        around = [symbol for symbol in self.symbols if symbol.line_start <= line <= symbol.line_end]
        return min(reversed(around), key=lambda symbol: symbol.line_end - symbol.line_start, default=None)


class EditorDocument:
    """An editor's text beside its saved file. Saved lines count from 1, and editor rows from 0."""

    def __init__(self, uri: str, text: str, saved: SavedFile, codec: PositionCodec) -> None:
        self.uri = uri
        self.saved = saved
        self.rows = re.split(r"\r\n|\r|\n", text)  # `splitlines` would also split at a form feed
        self._codec = codec

    def beside(self, saved: SavedFile) -> "EditorDocument":
        """Return a document with the same editor text, compared with another saved version."""
        return EditorDocument(self.uri, "\n".join(self.rows), saved, self._codec)

    def line_of(self, row: int) -> int | None:
        """Return the saved line that a row came from; None for one that is new."""
        return self._lines.get(row)

    def row_of(self, line: int) -> int:
        """Return the editor's row for a saved line; for a removed line, the row where it would be."""
        return next(
            (
                min(self._rows[n] + (n < line), len(self.rows) - 1)
                for n in range(line, 0, -1)
                if n in self._rows
            ),
            0,
        )

    def is_edited(self, anchor: Anchor) -> bool:
        """Whether unsaved edits have added lines to an anchor's code, or removed some."""
        first, last = anchor.line_start or 1, anchor.line_end or 1
        rows = [self._rows.get(line) for line in range(first, last + 1)]
        return bool(anchor.line_start) and rows != list(
            range(self.row_of(first), self.row_of(first) + len(rows))
        )

    def has_unsaved(self, first: int, last: int) -> bool:
        """Whether some rows, or the symbol around a single row, differ from the saved file."""
        lines = list(filter(None, map(self.line_of, range(first, last + 1))))
        if len(lines) <= last - first:
            return True
        symbol = self.saved.symbol_at(lines[0]) if first == last else None
        start, end = (symbol.line_start, symbol.line_end + 1) if symbol else (lines[0], lines[-1])
        pairs = zip(self.saved.lines[start - 1 : end], self.rows[self.row_of(start) :], strict=False)
        return any(line != row and MASK not in line for line, row in pairs)

    def saved_position(self, position: Position) -> tuple[int, int] | None:
        """Return the saved line and column of the word at a position; None if it is not saved."""
        line, word = self.line_of(position.line), self.word_at(position)
        if not line:
            return None
        text = self.saved.lines[line - 1]
        if word is None:  # such as the slash of a URL
            column = self._codec.position_from_client_units(self.rows, position).character
            return (line, column + 1) if text == self.rows[position.line] else None
        starts = [found.start() for found in re.finditer(re.escape(word[0]), text)]
        return (line, min(starts, key=lambda start: abs(start - word.start())) + 1) if starts else None

    def word_at(self, position: Position) -> re.Match[str] | None:
        if position.line >= len(self.rows):
            return None
        column = self._codec.position_from_client_units(self.rows, position).character
        words = re.finditer(r"[\w$]+", self.rows[position.line])
        return next((word for word in words if word.start() <= column <= word.end()), None)

    def span(self, row: int, start: int, end: int) -> Range:
        """Return the range of some characters of a row, in the units that the editor counts."""
        text = self.rows[row]
        return Range(*(Position(row, self._codec.client_num_units(text[:column])) for column in (start, end)))

    def find(self, line: int, text: str = "", column: int = 1) -> Range:
        """Return the range of some text from a saved line, nearest to `column`; or else the whole row."""
        row = self.row_of(line)
        content = self.rows[row]
        starts = [found.start() for found in re.finditer(re.escape(text), content)] if text else []
        if starts:
            start = min(starts, key=lambda start: abs(start + 1 - column))
            return self.span(row, start, start + len(text))
        return self.span(row, len(content) - len(content.lstrip()), len(content))

    def head(self, anchor: Anchor) -> Range:
        """Return where an anchor is marked: its symbol's name, its first line, or the file's top."""
        return self.name_in(anchor.line_start or 1, anchor.line_end or 0, anchor.symbol or "")

    def name_in(self, first: int, last: int, symbol: str) -> Range:
        """Return the range of a symbol's name near the start of its saved lines, or else the first line."""
        name = symbol.rpartition(".")[2]
        for line in range(first, min(last, first + 20) + 1) if name else ():
            if found := re.search(rf"(?<![\w@]){re.escape(name)}(?!\w)", self.rows[self.row_of(line)]):
                return self.span(self.row_of(line), *found.span())
        return self.find(first)

    @cached_property
    def _rows(self) -> dict[int, int]:
        """The row of each saved line that is still there, though it may be edited or have a secret masked."""
        old, new = self.saved.lines, self.rows
        same = next((n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), None)
        if same is None or max(len(old), len(new)) - same > _LONGEST_COMPARED:
            return {row + 1: row for row in range(min(len(old), len(new)))}
        rows = {row + 1: row for row in range(same)}
        for _, first, end, row, end_row in difflib.SequenceMatcher(
            None, old[same:], new[same:]
        ).get_opcodes():
            lines, now = range(same + first, same + end), range(same + row, same + end_row)
            if len(lines) == len(now):
                rows.update((line + 1, at) for line, at in zip(lines, now, strict=True))
            elif len(lines) * len(now) <= 400:
                rows |= _paired(
                    [old[line] for line in lines], lines.start + 1, [new[at] for at in now], now.start
                )
        return rows

    @cached_property
    def _lines(self) -> dict[int, int]:
        return {row: line for line, row in self._rows.items()}


def _paired(old: list[str], first_line: int, new: list[str], first_row: int) -> dict[int, int]:
    """Pair each saved line with the row that is still like it, in a block that was edited."""
    rows, done = {}, 0
    for line, text in enumerate(old, first_line):
        if close := difflib.get_close_matches(text[:300], [line[:300] for line in new[done:]], n=1):
            done += [line[:300] for line in new[done:]].index(close[0]) + 1
            rows[line] = first_row + done - 1
    return rows
