"""Gathering the evidence for a query, and choosing the files that are worth scoring.

Ids depend on the order in which files were indexed, so every cut here settles its ties by path.
"""

from collections.abc import Collection, Mapping
from itertools import compress, repeat
from typing import NamedTuple

from palace_core.index.fulltext import file_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import key_of
from palace_core.search.corpus import Corpus
from palace_core.search.passages import best_by_file, best_of
from palace_core.search.postings import Found
from palace_core.search.query import Query
from palace_core.syntax.languages import PROSE, language_of
from palace_core.workspace.roles import CHANGELOG, roles_of

# How many files to take, of the project's own source and of the rest, for each kind of reason.
_BY_TEXT = (45, 20)
_BY_PATH = (25, 10)
_BY_NAME = (25, 10)
_MOST_RUNS = 14
_CHANGELOG = ("changelog", "releas", "note")  # the stems that only ask for one
_LARGE = 100_000  # chunks; past this, a run of nothing but common words is too slow to look for


class Evidence(NamedTuple):
    corpus: Corpus
    found: list[Found]
    files: list[FileRow]
    everyone: list[FileRow]  # those, and any further files that it takes to fill a long list
    passages: dict[int, float]  # the BM25 of each one's best passage
    phrase: set[int]  # the files that have the whole query, word for word
    elsewhere: set[int]  # the files that have a name which no source file has: a config key, say
    runs: list[set[int]]  # for each three words in a row, the files that have them so
    defining: dict[str, set[int]]  # files by the key of a name in the query


def gather(
    reader: Reader,
    corpus: Corpus,
    query: Query,
    found: list[Found],
    allowed: frozenset[int] | None,
    wanted: int,
) -> Evidence:
    """`allowed` are the files that pass the filters, and `wanted` is how many hits will be shown."""
    best = best_by_file(found, everywhere=allowed is not None)
    if allowed is not None:
        best = {file_id: best[file_id] for file_id in allowed.intersection(best)}
    by_path: dict[int, float] = {}
    for one in found:
        gain = one.weight * one.path_rarity
        for file_id in one.paths:
            # Its text settles near ties.
            by_path[file_id] = (by_path.get(file_id) or best.get(file_id, 0.0) / 4) + gain
    keys = dict.fromkeys([query.key, *map(key_of, (*query.qualifier[1:], *query.names))])
    defining = {key: set(reader.defining(key)) for key in keys if 0 < len(key) < 200}
    runs = _runs(reader, corpus, query, found)
    phrase = _phrase(reader, query, runs)
    elsewhere = set() if any(defining.values()) else _outside_the_source(reader, corpus, query)
    in_runs = {file_id for files in runs if len(files) <= _BY_NAME[0] for file_id in files}
    singled_out = (phrase, elsewhere, in_runs, _changelogs(reader, query), *defining.values())

    reasons: list[tuple[Collection[int], Mapping[int, float], tuple[int, int]]] = [
        (best, best, _BY_TEXT),
        (by_path, by_path, _BY_PATH),
        *((ids, best, _BY_NAME) for ids in singled_out if ids),
    ]
    chosen: set[int] = set()
    for ids, merits, (own, others) in reasons:
        passing = set(ids) if allowed is None else allowed.intersection(ids)
        for group, count in ((passing & corpus.own_source, own), (passing - corpus.own_source, others)):
            chosen.update(_leaders(reader, group, merits, count, count // 2))
    everyone = files = reader.files(chosen)
    if (lacking := wanted + 1 - len(chosen)) > 0:
        everyone = files + reader.files(_leaders(reader, best.keys() - chosen, best, lacking, lacking))
    passages = best_of(found, best, [file.id for file in everyone])
    return Evidence(corpus, found, files, everyone, passages, phrase, elsewhere, runs, defining)


def _leaders(
    reader: Reader, ids: Collection[int], merits: Mapping[int, float], count: int, enough: int
) -> Collection[int]:
    """The `count` files of most merit, or only `enough` rather than some of many that tie."""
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


def _changelogs(reader: Reader, query: Query) -> list[int]:
    """All of them, if the query asks for nothing more. Few have the word, in their text or their name."""
    if CHANGELOG not in query.asks_for or any(
        t.stem not in _CHANGELOG for t in query.terms if not t.compound
    ):
        return []
    return [file.id for file in reader.files() if file.language in PROSE and CHANGELOG in roles_of(file.path)]


def _outside_the_source(reader: Reader, corpus: Corpus, query: Query) -> set[int]:
    """The files that have a name of several parts to the letter, provided that no source file does."""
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
    """A pasted message has values filled in, so its pieces are looked for as well as the whole."""
    if query.single:
        return []
    absent = {one.term.stem for one in found if not one.chunks}
    runs = [query.sequence[start : start + 3] for start in range(min(_MOST_RUNS, len(query.sequence) - 2))]
    if corpus.chunks > _LARGE:
        telling = {one.term.stem for one in found if one.files}
        runs = [run for run in runs if not telling.isdisjoint(run)]
    return [reader.fulltext.files_with(" ".join(run)) if absent.isdisjoint(run) else set() for run in runs]
