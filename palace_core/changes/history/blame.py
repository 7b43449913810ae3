"""The commit that wrote each line: the last to change its code. Moving or reformatting is no change."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from palace_core.changes.history.file_history import SHALLOW, FileHistory, Parent
from palace_core.changes.history.line_map import DISTINCTIVE, FileVersion, LineMap
from palace_core.git.process import GitError

_CUT_OFF = ""  # in place of a commit, for a line that is older than a shallow clone
_MOST_DONORS = 3


class Origin(NamedTuple):
    """The commit that wrote a line, and the line's path and number in that commit."""

    commit: str
    path: str
    line: int


Blame = dict[int, list[Origin]]
"""The origins of each line. A line that a formatter joined has several, and an unknown one has none."""

_Place = tuple[str | None, str]
"""A commit that changed a file, and the file's path there."""


def blame(history: FileHistory, path: str, lines: Iterable[int], commit: str | None = None) -> Blame:
    """Returns the origins of some lines of a file, on disk or at a commit.

    Lines that are not committed have none. Nor have those whose history is missing, which `history` notes.
    """
    found: Blame = {line: [] for line in lines}
    try:
        version = history.version(commit, path)
        wanted = [line for line in found if version and 0 < line <= len(version.keys)]
        if not wanted:
            return found
        if commit:
            starts = {(history.last_change(commit, path), path): {line: {line} for line in wanted}}
        else:
            starts = {
                (earlier or "", old_path): tracked
                for (earlier, old_path), tracked in _step(history, (None, path), wanted)[0].items()
            }
    except GitError as error:
        history.note_failure(error)
        return found
    for (start, start_path), tracked in starts.items():
        for old_line, origins in _blame_committed(history, start, start_path, list(tracked)).items():
            for line in tracked[old_line]:
                found[line] += [origin for origin in origins if origin.commit != _CUT_OFF]
            if any(origin.commit == _CUT_OFF for origin in origins):
                history.gaps[SHALLOW] = None
    return found


def _kept_blame(history: FileHistory, commit: str, path: str) -> Blame:
    """Return the cached origins of a file's lines, at a commit that changed the file."""
    kept = history.code.memos.get(("blame", commit, path, history.ancestry)) or {}
    return {int(line): [Origin(*origin) for origin in origins] for line, origins in kept.items()}


def _blame_committed(history: FileHistory, commit: str, path: str, lines: list[int]) -> Blame:
    """Return the origins of some lines at a commit, by walking back through history, and cache them."""
    found: dict[int, set[Origin]] = {line: set() for line in lines}
    pending: dict[tuple[str, str], dict[int, set[int]]] = {(commit, path): {line: {line} for line in lines}}
    failed: set[int] = set()
    while pending:
        place = next(iter(pending))
        tracked = pending.pop(place)
        kept = _kept_blame(history, *place)
        origins = {line: kept[line] for line in tracked if line in kept}
        if unknown := [line for line in tracked if line not in kept]:
            try:
                earlier, written = _step(history, place, unknown)
            except GitError as error:
                history.note_failure(error)
                failed.update(*(tracked[line] for line in unknown))
                earlier, written = {}, []
            author = _CUT_OFF if history.is_cut_off(place[0]) else place[0]
            origins |= {line: [Origin(author, place[1], line)] for line in written}
            for (old_commit, old_path), old_lines in earlier.items():
                waiting = pending.setdefault((old_commit or "", old_path), {})
                for old_line, later in old_lines.items():
                    waiting.setdefault(old_line, set()).update(*map(tracked.__getitem__, later))
        for line, its_origins in origins.items():
            for first_line in tracked[line]:
                found[first_line].update(its_origins)
    complete = {line: sorted(origins) for line, origins in found.items() if line not in failed}
    kept = _kept_blame(history, commit, path)
    if not complete.keys() <= kept.keys():
        history.code.memos.put(("blame", commit, path, history.ancestry), kept | complete)
    return complete


def _step(
    history: FileHistory, place: _Place, lines: list[int]
) -> tuple[dict[_Place, dict[int, set[int]]], list[int]]:
    """Returns where these lines were before a commit, and the lines that the commit wrote.

    Each earlier line comes with the lines that it became.
    """
    commit, path = place
    version, parents = history.version(commit, path), history.parents(commit, path)
    earlier: dict[_Place, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    if version is None:
        return earlier, lines
    line_map = None
    for parent in parents:
        if lines and parent.path and (old := history.version(parent.changed_in, parent.path)):
            line_map = LineMap(version, old)
            for line in lines:
                for old_line in line_map.find(line):
                    earlier[parent.changed_in, parent.path][old_line].add(line)
            lines = [line for line in lines if not line_map.find(line)]
    if lines and len(parents) == 1:
        moved = moved_lines(history, place, parents[0], line_map, lines)
        for line, (donor, old_lines) in moved.items():
            for old_line in old_lines:
                earlier[history.last_change(parents[0].commit, donor), donor][old_line].add(line)
        lines = [line for line in lines if line not in moved]
    return earlier, lines


def moved_lines(
    history: FileHistory, place: _Place, parent: Parent, line_map: LineMap | None, lines: list[int]
) -> dict[int, tuple[str, range]]:
    """Returns the old file and lines of those new lines that a commit moved here from another file.

    `line_map` leads to the file's own earlier version. Each whole stretch of new lines is looked for, so that
    the answer for a line does not depend on which others are asked about.
    """
    commit, path = place
    version = history.version(commit, path)
    moved: dict[int, tuple[str, range]] = {}
    wanted = set(lines)
    while version and wanted:
        first = min(wanted)
        stretch = line_map.lost_around(first) if line_map else list(range(1, len(version.keys) + 1))
        keys = [version.keys[line - 1] for line in stretch]
        asked, wanted = wanted.intersection(stretch), wanted.difference(stretch, [first])
        if sum(map(len, keys)) < 2 * DISTINCTIVE:
            continue
        excerpt = FileVersion(b"\n".join([*keys, b""]))
        for donor in history.donors(parent.commit, commit, path, keys)[:_MOST_DONORS]:
            if old := history.version(parent.commit, donor):
                to_donor, left = LineMap(excerpt, old), history.version(commit, donor)
                to_rest = left and LineMap(old, left)
                for position, line in enumerate(stretch, 1):
                    old_lines = to_donor.find(position) if line in asked and line not in moved else None
                    # A line that is still in the other file was copied, or is equal by chance.
                    if old_lines and not (to_rest and to_rest.find(old_lines[0])):
                        moved[line] = donor, old_lines
    return moved
