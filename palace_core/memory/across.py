"""One search over this workspace's code and that of the linked ones."""

from palace_core.errors import NotFoundError, PalaceError
from palace_core.memory.storage.library import Library, Linked
from palace_core.record import replace
from palace_core.search.engine import Engine, Filters
from palace_core.search.records import SearchResult


def with_linked(
    library: Library, own: SearchResult, filters: Filters, limit: int, refresh: bool
) -> SearchResult:
    results = [own]
    for linked in library.linked():
        try:
            results.append(_search(linked, own, filters, limit, refresh))
        except NotFoundError:
            pass  # it has no such room
        except PalaceError as error:
            library.warn_of_link(linked.name, error)
    # Scores are scaled to each workspace's best hit, so a weak answer's would pass for good ones.
    found = [(result.weak, hit) for result in results for hit in result.hits]
    hits = [hit for _, hit in sorted(found, key=lambda pair: (pair[0], -pair[1].score))]
    unmatched = tuple(word for word in own.unmatched if all(word in result.unmatched for result in results))
    return replace(
        own,
        hits=tuple(replace(hit, rank=rank) for rank, hit in enumerate(hits[:limit], 1)),
        more=len(hits) > limit or any(result.more for result in results),
        weak=all(weak for weak, _ in found) if found else own.weak,
        unmatched=unmatched,
        suggestions=tuple(pair for pair in own.suggestions if pair[0] in unmatched),
    )


def _search(linked: Linked, own: SearchResult, filters: Filters, limit: int, refresh: bool) -> SearchResult:
    engine = Engine(linked.code_index.workspace)
    result, state = linked.code_index.answer(
        lambda reader: engine.search(reader, own.query, filters, limit, exact=own.exact),
        lambda found: [hit.path for hit in found.hits],
        refresh,
    )
    if not state.complete:
        raise PalaceError("Its index is not complete. Run `palace scan` there.")
    hits = (replace(hit, origin=linked.name, room=f"{linked.name}:{hit.room}") for hit in result.hits)
    return replace(result, hits=tuple(hits))
