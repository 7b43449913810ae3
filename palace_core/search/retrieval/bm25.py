"""Adding up the terms' BM25, for whole files and passage by passage."""

from collections.abc import Collection, Iterable, Set

from palace_core.index.fulltext import file_of
from palace_core.index.reader import FileRow
from palace_core.search.retrieval.corpus import Corpus
from palace_core.search.retrieval.postings import Alike, Counted, Found, points_in

_SATURATION = 5.0  # k1, for a whole file
_LENGTH = 0.7  # b
_ENOUGH = 300  # passages; with so many that have a rare term, those with only common ones stand no chance
_TIE = 1e-6  # what each further use of a common term in the file adds


def by_file(found: Iterable[Found | Counted], corpus: Corpus, ids: Set[int] | None) -> dict[int, float]:
    """Return the BM25 score of each whole file that has any term, among `ids` or, for None, all files."""
    sizes, slope, base = corpus.sizes, _SATURATION * _LENGTH / corpus.usual_size, _SATURATION * (1 - _LENGTH)
    scores: dict[int, float] = {}
    for match in found:
        weight, counts = match.weight, match.files
        for n in counts if ids is None else counts.keys() & ids:
            times = counts[n]
            scores[n] = scores.get(n, 0.0) + weight * times / (times + base + slope * sizes[n])
    return scores


def by_synonyms(alike: list[Alike], corpus: Corpus) -> dict[int, float]:
    """Return the score that each file would gain if its best synonym for each term counted as that term."""
    gains: dict[int, float] = {}
    for typed, synonyms in alike:
        best: dict[int, float] = {}
        for other in synonyms:
            capped = other._replace(weight=min(typed.weight, other.weight))
            for n, score in by_file([capped], corpus, None).items():
                best[n] = max(score, best.get(n, 0.0))
        own = by_file([typed], corpus, best.keys())
        for n, score in best.items():
            gains[n] = gains.get(n, 0.0) + max(0.0, score - own.get(n, 0.0))
    return gains


def best_by_file(found: list[Found], *, everywhere: bool) -> dict[int, float]:
    """The score of each file's best passage, for the likely files or else for all that have any term."""
    scores: dict[int, float] = {}
    for match in found:
        sums = {n: scores[n] + match.points[n] for n in scores.keys() & match.points.keys()}
        scores |= match.points
        scores |= sums
    common = sorted((match for match in found if match.present), key=lambda match: match.chunks)
    lead = None  # the rarest term that has too many passages to score each
    for match in common:
        if everywhere or match.chunks < _ENOUGH:
            scores = dict.fromkeys(match.present, 0.0) | scores
        elif lead:
            scores = dict.fromkeys(lead.present & match.present, 0.0) | scores
        elif len(scores) < _ENOUGH:
            lead = match
    for match in common:
        usual = match.usual
        for chunk_id in match.present.intersection(scores):
            scores[chunk_id] += usual

    best = dict.fromkeys(lead.files, lead.usual) if lead else {}
    for chunk_id, score in scores.items():
        if score > best.get(file_id := file_of(chunk_id), -1.0):
            best[file_id] = score
    for file_id, count in common[0].files.items() if common else ():  # its passages all tie
        if file_id in best:
            best[file_id] += _TIE * count
    return best


def best_of(found: list[Found], best: dict[int, float], ids: Collection[int]) -> dict[int, float]:
    """Return the best passage's score for each of `ids`: from `best`, or else that of one common term."""
    scores: dict[int, float] = {}
    for match in sorted((match for match in found if match.present), key=lambda match: match.usual):
        scores |= dict.fromkeys(match.files.keys() & ids, match.usual)
    return scores | {n: best[n] for n in best.keys() & ids}


def passages_in(found: Iterable[Found | Counted], file: FileRow, count: int) -> list[tuple[int, float]]:
    """The ids and scores of a file's best passages, best first."""
    scores: dict[int, float] = {}
    for match in found:
        for n, points in points_in(match, file).items():
            scores[n] = scores.get(n, 0.0) + points
    return [(n, scores[n]) for n in sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:count]]
