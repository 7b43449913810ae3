"""Finding learnings by their words, their meaning and what they are about."""

from typing import NamedTuple

from palace_core.arguments import choice
from palace_core.errors import InputError
from palace_core.learning import KINDS, VERDICTS, Learning
from palace_core.location import Location
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.recall.by_place import RecallTarget, candidates_of
from palace_core.memory.recall.matching import Scores, relevance, terms_of
from palace_core.memory.recall.ranking import ScoredRow, best
from palace_core.memory.storage.documents import MAX_CONTENT, StoredLearning
from palace_core.memory.stores import OWN_ORIGINS, MemoryView, Stores
from palace_core.search.meaning.model import Model
from palace_core.text import storable

_SHARE_OF_BEST = 0.25
_PHRASE = 1.1  # for a learning that has the query's words in their order
_NEARLY_THE_SAME = 0.6
_MOST_TARGETS = 100  # places of one label or key


class RecallFilters(NamedTuple):
    at: str | None = None
    verdict: str | None = None
    kind: str | None = None
    room: str | None = None
    author: str | None = None
    origin: str | None = None
    session: str | None = None
    everything: bool = False

    @property
    def is_only_for_learnings(self) -> bool:
        """Whether a filter is set that no reason can pass."""
        return any((self.verdict, self.kind, self.room, self.author, self.origin, self.session))


def recall_everywhere(
    stores: Stores, query: str, filters: RecallFilters, limit: int | None, refresh: bool
) -> tuple[Learning, ...]:
    """Return the learnings that match a query, from this workspace, the personal store and linked ones."""
    if filters.origin not in (None, *OWN_ORIGINS):
        choice("origin", filters.origin, (*OWN_ORIGINS, *stores.links()))
    if filters.session and (known := stores.session(filters.session)):
        filters = filters._replace(session=known[0])
    return recall(
        stores.view(personal=True, linked=True, refresh=refresh), query, filters, limit, stores.model
    )


def recall(
    view: MemoryView, query: str, filters: RecallFilters, limit: int | None, model: Model | None = None
) -> tuple[Learning, ...]:
    if len(query) > MAX_CONTENT:
        raise InputError(
            f"The query has {len(query):,} characters and the limit is {MAX_CONTENT:,}. Shorten it."
        )
    verdict = filters.verdict and choice("verdict", filters.verdict, VERDICTS)
    kind = filters.kind and choice("kind", filters.kind, KINDS)
    room = filters.room and view.code.floor_plan.resolve(filters.room)
    targets = [] if filters.at is None else _targets(view, filters.at)
    sources = [
        source
        for source in view.sources
        if filters.origin in (None, source.origin) and (source.code is view.code or not (room or targets))
    ]
    scores = relevance([source.repository for source in sources], query, model) if query.strip() else None
    if targets:
        anchored = [candidates_of(targets, source) for source in sources]
        pairs = zip(scores or anchored, anchored, strict=True)
        scores = [{number: said[number] for number in here if number in said} for said, here in pairs]
    elif scores:
        scores = _at_least(scores, _SHARE_OF_BEST * max(_all_of(scores), default=0))
    phrase = " ".join(query.casefold().split())

    def weigh(judged: Judgement, candidate: ScoredRow) -> float:
        shown = judged.verdict == verdict if verdict else filters.everything or judged.verdict != "orphaned"
        if not shown or (room and room not in judged.rooms()):
            return 0.0
        in_order = phrase in " ".join(judged.stored.content.casefold().split())
        nearness = max((target.weight(judged) for target in targets), default=1)
        return candidate.score * nearness * (_PHRASE if in_order else 1)

    columns = {"kind": kind, "author": filters.author, "session": filters.session}
    equal: dict[str, str | bool] = {column: storable(value) for column, value in columns.items() if value}
    return best(sources, scores, equal if filters.everything else equal | {"retired": False}, weigh, limit)


def similar(view: MemoryView, stored: StoredLearning, limit: int) -> tuple[Learning, ...]:
    terms = set(terms_of(stored.content))
    scores = relevance([source.repository for source in view.sources], stored.content)
    scores = _at_least(scores, max([0.3, *sorted(_all_of(scores))[-50:][:1]]))

    def weigh(judged: Judgement, _: ScoredRow) -> float:
        other = set(terms_of(judged.stored.content))
        alike = 2 * len(terms & other) / (len(terms) + len(other) or 1)
        is_other = judged.stored.id != stored.id and judged.verdict != "orphaned"
        return alike if is_other and alike >= _NEARLY_THE_SAME else 0

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def _all_of(scores: Scores) -> list[float]:
    return [score for scored in scores for score in scored.values()]


def _at_least(scores: Scores, floor: float) -> Scores:
    return [{number: score for number, score in scored.items() if score >= floor} for scored in scores]


def _targets(view: MemoryView, at: str) -> list[RecallTarget]:
    """Return the code that a location means. A label or a key may stand for several places."""
    from palace_core.memory.anchors.routes import places_of_key, places_of_route

    at = places_of_route(view.code, at)[0].location
    try:
        location = _in_code(view, at)
    except InputError:
        if not (locations := places_of_key(view.code, at)):
            raise
    else:
        file = view.code.file(location.path) if location.symbol == at else None
        is_key = file and at in file.named and file.named[at][0].kind == "key"  # as in a catalogue of labels
        locations = [location, *(places_of_key(view.code, at) if is_key else ())]
    return [RecallTarget.on_disk(view.code, location) for location in locations[:_MOST_TARGETS]]


def _in_code(view: MemoryView, at: str) -> Location:
    from palace_core.memory.anchors.places import locate, resolve

    path, symbol, lines = locate(view.code, at)
    view.code.prepare()  # learnings may have followed their code to here
    remembered = [name for source in view.sources for name in source.repository.anchored_in(path)]
    if symbol:
        remembered = [name for name in remembered if f".{name}".endswith(f".{symbol}")]
    # Code that is gone can still be asked about, as long as some learning is about it.
    if not remembered and (symbol or not view.code.exists(path)):
        path, symbol = resolve(view.code, at)[:2]
    return Location(path, symbol, lines)
