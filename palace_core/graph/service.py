"""`Graph`: the questions that can be asked about references. This is what the layers above use."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from palace_core.graph import edges
from palace_core.graph.application.places import WHOLE_FILE, Outlines
from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.application.urls import words_of
from palace_core.graph.edges import Edge
from palace_core.graph.files import Node
from palace_core.graph.linking import FEW_PENDING, Linking
from palace_core.graph.queries import Queries, may_use
from palace_core.graph.records import RESOLVED, TYPE, Dependencies, ImpactReport, UnlinkedLine, Use
from palace_core.graph.store import delete_stores
from palace_core.graph.unlinked import unlinked_lines
from palace_core.index.reader import Reader
from palace_core.index.records import SourceFile, Symbol
from palace_core.index.service import Index, Progress
from palace_core.record import replace

if TYPE_CHECKING:
    from palace_core.graph.application.records import RouteReport
    from palace_core.graph.dangling import Dangling

T = TypeVar("T")
Unlinked = tuple[tuple[UnlinkedLine, ...], int]  # the first lines, and how many there are

MOST_USES = 500  # in code, and as many again in tests

_MOST_RELATED = 200  # calls, implementations or overrides
_UNSPELLED_KINDS = ("heading", "route", "test", WHOLE_FILE)  # code does not refer to these by their names


class Relations(NamedTuple):
    """All that is known of some symbols. `cut` says what was left out."""

    uses: tuple[Use, ...]
    test_uses: tuple[Use, ...]
    calls: tuple[Use, ...] = ()
    implementations: tuple[Use, ...] = ()
    overrides: tuple[Use, ...] = ()
    cut: tuple[str, ...] = ()
    unlinked: tuple[UnlinkedLine, ...] = ()
    unlinked_total: int = 0
    routes: tuple[str, ...] = ()


class Graph:
    """For one snapshot of the index, on one thread. A question first links the files that it needs."""

    def __init__(self, index: Index, reader: Reader, progress: Progress | None = None) -> None:
        self.reader = reader
        self.root = index.workspace.root
        self.linking = Linking(index, reader, progress)
        self._queries: Queries | None = None

    def ask(self, question: Callable[[Queries], T]) -> T:
        """Run `question` on the stored graph's queries and return its result. It may be run again."""

        def run() -> T:
            if self._queries is None or self._queries.store is not self.linking.store:
                self._queries = Queries(self.linking)
            return question(self._queries)

        return self.linking.run(run)

    def relations(
        self, symbols: Sequence[Symbol], routes: Sequence[WholeRoute] = (), method: str = ""
    ) -> Relations:
        """The uses of any of these symbols, what they call, and what they override or are overridden by.

        Given some of their `routes`, the uses are only the lines that register or request those, by `method`.
        """

        def find(queries: Queries) -> Relations:
            nodes, cut = queries.nodes_of(symbols), list[str]()
            links = queries.application.links_to_routes(routes, method) if routes else []
            found = queries.as_edges(links) or _uses_of(queries, nodes)
            handled = [route for symbol in symbols for route in queries.declared.routes_of(symbol)]
            handled = list(routes) or [route for route in handled if not route.is_test]
            subtypes = [*queries.implementations(nodes, _MOST_RELATED), *_satisfying(queries, nodes)]
            return Relations(
                *_split(queries, found, cut),
                tuple(_first(queries.calls(nodes), "calls", _MOST_RELATED, cut)),
                tuple(_first(subtypes, "implementations", _MOST_RELATED, cut, is_complete=False)),
                tuple(_first(list(queries.overrides(nodes)), "overrides", _MOST_RELATED, cut)),
                (),
                *_unlinked(queries, () if routes else symbols, found),
                tuple(dict.fromkeys(f"{route.method} {route.pattern}" for route in handled)),
            )._replace(cut=(*cut, *self.linking.notes))

        return self.ask(find)

    def uses_of_file(self, path: str) -> tuple[tuple[Use, ...], tuple[Use, ...]]:
        """The lines in code, and in tests, that render, request or import a template, page or component."""
        return self.uses([Outlines(self.reader).whole_file(path)])

    def uses(self, symbols: Sequence[Symbol]) -> tuple[tuple[Use, ...], tuple[Use, ...]]:
        """The uses of any of these symbols in code, and those in tests. The resolved come first."""
        return self.ask(lambda queries: _split(queries, _uses_of(queries, queries.nodes_of(symbols)), []))

    def unlinked(
        self, symbols: Sequence[Symbol], known: Sequence[Use] = (), skipped: Collection[str] = ()
    ) -> Unlinked:
        """Return the unlinked lines that spell a symbol's name, except `known` ones and `skipped` files."""
        return self.ask(lambda queries: _unlinked(queries, symbols, known, skipped))

    def unbound_uses(self, name: str) -> Relations:
        """The uses of a name that the repository does not define, such as a library's function."""

        def find(queries: Queries) -> Relations:
            found, cut = _dangling(queries).named(name), list[str]()
            uses = _split(queries, found, cut)
            lines, total = unlinked_lines(queries, [name], {edge[:2] for edge in found})
            return Relations(*uses, cut=(*cut, *self.linking.notes), unlinked=lines, unlinked_total=total)

        return self.ask(find)

    def remaining_uses(self, removed: Symbol) -> tuple[Use, ...]:
        """The lines, in code and tests, that still seem to use a symbol that is no longer there."""
        return self.ask(lambda queries: _all_uses(queries, _dangling(queries).of_symbol(removed)))

    def uses_of_lost_exports(self, path: str, names: Collection[str]) -> dict[str, tuple[Use, ...]]:
        """For each of the names that a file does not export, the lines that still take it from that file."""

        def find(queries: Queries) -> dict[str, tuple[Use, ...]]:
            found = _dangling(queries).of_exports(path, names) if queries.imports_of(path) else {}
            return {name: _all_uses(queries, uses) for name, uses in found.items()}

        return self.ask(find)

    def remaining_imports(self, path: str) -> tuple[Use, ...]:
        """The lines that still import a file which is no longer there."""
        return self.ask(lambda queries: _all_uses(queries, _dangling(queries).of_file(path)))

    def impact(
        self,
        symbols: Sequence[Symbol],
        depth: int = 2,
        paths: Sequence[str] = (),
        indirect: Sequence[Symbol] = (),
    ) -> ImpactReport:
        """Return the callers up to `depth` away and the tests to run, without `unlinked` lines.

        `paths` are changed files, for their own tests and their importers. `indirect` are symbols that the
        change may break in other ways; they only lead to tests.
        """
        from palace_core.graph.impact import Impact

        report = self.ask(lambda queries: Impact(queries).report(symbols, paths, depth, indirect))
        return replace(report, cut=(*report.cut, *self.linking.notes), index=self.reader.state)

    def nearby_tests(self, symbols: Sequence[Symbol], paths: Sequence[str], distance: int) -> list[str]:
        """The test files near some symbols and files, likeliest first; none if much is still to be linked."""
        from palace_core.graph.impact import Impact

        def find(queries: Queries) -> list[str]:
            if queries.store.pending(FEW_PENDING + 1)[FEW_PENDING:]:
                return []
            return [test.path for test in Impact(queries, distance).report(symbols, paths, 1).tests]

        return self.ask(find)

    def routes(self, words: Sequence[str], *, unasked: bool = False) -> "RouteReport":
        """The routes that have all of some words, each with the number of its senders and tests."""
        from palace_core.graph.application.listing import route_report
        from palace_core.graph.application.records import RouteReport
        from palace_core.graph.background import MOST_IN_BACKGROUND

        def is_cheap(queries: Queries) -> bool:
            is_small = queries.store.code_file_count() <= MOST_IN_BACKGROUND
            return is_small or self.linking.has_application(complete=True)

        if unasked and not (self.reader.state.complete and self.ask(is_cheap)):
            return RouteReport((), ("The routes have not been read. `palace scan --graph` reads them.",))
        report = self.ask(lambda queries: route_report(queries.application, words))
        return replace(report, cut=(*report.cut, *self.linking.notes))

    def known_handlers(self, requests: Sequence[str]) -> dict[str, Symbol]:
        """Return each request's route and handler, if they are stored and their files are unchanged."""
        from palace_core.graph.application.listing import routes_answering
        from palace_core.index.disk.outdated import is_outdated

        def find(queries: Queries) -> list[WholeRoute]:
            is_ready = self.linking.has_application(complete=False)
            return [
                route
                for request in requests
                if is_ready
                for route in routes_answering(queries.declared, request)[:1]
            ]

        return {
            f"{route.method} {route.pattern}": route.handler
            for route in (self.ask(find) if self.reader.state.complete else ())
            # A pattern that is all parameters fits the URLs of any site, and the paths of files.
            if words_of(route.pattern) and not (route.pattern.startswith("/{*") or route.is_test)
            if not any(is_outdated(self.root, self.reader, path) for path in (route.path, route.handler.path))
        }

    def routes_with(self, others: Mapping[str, SourceFile | None]) -> list[WholeRoute]:
        """The routes that other versions of some files would give. None stands for an absent file."""

        def compose(queries: Queries) -> list[WholeRoute]:
            today, routes = queries.declared, None
            if others:
                from palace_core.graph.application.updating import routes_with
                from palace_core.index.overlay import OverlaidReader

                reader = OverlaidReader(self.reader, others)
                routes = routes_with(today.store, reader, list(others), self.linking.means(reader))
            return [
                route for route in (today.table.routes if routes is None else routes) if not route.is_test
            ]

        return self.ask(compose)

    def senders_left_behind(
        self, before: Sequence[WholeRoute], after: Sequence[WholeRoute], gone: Collection[WholeRoute]
    ) -> list[tuple[WholeRoute, Use]]:
        """The lines that still request one of the routes that have `gone` between `before` and `after`."""

        def find(queries: Queries) -> list[tuple[WholeRoute, Use]]:
            broken = list(queries.application.senders_left_behind(before, after, gone))
            found = queries.as_edges([link for _, link in broken])
            return [(route, queries.files.use(edge)) for (route, _), edge in zip(broken, found, strict=True)]

        return self.ask(find) if gone else []

    def holding_tests(self, paths: Iterable[str]) -> set[str]:
        """Return those of the test files that hold tests, and not only helpers."""
        from palace_core.graph.testing import holding_tests

        wanted = sorted(set(paths))
        return set(self.ask(lambda queries: holding_tests(queries, wanted))) if wanted else set()

    def dependencies(self) -> Dependencies:
        """Which files refer to which. `cut` says if some files of a large repository were not linked."""
        from palace_core.graph.dependencies import dependencies

        return Dependencies(tuple(self.ask(dependencies)), tuple(self.linking.notes))

    def references_between(self, sources: Iterable[str], targets: Collection[str]) -> tuple[Use, ...]:
        """Return the lines of the `sources` files that refer to any of the `targets` files."""
        from palace_core.graph.dependencies import references_between

        paths = sorted(sources)
        return tuple(self.ask(lambda queries: references_between(queries, paths, targets, MOST_USES)))

    def definitions_at(self, path: str, line: int, column: int) -> tuple[Use, ...]:
        """Where the name at a position is declared, even if it is a local variable. Columns count from 1."""
        from palace_core.graph.positions import definitions_at

        return tuple(self.ask(lambda queries: definitions_at(queries, path, line, column)))

    def string_uses_at(self, path: str, line: int, column: int | None) -> tuple[Use, ...]:
        """Return the lines that use, by a string, the handler or key at a position. Tests come last."""
        from palace_core.graph.positions import string_uses_at

        return self.ask(lambda queries: _all_uses(queries, string_uses_at(queries, path, line, column)))


