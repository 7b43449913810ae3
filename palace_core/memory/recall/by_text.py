"""Finding learnings by their words and by what they are about."""

from typing import NamedTuple

from palace_core.errors import InputError
from palace_core.memory.entries import MAX_CONTENT, Entry, checked_choice
from palace_core.memory.judged import Judged
from palace_core.memory.recall.by_place import Spot, Target
from palace_core.memory.recall.matching import Scores, relevance, terms_of
from palace_core.memory.recall.ranking import Candidate, best
from palace_core.memory.records import KINDS, VERDICTS, Learning
from palace_core.memory.views import View
from palace_core.text import storable

_SHARE_OF_BEST = 0.25
_PHRASE = 1.1  # for a learning that has the query's words in their order
_NEARLY_THE_SAME = 0.6


class Filters(NamedTuple):
    at: str | None = None
    verdict: str | None = None
    kind: str | None = None
    room: str | None = None
    author: str | None = None
    origin: str | None = None
    session: str | None = None
    everything: bool = False


def recall(view: View, query: str, filters: Filters, limit: int | None) -> tuple[Learning, ...]:
    if len(query) > MAX_CONTENT:
        raise InputError(
            f"The query has {len(query):,} characters and the limit is {MAX_CONTENT:,}. Shorten it."
        )
    verdict = filters.verdict and checked_choice("verdict", filters.verdict, VERDICTS)
    kind = filters.kind and checked_choice("kind", filters.kind, KINDS)
    room = filters.room and view.code.floor_plan.resolve(filters.room)
    target = None if filters.at is None else _target(view, filters.at)
    sources = [
        source
        for source in view.sources
        if filters.origin in (None, source.origin) and (source.code is view.code or not (room or target))
    ]
    scores = (
        _strong(relevance([source.shelf for source in sources], query), bool(target))
        if query.strip()
        else None
    )
    if target:
        anchored = [target.candidates(source) for source in sources]
        scores = anchored if scores is None else list(map(_both, scores, anchored))
    phrase = " ".join(query.casefold().split())

    def weigh(judged: Judged, candidate: Candidate) -> float:
        shown = judged.verdict == verdict if verdict else filters.everything or judged.verdict != "orphaned"
        if not shown or (room and room not in judged.rooms()):
            return 0.0
        in_order = phrase in " ".join(judged.entry.content.casefold().split())
        return candidate.score * (target.weight(judged) if target else 1) * (_PHRASE if in_order else 1)

    columns = {"kind": kind, "author": filters.author, "session": filters.session}
    equal: dict[str, str | bool] = {column: storable(value) for column, value in columns.items() if value}
    return best(sources, scores, equal if filters.everything else equal | {"retired": False}, weigh, limit)


def similar(view: View, entry: Entry, limit: int) -> tuple[Learning, ...]:
    terms = set(terms_of(entry.content))
    scores = relevance([source.shelf for source in view.sources], entry.content)
    floor = sorted((score for scored in scores for score in scored.values()), reverse=True)[:50]
    scores = [
        {number: score for number, score in scored.items() if score >= max(floor[-1], 0.3)}
        for scored in scores
    ]

    def weigh(judged: Judged, _: Candidate) -> float:
        other = set(terms_of(judged.entry.content))
        alike = 2 * len(terms & other) / (len(terms) + len(other) or 1)
        return (
            alike
            if alike >= _NEARLY_THE_SAME and judged.entry.id != entry.id and judged.verdict != "orphaned"
            else 0
        )

    return best(view.sources, scores, {"retired": False}, weigh, limit)


def _strong(scores: Scores, keep_all: bool) -> Scores:
    floor = (
        0
        if keep_all
        else _SHARE_OF_BEST * max((max(scored.values(), default=0) for scored in scores), default=0)
    )
    return [{number: score for number, score in scored.items() if score >= floor} for scored in scores]


def _both(said: dict[int, float], anchored: dict[int, float]) -> dict[int, float]:
    return {number: said[number] for number in anchored if number in said}


def _target(view: View, at: str) -> Target:
    from palace_core.memory.anchors.resolving import parse, resolve

    path, symbol, lines = parse(view.code, at)
    view.code.prepare()  # learnings may have followed their code to here
    remembered = [name for source in view.sources for name in source.shelf.anchored_in(path)]
    if symbol:
        remembered = [name for name in remembered if f".{name}".endswith(f".{symbol}")]
    # Code that is gone can still be asked about, as long as some learning is about it.
    if not remembered and (symbol or not view.code.exists(path)):
        path, symbol = resolve(view.code, at)[:2]
    return Target.on_disk(view.code, Spot(path, symbol, lines))
