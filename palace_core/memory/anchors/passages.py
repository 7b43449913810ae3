"""Finding an anchored block or range of lines in a file, whether or not it has changed."""

from collections.abc import Iterator
from typing import NamedTuple

from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.changes.similarity import likeness
from palace_core.changes.trees import Tree
from palace_core.memory.anchors.landmarks import nearest_passage, occurrences, respellings
from palace_core.memory.anchors.surroundings import (
    Frame,
    count_equal,
    line_hash,
    lines_above,
    lines_below,
)
from palace_core.memory.storage.documents import Version, Versions

_STILL_ALIKE = 0.4
_ALIKE_ANYWHERE = 0.6  # for a block that kept neither its first line nor a neighbour
_VERSIONS_COMPARED = 3
_GROWTH = 20  # lines that a range may gain, besides doubling


class AnchoredPassage(NamedTuple):
    lines: Lines
    unchanged: bool
    renested: bool = False
    """Its text is the same, but it stands under other lines, or inside a comment."""


def find_passage(code: Tree, file: ParsedFile, versions: Versions) -> AnchoredPassage | None:
    """Returns where an anchored passage is in this file, or None. The answer is cached."""
    kept = code.memos.remember(
        ("passage", file.source.sha256, file.source.language, versions),
        lambda: _find(code, file, versions) or (),
    )
    if not kept:
        return None
    (first, last), unchanged, renested = kept
    return AnchoredPassage((first, last), unchanged, renested)


def frame_of(code: Tree, file: ParsedFile, lines: Lines) -> Frame:
    """Returns the surroundings to store with these lines."""
    frame = Frame.of(file, lines)
    others = [copy for copy in _copies(code, file, file.text(*lines)) if copy != lines]
    rival = max((frame.agreement(Frame.of(file, other)) for other in others), default=0)
    return frame._replace(copies=len(others) + 1, rival=rival)


def _find(code: Tree, file: ParsedFile, versions: Versions) -> AnchoredPassage | None:
    found = []
    for age, version in enumerate(version for version in reversed(versions) if version.text):
        copies = _copies(code, file, version.text)
        lines = _own_copy(file, version, copies)
        if lines and version.extent == "block":
            lines = _whole_block(code, file, lines)
        intact = lines is not None
        if not lines and age < _VERSIONS_COMPARED:
            lines = _edited(code, file, version, copies)
        if not lines:
            continue
        text, frame = file.text(*lines), Frame.stored_in(version)
        same = code.parser.same(file.source.language, version.text, text)
        renested = same and frame is not None and frame.nesting != Frame.of(file, lines).nesting
        if same and not renested:
            return AnchoredPassage(lines, True)
        found.append(((intact, likeness(version.text, text), -age), AnchoredPassage(lines, False, renested)))
    return max(found)[1] if found else None


def _copies(code: Tree, file: ParsedFile, text: str) -> list[Lines]:
    """Returns every place in the file that has this code, formatting aside."""
    found = [(first, first + text.count("\n")) for first in occurrences(file, text)]
    for lines in respellings(file, text):
        if not _overlaps(lines, found) and code.parser.same(file.source.language, text, file.text(*lines)):
            found.append(lines)
    return found


def _own_copy(file: ParsedFile, version: Version, copies: list[Lines]) -> Lines | None:
    """Return which of a passage's copies is the anchored one, or None if the anchored copy is gone."""
    frame = Frame.stored_in(version)
    if frame is None or not copies:
        return min(copies, key=lambda copy: _distance(copy, version), default=None)
    gap = _gap(file, version, frame)
    if gap and not _overlaps(gap, copies) and likeness(version.text, file.text(*gap)) >= _STILL_ALIKE:
        return None  # it was edited in its place, and the old text stands somewhere else
    agreement, _, best = max(
        (frame.agreement(Frame.of(file, copy)), -_distance(copy, version), copy) for copy in copies
    )
    return best if len(copies) >= frame.copies or agreement > frame.rival else None


def _whole_block(code: Tree, file: ParsedFile, lines: Lines) -> Lines:
    """Widen a range of lines to the whole statements or blocks that it touches."""
    blocks = code.parser.blocks(file)[lines[0] - 1 : lines[1]]
    if not blocks or lines in blocks:
        return lines
    return min(blocks[0][0], lines[0]), max(blocks[0][1], blocks[-1][1])


