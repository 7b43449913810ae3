"""The records that frameworks' rules make of a file. Lines and columns count from 1."""

import marshal
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Protocol

OWN_PAGE = "."  # in place of a URL, for a form that is sent to the page that shows it
ANY_METHOD = "ANY"
HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")


class Family(NamedTuple):
    """How the keys that start with one word are joined."""

    via: str = "key"  # the kind of link
    nearest_wins: bool = False  # of several providers, only the nearest in the tree is meant
    is_a_name: bool = True  # people may give the key's name as a location
    is_target: bool = False  # `Target.provider` can refer to its keys
    is_one_thing: bool = False  # all providers describe one thing, so each has all of its uses
    needs_provider: bool = True  # if not, and nothing provides a key, its first use stands for its definition


FAMILIES = {
    "template": Family("template", nearest_wins=True),
    "tag": Family("template", nearest_wins=True),  # a component, pipe or filter, by its name in templates
    "rpc": Family("rpc"),  # provided by the code that serves the procedure
    "contract": Family("rpc", nearest_wins=True, is_a_name=False),  # and by its declaration in a schema
    "server": Family("rpc", is_a_name=False, is_target=True),  # a method that may serve a procedure
    "entity": Family("type", nearest_wins=True, is_a_name=False),  # what ties a class to its table
    "table": Family("table", is_one_thing=True, needs_provider=False),
    "model": Family("table", nearest_wins=True, is_a_name=False),  # a table's model, by its name in code
    "query": Family("call", is_a_name=False),  # a named query in a file of SQL
    "job": Family("job"),
    "event": Family("job"),
    "env": Family(is_one_thing=True, needs_provider=False),
    "text": Family(nearest_wins=True, needs_provider=False),  # a translation key
    "message": Family(nearest_wins=True, is_a_name=False),  # a constant that holds a translation key
    "base": Family(is_a_name=False),  # a client's base URL
    "url": Family(is_a_name=False),  # `NAME TEXT`, for a constant that a `Request` may start with
    "file": Family("template", nearest_wins=True),  # every file provides `file:PATH`
    "symbol": Family("template", nearest_wins=True),  # and every symbol `symbol:LANGUAGE:NAME`
}


Values = tuple[
    tuple[str, str], ...
]  # by name, for the slots of patterns and, in lower case, of routes' names


class Manifest(NamedTuple):
    """A file such as `package.json`, in the source's folder or above it."""

    folder: str  # empty, or with a slash at its end
    name: str
    text: str


class Positioned(Protocol):
    """Anything with a place in the file, such as an expression or a tag."""

    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class Position(NamedTuple):
    line: int
    column: int = 1


class Target(NamedTuple):
    """A handler or a router, as far as one file can tell. Make one with a class method."""

    kind: Literal["here", "written", "file", "named", "shared", "provider"]
    text: str = ""
    line: int = 0
    column: int = 0
    last_line: int = 0
    member: str = ""

    @classmethod
    def defined(cls, name: str, line: int, last_line: int = 0) -> "Target":
        """Return a target for this file's definition named on `line`. A nameless one needs `last_line`."""
        return cls("here", name, line, 0, last_line or line)

    @classmethod
    def whole_file(cls) -> "Target":
        return cls("here")

    @classmethod
    def made_at(cls, at: Positioned) -> "Target":
        """The router that an expression of this file makes."""
        return cls("here", "", at.line, at.column)

    @classmethod
    def written(cls, at: Positioned) -> "Target":
        """Return a target for whatever the name at a position refers to, through imports and types."""
        return cls("written", "", at.line, at.column)

    @classmethod
    def file(cls, ending: str) -> "Target":
        """Return a target for the nearest file whose path has this ending. `|` separates alternatives."""
        return cls("file", ending)

    @classmethod
    def named(cls, qualified: str) -> "Target":
        """Return a target for the nearest symbol whose qualified name ends with `qualified`."""
        return cls("named", qualified)

    @classmethod
    def shared(cls, label: str) -> "Target":
        """Return a target for a router that several files share by label, such as `spring:FOLDER`."""
        return cls("shared", label)

    @classmethod
    def provider(cls, key: str) -> "Target":
        """Return a target for the definition that provides a key, of a family that `is_target`."""
        return cls("provider", key)

    def then(self, member: str) -> "Target":
        """Return a target for a member of this target's class, inherited or not.

        For a file, it is a top-level definition, or else a member of the class that the file is named after.
        """
        return self._replace(member=member)


class Pattern(NamedTuple):
    """A path with `{name}` for a parameter, `{*name}` for any number of segments, and `[optional parts]`.

    A part that the file cannot tell is a `HOLE`. `constant` then points at the name that stands there.
    `{@name}` and `{@name=default}` are slots for the `values` of the route, its router and its mounts.
    After the path, `?key=value` is what a request's query must have.
    """

    path: str = ""
    constraints: tuple[tuple[str, str], ...] = ()  # a regular expression, for those parameters that have one
    constant: Target | None = None

    def where(self, parameter: str, expression: str) -> "Pattern":
        return self._replace(constraints=(*self.constraints, (parameter, expression)))


