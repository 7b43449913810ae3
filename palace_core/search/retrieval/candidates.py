"""Gathering the evidence for a query, and choosing the files that are worth scoring.

Ids depend on the order in which files were indexed, so every cut here settles its ties by path.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import compress, repeat
from typing import NamedTuple

from palace_core.index.fulltext import file_of
from palace_core.index.kinds import CONFIG, INTERFACE, SCHEMA
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of
from palace_core.search.query import Query
from palace_core.search.retrieval.bm25 import best_by_file, best_of, by_file, by_synonyms
from palace_core.search.retrieval.citations import Citation
from palace_core.search.retrieval.corpus import Corpus
from palace_core.search.retrieval.postings import Alike, Counted, Found, find_alike, find_telling
from palace_core.syntax.languages import language_of
from palace_core.workspace.roles import CHANGELOG, DOCS

# How many files to take, of the project's own source and of the rest, for each kind of reason.
_BY_TEXT = (45, 20)
_BY_PATH = (25, 10)
_BY_NAME = (25, 10)
_BY_KIND = (10, 12)
_SOUGHT_KINDS = (CONFIG, SCHEMA, INTERFACE, DOCS)
_MOST_RUNS = 14
_CHANGELOG = ("changelog", "releas", "note")  # the stems that only ask for one
_LARGE = 100_000  # chunks; past this, a run of nothing but common words is too slow to look for

_Reason = tuple[Collection[int], Mapping[int, float], tuple[int, int]]  # files, their merits, how many


class Evidence(NamedTuple):
    corpus: Corpus
    found: list[Found]  # of a short query, or of a report's title
    in_body: list[Counted]
    alike: list[Alike]
    files: list[FileRow]
    everyone: list[FileRow]  # those, and any further files that it takes to fill a long list
    passages: dict[int, float]  # the BM25 of each one's best passage
    texts: dict[int, float]  # the BM25 of each one as a whole
    synonyms: dict[int, float]  # what those would add to it
    phrase: set[int]  # the files that have the whole query, word for word
    elsewhere: set[int]  # the files that have a name which no source file has: a config key, say
    runs: list[set[int]]  # for each three words in a row, the files that have them so
    defining: dict[str, set[int]]  # files by the key of a name in the query
    quoting: list[set[int]]  # as `runs`, for the errors that a report quotes
    cited: list[Citation]
    changelogs: set[int]  # if the query asks for nothing else


def gather(
    reader: Reader,
    corpus: Corpus,
    query: Query,
    found: list[Found],
    cited: list[Citation],
    allowed: frozenset[int] | None,
    wanted: int,
) -> Evidence:
    """Choose candidate files among `allowed` (None for all), and return them with their evidence."""
    in_body = find_telling(reader, corpus, query.body.terms) if query.body else []
    alike = [] if query.body or query.single else find_alike(reader, corpus, found)
    every: list[Found | Counted] = [*found, *in_body]
    passages = best_by_file(found, everywhere=allowed is not None)
    texts = by_file(every, corpus, None if in_body else passages.keys())
    gains = by_synonyms(alike, corpus)
    merits = _merits(texts, gains, passages)
    if allowed is not None:
        merits = {file_id: merits[file_id] for file_id in allowed.intersection(merits)}
    defining = _defining(reader, query)
    runs = _runs(reader, corpus, query, found)
    quoting = _quoting(reader, query)
    phrase = _phrase(reader, query, runs)
    in_source = any(not corpus.own_source.isdisjoint(files) for files in defining.values())
    elsewhere = set() if in_source else _outside_the_source(reader, corpus, query)

    named = [_in_few(defining.values())] if query.body else defining.values()
    changelogs = _changelogs(corpus, query)
    pointed_at = {citation.file.id for citation in cited}
    singled_out = (phrase, elsewhere, _in_few(runs + quoting), changelogs, pointed_at, *named)
    by_path = _by_path(found, alike, passages)
    reasons: list[_Reason] = [
        (merits, merits, _BY_TEXT),
        (by_path, by_path, _BY_PATH),
        *((ids, merits, _BY_NAME) for ids in singled_out if ids),
        # Tests and translations could crowd these out.
        *((merits.keys() & corpus.kinds.get(kind, ()), merits, _BY_KIND) for kind in _SOUGHT_KINDS),
    ]
    chosen = _choose(reader, corpus, reasons, allowed)
    everyone = files = reader.files(chosen)
    if (lacking := wanted + 1 - len(chosen)) > 0:
        everyone = files + reader.files(_leaders(reader, merits.keys() - chosen, merits, lacking, lacking))
    ids = {file.id for file in everyone}
    return Evidence(
        corpus=corpus,
        found=found,
        in_body=in_body,
        alike=alike,
        files=files,
        everyone=everyone,
        passages=best_of(found, passages, ids),
        texts={n: texts[n] for n in ids & texts.keys()} | by_file(every, corpus, ids.difference(texts)),
        synonyms={n: gains[n] for n in ids & gains.keys()},
        phrase=phrase,
        elsewhere=elsewhere,
        runs=runs,
        defining=defining,
        quoting=quoting,
        cited=[citation for citation in cited if citation.file.id in ids],
        changelogs=changelogs,
    )


def _merits(texts: dict[int, float], gains: dict[int, float], passages: dict[int, float]) -> dict[int, float]:
    """Return a rough score for each file, from its whole-text score, synonyms and best passage."""
    texts = texts | {n: texts.get(n, 0.0) + gain for n, gain in gains.items()}
    best_text, best_passage = max(texts.values(), default=0) or 1.0, max(passages.values(), default=1.0)
    return {n: score / best_text + passages.get(n, 0.0) / best_passage for n, score in texts.items()}


def _by_path(found: list[Found], alike: list[Alike], passages: dict[int, float]) -> dict[int, float]:
    gains = [(match, match.weight) for match in found]
    gains += [(other, typed.weight / 2) for typed, synonyms in alike for other in synonyms]
    scores: dict[int, float] = {}
    for match, weight in gains:
        for file_id in match.paths:
            # Its text settles near ties.
            scores[file_id] = (
                scores.get(file_id) or passages.get(file_id, 0.0) / 4
            ) + weight * match.path_rarity
    return scores


def _choose(
    reader: Reader, corpus: Corpus, reasons: list[_Reason], allowed: frozenset[int] | None
) -> set[int]:
    chosen: set[int] = set()
    for ids, merits, (own, others) in reasons:
        passing = set(ids) if allowed is None else allowed.intersection(ids)
        for group, count in ((passing & corpus.own_source, own), (passing - corpus.own_source, others)):
            chosen.update(_leaders(reader, group, merits, count, count // 2))
    return chosen


def _defining(reader: Reader, query: Query) -> dict[str, set[int]]:
    names = (*query.qualifier[1:], *query.names)
    keys = dict.fromkeys([query.key, *map(key_of, names), *(query.body.names if query.body else ())])
    return {key: set(reader.defining(key)) for key in keys if 0 < len(key) < 200}


def _in_few(groups: Iterable[set[int]]) -> set[int]:
    """Return the union of those groups of files that are small enough to be distinctive."""
    return {file_id for files in groups if len(files) <= _BY_NAME[0] for file_id in files}


def _quoting(reader: Reader, query: Query) -> list[set[int]]:
    messages = query.body.messages if query.body else ()
    runs = dict.fromkeys(terms[start : start + 3] for terms in messages for start in range(len(terms) - 2))
    return [reader.fulltext.files_with(" ".join(run)) for run in list(runs)[:_MOST_RUNS]]


def _leaders(
    reader: Reader, ids: Collection[int], merits: Mapping[int, float], count: int, enough: int
) -> Collection[int]:
    """Return the `count` best files. If the cut splits a tie, drop the tied ones when `enough` remain."""
    if len(ids) <= count:
        return ids
    values = list(map(merits.get, ids, repeat(0.0)))
    floor = sorted(values)[-count]
    leaders = list(compress(ids, map(floor.__le__, values)))
    if len(leaders) == count:
        return leaders
    above = [file_id for file_id in leaders if merits.get(file_id, 0.0) > floor]
    if len(above) >= enough:
        return above
    return above + reader.shallowest(list(set(leaders).difference(above)), count - len(above))


def _changelogs(corpus: Corpus, query: Query) -> set[int]:
    """Return the ids of all changelogs if the query asks only for the changelog; otherwise none."""
    if CHANGELOG not in query.asks_for or any(
        t.stem not in _CHANGELOG for t in query.terms if not t.compound
    ):
        return set()
    return corpus.kinds.get(CHANGELOG, set())


def _outside_the_source(reader: Reader, corpus: Corpus, query: Query) -> set[int]:
    """Return the files that contain a multi-part name exactly, or none if any source file has it."""
    is_path = "/" in query.text or language_of(query.text.strip()) != "other"
    if not query.single or len(query.sequence) < 2 or is_path:
        return set()
    holders = set(
        map(file_of, reader.fulltext.chunks_containing(query.text.strip(), [" ".join(query.sequence)]))
    )
    return holders if corpus.own_source.isdisjoint(holders) else set()


def _phrase(reader: Reader, query: Query, runs: list[set[int]]) -> set[int]:
    if len(query.text.split()) < 3 or not runs or not all(runs):
        return set()
    return runs[0] if len(query.sequence) == 3 else reader.fulltext.files_with(" ".join(query.sequence))


def _runs(reader: Reader, corpus: Corpus, query: Query, found: list[Found]) -> list[set[int]]:
    """Return, for each run of three query words, the files that have it. This finds pasted messages."""
    if query.single:
        return []
    absent = {match.term.stem for match in found if not match.chunks}
    runs = [query.sequence[start : start + 3] for start in range(min(_MOST_RUNS, len(query.sequence) - 2))]
    if corpus.chunks > _LARGE or query.body:
        telling = {match.term.stem for match in found if match.files}
        runs = [run for run in runs if not telling.isdisjoint(run)]
    return [reader.fulltext.files_with(" ".join(run)) if absent.isdisjoint(run) else set() for run in runs]
