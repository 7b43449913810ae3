"""`RouteTable`: every whole route of a repository, and which of them a request reaches."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from palace_core.graph.application.urls import (
    Constraints,
    Segments,
    Url,
    is_literal,
    matches,
    parse_url,
    specificity,
    variants_of,
    words_of,
)
from palace_core.graph.resolve.paths import shared_depth
from palace_core.groups import grouped
from palace_core.index.records import Symbol
from palace_core.syntax.application.facts import ANY_METHOD, HTTP_METHODS, OWN_PAGE, Request
from palace_core.syntax.expressions.strings import HOLE
from palace_core.workspace.roles import is_test

MOST_ROUTES = 50_000  # routers that are mounted many times over multiply their routes
UNKNOWN_PART = "{*…}"  # in a pattern, for a prefix that is only known at run time

_MOST_GUESSED = 6  # routes for one request; one that fits more says too little


class WholeRoute(NamedTuple):
    """A route with every prefix applied. `path` and `line` are where it is registered."""

    method: str
    pattern: str
    constraints: Constraints
    handler_fields: tuple[Any, ...]  # of a `Symbol`, as plain values that can be stored
    path: str
    line: int
    column: int
    rule: str
    names: tuple[str, ...]
    application: int  # routes of one application compete for a request
    rank: int  # in the order in which its application tries them
    in_order: bool
    ignores_case: bool
    has_formats: bool
    is_page: bool
    is_test: bool
    is_whole: bool  # False if its router may be mounted in a way that was not followed
    has_optional_root: bool = False  # a setting, which is empty by default, may put it under a folder
    prefixed_at: tuple[tuple[str, int], ...] = ()  # the path and line of each prefix
    is_by_path: bool = False  # its file's path gives its pattern

    @property
    def handler(self) -> Symbol:
        return Symbol(*self.handler_fields)

    @property
    def is_procedure(self) -> bool:
        return self.method not in (ANY_METHOD, *HTTP_METHODS)

    def accepts(self, method: str) -> bool:
        if self.is_procedure or (method and method not in HTTP_METHODS):
            return method == self.method
        return not method or self.method in (method, ANY_METHOD) or (method, self.method) == ("HEAD", "GET")


class Match(NamedTuple):
    route: WholeRoute
    segments: Segments  # of the route's pattern, those that the request gave
    base: Segments = ()  # the start of the pattern, which the request left to its client
    is_exact: bool = True

    @property
    def literals(self) -> int:
        return sum(bool(words_of(segment)) for segment in self.segments)


class RouteTable:
    """`constants` has the path, and `NAME TEXT`, of each URL that one file defines for others to request."""

    def __init__(
        self,
        routes: Sequence[WholeRoute],
        base_urls: Iterable[str] = (),
        constants: Iterable[tuple[str, str]] = (),
    ) -> None:
        self.routes = routes
        self._constants: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._constants_spelling: dict[str, set[str]] = defaultdict(set)
        for path, constant in constants:
            name, _, text = constant.partition(" ")
            self._constants[name].append((path, text))
            for word in ("", *words_of(text)):
                self._constants_spelling[word].add(name)
        self._bases = {parse_url(base).segments for base in base_urls}
        self._variants: dict[str, tuple[Segments, ...]] = {}

    def answering(self, method: str, url: Url) -> list[WholeRoute]:
        """Return the routes that would run for a request typed by a user, the likeliest first."""
        if procedures := self._procedures_at(url):
            return procedures
        found = list(self._exact(method, url))
        # A catch-all whose own prefix is unknown says less than a route that spells the end of the URL.
        if not any(match.literals or (match.route.is_whole and not match.route.is_test) for match in found):
            found = [match for match in self._under_unknown_prefix(method, url) if match.literals] or found
        found = [match for match in found if not match.route.is_test] or found
        methods = [method] if method else dict.fromkeys(["GET", *sorted(m.route.method for m in found)])
        answers = []
        for wanted in methods:
            winners = _winners([match for match in found if match.route.accepts(wanted)])
            answers += [(wanted != "GET", match) for match in winners]
        most = max((match.literals for _, match in answers), default=0)
        answers.sort(key=lambda answer: (-answer[1].literals, answer[0], not answer[1].route.is_whole))
        return list(dict.fromkeys(match.route for _, match in answers if match.literals or not most))

    def reached_by(self, request: Request, sender: str) -> tuple[list[WholeRoute], bool]:
        """Return the routes that a line of the file `sender` reaches, and whether that is certain."""
        if request.start:
            return self._by_constant(request, sender), False
        if request.is_named:
            named = self._named.get(request.url, [])
            found = [Match(route, ()) for route in self.at_same_paths(named, request.method)]
        else:
            url = parse_url(request.url)
            found = [] if url.is_outside else self._by_url(request, url)
        found = [match for match in found if _is_visible(match.route, sender)]
        if not request.is_named:
            methods = [request.method] if request.method else {match.route.method for match in found}
            found = [
                winner
                for method in sorted(methods)
                for winner in _winners([match for match in found if match.route.accepts(method)])
            ]
        keys = [self._preference(match, request, sender) for match in found]
        highest = max(keys, default=())
        best = [match for match, key in zip(found, keys, strict=True) if key == highest]
        routes = list(dict.fromkeys(match.route for match in best))
        handlers = len({route.handler_fields for route in routes})
        is_certain = request.is_certain and handlers == 1 and best[0].is_exact
        return (routes if handlers <= _MOST_GUESSED else []), is_certain

    def filter_for(self, route: WholeRoute) -> Callable[[Request], bool]:
        """Return a quick test that drops the requests which would miss a route even if it had no rivals."""
        alone = RouteTable([route])
        alone._bases = self._bases

        @cache
        def may_reach(request: Request) -> bool:
            is_indirect = request.is_named or request.start or request.url.startswith(OWN_PAGE)
            return bool(is_indirect or alone._by_url(request, parse_url(request.url)))

        return lambda request: may_reach(request._replace(line=0, column=0))

    def at_same_paths(self, routes: Sequence[WholeRoute], method: str) -> list[WholeRoute]:
        """Return the routes that accept `method` or, failing that, others at the same paths that do."""
        chosen = [route for route in routes if route.accepts(method)]
        if not any(route.method == method for route in chosen):
            others = (other for route in routes for other in self._with_same_pattern(route))
            chosen = [other for other in others if other.method == method] or chosen
        return list(dict.fromkeys([route for route in chosen if route.method != ANY_METHOD] or chosen))

    def _procedures_at(self, url: Url) -> list[WholeRoute]:
        """Return the procedures that a URL such as `/api/rpc/pets.list,pets.count` calls."""
        if len(url.segments) < 2 or (kind := url.segments[-2].upper()) in HTTP_METHODS:
            return []
        called = (Url(tuple(name.split("."))) for name in url.segments[-1].split(",")[:_MOST_GUESSED])
        return [match.route for procedure in called for match in self._exact(kind, procedure)]

    def _by_constant(self, request: Request, sender: str) -> list[WholeRoute]:
        """Return the routes for a URL that starts with the nearest constant of a name.

        `Base#field` stands for that field in every subclass.
        """
        constants = self._constants.get(request.start, [])
        if "#" not in request.start:
            constants = [found for found in constants if is_test(sender) or not is_test(found[0])]
            most = max((shared_depth(path, sender) for path, _ in constants), default=0)
            constants = [found for found in constants if shared_depth(found[0], sender) == most]
        plain = request._replace(start="")
        filled = (plain._replace(url=request.url.replace(HOLE, text, 1)) for _, text in constants)
        found = [route for whole in filled for route in self.reached_by(whole, sender)[0]]
        return list(dict.fromkeys(found)) or self.reached_by(plain, sender)[0]

    def _by_url(self, request: Request, url: Url) -> list[Match]:
        method, segments = request.method, url.segments
        urls = [url]
        if segments and segments[-1].endswith(HOLE) and segments[-1] != HOLE:  # as in `/pets${query}`
            urls.append(url._replace(segments=(*segments[:-1], segments[-1].rstrip(HOLE))))
        found = [match for variant in urls for match in self._exact(method, variant)]
        is_plain = request.is_certain and not url.has_base and HOLE not in segments
        # A route with no word of its own would take any string. A catch-all is not what a sender means.
        found = [
            match._replace(is_exact=not url.has_base and match.route.is_whole)
            for match in found
            if match.literals or (is_plain and not any("{*" in segment for segment in match.segments))
        ]
        if request.purpose == "data" or url.has_base:
            found += [match for variant in urls for match in self._under_base(method, variant)]
        if not found and request.purpose == "link":
            found = [match for variant in urls for match in self._page_under_base(variant)]
        if not found and request.purpose != "text":
            found = [match for match in self._under_unknown_prefix(method, url) if match.literals]
            found = found or list(self._with_unknown_words(method, url))
        return found

    def _preference(self, match: Match, request: Request, sender: str) -> tuple[int, ...]:
        route, nearness = match.route, shared_depth(match.route.path, sender)
        is_right_kind = request.purpose == "text" or route.is_page == (request.purpose == "link")
        return (
            nearness if route.is_test else 0,
            match.literals,
            is_right_kind or request.is_named,
            not match.base or match.base in self._bases,
            -len(match.base),
            nearness,
        )

    # Ways in which a URL can fit a pattern

    def _exact(self, method: str, url: Url) -> Iterator[Match]:
        bare = (*url.segments[:-1], url.segments[-1].rpartition(".")[0]) if url.segments else ("",)
        for route, pattern in self._candidates(method, url):
            has_format = route.has_formats and bare[-1] and _takes(route, pattern, bare)
            if has_format or _takes(route, pattern, url.segments):
                yield Match(route, pattern)

    def _under_base(self, method: str, url: Url) -> Iterator[Match]:
        """Yield the matches if the client puts a base URL, such as `/api/v1`, before the URL."""
        for route, pattern in self._candidates(method, url):
            split = len(pattern) - len(url.segments)
            base, given = pattern[:split], pattern[split:]
            if split > 0 and given and is_literal(given[0]) and not route.is_page and not route.is_procedure:
                is_base = split <= 3 and is_literal(base[0]) and not _names_a_thing(base)
                if (is_base or base in self._bases) and _takes(route, given, url.segments):
                    yield Match(route, given, base, is_exact=False)

    def _page_under_base(self, url: Url) -> Iterator[Match]:
        """Yield the pages that match if the browser's router puts its base path before a link."""
        for base in sorted(self._bases) if self._has_pages else ():
            for match in self._exact("GET", url._replace(segments=(*base, *url.segments))):
                if match.route.is_page and match.literals > len(base):
                    yield Match(match.route, match.segments[len(base) :], base, is_exact=False)

    def _under_unknown_prefix(self, method: str, url: Url) -> Iterator[Match]:
        """Yield the routes that match the URL's end, where their routers' mounts were not followed."""
        for route, pattern in self._candidates(method, url):
            end = url.segments[-len(pattern) :]
            if (route.has_optional_root or not route.is_whole) and pattern and _takes(route, pattern, end):
                yield Match(route, pattern, is_exact=False)

    def _with_unknown_words(self, method: str, url: Url) -> Iterator[Match]:
        """Yield the matches if a hole stands for a word of the pattern, as in `/api/${kind}/7/move`."""
        if HOLE not in url.segments or sum(HOLE not in segment for segment in url.segments) < 2:
            return
        for route, pattern in self._candidates(method, url):
            if len(pattern) == len(url.segments):
                pairs = zip(pattern, url.segments, strict=True)
                relaxed = tuple("{}" if given == HOLE else segment for segment, given in pairs)
                match = Match(route._replace(in_order=False), relaxed, is_exact=False)
                if match.literals >= 2 and _takes(route, relaxed, url.segments):
                    yield match._replace(route=route, base=("", route.pattern))

    def _candidates(self, method: str, url: Url) -> Iterator[tuple[WholeRoute, Segments]]:
        for word in ("", *sorted(url.words)):
            for route in self._by_word.get(word, ()):
                query = route.pattern.partition("?")[2]
                if route.accepts(method) and (not query or query.lower() in url.query):
                    if route.pattern not in self._variants:
                        self._variants[route.pattern] = variants_of(route.pattern)
                    for pattern in self._variants[route.pattern]:
                        yield route, pattern

    # Indexes

    @cached_property
    def _has_pages(self) -> bool:
        return any(route.is_page for route in self.routes)

    @cached_property
    def _by_word(self) -> dict[str, list[WholeRoute]]:
        return grouped(self.routes, lambda route: key_word(route.pattern))

    @cached_property
    def _named(self) -> dict[str, list[WholeRoute]]:
        found = defaultdict(list)
        for route in self.routes:
            for name in route.names:
                found[name].append(route)
        return found

    @cached_property
    def _by_pattern(self) -> dict[tuple[int, str], list[WholeRoute]]:
        return grouped(self.routes, lambda route: (route.application, route.pattern))

    def _with_same_pattern(self, route: WholeRoute) -> list[WholeRoute]:
        return self._by_pattern.get((route.application, route.pattern), [])

    def names_leading_to(self, route: WholeRoute) -> set[str]:
        """Return the names of a route, of the others with its path, and of the constants that may hold it."""
        names = {name for other in self._with_same_pattern(route) for name in other.names}
        return names | self._constants_spelling.get(key_word(route.pattern), set())


