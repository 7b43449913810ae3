"""A walk by breadth over any links, and the tree of steps that it leaves."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from palace_core.graph.application.places import WHOLE_FILE
from palace_core.graph.application.records import TraceStep
from palace_core.graph.queries import Queries
from palace_core.graph.records import CALL, RESOLVED, TYPE
from palace_core.groups import grouped
from palace_core.index.records import Symbol
from palace_core.text import plural

_MOST_STEPS = 70


class Hop(NamedTuple):
    """One link of the walk. `path` and `line` are of the code that makes it."""

    symbol: Symbol
    via: str
    certainty: str
    path: str = ""
    line: int = 0
    is_end: bool = False  # it is shown, and not followed
    is_navigation: bool = False


class Visit(NamedTuple):
    hop: Hop
    depth: int
    parent: Symbol | None


class Walk:
    """`cut` says what was left out."""

    def __init__(self, queries: Queries) -> None:
        self._files, self._application = queries.files, queries.application
        self._visits: dict[Symbol, Visit] = {}
        self._repeated: list[tuple[Symbol, Hop]] = []  # further ways to what was already visited
        self.cut: list[str] = []

    def _begin(self, start: Sequence[Symbol], via: str) -> list[Symbol]:
        self._visits = {symbol: Visit(Hop(symbol, via, RESOLVED), 0, None) for symbol in start}
        self.cut = []
        return list(start)

    def _walk(
        self,
        level: list[Symbol],
        neighbours: Callable[[list[Symbol]], Iterator[tuple[Symbol, Hop]]],
        deepest: int,
        most: int,
        is_end: Callable[[Symbol], bool] = lambda symbol: False,
    ) -> None:
        """Search breadth-first from `level`, recording each visit, until an end or a limit is reached."""
        for _ in range(deepest):
            if not level or any(map(is_end, self._visits)):
                return
            if len(self._visits) >= most:
                break
            found = sorted(neighbours(level[:most]), key=lambda pair: pair[1].certainty != RESOLVED)
            level = []
            for parent, hop in found:
                if hop.symbol not in self._visits:
                    self._visits[hop.symbol] = Visit(hop, self._visits[parent].depth + 1, parent)
                    level += [] if hop.is_end else [hop.symbol]
                else:
                    self._repeated.append((parent, hop))
        if level:
            furthest = self._visits[level[0]].depth
            self.cut.append(
                f"The trace stopped after {furthest} steps, with {plural(len(level), 'path')} left."
            )

    # The result

    def _tree(self, is_wanted: Callable[[Visit], bool]) -> list[TraceStep]:
        """Return the wanted visits and their ancestors as trace steps, in depth-first order."""
        wanted = [symbol for symbol, visit in self._visits.items() if not visit.depth or is_wanted(visit)]
        kept: dict[Symbol, Visit] = {}
        # Tables and requests come before further templates and plain calls, if there is no room for all.
        wanted.sort(key=lambda symbol: self._visits[symbol].hop.via in (CALL, TYPE, "template"))
        for number, symbol in enumerate(wanted):
            if len(kept) >= _MOST_STEPS:
                self.cut.append(f"{plural(len(set(wanted[number:]) - set(kept)), 'further step')} left out.")
                break
            kept |= {visit.hop.symbol: visit for visit in self._way_to(symbol)}
        in_order = sorted(kept.values(), key=lambda visit: (visit.hop.path, visit.hop.line))
        children = grouped(in_order, lambda visit: visit.parent)
        steps, pending = [], children.get(None, [])[::-1]
        while pending:
            visit = pending.pop()
            steps.append(self._step(visit, children.get(visit.hop.symbol, [])))
            pending += children.get(visit.hop.symbol, [])[::-1]
        return steps

    def _way_to(self, symbol: Symbol) -> list[Visit]:
        way = [self._visits[symbol]]
        while way[-1].parent:
            way.append(self._visits[way[-1].parent])
        return way[::-1]

    def _step(self, visit: Visit, following: Sequence[Visit]) -> TraceStep:
        hop, symbol = visit.hop, visit.hop.symbol
        hops = (hop, *(later.hop for later in following[:1])) if symbol.kind == WHOLE_FILE else ()
        return TraceStep(
            path=symbol.path,
            line=next((child.line for child in hops if child.path == symbol.path), symbol.line_start),
            symbol=symbol.qualified,
            via=hop.via,
            depth=visit.depth,
            certainty=hop.certainty,
            kind=symbol.kind,
            last_line=symbol.line_end,
            link_path=hop.path,
            link_line=hop.line,
            text=self._files[hop.path].text_at(hop.line) if hop.path else "",
            is_navigation=hop.is_navigation,
            routes=self._routes_of(symbol),
        )

    def _routes_of(self, handler: Symbol) -> tuple[str, ...]:
        routes = (route for route in self._application.routes_of(handler) if not route.is_test)
        return tuple(dict.fromkeys(f"{route.method} {route.pattern}" for route in routes))
