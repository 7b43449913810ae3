"""The code that a typed location means, for its history or its reasons."""

from collections.abc import Callable, Sequence

from palace_core.changes.history.revisions import Place
from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.trees import Tree
from palace_core.errors import InputError, NotFoundError
from palace_core.index.records import Symbol
from palace_core.location import is_request
from palace_core.memory.anchors.places import locate, names_meant
from palace_core.syntax.outline.definition import MINOR_KINDS

Finder = Callable[[str], tuple[str | None, Sequence[Symbol]]]
"""Gives the file, or else the definitions, that a name or a request means. It raises if there are none."""


def places_of(code: Tree, location: str, find: Finder, *, line_means_symbol: bool) -> list[Place]:
    """Return the places in the working tree that a location names, with one for each overload.

    `path:LINE` is the symbol that starts there. Further in, `line_means_symbol` decides.
    """
    if is_request(code.root, location):
        return [Place.of(handler) for handler in find(location)[1]]
    path, name, lines = locate(code, location)
    file = code.file(path) if path and code.exists(path) else None
    if not (file or name or lines) and (not path or (code.exists(path) and (code.root / path).is_dir())):
        raise InputError(f"{path or location} is a folder. Give a file, a symbol or lines.")
    if file and file.source.skipped:
        raise InputError(f"{path} is not read ({file.source.skipped}), so its history is not shown.")
    if file and lines:
        return [_at_lines(file, *lines, line_means_symbol)]
    if file and not name:
        return [Place(None, path)]
    if file and name and len(names := names_meant(file, name)) == 1:
        return [Place.of(symbol) for symbol in file.named[names[0]]]
    whole_file, symbols = find(location)
    return [Place(None, whole_file)] if whole_file else [Place.of(symbol) for symbol in symbols]


def symbol_around(file: ParsedFile, first: int, last: int) -> Symbol | None:
    """Returns the innermost definition that holds these lines. A one-line type stands for its fields."""
    around = [
        symbol for symbol in file.source.symbols if symbol.line_start <= first and last <= symbol.line_end
    ]
    outer = [
        symbol
        for symbol in around
        if symbol.kind not in MINOR_KINDS or symbol.line_start > around[0].line_start
    ]
    return (outer or around)[-1] if around else None


def _at_lines(file: ParsedFile, first: int, last: int, line_means_symbol: bool) -> Place:
    if not 1 <= first <= last <= len(file.lines):
        wanted = f"line {first}" if first == last else f"lines {first} to {last}"
        raise NotFoundError(f"{file.path} has no {wanted}. Its lines are 1 to {len(file.lines)}.")
    symbol = symbol_around(file, first, last) if first == last else None
    if symbol and (line_means_symbol or symbol.name not in file.text(symbol.line_start, first - 1)):
        return Place.of(symbol)
    return Place(None, file.path, (first, last))
