"""The graph's answers about a location, together with its docs, learnings and reasons."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from palace_core.errors import NotFoundError
from palace_core.graph.application.records import RouteReport, Trace
from palace_core.graph.linking import LOAD_TASK
from palace_core.graph.lookup import impact_of, look_up, one_subject, trace_of
from palace_core.graph.records import ImpactReport, SymbolReport
from palace_core.graph.service import Graph
from palace_core.index.reader import Reader
from palace_core.index.records import IndexState, Symbol
from palace_core.record import replace
from palace_core.services import Services

T = TypeVar("T")


def symbol(services: Services, name: str, *, refresh: bool, reasons: bool) -> SymbolReport:
    from palace_core.review.docs.mentions import with_mentions

    report, state = _about_location(
        services,
        lambda graph: with_mentions(graph.reader, look_up(graph, name, _near_spelling)),
        lambda found: (
            [found.path] if found.path else [definition.symbol.path for definition in found.definitions]
        ),
        refresh,
    )
    report = services.memory.beside_symbol(replace(report, index=state))
    return services.historian.with_reasons(report) if reasons else report


def impact(services: Services, locations: list[str], depth: int, *, refresh: bool) -> ImpactReport:
    report, state = _about_location(
        services,
        lambda graph: impact_of(graph, locations, depth, _near_spelling),
        lambda found: {changed.path for changed in found.symbols},
        refresh,
    )
    return services.memory.beside_impact(replace(report, index=state))


def routes(services: Services, words: list[str], *, refresh: bool, unasked: bool) -> RouteReport:
    report, state = services.answer(
        lambda reader: services.graph(reader).routes(words, unasked=unasked),
        lambda found: {route.handler.path for route in found.routes},
        refresh,
    )
    why_none = () if report.routes or unasked else services.ignored_folder_warning()
    return replace(report, cut=(*report.cut, *why_none), index=state)


def trace(services: Services, start: str, end: str | None, *, up: bool, refresh: bool) -> Trace:
    traced, state = _about_location(
        services,
        lambda graph: trace_of(graph, start, end, up, _near_spelling),
        lambda found: {step.path for step in found.steps},
        refresh,
    )
    return replace(traced, index=state)


def subject_at(services: Services, location: str) -> tuple[str | None, Sequence[Symbol]]:
    """Return the file, or else the definitions, that a name or a request means."""
    return _about_location(
        services, lambda graph: one_subject(graph, location, _near_spelling), lambda _: (), True
    )[0]


def _about_location(
    services: Services,
    question: Callable[[Graph], T],
    cited_paths: Callable[[T], Iterable[str]],
    refresh: bool,
) -> tuple[T, IndexState]:
    """Ask the graph. An unknown location's error says if git ignores the current folder."""
    services.index.preparation = LOAD_TASK
    try:
        return services.answer(lambda reader: question(services.graph(reader)), cited_paths, refresh)
    except NotFoundError as error:
        raise NotFoundError(" ".join((str(error), *services.ignored_folder_warning()))) from None


def _near_spelling(reader: Reader, word: str) -> str | None:
    from palace_core.search.spelling import near_spelling

    return near_spelling(reader, word)
