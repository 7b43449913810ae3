"""What stood around an anchor's code when it was confirmed, as short hashes.

The text of the code alone cannot tell it from a copy, or a renamed function from one that was always beside
it. A setting is stored with each version. Older releases store none, and ignore ours.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

from palace_core.memory.anchors.working_tree import ParsedFile
from palace_core.memory.storage.documents import Version

Lines = tuple[int, int]

_SYMBOLS_EACH_SIDE = 60
_LINES_EACH_SIDE = 3
_WORDS = re.compile(r"\w+").findall
_COMMENT = re.compile(r"\s*(?://|/?\*|#\s|--\s|<!--)").match
_LONG_COMMENT = re.compile(r"^[ \t]*(?:/\*(?s:.*?)(\*/|\Z)|<!--(?s:.*?)(-->|\Z))", re.MULTILINE)


def short_hash(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')) & 0xFFFF:04x}"


class Neighbours(NamedTuple):
    """The setting of a symbol: its kind, and the qualified names of the symbols near it, members included."""

    kind: str
    names: frozenset[str]

    @classmethod
    def of(cls, file: ParsedFile, symbol: str) -> "Neighbours":
        names = list(file.named)
        at = names.index(symbol)
        near = names[:at][-_SYMBOLS_EACH_SIDE:] + names[at + 1 :][:_SYMBOLS_EACH_SIDE]
        return cls(file.named[symbol][0].kind, frozenset(map(short_hash, near)))

    @classmethod
    def stored_in(cls, version: Version) -> "Neighbours | None":
        kind, _, names = version.setting.partition(" ")
        return cls(kind, frozenset(names.split())) if kind else None

    def had(self, qualified: str) -> bool:
        return short_hash(qualified) in self.names

    def __str__(self) -> str:
        return " ".join([self.kind, *sorted(self.names)])


class Frame(NamedTuple):
    """The setting of a block or a range of lines."""

    nesting: str
    """The first word of each line that it is indented under, and whether it is inside a comment."""
    above: list[str]
    below: list[str]
    """With `above`, the nearest lines that have words, the nearest first."""
    copies: int = 1
    """How often its file had this code."""
    rival: int = 0
    """The highest `agreement` that one of the other copies had."""

    @classmethod
    def of(cls, file: ParsedFile, lines: Lines) -> "Frame":
        return cls(_nesting(file, lines), lines_above(file, lines[0]), lines_below(file, lines[1]))

    @classmethod
    def stored_in(cls, version: Version) -> "Frame | None":
        if not re.fullmatch(r"(?:\w+ ){7}[0-9]{1,9} [0-9]", version.setting):
            return None
        nesting, *around, copies, rival = version.setting.split()
        return cls(nesting, around[:_LINES_EACH_SIDE], around[_LINES_EACH_SIDE:], int(copies), int(rival))

    def agreement(self, other: "Frame") -> int:
        """How many of their hashes the two have in common."""
        same_lines = count_equal(self.above, other.above) + count_equal(self.below, other.below)
        return same_lines + (self.nesting == other.nesting)

    def __str__(self) -> str:
        return " ".join([self.nesting, *self.above, *self.below, str(self.copies), str(self.rival)])


def count_equal(these: list[str], those: list[str]) -> int:
    return sum(one == other for one, other in zip(these, those, strict=False))


def line_hash(line: str) -> str | None:
    """The hash of a line's words. None if it has none."""
    return short_hash(" ".join(words)) if (words := _WORDS(line)) else None


def lines_above(file: ParsedFile, first: int) -> list[str]:
    return _nearest(file.lines[at] for at in reversed(range(first - 1)))


def lines_below(file: ParsedFile, last: int) -> list[str]:
    return _nearest(file.lines[at] for at in range(last, len(file.lines)))


def _nearest(lines: Iterable[str]) -> list[str]:
    beyond_the_file = repeat(short_hash(""))
    return list(islice(chain(filter(None, map(line_hash, lines)), beyond_the_file), _LINES_EACH_SIDE))


def _nesting(file: ParsedFile, lines: Lines) -> str:
    comments = list(_LONG_COMMENT.finditer(file.text(1, lines[0] - 1)))
    commented_out = bool(comments) and not any(comments[-1].groups())
    return short_hash(" ".join([*_openers(file, lines), "/*" * commented_out]))


def _openers(file: ParsedFile, lines: Lines) -> Iterator[str]:
    """Only first words count, so that a new parameter of the function around a range leaves it alone."""
    first, last = lines
    depth = next((_indent(line) for line in file.lines[first - 1 : last] if _is_code(line)), 0)
    for at in reversed(range(first - 1)):
        if not depth:
            return
        line = file.lines[at]
        if _indent(line) < depth and _is_code(line) and not line.lstrip().startswith((")", "]", "#")):
            depth = _indent(line)
            yield _WORDS(line)[0]


def _is_code(line: str) -> bool:
    return bool(_WORDS(line)) and not _COMMENT(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
