"""Picking the best few learnings while judging as few as possible."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from palace_core.arguments import optional_count
from palace_core.learning import Learning, Verdict
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.recall.matching import Scores
from palace_core.memory.storage.repository import SortKey
from palace_core.memory.stores import Source

_TRUST: dict[Verdict, float] = {
    "fresh": 1.0,
    "unanchored": 0.95,
    "unknown": 0.8,
    "drifted": 0.75,
    "orphaned": 0.4,
}
_RETIRED = 0.3
_HERE = ("shared", "local")
_SETTLED = 0.94  # stop once enough results have this share of the next candidate's best possible rank
_SPARE = 10  # judged beyond the limit, in case one has a better verdict


class ScoredRow(NamedTuple):
    source_number: int
    row: SortKey
    score: float


def best(
    sources: list[Source],
    scores: Scores | None,
    equal: Mapping[str, str | bool],
    weigh: Callable[[Judgement, ScoredRow], float],
    limit: int | None,
) -> tuple[Learning, ...]:
    """Returns the best learnings by relevance, verdict and confidence. Without `scores` all are relevant.

    `weigh` gives the final relevance once the code has been looked at; 0 leaves the learning out.
    """
    limit = optional_count("limit", limit)
    kept: dict[tuple[int, str], tuple[float, Judgement]] = {}
    for candidate in _in_order(sources, scores, equal):
        at, row, score = candidate
        if limit and len(kept) >= limit:
            bar = _SETTLED * score * _confidence_factor(row.confidence)
            if sum(rank >= bar for rank, _ in kept.values()) >= limit or len(kept) >= limit + _SPARE:
                break
        source = sources[at]
        stored = source.repository.get(row.id)
        if stored is None or (source.origin not in _HERE and _is_said_in(sources[:at], stored.content)):
            continue
        judged = Judgement(stored, source.origin, source.code)
        if weight := weigh(judged, candidate):
            trust = _TRUST[judged.verdict] * (_RETIRED if stored.retired else 1)
            kept[at, row.id] = (weight * _confidence_factor(stored.confidence) * trust, judged)
    ranked = sorted(kept.values(), key=lambda item: -round(item[0], 9))
    return tuple(judged.learning() for _, judged in ranked[:limit])


def _is_said_in(nearer: list[Source], content: str) -> bool:
    """Whether any of the `nearer` sources has a learning with this text."""
    return any(source.repository.ids_saying(content) for source in nearer)


def _confidence_factor(confidence: float) -> float:
    return 0.6 + 0.4 * confidence


def _in_order(
    sources: list[Source], scores: Scores | None, equal: Mapping[str, str | bool]
) -> Iterator[ScoredRow]:
    """Sorts the candidates by relevance, then by confidence, then the newest first."""
    tiers: dict[float, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, scored in enumerate(scores or ()):
        for number, score in scored.items():
            tiers[round(score, 9)][at].append(number)  # the last digits depend on the order of adding
    for score, tier in sorted(tiers.items(), reverse=True) if scores else [(1.0, {})]:
        asked = tier or range(len(sources))
        rows = [zip(sources[at].repository.rows(tier.get(at), equal), repeat(at)) for at in asked]
        for row, at in heapq.merge(*rows, key=lambda pair: pair[0][:2], reverse=True):
            if row.id not in sources[at].overridden:
                yield ScoredRow(at, row, score)
