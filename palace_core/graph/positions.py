"""Answering an editor's questions about a position in a file. Lines and columns count from 1."""

from collections.abc import Sequence

from palace_core.graph import edges
from palace_core.graph.application.cursor import defined_at, links_at
from palace_core.graph.application.links import Link
from palace_core.graph.edges import Edge
from palace_core.graph.queries import Queries
from palace_core.graph.records import LIKELY, Use
from palace_core.text import split_lines


def definitions_at(queries: Queries, path: str, line: int, column: int) -> list[Use]:
    """Return where the name, URL or key at a position is declared."""
    [on_line] = queries.edges_leaving([(path, line, line)])
    return (
        _targets(queries, on_line, column)
        or list(map(queries.pointer_to, _links_at(queries, path, line, column)))
        or _local_definitions(queries, path, line, column)
    )


def string_uses_at(queries: Queries, path: str, line: int, column: int | None) -> list[Edge]:
    """Return the edges from the URLs and other strings that refer to the handler or key at a position."""
    [on_line] = queries.edges_leaving([(path, line, line)])
    symbols = [
        symbol
        for use in (_targets(queries, on_line, column) if column else ())
        for symbol in queries.outlines.around(use.path, use.line)
        if symbol.qualified == use.symbol
    ]
    if not symbols:  # a name may be both, as that of an action which renders its own template is
        symbols = defined_at(queries.declared, path, line, _text_of_line(queries, path, line), column)
        symbols += [link.target for link in _links_at(queries, path, line, column)] if column else []
    return queries.as_edges([link for symbol in dict.fromkeys(symbols) for link in queries.links_to(symbol)])


def _local_definitions(queries: Queries, path: str, line: int, column: int) -> list[Use]:
    """Resolve a line again, since the graph stores no edges to local variables."""
    from palace_core.graph.link import edges_at

    return _targets(queries, edges_at(queries.linking.codebase(), path, line), column)


def _targets(queries: Queries, on_line: Sequence[Edge], column: int) -> list[Use]:
    """Return pointers to the targets of the edges that start at the name in a column."""
    here = [
        edge
        for edge in on_line
        if edge.rule not in (edges.THROUGH, edges.IMPLIED)
        # The column of a path is that of its opening quote.
        if edge.column <= column <= edge.column + len(edge.word) + (0 if edge.target else 2)
    ]
    targets = [edge for edge in here if edge.target] or here
    pointers = (
        queries.files.pointer(edge.target_path, edge.target, edge.certainty, edge.via) for edge in targets
    )
    by_place = {(use.path, use.line, use.column): use for use in pointers}
    return sorted(
        by_place.values(), key=lambda use: (use.generated, use.certainty == LIKELY, use.path, use.line)
    )


def _links_at(queries: Queries, path: str, line: int, column: int) -> list[Link]:
    """Return the links of the URL or the key in a column."""
    links = queries.links_from(path, line, line)
    return links_at(links, _text_of_line(queries, path, line), column) if links else []


def _text_of_line(queries: Queries, path: str, line: int) -> str:
    return "".join(split_lines(queries.linking.reader.text(path) or "")[line - 1 : line])