def link_everything(index: Index, progress: Progress | None, *, anew: bool) -> set[str]:
    """Link every file that is not linked yet, or with `anew` all. Returns those on which a worker failed."""
    if anew:
        delete_stores(index.database.path().parent)
    with index.read() as reader:
        graph = Graph(index, reader, progress)
        graph.linking.link_everything()
        index.workers().stop_idle()  # frees the linkers' memory before the frameworks' rules run
        graph.ask(lambda queries: queries.application)
        return graph.linking.failed.union(graph.linking.failed_rules)


def _uses_of(queries: Queries, nodes: Sequence[Node]) -> list[Edge]:
    """Return the uses of any of the symbols. An ambiguous overload is resolved if all its fits are given."""
    queries.prepare(nodes)
    found = [edge for node in nodes for edge in queries.uses_of(node)]
    wanted = {(node.file.path, key) for node in nodes for key in node.symbol.keys}
    for number, edge in enumerate(found):
        if edge.rule == edges.OVERLOAD and len(wanted) > 1:
            on_line = queries.store.edges_from(edge.path, edge.line, edge.line)
            if all((other.target_path, other.target) in wanted for other in on_line if other[:4] == edge[:4]):
                found[number] = edge._replace(certainty=RESOLVED)
    return found


def _unlinked(
    queries: Queries, symbols: Sequence[Symbol], known: Iterable[Edge | Use], skipped: Collection[str] = ()
) -> Unlinked:
    links = (link for symbol in symbols for link in queries.links_to(symbol))
    explained = {(use.path, use.line) for use in known} | {(link.path, link.line) for link in links}
    explained |= {
        (symbol.path, symbol.line_start)
        for symbol in symbols
        if symbol.kind in ("key", "env", "text", "table")
    }
    names = (symbol.name for symbol in symbols if symbol.kind not in _UNSPELLED_KINDS)
    homes = {symbol.path for symbol in symbols}
    keys = {symbol.name for symbol in symbols if symbol.kind == "key"}  # as in a list of dependencies
    return unlinked_lines(
        queries, names, explained, lambda path: path not in skipped and may_use(path, homes), packages=keys
    )


