"""The code that a request, a label or a key stands for, as an anchor or in a recall."""

import os
import re
from typing import TYPE_CHECKING, NamedTuple

from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.changes.trees import Tree
from palace_core.errors import InputError
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.location import Location, is_request
from palace_core.text import storable

if TYPE_CHECKING:
    from palace_core.graph.application.route_table import WholeRoute

_LONGEST_CALL = 12  # lines
_OPENS_A_BODY = re.compile(r"(?:[^(\s]\s*\{|\[|\bdo(?: \|.*\|)?)\s*$")


class RoutePlace(NamedTuple):
    """The location of some code that makes a route."""

    location: str
    path_is_url: bool = False  # the framework derives the URL from the path of this file


def places_of_route(code: Tree, given: str) -> list[RoutePlace]:
    """Return a request's handler, then what spells its URL. Text that is no request is returned as it is."""
    if not is_request(code.root, given) or os.path.isfile(Location.parse(given).path):
        return [RoutePlace(given)]
    from palace_core.graph.application.places import WHOLE_FILE
    from palace_core.graph.locations import locate
    from palace_core.graph.service import Graph

    def find(reader: Reader) -> list[RoutePlace]:
        located = locate(Graph(code.index, reader), given.strip())
        if not located.symbols:
            return [RoutePlace(given)]
        handler, route = located.symbols[0], next(iter(located.routes), None)
        is_in_route_file = bool(route and route.is_by_path and route.path == handler.path)
        if handler.kind == WHOLE_FILE:
            places = [RoutePlace(handler.path, is_in_route_file)]
        elif handler in reader.symbols(handler.path):
            places = [RoutePlace(str(Location(handler.path, handler.qualified)), is_in_route_file)]
        else:
            places = [RoutePlace(f"{handler.path}:{handler.line_start}-{handler.line_end}")]
        if route and route.is_by_path and not places[0].path_is_url:
            places.append(RoutePlace(route.path, path_is_url=True))
        return places + (_declarations(code, route, handler) if route else [])

    return code.index.answer(find, lambda _: (), True, None)[0]


def places_of_key(code: Tree, given: str) -> list[Location]:
    """Return the definitions of a table, job, variable or label, and the lines that show a label."""
    from palace_core.graph.locations import locate
    from palace_core.graph.service import Graph
    from palace_core.graph.tracing.controls import written_labels

    def find(reader: Reader) -> list[Location]:
        graph, text = Graph(code.index, reader), storable(given).strip()
        try:
            located = locate(graph, text)
            symbols = list(located.symbols) if located.is_key else []
        except InputError:
            symbols = []
        labels = [symbol for symbol in symbols if symbol.kind == "text"]
        showing = graph.uses(labels)[0] if labels else ()
        return [
            *(
                Location(symbol.path, None, (symbol.line_start, symbol.line_end))
                for symbol in symbols or written_labels(reader, text)
            ),
            *(Location(use.path, None, (use.line, use.line)) for use in showing),
        ]

    return code.index.answer(find, lambda _: (), code.may_refresh, None)[0]


def _declarations(code: Tree, route: "WholeRoute", handler: Symbol) -> list[RoutePlace]:
    """Return the lines outside the handler that register a route or give it a prefix."""
    is_whole_file = route.is_by_path and (route.line, route.column) == (1, 1)
    places = []
    for path, line in (*([] if is_whole_file else [(route.path, route.line)]), *route.prefixed_at[::-1]):
        file = code.readable_file(path)
        is_in_handler = path == handler.path and handler.line_start <= line <= handler.line_end
        if file and not is_in_handler and file.text(line, line).strip():
            first, last = _declaration_at(file, line)
            places.append(RoutePlace(f"{path}:{first}-{last}"))
    return places


def _declaration_at(file: ParsedFile, line: int) -> Lines:
    """Return the lines of the call that starts on a line, without a body; for a class, its annotations."""
    for symbol in file.source.symbols:
        if symbol.kind in ("class", "interface") and symbol.line_start <= line <= symbol.line_end:
            naming = re.compile(rf"\b(?:class|interface) +{re.escape(symbol.name)}\b")
            numbers = range(symbol.line_start, symbol.line_end + 1)
            named_on = next((number for number in numbers if naming.search(file.text(number, number))), 0)
            if symbol.line_start < named_on and line <= named_on:
                return symbol.line_start, named_on - 1
    for last in range(line, min(line + _LONGEST_CALL, len(file.lines) + 1)):
        text = file.text(line, last)
        if text.count("(") <= text.count(")") or _OPENS_A_BODY.search(file.lines[last - 1]):
            return line, last
    return line, line
