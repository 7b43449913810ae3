"""The files and lines that a query points at: paths, links and the frames of a traceback."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import expand

_MOST_PATHS = 60
_MOST_NAMESAKES = 100  # a name that more files share points at none
_WORD = r"[\w@+.\\/~-]+"
# How Python, PHP, code hosts, C# and most others put a line after a path, and a function after that.
_LINE = r"(?:\"?,? (?:on )?line |#L|:line |[:(])(\d{1,7})(?:,? in (\w+)|:in [`'](?:[\w:]+[#.])?(\w+))?"
_FUNCTION_BEFORE = r"\bat (?:async |new )?(?:\S*\.)?([\w$]+) ?\((?:\w+://)?$"
_FOREIGN = ("/node_modules/", "/lib/python", "/go/pkg/mod/", "/gems/", "/.cargo/")


class Citation(NamedTuple):
    """`strength` is 1 for a path that only this file has, and is shared among namesakes."""

    file: FileRow
    strength: float
    line: int | None
    function: str | None
    depth: int  # among the citations that have lines, 0 for the innermost frame


class _Written(NamedTuple):
    path: str
    line: int | None
    function: str | None


def citations(reader: Reader, text: str) -> list[Citation]:
    """Return the files and lines that a text cites, those with lines first, innermost frame first."""
    if "." not in text and "/" not in text and "\\" not in text:
        return []
    written = list(_written(text))
    if "most recent call last" in text or '", line ' in text:  # Python prints the innermost frame last
        written.reverse()
    written = list(dict.fromkeys(sorted(written, key=lambda place: place.line is None)))
    paths = list(dict.fromkeys(place.path for place in written))[:_MOST_PATHS]
    files = {path: _files_at(reader, path) for path in paths}
    known = [place for place in written if files.get(place.path)]
    return [
        Citation(file, 1 / len(files[place.path]), place.line, place.function, depth)
        for depth, place in enumerate(known)
        for file in files[place.path]
    ]


def line_of(reader: Reader, citation: Citation) -> int | None:
    """Return a citation's line, or None. If that is outside the cited function, return the function's."""
    file, _, line, function, _ = citation
    named = reader.symbols_named(file, function) if function else []
    if line and named and not any(symbol.line_start <= line <= symbol.line_end for symbol in named):
        return min((symbol.line_start for symbol in named), key=lambda start: abs(start - line))
    return line if line and line <= file.lines else None


def _written(text: str) -> Iterator[_Written]:
    line_after = re.compile(_LINE).match
    for word in re.finditer(_WORD, text):
        path = word[0].rstrip(".").replace("\\", "/")
        if "." not in path and "/" not in path:
            continue
        if numbered := line_after(text, word.end()):
            before = re.search(_FUNCTION_BEFORE, text[max(0, word.start() - 200) : word.start()])
            yield _Written(path, int(numbered[1]), numbered[2] or numbered[3] or (before and before[1]))
        else:
            yield _Written(path, None, None)


def _files_at(reader: Reader, path: str) -> list[FileRow]:
    """The files whose paths end most like this one, which may be from another machine."""
    name, parts = path.rpartition("/")[2], path.lower().split("/")
    terms = expand(name.rpartition(".")[0] or name).split()
    named = dict(reader.fulltext.paths_ending(name, terms[-1])) if terms else {}
    shared = {n: _common_ending(parts, known.lower().split("/")) for n, known in named.items()}
    most = max(shared.values(), default=0)
    best = [n for n, count in shared.items() if count == most]
    if len(parts) > 1:
        whole = [n for n in best if named[n].count("/") + 1 == most]
        # Of a longer path, the name alone says little: every package has an index.js.
        if most == 1 and any(folder in path for folder in _FOREIGN):
            return []
        best = whole or (best if most > 1 or len(best) == 1 else [])
    return reader.files(best) if 0 < len(best) <= _MOST_NAMESAKES else []


def _common_ending(ours: list[str], theirs: list[str]) -> int:
    pairs = list(zip(reversed(ours), reversed(theirs), strict=False))
    return next((count for count, (left, right) in enumerate(pairs) if left != right), len(pairs))
