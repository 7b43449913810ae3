"""Walking the graph from a location: down to what it leads to, or up to what leads to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from posixpath import splitext

from palace_core.graph import edges
from palace_core.graph.application.links import OUTSIDE, Link
from palace_core.graph.application.places import WHOLE_FILE, line_symbol
from palace_core.graph.application.records import TraceStep
from palace_core.graph.application.store import name_in
from palace_core.graph.edges import Edge
from palace_core.graph.files import Node
from palace_core.graph.queries import Queries
from palace_core.graph.records import CALL, IMPORT, LIKELY, RESOLVED, ROUTE, TYPE
from palace_core.graph.tracing.controls import WRITTEN_LABEL, action_lines, action_names, control_around
from palace_core.graph.tracing.walk import Hop, Visit, Walk
from palace_core.index import kinds
from palace_core.index.records import Symbol
from palace_core.index.terms import parts_of, words_in
from palace_core.record import replace
from palace_core.workspace.roles import is_migration

_DEEPEST = 10
_MOST_VISITED = 600  # definitions
_DEEPEST_FOR_A_WAY = 25
_MOST_VISITED_FOR_A_WAY = 5000
_MOST_REQUESTS = 5  # that are followed into the server
_MOST_GUESSES = 3  # targets of one name; a guess among more leads nowhere in particular
_MOST_NAMESAKES = 6  # files that define a name
_MOST_IMPLEMENTATIONS = 5
_MOST_SHOWING = 3  # components with one label; if there are more, none is followed
_RUNNING = ("function", "method", "route", "macro", "property", "query", "test", WHOLE_FILE)
_HOLDING = ("constant", "variable", "field")  # these may hold a function, a query or a URL
_LABELS = ("text", WRITTEN_LABEL)
_REQUESTS = ("request", "rpc")
_STARTING_WORK = (*_REQUESTS, "job")
_CROSSING = ("route", "request", "rpc", "template", "table", "job")  # the kinds of link that a trace is for


class Tracer(Walk):
    """Decides which links a walk follows, and which of its steps are shown."""

    def __init__(self, queries: Queries) -> None:
        super().__init__(queries)
        self._queries, self._outlines = queries, self._application.outlines
        self._namesakes: dict[str, int] = {}
        self._tables: dict[str, Symbol] = {}  # by key
        self._has_goal = self._takes_any_way = self._stops_at_requests = False

    def down(self, start: Sequence[Symbol], via: str) -> list[TraceStep]:
        """Return the start's own calls, and every path on to a request, template, table or job.

        It goes on through requests if they are few, and not merely those that a rendered page could send.
        """
        self._stops_at_requests = True
        self._walk(self._begin(start, via), self._below, _DEEPEST, _MOST_VISITED)
        requests = [visit for visit in self._visits.values() if _is_request(visit.hop)]
        handlers = [visit.hop.symbol for visit in requests if not (via == ROUTE and self._is_rendered(visit))]
        if len(handlers) > _MOST_REQUESTS:
            self.cut.append("Trace one of the requests, or give --to, to follow it into the server.")
        else:
            self._stops_at_requests = False
            self._walk(handlers, self._below, _DEEPEST, len(self._visits) + _MOST_VISITED)
        self._repeat_tables()
        return self._tree(self._is_worth_showing)

    def _is_worth_showing(self, visit: Visit) -> bool:
        """Whether a visit is shown for its own sake: it crosses a boundary, or is a direct call."""
        hop, kind = visit.hop, visit.hop.symbol.kind
        if kind == WHOLE_FILE and self._files[hop.symbol.path].is_component:
            return hop.via in (*_REQUESTS, "key")
        is_crossing = hop.via in _CROSSING and (hop.via != "template" or kind == WHOLE_FILE)
        return is_crossing or (visit.depth <= 1 and kind in _RUNNING and kind != "property")

    def is_dead_end(self, symbol: Symbol) -> bool:
        """Whether a symbol defines a table or an environment variable."""
        return symbol.kind in ("table", "env") or bool(
            self._application.keys.key_defined_by(symbol, "table", "env")
        )

    def up(self, start: Sequence[Symbol], via: str) -> list[TraceStep]:
        """Return the start's own callers, and every path back to a route, request, template or job."""
        self._walk(self._begin(start, via), self._above, _DEEPEST, _MOST_VISITED)
        return self._tree(
            lambda visit: (
                visit.hop.via in _CROSSING or visit.depth <= 1 or bool(self._routes_of(visit.hop.symbol))
            )
        )

    def way(self, start: Sequence[Symbol], via: str, ends: Sequence[Symbol]) -> list[TraceStep]:
        """Return the shortest path to any of `ends`, or to something inside one. Empty if there is none."""
        self._has_goal = True
        tables = [self._table_of(end) for end in ends if end.kind not in _HOLDING or not end.parent]

        others = [end for end in ends if not self._table_of(end)]  # a model's field is not its table

        def is_end(symbol: Symbol) -> bool:
            is_start = symbol in start and symbol in ends
            return (
                is_start
                or replace(symbol, signature="") in tables
                or any(_is_within(symbol, end) for end in others)
            )

        # A way through a link to another page, a constructor or a wild guess is the last resort.
        for self._takes_any_way in (False, True):
            level = self._begin(start, via)
            self._walk(level, self._below, _DEEPEST_FOR_A_WAY, _MOST_VISITED_FOR_A_WAY, is_end)
            if reached := next(filter(is_end, self._visits), None):
                self.cut = []
                way = self._way_to(reached)
                return [self._step(visit, way[number + 1 :]) for number, visit in enumerate(way)]
        return []

    # Which links are followed

    def _is_in_a_job(self, visit: Visit) -> bool:
        """Whether a visit was reached through a job, in a trace with no goal. Its jobs are not followed."""
        way = self._way_to(visit.hop.symbol)
        return not self._has_goal and any(earlier.hop.via == "job" for earlier in way)

    def _is_rendered(self, visit: Visit) -> bool:
        return any(earlier.hop.via == "template" for earlier in self._way_to(visit.hop.symbol))

    def _below(self, level: list[Symbol]) -> Iterator[tuple[Symbol, Hop]]:
        if all(symbol.kind in _LABELS for symbol in level):  # a label leads on through what shows it
            showing = list(self._above(level))
            is_common = len({hop.symbol for _, hop in showing}) > _MOST_SHOWING
            yield from ((label, hop._replace(is_end=is_common)) for label, hop in showing)
            return
        ranges = [(symbol.path, symbol.line_start, symbol.line_end) for symbol in level]
        for symbol, leaving in zip(level, self._queries.edges_leaving(ranges), strict=True):
            is_own = self._own_lines(symbol)
            hops = [
                hop
                for hop in (*self._by_strings(symbol), *self._by_code(symbol, leaving))
                if is_own(hop.line)
            ]
            for hop in self._set_off_by_label(symbol, hops) or hops:
                yield symbol, self._as_shown(hop, symbol)

    def _set_off_by_label(self, symbol: Symbol, hops: list[Hop]) -> list[Hop]:
        """Return those of a component's hops that start at the control with the traced label, if any."""
        visit = self._visits[symbol]
        if self._takes_any_way or not (visit.parent and visit.parent.kind in _LABELS):
            return []
        control = control_around(self._queries.linking.reader.text(symbol.path) or "", visit.hop.line)
        lines = {visit.hop.line, *(action_lines(control) if control else ())}
        linked = [
            hop
            for hop in hops
            if hop.line in lines and (hop.via in _REQUESTS or self._is_local_function(hop.symbol, symbol))
        ]
        if linked or not control:
            return linked
        # A component may hand its methods to its markup in a way that is not linked.
        names, own = action_names(control), self._outlines.symbols(symbol.path)
        handlers = (found for found in own if found.name in names and self._is_local_function(found, symbol))
        return [Hop(handler, CALL, LIKELY, symbol.path, control.line) for handler in handlers]

    def _is_local_function(self, symbol: Symbol, component: Symbol) -> bool:
        """Whether a symbol is a function of a component's own file, or of the class beside its template."""
        is_beside = symbol.path.partition(".")[0] == component.path.partition(".")[0]
        return is_beside and symbol.kind in ("function", "method")

    def _by_strings(self, symbol: Symbol) -> Iterator[Hop]:
        visit = self._visits[symbol]
        links = self._application.links_from(symbol.path, symbol.line_start, symbol.line_end)
        for _, at_one_place in groupby(links, key=lambda link: link[:3]):
            for link in self._meant_by_caller(list(at_one_place), visit):
                goes_elsewhere = link.is_navigation and not self._takes_any_way
                # The handler's own redirect is part of the answer. The links on its page are not.
                is_aside = (
                    goes_elsewhere
                    and visit.depth
                    and not (visit.hop.via == "key" and link.line == visit.hop.line)
                )
                is_only_added = link.is_registration and link.via == "job"  # a listener does not run yet
                if not (is_aside or is_only_added or _only_keeps_url(symbol, link)):
                    is_end = goes_elsewhere or link.target.kind == OUTSIDE or link.via == "key"
                    is_end = is_end or (self._stops_at_requests and link.via in _REQUESTS)
                    is_end = is_end or (link.via == "job" and self._is_in_a_job(visit))
                    yield Hop(*link[3:6], link.path, link.line, is_end, link.is_navigation)

    def _meant_by_caller(self, links: list[Link], visit: Visit) -> list[Link]:
        """If one line has too many possible requests, keep those whose URL best fits the caller's words."""
        if len(links) <= _MOST_GUESSES or links[0].via not in _REQUESTS or not visit.depth:
            return links
        line = self._files[visit.hop.path].text_at(visit.hop.line)
        receiver = re.search(rf"(\w+)\??\.{re.escape(visit.hop.symbol.name)}\b", line)

        def fit(link: Link) -> tuple[int, int, int]:
            words = _words(re.sub(r"\{.*?\}", "", " ".join(self._routes_of(link.target)[:1])))
            return (
                len(words & _words(receiver[1] if receiver else "")),
                len(words & _words(line)),
                -len(words),
            )

        best = max(map(fit, links))
        fitting = [link for link in links if fit(link) == best]
        return fitting if best[0] > min(map(fit, links))[0] and len(fitting) <= _MOST_GUESSES else []

    def _by_code(self, symbol: Symbol, leaving: Sequence[Edge]) -> Iterator[Hop]:
        calls = [edge for edge in leaving if self._is_worth_following(edge, symbol)]
        guesses = Counter(edge[:3] for edge in calls)
        for edge in calls:
            target = self._target(edge)
            if target and (edge.certainty == RESOLVED or guesses[edge[:3]] <= _MOST_GUESSES):
                via = CALL if edge.via == IMPORT else edge.via  # a component is only known by its import
                yield Hop(target, via, edge.certainty, edge.path, edge.line)
        for implementation in self._implementations(symbol):
            yield Hop(implementation, CALL, LIKELY, symbol.path, symbol.line_start)

    def _as_shown(self, hop: Hop, source: Symbol) -> Hop:
        """Return a hop as a trace shows it: a model's use leads to its table, and a task's to a job."""
        if table := self._table_of(hop.symbol):
            return hop._replace(symbol=self._for_branch(table, source), via="table", is_end=True)
        if hop.via == CALL and self._application.keys.key_defined_by(hop.symbol, "job"):
            return hop._replace(via="job")
        return hop._replace(is_end=hop.is_end or self.is_dead_end(hop.symbol))

    def _for_branch(self, table: Symbol, user: Symbol) -> Symbol:
        """Return a copy of a table's symbol that is unique to a branch, so each branch shows the table."""
        way = self._way_to(user)
        handler = max(visit.depth for visit in way if not visit.depth or visit.hop.via in _STARTING_WORK)
        call = way[handler : handler + 2][-1].hop.symbol
        return replace(table, signature=f"{call.path}:{call.line_start}")

    def _repeat_tables(self) -> None:
        """Add a function's tables under each further caller of it, where the function is not repeated."""
        tables: dict[Symbol | None, list[Symbol]] = defaultdict(list)
        for symbol, visit in self._visits.items():
            tables[visit.parent] += [symbol] if symbol.kind == "table" else []
        for caller, hop in self._repeated:
            for table in tables[hop.symbol] if hop.via not in _STARTING_WORK else ():
                again = hop._replace(symbol=self._for_branch(table, caller), via="table")
                self._visits.setdefault(again.symbol, Visit(again, self._visits[caller].depth + 1, caller))

    def _table_of(self, symbol: Symbol) -> Symbol | None:
        """Return one symbol for a table, given any of its definitions. It has the table's own name."""
        provider = self._application.keys.key_defined_by(symbol, "table")
        if provider is None:
            return None
        first = symbol if provider.has_target else self._application.keys.definitions_of(provider.key)[0]
        name = first.name if first.name.lower() == name_in(provider.key) else name_in(provider.key)
        table = line_symbol(first.path, name, "table", first.line_start, first.line_end)
        return self._tables.setdefault(provider.key, table)

    def _above(self, level: list[Symbol]) -> Iterator[tuple[Symbol, Hop]]:
        self._queries.prepare(self._queries.nodes_of(level))
        for symbol in level:
            if symbol.kind == WRITTEN_LABEL:
                place = symbol.path, symbol.line_start
                yield symbol, Hop(self._queries.holder(*place), "key", RESOLVED, *place)
            [node] = self._queries.nodes_of([symbol])
            for edge in self._files.one_per_line(self._queries.uses_of(node)):
                is_import = edge.via == IMPORT and symbol.kind != WHOLE_FILE
                is_link = edge.rule == edges.NAVIGATION
                is_aside = (is_link or edge.via == ROUTE or self._is_wild(edge)) and self._visits[
                    symbol
                ].depth
                if not (is_import or is_aside or self._files[edge.path].is_test or self._only_declares(edge)):
                    user = self._queries.holder(edge.path, edge.line)
                    if edge.via == ROUTE:
                        user = self._registration(symbol, edge)
                    is_end = edge.via == ROUTE or is_link
                    yield symbol, Hop(user, edge.via, edge.certainty, edge.path, edge.line, is_end, is_link)

    def _only_declares(self, use: Edge) -> bool:
        """Whether a use is in a migration or another model, or only keeps a translation key in a constant."""
        if use.via == "key":
            return bool(self._application.keys.messages_at(use.path, use.line))
        row, holder = self._files[use.path].row, self._outlines.holder(use.path, use.line)
        if is_migration(use.path) or (row and row.kind == kinds.SCHEMA and use.via == "table"):
            return holder.kind != "query"
        around = self._outlines.around(use.path, use.line) if holder.kind not in _RUNNING else ()
        return any(self._application.keys.key_defined_by(outer, "table") for outer in around)

    def _registration(self, handler: Symbol, edge: Edge) -> Symbol:
        """Return a symbol for the line that registers a handler, named after its routes."""
        routes = [
            route for route in self._application.routes_of(handler) if (route.path, route.line) == edge[:2]
        ]
        name = ", ".join(dict.fromkeys(f"{route.method} {route.pattern}" for route in routes))
        return line_symbol(edge.path, name or handler.name, "registration", edge.line)

    def _own_lines(self, symbol: Symbol) -> Callable[[int], bool]:
        """Return a test for the lines to follow in a symbol. A merely used type excludes its members."""
        visit = self._visits[symbol]
        if symbol.kind in _HOLDING and visit.depth and symbol.line_end > symbol.line_start + 1:
            # Of a table of URLs or functions, `urls.export` uses one entry.
            used = re.findall(
                rf"\b{re.escape(symbol.name)}\.(\w+)", self._files[visit.hop.path].text_at(visit.hop.line)
            )
            file, lines = self._files[symbol.path], range(symbol.line_start, symbol.line_end + 1)
            entries = {line for line in lines if used and file.text_at(line).startswith(f"{used[0]}:")}
            if entries and all(file.text_at(line).endswith(",") for line in entries):
                return entries.__contains__
        if (
            symbol.kind in (*_RUNNING, *_HOLDING)
            or visit.hop.via not in (CALL, TYPE, "table")
            or not visit.depth
        ):
            return lambda line: True
        inner = [found for found in self._outlines.symbols(symbol.path) if found.parent == symbol.qualified]
        spans = [(found.line_start, found.line_end) for found in inner]
        return lambda line: (
            line == symbol.line_start or not any(first <= line <= last for first, last in spans)
        )

    def _is_worth_following(self, edge: Edge, source: Symbol) -> bool:
        """Whether a trace follows an edge. It skips imports, tests, wild guesses and edges out of types."""
        is_type = source.kind not in (*_RUNNING, *_HOLDING) and self._visits[source].depth > 0
        is_skipped = edge.via == IMPORT and edge.target != edges.WHOLE_FILE
        if edge.rule == edges.THROUGH and not is_skipped:  # an alias, or the model behind a reverse relation
            is_skipped = not ((target := self._target(edge)) and self._table_of(target))
        is_test = self._files[edge.target_path].is_test and not self._files[edge.path].is_test
        is_routed = self._visits[source].hop.via in _CROSSING
        # A service's constructor gathers all that its methods might use. The fields tell what one does use.
        is_far_off = edge.rule == edges.IMPLIED or (self._visits[source].depth > 0 and self._is_wild(edge))
        is_far_off = is_far_off and not self._takes_any_way
        return not (is_skipped or is_test or is_far_off or (is_type and not is_routed))

    def _is_wild(self, edge: Edge) -> bool:
        """Whether an edge is a guess at a name that many definitions have, such as `update`."""
        if edge.rule != edges.GUESS:
            return False
        if edge.word not in self._namesakes:
            self._namesakes[edge.word] = len(self._queries.linking.reader.defining(edge.word))
        return self._namesakes[edge.word] > _MOST_NAMESAKES

    def _target(self, edge: Edge) -> Symbol | None:
        if edge.target == edges.WHOLE_FILE:  # of files, only a component runs as a whole
            is_component = self._files[edge.target_path].is_component
            return self._outlines.whole_file(edge.target_path) if is_component else None
        if node := self._files.node_at(edge.target_path, edge.target):
            return self._symbol(node)
        # A field that a constructor assigns is in no outline, but its line tells what it holds.
        line = self._files[edge.target_path].outline.places.get(edge.target, (0,))[0]
        is_field = line and edge.rule == edges.RECEIVER
        return line_symbol(edge.target_path, edge.word, "field", line) if is_field else None

    def _implementations(self, symbol: Symbol) -> list[Symbol]:
        """Return the methods that implement an interface's or abstract method; none if there are too many."""
        is_abstract = symbol.declaration or symbol.line_end - symbol.line_start <= 2
        nodes = self._queries.nodes_of([symbol]) if symbol.kind == "method" and is_abstract else []
        self._queries.prepare(nodes)
        overriding = [edge for node in nodes for edge in self._queries.edges_to(node, [edges.OVERRIDES])]
        sources = [edge for edge in overriding if not self._files[edge.path].is_test]
        found = [self._symbol(self._files.node_at(edge.path, edge.source)) for edge in sorted(sources)]
        return [inner for inner in found if inner] if len(found) <= _MOST_IMPLEMENTATIONS else []

    def _symbol(self, node: Node | None) -> Symbol | None:
        return self._queries.symbol_of(node) if node else None


def _is_request(hop: Hop) -> bool:
    return hop.via in _REQUESTS and not hop.is_navigation and hop.symbol.kind != OUTSIDE


def _only_keeps_url(holder: Symbol, link: Link) -> bool:
    """Whether a link is only a URL kept in a server's own variable, such as a login URL setting."""
    is_same_side = splitext(link.path)[1] == splitext(link.target.path)[1]
    return holder.kind in _HOLDING and link.via == "request" and link.certainty == LIKELY and is_same_side


def _words(text: str) -> set[str]:
    return {word.rstrip("s") for name in words_in(text) for word in parts_of(name)}


def _is_within(inner: Symbol, outer: Symbol) -> bool:
    return (
        inner.path == outer.path and outer.line_start <= inner.line_start <= inner.line_end <= outer.line_end
    )
