"""Which files refer to which, for the map of the rooms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from palace_core.graph import edges
from palace_core.graph.application.links import Link
from palace_core.graph.queries import Queries
from palace_core.graph.records import Dependency, Use
from palace_core.workspace.roles import roles_of

_RULES = (edges.SCOPE, edges.RECEIVER, edges.OVERLOAD, edges.NAME)  # a guess is too weak to draw an arrow
_DEPENDING = ("request", "rpc", "template", "job")
_NOT_WRITTEN_HERE = ("generated", "vendored", "old_version", "translation")


def dependencies(queries: Queries) -> list[Dependency]:
    """A record for each pair of files of which the first refers to the second, in order."""
    files = queries.files
    written_here = [path for path in queries.store.pending() if _is_written_here(queries, path)]
    queries.linking.link(dict.fromkeys(_spread(written_here), (edges.EVERY_WORD,)))
    totals: Counter[tuple[str, str]] = Counter()
    symbols: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for source, target, key, count in queries.store.reference_counts(_RULES):
        node = files.node_at(target, key)
        if _is_written_here(queries, source) and not (node and node.symbol.kind == "namespace"):
            totals[source, target] += count
            if node:
                symbols[source, target][node.symbol.qualified] += count
    for link in _by_strings(queries, queries.application.store.linking_paths()):
        totals[link.path, link.target.path] += 1
    return [
        Dependency(*pair, total, tuple(sorted(symbols[pair].items(), key=lambda item: (-item[1], item[0]))))
        for pair, total in sorted(totals.items())
    ]


def references_between(
    queries: Queries, sources: Sequence[str], targets: Iterable[str], most: int
) -> list[Use]:
    """Return up to `most` lines of the `sources` files that refer to any of the `targets` files."""
    queries.linking.link(dict.fromkeys(sources, (edges.EVERY_WORD,)))
    targets = set(targets)
    found = queries.store.edges_between(sources, targets, _RULES)
    found += queries.as_edges([link for link in _by_strings(queries, sources) if link.target.path in targets])
    return list(map(queries.files.use, queries.files.one_per_line(found)[:most]))


def _by_strings(queries: Queries, paths: Iterable[str]) -> Iterator[Link]:
    """Yield the requests, calls of templates and jobs that lead from these files to others."""
    for path in paths:
        for link in queries.application.links_from(path) if _is_written_here(queries, path) else ():
            if link.via in _DEPENDING and not link.is_navigation and link.target.path != path:
                yield link


def _is_written_here(queries: Queries, path: str) -> bool:
    row = queries.files[path].row
    return row is not None and row.kind not in _NOT_WRITTEN_HERE


def _spread(paths: Sequence[str]) -> list[str]:
    """Order paths with own code before tests, taking one file from each folder in turn."""
    ordered: list[str] = []
    for has_role in (False, True):
        folders = defaultdict(list)
        for path in paths:
            if bool(roles_of(path)) == has_role:
                folders[path.rpartition("/")[0]].append(path)
        by_depth = sorted(folders, key=lambda folder: (folder.count("/"), folder))
        ordered += (
            path for turn in zip_longest(*map(folders.__getitem__, by_depth)) for path in turn if path
        )
    return ordered
