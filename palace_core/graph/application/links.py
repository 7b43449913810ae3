"""`Application`: the one join of the routes and keys that files provide with the lines that use them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from palace_core.graph.application.keys import Keys, Provider, family_of, precedence
from palace_core.graph.application.places import WHOLE_FILE, Outlines, line_symbol
from palace_core.graph.application.route_table import RouteTable, WholeRoute, key_word
from palace_core.graph.application.store import FactStore, Found, name_in
from palace_core.graph.application.urls import parse_url
from palace_core.graph.records import LIKELY, RESOLVED
from palace_core.graph.resolve.paths import shared_depth
from palace_core.groups import grouped
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.syntax.application.facts import ANY_METHOD, OWN_PAGE
from palace_core.syntax.expressions.strings import HOLE
from palace_core.workspace.roles import is_test

OUTSIDE = "outside"  # the kind of the symbol that stands for a call of another party's server


class Link(NamedTuple):
    """An edge from a line to a definition."""

    path: str
    line: int
    column: int
    target: Symbol
    via: str
    certainty: str
    rule: str
    is_navigation: bool = False  # it only leads a person to another page, and runs none of that page's code
    is_registration: bool = False  # it makes the target a key's definition


class Application:
    """For one snapshot of the index. Both directions are worked out by the same two functions."""

    def __init__(self, reader: Reader, store: FactStore) -> None:
        self.store, self.outlines = store, Outlines(reader)
        self.keys = Keys(reader, store, self.outlines)
        self._reached: dict[Found, tuple[list[WholeRoute], bool]] = {}

    @cached_property
    def routes(self) -> list[WholeRoute]:
        return list(map(WholeRoute._make, self.store.meta("routes") or ()))

    @cached_property
    def table(self) -> RouteTable:
        return self.table_of(self.routes)

    def table_of(self, routes: Sequence[WholeRoute]) -> RouteTable:
        bases = (name for _, name in self.store.keys_of_family("base"))
        return RouteTable(routes, bases, self.store.keys_of_family("url"))

    # Questions

    def links_to(self, symbol: Symbol, *, with_inner: bool = False) -> list[Link]:
        """Return the lines that register, request or otherwise name a symbol.

        `with_inner` adds those for the handlers that are written inside it and have no symbol of their own.
        """
        links = self.links_to_routes(self.routes_of(symbol, with_inner=with_inner))
        return list(dict.fromkeys(links + self._links_by_key(symbol, with_inner)))

    def _links_by_key(self, symbol: Symbol, with_inner: bool) -> list[Link]:
        providers = [
            found for found in self.keys.providers_in(symbol.path) if self._has(symbol, found, with_inner)
        ]
        links = [_registration(found) for found in providers if not _is_within(found, found.symbol)]
        targets = {symbol, *(found.symbol for found in providers)}
        keys = dict.fromkeys(found.key for found in providers) or [f"{symbol.kind}:{symbol.name}"]
        for key in keys:
            if family_of(key).is_one_thing or not (family_of(key).needs_provider or providers):
                links += self._every_use(key, symbol)
        names = [name_in(found.key) for found in providers if not family_of(found.key).is_one_thing]
        for name in dict.fromkeys([*names, *self.keys.implied_names(symbol)]):
            for found in self.store.consumptions(name=name):
                links += [link for link in self._consumed(found) if link.target in targets]
        return links + self._through_messages(links) if symbol.kind in ("text", "key") else links

    def _every_use(self, key: str, symbol: Symbol) -> list[Link]:
        """Return all uses of a key as links to `symbol`, even those that resolve to another definition."""
        via, links = family_of(key).via, []
        for path, rule, fact in self.store.consumptions(name=name_in(key)):
            if key == next((given for given in fact.keys if self.keys.providers_of(given)), fact.keys[0]):
                certainty = RESOLVED if fact.is_certain else LIKELY
                links.append(Link(path, fact.line, fact.column, symbol, fact.via or via, certainty, rule))
        providers = self.keys.providers_of(key)
        is_first = any(one.symbol == symbol and not one.is_secondary for one in providers)
        if is_first and (
            symbol.kind == "table" or via != "table"
        ):  # a model's migrations do not use its class
            links += [_registration(one)._replace(target=symbol) for one in providers if one.is_secondary]
        if providers and is_test(symbol.path):
            links = [link for link in links if is_test(link.path)]
        return [link for link in links if not (providers and _is_within(link, symbol))]

    def _through_messages(self, links: list[Link]) -> list[Link]:
        """Return the uses of the constants in which these links store a translation key."""
        return [
            onward._replace(target=link.target)
            for link in links
            for found in self.keys.messages_at(link.path, link.line)
            for onward in self._links_by_key(found.symbol, with_inner=False)
        ]

    def links_to_routes(self, routes: Iterable[WholeRoute], method: str = "") -> list[Link]:
        """Return the lines that register some routes, and those that send requests to them.

        A request that a gateway passes on, and one that goes straight to the service, count for each other.
        Given a `method`, requests by another one are left out.
        """
        links = []
        twins = (
            twin
            for route in routes
            for twin in self._registered_in.get(route.path, ())
            if twin == route or (twin.application != route.application and _are_twins(route, twin))
        )
        for route in dict.fromkeys(twins):
            links.append(
                Link(route.path, route.line, route.column, route.handler, "route", RESOLVED, route.rule)
            )
            may_reach, names = self.table.filter_for(route), self.table.names_leading_to(route)
            for found in self.store.requests_spelling(key_word(route.pattern), names):
                if method and found.fact.method not in ("", method) and route.method == ANY_METHOD:
                    continue
                reached, is_certain = self.reached_by(found) if may_reach(found.fact) else ([], False)
                if route in reached:
                    links.append(_sending(found, route, is_certain))
            links += self.calls_of(route)
        return list(dict.fromkeys(links))

    def calls_of(self, route: WholeRoute) -> list[Link]:
        """Return links from the calls of the RPC procedure that a route serves."""
        keys = [name for name in route.names if name.startswith("rpc:")]
        uses = (found for key in keys for found in self.store.consumptions(name=name_in(key)))
        return [link for found in uses if found.fact.keys[0][:4] == "rpc:" for link in self._consumed(found)]

    def senders_left_behind(
        self, before: Sequence[WholeRoute], after: Sequence[WholeRoute], gone: Collection[WholeRoute]
    ) -> Iterator[tuple[WholeRoute, Link]]:
        """Yield today's requests that reached a route which has `gone`, and no longer reach its handler."""
        old_table, new_table = self.table_of(before), self.table_of(after)
        reached_before = cache(old_table.reached_by)  # many routes can end in one word
        for route in gone:
            for found in self.store.requests_spelling(
                key_word(route.pattern), old_table.names_leading_to(route)
            ):
                reached, is_certain = reached_before(found.fact, found.path)
                if route in reached:
                    handlers = {(old.handler.path, old.handler.qualified) for old in reached}
                    now = new_table.reached_by(found.fact, found.path)[0]
                    if not any((new.handler.path, new.handler.qualified) in handlers for new in now):
                        yield route, _sending(found, route, is_certain)

    def links_from(self, path: str, first: int = 1, last: int = 1 << 30) -> list[Link]:
        """Return the links (routes, requests, uses of keys) that start on some lines of a file, in order."""
        links = [
            Link(path, route.line, route.column, route.handler, "route", RESOLVED, route.rule)
            for route in self._registered_in.get(path, ())
        ]
        links += [_registration(found) for found in self.keys.composed if found.path == path]
        links = [link for link in links if not _is_within(link, link.target)]
        for found in self.store.requests(path=path):
            if first <= found.fact.line <= last:
                reached, is_certain = self.reached_by(found)
                links += [_sending(found, route, is_certain) for route in reached] or _outside_call(found)
        for found in self.store.consumptions(path=path):
            links += self._consumed(found) if first <= found.fact.line <= last else ()
        return sorted({link: None for link in links if first <= link.line <= last}, key=lambda link: link[:3])

    def routes_of(self, symbol: Symbol, *, with_inner: bool = False) -> list[WholeRoute]:
        """Return the routes that a symbol handles or, if it is a registration, those that it declares."""
        in_file = self._routes_in.get(symbol.path, ())
        routes = [route for route in in_file if self._is(route.handler, symbol, with_inner)]
        if symbol.kind == "route" and not routes:
            return [route for route in self._registered_in.get(symbol.path, ()) if _is_within(route, symbol)]
        return routes

    def declares(self, symbol: Symbol, *, with_inner: bool = False) -> bool:
        """Whether non-test code makes a symbol a route's handler or a key's definition."""
        if not family_of(symbol.kind).needs_provider:
            return True
        providers = [
            found
            for found in self.keys.providers_in(symbol.path)
            if not found.key.startswith(("url:", "base:"))
        ]
        return any(not route.is_test for route in self.routes_of(symbol, with_inner=with_inner)) or any(
            self._has(symbol, found, with_inner) and not is_test(found.path) for found in providers
        )

    def declared_on(self, path: str, line: int) -> list[Symbol]:
        """Return the handlers and the keys' definitions that start on a line, or are registered there."""
        symbols = [route.handler for route in self._routes_in.get(path, ())]
        symbols += [found.symbol for found in self.keys.providers_in(path)]
        registered = [route.handler for route in self._registered_in.get(path, ()) if route.line == line]
        registered += [
            one.symbol for one in self.keys.providers_in(path) if (one.path, one.line) == (path, line)
        ]
        return list(dict.fromkeys([*(one for one in symbols if one.line_start == line), *registered]))

    def unlisted_holder(self, path: str, line: int) -> Symbol | None:
        """Return the innermost handler or job around a line that the file's outline does not have."""
        targets = [route.handler for route in self._routes_in.get(path, ())]
        targets += [found.symbol for found in self.keys.providers_in(path) if found.has_target]
        holder = self.outlines.holder(path, line)
        inner = [
            symbol
            for symbol in targets
            if holder.line_start <= symbol.line_start <= line <= symbol.line_end <= holder.line_end
            and symbol.kind != WHOLE_FILE
            and symbol not in self.outlines.symbols(path)
        ]
        return max(inner, key=lambda symbol: symbol.line_start, default=None)

    def lines_naming(self, path: str, name: str) -> set[int]:
        """Return the lines of a file that a route or a key ties to a definition with this name."""
        lines = {route.line for route in self._registered_in.get(path, ()) if route.handler.name == name}
        for found in self.store.consumptions(path=path):
            if found.fact.keys[0].startswith("symbol:") and any(
                key.endswith(name) for key in found.fact.keys
            ):
                lines.update(link.line for link in self._consumed(found) if link.target.name == name)
        return lines

    # The join

    def reached_by(self, request: Found) -> tuple[list[WholeRoute], bool]:
        """Return the routes that a request reaches, and whether that is certain."""
        alike = Found(request.path, "", request.fact._replace(line=0, column=0))
        if alike not in self._reached:
            if request.fact.url == OWN_PAGE:
                self._reached[alike] = self._showing(request.path, request.fact.method), False
            else:
                self._reached[alike] = self._beside_page(request) or self.table.reached_by(
                    request.fact, request.path
                )
        return self._reached[alike]

    def _beside_page(self, request: Found) -> tuple[list[WholeRoute], bool] | None:
        """Return the routes that a `./` link reaches from the pages that show its template, or None."""
        path, _, fact = request
        if fact.purpose != "link" or not fact.url.startswith(f"{OWN_PAGE}/"):
            return None
        urls = (page.pattern.rpartition("/")[0] + fact.url[1:] for page in self._showing(path, "GET"))
        routes = [route for url in urls for route in self.table.reached_by(fact._replace(url=url), path)[0]]
        return (list(dict.fromkeys(routes)), False) if routes else None

    def _showing(self, template: str, method: str) -> list[WholeRoute]:
        """Return the routes for a method at the paths whose handlers render a template."""
        page = self.outlines.whole_file(template)
        shown = self.routes_of(page)
        for link in self._links_by_key(page, with_inner=False):
            renderer = self.outlines.holder(link.path, link.line)
            # A class may name the template for all of its methods.
            owner = renderer.qualified if renderer.kind == "class" else renderer.parent
            in_file = self._routes_in.get(link.path, ())
            of_class = [
                route
                for route in in_file
                if owner and owner in (route.handler.parent, route.handler.qualified)
            ]
            shown += self.routes_of(renderer) or (of_class if renderer.kind != "method" else [])
        return self.table.at_same_paths(shown, method)

    def _consumed(self, consumption: Found) -> list[Link]:
        path, rule, fact = consumption
        for key in fact.keys:
            family = family_of(key)
            providers = [
                found for found in self.keys.providers_of(key) if is_test(path) or not is_test(found.path)
            ]
            if providers and family.is_one_thing:
                providers = [min(providers, key=lambda found: precedence(found, path))]
            elif providers and family.nearest_wins:
                most = max(shared_depth(found.path, path) for found in providers)
                providers = [found for found in providers if shared_depth(found.path, path) == most]
            if symbols := list(dict.fromkeys(found.symbol for found in providers)):
                means_one = family.nearest_wins or family.via == "rpc"
                is_certain = fact.is_certain and not (means_one and len(symbols) > 1)
                certainty, via = RESOLVED if is_certain else LIKELY, fact.via or family.via
                links = [
                    Link(path, fact.line, fact.column, symbol, via, certainty, rule) for symbol in symbols
                ]
                return [link for link in links if not _is_within(link, link.target) or family.nearest_wins]
        return []

    # Indexes

    def _is(self, found: Symbol, wanted: Symbol, with_inner: bool) -> bool:
        if found == wanted:
            return True
        is_within = found.path == wanted.path and wanted.line_start <= found.line_start <= wanted.line_end
        is_inner = with_inner and is_within and found not in self.outlines.symbols(found.path)
        return is_inner and self.outlines.holder(found.path, found.line_start) == wanted

    def _has(self, symbol: Symbol, provider: Provider, with_inner: bool) -> bool:
        """Whether a symbol is a provider's definition or, with `with_inner`, contains the provider."""
        if family_of(provider.key).via == "key":  # a change to a list of keys is no change to each of them
            # An entry of a catalogue has a name with its namespace, and one without.
            shorter, longer = sorted((f".{symbol.name}", f".{provider.symbol.name}"), key=len)
            is_entry = symbol.kind in ("key", "text") and symbol.line_start == provider.line
            return provider.symbol == symbol or (is_entry and longer.endswith(shorter))
        is_change = with_inner and provider.is_secondary and _is_within(provider, symbol)
        return is_change or self._is(provider.symbol, symbol, with_inner)

    @cached_property
    def _routes_in(self) -> dict[str, list[WholeRoute]]:
        return grouped(self.routes, lambda route: route.handler_fields[0])

    @cached_property
    def _registered_in(self) -> dict[str, list[WholeRoute]]:
        return grouped(self.routes, lambda route: route.path)


