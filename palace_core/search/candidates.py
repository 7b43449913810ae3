"""Gathering the evidence for a query, and choosing the files that are worth scoring.

Ids depend on the order in which files were indexed, so every cut here settles its ties by path.
"""

import heapq
import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from palace_core.index.reader import FileRow, Reader
from palace_core.index.schema import CHUNK_BITS
from palace_core.index.terms import key_of
from palace_core.search.corpus import Corpus
from palace_core.search.postings import Found, files_with, find
from palace_core.search.query import Query

_SATURATION = 1.2  # BM25's k1. Passages are of much the same length, so there is no b.
_POOL = 1000  # files by their best passages, out of which the next two numbers are drawn
_OWN_SOURCE = 70
_OTHERS = 40
_BY_PATH = 40
_BY_NAME = 40
_PASSAGES = 4
_MOST_RUNS = 14


class Evidence(NamedTuple):
    corpus: Corpus
    found: list[Found]
    files: list[FileRow]
    reserves: list[FileRow]  # further files, only to fill a long list
    passages: dict[int, list[tuple[float, int]]]  # BM25 and chunk id by file, best first
    phrase: set[int]  # the files that have the whole query, word for word
    runs: list[set[int]]  # for each three words in a row, the files that have them so
    defining: dict[str, set[int]]  # files by the key of a name in the query


def gather(
    reader: Reader, corpus: Corpus, query: Query, allowed: frozenset[int] | None, wanted: int
) -> Evidence:
    """`allowed` are the files that pass the filters, and `wanted` is how many hits will be shown."""
    found = find(reader, corpus, query.terms)
    scores: dict[int, float] = {}
    for one in found:
        weight = one.weight
        for chunk_id, count in one.counts.items():
            scores[chunk_id] = scores.get(chunk_id, 0.0) + weight * count / (count + _SATURATION)
    best: dict[int, float] = {}
    for chunk_id, score in scores.items():
        if score > best.get(chunk_id >> CHUNK_BITS, 0.0):
            best[chunk_id >> CHUNK_BITS] = score
    by_path: dict[int, float] = {}
    for one in found:
        for file_id in one.paths:
            by_path[file_id] = by_path.get(file_id, 0.0) + one.weight * one.path_rarity

    keys = dict.fromkeys([query.key, *map(key_of, (*query.qualifier[1:], *query.names))])
    defining = {key: set(reader.defining(key)) for key in keys if 0 < len(key) < 200}
    runs = _runs(reader, query, found)
    phrase = (
        files_with(reader, query.sequence) if len(query.text.split()) >= 3 and all(runs) and runs else set()
    )

    def leaders(
        merits: Mapping[int, float], count: int, among: Iterable[int] | None = None
    ) -> list[tuple[int, bool]]:
        ids = merits if among is None else among
        return _leaders(
            reader, {n: merits.get(n, 0.0) for n in ids if allowed is None or n in allowed}, count
        )

    pool = leaders(best, max(_POOL, wanted + 1))
    chosen = set([file_id for file_id, own in pool if own][:_OWN_SOURCE])
    chosen.update([file_id for file_id, own in pool if not own][:_OTHERS])
    for group in (
        leaders(by_path, 5 * _BY_PATH),
        *(leaders(best, 5 * _BY_NAME, ids) for ids in (phrase, *defining.values())),
    ):
        chosen.update(file_id for file_id, _ in group[: _BY_NAME // 2])
        chosen.update([file_id for file_id, own in group if own][:_BY_NAME])

    reserves = [file_id for file_id, _ in pool if file_id not in chosen][: max(0, wanted + 1 - len(chosen))]
    kept = chosen.union(reserves)
    passages: dict[int, list[tuple[float, int]]] = {}
    for chunk_id in [chunk_id for chunk_id in scores if chunk_id >> CHUNK_BITS in kept]:
        passages.setdefault(chunk_id >> CHUNK_BITS, []).append((-scores[chunk_id], chunk_id))
    passages = {
        n: [(-score, chunk_id) for score, chunk_id in sorted(all_of)[:_PASSAGES]]
        for n, all_of in passages.items()
    }
    return Evidence(
        corpus, found, reader.files(chosen), reader.files(reserves), passages, phrase, runs, defining
    )


def _leaders(reader: Reader, merits: Mapping[int, float], count: int) -> list[tuple[int, bool]]:
    """The best files in order, and whether each is the project's own source."""
    if not merits:
        return []
    floor = heapq.nlargest(count, merits.values())[-1] if len(merits) > count else 0.0
    ids = json.dumps([file_id for file_id, merit in merits.items() if merit >= floor])
    rows = reader.rows(
        "SELECT files.id, own_source, files.path FROM json_each(?) CROSS JOIN files ON files.id = value", ids
    )
    rows.sort(key=lambda row: (-merits[row[0]], row[2].count("/"), row[2]))
    return [row[:2] for row in rows[:count]]


def _runs(reader: Reader, query: Query, found: list[Found]) -> list[set[int]]:
    """A pasted message has values filled in, so its pieces are looked for as well as the whole."""
    absent = {one.term.stem for one in found if not one.chunks}
    runs = [query.sequence[start : start + 3] for start in range(min(_MOST_RUNS, len(query.sequence) - 2))]
    return [files_with(reader, run) if absent.isdisjoint(run) else set() for run in runs]
