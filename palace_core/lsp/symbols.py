"""Workspace symbols, which cover every language in the repository at once."""

from collections.abc import Iterable

from lsprotocol.types import Location, Position, Range, SymbolInformation, SymbolKind

from palace_core import Palace
from palace_core.lsp.document import EditorDocument

_MOST = 100
_KINDS = {
    SymbolKind.Class: "class impl table",
    SymbolKind.Constant: "constant macro",
    SymbolKind.Enum: "enum",
    SymbolKind.EnumMember: "member",
    SymbolKind.Field: "field",
    SymbolKind.Function: "function query route target test",
    SymbolKind.Interface: "interface type",
    SymbolKind.Key: "key",
    SymbolKind.Method: "method",
    SymbolKind.Module: "module stage",
    SymbolKind.Property: "property",
    SymbolKind.String: "heading",
    SymbolKind.Struct: "struct",
    SymbolKind.Variable: "variable",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}


def matching(palace: Palace, query: str, documents: Iterable[EditorDocument]) -> list[SymbolInformation]:
    """Return the symbols that match a query, placed by the unsaved edits of the open `documents`."""
    opened = {document.saved.path: document for document in documents if document.saved.palace is palace}
    found = []
    for symbol in palace.symbols(query, limit=_MOST, refresh=False):
        document = opened.get(symbol.path)
        start = Position(document.row_of(symbol.line_start) if document else symbol.line_start - 1, 0)
        place = Location(
            document.uri if document else (palace.root / symbol.path).as_uri(), Range(start, start)
        )
        kind = _KIND_OF.get(symbol.kind, SymbolKind.Object)
        found.append(SymbolInformation(place, symbol.name, kind, container_name=symbol.parent))
    return found