def _satisfying(queries: Queries, nodes: Sequence[Node]) -> list[Use]:
    """The types that implement an interface just by having its methods, where a language allows that."""
    interfaces = [node for node in nodes if node.symbol.kind == "interface"]
    if not interfaces:
        return []
    from palace_core.graph.resolve.hierarchy import types_satisfying

    code = queries.linking.codebase()
    found = (
        types_satisfying(code, node.file.path, node.symbol.name, node.symbol.keys) for node in interfaces
    )
    return [queries.files.pointer(path, key, RESOLVED, TYPE) for types in found for path, key in types]


def _split(queries: Queries, found: list[Edge], cut: list[str]) -> tuple[tuple[Use, ...], tuple[Use, ...]]:
    """Split edges into `Use` records for code and for tests. Any truncation is noted in `cut`."""
    files = queries.files
    lines = files.one_per_line(found)
    in_code = _first([edge for edge in lines if not files[edge.path].is_test], "uses", MOST_USES, cut)
    in_tests = _first([edge for edge in lines if files[edge.path].is_test], "uses in tests", MOST_USES, cut)
    return tuple(map(files.use, in_code)), tuple(map(files.use, in_tests))


def _all_uses(queries: Queries, found: list[Edge]) -> tuple[Use, ...]:
    """Return edges as `Use` records, with those in tests last."""
    in_code, in_tests = _split(queries, found, [])
    return in_code + in_tests


def _first(found: Sequence[T], name: str, most: int, cut: list[str], *, is_complete: bool = True) -> list[T]:
    distinct = list(dict.fromkeys(found))
    if len(distinct) > most:
        count = f"{len(distinct):,}" if is_complete else f"at least {len(distinct):,}"
        cut.append(f"Of {count} {name}, the first {most} are listed.")
    return distinct[:most]


def _dangling(queries: Queries) -> "Dangling":
    from palace_core.graph.dangling import Dangling

    return Dangling(queries)
