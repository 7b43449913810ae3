"""The changes that other programs can notice: routes, RPC messages, schemas and exported signatures."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from palace_core.changes.similarity import likeness
from palace_core.git.ranges import Range, TouchedFile
from palace_core.graph.application.places import WHOLE_FILE
from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.records import Caller
from palace_core.graph.service import Graph
from palace_core.groups import grouped
from palace_core.index import kinds
from palace_core.record import replace
from palace_core.review.ranking import file_kind
from palace_core.review.reach import as_callers
from palace_core.review.records import ChangedSymbol
from palace_core.review.repository import Repository
from palace_core.workspace.roles import GENERATED, TEST

_MOST_DIFFERING = 600  # files between a commit and the working tree; past that, routes are not compared
_RPC_FILES = (".proto", ".graphql", ".graphqls", ".gql", ".thrift", ".avsc")
_BREAKING = ("removed", "renamed", "moved", "signature")

_RouteKey = tuple[str, str]  # a method, and a pattern without the names of its parameters
_Identity = tuple[str, str, tuple[str, ...]]  # those, and what the parameters must match


class RouteChanges(NamedTuple):
    """`senders` are the lines that still request a route as it was, each with the change that broke it."""

    symbols: list[ChangedSymbol]
    senders: list[tuple[ChangedSymbol, Caller]]
    notes: list[str]


def route_changes(
    repository: Repository,
    graph: Graph,
    span: Range,
    files: Sequence[TouchedFile],
    symbols: Sequence[ChangedSymbol],
) -> RouteChanges:
    """Return the routes that a range added, removed or changed; only a note if too many files differ."""
    ends = [_routes_at(repository, graph, commit, files) for commit in (span.base, span.head)]
    if ends[0] is None or ends[1] is None:
        note = f"Routes were not compared, as over {_MOST_DIFFERING} files differ from the working tree."
        return RouteChanges([], [], [note] if graph.routes_with({}) else [])
    moves = {file.moved_from: file.path for file in files if file.moved_from}
    moves |= {symbol.moved_from: f"{symbol.path}::{symbol.name}" for symbol in symbols if symbol.moved_from}
    return compared_routes(graph, ends[0], ends[1], moves)


def compared_routes(
    graph: Graph, earlier: list[WholeRoute], later: list[WholeRoute], moves: Mapping[str, str] | None = None
) -> RouteChanges:
    """Return the routes that came, went or changed between two versions of an application.

    `moves` has the new place of each file and symbol that moved or was renamed.
    """
    before, after = _by_identity(earlier, later)
    added = {key: route for key, route in after.items() if key not in before}
    added_for = grouped(sorted(added), lambda key: _handler_place(added[key], {}))
    names = {name for route in later for name in route.names}
    changes: dict[WholeRoute, ChangedSymbol] = {}
    for key, old in sorted(before.items()):
        if key not in after:
            alike = {
                other: likeness(old.pattern, added[other].pattern)
                for other in added_for.get(_handler_place(old, moves or {}), ())
                if other in added and (old.method == added[other].method or key[1] == other[1])
            }
            changes[old] = _changed(old, added.pop(max(alike, key=alike.__getitem__)) if alike else None)
        elif not names.issuperset(old.names):
            changes[old] = _changed(old, after[key])
    senders = [
        (changes[route], caller)
        for route, use in graph.senders_left_behind(earlier, later, changes)
        for caller in as_callers([use], f"{route.path}::{_name(route)}")
    ]
    return RouteChanges([*changes.values(), *(_changed(None, new) for new in added.values())], senders, [])


def marked(repository: Repository, symbol: ChangedSymbol, *, is_used_elsewhere: bool) -> ChangedSymbol:
    """Return a changed symbol, marked if it is a contract or is generated."""
    kind = file_kind(repository.reader, symbol.path)
    if symbol.contract or symbol.change == "cosmetic" or not symbol.name:
        return replace(symbol, generated=kind == GENERATED and not symbol.contract)
    if kind == kinds.SCHEMA and symbol.kind != "query":
        return replace(symbol, contract="rpc" if symbol.path.endswith(_RPC_FILES) else "schema")
    if is_used_elsewhere and symbol.change in _BREAKING and kind not in (GENERATED, TEST):
        return replace(symbol, contract="signature")
    return replace(symbol, generated=kind == GENERATED)


def _routes_at(
    repository: Repository, graph: Graph, commit: str | None, files: Sequence[TouchedFile]
) -> list[WholeRoute] | None:
    if commit is None:
        return graph.routes_with({})
    tree = repository.code.at(commit)
    paths = tree.differing.union(file.moved_from or file.path for file in files)
    if len(paths) > _MOST_DIFFERING:
        return None
    tree.texts(paths)  # one call to git for all
    others = {path: tree.file(path) for path in sorted(paths)}
    return graph.routes_with({path: file.source if file else None for path, file in others.items()})


def _key(route: WholeRoute) -> _RouteKey:
    return route.method, re.sub(r"\{(\*?)[^{}]*\}", r"{\1}", route.pattern)


def _by_identity(*versions: list[WholeRoute]) -> list[dict[_Identity, WholeRoute]]:
    """Return each version's routes. Constraints count only where they tell two routes of one shape apart."""
    ambiguous = set()
    for routes in versions:
        first: dict[_RouteKey, tuple[str, ...]] = {}
        for route in routes:
            if first.setdefault(_key(route), _constraints(route)) != _constraints(route):
                ambiguous.add(_key(route))
    return [
        {
            (*_key(route), _constraints(route) if _key(route) in ambiguous else ()): route
            for route in routes[::-1]
        }
        for routes in versions
    ]


def _constraints(route: WholeRoute) -> tuple[str, ...]:
    return tuple(expression for _, expression in route.constraints)


def _name(route: WholeRoute) -> str:
    return f"{route.method} {route.pattern}"


def _handler_place(route: WholeRoute, moves: Mapping[str, str]) -> str:
    """Return where a route's handler is after some moves. An anonymous handler goes by its line."""
    handler = route.handler
    name = {"route": str(handler.line_start), WHOLE_FILE: ""}.get(handler.kind, handler.qualified)
    return moves.get(f"{handler.path}::{name}") or f"{moves.get(handler.path, handler.path)}::{name}"


def _changed(old: WholeRoute | None, new: WholeRoute | None) -> ChangedSymbol:
    route = new or old
    assert route
    is_renamed = old and new and _key(old) == _key(new)  # only the name by which URL helpers know it
    before, after = (
        "" if side is None else " ".join([_name(side), *(side.names if is_renamed else ())])
        for side in (old, new)
    )
    return ChangedSymbol(
        path=route.path,
        name=_name(route),
        kind="route",
        change="renamed" if old and new else "added" if new else "removed",
        line=route.line,
        signature=after,
        old_signature=before,
        moved_from=f"{old.path}::{_name(old)}" if old and new else None,
        diff="\n".join(sign + text for sign, text in (("-", before), ("+", after)) if text),
        contract="route",
    )
