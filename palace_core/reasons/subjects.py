"""The code that a typed location means, for its history or its reasons."""

from collections.abc import Callable, Sequence

from palace_core.changes.history.file_history import FileHistory
from palace_core.changes.history.revisions import CodePlace, deleted_file_revisions, revisions
from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.trees import Tree
from palace_core.errors import InputError, NotFoundError
from palace_core.index.records import Symbol
from palace_core.learning import Revision
from palace_core.location import is_request
from palace_core.memory.anchors.places import locate, names_meant
from palace_core.syntax.outline.definition import MINOR_KINDS

Finder = Callable[[str], tuple[str | None, Sequence[Symbol]]]
"""Gives the file, or else the definitions, that a name or a request means. It raises if there are none."""


def places_of(code: Tree, location: str, find: Finder, *, line_means_symbol: bool) -> list[CodePlace]:
    """Return the places in the working tree that a location names, with one for each overload.

    `path:LINE` is the symbol that starts there. Further in, `line_means_symbol` decides.
    """
    if is_request(code.root, location):
        return [CodePlace.of(handler) for handler in find(location)[1]]
    path, name, lines = locate(code, location)
    file = code.file(path) if path and code.exists(path) else None
    if not (file or name or lines) and (not path or (code.exists(path) and (code.root / path).is_dir())):
        raise InputError(f"{path or location} is a folder. Give a file, a symbol or lines.")
    if file and file.source.skipped:
        raise InputError(f"{path} is not read ({file.source.skipped}), so its history is not shown.")
    if file and lines:
        return [_at_lines(file, *lines, line_means_symbol)]
    if file and not name:
        return [CodePlace(None, path)]
    if file and name and len(names := names_meant(file, name)) == 1:
        return [CodePlace.of(symbol) for symbol in file.named[names[0]]]
    whole_file, symbols = find(location)
    return [CodePlace(None, whole_file)] if whole_file else [CodePlace.of(symbol) for symbol in symbols]


def revisions_of(
    code: Tree, history: FileHistory | None, location: str, find: Finder, limit: int
) -> tuple[Revision, ...]:
    """Return the commits that changed the code at a location, which may also be a deleted file."""
    try:
        places = places_of(code, location, find, line_means_symbol=True)
    except NotFoundError:
        if history is None or is_request(code.root, location):
            raise
        path, name, lines = locate(code, location)
        is_missing_file = path.isprintable() and not (name or lines or code.exists(path))
        if is_missing_file and (found := deleted_file_revisions(history, path, limit)):
            return found
        raise
    return revisions(history, places, limit) if history else ()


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


def _at_lines(file: ParsedFile, first: int, last: int, line_means_symbol: bool) -> CodePlace:
    file.check_lines(first, last)
    symbol = symbol_around(file, first, last) if first == last else None
    if symbol and (line_means_symbol or symbol.name not in file.text(symbol.line_start, first - 1)):
        return CodePlace.of(symbol)
    return CodePlace(None, file.path, (first, last))