def key_word(pattern: str) -> str:
    """Return the last required word of a pattern, which every request for it must contain."""
    required = "/".join(variants_of(pattern)[0]) if "[" in pattern or "?" in pattern else pattern
    return "".join(words_of(required)[-1:])


def _takes(route: WholeRoute, pattern: Segments, url: Sequence[str]) -> bool:
    return matches(pattern, url, route.constraints, route.ignores_case)


def _names_a_thing(base: Segments) -> bool:
    """Whether a prefix has a record's id, as `/pets/{id}` has, and so cannot be a base URL."""
    return any(
        not is_literal(part) and not re.fullmatch(r"api|v[\d{].*|\{.*", before)
        for before, part in pairwise(base)
    )


def _is_visible(route: WholeRoute, sender: str) -> bool:
    """Whether the file `sender` can reach a route. Only nearby tests reach one that a test declares."""
    return not route.is_test or (
        is_test(sender) and shared_depth(route.path, sender) >= route.path.count("/") - 1
    )


def _winners(found: list[Match]) -> list[Match]:
    """Return, for each application, the match that its framework would choose."""
    by_application = grouped(found, lambda match: (match.route.application, match.base, match.route.is_page))
    return [_winner(rivals) for _, rivals in sorted(by_application.items())]


def _winner(rivals: list[Match]) -> Match:
    def by_specificity(match: Match) -> tuple[Any, ...]:
        route = match.route
        asks_more = "?" in route.pattern, route.method != ANY_METHOD
        return specificity(match.segments, route.constraints), asks_more, -route.rank

    rivals = [match for match in rivals if UNKNOWN_PART not in match.route.pattern] or rivals
    if all(match.route.in_order for match in rivals):
        return min(rivals, key=lambda match: match.route.rank)
    return max(rivals, key=by_specificity)
