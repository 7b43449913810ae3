"""Everything that the index keeps about one file, worked out in a worker process."""

from typing import NamedTuple

from palace_core.index.reading import Content, read
from palace_core.index.terms import expand, keys_of, stems_of
from palace_core.index.workers.chunks import cut
from palace_core.syntax import definitions
from palace_core.syntax.definitions import Row, row_of
from palace_core.syntax.languages import PARSED
from palace_core.text import split_lines

ChunkRow = tuple[int, int, str, str]  # first line, last line, text, its terms

_MOST_NAMES = 1500
_CONSTANTS = ("macro", "constant")
_MOST_CONSTANTS = 300
_MEMBERS = ("field", "member")  # too small to start a passage, and too many to say what a file is about
_FUNCTIONS = ("function", "method", "route", "query")


class Analysis(NamedTuple):
    content: Content  # without its text, which is in the chunks
    parsed: bool = True  # False if the parser crashed or hung
    lines: int = 0
    chunks: tuple[ChunkRow, ...] = ()
    symbols: tuple[Row, ...] = ()
    defines: str = ""  # the keys of its symbols' names
    names: str = ""  # the stems of those names, a line each
    bodies: int = 0  # how many of its lines are in functions


def analyse(root: str, path: str, parse: bool) -> Analysis:
    content = read(root, path)
    if content.skipped:
        return Analysis(content)
    text, lines = content.text, split_lines(content.text)
    found = definitions.extract(content.language, text) if parse else []
    chunks = []
    for first, last in cut(lines, [symbol.lead for symbol in found if symbol.kind not in _MEMBERS]):
        body = "\n".join(lines[first - 1 : last])
        chunks.append((first, last, body, expand(body)))
    # The names in a long table of constants say nothing of the file, and would crowd out those that do.
    is_table = sum([symbol.kind in _CONSTANTS for symbol in found]) > _MOST_CONSTANTS
    left_out = (*_MEMBERS, *_CONSTANTS) if is_table else _MEMBERS
    notable = [symbol for symbol in found if symbol.kind not in left_out]
    distinct = list(dict.fromkeys([symbol.name for symbol in notable]))
    return Analysis(
        content=content._replace(text=""),
        parsed=parse or content.language not in PARSED,
        lines=len(lines),
        chunks=tuple(chunks),
        symbols=tuple(map(row_of, found)),
        defines=keys_of(dict.fromkeys([symbol.name for symbol in found])),
        names="\n".join(" ".join(stems_of(name)) for name in distinct[:_MOST_NAMES]),
        bodies=sum(
            [s.line_end - s.line_start + 1 for s in found if s.kind in _FUNCTIONS and not s.declaration]
        ),
    )
