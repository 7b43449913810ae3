"""What stood around an anchored block or range when it was confirmed, as short hashes.

The text of a passage alone cannot tell it from a copy, so its surroundings are stored with each version. A
symbol's surroundings are its `changes.scoring.Neighbours`. Versions that release 1.0 stored have none.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.changes.scoring import short_hash
from palace_core.changes.similarity import words_in
from palace_core.memory.storage.documents import Version

_LINES_EACH_SIDE = 3
_COMMENT = re.compile(r"\s*(?://|/?\*|#\s|--\s|<!--)").match
_LONG_COMMENT = re.compile(r"^[ \t]*(?:/\*(?s:.*?)(\*/|\Z)|<!--(?s:.*?)(-->|\Z))", re.MULTILINE)


class Frame(NamedTuple):
    """The surroundings of a block or a range of lines."""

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
        if not re.fullmatch(r"(?:\w+ ){7}[0-9]{1,9} [0-9]", version.surroundings):
            return None
        nesting, *around, copies, rival = version.surroundings.split()
        return cls(nesting, around[:_LINES_EACH_SIDE], around[_LINES_EACH_SIDE:], int(copies), int(rival))

    def agreement(self, other: "Frame") -> int:
        """Return how many hashes of neighbouring lines and of nesting two frames have in common."""
        same_lines = count_equal(self.above, other.above) + count_equal(self.below, other.below)
        return same_lines + (self.nesting == other.nesting)

    def __str__(self) -> str:
        return " ".join([self.nesting, *self.above, *self.below, str(self.copies), str(self.rival)])


def count_equal(these: list[str], those: list[str]) -> int:
    return sum(this == that for this, that in zip(these, those, strict=False))


def line_hash(line: str) -> str | None:
    """Returns the hash of a line's words. None if it has none."""
    return short_hash(" ".join(words)) if (words := words_in(line)) else None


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
    return short_hash(" ".join([*_openers(file, lines), "/*" if commented_out else ""]))


def _openers(file: ParsedFile, lines: Lines) -> Iterator[str]:
    """Yields the first word of each line that these lines are indented under, the nearest first."""
    first, last = lines
    depth = next((_indent(line) for line in file.lines[first - 1 : last] if _is_code(line)), 0)
    for at in reversed(range(first - 1)):
        if not depth:
            return
        line = file.lines[at]
        if _indent(line) < depth and _is_code(line) and not line.lstrip().startswith((")", "]", "#")):
            depth = _indent(line)
            yield words_in(line)[0]


def _is_code(line: str) -> bool:
    return bool(words_in(line)) and not _COMMENT(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
