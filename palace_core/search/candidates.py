"""Gathering the evidence for a query, and choosing the files that are worth scoring.

Ids depend on the order in which files were indexed, so every cut here settles its ties by path.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from palace_core.index.languages import language_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import key_of
from palace_core.search.corpus import Corpus
from palace_core.search.postings import SATURATION, USUAL_COUNT, Found, file_of, files_with, find, quoted
from palace_core.search.query import Query

# How many files to take, of the project's own source and of the rest, for each kind of reason.
_BY_TEXT = (45, 20)
_BY_PATH = (25, 10)
_BY_NAME = (25, 10)
_ENOUGH_SEEDS = 300
_PASSAGES = 4
_MOST_RUNS = 14
_LARGE = 100_000  # chunks; past this, a run of nothing but common words is too slow to look for


class Evidence(NamedTuple):
    corpus: Corpus
    found: list[Found]
    files: list[FileRow]
    reserves: list[FileRow]  # further files, only to fill a long list
    passages: dict[int, list[tuple[float, int]]]  # BM25 and chunk id by file, best first
    phrase: set[int]  # the files that have the whole query, word for word
    elsewhere: set[int]  # the files that have a name which no source file has: a config key, say
    runs: list[set[int]]  # for each three words in a row, the files that have them so
    defining: dict[str, set[int]]  # files by the key of a name in the query


def gather(
    reader: Reader, corpus: Corpus, query: Query, allowed: frozenset[int] | None, wanted: int
) -> Evidence:
    """`allowed` are the files that pass the filters, and `wanted` is how many hits will be shown."""
    found = find(reader, corpus, query.terms, filtered=allowed is not None)
    best = _best_passages(found, allowed)
    by_path: dict[int, float] = {}
    for one in found:
        for file_id in one.paths:
            so_far = by_path.get(file_id) or best.get(file_id, 0.0) / 4  # its text settles near ties
            by_path[file_id] = so_far + one.weight * one.path_rarity
    keys = dict.fromkeys([query.key, *map(key_of, (*query.qualifier[1:], *query.names))])
    defining = {key: set(reader.defining(key)) for key in keys if 0 < len(key) < 200}
    runs = _runs(reader, corpus, query, found)
    whole = len(query.text.split()) >= 3 and runs and all(runs)
    phrase = files_with(reader, query.sequence) if whole else set()
    elsewhere = set() if any(defining.values()) else _outside_the_source(reader, corpus, query)
    in_runs = {file_id for files in runs if len(files) <= _BY_NAME[0] for file_id in files}

    reasons: list[tuple[Collection[int], Mapping[int, float], tuple[int, int]]] = [
        (best, best, _BY_TEXT),
        (by_path, by_path, _BY_PATH),
        *((ids, best, _BY_NAME) for ids in (phrase, elsewhere, in_runs, *defining.values()) if ids),
    ]
    files: dict[int, FileRow] = {}
    for ids, merits, (own, others) in reasons:
        passing = set(ids) if allowed is None else allowed.intersection(ids)
        for group, count in ((passing & corpus.own_source, own), (passing - corpus.own_source, others)):
            files |= {file.id: file for file in _leaders(reader, corpus, group, merits, count)}
    reserves = _leaders(reader, corpus, best.keys() - files.keys(), best, wanted + 1 - len(files))
    passages = _passages(found, [*files.values(), *reserves])
    return Evidence(
        corpus, found, list(files.values()), reserves, passages, phrase, elsewhere, runs, defining
    )


def _best_passages(found: list[Found], allowed: frozenset[int] | None) -> dict[int, float]:
    """The BM25 of each file's best passage, among the passages that have one of the rarer terms."""
    scores: dict[int, float] = {}
    for one in found:
        sums = {n: scores[n] + one.points[n] for n in scores.keys() & one.points.keys()}
        scores |= one.points
        scores |= sums
    common = sorted((one for one in found if one.present), key=lambda one: one.chunks)
    for one in common:
        if len(scores) < _ENOUGH_SEEDS or allowed is not None:
            scores = dict.fromkeys(one.present, 0.0) | scores
    for one in common:
        points = one.weight * USUAL_COUNT / (USUAL_COUNT + SATURATION)
        for chunk_id in one.present.intersection(scores):
            scores[chunk_id] += points
    rising = sorted(scores, key=scores.__getitem__)
    best = dict(zip(map(file_of, rising), map(scores.__getitem__, rising), strict=True))
    if common and not any(one.counts for one in found):  # passages then tie, so let their number decide
        best = {n: score + common[0].files.get(n, 0.0) / 1e4 for n, score in best.items()}
    return best if allowed is None else {file_id: best[file_id] for file_id in allowed.intersection(best)}


def _passages(found: list[Found], files: list[FileRow]) -> dict[int, list[tuple[float, int]]]:
    passages = {}
    for file in files:
        first = file.id * CHUNK_IDS
        chunk_ids = {*range(first, first + file.chunk_count)}
        scores: dict[int, float] = {}
        for one in found:
            if file.id in one.files:
                for chunk_id in (one.present & chunk_ids) | (one.counts.keys() & chunk_ids):
                    count = one.counts.get(chunk_id, 0.0) + USUAL_COUNT * (chunk_id in one.present)
                    scores[chunk_id] = scores.get(chunk_id, 0.0) + one.weight * count / (count + SATURATION)
        if scores:
            falling = sorted(sorted(scores), key=scores.__getitem__, reverse=True)
            passages[file.id] = [(scores[chunk_id], chunk_id) for chunk_id in falling[:_PASSAGES]]
    return passages


def _leaders(
    reader: Reader, corpus: Corpus, ids: Collection[int], merits: Mapping[int, float], count: int
) -> list[FileRow]:
    """The `count` files of most merit."""
    if count <= 0 or not ids:
        return []
    if len(ids) > count:
        floor = sorted([merits.get(file_id, 0.0) for file_id in ids])[-count]
        ids = [file_id for file_id in ids if merits.get(file_id, 0.0) >= floor]
    files = corpus.rows_of(reader, ids)
    files.sort(key=lambda file: (-merits.get(file.id, 0.0), file.path.count("/"), file.path))
    return files[:count]


def _outside_the_source(reader: Reader, corpus: Corpus, query: Query) -> set[int]:
    """The files that have a name of several parts to the letter, provided that no source file does."""
    is_path = "/" in query.text or language_of(query.text.strip()) != "other"
    if not query.single or len(query.sequence) < 2 or is_path:
        return set()
    sql = "SELECT id FROM chunks WHERE id IN (SELECT rowid FROM chunks_fts(?)) AND instr(content, ?)"
    rows = reader.rows(sql, quoted(" ".join(query.sequence)), query.text.strip())
    holders = {file_of(chunk_id) for (chunk_id,) in rows}
    return holders if corpus.own_source.isdisjoint(holders) else set()


def _runs(reader: Reader, corpus: Corpus, query: Query, found: list[Found]) -> list[set[int]]:
    """A pasted message has values filled in, so its pieces are looked for as well as the whole."""
    if query.single:
        return []
    absent = {one.term.stem for one in found if not one.chunks}
    runs = [query.sequence[start : start + 3] for start in range(min(_MOST_RUNS, len(query.sequence) - 2))]
    if corpus.chunks > _LARGE:
        telling = {one.term.stem for one in found if one.files}
        runs = [run for run in runs if not telling.isdisjoint(run)]
    return [files_with(reader, run) if absent.isdisjoint(run) else set() for run in runs]
