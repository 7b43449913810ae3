"""Reading the stored graph. Each query first has the files linked that could bear on its answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from posixpath import basename

from palace_core.graph import edges
from palace_core.graph.application.links import OUTSIDE, Application, Link
from palace_core.graph.application.places import WHOLE_FILE, Outlines
from palace_core.graph.edges import EVERY_WORD, IMPORTS, OUTLINE_ONLY, Edge
from palace_core.graph.files import GraphFiles, Node
from palace_core.graph.linking import Linking
from palace_core.graph.records import LIKELY, ROUTE, TYPE, Use
from palace_core.graph.resolve.paths import module_name
from palace_core.index import kinds
from palace_core.index.names import files_spelling
from palace_core.index.records import Symbol
from palace_core.workspace.roles import VENDORED, is_test, roles_of

_Wanted = defaultdict[str, set[str]]  # for each path, the words to link
_LEADS = (edges.ALIAS, edges.SPELLING)  # the edges that tell of further words to link


class Queries:
    def __init__(self, linking: Linking) -> None:
        self.linking, self.store = linking, linking.store
        self.files, self.outlines = GraphFiles(linking), Outlines(linking.reader)
        self._uses: dict[tuple[str, str], list[Edge]] = {}
        self._prepared: set[Node] = set()

    @cached_property
    def application(self) -> Application:
        """The links that are made of strings, such as URLs and the names of templates."""
        return Application(self.linking.reader, self.linking.application_facts(complete=True))

    @cached_property
    def declared(self) -> Application:
        """The routes and keys that code outside the tests declares.

        This is quicker to get than `application`, but may lack their uses and anything in test files.
        """
        facts = self.linking.application_facts(complete=False)
        return self.application if facts.is_complete else Application(self.linking.reader, facts)

    def links_to(self, symbol: Symbol, *, with_inner: bool = False) -> list[Link]:
        """Return the lines that register, request or otherwise name a symbol by a string."""
        if is_test(symbol.path) or self.declared.declares(symbol, with_inner=with_inner):
            return self.application.links_to(symbol, with_inner=with_inner)
        return [link for link in self.declared.links_to(symbol) if not is_test(link.path)]

    def links_from(self, path: str, first: int, last: int) -> list[Link]:
        """Return the links by strings that leave some lines of a file."""
        if is_test(path) or self.declared.declares(self.outlines.whole_file(path)):
            return self.application.links_from(path, first, last)
        requests = self.linking.application_facts(complete=False, also=path).requests(path=path)
        has_request = any(first <= found.fact.line <= last for found in requests)
        return (self.application if has_request else self.declared).links_from(path, first, last)

    # Linking what a question needs

    def nodes_of(self, symbols: Iterable[Symbol]) -> list[Node]:
        """Return the graph's node for each symbol."""
        symbols = list(symbols)
        wanted: _Wanted = defaultdict(set)
        for symbol in symbols:
            wanted[symbol.path].add(symbol.name)
        self.linking.link(wanted)
        return [self.files[symbol.path].node_of(symbol) for symbol in symbols]

    def prepare(self, nodes: Iterable[Node]) -> None:
        """Link every file that may use one of these symbols, under its own name or any other."""
        nodes = [node for node in dict.fromkeys(nodes) if node not in self._prepared and not node.unlisted]
        self._prepared.update(nodes)
        if not (nodes and self.store.pending(1)):
            return
        wanted: _Wanted = defaultdict(set)
        for node in nodes:
            wanted[node.file.path].add(node.symbol.name)
        for name in sorted({node.symbol.name for node in nodes}):
            self._want_spelling(wanted, name, name)
        homes = {node.file.path for node in nodes}
        followed: set[Edge] = set()
        while wanted:
            self.linking.link({path: words for path, words in wanted.items() if may_use(path, homes)})
            leads = {lead for node in nodes for lead in self.edges_to(node, _LEADS)} - followed
            followed |= leads
            wanted = defaultdict(set)
            for lead in sorted(leads):
                self._want_lead(wanted, lead)
        # A class can be called by any of its aliases, and each such call runs its constructor.
        spelled = {lead.detail for lead in followed if lead.via == edges.SPELLING}
        self.prepare(node.outer for node in nodes if node.outer and node.outer.symbol.name in spelled)

    def _want_lead(self, wanted: _Wanted, lead: Edge) -> None:
        if lead.via == edges.SPELLING:
            self._want_spelling(wanted, lead.detail, EVERY_WORD)
        elif lead.detail == IMPORTS:
            self._want_importers(wanted, lead.path)
        elif lead.rule == edges.EXPORTED:
            self._want_spelling(wanted, lead.detail, lead.detail)
        else:
            wanted[lead.path].add(lead.detail)

    def _want_spelling(self, wanted: _Wanted, spelling: str, word: str) -> None:
        for path in self.linking.pending_spelling(spelling):
            wanted[path].add(word)

    def _want_importers(self, wanted: _Wanted, path: str) -> None:
        """Add to `wanted` the files that may import `path`, to be linked for their imports."""
        name, pending = module_name(path), self.store.pending()
        spelling = files_spelling(self.linking.reader, name) if pending else []
        if not basename(path).startswith(name) or any(file.kind == kinds.CONFIG for file in spelling):
            from palace_core.syntax.referencing import same_family

            paths = [other for other in pending if same_family(other, path)]
        else:
            paths = [file.path for file in spelling]
        for importer in paths:
            wanted[importer].add(IMPORTS)

    # Edges that end somewhere

    def uses_of(self, node: Node, *, with_inner: bool = False) -> list[Edge]:
        """Return every edge to a symbol, from code or by a string, in no set order.

        `with_inner` adds those to the handlers inside it that have no symbol of their own.
        """
        by_string = self.as_edges(self.links_to(self.symbol_of(node), with_inner=with_inner))
        registering = {edge[:2] for edge in by_string if edge.via == ROUTE}
        return by_string + [edge for edge in self._uses_in_code(node) if edge[:2] not in registering]

    def as_edges(self, links: Sequence[Link]) -> list[Edge]:
        """Convert the application's links to edges, whose targets name only a file."""
        self.linking.link({link.path: (OUTLINE_ONLY,) for link in links})
        found = []
        for link in links:
            file, holder = self.files[link.path], self.outlines.holder(link.path, link.line)
            rule = edges.NAVIGATION if link.is_navigation else link.rule
            start = (link.path, link.line, link.column, "", file.node_of(holder).number)
            found.append(Edge(*start, link.target.path, "", link.via, link.certainty, rule))
        return found

    def symbol_of(self, node: Node) -> Symbol:
        return node.unlisted or self.outlines.symbols(node.file.path)[node.number]

    def holder(self, path: str, line: int) -> Symbol:
        """Return the innermost definition or nameless handler that has a line, or else the whole file."""
        return self.unlisted_holder(path, line) or self.outlines.holder(path, line)

    def unlisted_holder(self, path: str, line: int) -> Symbol | None:
        return (self.application if is_test(path) else self.declared).unlisted_holder(path, line)

    def _uses_in_code(self, node: Node) -> list[Edge]:
        """Return the edges to a symbol from code. Calls of a member that it overrides count as likely."""
        if node.unlisted:
            is_component = node.unlisted.kind == WHOLE_FILE and node.file.is_component
            return self.imports_of(node.file.path) if is_component else []
        self.prepare([node])
        found = [edge for key in node.symbol.keys for edge in self._uses_of_key(node.file.path, key)]
        for override in self.edges_from(node, [edges.OVERRIDES]):
            types = {edges.ANY_TYPE, *override.detail.split("\t")}
            found += [
                call._replace(certainty=LIKELY, rule=edges.DISPATCH)
                for call in self._uses_of_key(override.target_path, override.target)
                if not types.isdisjoint(call.detail.split("\t"))
            ]
        return found

    def imports_of(self, path: str) -> list[Edge]:
        """Return the edges that point to a file as a whole, which are its imports."""
        wanted: _Wanted = defaultdict(set)
        self._want_importers(wanted, path)
        self.linking.link(wanted)
        return self.store.edges_to(path, edges.WHOLE_FILE)

    def edges_to(self, node: Node, vias: Sequence[str]) -> list[Edge]:
        """The structural edges of some kinds that end at a symbol."""
        return [edge for key in node.symbol.keys for edge in self.store.edges_to(node.file.path, key, vias)]

    def _uses_of_key(self, path: str, key: str) -> list[Edge]:
        if (path, key) not in self._uses:
            self._uses[path, key] = self.store.edges_to(path, key)
        return self._uses[path, key]

    # Edges that start somewhere

    def edges_from(self, node: Node, vias: Sequence[str]) -> list[Edge]:
        """The structural edges of some kinds that start at a symbol, nearest target first."""
        symbol, places = node.symbol, node.file.outline.places
        lines = sorted({places[key][0] for key in symbol.keys if key in places})
        found = (edge for line in lines for edge in self.store.edges_from(node.file.path, line, line, vias))
        return sorted((edge for edge in found if edge.source in symbol.keys), key=lambda edge: edge.column)

    def edges_leaving(self, ranges: Sequence[tuple[str, int, int]]) -> list[list[Edge]]:
        """For each path, first line and last line: the uses that start there, in source order."""
        wanted: _Wanted = defaultdict(set)
        for path, first, last in ranges:
            wanted[path].add(edges.lines_word(first, last))
        self.linking.link(wanted)
        return [self.store.edges_from(*lines) for lines in ranges]

    def owner_of(self, node: Node) -> Node | None:
        """The type that a symbol is a member of."""
        for edge in self.edges_from(node, [edges.MEMBER]):
            return self.files.node_at(edge.target_path, edge.target)
        outer = node.outer
        return outer if outer and outer.symbol.is_type else None

    # Related definitions

    def calls(self, nodes: Sequence[Node]) -> list[Use]:
        """Return the definitions that these symbols refer to outside themselves, in order of first use."""
        found: dict[Node, Use] = {}
        ranges = [(node.file.path, node.symbol.line_start, node.symbol.line_end) for node in nodes]
        for edge in (edge for leaving in self.edges_leaving(ranges) for edge in leaving):
            target = self.files.node_at(edge.target_path, edge.target)
            if target is None or edge.rule in (edges.THROUGH, edges.IMPLIED) or _is_within(target, ranges):
                continue
            if target not in found or found[target].certainty == LIKELY != edge.certainty:
                found[target] = self.files.pointer(edge.target_path, edge.target, edge.certainty, edge.via)
        links = (link for lines in ranges for link in self.links_from(*lines))
        by_string = {link.target: self.pointer_to(link) for link in links if link.target.kind != OUTSIDE}
        # What is only read, such as a field, matters less than what runs.
        ordered = sorted(found, key=lambda node: node.symbol.kind in ("field", "member"))
        in_code = [found[node] for node in ordered if self.symbol_of(node) not in by_string]
        return [*by_string.values(), *in_code]

    def pointer_to(self, link: Link) -> Use:
        """Return a `Use` that points at the target of one of the application's links."""
        target, file = link.target, self.files[link.target.path]
        name, text = None if target.kind == WHOLE_FILE else target.qualified, file.text_at(target.line_start)
        return Use(target.path, target.line_start, name, text, link.certainty, 1, link.via, file.is_generated)

    def implementations(self, nodes: Sequence[Node], most: int) -> list[Use]:
        """The members that override a member, or a type's subtypes. The search ends soon after `most`."""
        found = [self._start_of(edge) for node in nodes for edge in self.edges_to(node, [edges.OVERRIDES])]
        level = [node for node in nodes if node.symbol.is_type]
        seen = set(level)
        while level and len(found) <= most:
            self.prepare(level)
            below = sorted(edge for node in level for edge in self.edges_to(node, [edges.SUBTYPE]))
            found += map(self._start_of, below)
            subtypes = dict.fromkeys(self.files.node_at(edge.path, edge.source) for edge in below)
            level = [node for node in subtypes if node and node not in seen]
            seen.update(level)
        return sorted(dict.fromkeys(found), key=lambda use: self.files[use.path].rank)

    def overrides(self, nodes: Sequence[Node]) -> Iterator[Use]:
        """The members that a member overrides, or a type's ancestors, nearest first."""
        for node in nodes:
            for edge in self.edges_from(node, [edges.OVERRIDES, edges.ANCESTOR]):
                yield self.files.pointer(edge.target_path, edge.target, edge.certainty, TYPE)

    def _start_of(self, edge: Edge) -> Use:
        if edge.source:
            return self.files.pointer(edge.path, edge.source, edge.certainty, TYPE)
        return self.files.use(edge._replace(via=TYPE))


def may_use(path: str, homes: Iterable[str]) -> bool:
    """Whether a file may use those at `homes`. Only a vendored file in another language may not."""
    if VENDORED not in roles_of(path):
        return True
    from palace_core.syntax.referencing import same_family

    return any(same_family(path, home) for home in homes)


def _is_within(node: Node, ranges: Iterable[tuple[str, int, int]]) -> bool:
    symbol = node.symbol
    return any(
        path == node.file.path and first <= symbol.line_start and symbol.line_end <= last
        for path, first, last in ranges
    )
