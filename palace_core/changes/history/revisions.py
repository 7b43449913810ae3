"""The commits that changed a symbol, some lines or a file, through renames, moves and reformatting.

Most commits to a file leave a given symbol alone. Comparing lines shows that, so only the others are parsed.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from palace_core.changes.history.blame import moved_lines
from palace_core.changes.history.file_history import SHALLOW, FileHistory, Parent
from palace_core.changes.history.line_map import FileVersion, LineMap
from palace_core.changes.history.symbols import earlier_symbol
from palace_core.changes.parsed_file import Lines
from palace_core.changes.similarity import words_in
from palace_core.diffs import hunks, indented_like
from palace_core.git import log
from palace_core.git.process import GitError
from palace_core.git.ranges import Range, touched
from palace_core.index.records import Symbol
from palace_core.learning import Revision
from palace_core.location import Location
from palace_core.syntax.languages import language_of
from palace_core.text import split_lines


class CodePlace(NamedTuple):
    """Some code in one version of a file. A commit of None is the working tree.

    Without `lines` it is the whole file. With a `symbol`, the lines are those of one definition.
    """

    commit: str | None
    path: str
    lines: Lines | None = None
    symbol: str | None = None

    @classmethod
    def of(cls, symbol: Symbol, commit: str | None = None) -> "CodePlace":
        return cls(commit, symbol.path, (symbol.line_start, symbol.line_end), symbol.qualified)


class CodeChange(NamedTuple):
    """One commit's change to some code. `old` is None if the commit added it."""

    new: CodePlace
    old: CodePlace | None


def revisions(history: FileHistory, places: Iterable[CodePlace], limit: int) -> tuple[Revision, ...]:
    """Returns up to `limit` commits that changed the code at these places, newest first."""
    by_commit: dict[str, list[CodeChange]] = {}
    for step in steps(history, places):
        if step.new.commit not in by_commit and len(by_commit) == limit:
            break
        by_commit.setdefault(step.new.commit or "", []).append(step)
    logged = log.describe(history.root, by_commit)
    found = []
    for commit, its_steps in by_commit.items():
        new, old = its_steps[0]
        diff = "\n".join(line for step in its_steps for line in _diff(history, step))
        change, moved_from = "modified" if old else "added", None
        if old and _label(old) != _label(new):
            names = [(place.symbol or "").rpartition(".")[2] for place in (old, new)]
            change, moved_from = "moved" if names[0] == names[1] else "renamed", _label(old)
        found.append(Revision(logged[commit].commit, new.path, diff, change, new.symbol, moved_from))
    return tuple(found)


def deleted_file_revisions(history: FileHistory, path: str, limit: int) -> tuple[Revision, ...]:
    """Return the commits of a file that is no longer on disk, from the one that took it away, if any."""
    try:
        entry = next(iter(log.touching(history.root, [path], 1)), None)
        if entry is None:
            return ()
        commit = entry.commit.id
        if history.version(commit, path):
            history.gaps[f"{path} is not on disk, and no commit has deleted it."] = None
            return revisions(history, [CodePlace(commit, path)], limit)
        parents = [parent for parent in entry.parents if history.version(parent, path)]
        if not parents:  # it was a folder, or may not be read
            return ()
        last = CodePlace(history.last_change(parents[0], path), path)
        files = touched(history.root, Range(parents[0], commit), renames=True)
        if new_path := next((file.path for file in files if file.moved_from == path), None):
            diff = _diff(history, CodeChange(CodePlace(commit, new_path), last))
            end = Revision(entry.commit, new_path, "\n".join(diff), "moved", moved_from=path)
            history.gaps[f"{path} became {new_path}, whose history has the later commits."] = None
        else:
            end = Revision(entry.commit, path, "\n".join(hunks(_lines(history, last), [], 1)), "deleted")
    except GitError as error:
        history.note_failure(error)
        return ()
    return end, *revisions(history, [last], limit - 1)


def steps(history: FileHistory, places: Iterable[CodePlace]) -> Iterator[CodeChange]:
    """Yields the committed changes to the code at these places, newest first. It reads on demand."""
    order = count()
    queue = [(-math.inf, next(order), place) for place in places]
    seen = set()
    while queue:
        place = heapq.heappop(queue)[2]
        try:
            step, earlier = _step(history, place)
            for old in earlier:
                if old.commit and old[:3] not in seen:
                    seen.add(old[:3])
                    heapq.heappush(queue, (-history.seconds(old.commit, old.path), next(order), old))
        except GitError as error:
            history.note_failure(error)
            continue
        if history.is_cut_off(place.commit):
            history.gaps[SHALLOW] = None
        elif step and place.commit:
            yield step


