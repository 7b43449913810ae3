"""Finding a reason by its source: a commit's id, or the `path:LINE` of a comment or passage."""

import re

from palace_core.errors import NotFoundError
from palace_core.git.objects import commit_named
from palace_core.memory.anchors.places import locate
from palace_core.reason import Reason
from palace_core.reasons.by_place import ReasonFinder, ScoredReason
from palace_core.reasons.by_words import surviving
from palace_core.reasons.comments import explaining_comments
from palace_core.reasons.passages import passage_at
from palace_core.reasons.subjects import Finder, places_of
from palace_core.record import replace
from palace_core.text import shorten


def reason_from(finder: ReasonFinder, source: str, location: str | None, find: Finder) -> Reason:
    """Returns the reason that was written at `source`. With `location`, as a reason for that code alone."""
    source = source.strip()
    is_commit = re.fullmatch(r"[0-9a-f]{4,64}", source) is not None
    if location is not None:
        found = finder.at(places_of(finder.code, location, find, line_means_symbol=False))
        found = [
            scored
            for scored in found
            if source in (scored.reason.source, (scored.reason.commit or "")[: len(source)])
        ]
    elif is_commit:
        commit = commit_named(finder.code.root, source) if finder.history else None
        found = surviving(finder, commit) if commit else []
    else:
        found = _at_line(finder, source)
    if not found:
        code = f"for {location}" if location else "for any of today's code"
        raise NotFoundError(
            f"{shorten(source, 80)} is not a reason {code}. "
            "Give a commit, or the PATH:LINE of a comment or a passage, as `palace recall` lists them."
        )
    anchors = tuple(anchor for scored in found for anchor in scored.reason.anchors)
    return replace(finder.best(found, 1)[0], anchors=anchors)


def _at_line(finder: ReasonFinder, source: str) -> list[ScoredReason]:
    path, _, lines = locate(finder.code, source)
    file = finder.code.readable_file(path) if lines else None
    if file is None or lines is None:
        return []
    if passage := passage_at(path, file.lines, lines[0]):
        return [finder.of_passage(path, passage)]
    comments = explaining_comments(file, [lines])
    return [
        finder.of_comment(file, comment)
        for comment in comments
        if comment.lines[0] <= lines[0] <= comment.lines[1]
    ]