class Matching(NamedTuple):
    """How a framework chooses among its routes."""

    in_order: bool = False  # the first route that matches wins; otherwise the most specific does
    ignores_case: bool = False
    has_formats: bool = False  # any path may end with an extension, such as `.json`


class Route(NamedTuple):
    method: str  # in capitals. One that HTTP does not have, such as `TRPC`, makes it a procedure
    pattern: Pattern
    handlers: tuple[Target, ...]  # the first that is found is the handler; if none is, the route's line is
    router: Target | None  # None if the pattern is whole
    line: int
    column: int
    matching: Matching = Matching()
    names: tuple[str, ...] = ()  # by which URL helpers refer to it
    is_page: bool = False  # a browser goes there, but code does not fetch data from it
    needs_handler: bool = False  # the route only exists if a handler is found
    is_fallback: bool = False  # it only exists if no other route from the same place does
    priority: int = 0  # a route with a higher one is tried earlier
    values: Values = ()


class Router(NamedTuple):
    """What a router adds to its routes, wherever it is mounted."""

    router: Target
    prefix: Pattern = Pattern()
    name_prefix: str = ""
    is_application: bool = False  # if nothing mounts it, its patterns are whole
    needs_mount: bool = False  # if nothing mounts it, it has no routes
    other_prefixes: tuple[Pattern, ...] = ()  # its routes are served under each of these too
    # A class inherits its bases' routes, whose handlers it may override, their values and a missing prefix.
    bases: tuple[Target, ...] = ()
    values: Values = ()
    is_by_path: bool = False  # the paths of files give its routes' patterns


class Mount(NamedTuple):
    """`child`'s routes are served by `parent`, under a prefix."""

    parent: Target | None  # None for the application itself
    child: Target
    prefix: Pattern
    line: int
    column: int
    name_prefix: str = ""  # in place of the child's own
    replaces_prefix: bool = False  # the child's own prefix is dropped
    is_fallback: bool = False  # it only holds if nothing else mounts the child
    priority: int = 0  # as a route's
    values: Values = ()
    requires: Values = ()  # it only serves the routes with these values. A missing value is empty
    hyphenates: bool = False  # the value `MyOrders` is written `my-orders`
    # For a proxy: a regular expression for the start of the child's patterns, which `prefix` replaces.
    forwards: str | None = None


class Alias(NamedTuple):
    """A variable or a function of this file stands for a router."""

    name: Target
    router: Target


class Request(NamedTuple):
    """A line that sends a request, or links to a page."""

    url: str  # with a `HOLE` for each unknown part; or with `is_named`, a route's name
    method: str  # empty if it is not known
    line: int
    column: int
    is_named: bool = False
    # "data" may go through a client with a base URL. "link" prefers pages. "text" only looks like a URL.
    purpose: Literal["data", "link", "text"] = "data"
    is_certain: bool = False  # a framework's or the platform's own API is being called
    start: str = ""  # the name of another file's constant that stands in the URL's first `HOLE`


class Provision(NamedTuple):
    """The definition of a key, such as `template:pet.html` or `table:pets`."""

    key: str
    line: int
    column: int
    targets: tuple[Target, ...] = ()  # as a route's handlers; with none, the line itself
    is_secondary: bool = False  # it changes or sets what is defined elsewhere, as `ALTER TABLE` does


class Consumption(NamedTuple):
    """A use of the first of `keys` that anything provides."""

    keys: tuple[str, ...]
    line: int
    column: int
    is_certain: bool = True
    via: str = ""  # the kind of link, if not the usual one for the key's family


Fact = Route | Router | Mount | Alias | Request | Provision | Consumption
RuledFact = tuple[str, Fact]  # with the name of the rule that made it

_RECORDS: dict[str, Any] = {
    record.__name__: record
    for record in (Route, Router, Mount, Alias, Request, Provision, Consumption, Target, Pattern, Matching)
}


def pack(facts: Iterable[RuledFact]) -> bytes:
    """Return facts as bytes that hold only plain values."""
    return marshal.dumps(_plain(tuple(facts)))


def unpack(packed: bytes) -> tuple[RuledFact, ...]:
    facts: tuple[RuledFact, ...] = _rebuilt(marshal.loads(packed))
    return facts


def _plain(value: Any) -> Any:
    """Turn each record into a list that starts with its class's name."""
    if type(value).__name__ in _RECORDS:
        return [type(value).__name__, *map(_plain, value)]
    return tuple(map(_plain, value)) if isinstance(value, tuple) else value


def _rebuilt(value: Any) -> Any:
    if type(value) is list:
        return _RECORDS[value[0]]._make(map(_rebuilt, value[1:]))
    return tuple(map(_rebuilt, value)) if type(value) is tuple else value
