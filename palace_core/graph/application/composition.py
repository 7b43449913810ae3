"""Putting the routers, mounts and prefixes of all files together into whole routes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from palace_core.graph.application.places import line_symbol
from palace_core.graph.application.route_table import MOST_ROUTES, UNKNOWN_PART, WholeRoute
from palace_core.graph.application.slots import with_values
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
    Values,
)
from palace_core.syntax.application.patterns import OPTIONAL_ROOT, joined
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
    values: Values = ()
    requires: Values = ()
    hyphenates: bool = False
    proxy: tuple[Pattern, str] | None = None  # its prefix, and what it forwards. `prefix` starts behind it
    prefixed_at: tuple[tuple[str, int], ...] = ()
    is_by_path: bool = False

    def prefixed(self, prefix: Pattern, path: str, line: int) -> "_Way":
        """Return a copy that records the line which adds this prefix. An empty prefix is not recorded."""
        is_written = line and prefix.path.strip("/")
        return self._replace(prefixed_at=(*self.prefixed_at, (path, line))) if is_written else self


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
        self._mounts: set[tuple[Any, ...]] = set()
        self._provided: dict[str, list[Symbol]] = defaultdict(list)
        for path, rule, fact in sorted(listed, key=lambda found: _waits_for_others(found[2])):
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
        key, line, column, targets, _ = provision
        for symbol in self._found(path, targets, name, family) or [line_symbol(path, name, family, line)]:
            self._provided[key].append(symbol)
            self.providers.append((key, path, line, column, rule, _fields(symbol)))

    def _found(self, path: str, targets: Sequence[Target], name: str, kind: str) -> list[Symbol]:
        """Return the symbols that provide the first provided key among `targets`, or else one definition."""
        for target in targets:
            if target.kind == "provider" and target.text in self._provided:
                return self._provided[target.text][:]
        others = [target for target in targets if target.kind != "provider"]
        return [symbol] if (symbol := self._targets.first_found(path, others, name, kind)) else []

    def _add_mount(self, path: str, rule: str, mount: Mount) -> None:
        parent, child = self._router(path, mount.parent), self._router(path, mount.child)
        settings = mount._replace(parent=None, child=Target.whole_file(), line=0, column=0, is_fallback=False)
        identity = (parent, child, settings._replace(prefix=self._filled(path, mount.prefix)), is_test(path))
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
        lineage = self._lineage(router)
        declared = [self._routers[found] for found in lineage if found in self._routers]
        name_prefix = (mount.name_prefix if mount else "") or (declared[0][1].name_prefix if declared else "")
        values = tuple(value for _, own in reversed(declared) for value in own.values)
        way = way._replace(name_prefix=way.name_prefix + name_prefix, values=way.values + values)
        way = way._replace(is_by_path=any(own.is_by_path for _, own in declared))
        prefixes = [Pattern()]
        for path, own in () if mount and mount.replaces_prefix else reversed(declared):
            if own.prefix.path:
                prefixes = [self._filled(path, prefix) for prefix in (own.prefix, *own.other_prefixes)]
                way = way.prefixed(own.prefix, path, own.router.line)
        for prefix in prefixes:
            self._walk_entries(lineage, way._replace(prefix=joined(way.prefix, prefix)))

    def _lineage(self, router: RouterId) -> list[RouterId]:
        """Return a router and those that it inherits from, the nearest first."""
        lineage = [router]
        for found in lineage:
            if found in self._routers and len(lineage) < _DEEPEST:
                path, own = self._routers[found]
                bases = dict.fromkeys(self._router(path, base) for base in own.bases)
                lineage += [base for base in bases if base not in lineage]
        return lineage

    def _walk_entries(self, lineage: list[RouterId], way: _Way) -> None:
        answered: set[tuple[str, int, int, str]] = set()  # the places that already have a route
        declared_by: dict[str, RouterId] = {}  # for each handler's name. An override hides inherited routes
        for router in lineage:
            heir = None if router == lineage[0] else self._routers[lineage[0]]
            for path, rule, fact in sorted(self._entries.get(router, ()), key=_in_order_of_trying):
                self._steps += 1
                if len(self.routes) >= MOST_ROUTES or self._steps > 10 * MOST_ROUTES:
                    return
                onward = way._replace(is_test=way.is_test or is_test(path), values=way.values + fact.values)
                if isinstance(fact, Mount):
                    self._walk(self._router(path, fact.child), self._through(path, fact, onward), fact)
                    continue
                member = fact.handlers[0].text if fact.handlers else ""
                place = (path, fact.line, fact.column, fact.pattern.path)
                if declared_by.setdefault(member, router) != router or (
                    fact.is_fallback and place in answered
                ):
                    continue
                override = self._found(heir[0], [heir[1].router.then(member)], "", "") if heir else []
                if self._add_route(path, rule, fact, onward, override):
                    answered.add(place)

    def _through(self, path: str, mount: Mount, way: _Way) -> _Way:
        prefix = joined(way.prefix, self._filled(path, mount.prefix))
        if mount.forwards is not None:
            way, prefix = way._replace(proxy=(prefix, mount.forwards)), Pattern()
        return way.prefixed(mount.prefix, path, mount.line)._replace(
            prefix=prefix,
            requires=way.requires + mount.requires,
            hyphenates=way.hyphenates or mount.hyphenates,
        )

    def _whole_pattern(self, path: str, route: Route, way: _Way) -> Pattern | None:
        """Return a route's full pattern under a chain of mounts, or None if that chain does not serve it."""
        values = dict(way.values)
        if any(values.get(name, "").lower() != wanted.lower() for name, wanted in way.requires):
            return None
        pattern = joined(way.prefix, self._filled(path, route.pattern))
        pattern = pattern._replace(path=with_values(pattern.path, values, way.hyphenates))
        if way.proxy is None:
            return pattern
        forwarded = re.match(way.proxy[1], pattern.path or "/")
        return (
            joined(way.proxy[0], pattern._replace(path=pattern.path[forwarded.end() :]))
            if forwarded
            else None
        )

    def _add_route(self, path: str, rule: str, route: Route, way: _Way, override: list[Symbol]) -> bool:
        pattern = self._whole_pattern(path, route, way)
        if pattern is None:
            return False
        below_root = re.sub(f"^/?{re.escape(OPTIONAL_ROOT)}", "", pattern.path)
        below_root = below_root.replace(OPTIONAL_ROOT, UNKNOWN_PART)
        written = re.sub(f"^(?:/?{re.escape(UNKNOWN_PART)})+", "", below_root)
        is_whole = way.is_whole and UNKNOWN_PART not in below_root
        if UNKNOWN_PART in self._filled(path, route.pattern).path and not words_of(written):
            return False  # a helper that registers whatever path it is given
        written = joined(Pattern("/"), Pattern(written)).path
        name = f"{route.method} {written}"
        found = override or self._found(path, route.handlers, name, "route")
        if not found and route.needs_handler:
            return False
        handler = found[0] if found else line_symbol(path, name, "route", route.line)
        identity = (way.application, route.method, written, _fields(handler))
        if identity in self._added:  # two rules, or two mounts, say the same
            return True
        self._added.add(identity)
        in_names = {slot: value.lower() for slot, value in way.values}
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
                tuple(with_values(way.name_prefix + name, in_names) for name in route.names),
                way.application,
                len(self.routes),
                *route.matching,
                route.is_page,
                way.is_test,
                is_whole,
                OPTIONAL_ROOT in pattern.path,
                way.prefixed_at,
                way.is_by_path,
            )
        )
        return True

    def _filled(self, path: str, pattern: Pattern) -> Pattern:
        """Return the pattern with its hole filled by another file's constant, or by a wildcard if unknown."""
        constant = self._targets.text_of(path, pattern.constant) if pattern.constant else None
        filled = pattern.path.replace(HOLE, UNKNOWN_PART if constant is None else constant)
        return Pattern(filled, pattern.constraints)


def _in_order_of_trying(entry: _Entry) -> tuple[int, str, int, int, bool]:
    fact = entry.fact
    return -fact.priority, entry.path, fact.line, fact.column, isinstance(fact, Route) and fact.is_fallback


def _waits_for_others(fact: Fact) -> bool:
    """Whether a fact is a fallback, or refers to the providers of a key."""
    refers = any(target.kind == "provider" for target in getattr(fact, "targets", ()))
    return refers or getattr(fact, "is_fallback", False)


def _fields(symbol: Symbol) -> tuple[Any, ...]:
    return tuple(fields_of(symbol).values())


def _names_other_code(fact: Fact) -> bool:
    fields = (*fact, *getattr(fact, "handlers", ()), *getattr(fact, "targets", ()))
    fields += getattr(fact, "bases", ())
    return any(isinstance(field, Target) and field.kind == "written" for field in fields)