def _step(history: FileHistory, place: CodePlace) -> tuple[CodeChange | None, list[CodePlace]]:
    """Returns what a commit did to the code, if anything, and the earlier places to go on from."""
    version = history.version(place.commit, place.path)
    if version is None:
        return None, []
    parents = history.parents(place.commit, place.path)
    for parent in parents:
        if untouched := _untouched(history, place, version, parent):
            return None, [untouched]
    if place.symbol and (symbol := _symbol_at(history, place)):
        place = CodePlace.of(symbol, place.commit)
        olds = [_earlier_definition(history, place, symbol, parent) for parent in parents]
    else:
        olds = [_earlier_lines(history, place, version, parent, len(parents) == 1) for parent in parents]
    earlier = [old for old in olds if old]
    for old in earlier:
        if _is_same_code(history, old, place) and (_label(old) == _label(place) or len(earlier) == 1):
            is_moved = _label(old) != _label(place) and len(parents) == 1
            return CodeChange(place, old) if is_moved else None, [old]
    if len(parents) > 1 and earlier:  # a merge counts only if it wrote lines of its own
        inherited = {line.strip() for old in earlier for line in _lines(history, old)}
        if inherited.issuperset(line.strip() for line in _lines(history, place)):
            return None, earlier
    return CodeChange(place, earlier[0] if earlier else None), earlier


def _untouched(
    history: FileHistory, place: CodePlace, version: FileVersion, parent: Parent
) -> CodePlace | None:
    """Returns the code's place in a parent, if its lines and their neighbours are exactly the same there."""
    old = history.version(parent.changed_in, place.path) if parent.path == place.path else None
    if old is None or place.lines is None:
        return place._replace(commit=parent.changed_in) if old and old.text == version.text else None
    first, last = place.lines
    line_map = LineMap(version, old)
    if not (found := line_map.find(first)):
        return None
    shift = found[0] - first
    if version.lines(first, last) != old.lines(first + shift, last + shift):
        return None
    # A symbol may have lost a decorator or its last statement.
    if place.symbol and _neighbours(version, first, last) != _neighbours(old, first + shift, last + shift):
        return None
    return place._replace(commit=parent.changed_in, lines=(first + shift, last + shift))


def _neighbours(version: FileVersion, first: int, last: int) -> tuple[bytes, bytes]:
    above, below = reversed(version.keys[: first - 1]), version.keys[last:]
    return next(filter(None, above), b""), next(filter(None, below), b"")


def _symbol_at(history: FileHistory, place: CodePlace) -> Symbol | None:
    """Return the definition with a place's name that overlaps its lines most closely, or None."""
    file = history.code.at(place.commit).readable_file(place.path)
    first, last = place.lines or (0, 0)
    named = [
        symbol
        for symbol in (file.source.symbols if file else ())
        if symbol.line_start <= last and first <= symbol.line_end
        if f".{place.symbol}".endswith(f".{symbol.name}")
    ]
    return min(
        named, key=lambda symbol: abs(symbol.line_start - first) + abs(symbol.line_end - last), default=None
    )


def _earlier_definition(
    history: FileHistory, place: CodePlace, symbol: Symbol, parent: Parent
) -> CodePlace | None:
    old = earlier_symbol(history, place.commit, symbol, parent)
    if old is None:
        return None
    commit = parent.changed_in if old.path == parent.path else history.last_change(parent.commit, old.path)
    return CodePlace.of(old, commit)


def _earlier_lines(
    history: FileHistory, place: CodePlace, version: FileVersion, parent: Parent, may_have_moved: bool
) -> CodePlace | None:
    """Return the place in a parent commit from which these lines, or this file, came; None if new."""
    old = history.version(parent.changed_in, parent.path) if parent.path else None
    if place.lines is None:
        return CodePlace(parent.changed_in, parent.path) if parent.path and old else None
    lines = [line for line in range(place.lines[0], place.lines[1] + 1) if version.has_content(line)]
    line_map = LineMap(version, old) if old else None
    kept = [line for line in lines if line_map and line_map.find(line)]
    if may_have_moved and not kept:
        moved = moved_lines(history, (place.commit, place.path), parent, line_map, lines).values()
        for donor, size in Counter(donor for donor, _ in moved).most_common(1):
            if 2 * size >= len(lines):
                there = [line for other, old_lines in moved if other == donor for line in old_lines]
                return CodePlace(history.last_change(parent.commit, donor), donor, (min(there), max(there)))
    if line_map is None or parent.path is None or not lines:
        return None
    there = [old_line for line in (lines[0], *kept, lines[-1]) for old_line in line_map.replacement(line)]
    return (
        CodePlace(parent.changed_in, parent.path, (min(there), max(there)), place.symbol) if there else None
    )


def _is_same_code(history: FileHistory, old: CodePlace, new: CodePlace) -> bool:
    """Whether two versions differ only in formatting. The words of a comment count."""
    before, after = ("\n".join(_lines(history, place)) for place in (old, new))
    if words_in(before) != words_in(after):
        return False
    return history.code.parser.same(language_of(new.path, after), before, after)


def _lines(history: FileHistory, place: CodePlace) -> list[str]:
    """Returns the code at a place, with its secrets masked."""
    text = history.code.at(place.commit).texts([place.path]).get(place.path, "")
    first, last = place.lines or (1, None)
    return split_lines(text)[first - 1 : last]


def _diff(history: FileHistory, step: CodeChange) -> list[str]:
    new = _lines(history, step.new)
    old = indented_like(_lines(history, step.old), new) if step.old else []
    return hunks(old, new, step.new.lines[0] if step.new.lines else 1)


def _label(place: CodePlace) -> str:
    return str(Location(place.path, place.symbol))