def _edited(code: Tree, file: ParsedFile, version: Version, copies: list[Lines]) -> Lines | None:
    """Return the lines that an edited passage has most likely become, or None. `copies` are ruled out."""
    frame = Frame.stored_in(version)
    if frame and version.extent == "block":
        scored = list(_likely_blocks(code, file, version, frame, copies))
        return max(scored)[-1] if scored else None
    gap = frame and _gap(file, version, frame)
    if gap and not _overlaps(gap, copies):
        return _aligned(file, version.text, gap) or (gap if gap[0] <= gap[1] else None)
    alike, first, last = nearest_passage(file, version.text, version.line or 1, copies)
    if alike < _STILL_ALIKE:
        return None
    if not frame:  # an older release's paragraph
        return first, last
    size = last - first + 1
    lines = _aligned(file, version.text, (max(1, first - size), min(len(file.lines), last + size)))
    return lines if lines and not _overlaps(lines, copies) else (first, last)


def _likely_blocks(
    code: Tree, file: ParsedFile, version: Version, frame: Frame, copies: list[Lines]
) -> Iterator[tuple[float, int, Lines]]:
    own = _hashes(version.text)
    for block in set(code.parser.blocks(file)).difference(copies):
        text = file.text(*block)
        alike, hashes = likeness(version.text, text), _hashes(text)
        if not alike or not hashes or not own:
            continue
        same_start = hashes[0] == own[0]
        was_beside_it = hashes[0] == frame.below[0] or own[-1] != hashes[-1] == frame.above[0]
        if was_beside_it and not same_start:
            continue
        neighbours = (lines_above(file, block[0])[0] == frame.above[0]) + (
            lines_below(file, block[1])[0] == frame.below[0]
        )
        signs = same_start + neighbours
        if signs > 1 or alike >= (_STILL_ALIKE if signs else _ALIKE_ANYWHERE):
            yield alike + signs / 4, -_distance(block, version), block


def _gap(file: ParsedFile, version: Version, frame: Frame) -> Lines | None:
    """Return the range, maybe empty, between the passage's old neighbouring lines; None if not found."""
    edge = frame.above[0] == lines_above(file, 1)[0]
    starts = (
        [1] if edge else [at for at, line in enumerate(file.lines, 2) if line_hash(line) == frame.above[0]]
    )
    ranked = sorted((count_equal(frame.above, lines_above(file, first)), first) for first in starts)
    if not ranked or (len(ranked) > 1 and ranked[-1][0] == ranked[-2][0]):
        return None
    first, size = ranked[-1][1], version.text.count("\n") + 1
    ends = [
        (count_equal(frame.below, below), -abs(last - first - size), last)
        for last in range(first - 1, min(first + 2 * size + _GROWTH, len(file.lines)) + 1)
        if last == len(file.lines) or line_hash(file.lines[last])
        if (below := lines_below(file, last))[0] == frame.below[0]
    ]
    if not ends:
        return None
    filled = [at for at in range(first, max(ends)[-1] + 1) if file.lines[at - 1].strip()]
    has_words = any(line_hash(file.lines[at - 1]) for at in filled)
    return (filled[0], filled[-1]) if has_words else (first, first - 1)


def _aligned(file: ParsedFile, text: str, within: Lines) -> Lines | None:
    """Returns the part of `within` that lines up with `text`, going by the lines that they share."""
    from difflib import SequenceMatcher

    first, last = within
    old, new = (
        [line.strip() for line in lines] for lines in (text.split("\n"), file.lines[first - 1 : last])
    )
    matches = SequenceMatcher(None, old, new).get_matching_blocks()
    runs = [run for run in matches if any(map(line_hash, old[run.a : run.a + run.size]))]
    if not runs:
        return None
    return max(first, first + runs[0].b - runs[0].a), min(
        last, first + runs[-1].b + len(old) - runs[-1].a - 1
    )


def _hashes(text: str) -> list[str]:
    return list(filter(None, map(line_hash, text.split("\n"))))


def _overlaps(lines: Lines, others: list[Lines]) -> bool:
    return any(first <= lines[1] and lines[0] <= last for first, last in others)


def _distance(lines: Lines, version: Version) -> int:
    return abs(lines[0] - (version.line or 1))
