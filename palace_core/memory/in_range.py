"""Which learnings a range of history put in doubt, and which were in doubt before it."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from palace_core import clock, jsonc
from palace_core.changes.trees import Tree
from palace_core.git.absent import left_out
from palace_core.git.objects import committed_at, is_ancestor, paths_at, read_blobs
from palace_core.git.ranges import Range
from palace_core.learning import IN_DOUBT, SHARED_FOLDER, Learning
from palace_core.memory.anchors.history import explained
from palace_core.memory.anchors.judgement import Judgement
from palace_core.memory.storage.documents import Constant, StoredLearning, Version
from palace_core.memory.storage.shared_files import parsed
from palace_core.memory.stores import Stores
from palace_core.paths import upward
from palace_core.text import plural


class Doubts(NamedTuple):
    new: tuple[Learning, ...]
    earlier: tuple[Learning, ...]
    notes: list[str]


class RangeStart:
    """Tells whether a learning that is in doubt at the end of a range already was at its start."""

    def __init__(self, stores: Stores, today: Tree, span: Range) -> None:
        self._root = stores.root
        self._today = today
        self._span = span
        self._code = today.at(span.base)
        self._shared = {stored.id: stored for stored in _shared_at(stores.root, span.base)}
        self._began = clock.iso(committed_at(stores.root, span.base))

    def was_in_doubt(self, judged: Judgement) -> bool:
        stored = judged.stored
        if judged.origin == "shared":  # as its file was then; one that is new in the range is the range's
            earlier = self._shared.get(stored.id)
            return earlier is not None and Judgement(earlier, "", self._code).verdict in IN_DOUBT
        then = Judgement(stored, "", self._code)
        return then.verdict in IN_DOUBT and not self._is_from_the_range(then, judged)

    def _is_from_the_range(self, then: Judgement, now: Judgement) -> bool:
        """Whether a private learning was written during the range, about code that its start did not have."""
        if _seen(then) == _seen(now):
            return False
        if now.stored.created_at < self._began:
            return False
        if self._span.head:  # if it is fresh today, it is about code that came after the range
            return (
                now.stored.created_at > self._began
                and Judgement(now.stored, "", self._today).verdict != "fresh"
            )
        causes = {commit.id for anchor in explained(now).anchors for commit in anchor.commits}
        return not any(is_ancestor(self._root, commit, self._span.base) for commit in causes)


def doubts_in(stores: Stores, span: Range, paths: Collection[str]) -> Doubts:
    """Returns the learnings that depend on `paths` and are drifted or orphaned at the range's end."""
    view = stores.view(refresh=False)
    known = {found.stored.id: (found.stored, found.source.origin) for found in view.everything()}
    names = {id: f"{SHARED_FOLDER}/{name}" for id, name in view.listing.names.items()}
    if span.head:
        known = {id: entry for id, entry in known.items() if entry[1] != "shared"}
        known |= {stored.id: (stored, "shared") for stored in _shared_at(stores.root, span.head)}
    elif not view.listing.names:  # a sparse checkout may leave them out
        known |= {stored.id: (stored, "shared") for stored in _left_out(stores.root)}
    code = view.code.at(span.head)
    touched = {place for path in paths for place in upward(path)}
    start: RangeStart | None = None
    new: list[Learning] = []
    earlier: list[Learning] = []
    unknown = 0
    for stored, origin in sorted(known.values(), key=lambda entry: [v[-1].place for v in entry[0].anchors]):
        places = {path for versions in stored.anchors for version in versions for path in version.paths}
        places.add(names.get(stored.id, f"{SHARED_FOLDER}/{stored.id}.jsonc"))
        if stored.retired or (touched.isdisjoint(places) and not _may_have_moved(view.code, stored)):
            continue
        judged = Judgement(stored, origin, code)
        is_touched = not touched.isdisjoint(places | judged.paths())
        unknown += is_touched and judged.verdict == "unknown"
        # An orphan's code may have moved, before the range, to a file in which the range removed it.
        if judged.verdict == "orphaned" or (is_touched and judged.verdict == "drifted"):
            start = start or RangeStart(stores, view.code, span)
            if not start.was_in_doubt(judged):
                new.append(judged.learning() if span.head else explained(judged))
            elif is_touched:
                earlier.append(judged.learning())
    notes = (
        [f"{plural(unknown, 'learning')} could not be judged: the code cannot be read."] if unknown else []
    )
    return Doubts(tuple(sorted(new, key=lambda learning: learning.minor)), tuple(earlier), notes)


def _seen(judged: Judgement) -> list[object]:
    """Return the code text and changed constants behind a verdict, so that two verdicts can be compared."""
    return [(finding.text, [change.today for change in finding.constants]) for finding in judged.findings]


def _may_have_moved(code: Tree, stored: StoredLearning) -> bool:
    """Whether a learning's code or constants may be in other files than those that it names."""
    latest = [versions[-1] for versions in stored.anchors]
    constants = [constant for version in latest for constant in version.constants]
    parts: list[Version | Constant] = [*latest, *constants]
    return any(version.line for version in latest) or bool(
        code.missing([(part.path, part.symbol or "") for part in parts])
    )


def _left_out(root: Path) -> Iterator[StoredLearning]:
    return _shared_at(root, "HEAD") if left_out(root, SHARED_FOLDER) else iter(())


def _shared_at(root: Path, commit: str) -> Iterator[StoredLearning]:
    """Yields a commit's shared learnings, without any whose file is broken."""
    paths = [path for path in paths_at(root, commit, SHARED_FOLDER) if path.endswith((".jsonc", ".json"))]
    for path, raw in read_blobs(root, commit, paths, jsonc.MAX_BYTES).items():
        if stored := parsed(path, raw):
            yield stored
