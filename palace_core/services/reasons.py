"""The reasons for a location or a query, alone or beside recalled learnings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from palace_core.errors import InputError
from palace_core.reason import Reason, Reasons, Recollection
from palace_core.services import Services
from palace_core.text import storable

if TYPE_CHECKING:
    from palace_core.memory.recall.by_text import RecallFilters
    from palace_core.search.records import Hit

_MOST_REASONS = 8  # beside recalled learnings
_HITS = 20  # in which the reasons for a query are looked for


def reasons(services: Services, query: str, at: str | None, limit: int, refresh: bool) -> Reasons:
    query = storable(query).strip()
    if at is None and not query:
        raise InputError("Finding reasons needs a query or a location. Give either, or both.")
    if refresh:
        services.index.refresh(services.progress)
    if at is not None:
        return services.historian.at(storable(at), query, limit)
    return services.historian.answering(query, lambda: _hits(services, query), limit)


def recall(
    services: Services, query: str, filters: "RecallFilters", limit: int | None, refresh: bool
) -> Recollection:
    from palace_core.memory.recall.by_text import recall_everywhere

    def find_reasons() -> Reasons:
        if filters.is_only_for_learnings or not (query.strip() or filters.at):
            return Reasons()
        try:
            return reasons(services, query, filters.at, min(limit or _MOST_REASONS, _MOST_REASONS), refresh)
        except InputError:  # learnings can also be about a folder, a file that is not read, or lost code
            return Reasons()

    return Recollection(
        recall_everywhere(services.memory.stores, query, filters, limit, refresh), find_reasons
    )


def written_at(services: Services, source: str, at: str | None) -> Reason:
    """Return the reason that was written at a commit or a `PATH:LINE`, for the code `at` any location."""
    services.index.refresh(services.progress)
    return services.historian.written_at(source, at)


def _hits(services: Services, query: str) -> "Sequence[Hit]":
    from palace_core.search.engine import Filters
    from palace_core.services.search import search

    return search(services, query, Filters(), _HITS, meaning=False, refresh=False).hits
