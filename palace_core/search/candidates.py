"""Gathering from the index the evidence for a query, and the files that are worth scoring."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from palace_core.index.reader import Reader
from palace_core.index.schema import CHUNK_BITS
from palace_core.index.terms import is_unspaced, key_of
from palace_core.search.lexicon import QUESTION_WORDS
from palace_core.search.query import Query, Term

_PASSAGES = 400
_POSTINGS = 30_000  # the most that BM25 is asked to score; commoner terms give way to rarer ones
_NAMES_WEIGHT = 3.0
_MOST_BY_NAME = 60


class Corpus(NamedTuple):
    files: int
    chunks: int


class Found(NamedTuple):
    """Where one term occurs."""

    term: Term
    expression: str
    chunks: int
    files: Counter[int]  # matching chunks by file; empty for a term too common to count
    idf: float


class Evidence(NamedTuple):
    corpus: Corpus
    found: list[Found]
    passages: dict[int, list[tuple[float, int]]]  # BM25 and chunk id by file, best first
    pairs: list[
        tuple[float, set[int]]
    ]  # for neighbouring terms: their weight, and the files that have them so
    runs: list[set[int]]  # for each three words in a row, the files that have them so
    defining: dict[str, set[int]]  # files by the key of a name in the query
    by_path: Counter[int]

    def file_ids(self) -> set[int]:
        defining = (files for files in self.defining.values() if len(files) <= 5 * _MOST_BY_NAME)
        return set(self.passages).union(self.by_path, *defining)


def gather(reader: Reader, corpus: Corpus, query: Query, allowed: frozenset[int] | None) -> Evidence:
    found = [_find(reader, corpus, term) for term in query.terms]
    found = [one for one in found if one.chunks or one.term.word]
    keys = dict.fromkeys([query.key, *map(key_of, (*query.names, *query.qualifier[1:]))])
    defining = {key: set(reader.defining(key)) for key in keys if 0 < len(key) < 200}
    if allowed is not None:
        defining = {key: files & allowed for key, files in defining.items()}
    return Evidence(
        corpus=corpus,
        found=found,
        passages=_passages(reader, found, allowed),
        pairs=_pairs(reader, query, found),
        runs=_runs(reader, query, found),
        defining=defining,
        by_path=_by_path(reader, found, allowed),
    )


def quoted(term: str) -> str:
    """A term as an FTS5 string. One character of a spaceless script matches the pairs that it starts."""
    return '"' + term.replace('"', '""') + ('"*' if len(term) == 1 and is_unspaced(term) else '"')


def _find(reader: Reader, corpus: Corpus, term: Term) -> Found:
    expression = " OR ".join(map(quoted, (term.stem, *term.forms)))
    sql = f"SELECT json_group_array(id) FROM (SELECT rowid >> {CHUNK_BITS} AS id FROM chunks_fts(?) LIMIT ?)"
    ids = json.loads(reader.rows(sql, expression, _POSTINGS + 1)[0][0])
    if len(ids) > _POSTINGS:
        return Found(term, expression, len(ids), Counter(), _idf(corpus.files, corpus.files // 3))
    files = Counter(ids)
    return Found(term, expression, len(ids), files, _idf(corpus.files, len(files)))


def _idf(files: int, having: int) -> float:
    return math.log(1 + (files + 1) / (having + 0.5))


def _passages(
    reader: Reader, found: list[Found], allowed: frozenset[int] | None
) -> dict[int, list[tuple[float, int]]]:
    chosen: list[str] = []
    postings = 0
    for one in sorted((one for one in found if one.chunks), key=lambda one: (one.chunks, one.term.stem)):
        postings += one.chunks
        if postings > _POSTINGS and chosen and (allowed is None or postings > 5 * _POSTINGS):
            break
        chosen.append(one.expression)
    if not chosen:
        return {}
    among = "" if allowed is None else f"WHERE rowid >> {CHUNK_BITS} IN (SELECT value FROM json_each(?2))"
    scored = (
        f"SELECT -bm25(chunks_fts, 1.0, {_NAMES_WEIGHT}) AS score, rowid AS id FROM chunks_fts(?1) {among}"
    )
    # Ids depend on the order in which files were indexed, so a tie at the cut has to go by path.
    sql = f"""
        WITH scored AS MATERIALIZED ({scored})
        SELECT score, scored.id FROM scored CROSS JOIN files ON files.id = scored.id >> {CHUNK_BITS}
        WHERE score >= coalesce((SELECT score FROM scored ORDER BY score DESC LIMIT 1 OFFSET ?3), 0)
        ORDER BY score DESC, path, scored.id LIMIT ?3"""
    values = (" OR ".join(chosen), json.dumps(list(allowed or ())), _PASSAGES)
    passages: dict[int, list[tuple[float, int]]] = {}
    for score, chunk_id in reader.rows(sql, *values):
        passages.setdefault(chunk_id >> CHUNK_BITS, []).append((score, chunk_id))
    return passages


def _files_with(reader: Reader, phrase: Iterable[str]) -> set[int]:
    sql = f"SELECT json_group_array(rowid >> {CHUNK_BITS}) FROM chunks_fts(?)"
    return set(json.loads(reader.rows(sql, quoted(" ".join(phrase)))[0][0]))


def _pairs(reader: Reader, query: Query, found: list[Found]) -> list[tuple[float, set[int]]]:
    simple = [one for one in found if not one.term.compound][:12]
    return [
        (left.idf + right.idf, _files_with(reader, (left.term.stem, right.term.stem)))
        for left, right in pairwise(simple)
        if left.files and right.files
    ]


def _runs(reader: Reader, query: Query, found: list[Found]) -> list[set[int]]:
    counted = {one.term.stem for one in found if one.files} - QUESTION_WORDS
    runs = [query.sequence[start : start + 3] for start in range(min(14, len(query.sequence) - 2))]
    return [_files_with(reader, run) if counted.intersection(run) else set() for run in runs]


def _by_path(reader: Reader, found: list[Found], allowed: frozenset[int] | None) -> Counter[int]:
    """The files whose paths hold the query's rarest words."""
    weights: Counter[int] = Counter()
    for one in found:
        sql = "SELECT rowid FROM files_fts(?) LIMIT 2001"
        ids = [file_id for (file_id,) in reader.rows(sql, f"path: ({one.expression})")]
        if len(ids) <= 2000:
            weight = round(100 * one.idf / math.log(2 + len(ids)))
            weights.update({file_id: weight for file_id in ids if allowed is None or file_id in allowed})
    if len(weights) <= _MOST_BY_NAME:
        return weights
    cut = weights.most_common(_MOST_BY_NAME)[-1][1]
    files = reader.files(file_id for file_id, weight in weights.items() if weight >= cut)
    best = sorted(files, key=lambda file: (-weights[file.id], file.path.count("/"), file.path))
    return Counter({file.id: weights[file.id] for file in best[:_MOST_BY_NAME]})
