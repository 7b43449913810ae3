"""A whole search: the index's hits, the lines that the graph knows, linked workspaces and learnings."""

from palace_core.index.reader import Reader
from palace_core.record import replace
from palace_core.search.application import known_lines
from palace_core.search.engine import Filters
from palace_core.search.records import SearchResult
from palace_core.services import Services


def search(
    services: Services,
    query: str,
    filters: Filters,
    limit: int | None,
    *,
    exact: bool = False,
    regex: bool = False,
    ignore_case: bool = False,
    linked: bool = False,
    meaning: bool,
    refresh: bool,
) -> SearchResult:
    engine, settings = services.engine, services.workspace.settings()
    most, model = limit or settings.limit, services.model if meaning else None

    def run(reader: Reader) -> SearchResult:
        found = engine.search(
            reader, query, filters, most, exact=exact, regex=regex, ignore_case=ignore_case, model=model
        )
        is_literal = exact or regex or ignore_case
        lines = [] if is_literal else known_lines(reader, query, lambda: services.graph(reader))
        return engine.put_first(reader, found, lines, filters, most) if lines else found

    result, state = services.answer(run, lambda found: [hit.path for hit in found.hits], refresh)
    problems = map(str, services.workspace.problems(settings))
    warnings = *services.ignored_folder_warning(), *result.warnings, *problems
    result = replace(result, index=state, warnings=warnings)
    if linked:
        result = services.memory.with_linked(result, filters, most, refresh)
    return services.memory.beside_hits(result, linked=linked)
