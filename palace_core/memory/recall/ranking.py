"""The best few learnings, found while judging as few as possible."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from palace_core.memory.entries import checked_limit
from palace_core.memory.judged import Judged
from palace_core.memory.recall.matching import Scores
from palace_core.memory.records import Learning, Verdict
from palace_core.memory.storage.repository import Row
from palace_core.memory.views import Source

_TRUST: dict[Verdict, float] = {
    "fresh": 1.0,
    "unanchored": 0.95,
    "unknown": 0.8,
    "drifted": 0.75,
    "orphaned": 0.4,
}
_RETIRED = 0.3
_HERE = ("shared", "local")
_SETTLED = 0.94  # of the rank that the next one could reach
_SPARE = 10  # judged beyond the limit, in the hope of a better verdict


class Candidate(NamedTuple):
    place: int
    """Of its source, among those given."""
    row: Row
    score: float


def best(
    sources: list[Source],
    scores: Scores | None,
    equal: Mapping[str, str | bool],
    weigh: Callable[[Judged, Candidate], float],
    limit: int | None,
) -> tuple[Learning, ...]:
    """By relevance, verdict and confidence. Without `scores` all are relevant.

    `weigh` gives the final relevance once the code has been looked at; 0 leaves the learning out.
    """
    checked_limit(limit)
    kept: dict[tuple[int, str], tuple[float, Judged]] = {}
    for candidate in _in_order(sources, scores, equal):
        place, row, score = candidate
        if limit and len(kept) >= limit:
            settled = (
                sum(rank >= _SETTLED * score * _belief(row.confidence) for rank, _ in kept.values()) >= limit
            )
            if settled or len(kept) >= limit + _SPARE:
                break
        source = sources[place]
        entry = source.shelf.entry(row.id)
        if entry is None or (source.origin not in _HERE and _is_said_in(sources[:place], entry.content)):
            continue
        judged = Judged(entry, source.origin, source.code)
        if weight := weigh(judged, candidate):
            rank = (
                weight
                * _belief(entry.confidence)
                * _TRUST[judged.verdict]
                * (_RETIRED if entry.retired else 1)
            )
            kept[place, row.id] = (rank, judged)
    ranked = sorted(kept.values(), key=lambda item: -round(item[0], 9))
    return tuple(judged.learning() for _, judged in ranked[:limit])


def _is_said_in(nearer: list[Source], content: str) -> bool:
    """A promoted learning is in two places. The nearer one counts, since it has the anchors."""
    return any(source.shelf.ids_saying(content) for source in nearer)


def _belief(confidence: float) -> float:
    return 0.6 + 0.4 * confidence


def _in_order(
    sources: list[Source], scores: Scores | None, equal: Mapping[str, str | bool]
) -> Iterator[Candidate]:
    """By relevance, then confidence, then the newest first."""
    tiers: dict[float, list[list[int] | None]] = {}
    if scores is None:
        tiers[1.0] = [None for _ in sources]
    for place, scored in enumerate(scores or ()):
        by_score: dict[float, list[int]] = {score: [] for score in set(scored.values())}
        for number, score in scored.items():
            by_score[score].append(number)
        for score, numbers in by_score.items():  # the last digits depend on the order of adding
            tier = tiers.setdefault(round(score, 9), [[] for _ in sources])
            tier[place] = (tier[place] or []) + numbers
    for score in sorted(tiers, reverse=True):
        shelves = [
            zip(sources[place].shelf.rows(numbers, equal), repeat(place))
            for place, numbers in enumerate(tiers[score])
            if numbers != []
        ]
        for row, place in heapq.merge(*shelves, key=lambda pair: pair[0][:2], reverse=True):
            if row.id not in sources[place].overridden:
                yield Candidate(place, row, score)