def _is_within(place: Link | Provider | WholeRoute, symbol: Symbol) -> bool:
    return place.path == symbol.path and symbol.line_start <= place.line <= symbol.line_end


def _are_twins(route: WholeRoute, other: WholeRoute) -> bool:
    same = ("line", "column", "method", "handler_fields")
    return all(getattr(route, field) == getattr(other, field) for field in same)


def _registration(provider: Provider) -> Link:
    via = family_of(provider.key).via
    place = provider.path, provider.line, provider.column
    return Link(*place, provider.symbol, via, RESOLVED, provider.rule, is_registration=True)


def _sending(request: Found, route: WholeRoute, is_certain: bool) -> Link:
    via, certainty = "rpc" if route.is_procedure else "request", RESOLVED if is_certain else LIKELY
    path, rule, fact = request
    is_link = fact.purpose == "link" or (fact.is_named and not is_test(path)) or route.is_page
    is_navigation = is_link and fact.method in ("", "GET") and route.accepts("GET")
    return Link(path, fact.line, fact.column, route.handler, via, certainty, rule, is_navigation)


def _outside_call(request: Found) -> list[Link]:
    path, rule, fact = request
    if fact.is_named or fact.purpose != "data" or not parse_url(fact.url).is_outside:
        return []
    name = f"{fact.method} {fact.url.partition('?')[0]}".replace(HOLE, "…").strip()
    return [
        Link(
            path, fact.line, fact.column, line_symbol(path, name, OUTSIDE, fact.line), "request", LIKELY, rule
        )
    ]
