"""The reports of `symbol`, `impact` and `trace` on a location."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.errors import InputError
from palace_core.graph.application.places import Outlines
from palace_core.graph.locations import Speller, is_table, locate, only_one, unknown_error, worth_following
from palace_core.graph.queries import Queries
from palace_core.graph.records import ROUTE, Definition, ImpactReport, SymbolReport
from palace_core.graph.service import Graph
from palace_core.index.reader import Reader
from palace_core.index.records import Symbol
from palace_core.location import Location, as_request
from palace_core.record import replace
from palace_core.text import split_lines

if TYPE_CHECKING:
    from palace_core.graph.application.records import Trace

DEEPEST = 10

_MOST_DEFINITIONS = 50
_MOST_FOLLOWED = 12  # definitions of one name whose uses are looked for
_MOST_LOCATIONS = 200
_KEY = "key"


def look_up(graph: Graph, target: str, spell: Speller) -> SymbolReport:
    """Return the report for a location: a file's outline, or else definitions and their uses."""
    reader, target = graph.reader, target.strip()
    file, found, routes, _ = locate(graph, target)
    if file:
        uses, test_uses = graph.uses_of_file(file.path)
        outline = tuple(reader.symbols_of(file))
        return SymbolReport(target, reader.state, (), uses, test_uses, file.path, outline)
    if not found:
        relations = graph.unbound_uses(target) if target.isidentifier() else None
        if not (relations and (relations.uses or relations.test_uses)):
            raise unknown_error(reader, target, spell)
    else:
        distinct = list(dict.fromkeys((symbol.path, symbol.qualified) for symbol in found))
        followed = [
            symbol for symbol in found if (symbol.path, symbol.qualified) in distinct[:_MOST_FOLLOWED]
        ]
        relations = graph.relations(followed, routes, (as_request(target) or ("", ""))[0])
        if len(distinct) > _MOST_FOLLOWED:
            note = (
                f"{len(found):,} definitions have this name. The uses are those of the first {_MOST_FOLLOWED}"
            )
            relations = relations._replace(cut=(f"{note}; give PATH::NAME to choose one.", *relations.cut))
    definitions = _definitions(reader, found[:_MOST_DEFINITIONS])
    more = bool(relations.cut) or len(found) > _MOST_DEFINITIONS
    return SymbolReport(target, reader.state, definitions, more=more, **relations._asdict())


def impact_of(graph: Graph, locations: Sequence[str], depth: int, spell: Speller) -> ImpactReport:
    """Return the callers and tests of some locations. A path means all its symbols; a name must be unique."""
    if not 0 < len(locations) <= _MOST_LOCATIONS:
        raise InputError(f"{len(locations):,} locations were given. Give 1 to {_MOST_LOCATIONS}.")
    if depth > DEEPEST:
        raise InputError(f"The depth cannot be {depth:,}. Give 1 to {DEEPEST}.")
    symbols: list[Symbol] = []
    paths = []
    for target in map(str.strip, locations):
        file, found, routes, is_key = locate(graph, target, every_line=True)
        if file:
            paths.append(file.path)
            symbols += worth_following(graph.reader.symbols_of(file))
        elif not found:
            raise unknown_error(graph.reader, target, spell)
        else:
            is_all = routes or is_key or Location.parse(target).lines
            symbols += found if is_all else only_one(target, list(found))
    symbols = list(dict.fromkeys(symbols))
    report = graph.impact(symbols, depth, paths)
    unlinked, total = graph.unlinked(symbols[:_MOST_LOCATIONS])
    return replace(report, unlinked=unlinked, unlinked_total=total)


def one_subject(graph: Graph, target: str, spell: Speller) -> tuple[str | None, Sequence[Symbol]]:
    """Return the file that a location names, or else its one symbol with any overloads."""
    file, found, routes, _ = locate(graph, target := target.strip())
    if not (file or found):
        raise unknown_error(graph.reader, target, spell)
    return (file.path, ()) if file else (None, found[:1] if routes else only_one(target, list(found)))


def trace_of(graph: Graph, target: str, to: str | None, up: bool, spell: Speller) -> "Trace":
    """Return a trace down from a location, `up` from it, or along the shortest path `to` another."""
    from palace_core.graph.application.records import Trace
    from palace_core.graph.tracing.tracer import Tracer

    if up and to is not None:
        raise InputError("A trace goes either up or to a location. Swap the two locations instead.")
    start, via = _ends_of_trace(graph, target.strip(), spell, is_one=True)
    ends = None if to is None else _ends_of_trace(graph, to.strip(), spell, is_one=False)[0]

    def walk(queries: Queries) -> Trace:
        tracer = Tracer(queries)
        # A table or a variable leads nowhere, so the question can only be what leads to it.
        is_upward = up or bool(via == _KEY and not ends and tracer.is_dead_end(start[0]))
        how = "" if via == _KEY else via
        steps = (
            tracer.way(start, how, ends) if ends else (tracer.up if is_upward else tracer.down)(start, how)
        )
        return Trace(target, tuple(steps), to, is_upward, (*tracer.cut, *graph.linking.notes))

    return graph.ask(walk)


def _ends_of_trace(graph: Graph, target: str, spell: Speller, *, is_one: bool) -> tuple[list[Symbol], str]:
    """Return the symbols at which a trace starts or ends, and how they were found: `route`, `key` or ""."""
    file, found, routes, is_key = locate(graph, target)
    if file:
        return [Outlines(graph.reader).whole_file(file.path)], ""
    if not found or (
        " " in target and not (routes or is_key)
    ):  # `Save All` is a label before it is `save_all`
        from palace_core.graph.tracing.controls import written_labels

        if labels := written_labels(graph.reader, target):
            return labels, _KEY
    if not found:
        raise unknown_error(graph.reader, target, spell)
    if routes:
        return list(found[:1] if is_one else found), ROUTE
    if is_key:  # a table's migrations have the same uses as its first definition
        if is_table(graph, found[0]):
            return [found[0]], _KEY
        return [symbol for symbol in found if symbol == found[0] or symbol.kind != "env"], _KEY
    return (only_one(target, list(found)) if is_one else list(found)), ""


def _definitions(reader: Reader, found: Sequence[Symbol]) -> tuple[Definition, ...]:
    texts = {path: split_lines(reader.text(path) or "") for path in {symbol.path for symbol in found}}
    return tuple(
        Definition(
            symbol, "\n".join(texts[symbol.path][symbol.line_start - 1 : symbol.line_end]), file.language
        )
        for symbol in found
        if (file := reader.file(symbol.path))
    )
