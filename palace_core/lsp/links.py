"""Following the links that strings make, such as URLs and the names of templates, tables and keys.

Names in code are left to the language's own server, so that an editor which asks both gets each place once.
"""

import re
from collections.abc import Iterable

from lsprotocol.types import Location, Position, Range

from palace_core import InputError, Palace, Use
from palace_core.lsp.document import EditorDocument
from palace_core.lsp.lookups import PATIENCE

_IN_CODE = ("call", "import", "type")
_LONG_WAIT = 10.0  # seconds, for what a person asked and no other server can answer


def is_by_string(target: Use) -> bool:
    return target.via not in _IN_CODE


def targets(document: EditorDocument, position: Position) -> list[Use]:
    """Return the handler, template, table or key that the string at a position leads to."""
    place = document.saved_position(position)
    if place is None:
        return []
    saved = document.saved
    is_quoted = len(re.findall("[\"'`]", saved.lines[place[0] - 1][: place[1]])) % 2
    found = saved.lookups.definitions(saved.path, *place, _LONG_WAIT if is_quoted else PATIENCE)
    # A string that names a query in a file of SQL is a call, which no language's server follows.
    return [
        use
        for use in found or ()
        if is_by_string(use) or (is_quoted and use.via == "call" and use.path.endswith(".sql"))
    ]


def uses(document: EditorDocument, place: tuple[int, int | None] | None) -> tuple[Use, ...]:
    """Return the lines that lead by a string to what is defined or named at a saved line and column."""
    saved = document.saved
    found = saved.lookups.string_uses(saved.path, *place, _LONG_WAIT) if place else ()
    if found is None:
        raise InputError(
            "Routes and keys are still being read, so their uses are missing. Ask again shortly."
        )
    return found


def locations(palace: Palace, found: Iterable[Use], documents: Iterable[EditorDocument]) -> list[Location]:
    """Return where some lines are, given the unsaved edits of the open `documents`."""
    opened = {document.saved.path: document for document in documents if document.saved.palace is palace}
    places = []
    for use in found:
        if document := opened.get(use.path):
            column = use.column - 1
            places.append(Location(document.uri, document.span(document.row_of(use.line), column, column)))
        else:
            start = Position(use.line - 1, use.column - 1)
            places.append(Location((palace.root / use.path).as_uri(), Range(start, start)))
    return places
