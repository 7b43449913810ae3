"""A request as an anchor. It stands for the route's handler, and for the line that registers it."""

import os

from palace_core.changes.trees import Tree
from palace_core.index.reader import Reader
from palace_core.location import Location, is_request


def places_of_route(code: Tree, given: str) -> list[str]:
    """Return the locations of a request's handler and route. Text that is no request is returned as it is."""
    if not is_request(code.root, given) or os.path.isfile(Location.parse(given).path):
        return [given]
    from palace_core.graph.application.places import WHOLE_FILE
    from palace_core.graph.locations import locate
    from palace_core.graph.service import Graph

    def find(reader: Reader) -> list[str]:
        located = locate(Graph(code.index, reader), given.strip())
        if not located.symbols:
            return [given]
        handler = located.symbols[0]
        first, last = handler.line_start, handler.line_end
        if handler.kind == WHOLE_FILE:
            places = [handler.path]
        elif handler in reader.symbols(handler.path):
            places = [str(Location(handler.path, handler.qualified))]
        else:
            places = [f"{handler.path}:{first}-{last}"]
        for route in located.routes[:1]:
            if route.path != handler.path or not first <= route.line <= last:
                places.append(f"{route.path}:{route.line}-{route.line}")
        return places

    return code.index.answer(find, lambda _: (), True, None)[0]
