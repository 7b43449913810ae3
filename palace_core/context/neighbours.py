"""Finding the files linked to some code: its route, senders, templates, tables and callers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from palace_core.context.sources import Lead, Sources
from palace_core.graph.application.links import OUTSIDE
from palace_core.graph.edges import NAVIGATION
from palace_core.graph.queries import Queries
from palace_core.graph.records import CALL, LIKELY
from palace_core.graph.service import Graph
from palace_core.index.names import files_spelling
from palace_core.index.reader import Reader
from palace_core.workspace.roles import is_test, roles_of

_MOST_UNLINKED = 2500  # files of code; in a larger tree, a pack does not wait for the routes to be read
_MOST_SPELLING = 40  # files; a name in more has too many users for any one to matter
# The share of a file's chance that passes along a link of each kind, if it is the only such link.
_PASSED_ON = {
    "template": 0.3,
    "request": 0.35,
    "rpc": 0.35,
    "route": 0.2,
    "table": 0.1,
    "job": 0.2,
    CALL: 0.25,
}
_IF_LIKELY = 0.7
_FROM = {"template": "renders", "request": "requests", "rpc": "calls", "route": "routes to"}
_TO = {"template": "rendered by", "request": "requested by", "rpc": "called by", "route": "routed by"}

_Tie = tuple[Lead, str, str]  # with the kind of its link, and its certainty


def neighbours(sources: Sources, seeds: Sequence[tuple[Lead, float]]) -> list[tuple[Lead, float]]:
    """Return a lead into each file that is linked to a seed, with the chance that it gains, best first."""

    def find(queries: Queries) -> list[tuple[Lead, float]]:
        is_small = queries.store.code_file_count() <= _MOST_UNLINKED
        if not (is_small or queries.linking.has_application(complete=True)):
            return []
        found = []
        for seed, chance in seeds:
            for ties in (_users(queries, seed), _used(queries, seed)):
                by_file = {tie[0].path: tie for tie in sorted(ties, key=lambda tie: _share(*tie[1:]))}
                by_file.pop(seed.path, None)
                alike = Counter((via, is_test(path)) for path, (_, via, _) in by_file.items())
                found += [
                    (lead, chance * _share(via, certainty) / math.sqrt(alike[via, is_test(path)]))
                    for path, (lead, via, certainty) in by_file.items()
                    if via in _PASSED_ON and (is_test(path) or not roles_of(path))
                    if not queries.files[path].is_generated
                ]
        return sorted(found, key=lambda pair: (-pair[1], pair[0]))

    def ask(reader: Reader) -> list[tuple[Lead, float]]:
        return Graph(sources.index, reader).ask(find) if reader.state.complete else []

    return sources.read(ask) if seeds else []


def _share(via: str, certainty: str) -> float:
    return _PASSED_ON.get(via, 0) * (_IF_LIKELY if certainty == LIKELY else 1)


def _users(queries: Queries, seed: Lead) -> Iterator[_Tie]:
    symbol, whole = queries.holder(seed.path, seed.line), queries.outlines.whole_file(seed.path)
    edges = queries.as_edges(queries.links_to(whole))
    if len(files_spelling(queries.linking.reader, symbol.name)) <= _MOST_SPELLING:
        edges += queries.uses_of(queries.nodes_of([symbol])[0])
    else:
        edges += queries.as_edges(queries.links_to(symbol))
    for edge in sorted(edges, reverse=True):  # so that a file's first line is the one that is kept
        if edge.rule != NAVIGATION:
            reason = f"{_FROM.get(edge.via, 'uses')} {symbol.name}"
            yield Lead.near(edge.path, edge.line, reason), edge.via, edge.certainty


def _used(queries: Queries, seed: Lead) -> Iterator[_Tie]:
    symbol = queries.holder(seed.path, seed.line)
    is_unit = symbol.kind in ("function", "method", "route")
    first, last = (symbol.line_start, symbol.line_end) if is_unit else (seed.first, seed.last)
    for edge in queries.edges_leaving([(seed.path, first, last)])[0]:
        if target := queries.files.node_at(edge.target_path, edge.target):
            lead = Lead.near(edge.target_path, target.symbol.line_start, f"used by {symbol.name}")
            yield lead, edge.via, edge.certainty
    # A controller shows a form in one method, and takes it in another.
    for link in queries.links_from(seed.path, 1, 1 << 30):
        is_near = first <= link.line <= last or link.via == "template"
        if is_near and not link.is_navigation and link.target.kind != OUTSIDE:
            reason = f"{_TO.get(link.via, 'used by')} {queries.holder(link.path, link.line).name}"
            yield Lead.near(link.target.path, link.target.line_start, reason), link.via, link.certainty
