"""What `routes` and `trace` report."""

from palace_core.index.records import IndexState
from palace_core.record import Record


class RouteHandler(Record):
    path: str
    line: int
    symbol: str


class RouteSummary(Record):
    """A route with its whole pattern. `path` and `line` are where it is registered.

    `senders` and `tests` count the lines that request it. It is `likely` if its pattern may lack a prefix.
    """

    method: str
    pattern: str
    handler: RouteHandler
    senders: int
    tests: int
    path: str
    line: int
    framework: str
    is_page: bool
    certainty: str


class RouteReport(Record):
    routes: tuple[RouteSummary, ...]
    cut: tuple[str, ...] = ()
    index: IndexState = IndexState(True)


class TraceStep(Record):
    """A definition on the way. It is reached from the last step before it that is one level less deep.

    `link_path` and `link_line` are the place of the code that joins the two, and `text` is that line.
    For a whole file, `line` is the one that links it to the way.
    """

    path: str
    line: int
    symbol: str
    via: str
    depth: int
    certainty: str
    kind: str = ""
    last_line: int = 0
    link_path: str = ""
    link_line: int = 0
    text: str = ""
    is_navigation: bool = False  # a link or a redirect, which only leads a person to another page
    routes: tuple[str, ...] = ()  # those that it handles, as in `GET /pets/{id}`


class Trace(Record):
    """Where a location leads or, if it `is_upward`, what leads to it, in the order of the way.

    With `to`, `steps` is empty if no way is known.
    """

    location: str
    steps: tuple[TraceStep, ...]
    to: str | None = None
    is_upward: bool = False
    cut: tuple[str, ...] = ()
    index: IndexState = IndexState(True)
