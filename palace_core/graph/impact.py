"""Following uses outward from changed symbols, to their callers and on to the tests that reach them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from palace_core.graph import edges
from palace_core.graph.application.places import WHOLE_FILE
from palace_core.graph.edges import Edge
from palace_core.graph.files import Node
from palace_core.graph.queries import Queries
from palace_core.graph.records import IMPORT, LIKELY, RESOLVED, ROUTE, TYPE, Caller, ImpactReport
from palace_core.graph.resolve.paths import module_name
from palace_core.graph.testing import FEWEST_FILES, TestRanking
from palace_core.index.records import Symbol
from palace_core.record import replace
from palace_core.syntax.languages import CODE
from palace_core.text import plural
from palace_core.workspace.roles import DOCS, is_migration

_MOST_CALLERS = 500
_MOST_CHANGED = 200  # symbols
_MOST_FOLLOWED = 80  # symbols at each further distance
# Tests are looked for further out than callers are listed, until there are enough.
_DEEPEST_FOR_TESTS = 12
_DEEPEST_BY_NAME = 3
_ENOUGH_TEST_FILES = 10
# How much of the chance that a symbol runs passes to what uses it.
_PASSED_ON = {RESOLVED: 0.7, LIKELY: 0.45}
_THROUGH_HOLDER = 0.6
_THROUGH_TABLE = 0.3  # what uses a table of routes, say, runs few of its entries
_THROUGH_IMPORT = 0.5  # from a changed file that is used as a whole, to any symbol of a file that imports it
_THROUGH_REQUEST = 0.3  # a client's tests seldom reach the server
_TABLE_LINES = 20
_AS_LAST_RESORT = 0.3
_CONTAINERS = ("module", "namespace", "heading")


class _Reached(NamedTuple):
    is_listed: bool  # false once the way has led through a class, which says too little of who calls what
    weight: float
    certainty: str


_Level = dict[Node, _Reached]
_CHANGED = _Reached(True, 1.0, RESOLVED)


class Impact:
    """One question's walk. It looks for tests up to `deepest` steps away."""

    def __init__(self, queries: Queries, deepest: int = _DEEPEST_FOR_TESTS) -> None:
        self._deepest = deepest
        self._queries, self._files = queries, queries.files
        self._tests = TestRanking(queries)
        self._callers: dict[tuple[str, str | None], dict[str, Caller]] = {}  # by place, then by `of`
        self._seen: _Level = {}
        self._cut: list[str] = []

    def report(
        self, symbols: Sequence[Symbol], paths: Sequence[str], depth: int, indirect: Sequence[Symbol] = ()
    ) -> ImpactReport:
        """Return the callers, up to `depth` away, and the tests of changed symbols and changed `paths`.

        `indirect` are symbols that the change may break. They only lead to tests.
        """
        nodes = self._queries.nodes_of(symbols)
        self._tests.add_changed(nodes, paths)
        further = dict.fromkeys(
            self._queries.nodes_of(indirect), _Reached(False, _PASSED_ON[RESOLVED], RESOLVED)
        )
        self._tests.add_broken(further)
        self._seen = dict.fromkeys(nodes, _CHANGED)
        for path in filter(self._is_used_whole, paths):
            further |= self._follow_file(path)
        for path in paths:  # a template or a page is reached by its path
            if self._files[path].row and not self._files[path].is_component:
                self._seen[self._whole_file(path)] = _CHANGED
        self._walk(self._step(dict(self._seen), 1, further), 2, depth)
        if self._tests.file_count < FEWEST_FILES:  # then the users of the types around it are the best guess
            level: _Level = {}
            for node, reached in self._seen.items():
                if (owner := self._queries.owner_of(node)) and owner not in self._seen:
                    level.setdefault(owner, _Reached(False, reached.weight * _AS_LAST_RESORT, LIKELY))
            self._walk(level, depth + 1, depth)
        callers = sorted(
            (caller for listed in self._callers.values() for caller in listed.values()),
            key=self._nearest_first,
        )
        if len(callers) > _MOST_CALLERS:
            self._cut.append(f"Of {len(callers):,} callers, the nearest {_MOST_CALLERS} are listed.")
        listed = [
            replace(caller, text=self._files[caller.path].text_at(caller.line))
            for caller in callers[:_MOST_CALLERS]
        ]
        tests, cut = self._tests.ranked()
        return ImpactReport(tuple(symbols), tuple(listed), tests, cut=(*self._cut, *cut))

    def _is_used_whole(self, path: str) -> bool:
        """Whether a file is used as a whole, not by its symbols: data, styles, a component or a script."""
        row = self._files[path].row
        if row is None or row.skipped or row.kind == DOCS:
            return False
        return row.language not in CODE or not row.symbol_count or self._files[path].is_component

    def _whole_file(self, path: str) -> Node:
        return Node(self._files[path], -1, self._queries.outlines.whole_file(path))

    def _follow_file(self, path: str) -> _Level:
        """List the importers of a file, and return the symbols through which it may reach tests."""
        is_component, following = self._files[path].is_component, {}
        users = (
            self._queries.uses_of(self._whole_file(path)) if is_component else self._queries.imports_of(path)
        )
        name = module_name(path)
        self._tests.add_named_after(path, name, "", 1, 1.0)
        for edge in self._files.one_per_line(users):
            if self._tests.add(edge._replace(via=TYPE), name, 1, _PASSED_ON[RESOLVED]):
                continue
            self._list(edge, self._enclosing(edge), f"{path}::{name}", 1, RESOLVED)
            file = self._files[edge.path]
            self._tests.add_named_after(edge.path, "", "", 2, _PASSED_ON[RESOLVED])
            for number in range(len(file.outline)):
                following[Node(file, number)] = _Reached(False, _THROUGH_IMPORT, LIKELY)
        return following

    def _walk(self, level: _Level, start: int, depth: int) -> None:
        for distance in range(start, max(depth, self._deepest) + max(start - 1, 1)):
            if not level or (distance > depth and self._tests.file_count >= _ENOUGH_TEST_FILES):
                return
            self._seen |= level
            if distance > depth:
                level = {node: reached._replace(is_listed=False) for node, reached in level.items()}
            level = self._step(level, distance, {})

    def _step(self, level: _Level, distance: int, following: _Level) -> _Level:
        """Record the users of the symbols in `level`. Return `following` with the newly reached added."""
        ordered = sorted(
            level, key=lambda n: (not level[n].is_listed, -level[n].weight, n.file.path, n.number, n.symbol)
        )
        most = _MOST_CHANGED if distance == 1 else _MOST_FOLLOWED
        if left := sum(level[node].is_listed for node in ordered[most:]):
            self._cut.append(
                f"At distance {distance}, the callers of {plural(left, 'symbol')} were not looked for."
            )
        self._queries.prepare(ordered[:most])
        for node in ordered[:most]:
            for user, further in self._follow(node, level[node], distance):
                if user in following:
                    following[user] = max(following[user], further)
                elif user not in self._seen or further.is_listed > self._seen[user].is_listed:
                    following[user] = further
        return following

    def _follow(self, node: Node, reached: _Reached, distance: int) -> Iterator[tuple[Node, _Reached]]:
        """Record the callers and tests of one symbol, and yield the symbols to follow next."""
        symbol = node.symbol
        if distance <= _DEEPEST_BY_NAME and symbol.kind != WHOLE_FILE:
            owner = symbol.qualified.removesuffix(symbol.name).rstrip(".").rpartition(".")[2]
            self._tests.add_named_after(node.file.path, symbol.name, owner, distance, reached.weight)
        for setup in self._queries.edges_to(node, [edges.SETUP]) if node.file.is_test else ():
            self._tests.add_set_up_by(setup.detail, symbol.qualified, distance)
        users = self._users(node)
        for edge in users:
            certainty = LIKELY if LIKELY in (reached.certainty, edge.certainty) else RESOLVED
            weight = reached.weight * _PASSED_ON[edge.certainty]
            is_import = edge.via == IMPORT and symbol.kind != WHOLE_FILE
            if self._tests.add(edge, symbol.qualified, distance, weight) or is_import:
                continue
            user = self._enclosing(edge)
            is_known = user in self._seen and self._seen[user].is_listed
            if reached.is_listed and (edge.via == ROUTE or not is_known):
                self._list(edge, user, node.location, distance, certainty)
            # Neither a table of routes nor a page that links to a handler runs it.
            if edge.via != ROUTE and edge.rule != edges.NAVIGATION:
                user = self._runner(edge, user)
                weight *= _THROUGH_REQUEST if edge.via in ("request", "rpc") else _share_of_entry(user)
                yield user, _Reached(reached.is_listed, weight, certainty)
        # A method with no callers is taken to be called by a framework whenever its class is used.
        is_implicit = symbol.name.startswith("__") or all(self._files[edge.path].is_test for edge in users)
        outer = node.outer
        is_nested = outer and outer.symbol.kind in ("function", "method")
        if holder := outer if is_nested else self._queries.owner_of(node) if is_implicit else None:
            yield holder, _Reached(False, reached.weight * _THROUGH_HOLDER, LIKELY)

    def _users(self, node: Node) -> list[Edge]:
        """The uses of a symbol and, for an interface's method, the methods that implement it."""
        found = self._queries.uses_of(node, with_inner=self._seen.get(node) is _CHANGED)
        if is_migration(node.file.path):  # the other migrations have run already
            found = [edge for edge in found if not is_migration(edge.path)]
        for edge in self._queries.edges_to(node, [edges.OVERRIDES]):
            if edge.rule == edges.IMPLEMENTS:
                column = self._files[edge.path].outline.places[edge.source][1]
                found.append(edge._replace(via=TYPE, column=column))
        return sorted(found, key=lambda edge: (edge.certainty != RESOLVED, edge))

    def _enclosing(self, edge: Edge) -> Node | None:
        node = self._files[edge.path].node(edge.symbol)
        while node and node.symbol.kind in _CONTAINERS:
            node = node.outer
        return node

    def _runner(self, edge: Edge, enclosing: Node | None) -> Node:
        """Return the code that runs an edge's line: a nameless handler, its symbol, or else its file."""
        if handler := self._queries.unlisted_holder(edge.path, edge.line):
            return Node(self._files[edge.path], -1, handler)
        return enclosing or self._whole_file(edge.path)

    def _list(self, at: Edge, user: Node | None, used: str, distance: int, certainty: str) -> None:
        """Record a caller: under each changed symbol that it uses directly, and otherwise only once."""
        place = at.path, user.symbol.qualified if user else None
        listed = self._callers.setdefault(place, {})
        known = listed.get(used) if distance == 1 else next(iter(listed.values()), None)
        if known is None or (known.distance, known.certainty, certainty) == (distance, LIKELY, RESOLVED):
            if known:
                del listed[known.of]
            is_generated = self._files[at.path].is_generated
            listed[used] = Caller(
                at.path, at.line, place[1], distance, certainty, "", at.column, used, at.via, is_generated
            )

    def _nearest_first(self, caller: Caller) -> tuple[object, ...]:
        rank = self._files[caller.path].rank
        return (
            caller.generated,
            caller.distance,
            caller.certainty != RESOLVED,
            rank,
            caller.path,
            caller.line,
            caller.of,
        )


def _share_of_entry(user: Node) -> float:
    """Return the weight that passes through a user: reduced for a long table, and otherwise 1."""
    symbol = user.symbol
    is_table = symbol.kind in ("variable", "constant") and symbol.line_end - symbol.line_start > _TABLE_LINES
    return _THROUGH_TABLE if is_table else 1
