"""Putting the routers, mounts and prefixes of all files together into whole routes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from palace_core.graph.application.places import line_symbol
from palace_core.graph.application.route_table import MOST_ROUTES, UNKNOWN_PART, WholeRoute
from palace_core.graph.application.targets import RouterId, Targets
from palace_core.graph.application.urls import words_of
from palace_core.index.records import Symbol
from palace_core.record import fields_of
from palace_core.syntax.application.facts import (
    Alias,
    Fact,
    Mount,
    Pattern,
    Provision,
    Route,
    Router,
    RuledFact,
    Target,
)
from palace_core.syntax.application.patterns import joined
from palace_core.syntax.expressions.strings import HOLE
from palace_core.workspace.roles import is_test

_DEEPEST = 30  # mounts
_APPLICATION: RouterId = ("", 0, 0)  # the parent of what needs no router


class _Entry(NamedTuple):
    """A route or a mount, and the file that has it."""

    path: str
    rule: str
    fact: Route | Mount


class _Way(NamedTuple):
    """What the mounts between an application and a router add up to."""

    application: int
    is_whole: bool
    prefix: Pattern = Pattern()
    name_prefix: str = ""
    is_test: bool = False
    routers: tuple[RouterId, ...] = ()


class Composition:
    """`facts` are those of each file that bear on other files, in the order of their paths."""

    def __init__(self, facts: Iterable[tuple[str, Sequence[RuledFact]]], targets: Targets) -> None:
        self.routes: list[WholeRoute] = []
        self.providers: list[tuple[Any, ...]] = []  # the fields of each `links.Provider`, as plain values
        self._targets = targets
        self._steps = 0
        self._added: set[tuple[int, str, str, tuple[Any, ...]]] = set()
        listed = [(path, rule, fact) for path, of_file in facts for rule, fact in of_file]
        targets.prepare(dict.fromkeys(path for path, _, fact in listed if _names_other_code(fact)))
        self._aliases = {
            targets.router(path, fact.name): targets.router(path, fact.router)
            for path, _, fact in listed
            if isinstance(fact, Alias)
        }
        self._routers: dict[RouterId, tuple[str, Router]] = {}
        self._entries: dict[RouterId, list[_Entry]] = defaultdict(list)
        self._mounted: set[RouterId] = set()
        self._mounts: set[tuple[RouterId, RouterId, Pattern, str, bool]] = set()
        for path, rule, fact in sorted(listed, key=lambda found: getattr(found[2], "is_fallback", False)):
            if isinstance(fact, Provision):
                self._add_provider(path, rule, fact)
            elif isinstance(fact, Router):
                self._routers.setdefault(self._router(path, fact.router), (path, fact))
            elif isinstance(fact, Route):
                self._entries[self._router(path, fact.router)].append(_Entry(path, rule, fact))
            elif isinstance(fact, Mount):
                self._add_mount(path, rule, fact)
        for number, root in enumerate(sorted(set(self._entries) - self._mounted)):
            own = self._routers[root][1] if root in self._routers else None
            if not (own and own.needs_mount):
                self._walk(root, _Way(number, root == _APPLICATION or bool(own and own.is_application)), None)

    def _add_provider(self, path: str, rule: str, provision: Provision) -> None:
        family, _, name = provision.key.partition(":")
        symbol = self._targets.first_found(path, provision.targets, name, family)
        symbol = symbol or line_symbol(path, name, family, provision.line)
        self.providers.append((provision.key, path, provision.line, provision.column, rule, _fields(symbol)))

    def _add_mount(self, path: str, rule: str, mount: Mount) -> None:
        parent, child = self._router(path, mount.parent), self._router(path, mount.child)
        identity = (parent, child, self._filled(path, mount.prefix), mount.name_prefix, is_test(path))
        is_needed = identity not in self._mounts and not (mount.is_fallback and child in self._mounted)
        if is_needed and parent != child:
            self._mounts.add(identity)
            self._entries[parent].append(_Entry(path, rule, mount))
            if not is_test(path) or is_test(child[0]):  # a test's application does not hide the real one
                self._mounted.add(child)

    def _router(self, path: str, target: Target | None) -> RouterId:
        router = _APPLICATION if target is None else self._targets.router(path, target)
        for _ in range(_DEEPEST):
            router = self._aliases.get(router, router)
        return router

    def _walk(self, router: RouterId, way: _Way, mount: Mount | None) -> None:
        if router in way.routers or len(way.routers) > _DEEPEST:
            return
        way = way._replace(routers=(*way.routers, router))
        name_prefix = mount.name_prefix if mount else ""
        if router in self._routers:
            path, own = self._routers[router]
            name_prefix = name_prefix or own.name_prefix
            if not (mount and mount.replaces_prefix):
                way = way._replace(prefix=joined(way.prefix, self._filled(path, own.prefix)))
        way = way._replace(name_prefix=way.name_prefix + name_prefix)
        answered: set[tuple[str, int, int, str]] = set()  # the places that already have a route
        for path, rule, fact in sorted(self._entries.get(router, ()), key=_in_order_of_trying):
            self._steps += 1
            if len(self.routes) >= MOST_ROUTES or self._steps > 10 * MOST_ROUTES:
                return
            onward = way._replace(is_test=way.is_test or is_test(path))
            if isinstance(fact, Mount):
                onward = onward._replace(prefix=joined(way.prefix, self._filled(path, fact.prefix)))
                self._walk(self._router(path, fact.child), onward, fact)
                continue
            place = (path, fact.line, fact.column, fact.pattern.path)
            if not (fact.is_fallback and place in answered) and self._add_route(path, rule, fact, onward):
                answered.add(place)

    def _add_route(self, path: str, rule: str, route: Route, way: _Way) -> bool:
        pattern = joined(way.prefix, self._filled(path, route.pattern))
        # An unknown start, such as a setting for a site's root, is usually empty.
        written = re.sub(f"^(?:/?{re.escape(UNKNOWN_PART)})+", "", pattern.path)
        is_whole = way.is_whole and UNKNOWN_PART not in pattern.path
        if UNKNOWN_PART in self._filled(path, route.pattern).path and not words_of(written):
            return False  # a helper that registers whatever path it is given
        written = joined(Pattern("/"), Pattern(written)).path
        name = f"{route.method} {written}"
        handler = self._targets.first_found(path, route.handlers, name, "route")
        if handler is None and route.needs_handler:
            return False
        handler = handler or line_symbol(path, name, "route", route.line)
        identity = (way.application, route.method, written, _fields(handler))
        if identity in self._added:  # two rules, or two mounts, say the same
            return True
        self._added.add(identity)
        self.routes.append(
            WholeRoute(
                route.method,
                written,
                pattern.constraints,
                _fields(handler),
                path,
                route.line,
                route.column,
                rule,
                tuple(way.name_prefix + name for name in route.names),
                way.application,
                len(self.routes),
                *route.matching,
                route.is_page,
                way.is_test,
                is_whole,
            )
        )
        return True

    def _filled(self, path: str, pattern: Pattern) -> Pattern:
        """Put another file's constant in a pattern's hole, or else a mark that stands for any segments."""
        constant = self._targets.text_of(path, pattern.constant) if pattern.constant else None
        filled = pattern.path.replace(HOLE, UNKNOWN_PART if constant is None else constant)
        return Pattern(filled, pattern.constraints)


def _in_order_of_trying(entry: _Entry) -> tuple[int, str, int, int, bool]:
    fact = entry.fact
    return -fact.priority, entry.path, fact.line, fact.column, isinstance(fact, Route) and fact.is_fallback


def _fields(symbol: Symbol) -> tuple[Any, ...]:
    return tuple(fields_of(symbol).values())


def _names_other_code(fact: Fact) -> bool:
    fields = (*fact, *getattr(fact, "handlers", ()), *getattr(fact, "targets", ()))
    return any(isinstance(field, Target) and field.kind == "written" for field in fields)
