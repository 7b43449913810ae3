"""The names in a line of code, which can be picked and followed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from palace_tui.styling.highlighting import LONGEST_LINE, shown_line
from palace_tui.styling.runs import Marks, Runs, split

_NAME = re.compile(r"(?<!\w)[^\W\d]\w*")


class NameInCode(NamedTuple):
    """`start` counts the characters before it in its line. `role` is how it is coloured."""

    text: str
    path: str
    line: int
    start: int
    role: str = ""
    called: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def in_prose(self) -> bool:
        return self.role in ("string", "comment")


def names_in(text: str, runs: Runs, path: str, line: int) -> list[NameInCode]:
    """Return the words of a line that are not keywords. `runs` is that line as it is shown."""
    words = list(_NAME.finditer(text[:LONGEST_LINE]))
    pieces = split(runs, [len(shown_line(text[: word.start()])) for word in words])[1:]
    roles = [piece[0][1].partition(" ")[0] if piece else "" for piece in pieces]
    return [
        NameInCode(word[0], path, line, word.start(), role, text.startswith("(", word.end()))
        for word, role in zip(words, roles, strict=True)
        if role != "keyword"
    ]


def occurrences(name: NameInCode, lines: Sequence[str]) -> list[NameInCode]:
    """Return each place in a file that spells a name, in order."""
    return [
        other
        for number, text in enumerate(lines, 1)
        if name.text in text
        for other in names_in(text, (), name.path, number)
        if other.text == name.text
    ]


def word_marks(*symbols: str) -> Marks:
    """Return marks for the symbols' own names, without files or owners, wherever they are whole words."""
    names = [
        symbol if "/" in symbol.rpartition("::")[2] else re.split("[.:]", symbol)[-1] for symbol in symbols
    ]
    word = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, filter(None, names))) or '(?!)'})(?!\w)")
    return lambda text: [match.span() for match in word.finditer(text)]


def likeliest(names: list[NameInCode]) -> NameInCode | None:
    """Return the name that a reader likely wants to follow: the first that is called, or else the first."""
    return min((name for name in names if not name.in_prose), key=lambda name: not name.called, default=None)
