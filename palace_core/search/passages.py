"""Adding up the terms' BM25, passage by passage."""

from collections.abc import Collection

from palace_core.index.fulltext import file_of
from palace_core.index.reader import FileRow
from palace_core.search.postings import Found

_ENOUGH = 300  # passages; with so many that have a rare term, those with only common ones stand no chance
_TIE = 1e-6  # what each further use of a common term in the file adds


def best_by_file(found: list[Found], *, everywhere: bool) -> dict[int, float]:
    """The score of each file's best passage, for the likely files or else for all that have any term."""
    scores: dict[int, float] = {}
    for one in found:
        sums = {n: scores[n] + one.points[n] for n in scores.keys() & one.points.keys()}
        scores |= one.points
        scores |= sums
    common = sorted((one for one in found if one.present), key=lambda one: one.chunks)
    lead = None  # the rarest term that has too many passages to score each
    for one in common:
        if everywhere or one.chunks < _ENOUGH:
            scores = dict.fromkeys(one.present, 0.0) | scores
        elif lead:
            scores = dict.fromkeys(lead.present & one.present, 0.0) | scores
        elif len(scores) < _ENOUGH:
            lead = one
    for one in common:
        usual = one.usual
        for chunk_id in one.present.intersection(scores):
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
    """The same for these files. One that was not likely counts as having a single common term."""
    scores: dict[int, float] = {}
    for one in sorted((one for one in found if one.present), key=lambda one: one.usual):
        scores |= dict.fromkeys(one.files.keys() & ids, one.usual)
    return scores | {n: best[n] for n in best.keys() & ids}


def passages_in(found: list[Found], file: FileRow, count: int) -> list[tuple[int, float]]:
    """The ids and scores of a file's best passages, best first."""
    ids = file.chunk_ids
    scores: dict[int, float] = {}
    for one in found:
        if file.id in one.files:
            for n in one.present.intersection(ids) if one.present else ():
                scores[n] = scores.get(n, 0.0) + one.usual
            for n in filter(one.points.__contains__, ids) if one.points else ():
                scores[n] = scores.get(n, 0.0) + one.points[n]
    return [(n, scores[n]) for n in sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:count]]
